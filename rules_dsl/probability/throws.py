"""The distribution of one roll: a total, whether it meets a bound, or the statistics of a pool."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from math import comb
from typing import Any

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.faces import is_uneven, one_die, source_of
from rules_dsl.probability.pools import Statistic, count_distribution, dealt, ordered_distribution
from rules_dsl.probability.totals import Distribution, added, joined, kept_total, plain_total
from rules_dsl.runtime import (
    LITTLE_WORK,
    MOST_DICE,
    MOST_EXPLOSIONS,
    Dice,
    DiceTerm,
    Number,
    Refused,
    checked_dice,
    pool_term,
)


class Throws:
    """Remembers each distribution that it has worked out."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._known: dict[Any, Distribution] = {}
        self._running_sums: dict[int, tuple[list[Any], list[int], Distribution]] = {}

    def total(self, dice: Any, die: int | None = None) -> Distribution:
        """The total of dice or, with the sides of the ruleset's die, of a code."""
        if (known := self._known.get(key := (dice, die))) is None:
            terms, modifier = terms_of(dice, die)
            known = self._sum([self._term(term) for term in terms])
            if modifier:
                weights = {value + modifier: weight for value, weight in known.weights.items()}
                known = Distribution(weights, known.denominator)
            self._known[key] = known
        return known

    def below(self, distribution: Distribution, bound: Any, or_equal: bool) -> int:
        """The weight of the totals below the bound."""
        if id(distribution) not in self._running_sums:
            totals = sorted(distribution.weights)
            sums = [0, *accumulate(map(distribution.weights.__getitem__, totals))]
            # The distribution is kept too, so that no other can come to have its id.
            self._running_sums[id(distribution)] = totals, sums, distribution
        totals, sums, _ = self._running_sums[id(distribution)]
        return sums[bisect_right(totals, bound) if or_equal else bisect_left(totals, bound)]

    def pool(self, dice: Dice, statistics: tuple[Statistic, ...]) -> Distribution:
        term = pool_term(dice)
        if (key := (term, statistics)) not in self._known:
            self._known[key] = self._pool(term, statistics)
        return self._known[key]

    def _pool(self, term: DiceTerm, statistics: tuple[Statistic, ...]) -> Distribution:
        """Uses a closed form where a single statistic has one, and otherwise deals the pool."""
        if ("faces", True) in statistics:
            return ordered_distribution(term, statistics, self.budget)
        kind, argument = statistics[0] if len(statistics) == 1 else ("", None)
        if kind == "count" and not term.explodes and not term.rerolls:
            return count_distribution(term, argument, self.budget)
        if kind in ("best", "worst") and term.number and (argument is None or argument > 0):
            term = term._replace(keep=(argument or 1) if kind == "best" else -(argument or 1))
        elif kind != "sum":
            return self._dealt(term, statistics)
        totals = self._term(term)
        return Distribution(
            {(total,): ways for total, ways in totals.weights.items()}, totals.denominator
        )

    def _dealt(self, term: DiceTerm, statistics: Sequence[Statistic]) -> Distribution:
        if not statistics:
            return Distribution({(): 1}, 1)
        if not is_uneven(term) and any(kind == "faces" for kind, _ in statistics):
            self.budget.hold(comb(term.number + term.sides - 1, term.number))
        return dealt(source_of(term, self.budget), statistics, self.budget)

    def _sum(self, parts: Sequence[Distribution]) -> Distribution:
        return reduce(lambda a, b: added(a, b, self.budget), parts or [Distribution({0: 1}, 1)])

    def _term(self, term: DiceTerm) -> Distribution:
        may_grow = term.explodes and not term.compounds
        if term.drop and not may_grow:
            kept = term.number - abs(term.drop)
            keep = kept if term.drop > 0 else -kept
            term = term._replace(drop=0, keep=keep, number=term.number if kept > 0 else 0)
        if not term.number:
            distribution = Distribution({0: 1}, 1)
        elif term.drop:
            dropped = ("worst" if term.drop > 0 else "best"), abs(term.drop)
            pool = self._dealt(term, [("sum", None), dropped])
            parts = [
                Distribution({a - b: ways}, pool.denominator)
                for (a, b), ways in pool.weights.items()
            ]
            distribution = joined(parts)
        elif not term.keep or (abs(term.keep) >= term.number and not may_grow):
            distribution = (
                self._sum([one_die(term, self.budget)] * term.number)
                if is_uneven(term)
                else plain_total(term, self.budget)
            )
        elif not term.explodes and not term.rerolls:
            distribution = kept_total(term, self.budget)
        else:
            pool = self._dealt(term, [("best" if term.keep > 0 else "worst", abs(term.keep))])
            distribution = Distribution(
                {n: ways for (n,), ways in pool.weights.items()}, pool.denominator
            )
        if term.times == 1:
            return distribution
        weights = {value * term.times: weight for value, weight in distribution.weights.items()}
        return (
            Distribution(weights, distribution.denominator)
            if term.times
            else Distribution({0: 1}, 1)
        )


def terms_of(dice: Any, die: int | None) -> tuple[tuple[DiceTerm, ...], Number]:
    """The terms to throw and the modifier to add. Refuses dice that an engine would."""
    if die is None:
        return checked_dice(dice).terms, dice.modifier
    if dice.dice > MOST_DICE:
        raise Refused(f"A roll has at most {MOST_DICE:,} dice.")
    return ((DiceTerm(dice.dice, die),), dice.pips) if dice.dice > 0 else ((), max(dice.pips, 0))


def work_of_throwing(dice: Any, die: int | None = None) -> int:
    """An upper bound on the work that an engine counts for one throw."""
    if die is not None:
        return dice.dice if dice.dice > LITTLE_WORK else 0
    numbers = [len(dice.terms), *[term.number for term in dice.terms]]
    numbers += [term.number * MOST_EXPLOSIONS for term in dice.terms if term.explodes]
    return sum(number for number in numbers if number > LITTLE_WORK)
