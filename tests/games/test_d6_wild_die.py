"""The wild die against icepool, and against hand calculation."""

from fractions import Fraction

import icepool
import pytest
from support import RULESETS

import rules_dsl

MOVE = {"speed": "High Speed", "terrain": "Moderate", "move": 200}


@pytest.fixture(scope="module")
def game():
    return rules_dsl.load(RULESETS / "d6_wild_die.rules")


def wild_roll(dice, pips):
    """The first face of the wild die decides. It has exploded once on a 6, so 19 times remain."""

    def after(first):
        if first == 1:
            return icepool.d6.lowest(dice - 1, dice - 2) if dice > 2 else 0
        wild = 6 + icepool.d6.explode(depth=19) if first == 6 else first
        return wild + (dice - 1) @ icepool.d6

    return icepool.d6.map(after) + pips


@pytest.mark.parametrize(("dice", "pips"), [(1, 0), (1, 2), (2, 0), (2, 1), (3, 0), (6, 2)])
def test_the_pilots_total_agrees_with_icepool(game, dice, pips):
    expected = wild_roll(dice, pips)
    assert game.odds("move", "total", MOVE | {"skill": f"{dice}D+{pips}"}) == {
        total: Fraction(ways, expected.denominator()) for total, ways in expected.items()
    }


def test_a_lone_wild_die(game):
    odds = game.odds("move", "total", MOVE | {"skill": "1D+2"})
    assert list(odds)[:6] == [2, 4, 5, 6, 7, 9]
    assert (odds[2], odds[7], odds[9]) == (Fraction(1, 6), Fraction(1, 6), Fraction(1, 36))


@pytest.mark.parametrize(("penalty", "total"), [("1D", 2), ("2D", 0)])
def test_below_one_die_nothing_is_wild(game, penalty, total):
    assert game.odds("move", "total", MOVE | {"skill": "1D+2", "penalty": penalty}) == {total: 1}


@pytest.mark.parametrize(
    ("wild", "others", "total"),
    [(3, [2, 5, 5], 16), (1, [2, 5, 5], 8), (1, [1, 1, 1], 3), (7, [2, 5, 5], 20)],
)
def test_real_dice(game, wild, others, total):
    rolled = {"total.wild": wild, "total.others": others}
    assert game.engine.move(**MOVE, skill="4D+1", rolled=rolled).total == total


def test_a_total_can_still_be_supplied(game):
    assert str(game.engine.move(**MOVE, skill="4D", rolled={"total": 10}).outcome) == "Slip"


def test_damage_has_no_wild_die(game):
    odds = game.odds("impact", "hit", {"damage": "1D", "body": "1D"})
    assert odds == dict.fromkeys(range(1, 7), Fraction(1, 6))
