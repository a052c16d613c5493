"""The notes as the Dice Roller plugin reads them, and as `rules import` does."""

import re
from collections import Counter
from fractions import Fraction

import pytest
from exported import AWKWARD, ROLLED, SKIRMISH, TABLES, assert_is_the_engines_row, export_of, loaded
from markdown_it import MarkdownIt
from support import RULESETS, checked

from rules_dsl.basics.source import Source
from rules_dsl.importer import import_text
from rules_dsl.model.expressions import known
from rules_dsl.model.rolls import row_chances
from rules_dsl.model.ruleset import RandomTable
from rules_dsl.probability.budget import Budget
from rules_dsl.probability.throws import Throws

ROLLER = re.compile("`dice:(.*?)`")
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# By how much the keys of these tables are raised, to keep them from going below 0.
RAISED = {"Fate": 8, "Drift": 7}


def note(source, kind="tables"):
    files = export_of("obsidian", source).files
    return next(text for name, text in files.items() if name.endswith(f" {kind}.md")).decode()


def plugin_tables(text):
    """By block id: the dice, and the ends and the result of each row, by the plugin's rules."""
    tables = {}
    for lines, block_id in re.findall(r"((?:^\|.*\n)+)\n\^([a-z0-9-]+)$", text, re.MULTILINE):
        header, _, *rows = (
            [cell.strip() for cell in line.split("|") if cell.strip()]
            for line in lines.splitlines()
        )
        ends = [[int(digits) for digits in re.findall(r"\d+", row[0])[:2]] for row in rows]
        results = [(end[0], end[-1], row[1]) for end, row in zip(ends, rows, strict=True)]
        tables[block_id] = header[0].split(":")[-1].strip("` "), results
    return tables


def shown(markdown):
    """The words of a result, which must come to one paragraph with no markup but ours."""
    opening, inline, _ = MARKDOWN.parse(ROLLER.sub("⚀", markdown).replace("<span></span>", ""))
    assert opening.type == "paragraph_open"
    assert {token.type for token in inline.children} == {"text"}
    return "".join(token.content for token in inline.children).replace("⚀", ROLLED)


def test_each_total_gives_the_engines_row():
    text = note(AWKWARD)
    tables = plugin_tables(text)
    headed = re.findall(r"^## (.*)\n\n(?:[^`].*\n\n)?`dice: \[\[.*\^(.*)\]\]`$", text, re.MULTILINE)
    ids = {shown(title): block_id for title, block_id in headed}
    assert list(ids) == list(TABLES)
    del ids["Steady"]  # its dice are replaced
    for title, block_id in ids.items():
        for total in TABLES[title][2]:
            key = total + RAISED.get(title, 0)
            (result,) = (cell for low, high, cell in tables[block_id][1] if low <= key <= high)
            cells = [shown(cell) for cell in result.split(" · **Hours:** ")]
            assert_is_the_engines_row([re.sub("reroll.*", ROLLED, c) for c in cells], title, total)


def test_the_dice_are_spelled_for_the_plugin():
    tables = plugin_tables(note(AWKWARD))
    dice = {
        "tens": "1d6*10 + 1d6",
        "fate": "4d3",
        "drift": "1d6 + 7 - 1d8",
        "surge": "1d6!20",
        "best": "2d6!!19kh1",
        "steady": "1d3",
    }
    assert {block_id: tables[block_id][0] for block_id in dice} == dice


@pytest.mark.parametrize("kind", ["tables", "cheat sheet"])
def test_every_roller_is_ours_and_leads_somewhere(kind):
    text, ids = note(AWKWARD, kind), set(plugin_tables(note(AWKWARD)))
    links = re.findall(r"\[\[(.*?)#\^(.*?)\]\]`", text)
    assert links and all(name == "awkward tables" and to in ids for name, to in links)
    others = ROLLER.sub("", text.partition("\n")[2]).replace("<span></span>", "")
    assert not re.search(r"[`$]|\[\[|%%|==|::|(?<![\\&#\n])#\w", others)
    inline = [child for token in MARKDOWN.parse(others) for child in token.children or ()]
    assert {token.type for token in inline} <= {
        "text",
        "softbreak",
        "strong_open",
        "strong_close",
        "em_open",
        "em_close",
    }
    assert text.count("`dice: 1d6`") == (3 if kind == "tables" else 0)


def imported(source):
    result = import_text(Source("note.md", note(source)))
    assert not result.mistakes
    return checked(result.text)


def chances_by_row(table):
    chances = Counter()
    spread = Throws(Budget()).total(known(table.dice).value)
    for row, chance in zip(table.rows.printed.rows, row_chances(table, spread), strict=True):
        chances[tuple(re.sub(r"\{[^{}]+\}", "{}", cell.text) for cell in row[1:])] += chance
    return chances


@pytest.mark.parametrize("path", [AWKWARD, SKIRMISH, RULESETS / "lantern_road.rules"])
def test_a_note_comes_back_with_the_same_rows_and_chances(path):
    back = imported(path)
    # The next test has those whose cells are worked out, or written another way.
    tables = [
        table
        for table in loaded(path).all(RandomTable)
        if not table.inputs and table.head.name not in ("drift", "driftage", "best")
    ]
    assert tables
    for table in tables:
        assert chances_by_row(back.get(table.head.name, RandomTable)) == chances_by_row(table)


def test_cases_rolls_and_links_come_back():
    back = imported(AWKWARD)

    def cells(name):
        return [row[1].text for row in back.get(name, RandomTable).rows.printed.rows]

    def chances(name):
        return list(chances_by_row(back.get(name, RandomTable)).values())

    assert cells("tide")[1:] == [
        "{2d4} crabs on {1d2 times driftage}",
        "only foam, for {tide_hours} hours",
    ]
    assert cells("driftage") == ["an oar", "{3d6} old corks", "{coin}, {coin}", "{coin}"]
    assert cells("best")[:2] == ["low {reroll(2d6, 1..2)}", "fair {explode(3d10, 9+)}"]
    assert cells("reaction_charm_minus_1")[1] == "asks 8 and {1d4 - 1}"
    assert chances("reaction_charm_minus_1") == [Fraction(n, 36) for n in (1, 32, 3)]
    assert chances("drift") == [Fraction(n, 48) for n in (27, 12, 5, 3, 1)]
    assert sum(chances("best")[:-1]) == Fraction(121, 144)


def test_a_die_of_66_sides_does_not_come_back_as_two_dice():
    rows = "".join(f"  | word {n} |\n" for n in range(66))
    (table,) = imported(f"random many\n  | Word |\n{rows}").all(RandomTable)
    assert set(chances_by_row(table).values()) == {Fraction(1, 66)}


def test_an_empty_cell_stays_empty():
    text = """
        random name
          | d2 | Name       |
          | 1  | Ann{title} |
          | 2  | Bo         |
        random title
          | d2 | Title |
          | 1  | –     |
          | 2  | II    |
        """
    assert plugin_tables(note(text))["title"][1][0] == (1, 1, "<span></span>")
    assert (
        known(imported(text).get("title", RandomTable).rows.lookup.rows[0].cells[0]).value is None
    )


def test_a_link_in_a_note_does_not_become_a_picture():
    sheet = note("> Look\\![here](https://example.com), **now!**\n", "cheat sheet")
    assert "Look\\![here](https://example.com), **now!**" in sheet


def test_a_link_to_another_note_is_named_and_stays_text():
    text = "| `dice: d2` | Find |\n|-|-|\n| 1 | `dice: [[Gems^gem]]` |\n| 2 | dust |\n\n^find\n"
    result = import_text(Source("note.md", text))
    assert "| Gems^gem |" in result.text
    assert "that table is not in this file" in str(result.notes[0])
