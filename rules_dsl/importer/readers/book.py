"""`Book`, the result of every reader, and the blocks of text from which `chapter` builds one."""

from collections.abc import Sequence
from typing import NamedTuple

from rules_dsl.importer.request import DecimalMark
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row


class Section(NamedTuple):
    heading: str
    grids: list[Grid]


class Book(NamedTuple):
    """`prose` may say how units compare. `decimal` is set if the file itself shows its mark."""

    sections: list[Section]
    title: str = ""
    prose: Sequence[str] = ()
    decimal: DecimalMark | None = None

    @property
    def grids(self) -> list[Grid]:
        return [grid for section in self.sections for grid in section.grids]


class Heading(NamedTuple):
    cell: GridCell
    level: int


class Paragraph(NamedTuple):
    """`marker` is the bullet or the number of an item. The lines inside an item are indented."""

    lines: Row
    marker: str = ""


Block = Heading | Paragraph | Grid


def paragraph(lines: Row, marker: str, depth: int) -> Paragraph:
    """A paragraph inside `depth` lists. The items of an inner list become lines of the outer."""
    if not depth or (marker and depth == 1):
        return Paragraph([line._replace(is_indented=False) for line in lines], marker)
    number = f"{marker}. " if marker.isdecimal() else ""
    lines = [lines[0]._replace(text=number + lines[0].text), *lines[1:]]
    return Paragraph([line._replace(is_indented=True) for line in lines])
