"""What a pool is dealt from: its faces with their weights, and how many items can show each.

Exploding dice hold faces of a few kinds: from a first throw or a later one, and exploding or not.
Given how many there are of each kind, the faces are independent.
"""

from collections.abc import Iterator, Sequence
from math import comb, prod
from typing import Any, NamedTuple

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.totals import Distribution, added, uniform_sums
from rules_dsl.runtime import MOST_EXPLOSIONS, DiceTerm, among, exploding_faces

Faces = dict[Any, int]  # the weight of each face
Counts = tuple[int, ...]  # a number of items for each kind


class Supply(NamedTuple):
    """`counts` has the weight of each way to have so many items of each of the `kinds`."""

    kinds: list[Faces]
    counts: dict[Counts, int]
    denominator: int


def is_uneven(term: DiceTerm) -> bool:
    return bool(term.rerolls or term.explodes_on or term.compounds or term.shows or term.each)


def supply_of_term(term: DiceTerm, budget: Budget) -> Supply:
    if not term.explodes or term.compounds:
        return supply_of_dice(one_die(term, budget), term.number)
    if is_uneven(term):
        return _exploded(term, budget)
    denominator = term.sides ** (term.number * (MOST_EXPLOSIONS + 1))
    kinds = _parted(first_throw(term, budget).weights, term)
    return Supply(kinds, dict(_explosions(term, budget, denominator)), denominator)


def mixed(supplies: Sequence[Supply], budget: Budget) -> Supply:
    """Dice of several kinds, which are thrown together."""
    counts: dict[Counts, int] = {(): 1}
    for supply in supplies:
        budget.hold(len(counts) * len(supply.counts))
        counts = {
            a + b: one * other for a, one in counts.items() for b, other in supply.counts.items()
        }
    kinds = [kind for supply in supplies for kind in supply.kinds]
    return Supply(kinds, counts, prod(supply.denominator for supply in supplies))


def supply_of_dice(die: Distribution, number: int) -> Supply:
    return Supply([die.weights], {(number,): 1}, die.denominator**number)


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


def _exploded(term: DiceTerm, budget: Budget) -> Supply:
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
    return Supply(kinds, counts, denominator)
