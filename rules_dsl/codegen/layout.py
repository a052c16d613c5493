"""Lays out code for any target: Wadler's algebra of documents, and a writer of lines.

A document is text with places where it may break. A group stays on one line if it fits, and
otherwise breaks at each of its own places, after which the groups inside it decide for themselves.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

WIDTH = 100


class _Node:
    """`flat` is the text on one line, and `lead` its length up to the first place to break."""

    __slots__ = ("flat", "kind", "lead", "parts")

    def __init__(
        self,
        kind: Literal["chain", "group", "indent", "line", "either"],
        parts: Sequence[Doc],
        flat: str,
        lead: int | None,
    ) -> None:
        self.kind, self.parts, self.flat, self.lead = kind, parts, flat, lead


Doc = str | _Node

LINE = _Node("line", (), " ", 0)  # a space, or a new line
SEAM = _Node("line", (), "", 0)  # nothing, or a new line


def flat(doc: Doc) -> str:
    return doc if isinstance(doc, str) else doc.flat


def chain(*parts: Doc) -> Doc:
    return _joined("chain", parts)


def group(*parts: Doc) -> Doc:
    return _joined("group", parts)


def indented(*parts: Doc) -> Doc:
    return _joined("indent", parts)


def either(broken: Doc, whole: str = "") -> Doc:
    """One text if the group around it breaks, and another if it does not."""
    return _Node("either", (broken,), whole, None)


def _joined(kind: Literal["chain", "group", "indent"], parts: Sequence[Doc]) -> Doc:
    text, lead, is_plain = "", None, True
    for part in parts:
        if isinstance(part, str):
            text += part
            continue
        if lead is None and part.lead is not None:
            lead = len(text) + part.lead
        text, is_plain = text + part.flat, False
    return text if is_plain else _Node(kind, parts, text, lead)


_COMMA, _OPENING, _CLOSING = either(","), either("("), either(")")


def bracketed(opening: Doc, items: Sequence[Doc], closing: str, last_comma: bool = True) -> Doc:
    """Items on the line of their brackets, or on one line between them, or on a line each."""
    if not items:
        return chain(opening, closing)
    parts = [part for item in items for part in (",", LINE, item)][2:]
    inside = group(*parts, _COMMA) if last_comma and items[1:] else group(*parts)
    return chain(opening, group(indented(SEAM, inside), SEAM, closing))


def parenthesised(doc: Doc) -> Doc:
    return group("(", indented(SEAM, doc), SEAM, ")")


def parenthesised_if_broken(doc: Doc) -> Doc:
    return group(_OPENING, indented(SEAM, doc), SEAM, _CLOSING)


def lines_of(doc: Doc, margin: str, step: str) -> list[str]:
    if len(margin) + len(flat(doc)) <= WIDTH:
        return [margin + flat(doc)]
    lines, pending = [margin], [(doc, margin)]
    while pending:
        part, indent = pending.pop()
        if isinstance(part, str):
            lines[-1] += part
        elif part.kind == "line":
            lines.append(indent)
        elif part.kind == "group" and _fits(len(lines[-1]) + len(part.flat), indent, pending):
            lines[-1] += part.flat
        else:
            inner = indent + step if part.kind == "indent" else indent
            pending += [(each, inner) for each in reversed(part.parts)]
    return lines


def _fits(length: int, indent: str, pending: list[tuple[Doc, str]]) -> bool:
    """Whether the group fits on the line, with what follows up to its next break."""
    if len(indent) > WIDTH * 2 // 3:
        return True  # breaking gains nothing so far in
    for part, _ in reversed(pending):
        if length > WIDTH:
            break
        if isinstance(part, _Node) and part.kind == "either":
            part = part.parts[0]
        if isinstance(part, _Node) and part.lead is not None:
            return length + part.lead <= WIDTH
        length += len(flat(part))
    return length <= WIDTH


class Writer:
    """Lines of code. `step` is one level of indentation."""

    def __init__(self, step: str) -> None:
        self.lines: list[str] = []
        self.step, self.margin = step, ""

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def add(self, *parts: Doc) -> None:
        self.lines += lines_of(chain(*parts), self.margin, self.step) if parts else [""]

    def fits(self, *parts: Doc) -> bool:
        return len(self.margin) + sum(len(flat(part)) for part in parts) <= WIDTH

    def gap(self, blank_lines: int = 1) -> None:
        """So many blank lines, unless they are there already or nothing is above."""
        while self.lines and not self.lines[-1]:
            self.lines.pop()
        if self.lines:
            self.lines += [""] * blank_lines

    @contextmanager
    def block(self, *head: Doc) -> Iterator[None]:
        self.add(*head)
        outer, self.margin = self.margin, self.margin + self.step
        yield
        self.margin = outer
