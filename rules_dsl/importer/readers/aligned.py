"""Columns separated by runs of spaces, as in text copied from a PDF with its layout."""

import re
from itertools import groupby
from unicodedata import normalize

from rules_dsl.basics.source import Span
from rules_dsl.importer.findings import refusal
from rules_dsl.syntax.grids.grid import GridCell

_CHUNK = re.compile(r"[\S\xa0]+(?: [\S\xa0]+)*")
_LIGATURE = re.compile("[ﬀ-ﬆ\xa0]")


def plain(text: str) -> str:
    return _LIGATURE.sub(lambda found: normalize("NFKC", found[0]), text)


def chunks(line: GridCell, after: GridCell | None = None) -> list[Span]:
    """The runs of words on a line, starting `after` its key if that is on this line."""
    text, start = line.span.source.text, line.span.start
    if after and after.span.end > start:
        start = after.span.end + text.startswith((".", ":", ")"), after.span.end)
    found = _CHUNK.finditer(text, start, line.span.end)
    return [Span(line.span.source, *chunk.span()) for chunk in found]


def in_columns(titles: list[Span], row: list[Span]) -> list[list[str]]:
    """For each title, the chunks nearest to it. A line with a chunk for each is taken in order."""
    columns: list[list[str]] = [[] for _ in titles]
    for line in (list(line) for _, line in groupby(row, lambda chunk: chunk.line)):
        for number, chunk in enumerate(line):
            column = number if len(line) == len(titles) else _column(titles, chunk)
            columns[column].append(plain(chunk.text))
    return columns


def straddles(titles: list[Span], chunk: Span) -> bool:
    return sum(_overlap(title, chunk) > 0 for title in titles) > 1


def _overlap(title: Span, chunk: Span) -> int:
    """How many columns of text the two share. Negative if they lie apart."""
    ends = (each.column + len(each.text) for each in (title, chunk))
    return min(ends) - max(title.column, chunk.column)


def _column(titles: list[Span], chunk: Span) -> int:
    if straddles(titles, chunk):
        hint = "Put two spaces between its cells, or a blank line above it if it is prose."
        raise refusal(chunk, "this stands under two headers", hint, "cell")
    return max(range(len(titles)), key=lambda number: _overlap(titles[number], chunk))
