"""The sizes of paper, and the room for type on each. Lengths are in points."""

from typing import NamedTuple

_MM = 72 / 25.4


class Paper(NamedTuple):
    """`margin` is at the top and sides. The `foot` margin is deeper, to hold the footer."""

    width: float
    height: float
    margin: float = 11 * _MM
    foot: float = 16 * _MM
    gutter: float = 6 * _MM

    @property
    def full_width(self) -> float:
        return self.width - 2 * self.margin

    @property
    def column_width(self) -> float:
        return (self.full_width - self.gutter) / 2

    @property
    def column_height(self) -> float:
        return self.height - self.margin - self.foot


PAPERS = {
    "a4": Paper(210 * _MM, 297 * _MM),
    "a5": Paper(148 * _MM, 210 * _MM, 8 * _MM, 15 * _MM, 4 * _MM),
    "letter": Paper(612, 792),
}
