"""One file as lines and declarations, read from its layout alone, so no mistake can stop it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from rules_dsl.basics.source import Source, Span
from rules_dsl.syntax import tree
from rules_dsl.syntax.layout import Kind, Line
from rules_dsl.syntax.pipes import is_separator, split_row
from rules_dsl.syntax.tokens import Token, scan
from rules_dsl.syntax.vocabulary import DECLARATIONS, KEYWORDS, PREFIXES

OPENING, CLOSING = ("(", "["), (")", "]")
TITLED = ("ruleset", "section", "example", "chart", "ruling")

_LINE = re.compile(r"((?:[^\S\n]|[\u200b\ufeff])*)(.?).*")
_KINDS: dict[str, Kind] = {"": "blank", "#": "comment", ">": "note", "|": "row"}
_BODY = ("code", "note")
_INSERTED = re.compile(r"\{\{|\{([^{}]*)")


@dataclass(eq=False)
class Block:
    """A line at the margin with those below it. `kind` is empty if it has no keyword yet."""

    head: Line
    kind: str
    name: Token | None
    body: list[Line] = field(default_factory=list)

    @property
    def extent(self) -> Span:
        return self.head.span.through((self.body or [self.head])[-1].span)

    @cached_property
    def code(self) -> list[Line]:
        return [line for line in self.body if line.kind == "code"]

    @cached_property
    def rows(self) -> list[Span]:
        return [line.span for line in self.body if line.kind == "row"]

    @cached_property
    def headers(self) -> list[tree.Cell]:
        return split_row(self.rows[0]) if self.rows else []

    @property
    def is_grid(self) -> bool:
        return bool(self.headers) and "\\" in self.headers[0].text

    @cached_property
    def inputs(self) -> list[list[Token]]:
        """The tokens of each input of a rule or table."""
        tokens = self.head.tokens
        opening = next((at for at, token in enumerate(tokens) if token.text == "("), None)
        if opening is None or self.kind not in ("rule", "table"):
            return []
        return [item for item in items(tokens[opening + 1 :]) if item and item[0].kind == "NAME"]

    def member_spans(self) -> Iterator[Span]:
        """Where a set names its members: in the first column, or after the colon."""
        for number, row in enumerate(self.rows[1:], 1):
            if (cells := split_row(row)) and not is_separator(cells, number):
                yield cells[0].span
        for before, token in pairwise(self.head.tokens):
            if before.text in (":", ",") and token.kind in ("MEMBER", "TEXT"):
                yield token.span


class Document:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.lines = list(_lines(source))
        self.blocks: list[Block] = []
        for line in self.lines:
            if line.kind == "code" and not line.indent:
                self.blocks.append(_block(line))
            elif self.blocks and (line.kind == "row" or (line.indent and line.kind in _BODY)):
                self.blocks[-1].body.append(line)

    @property
    def head(self) -> Block | None:
        return next((block for block in self.blocks if block.kind == "ruleset"), None)

    def links(self) -> list[Line]:
        """The `extends` and `include` lines."""
        return [line for line in (self.head.code if self.head else ()) if linked_name(line)]

    def line_at(self, offset: int) -> Line:
        return self.lines[bisect_right(self.lines, offset, key=line_start) - 1]

    def block_at(self, offset: int) -> Block | None:
        """The last declaration that starts at or before the offset."""
        count = bisect_right(self.blocks, offset, key=lambda block: block.head.span.start)
        return self.blocks[count - 1] if count else None


def line_start(line: Line) -> int:
    return line.span.source.text.rfind("\n", 0, line.span.start) + 1


def linked_name(line: Line) -> str:
    """The file that an `extends` or `include` line names."""
    is_link = len(line.tokens) == 2 and line.tokens[0].text in ("extends", "include")
    return unquoted(line.tokens[1]) if is_link and line.tokens[1].kind == "TEXT" else ""


def unquoted(token: Token) -> str:
    quote = token.text[-1]
    return token.text[1:-1].replace(quote * 2, quote) if token.kind == "TEXT" else token.text


def text_at(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def is_keyword(tokens: Sequence[Token], at: int) -> bool:
    """Whether a word that could also be a name is what starts its line."""
    leads = at <= len(PREFIXES) and all(token.text in PREFIXES for token in tokens[:at])
    return leads and tokens[at].text in KEYWORDS and text_at(tokens, at + 1) != "="


def assigned(line: Line) -> Token | None:
    """The name that a step sets."""
    at = int(text_at(line.tokens, 0) in ("give", "roll", "pool"))
    is_step = text_at(line.tokens, at + 1) == "=" and line.tokens[at].kind == "NAME"
    return line.tokens[at] if is_step else None


def items(tokens: Sequence[Token]) -> list[list[Token]]:
    """Split what follows an opening bracket at its commas, as far as the bracket that ends it."""
    found: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text in OPENING) - (token.text in CLOSING)
        if depth < 0:
            break
        if depth == 0 and token.text == ",":
            found.append([])
        else:
            found[-1].append(token)
    return found


def open_bracket(tokens: Sequence[Token]) -> int | None:
    """The innermost bracket that is still open after these tokens."""
    depth = 0
    for at in reversed(range(len(tokens))):
        depth += (tokens[at].text in CLOSING) - (tokens[at].text in OPENING)
        if depth < 0:
            return at
    return None


def insertions(text: Span) -> Iterator[Span]:
    """What stands inside each `{…}` of a note or of quoted text, closed or not."""
    for found in _INSERTED.finditer(text.source.text, text.start, text.end):
        if found[1] is not None:
            yield Span(text.source, *found.span(1))


def tokens_of(span: Span) -> list[Token]:
    return scan(span.source, span.start, span.end)[0]


def _lines(source: Source) -> Iterator[Line]:
    """The lines that the parser sees, except that an unclosed bracket takes only deeper ones."""
    text, at, unclosed_until = source.text, 0, 0
    while at <= len(text):
        found = _LINE.match(text, at)
        assert found
        indent, start, end = found[1], found.end(1), found.end()
        kind = _KINDS.get(found[2], "code")
        tokens: list[Token] = []
        if kind == "code":
            if start >= unclosed_until:
                tokens, end = scan(source, start)
                unclosed_until = 0 if open_bracket(tokens) is None else end
            if start < unclosed_until:
                tokens, end = scan(source, start, _hanging_end(text, found.end(), len(indent)))
        yield Line(kind, re.sub("[\u200b\ufeff]", "", indent), Span(source, start, end), tokens)
        at = end + 1


def _hanging_end(text: str, end: int, indent: int) -> int:
    while end < len(text) and (below := _LINE.match(text, end + 1)):
        if below[2] in ("|", ">") or (len(below[1]) <= indent and below[2] not in CLOSING):
            break
        end = below.end()
    return end


def _block(head: Line) -> Block:
    words = [token for token in head.tokens[:4] if token.text not in PREFIXES]
    kind = text_at(words, 0) if text_at(words, 0) in DECLARATIONS else ""
    wanted = "TEXT" if kind in TITLED else "NAME"
    return Block(head, kind, words[1] if kind and words[1:] and words[1].kind == wanted else None)
