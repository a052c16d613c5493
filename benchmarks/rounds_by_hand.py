"""The chance that the first of two Knights wins, by a solver for that one fight."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from operator import floordiv, truediv
from typing import TypeVar

Chance = TypeVar("Chance", int, Fraction)

# Of the ways that a d20 and two d8 can fall: faces 1 to 9 miss, 10 to 19 hit, and 20 hits hard.
WAYS, MISSES = 20 * 64, 9 * 64
HITS = Counter({die + 3: 10 * 8 for die in range(1, 9)})
HITS.update(one + other + 3 for one, other in product(range(1, 9), repeat=2))
NOT_BOTH_MISS = WAYS**2 - MISSES**2


def in_fractions(hero: int, foe: int) -> Fraction:
    return _won(hero, foe, Fraction(1), truediv)


def in_whole_numbers(hero: int, foe: int) -> Fraction:
    """Counts in parts so small that every division comes out even, and reduces only once."""
    most_hits = (hero + foe) // min(HITS) + 2
    parts: int = NOT_BOTH_MISS**most_hits
    return Fraction(_won(hero, foe, parts, floordiv), parts)


def _won(hero: int, foe: int, certain: Chance, divide: Callable[[Chance, int], Chance]) -> Chance:
    """Both tables hold the hero's chance by hit points: when about to strike, or to be struck."""
    never, hits = certain * 0, list(HITS.items())
    striking = [[never] * (foe + 1) for _ in range(hero + 1)]
    struck = [[certain] + [never] * foe for _ in range(hero + 1)]
    for own, other in product(range(1, hero + 1), range(1, foe + 1)):
        row = struck[own]
        dealt = sum((row[max(other - harm, 0)] * ways for harm, ways in hits), never)
        taken = sum(
            (striking[own - harm][other] * ways for harm, ways in hits if harm < own), never
        )
        # Two misses lead back here, which the division accounts for.
        striking[own][other] = divide(dealt * WAYS + taken * MISSES, NOT_BOTH_MISS)
        row[other] = divide(taken * WAYS + dealt * MISSES, NOT_BOTH_MISS)
    return striking[hero][foe]
