"""Columns that several spaces set apart, as they do where a PDF's layout is kept."""

import re
from itertools import groupby

from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.source import Span
from rules_dsl.syntax.grids.grid import Cell

_CHUNK = re.compile(r"\S+(?: \S+)*")


def chunks(line: Cell, after: Cell | None = None) -> list[Span]:
    """The groups of words on a line, past a key if that stands on it."""
    text, start = line.span.source.text, line.span.start
    if after and after.span.end > start:
        start = after.span.end + text.startswith((".", ":", ")"), after.span.end)
    found = _CHUNK.finditer(text, start, line.span.end)
    return [Span(line.span.source, *chunk.span()) for chunk in found]


def in_columns(titles: list[Span], row: list[Span]) -> list[list[str]]:
    """For each title, the chunks that stand nearest to it. A full line needs no measuring."""
    columns: list[list[str]] = [[] for _ in titles]
    for line in (list(line) for _, line in groupby(row, lambda chunk: chunk.line)):
        for number, chunk in enumerate(line):
            columns[number if len(line) == len(titles) else _column(titles, chunk)].append(
                chunk.text
            )
    return columns


def _column(titles: list[Span], chunk: Span) -> int:
    def shared(title: Span) -> int:
        ends = (each.column + len(each.text) for each in (title, chunk))
        return min(ends) - max(title.column, chunk.column)

    overlaps = list(map(shared, titles))
    if sum(overlap > 0 for overlap in overlaps) > 1:
        message, hint = "this stands under two headers", "Put two spaces or more between its cells."
        raise RulesError([Diagnostic("cell", chunk, message, hint)])
    return overlaps.index(max(overlaps))
