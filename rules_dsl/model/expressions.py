"""Typed expressions. Two are equal if they mean the same, however they were laid out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import field, replace
from typing import Any, Literal

from rules_dsl.basics.nodes import term
from rules_dsl.model.functions import Intrinsic
from rules_dsl.model.types import FLAG, NONE, Answer, Maybe, Type, maybe, strip_optional

Operator = Literal[
    # Arithmetic on two operands of one type, or scaling by a number.
    "+", "-", "*", "/", "mod", "negate",
    "percent_of",  # amount * percent
    "per_percent",  # amount / percent
    "shift_up", "shift_down", "steps_between",  # on ladders
    # Tests. The right side of `in` is a range, a set, a list of ranges or a pool.
    "is", "is not", "<", "<=", ">", ">=", "in", "not in", "not",
    # These evaluate their later operands only when they need them.
    "and", "or", "or else", "if",
    "range", "open_range", "list",
    "copies",  # `3 × Torch`, as a list; `+` joins two lists
    "where",  # items, the Local that stands for each of them, and a condition
    "as_pool", "as_list",  # in a pool's order; a set or a range in the order of a `for`
    # A cell of a random table, with a part for each stretch of text and each pair of braces.
    "braces", "times", "different",
    "one_of",  # members or presets: as they are written, and as a constant if they are one
    "lowest", "highest",  # the ends of a range
    # On a collection. `count` may have a second operand to test by, as `in` or `is` would. `best`
    # and `worst` may have a number of items to add up, and are optional if `or else` follows.
    "sum", "count", "best", "worst",
    # A whole number as a percent, as pips or as dice, and a value as a range of one.
    "percent", "as_code", "as_dice", "as_range",
    # In a statistic: dice or the call of a rule, which are rolled afresh, and THE_DICE.
    "rolled",
]  # fmt: skip
StatisticKind = Literal["chance", "average", "median", "deviation"]


@term
class Const:
    """A known value. `text` is how the author spelled it, if they did."""

    value: Any
    type: Type
    text: str = field(default="", compare=False)


@term
class Local:
    """An input, working value, output or roll. The roll of a called rule is named `step.roll`.

    The item of a `where` or a `by` has the name that `item_name` gives.
    """

    name: str
    type: Type


@term
class ValueRef:
    """A use of a `value` declaration."""

    name: str
    type: Type
    const: Const = field(compare=False)


@term
class Op:
    operator: Operator | Intrinsic
    operands: tuple[Expr, ...]
    type: Type


@term
class Field:
    """A column of a member, of a set's members or of a row; an output; a code's dice or pips."""

    base: Expr
    name: str
    type: Type


@term
class Call:
    """A call of a table, a rule or bands. Inputs that keep their default are left out."""

    name: str
    arguments: tuple[tuple[str, Expr], ...]
    type: Type


@term
class Copy:
    """A record with these columns changed or, without a `base`, a new one."""

    base: Expr | None
    changes: tuple[tuple[str, Expr], ...]
    type: Type


@term
class Pick:
    """A roll on a random table from between braces, for one of its columns."""

    name: str
    column: str
    arguments: tuple[tuple[str, Expr], ...]
    type: Type


@term
class Template:
    """Text with inserted values."""

    parts: tuple[str | Expr, ...]
    type: Type


@term
class Statistic:
    """A figure over the outcomes where `given` holds. No operand is `chance(refused)`."""

    kind: StatisticKind
    operand: Expr | None
    type: Type
    given: Expr | None = None


# What is rolled reads this, so that nothing takes it for a constant.
THE_DICE = Local("the dice", NONE)

Expr = Const | Local | ValueRef | Op | Field | Call | Copy | Pick | Template | Statistic


def children(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Op():
            return expr.operands
        case Field():
            return (expr.base,)
        case Call() | Pick():
            return tuple(argument for _, argument in expr.arguments)
        case Copy():
            return *filter(None, [expr.base]), *(value for _, value in expr.changes)
        case Template():
            return tuple(part for part in expr.parts if not isinstance(part, str))
        case Statistic():
            return tuple(filter(None, [expr.operand, expr.given]))
        case Const() | Local() | ValueRef():
            return ()


def map_children(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    match expr:
        case Op():
            return Op(expr.operator, tuple(map(change, expr.operands)), expr.type)
        case Field():
            return Field(change(expr.base), expr.name, expr.type)
        case Call() | Pick():
            return replace(expr, arguments=tuple((n, change(a)) for n, a in expr.arguments))
        case Copy():
            base = expr.base and change(expr.base)
            return Copy(base, tuple((n, change(value)) for n, value in expr.changes), expr.type)
        case Template():
            return replace(
                expr, parts=tuple(p if isinstance(p, str) else change(p) for p in expr.parts)
            )
        case Statistic():
            given = expr.given and change(expr.given)
            return replace(expr, operand=expr.operand and change(expr.operand), given=given)
        case Const() | Local() | ValueRef():
            return expr


def with_values(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """The expression with these in place of its local names."""
    if isinstance(expr, Local):
        return values.get(expr.name, expr)
    return map_children(expr, lambda part: with_values(part, values))


def walk(expr: Expr) -> Iterator[Expr]:
    """The expression and everything inside it, left to right."""
    pending = [expr]
    while pending:
        yield (current := pending.pop())
        pending += reversed(children(current))


def operands_of(expr: Expr, *operators: Operator | Intrinsic) -> tuple[Expr, ...]:
    """The operands, if the expression has one of these operators, and otherwise none."""
    return expr.operands if isinstance(expr, Op) and expr.operator in operators else ()


def known(expr: Expr) -> Const | None:
    """The value of a literal or of a `value` declaration."""
    return expr.const if isinstance(expr, ValueRef) else expr if isinstance(expr, Const) else None


def item_name(depth: int) -> str:
    """The name of `it`, inside so many other items. No author's name has a space."""
    return f"it {depth + 1 if depth else ''}"


def is_item(name: str) -> bool:
    return name.rstrip("0123456789") == "it "


def locals_in(expr: Expr) -> list[str]:
    """The local names that it reads, but for the items of its own `where`s."""
    parts = list(walk(expr))
    items = (item for part in parts for item in operands_of(part, "where")[1:2])
    own = {item.name for item in items if isinstance(item, Local)}
    return list({p.name: None for p in parts if isinstance(p, Local) and p.name not in own})


def rolls_afresh(expr: Expr) -> bool:
    return any(operands_of(part, "rolled") for part in walk(expr))


def calls_in(exprs: Iterable[Expr]) -> list[str]:
    """The name of what is called, for each call."""
    return [part.name for expr in exprs for part in walk(expr) if isinstance(part, Call)]


def conjuncts(condition: Expr) -> list[Expr]:
    """The tests that `and` joins, or else the condition itself."""
    if isinstance(condition, Op) and condition.operator == "and":
        return [part for operand in condition.operands for part in conjuncts(operand)]
    return [condition]


def leaves_of(path: str, whole: Expr) -> Iterator[tuple[str, Expr]]:
    """A value by its name or, if it is a row or a result, each of its parts by a dotted one."""
    record = strip_optional(whole.type)
    if not isinstance(record, Answer):
        yield path, whole
        return
    for name, type in record.fields.items():
        for inner, part in leaves_of(
            f"{path}.{name}", Field(replace(whole, type=record), name, type)
        ):
            if isinstance(whole.type, Maybe):
                is_there = Op("is not", (whole, Const(None, NONE)), FLAG)
                part = Op("if", (is_there, part, Const(None, NONE)), maybe(part.type))
            yield inner, part
