"""What a pool is dealt from: its faces with their weights, and how many items can show each.

Exploding dice hold faces of a few kinds: from a first throw or a later one, and exploding or not.
Given how many there are of each kind, the faces are independent.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.totals import Distribution, added, uniform_sums
from rules_dsl.runtime import MOST_EXPLOSIONS, DiceTerm, among, exploding_faces

Faces = dict[int, int]  # the weight of each face
Counts = tuple[int, ...]  # a number of items for each kind


class Source(NamedTuple):
    """`counts` has the weight of each way to have so many items of each of the `kinds`."""

    kinds: list[Faces]
    counts: dict[Counts, int]
    denominator: int


def is_uneven(term: DiceTerm) -> bool:
    return bool(term.rerolls or term.explodes_on or term.compounds)


def source_of(term: DiceTerm, budget: Budget) -> Source:
    if not term.explodes or term.compounds:
        die = one_die(term, budget)
        return Source([die.weights], {(term.number,): 1}, die.denominator**term.number)
    if is_uneven(term):
        return _exploded(term, budget)
    denominator = term.sides ** (term.number * (MOST_EXPLOSIONS + 1))
    kinds = _parted(first_throw(term, budget).weights, term)
    return Source(kinds, dict(_explosions(term, budget, denominator)), denominator)


def first_throw(term: DiceTerm, budget: Budget) -> Distribution:
    """The distribution of one die's first face, after any reroll."""
    budget.spend(term.sides)
    if not term.rerolls:
        return Distribution(dict.fromkeys(term.faces, 1), term.sides)
    budget.hold(term.sides)
    again = sum(high - low + 1 for low, high in term.rerolls)
    weights = {face: again + term.sides * (not among(face, term.rerolls)) for face in term.faces}
    return Distribution(weights, term.sides**2).reduced()


def one_die(term: DiceTerm, budget: Budget) -> Distribution:
    """The total of a die with all of its explosions."""
    first = first_throw(term, budget)
    if not term.explodes:
        return first
    die = later = Distribution(dict.fromkeys(term.faces, 1), term.sides)
    for throw in [*[later] * (MOST_EXPLOSIONS - 1), first]:
        exploding, ending = _parted(throw.weights, term)
        weights = added(Distribution(exploding, 1), die, budget).weights
        for face, weight in ending.items():
            weights[face] = weights.get(face, 0) + weight * die.denominator
        die = Distribution(weights, throw.denominator * die.denominator)
    return die


def _parted(throw: Faces, term: DiceTerm) -> list[Faces]:
    """The faces that explode, and those that do not."""
    exploding = exploding_faces(term)
    return [
        {f: w for f, w in throw.items() if among(f, exploding) == goes} for goes in (True, False)
    ]


def _explosions(term: DiceTerm, budget: Budget, denominator: int) -> Iterator[tuple[Counts, int]]:
    """In closed form: how many highest faces show, and how many dice end on a lower one."""
    number, throws = term.number, MOST_EXPLOSIONS + 1
    budget.hold(size := number * number * throws // 2)
    budget.spend(3 * size, denominator)
    for ended in range(number + 1):
        for highest, ways in enumerate(uniform_sums(ended, throws), (number - ended) * throws):
            unused_throws = number * throws - highest - ended
            yield (highest, ended), comb(number, ended) * ways * term.sides**unused_throws


def _exploded(term: DiceTerm, budget: Budget) -> Source:
    first, most = first_throw(term, budget), MOST_EXPLOSIONS
    kinds = _parted(first.weights, term) + _parted(dict.fromkeys(term.faces, 1), term)
    # The throws that a die does not need count too, so that all ways have one denominator.
    die: dict[Counts, int] = {(0, 1, 0, 0): term.sides**most, (1, 0, most, 0): 1}
    die |= {(1, 0, more, 1): term.sides ** (most - 1 - more) for more in range(most)}
    if kinds[:2] == kinds[2:]:
        kinds, die = kinds[:2], {(a + c, b + d): weight for (a, b, c, d), weight in die.items()}
    denominator = (first.denominator * term.sides**most) ** term.number
    counts = {(0,) * len(kinds): 1}
    for _ in range(term.number):
        budget.spend(len(counts) * len(die), denominator)
        before, counts = counts, {}
        for had, weight in before.items():
            for more, times in die.items():
                key = tuple(map(sum, zip(had, more, strict=True)))
                counts[key] = counts.get(key, 0) + weight * times
        budget.hold(len(counts))
    return Source(kinds, counts, denominator)
