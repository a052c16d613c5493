"""Random tables: their dice, their rows, their braces, and house rules for them."""

from fractions import Fraction

import pytest
from marked import CHAPTER, block, example, rejected, table
from support import analyse, game


def random(*rows, inputs=""):
    return CHAPTER + table(f"random find{inputs}", *rows)


@pytest.mark.parametrize(
    ("rows", "chance"),
    [
        (["2d6 | Find", "2–10 | no", "11+ | yes"], Fraction(3, 36)),
        (["Roll 2d6 | Find", "up to 10 | no", "11–12 | yes"], Fraction(3, 36)),
        (["d66 | Find", "11–56 | no", "61–66 | yes"], Fraction(1, 6)),
        (["d% | Find", "01–97 | no", "98–00 | yes"], Fraction(3, 100)),
        (["d10 | Find", "1–8 | no", "9–0 | yes"], Fraction(2, 10)),
        (["Roll | Find", "1–6 | no", "7 | yes"], Fraction(1, 7)),
        (["Find", "no", "no", "yes"], Fraction(1, 3)),
    ],
)
def test_the_first_header_decides_the_dice(rows, chance):
    assert game(random(*rows)).odds("find", "find")[True] == chance


def test_the_dice_may_use_the_inputs():
    text = random("d6 + luck | Find", "5 or less | no", "6+ | yes", inputs="(luck: -2..2 = 0)")
    assert game(text).odds("find", "find", {"luck": 2})[True] == Fraction(1, 2)


@pytest.mark.parametrize(
    ("cell", "braces", "text"),
    [
        ("{2d4} and {2d4}", [2, 8], "2 and 8"),
        ("{1d3 times loot}!", [2, 2, 11, 1], "11 coins, a spoon!"),
        ("({0 times loot})", [], "()"),
        ("{loot.loot} {{x}} {n * 2}", [1], "a spoon {x} 6"),
        ("{dice(n, 6)}, {find(n = 1)}", [9, 1, 4, 2], "9, 4, end"),
    ],
)
def test_braces_are_rolled_in_reading_order(cell, braces, text):
    engine = game(random("Find", cell, "end", inputs="(n: 1..3 = 3)")).engine
    assert engine.find(rolled={"total": 1, "braces": braces}).find == text


def test_a_supplied_total_without_a_row_names_its_table():
    engine = game(random("Find", "{loot}")).engine
    with pytest.raises(engine.Refused, match="total for “Loot” must be 1 to 2, not 7"):
        engine.find(rolled={"braces": [7]})


def test_an_example_that_leaves_braces_unrolled_is_told_how_to_supply_them():
    lines = "run loot()", "rolled total = 2", '«expect loot is "4 coins"»'
    rejected(CHAPTER + example(*lines), "example", "3d6 coins", "`rolled braces = […]`")


def test_an_engine_stops_rolling_on_tables():
    engine = game(random("Find", "{99999 times loot}")).engine
    with pytest.raises(engine.Refused, match="10,000 times"):
        engine.find()


@pytest.mark.parametrize(
    ("rows", "code", "advice"),
    [
        (["d6 | Find", "«1–5» | x"], "gap", "covers 6, and its dice give 1 to 6"),
        (["d10 | Find", "0–4 | x", "«5–9» | y"], "gap", "`d10 - 1`"),
        (["2d6 | Find", "«1» | x", "2–12 | y"], "unreachable", "the dice give 2 to 12"),
        (["d6 | Find", "1–3 | x", "«3–6» | y"], "overlap", "two answers for 3"),
        (["«d6» | Find", "a | x"], "cell", "Put a total or a range"),
        (["d6 + «luck» | Find", "any | x"], "unknown-name", "Make it an input"),
        (["d6 | «Total»", "1–6 | 1"], "duplicate", "something else"),
        (["Find", "{«lot»}"], "unknown-name", "Did you mean `loot`?"),
        (["Find", "{«hoard»}"], "unknown-name", "`random hoard`"),
        (["Find", "{«gear where no»}"], "type", "nothing to pick"),
        (["Find", "{loot.«worth»}"], "unknown-name", "It has `loot`"),
        (["«Roll 2d6 or 3d6» | Find", "any | x"], "dice", "Write only the dice"),
        (["Find", "{2d4 «goblins»}"], "syntax", "`{2d4} goblins`"),
        (["Find", "{2 x «loot»}"], "syntax", "`{2 times loot}`"),
        (["Find", "{loot «twice»}"], "syntax", "`{2 times loot}`"),
        (["Find", "«{»2d4 goblins"], "syntax", "never closed"),
    ],
)
def test_a_slip_in_the_table(rows, code, advice):
    rejected(random(*rows), code, advice)


def test_an_input_in_the_header_keeps_its_small_letters():
    text = random("d6 + «Luck» | Find", "any | x", inputs="(luck: 0..2)")
    rejected(text, "unknown-name", "Write `luck`")


def test_tables_must_finish_on_average():
    rejected(table("random «a»", "A", "{a} {a}", "x"), "cycle", "never finish", "rarer")
    assert analyse(table("random a", "A", "{a} {a}", "x", "y")).diagnostics == []
    other = table("random b", "B", "{1d3 times a}")
    rejected(table("random «a»", "A", "{b}", "x") + other, "cycle", "one another")
    assert analyse(table("random a", "A", "{b}", "x", "y") + other).diagnostics == []


def test_a_row_that_cannot_be_read_is_the_only_mistake():
    rejected(table("random a", "d4 | A", "1 | {a}", "«x» | y", "3–4 | z"), "cell")


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        ('give a = «found.loot is "a spoon"»', "Test `total`"),
        ('give a = «text(found.loot) in ["a spoon"]»', "Test `total`"),
        ('give a = "You find {«loot»}"', "`found = loot()`"),
    ],
)
def test_a_slip_in_a_rule(step, advice):
    rejected(CHAPTER + block("rule f()", "found = loot()", step), "type", advice)


def test_dice_without_braces_get_a_warning():
    [warning] = analyse(random("Find", "2d4 goblins", "a wolf")).diagnostics
    assert warning.code == "misleading" and "`{2d4} goblins`" in warning.hint


BASE = 'ruleset "Base"\n' + random("d6 | Find", "1–5 | dust", "6 | {loot}")
HOUSE = 'ruleset "House"\n  extends "base.rules"\n'


@pytest.mark.parametrize(
    ("change", "braces", "text"),
    [
        (table("amend find", "d6 | Find", "6 | {d4} rats"), [3], "3 rats"),
        (table("amend loot", "Loot", "new a gem"), [3], "a gem"),
        (table("replace random loot", "d20 | Loot", "any | a key"), [20], "a key"),
    ],
)
def test_a_house_rule(change, braces, text):
    engine = game(HOUSE + change, base=BASE).engine
    assert engine.find(rolled={"total": 6, "braces": braces}).find == text


def test_amend_keeps_the_dice():
    change = table("amend find", "«d8» | Find", "6 | rats")
    rejected(HOUSE + change, "house-rule", "`replace random find`", base=BASE)


@pytest.mark.parametrize(
    ("cell", "written"), [("0", "0"), ("no", "no"), ("2d6", "2d6"), ("a key", "a key")]
)
def test_an_empty_cell_of_any_type_inserts_nothing(cell, written):
    text = random("d2 | Find | Extra", f"1 | one | {cell}", "2 | two | –")
    engine = game(text + table("random chest", "Chest", "({find.extra})")).engine
    assert engine.chest(rolled={"braces": [1]}).chest == f"({written})"
    assert engine.chest(rolled={"braces": [2]}).chest == "()"
