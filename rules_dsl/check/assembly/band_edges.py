"""Moves the edges of `bands`, with the adjoining steps to meet them."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from rules_dsl.basics.source import Span
from rules_dsl.check.symbols.context import Context
from rules_dsl.model import ruleset as model
from rules_dsl.model.cells import neighbour
from rules_dsl.model.overrides import Figure, Override
from rules_dsl.model.types import CODE, WHOLE, Type, item_of
from rules_dsl.model.writing import write_in_own_unit
from rules_dsl.runtime import Code, Range

# An end of a range: its value, which is None if it is open, and whether that is left out.
_End = tuple[Any, bool]
_LOW, _HIGH = 0, 1


def moved_ranges(
    context: Context,
    bands: model.NamedSet,
    changes: Sequence[Override],
    where: Callable[[Override], Span],
) -> dict[int, Range[Any]]:
    """The new range of each row that moves. An `otherwise` step takes what the others leave."""
    assert bands.lookup
    type = item_of(bands.columns[0].type)
    ends = [_ends(part) for part in bands.cells[bands.columns[0].name]]
    moved: dict[tuple[int, int], _End] = {}
    for change in changes:
        row, edge = change.figure.row, change.figure.edge
        sides = {_LOW if edge == "lowest" else _HIGH: change.value}
        new = {side: (value, ends[row][side][1]) for side, value in sides.items()}
        for side, end in (new if edge else dict(enumerate(_ends(change.value)))).items():
            meeting = neighbour(bands, row, side == _HIGH)
            wanted = {(row, side): end}
            if meeting is not None and end[0] is not None:
                wanted[meeting, 1 - side] = _beyond(
                    end, side, type, ends[meeting][1 - side][0] == ends[row][side][0]
                )
            elif row == len(bands.lookup.rows) and end != ends[row][side]:
                message = f"`{bands.members[row]}` is `otherwise`, and no step adjoins it there"
                hint = "Change the edge of another step."
                raise context.report("house-rule", where(change), message, hint)
            if any(moved.setdefault(place, each) != each for place, each in wanted.items()):
                message = f"this edge of `{bands.members[row]}` is also moved with its neighbour's"
                raise context.report("duplicate", where(change), message, "Change one of the two.")
    rows = {row for row, side in moved if moved[row, side] != ends[row][side]}
    found = {}
    for row in sorted(rows - {len(bands.lookup.rows)}):
        low, high = (moved.get((row, side), ends[row][side]) for side in (_LOW, _HIGH))
        found[row] = Range(low[0], high[0], "", low[1], high[1])
        if None not in (low[0], high[0]) and (low[0], low[1] or high[1]) > (high[0], False):
            message = f"this leaves no value for `{bands.members[row]}`"
            hint = "Move the edge less far, or move the next one too."
            raise context.report("backwards-range", where(changes[-1]), message, hint)
        if low[0] is not None and high[1]:
            message = f"`{bands.members[row]}` cannot be written to stop just short of its edge"
            hint = "Move one edge at a time, with `lowest(…)` or `highest(…)`."
            raise context.report("cell", where(changes[-1]), message, hint)
    return found


def _ends(values: Range[Any]) -> tuple[_End, _End]:
    return (values.low, values.excludes_low), (values.high, values.excludes_high)


def _beyond(end: _End, side: int, type: Type, is_shared: bool) -> _End:
    """The end of the range that meets this one. Steps of codes may or may not share their edge."""
    value, is_left_out = end
    way = 1 if side == _HIGH else -1
    if type is WHOLE:
        return value + way, False
    if type is CODE and not (is_shared or is_left_out):
        return Code(value.dice, value.pips + way), False
    return value, not is_left_out


def range_cell(values: Range[Any], band: Figure, row: int, before: str) -> str:
    """The range as a cell of `bands` spells it, and as `up to` if that stood there `before`."""
    low, high = (write_in_own_unit(band, end) for end in (values.low, values.high))
    if band.type is WHOLE and re.match(r"0\d", before):  # as percentile dice show it
        low, high = low.zfill(2), high.zfill(2)
    if values.high is None:
        return "any" if values.low is None else f"> {low}" if values.excludes_low else f"{low}+"
    if values.excludes_high:
        return f"< {high}"
    was_up_to = before.lower().startswith("up to") and bool(row) == (values.low is not None)
    if was_up_to or values.excludes_low:
        return f"up to {high}"
    if values.low is None:
        return f"{high} or less"
    return low if low == high else f"{low} to {high}" if "-" in low + high else f"{low}–{high}"
