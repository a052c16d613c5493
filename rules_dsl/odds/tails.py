"""Stands in for the values of a tally that the odds have not listed one by one.

It knows their mean and, if the tally moves one way, the edge that they all lie beyond. That serves
for sums, for scaling, and for a comparison with something short of the edge. Any other use raises
Unsettled, and the calculation starts again with more values listed, if more would help.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from math import floor
from typing import Any, NamedTuple, Never

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import Apply, Kind, kind_of
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.probability.series import Tail
from rules_dsl.runtime import Number


class Tally(NamedTuple):
    at: Span
    variable: str


class Unsettled(Exception):
    """`shortfall` is how much further the tally must be listed, if any amount is enough."""

    def __init__(self, value: Unlisted, shortfall: int | None = None) -> None:
        self.tally, self.can_list, self.shortfall = value.tally, value.can_list, shortfall


class Unlisted:
    """The edge moves by `rate` for each further value that is listed. With 0, there is no edge.

    It `is_finite` if it stands for a finite number of values, and `can_list` if its `tally` does.
    `doubt` asks for what may yet give it an edge. `tail` works out all of its values, where it
    comes straight from one loop. One object may stand for several independent values.
    """

    __slots__ = ("can_list", "doubt", "edge", "is_finite", "mean", "rate", "tail", "tally")
    __hash__ = object.__hash__

    def __init__(
        self, tally: Tally, is_finite: bool, mean: Number, edge: Number, rate: Number
    ) -> None:
        self.tally, self.mean, self.edge, self.rate = tally, mean, edge, rate
        self.is_finite = self.can_list = is_finite
        self.doubt: Unsettled | None = None
        self.tail: Callable[[], Tail] | None = None

    def _moved(self, scale: Number, shift: Number) -> Unlisted:
        mean, edge = self.mean * scale + shift, self.edge * scale + shift
        moved = Unlisted(self.tally, self.is_finite, mean, edge, self.rate * scale)
        moved.can_list, moved.doubt = self.can_list, self.doubt
        if tail := self.tail:
            moved.tail = lambda: tail().moved(scale, shift)
        return moved

    def without_tail(self) -> Unlisted:
        bare = self._moved(1, 0)
        bare.tail = None
        return bare

    def __add__(self, other: Number | Unlisted) -> Unlisted:
        if not isinstance(other, Unlisted):
            return self._moved(1, other)
        total = (other if other.can_list else self).without_tail()
        total.mean, total.edge = self.mean + other.mean, self.edge + other.edge
        total.rate = total.rate if self.rate * other.rate > 0 else 0
        total.is_finite, total.doubt = self.is_finite and other.is_finite, self.doubt or other.doubt
        return total

    def __mul__(self, other: Number | Unlisted) -> Unlisted | int:
        if isinstance(other, Unlisted):
            raise Unsettled(other if other.can_list else self)
        return self._moved(other, 0) if other else 0

    def __neg__(self) -> Unlisted:
        return self._moved(-1, 0)

    def __sub__(self, other: Number | Unlisted) -> Unlisted:
        return self + -other

    def __rsub__(self, other: Number) -> Unlisted:
        return -self + other

    def need_of_an_edge(self) -> Unsettled:
        return Unsettled(self) if self.can_list or not self.doubt else self.doubt

    def is_above(self, bound: object) -> bool:
        """Whether all of its values are above the bound, or else all below it."""
        if isinstance(bound, Unlisted):
            raise Unsettled(bound if bound.can_list else self)
        assert isinstance(bound, Number)
        if not self.rate:
            raise self.need_of_an_edge()
        if (shortfall := Fraction(bound - self.edge) / self.rate) >= 0:
            raise Unsettled(self, floor(shortfall) + 1)
        return self.rate > 0

    def is_below(self, bound: object) -> bool:
        return not self.is_above(bound)

    def __eq__(self, other: object) -> bool:
        if other is not None:
            self.is_above(other)
        return False

    def _unsettled(self, other: object) -> Never:
        raise Unsettled(self)

    __radd__, __rmul__ = __add__, __mul__
    __gt__ = __ge__ = is_above
    __lt__ = __le__ = is_below
    __floordiv__ = __mod__ = _unsettled


def tails_of(one: Any, other: Any) -> tuple[Callable[[], Tail], Callable[[], Tail]] | None:
    """What it takes to compare two values that both run on without bound in one direction."""
    if type(one) is type(other) is Unlisted and one.tail and other.tail:
        return (one.tail, other.tail) if one.rate * other.rate > 0 else None
    return None


def mean_of(value: Number | Unlisted) -> Number:
    return value.mean if isinstance(value, Unlisted) else value


def settled(value: Any) -> Any:
    """The value, which must not be or hold an Unlisted."""
    if type(value) is Unlisted:
        raise Unsettled(value)
    for part in value if isinstance(value, tuple) else ():
        settled(part)
    return value


def _refused(*operands: Any) -> Any:
    return settled(operands)


def _divided(dividend: Any, divisor: Any) -> Any:
    return dividend * (1 / Fraction(divisor)) if settled(divisor) else settled(dividend)


# These work on an Unlisted through its own operators.
_AS_THEY_ARE = frozenset(
    {
        *(P.ADD, P.SUBTRACT, P.MULTIPLY, P.NEGATE, P.DIVIDE_DOWN, P.MODULO_CONSTANT),
        *(P.LESS, P.AT_MOST, P.MORE, P.AT_LEAST, P.BETWEEN, P.EQUAL, P.UNEQUAL, P.IN, P.NOT_IN),
        *(P.MIN, P.MAX, P.IN_ANY, P.IS_NONE, P.IS_GIVEN, P.ANSWER),
    }
)
_IN_THEIR_PLACE: dict[P, Callable[..., Any]] = {
    P.SIMPLEST: lambda value: value,
    P.LIMITED: lambda value: value,
    P.SCALE: operator.mul,
    P.DIVIDE: _divided,
    P.PERCENT_OF: lambda amount, points: amount * points * Fraction(1, 100),
    P.CLAMP: lambda value, low, high: max(min(value, settled(high)), settled(low)),
}
_NUMBERS = (Kind.WHOLE, Kind.NUMBER)


def aware(expr: Apply, function: Callable[..., Any]) -> Callable[..., Any]:
    """The function that does this operation, made safe for operands that may be Unlisted."""
    makes_dice = kind_of(expr.type) in (Kind.DICE, Kind.CODE)
    takes_numbers = any(kind_of(operand.type) in _NUMBERS for operand in expr.operands)
    if not takes_numbers or (expr.primitive in _AS_THEY_ARE and not makes_dice):
        return function
    in_its_place: Callable[..., Any] = _IN_THEIR_PLACE.get(expr.primitive, _refused)

    def guarded(*operands: Any) -> Any:
        return in_its_place(*operands) if Unlisted in map(type, operands) else function(*operands)

    return guarded
