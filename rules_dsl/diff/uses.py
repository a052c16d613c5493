"""The dependencies of an expression or a step, as narrowly as its text tells."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from rules_dsl.diff.slices import REFUSALS, Known, Part, Slice
from rules_dsl.model.expressions import (
    Call,
    Const,
    Expr,
    Field,
    Op,
    Pick,
    ValueRef,
    children,
    known,
    with_values,
)
from rules_dsl.model.functions import LONGEST_RUN, WINS, picks
from rules_dsl.model.ruleset import Ruleset, inputs_of
from rules_dsl.model.steps import (
    Arm,
    Choose,
    Each,
    Invoke,
    Let,
    PickItem,
    Step,
    expressions_of,
    parts_of,
)
from rules_dsl.model.types import (
    CODE,
    Answer,
    CollectionOf,
    Member,
    Named,
    RangeOf,
    Record,
    StatBlock,
    Type,
    is_pool,
    strip_optional,
)

_ON_ORDER = ("<", "<=", ">", ">=", "best", "worst", WINS)
_ON_EVERY_STEP = ("shift_up", "shift_down", "steps_between", LONGEST_RUN)


class Use(NamedTuple):
    """A dependency on one aspect of the declaration `name`, which is empty for the die.

    `part` is a column, an output or an input. `row` is a member or a preset, and `keys` are the
    arguments that are known. Without them, any row may be read.
    """

    kind: Literal["die", "value", "cells", "order", "steps", "default", "range", "answer"]
    name: str = ""
    part: Part = None
    row: str | None = None
    keys: Known = ()


def uses_in(expr: Expr, ruleset: Ruleset, parts: Iterable[Part] = (None,)) -> Iterator[Use]:
    """The uses in an expression. `parts` are the fields that are read of its row or result."""
    match expr:
        case ValueRef():
            yield Use("value", expr.name)
        case Field() if isinstance(strip_optional(expr.base.type), Answer):
            yield from uses_in(expr.base, ruleset, [expr.name])
            return
        case Field() if isinstance(owner := _item(expr.base.type), Named | Record):
            yield Use("cells", owner.name, expr.name, _row(known(expr.base)))
        case Call():
            yield from _called(expr, parts, ruleset)
        case Pick():
            yield from _called(expr, [expr.column], ruleset)
        case Op() if expr.operator in (*_ON_ORDER, *_ON_EVERY_STEP) or picks(expr.operator):
            if isinstance(ladder := _item(expr.operands[0].type), Named):
                yield Use("steps" if expr.operator in _ON_EVERY_STEP else "order", ladder.name)
    is_range = isinstance(strip_optional(expr.type), RangeOf)
    if is_range and isinstance(ladder := _item(expr.type), Named):
        yield Use("steps", ladder.name)
    if is_pool(expr.type) and isinstance(members := _item(expr.type), Named):
        yield Use("order", members.name)
    for child in children(expr):
        yield from uses_in(child, ruleset)


def uses_of_step(step: Step | Arm, within: Slice, ruleset: Ruleset) -> Iterator[Use]:
    """The uses in a step, less its nested steps. Of a call, only what the slice reads counts."""
    parts: list[Part] = [None]
    if isinstance(step, Invoke | Let):
        value = expressions_of(step)[-1]
        if isinstance(strip_optional(value.type), Answer):
            whole = "total" if isinstance(step, Invoke) and step.stands_in else None
            parts = [REFUSALS, *(part or whole for part in within.reads.get(step.name, ()))]
    key = step.among.key if isinstance(step, PickItem | Each) else None
    if key and isinstance(key.type, Named):
        yield Use("order", key.type.name)
    for expr in expressions_of(step):
        if expr.type is CODE and parts_of(step).rolls and not isinstance(step, Choose):
            yield Use("die")
        yield from uses_in(with_values(expr, within.known), ruleset, parts)


def _called(call: Call | Pick, parts: Iterable[Part], ruleset: Ruleset) -> Iterator[Use]:
    callee, given = ruleset.by_name[call.name], dict(call.arguments)
    keys = []
    for each in inputs_of(callee):
        const = known(given[each.name]) if each.name in given else each.default
        yield Use("range" if each.name in given else "default", call.name, each.name)
        if const and not isinstance(_item(const.type), Answer):
            keys.append((each.name, const))
    yield from (Use("answer", call.name, part, keys=tuple(keys)) for part in parts)


def _row(const: Const | None) -> str | None:
    value = const and const.value
    if isinstance(value, StatBlock):
        return value.preset
    return value.name if isinstance(value, Member) else None


def _item(type: Type) -> Type:
    type = strip_optional(type)
    return _item(type.item) if isinstance(type, CollectionOf | RangeOf) else type
