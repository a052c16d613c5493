"""A place in a file: what sort of text it is in, which names it sees, and what its words mean."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

from rules_dsl.basics.source import Span
from rules_dsl.lsp.document import (
    Document,
    assigned,
    insertions,
    is_keyword,
    items,
    open_bracket,
    text_at,
    tokens_of,
    unquoted,
)
from rules_dsl.lsp.symbols import CALLABLE, Index, Role, Symbol, set_in
from rules_dsl.model.types import CODE, Type
from rules_dsl.runtime import Code, member_key
from rules_dsl.syntax import vocabulary
from rules_dsl.syntax.layout import Line
from rules_dsl.syntax.tokens import Token

# `head` and `body` are whole lines of code; `expression` and `type` are stretches of other text.
Sort = Literal["head", "body", "expression", "type", "cell", "prose"]

LOOPS = ("for", "rows", "columns")
_STEP_ROLES: dict[str, Role] = {"give": "output", "roll": "roll", "pool": "roll"}


class Place:
    """`tokens` are those of the code around the offset. In a table, `cell` is the cell's inside."""

    def __init__(self, index: Index, document: Document, offset: int) -> None:
        self.index, self.document, self.offset = index, document, offset
        self.line = line = document.line_at(offset)
        at_margin = not line.indent and line.kind != "row"
        self.block = None if at_margin and line.kind != "code" else document.block_at(offset)
        self.sort: Sort = "head" if at_margin else "body"
        self.tokens: Sequence[Token] = line.tokens
        self.cell, self.column = line.span, 0
        if line.kind == "row":
            self._enter_cell()
        elif line.kind in ("note", "comment"):
            self._enter_text(line.span)
        if quoted := next((token for token in self.tokens if self._is_in_quotes(token)), None):
            self._enter_text(quoted.span._replace(end=quoted.span.end - (quoted.kind == "TEXT")))

    def _is_in_quotes(self, token: Token) -> bool:
        end = token.span.end - (token.kind == "TEXT")
        return token.text[0] in "\"“”„'‘’" and token.span.start < self.offset <= end

    def _enter_text(self, text: Span) -> None:
        self.sort = "prose"
        for inside in insertions(text) if self.line.kind != "comment" else ():
            if inside.start <= self.offset <= inside.end:
                self.sort, self.tokens = "expression", tokens_of(inside)

    def _enter_cell(self) -> None:
        row, text = self.line.span, self.document.source.text
        pipes = [at for at in range(row.start, row.end) if text[at] == "|" and text[at - 1] != "\\"]
        self.column = sum(at < self.offset for at in pipes) - 1
        if self.column < 0 or self.block is None:
            self.sort = "prose"
            return
        self.sort = "cell"
        self.cell = Span(row.source, pipes[self.column] + 1, [*pipes, row.end][self.column + 1])
        mark = self.cell.text.rfind(":") if self.in_header else self.cell.text.find("=")
        start = self.cell.start + mark + 1
        is_code = mark >= 0 and (self.in_header or not self.cell.text[:mark].strip())
        if is_code and start <= self.offset:
            self.sort = "type" if self.in_header else "expression"
            self.tokens = tokens_of(self.cell._replace(start=start))

    @property
    def in_header(self) -> bool:
        return self.block is not None and self.block.rows[:1] == [self.line.span]

    @property
    def kind(self) -> str:
        """The keyword of the declaration that holds the place."""
        return self.block.kind if self.block else ""

    def token_number(self) -> int | None:
        """The token under the cursor, or else the one that ends there."""
        near = [n for n, t in enumerate(self.tokens) if t.span.start <= self.offset <= t.span.end]
        words = [n for n in near if self.tokens[n].text[-1].isalnum()]
        return max(words or near, default=None)

    @cached_property
    def names(self) -> dict[str, Symbol]:
        """The inputs, and what the lines above have set. A note sees none of them."""
        if self.block is None or self.line.kind == "note":
            return {}
        found = self.index.inputs_of(self.block)
        for line in reversed(list(self._lines_above())):
            found += self.set_by(line)
        return {symbol.name: symbol for symbol in found}

    def _lines_above(self) -> Iterator[Line]:
        """Nearest first, without the branches that were passed over to get here."""
        assert self.block
        indent, passing = len(self.line.indent), text_at(self.line.tokens, 0) == "else"
        for line in reversed(self.block.code):
            if line.span.start >= self.line.span.start:
                continue
            if len(line.indent) < indent or (passing and len(line.indent) == indent):
                indent, passing = len(line.indent), text_at(line.tokens, 0) == "else"
            if not passing:
                yield line

    def set_by(self, line: Line) -> list[Symbol]:
        """The names that a line of a rule, an example or a chart sets."""
        index, tokens, first = self.index, line.tokens, text_at(line.tokens, 0)
        if self.block and self.block.name and self.kind == "rule" and (name := assigned(line)):
            role, owner = _STEP_ROLES.get(first, "working value"), self.block.name.text
            return [Symbol(role, name.text, index.type_at(name.span), owner, name.span)]
        if first in LOOPS and text_at(tokens, 2) == "in":
            type = index.type_at(tokens[1].span) or index.type_named(text_at(tokens, 3))
            return [Symbol("loop value", tokens[1].text, type, span=tokens[1].span)]
        return index.outputs(text_at(tokens, 1)) if first == "run" else []

    def rolls(self) -> list[Symbol]:
        """What a `rolled` line here can supply."""
        runs = (line for line in self._lines_above() if text_at(line.tokens, 0) == "run")
        outputs = self.set_by(run) if self.block and (run := next(runs, None)) else []
        return [symbol for symbol in outputs if symbol.role == "roll"]

    def callee(self, before: Sequence[Token]) -> tuple[str, list[list[Token]]]:
        """The call that is open after these tokens, with its arguments so far."""
        opening = open_bracket(before)
        if not opening or before[opening].text != "(" or before[opening - 1].kind != "NAME":
            return "", []
        if self.block and before[opening - 1] is self.block.name:
            return "", []
        return before[opening - 1].text, items(before[opening + 1 :])

    def wants_type(self, before: Sequence[Token]) -> bool:
        """Whether a type is stated after these tokens."""
        last = text_at(before, len(before) - 1)
        after_head = self.sort == "head" and self.kind in CALLABLE
        starts = (":", "set of", "(" if self.kind == "bands" else ":")
        return (self.sort == "type" and last in ("", "set of")) or (after_head and last in starts)

    def expected(self, before: Sequence[Token]) -> Type | None:
        """The type that is called for after these tokens."""
        while before:
            last, name, arguments = before[-1], *self.callee(before)
            if last.kind in ("COMPARE", "IN", "OR_ELSE", "DOTS"):
                return self.type_ending(len(before) - 2)
            inputs = self.index.inputs(name)
            if name and last.text in ("(", ","):
                return inputs[len(arguments) - 1].type if len(arguments) <= len(inputs) else None
            if name and last.text == "=":
                return next((s.type for s in inputs if s.name == before[-2].text), None)
            if last.text == "=" and self.sort == "head" and self.block:
                own = self.index.inputs_of(self.block)
                return next(
                    (s.type for s in own[::-1] if s.span and s.span.end <= last.span.end), None
                )
            if last.text not in ("(", "[", ","):
                break
            before = before[: open_bracket(before) or 0]
        return None

    def type_ending(self, at: int) -> Type | None:
        """The type of the name, path or call whose last token this is."""
        if text_at(self.tokens, at) == ")":
            at = (open_bracket(self.tokens[:at]) or 0) - 1
        if at >= 0 and isinstance(self.tokens[at].value, Code):
            return CODE
        symbol = self.meaning(at) if at >= 0 else None
        return symbol.type if symbol else None

    def after_dot(self, dot: int) -> list[Symbol]:
        """What can follow the dot that is this token."""
        path = self._path(dot - 1) + "."
        scope = self.rolls() if text_at(self.tokens, 0) == "rolled" else self.names.values()
        found = [s._replace(name=s.name[len(path) :]) for s in scope if s.name.startswith(path)]
        base = text_at(self.tokens, dot - 1) if text_at(self.tokens, dot - 2) != "." else ""
        members = self.index.members(base)
        if base in self.names or not members:
            found += self.index.parts(self.type_ending(dot - 1))
        return [*found, *members.values()]

    def _path(self, last: int) -> str:
        first = last
        while text_at(self.tokens, first - 1) == ".":
            first -= 2
        return "".join(token.text for token in self.tokens[max(first, 0) : last + 1])

    def meaning(self, at: int) -> Symbol | None:
        """What a token stands for."""
        token, before = self.tokens[at], self.tokens[:at]
        if text_at(self.tokens, at - 1) == ".":
            key, is_name = member_key(unquoted(token)), token.kind == "NAME"
            fitting = (s for s in self.after_dot(at - 1) if is_name != (s.role == "member"))
            return next((s for s in fitting if member_key(s.name) == key), None)
        if token.kind in ("MEMBER", "TEXT"):
            return self._member(token, before)
        if self.sort in ("head", "body") and is_keyword(self.tokens, at):
            return Symbol("keyword", token.text)
        return self._name(at) if token.kind == "NAME" else None

    def _member(self, token: Token, before: Sequence[Token]) -> Symbol | None:
        owner = set_in(self.index.type_at(token.span) or self.expected(before))
        if self.block and self.block.name and token.span in self._listed_members():
            owner = self.block.name.text
        if owner:
            return self.index.members(owner).get(member_key(unquoted(token)))
        found = self.index.members_spelled(token.text) if token.kind == "MEMBER" else []
        return found[0] if len(found) == 1 else None

    def _listed_members(self) -> Iterator[Span]:
        if self.block and self.line is self.block.head and self.kind in ("choice", "ladder"):
            yield from self.block.member_spans()

    def _name(self, at: int) -> Symbol | None:
        index, tokens = self.index, self.tokens
        token, name, following = tokens[at], tokens[at].text, text_at(tokens, at + 1)
        declared = index.declared(name)
        if self.block and token is self.block.name:
            return declared
        if self.wants_type(tokens[:at]):
            is_built_in = name in vocabulary.TYPES and index.kind(name) in ("", "rule", "table")
            return Symbol("type", name) if is_built_in else declared
        if following == "(":
            is_built_in = name in vocabulary.FUNCTIONS and index.kind(name) not in CALLABLE
            return Symbol("function", name) if is_built_in else declared
        own = [symbol for symbol in self.set_by(self.line) if symbol.span == token.span]
        if own:
            return own[0]
        callee = self.callee(tokens[:at])[0]
        if following == "=" and (callee or self.sort != "head"):
            named = index.inputs(callee) if callee else self.rolls()
            return next((symbol for symbol in named if symbol.name == name), None)
        selects = following == "." and tokens[at + 2 :] and tokens[at + 2].kind != "NAME"
        loops_over = at == 3 and tokens[0].text in LOOPS
        if name not in self.names or ((selects or loops_over) and index.members(name)):
            return declared
        # Where the checker got this far, it knows whether a test has ruled out none.
        return self.names[name]._replace(type=index.type_at(token.span) or self.names[name].type)
