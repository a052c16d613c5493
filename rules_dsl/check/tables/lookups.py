"""Checks a `table`: plain, or a grid."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from rules_dsl.basics.diagnostics import Abandon, nearest
from rules_dsl.basics.source import Span
from rules_dsl.check.expressions.conversion import STEP_DICE
from rules_dsl.check.expressions.inputs import check_inputs, warn_of_unused
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.declarations import quoted_names
from rules_dsl.check.symbols.scope import Scope
from rules_dsl.check.tables.cells import read_key
from rules_dsl.check.tables.columns import (
    ColumnReader,
    distinct_headers,
    printed_cell,
    printed_key,
    require_shown,
)
from rules_dsl.check.tables.coverage import Coverage, KeyedRow
from rules_dsl.check.tables.own_row import OwnRows
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Expr, Local
from rules_dsl.model.types import (
    BROKEN,
    DICE,
    FLAG,
    TEXT,
    Answer,
    Named,
    Type,
    describe,
    is_ordered,
    strip_optional,
)
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.pipes import column_name


def check_table(context: Context, node: tree.Table, head: model.Heading) -> model.Table:
    inputs, scope = check_inputs(context, node.inputs)
    build = _grid if is_grid(node.table) else _plain
    columns, lookup, printed = build(context, node, inputs, scope)
    printed = replace(printed, is_sideways=node.sideways)
    warn_of_unused(context, node, scope.read | {key.name for key in lookup.keys})
    type = row_type(head.name, columns)
    return model.Table(head, inputs, columns, type, lookup, printed)


def row_type(name: str, columns: Sequence[model.Column]) -> Type:
    """What a lookup gives: the value of the only column, or else a whole row."""
    return Answer(name, {c.name: c.type for c in columns}) if columns[1:] else columns[0].type


def lookup_of(
    keys: Iterable[model.Input], rows: Sequence[model.Row], has_otherwise: bool
) -> model.Lookup:
    keyed, otherwise = (rows[:-1], rows[-1]) if has_otherwise else (rows, None)
    return model.Lookup(tuple(keys), tuple(keyed), otherwise)


def is_grid(table: tree.PipeTable) -> bool:
    return "\\" in table.headers[0].text


def key_columns(node: tree.Table) -> dict[int, str]:
    """The name of the input for each column that is a key."""
    names = {column_name(given.name.text): given.name.text for given in node.inputs}
    keys = {n: names[h.name] for n, h in enumerate(node.table.headers) if h.name in names}
    return keys or ({0: node.inputs[0].name.text} if len(node.inputs) == 1 else {})


_Parts = tuple[tuple[model.Column, ...], model.Lookup, model.Printed]


def _plain(
    context: Context, node: tree.Table, inputs: Sequence[model.Input], scope: Scope
) -> _Parts:
    headers, rows = node.table.headers, node.table.rows
    distinct_headers(context, headers)
    by_name = {given.name: given for given in inputs}
    keys = {number: by_name[name] for number, name in key_columns(node).items()}
    _check_shape(context, node, keys)
    require_shown(context, (headers[number] for number in keys))
    own, readers, columns, values = OwnRows(context, node), {}, {}, {}
    for number, header in enumerate(headers):
        if number in keys:
            own.columns[header.name] = partial(_as_asked, keys[number])
        else:
            stated = replace(header, type=header.type or node.cell_type)
            readers[number] = ColumnReader(context, stated, [r[number] for r in rows], scope, own)
            own.columns[header.name] = readers[number].in_column
    for number, reader in readers.items():
        columns[number], values[number] = reader.finish()
    if _report_misspelled_key(context, node, keys, scope):
        raise Abandon
    key_cells = [[row[n] for n in keys] for row in rows]
    matched, has_otherwise = check_keys(context, node, list(keys.values()), key_cells)
    answers = [
        model.Row(own[0].span, row_keys, tuple(column[at] for column in values.values()))
        for at, (own, row_keys) in enumerate(zip(key_cells, matched, strict=True))
    ]
    printed = model.Printed(
        tuple(header.text for header in headers),
        tuple((keys.get(number) or columns[number]).type for number in range(len(headers))),
        tuple(keys),
        tuple(
            tuple(
                printed_key(cell, keys[n].type) if n in keys else printed_cell(cell, values[n][at])
                for n, cell in enumerate(row)
            )
            for at, row in enumerate(rows)
        ),
    )
    return tuple(columns.values()), lookup_of(keys.values(), answers, has_otherwise), printed


def _as_asked(key: model.Input, row: int) -> Expr:
    """A key cell may match many values, so `it` has the one that was looked up."""
    return Local(key.name, key.type)


def _check_shape(context: Context, node: tree.Table, keys: dict[int, model.Input]) -> None:
    headers, name = node.table.headers, node.name.text
    if not keys:
        hint = f"Give it an input for its first column, as in `table {name}(face: 1..6)`."
        if node.inputs:
            names = quoted_names((given.name.text for given in node.inputs), "or")
            hint = f"Head each key column with {names}. For a grid, start with `Rows \\ Columns`."
        message = f"no column of `{name}` is named after an input"
        raise context.report("cell", headers[0].span, message, hint)
    if len(keys) == len(headers):
        hint = "Add a column for the answer. A column named after an input is a key."
        raise context.report("cell", headers[-1].span, f"`{name}` has keys, but no answer", hint)


def _report_misspelled_key(
    context: Context, node: tree.Table, keys: dict[int, model.Input], scope: Scope
) -> bool:
    """Reports an unused input whose column seems to have another header. True if there is one."""
    others = {h.name: h for number, h in enumerate(node.table.headers) if number not in keys}
    used = scope.read | {key.name for key in keys.values()}
    rows = node.table.rows
    for name in (given.name for given in node.inputs if given.name.text not in used):
        near = [h.span for h in others.values() if nearest(h.name, [name.text])]
        if near or len({tuple(row[key].text for key in keys) for row in rows}) < len(rows):
            message = f"no column is named after the input `{name.text}`"
            hint = f"Head its key column `{name.text.replace('_', ' ').capitalize()}`."
            context.report("unknown-name", near[0] if near else name.span, message, hint)
            return True
    return False


def _grid(
    context: Context, node: tree.Table, inputs: Sequence[model.Input], scope: Scope
) -> _Parts:
    corner, *headers = node.table.headers
    rows = node.table.rows
    if len(inputs) < 2 or not headers:
        message = "a grid needs an input for its rows and one for its columns"
        hint = "Give it two inputs and a column for each case, or take the `\\` out of this header."
        raise context.report("cell", corner.span, message, hint)
    sides = [column_name(side) for side in corner.text.split("\\")]
    if sides == [inputs[1].name, inputs[0].name]:
        swapped = f"{node.name.text}({sides[0]}, {sides[1]})"
        message = "this header and the inputs are in opposite orders"
        hint = f"The first input picks the row. Swap the inputs: `{swapped}`."
        raise context.report("ambiguous", corner.span, message, hint)
    heading = tree.Header(corner.span, node.name.text, "", node.cell_type)
    reader = ColumnReader(context, heading, [cell for row in rows for cell in row[1:]], scope)
    column, values = reader.finish()
    tops = [tree.Cell(header.span, header.text) for header in headers]
    down, _ = check_keys(context, node, inputs[:1], [[row[0]] for row in rows])
    across, _ = check_keys(context, node, inputs[1:2], [[top] for top in tops])
    answers, printed_rows, remaining = [], [], iter(values)
    for row, row_key in zip(rows, down, strict=True):
        printed_row = [printed_key(row[0], inputs[0].type)]
        for cell, column_key in zip(row[1:], across, strict=True):
            value = next(remaining)
            answers.append(model.Row(cell.span, row_key + column_key, (value,)))
            printed_row.append(printed_cell(cell, value))
        printed_rows.append(tuple(printed_row))
    types = (inputs[0].type, *[column.type] * len(headers))
    texts = tuple(header.text for header in node.table.headers)
    printed = model.Printed(texts, types, (0,), tuple(printed_rows), is_grid=True)
    lookup = lookup_of(inputs[:2], answers, has_otherwise=False)
    return (replace(column, name=node.name.text),), lookup, printed


def is_otherwise(key_cells: Sequence[tree.Cell]) -> bool:
    words = {cells.plain(cell.text).lower() for cell in key_cells}
    return "otherwise" in words and words <= {"otherwise", "any", "", "-"}


def check_keys(
    context: Context,
    node: tree.Table | tree.RandomTable,
    keys: Sequence[model.Input],
    rows: Sequence[Sequence[tree.Cell]],
) -> tuple[list[tuple[model.Key, ...]], bool]:
    """Reads and proves the keys. Returns each row's, and whether the last row is `otherwise`."""
    parts = tuple([cell.span for row in rows for cell in row])
    return context.once_for(parts, partial(_check_keys, context, node, keys, rows))


def _check_keys(
    context: Context,
    node: tree.Table | tree.RandomTable,
    keys: Sequence[model.Input],
    rows: Sequence[Sequence[tree.Cell]],
) -> tuple[list[tuple[model.Key, ...]], bool]:
    has_otherwise = is_otherwise(rows[-1])
    can_be_keys = [_can_be_key(context, given, node.name.span) for given in keys]  # reports each
    if not all(can_be_keys):
        return [()] * len(rows), has_otherwise
    keyed: list[KeyedRow | None] = []
    above: list[model.Key | None] = [None] * len(keys)
    for row in rows[: len(rows) - has_otherwise]:
        for number, (cell, given) in enumerate(zip(row, keys, strict=True)):
            try:
                above[number] = read_key(context, cell, given.type, above[number])
            except Abandon:
                above[number] = None
                if is_otherwise(row):
                    break
        read = tuple(key for key in above if key)
        spans = tuple(cell.span for cell in row)
        keyed.append(KeyedRow(read, spans) if len(read) == len(keys) else None)
    sound = [row for row in keyed if row]
    otherwise = rows[-1][0].span if has_otherwise else None
    rest = Coverage(context, node.name, keys, sound).check(otherwise, len(sound) == len(keyed))
    matched = [row.keys if row else () for row in keyed]
    return [*matched, rest] if has_otherwise else matched, has_otherwise


def _can_be_key(context: Context, given: model.Input, at: Span) -> bool:
    type = strip_optional(given.type)
    if is_ordered(type) or isinstance(type, Named) or type in (FLAG, TEXT):
        return True
    if type is not BROKEN:
        message = f"`{given.name}` is {describe(type)}, which cannot pick a row"
        hint = "A key is a member, a number, a die code, a flag or text."
        context.report("type", at, message, f"{hint} {STEP_DICE}" if type is DICE else hint)
    return False
