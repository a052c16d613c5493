"""Words an expression ahead of play, as a template that the page fills in with what happened.

A template tells only the way that the expression went, as `execute/retelling.py` does after the
fact. `Wording` in `page/game.d.ts` has its parts.
"""

import re
from collections.abc import Mapping, Sequence

from rules_dsl.model.expressions import (
    Call,
    Const,
    Expr,
    Field,
    Local,
    Op,
    Template,
    ValueRef,
    map_children,
    operands_of,
)
from rules_dsl.model.ruleset import Formula, Ruleset
from rules_dsl.model.types import (
    CODE,
    FLAG,
    NONE,
    WHOLE,
    Answer,
    Named,
    Record,
    Type,
    strip_optional,
    unit_of,
)
from rules_dsl.prose import condition_words, phrase, predicate, term

Wording = str | list["Wording"] | dict[str, object]
Shape = str | list[tuple[str, str, "Shape"]]

# A gap goes through the phrasing as text. No rule file can hold half of a surrogate pair.
_GAP = re.compile("\ud800([0-9]+)\ud801")


def shape_of(type: Type, ruleset: Ruleset) -> Shape:
    """How to write a value: its unit or, for a row or a result, each part with its label."""
    if isinstance(answer := strip_optional(type), Answer):
        return [(n, term(n, ruleset), shape_of(part, ruleset)) for n, part in answer.fields.items()]
    return unit_of(type)


class TemplateBuilder:
    """`shown` are the local names that an event reports. `decisions` numbers each `if`, `and`,
    `or` and `or else`, by its `id`."""

    def __init__(
        self, ruleset: Ruleset, shown: Sequence[str], decisions: Mapping[int, int]
    ) -> None:
        self.ruleset, self.shown, self.decisions = ruleset, shown, decisions
        self._gaps: list[Wording] = []

    def working(self, expr: Expr) -> Wording:
        """How a value came about, if there is more to say than the value, and why that way."""
        if id(expr) in self.decisions and operands_of(expr, "if", "or else"):
            assert isinstance(expr, Op)
            first, *rest = expr.operands
            if expr.operator == "if":
                yes, no = ([self._reason(first, way), self.working(rest[not way])] for way in _WAYS)
            else:
                yes = [self.working(first)]
                no = [self._reason(_is_none(first), True), self.working(rest[0])]
            return self._choice(expr, yes, no)
        # A table or a rule has told all that there is to say of its answer.
        is_told = isinstance(expr, Call) and not isinstance(
            self.ruleset.by_name[expr.name], Formula
        )
        if is_told or isinstance(expr, Const | Template):
            return ""
        if isinstance(expr, ValueRef) or self._path(expr):
            return self._filled(f"the same as {phrase(self._named(expr), self.ruleset)}")
        if expr.type is FLAG:
            yes_reason, no_reason = (self._reason(expr, way) for way in _WAYS)
            return {"when": "outcome", "yes": yes_reason, "no": no_reason}
        return self._filled(phrase(self._valued(expr), self.ruleset))

    def answer(self, formula: Formula) -> Wording:
        """`the parry for Orc is 5`, where the names that are shown are the formula's inputs."""
        if formula.type is FLAG:
            yes, no = (self.fact(formula.call, way) for way in _WAYS)
            return {"when": "outcome", "yes": yes, "no": no}
        return [self._filled(phrase(self._valued(formula.call), self.ruleset)), " is "]

    def fact(self, condition: Expr, holds: bool) -> Wording:
        """What is true, given that the condition holds or that it fails."""
        if inner := operands_of(condition, "not"):
            return self.fact(inner[0], not holds)
        if (sides := operands_of(condition, "and", "or")) and id(condition) in self.decisions:
            first, second = (self.fact(side, holds) for side in sides)
            if bool(operands_of(condition, "and")) == holds:
                return [first, " and ", second]
            return self._choice(condition, *((first, second) if holds else (second, first)))
        stated = self._named(condition) if self._path(condition) else None
        if (
            stated
            and isinstance(condition, Field)
            and predicate(term(condition.name, self.ruleset))
        ):
            stated = condition  # `hero is wet`
        if (sides := operands_of(condition, "is", "is not")) and isinstance(sides[1], Const):
            left, is_same = sides[0], bool(operands_of(condition, "is")) == holds
            owner = self._owner(left)
            if isinstance(left, Field) and owner and is_same and sides[1].value is None:
                return self._filled(f"{owner} has no {term(left.name, self.ruleset)}")
            if is_same or sides[1].value is None:
                path, known = self._path(left), sides[1]
                if path and not is_same and not isinstance(strip_optional(left.type), Answer):
                    known, is_same = self._value_at(path, left.type), True
                stated = Op("is" if is_same else "is not", (self._named(left), known), FLAG)
                holds = True
        stated = stated or self._valued(condition)
        truth = stated if holds else Op("not", (stated,), FLAG)
        return self._filled("".join(condition_words(truth, self.ruleset)))

    def _reason(self, condition: Expr, holds: bool) -> Wording:
        return {"since": self.fact(condition, holds)}

    def _choice(self, operation: Expr, yes: Wording, no: Wording) -> Wording:
        return {"when": self.decisions[id(operation)], "yes": yes, "no": no}

    def _valued(self, expr: Expr) -> Expr:
        """The expression with a gap after each name, and one in place of each choice."""
        if id(expr) in self.decisions and (parts := operands_of(expr, "if", "or else")):
            yes, no = map(self._bracketed, parts[-2:])
            return Local(self._gap(self._choice(expr, yes, no)), expr.type)
        if (path := self._path(expr)) and not isinstance(strip_optional(expr.type), Answer):
            return ValueRef(self._name(expr), expr.type, self._value_at(path, expr.type))
        return map_children(expr, self._argument if isinstance(expr, Call) else self._valued)

    def _argument(self, expr: Expr) -> Expr:
        """The name of its input stands before it, so a path needs only its value."""
        path = self._path(expr)
        is_plain = path and not isinstance(strip_optional(expr.type), Answer)
        return self._value_at(path, expr.type) if is_plain else self._valued(expr)

    def _value_at(self, path: list[int | str], type: Type) -> Const:
        """A stand-in that is spelled as a gap for the value."""
        return Const(0, WHOLE, self._gap({"read": path, "shape": unit_of(type)}))

    def _bracketed(self, expr: Expr) -> Wording:
        valued = self._valued(expr)
        said = phrase(valued, self.ruleset)
        return self._filled(said if isinstance(valued, Const | Local | ValueRef) else f"({said})")

    def _named(self, expr: Expr) -> Expr:
        """A path without its value, for where the sentence says that anyway."""
        if isinstance(expr, ValueRef):
            return Local(expr.name, expr.type)
        if self._path(expr):
            return Local(self._name(expr).replace(" ", "_"), expr.type)
        return self._valued(expr)

    def _path(self, expr: Expr) -> list[int | str]:
        """The place of a local name among those shown, and each name after a dot."""
        if isinstance(expr, Local):
            return [self.shown.index(expr.name)]
        if not isinstance(expr, Field):
            return []
        owner = strip_optional(expr.base.type)
        has_parts = owner is CODE or isinstance(owner, Named | Answer | Record)
        return [*base, expr.name] if has_parts and (base := self._path(expr.base)) else []

    def _name(self, path: Expr) -> str:
        if isinstance(path, Local):
            return path.name
        assert isinstance(path, Field)
        return f"{self._owner(path) or self._name(path.base)}’s {path.name}"

    def _owner(self, cell: Expr) -> str:
        """A gap for the member whose column this is. To fill it in lights the member's row."""
        if isinstance(cell, Field) and isinstance(owner := strip_optional(cell.base.type), Named):
            path = self._path(cell.base)
            return self._gap({"read": path, "shape": "", "table": owner.name}) if path else ""
        return ""

    def _gap(self, wording: Wording) -> str:
        self._gaps.append(wording)
        return f"\ud800{len(self._gaps) - 1}\ud801"

    def _filled(self, text: str) -> Wording:
        pieces = enumerate(_GAP.split(text))
        parts = [self._gaps[int(piece)] if n % 2 else piece for n, piece in pieces if piece]
        return parts[0] if len(parts) == 1 else parts


_WAYS = (True, False)


def _is_none(expr: Expr) -> Expr:
    return Op("is", (expr, Const(None, NONE)), FLAG)
