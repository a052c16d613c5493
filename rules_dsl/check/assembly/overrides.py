"""Writes changed figures as the house rules that make them: `replace value`, or `amend`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple

from rules_dsl.basics.advice import by_command
from rules_dsl.basics.edits import Edit, Hint, edited
from rules_dsl.basics.source import Source, Span
from rules_dsl.check.assembly.amend import amended, key_places
from rules_dsl.check.assembly.band_edges import moved_ranges, range_cell
from rules_dsl.check.assembly.figures import as_expression, cell_of, is_band, unit_in
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.declarations import quoted_names
from rules_dsl.check.tables.cells import read, read_key
from rules_dsl.check.tables.lookups import is_grid
from rules_dsl.model import ruleset as model
from rules_dsl.model.overrides import Figure, Override
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    PERCENT,
    TEXT,
    Named,
    Record,
    describe,
    is_numeric,
    item_of,
    strip_optional,
    unit_of,
)
from rules_dsl.model.variants import HouseRule
from rules_dsl.model.writing import write, write_in_own_unit
from rules_dsl.runtime import written
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.grammar import parse_part
from rules_dsl.syntax.pipes import with_formula

_Place = tuple[int, int]  # of a cell: its row and its column


class Amendment(NamedTuple):
    """What becomes of one declaration. `words` gives its house rule, from its node in the base."""

    changed: tree.Named
    words: Callable[[tree.Declaration | None], HouseRule]


def read_change(
    context: Context, figure: Figure, typed: str, origin: str, of_its_type: bool
) -> Override:
    """A value of the figure's type may be typed as an input is. Anything else stays as typed."""
    type, cell = strip_optional(figure.type), _cell(figure, typed.strip(), origin)
    if not cell.text:
        hint = "Write its new value after the `=`, or `none` to clear it."
        raise context.report(
            "argument", cell.span.whole_line, f"`{figure.name}` has no value", hint
        )
    if is_band(context, figure) and not figure.edge:
        key = read_key(context, cell, item_of(type), None)
        if len(key.ranges) != 1:
            hint = "Write it as in `1..3` or `4+`."
            raise context.report("cell", cell.span, f"`{cell.text}` is not one range", hint)
        values, was = key.ranges[0], figure.value
        if figure.row and cell.text.lower().startswith("up to"):  # from where it starts now
            values = replace(values, low=was.low, excludes_low=was.excludes_low)
        return Override(figure, values, origin, cell.text)
    number = cells.literal(cells.plain(cell.text))
    if isinstance(number, tree.Amount) and not number.unit and unit_of(type) and is_numeric(type):
        readings = []
        if number.value and figure.unit and figure.unit[1] != 1:
            readings = [f"{cell.text}{unit}" for unit in (figure.unit[0], unit_of(type))]
        elif type is PERCENT and number.value and -1 < number.value < 1:
            readings = [write(each, type) for each in (100 * number.value, number.value)]
        if readings:
            both = Hint(f"Write {quoted_names(readings, 'or')}.", *readings)
            raise context.report("ambiguous", cell.span, f"`{cell.text}` has no unit", both)
        return Override(figure, number.value, origin)
    if figure.edge:
        if (value := read(context, cell, type).value) is None:
            way_out = "To leave it open, change the whole range, to one such as `4+`."
            raise context.report("cell", cell.span, "an edge cannot be none", way_out)
        return Override(figure, value, origin)
    if type is TEXT and cell.text != "none":
        return Override(figure, re.sub(r'^"(.*)"$', r"\1", cell.text), origin)
    is_one = is_numeric(type) or type in (CODE, DICE, FLAG) or isinstance(type, Named | Record)
    if of_its_type and not is_one:
        hint = by_command("Try one value at a time, with --set.", "Change it in the rules.")
        message = f"`{figure.name}` is {describe(type)}, which cannot be swept"
        raise context.report("type", cell.span.whole_line, message, hint)
    if is_one:
        with nullcontext() if of_its_type else context.problems.in_silence():
            return Override(figure, read(context, cell, type).value, origin, cell.text)
    return Override(figure, ..., origin, cell.text)


def amendments(
    context: Context,
    nodes: Mapping[str, tree.Named | tree.Broken],
    ruleset: model.Ruleset,
    changes: Sequence[Override],
) -> Iterator[Amendment]:
    """`nodes` and `ruleset` are the game before the changes. Raises Abandon after a mistake."""
    by_name: dict[str, list[Override]] = {}
    for change in changes:
        others = by_name.setdefault(change.figure.declaration, [])
        if any(other.figure.overlaps(change.figure) for other in others):
            at, message = _where(change), f"`{change.figure.name}` is changed twice"
            raise context.report("duplicate", at, message, "Remove one.")
        others.append(change)
    for name, own in by_name.items():
        if isinstance(node := nodes[name], tree.Value):
            yield _of_value(context, node, own[0])
        else:
            assert isinstance(node, tree.NamedSet | tree.Table)
            yield _of_table(context, node, dict(_cells(context, node, ruleset.by_name[name], own)))


def _of_value(context: Context, node: tree.Value, change: Override) -> Amendment:
    text = change.typed.removeprefix("=").strip()
    if change.value is not ...:
        text = _spelled(context, change)
    value = parse_part(
        "expression", _cell(change.figure, text, change.origin).span, context.problems
    )

    def words(in_base: tree.Declaration | None) -> HouseRule:
        edit = Edit(node.value.span, text)
        whole = "replace " * (not node.replaces) + edited(node.extent, [edit]).rstrip()
        return HouseRule(whole, (), whole) if node.inherited else HouseRule(whole, (edit,), "")

    return Amendment(replace(node, value=value), words)


def _cells(
    context: Context,
    node: tree.NamedSet | tree.Table,
    item: model.Declaration,
    changes: Sequence[Override],
) -> Iterator[tuple[_Place, tree.Cell]]:
    headers, rows = node.table.headers, node.table.rows
    of_ranges = [change for change in changes if is_band(context, change.figure)]
    for change in (change for change in changes if change not in of_ranges):
        figure, text = change.figure, change.typed
        if isinstance(node, tree.Table) and is_grid(node.table):
            row, column = divmod(figure.row, len(headers) - 1)
            column += 1
        else:
            # The first header of a set may be that of a column too.
            row, column = figure.row, {h.name: n for n, h in enumerate(headers)}[figure.column]
        if change.value is not ...:
            text = _in_a_cell(context, change, rows[row][column].text)
        yield (row, column), _cell(figure, text, change.origin)
    if of_ranges:
        assert isinstance(item, model.NamedSet)
        for row, values in moved_ranges(context, item, of_ranges, _where).items():
            band = cell_of(context, item, item.members[row], item.columns[0])
            text = range_cell(
                values, replace(band, type=item_of(band.type)), row, rows[row][1].text
            )
            if text != rows[row][1].text:
                yield (row, 1), _cell(band, text, of_ranges[0].origin)


def _of_table(
    context: Context, node: tree.NamedSet | tree.Table, changed: Mapping[_Place, tree.Cell]
) -> Amendment:
    rows = node.table.rows

    def words(in_base: tree.Declaration | None) -> HouseRule:
        old = in_base.table.rows if isinstance(in_base, tree.Tabular) else ()
        of_base = {cell for row in old for cell in row}
        rest = {(r, c): cell for (r, c), cell in changed.items() if rows[r][c] in of_base}
        edits = tuple(
            Edit(rows[row][column].span, _escaped(cell.text))
            for (row, column), cell in changed.items()
            if (row, column) not in rest
        )
        return HouseRule(_written(_amend(node, changed)), edits, _written(_amend(node, rest)))

    return Amendment(amended(node, _amend(node, changed), context.problems), words)


def _amend(node: tree.NamedSet | tree.Table, changed: Mapping[_Place, tree.Cell]) -> tree.Amend:
    table, keys, blank = node.table, key_places(node), tree.Cell(node.span, "")
    columns = [*keys, *sorted({column for _, column in changed})]
    rows = tuple(
        tuple(table.rows[row][n] if n in keys else changed.get((row, n), blank) for n in columns)
        for row in sorted({row for row, _ in changed})
    )
    own = tree.PipeTable(tuple(table.headers[n] for n in columns), rows)
    return tree.Amend(node.name, own, span=node.span, extent=node.span)


def _written(amend: tree.Amend) -> str:
    """Nothing, if it has no rows."""
    headers = [h.span.text if ":" in h.text else _escaped(h.text) for h in amend.table.headers]
    rows = [[_escaped(cell.text) for cell in row] for row in amend.table.rows]
    lines = (f"  | {' | '.join(row)} |" for row in (headers, *rows))
    return "\n".join([f"amend {amend.name.text}", *lines]) if rows else ""


def _escaped(text: str) -> str:
    return text.replace("|", r"\|")


def _cell(figure: Figure, text: str, origin: str) -> tree.Cell:
    """A cell that stands in no file. A message shows it after the figure's name."""
    source = Source(origin, f"{figure.name}={' '.join(text.splitlines())}")
    at = Span(source, len(figure.name) + 1, len(source.text))
    return with_formula(tree.Cell(at, at.text))


def _where(change: Override) -> Span:
    text = change.typed or written(change.value)
    return _cell(change.figure, text, change.origin).span.whole_line


def _in_a_cell(context: Context, change: Override, before: str) -> str:
    value, type = change.value, strip_optional(change.figure.type)
    if value is None:
        return "–"
    if type is TEXT or (isinstance(type, Named | Record) and not before.startswith("=")):
        return str(value) or "–"
    text = _spelled(context, change)
    if "/" in text or "(" in text or cells.literal(text) is None:
        return f"= {text}"
    mark = {"+": "+", "-": "+", "−": "+", "×": "×", "x": "x"}.get(before[:1], "")
    return mark + text if is_numeric(type) and value > 0 and before[1:] else text


def _spelled(context: Context, change: Override) -> str:
    """The new value, in the unit that was typed for it or else for the old one."""
    figure = change.figure
    if unit := unit_in(change.typed, figure.type) or figure.unit:
        return write_in_own_unit(replace(figure, unit=unit), change.value)
    return as_expression(context, change.value, figure.type)
