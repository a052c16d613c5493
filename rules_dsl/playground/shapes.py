"""Converts spans, diagnostics and Markdown for the page, whose offsets are in UTF-16 units."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import PurePath
from typing import Any

from markdown_it import MarkdownIt

from rules_dsl.basics.diagnostics import Diagnostic
from rules_dsl.basics.source import Span
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.probability.budget import Progress
from rules_dsl.prose import term

Json = dict[str, Any]
# A callback that reports the progress of long work, in a few words.
Tell = Callable[[str], None]

_MOST_REASONS = 5


class Declined(Exception):
    """A request cannot be met. The message tells the designer why, and what to do."""


def in_steps(tell: Tell, part: str = "") -> Progress:
    """Announces a part of the work, and returns the callback for the progress of its odds."""
    tell(part)
    return lambda done: tell(f"{part}, {done}".removeprefix(", "))


def units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def offset_at(text: str, count: int) -> int:
    """The offset that lies so many units into the text."""
    before = text.encode("utf-16-le", "surrogatepass")[: 2 * count]
    return len(before.decode("utf-16-le", "surrogatepass"))


def place(span: Span) -> Json:
    start = units(span.source.text[: span.start])
    name = PurePath(span.source.path).name
    return {"file": name, "line": span.line, "from": start, "to": start + units(span.text)}


def problem(found: Diagnostic) -> Json:
    folder = f"{PurePath(found.file).parent}/"  # which the designer never sees
    return place(found.span) | {
        "severity": found.severity,
        "code": found.code,
        "message": sentence(found.message.replace(folder, "")),
        "label": found.label,
        "hint": found.hint,
        "also": [place(span) | {"label": text} for span, text in found.also],
    }


def reasons(found: Sequence[Diagnostic]) -> str:
    """The first few messages with their hints, one a line."""
    return "\n".join(f"{sentence(each.message)} {each.hint}" for each in found[:_MOST_REASONS])


def label_of(name: str, ruleset: Ruleset) -> str:
    """As the sheets spell it: `hero.hp` is `hero HP` in a game with a column `HP`."""
    return " ".join(term(part, ruleset) for part in name.split("."))


def sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:]}."


def as_html(markdown: str) -> str:
    """Renders Markdown. Raw HTML in it stays text."""
    return str(_markdown().render(markdown))


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("js-default").disable("image")


def in_base64(files: Mapping[str, str | bytes]) -> dict[str, str]:
    return {
        name: b64encode(content.encode() if isinstance(content, str) else content).decode()
        for name, content in files.items()
    }
