"""The base classes of a ruleset's named sets."""

from enum import Enum
from functools import cached_property
from re import sub
from typing import Any, Self, overload
from unicodedata import normalize

from rules_dsl.runtime.notation import _plain_typography


class _Choice(Enum):
    """A named set. A member's value is its written form."""

    __hash__ = object.__hash__  # Enum's own is written in Python, and slows every lookup

    def __init__(self, written: str) -> None:
        self._rank = len(type(self))

    def __str__(self) -> str:
        return str(self.value)


class _Ladder(_Choice):
    """Ordered steps. Adding a number shifts a step, and stops at the ends."""

    @cached_property
    def _steps(self) -> tuple[Self, ...]:
        first = next(iter(type(self)))
        return tuple(type(self)) if self is first else first._steps

    def __add__(self, steps: int) -> Self:
        if not steps:
            return self
        ladder, rank = self._steps, self._rank + steps
        return ladder[0 if rank < 0 else rank if rank < len(ladder) else -1]

    @overload
    def __sub__(self, other: int) -> Self: ...
    @overload
    def __sub__(self, other: Self) -> int: ...
    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, _Choice):
            return self + -other
        return self._rank - other._rank if type(other) is type(self) else NotImplemented

    def __lt__(self, other: Self) -> bool:
        return self._rank < other._rank if type(other) is type(self) else NotImplemented

    def __le__(self, other: Self) -> bool:
        return self._rank <= other._rank if type(other) is type(self) else NotImplemented

    def __gt__(self, other: Self) -> bool:
        return self._rank > other._rank if type(other) is type(self) else NotImplemented

    def __ge__(self, other: Self) -> bool:
        return self._rank >= other._rank if type(other) is type(self) else NotImplemented


def _member_key(written: str) -> str:
    """What is left of a member's name without letter case and the marks between its words."""
    folded = _plain_typography(normalize("NFKC", written)).casefold().replace("’", "'")
    return sub(r"(?<=[^ _-])[ _-]+(?=[^ _-])", " ", folded)
