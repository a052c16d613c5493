"""A table as it was typed, whatever its format."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Literal, NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.syntax import cells
from rules_dsl.syntax.markup import RAISED_DIGITS, SIGNS, Style, tidied

# A column is read many times over, so a cache must hold a long one whole.
CACHED_CELLS = 250_000

_INDENT = re.compile(r"[\u00a0\u2002\u2003]+ *|[~↳→•·–—-] +(?=[^\W\d])")
_STACKED_NUMBERS = re.compile(r"[\d¼-¾⅐-⅞][^\S\n]*\n\s*[-+−–.,/d]?[\d¼-¾⅐-⅞]")
_ALWAYS_A_MARK = re.compile(rf"[{SIGNS}]|\[[{RAISED_DIGITS}]+\]")
_MARK_AT_END = re.compile(rf" ?([{SIGNS}]{{1,4}}|[{RAISED_DIGITS}]{{1,3}}|\[[^\[\]\s]{{1,40}}\])$")


class Roller(NamedTuple):
    """A roll inside a cell: `dice` alone, or that many rolls on the table with `table_id`."""

    dice: str
    table_id: str
    words: str
    column: str = ""


Piece = str | Roller


class GridCell(NamedTuple):
    """A cell's `text` without markup, and the footnote `mark` that followed it, if any."""

    text: str
    span: Span
    mark: str = ""
    style: Style = ""
    is_indented: bool = False
    address: str = ""  # in a spreadsheet
    stacks_numbers: bool = False  # has numbers on separate lines, which must not be joined
    covered_from: Literal["", "left", "above"] = ""  # it is a copy of a merged cell
    respelled: tuple[str, str] = ("", "")  # a number as it is now, and as it was typed
    pieces: tuple[Piece, ...] = ()  # text and rolls, in formats that roll inside cells

    @property
    def typed(self) -> str:
        now, before = self.respelled
        return (before if self.text == now else self.text) + self.mark

    @property
    def is_empty(self) -> bool:
        """Whether it is blank or a dash."""
        return not self.text[-1:].isalnum() and cells.is_empty(cells.plain(self.text))

    def derive(self, text: str) -> "GridCell":
        """A new cell with this text, and this cell's source location."""
        return GridCell(text, self.span, address=self.address)

    def with_mark_apart(self, footnoted: Collection[str]) -> "GridCell":
        """Splits off a final footnote mark. `²` and `[SUM]` count only if they are `footnoted`."""
        found = _MARK_AT_END.search(self.text[-50:])
        if not found or not (_ALWAYS_A_MARK.match(found[1]) or found[1] in footnoted):
            return self
        return self._replace(text=self.text.removesuffix(found[0]), mark=found[1])


def cell_of(words: str, style: Style, span: Span, address: str = "") -> GridCell:
    """A cell from raw text, which may still have its indent and line breaks."""
    text = tidied(words)
    is_indented = bool(text and _INDENT.match(words))
    stacks_numbers = "\n" in words and _STACKED_NUMBERS.search(words) is not None
    return GridCell(text, span, "", style, is_indented, address, stacks_numbers)


def without_indent(text: str) -> str:
    found = _INDENT.match(text)
    return text[found.end() :] if found else text


Row = list[GridCell]


@dataclass(frozen=True)
class Grid:
    """Rows of one width, of which the first is the header. `notes` are printed below the table."""

    rows: list[Row]
    heading: str = ""
    title: str = ""
    notes: tuple[str, ...] = ()
    footnotes: dict[str, str] = field(default_factory=dict)
    is_sideways: bool = False
    comments: tuple[str, ...] = ()
    header_rows: int = 1  # as the format declares them
    id: str = ""  # by which the cells of other tables roll on it
    # Set only by formats that state them:
    name: str = ""
    dice: str = ""

    @property
    def header(self) -> Row:
        return self.rows[0]

    @property
    def body(self) -> list[Row]:
        return self.rows[1:]

    @property
    def corner(self) -> GridCell:
        return self.rows[0][0]

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def all_cells(self) -> Iterator[GridCell]:
        return chain.from_iterable(self.rows)

    def column(self, number: int) -> Row:
        """The cells below a header."""
        return [row[number] for row in self.body]

    def with_rows(self, rows: list[Row]) -> "Grid":
        return replace(self, rows=rows)

    def with_body(self, body: Iterable[Row]) -> "Grid":
        return self.with_rows([self.header, *body])

    def with_columns(self, numbers: Sequence[int]) -> "Grid":
        return self.with_rows([[row[number] for number in numbers] for row in self.rows])

    def with_first(self, number: int) -> "Grid":
        return self.with_columns([number, *(n for n in range(self.width) if n != number)])

    def with_note(self, note: str) -> "Grid":
        return replace(self, notes=(*self.notes, note))

    def with_title(self, words: str) -> "Grid":
        """Sets the title, or adds a note if there is one already."""
        return self.with_note(words) if self.title else replace(self, title=words)

    def transposed(self) -> "Grid":
        rows = [list(column) for column in zip(*self.rows, strict=True)]
        return replace(self, rows=rows, is_sideways=not self.is_sideways)


def filled(row: Row) -> Row:
    return [cell for cell in row if cell.typed]


def originals(row: Row) -> Row:
    """The filled cells that are not copies of a merged cell."""
    return [cell for cell in row if cell.typed and not cell.covered_from]


def texts_of(row: Row) -> list[str]:
    return [cell.text for cell in row]


def squared(rows: list[Row]) -> list[Row]:
    """The rows, each filled up with blank cells to the width of the widest."""
    width = max(map(len, rows))
    return [row + [row[-1].derive("")] * (width - len(row)) for row in rows]
