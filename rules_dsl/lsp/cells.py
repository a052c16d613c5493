"""What a table cell is for: the input that it is a key of, or the column that it fills."""

import re
from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.lsp.document import Block, text_at
from rules_dsl.lsp.place import Place
from rules_dsl.lsp.symbols import Symbol, header_name, set_in
from rules_dsl.model import ruleset as model
from rules_dsl.runtime import member_key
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


def purpose(place: Place) -> Purpose | None:
    index, block = place.index, place.block
    if block is None or block.name is None:
        return None
    owner = block.name.text
    if index.kind(owner) in SET_KINDS and place.column == 0:
        return Purpose(own, False) if (own := index.declared(owner)) else None
    item = index.checked.get(owner)
    inputs = index.inputs(owner) if index.kind(owner) == "table" else []
    if block.is_grid and inputs[1:]:
        if place.column == 0 or place.in_header:
            return Purpose(inputs[place.column > 0], True)
        type = item.type if isinstance(item, model.Table) else index.type_named(_result(block))
        return Purpose(Symbol("column", owner, type, owner), False)
    if place.column >= len(block.headers):
        return None
    header = block.headers[place.column].text
    name = header_name(header)
    by_header = {column_name(given.name): given for given in inputs}
    if name in by_header:
        return Purpose(by_header[name], True)
    has_keys = any(header_name(cell.text) in by_header for cell in block.headers)
    if len(inputs) == 1 and place.column == 0 and not has_keys:
        return Purpose(inputs[0], True)
    columns = item.columns if isinstance(item, model.Table | model.NamedSet) else ()
    checked = next((column.type for column in columns if column.name == name), None)
    stated = index.type_named(header.rpartition(":")[2].strip() if ":" in header else name)
    type = stated if set_in(stated) and not set_in(checked) else checked
    return Purpose(Symbol("column", name, type, owner), False)


def _result(block: Block) -> str:
    """The type that a table states after its inputs."""
    tokens = block.head.tokens
    stated = (
        t for at, t in enumerate(tokens[2:]) if text_at(tokens, at) + tokens[at + 1].text == "):"
    )
    return next((token.text for token in stated), "")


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
    members = place.index.members(set_in(used_for.symbol.type))
    if place.in_header and not (place.column and place.block and place.block.is_grid):
        return whole, used_for.symbol
    for span in (whole, item_at(place)):
        text = unbolded(span.text)
        for written in (text, _AROUND.sub("", text)):
            if member := members.get(member_key(written)):
                return span, member
    return None
