"""The Lantern Road against icepool, and against hand calculation."""

from fractions import Fraction
from functools import cache

import pytest
from icepool import d4, d6, d8
from support import RULESETS

import rules_dsl

# Grit, knack, armour and weapon.
TINKER = (8, 1, 0, d6)
FOES = {
    "Footpad": (5, 0, 0, d4),
    "Marsh Wolf": (7, 1, 0, d4.highest(3, 2)),
    "Toll Troll": (14, -1, 2, d8.reroll([1], depth=1)),
}


@pytest.fixture(scope="module")
def game():
    return rules_dsl.load(RULESETS / "lantern_road.rules")


def blow(attacker, target):
    """The chance of a miss, and that of each harm."""
    (_, knack, _, weapon), (_, _, armour, _) = attacker, target
    hits = d6.explode(depth=2).highest(2).probability(">=", 5 + armour - knack)
    return 1 - hits, [(harm, hits * weapon.probability(harm)) for harm in weapon]


@pytest.mark.parametrize("name", FOES)
def test_a_tinkers_chance_to_win(game, name):
    foe = FOES[name]
    (we_miss, ours), (they_miss, theirs) = blow(TINKER, foe), blow(foe, TINKER)

    def wounded(hero, foe):
        return sum(chance * wins(hero - harm, foe) for harm, chance in theirs if harm < hero)

    def struck(hero, foe):
        return 1 if foe <= 0 else they_miss * wins(hero, foe) + wounded(hero, foe)

    @cache
    def wins(hero, foe):
        hit = sum(chance * struck(hero, foe - harm) for harm, chance in ours)
        return (hit + we_miss * wounded(hero, foe)) / (1 - we_miss * they_miss)

    assert game.odds("fight", "won", {"hero": "Tinker", "foe": name})[True] == wins(8, foe[0])


def test_the_market_gives_no_credit_and_the_mule_has_a_limit(game):
    assert game.engine.shop(["Oil Keg"] * 4).mule_sits
    with pytest.raises(game.engine.Refused, match="145 copper"):
        game.engine.shop(["Oil Keg"] * 4 + ["Loaf"])


def test_the_days_through_a_forest(game):
    ways = {2: 21, 3: 12, 4: 2, 5: 1}
    expected = {days: Fraction(count, 36) for days, count in ways.items()}
    assert game.odds("journey", "days", {"route": ["Forest"]}) == expected
