"""Each habit of `kinds.md`, held to the reading that the comment above its table gives."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from books import imported, outline, said, sound
from support import built, game, passes, rules

KINDS = Path(__file__).with_name("kinds.md")
TABLES = {
    part.splitlines()[0][3:]: part
    for part in re.split("(?m)^(?=## )", KINDS.read_text("utf-8"))[1:]
}
READINGS = {
    "Blank header": ["random omen = d4|Omen ; 1|Red moon ; 2|Dead birds ; 3–4|Still air"],
    "Stat card": ["sideways record stat_card = Name|River barge ; Size|Large ; Hull|6 ; Ram|2d6"],
    "Ordinals": ["table bonus(rank: 1..6) = Rank|Bonus ; 1st|+1 ; 2nd–4th|+2 ; 5th-6th|+3"],
    "Words after values": [
        "choice weapon = Weapon|Cost|Damage|Damage kind|Weight ; "
        "Sling, staff|1,200 Cr|1d6|crushing|2 lb ; Boat hook|30 Cr|1d4|piercing|2 1/2 lb ; "
        "Net|5 Cr|—||3 lb"
    ],
    "Text that starts with a digit": [
        "choice purse = Purse|Holds: text ; Thin|3 buttons and a tooth ; Fat|2d6 coins, 1 ring"
    ],
    "Dice in markup": ["random dice_in_markup = 2d4|Herd|Number ; 2–4|Goats|2d6 ; 5–8|Geese|3d4"],
    "Pairs with a slash": [
        "choice shield = Shield|Armour|Hits|Range: text ; Buckler|3|6|5/10/20 ; Kite|4|12|2/4/8"
    ],
    "Transposed": [
        "sideways table transposed(tier: 1..4) = Tier|1|2|3|4 ; Upkeep|2|5|9|14 ; Crew|3|6|12|20"
    ],
    "Side by side": [
        "random smell = d6|Smell ; 1|Tar ; 2|Smoke ; 3|Fish ; 4|Brine ; 5|Cloves ; 6|Rot"
    ],
    "Stacked": [
        "random hat = d2|Hat ; 1|Straw ; 2|Felt",
        "random coat = d3|Coat ; 1|Oilskin ; 2–3|Wool",
    ],
    "Two header rows": ["choice pace = Pace|Distance hour|Distance day ; Poled|2|12 ; Rowed|3|20"],
    "A word among values": [
        "choice passage = Passage|Price: text ; Deck|4 ; Cabin|15 ; Charter|Varies"
    ],
    "Each further": ["table oxen(load: 1..10) = Load|Oxen ; 1–5|1 ; 6–10|2"],
    "Zero for ten": ["random catch = d10|Catch ; 1–6|Weed ; 7–9|Eel ; 0|Pearl"],
    "Blank keys": [
        "table days(season, wind) = Season|Wind|Days ; "
        "Summer|Fair|3 ; Summer|Foul|5 ; Winter|Fair|4 ; Winter|Foul|9"
    ],
    "Group rows": ["choice boat = Boat|Crew|Group ; Punt|1|River craft ; Cog|12|Sea craft"],
    "No keys": ['handout "No keys" = Inn names ; The Wet Rope ; The Third Oar ; The Low Bridge'],
}
MISTAKES = {
    "The wrong die": (7, "7–8", "random toll = d6|Toll ; 1–4|Coin ; 5–6|Song ; 7–8|Boots"),
    "A row without a roll": (6, "`Fog`", "random sky = d4|Sky ; 1–2|Clear ; |Fog ; 3–4|Rain"),
}


@pytest.mark.parametrize("habit", [habit for habit in TABLES if habit not in MISTAKES])
def test_each_habit_is_read_as_its_reader_would(habit):
    text = sound(TABLES[habit]).text
    assert outline(text) == READINGS[habit]
    assert built(text)


@pytest.mark.parametrize("habit", MISTAKES)
def test_a_mistake_is_reported_with_its_line_and_the_table_is_kept(habit):
    line, words, table = MISTAKES[habit]
    result = imported(TABLES[habit])
    (mistake,) = result.mistakes
    assert mistake.line == line and words in mistake.message
    assert outline(result.text) == [table]


@pytest.mark.parametrize(
    ("habit", "example"),
    [
        ("Blank header", 'run omen()\n  rolled total = 4\n  expect omen is "Still air"'),
        ("Stat card", 'expect stat_card."River barge".hull + 1 is 7'),
        ("Ordinals", "expect bonus(3) is 2"),
        ("Words after values", 'expect weapon."Boat hook".weight * 2 is 5 lb'),
        ("Dice in markup", "run dice_in_markup()\n  rolled total = 5\n  expect number is 3d4"),
        ("Pairs with a slash", "expect Kite.armour is 4 and Kite.hits is 12"),
        ("Transposed", "expect transposed(3).upkeep is 9"),
        ("Zero for ten", 'run catch()\n  rolled total = 10\n  expect catch is "Pearl"'),
        ("Blank keys", "expect days(Winter, Foul) is 9"),
    ],
)
def test_a_rule_can_use_what_was_imported(habit, example):
    passes(f'{sound(TABLES[habit]).text}\nexample "Use"\n  {example}\n')


@pytest.mark.parametrize(
    ("habit", "note"),
    [
        ("A word among values", "line 7: `Price` is text, because `Varies` is not a value. For"),
        ("Each further", "line 7: `Each further 5` is no key"),
        ("Zero for ten", "line 7: The 0 in the last row is the die's 10"),
        ("Blank keys", "line 6: A blank key repeats"),
        ("No keys", "`--as random`"),
    ],
)
def test_a_reading_that_could_surprise_gets_a_note(habit, note):
    assert note in said(sound(TABLES[habit]))


def test_a_row_that_is_no_key_is_still_on_the_sheet():
    sheets = built(sound(TABLES["Each further"]).text)
    assert any("Each further 5: Oxen +1" in sheets[name] for name in sheets if name.endswith(".md"))


def test_a_list_can_be_asked_to_roll():
    (table,) = outline(sound(TABLES["No keys"], kind="random").text)
    assert table == "random inn_names = Inn names ; The Wet Rope ; The Third Oar ; The Low Bridge"


def test_amounts_keep_their_values():
    hook = game(sound(TABLES["Words after values"]).text).engine.Weapon.BOAT_HOOK
    assert (hook.cost, hook.weight) == (30, Fraction(5, 2))


def test_one_bad_table_does_not_cost_the_chapter():
    result = rules("import", KINDS, "--name", "sign")
    assert result.exit_code == 1 and result.stderr.count("error[") == 2
    assert "kinds.md:147:3" in result.stderr and "note: line 97: " in result.stderr
    assert result.stdout.startswith('ruleset "Kinds"\n') and "random sign\n" in result.stdout
    assert result.stdout.count("\nsection ") == len(TABLES)
    assert result.stdout.count("# To mend: ") == 2
