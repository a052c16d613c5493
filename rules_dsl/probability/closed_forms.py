"""Closed forms for one kind of dice and for one hand, which are quicker than a deal."""

from collections.abc import Mapping
from math import comb
from typing import Any

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.totals import Distribution, digits_of, width_for


def nth_highest(die: Distribution, number: int, place: int, budget: Budget) -> Distribution:
    denominator, weights, lower, before = die.denominator**number, {}, 0, 0
    budget.spend(len(die.weights) * place, denominator)
    for face in sorted(die.weights):
        lower += die.weights[face]
        higher = die.denominator - lower
        ways = sum([comb(number, n) * higher**n * lower ** (number - n) for n in range(place)])
        weights[face], before = ways - before, ways
    return Distribution(weights, denominator)


def best_total(die: Distribution, number: int, keep: int, budget: Budget) -> Distribution:
    """The sum of the best `keep` dice or, if that is negative, of the worst.

    The last die that is kept shows some face, and the fewer dice above it are a plain sum. Each
    polynomial is packed into one whole, so that a product is one multiplication.
    """
    sign, keep, denominator = (1 if keep > 0 else -1), abs(keep), die.denominator**number
    faces = sorted((sign * face, weight) for face, weight in die.weights.items())
    lowest, width = faces[0][0], width_for(denominator)
    budget.hold(size := keep * (faces[-1][0] - lowest) + 1)
    budget.spend(len(faces) * keep * (size // 4 + keep) * (1 + width // 256), denominator)
    packed, above, lower, previous = 0, 0, die.denominator, faces[-1][0]
    for face, weight in reversed(faces):
        above, previous, lower = above << width * (previous - face), face, lower - weight
        sums = 0
        for better in reversed(range(keep)):
            rest = number - better
            few = (comb(rest, n) * weight**n * lower ** (rest - n) for n in range(keep - better))
            sums = sums * above + comb(number, better) * ((lower + weight) ** rest - sum(few))
        packed += sums << width * keep * (face - lowest)
        above += weight
    weights = {sign * (keep * lowest + n): ways for n, ways in digits_of(packed, width)}
    return Distribution(weights, denominator)


def is_dense(die: Distribution) -> bool:
    return int(max(die.weights) - min(die.weights)) < 4 * len(die.weights)


def every_pool(die: Distribution, number: int, budget: Budget) -> Distribution:
    """Each multiset of faces, from the highest."""
    faces, denominator = sorted(die.weights.items(), reverse=True), die.denominator**number
    budget.hold(size := comb(len(faces) + number - 1, number))
    budget.spend(size * (1 + len(faces) // 8 + number // 32), denominator)
    pools: dict[tuple[int, ...], int] = {(): 1}
    for place, (face, weight) in enumerate(faces, 1):
        pools = {
            pool + (face,) * shown: ways * comb(left, shown) * weight**shown
            for pool, ways in pools.items()
            for left in [number - len(pool)]
            for shown in range(left if place == len(faces) else 0, left + 1)
        }
    return Distribution(pools, denominator)


def every_hand(stock: Mapping[Any, int], number: int, budget: Budget) -> Distribution:
    """Each multiset of so many cards. `stock` has their copies, in the order of a pool."""
    later = size = sum(stock.values())
    hands: dict[tuple[Any, ...], int] = {(): 1}
    for card, copies in stock.items():
        later -= copies
        budget.spend(len(hands) * (2 + min(copies, number) // 2 + number // 32))
        hands = {
            hand + (card,) * shown: ways * comb(copies, shown)
            for hand, ways in hands.items()
            for shown in range(
                max(number - len(hand) - later, 0), min(number - len(hand), copies) + 1
            )
        }
        budget.hold(len(hands))
    return Distribution(hands, comb(size, number))
