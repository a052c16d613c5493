"""The limits of one call on its rounds, its rolls on tables and its work."""

from collections.abc import Sized
from contextvars import ContextVar
from typing import Any, Self

from rules_dsl.runtime.values import _PastLimit

_MOST_ROUNDS = 100_000
_MOST_TABLE_ROLLS = 10_000
_MOST_WORK = 10_000_000
_LITTLE_WORK = 10
_ROUND_WORK = 2

_UNDER_WAY: ContextVar[Any] = ContextVar("allowance", default=None)


class _Allowance:
    """What one call has used, with all the rules that it calls.

    Throwing a die is one unit of work. Rounds count `pace` times over, once numbers are long.
    """

    rounds = table_rolls = work = 0
    pace = 1

    def __enter__(self) -> Self:
        self._outer = _UNDER_WAY.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _UNDER_WAY.reset(self._outer)
        if outer := _UNDER_WAY.get():
            outer.rounds += self.rounds
            outer.spend(self.work)

    def count_round(self, work: int = _ROUND_WORK) -> None:
        self.rounds += 1
        self.work += work * self.pace
        if self.rounds > _MOST_ROUNDS:
            raise _PastLimit(f"This goes on for more than {_MOST_ROUNDS:,} rounds.")
        if self.work > _MOST_WORK:
            self.spend(0)

    def count_table_roll(self) -> None:
        self.table_rolls += 1
        if self.table_rolls > _MOST_TABLE_ROLLS:
            raise _PastLimit(f"This rolls on tables more than {_MOST_TABLE_ROLLS:,} times.")

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > _MOST_WORK:
            raise _PastLimit(f"This takes more work than throwing {_MOST_WORK:,} dice.")


def _spend(work: int) -> None:
    """Count large work against the call that is under way, if that has an allowance."""
    if allowance := _UNDER_WAY.get():
        allowance.spend(work)


def _weigh(items: Sized | None, *others: Sized | None) -> None:
    """Count the work of iterating over these collections."""
    if items and len(items) > _LITTLE_WORK:
        _spend(len(items))
    if others:
        for other in others:
            _weigh(other)


def _slow_down(bits: int) -> None:
    """Make rounds count for more: reducing a fraction takes time quadratic in its length."""
    if allowance := _UNDER_WAY.get():
        allowance.pace = max(allowance.pace, (bits // 1000) ** 2)
