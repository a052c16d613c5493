"""What a table cell is for: the input that it is a key of, or the column that it fills."""

import re
from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.check.tables.braces import has_keys
from rules_dsl.check.tables.lookups import key_columns
from rules_dsl.lsp.place import Place
from rules_dsl.lsp.symbols import Symbol, set_in
from rules_dsl.model.types import Type
from rules_dsl.syntax import tree
from rules_dsl.syntax.pipes import column_name, unbolded
from rules_dsl.syntax.vocabulary import SET_KINDS

# What stands between the members of a key cell: `Calm, Breezy`, `Calm..Gusty`, `Calm to Gusty`.
_BETWEEN = re.compile(r", |\.\.|…|–| to ")
_AROUND = re.compile(
    r"^(?:new |up to |at least |at most |[<>≤≥=]+ ?)|(?:\+| (?:or|and) \w+)$", re.IGNORECASE
)


class Purpose(NamedTuple):
    """`symbol` is an input or a column, or the set itself where the cell names a member."""

    symbol: Symbol
    is_key: bool


def header_name(text: str) -> str:
    title, colon, stated = unbolded(text).rpartition(":")
    return column_name(title if colon and stated.strip() else text)


def _column_headed(text: str, node: tree.Tabular) -> str:
    """Under `amend`, a header may start with `new`."""
    name = header_name(text)
    is_known = any(header.name == name for header in node.table.headers)
    return name if is_known else name.removeprefix("new_")


def purpose(place: Place) -> Purpose | None:
    index, block, owner = place.index, place.block, place.owner
    node = index.nodes.get(owner)
    if block is None or not isinstance(node, tree.Tabular):
        return None
    if node.kind in SET_KINDS and place.column == 0:
        return Purpose(own, False) if (own := index.declared(owner)) else None
    if isinstance(node, tree.RandomTable) and place.column == 0 and has_keys(node.table):
        return next((Purpose(roll, True) for roll in index.supplied_by("rolled", owner)), None)
    keys, inputs, stated = {}, index.inputs(owner), None
    if isinstance(node, tree.Table):
        if block.is_grid and inputs[1:] and (place.column == 0 or place.in_header):
            return Purpose(inputs[place.column > 0], True)
        keys = {node.table.headers[n].name: name for n, name in key_columns(node).items()}
        stated = node.cell_type
    if block.is_grid and node.kind == "table":
        name = owner
    elif place.column < len(block.headers):
        name = _column_headed(block.headers[place.column].text, node)
    else:
        return None
    if key := next((given for given in inputs if given.name == keys.get(name)), None):
        return Purpose(key, True)
    stated = next((h.type for h in node.table.headers if h.name == name and h.type), stated)
    type = next((column.type for column in index.columns(owner) if column.name == name), None)
    return Purpose(Symbol("column", name, _set_named(place, stated, name, type), owner), False)


def _set_named(
    place: Place, stated: tree.TypeName | None, name: str, type: Type | None
) -> Type | None:
    """The column's type, or while a half-typed cell hides that, the set that the header names."""
    named = place.index.declared(stated.base.span.text if stated else name)
    is_set = named and place.index.kind(named.name) in SET_KINDS
    return named.type if named and is_set and not set_in(type) else type


def item_at(place: Place) -> Span:
    """The one value under the cursor, in a cell that may hold a list or a range."""
    cell = place.cell
    start, end = cell.start, cell.end
    for between in _BETWEEN.finditer(cell.source.text, start, end):
        if between.end() <= place.offset:
            start = between.end()
        elif between.start() >= place.offset:
            end = between.start()
            break
    return trimmed(Span(cell.source, start, end))


def trimmed(span: Span) -> Span:
    start = span.end - len(span.text.lstrip())
    return Span(span.source, start, start + len(span.text.strip()))


def symbol_in_cell(place: Place) -> tuple[Span, Symbol] | None:
    whole, used_for = trimmed(place.cell), purpose(place)
    if used_for is None:
        return None
    if place.in_header and not (place.column and place.block and place.block.is_grid):
        return whole, used_for.symbol
    for span in (whole, item_at(place)):
        text = unbolded(span.text)
        for written in (text, _AROUND.sub("", text)):
            if member := place.index.member(set_in(used_for.symbol.type), written):
                return span, member
    return None
