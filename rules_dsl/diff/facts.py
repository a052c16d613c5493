"""The record of a difference, and the keys by which values and expressions are compared."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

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
    children,
    operands_of,
)
from rules_dsl.model.ruleset import Key, PrintedCell
from rules_dsl.model.steps import Arm, Step
from rules_dsl.model.types import Member, StatBlock, class_in, is_list, spelling, unit_of
from rules_dsl.runtime import Range

Spot = PrintedCell | Step | Arm


class Difference(NamedTuple):
    """`old` is None for what was added, and `new` for what was removed.

    `spots` are the cells and steps of the new version that show it. What none can show, such as a
    default or a lost row, has a `remark`, which is a sentence for a sheet.
    """

    place: str
    old: str | None
    new: str | None
    spots: tuple[Spot, ...] = ()
    remark: str = ""


class Change(NamedTuple):
    """A difference in the declaration of this kind and name."""

    kind: str
    name: str
    difference: Difference


class Fact(NamedTuple):
    """One comparable item. Two are equal if their `meaning` is, whatever their `text`."""

    meaning: Hashable
    text: str
    spots: tuple[Spot, ...] = ()
    in_full: str = ""  # for when another has the same `text`, as two steps `up to 20` may


def compared(old: Mapping[str, Fact], new: Mapping[str, Fact]) -> Iterator[Difference]:
    for place in {**new, **old}:
        before, after = old.get(place), new.get(place)
        if not before or not after or before.meaning != after.meaning:
            yield difference(place, before, after)


def difference(place: str, before: Fact | None, after: Fact | None) -> Difference:
    old, new = (fact.text if fact else None for fact in (before, after))
    if before and after and old == new:
        old, new = before.in_full or old, after.in_full or new
    return Difference(place, old, new, after.spots if after else ())


def value_meaning(value: Any) -> Hashable:
    """A value's comparison key. It leaves out a member's rank, which shifts when one is added."""
    if isinstance(value, Range):
        ends = value_meaning(value.low), value_meaning(value.high)
        return *ends, value.excludes_low, value.excludes_high, *map(value_meaning, value.gaps)
    if isinstance(value, dict):
        return tuple((name, value_meaning(part)) for name, part in value.items())
    if isinstance(value, StatBlock):
        return value.preset, value_meaning(value.changes)
    if type(value) is tuple:
        return "list", *sorted(map(value_meaning, value), key=repr)
    return value.name if isinstance(value, Member) else (isinstance(value, bool), value)


def key_meaning(key: Key) -> Hashable:
    return frozenset(map(value_meaning, key.ranges)), key.matches_none, key.matches_any


def meaning(expr: Expr) -> Hashable:
    """An expression's comparison key, which ignores how it is spelled."""
    label: Hashable
    match expr:
        case Const():
            if is_list(expr.type) and expr.value is not None:
                return tuple(map(value_meaning, expr.value)), unit_of(expr.type)
            return value_meaning(expr.value), "" if expr.value is None else unit_of(expr.type)
        case Template():
            return tuple(part if isinstance(part, str) else meaning(part) for part in expr.parts)
        case Op(operator="one_of"):  # a new member is a change of its set alone
            items, tests = expr.operands[0], list[Hashable]()
            while parts := operands_of(items, "where"):
                items, tests = parts[0], [*tests, meaning(parts[2])]
            return expr.operator, class_in(items.type), *tests
        case Op():
            label = expr.operator
        case Statistic():
            label = expr.kind
        case Call():
            label = expr.name, *(name for name, _ in expr.arguments)
        case Pick():
            label = expr.name, expr.column, *(name for name, _ in expr.arguments)
        case Copy():
            label = spelling(expr.type), bool(expr.base), *(name for name, _ in expr.changes)
        case Local() | ValueRef() | Field():
            label = expr.name
    return label, *map(meaning, children(expr))
