"""Turns a ruleset's tables and charts into the tables of a document."""

import re
from collections.abc import Iterable
from typing import Any

from rules_dsl.backends.sheet.document import DASH, Cell, Column, Table
from rules_dsl.backends.sheet.house import marks_of
from rules_dsl.backends.words import capitalised, phrase, term
from rules_dsl.basics.width import Alignment
from rules_dsl.model.expressions import Field, Statistic
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.ruleset import Printed, PrintedCell, Ruleset
from rules_dsl.model.types import CODE, TEXT, Maybe, Named, SetOf, Type, is_numeric, present
from rules_dsl.model.writing import spoken

_SHADES = 5
_AMOUNT = re.compile(r"[-+−]?[\d,.]+ ?[^\W\d]*%?|[-–]")
_NAME = re.compile(r"[^\W_]+(_[^\W_]+)+")


def printed_table(printed: Printed, ruleset: Ruleset) -> Table:
    """A table as its author laid it out, with formulas in words."""
    headers, across = list(printed.headers), ""
    if printed.is_grid:
        headers[0], _, across = (side.strip() for side in headers[0].partition("\\"))
    is_key = [number in printed.keys for number in range(len(headers))]
    columns = []
    for number, (header, type) in enumerate(zip(headers, printed.types, strict=True)):
        cells = [row[number] for row in printed.rows]
        align = _alignment(type, is_key[number], (cell.text for cell in cells))
        align = "left" if any(cell.formula for cell in cells) else align
        is_value = printed.is_grid and number > 0
        columns.append(Column(header if is_value else _header(header), align, is_key[number]))
    may_be_none = [
        not key
        and isinstance(type, Maybe)
        and not isinstance(type.inner, Named)
        and type.inner is not TEXT
        for key, type in zip(is_key, printed.types, strict=True)
    ]
    rows = tuple(
        tuple(_cell(cell, none, ruleset) for cell, none in zip(row, may_be_none, strict=True))
        for row in printed.rows
    )
    return Table(tuple(columns), rows, _header(across))


def chart_table(figures: ChartFigures, ruleset: Ruleset) -> Table:
    chart = figures.chart
    key = Column(
        capitalised(term(chart.rows.name, ruleset)),
        _alignment(chart.rows.type, True, chart.rows.labels),
        True,
    )
    headers = chart.columns.labels if chart.columns else (_shown(figures, ruleset),)
    align = _alignment(chart.show.type, False, (text for row in figures.texts for text in row))
    rows = tuple(
        (
            Cell(label),
            *(
                Cell(
                    DASH if value is None else text, shade=_shade(value) if figures.is_chance else 0
                )
                for value, text in zip(values, texts, strict=True)
            ),
        )
        for label, values, texts in zip(
            chart.rows.labels, figures.cells, figures.texts, strict=True
        )
    )
    across = capitalised(term(chart.columns.name, ruleset)) if chart.columns else ""
    return Table((key, *(Column(header, align) for header in headers)), rows, across)


def _cell(cell: PrintedCell, may_be_none: bool, ruleset: Ruleset) -> Cell:
    changed = cell in marks_of(ruleset)
    if cell.formula:
        return Cell(phrase(cell.formula, ruleset), changed)
    is_none = may_be_none and cell.text.lower() in ("none", "-")
    return Cell(DASH if is_none else cell.text, changed)


def _header(typed: str) -> str:
    """A header that was typed as a name, such as `top_gear`, is set as words."""
    return capitalised(spoken(typed)) if _NAME.fullmatch(typed) and typed.islower() else typed


def _alignment(type: Type, is_key: bool, texts: Iterable[str]) -> Alignment:
    """Amounts line up on their last digit. Ranges, flags and dice with pips have no such place."""
    type = present(type)
    if type is TEXT or isinstance(type, Named | SetOf):
        return "left"
    if is_key or type is CODE:
        return "right" if all(map(_AMOUNT.fullmatch, texts)) else "center"
    return "right" if is_numeric(type) else "center"


def _shown(figures: ChartFigures, ruleset: Ruleset) -> str:
    """The header of a chart's only column."""
    show = figures.chart.show
    if isinstance(show, Statistic):
        return capitalised(show.kind)
    return capitalised(phrase(show, ruleset)) if isinstance(show, Field) else "Result"


def _shade(points: Any) -> int:
    return 0 if points is None else max(1, min(_SHADES, int(points * _SHADES // 100) + 1))
