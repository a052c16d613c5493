"""Lowers `is` and `in` to the test that suits the two sides."""

from typing import Any

from rules_dsl.lower.operations import (
    Apply,
    Expr,
    Kind,
    Literal,
    Primitive,
    kind_of,
    negated,
    operands_of,
    test,
)
from rules_dsl.model.types import FLAG, NONE, CollectionOf, RangeOf, is_list, is_pool
from rules_dsl.runtime import Range


def is_path(expr: Expr) -> bool:
    """Whether it is a name, a literal or a part of one: cheap, and without side effects."""
    if base := operands_of(expr, Primitive.PART):
        return is_path(base[0])
    return not isinstance(expr, Apply)


def is_known_order(low: Expr, high: Expr) -> bool:
    return isinstance(low, Literal) and isinstance(high, Literal) and low.value <= high.value


def equality(left: Expr, right: Expr) -> Expr:
    if NONE in (left.type, right.type):
        tested, other = (right, left) if left.type is NONE else (left, right)
        if isinstance(tested, Literal) and is_path(other):
            return Literal(tested.value is None, FLAG)
        return (
            test(Primitive.IS_NONE, tested)
            if is_path(other)
            else test(Primitive.EQUAL, left, right)
        )
    if is_pool(left.type) or is_pool(right.type):
        return test(Primitive.SAME_FACES, left, right)
    if kind_of(left.type) is Kind.ITEMS and not (is_list(left.type) or is_list(right.type)):
        return test(Primitive.SAME_SET, left, right)
    if isinstance(left, Literal) and isinstance(right, Literal) and not (left.name or right.name):
        return Literal(left.value == right.value, FLAG)
    if left.type is FLAG and isinstance(right, Literal) and not right.name:
        return left if right.value else negated(left)
    return test(Primitive.EQUAL, left, right)


def membership(item: Expr, collection: Expr) -> Expr:
    type = collection.type
    if isinstance(type, CollectionOf) and isinstance(type.item, RangeOf):
        return test(Primitive.IN_ANY, item, collection)
    if isinstance(collection, Literal) and isinstance(collection.value, Range):
        return (
            test(Primitive.IN, item, collection) if collection.name else between(item, collection)
        )
    if isinstance(item, Literal) and isinstance(collection, Literal) and not collection.name:
        return Literal(item.value in collection.value, FLAG)
    if ends := operands_of(collection, Primitive.RANGE):
        if ends[1].type is NONE:
            return test(Primitive.AT_LEAST, item, ends[0])
        if is_path(ends[1]):
            return test(Primitive.BETWEEN, ends[0], item, ends[1])
    return test(Primitive.IN, item, collection)


def between(item: Expr, ends: Literal) -> Expr:
    values: Range[Any] = ends.value
    if values.gaps:
        return test(Primitive.IN, item, ends)
    low, high = Literal(values.low, item.type), Literal(values.high, item.type)
    if values.high is None and values.low is not None:
        return test(Primitive.MORE if values.excludes_low else Primitive.AT_LEAST, item, low)
    if values.low is None and values.high is not None:
        return test(Primitive.LESS if values.excludes_high else Primitive.AT_MOST, item, high)
    if values.low is None or values.excludes_low or values.excludes_high:
        return test(Primitive.IN, item, ends)
    return test(Primitive.BETWEEN, low, item, high)
