"""Copies the definitions of `runtime/` that an engine uses, without their types."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

# A definition opens with its comments, and goes on for as long as its lines are indented or close.
_DEFINITION = re.compile(
    r"^(?P<above>(?:/[/*].*\n)*)export (?P<code>(?P<keyword>\w+) (?P<name>\w+).*\n"
    r"(?:\n*[ )\]}].*\n)*)",
    re.MULTILINE,
)
# A module's classes and constants may be made of those of the modules before it.
_MODULES = (
    *("values", "work", "arithmetic", "members", "dice", "items", "tables"),
    *("notation", "writing", "reading", "records", "rolling", "rounds", "braces", "tracing"),
)


class Definition(NamedTuple):
    name: str
    comment: list[str]
    lines: list[str]
    uses: frozenset[str]
    is_hoisted: bool


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("//")


def _untyped(text: str) -> list[str]:
    return [line for line in text.splitlines() if not line.lstrip().startswith("/**")]


@cache
def definitions() -> dict[str, Definition]:
    found = {}
    for module in _MODULES:
        source = (Path(__file__).parent / "runtime" / f"{module}.js").read_text("utf-8")
        for part in _DEFINITION.finditer(source):
            name, lines = part["name"], _untyped(part["code"])
            code = "\n".join(line for line in lines if not _is_comment(line))
            uses = frozenset(re.findall(r"\w+", code))
            is_hoisted = part["keyword"] == "function"
            found[name] = Definition(name, _untyped(part["above"]), lines, uses, is_hoisted)
    return found


def bundle(borrowed: Iterable[str], has_comments: bool) -> list[Definition]:
    """These definitions and all that they use, in the order of the source."""
    known, used, pending = definitions(), set[str](), list(borrowed)
    while pending:
        if (name := pending.pop()) not in used:
            used.add(name)
            pending += known[name].uses & known.keys()
    return [
        each
        if has_comments
        else each._replace(comment=[], lines=[x for x in each.lines if not _is_comment(x)])
        for each in known.values()
        if each.name in used
    ]
