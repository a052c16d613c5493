"""One file as lines and declarations. Each declaration is parsed when it is first asked about."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from rules_dsl.basics.source import Source, Span
from rules_dsl.syntax import tree
from rules_dsl.syntax.layout import Line, lines, nested
from rules_dsl.syntax.parser import parse_declaration
from rules_dsl.syntax.pipes import is_separator, split_row
from rules_dsl.syntax.recovery import IgnoredProblems

_INSERTED = re.compile(r"\{\{|\{([^{}]*)")


class Block:
    """A line at the margin with those below it."""

    def __init__(self, head: Line) -> None:
        self.head, self.body, self.extent = head, head.body, head.extent

    @cached_property
    def node(self) -> tree.Declaration:
        return parse_declaration(self.head, IgnoredProblems(), forgiving=True)

    @property
    def kind(self) -> str:
        return self.node.kind

    @property
    def name(self) -> tree.Name | None:
        """The declaration's name, or its title if it has no name."""
        node, title = self.node, self.node.title
        name = node.rule if isinstance(node, tree.Play) else tree.name_of(node)
        if name is None and title:
            name = tree.Name(title.span, words_of(title))
        return name if name and name.span.text.strip() and self.kind != "broken" else None

    @cached_property
    def rows(self) -> list[Span]:
        return [line.span for line in self.body if line.kind == "row"]

    @cached_property
    def header_rows(self) -> list[Span]:
        """The first row or, in a sideways table, every row that starts with a header."""
        if not self.node.sideways:
            return self.rows[:1]
        return [row for n, row in enumerate(self.rows) if not is_separator(split_row(row), n)]

    @cached_property
    def headers(self) -> list[tree.Cell]:
        """The header cells, read from the text, since a half-typed row is not in the tree."""
        rows = [split_row(row) or [tree.Cell(row, "")] for row in self.header_rows]
        return [row[0] for row in rows] if self.node.sideways or not rows else rows[0]

    @property
    def is_grid(self) -> bool:
        return bool(self.headers) and "\\" in self.headers[0].text


class Document:
    def __init__(self, source: Source) -> None:
        self.source, end = source, len(source.text)
        self.lines = list(lines(source, forgiving=True))
        if not self.lines or self.lines[-1].span.end < end:
            self.lines.append(Line("blank", "", Span(source, end, end), []))
        self.blocks = [Block(line) for line in nested(self.lines) if line.kind == "code"]

    @cached_property
    def head(self) -> tree.Head | None:
        nodes = (block.node for block in self.blocks if block.head.tokens[0].text == "ruleset")
        return next((node for node in nodes if isinstance(node, tree.Head)), None)

    def links(self) -> list[tree.Setting]:
        """The `extends` and `include` lines."""
        settings = self.head.settings if self.head else ()
        return [line for line in settings if line.keyword in ("extends", "include")]

    def line_at(self, offset: int) -> Line:
        return self.lines[bisect_right(self.lines, offset, key=_line_start) - 1]

    def block_at(self, offset: int) -> Block | None:
        """The last declaration that starts at or before the offset."""
        count = bisect_right(self.blocks, offset, key=lambda block: block.head.span.start)
        return self.blocks[count - 1] if count else None


def _line_start(line: Line) -> int:
    return line.span.source.text.rfind("\n", 0, line.span.start) + 1


def words_of(text: tree.Text) -> str:
    return text.span.text[1:-1] if text.plain is None else text.plain


def insertions(text: Span) -> Iterator[Span]:
    """What stands inside each `{…}` of a note, a cell or quoted text, closed or not."""
    for found in _INSERTED.finditer(text.source.text, text.start, text.end):
        if found[1] is not None:
            yield Span(text.source, *found.span(1))
