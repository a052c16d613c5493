"""Checks what a die or a deck has, and how many of each."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from rules_dsl.basics.edits import Hint
from rules_dsl.basics.source import Span
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.constants import constant
from rules_dsl.check.expressions.conversion import quoted, require_type
from rules_dsl.check.expressions.inputs import check_type
from rules_dsl.check.expressions.items import in_order, values_of
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.trees import is_operation
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Const
from rules_dsl.model.types import (
    BROKEN,
    DICE,
    WHOLE,
    CollectionOf,
    Named,
    RangeOf,
    Type,
    describe,
    in_pool_order,
)
from rules_dsl.runtime import MOST_ITEMS, Dice, DiceTerm
from rules_dsl.syntax import tree
from rules_dsl.syntax.faces import COPIES


def check_listed(context: Context, node: tree.Faces, head: model.Heading) -> model.Value:
    item: Type = WHOLE
    if node.of:
        item, _ = check_type(context, tree.TypeName(node.of.span, node.of, None, False))
        if not isinstance(item, Named):
            message = f"after `of` comes a set, but `{node.of.text}` is {describe(item)}"
            hint = "Name a `choice` or a `ladder`. To draw records, draw from a list of them."
            raise context.report("type", node.of.span, message, hint)
    copies: dict[Any, int] = {}
    for listed in tree.children(node.value):
        for face, number in _copies_in(Checker(context), listed, item):
            copies[face] = copies.get(face, 0) + number
        _require_room(context, node.keyword, copies, listed.span)
    faces = _faces(context, node.keyword, head, item, copies)
    return model.Value(head, faces.const, faces)


def _copies_in(checker: Checker, node: tree.Expr, item: Type) -> Iterator[tuple[Any, int]]:
    """`3`, `2 times Hit`, `1..49`, or `4 times 1..13`, where the count is of each."""
    context, number = checker.context, 1
    if is_operation(node, "..") and is_operation(start := node.operands[0], "times"):
        count, low = start.operands
        ends = tree.Operation(low.span.through(node.span), "..", (low, node.operands[1]))
        node = tree.Operation(node.span, "times", (count, ends))
    if is_operation(node, "*") and item is WHOLE:
        left, right = (operand.span.text for operand in node.operands)
        copies, product = f"{left} times {right}", f"({node.span.text})"
        message = f"`{node.span.text}` could be several copies, or one product"
        words = f"For copies, write `{copies}`. For the product, write `{product}`."
        raise context.report("ambiguous", node.span, message, Hint(words, copies, product))
    if is_operation(node, "times", "*"):
        count, node = node.operands
        given = constant(context, checker.typed(count, WHOLE, "a count"), count.span)
        number = _number_of_copies(context, given.value, count.span)
    found = checker.check(node, item)
    if isinstance(found.type, RangeOf) and found.type.item == item:
        found = found if isinstance(item, Named) else in_order(values_of(checker, node))
    else:
        found = require_type(context, found, item, node.span, "each face or card")
    value = constant(context, found, node.span).value
    if isinstance(found.type, RangeOf) and isinstance(item, Named):
        value = tuple(m for m in context.members.of[item.name].values() if m in value)
    yield from ((face, number) for face in (value if type(value) is tuple else [value]))


def faces_in_table(
    context: Context, node: tree.NamedSet, declared: model.NamedSet, kind: Literal["die", "deck"]
) -> model.Faces:
    copies = dict.fromkeys(declared.members, 1)
    for place, column in enumerate(declared.columns, 1):
        if column.name == COPIES and column.type is not BROKEN:
            cells = zip(declared.members, declared.cells[COPIES], node.table.rows, strict=False)
            for member, number, row in cells:
                copies[member] = _number_of_copies(context, number, row[place].span)
    _require_room(context, kind, copies, node.name.span)
    return _faces(context, kind, declared.head, declared.type, copies)


def _number_of_copies(context: Context, number: object, at: Span) -> int:
    if type(number) is not int or number < 0:
        message = f"{quoted(at) if at.text else 'an empty cell'} is no number of copies"
        raise context.report("cell", at, message, "Write a whole number, 0 or more.")
    return number


def _require_room(context: Context, kind: str, copies: Mapping[Any, int], at: Span) -> None:
    if sum(copies.values()) > MOST_ITEMS:
        message = f"a {kind} has at most {MOST_ITEMS:,} {'faces' if kind == 'die' else 'cards'}"
        raise context.report("limit", at, message, "Give it fewer copies.")


def _faces(
    context: Context,
    kind: Literal["die", "deck"],
    head: model.Heading,
    item: Type,
    copies: dict[Any, int],
) -> model.Faces:
    every = tuple(face for face, number in copies.items() for _ in range(number))
    if not every:
        message = f"this {kind} has no {'faces' if kind == 'die' else 'cards'}"
        raise context.report("cell", head.span, message, "Give it at least one copy of something.")
    const = Const(in_pool_order(every, item), CollectionOf(item, "pool"))
    if kind == "die":
        const = Const(Dice((DiceTerm(1, len(every), mark=head.name, shows=every),)), DICE)
    return model.Faces(kind, item, copies, const)
