"""`rules print`."""

import os
import unicodedata
from pathlib import Path

import click

from rules_dsl import compiler
from rules_dsl.basics.diagnostics import RulesError, listing
from rules_dsl.basics.limits import deep_recursion
from rules_dsl.cli.terminal import counted, show, show_diagnostics, show_warning
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.project.files import file_problem, find_ruleset
from rules_dsl.project.reader import Reader
from rules_dsl.project.saving import require_writable, save

_PAPER_NAMES = {"a4": "A4", "a5": "A5", "letter": "Letter"}
_IF_UNWRITABLE = "Close it if it is open in a viewer, or choose another place with `--out`."


@click.command("print")
@click.argument("file")
@click.option("--out", type=Path, metavar="F.pdf", help="Where to write it; by default NAME.pdf.")
@click.option(
    "--paper",
    type=click.Choice(list(_PAPER_NAMES), case_sensitive=False),
    default="a4",
    show_default=True,
    help="The size of the pages.",
)
@click.option("--reference", "whole", is_flag=True, help="Print the reference instead.")
def command(file: str, out: Path | None, paper: str, whole: bool) -> None:
    """Make a PDF of the cheat sheet.

    FILE is a rule file, or the name of one in rulesets/ or among those that ship.

    \b
    Example:
      rules print my_game --paper letter
    """
    from rules_dsl.publish.sheet.cheat_sheet import cheat_sheet
    from rules_dsl.publish.sheet.pdf import render_pdf
    from rules_dsl.publish.sheet.reference import reference

    analysis = Reader().check(find_ruleset(file))
    if (ruleset := analysis.ruleset) is None:
        raise RulesError(analysis.diagnostics)
    name = f"{ruleset.name}.reference.pdf" if whole else f"{ruleset.name}.pdf"
    path = (out or Path()) / name if out is None or os.path.isdir(out) else out
    _require_free(path)
    figures, failures = compiler.run_examples(ruleset)
    if failures:
        raise RulesError([*analysis.diagnostics, *failures])
    show_diagnostics(analysis.diagnostics)
    with deep_recursion():
        printout = render_pdf((reference if whole else cheat_sheet)(ruleset, figures), paper)
    save({path: printout.pdf}, _IF_UNWRITABLE)
    if printout.missing:
        _warn_of_boxes(printout.missing, ruleset)
    pages = counted(printout.pages, f"{_PAPER_NAMES[paper]} page")
    show(f"Wrote {path}: {pages} in {printout.size:g} pt type.")


def _require_free(path: Path) -> None:
    from rules_dsl.publish.sheet.pdf import is_ours

    if os.path.isfile(path):
        require_writable(path, _IF_UNWRITABLE)
    if os.path.exists(path) and not (path.is_file() and is_ours(path.read_bytes())):
        message = f"`{path}` is there already, and `rules print` did not make it"
        hint = "Move it away, or choose another name with `--out`."
        raise RulesError([file_problem(path, message, hint)])


def _warn_of_boxes(missing: str, ruleset: Ruleset) -> None:
    names = [
        f"{character} (U+{ord(character):04X})"
        if unicodedata.category(character)[0] not in "CZ"
        else f"U+{ord(character):04X}"
        for character in missing
    ]
    boxes = "it prints as a box" if len(missing) == 1 else "they print as boxes"
    message = f"no font on this machine has {listing(names, 'or')}, so {boxes}"
    place = None
    for source in dict.fromkeys(item.head.span.source for item in (ruleset, *ruleset.declarations)):
        if (at := source.text.find(missing[0])) >= 0:
            line, column = source.position(at)
            place = f"{source.path}:{line}:{column}"
            break
    hint = "Install a font that covers this text, such as one of the Noto fonts, or reword it."
    show_warning(message, hint, place)
