"""Which expressions can refuse a call, and which may be worked out ahead of their place."""

from collections.abc import Mapping

from rules_dsl.backends.python.expressions import is_nonzero, known
from rules_dsl.model.expressions import Call, Expr, Field, Local, Op, ValueRef, walk
from rules_dsl.model.ruleset import (
    Declaration,
    NamedSet,
    Rule,
    Ruleset,
    formulas_of,
    inputs_of,
)
from rules_dsl.model.steps import Require, all_steps
from rules_dsl.model.types import Maybe, Named, Record, Type


class Effects:
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self._refusing: dict[str, bool] = {}

    def can_refuse(self, expr: Expr) -> bool:
        return any(map(self._refuses, walk(expr)))

    def callee_refuses(self, name: str) -> bool:
        if name not in self._refusing:
            self._refusing[name] = self._ever_refuses(self.ruleset.by_name[name])
        return self._refusing[name]

    def is_safe(self, expr: Expr, declared: Mapping[str, Type]) -> bool:
        """It cannot refuse, and relies on no test that an optional value is there."""
        return not any(self._refuses(e) or self._is_narrowed(e, declared) for e in walk(expr))

    def _refuses(self, expr: Expr) -> bool:
        match expr:
            case Op("/" | "mod" | "per_percent", (_, divisor)):
                return not is_nonzero(divisor)
            case Op("clamp", (_, low, high)):
                first, last = known(low), known(high)
                return not (first and last and first.value <= last.value)
            case Op("dice" | "explode" | "best" | "worst"):
                return True
            case Call(name):
                return self.callee_refuses(name)
        return False

    def _ever_refuses(self, callee: Declaration) -> bool:
        if any(given.domain for given in inputs_of(callee)):
            return True
        if isinstance(callee, Rule) and (
            callee.rolls or any(isinstance(step, Require) for step in all_steps(callee.steps))
        ):
            return True
        return any(map(self.can_refuse, formulas_of(callee)))

    def _is_narrowed(self, expr: Expr, declared: Mapping[str, Type]) -> bool:
        if isinstance(expr.type, Maybe):
            return False
        match expr:
            case Local(name):
                return isinstance(declared[name], Maybe)
            case ValueRef(const=const):
                return const.value is None
            case Field(base, name) if isinstance(base.type, Record):
                return isinstance(base.type.fields[name], Maybe)
            case Field(base, name) if isinstance(base.type, Named):
                columns = self.ruleset.get(base.type.name, NamedSet).columns
                return any(c.name == name and isinstance(c.type, Maybe) for c in columns)
        return False
