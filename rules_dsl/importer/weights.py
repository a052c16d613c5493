"""Reads a column that says how likely each row is."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm

from rules_dsl.basics.diagnostics import listing
from rules_dsl.importer.findings import Findings, brief, how_to
from rules_dsl.importer.foreign_dice import dice_of
from rules_dsl.syntax import tree
from rules_dsl.syntax.grids import spellings
from rules_dsl.syntax.grids.grid import Grid, GridCell
from rules_dsl.syntax.grids.keys import Interval
from rules_dsl.syntax.grids.spellings import is_range, kinds_in, value_of

_CHANCE = re.compile(r"(?:chance|probability|frequency|likelihood|odds)s?\b|%$", re.IGNORECASE)
_WEIGHT = re.compile(r"weight(?:s|ing)?$", re.IGNORECASE)


def _weight(cell: GridCell) -> Fraction | None:
    match spellings.parts(value_of(cell) or ""):
        case (tree.Amount(value=value, unit="" | "%"),) if value > 0 and not is_range(cell.text):
            return Fraction(value)
    return None


def _column_of_weights(grid: Grid) -> int | None:
    """The column of chances. `Weight` counts only if no other column holds figures."""
    figures = [n for n in range(grid.width) if "words" not in kinds_in(grid.column(n))]
    for number in figures if grid.width > len(figures) else ():
        title = grid.header[number].text
        is_titled = _CHANCE.match(title) or (_WEIGHT.match(title) and not figures[1:])
        if is_titled and all(map(_weight, grid.column(number))):
            return number
    return None


def note_weights(grid: Grid, findings: Findings) -> None:
    number = _column_of_weights(grid)
    if number is None or not grid.body[1:]:
        return
    title, how = grid.header[number], how_to("as", "random")
    if _CHANCE.match(title.text) or all(cell.text.isdecimal() for cell in grid.column(number)):
        findings.note(title, f"If {brief(title.text)} says how often each row comes up, {how}.")


def totals_for(weights: list[int]) -> list[Interval]:
    return [Interval(low + 1, high) for low, high in pairwise([0, *accumulate(weights)])]


def under_one_die(grid: Grid, findings: Findings) -> Grid | None:
    """Replaces the weights with totals of one die. Chances that miss 100% leave a gap."""
    number = _column_of_weights(grid)
    if number is None:
        return None
    title, column = grid.header[number], grid.column(number)
    weights = list(filter(None, map(_weight, column)))
    scale = lcm(*(weight.denominator for weight in weights))
    faces = [int(weight * scale) for weight in weights]
    are_percent = "%" in title.text + column[0].text
    are_shares = _CHANCE.match(title.text) and max(weights) < 1
    sides = 100 * scale if are_percent else scale if are_shares else sum(faces)
    dice = dice_of(f"d{sides}") or f"dice(1, {sides})"
    header, *body = grid.with_first(number).rows
    rows = [[title._replace(text=dice), *header[1:]]]
    for (first, *rest), totals in zip(body, totals_for(faces), strict=True):
        rows.append([first._replace(text=str(totals)), *rest])
    chances = listing(list(map(str, faces)), most=len(faces))
    findings.note(title, f"{brief(title.text)} gives the rows chances of {chances} in {sides}.")
    return replace(grid, rows=rows, dice=dice)
