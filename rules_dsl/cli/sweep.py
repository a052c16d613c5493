"""`rules odds --show` and `--over`: one figure, alone or as one or two inputs vary."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import Any

import click

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.width import display_width
from rules_dsl.cli.bars import bar_of
from rules_dsl.cli.calls import warn_of_early_end
from rules_dsl.cli.terminal import paint, progress, sampling_progress, show, show_diagnostics
from rules_dsl.execute.engine import Engine
from rules_dsl.model.figures import ChartFigures, Sweep
from rules_dsl.model.ruleset import Chart, Rule
from rules_dsl.model.types import FLAG, is_numeric
from rules_dsl.publish.odds.bars import sample_words
from rules_dsl.publish.odds.sweeps import shown_text, texts_of
from rules_dsl.questions.outputs import outputs_of
from rules_dsl.questions.sampling import sampled_chart
from rules_dsl.questions.sweeps import chart_of, exact_figures

_FINENESS = 10**12  # exact figures may be too long to compare quickly


def figure_of(rule: Rule, outputs: Sequence[str]) -> str:
    """What to show where `--show` does not say: the chance or the mean of the one `--of`."""
    figures = {
        name: f"chance({name})" if expr.type is FLAG else f"average({name})"
        for name, expr in outputs_of(rule).items()
        if expr.type is FLAG or is_numeric(expr.type)
    }
    if len(outputs) == 1 and outputs[0] in figures:
        return figures[outputs[0]]
    example = next(reversed(figures.values()), "chance(…)")
    if len(outputs) == 1:
        example = f"chance({outputs[0]} is …)"
    raise click.UsageError(f'--over needs one figure to show. Add it, as in --show "{example}".')


def checked_chart(
    engine: Engine,
    rule: Rule,
    inputs: Mapping[str, Any],
    over: Sequence[str],
    shown: str,
    rolled: Mapping[str, Any],
) -> Chart:
    """The chart for these options. A mistake in them is a usage error."""
    try:
        return chart_of(engine, rule, inputs, over, shown, rolled)
    except RulesError as error:
        show_diagnostics(error.diagnostics)
        raise SystemExit(2) from None


def worked_out(engine: Engine, chart: Chart, sample: int | None, seed: int | None) -> Sweep:
    name = chart.runs[0].call.name
    if not sample:
        with progress(name) as tell_steps:
            return Sweep(exact_figures(engine, chart, tell_steps))
    cases = len(chart.rows.values) * (len(chart.columns.values) if chart.columns else 1)
    with sampling_progress(name, sample * cases) as tell:
        sweep, fewest = sampled_chart(engine, chart, Random(seed), sample, tell)
    warn_of_early_end(fewest, sample)
    return sweep


def show_sweep(sweep: Sweep) -> None:
    figures, chart = sweep.figures, sweep.figures.chart
    if sweep.sampled:
        scope = " for each figure" if chart.rows.name else ""
        show(f"{sample_words(sweep.sampled, scope)}.\n")
    if chart.rows.name:
        _show_grid(sweep)
    else:
        show(f"{paint(shown_text(figures), 'message')}  {texts_of(sweep)[0][0]}")
    if any(cell is None for row in figures.cells for cell in row):
        hint = '--show "chance(refused)" tells how often'
        show(paint(f"\nA dash has no value, or may be refused: {hint}.", "faint"))


def _show_grid(sweep: Sweep) -> None:
    figures, chart = sweep.figures, sweep.figures.chart
    corner, headers = chart.rows.name, [shown_text(figures)]
    if chart.columns:
        show(paint(shown_text(figures), "message"))
        corner, headers = f"{corner} \\ {chart.columns.name}", list(chart.columns.labels)
    rows = [[label, *row] for label, row in zip(chart.rows.labels, texts_of(sweep), strict=True)]
    widths = [
        max(map(display_width, column)) for column in zip([corner, *headers], *rows, strict=True)
    ]
    to_the_right = [is_numeric(chart.rows.type), *(chart.is_graph for _ in headers)]

    def line(cells: Sequence[str]) -> str:
        gaps = (" " * (width - display_width(c)) for width, c in zip(widths, cells, strict=True))
        parts = zip(cells, gaps, to_the_right, strict=True)
        return "  ".join(gap + cell if is_right else cell + gap for cell, gap, is_right in parts)

    show(paint(line([corner, *headers]).rstrip(), "faint" if chart.columns else "message"))
    for row, bar in zip(rows, _bars(figures), strict=True):
        show(f"{line(row)}  {bar}".rstrip())


def _bars(figures: ChartFigures) -> list[str]:
    """The bar beside each row, if the sweep is one column of numbers that are not negative."""
    if figures.chart.columns or not figures.chart.is_graph:
        return [""] * len(figures.cells)
    cells = [round((row[0] or 0) * _FINENESS) for row in figures.cells]
    if (longest := max(cells)) <= 0 or min(cells) < 0:
        return [""] * len(cells)
    return [bar_of(Fraction(cell, longest)) for cell in cells]
