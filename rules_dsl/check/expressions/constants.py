"""Folds constant expressions with the runtime's operations. Calls are left to a real engine."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rules_dsl import runtime
from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.basics.source import Span
from rules_dsl.check.symbols.context import Context
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import (
    Call,
    Const,
    Copy,
    Expr,
    Field,
    Local,
    Op,
    Pick,
    Statistic,
    Template,
    ValueRef,
    known,
)
from rules_dsl.model.functions import LONGEST_RUN, NAME, Intrinsic
from rules_dsl.model.types import (
    CODE,
    CollectionOf,
    Maybe,
    Member,
    Named,
    Quantity,
    RangeOf,
    Record,
    StatBlock,
    Type,
    in_pool_order,
    is_list,
    is_pool,
    item_of,
    strip_optional,
)
from rules_dsl.model.writing import write_const
from rules_dsl.runtime import Code, Dice, Range, Refused

_TOO_LARGE = 10**limits.DIGITS


def _same(expr: Op, left: Any, right: Any) -> bool:
    if any(is_pool(operand.type) for operand in expr.operands):
        return runtime.same_faces(left, right)
    has_list = any(is_list(operand.type) for operand in expr.operands)
    are_sets = type(left) is type(right) is tuple and not has_list
    return bool(set(left) == set(right) if are_sets else left == right)


def _function_of(expr: Op) -> Callable[..., Any]:
    """The function that gives the value of the operation from those of its operands."""
    match expr.operator:
        case "+":
            if is_pool(expr.type):
                return lambda a, b: in_pool_order(runtime.joined_lists(a, b), item_of(expr.type))
            return runtime.joined_lists if is_list(expr.type) else operator.add
        case "-":
            return operator.sub
        case "*":
            return operator.mul
        case "/":
            return runtime.divide
        case "mod":
            return runtime.modulo
        case "negate":
            return operator.neg
        case "percent_of":
            return runtime.percent_of
        case "per_percent":
            return lambda amount, points: runtime.divide(amount * 100, points)
        case "steps_between":
            return lambda high, low: high.rank - low.rank
        case "is":
            return lambda left, right: _same(expr, left, right)
        case "is not":
            return lambda left, right: not _same(expr, left, right)
        case "<":
            return operator.lt
        case "<=":
            return operator.le
        case ">":
            return operator.gt
        case ">=":
            return operator.ge
        case "in":
            return runtime.matches
        case "not in":
            return lambda value, test: not runtime.matches(value, test)
        case "not":
            return operator.not_
        case "range":
            return Range
        case "open_range":
            return lambda low: Range(low, None)
        case "as_range":
            return lambda value: Range(value, value)
        case "list":
            of_members = isinstance(item_of(expr.type), Named) and not is_list(expr.type)
            return lambda *items: tuple(dict.fromkeys(items)) if of_members else items
        case "copies":
            return runtime.copies
        case "as_pool":
            return lambda items: in_pool_order(items, item_of(expr.type))
        case Intrinsic(evaluate):
            if expr.operator is LONGEST_RUN:
                return lambda items: evaluate([getattr(item, "rank", item) for item in items])
            if expr.operator is NAME:
                return lambda record: record.preset or record.type.name.replace("_", " ")
            return evaluate
        case "lowest":
            return lambda values: values.low
        case "highest":
            return lambda values: values.high
        case "sum":
            return lambda items: sum(items, Code(0) if expr.type is CODE else 0)
        case "count":
            return lambda items, *test: sum(not test or runtime.matches(i, test) for i in items)
        case "best" | "worst":
            return partial(_extreme, expr)
        case "percent":
            return lambda points: points
        case "as_code":
            return lambda pips: Code(0, pips)
        case "as_dice":
            return lambda modifier: Dice((), modifier)
        case (
            "and" | "or" | "or else" | "if" | "shift_up" | "shift_down" | "where" | "as_list"
            | "braces" | "times" | "different" | "one_of" | "rolled"
        ):  # fmt: skip
            raise AssertionError("these need more than the values of their operands")


def _extreme(expr: Op, items: tuple[Any, ...], number: int | None = None) -> Any:
    is_best = expr.operator == "best"
    if isinstance(expr.type, Maybe) and (not items or (number or 0) < 0):
        return None
    if number is None:
        return (max if is_best else min)(runtime.some(items))
    return (runtime.best if is_best else runtime.worst)(items, number)


def constant(context: Context, expr: Expr, at: Span) -> Const:
    """The value of an expression that reads no local name."""
    if const := known(expr):
        return const
    try:
        value = _Folder(context, at).value(expr)
    except Refused as refusal:
        message = "this has no value: " + str(refusal)[:1].lower() + str(refusal)[1:].rstrip(".")
        if isinstance(refusal, runtime.PastLimit):
            hint = "Make it of fewer or smaller parts."
            raise context.report("limit", at, message, hint) from None
        raise context.report("refused", at, message, "Change the numbers that it uses.") from None
    if _parts(value) > limits.PARTS:
        message = f"this comes to more than {limits.PARTS:,} characters, items or kinds of dice"
        raise context.report("limit", at, message, "Build it from fewer parts.")
    for number in value if isinstance(value, Code) else [value]:
        if isinstance(number, runtime.Number):
            if max(abs(number.numerator), number.denominator) >= _TOO_LARGE:
                message = f"this comes to a number of more than {limits.DIGITS} digits"
                raise context.report("limit", at, message, "Use smaller numbers.")
            value = value if isinstance(value, bool | Code) else runtime.simplest(number)
    return Const(value, expr.type)


def require_within(context: Context, const: Const, domain: model.Domain | None, at: Span) -> None:
    """Reports a constant that lies outside the domain."""
    if domain is None or const.value is None:
        return
    values: Sequence[Any] = const.value if type(const.value) is tuple else [const.value]
    if not all(runtime.in_any(value, domain.ranges) for value in values):
        message = f"{write_const(const)} is outside {domain.text}"
        raise context.report("type", at, message, "Change the value, or widen the range.")


def _parts(value: Any) -> int:
    if type(value) is tuple:
        return sum(map(_parts, value))
    return len(value) if isinstance(value, str) else len(value.terms) if type(value) is Dice else 1


def as_cell(value: Any, type: Type) -> Any:
    """A value as a record stores it. A set is sorted, since records are compared cell by cell."""
    if value is None or not isinstance(strip_optional(type), CollectionOf) or is_list(type):
        return value
    if is_pool(type):
        return in_pool_order(value, item_of(type))
    return tuple(sorted(value, key=str if isinstance(next(iter(value), None), Dice) else None))


def cell_const(named_set: model.NamedSet, column: model.Column, member: Member) -> Const:
    """A member's cell. A measure or range keeps its spelling, which has the author's unit."""
    value = named_set.cells[column.name][member.rank]
    text = ""
    if value is not None and isinstance(strip_optional(column.type), Quantity | RangeOf):
        text = named_set.printed.rows[member.rank][named_set.columns.index(column) + 1].text
    type = column.type if value is None else strip_optional(column.type)
    if isinstance(type, RangeOf):
        type = RangeOf(type.item, value.low is None, value.high is None, bool(value.gaps))
    return Const(value, type, text)


class _Folder:
    def __init__(self, context: Context, at: Span) -> None:
        self.context, self.at = context, at
        self.items: dict[str, Any] = {}

    def value(self, expr: Expr) -> Any:
        match expr:
            case Const():
                return expr.value
            case ValueRef():
                return expr.const.value
            case Op():
                return self._operation(expr)
            case Field():
                return self._field(self.value(expr.base), expr)
            case Template():
                return "".join(p if isinstance(p, str) else self._text(p) for p in expr.parts)
            case Call():
                return self._call(expr)
            case Copy():
                return self._copy(expr)
            case Local():
                return self.items[expr.name]
            case Pick() | Statistic():
                raise AssertionError(f"{expr} is not constant")

    def _text(self, expr: Expr) -> str:
        return write_const(known(expr) or Const(self.value(expr), expr.type))

    def _operation(self, expr: Op) -> Any:
        first, *rest = expr.operands
        value = self.value(first)
        if expr.operator == "and":
            return value and self.value(rest[0])
        if expr.operator == "or":
            return value or self.value(rest[0])
        if expr.operator == "or else":
            return self.value(rest[0]) if value is None else value
        if expr.operator == "if":
            return self.value(rest[0 if value else 1])
        if expr.operator == "where":
            runtime.spend(len(value))
            return tuple(item for item in value if self._fits(item, *rest))
        if expr.operator == "as_list":
            return self._listed(value, first.type)
        if expr.operator in ("shift_up", "shift_down"):
            steps, by = list(self.context.members.of[value.set].values()), self.value(rest[0])
            rank = value.rank + by if expr.operator == "shift_up" else value.rank - by
            return steps[runtime.clamp(rank, 0, len(steps) - 1)]
        if self.items and type(value) is tuple:
            runtime.spend(len(value))
        return _function_of(expr)(value, *map(self.value, rest))

    def _fits(self, item: Any, it: Expr, condition: Expr) -> bool:
        assert isinstance(it, Local)
        self.items[it.name] = item
        return bool(self.value(condition))

    def _listed(self, values: Any, type: Type) -> tuple[Any, ...]:
        if not isinstance(item := item_of(type), Named) or is_pool(type):
            return runtime.wholes(values.low, values.high) if isinstance(type, RangeOf) else values
        return tuple(m for m in self.context.members.of[item.name].values() if m in values)

    def _field(self, base: Any, expr: Field) -> Any:
        if isinstance(base, Member):
            owner = self.context.declarations.resolve(base.set, self.at, model.NamedSet, base.name)
            return owner.cells[expr.name][base.rank]
        if isinstance(base, StatBlock):
            return base.by_column[expr.name]
        if isinstance(expr.base.type, CollectionOf):
            return tuple(self._field(member, expr) for member in base)
        return getattr(base, expr.name) if isinstance(base, Code) else base[expr.name]

    def _copy(self, expr: Copy) -> StatBlock:
        assert isinstance(expr.type, Record)
        base, fields = expr.base and self.value(expr.base), expr.type.fields
        cells = base.by_column if base else dict.fromkeys(fields)
        cells |= {name: as_cell(self.value(value), fields[name]) for name, value in expr.changes}
        return StatBlock(expr.type, base.preset if base else None, tuple(cells.values()))

    def _call(self, call: Call) -> Any:
        arguments = tuple((name, Const(self.value(a), a.type)) for name, a in call.arguments)
        needed: dict[str, Any] = {}
        pending = [call.name]
        while pending:
            if (name := pending.pop()) not in needed:
                needed[name] = self.context.declarations.resolve(name, self.at, object)
                pending += sorted(self.context.declarations.uses.get(name, ()))
        if self.context.problems.has_errors:
            raise Abandon  # an engine is made only of sound declarations
        return self.context.evaluate(tuple(needed.values()), Call(call.name, arguments, call.type))
