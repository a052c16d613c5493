"""The odds of dice that are rerolled, compounded, or explode on faces of the author's choice.

Such a pool holds faces of a few kinds: from a first throw or a later one, and exploding or not.
Given how many there are of each kind, the faces are independent, and are dealt as in `pools.py`.
"""

from collections.abc import Sequence
from itertools import groupby
from math import comb
from typing import Any

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.pools import Statistic, finished, looks, start_of, update_of
from rules_dsl.probability.totals import Distribution, added
from rules_dsl.runtime import MOST_EXPLOSIONS, DiceTerm, among, exploding_faces, lowest_face

_Weights = dict[int, int]  # by face
_Counts = tuple[int, ...]  # by kind


def is_uneven(term: DiceTerm) -> bool:
    return bool(term.rerolls or term.explodes_on or term.compounds)


def uneven_total(term: DiceTerm, budget: Budget) -> Distribution:
    """All the dice added up."""
    total, die = Distribution({0: 1}, 1), _one_die(term, budget)
    for _ in range(term.number):
        total = added(total, die, budget)
    return total


def uneven_pool(term: DiceTerm, statistics: Sequence[Statistic], budget: Budget) -> Distribution:
    if term.explodes and not term.compounds:
        kinds, counts, denominator = _exploded(term, budget)
    else:
        die = _one_die(term, budget)
        kinds, counts = [die.weights], {(term.number,): 1}
        denominator = die.denominator**term.number
    start = tuple(map(start_of, statistics))
    states = {(left, start): weight for left, weight in counts.items()}
    faces = sorted({face for kind in kinds for face in kind}, reverse=True)
    for _, group in groupby(faces, lambda face: looks(face, statistics)):
        run = list(group)
        for place, kind in enumerate(kinds):
            if weight := sum(kind.get(face, 0) for face in run):
                is_last = min(kind) >= run[-1]
                steps = sum(1 if is_last else left[place] + 1 for left, _ in states)
                budget.spend(2 * steps, denominator)
                states = _dealt(states, statistics, run[0], place, weight, is_last)
                budget.hold(len(states))
    weights: dict[Any, int] = {}
    for (_, values), weight in states.items():
        key = finished(values, statistics, term.number)
        weights[key] = weights.get(key, 0) + weight
    return Distribution(weights, denominator)


def _dealt(
    states: dict[tuple[_Counts, Any], int],
    statistics: Sequence[Statistic],
    face: int,
    place: int,
    size: int,
    is_last: bool,
) -> dict[tuple[_Counts, Any], int]:
    """Let any number of the dice of one kind show this face, which has the weight `size`."""
    after: dict[tuple[_Counts, Any], int] = {}
    updates = list(map(update_of, statistics))
    for (left, values), weight in states.items():
        own, in_all, pairs = left[place], sum(left), list(zip(updates, values, strict=True))
        for number in (own,) if is_last else range(own + 1):
            key = (
                (*left[:place], own - number, *left[place + 1 :]),
                tuple([update(value, face, number, in_all - number) for update, value in pairs]),
            )
            after[key] = after.get(key, 0) + weight * comb(own, number) * size**number
    return after


def _first_throw(term: DiceTerm, budget: Budget) -> Distribution:
    budget.hold(term.sides)
    budget.spend(term.sides)
    faces = range(lowest_face(term), lowest_face(term) + term.sides)
    again = sum(high - low + 1 for low, high in term.rerolls)
    weights = {face: again if among(face, term.rerolls) else again + term.sides for face in faces}
    return Distribution(weights, term.sides**2).reduced()


def _parted(throw: _Weights, term: DiceTerm) -> list[_Weights]:
    """The faces that explode, and those that do not."""
    exploding = exploding_faces(term)
    return [
        {f: w for f, w in throw.items() if among(f, exploding) == goes} for goes in (True, False)
    ]


def _one_die(term: DiceTerm, budget: Budget) -> Distribution:
    """The total of a die with all of its explosions."""
    first = _first_throw(term, budget)
    if not term.explodes:
        return first
    later = Distribution(dict.fromkeys(first.weights, 1), term.sides)
    die = later
    for throw in [*[later] * (MOST_EXPLOSIONS - 1), first]:
        exploding, ending = _parted(throw.weights, term)
        weights = added(Distribution(exploding, 1), die, budget).weights
        for face, weight in ending.items():
            weights[face] = weights.get(face, 0) + weight * die.denominator
        die = Distribution(weights, throw.denominator * die.denominator)
    return die


def _exploded(term: DiceTerm, budget: Budget) -> tuple[list[_Weights], dict[_Counts, int], int]:
    """The kinds of face, the weight of each way to have so many of each, and the denominator."""
    first, most = _first_throw(term, budget), MOST_EXPLOSIONS
    kinds = _parted(first.weights, term) + _parted(dict.fromkeys(first.weights, 1), term)
    # The throws that a die does not need count too, so that all ways have one denominator.
    die = {(0, 1, 0, 0): term.sides**most, (1, 0, most, 0): 1}
    die |= {(1, 0, more, 1): term.sides ** (most - 1 - more) for more in range(most)}
    ways: dict[_Counts, int] = {(a, b, c, d): weight for (a, b, c, d), weight in die.items()}
    if kinds[:2] == kinds[2:]:
        kinds, ways = kinds[:2], {(a + c, b + d): weight for (a, b, c, d), weight in die.items()}
    denominator = (first.denominator * term.sides**most) ** term.number
    counts = {(0,) * len(kinds): 1}
    for _ in range(term.number):
        budget.spend(len(counts) * len(ways), denominator)
        before, counts = counts, {}
        for had, weight in before.items():
            for more, times in ways.items():
                key = tuple(map(sum, zip(had, more, strict=True)))
                counts[key] = counts.get(key, 0) + weight * times
        budget.hold(len(counts))
    return kinds, counts, denominator
