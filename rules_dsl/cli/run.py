"""`rules run`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

import click

from rules_dsl.basics.source import Source, Span
from rules_dsl.basics.width import display_width, padded
from rules_dsl.cli.calls import (
    callees,
    find_callee,
    read_inputs,
    read_rolled,
    rolled_option,
    takes,
    warn_of_surprises,
)
from rules_dsl.cli.terminal import json_option, paint, show, show_json, show_refusal
from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.model.ruleset import (
    Callee,
    Formula,
    NamedSet,
    RandomTable,
    Rule,
    Ruleset,
    Table,
    inputs_of,
)
from rules_dsl.model.types import Answer, present
from rules_dsl.model.writing import title_of, write
from rules_dsl.project.files import load_ruleset
from rules_dsl.runtime import json_form


@click.command("run")
@click.argument("file")
@click.argument("rule", required=False)
@click.argument("inputs", nargs=-1, metavar="[NAME=VALUE]...")
@rolled_option
@click.option("--seed", type=int, metavar="N", help="Roll the same dice every time.")
@click.option("--explain", is_flag=True, help="Tell the steps that lead to the answer.")
@json_option
def command(
    file: str,
    rule: str | None,
    inputs: tuple[str, ...],
    rolled: tuple[str, ...],
    seed: int | None,
    explain: bool,
    as_json: bool,
) -> None:
    """Call a rule or a table. Without RULE, list them with their inputs.

    FILE is a rule file, or the name of one in rulesets/ or among those that ship.

    \b
    Example:
      rules run my_game attack skill=3 "range=Very Long" --rolled total=9 --explain
    """
    ruleset = load_ruleset(file)
    if rule is None:
        _list_callees(ruleset, as_json)
        return
    callee = find_callee(ruleset, rule)
    given, supplied = read_inputs(ruleset, callee, inputs), read_rolled(callee, rolled)
    warn_of_surprises(ruleset, callee, given, supplied)
    ruleset = needed_for(ruleset, callee.head.name)
    if explain:
        from rules_dsl.execute.explain import Explainer

        explainer = Explainer(ruleset, seed)
    engine, rng = (explainer.engine, explainer.rng) if explain else (Engine(ruleset), Random(seed))
    dice = {"rolled": supplied, "rng": rng} if isinstance(callee, Rule) else {}
    try:
        answer = engine.call(callee.head.name, given, **dice)
    except engine.refusals as refusal:
        answer = refusal
    if explain and explainer.told:
        _show_steps(explainer.told, ruleset.head.span.source, to_errors=as_json)
    if isinstance(answer, ValueError):
        show_refusal(str(answer), as_json)
    elif as_json:
        show_json(answer.as_dict() if isinstance(callee.type, Answer) else json_form(answer))
    else:
        _show_answer(engine, callee, answer)


def _show_answer(engine: Engine, callee: Callee, answer: Any) -> None:
    if not isinstance(callee.type, Answer):
        show(write(answer, callee.type))
        return
    lines = dict(_parts("", engine.to_model(answer, callee.type), callee.type))
    widest = max(map(display_width, lines), default=0)
    for name, text in lines.items():
        shown = paint(text, "faint") if text == "none" else text
        show(f"{padded(name, widest)}  {shown}")


def _parts(prefix: str, values: dict[str, Any], record: Answer) -> Iterator[tuple[str, str]]:
    for name, type in record.fields.items():
        if values[name] is not None and isinstance(inner := present(type), Answer):
            yield from _parts(f"{prefix}{name}.", values[name], inner)
        else:
            yield prefix + name, write(values[name], type)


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
        kind = {
            Rule: "rule",
            Table: "table",
            Formula: "formula",
            RandomTable: "random table",
            NamedSet: "bands",
        }[type(callee)]
        show(f"\n{paint(callee.head.name, 'message')}  {title_of(callee.head)} ({kind})")
        widest = max((display_width(given.name) for given in inputs_of(callee)), default=0)
        for given in inputs_of(callee):
            show(f"  {padded(given.name, widest)}  {takes(ruleset, given)}")
        if isinstance(callee, Rule) and callee.rolls:
            show(paint(f"  rolls {', '.join(callee.rolls)}", "faint"))
    if not found:
        show("It has no rule or table to call.")
