"""Finds the tables of a Markdown text, each with its heading, caption and footnotes."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from rules_dsl.basics.source import Source, Span
from rules_dsl.importer.grid import Cell, Findings, Grid, Section, cell_of, check_size, squared
from rules_dsl.importer.html_tables import read_html_table
from rules_dsl.syntax import markup

_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.*\n){0,200}?---\n")
_NO_BREAK_AFTER_HASHES = re.compile(r"^(#{1,6})\u00a0", re.MULTILINE)
_MARGIN = re.compile(r"[ \t>]*")
_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[-–—:|+ \t]*[-–—][-–—:|+ \t]*")
_CAPTION = re.compile(r"(?:Table\b[ \d.-]*[:.–—-] *)(.+)", re.IGNORECASE)
_DEFINITION = re.compile(r"[ \t>]*\[\^([^\[\]\s]+)\]: *(.*)")
_FOOTNOTE = re.compile(
    rf"([{markup.SIGNS}]{{1,4}}|[{markup.RAISED_DIGITS}]{{1,3}}|(?=Notes?:)):? ?(.+)"
)
_BLOCK_ANCHOR = re.compile(r"\^[\w-]+")
_HTML_START, _HTML_END = re.compile(r"<table\b", re.I), re.compile(r"</table>|\Z", re.I)
_LONGEST_CAPTION = 80


class Chapter(NamedTuple):
    title: str
    sections: list[Section]


def read_markdown(source: Source, findings: Findings) -> Chapter:
    return _Reader(source, findings).chapter()


class _Reader:
    def __init__(self, source: Source, findings: Findings) -> None:
        self.source, self.findings = source, findings
        self.lines: list[Span] = []  # without the margin of a quote or a list
        self.cells = self.html_end = start = at_least = 0
        for line in source.lines:
            margin = _MARGIN.match(line)
            assert margin
            self.lines.append(Span(source, start + margin.end(), start + len(line.rstrip())))
            start += len(line) + 1
            at_least += max(line.count("|") - 1, 0)
            check_size(at_least, 0, self.lines[-1])  # before the slow work of parsing
        self.definitions = {
            markup.footnote_mark(found[1]): markup.words_of(found[2])
            for found in filter(None, map(_DEFINITION.match, source.lines))
        }

    def chapter(self) -> Chapter:
        # Where `#` takes the Option key, the space after it often comes out as a no-break one.
        text = _NO_BREAK_AFTER_HASHES.sub(r"\1 ", self.source.text)
        if front := _FRONT_MATTER.match(text):
            text = "\n" * front[0].count("\n") + text[front.end() :]
        # An indented table is a table all the same. Cells are read one by one, further down.
        parser = MarkdownIt("commonmark").enable("table").disable(["code", "inline", "text_join"])
        sections, titles, caption = [Section("", [])], [], ""
        tokens = parser.parse(text)
        for token, following in zip(tokens, tokens[1:] + tokens[:1], strict=True):
            if token.map is None or self.lines[token.map[1] - 1].end <= self.html_end:
                continue
            if token.type == "heading_open":
                sections.append(Section(markup.words_of(following.content), []))
                if token.tag == "h1":
                    titles.append(sections[-1].heading)
                caption = ""
            elif token.type == "html_block" and not token.content.startswith("<!--"):
                sections[-1].grids.extend(
                    self._html(range(*token.map), sections[-1].heading, caption)
                )
            elif token.type in ("table_open", "paragraph_open"):
                for rows in self._tables(range(*token.map), token.type == "table_open"):
                    sections[-1].grids.append(self._grid(rows, sections[-1].heading, caption))
                caption = self._caption(range(*token.map))
        title = titles[0] if len(titles) == 1 else ""
        return Chapter(title, [section for section in sections if section.grids])

    def _tables(self, lines: range, is_table: bool) -> Iterator[list[int]]:
        """The line numbers of each table. Rows with a faulty `|---|` line, or none, are one too."""

        def is_row(number: int) -> bool:
            text = self.lines[number].text
            if is_table:
                return bool(_PIPE.search(markup.WIKI_LINK.sub("", text)))
            return text.startswith("|")

        for are_rows, run in groupby(lines, is_row):
            numbers = list(run)
            if are_rows and (is_table or len(numbers) > 1):
                yield numbers

    def _html(self, lines: range, heading: str, caption: str) -> Iterator[Grid]:
        """A blank line ends a block of HTML, so a table may go on below these lines."""
        text, start, end = self.source.text, self.lines[lines[0]].start, self.lines[lines[-1]].end
        while opening := _HTML_START.search(text, max(start, self.html_end), end):
            closing = _HTML_END.search(text, opening.end())
            assert closing
            self.html_end = closing.end()
            html = Span(self.source, opening.start(), closing.end())
            table = read_html_table(html)
            if not table.rows:
                continue
            self.cells += len(table.rows) * max(map(len, table.rows))
            check_size(self.cells, len(table.rows) - 1, html)
            footnotes, notes = self._below(html.line + html.text.count("\n"), html.text)
            rows = [[cell_of(p.text.strip(), p, footnotes) for p in row] for row in table.rows]
            title = _CAPTION.sub(r"\1", markup.words_of(table.caption)) or caption
            yield Grid(squared(rows), heading, title, tuple(notes), footnotes)

    def _caption(self, lines: range) -> str:
        if len(lines) > 1:
            return ""
        line = self.lines[lines[0]]
        cell = cell_of(line.text, line, ())
        if len(cell.text) > _LONGEST_CAPTION or _FOOTNOTE.match(cell.text):
            return ""
        if found := _CAPTION.fullmatch(cell.text):
            return found[1]
        return cell.text.rstrip(":") if cell.style == "bold" else ""

    def _grid(self, numbers: list[int], heading: str, caption: str) -> Grid:
        lines = [self.lines[number] for number in numbers]
        self.cells += len(lines) * max(line.text.count("|") - 1 or 1 for line in lines)
        check_size(self.cells, len(lines) - 2, lines[0])
        typed = "\n".join(line.text for line in lines)
        footnotes, notes = self._below(numbers[-1] + 1, typed)
        if found := markup.INVISIBLE.search(typed):
            at = lines[typed.count("\n", 0, found.start())]
            message = f"The invisible character U+{ord(found[0]):04X} is left out."
            self.findings.note(Cell("", at), message)
        if lines[1:] and _RULE.fullmatch(lines[1].text):
            del lines[1]
        rows = [
            [cell_of(part.text.replace("\\|", "|"), part, footnotes) for part in _split(line)]
            for line in lines
        ]
        for row in rows[1:]:
            if extra := [cell for cell in row[len(rows[0]) :] if cell.text]:
                message = (
                    "This row has more cells than the header. Write `\\|` for a pipe in a cell."
                )
                self.findings.note(extra[0], message)
        below = (line.text for line in self.lines[numbers[-1] + 1 : numbers[-1] + 3])
        anchor = _BLOCK_ANCHOR.fullmatch(next(filter(None, below), ""))
        block_id = anchor[0][1:].lower() if anchor else ""
        return Grid(squared(rows), heading, caption, tuple(notes), footnotes, block_id=block_id)

    def _below(self, start: int, typed: str) -> tuple[dict[str, str], list[str]]:
        """The footnotes of a table by their marks, and its other notes."""
        footnotes = {
            mark: self.definitions.get(mark, "") for mark in markup.linked_footnotes(typed)
        }
        notes = []
        for mark, text in self._footnotes(start, typed):
            if mark and not footnotes.get(mark):
                footnotes[mark] = text
            else:
                notes.append(f"{mark} {text}".strip())
        return footnotes, notes

    def _footnotes(self, start: int, table: str) -> Iterator[tuple[str, str]]:
        """The mark and the text of each footnote between a table and the prose that follows it."""
        number = start
        while number < len(self.lines):
            line, number = self.lines[number].text, number + 1
            if not line or _DEFINITION.match(line) or _BLOCK_ANCHOR.fullmatch(line):
                continue
            found = _FOOTNOTE.fullmatch(markup.words_of(line))
            is_bullet = line.startswith("* ") and "*" not in markup.words_of(table)
            if found is None or is_bullet or line.startswith("|"):
                return
            wrapped = [found[2]]
            while number < len(self.lines) and _goes_on(self.lines[number].text):
                wrapped.append(markup.words_of(self.lines[number].text))
                number += 1
            yield found[1], " ".join(wrapped)


def _goes_on(line: str) -> bool:
    """Whether the line is the rest of a footnote that was wrapped."""
    return line[:1].isalnum() and not _FOOTNOTE.match(line) and "|" not in line


def _split(line: Span) -> list[Span]:
    """The cells of a row. markdown-it would drop those that the header has no column for."""
    text = markup.WIKI_LINK.sub(lambda link: "x" * len(link[0]), line.text)
    edges = [-1, *(pipe.start() for pipe in _PIPE.finditer(text)), len(text)]
    parts = []
    for before, end in pairwise(edges):
        padded = text[before + 1 : end]
        if padded or (before >= 0 and end < len(text)):
            start = line.start + before + 1 + len(padded) - len(padded.lstrip(" \t"))
            parts.append(Span(line.source, start, start + len(padded.strip(" \t"))))
    return parts or [line._replace(end=line.start)]
