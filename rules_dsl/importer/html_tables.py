"""Reads a table that a chapter sets in HTML, as it must where a cell spans several."""

from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.importer.grid import check_size

_MOST_SPANNED = 100


class HtmlTable(NamedTuple):
    """Each cell is the place of its inner HTML. One that another spreads over is empty."""

    caption: str
    rows: list[list[Span]]


def read_html_table(html: Span) -> HtmlTable:
    reader = _Reader(html)
    reader.feed(html.text)
    reader.end_cell(html.end)
    return HtmlTable(reader.caption, [row for row in reader.rows if row])


class _Open(NamedTuple):
    tag: str
    start: int
    columns: int
    rows: int


class _Reader(HTMLParser):
    def __init__(self, html: Span) -> None:
        super().__init__()
        self.html, self.caption, self.cells = html, "", 0
        self.rows: list[list[Span]] = [[]]
        self._line_starts = [0, *accumulate(len(line) + 1 for line in html.text.split("\n"))]
        self._open: _Open | None = None
        self._from_above: dict[tuple[int, int], Span] = {}  # by row and column

    def _place(self) -> int:
        line, column = self.getpos()
        return self.html.start + self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("tr", "td", "th", "caption"):
            self.end_cell(self._place())  # HTML lets a closing tag be left out
        if tag == "tr":
            self.rows.append([])
            self._fill_from_above()
        elif tag in ("td", "th", "caption"):
            start, given = self._place() + len(self.get_starttag_text() or ""), dict(attrs)
            self._open = _Open(
                tag, start, _count(given.get("colspan")), _count(given.get("rowspan"))
            )

    def handle_endtag(self, tag: str) -> None:
        if tag in ("tr", "td", "th", "caption", "thead", "tbody", "table"):
            self.end_cell(self._place())

    def end_cell(self, end: int) -> None:
        opened, self._open = self._open, None
        if opened is None:
            return
        cell = self.html._replace(start=opened.start, end=end)
        if opened.tag == "caption":
            self.caption = cell.text
            return
        self.cells += opened.columns * opened.rows
        check_size(self.cells, len(self.rows) - 3, cell)
        blank, row = cell._replace(end=cell.start), self.rows[-1]
        is_header = opened.tag == "th" and not any(self.rows[:-1])
        for part in [cell, *[blank] * (opened.columns - 1)]:
            for below in range(1, opened.rows):
                self._from_above[len(self.rows) + below, len(row)] = blank if is_header else part
            row.append(part)
        self._fill_from_above()

    def _fill_from_above(self) -> None:
        row = self.rows[-1]
        while (len(self.rows), len(row)) in self._from_above:
            row.append(self._from_above.pop((len(self.rows), len(row))))


def _count(attribute: str | None) -> int:
    digits = (attribute or "").strip()[:4]
    return min(int(digits), _MOST_SPANNED) or 1 if digits.isdecimal() else 1
