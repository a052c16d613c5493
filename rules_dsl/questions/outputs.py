"""The exact odds of a rule's output."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.limits import with_room
from rules_dsl.execute.engine import Engine
from rules_dsl.lower.expressions import Expressions
from rules_dsl.model.expressions import Const, Expr, Field, Local, Op
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.types import (
    FLAG,
    NONE,
    Answer,
    CollectionOf,
    Maybe,
    maybe,
    strip_optional,
    unit_of,
)
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.draws import Detail
from rules_dsl.odds.listing import listed, with_a_last_row
from rules_dsl.odds.plan.instructions import supply_of
from rules_dsl.odds.program import program_of
from rules_dsl.odds.tails import Tail
from rules_dsl.odds.usage import Usage
from rules_dsl.probability.budget import Budget, Progress, TooLarge, Unbounded
from rules_dsl.probability.throws import Throws
from rules_dsl.probability.totals import Distribution
from rules_dsl.questions.statistics import mean
from rules_dsl.runtime import Code, Dice, Number, Refused, throws_of

_BITS_PER_STEP = 256  # reducing a fraction takes time by the square of its length


class Odds(NamedTuple):
    """`chances` and `refused` sum to 1. `refusal` is the message of one refused outcome.

    `endless` is the part of `refused` that never ends. A tally's last value may be a Range, which
    holds the rest. `mean` is exact all the same, over the outcomes that have a number.
    """

    chances: dict[Any, Fraction]
    refused: Fraction
    refusal: str
    endless: Fraction = Fraction(0)
    mean: Fraction | None = None


def outputs_of(rule: Rule) -> dict[str, Expr]:
    """A rule's outputs by their names in `as_dict`, which lists a row or result by its parts."""
    found: dict[str, Expr] = {}
    for name, type in rule.type.fields.items():
        for path, expr in _parts(name, Local(name, type)):
            found.setdefault(path, expr)
    return found


def _parts(path: str, whole: Expr) -> Iterable[tuple[str, Expr]]:
    record = strip_optional(whole.type)
    if not isinstance(record, Answer):
        yield path, whole
        return
    for name, type in record.fields.items():
        for inner, part in _parts(f"{path}.{name}", Field(replace(whole, type=record), name, type)):
            if isinstance(whole.type, Maybe):
                is_there = Op("is not", (whole, Const(None, NONE)), FLAG)
                part = Op("if", (is_there, part, Const(None, NONE)), maybe(part.type))
            yield inner, part


def output_odds(
    engine: Engine,
    rule: Rule,
    output: Expr,
    inputs: Mapping[str, Any],
    rolled: Mapping[str, Any],
    progress: Progress | None = None,
    or_its_mean: bool = False,
) -> Odds:
    """The distribution of one output. Raises RulesError past a limit.

    With `or_its_mean`, a tally that cannot be listed has one Range for all of its values.
    """
    name = rule.head.name

    def work() -> Odds:
        calculation, frame = Calculation(engine, Budget(progress)), engine.read_inputs(name, inputs)
        if not rule.rolls.keys() >= rolled.keys():
            raise engine.helper("_unknown_roll")(rolled, rule.rolls)
        for roll, given in rolled.items():
            throws = (
                throws_of(given, isinstance(rule.rolls[roll], CollectionOf))
                if roll in rule.repeated
                else [given]
            )
            frame[supply_of(roll)] = tuple(map(_frozen, throws))
        expressions = Expressions(engine.lowering, rule.type.fields)
        expressions.thrown = rule.rolls
        wanted = expressions.lowered(output)
        program = program_of(engine, name, [wanted], list(rolled), Detail())
        calls = list[Usage]()
        if not engine.plan.functions[name].counts:
            distribution = calculation.settle(lambda: program(calculation, frame))
        else:
            try:
                distribution = listed(calculation, lambda: program(calculation, dict(frame)))
            except Unbounded as excess:
                if not (or_its_mean and excess.has_a_mean):
                    raise
                distribution = calculation.settle(lambda: program(calculation, dict(frame)))
            calls.append(calculation.sites)
        calculation.require_room(calls, play, distribution)
        return _odds(calculation, distribution, unit_of(output.type))

    def play(rng: Random) -> object:
        return engine.call(name, inputs, rolled=rolled, rng=rng)

    try:
        return with_room(work)
    except engine.refusals as refusal:
        return Odds({}, Fraction(1), str(refusal))
    except TooLarge as excess:
        raise RulesError([excess.diagnostic(None if excess.places else rule.head.span)]) from None


def _frozen(given: Any) -> Any:
    """Real dice in a hashable form, since they are part of a memoised call's key."""
    if isinstance(given, Mapping):
        return _Cells(given)
    is_several = isinstance(given, Iterable) and not (
        isinstance(given, str) or hasattr(given, "pips")
    )
    return tuple(map(_frozen, given)) if is_several else given


class _Cells(dict[str, Any]):
    """A real card that is a record, column by column."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))


def _odds(calculation: Calculation, distribution: Distribution, unit: str) -> Odds:
    weights = {value: weight for (value,), weight in distribution.weights.items()}
    denominator = distribution.denominator
    kinds = set(map(type, weights))
    if is_rest := Tail in kinds:
        weights = with_a_last_row(distribution, unit)
    if not is_rest:  # a list without a bound has been kept short enough
        calculation.budget.spend(len(weights) * (denominator.bit_length() // _BITS_PER_STEP) ** 2)
    last = [weights.popitem()] if is_rest else []
    are_whole = kinds == {int}
    ordered = sorted(weights.items(), key=None if are_whole else lambda item: in_order(item[0]))
    for rest, weight in last:
        ordered.insert(len(ordered) if rest.high is None else int(None in weights), (rest, weight))
    chances = {value: Fraction(weight, denominator) for value, weight in ordered}
    refused = Fraction(denominator - sum(distribution.weights.values()), denominator)
    numbers = (
        weights
        if are_whole
        else {v: w for (v,), w in distribution.weights.items() if type(v) in (int, Fraction, Tail)}
    )
    return Odds(
        chances,
        refused,
        calculation.reason_in(distribution),
        Fraction(distribution.endless),
        mean(numbers) if numbers else None,
    )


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
