"""Checks the values of a `for`, and that a `repeat` can end."""

from collections.abc import Sequence
from typing import Any

from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.conversion import quoted, require_no_gaps
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.trees import is_operation, names_in
from rules_dsl.model.expressions import Const, Expr, Op, known, operands_of
from rules_dsl.model.types import (
    NOTHING,
    WHOLE,
    CollectionOf,
    Named,
    RangeOf,
    Type,
    describe,
    is_set_or_list,
    item_of,
    strip_optional,
)
from rules_dsl.syntax import tree


def values_of(checker: Checker, node: tree.Expr) -> tuple[Expr, Type]:
    """The values that a `for` iterates over, and their type."""
    context = checker.context
    if isinstance(node, tree.Name) and node.text in context.members.of:
        local = checker.scope.names.get(node.text)
        own = strip_optional(local.expr.type) if local else NOTHING
        if not (is_set_or_list(own) or isinstance(own, RangeOf)):
            item, values = members_named(context, node)
            return Const(tuple(values), CollectionOf(item, "list"), node.text), item
    if is_operation(node, ".."):
        ends = checker.check_alike(node.operands)
        if all(known(end) for end in ends) and ends[0].type == ends[1].type:
            # Here alone a range may run backwards, and then has no values.
            return _counted(checker, Op("range", tuple(ends), RangeOf(ends[0].type)), node)
    found = checker.present(node, CollectionOf(NOTHING, "list"))
    if isinstance(found.type, RangeOf):
        return _counted(checker, found, node)
    if not isinstance(found.type, CollectionOf) or found.type.item is NOTHING:
        hint = "Write a set's name, a range, a list or a pool."
        if found.type is WHOLE:
            hint = f"Write `1..{node.span.text}`, or `repeat {node.span.text} times:`."
        raise no_values(context, node, found.type, hint)
    return found, item_of(found.type)


def members_named(context: Context, name: tree.Name) -> tuple[Type, list[Any]]:
    """The type of a set or a record, and the values of all its members or presets."""
    members = context.members
    type = members.value_type(name.text, name.span)
    context.mentions.of_declaration(name, type)
    return type, [members.const(m, name.span).value for m in members.of[name.text].values()]


def no_values(context: Context, node: tree.Expr, type: Type, hint: str) -> Abandon:
    message = f"{quoted(node.span)} is {describe(type)}, and has no values to go through"
    return context.report("type", node.span, message, hint)


def _counted(checker: Checker, values: Expr, node: tree.Expr) -> tuple[Expr, Type]:
    assert isinstance(values.type, RangeOf)
    require_no_gaps(checker.context, values.type, node.span)
    item, is_open = values.type.item, values.type.open_low or values.type.open_high
    is_ladder = isinstance(item, Named) and item.ordered
    if isinstance(item, Named) and (low := operands_of(values, "open_range") or known(values)):
        steps = list(checker.context.members.of[item.name].values())
        if isinstance(low, Const):
            within = tuple(step for step in steps if step in low.value)
            return Const(within, CollectionOf(item, "list"), low.text), item
        return Op("range", (low[0], Const(steps[-1], item)), RangeOf(item)), item
    if is_open or not (item is WHOLE or is_ladder):
        message = f"the values in {quoted(node.span)} cannot be counted off"
        hint = "Write a range of whole numbers or steps with both of its ends, or a list."
        raise checker.report("type", node.span, message, hint)
    return values, item


def changed_in(steps: Sequence[tree.Step]) -> set[str]:
    return {parts.changes.text for _, parts in tree.all_parts(steps) if parts.changes}


def check_that_it_can_end(context: Context, node: tree.Rounds) -> None:
    stops = any(parts.stops for _, parts in tree.all_parts(node.steps, into_loops=False))
    if node.times or stops:
        return
    if node.until is None:
        hint = "Add a `stop if …` to its round, or write `repeat until …:` or `repeat 3 times:`."
        context.report("cycle", node.span, "nothing ends this loop", hint)
    elif changed_in(node.steps).isdisjoint(name.text for name in names_in(node.until)):
        message = "no step of this loop changes what its condition reads"
        hint = "`track` a value above the loop and `set` it in the round, or add a `stop if …`."
        context.report("cycle", node.until.span, message, hint)
