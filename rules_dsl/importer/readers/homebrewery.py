"""What Homebrewery adds to a pipe table: cells that span, and styles."""

import re

from rules_dsl.basics.source import Span
from rules_dsl.syntax.grids.grid import Row, cell_of

_SIGN = re.compile(r"^(?:\{\{[^{}\n]*|\\page|\\column|```metadata) *$|[ |]\^\|", re.M)
# `{{red words}}` and `words{width:9px}`.
_STYLED = re.compile(r'\{\{(?:[^\s{}"]|"[^"]*")*+ ?([^{}]*)\}\}|\{[\w-]+:[^{}]*\}')


def is_homebrewery(text: str) -> bool:
    return _SIGN.search(text) is not None


def without_signs(part: Span) -> str:
    """The Markdown of what stands between two pipes."""
    text = part.text[:-1] if _goes_up(part) else part.text
    return _STYLED.sub(lambda found: found[1] or "", text).strip(" \t")


def _goes_up(part: Span) -> bool:
    return part.text.endswith("^") and not re.search(r"\^\d+\^$", part.text)


def apply_spans(rows: list[Row], parts: list[list[Span]]) -> None:
    """`||` widens the cell before it, and `^|` joins a cell to the one above, words and all."""
    places = [(r, c, part) for r, row in enumerate(parts) for c, part in enumerate(row)]
    for r, c, part in reversed(places):
        if r and _goes_up(part) and rows[r][c].text:
            above = rows[r - 1][c]
            words = f"{above.text}\n{rows[r][c].text}"
            rows[r - 1][c] = cell_of(words, above.style, above.span)
    for r, c, part in places:
        if r and _goes_up(part):
            rows[r][c] = rows[r - 1][c]._replace(covered_from="above")
        elif c and not part.text:
            rows[r][c] = rows[r][c - 1]._replace(covered_from="left")
