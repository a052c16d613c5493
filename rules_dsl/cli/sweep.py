"""`rules odds --show` and `--over`: figures, alone or as one or two things vary."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from rules_dsl.basics.width import display_width, padded
from rules_dsl.cli.bars import bar_of
from rules_dsl.cli.calls import warn_of_early_end
from rules_dsl.cli.game import checking_options
from rules_dsl.cli.pictures import save_picture
from rules_dsl.cli.terminal import paint, progress, show, show_json
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.overrides import Figure
from rules_dsl.model.ruleset import Rule, Ruleset, outputs_of, unfit_for_a_graph
from rules_dsl.model.types import FLAG, is_numeric, strip_optional
from rules_dsl.prose import capitalised
from rules_dsl.publish.odds import sweeps as formats
from rules_dsl.publish.odds.sweeps import shown_texts, texts_of
from rules_dsl.questions.aims import TypedAim
from rules_dsl.questions.reports import Asking
from rules_dsl.questions.sweeps import Sweep

_Found = TypeVar("_Found")


class Asked(NamedTuple):
    """A call and its options. `fixed` are the figures that `--set` has changed."""

    ruleset: Ruleset
    rule: Rule
    inputs: Mapping[str, str]
    rolled: Mapping[str, Any]
    fixed: Sequence[Figure]
    over: Sequence[str]
    shown: Sequence[str]
    given: str | None
    asking: Asking
    as_json: bool
    to_csv: bool
    aim: TypedAim | None

    def sweep(self, shows: Sequence[str], **options: Any) -> Sweep:
        call = self.ruleset, self.rule, self.inputs
        sweep = Sweep(*call, self.over, shows, self.rolled, self.given, aim=self.aim, **options)
        for loop in (loop for loop in sweep.chart.loops if loop.changes):
            if any(map(loop.changes[0][0].figure.overlaps, self.fixed)):
                raise click.UsageError(f"`{loop.name}` varies with --over, so leave out its --set.")
        return sweep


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


def chart(asked: Asked, svg: Path | None) -> None:
    with checking_options():
        sweep = asked.sweep(asked.shown)
    if svg and (fault := unfit_for_a_graph(sweep.chart.shows)):
        message = f"{capitalised(fault[1])}: `{fault[0].text}`."
        raise click.UsageError(f"{message} Show `chance(…)` of it, or leave out --svg.")
    figures = work_out(asked, sweep.figures)
    if svg:
        save_picture(svg, formats.as_svg(figures, asked.ruleset))
    show_figures(
        asked,
        figures,
        partial(formats.as_document, figures, asked.given),
        partial(formats.as_csv, figures, asked.given),
        partial(_show_chart, figures),
    )


def work_out(asked: Asked, work: Callable[[Asking], _Found]) -> _Found:
    with progress(asked.rule.head.name) as tell:
        return work(asked.asking._replace(progress=tell))


def show_figures(
    asked: Asked,
    figures: ChartFigures,
    as_json: Callable[[], object],
    as_csv: Callable[[], str],
    for_people: Callable[[], None],
) -> None:
    if asked.asking.sample:
        warn_of_early_end(figures.precision.sampled or 0, asked.asking.sample)
    if asked.as_json:
        show_json(as_json())
    elif asked.to_csv:
        click.echo(as_csv(), nl=False)
    else:
        chart, headings = figures.chart, [f"Given {asked.given}."] if asked.given else []
        if not figures.precision.is_exact:
            each = " for each figure" * bool(chart.rows.name or chart.rows.changes)
            headings.insert(0, f"{figures.precision.words(each)}.")
        if headings:
            show("\n".join([*headings, ""]))
        for_people()


def _show_chart(figures: ChartFigures) -> None:
    if figures.chart.rows.name:
        _show_grid(figures)
    else:
        widest = max(map(display_width, shown := shown_texts(figures)))
        for words, text in zip(shown, texts_of(figures)[0], strict=True):
            show(f"{paint(words, 'message')}{' ' * (widest - display_width(words))}  {text}")
    remarks = figures.breakages()
    if figures.has_other_dashes:
        hint = '--show "chance(refused)" tells how often'
        dash = "Any other dash" if remarks else "A dash"
        remarks.append(paint(f"{dash} has no value, or may be refused: {hint}.", "faint"))
    if remarks:
        show("\n".join(["", *remarks]))


def _show_grid(figures: ChartFigures) -> None:
    chart = figures.chart
    corner, headers = chart.rows.name, shown_texts(figures)
    if chart.columns:
        show(paint(headers[0], "message"))
        corner, headers = f"{corner} \\ {chart.columns.name}", list(chart.columns.labels)
    rows = [[label, *row] for label, row in zip(chart.rows.labels, texts_of(figures), strict=True)]
    is_right = [is_numeric(chart.rows.type)]
    is_right += [is_numeric(strip_optional(each.expr.type)) for each in chart.by_column]
    is_one_column = not (chart.shows[1:] or chart.columns)
    bars = formats.shares(figures, range(len(rows))) if is_one_column else []
    show_table([corner, *headers], is_right, rows, bars, "faint" if chart.columns else "message")


def show_table(
    headers: Sequence[str],
    is_right: Sequence[bool],
    rows: Sequence[Sequence[str]],
    bars: Sequence[Fraction],
    header_style: str,
) -> None:
    widths = [max(map(display_width, column)) for column in zip(headers, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        parts = zip(cells, widths, is_right, strict=True)
        return "  ".join(
            padded(c, width, "right" if right else "left") for c, width, right in parts
        )

    show(paint(line(headers).rstrip(), header_style))
    for row, bar in zip_longest(rows, bars):
        show(f"{line(row)}  {bar_of(bar) if bar else ''}".rstrip())
