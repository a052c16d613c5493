"""Loops: real dice for a roll that comes again, and the values of `for`."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping
from re import findall
from typing import Any, TypeVar

from rules_dsl.runtime.members import _Ladder
from rules_dsl.runtime.notation import _comma_parts
from rules_dsl.runtime.rolling import Rolled


def _throws(given: Any, is_pool: bool) -> list[Any]:
    """One value is a list of one. For a pool or a hand, so is one list of faces or cards."""
    if isinstance(given, str):
        if is_pool:
            return findall(r"\[([^][]*)\]", given) or [given]
        return _comma_parts(given.strip("[] ")) if given.strip("[] ") else []
    throws = list(given) if _is_several(given) else [given]
    return [throws] if is_pool and throws and not any(map(_is_several, throws)) else throws


def _is_several(given: object) -> bool:
    is_one = isinstance(given, str | Mapping) or hasattr(given, "pips")
    return isinstance(given, Iterable) and not is_one


def _queued(rolled: Rolled, totals: Collection[str], pools: Collection[str] = ()) -> Rolled:
    """The real dice, with a queue for each of these rolls, which the call may make many times."""
    return {
        name: deque(_throws(given, name in pools)) if name in totals or name in pools else given
        for name, given in rolled.items()
    }


_Step = TypeVar("_Step", bound=_Ladder)


def _steps_from(low: _Step, high: _Step) -> tuple[_Step, ...]:
    return low._steps[low._rank : high._rank + 1]
