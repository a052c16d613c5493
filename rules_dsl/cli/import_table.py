"""`rules import`."""

import sys
from pathlib import Path
from typing import get_args

import click

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.source import Source
from rules_dsl.basics.steering import visible
from rules_dsl.cli.terminal import counted, paint, show, show_diagnostics
from rules_dsl.importer import Kind, Options, import_chapter, import_sheet
from rules_dsl.importer.spellings import DecimalMark, is_name
from rules_dsl.project.files import NoSuchFile, file_problem, reason_for
from rules_dsl.syntax.pipes import column_name

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_MARKDOWN = (".md", ".markdown", ".mdx")
_MOST_FAULTS = 20


def _checked_name(ctx: click.Context, option: click.Parameter, name: str | None) -> str | None:
    if name is None or is_name(name):
        return name
    better = column_name(name) if is_name(column_name(name)) else "wind_speed"
    raise click.BadParameter(f"`{name}` cannot name a table. Try one such as `{better}`.")


@click.command("import")
@click.argument("file", type=Path, metavar="FILE")
@click.option("--name", callback=_checked_name, help="The name of the first declaration.")
@click.option(
    "--as",
    "kind",
    type=click.Choice(get_args(Kind)),
    help="What to declare. By default, what a reader of the table would expect.",
)
@click.option("--members", metavar="HEADER", help="The column of names, by default the first.")
@click.option(
    "--encoding", default="utf-8-sig", help="For a file that is not UTF-8, such as cp1252."
)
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
    name: str | None,
    kind: Kind | None,
    members: str | None,
    encoding: str,
    decimal: DecimalMark | None,
    measures: tuple[str, ...],
) -> None:
    """Print rules for the tables of a chapter or a spreadsheet.

    A Markdown file becomes a whole ruleset. A sheet, saved as CSV or TSV, becomes a declaration to
    paste into one. A table with a mistake is printed too, for you to mend.

    \b
    Examples:
      rules import travel.md > travel.rules
      rules import weapons.csv --name weapon
    """
    is_chapter = file.suffix.lower() in _MARKDOWN
    source = _read(file, encoding, is_chapter)
    options = Options(name, kind, members, decimal, measures)
    try:
        imported = import_chapter(source, options) if is_chapter else import_sheet(source, options)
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


def _read(path: Path, encoding: str, is_chapter: bool) -> Source:
    def refusal(message: str, hint: str) -> RulesError:
        return RulesError([file_problem(path, message, hint)])

    if path.suffix.lower() in _WORKBOOKS:
        raise refusal(f"`{path}` is a workbook", "Open it, and save the sheet as CSV UTF-8.")
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise NoSuchFile([file_problem(path, f"there is no `{path}`", "Check the path.")]) from None
    except OSError as error:
        reason = reason_for(error)
        raise refusal(f"`{path}` cannot be read: {reason}", "Check the path.") from None
    if len(data) > limits.FILE_BYTES:
        message = f"this file is larger than {limits.FILE_BYTES // 10**6} MB"
        raise refusal(message, "Split it into several files.")
    try:
        return Source(str(path), data.decode(encoding))
    except LookupError:
        message = f"there is no encoding `{encoding}`. Common ones are cp1252 and utf-16."
        raise click.BadParameter(message, param_hint="'--encoding'") from None
    except UnicodeError:
        hint = (
            "Save it again as CSV UTF-8, or name its encoding: `--encoding cp1252` for Excel's "
            "plain CSV in the West, `--encoding utf-16` for its Unicode Text."
        )
        if is_chapter:
            hint = "Save it again as UTF-8, or name its encoding, as in `--encoding cp1252`."
        shown = encoding.removesuffix("-sig").upper()
        raise refusal(f"this file is not {shown} text", hint) from None
