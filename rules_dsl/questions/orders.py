"""Puts figures in order, and no further than their errors allow."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from rules_dsl.model.balance import Place
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.types import Member
from rules_dsl.probability.precision import TOLERANCE, sure_places


class Measured(NamedTuple):
    """A number, or the rank of a step, and how far it may be off."""

    value: Any
    error: Any = 0

    @property
    def low(self) -> Any:
        return self.value - self.error if self.error else self.value

    @property
    def high(self) -> Any:
        return self.value + self.error if self.error else self.value

    def minus(self, other: "Measured") -> "Measured":
        return Measured(self.value - other.value, self.error + other.error)

    def size(self) -> "Measured":
        return Measured(abs(self.value), self.error)


def measured(figures: ChartFigures, column: int) -> dict[int, Measured]:
    """By row, without the dashes. Decimals lose the digits that could break a true tie."""
    found, precision, show = {}, figures.precision, figures.chart.shows[column]
    scale = 100 if figures.chances[column] else show.unit[1] if show.unit else 1
    for row, cells in enumerate(figures.cells):
        if (cell := cells[column]) is None:
            continue
        if isinstance(cell, Member):
            found[row] = Measured(cell.rank)
        elif precision.sampled:
            margin = figures.margins[row][column]
            found[row] = Measured(cell, inf if margin is None else margin)
        elif precision.in_decimals and figures.margins[row][column]:
            own = Fraction(cell, scale)
            rounded = round(own, sure_places(own) + 1)
            found[row] = Measured(scale * rounded, 2 * TOLERANCE * max(scale, abs(cell)))
        else:
            found[row] = Measured(cell)
    return found


def places_of(some: Sequence[Measured], among: Sequence[Measured]) -> list[Place]:
    """From the highest. One is ahead of another only if their errors leave no doubt."""
    lows, highs = sorted(each.low for each in among), sorted(each.high for each in among)
    places, exact = [], Counter(each.value for each in among if not each.error)
    for each in some:
        best = len(among) - bisect_right(lows, each.high) + 1
        worst = len(among) - bisect_left(highs, each.low)
        places.append(Place(best, worst if each.error else worst - exact[each.value] + 1))
    return places
