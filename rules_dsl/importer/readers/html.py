"""Reads a web page, or what a browser, a word processor or a spreadsheet puts on the clipboard."""

import re
from collections.abc import Iterator
from itertools import count, groupby
from typing import Literal, NamedTuple

from justhtml import JustHTML, Node, Text

from rules_dsl.basics import limits
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer import spans
from rules_dsl.importer.findings import Findings, check_size, refusal
from rules_dsl.importer.readers.book import Book, Section
from rules_dsl.importer.readers.chapter import Block, Heading, chapter_of, paragraph
from rules_dsl.importer.readers.sheet import address, sheet_cell, sheet_grids
from rules_dsl.importer.request import Options
from rules_dsl.syntax.grids.grid import Cell, Grid, Row, cell_of, filled, squared
from rules_dsl.syntax.markup import Style, set_apart, words_and_style

_BLOCK = re.compile(
    "address|article|aside|blockquote|br|caption|center|d[dlt]|details|div|figcaption|figure"
    "|footer|h[1-6]|header|hr|li|main|nav|[ou]l|p|pre|section|summary|table|tr"
)
_UNSEEN = ("head", "script", "style", "template", "noscript", "select", "#comment", "!doctype")
_HIDDEN = re.compile(r"display: *none|visibility: *hidden|mso-hide: *all")
_OWN_BOX = re.compile(r"display: *(?:block|flex|grid|list-item|inline-block|inline-flex)")
_SPREADSHEET = re.compile(r"google-sheets-html-origin|data-sheets-|:office:excel|\ssdnum=")
_PLAIN = re.compile(r"\s*([^<\n]*)")
_MOST_SPANNED = 1000


def read_html(source: Source, options: Options, findings: Findings) -> Book:
    whole = Span(source, 0, len(source.text))
    if _SPREADSHEET.search(source.text):  # whose dates and errors are damage here too
        tables = [b for b in _Reader(whole, findings, "sheet").blocks() if isinstance(b, Grid)]
        grids = [grid for table in tables for grid in sheet_grids(table.rows, options, findings)]
        return Book([Section("", grids)])
    return chapter_of(_Reader(whole, findings, "page").blocks(), findings)


def html_in_markdown(html: Span, findings: Findings) -> list[Block]:
    return _Reader(html, findings, "markdown").blocks()


def text_of(html: str) -> str:
    """The words of a piece of HTML, with their line breaks."""
    root = JustHTML(html, sanitize=False, fragment=True).root
    return _words(list(_runs(root)))[0]


class _Run(NamedTuple):
    """A piece of text, with all the ways in which the elements around it set it."""

    text: str
    at: int | None
    ways: frozenset[str] = frozenset()
    css_class: str = ""


_NO_RUN = _Run("", None)


def _attribute(node: Node, name: str) -> str:
    return (node.attrs or {}).get(name) or ""


def _ways(node: Node) -> set[str]:
    style, name = _attribute(node, "style").lower(), node.name
    is_plain = re.search(r"font-weight: *(?:normal|400)", style)
    found = {
        "bold": (name in ("b", "strong") and not is_plain)
        or re.search(r"font-weight: *(?:bold|[6-9]00)", style),
        "italic": name in ("i", "em") or re.search("font-style: *italic", style),
        "raised": name == "sup" or re.search("vertical-align: *super", style),
        "lowered": name == "sub" or re.search("vertical-align: *sub", style),
        "struck": name in ("s", "del", "strike") or "line-through" in style,
    }
    return {way for way, holds in found.items() if holds}


def _runs(node: Node | Text, outer: _Run = _NO_RUN) -> Iterator[_Run]:
    if isinstance(node, Text):
        yield outer._replace(text=re.sub(r"[ \t\n]+", " ", node.data or ""), at=node.origin_offset)
        return
    style = _attribute(node, "style")
    if node.name in _UNSEEN or "hidden" in (node.attrs or {}) or _HIDDEN.search(style):
        return
    is_line = _BLOCK.fullmatch(node.name) or _OWN_BOX.search(style)
    edge = _Run("\n" if is_line else " " if node.name in ("td", "th", "img") else "", None)
    inner = _Run("", None, outer.ways | _ways(node), _attribute(node, "class") or outer.css_class)
    yield edge
    if node.name == "img":
        yield _Run(_attribute(node, "alt"), node.origin_offset)
    elif node.name == "input":
        is_box = _attribute(node, "type") == "checkbox"
        tick = "☑" if "checked" in (node.attrs or {}) else "☐"
        yield _Run(tick if is_box else _attribute(node, "value"), node.origin_offset)
    numbers = count(_count(node, "start"))
    for child in node.children or ():
        if node.name == "ol" and child.name == "li":
            yield _Run(f"\n{next(numbers)}.", None)
        yield from _runs(child, inner)
    yield edge


def _words(runs: list[_Run]) -> tuple[str, Style]:
    """A style sheet that is not here may set two numbers apart by their classes."""
    pieces, before = [], _NO_RUN
    for run in (run for run in runs if run.text):
        text = set_apart(run.text, *(way in run.ways for way in ("raised", "lowered", "struck")))
        if run.css_class != before.css_class and (before.text[-1:] + text[0]).isdecimal():
            text = f"\n{text}"
        pieces.append(text)
        before = run._replace(text=text)
    ways = [run.ways for run in runs if "raised" not in run.ways and re.search(r"\w", run.text)]
    shared = frozenset.intersection(*ways) if ways else frozenset()
    return "".join(pieces).strip(
        " \n"
    ), "bold" if "bold" in shared else "italic" if "italic" in shared else ""


def _count(node: Node, name: str, default: int = 1) -> int:
    found = re.match(r"\s*(\d{1,9})", _attribute(node, name))
    return int(found[1]) if found else default


def _within(node: Node, *names: str) -> list[Node]:
    return [child for child in node.children or () if child.name in names]


class _Reader:
    def __init__(
        self, html: Span, findings: Findings, origin: Literal["page", "sheet", "markdown"]
    ) -> None:
        self.html, self.findings, self.origin = html, findings, origin
        self.found: list[Block] = []
        self.line: list[_Run] = []
        self.marker, self.depth, self.cells = "", 0, 0

    def blocks(self) -> list[Block]:
        text = self.html.text
        check_size(
            len(re.findall(r"(?i)<t[dh]\b", text)), limits.IMPORTED_CELLS, self.html.part(0, 0)
        )
        root = JustHTML(text, sanitize=False, track_node_locations=True).root
        try:
            self._walk(root)
        except RecursionError:
            message, hint = (
                "this page is nested too deeply",
                "Copy its tables to a page of their own.",
            )
            raise refusal(self.html.source.path, message, hint, "limit") from None
        self._end_paragraph()
        return self.found

    def _walk(self, node: Node | Text) -> None:
        """A table that is hidden is read all the same: it may be on another tab of the page."""
        if isinstance(node, Text) or node.name == "br" or not self._has_blocks(node):
            self.line += _runs(node)
            return
        self._end_paragraph()
        if re.fullmatch("h[1-6]", node.name):
            self.found.append(Heading(self._cell(list(_runs(node)), node), int(node.name[1])))
        elif node.name == "table" and not _only_lays_out(node):
            self._table(node)
        elif node.name in ("ol", "ul"):
            self._list(node)
        elif node.name not in _UNSEEN:
            for child in node.children or ():
                self._walk(child)
            self._end_paragraph()

    def _has_blocks(self, node: Node) -> bool:
        if _BLOCK.fullmatch(node.name) or node.name in ("td", "th"):
            return True
        children = node.children or ()
        return any(c.name not in ("#text", "br") and self._has_blocks(c) for c in children)

    def _list(self, node: Node) -> None:
        self.depth, number = self.depth + 1, _count(node, "start") - 1
        for item in node.children or ():
            if item.name == "li":
                number = _count(item, "value", number + 1)
                self.marker = str(number) if node.name == "ol" else "-"
            self._walk(item)
        self.depth, self.marker = self.depth - 1, ""

    def _end_paragraph(self) -> None:
        runs, self.line = self.line, []
        parts = (
            list(part) for is_end, part in groupby(runs, lambda r: r.text == "\n") if not is_end
        )
        lines = filled([self._cell(part, None) for part in parts])
        if lines:
            self.found.append(paragraph(lines, self.marker, self.depth))
            self.marker = ""

    def _span(self, runs: list[_Run], node: Node | None) -> Span:
        """Of the first piece of its text."""
        places = (run.at for run in runs if run.at is not None and run.text.strip())
        start = self.html.start + next(places, (node.origin_offset if node else 0) or 0)
        found = _PLAIN.match(self.html.source.text, start)
        assert found
        return Span(self.html.source, *found.span(1))

    def _cell(self, runs: list[_Run], node: Node | None, place: str = "") -> Cell:
        words, style = _words(runs)
        if self.origin == "sheet":
            return sheet_cell(words, style, self._span(runs, node), place)
        if self.origin == "markdown":
            words, inner = words_and_style(re.sub("([<&])", r"\\\1", words))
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
        for number in (
            n for n in range(height, len(rows)) if are_headers[n] and not all(are_headers)
        ):
            rows[number] = [cell._replace(style="bold") for cell in rows[number]]
        captions = [self._cell(list(_runs(c)), c).text for c in _within(table, "caption")]
        self.found.append(Grid(squared(rows), title=" ".join(captions), header_rows=height))

    def _rows(self, trs: list[Node], first: int) -> list[Row]:
        placed: list[dict[int, Cell]] = [{} for _ in trs]
        size = 0
        for top, tr in enumerate(trs):
            left = 0
            for td in _within(tr, "td", "th"):
                while left in placed[top]:
                    left += 1
                cell = self._table_cell(td, address(first + top, left))
                height = min(_count(td, "rowspan") or len(trs), len(trs) - top)
                width = min(_count(td, "colspan") or 1, _MOST_SPANNED)
                size += height * width
                check_size(size, limits.IMPORTED_CELLS, cell.span)
                for down, row in enumerate(spans.spanning(cell, height, width)):
                    placed[top + down].update(enumerate(row, left))
        return [
            [row.get(n) or row[max(row)].reading("") for n in range(max(row, default=-1) + 1)]
            for row in placed
        ]

    def _table_cell(self, td: Node, place: str) -> Cell:
        style = {"bold", "italic"} & _ways(td) if td.name == "td" else set()
        outer = _Run("", None, frozenset(style))
        cell = self._cell(
            [run for child in td.children or () for run in _runs(child, outer)], td, place
        )
        if any(child.name != "#text" for child in td.children or ()) and td.query_one("table"):
            self.findings.note(cell, "The table inside this cell is read as its words.")
        return cell


def _only_lays_out(table: Node) -> bool:
    """Old pages set their columns with a table, whose cells hold the real ones."""
    rows = [
        _within(tr, "td", "th") for group in _within(table, "tbody") for tr in _within(group, "tr")
    ]
    has_header = _within(table, "thead") or any(td.name == "th" for row in rows for td in row)
    is_frame = len(rows) == 1 or len(rows[0]) == 1 if rows else False
    return (
        not has_header
        and bool(table.query("td table"))
        and (is_frame or bool(table.query("h1, h2, h3")))
    )
