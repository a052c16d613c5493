"""What every command needs of the terminal: results on one stream, diagnostics on the other."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Never

import click

from rules_dsl.basics.diagnostics import Diagnostic

_STEERING = re.compile(r"\x1b(?!\[[0-9]+m)|[\x00-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f]")
_MOST_SHOWN = 100
_STEPS_BEFORE_PROGRESS = 500_000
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


def show(line: str, to_errors: bool = False) -> None:
    """Print a line that may hold an author's text. Only colours may steer the terminal."""
    click.echo(_STEERING.sub("\ufffd", line), err=to_errors)


def show_refusal(message: str, as_json: bool) -> Never:
    if as_json:
        show_json({"refused": message})
    else:
        show(f"{paint('Refused:', 'error')} {message}", to_errors=True)
    raise SystemExit(1)


def show_json(result: object) -> None:
    import json

    click.echo(json.dumps(result, ensure_ascii=False, indent=2))


def once_each(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """A mistake in a base is found again by every ruleset that extends it."""
    return list({(d.file, d.span.start, d.message): d for d in diagnostics}.values())


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    if not (found := once_each(diagnostics)):
        return
    from rules_dsl.basics.excerpts import render

    for diagnostic in found[:_MOST_SHOWN]:
        click.echo(render(diagnostic, paint) + "\n", err=True)
    if unseen := found[_MOST_SHOWN:]:
        click.echo(f"… and {len(unseen):,} more. `rules check --json` lists them all.", err=True)


def show_warning(message: str, hint: str, place: str | None = None) -> None:
    """A warning about what a command did or found, rather than about the rules."""
    show(f"{paint('warning', 'warning')}: {message}", to_errors=True)
    if place:
        show(paint("  ┌─ ", "frame") + place, to_errors=True)
    show(paint("  = ", "frame") + hint, to_errors=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress(subject: str) -> Iterator[Callable[[int], None]]:
    """Gives a function to tell of the steps taken. A terminal shows them once there are many."""
    with ExitStack() as stack:
        shown: list[Any] = []

        def tell(steps: int) -> None:
            if steps >= _STEPS_BEFORE_PROGRESS and not shown and sys.stderr.isatty():
                from rich.console import Console

                shown.append(stack.enter_context(Console(stderr=True, markup=False).status("")))
            for status in shown:
                from rich.text import Text

                status.update(Text(f"Working out the odds of {subject}: {steps:,} steps so far"))

        yield tell
