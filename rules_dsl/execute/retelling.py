"""Words an expression that has just been evaluated: only the way that it went, with its values."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rules_dsl.backends.words import condition_words, phrase
from rules_dsl.execute.engine import Engine
from rules_dsl.model.expressions import Call, Const, Expr, Field, Local, Op, ValueRef, map_children
from rules_dsl.model.types import CODE, FLAG, NONE, Answer, Named, SetOf, present
from rules_dsl.model.writing import spoken


class Retelling(NamedTuple):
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
        if isinstance(taken, Const | Call):
            return "", reasons
        if isinstance(taken, ValueRef):
            return f"the same as {phrase(_bare(taken), self.engine.ruleset)}", reasons
        return phrase(taken, self.engine.ruleset), reasons

    def is_shift(self, expr: Expr) -> bool:
        return isinstance(expr, Op) and expr.operator in ("shift_up", "shift_down")

    def fact(self, condition: Expr, holds: bool) -> str:
        """What is true, given that the condition holds or that it fails."""
        match condition:
            case Op("not", (inner,)):
                return self.fact(inner, not holds)
            case Op("and" | "or" as operator, (left, right)):
                if (operator == "and") == holds:
                    return f"{self.fact(left, holds)} and {self.fact(right, holds)}"
                return self.fact(left if self.decided[id(condition)] == holds else right, holds)
            case Op("is" | "is not" as operator, (Field(base, column), Const(None))) if (
                (operator == "is") == holds
                and isinstance(base.type, Named)
                and (member := self._read(base))
            ):
                return f"{member[1]} has no {spoken(column)}"
            case Op("is" | "is not" as operator, (left, Const() as right)):
                if (operator == "is") == holds or right.type is NONE:
                    return self._stated(Op(operator, (self._named(left), right), FLAG), holds)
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
        match expr:
            case Op("if", (condition, then, otherwise)) if id(expr) in self.decided:
                holds = self.decided[id(expr)]
                reasons.append(self.fact(condition, holds))
                return self._taken(then if holds else otherwise, reasons)
            case Op("or else", (value, default)) if id(expr) in self.decided:
                if self.decided[id(expr)] is not None:
                    return self._taken(value, reasons)
                reasons.append(self.fact(Op("is", (value, Const(None, NONE)), FLAG), True))
                return self._taken(default, reasons)
            case Op("and" | "or" as operator, (left, _)) if id(expr) in self.decided:
                if self.decided[id(expr)] == (operator == "or"):
                    return self._taken(left, reasons)
            case Local() | Field() if found := self._read(expr):
                name, value = found
                const = Const(self.engine.to_model(value, expr.type), expr.type)
                return (
                    expr
                    if isinstance(present(expr.type), Answer)
                    else ValueRef(name, expr.type, const)
                )
        return map_children(expr, lambda part: self._taken(part, reasons))

    def _read(self, path: Expr) -> tuple[str, Any] | None:
        """What to call a name or a dotted path, and its value."""
        if isinstance(path, Local):
            return path.name, self.values[path.name]
        if not isinstance(path, Field) or isinstance(path.base.type, SetOf):
            return None
        if not (found := self._read(path.base)) or found[1] is None:
            return None
        base, owner = found[1], path.base.type
        if owner is CODE:
            return f"{path.name} in {base}", getattr(base, path.name)
        assert isinstance(owner, Named | Answer)
        value = getattr(base, self.engine.names.fields[owner.name][path.name])
        return (f"{base}’s {path.name}" if isinstance(owner, Named) else path.name), value


def _bare(named: ValueRef) -> Local:
    return Local(named.name.replace(" ", "_"), named.type)
