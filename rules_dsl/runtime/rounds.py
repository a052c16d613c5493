"""Loops: real dice for a roll that comes again, and the values of `for`."""

from collections import deque
from collections.abc import Collection, Iterable
from re import findall
from typing import Any, TypeVar

from rules_dsl.runtime.members import _Ladder
from rules_dsl.runtime.rolling import Rolled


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
