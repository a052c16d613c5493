"""A table as it was typed, whatever its format, and what is said of it while it is read."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Diagnostic, Problems, RulesError
from rules_dsl.basics.source import Span
from rules_dsl.importer.request import Note
from rules_dsl.syntax import cells
from rules_dsl.syntax.markup import RAISED_DIGITS, SIGNS, Style, tidied, words_and_style

_INDENT = re.compile(r"[\u00a0\u2002\u2003]+ *|[~↳→•·–—-] +(?=[^\W\d])")
_MARK_AT_END = re.compile(rf" ?([{SIGNS}]{{1,4}}|[{RAISED_DIGITS}]{{1,3}}|\[[^\[\]\s]{{1,40}}\])$")


class Cell(NamedTuple):
    """`text` has no markup, and lacks the footnote `mark` that ended it."""

    text: str
    span: Span
    mark: str = ""
    style: Style = ""
    is_indented: bool = False

    @property
    def typed(self) -> str:
        return self.text + self.mark

    @property
    def is_empty(self) -> bool:
        """Whether it is blank or a dash."""
        return cells.is_empty(cells.plain(self.text))

    def reading(self, text: str) -> "Cell":
        """A cell that the importer adds, which points to where this one is."""
        return Cell(text, self.span)


def cell_of(markdown: str, span: Span, footnoted: Collection[str]) -> Cell:
    """`m²` and `[SUM]` are text, so such an ending is a mark only if it is among `footnoted`."""
    words, style = words_and_style(markdown)
    text, mark = tidied(words), ""
    found = _MARK_AT_END.search(text)
    if found and (found[1][0] in SIGNS or found[1] in footnoted):
        text, mark = text[: found.start()], found[1]
    return Cell(text, span, mark, style, bool(text and _INDENT.match(words)))


def without_indent(text: str) -> str:
    found = _INDENT.match(text)
    return text[found.end() :] if found else text


Row = list[Cell]


@dataclass(frozen=True)
class Grid:
    """Rows of one width, of which the first is the header. `notes` are printed below the table."""

    rows: list[Row]
    heading: str = ""
    title: str = ""
    notes: tuple[str, ...] = ()
    footnotes: dict[str, str] = field(default_factory=dict)
    is_sideways: bool = False
    block_id: str = ""  # by which Obsidian links to it

    @property
    def header(self) -> Row:
        return self.rows[0]

    @property
    def body(self) -> list[Row]:
        return self.rows[1:]

    @property
    def corner(self) -> Cell:
        return self.rows[0][0]

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def column(self, number: int) -> Row:
        """The cells below a header."""
        return [row[number] for row in self.body]

    def with_rows(self, rows: list[Row]) -> "Grid":
        return replace(self, rows=rows)

    def with_columns(self, numbers: list[int]) -> "Grid":
        return self.with_rows([[row[number] for number in numbers] for row in self.rows])

    def with_first(self, number: int) -> "Grid":
        return self.with_columns([number, *(n for n in range(self.width) if n != number)])

    def with_note(self, note: str) -> "Grid":
        return replace(self, notes=(*self.notes, note))

    def transposed(self) -> "Grid":
        rows = [list(column) for column in zip(*self.rows, strict=True)]
        return replace(self, rows=rows, is_sideways=not self.is_sideways)


class Section(NamedTuple):
    heading: str
    grids: list[Grid]


class Findings:
    """Notes on how something was read, and the mistakes that the tables themselves have."""

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self.mistakes = Problems()

    def note(self, cell: Cell, text: str) -> None:
        self.notes.append(Note(text, cell.span.line))


def filled(row: Row) -> Row:
    return [cell for cell in row if cell.typed]


def check_size(cells: int, rows: int, at: Span) -> None:
    """Refuse the tables so far, of so many cells, before they are read."""
    if cells > limits.IMPORTED_CELLS:
        message = f"by this line, the tables have more than {limits.IMPORTED_CELLS:,} cells"
        raise RulesError([Diagnostic("limit", at, message, "Import them in several parts.")])
    if rows > limits.TABLE_ROWS:
        message = f"this table has more than {limits.TABLE_ROWS:,} rows"
        raise RulesError([Diagnostic("limit", at, message, "Split it into several tables.")])


def squared(rows: list[Row]) -> list[Row]:
    """The rows, each filled up with blank cells to the width of the widest."""
    width = max(map(len, rows))
    return [row + [row[-1].reading("")] * (width - len(row)) for row in rows]


def brief(text: str) -> str:
    """A cell's text as a note quotes it."""
    return f"`{text}`" if len(text) <= 40 else f"`{text[:37].rstrip()}…`"
