"""`it` in a cell, hidden columns, rolling on a set, and what `amend` adds."""

import json

import pytest
from marked import rejected
from support import ROOT, built, game, passes, problems, rules, schema

GEAR = (ROOT / "tests" / "javascript" / "inputs" / "gear.rules").read_text("utf-8")
HOUSE = 'ruleset "House"\n  extends "base.rules"\n'
BASE = """
ruleset "Base"
ladder speed
  | Speed | Pace |
  | Slow  | 1    |
  | Fast  | 5    |
bands harm(0+)
  | Harm  | Hits |
  | Fine  | 0–2  |
  | Dead  | 3+   |
record hero
  | Hero | HP |
  | Ada  | 4  |
  | Bo   | 6  |
"""


def test_a_cell_reads_its_own_row():
    passes(
        GEAR
        + """
example "By hand"
  expect Plate.resale is 30 scrip and Plate.worth is 60 and Rag.resale is 0 scrip
  expect toll(2).with_guard is 3 and toll(5).with_guard is 15
  expect rig(Buggy, hull = 1).repair is 24
"""
    )


def test_it_alone_is_the_member_and_after_where_the_item():
    passes("""
        ladder rank
          | Rank | Next: rank | Odd                           |
          | Low  | = it + 1   | = count([1, 2, 3] where it > 1) |
          | High | = it + 1   | 0                             |
        example "Both"
          expect Low.next is High and High.next is High and Low.odd is 2
    """)


def test_a_value_or_an_input_named_it_comes_first():
    passes("""
        value it = 7
        choice gear
          | Gear | Price  |
          | Rope | = it * 2 |
        table half(it: 0..9)
          | It  | Half     |
          | any | = it / 2 |
        example "As before"
          expect Rope.price is 14 and half(3) is 1.5
    """)


@pytest.mark.parametrize(
    "rows, code, words",
    [
        ("choice g\n  | G | A | B |\n  | X | «= it.b» | = it.a |", "cycle", "itself"),
        ("choice g\n  | G | Price | B |\n  | X | 1 | = it.«prise» |", "unknown-name", "`price`"),
        (
            "choice g\n  | G | Price | B |\n  | X | 1 | = «price» / 2 |",
            "unknown-name",
            "`it.price`",
        ),
        ("choice g\n  | G | A:« text hidden» |\n  | X | a |", "syntax", "`A: hidden text`"),
        ("choice gear: X, Y\nrandom r\n  | R |\n  | {«2 gear»} |", "type", "`2 times gear`"),
        ("choice gear: X, Y\nrandom r\n  | R |\n  | {«gears»} |", "unknown-name", "mean `gear`"),
        ('value a = 1\nchart "C"\n  rows a «=» 1..3\n  show a', "syntax", "needs `in`"),
        ("record g\n  | G | A |\n  | X | = «it» |", "type", "`it.price`"),
        ("choice g\n  | «G: hidden» | A |\n  | X | 1 |", "cell", "cannot be hidden"),
        ("table t(n: 1..1)\n  | «N: hidden» | A |\n  | 1 | 1 |", "cell", "cannot be hidden"),
        ("choice g\n  | G | A: hidden «1 +» |\n  | X | 1 |", "syntax", "not a type"),
        ("choice g: X, Y\nrandom r\n  | R |\n  | {«3» different g} |", "dice", "the 2 in `g`"),
    ],
)
def test_a_mistake(rows, code, words):
    rejected(rows + "\n", code, words)


def test_a_formula_without_its_sign_is_pointed_out():
    (warning,) = problems("choice g\n  | G | Price | B |\n  | X | 1 | it.price / 2 |\n")
    assert "`= it.price / 2`" in warning.hint
    assert not problems("choice g\n  | G | A | B |\n  | X | 1 | = it.a |\n  | Y | 1 | – |\n")


def test_a_diff_shows_what_differs_of_a_band_and_not_a_pick_from_a_longer_list(tmp_path):
    (tmp_path / "a.rules").write_text(
        'ruleset "A"\nbands far(0..20)\n  | Far | By |\n'
        "  | Near | up to 5 |\n  | Off | up to 20 |\n"
        "random where_to\n  | Place |\n  | {far} |\n"
    )
    (tmp_path / "b.rules").write_text(
        'ruleset "B"\n  extends "a.rules"\n'
        "amend far\n  | Far | By |\n  | Near | |\n  | new Mid | up to 9 |\n"
    )
    said = rules("diff", "a.rules", "b.rules", cwd=tmp_path).stdout
    assert "Off, by: 6 to 20 → 10 to 20" in said and "where_to" not in said


def test_a_hidden_column_is_everywhere_but_on_the_cheat_sheet():
    files = built(GEAR)
    for header in ("Tier", "Worth", "Days"):
        assert f"{header} |" not in files["game.md"] and f"{header} |" in files["game.reference.md"]
        assert f">{header}</th>" not in files["game.html"]
    assert ">Resale</th>" in files["game.html"]
    document = json.loads(files["game.json"])
    schema("ruleset").validate(document)
    hidden = [column.get("hidden") for column in document["sets"][0]["columns"]]
    assert hidden == [None, None, True, True]


def test_a_set_named_hidden_stays_a_type():
    text = "choice hidden: Trap, Door\nchoice room\n  | Room | Has: hidden |\n  | Hall | Trap |\n"
    assert "| Has " in built(text)["game.md"]
    passes(text + 'example "A member"\n  expect Hall.has is Trap\n')


def test_loot_is_any_one_of_the_gear():
    passes(
        GEAR
        + """
example "By hand"
  run loot(purse = 1)
  expect chance(find is "Plate") is percent(100 / 24)
  expect chance(find is "Rag") is percent(100 * (1/24 + 1/6))
  expect chance(find is "Ram, after 2 days") is percent(100 / 18)
  expect chance(find is "Rag, Plate, Ram") is percent(100 / 6 / 24)

example "Real dice give the place"
  run loot()
  rolled total = 2, braces = [2]
  expect find is "Ram, after 2 days"
"""
    )
    engine = game(GEAR).engine
    with pytest.raises(engine.Refused, match="gear to pick from must be 1 or more"):
        engine.loot(0, rolled={"total": 5})


def test_an_export_has_a_table_for_each_pick(tmp_path):
    (tmp_path / "gear.rules").write_text(GEAR, "utf-8")
    assert rules("export", "obsidian", "gear.rules", "--out", "o", cwd=tmp_path).exit_code == 0
    (tables,) = tmp_path.glob("o/**/*tables.md")
    below = tables.read_text("utf-8").partition("## Random gear whose price is below 50 scrip")[2]
    rows = [
        line.split("|")[2].strip() for line in below.split("\n^")[0].splitlines() if "|" in line
    ]
    assert rows[2:] == ["Sand Tyres", "Ram", "Rag"]


def test_amend_adds_steps_and_columns():
    house = """
amend speed
  | Speed     | Pace | new Noise: hidden |
  | new Still | 0    |                   |
  | new Creep | 1/2  |                   |
  | Slow      |      | 2                 |
  | new Brisk | 3    | = it.pace * 2     |
amend harm
  | Harm     | Hits |
  | Fine     | 0    |
  | new Hurt | 1–2  |
amend hero
  | Hero | new Luck |
  | Bo   | 2        |
example "In their places"
  expect Still + 1 is Creep and Creep + 1 is Slow and Slow + 1 is Brisk and Brisk + 1 is Fast
  expect Brisk.noise is 6 and Fast.noise is none and harm(2) is Hurt and Hurt < Dead
  expect Ada.luck is none and Bo.luck is 2
"""
    passes(HOUSE + house, base=BASE)
    sheet = built(HOUSE + house, base=BASE)["game.md"]
    assert "Luck" in sheet and "Brisk ◆" in sheet and "Noise" not in sheet


def test_a_column_whose_name_starts_with_new_comes_first():
    base = 'ruleset "Base"\nchoice gear\n  | Gear | New price |\n  | Rope | 1 |\n'
    house = "amend gear\n  | Gear | new price |\n  | Rope | 2 |\n"
    passes(HOUSE + house + 'example "Changed"\n  expect Rope.new_price is 2\n', base=base)
