"""Reads a half-typed line with the same grammar, by filling in what it lacks.

A missing value becomes `tree.Missing`, and a missing name an empty one. A token that fits nowhere
is skipped. Nothing is reported here: the strict parse has done that.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Abandon, Diagnostic, Problems
from rules_dsl.basics.source import Span
from rules_dsl.syntax import tree
from rules_dsl.syntax.grammar import LineParser, leaf, parse_line
from rules_dsl.syntax.tokens import QUOTES, Token

# The terminals to insert, in the order to try. No operator is among them, so insertion ends.
_FILLERS = (
    "ATOM", "RPAR", "RSQB", "THEN", "ELSE", "EQUAL", "COLON", "NAME", "TEXT", "TIMES_WORD",
    "FROM", "LOWEST", "RANDOM", "MOST", "USUAL", "COMMA", "LPAR", "IN",
)  # fmt: skip
_UNCLOSED = {"(": "LPAR", "[": "LSQB"}


class IgnoredProblems(Problems):
    """Discards every diagnostic, so that a parser which counts errors carries on."""

    def add(self, *diagnostics: Diagnostic) -> None:
        pass


class Lookahead(NamedTuple):
    """The terminals that may come next, and the line's node with a placeholder at that point."""

    terminals: set[str]
    node: Any


def recover_line(start: str, tokens: Sequence[Token], line: Span) -> Any:
    """As `parse_line`, but None only if the tokens do not even begin such a line."""
    try:
        return parse_line(start, tokens, line, IgnoredProblems())
    except Abandon:
        return _finish(*_read(start, tokens, line))


def look_ahead(start: str, tokens: Sequence[Token], line: Span) -> Lookahead:
    """What may follow these tokens. `line` reaches from their start to the cursor."""
    parser, gap = _read(start, tokens, line)
    terminals = parser.accepts()
    _fill(parser, ("ATOM", "NAME"), gap)
    return Lookahead(terminals, _finish(parser, gap._replace(start=gap.end)))


def _read(start: str, tokens: Sequence[Token], line: Span) -> tuple[LineParser, Span]:
    """The parser after the tokens, and the rest of the line."""
    parser, at, tokens = LineParser(start), line.start, tokens[: limits.CHAIN]
    for index, token in enumerate(tokens):
        kind, value = _terminal_and_value(parser.terminal(tokens, index), token)
        if not _try_feed(parser, kind, value) and index:
            gap = Span(line.source, at, max(at, token.span.start))
            if _fill(parser, ("ATOM", "NAME"), gap):
                _try_feed(parser, kind, value)
        at = max(at, token.span.end)
    return parser, Span(line.source, at, max(at, line.end))


def _terminal_and_value(kind: str, token: Token) -> tuple[str, Any]:
    if token.fault and token.text in _UNCLOSED:
        kind = _UNCLOSED[token.text]
    elif token.fault and token.text[0] not in QUOTES:
        return "ATOM", tree.Missing(token.span)
    elif token.fault:
        return "TEXT", tree.Text(token.span, (token.text[1:],))
    try:
        return kind, leaf(kind, token, IgnoredProblems())
    except Abandon:
        return kind, tree.Text(token.span, (token.text[1:-1],))


def _try_feed(parser: LineParser, kind: str, value: Any) -> bool:
    return parser.takes(kind) and parser.feed(kind, value)


def _fill(parser: LineParser, kinds: Sequence[str], gap: Span) -> bool:
    """Feed a placeholder of the first of these kinds that fits."""
    special = {"ATOM": tree.Missing(gap), "TEXT": tree.Text(gap, ()), "IN": tree.Name(gap, "in")}
    return any(_try_feed(parser, kind, special.get(kind, tree.Name(gap, ""))) for kind in kinds)


def _finish(parser: LineParser, gap: Span) -> Any:
    while not parser.takes("$END"):
        if not _fill(parser, _FILLERS, gap):
            return None
        gap = gap._replace(start=gap.end)
    parser.feed("$END")
    return parser.node
