"""A fold with its streams, and when it can take each face in some order of dealing.

The fold may read a column of the items, or need another order than the deal's. The counts of each
value then wait until all of its faces, and all the values before it, have been dealt.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

from rules_dsl.probability.dealing.folds import Fold, Order
from rules_dsl.probability.dealing.streams import (
    Column,
    Drawn,
    Face,
    Stream,
    Thrown,
    Where,
    WhereCounted,
    Window,
    every_stream,
    in_pool_order,
)

_A_GUESS = 0.5  # beside 1 for each value that waits


class Timetable(NamedTuple):
    """The values that the fold takes after each step, or None if it takes each face as it comes.

    Step -1 is before the first. `cost` is a rough measure of what the states must carry for it.
    """

    cost: float
    faces_descend: bool
    values_descend: bool
    due: Mapping[int, Sequence[Face]] | None = None


class Reading:
    """`feeds` are the streams of faces below its columns, or else its sources.

    The deal of the `touched` faces bears on it, and through them the `values` that the fold gets.
    """

    def __init__(self, fold: Fold) -> None:
        self.fold, self.wanted, above = fold, fold.wanted, list(every_stream(fold.streams))
        self._above = above
        self.columns = [stream for stream in above if isinstance(stream, Column)]
        below = list(every_stream(column.inner for column in self.columns))
        self.sources = [*{s: None for s in above + below if isinstance(s, Thrown | Drawn)}]
        self.values = set[Face]().union(*[stream.touching(self.wanted) for stream in fold.streams])
        self.touched, self.key = self.values, self.columns[0].key if self.columns else _itself
        if self.columns:
            self.touched = set().union(*map(self._touched_below, self.columns))
        self.feeds: Sequence[Stream] = [c.inner for c in self.columns] or self.sources
        self.may_fail = any(
            isinstance(s, Where | WhereCounted) and s.failing for s in above + below
        )
        self._windows = [[s for s in part if isinstance(s, Window)] for part in (above, below)]
        self._order = max(fold.order, Order.RISING_OR_FALLING if self._windows[0] else Order.ANY)
        self.is_additive = fold.is_additive and all(stream.is_additive for stream in above)
        # Whether faces that look alike are one only if they are next to each other.
        self.reads_order = bool(self._windows[1] if self.columns else self._order)

    def _touched_below(self, column: Column) -> Iterable[Face]:
        return column.inner.touching({f for f in column.inner.faces if self.key(f) in self.values})

    def looks(self, face: Face) -> Hashable:
        """Equal for touched faces that it cannot tell apart."""
        value, fold = self.key(face), self.fold
        if self.columns and not self.is_additive:
            own: Hashable = (value,)
        else:
            seen = fold.looks(value) if value in self.wanted else None
            own = seen, *[stream.looks(value) for stream in fold.streams]
        return own, *[column.inner.looks(face) for column in self.columns]

    def acts(self, face: Face) -> Hashable:
        """Equal for faces whose counts it takes in the same way, if it takes each as it comes."""
        own = self.fold.acts(face) if face in self.wanted else None
        return own, *[stream.acts(face) for stream in self._above]

    def timetable(self, order: Sequence[Face], ranks: Mapping[Face, int]) -> Timetable:
        """For a deal of these faces in turn. `ranks` has their places in a pool."""
        steps = [(step, face) for step, face in enumerate(order) if face in self.touched]
        rising = {ranks[a] > ranks[b] for (_, a), (_, b) in pairwise(steps) if self.reads_order}
        descends, (above, below) = True not in rising, self._windows
        if self.columns:
            cost = inf if len(rising) > 1 else _guesses(below, descends)
            if self.is_additive:
                return Timetable(cost, descends, descends)
        elif len(rising) < 2 and (descends or self._order < Order.FALLING):
            return Timetable(_guesses(above, descends), descends, descends)
        else:
            cost = 0
        ways = (True, False) if self._order is Order.RISING_OR_FALLING else (True,)
        best = min((self._regrouped(steps, way) for way in ways), key=lambda table: table.cost)
        return best._replace(cost=best.cost + cost, faces_descend=descends)

    def _regrouped(self, steps: Sequence[tuple[int, Face]], descends: bool) -> Timetable:
        last = {self.key(face): step for step, face in steps}
        first = {self.key(face): step for step, face in reversed(steps)}
        values = list(self.values if self.columns else last)
        if self._order:
            values = in_pool_order(values)[:: 1 if descends else -1]
        ready = [last.get(value, -1) for value in values]
        times = list(accumulate(ready, max)) if self._order else ready
        due: dict[int, list[Face]] = {}
        for value, step in zip(values, times, strict=True):
            due.setdefault(step, []).append(value)
        waits = [(first[v], step) for v, step in zip(values, times, strict=True) if v in first]
        return Timetable(peak(waits) + _guesses(self._windows[0], descends), True, descends, due)

    def grouping(self, faces: Sequence[Face]) -> list[Face]:
        """The faces in an order that keeps those of each of its values together."""
        keys = {face: self.key(face) for face in faces if face in self.touched}
        values = list(dict.fromkeys(keys.values()))
        places = {v: n for n, v in enumerate(in_pool_order(self.values) if self._order else values)}
        return sorted(faces, key=lambda face: places.get(keys.get(face), -1))


def _itself(face: Face) -> Face:
    return face


def _guesses(windows: Sequence[Window], descends: bool) -> float:
    return _A_GUESS * sum([window.from_top != descends for window in windows])


def peak(waits: Iterable[tuple[int, int]]) -> int:
    """The most that wait at once, each from its first step until just before its last."""
    changes = sorted(change for a, b in waits if a < b for change in ((a, 1), (b, -1)))
    return max(accumulate(change for _, change in changes), default=0)
