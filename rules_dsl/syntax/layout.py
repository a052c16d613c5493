"""Finds a file's logical lines and nests them by indentation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from rules_dsl.basics.source import Source, Span
from rules_dsl.syntax.tokens import Token, scan
from rules_dsl.syntax.vocabulary import DECLARATIONS, LINE_STARTS

_INDENT = re.compile(r"(?:[^\S\n]|[\u200b\ufeff])*")
Kind = Literal["blank", "comment", "note", "row", "code"]
_KINDS: dict[str, Kind] = {"": "blank", "\n": "blank", "#": "comment", ">": "note", "|": "row"}


@dataclass
class Line:
    """One line, or several that brackets join. `span` leaves out the indentation."""

    kind: Kind
    indent: str
    span: Span
    tokens: list[Token]
    body: list["Line"] = field(default_factory=list)


def lines(source: Source) -> Iterator[Line]:
    """Every logical line of the file, blank ones and comments too."""
    text, at = source.text, 0
    while at < len(text):
        indent = _INDENT.match(text, at)
        assert indent
        start = indent.end()
        kind = _KINDS.get(text[start : start + 1], "code")
        tokens: list[Token] = []
        if kind == "code":
            tokens, end = scan(source, start)
        elif (end := text.find("\n", start)) < 0:
            end = len(text)
        yield Line(kind, re.sub("[\u200b\ufeff]", "", indent[0]), Span(source, start, end), tokens)
        at = end + 1


def margin_lines(source: Source) -> list[Line]:
    """The lines at the margin, each with the lines below it as its flat `body`.

    A row or a step at the margin joins the declaration above, so that lost indentation is one
    mistake, not one for each line.
    """
    heads: list[Line] = []
    for line in lines(source):
        if line.kind in ("blank", "comment"):
            continue
        if heads and heads[-1].kind != "note" and _belongs_to(heads[-1], line):
            heads[-1].body.append(line)
        else:
            heads.append(line)
    return heads


def _belongs_to(head: Line, line: Line) -> bool:
    if line.indent or line.kind != "code":
        return bool(line.indent) or line.kind == "row"
    first, kinds = line.tokens[0].text, [token.text for token in head.tokens[:3]]
    if first in DECLARATIONS:
        return False
    has_lost_indentation = not head.body[-1].indent if head.body else "rule" in kinds
    return has_lost_indentation or any(first in LINE_STARTS.get(kind, ()) for kind in kinds)
