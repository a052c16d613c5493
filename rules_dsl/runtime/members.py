"""The base classes of a ruleset's named sets."""

from collections.abc import Collection, Iterable
from enum import Enum
from functools import cached_property
from re import sub
from typing import Any, Self, overload
from unicodedata import normalize

from rules_dsl.runtime.notation import _plain_typography
from rules_dsl.runtime.values import Refused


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
    """A member's name, with letter case and the marks between its words made uniform."""
    folded = _plain_typography(normalize("NFKC", written)).casefold().replace("’", "'")
    return sub(r"(?<=[^ _-])[ _-]+(?=[^ _-])", " ", folded)


def _bare_key(written: str) -> str:
    """The key of a name without the markup, quotes or footnote mark that it came with."""
    return _member_key(sub(r"\[\^[^]]+\]|\]\([^()]*\)|^_+|_+$|[][*`\\†‡§¹²³“”]", "", written))


def _comma_keys(names: Iterable[str]) -> set[str]:
    """The keys of these names, if any of them has a comma in it."""
    listed = list(names)
    return set(map(_member_key, listed)) if any(", " in name for name in listed) else set()


def _is_named(item: str, keys: Collection[str]) -> bool:
    """An item may have a count before its name, and a preset's changes after it."""
    one = sub(r"^[0-9]+ ?[xX×*] ?", "", item)
    preset = sub(r" ?\((?:[^()]|\([^()]*\))*\)$", "", one)
    return any(_member_key(name) in keys for name in (item, one, preset))


def _with_names_whole(parts: list[str], keys: Collection[str]) -> list[str]:
    """A list that was cut at its commas, with each name such as `Sling, staff` put together."""
    if not keys or not parts[1:]:
        return parts
    longest = max(key.count(",") for key in keys) + 1
    items, start = [], 0
    while start < len(parts):
        ends = range(start + 1, min(start + longest, len(parts)) + 1)
        runs = {end: ", ".join(part.strip() for part in parts[start:end]) for end in ends}
        names = {end: sub(r'^"([^"]*)"$', r"\1", run) for end, run in runs.items()}
        known = [end for end, name in names.items() if _is_named(name, keys)]
        for end in known[:-1]:
            following = _member_key(parts[end]) + ","
            if any((key + ",").startswith(following) for key in keys):
                both = runs[known[-1]]
                raise Refused(
                    f'"{both}" may be one name or several. '
                    "Put it in double quotes for one, or change the order for several."
                )
        items.append(names[known[-1]] if known else parts[start])
        start = known[-1] if known else start + 1
    return items
