"""`rules odds`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.cli.bars import show_in_full, show_overview
from rules_dsl.cli.calls import (
    find_callee,
    pick,
    read_inputs,
    read_rolled,
    rolled_option,
    seed_option,
    warn_of_surprises,
    without_dice,
)
from rules_dsl.cli.reports import exact_report, sampled_report
from rules_dsl.cli.terminal import json_option, paint, show, show_json, show_refusal
from rules_dsl.execute.engine import Engine
from rules_dsl.model.inputs import gathered, meant, settable
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.types import describe, is_pool
from rules_dsl.model.writing import title_of
from rules_dsl.project.cache import cached_ruleset
from rules_dsl.project.files import file_problem
from rules_dsl.project.outputs import is_picture
from rules_dsl.project.saving import save
from rules_dsl.publish.odds import formats as odds_formats
from rules_dsl.publish.odds.bars import sample_words
from rules_dsl.publish.odds.formats import Report
from rules_dsl.questions.outputs import outputs_of


class _Asked(NamedTuple):
    """A call, and the options that hold with and without `--over`."""

    engine: Engine
    rule: Rule
    inputs: Mapping[str, str]
    rolled: Mapping[str, Any]
    outputs: Sequence[str]
    sample: int | None
    seed: int | None
    as_json: bool
    to_csv: bool
    svg: Path | None


@click.command("odds")
@click.argument("file")
@click.argument("rule")
@click.argument("inputs", nargs=-1, metavar="[NAME=VALUE]...")
@rolled_option
@click.option("--of", "outputs", multiple=True, metavar="OUTPUT", help="Only this output.")
@click.option(
    "--over",
    multiple=True,
    metavar="NAME=VALUES",
    help="Vary an input, as in skill=0..5 or wall=Rough,Icy. A second one gives the columns.",
)
@click.option(
    "--show", "shown", metavar="FIGURE", help='Show one figure, such as "chance(success)".'
)
@click.option(
    "--sample",
    type=click.IntRange(1, limits.SAMPLE),
    metavar="N",
    help="Estimate the odds by playing so many calls.",
)
@seed_option
@json_option
@click.option("--csv", "to_csv", is_flag=True, help="Print the result as CSV.")
@click.option(
    "--svg",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Also draw the bars, or the graph of --over, into a picture.",
)
def command(
    file: str,
    rule: str,
    inputs: tuple[str, ...],
    rolled: tuple[str, ...],
    outputs: tuple[str, ...],
    over: tuple[str, ...],
    shown: str | None,
    sample: int | None,
    seed: int | None,
    as_json: bool,
    to_csv: bool,
    svg: Path | None,
) -> None:
    """Show the exact chances of a rule's outputs.

    FILE is a rule file, or the name of one in rulesets/ or among those that ship.

    \b
    Example:
      rules odds my_game attack skill=3 --of damage --svg damage.svg
      rules odds my_game attack --over skill=0..5 --show "chance(damage > 0)"
    """
    if as_json and to_csv:
        raise click.UsageError("Only one of --json and --csv can be printed. Choose one.")
    if seed is not None and not sample:
        raise click.UsageError("Exact odds throw no dice. Add --sample N, or leave out --seed.")
    if shown is not None and svg and not over:
        raise click.UsageError("A graph needs an input to vary. Add it, as in --over skill=0..5.")
    if shown is not None and outputs:
        raise click.UsageError("--show and --of both say what to show. Choose one.")
    if over or shown is not None:
        from rules_dsl.project.reader import load_ruleset

        ruleset = load_ruleset(file)
    else:
        ruleset = cached_ruleset(file)
    callee = find_callee(ruleset, rule)
    if not isinstance(callee, Rule):
        hint = "Look it up with `rules run`."
        raise click.UsageError(f"{without_dice(callee)}, and has no odds. {hint}")
    given = read_inputs(ruleset, callee, inputs, _varied(callee, inputs, over))
    supplied = read_rolled(callee, rolled)
    warn_of_surprises(ruleset, callee, given, supplied)
    names = [pick(n, outputs_of(callee), f"`{callee.head.name}` has no output") for n in outputs]
    asked = _Asked(
        Engine(ruleset), callee, given, supplied, names, sample, seed, as_json, to_csv, svg
    )
    if over or shown is not None:
        _sweep(asked, over, shown)
    else:
        _distributions(asked, " ".join([*inputs, *rolled]))


def _varied(rule: Rule, inputs: Sequence[str], over: Sequence[str]) -> list[str]:
    known, complaint = settable(rule), f"`{rule.head.name}` has no input"
    varied = [pick(typed.partition("=")[0], known, complaint) for typed in over]
    for word in inputs:
        if (name := meant(word.partition("=")[0], known)) in varied:
            raise click.UsageError(f"`{name}` varies with --over, so leave out `{word}`.")
    return varied


def _distributions(asked: _Asked, caption: str) -> None:
    rule, known = asked.rule, outputs_of(asked.rule)
    # A pool has far more ways to fall than anyone would read, so it is shown only on request.
    names = asked.outputs or [n for n, e in known.items() if not is_pool(e.type)] or known
    if not names:
        raise click.UsageError(f"`{rule.head.name}` has no outputs. Add a `give` or a `roll`.")
    call = asked.engine, rule, {n: known[n] for n in names}, gathered(rule, asked.inputs)
    if asked.sample:
        report = sampled_report(*call, asked.rolled, asked.sample, asked.seed)
    else:
        report = exact_report(*call, asked.rolled, needs_all=bool(asked.outputs))
    if asked.svg and not report.is_always_refused:
        _save(asked.svg, odds_formats.as_svg(title_of(rule.head), caption, report))
    if asked.as_json:
        show_json(odds_formats.as_document(report))
    elif asked.to_csv:
        click.echo(odds_formats.as_csv(report), nl=False)
    elif not report.is_always_refused:
        _show_report(report, asked)
    if report.is_always_refused:
        show_refusal(" ".join(reason for _, _, reason in report.shortfalls), as_json=False)


def _show_report(report: Report, asked: _Asked) -> None:
    if report.sampled:
        show(f"{sample_words(report.sampled)}.\n")
    if asked.outputs:
        show_in_full(report.distributions)
    else:
        show_overview(report.distributions, asked.rule.rolls)
    if report.refused:
        show("")
    for heading, chance, reason in report.shortfalls:
        show(f"{paint(heading, 'error')} {chance}: {reason}")


def _sweep(asked: _Asked, over: Sequence[str], shown: str | None) -> None:
    from rules_dsl.cli.sweep import checked_chart, figure_of, show_sweep, worked_out
    from rules_dsl.publish.odds import sweeps as sweep_formats

    engine, rule = asked.engine, asked.rule
    shown = figure_of(rule, asked.outputs) if shown is None else shown
    try:
        chart = checked_chart(engine, rule, asked.inputs, over, shown, asked.rolled)
    except engine.refusals as refusal:
        show_refusal(str(refusal), as_json=False)
    if asked.svg and not chart.is_graph:
        message = f"A graph draws numbers, but `{shown}` is {describe(chart.show.type)}."
        raise click.UsageError(f"{message} Show `chance(…)` of it, or leave out --svg.")
    sweep = worked_out(engine, chart, asked.sample, asked.seed)
    if asked.svg:
        _save(asked.svg, sweep_formats.as_svg(sweep, engine.ruleset))
    if asked.as_json:
        show_json(sweep_formats.as_document(sweep))
    elif asked.to_csv:
        click.echo(sweep_formats.as_csv(sweep), nl=False)
    else:
        show_sweep(sweep)


def _save(path: Path, picture: str) -> None:
    hint = "Choose another name for `--svg`."
    if os.path.lexists(path) and not is_picture(path):
        message = f"`{path}` is in the way, and is not a picture of odds"
        raise RulesError([file_problem(path, message, hint)])
    save({path: picture.encode()}, hint)
