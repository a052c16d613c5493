"""Checks `[…]`, a pool or a list where its place or its items call for one, or else a set."""

from functools import reduce
from itertools import groupby

from rules_dsl.check.expressions.base import BaseChecker
from rules_dsl.check.expressions.constants import constant
from rules_dsl.check.expressions.conversion import promote, require_one_value, shared_type
from rules_dsl.check.lints.readings.products import check_item
from rules_dsl.check.lints.readings.sets import check_repeats
from rules_dsl.check.trees import is_operation
from rules_dsl.model.expressions import Const, Expr, Op
from rules_dsl.model.types import (
    NOTHING,
    WHOLE,
    CollectionOf,
    Named,
    Record,
    Type,
    fits_a_pool,
    is_list,
    is_pool,
    strip_optional,
)
from rules_dsl.syntax import tree


def check_list(checker: BaseChecker, node: tree.Operation, expected: Type | None) -> Expr:
    if not node.operands:
        return Const((), CollectionOf(NOTHING))
    counts, nodes = zip(*(_counted(checker, operand) for operand in node.operands), strict=True)
    checked = checker.check_alike(nodes, expected)
    items, item = shared_type(checker.context, checked, nodes, "this list")
    for each, count, value in zip(nodes, counts, items, strict=True):
        if not count:
            check_item(checker.context, each, value)
    message = "a list holds values, not whole rows"
    require_one_value(checker.context, item, node.span, message, " of each")
    is_a_pool = is_pool(expected) and fits_a_pool(item)
    is_stated = is_list(expected) or is_a_pool
    keeps_repeats = is_stated or any(counts) or isinstance(strip_optional(item), Record)
    type = CollectionOf(item, "list" if keeps_repeats else "set")
    if not keeps_repeats:
        check_repeats(checker.context, node, items, expected)
    parts: list[Expr] = []
    for has_count, run in groupby(zip(counts, items, strict=True), lambda pair: bool(pair[0])):
        if has_count:
            parts += [Op("copies", pair, type) for pair in run]
        else:
            parts.append(Op("list", tuple(each for _, each in run), type))
    listed = reduce(lambda first, second: Op("+", (first, second), type), parts)
    if all(isinstance(part, Const) for part in (*items, *filter(None, counts))):
        listed = constant(checker.context, listed, node.span)
    return promote(listed, CollectionOf(item, "pool")) if is_a_pool else listed


def _counted(checker: BaseChecker, node: tree.Expr) -> tuple[Expr | None, tree.Expr]:
    """Splits `3 × Torch` or `6 times 0` into its count and its item. Anything else is one item."""
    if is_operation(node, "times"):
        return checker.typed(node.operands[0], WHOLE, "the number of items"), node.operands[1]
    if not is_operation(node, "*"):
        return None, node
    number, item = node.operands
    is_one = isinstance(item, tree.MemberName | tree.Text | tree.Missing) or (
        isinstance(item, tree.Name | tree.Dot | tree.Call)
        and isinstance(checker.check(item).type, Named | Record)
    )
    return (checker.typed(number, WHOLE, "the number of items"), item) if is_one else (None, node)
