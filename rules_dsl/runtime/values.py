"""Refusals, numbers, die codes and ranges."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, NamedTuple, SupportsIndex, TypeVar


class Refused(ValueError):
    """The rules do not allow this call. The message says why."""


class _PastLimit(Refused):
    """The call has run into a limit of the engine, and not into a rule of the game."""


Number = int | Fraction


class Code(NamedTuple):
    """A die code such as 3D+2. Pips never carry into dice."""

    dice: int
    pips: int = 0

    def __str__(self) -> str:
        return f"{self.dice}D{self.pips:+}" if self.pips else f"{self.dice}D"

    # `tuple.__new__(Code, …)` is `Code(…)` in half the time.

    def __add__(self, other: tuple[Any, ...]) -> "Code":
        return tuple.__new__(Code, (self.dice + other[0], self.pips + other[1]))

    def __sub__(self, other: "Code") -> "Code":
        return tuple.__new__(Code, (self.dice - other.dice, self.pips - other.pips))

    def __mul__(self, times: SupportsIndex) -> "Code":
        factor = times.__index__()
        return tuple.__new__(Code, (self.dice * factor, self.pips * factor))

    def __rmul__(self, times: SupportsIndex) -> "Code":
        return self * times

    def __neg__(self) -> "Code":
        return self * -1


_End = TypeVar("_End", covariant=True)


@dataclass(frozen=True, slots=True)
class Range(Generic[_End]):
    """The values from `low` to `high`. None is an open end. `gaps` are ranges that it lacks."""

    low: _End | None
    high: _End | None
    text: str = field(default="", compare=False)
    excludes_low: bool = False
    excludes_high: bool = False
    gaps: tuple[Any, ...] = ()

    def __contains__(self, value: Any) -> bool:
        low, high = self.low, self.high
        if low is not None and (value <= low if self.excludes_low else value < low):
            return False
        if self.gaps and any(value in gap for gap in self.gaps):
            return False
        return high is None or bool(value < high if self.excludes_high else value <= high)

    def __str__(self) -> str:
        if self.text:
            return self.text
        return f"{self.low}+" if self.high is None else f"{self.low}..{self.high}"
