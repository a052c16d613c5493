"""Finds a file's logical lines and nests them by indentation."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from rules_dsl.basics.source import Source, Span
from rules_dsl.syntax.tokens import Token, scan
from rules_dsl.syntax.vocabulary import DECLARATIONS, LINE_STARTS, PREFIXES

_INDENT = re.compile(r"(?:[^\S\n]|[\u200b\ufeff])*")
_LINE_BELOW = re.compile(rf"\n({_INDENT.pattern})(.?)")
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

    @property
    def keyword(self) -> str:
        """The first word after any `replace`, `hidden` or `sideways`."""
        return next((token.text for token in self.tokens if token.text not in PREFIXES), "")

    @property
    def extent(self) -> Span:
        """The span of the line and its body."""
        return self.span.through((self.body or [self])[-1].span)


def lines(source: Source, forgiving: bool = False) -> Iterator[Line]:
    """Every logical line of the file, blank ones and comments too.

    If `forgiving`, a bracket that is never closed takes only the lines that are indented further.
    """
    text, at, unclosed_until = source.text, 0, 0
    while at < len(text):
        indent = _INDENT.match(text, at)
        assert indent
        start = indent.end()
        kind = _KINDS.get(text[start : start + 1], "code")
        tokens: list[Token] = []
        if kind == "code":
            if start >= unclosed_until:
                tokens, end = scan(source, start)
                unclosed_until = end if forgiving and _is_unclosed(tokens) else 0
            if start < unclosed_until:
                tokens, end = scan(source, start, _hanging_end(text, start, len(indent[0])))
        elif (end := text.find("\n", start)) < 0:
            end = len(text)
        yield Line(kind, re.sub("[\u200b\ufeff]", "", indent[0]), Span(source, start, end), tokens)
        at = end + 1


def _is_unclosed(tokens: list[Token]) -> bool:
    depth = 0
    for token in tokens:
        depth = max(depth + (token.text in ("(", "[")) - (token.text in (")", "]")), 0)
    return depth > 0


def _hanging_end(text: str, start: int, indent: int) -> int:
    for below in _LINE_BELOW.finditer(text, start):
        if below[2] in ("|", ">") or (len(below[1]) <= indent and below[2] not in (")", "]")):
            return below.start()
    return len(text)


def nested(every_line: Iterable[Line]) -> list[Line]:
    """The lines at the margin, each with the lines below it as its flat `body`.

    A row or a step at the margin joins the declaration above, so that lost indentation is one
    mistake, not one for each line.
    """
    heads: list[Line] = []
    for line in every_line:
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
    is_setting = first == "die" and [token.kind for token in line.tokens[1:]] == ["ATOM"]
    if first in DECLARATIONS and not is_setting:
        return False
    has_lost_indentation = not head.body[-1].indent if head.body else "rule" in kinds
    return has_lost_indentation or any(first in LINE_STARTS.get(kind, ()) for kind in kinds)
