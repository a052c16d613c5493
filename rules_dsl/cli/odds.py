"""`rules odds`."""

from collections.abc import Container
from pathlib import Path

import click

from rules_dsl.backends.odds_formats import Distribution, as_csv, as_document, as_svg, rows_of
from rules_dsl.cli.calls import (
    find_callee,
    pick,
    read_inputs,
    read_rolled,
    rolled_option,
)
from rules_dsl.cli.terminal import (
    json_option,
    paint,
    progress,
    show,
    show_json,
    show_refusal,
    width,
)
from rules_dsl.diagnostics import RulesError
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.odds import Odds, output_odds, outputs_of
from rules_dsl.files import file_problem, load_ruleset, reason_for
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.types import POOL, present
from rules_dsl.model.writing import title_of, write_chance
from rules_dsl.outputs import is_foreign, write

_BAR_CELLS = 30
_MOST_BARS_OF_A_ROLL = 40
_EIGHTHS = " ▏▎▍▌▋▊▉"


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
    _, refused, refusal = found[names[0]]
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
        _show_all(distributions, () if outputs else callee.rolls)
        if refused:
            show(f"\n{paint('Refused', 'error')} {write_chance(100 * refused, 2)}: {refusal}")
    if refused == 1:
        show_refusal(refusal, as_json=False)


def _save(path: Path, picture: str) -> None:
    hint = "Choose another name for `--svg`."
    try:
        if is_foreign(path):
            message = f"`{path}` is in the way, and is not a picture of odds"
            raise RulesError([file_problem(path, message, hint)])
        write({path: picture})
    except OSError as error:
        message = f"`{path}` cannot be written: {reason_for(error)}"
        raise RulesError([file_problem(path, message, hint)]) from None


def _show_all(distributions: list[Distribution], rolls: Container[str]) -> None:
    """One line each for what the dice cannot change, and for wide rolls that lead to the rest."""
    varied = [d for d in distributions if d.chances[0][1] < 1]
    if any(d.name not in rolls for d in varied):
        varied = [
            d for d in varied if d.name not in rolls or len(d.chances) <= _MOST_BARS_OF_A_ROLL
        ]
    brief = [d for d in distributions if d not in varied]
    widest = max((width(d.name) for d in brief), default=0)
    for each in brief:
        words = f"always {rows_of(each)[0].label}"
        if each.chances[0][1] < 1:
            words = each.summary + paint(f"  (--of {each.name} shows every value)", "faint")
        show(f"{paint(each.name, 'message')}{' ' * (widest - width(each.name))}  {words}")
    for number, each in enumerate(varied):
        if brief or number:
            show("")
        _show_bars(each)


def _show_bars(distribution: Distribution) -> None:
    rows = rows_of(distribution)
    show(paint(distribution.name, "message") + (f"  {m}" if (m := distribution.summary) else ""))
    widest, tallest = max(width(row.label) for row in rows), max(row.chance for row in rows)
    heading = f"{'chance':>8}" + f"{'at least':>10}" * distribution.is_ordered
    show(paint(" " * (widest + 3) + heading, "faint"))
    for row in rows:
        whole, part = divmod(round(row.chance / tallest * _BAR_CELLS * 8), 8)
        bar = ("█" * whole + _EIGHTHS[part]).rstrip()
        gap = " " * (widest - width(row.label))
        label = gap + row.label if distribution.is_numeric else row.label + gap
        at_least = "" if row.at_least is None else write_chance(100 * row.at_least, 2)
        figures = (
            f"{write_chance(100 * row.chance, 2):>8}" + f"{at_least:>10}" * distribution.is_ordered
        )
        show(f"  {label} {figures}  {paint(bar, 'frame') if bar else ''}".rstrip())
