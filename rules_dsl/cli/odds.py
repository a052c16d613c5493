"""`rules odds`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import getrandbits
from typing import NamedTuple

import click

from rules_dsl.basics import limits
from rules_dsl.cli.bars import show_in_full, show_overview
from rules_dsl.cli.best import aim_options, checked_aim, needs_an_aim, typed_aim
from rules_dsl.cli.calls import (
    chosen_option,
    find_callee,
    pick,
    read_inputs,
    read_supplied,
    rolled_option,
    seed_option,
    warn_of_early_end,
    warn_of_surprises,
    without_dice,
)
from rules_dsl.cli.game import checking_options, load_game, set_option
from rules_dsl.cli.pictures import save_picture
from rules_dsl.cli.terminal import (
    json_option,
    paint,
    progress,
    show,
    show_json,
    show_refusal,
    show_warning,
)
from rules_dsl.execute.engine import Engine
from rules_dsl.model.inputs import gathered, meant, settable, split_outside_brackets
from rules_dsl.model.ruleset import Rule, Ruleset, outputs_of
from rules_dsl.model.types import is_pool
from rules_dsl.model.writing import title_of
from rules_dsl.publish.odds import formats as odds_formats
from rules_dsl.publish.odds.formats import Report
from rules_dsl.questions.aims import TypedAim
from rules_dsl.questions.reports import Asking, answers, report_of
from rules_dsl.questions.statistics import NeverHolds
from rules_dsl.questions.subjects import Call


class _Asked(NamedTuple):
    """A call, and its options."""

    call: Call
    inputs: Mapping[str, str]
    outputs: Sequence[Sequence[str]]
    given: str | None
    asking: Asking
    as_json: bool
    to_csv: bool
    svg: Path | None


@click.command("odds")
@click.argument("file")
@click.argument("rule")
@click.argument("inputs", nargs=-1, metavar="[NAME=VALUE]...")
@rolled_option
@chosen_option
@set_option
@aim_options
@click.option("--strategy", metavar="NAME", help="Print the best option for this decision.")
@click.option(
    "--of",
    "outputs",
    multiple=True,
    metavar="OUTPUT",
    help="Only this output. Several with commas, as in won,fallen, give their joint odds.",
)
@click.option(
    "--given", metavar="CONDITION", help='Only among the outcomes where it holds, as in "won".'
)
@click.option(
    "--over",
    multiple=True,
    metavar="NAME=VALUES",
    help="Vary an input or a figure of the game, as in skill=0..5 or Hard.target=7..11. "
    "A second one gives the columns.",
)
@click.option(
    "--show",
    "shown",
    multiple=True,
    metavar="FIGURE",
    help='Show a figure, such as "chance(success)".',
)
@click.option(
    "--top", type=click.IntRange(1), metavar="N", help="List the highest cases of --over."
)
@click.option("--bottom", type=click.IntRange(1), metavar="N", help="List the lowest ones.")
@click.option(
    "--find",
    metavar="TARGET",
    help='Find the value of the last --over that meets it, as in "chance(won) = 70%".',
)
@click.option(
    "--levers",
    metavar="FIGURE",
    help='List the figures of the game that move this one, such as "chance(won)".',
)
@click.option(
    "--sample",
    type=click.IntRange(1, limits.SAMPLE),
    metavar="N",
    help="Estimate the odds by playing so many calls.",
)
@seed_option
@click.option(
    "--exact", is_flag=True, help="Give fractions or an error, never decimals or estimates."
)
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
    chosen: tuple[str, ...],
    changes: tuple[str, ...],
    most: str | None,
    least: str | None,
    against: tuple[str, ...],
    usual: tuple[str, ...],
    strategy: str | None,
    outputs: tuple[str, ...],
    given: str | None,
    over: tuple[str, ...],
    shown: tuple[str, ...],
    top: int | None,
    bottom: int | None,
    find: str | None,
    levers: str | None,
    sample: int | None,
    seed: int | None,
    exact: bool,
    as_json: bool,
    to_csv: bool,
    svg: Path | None,
) -> None:
    """Show the chances of a rule's outputs.

    They are exact fractions or, for a larger game, decimals with a proven error, or else estimates.

    FILE is a rule file, or the name of one in rulesets/ or among those that ship.

    \b
    Example:
      rules odds my_game attack skill=3 --of damage --svg damage.svg
      rules odds my_game attack --over skill=0..5 --show "chance(damage > 0)"
      rules odds my_game attack skill=3 --levers "chance(damage > 0)"
      rules odds my_game turn --most held --strategy again
    """
    if as_json and to_csv:
        raise click.UsageError("Only one of --json and --csv can be printed. Choose one.")
    if exact and sample:
        raise click.UsageError("A sample gives estimates. Leave out --exact or --sample.")
    if seed is not None and not sample:
        raise click.UsageError("--seed is for a sample. Add --sample N, or leave out --seed.")
    aims = {"--top": top, "--bottom": bottom, "--find": find, "--levers": levers}
    aim = _one_aim([name for name in aims if aims[name] is not None], over, shown, outputs, svg)
    if shown and svg and not over:
        raise click.UsageError("A graph needs an input to vary. Add it, as in --over skill=0..5.")
    if shown and outputs:
        raise click.UsageError("--show and --of both say what to show. Choose one.")
    best = typed_aim(most, least, against, usual)
    if best and sample:
        raise click.UsageError("Best play cannot be estimated. Leave out --sample.")
    if strategy is not None:
        others = {"--over": over, "--show": shown, "--of": outputs, "--given": given, "--svg": svg}
        _check_strategy(best, [name for name in others if others[name]] + [aim] * bool(aim))
    checks_more = over or shown or aim or given is not None or (best and not best.is_a_name)
    ruleset, fixed = load_game(file, rule, changes, bool(checks_more))
    callee = find_callee(ruleset, rule)
    if not isinstance(callee, Rule):
        hint = "Look it up with `rules run`."
        raise click.UsageError(f"{without_dice(callee)}, and has no odds. {hint}")
    typed = read_inputs(ruleset, callee, inputs, _varied(ruleset, callee, inputs, over))
    supplied = read_supplied(callee, rolled, chosen)
    warn_of_surprises(ruleset, callee, typed, supplied)
    known, complaint = outputs_of(callee), f"`{callee.head.name}` has no output"
    names = [[pick(name.strip(), known, complaint) for name in each.split(",")] for each in outputs]
    asking = Asking(exact, sample, needs_all=bool(outputs))
    if sample:
        asking = asking._replace(seed=getrandbits(64) if seed is None else seed)
    if not (over or shown or aim):
        goal = checked_aim(best, ruleset, callee)
        call = Call(Engine(ruleset), callee, gathered(callee, typed), supplied, goal)
        if strategy is not None:
            from rules_dsl.cli.strategy import show_strategy

            show_strategy(call, strategy, asking, as_json, to_csv)
            return
        whole = _Asked(call, typed, names, given, asking, as_json, to_csv, svg)
        _distributions(whole, " ".join([*inputs, *rolled, *chosen, *changes]))
        return
    from rules_dsl.cli import sweep

    if not shown and aim not in ("--find", "--levers"):
        shown = tuple(sweep.figure_of(callee, each) for each in names or [[]])
    asked = sweep.Asked(
        ruleset, callee, typed, supplied, fixed, over, shown, given, asking, as_json, to_csv, best
    )
    if not aim:
        sweep.chart(asked, svg)
        return
    from rules_dsl.cli import balance

    if find is not None:
        balance.find(asked, find)
    elif levers is not None:
        balance.levers(asked, levers)
    else:
        balance.rank(asked, top or bottom or 0, from_the_lowest=not top)


def _one_aim(
    aims: Sequence[str],
    over: Sequence[str],
    shown: Sequence[str],
    outputs: Sequence[str],
    svg: Path | None,
) -> str:
    """Which of the options for balancing is given, if the other options go with it."""
    if not aims:
        return ""
    aim, *others = aims
    others += ["--svg"] * bool(svg) + ["--of"] * bool(outputs and aim in ("--find", "--levers"))
    if aim == "--levers":
        others += ["--over"] * bool(over) + ["--show"] * bool(shown)
    elif not over:
        raise click.UsageError(f"{aim} needs something to vary. Add it, as in --over skill=0..5.")
    if others:
        raise click.UsageError(f"{aim} does not go with {others[0]}. Leave out one of them.")
    return aim


def _check_strategy(best: TypedAim | None, others: Sequence[str]) -> None:
    if not best:
        raise needs_an_aim("--strategy")
    if others:
        raise click.UsageError(f"--strategy does not go with {others[0]}. Leave out one of them.")


def _varied(ruleset: Ruleset, rule: Rule, inputs: Sequence[str], over: Sequence[str]) -> list[str]:
    """The inputs among what varies. The rest must be figures."""
    known, names = settable(rule), [split_outside_brackets(typed)[0] for typed in over]
    varied = [name for typed in names if (name := meant(typed, known))]
    if len(varied) < len(over):  # a slip in a name must be told before a missing input is
        from rules_dsl.model.variants import variants_of
        from rules_dsl.questions.axes import varied_by

        with checking_options():
            for typed in over:
                varied_by(variants_of(ruleset), rule, typed)
    for word in inputs:
        if (name := meant(word.partition("=")[0], known)) in varied:
            raise click.UsageError(f"`{name}` varies with --over, so leave out `{word}`.")
    return varied


def _distributions(asked: _Asked, caption: str) -> None:
    (report, opening), rule = _report(asked), asked.call.rule
    if asked.svg and not report.is_always_refused:
        save_picture(asked.svg, odds_formats.as_svg(title_of(rule.head), caption, report))
    if asked.as_json:
        show_json(odds_formats.as_document(report))
    elif asked.to_csv:
        click.echo(odds_formats.as_csv(report), nl=False)
    elif not report.is_always_refused:
        if opening:
            show("".join(f"{line}\n" for line in opening))
        _show_report(report, asked)
    if report.is_always_refused:
        show_refusal(" ".join(reason for _, _, reason in report.shortfalls), as_json=False)


def _report(asked: _Asked) -> tuple[Report, list[str]]:
    """With the lines on best play, if those are to be shown."""
    call, asking, opening = asked.call, asked.asking, []
    engine, rule, known = call.engine, call.rule, outputs_of(call.rule)
    # A pool has far more ways to fall than anyone would read, so it is shown only on request.
    usual = [name for name, expr in known.items() if not is_pool(expr.type)] or known
    if not (names := asked.outputs or [[name] for name in usual]):
        raise click.UsageError(f"`{rule.head.name}` has no outputs. Add a `give` or a `roll`.")
    outputs = {",".join(parts): tuple(known[name] for name in parts) for parts in names}
    if asked.given is not None:
        from rules_dsl.questions.sweeps import condition_of

        with checking_options():
            asking = asking._replace(given=condition_of(engine, rule, asked.inputs, asked.given))
    try:
        with progress(rule.head.name) as tell:
            odds, left_out = answers(call, outputs, asking := asking._replace(progress=tell))
            is_answered = any(own.chances for own in odds.values())
            if call.aim and is_answered and not (asked.as_json or asked.to_csv):
                from rules_dsl.questions.best import best_play_report

                opening = best_play_report(call, asking, outputs, odds).lines
    except NeverHolds as never:
        message = f"`{asked.given}` holds in no outcome. Change it, or the inputs."
        if never.calls:
            message = (
                f"`{asked.given}` held in none of the {never.calls:,} calls that were played. "
                "It may be rare: play more with --sample N, or widen it."
            )
        raise click.ClickException(message) from None
    for name, why in left_out.items():
        place = f"{why.file}:{why.line}:{why.column}"
        show_warning(f"`{name}` is left out: {why.message}", why.hint, place)
    report = report_of(outputs, odds, asked.given or "")
    if asking.sample and report.precision.sampled:
        warn_of_early_end(report.of_all_calls.sampled or 0, asking.sample)
    return report, opening


def _show_report(report: Report, asked: _Asked) -> None:
    if report.headings:
        show("".join(f"{heading}.\n" for heading in report.headings))
    if asked.outputs:
        show_in_full(report.distributions)
    else:
        show_overview(report.distributions, asked.call.rule.rolls)
    if not asked.asking.sample and any(each.precision.sampled for each in report.distributions):
        show(paint("\n--sample N plays more calls, and --exact tells what is too large.", "faint"))
    if report.refused:
        show("")
    for heading, chance, reason in report.shortfalls:
        show(f"{paint(heading, 'error')} {chance}: {reason}")
