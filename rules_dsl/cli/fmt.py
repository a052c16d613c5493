"""`rules fmt`."""

from itertools import zip_longest
from pathlib import Path

import click

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.cli.terminal import counted, paint, paths_argument, show, show_diagnostics
from rules_dsl.project.files import read_source, rule_files
from rules_dsl.project.saving import rewrite
from rules_dsl.syntax.formatter import format_source


@click.command("fmt")
@paths_argument
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file needs formatting.")
def command(paths: tuple[Path, ...], check: bool) -> None:
    """Align the tables and indentation of rule files.

    PATH is a rule file or a folder of them, by default rulesets/. Comments, notes and meaning
    stay as they are, and a file with a syntax error is left untouched.

    \b
    Example:
      rules fmt rulesets/my_game.rules
    """
    files, untidy, failed = rule_files(paths), 0, 0
    for path in files:
        try:
            if _format(path, check):
                untidy += 1
        except RulesError as error:
            show_diagnostics(error.diagnostics)
            show(f"Left {path} as it is.")
            failed += 1
    if check and untidy:
        show(f"{paint(counted(untidy, 'file'), 'error')} to format. Run `rules fmt`.")
    elif not untidy and not failed:
        show(f"{counted(len(files), 'file')} {paint('already formatted', 'good')}.")
    raise SystemExit(1 if failed or (check and untidy) else 0)


def _format(path: Path, check: bool) -> bool:
    """Whether the file needed formatting. Its line ends and byte order mark do not count."""
    source = read_source(path)
    text = format_source(source)
    if text == source.text:
        return False
    if check:
        pairs = enumerate(zip_longest(source.lines, text.split("\n")), 1)
        line = next(number for number, (old, new) in pairs if old != new)
        line = min(line, len(source.lines))  # the only fault may be a missing last line end
        show(f"{path}:{line} is not formatted.")
        return True
    rewrite({path: text})
    show(f"Formatted {path}.")
    return True
