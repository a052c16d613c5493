"""Turns a ruleset's tables and charts into the tables of a document."""

import re
from collections.abc import Iterable
from typing import Any

from rules_dsl.basics.width import Alignment
from rules_dsl.model import types
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.ruleset import Printed, PrintedCell, Ruleset, Show
from rules_dsl.model.types import Type, is_numeric, strip_optional
from rules_dsl.model.writing import spoken
from rules_dsl.prose import TableName, capitalised, term, words
from rules_dsl.publish.graph import column_names
from rules_dsl.publish.sheet import document as sheet
from rules_dsl.publish.sheet.document import DASH, SheetCell, SheetColumn, SheetTable
from rules_dsl.publish.sheet.house import marks_of
from rules_dsl.runtime import grouped

_SHADES = 5
_AMOUNT = re.compile(r"[-+−]?[\d,.]+ ?[^\W\d]*%?|[-–]")
_OPEN_MODIFIER = re.compile(r"((?:.* )?[-+−]\d[\d.,]*%?) ?\+")
_SHORT = 12  # in characters: the longest cell that is centred in a sideways table
_NAME = re.compile(r"[^\W_]+(_[^\W_]+)+")


def printed_table(printed: Printed, ruleset: Ruleset) -> SheetTable:
    """A table as its author laid it out, with formulas in words."""
    table = upright_table(printed, ruleset)
    return turned(table) if printed.is_sideways else table


def turned(table: SheetTable) -> SheetTable:
    """The table with its headers down the first column."""
    corner, *sides = table.columns
    columns = [SheetColumn(table.across or corner.header, is_key=True)]
    for top, *cells in table.rows:
        is_short = all(len(cell.text) <= _SHORT for cell in cells)
        header = sheet.marked(top.text, top.changed)
        columns.append(SheetColumn(header, "center" if is_short else "left"))
    rows = tuple(
        (SheetCell(side.header), *(row[number] for row in table.rows))
        for number, side in enumerate(sides, 1)
    )
    if not rows:
        return table
    return SheetTable(tuple(columns), rows, corner.header if table.across else "", is_turned=True)


def upright_table(printed: Printed, ruleset: Ruleset) -> SheetTable:
    """The table with its headers along the top. A form with only headers gets a row to fill in."""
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
        columns.append(SheetColumn(header if is_value else _header(header), align, is_key[number]))
    rows = tuple(
        tuple(_cell(*cell, ruleset) for cell in zip(row, printed.types, is_key, strict=True))
        for row in printed.rows
    )
    return SheetTable(tuple(columns), rows or ((SheetCell(""),) * len(columns),), _header(across))


def chart_table(figures: ChartFigures, ruleset: Ruleset) -> SheetTable:
    chart = figures.chart
    key_align = _alignment(chart.rows.type, True, chart.rows.labels)
    key = SheetColumn(capitalised(term(chart.rows.name, ruleset)), key_align, is_key=True)
    columns = [key]
    for place, header in enumerate(column_names(figures, ruleset)):
        texts, type = (row[place] for row in figures.texts), chart.by_column[place].expr.type
        texts = (text for row in figures.texts for text in row) if chart.columns else texts
        columns.append(SheetColumn(header, _alignment(type, False, texts)))
    shows = chart.by_column

    def cell(value: Any, text: str, show: Show, is_chance: bool) -> SheetCell:
        if value is None:
            return SheetCell(DASH)
        shade = max(1, min(_SHADES, int(value * _SHADES // 100) + 1)) if is_chance else 0
        is_amount = is_numeric(strip_optional(show.expr.type))
        return SheetCell(grouped(text) if is_amount else text, shade=shade)

    rows = tuple(
        (SheetCell(label), *map(cell, values, texts, shows, figures.chances))
        for label, values, texts in zip(
            chart.rows.labels, figures.cells, figures.texts, strict=True
        )
    )
    across = capitalised(term(chart.columns.name, ruleset)) if chart.columns else ""
    return SheetTable(tuple(columns), rows, across)


def _cell(cell: PrintedCell, type: Type, is_key: bool, ruleset: Ruleset) -> SheetCell:
    changed = cell in marks_of(ruleset)
    if cell.formula:
        said = words(cell.formula, ruleset)
        links = sheet.sentence(word if isinstance(word, TableName) else str(word) for word in said)
        has_links = any(phrase.styles for phrase in links)
        return SheetCell(sheet.plain(links), changed, phrases=links if has_links else ())
    if _is_words(type):
        return SheetCell(cell.text, changed)
    if isinstance(type, types.Maybe) and not is_key and cell.text.lower() in ("none", "-"):
        return SheetCell(DASH, changed)
    if found := _OPEN_MODIFIER.fullmatch(cell.text):
        return SheetCell(f"{found[1]} or more", changed)
    is_amount = cell.is_computed and is_numeric(strip_optional(type))
    return SheetCell(grouped(cell.text) if is_amount else cell.text, changed)


def _is_words(type: Type) -> bool:
    type = strip_optional(type)
    return type in (types.TEXT, types.BRACES) or isinstance(type, types.Named | types.Record)


def _header(typed: str) -> str:
    """A header that was typed as a name, such as `top_gear`, is set as words."""
    return capitalised(spoken(typed)) if _NAME.fullmatch(typed) and typed.islower() else typed


def _alignment(type: Type, is_key: bool, texts: Iterable[str]) -> Alignment:
    """Amounts line up on their last digit. Ranges, flags and dice with pips have no such place."""
    type = strip_optional(type)
    if _is_words(type) or isinstance(type, types.CollectionOf):
        return "left"
    if is_key or type is types.CODE:
        return "right" if all(map(_AMOUNT.fullmatch, texts)) else "center"
    return "right" if is_numeric(type) else "center"
