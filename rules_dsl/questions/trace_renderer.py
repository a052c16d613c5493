"""Words an expression that has just been evaluated: only the way that it went, with its values."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rules_dsl.execute.engine import Engine
from rules_dsl.model.expressions import (
    Call,
    Const,
    Copy,
    Expr,
    Field,
    Local,
    Op,
    Template,
    ValueRef,
    map_children,
    operands_of,
)
from rules_dsl.model.ruleset import Formula
from rules_dsl.model.steps import Change
from rules_dsl.model.types import (
    CODE,
    FLAG,
    NONE,
    Answer,
    CollectionOf,
    Named,
    Record,
    is_numeric,
    strip_optional,
)
from rules_dsl.model.writing import spoken, write
from rules_dsl.prose import condition_words, noun_words, phrase, predicate


class TraceRenderer(NamedTuple):
    """`values` has the local names, and `decided` the first operand of each `if`, `and`, `or`."""

    engine: Engine
    values: Mapping[str, Any]
    decided: Mapping[int, Any]

    def working(self, expr: Expr, value: Any) -> tuple[str, list[str]]:
        """How a value came about, if there is more to say than the value, and why that way."""
        if expr.type is FLAG and isinstance(expr, Op) and expr.operator not in ("if", "or else"):
            return "", [self.fact(expr, value)]
        reasons: list[str] = []
        taken = self._taken(expr, reasons)
        if isinstance(taken, Const | Template | Copy) or self.tells_itself(taken):
            return "", reasons
        if isinstance(taken, ValueRef):
            return f"the same as {phrase(_bare(taken), self.engine.ruleset)}", reasons
        return phrase(taken, self.engine.ruleset), reasons

    def answer(self, formula: Formula, value: Any) -> str:
        """`the parry for Orc is 5`, where `values` has the formula's inputs."""
        call = map_children(formula.call, self._value_of)
        if formula.type is FLAG:
            return self._stated(call, value)
        shown = write(self.engine.to_model(value, formula.type), formula.type)
        return f"{phrase(call, self.engine.ruleset)} is {shown}"

    def _value_of(self, name: Expr) -> Const:
        assert isinstance(name, Local)
        return Const(self.engine.to_model(self.values[name.name], name.type), name.type)

    def tells_itself(self, expr: Expr) -> bool:
        """A lookup and a called rule have told all that there is to say of their answer."""
        declared = self.engine.ruleset.by_name
        return isinstance(expr, Call) and not isinstance(declared[expr.name], Formula)

    def movement(self, step: Change) -> tuple[str, list[str]] | None:
        """`drops by damage (4)` and why that much, for a step that only adds or takes away."""
        sides = operands_of(step.value, "+", "-")
        if not sides or not is_numeric(step.value.type):
            return None
        if not (isinstance(sides[0], Local) and sides[0].name == step.name):
            return None
        reasons: list[str] = []
        amount = "".join(noun_words(self._taken(sides[1], reasons), self.engine.ruleset))
        return f"{'rises' if operands_of(step.value, '+') else 'drops'} by {amount}", reasons

    def is_shift(self, expr: Expr) -> bool:
        return isinstance(expr, Op) and expr.operator in ("shift_up", "shift_down")

    def fact(self, condition: Expr, holds: bool) -> str:
        """What is true, given that the condition holds or that it fails."""
        if inner := operands_of(condition, "not"):
            return self.fact(inner[0], not holds)
        if sides := operands_of(condition, "and", "or"):
            if bool(operands_of(condition, "and")) == holds:
                return f"{self.fact(sides[0], holds)} and {self.fact(sides[1], holds)}"
            return self.fact(sides[0] if self.decided[id(condition)] == holds else sides[1], holds)
        if (sides := operands_of(condition, "is", "is not")) and isinstance(sides[1], Const):
            left, is_same = sides[0], bool(operands_of(condition, "is")) == holds
            is_cell = isinstance(left, Field) and isinstance(left.base.type, Named)
            member = self._read(left.base) if isinstance(left, Field) and is_cell else None
            if isinstance(left, Field) and member and is_same and sides[1].value is None:
                return f"{member[1]} has no {spoken(left.name)}"
            if is_same or sides[1].type is NONE:
                named = Op("is" if is_same else "is not", (self._named(left), sides[1]), FLAG)
                return self._stated(named, True)
        if (
            isinstance(condition, Field)
            and predicate(spoken(condition.name))
            and self._read(condition)
        ):
            return self._stated(condition, holds)  # `hero is wet`
        is_flag = isinstance(condition, Local | Field)
        return self._stated(
            self._named(condition) if is_flag else self._taken(condition, []), holds
        )

    def _stated(self, condition: Expr, holds: bool) -> str:
        truth = condition if holds else Op("not", (condition,), FLAG)
        return "".join(condition_words(truth, self.engine.ruleset))

    def _named(self, expr: Expr) -> Expr:
        """A path without its value, for where the sentence says that anyway."""
        taken = self._taken(expr, [])
        return _bare(taken) if isinstance(taken, ValueRef) else taken

    def _taken(self, expr: Expr, reasons: list[str]) -> Expr:
        if isinstance(expr, Op) and id(expr) in self.decided:
            decided, (first, *rest) = self.decided[id(expr)], expr.operands
            if expr.operator == "if":
                reasons.append(self.fact(first, decided))
                return self._taken(rest[0] if decided else rest[1], reasons)
            if expr.operator == "or else" and decided is None:
                reasons.append(self.fact(Op("is", (first, Const(None, NONE)), FLAG), True))
                return self._taken(rest[0], reasons)
            if expr.operator == "or else" or decided == (expr.operator == "or"):
                return self._taken(first, reasons)
        if (found := self._read(expr)) and not isinstance(strip_optional(expr.type), Answer):
            name, value = found
            return ValueRef(
                name, expr.type, Const(self.engine.to_model(value, expr.type), expr.type)
            )
        return map_children(expr, lambda part: self._taken(part, reasons))

    def _read(self, path: Expr) -> tuple[str, Any] | None:
        """What to call a name or a dotted path, and its value."""
        if isinstance(path, Local):
            return path.name, self.values[path.name]
        if not isinstance(path, Field) or isinstance(path.base.type, CollectionOf):
            return None
        if not (found := self._read(path.base)) or found[1] is None:
            return None
        base, owner = found[1], path.base.type
        if owner is CODE:
            return f"{path.name} in {base}", getattr(base, path.name)
        assert isinstance(owner, Named | Answer | Record)
        value = getattr(base, self.engine.names.fields[owner.name][path.name])
        return f"{base if isinstance(owner, Named) else found[0]}’s {path.name}", value


def _bare(named: ValueRef) -> Local:
    return Local(named.name.replace(" ", "_"), named.type)
