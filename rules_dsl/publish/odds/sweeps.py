"""The figures of a sweep as text to line up, as JSON, as CSV and as an SVG graph."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from rules_dsl.model.expressions import Statistic, walk
from rules_dsl.model.figures import ChartFigures, Sweep
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.model.types import is_numeric, strip_optional
from rules_dsl.model.writing import write_chance, write_margin
from rules_dsl.publish.graph import drawn, plot_of
from rules_dsl.publish.json import model_json
from rules_dsl.publish.odds.formats import PICTURE_MARK, csv_of, csv_text, csv_value, exact
from rules_dsl.runtime import json_form


def shown_text(figures: ChartFigures) -> str:
    return figures.chart.show_span.text.strip()


def texts_of(sweep: Sweep) -> list[list[str]]:
    """The cells as on a sheet, but with two decimals for a chance and any margin of error."""
    figures, chart = sweep.figures, sweep.figures.chart

    def text(row: int, column: int) -> str:
        if (cell := figures.cells[row][column]) is None:
            return figures.texts[row][column]
        words = write_chance(cell, 2) if figures.is_chance else figures.texts[row][column]
        if sweep.sampled:
            words += f" {write_margin(sweep.margins[row][column], chart.show.type, chart.unit)}"
        return words

    return [[text(r, c) for c in range(len(row))] for r, row in enumerate(figures.cells)]


def _scaled(figures: ChartFigures, cell: Any) -> Any:
    """The cell as data: a chance from 0 to 1, or an amount in the unit that was asked for."""
    if cell is not None and figures.chart.unit:
        return Fraction(cell, figures.chart.unit[1])
    return Fraction(cell, 100) if figures.is_chance and cell is not None else cell


def as_document(sweep: Sweep) -> dict[str, Any]:
    figures, chart = sweep.figures, sweep.figures.chart
    is_rounded = any(isinstance(e, Statistic) and e.kind == "deviation" for e in walk(chart.show))
    is_exact = is_numeric(strip_optional(chart.show.type)) and not (sweep.sampled or is_rounded)

    def case(row: int, column: int) -> dict[str, Any]:
        inputs = {chart.rows.name: chart.rows.values[row]} if chart.rows.name else {}
        if chart.columns:
            inputs[chart.columns.name] = chart.columns.values[column]
        cell = _scaled(figures, figures.cells[row][column])
        found = {"inputs": model_json(inputs)}
        if cell is not None and is_exact:
            found["exact"] = exact(cell)
        found["probability" if figures.is_chance else "value"] = model_json(cell)
        if sweep.sampled:
            found["margin"] = json_form(_scaled(figures, sweep.margins[row][column]))
        return found

    cases = [case(r, c) for r, row in enumerate(figures.cells) for c in range(len(row))]
    over = [loop.name for loop in (chart.rows, chart.columns) if loop and loop.name]
    document = {"show": shown_text(figures), "over": over, "cases": cases}
    return {"sampled": sweep.sampled, **document} if sweep.sampled else document


def as_csv(sweep: Sweep) -> str:
    """The grid, as a spreadsheet would chart it. The margins of estimates follow on the right."""
    figures, chart = sweep.figures, sweep.figures.chart
    headers = [shown_text(figures)]
    if chart.columns:
        headers = [f"{chart.columns.name}={label}" for label in chart.columns.labels]
    if sweep.sampled:
        headers += [f"margin of {header}" for header in headers]

    def data(cells: Sequence[Any]) -> list[Any]:
        scaled = (_scaled(figures, cell) for cell in cells)
        return [None if cell is None else csv_value(cell, chart.show.type) for cell in scaled]

    rows = [[csv_text(header) for header in (chart.rows.name, *headers)]]
    for number, value in enumerate(chart.rows.values):
        margins = sweep.margins[number] if sweep.sampled else ()
        rows.append([csv_value(value, chart.rows.type), *data([*figures.cells[number], *margins])])
    return csv_of(rows if chart.rows.name else [row[1:] for row in rows])


def as_svg(sweep: Sweep, ruleset: Ruleset) -> str:
    """The chart must show numbers."""
    plot, chart = plot_of(sweep.figures, ruleset), sweep.figures.chart
    if sweep.sampled:
        margins = [margin for row in sweep.margins for margin in row if margin is not None]
        widest = write_margin(max(margins, default=None), chart.show.type, chart.unit)
        plot = plot._replace(up=f"Estimated {plot.up.lower()}, {widest}")
    return f"{PICTURE_MARK}\n{drawn(plot, stands_alone=True)}\n"
