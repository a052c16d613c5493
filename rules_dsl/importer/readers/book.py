"""What every reader gives."""

from collections.abc import Sequence
from typing import NamedTuple

from rules_dsl.importer.request import DecimalMark
from rules_dsl.syntax.grids.grid import Grid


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
