"""The bounded duel and the Risk battle, put to icepool."""

from fractions import Fraction
from functools import cache
from typing import Any

import icepool  # type: ignore[import-untyped]
from icepool import Die, d

Sides = tuple[int, int]


def bout(hero: int, foe: int, rounds: int) -> Fraction:
    """A step is one blow, so that a round's outcomes are a sum, and not a product."""
    damage = d(20).map(lambda face: 2 @ d(8) + 3 if face == 20 else d(8) + 3 if face >= 10 else 0)

    def blow(hero: int, foe: int, harm: int) -> Sides:
        return (hero, max(foe - harm, 0)) if hero else (hero, foe)

    def reply(hero: int, foe: int, harm: int) -> Sides:
        return (max(hero - harm, 0), foe) if foe else (hero, foe)

    state = Die([(hero, foe)])
    for _ in range(rounds):
        state = state.map(blow, damage, star=True).map(reply, damage, star=True)
    return Fraction(state.marginals[1].probability(0))


def battle(attackers: int, defenders: int) -> Fraction:
    @cache
    def beaten(red: int, white: int) -> Die[int]:
        reds, whites = (d(6).pool(dice).highest(min(red, white)) for dice in (red, white))
        return reds.sort_pair(">", whites).size()

    def clash(attackers: int, defenders: int) -> Die[Any] | Sides:
        red, white = min(attackers, 3), min(defenders, 2)
        if not (pairs := min(red, white)):
            return attackers, defenders
        return beaten(red, white).map(lambda n: (attackers - (pairs - n), defenders - n))

    # Every clash costs an army. A bound is quicker than `repeat="inf"`, and as exact.
    end = icepool.map(clash, (attackers, defenders), star=True, time_limit=attackers + defenders)
    return Fraction(end.marginals[1].probability(0))
