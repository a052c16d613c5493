"""Finds the conversion rates that a chapter states for its own units, such as its coins."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise

from rules_dsl.importer.measures import Rate
from rules_dsl.runtime import parse_number
from rules_dsl.syntax.grids.grid import Grid, filled
from rules_dsl.syntax.grids.spellings import value_in

_AMOUNT = r"[1-9]\d{0,2}(?:,?\d{3}){0,2} ?[^\W\d]{1,12}"
# `1 gp = 10 sp`, but neither `1 in 6 = 2 hits` nor `1 gp = 10 silver pieces`.
_EQUATION = re.compile(rf"(?<![\w.,/])(?<!\w ){_AMOUNT}(?: ?= ?{_AMOUNT})+(?! ?\w)")
_LONGEST_LINE, _MOST_RATES = 500, 200


def rates_in(lines: Iterable[str], grids: Iterable[Grid]) -> list[Rate]:
    rates = [rate for grid in grids for rate in _of_exchange_table(grid)]
    for line in (line for line in lines if "=" in line and len(line) <= _LONGEST_LINE):
        for equation in _EQUATION.findall(line):
            sides = filter(None, (parse_number(side.strip()) for side in equation.split("=")))
            rates += [Rate(a[1], Fraction(b[0], a[0]), b[1]) for a, b in pairwise(sides)]
    return rates[:_MOST_RATES]


def _of_exchange_table(grid: Grid) -> Iterator[Rate]:
    """The rates of a table with the same units on both axes, and 1 along its diagonal."""
    grid = grid.with_rows(list(filter(filled, grid.rows)) or grid.rows)
    if not 2 < grid.width == len(grid.rows):
        return
    units, worths = [], []
    for number, (top, row) in enumerate(zip(grid.header[1:], grid.body, strict=True), 1):
        named = [w for w in re.findall(r"[^\W\d]+", row[0].text) if w.lower() == top.text.lower()]
        worth = parse_number(value_in(row[1].text) or "")
        if not named or row[number].text != "1" or not worth or worth[1] or worth[0] <= 0:
            return
        units.append(named[0])
        worths.append(Fraction(worth[0]))
    yield from (Rate(unit, worth, units[0]) for unit, worth in zip(units, worths, strict=True))
