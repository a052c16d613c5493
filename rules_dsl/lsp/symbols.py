"""What a ruleset declares: types from the checker where it got that far, places from the text."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.check.mentions import Mention
from rules_dsl.compiler import Analysis
from rules_dsl.lsp.document import TITLED, Block, Document, assigned
from rules_dsl.model import ruleset as model
from rules_dsl.model.types import (
    CODE,
    WHOLE,
    Answer,
    Basic,
    Named,
    Quantity,
    SetOf,
    Type,
    class_in,
    present,
)
from rules_dsl.runtime import member_key
from rules_dsl.syntax.pipes import column_name, unbolded
from rules_dsl.syntax.vocabulary import SET_KINDS

CALLABLE = ("rule", "table", "bands")

Role = Literal[
    "declaration",
    "member",
    "column",
    "input",
    "output",
    "roll",
    "working value",
    "loop value",
    "function",
    "type",
    "keyword",
    "file",
]


class Symbol(NamedTuple):
    """Anything with a name. `owner` names the declaration that it is part of.

    `type` is None where a mistake hides it, and `span` where `Index.definition` must look it up.
    """

    role: Role
    name: str
    type: Type | None = None
    owner: str = ""
    span: Span | None = None


def set_in(type: Type | None) -> str:
    """The name of the set whose members a value of this type is written with, if any."""
    return (class_in(type) or "") if type and not isinstance(present(type), Answer) else ""


def header_name(text: str) -> str:
    title, colon, stated = unbolded(text).rpartition(":")
    return column_name(title if colon and stated.strip() else text)


class Index:
    """`documents` are the ruleset's files, its own first."""

    def __init__(self, analysis: Analysis, documents: Sequence[Document]) -> None:
        self.die = analysis.draft.die if analysis.draft else None
        self.checked = analysis.draft.by_name if analysis.draft else {}
        self._analysis = analysis
        self._members: dict[str, dict[str, Symbol]] = {}
        self._blocks: dict[str, list[Block]] = {}
        for block in (block for document in documents for block in document.blocks):
            if block.name and block.kind not in TITLED:
                self._blocks.setdefault(block.name.text, []).append(block)
        for blocks in self._blocks.values():
            if len(blocks) > 1:
                blocks.sort(key=self._precedence)

    def _precedence(self, block: Block) -> tuple[bool, bool]:
        """Of several with one name, the declaration that is in force comes first."""
        item = self.checked.get(_name(block))
        in_force = item and block.name and _place(item.head.span) == _place(block.name.span)
        return block.kind == "amend", not in_force

    @cached_property
    def _mentions(self) -> dict[tuple[int, int, str], list[Mention]]:
        found: dict[tuple[int, int, str], list[Mention]] = {}
        for mention in self._analysis.mentions:
            span = mention.span
            found.setdefault((*span.source.position(span.start), span.text), []).append(mention)
        return found

    def type_at(self, span: Span) -> Type | None:
        """The type that the checker gave the name here. Its text may be a mended copy of ours."""
        alike = self._mentions.get((*span.source.position(span.start), span.text), [])
        here = (found.type for found in reversed(alike) if _place(found.span) == _place(span))
        return next(here, None)

    def block(self, name: str) -> Block | None:
        return self._blocks[name][0] if name in self._blocks else None

    def kind(self, name: str) -> str:
        return block.kind if (block := self.block(name)) else ""

    def declared(self, name: str) -> Symbol | None:
        if (block := self.block(name)) is None or block.name is None:
            return None
        type: Type | None = None
        if isinstance(item := self.checked.get(name), model.Value):
            type = item.const.type
        elif isinstance(item, model.Measure | model.Table | model.Rule):
            type = item.type
        elif block.kind in SET_KINDS:
            type = Named(name, block.kind != "choice")
        return Symbol("declaration", name, type, span=block.name.span)

    def declarations(self, *kinds: str) -> list[Symbol]:
        names = (name for name in self._blocks if self.kind(name) in kinds)
        return [symbol for symbol in map(self.declared, names) if symbol]

    def type_named(self, name: str) -> Type | None:
        if self.kind(name) in (*SET_KINDS, "measure") and (symbol := self.declared(name)):
            return symbol.type
        return next((basic for basic in Basic if basic.value == name), None)

    def measure(self, unit: str) -> Quantity | None:
        measures = (item.type for item in self.checked.values() if isinstance(item, model.Measure))
        return next((measure for measure in measures if unit in dict(measure.units)), None)

    def members(self, name: str) -> dict[str, Symbol]:
        """The members of a set, by `member_key`."""
        if name not in self._members:
            item, block = self.checked.get(name), self.block(name)
            names: list[str] = []
            if isinstance(item, model.NamedSet):
                names = [member.name for member in item.members]
            elif block and block.kind in SET_KINDS:
                names = list(filter(None, map(_member_name, block.member_spans())))
            type = self.type_named(name)
            self._members[name] = {member_key(n): Symbol("member", n, type, name) for n in names}
        return self._members[name]

    def members_spelled(self, written: str) -> list[Symbol]:
        key = member_key(written)
        sets = (self.members(symbol.name) for symbol in self.declarations(*SET_KINDS))
        return [members[key] for members in sets if key in members]

    def inputs(self, name: str) -> list[Symbol]:
        """The inputs of a rule, a table or bands."""
        if block := self.block(name):
            if block.kind == "bands" and (item := self.checked.get(name)):
                return [Symbol("input", key.name, key.type, name) for key in model.inputs_of(item)]
            return self.inputs_of(block)
        return []

    def inputs_of(self, block: Block) -> list[Symbol]:
        found = []
        for name, *rest in block.inputs:
            words = [token.text for token in rest if token.text not in ("set of", "?")]
            stated = words[1] if words[1:] and words[0] == ":" else name.text
            type = self.type_at(name.span) or self.type_named(stated)
            found.append(Symbol("input", name.text, type, _name(block), name.span))
        return found

    def parts(self, type: Type | None) -> list[Symbol]:
        """What can follow a dot after a value of this type."""
        owner = type and present(type)
        owner = owner.item if isinstance(owner, SetOf) else owner
        if isinstance(owner, Named):
            name = owner.name
            item, block = self.checked.get(name), self.block(name)
            if isinstance(item, model.NamedSet):
                return [Symbol("column", c.name, c.type, name) for c in item.columns]
            headers = block.headers[1:] if block else []
            return [Symbol("column", header_name(cell.text), None, name) for cell in headers]
        if isinstance(owner, Answer):
            return [
                Symbol(self._role(owner.name, n), n, t, owner.name) for n, t in owner.fields.items()
            ]
        is_code = type and present(type) is CODE
        return [Symbol("column", part, WHOLE) for part in ("dice", "pips") if is_code]

    def _role(self, owner: str, field: str) -> Role:
        if isinstance(item := self.checked.get(owner), model.Rule):
            return "roll" if field in item.rolls else "output"
        return "column"

    def outputs(self, name: str) -> list[Symbol]:
        """The names that a `run` of this rule, table or bands sets."""
        item = self.checked.get(name)
        if isinstance(item, model.Rule | model.Table) and isinstance(item.type, Answer):
            return self.parts(item.type)
        if isinstance(item, model.Table):
            return [Symbol("column", item.columns[0].name, item.type, name)]
        return [symbol] if self.kind(name) == "bands" and (symbol := self.declared(name)) else []

    def definition(self, symbol: Symbol) -> Span | None:
        if symbol.span:
            return symbol.span
        blocks = self._blocks.get(symbol.owner, [])
        places = (span for block in blocks for span in _places(symbol, block))
        return next(places, blocks[0].name.span if blocks and blocks[0].name else None)


def _places(symbol: Symbol, block: Block) -> list[Span]:
    if symbol.role == "member":
        key = member_key(symbol.name)
        return [span for span in block.member_spans() if member_key(_member_name(span)) == key]
    if block.kind == "rule":
        names = filter(None, map(assigned, block.code))
        return [name.span for name in names if name.text == symbol.name.partition(".")[0]]
    return [cell.span for cell in block.headers if header_name(cell.text) == symbol.name]


def _member_name(span: Span) -> str:
    return " ".join(unbolded(span.text).strip("\"“”„'‘’").split())


def _name(block: Block) -> str:
    return block.name.text if block.name else ""


def _place(span: Span) -> tuple[str, int, int]:
    return os.path.realpath(span.source.path), span.line, span.column
