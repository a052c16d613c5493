"""A cursor position in a file: what sort of text it is in, and which names are in scope."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import is_dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any, Literal

from rules_dsl.basics.source import Span
from rules_dsl.check.symbols.mentions import Site
from rules_dsl.check.symbols.scope import Scope
from rules_dsl.lsp.document import Document, insertions
from rules_dsl.lsp.symbols import Index, Symbol, names_set_in
from rules_dsl.syntax import tree
from rules_dsl.syntax.recovery import recover_line
from rules_dsl.syntax.tokens import QUOTES, Token, scan
from rules_dsl.syntax.vocabulary import JOINING_WORDS

# The nodes from a line's own down to one word of it.
Path = Sequence[Any]

_LEAVES = tree.Name | tree.MemberName | tree.Text | tree.Atom | tree.Missing | tree.Cell
_HIDDEN = re.compile(r"\s*hidden\s+")
_DICE = re.compile(r"(?<![^\W\d])d[\d%]|\dD\b|\w\(")
_BODIES = {"ruleset": "setting", "rule": "step"}
_BODIES |= dict.fromkeys(("example", "chart", "graph", "strategy"), "scenario")


class Place:
    """`code` is the span around the offset that the grammar's rule `start` parses, if any.

    In a table, `cell` is the cell's inside, and `column` counts as if it did not run sideways.
    """

    def __init__(self, index: Index, document: Document, offset: int) -> None:
        self.index, self.document, self.offset = index, document, offset
        self.line = line = document.line_at(offset)
        at_margin = not line.indent and line.kind != "row"
        self.block = None if at_margin and line.kind != "code" else document.block_at(offset)
        self.kind = self.block.kind if self.block else ""
        self.owner = self.block.name.text if self.block and self.block.name else ""
        self.sort: Literal["code", "cell", "prose"] = "code"
        self.start = "head" if at_margin else _BODIES.get(self.kind, "")
        self.code, self.tokens = line.span, line.tokens
        self.cell, self.column, self.in_header = line.span, 0, False
        if line.kind in ("row", "note", "comment"):
            self.sort, self.start = "prose", ""
        if line.kind == "row":
            self._enter_cell()
        elif line.kind == "note":
            self._enter_braces(line.span, "expression")
        for token in self.tokens:
            inside = token.span._replace(end=token.span.end - (token.kind == "TEXT"))
            if token.text[0] in QUOTES and inside.start < offset <= inside.end:
                self.sort = "prose"
                self._enter_braces(inside, "expression")

    def _enter_code(self, code: Span, start: str) -> None:
        self.sort, self.start, self.code = "code", start, code
        self.tokens = self.tokens_before(code.end)

    def tokens_before(self, end: int) -> list[Token]:
        source, start = self.code.source, min(self.code.start, end)
        tokens = scan(source, start, end, counts_times=self.start == "braces")[0]
        # With nothing after it yet, the `by` of `hp > 0 by` passes for a unit.
        unit = last.unit if tokens and isinstance(last := tokens[-1].value, tree.Amount) else ""
        if unit in (*JOINING_WORDS, "against", "with") and not self.index.measure(unit):
            cut = tokens[-1].span.end - len(unit)
            return scan(source, start, cut)[0] + scan(source, cut, end)[0]
        return tokens

    def _enter_braces(self, text: Span, start: str) -> None:
        for inside in insertions(text):
            if inside.start <= self.offset <= inside.end:
                self._enter_code(inside, start)

    def _enter_cell(self) -> None:
        row, text, block = self.line.span, self.document.source.text, self.block
        pipes = [at for at in range(row.start, row.end) if text[at] == "|" and text[at - 1] != "\\"]
        across = sum(at < self.offset for at in pipes) - 1
        if across < 0 or block is None or self.kind == "handout":
            return
        cell = self.cell = Span(row.source, pipes[across] + 1, [*pipes, row.end][across + 1])
        self.sort, self.column, self.in_header = "cell", across, row in block.header_rows
        if block.node.sideways:
            self.column = sum(above.start < row.start for above in block.header_rows)
            self.in_header = across == 0
        mark = cell.text.rfind(":") if self.in_header else cell.text.find("=")
        if mark >= 0 and (self.in_header or not cell.text[:mark].strip()):
            if cell.start + mark < self.offset:
                start = "type" if self.in_header else "expression"
                code = cell._replace(start=cell.start + mark + 1)
                hides = self.in_header and _HIDDEN.match(text, code.start, self.offset)
                self._enter_code(code._replace(start=hides.end()) if hides else code, start)
        elif self.index.kind(self.owner) == "random":
            if not self.in_header:
                self._enter_braces(cell, "braces")
            elif self.column == 0 and _DICE.search(cell.text):
                self._enter_code(cell, "expression")

    def path(self) -> Path:
        """The nodes down to the word under the cursor, or else to the one that ends there."""
        node = recover_line(self.start, self.tokens, self.code) if self.start else None
        token = self.token()
        found = (p for p in paths_in(node) if token and _holds(p[-1].span, token.span))
        return next(found, ())

    def token(self) -> Token | None:
        near = [token for token in self.tokens if token.span.start <= self.offset <= token.span.end]
        words = [token for token in near if token.text[-1].isalnum()]
        return (words or near)[-1] if near else None

    @cached_property
    def scope(self) -> Scope:
        """The inputs, and what the lines above have set. A note sees none of them."""
        semantic_model, block = self.index.semantic_model, self.block
        in_title = self.start != "head" and not self.line.indent and self.line.kind == "code"
        if block is None or self.line.kind == "note" or in_title:
            return Scope(allows_statistics=self.line.kind == "note")
        if self.start == "head" and self.kind != "formula":
            return Scope()
        if self.in_aim:
            return semantic_model.scope_of_an_aim(self.called)
        node = semantic_model.nodes.get(self.owner) if self.kind == "amend" else block.node
        scope = semantic_model.scope_at(self.line.span, block.head.span)
        return scope or semantic_model.inputs(node)[1]

    def site(self, path: Path) -> Site:
        """The scope and the expected type of the expression that this path ends in."""
        nodes = [node for node in path if isinstance(node, tree.Expr)]
        if any(isinstance(node, tree.Order) for node in path):  # a key sees what a `where` would
            (step,) = (node for node in path if isinstance(node, tree.Pick | tree.Each))
            nodes.insert(0, tree.Operation(step.span, "where", (step.values, nodes[0])))
        return self.index.semantic_model.site(nodes, self.scope)

    def item_names(self, path: Path) -> list[Symbol]:
        """`it` and its columns, after a `where` or a `by`. The innermost come first."""
        if self.has_own_row(path):
            return [Symbol("row", "it", None, self.owner)]
        return [
            symbol
            for item in reversed(self.site(path).scope.items)
            for symbol in (Symbol("loop value", "it", item.type), *self.index.parts(item.type))
        ]

    def has_own_row(self, path: Path) -> bool:
        """Whether `it` is the row of a cell here."""
        in_cell = self.line.kind == "row" and not (
            self.in_header or (self.block and self.block.is_grid)
        )
        is_taken = "it" in self.names or self.index.kind("it") or self.site(path).scope.items
        return in_cell and not is_taken

    @cached_property
    def own_names(self) -> dict[int, Symbol]:
        """The names that this declaration introduces, by their offsets."""
        found = names_set_in(self.block.node) if self.block else ()
        owner = self.owner if self.index.kind(self.owner) else ""
        type_at = self.index.semantic_model.type_at
        return {n.span.start: Symbol(r, n.text, type_at(n.span), owner, n.span) for r, n in found}

    @cached_property
    def names(self) -> dict[str, Symbol]:
        """The scope as symbols."""
        found = {}
        for name, binding in self.scope.names.items():
            own = self.own_names.get(binding.span.start)
            if own is None and _BODIES.get(self.kind) == "scenario":
                # The span of a `run`'s output is the name of the rule that it calls.
                outputs = self.index.outputs(binding.span.text)
                own = next((symbol for symbol in outputs if symbol.name == name), None)
            if own is None or own.name != name:
                is_roll = "." in name or self.index.kind(self.owner) == "random"
                own = Symbol("roll" if is_roll else "input", name, None, self.owner)
                if is_roll and self.index.role(self.owner, name) == "decision":
                    own = own._replace(role="decision")
            if binding.is_output or not binding.partial:
                found[name] = own._replace(type=binding.expr.type)
        return found

    @cached_property
    def _run(self) -> tree.Directive | None:
        """The `run` on this line, or the nearest above it."""
        node, run = self.block and self.block.node, None
        lines = node.lines if isinstance(node, tree.Example | tree.Chart) else ()
        for line in takewhile(lambda line: line.span.start <= self.line.span.start, lines):
            if isinstance(line, tree.Directive) and line.keyword == "run":
                run = line
        return run

    @property
    def called(self) -> str:
        """The name that the nearest `run` calls."""
        call = self._run and self._run.value
        return call.name.text if isinstance(call, tree.Call) else ""

    @property
    def in_aim(self) -> bool:
        aim = self._run and self._run.aim
        return bool(aim and self.line.span.start < aim.span.start <= self.offset)

    def nameable(self, path: Path) -> list[Symbol] | None:
        """The rolls or decisions of the nearest `run`, if the path ends where only they stand."""
        word, parent = path[-1], path[-2] if path[1:] else None
        if isinstance(parent, tree.Rolled) and any(word is name for name, _ in parent.rolls):
            return self.index.supplied_by(parent.keyword, self.called)
        if isinstance(parent, tree.Aim) and word is not parent.goal:
            return self.index.sides(self.called)
        return self.index.supplied_by("chosen", self.called) if self.is_shown(path) else None

    def is_shown(self, path: Path) -> bool:
        """Whether the path is in a strategy's `show`, which the grammar reads as an expression."""
        is_show = isinstance(path[0], tree.Directive) and path[0].keyword == "show"
        return is_show and self.kind == "strategy"

    def after_dot(self, path: Path) -> list[Symbol]:
        """What can follow the dot that this path ends in."""
        index, base = self.index, path[-1].base
        name = base.name.text if isinstance(base, tree.Call) else base.span.text
        if self.start == "braces" and name not in self.names and index.kind(name) == "random":
            return index.columns(name)
        if name == "it" and self.has_own_row(path):
            return index.columns(self.owner)
        found = with_prefix(f"{base.span.text}.", self.names.values())
        members = {} if isinstance(base, tree.Call) else index.members(name)
        if name in self.names or not members:
            type = index.semantic_model.check(base, self.site([*path, base]))[0]
            found = index.parts(type) + found
        return [*found, *members.values()]


def with_prefix(prefix: str, symbols: Iterable[Symbol]) -> list[Symbol]:
    """The symbols whose names start with a prefix, such as `blow.`."""
    return [symbol for symbol in symbols if symbol.name.startswith(prefix)]


def paths_in(node: Any) -> Iterator[Path]:
    """The path to each leaf of a line's node."""
    if isinstance(node, _LEAVES):
        yield (node,)
    elif type(node) is tuple:
        yield from (path for part in node for path in paths_in(part))
    elif is_dataclass(node):
        yield from ((node, *path) for path in paths_in(tuple(vars(node).values())))


def _holds(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
