"""Exact sums of infinite sequences that follow a linear recurrence, as the odds of a tally do."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import gcd, lcm
from operator import mul
from typing import NamedTuple

from rules_dsl.probability.budget import Budget
from rules_dsl.runtime import Number

_BITS_PER_STEP = 300


class Series(NamedTuple):
    """A linear recurrence: its `first` terms, and the `factors` of earlier terms, nearest first."""

    first: list[Fraction]
    factors: list[Fraction]

    def terms(self, number: int, budget: Budget) -> list[Fraction]:
        terms = list(self.first)
        while len(terms) < number:
            terms.append(_next(terms, len(terms), self.factors, budget))
        return terms[:number]

    def total(self) -> Fraction:
        """The sum of all terms, as the generating function at 1. The series must converge."""
        sums = [Fraction(0), *accumulate(self.first)]
        earlier = sum(map(mul, self.factors, sums[-2::-1]))
        return (sums[-1] - earlier) / (1 - sum(self.factors))

    def spaced(self, start: int, step: int) -> "Series":
        """The same terms at the places `start`, `start + step` and so on, with zeros between."""
        gap = [Fraction(0)] * (step - 1)
        first = [Fraction(0)] * start + [each for term in self.first for each in (term, *gap)]
        factors = [each for factor in self.factors for each in (*gap, factor)]
        return Series(first, factors + [Fraction(0)] * start)


def series_of(terms: Sequence[Fraction], budget: Budget) -> Series:
    """The shortest recurrence, by Berlekamp and Massey.

    It holds for ever if some recurrence does that is at most half as long as `terms`.
    """
    factors: list[Fraction] = []
    before, missed_at, missed_by = list(factors), -1, Fraction(1)
    for place, term in enumerate(terms):
        if not (miss := term - _next(terms, place, factors, budget)):
            continue
        share = miss / missed_by
        mend = [*[Fraction(0)] * (place - missed_at - 1), share, *(-share * f for f in before)]
        if missed_at < 0:
            mend = [Fraction(0)] * (place + 1)
        mended = [*factors, *[Fraction(0)] * (len(mend) - len(factors))]
        mended[: len(mend)] = map(Fraction.__add__, mended, mend)
        if 2 * len(factors) <= place:
            before, missed_at, missed_by = factors, place, miss
        factors = mended
    return Series(list(terms[: len(factors)]), factors)


def _next(
    terms: Sequence[Fraction], place: int, factors: Sequence[Fraction], budget: Budget
) -> Fraction:
    found = sum(
        (f * terms[place - back] for back, f in enumerate(factors, 1) if f), start=Fraction(0)
    )
    length = max(found.denominator, factors[-1].denominator if factors else 1).bit_length()
    budget.spend((1 + len(factors)) * (8 + (length // _BITS_PER_STEP) ** 2))
    return found


class Law(NamedTuple):
    """The value `start + step × n` has a chance in proportion to term n of `weights`."""

    start: Number
    step: Number
    weights: Series

    def moved(self, scale: Number, shift: Number) -> "Law":
        return Law(self.start * scale + shift, self.step * scale, self.weights)


def order_of(one: Law, other: Law, budget: Budget) -> dict[int, Fraction]:
    """The chances that the first of two independent numbers is lower (-1), the same (0) or higher.

    Their steps must have the same sign.
    """
    numbers = [Fraction(n) for n in (one.step, other.step, one.start - other.start)]
    scale = lcm(*(number.denominator for number in numbers))
    sign = 1 if one.step > 0 else -1
    unit = sign * Fraction(gcd(*(int(number * scale) for number in numbers)), scale)
    step, other_step, lead = (int(number / unit) for number in numbers)
    order = len(one.weights.first) * step + max(lead, 0)
    other_order = len(other.weights.first) * other_step + max(-lead, 0)
    # The termwise product of two series has a recurrence no longer than the product of theirs.
    budget.afford(100 * (number := 2 * order * (other_order + 1)))
    ours = one.weights.spaced(max(lead, 0), step).terms(number, budget)
    theirs = other.weights.spaced(max(-lead, 0), other_step).terms(number, budget)
    both = one.weights.total() * other.weights.total()
    same, ahead = (
        series_of(list(map(mul, ours, weights)), budget).total() / both
        for weights in (theirs, [Fraction(0), *accumulate(theirs)])
    )
    return {-sign: 1 - same - ahead, 0: same, sign: ahead}
