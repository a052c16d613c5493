"""The edits that close a gap in a table."""

from collections.abc import Sequence

from rules_dsl.basics.edits import Edit, Fix, after, edited
from rules_dsl.basics.source import Span
from rules_dsl.model.types import WHOLE
from rules_dsl.model.writing import write
from rules_dsl.runtime import Range
from rules_dsl.syntax import tree


def rekeyed(cell: Span, text: str) -> Fix:
    return Fix(f"Change `{cell.text}` to `{text}`", (Edit(cell, text),))


def widened(cell: Span, ranges: Sequence[Range[int]], gap: Range[int]) -> Fix | None:
    """The fix that widens a key of whole numbers to cover the adjacent gap."""
    if not ranges:
        return None
    keys = []
    for part in ranges:
        low, high = part.low, part.high
        if high is not None and gap.low == high + 1:
            high = gap.high
        elif low is not None and gap.high == low - 1:
            low = gap.low
        keys.append(whole_key(Range(low, high)))
    return rekeyed(cell, ", ".join(keys))


def whole_key(values: Range[int]) -> str:
    low, high = write(values.low, WHOLE), write(values.high, WHOLE)
    if values.low is None:
        return "any" if values.high is None else f"{high} or less"
    if values.high is None:
        return f"{low}+"
    return low if low == high else f"{low}{' to ' if values.low < 0 else '–'}{high}"


def row_like(node: tree.Declaration, like: Sequence[Span], keys: Sequence[str]) -> Fix | None:
    """The fix that copies a row below itself, with `keys` in place of the key cells `like`."""
    if not isinstance(node, tree.Table | tree.RandomTable) or node.sideways:
        return None
    line = like[0].whole_line
    is_a_row = all(span.whole_line == line for span in like) and line.source is node.span.source
    if not is_a_row or line == node.table.headers[0].span.whole_line:
        return None
    row = edited(line, map(Edit, like, keys))
    indent = line.source.lines[line.line - 1][: line.column - 1]
    title = f"Add a row for {' with '.join(filter(None, keys))}, to fill in"
    return Fix(title, (after(line, f"\n{indent}{row}"),))
