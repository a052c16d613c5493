"""Proves that a table's rows give exactly one answer, and reports each gap and overlap."""

import re
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Label, listing
from rules_dsl.basics.edits import Fix, Hint
from rules_dsl.basics.source import Span
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.tables.axes import Axis, Interval, merged
from rules_dsl.check.tables.gaps import rekeyed, row_like, whole_key, widened
from rules_dsl.check.tables.proof import Region, TooIntricate, prove
from rules_dsl.model.ruleset import Input, Key
from rules_dsl.model.types import FLAG, TEXT, WHOLE, Named, is_numeric, strip_optional
from rules_dsl.model.writing import spoken, write, write_range
from rules_dsl.runtime import Box, Range
from rules_dsl.syntax import tree

_MOST_REPORTED = 20
_NEIGHBOURS = re.compile("2/3|3/4|4/5|5/6|7/8|8/9")
_Gap = tuple[tuple[Interval, ...], ...]


class KeyedRow(NamedTuple):
    """A row's keys with the place of each, and what to call it in a message."""

    keys: tuple[Key, ...]
    spans: tuple[Span, ...]
    name: str = ""

    @property
    def span(self) -> Span:
        starts, ends = [s.start for s in self.spans], [s.end for s in self.spans]
        is_one_row = len({s.source for s in self.spans}) == 1
        return Span(self.spans[0].source, min(starts), max(ends)) if is_one_row else self.spans[0]


class Coverage:
    """The proof for one table, and its messages."""

    def __init__(
        self, context: Context, name: tree.Name, keys: Sequence[Input], rows: Sequence[KeyedRow]
    ) -> None:
        self.report, self.name, self.head, self.rows = context.report, name.text, name.span, rows
        self.node = context.declarations.nodes[name.text]
        kind = self.node.kind
        self.is_bands, self.is_random = kind == "bands", kind == "random"
        self.axes = []
        for number, given in enumerate(keys):
            type = strip_optional(given.type)
            members = context.members.of[type.name].values() if isinstance(type, Named) else ()
            self.axes.append(Axis(given, (row.keys[number] for row in rows), list(members)))
        self.boxes: list[Box] = []

    def check(self, otherwise: Span | None, complete: bool) -> tuple[Key, ...]:
        """Reports every fault. With one key, returns what is left for `otherwise`.

        Gaps go unreported unless the rows are `complete`, since an unreadable row would leave one.
        """
        try:
            self._collect_boxes()
            findings = prove(self.boxes, [axis.size for axis in self.axes])
        except TooIntricate:
            message = f"proving `{self.name}` would take more than {limits.PROOF_STEPS:,} steps"
            hint = "Split it into tables with fewer keys."
            raise self.report("limit", self.head, message, hint) from None
        for (first, second), region in sorted(findings.overlaps.items())[:_MOST_REPORTED]:
            self._report_overlap(self.rows[first], self.rows[second], region)
        if otherwise is None:
            for gap in self._joined(findings.gaps)[: _MOST_REPORTED if complete else 0]:
                self._report_gap(gap)
            return ()
        if not findings.gaps:
            message = "the rows above leave nothing for `otherwise`"
            self.report("unreachable", otherwise, message, "Remove this row.")
        if len(self.axes) > 1:
            return ()
        return (self.axes[0].key((gap[0] for gap in findings.gaps), "otherwise"),)

    def _collect_boxes(self) -> None:
        listed = (prod(len(key.ranges) or 1 for key in row.keys) for row in self.rows)
        if len(self.axes) > 1 and sum(listed) > limits.PROOF_STEPS // 100 + 4 * len(self.rows):
            for number, axis in enumerate(self.axes):
                axis.renumber([row.keys[number] for row in self.rows])
        for number, row in enumerate(self.rows):
            sides = [axis.intervals(key) for axis, key in zip(self.axes, row.keys, strict=True)]
            if len(self.boxes) + prod(map(len, sides)) > limits.PROOF_STEPS // 10:
                raise TooIntricate
            self.boxes += [(box, number) for box in product(*sides)]
            if not all(sides):
                at = sides.index([])
                given, text = self.axes[at].input, row.keys[at].text
                allowed = f"`{given.name}` is always in {given.domain.text}" if given.domain else ""
                hint = "Remove the row, change this cell, or widen the input's range."
                if self.is_random and given.domain:
                    allowed = f"the dice give {given.domain.text}"
                    hint = "Remove the row, change this cell, or change the dice in the header."
                message = f"`{text}` can never match"
                self.report("unreachable", row.spans[at], message, hint, allowed)

    def _values(self, gap: _Gap) -> str:
        """A gap in words: `High Speed with Heroic`. Numbers and flags follow their key's name."""
        parts = []
        for axis, intervals in zip(self.axes, gap, strict=True):
            words = listing(axis.words(intervals), "or", most=6)
            if len(self.axes) > 1 and not isinstance(axis.type, Named):
                name = spoken(axis.input.name)
                is_any = words in ("anything", "no or yes") or _is_whole_axis(axis, intervals)
                link = " set to" if axis.type is FLAG else ""
                words = f"any {name}" if is_any else f"{name}{link} {words}"
            parts.append(words)
        return parts[0] + (" with " + " and ".join(parts[1:]) if parts[1:] else "")

    def _report_overlap(self, first: KeyedRow, second: KeyedRow, region: Region) -> None:
        values = self._values(tuple((side,) for side in region))
        hint = "Change one of the two, so that only one answer is left."
        if any(key.matches_any for key in second.keys) and second is self.rows[-1]:
            hint = "For a last row that takes only what is left, write `otherwise`."
        elif second.keys[0].text.lower().startswith("up to"):
            hint = "Only in `bands` does `up to` start past the row above. Give this row both ends."
        message = f"`{self.name}` has two answers for {values}"
        self.report("overlap", second.span, message, hint, "and here", [Label(first.span, "here")])

    def _joined(self, regions: list[Region]) -> list[_Gap]:
        """Merges the regions of a gap, so that one missing row is one message."""
        gaps: list[_Gap] = [tuple((side,) for side in region) for region in regions[:5000]]
        for key in reversed(range(len(self.axes))):
            alike: dict[_Gap, list[Interval]] = {}
            for gap in gaps:
                alike.setdefault((*gap[:key], *gap[key + 1 :]), []).extend(gap[key])
            together = bool(self.axes[key].listed) or self.axes[key].type is TEXT
            gaps = [
                (*rest[:key], side, *rest[key:])
                for rest, parts in alike.items()
                for side in ([tuple(merged(parts))] if together else [(p,) for p in merged(parts)])
            ]
        return sorted(gaps)

    def _is_d66(self) -> bool:
        """Whether every row of a one-key table starts and ends on two faces of a d6."""
        ends = (end for row in self.rows for r in row.keys[0].ranges for end in (r.low, r.high))
        return len(self.rows) > 5 and all(re.fullmatch("[1-6]{2}", str(end)) for end in ends)

    def _report_gap(self, gap: _Gap) -> None:
        message = f"nothing in `{self.name}` covers {self._values(gap)}"
        hint = "Add a row for it, widen one, or end the table with a row of `otherwise`."
        axis = self.axes[0]
        if self.is_random and axis.input.domain:
            message += f", and its dice give {axis.input.domain.text}"
            hint = "Add a row for it, widen one, or put the right dice in the first header."
            if any(part.low == 0 for row in self.rows for part in row.keys[0].ranges):
                hint += " If its rows count from 0, take 1 from the dice, as in `d10 - 1`."
        last = self.rows[-1] if self.rows else None
        if len(self.axes) > 1 or not is_numeric(axis.type):
            self.report("gap", self.head, message, Hint(hint, *self._rows_for(gap, last)))
            return
        (start, stop), missing = gap[0][0], axis.key(gap[0])
        below = next((self.rows[row] for (side,), row in self.boxes if side[1] == start), None)
        above = next((self.rows[row] for (side,), row in self.boxes if side[0] == stop), None)
        nearest = above or below
        if nearest is None or len(missing.ranges) != 1 or missing.matches_none:
            self.report("gap", self.head, message, Hint(hint, *self._rows_for(gap, last)))
            return
        part = missing.ranges[0]
        widening = [
            widened(row.span, row.keys[0].ranges, part)
            for row in (above, below)
            if row and axis.type is WHOLE and not row.keys[0].matches_none
        ]
        if below and above:
            label, hint = self._between(below, above, part, widening)
            self.report("gap", above.span, message, hint, label, [Label(below.span)])
        elif axis.input.domain is None:
            values = write_range(part, axis.type)
            hint = f"Add a row for {values}, or give `{axis.input.name}` a range as its type."
            self.report("gap", nearest.span, message, Hint(hint, *self._rows_for(gap, nearest)[:1]))
        else:
            row, otherwise = self._rows_for(gap, nearest)
            self.report("gap", nearest.span, message, Hint(hint, row, *widening, otherwise))

    def _between(
        self, below: KeyedRow, above: KeyedRow, part: Range[Any], widening: list[Fix | None]
    ) -> tuple[str, str]:
        """The label and the hint for a gap between two rows."""
        type, other = self.axes[0].type, below.name or f"`{below.keys[0].text}`"
        low, high = write(part.low, type), write(part.high, type)
        if type is WHOLE and part.low is not None and part.high is not None:
            label = f"starts at {part.high + 1}, but {other} ends at {part.low - 1}"
            if self._is_d66() and part.low % 10 == 7:
                return label, "If d66 looks it up, give it the range `[11..16, 21..26, …, 61..66]`."
            return label, Hint(f"Start this row at {low}, or end {other} at {high}.", *widening)
        label = f"starts at {high}, but {other} ends at {low}"
        for row in (above, below):
            if _NEIGHBOURS.fullmatch(pair := row.keys[0].text):
                spelled = pair.replace("/", "–")
                hint = f"`{pair}` is a fraction. For a range, write `{spelled}`."
                return label, Hint(hint, rekeyed(row.span, spelled))
        end, start = above.keys[0].ranges[0].high, "Values between them count too."
        spelled = f"> {low}" if end is None else f"up to {write(end, type)}"
        if self.is_bands or end is None:
            return label, Hint(f"{start} Write `{spelled}` here.", spelled)
        return label, f"{start} Use `bands`, where `{spelled}` starts just past the row above."

    def _rows_for(self, gap: _Gap, like: KeyedRow | None) -> tuple[Fix | None, Fix | None]:
        """Two fixes: a row for just the gap, and an `otherwise` row."""
        if like is None:
            return None, None
        keys = list(map(_key_for, self.axes, gap))
        rest = ["otherwise", *[""] * (len(keys) - 1)]
        return (
            row_like(self.node, like.spans, keys) if all(keys) else None,
            row_like(self.node, self.rows[-1].spans, rest),
        )


def _is_whole_axis(axis: Axis, intervals: Sequence[Interval]) -> bool:
    return axis.size > 1 and list(intervals) == [(0, axis.size)]


def _key_for(axis: Axis, intervals: Sequence[Interval]) -> str:
    """The key cell that matches just these values, or nothing if there is no simple one."""
    if _is_whole_axis(axis, intervals):
        return "any"
    if axis.type is WHOLE:
        key = axis.key(intervals)
        return ", ".join([*map(whole_key, key.ranges), *(["–"] if key.matches_none else [])])
    return ", ".join(axis.words(intervals)) if axis.listed else ""
