"""Text with two readings: it is an error, and each reading has a spelling that passes in silence.

What the earlier reading gives is what commit 36ebefc gave for the text as it stands.
"""

import json
import re
from fractions import Fraction
from typing import NamedTuple

import pytest
from marked import block, example, expecting, rejected, table
from support import fixed, game, mended, problems, rules, whole_file

GEAR = table("choice gear", "Gear | Cost", "Oil | 1", "Map | 4")
SKY = table("table sky(n: 1..2): text", "N | Sky", "1 | rain", "2 | sun")
FIND = table("random find", "d1 | Find | Worth", "1 | a cup | 3")
WEATHER = ["Clear | 1-2", "Cloudy | 3", "Rain | 4-5", "Storm | 6"]


def rule(inputs, *steps):
    return block(f"rule f({inputs})", *steps)


def bow(header, cell):
    return table("choice arm", f"Arm | {header}", f"Bow | {cell}")


def odds(condition, share, call="f()"):
    return example(f"run {call}", f"expect chance({condition}) is percent(100 * {share})")


class Case(NamedTuple):
    """The text, and examples for each reading. With no edit for the other, it comes in full."""

    text: str
    earlier: str
    other: str


CASES = {
    "a percent times a number": Case(
        "value x = «30% * 2»\n", expecting("x is 0.6"), expecting("x is 60%")
    ),
    "a number times a percent input": Case(
        rule("p: percent", "give x = «3 * p»"),
        expecting("f(10%).x is 0.3"),
        expecting("f(10%).x is 30%"),
    ),
    "a percent times an input": Case(
        rule("p: percent, n: whole", "give x = «p * (n + 1)»"),
        expecting("f(10%, 2).x is 0.3"),
        expecting("f(10%, 2).x is 30%"),
    ),
    "a code times a number": Case(
        rule("", "roll x = «2D * 10»"), odds("x is 20", f"1/{6**20}"), odds("x is 20", "1/36")
    ),
    "a code times a number, in a sum": Case(
        rule("", "roll x = 2D + «1D * 2»"), odds("x is 5", "4/1296"), odds("x is 5", "2/216")
    ),
    "a code times an input": Case(
        rule("n: 1..3", "roll x = «1D * n»"),
        odds("x is 2", "1/36", "f(2)"),
        odds("x is 2", "1/6", "f(2)"),
    ),
    "a difference of codes times a number": Case(
        rule("", "roll x = «(3D - 2D) * 2»"), odds("x is 2", "1/36"), odds("x is 2", "1/6")
    ),
    "a number times an exploding die": Case(
        rule("n: 1..3", "roll x = «n * d6!»"),
        odds("x is 2", "1/6", "f(2)"),
        odds("x is 2", "1/36", "f(2)"),
    ),
    "the open end of otherwise": Case(
        table("bands b(whole)", "B | N", "Fair | 3–4", "Odd | otherwise")
        + "value x = «lowest(Odd.n)»\n",
        expecting("x is 5"),
        expecting("x is none"),
    ),
    "chances in the first column": Case(
        table("random weather", "«Chance» | Weather", "70% | Clear", "30% | Rain"),
        odds('weather is "Rain"', "1/2", "weather()"),
        odds('weather is "Rain"', "3/10", "weather()"),
    ),
    "chances that are no whole percents": Case(
        table("random weather", "Weather | «Odds»", "Clear | 5 in 6", "Rain | 1 in 6"),
        odds('weather is "Rain"', "1/2", "weather()"),
        table("random weather", "d6 | Weather", "1–5 | Clear", "6 | Rain"),
    ),
    "a number times a die": Case(
        rule("n: 1..3", "roll x = «n * d6»"),
        odds("x is 2", "1/6", "f(2)"),
        odds("x is 2", "1/36", "f(2)"),
    ),
    "the highest of exploding dice": Case(
        rule("", "roll x = «2d6!kh1»"), odds("x > 6", "0"), odds("x > 6", "11/36")
    ),
    "the lowest of exploding dice": Case(
        rule("", "roll x = «2d6!kl1+1» "), odds("x > 7", "0"), odds("x > 7", "1/36")
    ),
    "kept exploding dice in a cell": Case(
        bow("Harm", "«2d6!kh1»") + rule("", "roll x = Bow.harm"),
        odds("x > 6", "0"),
        odds("x > 6", "11/36"),
    ),
    "a member twice in a set": Case(
        GEAR + "value x = count(«[Oil, Map, Oil]»)\n", expecting("x is 2"), expecting("x is 3")
    ),
    "a member twice, in a step": Case(
        GEAR + rule("", "bag = «[Map, Map]»", "give x = sum(bag.cost)"),
        expecting("f().x is 4"),
        expecting("f().x is 8"),
    ),
    "a member twice in a cell": Case(
        GEAR + bow("Kit: set of gear", "«Oil, Oil, Map»"),
        expecting("count(Bow.kit) is 2"),
        GEAR + bow("Kit: list of gear", "Oil, Oil, Map") + expecting("count(Bow.kit) is 3"),
    ),
    "members that may be the same": Case(
        GEAR + rule("a: gear, b: gear", "give x = sum(«[a, b]».cost)"),
        expecting("f(Map, Map).x is 4"),
        expecting("f(Map, Map).x is 8"),
    ),
    "a number times a number in a list": Case(
        "value x = count([«3 × 2»])\n", expecting("x is 1"), expecting("x is 3")
    ),
    "sets with repeats compared": Case(
        "value x = «[1, 1, 2] is [1, 2]»\n",
        expecting("x"),
        rule("a: list of whole", "give x = a is [1, 2]") + expecting("not f([1, 1, 2]).x"),
    ),
    "sets that may have repeats compared": Case(
        rule("a: set of whole", "give x = «a is not [1, 2]»"),
        expecting("not f([2, 1, 1]).x"),
        rule("a: list of whole", "give x = a is not [1, 2]") + expecting("f([2, 1, 1]).x"),
    ),
    "two figures in a cell": Case(
        bow("Reach", "«80/320»"), expecting("Bow.reach is 1/4"), expecting('Bow.reach is "80/320"')
    ),
    "a face to reroll that the dice lack": Case(
        rule("", "roll x = «reroll(1d6, 7)»"), odds("x is 1", "1/6"), odds("x is 1", "1/36")
    ),
    "one of the faces to explode": Case(
        rule("", "roll x = «explode(dice(1, 6), [5, 10])»"),
        odds("x is 5", "0"),
        odds("x is 5", "1/6"),
    ),
    "a face that the dice lack, in a cell": Case(
        bow("Harm: dice", "«explode(1d6, 10)»") + rule("", "roll x = Bow.harm"),
        odds("x is 6", "1/6"),
        odds("x is 6", "0"),
    ),
    "a number that explodes": Case(
        rule("n: 1..3", "roll x = «explode(n)»"),
        odds("x is 1", "1", "f(1)"),
        odds("x is 1", "1/6", "f(1)"),
    ),
    "a pool with a bonus": Case(
        rule("aim: whole", "pool p = «2d6 + aim»"),
        example("run f(0)", "expect count(p) is 2") + example("run f(1)", "expect refused"),
        odds("p is 3", "1/36", "f(1)"),
    ),
    "a text that no cell holds": Case(
        SKY + rule("n: 1..2", 'give x = sky(n) is «"rian"»'),
        expecting("not f(1).x"),
        expecting("f(1).x"),
    ),
    "a card with no name": Case(
        table("sideways record orc", "HP | «5»", "AC | 12"),
        expecting('orc."5".ac is 12'),
        expecting("Plain.hp is 5"),
    ),
    "a whole result in braces": Case(
        FIND + rule("", "found = find()", 'give x = "{«found»}"'),
        example("run f()", 'expect x is not "a cup"'),
        example("run f()", 'expect x is "a cup"'),
    ),
    "a die in the second column": Case(
        table("random weather", "Weather | «d6»", *WEATHER),
        odds('weather is "Rain"', "1/4", "weather()"),
        odds('weather is "Rain"', "1/3", "weather()"),
    ),
    "chances in the second column": Case(
        table("random weather", "Weather | «Chance»", "Clear | 70%", "Rain | 30%"),
        odds('weather is "Rain"', "1/2", "weather()"),
        odds('weather is "Rain"', "3/10", "weather()"),
    ),
}


def plain(name):
    return re.sub("[«»]", "", CASES[name].text)


def assert_silent(text):
    assert list(map(str, problems(text))) == [], text


@pytest.mark.parametrize("name", CASES)
def test_it_is_an_error(name):
    rejected(CASES[name].text, "ambiguous")


@pytest.mark.parametrize("name", CASES)
def test_rules_fix_keeps_the_earlier_reading(name):
    assert_silent(fixed(plain(name)) + CASES[name].earlier)


@pytest.mark.parametrize("name", CASES)
def test_the_other_reading_has_a_spelling(name):
    (problem,) = problems(plain(name))
    others = [mended(fix) for fix in problem.fixes if not fix.keeps_meaning]
    assert_silent("".join(others) + CASES[name].other)


@pytest.mark.parametrize(
    "text",
    [
        rule("price: whole", "give x = 50% * price") + expecting("f(8).x is 4"),
        rule("price: whole", "give x = price * 50%") + expecting("f(8).x is 4"),
        "value tax = 10%\n" + rule("price: whole", "give x = tax * price"),
        GEAR + expecting("50% * Map.cost is 2"),
        table("random t", "W | N: text", "a | +-1", "b | --1"),
        expecting("60% * 50% is 30%", "3 * 2D is 6D"),
        rule("", "roll x = 2d6 * 10", "roll y = 2d6!!kh1", "roll z = 2d6!", "roll w = 4d6kh3"),
        rule("", "roll a = compound(2d6!!, 6)", "roll b = explode(3d10!, 10)"),
        "value worst = 0\n" + rule("", "roll x = reroll(2d6, worst)"),
        GEAR + expecting("count([3 × Oil]) is 3", "count([1, 1]) is 2", "sum([(3 × 2)]) is 6"),
        GEAR + rule("bag: set of gear", "give x = bag is [Oil, Map]"),
        bow("Weight", "1/4") + table("choice a", "A | B: number", "D | 80/320"),
        table("random hit", "Place | Roll", "Arm | 4", "Leg | 9"),
    ],
)
def test_what_has_one_natural_reading_stays(text):
    assert_silent(text)


def test_every_case_in_a_file_is_found_in_one_run():
    text = "value a = 30% * 2\nvalue b = a + count([3 × 2])\n" + rule("", "roll x = 2D * 10")
    assert [found.line for found in problems(text)] == [3, 4, 6]


def test_one_inside_another_is_fixed_too():
    text = fixed(rule("", "give x = count([3 × 2]) + (30% * (10% * 2))"))
    assert_silent(text + expecting("f().x is 1.06"))


BANDS = table("bands luck(1..20)", "Luck | Score", "Fair | 5–8", "Good | 12–15", "Odd | otherwise")


def test_an_otherwise_step_counts_all_of_its_ranges():
    text = BANDS + rule("luck, n: 1..20", "give low = lowest(luck.score)")
    text += "  give high = highest(luck.score)\n  give has = n in luck.score\n"
    assert_silent(text + expecting("lowest(Odd.score) is 1", "10 in Odd.score"))
    results = [game(text).engine.f("Odd", n) for n in range(1, 21)]
    assert {(result.low, result.high) for result in results} == {(1, 20)}
    inside = [n for n, result in enumerate(results, 1) if result.has]
    assert inside == [1, 2, 3, 4, 9, 10, 11, 16, 17, 18, 19, 20]


def test_such_a_step_cannot_stand_for_one_range():
    rejected(BANDS + rule("luck", "for n in «luck.score»:", "  x = n"), "type", "several ranges")


def test_a_fix_moves_the_comments_that_it_has_no_place_for():
    steps = ["give x = (30%  # base", "  * 2)", "roll y = explode(2d6, [6,  # best", "  8])"]
    text = fixed(rule("", *steps))
    assert_silent(text)
    assert "  # base\n  give x" in text and "  # best\n  roll y" in text


def test_no_fix_calls_a_function_whose_name_the_author_has_taken():
    text = "formula highest(n: whole) = n\n" + rule("", "roll x = 2d4!kh1")
    assert fixed(text) == whole_file(text) and "another name" in problems(text)[0].hint


@pytest.mark.parametrize(
    ("base", "house", "in_base", "in_house"),
    [
        (
            GEAR + "value gift = Map\n" + rule("", "give x = sum([Oil, gift].cost)"),
            "replace value gift = Oil",
            "5",
            "1",
        ),
        (
            bow("Harm", "1d8") + rule("", "roll x = reroll(Bow.harm, 8)"),
            table("amend arm", "Arm | Harm", "Bow | 1d6"),
            "65/16",
            "7/2",
        ),
        (
            GEAR + bow("礼: gear", "Map") + rule("", "give x = sum([Oil, Bow.礼].cost)"),
            table("amend arm", "Arm | 礼", "Bow | Oil"),
            "5",
            "1",
        ),
        ("value k = 3\n" + rule("", "roll x = explode(k)"), "replace value k = 4", "3", "4"),
        (
            table("random f", "Find | d6 | X", "cup | 1–5 | 0", "gem | 6 | 2"),
            table("amend f", "Find | X", "gem | 4"),
            "1",
            "2",
        ),
        (
            SKY + rule("", 'give x = if sky(1) is "hail" then 1 else 0'),
            table("amend sky", "N | Sky", "1 | hail"),
            "0",
            "1",
        ),
    ],
    ids=[
        "a set",
        "faces",
        "a script without capitals",
        "a number that explodes",
        "an amended random table",
        "a text",
    ],
)
def test_a_fix_holds_for_a_game_and_for_its_house_rules(tmp_path, base, house, in_base, in_house):
    (tmp_path / "base.rules").write_text(whole_file(base))
    (tmp_path / "house.rules").write_text(f'ruleset "House"\n  extends "base.rules"\n{house}\n')
    assert "Fixed 1 place" in rules("fix", "house.rules", cwd=tmp_path).stdout
    for name, mean in ("base", in_base), ("house", in_house):
        result = rules("odds", f"{name}.rules", "f", "--of", "x", "--json", cwd=tmp_path)
        assert Fraction(json.loads(result.stdout)["means"]["x"]["exact"]) == Fraction(mean)


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        (
            "choice arm\n  | Arm | Harm |\n  | A | d6!! |\n  | B | – |\n  | C | d20dl1 |\n",
            "Harm: text |",
        ),
        (
            'table harm(a: flag, b: flag) "Harm (raw)"  # (sic)\n'
            "  | A \\ B | any |\n  | any | d6!! |\n",
            'b: flag): text "Harm',
        ),
    ],
)
def test_cells_that_could_be_dice_or_text(text, typed):
    (error,) = problems(text)
    assert (error.code, error.message) == ("ambiguous", "`d6!!` could be dice, or text")
    assert ": dice" in error.hint and len(error.fixes) == 2
    assert typed in fixed(text)
