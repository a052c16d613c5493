"""`rules odds`."""

import os
from pathlib import Path

import click

from rules_dsl.backends.odds_formats import Distribution, as_csv, as_document, as_svg
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.cli.bars import show_in_full, show_overview
from rules_dsl.cli.calls import (
    find_callee,
    pick,
    read_inputs,
    read_rolled,
    rolled_option,
    warn_of_surprises,
)
from rules_dsl.cli.terminal import (
    json_option,
    paint,
    progress,
    show,
    show_json,
    show_refusal,
)
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.odds.outputs import Odds, output_odds, outputs_of
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.types import POOL, present
from rules_dsl.model.writing import title_of, write_chance
from rules_dsl.project.files import file_problem, load_ruleset
from rules_dsl.project.outputs import is_picture
from rules_dsl.project.saving import save


@click.command("odds")
@click.argument("file")
@click.argument("rule")
@click.argument("inputs", nargs=-1, metavar="[NAME=VALUE]...")
@rolled_option
@click.option("--of", "outputs", multiple=True, metavar="OUTPUT", help="Only this output.")
@json_option
@click.option("--csv", "to_csv", is_flag=True, help="Print the result as CSV.")
@click.option(
    "--svg",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Also draw the bars into a picture.",
)
def command(
    file: str,
    rule: str,
    inputs: tuple[str, ...],
    rolled: tuple[str, ...],
    outputs: tuple[str, ...],
    as_json: bool,
    to_csv: bool,
    svg: Path | None,
) -> None:
    """Show the exact chances of a rule's outputs.

    FILE is a rule file, or the name of one in rulesets/ or among those that ship.

    \b
    Example:
      rules odds my_game attack skill=3 --of damage --svg damage.svg
    """
    if as_json and to_csv:
        raise click.UsageError("Only one of --json and --csv can be printed. Choose one.")
    ruleset = load_ruleset(file)
    callee = find_callee(ruleset, rule)
    if not isinstance(callee, Rule):
        raise click.UsageError(
            f"`{rule}` is a table, and has no odds. Look it up with `rules run`."
        )
    given, supplied = read_inputs(ruleset, callee, inputs), read_rolled(callee, rolled)
    warn_of_surprises(ruleset, callee, given, supplied)
    known = outputs_of(callee)
    # A pool has far more ways to fall than anyone would read, so it is shown only on request.
    names = [pick(name, known, f"`{callee.head.name}` has no output") for name in outputs]
    names = (
        names or [name for name, e in known.items() if present(e.type) is not POOL] or list(known)
    )
    if not names:
        raise click.UsageError(f"`{callee.head.name}` has no outputs. Add a `give` or a `roll`.")
    engine, found = Engine(ruleset), dict[str, Odds]()
    with progress(callee.head.name) as tell:
        for name in names:
            found[name] = output_odds(engine, callee, known[name], given, supplied, tell)
    refused, refusal = found[names[0]].refused, found[names[0]].refusal
    distributions = [
        Distribution(name, known[name].type, list(odds.chances.items()))
        for name, odds in found.items()
    ]
    if svg and refused < 1:
        _save(
            svg, as_svg(title_of(callee.head), " ".join([*inputs, *rolled]), distributions, refused)
        )
    if as_json:
        show_json(as_document(distributions, refused))
    elif to_csv:
        click.echo(as_csv(distributions, refused), nl=False)
    elif refused < 1:
        if outputs:
            show_in_full(distributions)
        else:
            show_overview(distributions, callee.rolls)
        if refused:
            show(f"\n{paint('Refused', 'error')} {write_chance(100 * refused, 2)}: {refusal}")
    if refused == 1:
        show_refusal(refusal, as_json=False)


def _save(path: Path, picture: str) -> None:
    hint = "Choose another name for `--svg`."
    if os.path.lexists(path) and not is_picture(path):
        message = f"`{path}` is in the way, and is not a picture of odds"
        raise RulesError([file_problem(path, message, hint)])
    save({path: picture.encode()}, hint)
