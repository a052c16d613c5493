"""Finds the pipe tables of a Markdown text, as people type them.

A Markdown parser would lose rows: it takes `>10 | Crit` for a quote, and drops a cell past the
header, a table with a faulty `|---|` line, and one whose rows have blank lines between them.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, count, pairwise, takewhile

from rules_dsl.basics import limits
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer.findings import Findings, check_size, how_to
from rules_dsl.importer.readers import homebrewery
from rules_dsl.importer.readers.chapter import FOOTNOTE
from rules_dsl.importer.readers.keyed_lines import is_keyed
from rules_dsl.syntax import markup
from rules_dsl.syntax.grids.grid import Grid, GridCell, cell_of, filled, squared
from rules_dsl.syntax.markup import words_and_style, words_of
from rules_dsl.syntax.printed import names_dice

_MARGIN = re.compile(r"(?:[ \t]*>)*[ \t]*")
_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)]) +")
_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"(?=.*[|+])(?=.*[-–—])(?:[-–—:|+ \t]|(?<=-)\d+%)+")
_BLOCK_ID = re.compile(r"\^([\w-]+)")
_NO_ROW = re.compile(r"#{1,6} |[-*+] |\d+[.)] |[<>^]|[-*_=]{3,}$")
_MOST_HEADER_ROWS = 4


def markdown_cell(markdown: str, span: Span) -> GridCell:
    return cell_of(*words_and_style(markdown.replace("\\|", "|"), is_foreign=True), span)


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
        """Each table, with the range of its line numbers."""
        number = 0
        while number < len(self.lines):
            top = self._top(number)
            if top is None:
                number += 1
                continue
            rows, header_rows, end = self._rows(top, number)
            grid = self._grid(rows, header_rows)
            remarks = list(map(self._line, takewhile(self._is_remark, count(end))))
            if remarks:
                grid = grid.with_note(" ".join(words_of(remark.text) for remark in remarks))
                message = "This line has no `|`, and becomes a note."
                self.findings.note(GridCell("", remarks[0]), message)
                end += len(remarks)
            anchor = self._next(end - 1)
            if anchor <= end + 1 and (found := _BLOCK_ID.fullmatch(self._line(anchor).text)):
                grid, end = replace(grid, id=found[1].lower()), anchor + 1
            yield range(number, end), grid
            number = end

    def _line(self, number: int, quotes: int | None = None) -> Span:
        """The line without its indent and quote marks, of which at most `quotes` are removed."""
        if number >= len(self.lines):
            return Span(self.source, 0, 0)
        line = self.lines[number]
        pattern = _MARGIN if quotes is None else re.compile(rf"(?:[ \t]*>){{0,{quotes}}}[ \t]*")
        margin = pattern.match(line)
        assert margin
        start, end = self.starts[number], max(len(line.rstrip()), margin.end())
        return Span(self.source, start + margin.end(), start + end)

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
        is_spaced = self._next(number) > number + 1
        while (at := self._next(number)) < len(self.lines):
            line, is_long = self._line(at, quotes), self.lines[at].count("-") > 2 * width
            if self._is_rule(at) and (is_long or not (header_rows or rows[1:])):
                header_rows = header_rows or (len(rows) if len(rows) <= _MOST_HEADER_ROWS else 1)
            elif at > number + 1:
                is_entry = is_spaced or re.match(r"(?=\|).*?\|\s*[-+<>]?\d", line.text)
                if not (header_rows and is_entry and self._fits(line, top)) or self._heads(at):
                    break
                rows.append(line)
            elif not self._is_row(line, at, top, header_rows > 0):
                break
            elif self._ends_wrapped_cell(line, rows[-1], top):
                rows[-1] = rows[-1].through(line)
            else:
                rows.append(line)
            number = at
        return rows, header_rows or 1, number + 1

    def _heads(self, number: int) -> bool:
        return self._is_rule(self._next(number))

    def _fits(self, line: Span, top: Span) -> bool:
        is_as_wide = len(self._parts(line)) == len(self._parts(top))
        return is_as_wide and line.text.startswith("|") == top.text.startswith("|")

    def _ends_wrapped_cell(self, line: Span, above: Span, top: Span) -> bool:
        is_open = top.text.endswith("|") and not above.text.endswith("|") and line.text[0] != "|"
        return is_open and self._fits(above.through(line), top)

    def _is_row(self, line: Span, at: int, top: Span, is_headed: bool) -> bool:
        """Whether a line directly below a row is another row."""
        if self._has_pipe(line):
            return self._fits(line, top) or not (is_headed and self._heads(at))
        if not self._is_remark(at):
            return False
        if self._has_pipe(self._line(at + 1)):
            return True
        return top.text[0] != "|" and not line.text.endswith(".") and len(line.text.split()) < 4

    def _is_remark(self, number: int) -> bool:
        """Whether the line is plain words, and neither a footnote nor the next table's caption."""
        line = self._line(number)
        is_plain = line.text and not (_NO_ROW.match(line.text) or self._has_pipe(line))
        is_caption = self._has_pipe(self._line(number + 1)) and self._heads(number + 1)
        is_caption |= is_keyed(self._line(self._next(number)).text) and names_dice(line.text)
        return bool(is_plain and not is_caption and not FOOTNOTE.match(words_of(line.text)))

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
                how = "Write `\\|` for a pipe in a cell."
                self.findings.note(extra[0], f"This row has more cells than the header. {how}")
            if not self._has_pipe(line):
                self.findings.note(row[0], "This line has no `|`. It is read as a row of one cell.")
            if not self.is_brew and " ||" in line.text and filled(row) and typed[1:]:
                how = f"If it spans two columns, {how_to('from', 'homebrewery')}."
                self.findings.note(row[0], f"`||` is an empty cell. {how}")
        if self.is_brew:
            homebrewery.apply_spans(rows, parts)
        return Grid(rows, header_rows=header_rows)

    def _cell(self, padded: Span) -> GridCell:
        text = padded.text
        start = len(text) - len(text.lstrip(" \t"))
        span = padded.part(start, max(len(text.rstrip(" \t")), start))
        return markdown_cell(homebrewery.without_signs(padded) if self.is_brew else span.text, span)
