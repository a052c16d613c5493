"""`rules check`."""

from pathlib import Path

import click

from rules_dsl.cli.terminal import (
    counted,
    json_option,
    once_each,
    paint,
    paths_argument,
    show,
    show_diagnostics,
    show_json,
)
from rules_dsl.project.files import NoSuchFile, rule_files
from rules_dsl.project.reader import Reader


@click.command("check")
@paths_argument
@json_option
def command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Report every problem that needs no running.

    PATH is a rule file or a folder of them, by default rulesets/.

    \b
    Example:
      rules check rulesets/my_game.rules
    """
    try:
        analyses = list(Reader().check_all(rule_files(paths)).values())
        found = once_each(d for analysis in analyses for d in analysis.diagnostics)
    except NoSuchFile as error:
        analyses, found = [], error.diagnostics
    errors = sum(diagnostic.severity == "error" for diagnostic in found)
    if as_json:
        show_json({"diagnostics": [diagnostic.as_dict() for diagnostic in found]})
    else:
        show_diagnostics(found)
        verdict = paint(counted(errors, "error"), "error") if errors else paint("no errors", "good")
        warnings = f", {counted(len(found) - errors, 'warning')}" if len(found) > errors else ""
        if analyses:
            show(f"Checked {counted(len(analyses), 'ruleset')}: {verdict}{warnings}.")
    if not analyses:
        raise SystemExit(2)
    raise SystemExit(1 if errors else 0)
