"""Finding the row of a table whose keys are ranges, in logarithmic time."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, Generic

from rules_dsl.runtime.arithmetic import _T
from rules_dsl.runtime.values import Range


class _Bands(Generic[_T]):
    """Answers by one number. Each row holds from its start up to the start of the next."""

    def __init__(self, first: _T, *rows: tuple[Any, _T], just_past: Sequence[Any] = ()) -> None:
        self.starts = [start for start, _ in rows]
        self.answers = [first, *(answer for _, answer in rows)]
        # A row that starts just past a number leaves the number itself to the row before.
        self.exact = {at: self.answers[bisect_right(self.starts, at) - 1] for at in just_past}

    def __getitem__(self, key: Any) -> _T:
        if self.exact and key in self.exact:
            return self.exact[key]
        return self.answers[bisect_right(self.starts, key)]


class _ManyBands(_Bands[_T]):
    """So many narrow rows that it pays to list the answer for each whole number."""

    def __init__(self, first: _T, *rows: tuple[Any, _T], just_past: Sequence[Any] = ()) -> None:
        super().__init__(first, *rows, just_past=just_past)
        self.low: int = self.starts[0]
        self.high: int = self.starts[-1]
        self.listed = list(map(super().__getitem__, range(self.low, self.high)))

    def __getitem__(self, key: int) -> _T:
        if self.low <= key < self.high:
            return self.listed[key - self.low]
        return super().__getitem__(key)


_Box = tuple[tuple[tuple[int, int], ...], int]  # where a row starts and stops on each key; the row


def _cut(boxes: list[_Box], edges: list[list[int]]) -> tuple[int, list[int], list[list[_Box]]]:
    """Divide boxes along one key: at all of its edges if few boxes straddle them, else in half."""
    choices = []
    for key, cuts in enumerate(edges):
        if cuts:
            ends = [box[0][key] for box in boxes]
            pieces = sum(bisect_left(cuts, b) - bisect_right(cuts, a) + 1 for a, b in ends)
            if pieces > 2 * len(boxes):
                cuts = [cuts[len(cuts) // 2]]
                below, above = sum(a < cuts[0] for a, _ in ends), sum(b > cuts[0] for _, b in ends)
                pieces = 2 * len(boxes) + max(below, above)
            choices.append((pieces, key, cuts))
    _, key, cuts = min(choices)
    groups: list[list[_Box]] = [[] for _ in range(len(cuts) + 1)]
    for box in boxes:
        start, stop = box[0][key]
        for group in groups[bisect_right(cuts, start) : bisect_left(cuts, stop) + 1]:
            group.append(box)
    return key, cuts, groups


class _Table(Generic[_T]):
    """Answers by several keys. A key cell is a value, a Range, a list of those, or ... for any.

    A last row with ... in place of its keys takes what is left.
    """

    def __init__(self, rows: Sequence[tuple[Any, _T]]) -> None:
        self.answers = [answer for _, answer in rows]
        keyed = [keys for keys, _ in rows if keys is not ...]
        cells = [[cell if isinstance(cell, list) else [cell] for cell in keys] for keys in keyed]
        self.points = [self._points(column) for column in zip(*cells, strict=True)]
        boxes: list[_Box] = []
        # A row that lists many values for several keys would make too many boxes.
        self.listing: list[tuple[list[list[int]], int]] = []
        for number, row in enumerate(cells):
            sides = [[self._stretch(key, part) for part in cell] for key, cell in enumerate(row)]
            if prod(map(len, sides)) > 10 * sum(map(len, sides)):
                edges = [sorted(edge for stretch in side for edge in stretch) for side in sides]
                self.listing.append((edges, number))
            else:
                boxes += [(box, number) for box in product(*sides)]
        self.tree = self._branch(boxes, [(-1, 2 * len(points) + 1) for points in self.points])

    def __getitem__(self, keys: tuple[Any, ...]) -> _T:
        places = [self._place(key, value) for key, value in enumerate(keys)]
        for edges, number in self.listing:
            if all(bisect_right(side, at) % 2 for side, at in zip(edges, places, strict=True)):
                return self.answers[number]
        node = self.tree
        while len(node) == 3:
            key, cuts, children = node
            node = children[bisect_right(cuts, places[key])]
        box, number = node
        inside = all(start <= at < stop for (start, stop), at in zip(box, places, strict=False))
        return self.answers[number if inside else -1]

    @staticmethod
    def _points(column: Sequence[list[Any]]) -> list[Any]:
        parts = (part for cell in column for part in cell if part is not ...)
        ends = (end for p in parts for end in ((p.low, p.high) if isinstance(p, Range) else (p,)))
        return sorted({getattr(end, "_rank", end) for end in ends if end is not None})

    def _place(self, key: int, value: Any) -> int:
        """Odd places are the values that cells name, even places what lies between, -1 is none."""
        if value is None:
            return -1
        value = getattr(value, "_rank", value)
        return bisect_left(self.points[key], value) + bisect_right(self.points[key], value)

    def _stretch(self, key: int, part: Any) -> tuple[int, int]:
        end = 2 * len(self.points[key]) + 1
        if part is ...:
            return -1, end
        if not isinstance(part, Range):
            place = self._place(key, part)
            return place, place + 1
        start = 0 if part.low is None else self._place(key, part.low) + part.excludes_low
        stop = end if part.high is None else self._place(key, part.high) + 1 - part.excludes_high
        return start, stop

    def _branch(self, boxes: list[_Box], region: list[tuple[int, int]]) -> Any:
        edges = [
            sorted({box[0][key][0] for box in boxes if box[0][key][0] > start})
            for key, (start, _) in enumerate(region if len(boxes) > 1 else [])
        ]
        if not any(edges):
            return boxes[0] if boxes else ((), -1)
        key, cuts, groups = _cut(boxes, edges)
        bounds = [region[key][0], *cuts, region[key][1]]
        children = [
            self._branch(group, [*region[:key], (bounds[n], bounds[n + 1]), *region[key + 1 :]])
            for n, group in enumerate(groups)
        ]
        return key, cuts, children
