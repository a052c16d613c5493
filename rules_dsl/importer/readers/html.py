"""Reads a web page, or what a browser, a word processor or a spreadsheet puts on the clipboard."""

import re
from itertools import groupby
from typing import Literal

from justhtml import Node, Text

from rules_dsl.basics import limits
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer import spans
from rules_dsl.importer.findings import Findings, check_size, refusal
from rules_dsl.importer.readers import html_text
from rules_dsl.importer.readers.book import Block, Book, Heading, Section, paragraph
from rules_dsl.importer.readers.chapter import chapter_of
from rules_dsl.importer.readers.html_text import BLOCK, UNSEEN, Run, number_in, runs_of
from rules_dsl.importer.readers.sheet import address, sheet_cell, sheet_grids
from rules_dsl.importer.request import Options
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row, cell_of, filled, squared
from rules_dsl.syntax.markup import words_and_style

_SPREADSHEET = re.compile(r"google-sheets-html-origin|data-sheets-|:office:excel|\ssdnum=")
_PLAIN = re.compile(r"\s*([^<\n]*)")
_MOST_SPANNED = 1000


def read_html(source: Source, options: Options, findings: Findings) -> Book:
    whole = Span(source, 0, len(source.text))
    is_document = re.search(r"(?i)<(?:h[1-6]|caption)\b", source.text)
    if _SPREADSHEET.search(source.text) and not is_document:  # its dates and errors are damage
        tables = [b for b in _Reader(whole, findings, "sheet").blocks() if isinstance(b, Grid)]
        grids = [grid for table in tables for grid in sheet_grids(table.rows, options, findings)]
        return Book([Section("", grids)])
    return chapter_of(_Reader(whole, findings, "page").blocks(), findings)


def html_in_markdown(html: Span, findings: Findings) -> list[Block]:
    return _Reader(html, findings, "markdown").blocks()


def _within(node: Node, *names: str) -> list[Node]:
    return [child for child in node.children or () if child.name in names]


class _Reader:
    def __init__(
        self, html: Span, findings: Findings, origin: Literal["page", "sheet", "markdown"]
    ) -> None:
        self.html, self.findings, self.origin = html, findings, origin
        self.found: list[Block] = []
        self.line: list[Run] = []
        self.marker, self.depth, self.cells = "", 0, 0

    def blocks(self) -> list[Block]:
        text = self.html.text
        cells = len(re.findall(r"(?i)<t[dh]\b", text))
        check_size(cells, limits.IMPORTED_CELLS, self.html.part(0, 0))
        root = html_text.parsed(text)
        try:
            self._walk(root)
        except RecursionError:
            hint, path = "Copy its tables to a page of their own.", self.html.source.path
            raise refusal(path, "this page is nested too deeply", hint, "limit") from None
        self._end_paragraph()
        return self.found

    def _walk(self, node: Node | Text) -> None:
        """A table that is hidden is read all the same: it may be on another tab of the page."""
        if isinstance(node, Text) or node.name == "br" or not self._has_blocks(node):
            self.line += runs_of(node)
            return
        self._end_paragraph()
        if re.fullmatch("h[1-6]", node.name):
            self.found.append(Heading(self._cell(list(runs_of(node)), node), int(node.name[1])))
        elif node.name == "table" and not _only_lays_out(node):
            self._table(node)
        elif node.name in ("ol", "ul"):
            self._list(node)
        elif node.name not in UNSEEN:
            if node.name == "table":
                message = "This table only frames others. The text between them is left out."
                self.findings.note(self._cell([], node), message)
            for child in node.children or ():
                self._walk(child)
            self._end_paragraph()

    def _has_blocks(self, node: Node) -> bool:
        if BLOCK.fullmatch(node.name) or node.name in ("td", "th"):
            return True
        children = node.children or ()
        return any(c.name not in ("#text", "br") and self._has_blocks(c) for c in children)

    def _list(self, node: Node) -> None:
        self.depth, number = self.depth + 1, number_in(node, "start") - 1
        for item in node.children or ():
            if item.name == "li":
                number = number_in(item, "value", number + 1)
                self.marker = str(number) if node.name == "ol" else "-"
            self._walk(item)
        self.depth, self.marker = self.depth - 1, ""

    def _end_paragraph(self) -> None:
        runs, self.line = self.line, []
        parts = groupby(runs, lambda run: run.text == "\n")
        if lines := filled([self._cell(list(part), None) for is_end, part in parts if not is_end]):
            self.found.append(paragraph(lines, self.marker, self.depth))
            self.marker = ""

    def _span(self, runs: list[Run], node: Node | None) -> Span:
        """The source of the first run that has text."""
        places = (run.at for run in runs if run.at is not None and run.text.strip())
        start = self.html.start + next(places, (node.origin_offset if node else 0) or 0)
        found = _PLAIN.match(self.html.source.text, start)
        assert found
        return Span(self.html.source, *found.span(1))

    def _cell(self, runs: list[Run], node: Node | None, place: str = "") -> GridCell:
        words, style = html_text.words_of_runs(runs)
        if self.origin == "sheet":
            return sheet_cell(words, style, self._span(runs, node), place)
        if self.origin == "markdown":
            words, inner = words_and_style(re.sub("([<&])", r"\\\1", words), is_foreign=True)
            style = style or inner
        return cell_of(words, style, self._span(runs, node))

    def _table(self, table: Node) -> None:
        groups = [group for name in ("thead", "tbody", "tfoot") for group in _within(table, name)]
        rows: list[Row] = []
        are_headers = []
        for group in groups:
            trs = _within(group, "tr")
            rows += self._rows(trs, len(rows))
            are_headers += [group.name == "thead" or not _within(tr, "td") for tr in trs]
        if not any(map(filled, rows)):
            return
        are_headers = [is_header for is_header, row in zip(are_headers, rows, strict=True) if row]
        rows = [row for row in rows if row]
        self.cells += len(rows) * max(map(len, rows))
        check_size(self.cells, limits.IMPORTED_CELLS, rows[0][0].span, len(rows) - 1)
        height = 1 if all(are_headers) else max(are_headers.index(False), 1)
        for number in range(height, len(rows)) if not all(are_headers) else ():
            if are_headers[number]:
                rows[number] = [cell._replace(style="bold") for cell in rows[number]]
        captions = [self._cell(list(runs_of(c)), c).text for c in _within(table, "caption")]
        self.found.append(Grid(squared(rows), title=" ".join(captions), header_rows=height))

    def _rows(self, trs: list[Node], first: int) -> list[Row]:
        placed: list[dict[int, GridCell]] = [{} for _ in trs]
        size = 0
        for top, tr in enumerate(trs):
            left = 0
            for td in (td for td in _within(tr, "td", "th") if not html_text.takes_no_room(td)):
                while left in placed[top]:
                    left += 1
                cell = self._table_cell(td, address(first + top, left))
                height = min(number_in(td, "rowspan") or len(trs), len(trs) - top)
                width = min(number_in(td, "colspan") or 1, _MOST_SPANNED)
                size += height * width
                check_size(size, limits.IMPORTED_CELLS, cell.span)
                for down, row in enumerate(spans.spanning(cell, height, width)):
                    placed[top + down].update(enumerate(row, left))
        return [
            [row.get(n) or row[max(row)].derive("") for n in range(max(row, default=-1) + 1)]
            for row in placed
        ]

    def _table_cell(self, td: Node, place: str) -> GridCell:
        cell = self._cell(list(runs_of(td)), td, place)
        if any(child.name != "#text" for child in td.children or ()) and td.query_one("table"):
            self.findings.note(cell, "The table inside this cell is read as its words.")
        return cell


def _only_lays_out(table: Node) -> bool:
    """Whether the table only lays out a page, and holds the real tables in its cells."""
    trs = (tr for body in _within(table, "tbody") for tr in _within(body, "tr"))
    rows = [_within(tr, "td", "th") for tr in trs]
    if _within(table, "thead") or any(td.name == "th" for row in rows for td in row):
        return False
    is_frame = sum(len(row) > 1 for row in rows) < 2 or table.query_one("h1, h2")
    return bool(is_frame and table.query_one("td table"))
