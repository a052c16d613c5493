"""Tables that are pasted into a rule file as books print them."""

import json
import shutil
import subprocess

import pytest
from marked import expecting, rejected, table
from support import built, game, passes, problems, whole_file

from rules_dsl.basics.source import Source
from rules_dsl.syntax.formatter import format_source

UNITS = "measure weight: lb\nmeasure fare: Cr\nmeasure cash: cent, dollar = 100 cent\n"
UNITS += "measure length: m\n"


def column(header, *cells):
    rows = (f"{name} | {cell}" for name, cell in zip(["One", "Two", "Six"], cells, strict=False))
    return UNITS + table("choice thing", f"Thing | {header}", *rows)


@pytest.mark.parametrize(
    ("header", "cells", "value"),
    [
        ("Cell", ["*3*"], "3"),
        ("Cell", ["_3_", "4"], "3"),
        ("Cell", ["[3](rules.md#three)", "4"], "3"),
        ("Cell: dice", ["`dice: 2d6`"], "2d6"),
        ("Cell", ["5\\*"], "5"),
        ("Cell", ["**5**†", "6"], "5"),
        ("Cell", ["5[^1]", "6"], "5"),
        ("Cell", ["+2²", "6"], "2"),
        ("Cell", ["2nd", "3rd"], "2"),
        ("Cell", ["2 lb.", "—"], "2 lb"),
        ("Cell", ["2 1/2 lb."], "2.5 lb"),
        ("Cell", ["1/1,000"], "0.001"),
        ("Cell: fare", ["Cr1,200"], "1200 Cr"),
        ("Cell: fare", ["$2"], "2 Cr"),
        ("Cell: cash", ["$2.50"], "250 cent"),
        ("Cell", ["3 buttons and a tooth", "2d6 coins, 1 ring"], '"3 buttons and a tooth"'),
        ("Cell", ["2 wolves", "Nothing"], '"2 wolves"'),
        ("Cell", ["5/10/20", "2/4/8"], '"5/10/20"'),
        ("Cell", ["16 (+3)", "7 (2d6)"], '"16 (+3)"'),
        # These have always been text.
        ("Cell", ["_3_", "_4_"], '"_3_"'),
        ("Cell", ["Cr30", "Cr5"], '"Cr30"'),
        ("Cell", ["*Rare*", "Common"], '"*Rare*"'),
    ],
)
def test_a_cell_with_one_reading(header, cells, value):
    passes(column(header, *cells) + expecting(f"One.cell is {value}"))


@pytest.mark.parametrize(
    ("header", "cells", "code"),
    [
        ("Cell", ["«1O»", "2nd"], "cell"),
        ("Cell", ["«1O lb.»", "Varies"], "cell"),
        ("Cell", ["«2,5»", "Varies"], "cell"),
        ("Cell", ["«10³»", "5"], "unknown-name"),
        ("Cell", ["«5 m²»", "5 m"], "unknown-name"),
        ("Cell", ["«2 oz.»", "3 oz."], "unknown-name"),
        ("Cell", ["2 lb.", "3 lb.", "«Varies»"], "type"),
        ("Cell: cash", ["«£2»"], "cell"),
        ("Cell: weight", ["«Cr2»"], "cell"),
    ],
)
def test_a_slip_is_still_an_error(header, cells, code):
    rejected(column(header, *cells), code)


def test_a_footnote_mark_is_printed_and_markup_is_not():
    sheet = built(table("table t(n: 1..2)", "N | Pay", "*1st* | *5*†", "2nd | 6"))["game.md"]
    assert "5†" in sheet and "1st" in sheet and "\\*" not in sheet


def test_ordinals_as_keys():
    ranks = table("table bonus(rank: 1..6)", "Rank | Bonus", "1st | 1", "2nd–4th | 2", "5th+ | 3")
    tiers = table("bands tier", "Tier | Levels", "Low | 1st-4th", "High | 5th")
    passes(ranks + tiers + expecting("bonus(4) is 2", "bonus(6) is 3", "tier(5) is High"))


def test_a_marked_member_keeps_its_name_and_is_found_without_the_marks():
    text = table("choice arm", "Arm | Cost", "*Net* | 1", "Boat hook\\* | 2", "Oar | 3")
    text += table("table reach(arm)", "Arm | Reach", "Net, *Oar* | 1", "Boat hook | 2")
    passes(text + expecting("Net.cost is 1", "reach(Oar) is 1"))
    engine = game(text).engine
    assert engine.reach("Boat hook") == 2
    assert [arm.value for arm in engine.Arm] == ["*Net*", "Boat hook\\*", "Oar"]


@pytest.mark.parametrize("header", ["**Arm** | **Cost**", "Arm | Cost"])
def test_a_blank_header_row(header):
    text = whole_file(table("choice arm", " | ", "--- | ---", header, "Oar | 3"))
    passes(format_source(Source("", text)) + expecting("Oar.cost is 3"))


@pytest.mark.parametrize("first", ["Net | 1", "**Size** | Large"])
def test_an_entry_below_a_blank_header_is_not_taken_for_the_header(first):
    rejected(f"choice arm\n  «| | |»\n  | {first} |\n  | **Oar** | 3 |\n", "syntax", "blank")


def test_a_stat_card():
    card = table("sideways record boat", "Barge | ", "**Size** | Large", "**Hull** | 6")
    passes(card + expecting("Barge.hull is 6"))


ARMS = table("choice arm", "Arm | Cost", "Sling, staff | 1", "Sling | 2", "Oar | 4", "Net | 8")
CALLS = """
rule one(arms: set of arm)
  give cost = sum(arms.cost)
rule many(arms: list of arm)
  give cost = sum(arms.cost)
"""


def test_a_name_with_a_comma_in_cells():
    text = table("table hands(arm)", "Arm | Hands", "Oar, Sling, staff | 2", "Sling, Net | 1")
    text += table("choice kit", "Kit | Has: list of arm", "Full | 2 × Sling, staff, Sling")
    passes(
        ARMS + text + expecting('hands("Sling, staff") is 2', "sum(Full.has.cost) is 4"),
    )


def test_a_name_with_a_comma_as_an_input():
    engine = game(ARMS + CALLS).engine
    assert engine.one("sling,staff, Oar").cost == 5
    assert engine.one("Sling, Oar").cost == 6
    assert engine.many("3x Sling, staff, Sling").cost == 5


def test_a_preset_with_a_comma_in_a_list():
    foes = table("record foe", "Foe | HP", "Guard, old | 3", "Rat | 1")
    engine = game(foes + "rule total(band: list of foe)\n  give hp = sum(band.hp)\n").engine
    assert engine.total("2x Guard, old, Rat, Guard, old (HP 20)").hp == 27


def test_a_list_that_reads_in_two_ways_is_refused():
    arms = ARMS + "  | Staff | 16 |\n"
    rejected(arms + table("choice kit", "Kit | Has: set of arm", "A | «Sling, staff»"), "ambiguous")
    engine = game(arms + CALLS).engine
    with pytest.raises(engine.Refused, match="one name or several"):
        engine.one("Oar, Sling, staff")
    assert engine.one('Oar, "Sling, staff"').cost == 5
    assert engine.one("Staff, Sling").cost == 18


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_javascript_reads_such_names_too(tmp_path):
    rows = "  | Staff | 16 |\n  | *Bow, short* | 32 |\n"
    (tmp_path / "game.mjs").write_text(built(ARMS + rows + CALLS)["game.mjs"], "utf-8")
    program = """
        import { one, many } from "./game.mjs";
        function cost(rule, arms) {
          try { return rule({ arms }).cost } catch (error) { return error.message }
        }
        console.log(JSON.stringify([
          cost(one, 'Oar, "Sling, staff"'), cost(many, '"3x Sling, staff", Net'),
          cost(one, ["Bow, short"]), cost(many, "Sling, staff"),
        ]));
    """
    command = ["node", "--input-type=module", "-e", program]
    *costs, refusal = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert costs == [5, 11, 32] and "one name or several" in refusal


@pytest.mark.parametrize(
    "header", ["Roll (2d6)", "2d6 roll", "result (2d6)", "*2d6*", "`dice: 2d6`", "2D6", "2W6"]
)
def test_dice_among_the_words_of_a_header(header):
    text = table("random omen", f"{header} | Omen", "*1–6* | Ill", "7–12 | Good")
    assert game(text).odds("omen", "omen")["Ill"] * 36 == 15


@pytest.mark.parametrize("header", ["2d6 + Wits bonus", "d6 or d12", "Roll 2D", "3d", "d12+"])
def test_dice_that_cannot_be_read_never_become_one_die(header):
    text = table("random omen", f"{header} | Omen", "1–6 | Ill", "7–12 | Good")
    assert [found.severity for found in problems(text)] == ["error"]


def test_a_first_column_of_noes_holds_no_totals():
    text = table("random oracle", "Answer | Twist", "No | and", "No | but", "Yes | and")
    assert game(text).odds("oracle", "answer")[False] * 3 == 2


@pytest.mark.parametrize(
    ("head", "rows", "habit"),
    [
        ("random t", "d2 | A | «d2» | A ; 1 | x | 2 | y", "side by side"),
        ("random t", "d2 | A ; 1 | x ; 2 | y ; «d3» | B ; 1–3 | z", "stacked"),
        ("choice t", "Pace | Far |  ;  | «Hour» | Day ; Slow | 2 | 12", "two rows"),
        ("table t(n: 1..2)", "N | «1» | 2 ; Crew | 3 | 6", "transposed"),
        ("choice t", "«Punt» |  ; Size | Large ; Hull | 6", "stat card"),
        ("table t(n: 1..2)", "N | A ; «*Low*» |  ; 1 | 3 ; 2 | 4", "group"),
        ("table t(n: 1..2)", "N | A ; 1 | 3 ; 2 | 4 ; «Each further 1» | +1", "goes on"),
    ],
)
def test_the_one_error_names_the_habit(head, rows, habit):
    rejected(table(head, *rows.split(" ; ")), "cell", habit, "Mend this table")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (table("choice boat", "Boat | Crew", "*River craft* | ", "Punt | 1"), "heading"),
        (column("Cell", "`2d6`", "`3d4`"), "markup"),
        (table("random foe", "d2 | Foe", "1 | 2d6 rats", "2 | 1d4 bats"), "not rolled"),
    ],
)
def test_what_builds_but_may_surprise_gets_a_warning(text, words):
    (found,) = problems(text)
    assert found.severity == "warning" and words in found.message
