"""`rules export`."""

from pathlib import Path

import click

from rules_dsl import compiler
from rules_dsl.basics.diagnostics import RulesError, listing
from rules_dsl.cli.terminal import paint, progress, show, show_diagnostics, show_warning
from rules_dsl.project.files import find_ruleset, resolved
from rules_dsl.project.reader import Reader


@click.command("export")
@click.argument("program", type=click.Choice(compiler.PROGRAMS, case_sensitive=False))
@click.argument("file")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    metavar="DIR",
    help="The module's own folder, or a folder in the vault.",
)
def command(program: compiler.Program, file: str, out: Path) -> None:
    """Write a Foundry VTT module, or notes for Obsidian.

    FILE is a rule file, or the name of one in rulesets/ or among those that ship.

    \b
    Example:
      rules export foundry my_game --out my-game
      rules export obsidian my_game --out Vault/Tables
    """
    from rules_dsl.project.exporting import clear_old_packs, write_export

    analysis = Reader().check(find_ruleset(file))
    if (ruleset := analysis.ruleset) is None:
        raise RulesError(analysis.diagnostics)
    with progress(ruleset.name) as tell:
        figures, failures = compiler.run_examples(ruleset, tell)
    if failures:
        raise RulesError([*analysis.diagnostics, *failures])
    show_diagnostics(analysis.diagnostics)
    export = compiler.export(program, ruleset, figures)
    has_written = write_export(export.files, out)
    for note in export.notes:
        show(f"{paint('note', 'warning')}: {note}", to_errors=True)
    if unused := clear_old_packs(export.files, out):
        show_warning(
            f"the module no longer uses {listing([f'`{pack}`' for pack in unused])}",
            "Foundry may have saved changes of yours there. If you made none, delete that.",
        )
    show(f"Wrote {export.contents} to {out}." if has_written else f"{out} is up to date.")
    if program == "foundry" and resolved(out).name != export.name:
        show(f"In Foundry's Data/modules, the folder must be named {export.name}.")
