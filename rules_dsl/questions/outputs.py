"""The odds of a rule's outputs, in fractions or in decimals."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import Enum
from fractions import Fraction
from functools import partial
from itertools import chain, count
from operator import getitem, itemgetter
from typing import Any, NamedTuple

from rules_dsl.basics.limits import with_room
from rules_dsl.model.expressions import Expr
from rules_dsl.model.types import unit_of
from rules_dsl.odds.asking import marginal, worked_out
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.listing import listed, with_a_last_row
from rules_dsl.odds.tails import Tail
from rules_dsl.probability.budget import Budget, Imprecise, TooLarge, Unbounded
from rules_dsl.probability.precision import EXACT, MOST_ERROR, Precision
from rules_dsl.probability.throws import Throws
from rules_dsl.probability.totals import Distribution
from rules_dsl.questions.statistics import NeverHolds, in_decimals, mean
from rules_dsl.questions.subjects import Subject
from rules_dsl.runtime import Code, Dice, Number, Range, Refused

# What each name stands for: one output, or several whose joint odds are wanted.
Outputs = Mapping[str, tuple[Expr, ...]]

_NUMBERS = (int, Fraction, Tail)
_BITS_PER_STEP = 256  # reducing a fraction takes time by the square of its length


class Odds(NamedTuple):
    """`chances` and `refused` sum to 1. `refusal` is the message of one refused outcome.

    `endless` is the part of `refused` that never ends. A tally's last value may be a Range, which
    holds the rest. `mean` counts it all the same, and is over the outcomes that have a number.
    Odds on a condition are among the outcomes where that `holds`, so none of them is refused.
    """

    chances: dict[Any, Fraction]
    refused: Fraction
    refusal: str
    endless: Fraction = Fraction(0)
    mean: Fraction | None = None
    precision: Precision = EXACT
    margin_of_mean: Fraction | None = None
    holds: Fraction | None = None


def wanted_for(outputs: Outputs, given: Expr | None) -> list[Expr]:
    return list(dict.fromkeys([*chain(*outputs.values()), *filter(None, [given])]))


def odds_of_each(
    subject: Subject,
    outputs: Outputs,
    given: Expr | None,
    budget: Budget,
    in_decimals: bool = False,
    or_its_mean: bool = False,
) -> dict[str, Odds]:
    """From one exploration. Raises TooLarge past a limit, and NeverHolds if `given` does not.

    With `or_its_mean`, a tally that cannot be listed has one Range for all of its values.
    """

    def work() -> dict[str, Odds]:
        calculation = Calculation(subject.engine, budget, in_decimals)
        joint = _Joint(subject, calculation, outputs, given, or_its_mean)
        return {name: joint.odds(parts) for name, parts in outputs.items()}

    return with_room(work)


class _Joint:
    """The joint distribution of some outputs. A tally is listed only for its own odds."""

    def __init__(
        self,
        subject: Subject,
        calculation: Calculation,
        outputs: Outputs,
        given: Expr | None,
        or_its_mean: bool,
    ) -> None:
        self.calculation, self.given, self.or_its_mean = calculation, given, or_its_mean
        self.wanted = wanted_for(outputs, given)
        self._work = partial(worked_out, calculation, subject.program(self.wanted), subject.frame)
        self.whole = calculation.settle(self._work)
        calls = [calculation.sites] if subject.counts else []
        calculation.require_room(calls, lambda rng: subject.player(())(rng), self.whole)
        self.reason, self.error = calculation.reason_in(self.whole), calculation.error
        self._as_it_was = (
            calculation.budget.spent,
            dict(calculation.caps),
            set(calculation.listed_in_full),
        )

    def odds(self, parts: Sequence[Expr]) -> Odds:
        places, whole, error = list(map(self.wanted.index, parts)), self.whole, self.error
        if self.calculation.engine.has_loops and (tallies := _with_tails(whole, places)):
            whole = self._listed(tallies)
            error = max(error, self.calculation.error)
        own, holds = self._part(whole, places), None
        if self.given and whole.weights:
            if not own.weights:
                raise NeverHolds
            holds = Fraction(total := sum(own.weights.values()), own.denominator)
            own, error = Distribution(own.weights, total), error / holds
        if error > MOST_ERROR:
            raise Imprecise
        calculation, denominator = self.calculation, own.denominator
        weights = _rows(own, [unit_of(part.type) for part in parts])
        if Tail not in map(type, chain(*own.weights)):  # else the list has been kept short enough
            calculation.budget.spend(
                len(weights) * (denominator.bit_length() // _BITS_PER_STEP) ** 2
            )
        numbers = (
            {} if parts[1:] else {v: w for (v,), w in own.weights.items() if type(v) in _NUMBERS}
        )
        if numbers and error:
            in_decimals("average", numbers, error * denominator)
        return Odds(
            {value: Fraction(weight, denominator) for value, weight in weights.items()},
            Fraction(denominator - sum(own.weights.values()), denominator),
            self.reason,
            Fraction(own.endless),
            mean(numbers) if numbers else None,
            Precision(calculation.in_decimals, None, calculation.cut_off_in),
            holds=holds,
        )

    def _part(self, whole: Distribution, places: Sequence[int]) -> Distribution:
        """The weights of the values at these places, where the condition holds."""
        if self.given:
            place = self.wanted.index(self.given)
            whole = whole._replace(weights={v: w for v, w in whole.weights.items() if v[place]})
        return whole if places == list(range(len(self.wanted))) else marginal(whole, places)

    def _listed(self, places: Sequence[int]) -> Distribution:
        calculation, whole = self.calculation, self.whole
        calculation.budget.spent, caps, in_full = self._as_it_was
        if (calculation.caps, calculation.listed_in_full) != (caps, in_full):
            calculation.caps, calculation.listed_in_full = dict(caps), set(in_full)
            calculation.forget_tallies()
        for place in places:
            try:
                whole = listed(calculation, self._work, partial(self._part, places=[place]), whole)
            except Unbounded as excess:
                if not (self.or_its_mean and excess.has_a_mean):
                    raise
        return whole


def _with_tails(whole: Distribution, places: Sequence[int]) -> list[int]:
    return [place for place in places if Tail in map(type, map(itemgetter(place), whole.weights))]


def _rows(own: Distribution, units: Sequence[str]) -> dict[Any, int]:
    """The weight of each value in order, or of each tuple. A Range holds a tally's rest."""
    if units[1:]:
        rows = [_rows(marginal(own, [place]), [unit]) for place, unit in enumerate(units)]
        rests = [next((v for v in row if isinstance(v, Range)), None) for row in rows]
        ranks = [dict(zip(row, count(), strict=False)) for row in rows]
        joint = Counter[tuple[Any, ...]]()
        for values, weight in own.weights.items():
            joint[
                tuple(
                    [
                        v if v in row else rest
                        for v, row, rest in zip(values, rows, rests, strict=True)
                    ]
                )
            ] += weight
        return dict(sorted(joint.items(), key=lambda item: list(map(getitem, ranks, item[0]))))
    weights = {value: weight for (value,), weight in own.weights.items()}
    if Tail not in (kinds := set(map(type, weights))):
        return dict(sorted(weights.items(), key=None if kinds == {int} else _by_value))
    rest, weight = (weights := with_a_last_row(own, units[0])).popitem()
    ordered = sorted(weights.items(), key=_by_value)
    ordered.insert(len(ordered) if rest.high is None else int(None in weights), (rest, weight))
    return dict(ordered)


def _by_value(item: tuple[Any, int]) -> tuple[int, Any]:
    return in_order(item[0])


def in_order(value: Any) -> tuple[int, Any]:
    """A key that sorts the values of one type in that type's order, with none first."""
    if isinstance(value, int | Fraction | str):
        return 1, value
    if isinstance(value, Enum):
        return 1, vars(value)["_rank"]
    if isinstance(value, tuple):
        return 1, [in_order(part) for part in value]
    if hasattr(value, "low"):
        return 1, [in_order(value.low), in_order(value.high)]
    return (0, 0) if value is None else (1, str(value))


def dice_summary(value: Dice | Code, die: int | None) -> tuple[Fraction, Number, Number] | None:
    """The mean, lowest and highest total, if they can be found at once."""
    if isinstance(value, Code) and die is None:
        return None
    throws = Throws(Budget(most_steps=1_000_000))
    try:
        weights = throws.total(value, die if isinstance(value, Code) else None).weights
    except (TooLarge, Refused):
        return None
    return mean(weights), min(weights), max(weights)
