"""A declaration whose cells are read, but which has no name or text yet."""

from dataclasses import dataclass, field
from typing import Literal

from rules_dsl.importer.request import Kind
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row


@dataclass
class DraftColumn:
    """`texts` are the cells as a rule file spells them. `stated` is a type that the header gave."""

    header: GridCell
    title: str
    cells: Row
    texts: list[str]
    holds: Literal["keys", "values", "text"]
    stated: str = ""
    rolls: bool = False  # the pieces of its cells become braces

    def keep_as_text(self) -> None:
        self.title, self.stated = self.header.text, ""
        self.texts, self.holds = [cell.typed for cell in self.cells], "text"


def text_column(header: GridCell, cells: Row) -> DraftColumn:
    return DraftColumn(header, header.text, cells, [cell.typed for cell in cells], "text")


@dataclass
class Input:
    """An input of a table. If it has `members`, a choice of them is declared as its type."""

    name: str
    type: str = ""
    members: tuple[str, ...] = ()


@dataclass(eq=False)
class Draft:
    """`names` are candidates for its name, best first. A grid has two inputs and one key column."""

    kind: Kind
    grid: Grid
    columns: list[DraftColumn]
    names: list[str]
    inputs: list[Input] = field(default_factory=list)
    needs_otherwise: bool = False
    is_grid: bool = False
