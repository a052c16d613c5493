"""Records, random tables, formulas, handouts, graphs and units on the sheets."""

import re
from functools import cache

import pytest
from reading import (
    Page,
    from_markdown,
    pdf_pages,
    pdf_text,
    placed_text,
    printout,
    sheets,
    squeezed,
)
from support import problems

GAME = """
ruleset "Road"
measure length: m, km = 1000 m, mi = 1609 m
value far = 1500 m
> A day is {far * 20}. Roll 2d6!
record beast
  | Beast | HP | AC | Str | Dex | Con | Bite   | Pace: length in km |
  | Wolf  | 11 | 13 | 12  | 15  | 12  | 4d6kh3 | 12500 m            |
  | Bear  | 34 | 11 | 19  | 10  | 16  | 2d6    | = far * 1000       |
sideways record wyrm
  | Wyrm | Soot |
  | HP   | 120  |
record hero
  | Hero | HP: whole | Luck: 0..3 |
handout "Watch"
  | Hour | Who |
formula modifier(score: 1..30) = floor((score - 10) / 2)
random reaction(charm: -2..2 = 0)
  | 2d6 + charm | Reaction                             |
  | 0-5         | {2d4} with {1d3 times loot}, {other} |
  | 6+          | # <b>{{x}} *a* {loot}!{loot}         |
random loot "</a> [Loot]"
  | Roll | Loot    |
  | 1-3  | a coin  |
  | 4-8  | a spoon |
hidden random other
  | Other |
  | one   |
sideways random wind
  | 2d4  | 2-3  | 4-8  |
  | Wind | calm | gale |
graph "Marches"
  rows days in [1, 2]
  show far * days in km
chart "In miles"
  rows days in [1, 2000]
  show far * days in mi
chart "In metres"
  rows days in [1]
  show far * days
"""
TABLES = {
    "stat cards": [
        *(["Beast", "Wolf", "Bear"], ["HP", "11", "34"], ["AC", "13", "11"], ["Str", "12", "19"]),
        *(["Dex", "15", "10"], ["Con", "12", "16"], ["Bite", "4d6kh3", "2d6"]),
        ["Pace", "12.5 km", "1,500 km"],
    ],
    "sideways": [["Wyrm", "Soot"], ["HP", "120"]],
    "form": [["Hour", "Who"], ["", ""]],
    # 2d6 shows 5 or less in 10 ways of 36.
    "braces": [
        ["2d6 + charm", "Reaction", "Chance"],
        ["0-5", "2d4 with 1d3 × </a> [Loot], Other", "28%"],
        ["6+", "# <b>{x} *a* </a> [Loot]!</a> [Loot]", "72%"],
    ],
    "flat dice": [["Roll (d8)", "Loot"], ["1-3", "a coin"], ["4-8", "a spoon"]],
    "sideways dice": [["2d4", "2-3", "4-8"], ["Wind", "calm", "gale"], ["Chance", "19%", "81%"]],
    "inexact unit": [["Days", "Result"], ["1", "≈0.932 mi"], ["2000", "≈1,864.512 mi"]],
    "thousands": [["Days", "Result"], ["1", "1,500 m"]],
}


@cache
def files():
    return sheets(GAME)


@cache
def pdf():
    return printout(GAME).pdf


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_table_reads_the_same_in_each_format(table):
    assert table in from_markdown(files()["game.md"]).tables
    assert table in Page(files()["game.html"]).tables
    assert squeezed("".join(cell for row in table for cell in row)) in pdf_text(pdf())


@pytest.mark.parametrize(
    "line",
    [
        "A day is 30,000 m. Roll 2d6!",
        "Dice: kh3 keeps the 3 highest dice.",
        "Each has HP and Luck.",
        "Takes score (1 to 30).",
        "Modifier is (score − 10) ÷ 2, rounded down.",
        "Takes charm (−2 to 2; 0 unless stated).",
        "The chances are for charm 0.",
    ],
)
def test_a_line_is_in_both_documents_once(line):
    for name in ("game.md", "game.reference.md"):
        assert from_markdown(files()[name]).blocks.count(line) == 1


def test_a_title_in_braces_leads_to_its_table_if_that_is_there():
    def addresses(page):
        return [link["href"] for link in page.named("a")]

    assert addresses(from_markdown(files()["game.md"])) == ["#a-loot"] * 3
    assert addresses(from_markdown(files()["game.reference.md"])).count("#other") == 2
    page = Page(files()["game.html"])
    assert [to for to in addresses(page) if to.startswith("#card-")].count("#card-loot") >= 3
    assert "card-loot" in [attributes.get("id") for _, attributes in page.tags]
    assert sum(len(page.get("/Annots", ())) for page in pdf_pages(pdf())) >= 3


def test_a_long_table_of_short_rows_folds_and_reads_down_each_run():
    rows = "".join(f"  | w{n}w |\n" for n in range(1, 302))
    (page,) = pdf_pages(printout(f"random word\n  | Word |\n{rows}").pdf)
    places = {
        int(found[1]): (round(x), y)
        for text, x, y, _ in placed_text(page)
        if (found := re.fullmatch(r"w(\d+)w", text))
    }
    assert sorted(places, key=places.get) == list(range(1, 302))


def test_an_example_tells_a_list_by_its_counts_and_throws_in_their_order():
    game = """
        choice gear: Torch, Rope
        rule pack(kit: list of gear)
          track load = 0
          for item in kit:
            roll weight = d6
            set load = load + weight
        example "Packing"
          run pack([2 × Torch, Rope])
          rolled weight = [3, 3, 1]
          expect load is 7
    """
    blocks = from_markdown(sheets(game)["game.reference.md"]).blocks
    assert blocks[-2:] == [
        "“Pack” with kit (2 × Torch and Rope), rolling 3 then 3 then 1 for weight.",
        "Result: load 7.",
    ]


def test_the_chance_of_a_flag_does_not_stutter():
    game = 'rule r()\n  roll n = d4\n  give won = n > 3\nexample "E"\n  run r()\n'
    text = sheets(game + "  expect chance(won) is 25%")["game.reference.md"]
    assert "Then the chance of *won* is 25%." in text


def test_a_graph_is_drawn_except_in_markdown():
    figures = [["Days", "Result"], ["1", "1.5 km"], ["2", "3 km"]]
    assert figures in from_markdown(files()["game.md"]).tables
    assert figures in Page(files()["game.html"]).tables
    assert '<svg xmlns="http://www.w3.org/2000/svg" class="lines"' in files()["game.html"]
    assert "0km1km2km3km" in pdf_text(pdf())


@pytest.mark.parametrize(
    ("dice", "key"),
    [
        ("4d6dl1", "dl1 drops the lowest die."),
        ("2d6!!kl1", "kl1 keeps the lowest die · !! throws a die again on its highest face,"),
        ("d6!", "! adds another die each time one shows its highest face."),
        ("4dF", "dF is a Fate die"),
    ],
)
def test_a_sheet_explains_the_marks_on_its_dice(dice, key):
    blocks = from_markdown(sheets(f"rule r()\n  roll total = {dice}")["game.md"]).blocks
    assert blocks[1].startswith(f"Dice: {key}")


@pytest.mark.parametrize(
    ("text", "on_sheet", "in_reference"),
    [
        ("rule r()\n  > Roll well.\n  roll total = 4d6kh3", "", "kh3"),
        ("hidden rule r()\n  roll total = 4dF", "", "dF"),
        ("rule r(d: dice = 2d20kl1)\n  roll total = d", "", "kl1"),
        ("> Roll 4d6k3, and shout 2d6!", "k3", "k3"),
        ("rule r(n: 1..3)\n  roll total = explode(dice(n, 6))", "exploding", "exploding"),
        ("value luck = reroll(2d6, 1)", "", "reroll"),
        ("choice axe\n  | Axe | Harm |\n  | Maul | 3d6dh1 |", "dh1", "dh1"),
        ("random t\n  | d66 | T |\n  | 11-66 | {2d6kl1} orcs |", "kl1 d66", "kl1 d66"),
    ],
)
def test_a_key_has_the_marks_of_its_own_document_only(text, on_sheet, in_reference):
    def marks(name):
        blocks = from_markdown(sheets(text)[name]).blocks
        keys = [block.removeprefix("Dice: ") for block in blocks if block.startswith("Dice: ")]
        return " ".join(entry.split()[0] for key in keys for entry in key.split(" · "))

    assert (marks("game.md"), marks("game.reference.md")) == (on_sheet, in_reference)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("choice c\n  | C | W: length in kg |\n  | A | 1 m |", "`kg` measures weight, but this is"),
        ("choice c\n  | C | W: length in kn |\n  | A | 1 m |", "no measure has the unit `kn`"),
        ('chart "C"\n  rows n in 1..2\n  show n in m', "`m` measures length, but this is a whole"),
    ],
)
def test_a_unit_must_fit_what_it_prints(text, message):
    (found,) = problems(f"measure length: m\nmeasure weight: kg\n{text}")
    assert found.message.startswith(message)


def test_a_name_after_in_is_tested_against_even_if_a_unit_shares_it():
    game = 'measure length: m\nvalue m = 2..3\nchart "C"\n  rows n in 1..2\n  show n in m'
    assert from_markdown(sheets(game)["game.md"]).tables[0][1:] == [["1", "no"], ["2", "yes"]]
