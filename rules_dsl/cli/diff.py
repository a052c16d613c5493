"""`rules diff`."""

from collections.abc import Sequence
from itertools import groupby

import click

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.limits import deep_recursion
from rules_dsl.cli.terminal import json_option, paint, show, show_json
from rules_dsl.diff import changes
from rules_dsl.diff.facts import Change, Difference
from rules_dsl.project.files import find_ruleset
from rules_dsl.project.reader import Reader
from rules_dsl.questions.consequences import consequences

_LONGEST_ON_ONE_LINE = 70


@click.command("diff")
@click.argument("old")
@click.argument("new")
@json_option
def command(old: str, new: str, as_json: bool) -> None:
    """List what changed in meaning, and what that does to the charts and examples.

    OLD and NEW are rule files, or the names of some in rulesets/ or among those that ship.

    \b
    Example:
      rules diff my_game my_house_rules
    """
    reader, paths = Reader(), [find_ruleset(old), find_ruleset(new)]
    # No engine is written, so a name such as `game (1).rules` or `1.0.rules` does no harm.
    analyses = [reader.check(path, as_engine=False) for path in paths]
    before, after = (analysis.ruleset for analysis in analyses)
    if before is None or after is None:
        raise RulesError(d for a in analyses if a.ruleset is None for d in a.diagnostics)
    with deep_recursion():
        changed = changes(before, after)
        moved = consequences(before, reader.with_examples_of(paths[1], paths[0]))
    if as_json:
        listed = [_json(change) | {"change": _verb(change.difference)} for change in changed]
        show_json({"changes": listed, "figures": [_json(change) for change in moved]})
        return
    _show(changed)
    if not changed:
        show("The rules mean the same.")
    if moved:
        show("")
        _show(moved)
    elif changed:
        show("\nNo figure of a chart or an example changes.")


def _json(change: Change) -> dict[str, str | None]:
    place, old, new = change.difference[:3]
    return {"kind": change.kind, "name": change.name, "place": place, "old": old, "new": new}


def _verb(change: Difference) -> str:
    return "added" if change.old is None else "removed" if change.new is None else "changed"


def _show(found: Sequence[Change]) -> None:
    for (kind, name), group in groupby(found, key=lambda change: change[:2]):
        title = (
            f'{kind} "{name}"'
            if kind in ("chart", "example", "handout")
            else f"{kind} {name}".strip()
        )
        first, *rest = (change.difference for change in group)
        if first.place:
            show(paint(title, "message"))
        for change in (first, *rest):
            _show_change(f"  {change.place}" if change.place else paint(title, "message"), change)


def _show_change(subject: str, change: Difference) -> None:
    old, new = change.old, change.new
    if old is None or new is None:
        verb = paint(_verb(change), "good" if old is None else "error")
        show(f"{subject}: {verb}" + (f", {text}" if (text := old or new) else ""))
    elif len(old) + len(new) <= _LONGEST_ON_ONE_LINE:
        show(f"{subject}: {old} → {new}")
    else:
        show(f"{subject}:\n      {old}\n    → {new}")
