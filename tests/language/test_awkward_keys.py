"""Keys that look alike, that look like one number, or that are very many."""

import re

import pytest
from marked import table
from support import game, problems

HOUSE = 'ruleset "House"\n  extends "base"\n'


def amended(head, rows, change):
    base = 'ruleset "Base"\n' + table(head, "Key | Cost", *rows)
    return game(HOUSE + table("amend t", "Key | Cost", change), base=base).engine.t


@pytest.mark.parametrize(
    "keys", [["re cover", "Re-cover"], ["Re-cover", "re cover"], ["Axe", "axe"], ["00", "0"]]
)
@pytest.mark.parametrize("place", [0, 1])
def test_amend_tells_texts_apart(keys, place):
    rows = [f"{keys[0]} | 1", f"{keys[1]} | 2", "otherwise | 3"]
    cost = amended("table t(key: text)", rows, f"{keys[place]} | 9")
    assert [cost(key) for key in keys] == [[9, 2], [1, 9]][place]


@pytest.mark.parametrize(("key", "costs"), [("0", [9, 2, 3]), ("00", [1, 2, 9])])
def test_amend_tells_zero_from_a_hundred(key, costs):
    cost = amended("table t(key: 0..100)", ["0 | 1", "01–99 | 2", "00 | 3"], f"{key} | 9")
    assert [cost(0), cost(50), cost(100)] == costs


@pytest.mark.parametrize(("key", "listed"), [("5,6,8", [5, 6, 8]), ("5,6", [5, 6])])
def test_the_hint_for_keys_without_spaces_mends_them(key, listed):
    text = table("table t(n: 1..9)", "N | Hit", f"{key} | yes", "otherwise | no")
    (found,) = problems(text)
    mended = next(code for code in re.findall("`(.+?)`", found.hint) if ", " in code)
    hits = game(text.replace(key, mended)).engine.t
    assert [n for n in range(1, 10) if hits(n)] == listed


def test_thousands_of_listed_keys_on_two_inputs_are_proved_and_found():
    evens = ", ".join(map(str, range(2, 4001, 2)))
    rows = ["A | B | Hit", f"{evens} | {evens} | yes", "otherwise | otherwise | no"]
    hits = game(table("table t(a: 1..4000, b: 1..4000)", *rows)).engine.t
    for a in 1, 2, 1999, 2000, 3999, 4000:
        for b in 1, 2, 2001, 4000:
            assert hits(a, b) is (a % 2 == b % 2 == 0)
