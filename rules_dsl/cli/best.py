"""The options for best play, which `rules run` and `rules odds` share."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import click

from rules_dsl.cli.calls import without_dice
from rules_dsl.cli.game import checking_options
from rules_dsl.cli.terminal import progress, show_refusal
from rules_dsl.execute.engine import Engine
from rules_dsl.model.ruleset import Callee, Rule, Ruleset
from rules_dsl.model.steps import Aim

if TYPE_CHECKING:
    from rules_dsl.questions.aims import TypedAim
    from rules_dsl.questions.subjects import Call

_Command = TypeVar("_Command", bound=Callable[..., Any])


def aim_options(command: _Command) -> _Command:
    options = [
        click.option(
            "--most",
            metavar="OUTPUT",
            help="Play best, for the highest mean of this output, or chance of this flag.",
        ),
        click.option("--least", metavar="OUTPUT", help="The same, for the lowest."),
        click.option(
            "--against",
            multiple=True,
            metavar="NAME",
            help="A decision that works for the opposite, or a step for all those in its call.",
        ),
        click.option("--usual", multiple=True, metavar="NAME", help="One that stays as usual."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def typed_aim(
    most: str | None, least: str | None, against: Sequence[str], usual: Sequence[str]
) -> "TypedAim | None":
    if most is not None and least is not None:
        raise click.UsageError("Best play has one aim. Leave out --most or --least.")
    if (goal := least if most is None else most) is not None:
        from rules_dsl.questions.aims import TypedAim

        return TypedAim("least" if most is None else "most", goal, against, usual)
    if against or usual:
        raise needs_an_aim("--against" if against else "--usual")
    return None


def needs_an_aim(option: str) -> click.UsageError:
    return click.UsageError(f"{option} needs an aim. Add it, as in --most won or --least rounds.")


def checked_aim(typed: "TypedAim | None", ruleset: Ruleset, callee: Callee) -> Aim | None:
    if not typed:
        return None
    from rules_dsl.model.variants import variants_of

    if not isinstance(callee, Rule):
        raise click.UsageError(f"{without_dice(callee)}, and has no decision.")
    with checking_options():
        return typed.checked(callee, partial(variants_of, ruleset))


def solved_call(
    ruleset: Ruleset,
    rule: Rule,
    inputs: Mapping[str, Any],
    supplied: Mapping[str, Any],
    aim: Aim,
    as_json: bool,
) -> "Call":
    """For `rules run`, which otherwise has no need of the odds."""
    from rules_dsl.questions.best import solving
    from rules_dsl.questions.subjects import Call

    call = Call(Engine(ruleset), rule, inputs, supplied, aim)
    try:
        with solving(call), progress(rule.head.name) as tell:
            call.solution(tell)
    except call.engine.refusals as refusal:
        show_refusal(str(refusal), as_json)
    return call
