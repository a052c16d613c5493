"""`rules run`."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from random import Random, getrandbits
from typing import Any

import click

from rules_dsl.basics import limits
from rules_dsl.basics.source import Source, Span
from rules_dsl.basics.width import display_width, padded
from rules_dsl.cli.answers import as_json_value, show_answer, show_in_lines
from rules_dsl.cli.best import aim_options, checked_aim, solved_call, typed_aim
from rules_dsl.cli.calls import (
    callees,
    chosen_option,
    find_callee,
    kind_of,
    read_inputs,
    read_supplied,
    rolled_option,
    seed_option,
    takes,
    warn_of_early_end,
    warn_of_surprises,
)
from rules_dsl.cli.game import load_game, set_option
from rules_dsl.cli.terminal import json_option, paint, progress, show, show_json, show_refusal
from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.model.expressions import calls_in
from rules_dsl.model.inputs import gathered
from rules_dsl.model.ruleset import Callee, Rule, Ruleset, inputs_of
from rules_dsl.model.writing import title_of


@click.command("run")
@click.argument("file")
@click.argument("rule", required=False)
@click.argument("inputs", nargs=-1, metavar="[NAME=VALUE]...")
@rolled_option
@chosen_option
@set_option
@aim_options
@seed_option
@click.option(
    "--times",
    type=click.IntRange(1, limits.TIMES),
    metavar="N",
    help="Call it so many times, with a line for each.",
)
@click.option(
    "--explain", is_flag=True, help="Tell the story if the rule has a `say`, and else its steps."
)
@click.option("--steps", is_flag=True, help="Tell all the steps that lead to the answer.")
@json_option
def command(
    file: str,
    rule: str | None,
    inputs: tuple[str, ...],
    rolled: tuple[str, ...],
    chosen: tuple[str, ...],
    changes: tuple[str, ...],
    most: str | None,
    least: str | None,
    against: tuple[str, ...],
    usual: tuple[str, ...],
    seed: int | None,
    times: int | None,
    explain: bool,
    steps: bool,
    as_json: bool,
) -> None:
    """Call a rule or a table. Without RULE, list them with their inputs.

    FILE is a rule file, or the name of one in rulesets/ or among those that ship.

    \b
    Example:
      rules run my_game attack skill=3 "range=Very Long" --rolled total=9 --explain
      rules run my_game encounter --times 10
    """
    if times and (explain or steps):
        option = "--steps" if steps else "--explain"
        raise click.UsageError(f"{option} tells of one call. Leave out --times.")
    best = typed_aim(most, least, against, usual)
    ruleset, _ = load_game(file, rule, changes, bool(best and not best.is_a_name))
    if rule is None:
        _list_callees(ruleset, as_json)
        return
    callee = find_callee(ruleset, rule)
    given, supplied = read_inputs(ruleset, callee, inputs), read_supplied(callee, rolled, chosen)
    warn_of_surprises(ruleset, callee, given, supplied)
    aim, name, given = checked_aim(best, ruleset, callee), callee.head.name, gathered(callee, given)
    ruleset = needed_for(ruleset, name, *calls_in([aim.goal] if aim else []))
    seed, engine = getrandbits(64) if seed is None else seed, None
    if aim and isinstance(callee, Rule):
        call = solved_call(ruleset, callee, given, supplied, aim, as_json)
        engine, name = call.engine, call.name
    if times:
        engine = engine or Engine(ruleset)
        _call_often(engine, name, callee, given, supplied, Random(seed), times, as_json)
        return
    dice: dict[str, Any] = {"rolled": supplied, "rng": Random(seed)}
    explainer = None
    if explain or steps:
        from rules_dsl.questions.explain import Explainer

        explainer = Explainer(ruleset, seed)
        engine, name, dice["rng"] = explainer.engine, callee.head.name, explainer.rng
        if aim:
            from rules_dsl.questions.best import replaying

            dice["chooser"] = replaying(call, seed, explainer)
    engine = engine or Engine(ruleset)
    try:
        with explainer.story if explainer else nullcontext():
            answer = engine.call(name, given, **dice if isinstance(callee, Rule) else {})
    except engine.refusals as refusal:
        answer = refusal
    if explainer and not steps and name in ruleset.tellers and explainer.story.lines:
        for line in [*explainer.story.lines, ""]:
            show(line, as_json)
    elif explainer and explainer.told:
        _show_steps(explainer.told, ruleset.head.span.source, to_errors=as_json)
    if isinstance(answer, ValueError):
        show_refusal(str(answer), as_json)
    elif as_json:
        show_json(as_json_value(callee, answer))
    else:
        show_answer(engine, callee, answer)


def _call_often(
    engine: Engine,
    name: str,
    callee: Callee,
    inputs: dict[str, Any],
    rolled: dict[str, Any],
    rng: Random,
    times: int,
    as_json: bool,
) -> None:
    from rules_dsl.questions.sampling import plays

    answers = []
    try:
        with progress(callee.head.name, "Playing") as tell:
            for answer in plays(engine, name, inputs, rolled, rng, times):
                answers.append(answer)
                tell(f"{len(answers):,} of {times:,} calls")
    except engine.refusals as refusal:
        show_refusal(str(refusal), as_json)
    if as_json:
        show_json([as_json_value(callee, answer) for answer in answers])
    else:
        show_in_lines(engine, callee, answers)
    warn_of_early_end(len(answers), times)
    if any(isinstance(answer, ValueError) for answer in answers):
        raise SystemExit(1)


def _show_steps(told: Sequence[tuple[int, Span, str]], source: Source, to_errors: bool) -> None:
    """Each step beside its line. A file is named where the steps pass into it."""
    widest = max(len(str(at.line)) for _, at, _ in told)
    for depth, at, words in told:
        if at.source is not source:
            source = at.source
            show(paint(f"{'':{widest + 6}}├─ {Path(source.path).name}", "frame"), to_errors)
        margin = paint(f"line {at.line:>{widest}} │", "frame")
        show(f"{margin} {'  ' * depth}{words}", to_errors)
    show("", to_errors)


def _list_callees(ruleset: Ruleset, as_json: bool) -> None:
    found = sorted(callees(ruleset).values(), key=lambda callee: not isinstance(callee, Rule))
    if as_json:
        show_json({c.head.name: [given.name for given in inputs_of(c)] for c in found})
        return
    show(paint(ruleset.head.title, "message"))
    for callee in found:
        name = paint(callee.head.name, "message")
        show(f"\n{name}  {title_of(callee.head)} ({kind_of(callee)})")
        widest = max((display_width(given.name) for given in inputs_of(callee)), default=0)
        for given in inputs_of(callee):
            show(f"  {padded(given.name, widest)}  {takes(ruleset, given)}")
        for keyword, verb in ("rolled", "rolls"), ("chosen", "decides"):
            if isinstance(callee, Rule) and (own := callee.supplied_by(keyword)):
                names = [f"{name} (a list)" if name in callee.repeated else name for name in own]
                show(paint(f"  {verb} {', '.join(names)}", "faint"))
    if not found:
        show("It has no rule or table to call.")
