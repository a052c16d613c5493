"""The local names that an expression can see, and which optional values are known to be there."""

from collections import ChainMap
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.model.expressions import Const, Expr, Field, Local, Op, ValueRef
from rules_dsl.model.types import NONE


class Binding(NamedTuple):
    """`partial` marks a name that only some of the paths to here have set."""

    expr: Expr
    span: Span
    partial: bool = False
    is_output: bool = False


@dataclass(frozen=True)
class Scope:
    names: ChainMap[str, Binding] = field(default_factory=ChainMap)
    present: frozenset[str] = frozenset()
    read: set[str] = field(default_factory=set)
    allows_statistics: bool = False
    # A `chance` or `average` covers every outcome, so only the lines above it narrow what it reads.
    always_present: frozenset[str] = frozenset()

    def knowing(self, paths: frozenset[str]) -> "Scope":
        return replace(self, present=self.present | paths) if paths else self

    def child(self) -> "Scope":
        return replace(self, names=self.names.new_child())


def path_of(expr: Expr) -> str | None:
    """What a test of this expression is remembered by, if it is a name or a dotted path."""
    match expr:
        case Local():
            return expr.name
        case ValueRef():
            return f"value {expr.name}"
        case Field(Const() as member):
            return f"member {member.type} {member.value}.{expr.name}"
        case Field() if base := path_of(expr.base):
            return f"{base}.{expr.name}"
    return None


def facts(condition: Expr) -> tuple[frozenset[str], frozenset[str]]:
    """The paths that are not none where the condition holds, and where it fails."""
    nothing: frozenset[str] = frozenset()
    match condition:
        case Op("is" | "is not" as operator, (left, right)) if NONE in (left.type, right.type):
            path = path_of(right if left.type is NONE else left)
            known = frozenset([path] if path else [])
            return (nothing, known) if operator == "is" else (known, nothing)
        case Op("not", (operand,)):
            return facts(operand)[::-1]
        case Op("and" | "or" as operator, (left, right)):
            (left_holds, left_fails), (right_holds, right_fails) = facts(left), facts(right)
            if operator == "and":
                return left_holds | right_holds, left_fails & (left_holds | right_fails)
            return left_holds & (left_fails | right_holds), left_fails | right_fails
    return nothing, nothing
