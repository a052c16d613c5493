"""The exact odds of a rule's output."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple

from rules_dsl.diagnostics import Diagnostic, RulesError
from rules_dsl.execute.budget import Budget, Progress, TooLarge
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.worlds import Calculation, Worlds
from rules_dsl.limits import deep_recursion
from rules_dsl.model.expressions import Const, Expr, Field, Local, Op
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.types import FLAG, NONE, Maybe, Record, maybe, present
from rules_dsl.runtime import Code, Dice, Number, Refused

_BITS_PER_STEP = 256  # reducing a fraction takes time by the square of its length


class Odds(NamedTuple):
    """`chances` and `refused` sum to 1. `refusal` is the message of one refused outcome."""

    chances: dict[Any, Fraction]
    refused: Fraction
    refusal: str


def outputs_of(rule: Rule) -> dict[str, Expr]:
    """A rule's outputs by their names in `as_dict`, which lists a row or result by its parts."""
    found: dict[str, Expr] = {}
    for name, type in rule.type.fields.items():
        for path, expr in _parts(name, Local(name, type)):
            found.setdefault(path, expr)
    return found


def _parts(path: str, whole: Expr) -> Iterable[tuple[str, Expr]]:
    record = present(whole.type)
    if not isinstance(record, Record):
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
) -> Odds:
    """Raises RulesError past a limit."""
    calculation = Calculation(engine.refusals, Budget(progress))
    try:
        with deep_recursion():
            function = engine.define(engine.odds_writer.rule(rule, [output]))
            worlds = function(calculation, rolled, **engine.keywords(rule.head.name, inputs))
        return _odds(worlds)
    except engine.refusals as refusal:
        return Odds({}, Fraction(1), str(refusal))
    except TooLarge as excess:
        raise RulesError([Diagnostic("limit", rule.head.span, str(excess), excess.hint)]) from None


def _odds(worlds: Worlds) -> Odds:
    weights, denominator = worlds.weights, worlds.denominator
    worlds.calculation.budget.spend(
        len(weights) * (denominator.bit_length() // _BITS_PER_STEP) ** 2
    )
    ordered = sorted(weights.items(), key=lambda item: in_order(item[0][0]))
    chances = {value: Fraction(weight, denominator) for (value,), weight in ordered}
    refused = Fraction(denominator - sum(weights.values()), denominator)
    return Odds(chances, refused, worlds.calculation.refusal)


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


def mean(weights: Mapping[Any, Number]) -> Fraction:
    return Fraction(sum(value * weight for value, weight in weights.items()), sum(weights.values()))


def dice_summary(value: Dice | Code, die: int | None) -> tuple[Fraction, Number, Number] | None:
    """The mean, lowest and highest total, if they can be found at once."""
    if isinstance(value, Code) and die is None:
        return None
    calculation = Calculation((Refused,), Budget(most_steps=1_000_000))
    try:
        weights = calculation.total(value, die if isinstance(value, Code) else None).weights
    except (TooLarge, Refused):
        return None
    return mean(weights), min(weights), max(weights)
