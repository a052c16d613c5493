"""Decides what an explanation leaves out: a term that is 0, a copy, and the routine of a round.

A name in a calculation has its value beside it, so no figure is lost with the line that named it.
"""

from collections.abc import Callable, Mapping

from rules_dsl.model import functions as F
from rules_dsl.model.expressions import Const, Expr, Field, Local, Operator, ValueRef, operands_of
from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.model.steps import Let, Step, all_steps
from rules_dsl.model.types import CODE, Answer, is_numeric, strip_optional
from rules_dsl.prose.operations import is_zero, zero_of
from rules_dsl.prose.templates import If, IfSame, Template, Value

Decisions = Mapping[int, Value]


def is_plain(expr: Expr) -> bool:
    """Whether it only names a value, and works nothing out."""
    if isinstance(expr, Field):
        return is_plain(expr.base)
    return isinstance(expr, Const | ValueRef | Local)


def is_routine(condition: Expr) -> bool:
    """Whether it only asks which value a name has, and weighs no amounts against each other."""
    if parts := operands_of(condition, "not", "and", "or"):
        return all(map(is_routine, parts))
    sides = operands_of(condition, "is", "is not", "<", "<=", ">", ">=", "in", "not in")
    if not sides:
        return is_plain(condition)
    is_amount = is_numeric(type := strip_optional(sides[0].type)) or type is CODE
    is_weighed = is_amount and not operands_of(condition, "is", "is not")
    return is_plain(sides[0]) and isinstance(sides[1], Const) and not is_weighed


def terms_of(expr: Expr) -> tuple[Expr, ...]:
    """The two sides of a sum, a difference or a shift, which a 0 on the right leaves as it was."""
    sides = operands_of(expr, "+", "-", "shift_up", "shift_down")
    return sides if sides and zero_of(sides[1].type) else ()


def held_at_zero(expr: Expr) -> Expr | None:
    """The amount in `max(amount, 0)`."""
    sides = operands_of(expr, F.MAX)
    return sides[0] if len(sides) == 2 and is_zero(sides[1]) else None


def always_told(ruleset: Ruleset) -> set[Step]:
    """The amounts that rules without dice give. A sum may call those, and show no value for it."""
    steps = (step for rule in ruleset.all(Rule) if not rule.rolls for step in all_steps(rule.steps))
    given = (step for step in steps if isinstance(step, Let) and step.gives)
    return {step for step in given if zero_of(strip_optional(step.value.type))}


class Omissions:
    """`path` locates a name among an event's operands, and `decisions` has each choice's way."""

    def __init__(self, path: Callable[[Expr], Value | None], decisions: Decisions) -> None:
        self._path, self._decisions = path, decisions

    def if_zero(self, amount: Expr, yes: Template, no: Template) -> Template:
        """Chooses by whether the amount is 0 on sight, which `5 − 5` is not."""
        if is_zero(amount):
            return yes
        if path := self._path(amount):
            return if_nothing(path, yes, no)
        if sides := operands_of(amount, "+", "-"):
            return self.if_zero(sides[0], self.if_zero(sides[1], yes, no), no)
        for factor in operands_of(amount, "*", "percent_of", "as_code"):
            no = self.if_zero(factor, yes, no)
        ways = self._ways(amount, "if", "or else")
        return self._either(amount, *(self.if_zero(way, yes, no) for way in ways)) if ways else no

    def unless_copy(self, name: str, expr: Expr, said: Template) -> Template:
        """Nothing for a step that gives a value a second name, or has 0 for an absent one."""
        if ways := self._ways(expr, "or else"):
            each = ("" if is_zero(way) else self.unless_copy(name, way, said) for way in ways)
            return self._either(expr, *each)
        is_output = isinstance(expr, Field) and isinstance(strip_optional(expr.base.type), Answer)
        is_namesake = is_output and isinstance(expr, Field) and expr.name == name
        return "" if isinstance(expr, Local) or (is_namesake and is_plain(expr)) else said

    def unless_idle(self, expr: Expr, outcome: Value, said: Template) -> Template:
        """Nothing for a calculation in which no adjustment and no exception came into play."""
        if sides := terms_of(expr):
            return self.if_zero(sides[1], self.unless_idle(sides[0], outcome, said), said)
        if amount := held_at_zero(expr):
            return if_nothing(outcome, said, self.unless_idle(amount, outcome, said))
        if (ways := self._ways(expr, "if")) and is_routine(operands_of(expr, "if")[0]):
            return self._either(expr, said, self.unless_idle(ways[1], outcome, said))
        return "" if isinstance(expr, Local) else said

    def unless_plain(self, expr: Expr, said: Template) -> Template:
        """Nothing if the branch that was taken works nothing out."""
        if ways := self._ways(expr, "if", "or else"):
            return self._either(expr, *(self.unless_plain(way, said) for way in ways))
        return "" if is_plain(expr) else said

    def _ways(self, expr: Expr, *operators: Operator) -> tuple[Expr, ...]:
        return operands_of(expr, *operators)[-2:] if id(expr) in self._decisions else ()

    def _either(self, choice: Expr, *ways: Template) -> Template:
        return ways[0] if ways[0] is ways[1] else If(self._decisions[id(choice)], *ways)


def if_nothing(value: Value, yes: Template, no: Template) -> Template:
    """Chooses by whether a value is an amount of 0."""
    zero = zero_of(strip_optional(value.type))
    return IfSame(value, zero, yes, no) if zero and yes is not no else no
