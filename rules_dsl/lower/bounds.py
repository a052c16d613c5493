"""Interval analysis, which spares a call the range check of an input that is sure to pass it."""

from collections.abc import Sequence
from typing import Any

from rules_dsl.lower.operations import Apply, Expr, Literal, Primitive, Variable
from rules_dsl.model import functions as F
from rules_dsl.model.types import WHOLE, is_numeric, is_ordered, strip_optional
from rules_dsl.runtime import Range, in_any

_ANYTHING: Range[Any] = Range(None, None)


class Bounds:
    """The ranges of one function's variables, over all the paths that set them."""

    def __init__(self) -> None:
        self._known: dict[str, Range[Any]] = {}

    def note(self, name: str, value: Expr | None) -> None:
        """Widens the variable's range by this value, or to anything if that is unknown."""
        found = self._of(value) if value else _ANYTHING
        self._known[name] = hull([found, self._known.get(name, found)])

    def note_input(self, name: str, ranges: Sequence[Range[Any]]) -> None:
        self._known[name] = hull(ranges)

    def is_within(self, expr: Expr, ranges: Sequence[Range[Any]]) -> bool:
        if isinstance(expr, Literal):
            values = expr.value if type(expr.value) is tuple else [expr.value]
            return all(value is None or in_any(value, ranges) for value in values)
        found = self._of(expr)
        return any(
            (allowed.low is None or (found.low is not None and found.low in allowed))
            and (allowed.high is None or (found.high is not None and found.high in allowed))
            for allowed in ranges
        )

    def is_at_most(self, one: Expr, other: Expr) -> bool:
        high, low = self._of(one).high, self._of(other).low
        return high is not None and low is not None and bool(high <= low)

    def _of(self, expr: Expr) -> Range[Any]:
        if not is_ordered(strip_optional(expr.type)):
            return _ANYTHING
        match expr:
            case Literal():
                return Range(expr.value, expr.value)
            case Variable():
                return self._known.get(expr.name, _ANYTHING)
            case Apply():
                return self._of_operation(expr)

    def _of_operation(self, expr: Apply) -> Range[Any]:
        if expr.primitive is Primitive.CHOOSE:
            return hull([self._of(arm) for arm in expr.operands[1:]])
        if expr.primitive in (F.MAX, F.MIN):
            parts = [self._of(operand) for operand in expr.operands]
            lows = [part.low for part in parts if part.low is not None]
            highs = [part.high for part in parts if part.high is not None]
            if expr.primitive is F.MAX:
                return Range(max(lows, default=None), hull(parts).high)
            return Range(hull(parts).low, min(highs, default=None))
        if expr.primitive is Primitive.ADD and expr.type is WHOLE:
            one, other = map(self._of, expr.operands)
            ends = (one.low, other.low), (one.high, other.high)
            low, high = (None if a is None or b is None else a + b for a, b in ends)
            return Range(low, high)
        if expr.primitive is F.ABS and is_numeric(expr.type):
            return Range(0, None)
        return _ANYTHING


def hull(ranges: Sequence[Range[Any]]) -> Range[Any]:
    lows: list[Any] = [part.low for part in ranges]
    highs: list[Any] = [part.high for part in ranges]
    return Range(None if None in lows else min(lows), None if None in highs else max(highs))
