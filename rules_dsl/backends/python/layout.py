"""Collects lines of Python, and breaks long ones where a person would.

It only ever adds line breaks inside brackets, parentheses around a whole expression and a comma
after the last of several items, so it cannot change what the code means.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rules_dsl.backends.python.text import WIDTH, comment, docstring

_STRING = r'f?"(?:\\.|[^"\\])*"'
_LOOSEST_FIRST = (
    (" for ",),
    (" if ", " else "),
    (" or ",),
    (" and ",),
    (" == ", " != ", " <= ", " >= ", " < ", " > ", " is ", " not in ", " in "),
    (" + ", " - "),
    (" * ", " // "),
)
_OPERATORS = "|".join(re.escape(operator) for level in _LOOSEST_FIRST for operator in level)
_TOKEN = re.compile(rf"{_STRING}|[][(){{}}]|, |\blambda\b|: |{_OPERATORS}")
_WORD_OF_STRING = re.compile(r"(?:\{\{|\{[^}]*\}|[^ ])* ?")
_DEEPEST_BREAK = 60


class Lines:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.depth = 0

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def add(self, head: str = "", expression: str = "", tail: str = "") -> None:
        """A statement, of which only the expression may be broken."""
        line = "    " * self.depth + head + expression + tail
        if len(line) <= WIDTH or not expression:
            self.lines.append(line.rstrip())
        else:
            self.lines += _broken("    " * self.depth, head, expression, tail, in_brackets=False)

    def item(self, text: str, remark: str = "") -> None:
        """One item of a bracketed list that has a line for each."""
        indent = "    " * self.depth
        if remark and len(indent) + len(text) + len(remark) + 5 <= WIDTH:
            self.lines.append(f"{indent}{text},  {comment(remark)}")
        else:
            self.lines += _broken(indent, "", text, ",", in_brackets=True)

    def remark(self, text: str) -> None:
        """A comment on a line of its own, if there is one and it fits."""
        if text and 4 * self.depth + len(text) + 2 <= WIDTH:
            self.add(comment(text))

    def docstring(self, paragraphs: Iterable[str]) -> None:
        self.lines += docstring(paragraphs, self.depth)

    def gap(self) -> None:
        """The blank lines that belong here, unless they are there already."""
        while self.lines and not self.lines[-1]:
            self.lines.pop()
        if self.lines:
            self.lines += [""] * (1 if self.depth else 2)

    @contextmanager
    def block(self, head: str, expression: str = "", tail: str = ":") -> Iterator[None]:
        self.add(head, expression, tail)
        self.depth += 1
        yield
        self.depth -= 1


def _broken(indent: str, head: str, code: str, tail: str, in_brackets: bool) -> list[str]:
    line, deeper = indent + head + code + tail, indent + "    "
    if len(line) <= WIDTH or len(indent) > _DEEPEST_BREAK:
        return [line]
    marks, group = _outline(code)
    pieces = _string_pieces(code, WIDTH - len(indent) - 1) if re.fullmatch(_STRING, code) else []
    for level in _LOOSEST_FIRST:
        if cuts := [at for at, mark in marks if mark in level]:
            pieces = [code[a:b].strip() for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
            break
    if not in_brackets and (pieces or not group or len(indent + head) + group[0] >= WIDTH):
        return [f"{indent}{head}(", *_broken(deeper, "", code, "", True), f"{indent}){tail}"]
    if len(pieces) > 1:
        tails = [""] * (len(pieces) - 1) + [tail]
        parts = zip(pieces, tails, strict=True)
        return [line for piece, end in parts for line in _broken(indent, "", piece, end, True)]
    if not group:
        return [line]
    start, end = group
    inside = code[start + 1 : end]
    cuts = [at for at, mark in _outline(inside)[0] if mark == ", "]
    body = [deeper + inside]
    if len(body[0]) > WIDTH:
        items = [inside[a + 2 : b] for a, b in zip([-2, *cuts], [*cuts, None], strict=True)]
        body = [
            part for item in items for part in _broken(deeper, "", item, "," * bool(cuts), True)
        ]
    return [indent + head + code[: start + 1], *body, indent + code[end:] + tail]


def _outline(code: str) -> tuple[list[tuple[int, str]], tuple[int, int] | None]:
    """The commas and operators outside any bracket, and the widest pair of outer brackets."""
    marks, groups, depth, start, in_lambda = [], [], 0, 0, False
    for token in _TOKEN.finditer(code):
        text = token[0]
        if text in "([{":
            start, depth = (start if depth else token.start()), depth + 1
        elif text in ")]}":
            depth -= 1
            if not depth and token.start() > start + 1:
                groups.append((start, token.start()))
        elif not depth and text in ("lambda", ": "):
            in_lambda = text == "lambda"
        elif not depth and not in_lambda and token.start():
            marks.append((token.start(), text))
    return marks, max(groups, key=lambda group: group[1] - group[0], default=None)


def _string_pieces(literal: str, room: int) -> list[str]:
    prefix, text = literal[:-1].split('"', 1)
    pieces = [""]
    for word in _WORD_OF_STRING.findall(text) if prefix else re.findall(r"[^ ]* ?", text):
        if pieces[-1] and len(pieces[-1]) + len(word) + 3 > room:
            pieces.append("")
        pieces[-1] += word
    has_braces = [prefix and ("{" in piece or "}" in piece) for piece in pieces]
    return [f'{prefix if f else ""}"{p}"' for p, f in zip(pieces, has_braces, strict=True) if p]
