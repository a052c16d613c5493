"""`rules import`."""

import os
import sys
from pathlib import Path
from typing import get_args

import click

from rules_dsl.basics.control_characters import visible
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.text_files import decoded
from rules_dsl.cli.terminal import counted, paint, show, show_diagnostics
from rules_dsl.importer import Format, Imported, Kind, Options, import_text, import_workbook
from rules_dsl.importer.formats import SPLIT_IT, WORKBOOKS, format_named
from rules_dsl.importer.request import DecimalMark
from rules_dsl.project.files import NoSuchFile, file_problem, read_bytes
from rules_dsl.syntax.grids.spellings import is_name
from rules_dsl.syntax.pipes import column_name

_MOST_FAULTS = 20


def _checked_name(ctx: click.Context, option: click.Parameter, name: str | None) -> str | None:
    if name is None or is_name(name):
        return name
    better = column_name(name) if is_name(column_name(name)) else "wind_speed"
    raise click.BadParameter(f"`{name}` cannot name a table. Try one such as `{better}`.")


@click.command("import")
@click.argument("file", type=Path, metavar="FILE")
@click.option(
    "--from",
    "format",
    type=click.Choice(get_args(Format), case_sensitive=False),
    help="The file's format. By default, what its ending names.",
)
@click.option("--name", callback=_checked_name, help="The name of the first declaration.")
@click.option(
    "--as",
    "kind",
    type=click.Choice(get_args(Kind)),
    help="What to declare. By default, what a reader of the table would expect.",
)
@click.option("--members", metavar="HEADER", help="The column of names.")
@click.option("--encoding", default="utf-8", help="For a file that is not UTF-8, such as cp1252.")
@click.option(
    "--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark of the numbers."
)
@click.option(
    "--measure",
    "measures",
    multiple=True,
    help='How the units of a column compare, as in "length: m, km = 1000 m".',
)
def command(
    file: Path,
    format: Format | None,
    name: str | None,
    kind: Kind | None,
    members: str | None,
    encoding: str,
    decimal: DecimalMark | None,
    measures: tuple[str, ...],
) -> None:
    """Print rules for the tables in a file.

    It may be Markdown, a web page, a workbook, text that is copied from a PDF, or a roll table from
    Foundry, and becomes a whole ruleset. A sheet that is saved as CSV or TSV becomes a declaration
    to paste into one. A table with a mistake is printed too, for you to mend.

    \b
    Examples:
      rules import travel.md > travel.rules
      rules import weapons.csv --name weapon
      rules import brew.txt --from homebrewery
    """
    try:
        imported = _imported(
            file, encoding, Options(name, kind, members, decimal, measures, format)
        )
    except NoSuchFile:
        raise
    except RulesError as error:
        show_diagnostics(error.diagnostics[:_MOST_FAULTS])
        if unseen := error.diagnostics[_MOST_FAULTS:]:
            show(f"… and {counted(len(unseen), 'more fault')}.", to_errors=True)
        raise SystemExit(1) from None
    for note in imported.notes:
        show(f"{paint('note', 'warning')}: {note}", to_errors=True)
    show_diagnostics(imported.mistakes)
    # Into a file the text goes as it is, and `rules check` then warns of such characters.
    click.echo(visible(imported.text) if sys.stdout.isatty() else imported.text, nl=False)
    if imported.mistakes:
        raise SystemExit(1)


def _imported(path: Path, encoding: str, options: Options) -> Imported:
    if not os.path.exists(path):
        raise NoSuchFile([file_problem(path, f"there is no `{path}`", "Check the path.")])
    data, format = read_bytes(path, SPLIT_IT), options.format or format_named(str(path))
    if format in WORKBOOKS:
        return import_workbook(str(path), data, options._replace(format=format))
    hint = (
        "Save it again as CSV UTF-8, or name its encoding: `--encoding cp1252` for Excel's "
        "plain CSV in the West, `--encoding utf-16` for its Unicode Text."
    )
    if data.startswith(b"PK"):
        hint = "It may be a workbook: add `--from xlsx` or `--from ods`."
    elif format not in (None, "csv"):
        hint = "Save it again as UTF-8, or name its encoding, as in `--encoding cp1252`."
    try:
        source = decoded(str(path), data, encoding, hint)
    except (LookupError, UnicodeError):
        message = f"there is no encoding `{encoding}`. Common ones are cp1252 and utf-16."
        raise click.BadParameter(message, param_hint="'--encoding'") from None
    return import_text(source, options)
