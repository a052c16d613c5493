"""Checks sets and records: first the members of all, later each one's columns."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

from rules_dsl.basics.diagnostics import Abandon, did_you_mean
from rules_dsl.check.expressions.constants import as_cell
from rules_dsl.check.lints.readings.tables import check_card
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.scope import Scope
from rules_dsl.check.tables.bands import check_bands
from rules_dsl.check.tables.columns import (
    ColumnReader,
    distinct_headers,
    printed_cell,
    printed_key,
    require_shown,
)
from rules_dsl.check.tables.faces import faces_in_table
from rules_dsl.check.tables.own_row import OwnRows
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Const
from rules_dsl.model.types import (
    BROKEN,
    NONE,
    NOTHING,
    Answer,
    CollectionOf,
    Maybe,
    Member,
    RangeOf,
    Record,
    Type,
    class_in,
    describe,
    strip_optional,
)
from rules_dsl.runtime import member_key
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.pipes import unbolded
from rules_dsl.syntax.vocabulary import ORDERED_KINDS


def declare_members(context: Context, name: str, node: tree.NamedSet) -> None:
    """Runs before anything is checked, since any expression may name a member."""
    members = context.members.of[name] = {}
    for row in node.table.rows:
        cell = row[0]
        written = " ".join(unbolded(cell.text).split())
        key = member_key(written)
        if first := members.get(key):
            hint = (
                "Rename or remove one. Letter case, spaces and hyphens do not tell members apart."
            )
            message = f"`{name}` has `{first}` twice"
            context.problems.duplicate(message, cell.span, context.members.spans[first], hint)
            continue
        member = members[key] = Member(len(members), name, written)
        context.members.spans[member] = cell.span
        context.members.by_key.setdefault(key, []).append(member)
    for member in members.values():
        if looks_like := _confusable(member.name, members, node.kind in ORDERED_KINDS):
            message = f"in a table, the member `{member}` would read as {looks_like}"
            message = message if member.name else "this row has no name"
            context.report("cell", context.members.spans[member], message, "Give it another name.")


def _confusable(written: str, members: dict[str, Member], ordered: bool) -> str:
    text = cells.plain(written)
    if cells.is_empty(text):
        return "an empty cell"
    if text.lower() in ("any", "otherwise"):
        return f"the keyword `{text.lower()}`"
    if cells.is_list_of_figures(text):
        return "a list"
    if not text.isalnum() and cells.literal(text) is None:
        bounds = cells.numeric_range(text)
        if ".." in text.strip(".") or (bounds and cells.must_be_literal(text.lstrip("<>=≤≥ "))):
            return "a range"
        for reading in cells.range_readings(text) if ordered else ():
            if all(end is None or member_key(end) in members for end in reading[:2]):
                return "a range"
    return ""


def check_set(
    context: Context, node: tree.NamedSet, head: model.Heading
) -> model.NamedSet | model.RecordTable:
    name, headers, rows = head.name, node.table.headers, node.table.rows
    members = tuple(context.members.of[name].values())
    distinct_headers(context, headers[1:])
    if node.kind == "bands" and len(headers) < 2:
        hint = "Add a second column with a range for each step, or declare a `ladder`."
        raise context.report("cell", headers[0].span, f"`{name}` has no column of ranges", hint)
    first_value = 2 if node.kind == "bands" else 1
    require_shown(context, headers[:first_value])
    own = OwnRows(context, node)
    readers = {
        header.name: ColumnReader(context, header, [row[number] for row in rows], Scope(), own)
        for number, header in enumerate(headers)
        if number >= first_value
    }
    own.columns |= {name: reader.in_column for name, reader in readers.items()}
    finished: list[tuple[model.Column, list[Any]]] = []

    def own_cell(member: Member, column: tree.Name) -> Const:
        if finished and column.text == finished[0][0].name:
            return cast(Const, finished[0][1][member.rank])
        if column.text not in readers:
            message = f"`{name}` has no column `{column.text}`"
            hint = did_you_mean(column.text, readers, "Add a column with this header.")
            raise context.report("unknown-name", column.span, message, hint)
        return cast(Const, readers[column.text].value(member.rank))

    lookup = None
    with context.declarations.in_progress(context.members.in_progress, name, own_cell):
        if node.kind == "bands":
            unread = model.Column(headers[1].name, headers[1].text, BROKEN)
            finished = [(unread, [Const(None, BROKEN)] * len(rows))]
            own.columns[unread.name] = lambda row: finished[0][1][row]
        if node.kind == "bands" and len(members) == len(rows):
            with suppress(Abandon):
                column, ranges, lookup = context.once_for(
                    tuple([row[1] for row in rows]), partial(check_bands, context, node, members)
                )
                finished = [(column, ranges)]
        finished += [reader.finish() for reader in readers.values()]
    type = context.members.type_of(name)
    printed = _printed(node, type, finished)
    values = {column.name: tuple(const.value for const in consts) for column, consts in finished}
    columns = tuple(column for column, _ in finished)
    if node.kind == "record":
        return model.RecordTable(head, _record(context, node, columns, values), columns, printed)
    declared = model.NamedSet(head, node.kind, type, members, columns, values, printed, lookup)
    if node.kind == "die" or node.kind == "deck":
        return replace(declared, faces=faces_in_table(context, node, declared, node.kind))
    return declared


def _printed(
    node: tree.NamedSet, type: Type, finished: list[tuple[model.Column, list[Any]]]
) -> model.Printed:
    keys = 2 if node.kind == "bands" else 1
    types = (type, *(column.type for column, _ in finished))
    rows = tuple(
        tuple(
            printed_key(cell, types[n]) if n < keys else printed_cell(cell, finished[n - 1][1][at])
            for n, cell in enumerate(row)
        )
        for at, row in enumerate(node.table.rows)
    )
    headers = tuple(header.text for header in node.table.headers)
    return model.Printed(headers, types, (0,), rows, is_sideways=node.sideways)


def _can_be_given(type: Type) -> bool:
    """Whether a caller can write a value of this type, as each column of a record requires."""
    if not isinstance(several := strip_optional(type), CollectionOf):
        return True
    is_nested = isinstance(several.item, Answer | Maybe | RangeOf | CollectionOf)
    return not is_nested and several.item not in (NONE, NOTHING)


def _record(
    context: Context,
    node: tree.NamedSet,
    columns: tuple[model.Column, ...],
    values: dict[str, tuple[Any, ...]],
) -> Record:
    name, (first, *headers) = node.name.text, node.table.headers
    members = context.members.of[name].values()
    if not columns:
        hint = "Add a column for each of its figures, or declare a `choice`."
        raise context.report("cell", first.span, f"`{name}` has no columns beside its names", hint)
    if len(members) < len(node.table.rows) or any(column.type is BROKEN for column in columns):
        raise Abandon
    check_card(context, node)
    for column, header in zip(columns, headers, strict=True):
        if column.name == name:
            message = f"`{name}` is what a record's preset goes by, so no column can have that name"
            raise context.report("duplicate", header.span, message, "Reword this header.")
        if column.type is NONE:
            message = f"no preset shows what `{header.text}` holds"
            raise context.report("type", header.span, message, f"State it: `{header.text}: whole`.")
        if not _can_be_given(column.type):
            message = f"a record cannot hold {describe(column.type)}"
            hint = "A cell takes one value or range, or a set or list of values of a stated type."
            raise context.report("type", header.span, message, hint)
        if class_in(column.type) == name:
            message = f"a `{name}` cannot hold another `{name}`"
            hint = "Give that one a record of its own."
            raise context.report("cycle", header.span, message, hint)
    return Record(
        name,
        {column.name: column.type for column in columns},
        {column.name: " ".join(column.header.split()) for column in columns},
        {m.name: tuple(as_cell(values[c.name][m.rank], c.type) for c in columns) for m in members},
    )
