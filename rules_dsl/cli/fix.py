"""`rules fix`."""

import shlex
from pathlib import Path

import click

from rules_dsl.cli.terminal import counted, once_each, paint, paths_argument, show
from rules_dsl.project.files import rule_files
from rules_dsl.project.migration import Change, migrate
from rules_dsl.project.saving import rewrite


@click.command("fix")
@paths_argument
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file needs fixing.")
def command(paths: tuple[Path, ...], check: bool) -> None:
    """Rewrite older rule files, so that they mean what they did.

    PATH is a rule file or a folder of them, by default rulesets/. Text that has become an error,
    since it can be read in two ways, gets the spelling of its earlier meaning. Each change is
    shown with the other reading, in case that was what you meant.

    \b
    Example:
      rules fix rulesets/my_game.rules
    """
    texts, changes, left, declined = migrate(rule_files(paths))
    if not check:
        rewrite(texts)
    for change in changes:
        _show_change(change)
    places = f"{counted(len(changes), 'place')} in {counted(len(texts), 'file')}"
    if not changes:
        show("Nothing could be fixed." if declined else "Nothing needs fixing to keep its meaning.")
    elif check:
        show(f"{paint(places, 'error')} to fix. Run `rules fix`.")
    else:
        show(f"{paint('Fixed', 'good')} {places}, with the meaning kept.")
    for reason in declined:
        show(reason)
    if errors := once_each(left):
        check_them = shlex.join(["rules", "check", *map(str, paths)])
        show(f"That leaves {paint(counted(len(errors), 'error'), 'error')}: see `{check_them}`.")
    raise SystemExit(1 if errors or (check and changes) else 0)


def _show_change(change: Change) -> None:
    show(paint(f"{change.file}:{change.line}: {change.message}", "message"))
    for mark, lines, role in (("-", change.before, "error"), ("+", change.after, "good")):
        for line in lines:
            show(paint(f"  {mark} {line}", role))
    show(f"  If that is not what you meant: {change.other_reading}\n")
