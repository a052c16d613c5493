"""Works out the cells of a chart."""

from fractions import Fraction
from itertools import product
from typing import Any

from rules_dsl.basics.diagnostics import Problems
from rules_dsl.model.expressions import Const, Expr, Statistic, operands_of, walk
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.ruleset import Chart
from rules_dsl.model.types import NUMBER, PERCENT, Unit, is_numeric, strip_optional
from rules_dsl.model.writing import write, write_chance, write_fixed, write_in
from rules_dsl.questions.question import Line, NeverHolds, WasRefused, Workbench
from rules_dsl.runtime import Number, round_half_away


def chart_figures(bench: Workbench, problems: Problems, chart: Chart) -> ChartFigures:
    engine, loops = bench.engine, [chart.rows, *filter(None, [chart.columns])]
    line = Line(bench, chart.show_span, {o.name: o.type for o in loops}, chart.runs, chart.show)
    down, *across = ([engine.from_model(v, loop.type) for v in loop.values] for loop in loops)

    def cell(*case: Any) -> Any:
        try:
            figures = line.figures(case)
            if isinstance(chart.show, Statistic):
                return engine.to_model(figures[0], chart.show.type)
            weights = line.question.unrefused([*case, *figures]).weights
        except (WasRefused, NeverHolds):
            return None
        if len(weights) > 1:
            message = "this depends on how the dice fall, and a cell holds one value"
            hint = "Show `chance(…)` or `average(…)` of it, or supply the dice with `rolled`."
            raise problems.report("chart", chart.show_span, message, hint)
        return engine.to_model(next(iter(weights))[0], chart.show.type)

    with bench.calculation.charging:
        cells = tuple([tuple([cell(row, *each) for each in product(*across)]) for row in down])
    is_mean = _has_a_mean(chart.show)
    if chart.unit:
        return ChartFigures(chart, False, cells, _in_unit(cells, chart.unit, is_mean))
    is_chance = _is_chance(chart.show)
    places = (
        _places(cells)
        if is_mean and not is_chance and is_numeric(strip_optional(chart.show.type))
        else 0
    )
    texts = tuple(tuple([_text(v, chart.show, is_chance, places) for v in row]) for row in cells)
    return ChartFigures(chart, is_chance, cells, texts)


def _in_unit(
    cells: tuple[tuple[Any, ...], ...], unit: Unit, is_mean: bool
) -> tuple[tuple[str, ...], ...]:
    _, size = unit
    places = _places(tuple(tuple(Fraction(v, size) for v in row if v is not None) for row in cells))

    def text(value: Number | None) -> str:
        if value is None:
            return "–"
        return write_fixed(value, NUMBER, places, unit) if is_mean else write_in(value, unit)

    return tuple(tuple(map(text, row)) for row in cells)


def _is_chance(shown: Expr) -> bool:
    """Whether the cells are chances: `chance(…)`, what is left of 100%, or a choice of those."""
    if arms := operands_of(shown, "if")[1:]:
        return any(map(_is_chance, arms)) and all(
            _is_chance(a) or isinstance(a, Const) for a in arms
        )
    if sides := operands_of(shown, "-"):
        return isinstance(sides[0], Const) and sides[0].value == 100 and _is_chance(sides[1])
    return isinstance(shown, Statistic) and shown.kind == "chance"


def _has_a_mean(shown: Expr) -> bool:
    return any(isinstance(part, Statistic) and part.kind != "median" for part in walk(shown))


def _text(value: Any, shown: Expr, is_chance: bool, places: int) -> str:
    if value is None:
        return "–"
    if is_chance:
        return write_chance(value)
    type = strip_optional(shown.type)
    if is_numeric(type) and _has_a_mean(shown):
        has_chance = any(isinstance(p, Statistic) and p.kind == "chance" for p in walk(shown))
        if has_chance and type is PERCENT and 0 <= value <= 100:
            return write_chance(value)
        return write_fixed(value, type, places)
    return write(value, type)


def _places(cells: tuple[tuple[Any, ...], ...]) -> int:
    """The decimals that the most precise cell needs, so that `3.20` stands below `6.74`."""
    hundredths = [round_half_away(100 * cell) for row in cells for cell in row if cell is not None]
    return 2 if any(n % 10 for n in hundredths) else 1 if any(n % 100 for n in hundredths) else 0
