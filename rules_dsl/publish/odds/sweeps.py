"""The figures of a sweep as text to line up, as JSON, as CSV and as an SVG graph."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from rules_dsl.model.expressions import Statistic, walk
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.model.types import is_numeric, strip_optional
from rules_dsl.model.writing import write_chance, write_margin
from rules_dsl.probability.precision import TOLERANCE, to_known_places
from rules_dsl.publish.graph import caveat_of, drawn, plot_of
from rules_dsl.publish.json import model_json
from rules_dsl.publish.odds.formats import (
    PICTURE_MARK,
    csv_of,
    csv_text,
    csv_value,
    exact,
    kinds_of,
)
from rules_dsl.runtime import json_form

Json = dict[str, Any]
_FINENESS = 10**12  # exact figures may be too long to compare quickly


def shown_texts(figures: ChartFigures) -> list[str]:
    return [show.span.text.strip() for show in figures.chart.shows]


def texts_of(figures: ChartFigures) -> list[list[str]]:
    return [
        [text_at(figures, row, column) for column in range(len(cells))]
        for row, cells in enumerate(figures.cells)
    ]


def text_at(figures: ChartFigures, row: int, column: int) -> str:
    """The cell as on a sheet, but with two decimals for a chance and any margin of error."""
    if (cell := figures.cells[row][column]) is None:
        return figures.texts[row][column]
    show = figures.chart.shows[column % len(figures.chart.shows)]
    words = write_chance(cell, 2) if figures.chances[column] else figures.texts[row][column]
    if figures.precision.sampled and is_numeric(strip_optional(show.expr.type)):
        words += f" {write_margin(figures.margins[row][column], show.expr.type, show.unit)}"
    return words


def shares(figures: ChartFigures, rows: Sequence[int]) -> list[Fraction]:
    """The first cell of each row as a share of the largest, if all are numbers of 0 or more."""
    if not is_numeric(strip_optional(figures.chart.shows[0].expr.type)):
        return []
    cells = [round((figures.cells[row][0] or 0) * _FINENESS) for row in rows]
    if (longest := max(cells, default=0)) <= 0 or min(cells) < 0:
        return []
    return [Fraction(cell, longest) for cell in cells]


def _scaled(figures: ChartFigures, column: int, cell: Any) -> Any:
    """The cell as data: a chance from 0 to 1, or an amount in the unit that was asked for."""
    show = figures.chart.shows[column % len(figures.chart.shows)]
    if cell is None or not is_numeric(strip_optional(show.expr.type)):
        return cell
    number = Fraction(cell, show.unit[1] if show.unit else 100 if figures.chances[column] else 1)
    return to_known_places(number) if figures.precision.in_decimals else number


def heading(figures: ChartFigures, given: str | None) -> Json:
    """All of a document but its cases."""
    shown = shown_texts(figures)
    return kinds_of([figures.precision]) | {
        "show": shown if shown[1:] else shown[0],
        **({"given": given} if given else {}),
        "over": [loop.name for loop in figures.chart.loops if loop.name],
    }


def cases_in(figures: ChartFigures, row: int) -> list[Json]:
    """With several `show`s, each case is there once for each, and names it."""
    chart, precision, shown, cases = figures.chart, figures.precision, shown_texts(figures), []
    for column, cell in enumerate(figures.cells[row]):
        number, place = divmod(row * len(figures.cells[row]) + column, len(shown))
        pairs, expr = zip(chart.loops, figures.places(number), strict=True), chart.shows[place].expr
        case = {"inputs": model_json({loop.name: loop.values[n] for loop, n in pairs if loop.name})}
        case |= {"show": shown[place]} if shown[1:] else {}
        cell = _scaled(figures, column, cell)
        is_root = any(isinstance(e, Statistic) and e.kind == "deviation" for e in walk(expr))
        if cell is not None and precision.is_exact and is_numeric(strip_optional(expr.type)):
            case |= {} if is_root else {"exact": exact(cell)}
        case["probability" if figures.chances[column] else "value"] = model_json(cell)
        if precision.sampled:
            case["margin"] = json_form(_scaled(figures, column, figures.margins[row][column]))
        elif precision.in_decimals:
            case["tolerance"] = float(TOLERANCE)
        if number in figures.reasons:
            case["reason"] = figures.reasons[number]
        cases.append(case)
    return cases


def as_document(figures: ChartFigures, given: str | None) -> Json:
    cases = [case for row in range(len(figures.cells)) for case in cases_in(figures, row)]
    return heading(figures, given) | {"cases": cases}


def csv_headers(figures: ChartFigures, given: str | None) -> list[str]:
    """Those of the answers. Margins or the tolerance follow on the right."""
    chart, precision, headers = figures.chart, figures.precision, shown_texts(figures)
    if chart.columns:
        headers = [f"{chart.columns.name}={label}" for label in chart.columns.labels]
    if given:
        headers = [f"{header} given {given}" for header in headers]
    if precision.sampled:
        headers += [f"margin of {header}" for header in headers]
    return headers + ["tolerance"] * precision.in_decimals


def csv_cells(figures: ChartFigures, row: int) -> list[Any]:
    def data(cells: Sequence[Any]) -> list[Any]:
        return [
            None if cell is None else csv_value(_scaled(figures, column, cell), show.expr.type)
            for column, (cell, show) in enumerate(zip(cells, figures.chart.by_column, strict=True))
        ]

    errors = data(figures.margins[row]) if figures.precision.sampled else []
    return [*data(figures.cells[row]), *errors, *[float(TOLERANCE)] * figures.precision.in_decimals]


def as_csv(figures: ChartFigures, given: str | None, only: Sequence[int] | None = None) -> str:
    """The grid, as a spreadsheet would chart it, or `only` some of its rows."""
    chart = figures.chart
    down = [loop for loop in (chart.rows, *chart.further) if loop.name]
    rows = [list(map(csv_text, [*(loop.name for loop in down), *csv_headers(figures, given)]))]
    for row in range(len(figures.cells)) if only is None else only:
        places = [row] if chart.columns else figures.places(row)
        keys = (csv_value(o.values[n], o.type) for o, n in zip(down, places, strict=False))
        rows.append([*keys, *csv_cells(figures, row)])
    return csv_of(rows)


def as_svg(figures: ChartFigures, ruleset: Ruleset) -> str:
    """The chart must show numbers."""
    plot = plot_of(figures, ruleset)
    caveat = caveat_of(figures, ruleset)
    plot = plot._replace(notes=(*[f"{caveat}."] * bool(caveat), *figures.breakages()))
    return f"{PICTURE_MARK}\n{drawn(plot, stands_alone=True)}\n"
