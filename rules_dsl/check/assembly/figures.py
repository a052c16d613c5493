"""Finds the figure that an expression names, and names every figure of a declaration."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, islice, pairwise, product
from typing import Any

from rules_dsl.basics.diagnostics import Abandon, listing
from rules_dsl.basics.edits import Hint
from rules_dsl.basics.graphs import reachable
from rules_dsl.basics.source import Span, whole_text
from rules_dsl.check.expressions.calls import declared_call
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.constants import constant, require_within
from rules_dsl.check.lints.readings.dice import by_faces, keeps_explosions
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.declarations import WHOLE_DECLARATION, Reading
from rules_dsl.check.symbols.unknown_names import bare_or_quoted, in_quotes, require_known
from rules_dsl.check.trees import strip_parens
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Const
from rules_dsl.model.overrides import Edge, Figure
from rules_dsl.model.types import (
    BROKEN,
    CODE,
    FLAG,
    TEXT,
    WHOLE,
    CollectionOf,
    Maybe,
    Member,
    Named,
    Quantity,
    RangeOf,
    Record,
    StatBlock,
    Type,
    Unit,
    is_numeric,
    item_of,
    strip_optional,
)
from rules_dsl.model.writing import write
from rules_dsl.runtime import Code, Dice, in_any, member_key
from rules_dsl.syntax import tree
from rules_dsl.syntax.grammar import parse_part
from rules_dsl.syntax.pipes import column_name

_EDGES: tuple[Edge, ...] = ("lowest", "highest")
_LAST_UNIT = re.compile(r"[\d½⅓¼¾]\+? ?([^\W\d]+|°)\D*$")
# A quoted text, or else what comes before some words, the words, and what comes after.
_WORDS = re.compile(r'"[^"]*"|(^|[(.,=])\s*([^\W\d][^().,="]*?)\s*(?=([().,=]|$))')
_MOST_SEARCHED, _MOST_OFFERED = 2_000, 3
_WHAT_ONE_IS = "A figure is a `value`, or one cell of a set, a record or a table."


def check_figure(context: Context, node: tree.Expr) -> Figure:
    """Raises Abandon if it names none."""
    node, declarations = strip_parens(node), context.declarations
    if isinstance(node, tree.Name) and declarations.kind_of(node.text) == "value":
        value = declarations.resolve(node.text, node.span, model.Value)
        context.mentions.of_declaration(node, value.const.type)
        if not value.faces:
            return _of_value(value)
    base, part = (node.base, node.part) if isinstance(node, tree.Dot) else (node, None)
    if isinstance(base, tree.Call) and declarations.kind_of(base.name.text) == "table":
        if not isinstance(part, tree.MemberName):
            return _looked_up(context, base, part, node.span)
    elif isinstance(part, tree.Name):
        row = Checker(context).constant(base).value
        if isinstance(row, Member) or (isinstance(row, StatBlock) and not row.changes):
            return _of_named_row(context, row, part)
    elif isinstance(node, tree.Call) and node.name.text in _EDGES and len(node.arguments) == 1:
        band = check_figure(context, node.arguments[0].value)
        if is_band(context, band) and not declarations.kind_of(node.name.text):
            return _edge(band, "lowest" if node.name.text == "lowest" else "highest")
    raise _no_figure(context, node.span)


def figure_named(context: Context, name: Span) -> Figure:
    """As `check_figure`, of a name that was typed as an input's is, in any letter case."""
    node = None
    with context.problems.in_silence():
        return check_figure(context, node := parse_part("expression", name, context.problems))
    with context.problems.in_silence():
        spelled = whole_text("", _WORDS.sub(partial(_respelled, context), name.text.strip()))
        return check_figure(context, parse_part("expression", spelled, context.problems))
    call = node.base if isinstance(node, tree.Dot) else node
    if (
        node
        and isinstance(call, tree.Call)
        and context.declarations.kind_of(call.name.text) == "table"
    ):
        return check_figure(context, node)  # whose own message says more
    raise _no_figure(context, name)


def _respelled(context: Context, found: re.Match[str]) -> str:
    """One part of a typed name, as an expression has it."""
    before, words, after = found.groups()
    if words is None:
        return found[0]
    members = context.members.by_key.get(member_key(words), ())
    is_name = after in ("(", "=") or (before == "." and after != ".") or not (before or after)
    if len(members) == 1 and not is_name and before != ".":
        type = context.members.type_of(members[0].set)
        return before + as_expression(context, members[0], type)
    return before + (
        bare_or_quoted(members[0].name) if members and not is_name else column_name(words)
    )


def _no_figure(context: Context, at: Span) -> Abandon:
    from difflib import get_close_matches

    names = {figure.name.casefold(): figure.name for figure in _some_figures(context)}
    typed = at.text.strip().casefold()[:100]
    near = [name for name in names if typed and typed in name][:_MOST_OFFERED]
    near = [names[name] for name in near or get_close_matches(typed, names, _MOST_OFFERED)]
    hint = f"{_WHAT_ONE_IS} This game has {listing(list(names.values()), most=5) or 'none'}."
    if near:
        hint = Hint(f"Did you mean {listing([f'`{name}`' for name in near], 'or')}?", *near)
    return context.report("unknown-name", at, f"`{at.text.strip()}` is no figure of the game", hint)


def _some_figures(context: Context) -> Iterator[Figure]:
    """As many as a hint can search, with those of tables last."""
    items = sorted(context.declarations.checked.values(), key=lambda d: isinstance(d, model.Table))
    figures = chain.from_iterable(_figures_in(context, item) for item in items if item)
    return islice(figures, _MOST_SEARCHED)


def figures_reached(
    context: Context, uses: set[str], readings: set[Reading], is_read: Callable[[Figure], bool]
) -> list[Figure]:
    """Those that a check with these uses and readings leads to. `is_read` judges cells of sets."""
    declarations, found = context.declarations, []
    reached = reachable(uses, lambda name: declarations.uses.get(name, ()))
    readings = readings.union(*(declarations.readings.get(name, ()) for name in reached))
    for name, node in declarations.nodes.items():
        item = declarations.checked[name] if name in reached else None
        figures = list(_figures_in(context, item)) if item else []
        if item and isinstance(node, tree.NamedSet) and (name, WHOLE_DECLARATION) not in readings:
            rows = {m.rank for m in context.members.of[name].values() if (name, m.name) in readings}
            read = {f for f in figures if node.kind != "record" and (f.edge or is_read(f))}
            rows |= {f.row for f in read if any(cell.formula for cell in node.table.rows[f.row])}
            figures = [each for each in figures if each.row in rows or each in read]
        found += figures
    return found


def _figures_in(context: Context, item: model.Declaration) -> Iterator[Figure]:
    """A band's range gives its two edges."""
    if isinstance(item, model.Value) and not item.faces:
        yield _of_value(item)
    elif isinstance(item, model.NamedSet | model.RecordTable):
        for member, column in product(context.members.of[item.head.name].values(), _sound(item)):
            cell = cell_of(context, item, member, column)
            yield from (_edge(cell, e) for e in _EDGES) if is_band(context, cell) else [cell]
    elif isinstance(item, model.Table):
        for place, row in enumerate(item.lookup.all_rows()):
            if (arguments := _arguments_for(context, item, row)) is not None:
                call = f"{item.head.name}({arguments})"
                for column in _sound(item):
                    name = f"{call}.{column.name}" if item.columns[1:] else call
                    yield _of_table(item, place, row, column, name)


def _sound(item: model.NamedSet | model.RecordTable | model.Table) -> list[model.Column]:
    return [column for column in item.columns if column.type is not BROKEN]


def is_band(context: Context, figure: Figure) -> bool:
    """Whether it is the range of a step of `bands`, or one of its edges."""
    node = context.declarations.nodes[figure.declaration]
    is_bands = isinstance(node, tree.NamedSet) and node.kind == "bands"
    return is_bands and context.declarations.headers_of(figure.declaration)[1].name == figure.column


def as_expression(context: Context, value: Any, type: Type) -> str:
    """A value as an expression spells it, wherever that stands."""
    type = strip_optional(type)
    if isinstance(value, StatBlock) and value.preset:
        value = context.members.of[value.type.name][member_key(value.preset)]
    if isinstance(value, Member):
        name = bare_or_quoted(value.name)
        is_clear = name == value.name and not context.members.by_key[member_key(name)][1:]
        return name if is_clear else f"{value.set}.{name}"
    if isinstance(value, Dice) and (
        value.terms[1:] or not re.fullmatch(r"[\w!%+-]+", str(value)) or keeps_explosions(value)
    ):
        return by_faces(value)
    if isinstance(value, Code) and value.dice < 0 and value.pips:
        return f"({value.dice}D) {'+' if value.pips > 0 else '-'} {abs(value.pips)}"
    return in_quotes(value) if isinstance(value, str) else write(value, type)


def _of_value(value: model.Value) -> Figure:
    name, const = value.head.name, value.const
    return Figure(name, 0, "", "", name, const.type, const.value, unit_in(const.text, const.type))


def unit_in(text: str, type: Type) -> Unit | None:
    """The unit that an amount or a range of amounts ends in."""
    type = item_of(type) if isinstance(strip_optional(type), RangeOf) else strip_optional(type)
    found = _LAST_UNIT.search(text) if isinstance(type, Quantity) else None
    if found and isinstance(type, Quantity) and (size := dict(type.units).get(found[1])):
        return found[1] if found[1] == "°" else f" {found[1]}", size
    return None


def _of_named_row(context: Context, row: Member | StatBlock, part: tree.Name) -> Figure:
    if isinstance(row, StatBlock):
        row = context.members.of[row.type.name][member_key(row.preset or "")]
    item = context.declarations.resolve(row.set, part.span, object)
    assert isinstance(item, model.NamedSet | model.RecordTable)
    columns = {column.name: column for column in item.columns}
    column = columns[require_known(context, part, columns, f"`{row.set}` has no column")]
    return cell_of(context, item, row, column)


def cell_of(
    context: Context, item: model.NamedSet | model.RecordTable, member: Member, column: model.Column
) -> Figure:
    if column.type is BROKEN:
        raise Abandon
    if isinstance(item, model.NamedSet):
        value = item.cells[column.name][member.rank]
    else:
        value = item.type.preset(member.name).by_column[column.name]
    name = f"{as_expression(context, member, item.type)}.{column.name}"
    unit = unit_in(item.printed.rows[member.rank][item.columns.index(column) + 1].text, column.type)
    return Figure(member.set, member.rank, column.name, "", name, column.type, value, unit)


def _edge(band: Figure, edge: Edge) -> Figure:
    value, name = band.value.low if edge == "lowest" else band.value.high, f"{edge}({band.name})"
    return replace(band, edge=edge, name=name, type=item_of(band.type), value=value)


def _looked_up(context: Context, node: tree.Call, part: tree.Name | None, at: Span) -> Figure:
    call, table = declared_call(Checker(context), node)
    assert isinstance(table, model.Table)
    given, values = dict(call.arguments), []
    for key in table.lookup.keys:
        stated = given.get(key.name) or key.default
        assert stated
        require_within(
            context, const := constant(context, stated, node.span), key.domain, node.span
        )
        values.append(const.value)
    rows, columns = table.lookup.all_rows(), {column.name: column for column in table.columns}
    if part is None and table.columns[1:]:
        hint = f"Name one of its cells, as in `{at.text}.{table.columns[0].name}`."
        raise context.report("type", at, f"`{at.text}` is a whole row, and not one figure", hint)
    lacks = f"`{call.name}` has no column"
    column = columns[require_known(context, part, columns, lacks)] if part else table.columns[0]
    place = table.lookup.row_for(values)
    return _of_table(table, place, rows[place], column, " ".join(at.text.split()))


def _of_table(
    table: model.Table, place: int, row: model.Row, column: model.Column, name: str
) -> Figure:
    if column.type is BROKEN:
        raise Abandon
    cell = row.cells[table.columns.index(column)]
    value, text = (cell.value, cell.text) if isinstance(cell, Const) else (..., "")
    unit = unit_in(text, column.type)
    return Figure(table.head.name, place, column.name, "", name, column.type, value, unit)


def _arguments_for(context: Context, table: model.Table, row: model.Row) -> str | None:
    """The arguments of a lookup that finds this row, if some can be written."""
    lookup = table.lookup
    if row is lookup.otherwise:
        cells = zip(*(other.keys for other in lookup.rows), strict=True)
        options = [_samples(context, *pair) for pair in zip(lookup.keys, cells, strict=False)]
        cases = islice(
            product(*options or [_samples(context, k, ()) for k in lookup.keys]), _MOST_SEARCHED
        )
        case = next((c for c in cases if lookup.row_for(c) == len(lookup.rows)), None)
    else:
        pairs = list(zip(lookup.keys, row.keys, strict=True))
        own = (
            [v for v in _samples(context, given, [key]) if key.matches(v)] for given, key in pairs
        )
        case = next(product(*own), None)
    if case is None:
        return None
    values = dict(zip((key.name for key in lookup.keys), case, strict=True))
    written, is_in_order = [], True
    for given in table.inputs:
        if given.name not in values and given.default:
            is_in_order = False
        elif not (
            known := [values[given.name]] if given.name in values else _samples(context, given, ())
        ):
            return None
        else:
            text = "[]" if known[0] == () else as_expression(context, known[0], given.type)
            written.append(text if is_in_order else f"{given.name} = {text}")
    return ", ".join(written)


def _samples(context: Context, given: model.Input, keys: Sequence[model.Key]) -> list[Any]:
    """Values of an input: at the ends of these keys, and between and beyond them."""
    type, allowed = strip_optional(given.type), given.domain.ranges if given.domain else ()
    ranges = (*(part for key in keys for part in key.ranges), *allowed)
    values: list[Any] = [end for r in ranges for end in (r.low, r.high) if end is not None]
    if isinstance(type, Named):
        values += context.members.of[type.name].values()
    elif isinstance(type, Record):
        values = list(map(type.preset, type.presets))
    elif isinstance(type, CollectionOf):
        return [()]
    elif type is TEXT or type is FLAG:
        values += ["any other"] if type is TEXT else [False, True]
    elif type is CODE:
        values += [Code(1), *(Code(end.dice, end.pips + n) for end in values for n in (1, -1))]
    elif is_numeric(type):
        values += [0, *(end + n for end in values for n in (1, -1))]
        if type is not WHOLE:
            values += [Fraction(low + high, 2) for low, high in pairwise(sorted(values))]
    values = [value for value in dict.fromkeys(values) if not allowed or in_any(value, allowed)]
    return values + [None] * isinstance(given.type, Maybe)
