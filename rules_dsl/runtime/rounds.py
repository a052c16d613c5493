"""Loops: the limits of a call, real dice for a roll that comes again, and the values of `for`."""

from collections import deque
from collections.abc import Collection, Iterable
from re import findall
from typing import Any, TypeVar

from rules_dsl.runtime.members import _Ladder
from rules_dsl.runtime.rolling import Rolled
from rules_dsl.runtime.values import _PastLimit

_MOST_ROUNDS = 100_000
_MOST_TABLE_ROLLS = 10_000


class _Allowance:
    """What one call has used, with all the rules that it calls."""

    rounds = table_rolls = 0

    def count_round(self) -> None:
        self.rounds += 1
        if self.rounds > _MOST_ROUNDS:
            raise _PastLimit(f"This goes on for more than {_MOST_ROUNDS:,} rounds.")

    def count_table_roll(self) -> None:
        self.table_rolls += 1
        if self.table_rolls > _MOST_TABLE_ROLLS:
            raise _PastLimit(f"This rolls on tables more than {_MOST_TABLE_ROLLS:,} times.")


def _throws(given: Any, is_pool: bool) -> list[Any]:
    """One value is a list of one. For a pool, so is one list of faces."""
    if isinstance(given, str):
        if is_pool:
            return findall(r"\[([^][]*)\]", given) or [given]
        return given.strip("[] ").split(",") if given.strip("[] ") else []
    throws = list(given) if isinstance(given, Iterable) else [given]
    is_nested = any(isinstance(each, Iterable) and not isinstance(each, str) for each in throws)
    return [throws] if is_pool and throws and not is_nested else throws


def _queued(rolled: Rolled, totals: Collection[str], pools: Collection[str] = ()) -> Rolled:
    """The real dice, with a queue for each of these rolls, which the call may make many times."""
    return {
        name: deque(_throws(given, name in pools)) if name in totals or name in pools else given
        for name, given in rolled.items()
    }


_Step = TypeVar("_Step", bound=_Ladder)


def _steps_from(low: _Step, high: _Step) -> tuple[_Step, ...]:
    return low._steps[low._rank : high._rank + 1]


def _highest_first(faces: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sorted(faces, reverse=True))
