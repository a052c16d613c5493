"""One key of a table, cut into intervals of values that no cell tells apart.

However wide its ranges, a key has at most two cuts for each of them. Intervals outside the input's
domain are left out, and the rest numbered, so that the proof works on small integers alone.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.model.ruleset import Input, Key
from rules_dsl.model.types import CODE, FLAG, TEXT, WHOLE, Maybe, Member, Named, strip_optional
from rules_dsl.model.writing import write, write_range
from rules_dsl.runtime import Code, Range

Interval = tuple[int, int]


class Axis:
    def __init__(self, given: Input, keys: Iterable[Key], members: Sequence[Member]) -> None:
        self.input, self.type = given, strip_optional(given.type)
        self.listed: Sequence[Any] = (False, True) if self.type is FLAG else members
        whole = Range(self.listed[0], self.listed[-1]) if self.listed else Range(None, None)
        domain = given.domain.ranges if given.domain else (whole,)
        ranges = [*domain, whole, *(part for key in keys for part in key.ranges)]
        self.cuts = sorted({cut for part in ranges for cut in self._cuts(part) if cut is not None})
        self._index = {cut: index for index, cut in enumerate(self.cuts, 1)}
        changes = [0] * (len(self.cuts) + 2)
        low, high = self._raw(whole)
        for start, stop in map(self._raw, domain):
            changes[max(start, low)] += 1
            changes[min(stop, high)] -= 1
        self._kept = [n for n, depth in enumerate(accumulate(changes)) if depth > 0]
        self._rising = self._kept
        self._moved: list[int] | None = None
        self.size = len(self._kept) + isinstance(given.type, Maybe)

    def _cuts(self, values: Range[Any]) -> tuple[Any, Any]:
        low = None if values.low is None else self._cut(values.low, after=values.excludes_low)
        high = None if values.high is None else self._cut(values.high, not values.excludes_high)
        return low, high

    def _cut(self, value: Any, after: bool) -> Any:
        """The cut before or after a value. After a discrete value equals before the next one."""
        if self.type is WHOLE or self.type is FLAG:
            return value + after
        if isinstance(value, Member):
            return value.rank + after
        return value + Code(0, after) if self.type is CODE else (value, after)

    def _raw(self, values: Range[Any]) -> Interval:
        low, high = self._cuts(values)
        return self._index.get(low, 0), self._index.get(high, len(self.cuts) + 1)

    def intervals(self, key: Key) -> list[Interval]:
        """The intervals that a cell covers inside the domain."""
        if key.matches_any:
            return [(0, self.size)]
        kept = self._rising
        raw = map(self._raw, key.ranges)
        parts = [(bisect_left(kept, start), bisect_left(kept, stop)) for start, stop in raw]
        if moved := self._moved:
            parts = [(moved[n], moved[n] + 1) for start, stop in parts for n in range(start, stop)]
        return merged([*parts, (len(kept), self.size)] if key.matches_none else parts)

    def renumber(self, keys: Sequence[Key]) -> None:
        """Renumbers the intervals, so that those which the same rows cover are adjacent.

        A cell that lists every odd number is then one interval, and not thousands.
        """
        sides = [[] if key.matches_any else self.intervals(key) for key in keys]
        if sum(stop - start for side in sides for start, stop in side) > limits.PROOF_STEPS:
            return
        holders: list[list[int]] = [[] for _ in range(self.size)]
        for row, side in enumerate(sides):
            for start, stop in side:
                for number in range(start, stop):
                    holders[number].append(row)
        order = sorted(range(len(self._rising)), key=holders.__getitem__)
        self._kept = [self._rising[number] for number in order]
        self._moved = sorted(range(len(order)), key=order.__getitem__)

    def key(self, intervals: Iterable[Interval], text: str = "") -> Key:
        """The key that matches just these intervals."""
        numbers = [number for start, stop in intervals for number in range(start, stop)]
        raw = merged([(self._kept[n], self._kept[n] + 1) for n in numbers if n < len(self._kept)])
        return Key(text, tuple(self._range(*part) for part in raw), len(self._kept) in numbers)

    def _range(self, start: int, stop: int) -> Range[Any]:
        low = self.cuts[start - 1] if start else None
        high = self.cuts[stop - 1] if stop <= len(self.cuts) else None
        if self.listed:
            assert low is not None and high is not None
            return Range(self.listed[low], self.listed[high - 1])
        if self.type is WHOLE:
            return Range(low, None if high is None else high - 1)
        if self.type is CODE:
            is_single = low is not None and high == low + Code(0, 1)
            return Range(low, low) if is_single else Range(low, high, "", False, high is not None)
        (lowest, just_past), (highest, included) = low or (None, False), high or (None, True)
        return Range(lowest, highest, "", just_past, not included)

    def words(self, intervals: Iterable[Interval]) -> list[str]:
        key = self.key(intervals)
        words = []
        for part in key.ranges:
            if isinstance(self.type, Named) and part.low and part.high:
                words += [member.name for member in self.listed[part.low.rank : part.high.rank + 1]]
            elif self.type is TEXT:
                is_single = part.low == part.high is not None
                words.append(f'"{part.low}"' if is_single else "any other text")
            elif self.type is FLAG:
                words += [write(part.low, FLAG), write(part.high, FLAG)]
            else:
                words.append(write_range(part, self.type))
        return list(dict.fromkeys([*words, "none"] if key.matches_none else words))


def merged(intervals: list[Interval]) -> list[Interval]:
    """The union of the intervals, as few as possible and in order."""
    result: list[Interval] = []
    for start, stop in sorted(intervals):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(stop, result[-1][1]))
        elif start < stop:
            result.append((start, stop))
    return result
