"""Which totals the dice of a random table can show, for any of its inputs."""

from collections.abc import Sequence
from itertools import product
from math import inf, prod
from typing import Any

from rules_dsl.basics.diagnostics import listing
from rules_dsl.basics.source import Span
from rules_dsl.check.expressions.constants import constant
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.tables.axes import merged
from rules_dsl.model import functions as F
from rules_dsl.model.expressions import (
    Const,
    Expr,
    Local,
    Operator,
    known,
    locals_in,
    operands_of,
    with_values,
)
from rules_dsl.model.rolls import span_of
from rules_dsl.model.ruleset import Domain, Input
from rules_dsl.model.types import DICE, FLAG, WHOLE, Named
from rules_dsl.model.writing import write_range
from rules_dsl.probability.budget import Budget, TooLarge
from rules_dsl.probability.throws import Throws
from rules_dsl.runtime import Dice, Range

_MOST_CASES = 500
_MOST_STEPS = 1_000_000


def every_value(
    context: Context, expr: Expr, inputs: Sequence[Input], at: Span
) -> list[Any] | None:
    """The expression's value for each combination of inputs, or None if there are too many."""
    read = [given for given in inputs if given.name in locals_in(expr)]
    choices = [_values_of(context, given) for given in read]
    if len(read) < len(locals_in(expr)) or not 0 < prod(map(len, choices)) <= _MOST_CASES:
        return None
    cases = (
        {given.name: Const(value, given.type) for given, value in zip(read, case, strict=True)}
        for case in product(*choices)
    )
    return [constant(context, with_values(expr, case), at).value for case in cases]


def _values_of(context: Context, given: Input) -> Sequence[Any]:
    ranges = given.domain.ranges if given.domain else (Range(None, None),)
    if isinstance(given.type, Named):
        members = context.members.of[given.type.name].values()
        return [member for member in members if any(member in part for part in ranges)]
    if given.type is not WHOLE:
        return (False, True) if given.type is FLAG else ()
    values: list[int] = []
    for part in ranges:
        if part.low is None or part.high is None or part.high - part.low > _MOST_CASES:
            return ()
        values += range(part.low, part.high + 1)
    return values


def totals_of(context: Context, dice: Expr, inputs: Sequence[Input], at: Span) -> Domain:
    cases = every_value(context, dice, inputs, at)
    ranges: list[Range[Any]]
    if cases is None:
        low, high = _bounds(dice, {given.name: given for given in inputs})
        ranges = [Range(None if low == -inf else low, None if high == inf else high)]
    else:
        throws = Throws(Budget(most_steps=_MOST_STEPS))
        try:
            runs = [run for case in dict.fromkeys(cases) for run in _runs(case, throws)]
        except TooLarge:
            message = "these dice have too many totals to check a table against"
            raise context.report("limit", at, message, "Use fewer or smaller dice.") from None
        ranges = [Range(start, stop - 1) for start, stop in merged(runs)]
    words = [write_range(part, WHOLE) for part in ranges]
    return Domain(tuple(ranges), listing(words, "or", most=7))


def _runs(dice: Dice, throws: Throws) -> list[tuple[int, int]]:
    if any(term.explodes or abs(term.times) != 1 for term in dice.terms):
        return [(total, total + 1) for total in throws.total(dice).weights]
    span: Any = span_of(dice, None)
    return [(span.low, span.high + 1)]


def _bounds(expr: Expr, inputs: dict[str, Input]) -> tuple[Any, Any]:
    """Lower and upper bounds of the value, or of the total of the dice."""
    if (const := known(expr)) and expr.type in (WHOLE, DICE):
        span = span_of(const.value, None) if expr.type is DICE else Range(const.value, const.value)
        return span.low, span.high
    domain = inputs[expr.name].domain if isinstance(expr, Local) and expr.type is WHOLE else None
    if domain:
        lows = [-inf if part.low is None else part.low for part in domain.ranges]
        return min(lows), max(inf if part.high is None else part.high for part in domain.ranges)
    ends = [_bounds(operand, inputs) for operand in operands_of(expr, *_FOLLOWED)]
    lows, highs = [low for low, _ in ends], [high for _, high in ends]
    if operands_of(expr, "+", "as_dice"):
        return sum(lows), sum(highs)
    if operands_of(expr, "-"):
        return lows[0] - highs[1], highs[0] - lows[1]
    if operands_of(expr, F.DICE):
        return max(lows[0], 0), highs[0] and highs[0] * highs[1]
    if operands_of(expr, F.MIN, F.MAX):
        pick = min if operands_of(expr, F.MIN) else max
        return pick(lows), pick(highs)
    return (lows[1], highs[2]) if operands_of(expr, F.CLAMP) else (-inf, inf)


_FOLLOWED: tuple[Operator | F.Intrinsic, ...] = ("+", "-", "as_dice", F.DICE, F.MIN, F.MAX, F.CLAMP)
