"""Shares the width of a page or a column among the columns of a table. Lengths are in em."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from rules_dsl.publish.sheet.document import SheetTable, marked

# The width of a text, by the text and whether it is bold.
TextWidths = Mapping[tuple[str, bool], float]

PADDING = 0.42
# Text may wrap in a column of this width, and a word that is any wider may be broken.
_NARROWEST_TEXT = 9.5
_SLACK = 0.02


class Needs(NamedTuple):
    """A column's widths with padding, from the least that will do to the ideal."""

    words: float  # no ordinary word is broken
    readable: float  # only long text wraps
    cells: float  # no cell wraps
    header: float  # nor does the header


class Fitted(NamedTuple):
    """`indent` centres the figures of a column, which line up on the right, under their header."""

    width: float
    indent: float
    wraps: bool
    breaks_words: bool


class Measured(NamedTuple):
    needs: Needs
    widest_cell: float
    widest_word: float


def column_texts(table: SheetTable, number: int) -> set[tuple[str, bool]]:
    """The cells of a column as they are drawn."""
    is_key = table.columns[number].is_key
    cells = (row[number] for row in table.rows)
    return {(marked(cell.text, cell.changed), is_key or cell.changed) for cell in cells}


def measure(table: SheetTable, widths: TextWidths) -> list[Measured]:
    measured = []
    for number, column in enumerate(table.columns):
        texts, header = column_texts(table, number), (column.header, True)
        cell = max(widths[text] for text in texts)
        word = max((widths[text] for text in words_in({*texts, header})), default=0)
        least = min(word, _NARROWEST_TEXT)
        steps = least, min(cell, _NARROWEST_TEXT), cell, widths[header]
        needs = (max(steps[: n + 1]) + 2 * PADDING + _SLACK for n in range(len(steps)))
        measured.append(Measured(Needs(*needs), cell, word))
    return measured


def readable_width(columns: Sequence[Measured]) -> float:
    return sum(column.needs.readable for column in columns)


def panels(table: SheetTable, columns: Sequence[Measured], room: float) -> list[list[int]]:
    """The column numbers of each panel. A table too wide for one repeats its keys in each."""
    if sum(column.needs.words for column in columns) <= room:
        return [list(range(len(columns)))]
    keys = [number for number, column in enumerate(table.columns) if column.is_key]
    if readable_width([columns[key] for key in keys]) > room * 2 / 3:
        keys = keys[:1]
    start = readable_width([columns[key] for key in keys])
    groups: list[list[int]] = []
    taken = room
    for number, column in enumerate(columns):
        if number not in keys:
            if taken + column.needs.readable > room:
                groups.append(list(keys))
                taken = start
            groups[-1].append(number)
            taken += column.needs.readable
    return groups


def fit(columns: Sequence[Measured], room: float, is_grid: bool) -> list[Fitted]:
    widths = _shares([column.needs for column in columns], room, is_grid)
    fitted = []
    for column, width in zip(columns, widths, strict=True):
        inside = width - 2 * PADDING
        indent = max(inside - column.widest_cell - _SLACK, 0) / 2
        wraps, breaks_words = column.widest_cell > inside, column.widest_word > inside
        fitted.append(Fitted(width, indent, wraps, breaks_words))
    return fitted


def _shares(needs: Sequence[Needs], room: float, is_grid: bool) -> list[float]:
    """The widths that meet each column's first need, then its second, while there is room."""
    steps = [[0.0] * len(needs), *map(list, zip(*needs, strict=True))]
    if is_grid:
        first, *rest = steps[-1]
        steps.append([first, *[max(rest)] * len(rest)])
    steps.append([width + room for width in steps[-1]])
    met, unmet = next((low, high) for low, high in pairwise(steps) if sum(high) > room)
    share = (room - sum(met)) / (sum(unmet) - sum(met))
    return [low + share * (high - low) for low, high in zip(met, unmet, strict=True)]


def words_in(texts: set[tuple[str, bool]]) -> set[tuple[str, bool]]:
    return {(word, bold) for text, bold in texts for word in text.split(" ")}
