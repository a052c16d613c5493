"""The distribution of one roll: a total, whether it meets a bound, or the source of a pool."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from typing import Any

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.closed_forms import best_total, is_dense
from rules_dsl.probability.dealing.deals import dealt
from rules_dsl.probability.dealing.folds import Total
from rules_dsl.probability.dealing.readings import Reading
from rules_dsl.probability.dealing.streams import Thrown, Window
from rules_dsl.probability.faces import is_uneven, mixed, one_die, supply_of_dice, supply_of_term
from rules_dsl.probability.totals import Distribution, added, kept_total, plain_total
from rules_dsl.runtime import (
    LITTLE_WORK,
    MOST_DICE,
    MOST_EXPLOSIONS,
    DiceTerm,
    Number,
    Refused,
    checked_dice,
    number_of_dice,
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

    def die(self, term: DiceTerm) -> Distribution:
        """One die of the term, with all of its explosions."""
        if term.shows:
            return Distribution(Counter(term.shows), len(term.shows)).reduced()
        return self.total(term.each) if term.each else one_die(term, self.budget)

    def pool(self, terms: Sequence[DiceTerm]) -> Thrown:
        supplies = [
            supply_of_dice(self.die(term), term.number)
            if term.shows or term.each
            else supply_of_term(term, self.budget)
            for term in terms
            if term.number
        ]
        return Thrown(supplies[0] if len(supplies) == 1 else mixed(supplies, self.budget))

    def _kept(self, term: DiceTerm) -> Distribution:
        """The total of the dice that a term keeps or does not drop, by dealing them."""
        dice, from_top = self.pool([term]), term.keep > 0 or term.drop < 0
        kept = Window(dice, abs(term.drop), abs(term.keep) or dice.size({})[1], from_top)
        weights = dealt([Reading(Total(kept, {face: face for face in dice.faces}))], self.budget)
        return Distribution({n: w for (n,), w in weights.items()}, dice.supply.denominator)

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
            distribution = self._kept(term)
        elif not term.keep or (abs(term.keep) >= term.number and not may_grow):
            distribution = (
                self._sum([self.die(term)] * term.number)
                if is_uneven(term)
                else plain_total(term, self.budget)
            )
        elif not term.explodes and not is_uneven(term):
            distribution = kept_total(term, self.budget)
        elif not may_grow and is_dense(die := self.die(term)):
            distribution = best_total(die, term.number, term.keep, self.budget)
        else:
            distribution = self._kept(term)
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
    inner = (
        t.number * (number_of_dice(t.each) + work_of_throwing(t.each)) for t in dice.terms if t.each
    )
    return sum(number for number in numbers if number > LITTLE_WORK) + sum(inner)
