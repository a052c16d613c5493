"""The symbols of a ruleset, as the editor's features look them up."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.check.semantic_model import SemanticModel
from rules_dsl.check.tables.braces import value_headers
from rules_dsl.model import ruleset as model
from rules_dsl.model import types
from rules_dsl.model.decisions import paths_to
from rules_dsl.model.types import Answer, Named, Quantity, Record, Type, strip_optional
from rules_dsl.runtime import member_key
from rules_dsl.syntax import tree
from rules_dsl.syntax.vocabulary import SET_KINDS

Role = Literal[
    "declaration", "member", "column", "input", "output", "roll", "decision", "working value",
    "tracked value", "loop value", "picked item", "deciding step", "row", "function", "type",
    "keyword", "file",
]  # fmt: skip
_STEP_ROLES: dict[str, Role] = {
    "track": "tracked value",
    "for": "loop value",
    "give": "output",
    "roll": "roll",
    "pool": "roll",
    "draw": "roll",
    "pick": "picked item",
    "choose": "decision",
}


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
    if not type or isinstance(strip_optional(type), Answer):
        return ""
    return types.class_in(type) or ""


def names_set_in(node: tree.Declaration) -> Iterator[tuple[Role, tree.Name]]:
    """The inputs of a declaration, and what its lines give a value."""
    yield from (("input", given.name) for given in tree.inputs_of(node))
    for _, parts in tree.all_parts(node.steps if isinstance(node, tree.Rule) else ()):
        if parts.declares:
            yield _STEP_ROLES.get(parts.keyword, "working value"), parts.declares
    for line in node.lines if isinstance(node, tree.Example | tree.Chart) else ():
        if isinstance(line, tree.Cases) and isinstance(line.name, tree.Name) and not line.is_figure:
            yield "loop value", line.name


class Index:
    def __init__(self, semantic_model: SemanticModel) -> None:
        self.semantic_model, self.nodes = semantic_model, semantic_model.nodes
        self.checked, self.die = semantic_model.checked, semantic_model.context.die
        self._members: dict[str, dict[str, Symbol]] = {}

    def kind(self, name: str) -> str:
        return node.kind if (node := self.nodes.get(name)) else ""

    def declared(self, name: str) -> Symbol | None:
        if (node := self.nodes.get(name)) is None:
            return None
        item, type = self.checked.get(name), None
        if isinstance(item, model.Value):
            type = item.const.type
        elif isinstance(item, model.Measure | model.RecordTable | model.Callee):
            type = item.type
        elif node.kind in SET_KINDS:
            type = self.semantic_model.context.members.type_of(name)
        return Symbol("declaration", name, type, span=(node.name or node).span)

    def declarations(self, *kinds: str) -> list[Symbol]:
        names = (name for name in self.nodes if self.kind(name) in kinds)
        return [symbol for symbol in map(self.declared, names) if symbol]

    def measure(self, unit: str) -> Quantity | None:
        measures = (item.type for item in self.checked.values() if isinstance(item, model.Measure))
        return next((measure for measure in measures if unit in dict(measure.units)), None)

    def members(self, name: str) -> dict[str, Symbol]:
        """The members of a set, or the presets of a record, by `member_key`."""
        if name not in self._members:
            known, owner = self.semantic_model.context.members, self.declared(name)
            self._members[name] = {
                key: Symbol("member", member.name, owner.type, name, known.spans[member])
                for key, member in known.of.get(name, {}).items()
                if owner and member.name
            }
        return self._members[name]

    def member(self, owner: str, written: str) -> Symbol | None:
        return self.members(owner).get(member_key(written))

    def inputs(self, name: str) -> list[Symbol]:
        """What a call of this name takes."""
        role: Role = "column" if self.kind(name) == "record" else "input"
        parameters = self.semantic_model.parameters(name)
        return [Symbol(role, parameter, type, name) for parameter, type in parameters.items()]

    def columns(self, name: str) -> list[Symbol]:
        """The columns of a set, a record or a table, other than its names or keys."""
        item, node = self.checked.get(name), self.nodes.get(name)
        if isinstance(item, model.NamedSet | model.RecordTable | model.Table):
            return [Symbol("column", column.name, column.type, name) for column in item.columns]
        headers = node.table.headers[1:] if isinstance(node, tree.NamedSet) else ()
        if isinstance(node, tree.RandomTable):
            headers = value_headers(node.table)
        fields = item.type.fields if isinstance(item, model.Rule) else {}
        return [Symbol("column", h.name, fields.get(h.name), name) for h in headers if h.text]

    def parts(self, type: Type | None) -> list[Symbol]:
        """What can follow a dot after a value of this type."""
        owner = type and types.item_or_self(strip_optional(type))
        if isinstance(owner, Named | Record):
            return self.columns(owner.name)
        if isinstance(owner, Answer):
            name = owner.name
            return [Symbol(self.role(name, n), n, t, name) for n, t in owner.fields.items()]
        is_code = type and strip_optional(type) is types.CODE
        return [Symbol("column", part, types.WHOLE) for part in ("dice", "pips") if is_code]

    def role(self, owner: str, field: str) -> Role:
        """What a part of a declaration's answer is."""
        item = self.checked.get(owner)
        if isinstance(item, model.Rule) and field in item.rolls:
            return "decision" if field in item.decisions else "roll"
        return "output" if self.kind(owner) == "rule" else "column"

    def outputs(self, name: str) -> list[Symbol]:
        """The names that a `run` of this declaration sets."""
        item = self.checked.get(name)
        if isinstance(item, model.Rule | model.Table) and isinstance(item.type, Answer):
            return self.parts(item.type)
        if isinstance(item, model.Table):
            return self.columns(name)
        return [symbol] if (symbol := self.declared(name)) else []

    def supplied_by(self, keyword: str, name: str) -> list[Symbol]:
        """The rolls that `rolled`, or the decisions that `chosen`, can supply to this rule."""
        item = self.checked.get(name)
        types = item.supplied_by(keyword) if isinstance(item, model.Rule) else {}
        return [Symbol(self.role(name, own), own, type, name) for own, type in types.items()]

    def sides(self, name: str) -> list[Symbol]:
        """What `against` and `with usual` can name: decisions, and the steps that call some."""
        if not isinstance(item := self.checked.get(name), model.Rule):
            return []
        decisions = {symbol.name: symbol for symbol in self.supplied_by("chosen", name)}
        return [
            decisions.get(path) or Symbol("deciding step", path, None, name)
            for path in paths_to(item)
        ]

    def definition(self, symbol: Symbol) -> Span | None:
        node = self.nodes.get(symbol.owner)
        if symbol.span or node is None:
            return symbol.span
        first = symbol.name.partition(".")[0]
        places = [name.span for _, name in names_set_in(node) if name.text == first]
        headers = node.table.headers if isinstance(node, tree.Tabular) else ()
        places += [header.span for header in headers if header.name == first]
        if symbol.name == model.TOTAL:
            places += [header.span for header in headers]
        return places[0] if places else (node.name or node).span
