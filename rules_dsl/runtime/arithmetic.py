"""Exact arithmetic, in integers wherever the result allows."""

from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any, TypeVar, overload

from rules_dsl.runtime.values import Number, Range, Refused, _PastLimit
from rules_dsl.runtime.work import _LITTLE_WORK, _slow_down, _spend

_T = TypeVar("_T")


_Default = TypeVar("_Default")


@overload
def _simplest(number: Number) -> Number: ...
@overload
def _simplest(number: Number | None) -> Number | None: ...
def _simplest(number: Number | None) -> Number | None:
    return number.numerator if number is not None and number.denominator == 1 else number


def _divide(dividend: Number, divisor: Number) -> Number:
    if not divisor:
        raise Refused("A number cannot be divided by zero.")
    quotient, remainder = divmod(dividend, divisor)
    return Fraction(dividend, divisor) if remainder else quotient


def _times(left: Number, right: Number) -> Number:
    """Unlike `*`, this gives an int wherever it can, since fractions are slow."""
    if type(left) is int and type(right) is int:
        return left * right
    return _divide(left.numerator * right.numerator, left.denominator * right.denominator)


@overload
def _modulo(dividend: int, divisor: int) -> int: ...
@overload
def _modulo(dividend: Number, divisor: Number) -> Number: ...
def _modulo(dividend: Number, divisor: Number) -> Number:
    if not divisor:
        raise Refused("A number cannot be divided by zero.")
    return dividend % divisor


def _percent_of(amount: Number, points: Number) -> Number:
    return _divide(amount * points, 100)


def _round(number: Number) -> int:
    """Halves round away from zero, not to the even neighbour as in Python."""
    size = (2 * abs(number.numerator) + number.denominator) // (2 * number.denominator)
    return size if number >= 0 else -size


def _abs(number: Number) -> Number:
    return number if number >= 0 else -number


def _min(*numbers: Number) -> Number:
    """Unlike `min`, this keeps its type where integers and fractions mix."""
    return min(numbers)


def _max(*numbers: Number) -> Number:
    """Unlike `max`, this keeps its type where integers and fractions mix."""
    return max(numbers)


def _clamp(value: _T, low: _T, high: _T) -> _T:
    ends: tuple[Any, Any] = (low, high)
    if ends[0] > high:
        raise Refused(f"Nothing can be both at least {low} and at most {high}.")
    return low if ends[0] > value else high if ends[1] < value else value


def _clamp_number(value: Number, low: Number, high: Number) -> Number:
    """Unlike `_clamp`, this keeps its type where integers and fractions mix."""
    return _clamp(value, low, high)


def _in_any(value: object, ranges: Iterable[Range[object]]) -> bool:
    return any(value in part for part in ranges)


def _closed(end: _T | None) -> _T:
    """An end of a range that the compiler has shown not to be open."""
    assert end is not None
    return end


def _or_else(value: _T | None, fallback: Callable[[], _Default]) -> _T | _Default:
    return fallback() if value is None else value


_MOST_DIGITS = 4_000


_MOST_PARTS = 100_000


def _size(value: Any) -> int:
    """How many characters, items and kinds of dice it has. A number that is too long is refused."""
    if isinstance(value, int | Fraction):
        bits = max(value.numerator.bit_length(), value.denominator.bit_length())
        if bits > _MOST_DIGITS * 10 // 3:
            raise _PastLimit(f"A number has grown to more than {_MOST_DIGITS:,} digits.")
        if bits > 1000:
            _slow_down(bits)
    elif isinstance(value, tuple):
        return sum(map(_size, value)) + 1
    elif is_dataclass(value):
        return sum(_size(getattr(value, part.name)) for part in fields(value)) + 1
    return len(value) if isinstance(value, str) else 0


def _limited(value: _T) -> _T:
    if isinstance(value, int) and value.bit_length() < 1000:
        return value
    if (size := _size(value)) > _MOST_PARTS:
        raise _PastLimit(f"A value has grown to more than {_MOST_PARTS:,} characters or parts.")
    if size > _LITTLE_WORK:
        _spend(size // 1000 if isinstance(value, str) else size)
    return value
