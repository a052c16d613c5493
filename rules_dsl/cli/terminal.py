"""What every command needs of the terminal: results on one stream, diagnostics on the other."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from rules_dsl.diagnostics import Diagnostic

_MOST_SHOWN = 100
_STYLES: dict[str, dict[str, Any]] = {
    "error": {"fg": "red", "bold": True},
    "warning": {"fg": "yellow", "bold": True},
    "good": {"fg": "green"},
    "frame": {"fg": "cyan"},
    "message": {"bold": True},
    "faint": {"dim": True},
}

paths_argument = click.argument("paths", nargs=-1, type=Path, metavar="[PATH]...")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def paint(text: str, role: str) -> str:
    """`click.echo` takes the colour off again where there is no terminal."""
    return text if os.environ.get("NO_COLOR") else click.style(text, **_STYLES[role])


def show_json(result: object) -> None:
    import json

    click.echo(json.dumps(result, ensure_ascii=False, indent=2))


def once_each(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """A mistake in a base is found again by every ruleset that extends it."""
    return list({(d.file, d.span.start, d.message): d for d in diagnostics}.values())


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    if not (found := once_each(diagnostics)):
        return
    from rules_dsl.excerpts import render

    for diagnostic in found[:_MOST_SHOWN]:
        click.echo(render(diagnostic, paint) + "\n", err=True)
    if unseen := found[_MOST_SHOWN:]:
        click.echo(f"… and {len(unseen):,} more. `rules check --json` lists them all.", err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
