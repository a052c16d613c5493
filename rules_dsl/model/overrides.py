"""A figure of a game, which is a value or one cell, and a change to it."""

from dataclasses import field
from typing import Any, Literal, NamedTuple

from rules_dsl.basics.nodes import term
from rules_dsl.model.types import Type, Unit

Edge = Literal["", "lowest", "highest"]


@term
class Figure:
    """`row` counts the members of a set or the answers of a table. A value has no `column`.

    `value` is `...` where a formula of the table's inputs stands. An amount was typed in `unit`.
    """

    declaration: str
    row: int
    column: str
    edge: Edge
    name: str = field(compare=False)
    type: Type = field(compare=False)
    value: Any = field(compare=False)
    unit: Unit | None = field(default=None, compare=False)

    def overlaps(self, other: "Figure") -> bool:
        """Whether both are the same, or one is an edge of the other."""
        here, there = ((f.declaration, f.row, f.column) for f in (self, other))
        return here == there and {self.edge, other.edge} != {"lowest", "highest"}


class Override(NamedTuple):
    """The figure's new `value` or, if that is `...`, what was `typed` for it.

    `origin` is what messages give in place of a file's name.
    """

    figure: Figure
    value: Any
    origin: str
    typed: str = ""
