"""`rules build`."""

from pathlib import Path

import click

from rules_dsl.cli.building import build_rulesets, warn_of_leftovers
from rules_dsl.cli.terminal import paths_argument
from rules_dsl.project.files import rule_files
from rules_dsl.project.reader import Reader


@click.command("build")
@paths_argument
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="generated",
    metavar="DIR",
    help="Where to write, by default generated/.",
)
@click.option("--check", is_flag=True, help="Write nothing, and fail if an output is stale.")
@click.option("--watch", is_flag=True, help="Build again on every save, until Ctrl-C.")
def command(paths: tuple[Path, ...], out: Path, check: bool, watch: bool) -> None:
    """Check, run the examples, and write the engines and the sheets.

    PATH is a rule file or a folder of them, by default rulesets/.

    \b
    Example:
      rules build rulesets/my_game.rules --out generated
    """
    if watch and check:
        raise click.UsageError("--watch writes the outputs and --check does not. Choose one.")
    if watch:
        from rules_dsl.cli.watch import watch as watch_files

        watch_files(paths, out)
        return
    files = rule_files(paths)
    analyses = Reader().check_all(files)
    went_well = build_rulesets(analyses, out, check)
    warn_of_leftovers(files, out, parts=[file for file in files if file not in analyses])
    if not went_well:
        raise SystemExit(1)
