"""Checks the second column of `bands`, which makes a ladder into a lookup."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.check.expressions.conversion import unify
from rules_dsl.check.expressions.inputs import check_type
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.tables.cells import infer, read_key
from rules_dsl.check.tables.coverage import Coverage, KeyedRow
from rules_dsl.check.tables.lookups import is_otherwise, lookup_of
from rules_dsl.check.tables.pasted import respelled
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Const
from rules_dsl.model.types import WHOLE, Member, RangeOf, Type, describe, is_ordered
from rules_dsl.model.writing import write_range
from rules_dsl.runtime import Range
from rules_dsl.syntax import cells, tree


def check_bands(
    context: Context, node: tree.NamedSet, members: Sequence[Member]
) -> tuple[model.Column, list[Const], model.Lookup]:
    header, column = node.table.headers[1], [row[1] for row in node.table.rows]
    has_otherwise = is_otherwise(column[-1:])
    listed = column[: len(column) - has_otherwise]
    stated = node.covers or header.type
    type, domain = _key_type(context, stated, listed, header)
    rows, complete = _read_rows(context, listed, members, type)
    ranges = [row.keys[0].ranges[0] for row in rows]
    if stated is None and not has_otherwise and ranges:
        span = _span(ranges)
        is_everything = span.low is None and span.high is None
        domain = None if is_everything else model.Domain((span,), write_range(span, type))
    key = model.Input(header.name, type, domain)
    coverage = Coverage(context, node.name, [key], rows)
    rest = coverage.check(column[-1].span if has_otherwise else None, complete)
    if not complete or (has_otherwise and not rest[0].ranges):
        raise Abandon
    keys = [row.keys for row in rows]
    if has_otherwise:
        text = ", or ".join(write_range(part, type) for part in rest[0].ranges)
        ranges.append(replace(_span(rest[0].ranges), text=text, gaps=_gaps(rest[0].ranges, type)))
        keys.append(rest)
    member_type = context.members.type_of(node.name.text)
    answers = [
        model.Row(cell.span, row_keys, (Const(member, member_type),))
        for cell, row_keys, member in zip(column, keys, members, strict=True)
    ]
    open_low, open_high = any(r.low is None for r in ranges), any(r.high is None for r in ranges)
    range_type = RangeOf(type, open_low, open_high, bool(ranges and ranges[-1].gaps))
    values = [Const(part, range_type, part.text) for part in ranges]
    lookup = lookup_of([key], answers, has_otherwise)
    return model.Column(header.name, header.text, range_type), values, lookup


def has_ranges_first(node: tree.NamedSet) -> bool:
    """Whether these bands are laid out as a `table` is, with the names in the second column."""

    def is_key(cell: tree.Cell) -> bool:
        text = cells.plain(cell.text)
        return isinstance(cells.literal(text), tree.Amount) or cells.numeric_range(text) is not None

    has_two_columns = node.kind == "bands" and len(node.table.headers) > 1
    return has_two_columns and all(is_key(row[0]) and not is_key(row[1]) for row in node.table.rows)


def _key_type(
    context: Context, stated: tree.TypeName | None, column: Sequence[tree.Cell], header: tree.Header
) -> tuple[Type, model.Domain | None]:
    shared, domain = check_type(context, stated) if stated else (None, None)
    is_unreadable = False
    if shared is None or (shared is WHOLE and domain):
        for cell in column:
            text = respelled(context, cells.plain(cell.text))
            bounds = cells.numeric_range(text) if cells.literal(text) is None else None
            for end in filter(None, bounds[:2] if bounds else [text]):
                if cells.literal(end) is not None and (shared is not WHOLE or not end.isdecimal()):
                    try:
                        type = infer(context, tree.Cell(cell.span, end)).type
                    except Abandon:
                        is_unreadable = True
                        continue
                    is_bare_zero = end == "0" and len(column) > 1
                    shared = shared if is_bare_zero else unify(shared or type, type) or shared
    if shared is None and is_unreadable:
        raise Abandon
    if shared is None or not is_ordered(shared):
        holds = describe(shared) if shared else "no range"
        message = f"the second column of these bands holds {holds}"
        hint = "Put ranges such as `1–5` in the second column, or declare a `ladder`."
        raise context.report("type", header.span, message, hint)
    return shared, domain


def _read_rows(
    context: Context, column: Sequence[tree.Cell], members: Sequence[Member], type: Type
) -> tuple[list[KeyedRow], bool]:
    rows: list[KeyedRow] = []
    above: model.Key | None = None
    for number, (cell, member) in enumerate(zip(column, members, strict=False)):
        try:
            key = read_key(context, cell, type, above)
            if len(key.ranges) != 1:
                hint = "Give each step one range, or declare a `table`."
                raise context.report("cell", cell.span, f"`{key.text}` is not one range", hint)
            values = replace(key.ranges[0], text=key.text)
            if number and key.text.lower().startswith("up to"):
                values = _past(context, above, values, type, cell)
            above = replace(key, ranges=(values,))
            rows.append(KeyedRow((above,), (cell.span,), member.name))
        except Abandon:
            above = None
    return rows, len(rows) == len(column)


def _past(
    context: Context, above: model.Key | None, values: Range[Any], type: Type, cell: tree.Cell
) -> Range[Any]:
    """The range of an `up to X`, which starts just past the row above."""
    if above is None:
        raise Abandon
    end = above.ranges[0]
    leaves_nothing = end.high == values.high and not end.excludes_high
    if end.high is None or end.high > values.high or leaves_nothing:
        message = f"`{values.text}` ends before it starts, just past `{above.text}`"
        hint = "Let `up to` rows rise down the page."
        raise context.report("backwards-range", cell.span, message, hint)
    if type is WHOLE:
        return replace(values, low=end.high + 1)
    return replace(values, low=end.high, excludes_low=not end.excludes_high)


def _start(values: Range[Any]) -> tuple[Any, ...]:
    return () if values.low is None else (values.low, values.excludes_low)


def _span(ranges: Sequence[Range[Any]]) -> Range[Any]:
    first = min(ranges, key=_start)
    last = max(ranges, key=lambda r: (1,) if r.high is None else (0, r.high, not r.excludes_high))
    return Range(first.low, last.high, "", first.excludes_low, last.excludes_high)


def _gaps(ranges: Sequence[Range[Any]], type: Type) -> tuple[Range[Any], ...]:
    """What lies between ranges that are in order."""
    ends: list[tuple[Any, Any]] = list(pairwise(ranges))
    if type is WHOLE:
        return tuple(Range(below.high + 1, above.low - 1) for below, above in ends)
    return tuple(
        Range(below.high, above.low, "", not below.excludes_high, not above.excludes_low)
        for below, above in ends
    )
