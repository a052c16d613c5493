"""Finds the pipe tables of a Markdown text, as people type them.

A Markdown parser would lose rows: it takes `>10 | Crit` for a quote, and drops a cell past the
header, a table with a faulty `|---|` line, and one whose rows have blank lines between them.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from rules_dsl.basics import limits
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer.findings import Findings, check_size, how_to
from rules_dsl.importer.readers.chapter import FOOTNOTE
from rules_dsl.syntax import markup
from rules_dsl.syntax.grids.grid import Cell, Grid, Row, cell_of, filled, squared
from rules_dsl.syntax.markup import words_and_style, words_of

_MARGIN = re.compile(r"(?:[ \t]*>)*[ \t]*")
_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)]) +")
_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"(?=.*[|+])(?=.*[-–—])(?:[-–—:|+ \t]|(?<=-)\d+%)+")
_BLOCK_ID = re.compile(r"\^([\w-]+)")
_NO_ROW = re.compile(r"#{1,6} |[-*+] |\d+[.)] |[<>^]|[-*_=]{3,}$")
# Homebrewery's `{{red words}}` and `words{width:9px}`.
_STYLED = re.compile(r'\{\{(?:[^\s{}"]|"[^"]*")*+ ?([^{}]*)\}\}|\{[\w-]+:[^{}]*\}')
_MOST_HEADER_ROWS = 4


def markdown_cell(markdown: str, span: Span) -> Cell:
    return cell_of(*words_and_style(markdown.replace("\\|", "|")), span)


def _masked(text: str) -> str:
    return markup.WIKI_LINK.sub(lambda link: "x" * len(link[0]), text) if "[[" in text else text


class PipeTables:
    def __init__(self, source: Source, text: str, is_brew: bool, findings: Findings) -> None:
        """`text` is the source with all that cannot be a pipe table blanked out."""
        self.source, self.is_brew, self.findings = source, is_brew, findings
        self.lines = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.cells = 0

    def tables(self) -> Iterator[tuple[range, Grid]]:
        """Each with the numbers of its lines."""
        number = 0
        while number < len(self.lines):
            top = self._top(number)
            if top is None:
                number += 1
                continue
            rows, header_rows, end = self._rows(top, number)
            grid = self._grid(rows, header_rows)
            anchor = self._next(end - 1)
            if anchor <= end + 1 and (found := _BLOCK_ID.fullmatch(self._line(anchor).text)):
                grid, end = replace(grid, id=found[1].lower()), anchor + 1
            yield range(number, end), grid
            number = end

    def _line(self, number: int, quotes: int | None = None) -> Span:
        """Without its margin. Inside a table, only so many `>` belong to that."""
        if number >= len(self.lines):
            return Span(self.source, 0, 0)
        line = self.lines[number]
        pattern = _MARGIN if quotes is None else re.compile(rf"(?:[ \t]*>){{0,{quotes}}}[ \t]*")
        margin = pattern.match(line)
        assert margin
        start = self.starts[number]
        return Span(
            self.source, start + margin.end(), start + max(len(line.rstrip()), margin.end())
        )

    def _next(self, number: int) -> int:
        """The next line that is not blank."""
        below = range(number + 1, len(self.lines))
        return next((n for n in below if self._line(n).text), len(self.lines))

    def _is_rule(self, number: int) -> bool:
        return _RULE.fullmatch(self._line(number).text) is not None

    def _has_pipe(self, line: Span) -> bool:
        return _PIPE.search(_masked(re.sub(r"`[^`]*`", "", line.text))) is not None

    def _top(self, number: int) -> Span | None:
        """The first row of a table, if one starts on this line."""
        line = self._line(number)
        if "|" not in line.text or not self._has_pipe(line):
            return None
        below = self._line(self._next(number))
        if (item := _ITEM.match(line.text)) and below.column > line.column:
            line = line._replace(start=line.start + item.end())
        is_headed = self._is_rule(self._next(number)) and "|" in below.text
        return line if is_headed or (line.text[0] == "|" and line.text.count("|") > 1) else None

    def _rows(self, top: Span, number: int) -> tuple[list[Span], int, int]:
        """The rows, how many of them are the header, and the line after the last."""
        quotes = self.lines[number][: top.start - self.starts[number]].count(">")
        rows, header_rows, width = [top], 0, len(self._parts(top))
        while (at := self._next(number)) < len(self.lines):
            line, is_apart = self._line(at, quotes), at > number + 1
            if self._is_rule(at) and (
                line.text.count("-") > 2 * width or not (header_rows or rows[1:])
            ):
                header_rows = header_rows or (len(rows) if len(rows) <= _MOST_HEADER_ROWS else 1)
            elif not self._goes_on(line, at, is_apart, rows, header_rows > 0):
                break
            elif top.text[0] == "|" != line.text[0] and line.text[-1] == "|" != rows[-1].text[-1]:
                rows[-1] = rows[-1].through(line)  # a cell that was wrapped
            else:
                rows.append(line)
            number = at
        return rows, header_rows or 1, number + 1

    def _goes_on(
        self, line: Span, at: int, is_apart: bool, rows: list[Span], is_headed: bool
    ) -> bool:
        width, below = len(self._parts(rows[0])), self._next(at)
        is_above_rule = self._is_rule(below) and self._line(below).text.count("-") > width
        if self._has_pipe(line):
            fits = len(self._parts(line)) == width and (line.text[0] == "|") == (
                rows[0].text[0] == "|"
            )
            if is_apart:
                return fits and not self._is_rule(below) and is_headed
            return fits or not (is_headed and is_above_rule)
        if is_apart or _NO_ROW.match(line.text) or FOOTNOTE.match(words_of(line.text)):
            return False
        has_rows_below = below == at + 1 and self._has_pipe(self._line(below))
        if has_rows_below:
            return not self._is_rule(self._next(below))
        return not line.text.endswith((".", ":")) and len(line.text.split()) < 6

    def _parts(self, line: Span) -> list[Span]:
        """What stands between the pipes, with its padding."""
        text = _masked(line.text)
        edges = [-1, *(pipe.start() for pipe in _PIPE.finditer(text)), len(text)]
        return [
            line.part(before + 1, end)
            for before, end in pairwise(edges)
            if end > before + 1 or (before >= 0 and end < len(text))
        ] or [line.part(0, 0)]

    def _grid(self, lines: list[Span], header_rows: int) -> Grid:
        self.cells += len(lines) * max(line.text.count("|") - 1 or 1 for line in lines)
        check_size(self.cells, limits.IMPORTED_CELLS, lines[0], len(lines) - 1)
        parts = [self._parts(line) for line in lines]
        rows = squared([[self._cell(part) for part in row] for row in parts])
        for line, typed, row in zip(lines, parts, rows, strict=True):
            if found := markup.INVISIBLE.search(line.text):
                message = f"The invisible character U+{ord(found[0]):04X} is left out."
                self.findings.note(row[0], message)
            if extra := filled(row[len(parts[header_rows - 1]) :]):
                message = (
                    "This row has more cells than the header. Write `\\|` for a pipe in a cell."
                )
                self.findings.note(extra[0], message)
            if not self._has_pipe(line):
                self.findings.note(row[0], "This line has no `|`. It is read as a row of one cell.")
            if not self.is_brew and " ||" in line.text and filled(row) and typed[1:]:
                how = how_to("from", "homebrewery")
                self.findings.note(
                    row[0], f"`||` is an empty cell. If it spans two columns, {how}."
                )
        if self.is_brew:
            _spread(rows, parts)
        return Grid(rows, header_rows=header_rows)

    def _cell(self, padded: Span) -> Cell:
        text = padded.text
        start = len(text) - len(text.lstrip(" \t"))
        span = padded.part(start, max(len(text.rstrip(" \t")), start))
        if not self.is_brew:
            return markdown_cell(span.text, span)
        words = span.text.removesuffix("^") if _goes_up(padded) else span.text
        return markdown_cell(_STYLED.sub(lambda found: found[1] or "", words), span)


def _goes_up(part: Span) -> bool:
    return part.text.endswith("^") and not re.search(r"\^\d+\^$", part.text)


def _spread(rows: list[Row], parts: list[list[Span]]) -> None:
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
