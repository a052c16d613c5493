"""Loads the game that `rules run` and `rules odds` ask about, with the changes of `--set`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.cli.calls import find_callee
from rules_dsl.cli.terminal import show_diagnostics, show_refusal
from rules_dsl.model.inputs import meant, settable, split_outside_brackets
from rules_dsl.model.overrides import Figure
from rules_dsl.model.ruleset import Ruleset, Value
from rules_dsl.project.cache import cached_ruleset
from rules_dsl.runtime import Refused

set_option = click.option(
    "--set",
    "changes",
    multiple=True,
    metavar="FIGURE=VALUE",
    help="Change a value or a cell of the game for this answer, as in Hard.target=8.",
)


@contextmanager
def checking_options() -> Iterator[None]:
    """A mistake in what is checked as rule language is a usage error."""
    try:
        yield
    except RulesError as error:
        show_diagnostics(error.diagnostics)
        raise SystemExit(2) from None
    except Refused as refusal:
        show_refusal(str(refusal), as_json=False)


def load_game(
    file: str, rule: str | None, changes: Sequence[str], checks_more: bool = False
) -> tuple[Ruleset, list[Figure]]:
    """The game with its `--set`, and the figures of those. A cached one checks nothing more."""
    if not (changes or checks_more):
        return cached_ruleset(file), []
    from rules_dsl.model.variants import with_figures_set
    from rules_dsl.project.reader import load_ruleset

    ruleset, typed = load_ruleset(file), [split_outside_brackets(each) for each in changes]
    inputs = settable(find_callee(ruleset, rule)) if rule else {}
    for name, sign, value in typed:
        if not sign:
            hint = 'Put its whole name, an = and its value in quotes: --set "Very Hard.target=3".'
            raise click.UsageError(f"`{name}` has no value. {hint}")
        if (given := meant(name, inputs)) and not isinstance(ruleset.by_name.get(given), Value):
            raise click.UsageError(f"`{given}` is an input. Give it without --set: {given}={value}")
    with checking_options():
        pairs = [(name, value) for name, _, value in typed]
        return with_figures_set(ruleset, pairs, "--set") if changes else (ruleset, [])
