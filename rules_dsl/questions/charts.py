"""Works out the cells of a chart."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Abandon, Problems, RulesError
from rules_dsl.basics.limits import deep_recursion
from rules_dsl.basics.source import Span
from rules_dsl.model.expressions import Statistic, walk
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.ruleset import Chart, Show
from rules_dsl.model.types import NUMBER, PERCENT, is_numeric, strip_optional
from rules_dsl.model.writing import write, write_chance, write_fixed, write_in
from rules_dsl.probability.budget import Imprecise, TooLarge
from rules_dsl.probability.precision import Near, Precision, sure_places, value_of
from rules_dsl.questions.cases import Cases, is_chance
from rules_dsl.questions.question import Workbench
from rules_dsl.runtime import round_half_away


@contextmanager
def raising(at: Span) -> Iterator[Problems]:
    """For a chart that is asked for by itself: its mistakes and limits raise RulesError."""
    problems = Problems()
    try:
        with deep_recursion():
            yield problems
    except TooLarge as excess:
        raise RulesError([excess.diagnostic(at)]) from None
    except Abandon:
        raise RulesError(problems.in_order()) from None


def chart_figures(
    bench: Workbench,
    problems: Problems,
    chart: Chart,
    seed: int = limits.FIXED_SEED,
    most_work: int | None = None,
) -> ChartFigures:
    """With a `sample`, each case is played from the same seed, within `most_work`.

    A chart that changes figures needs the bench that `bench_for` gives.
    """
    cases, sample = Cases(bench, problems, chart, seed, most_work), chart.sample
    try:
        cases.work_out()
    except Imprecise:
        if not sample:
            raise
        hint = "Show one statistic of a number, or plain arithmetic on several."
        raise problems.report(
            "chart", chart.shows[0].span, "an estimate of this has no margin", hint
        ) from None
    width = len(chart.columns.values) if chart.columns else 1
    starts = range(0, len(cases.found), width)
    found = [[cell for case in cases.found[n : n + width] for cell in case] for n in starts]
    cells = tuple([tuple(map(value_of, row)) for row in found])
    precision = Precision(sampled=cases.fewest) if sample else bench.precision
    writers = {
        show: _writer(show, _cells_of(chart, show, cells), precision) for show in chart.shows
    }
    by_column = [writers[show] for show in chart.by_column]
    texts = tuple([tuple([w(v) for w, v in zip(by_column, row, strict=True)]) for row in cells])
    chances = tuple(map(is_chance, chart.by_column))
    margins = tuple(tuple(map(_margin, row)) for row in found) if not precision.is_exact else ()
    return ChartFigures(chart, chances, cells, texts, precision, margins, cases.reasons)


def _margin(figure: Any) -> Fraction | None:
    if isinstance(figure, Near):
        return None if figure.low is None else figure.margin
    return None if figure is None else Fraction(0)


def _cells_of(chart: Chart, show: Show, cells: Sequence[Sequence[Any]]) -> list[Any]:
    own = [place for place, each in enumerate(chart.by_column) if each is show]
    return [row[place] for row in cells for place in own if row[place] is not None]


def _writer(show: Show, cells: Sequence[Any], precision: Precision) -> Callable[[Any], str]:
    """Gives the text of a cell, with as many decimals as the others of its `show`."""
    statistics = [part.kind for part in walk(show.expr) if isinstance(part, Statistic)]
    type, unit, shows_a_chance = strip_optional(show.expr.type), show.unit, is_chance(show)
    is_rounded = is_numeric(type) and bool(set(statistics) - {"median"})
    may_be_a_chance = "chance" in statistics and type is PERCENT and not unit
    places, size = 0, unit[1] if unit else 1
    if is_rounded and not shows_a_chance:
        shown = [Fraction(cell, size) for cell in cells]
        places = 2 if precision.sampled else _places(shown)
        if precision.in_decimals:
            places = min([places, *(max(sure_places(each), 0) for each in shown)])

    def text(value: Any) -> str:
        if value is None:
            return "–"
        if shows_a_chance or (may_be_a_chance and 0 <= value <= 100):
            return write_chance(value)
        if is_rounded:
            if precision.in_decimals:
                value = size * round(own := Fraction(value, size), sure_places(own))
            return write_fixed(value, NUMBER if unit else type, places, unit)
        return write_in(value, unit) if unit else write(value, type)

    return text


def _places(cells: Sequence[Any]) -> int:
    """The decimals that the most precise cell needs, so that `3.20` stands below `6.74`."""
    hundredths = [round_half_away(100 * cell) for cell in cells]
    return 2 if any(n % 10 for n in hundredths) else 1 if any(n % 100 for n in hundredths) else 0
