"""Reads Markdown, and Homebrewery's. `pipe_tables` finds the tables, and markdown-it the rest."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import PurePath

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rules_dsl.basics import limits
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer.findings import Findings, check_size
from rules_dsl.importer.readers.book import Block, Book, Heading, paragraph
from rules_dsl.importer.readers.chapter import chapter_of
from rules_dsl.importer.readers.homebrewery import is_homebrewery
from rules_dsl.importer.readers.pipe_tables import PipeTables
from rules_dsl.importer.readers.rollers import with_rollers
from rules_dsl.importer.request import Options
from rules_dsl.syntax import markup
from rules_dsl.syntax.grids.grid import cell_of, filled
from rules_dsl.syntax.markup import words_and_style, words_of

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)(?:.*\n){0,200}?---\n")
_UNSEEN = re.compile(r"^[ \t]*(?:<!--[^\0]*?(?:-->|\Z)|<style\b[^\0]*?(?:</style>|\Z))", re.M)
_DEFINITION = re.compile(r"^[ \t>]*\[\^([^\[\]\s]+)\]: *(.*)", re.MULTILINE)
# The boxes and breaks of a layout, which would hide the table or the footnote beside them.
_FRAME = re.compile(
    r"^[ \t]*(?:(?:</?(?:div|details|center|section|figure|br)\b[^<>\n]*>[ \t]*)+(?=$|\|)"
    r"|(?:\{\{[^{}\n]*|\}\}|:+|\\page\b.*|\\column)[ \t]*$)",
    re.MULTILINE,
)
_TABLE_TAG = re.compile(r"(?<!`)<(?:(/)table>|table\b[^<>]*>(?=\s*+<(?:t[rhb]|c|!|/t)))", re.I)
_END_OF_HTML = re.compile(r"\n[ \t]*\n(?=[ \t]*[^<\s])|(?=<table)|\Z", re.IGNORECASE)


def read_markdown(source: Source, options: Options, findings: Findings) -> Book:
    """Each kind of block is blanked out once it is read, so that offsets stay the same."""
    pipes = 0
    for found in re.finditer(r"(?m)^.*\|.*", source.text):
        pipes += found[0].count("|") - 1
        check_size(pipes, limits.IMPORTED_CELLS, Span(source, *found.span()))  # before parsing
    # Where `#` takes the Option key, the space after it often comes out as a no-break one.
    text = re.sub(r"(?m)^(#{1,6})\u00a0", r"\1 ", _FRONT_MATTER.sub(_blank, source.text))
    text = _UNSEEN.sub(_blank, _without_fences(text))
    definitions = {markup.footnote_mark(k): words_of(said) for k, said in _DEFINITION.findall(text)}
    placed: list[tuple[int, Block]] = []
    pieces, end = [], 0
    for html in _html_tables(source, text):
        from rules_dsl.importer.readers.html import html_in_markdown  # few chapters need it

        placed += [(html.line, block) for block in html_in_markdown(html, findings)]
        pieces += [text[end : html.start], re.sub(".", " ", html.text)]
        end = html.end
    text = _DEFINITION.sub(_blank, _FRAME.sub(_blank, "".join([*pieces, text[end:]])))
    is_brew = options.format == "homebrewery" if options.format else is_homebrewery(source.text)
    lines = text.split("\n")
    for numbers, grid in PipeTables(source, text, is_brew, findings).tables():
        typed = "\n".join(lines[numbers.start : numbers.stop])
        footnotes = {mark: definitions.get(mark, "") for mark in markup.linked_footnotes(typed)}
        placed.append((numbers.start + 1, replace(grid, footnotes=footnotes)))
        lines[numbers.start : numbers.stop] = [""] * len(numbers)
    placed += _prose(source, lines)
    book = chapter_of([block for _, block in sorted(placed, key=lambda pair: pair[0])], findings)
    in_tables = [cell.text for grid in book.grids for cell in grid.all_cells]
    book = book._replace(prose=[*book.prose, *in_tables, *definitions.values()])
    return with_rollers(book, PurePath(source.path).stem, findings)


def _blank(found: re.Match[str]) -> str:
    return re.sub(".", " ", found[0])


def _tokens(text: str) -> list[Token]:
    """Block tokens only. Indented code and HTML blocks are off, since they may hold tables."""
    left_out = ["code", "html_block", "inline", "text_join", "reference"]
    return MarkdownIt("commonmark").disable(left_out).parse(text)


def _without_fences(text: str) -> str:
    lines = text.split("\n")
    for token in _tokens(text) if re.search("```|~~~", text) else ():
        for number in range(*token.map) if token.type == "fence" and token.map else ():
            lines[number] = " " * len(lines[number])
    return "\n".join(lines)


def _html_tables(source: Source, text: str) -> Iterator[Span]:
    """The outermost `<table>` elements, except those in the cell of a pipe table."""
    ends: dict[int, int] = {}
    opened = []
    for tag in _TABLE_TAG.finditer(text):
        if not tag[1]:
            opened.append(tag.start())
            ends[tag.start()] = 0
        elif opened:
            ends[opened.pop()] = tag.end()
    end = 0
    for start in ends:
        before = text[max(text.rfind("\n", end, start), end) : start]
        if start >= end and not before.lstrip().startswith("|"):
            unclosed = None if ends[start] else _END_OF_HTML.search(text, start + 1)
            end = unclosed.start() if unclosed else ends[start]
            yield Span(source, start, end)


def _prose(source: Source, lines: list[str]) -> Iterator[tuple[int, Block]]:
    starts = [0, *accumulate(len(line) + 1 for line in source.lines)]
    lists: list[tuple[str, int]] = []  # in each open one, the last number as typed and as shown
    marker = ""
    for before, token in pairwise([Token("", "", 0), *_tokens("\n".join(lines))]):
        if token.type.endswith("_list_open"):
            lists.append(("", 0))
        elif token.type.endswith("_list_close"):
            lists.pop()
        elif token.type == "list_item_open":
            typed, shown = lists[-1]
            lists[-1] = token.info, shown + 1 if token.info in (typed, "") else int(token.info)
            marker = str(lists[-1][1]) if token.info else token.markup
        elif token.type == "inline" and token.map:
            cells = [
                cell_of(*words_and_style(line), Span(source, starts[n], starts[n + 1] - 1))
                for n, line in enumerate(token.content.split("\n"), token.map[0])
            ]
            if before.type == "heading_open":
                heading = cells[0]._replace(text=words_of(token.content))
                yield token.map[0] + 1, Heading(heading, int(before.tag[1]))
            elif filled(cells):
                yield token.map[0] + 1, paragraph(filled(cells), marker, len(lists))
            marker = ""
