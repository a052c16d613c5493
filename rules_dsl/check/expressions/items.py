"""Checks what takes the items of a list or a pool: `where`, a place, and their functions."""

from dataclasses import replace
from typing import Any, TypeVar

from rules_dsl.basics.diagnostics import Abandon, Label
from rules_dsl.basics.source import Span
from rules_dsl.check.expressions.base import BaseChecker
from rules_dsl.check.expressions.conversion import quoted, require_no_gaps
from rules_dsl.check.expressions.fields import check_field
from rules_dsl.check.lints.readings import ancestors
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.mentions import Mention
from rules_dsl.check.trees import is_operation
from rules_dsl.model import functions as F
from rules_dsl.model.expressions import (
    Const,
    Expr,
    Local,
    Op,
    ValueRef,
    item_name,
    known,
    operands_of,
)
from rules_dsl.model.ruleset import Faces, NamedSet, Value
from rules_dsl.model.types import (
    NOTHING,
    POOL,
    WHOLE,
    CollectionOf,
    Named,
    RangeOf,
    Record,
    Type,
    describe,
    is_list,
    item_of,
    maybe,
    strip_optional,
)
from rules_dsl.syntax import tree

A_LIST = CollectionOf(NOTHING, "list")
_Checker = TypeVar("_Checker", bound=BaseChecker)


def faces_named(context: Context, name: tree.Name) -> Faces | None:
    """The die or the deck of this name."""
    node = context.declarations.nodes.get(name.text)
    if node is None or tree.keyword_of(node) not in ("die", "deck"):
        return None
    declared = context.declarations.resolve(name.text, name.span, object)
    assert isinstance(declared, Value | NamedSet)
    context.mentions.of_declaration(name, declared.faces.const.type if declared.faces else None)
    return declared.faces


def members_named(context: Context, name: tree.Name) -> tuple[Type, list[Any]] | None:
    """The type and the values of all the members, presets, faces or cards, each once."""
    members = context.members
    if name.text not in members.of:
        faces = faces_named(context, name)
        return (faces.item, list(faces.copies)) if faces else None
    type = members.value_type(name.text, name.span)
    context.mentions.of_declaration(name, type)
    return type, [members.const(m, name.span).value for m in members.of[name.text].values()]


def values_of(checker: BaseChecker, node: tree.Expr) -> Expr:
    """What a `for` goes through: a collection, or a range that can be counted off."""
    context = checker.context
    is_set = isinstance(node, tree.Name) and not is_local(checker, node)
    if isinstance(node, tree.Name) and is_set and (members := members_named(context, node)):
        return Const(tuple(members[1]), CollectionOf(members[0], "list"), node.text)
    if is_operation(node, ".."):
        ends = checker.check_alike(node.operands)
        if all(known(end) for end in ends) and ends[0].type == ends[1].type:
            # Here alone a range may run backwards, and then has no values.
            return _counted(checker, Op("range", tuple(ends), RangeOf(ends[0].type)), node)
    found = checker.present(node, A_LIST)
    if isinstance(found.type, RangeOf):
        return _counted(checker, found, node)
    if not isinstance(found.type, CollectionOf) or found.type.item is NOTHING:
        hint = "Write a set's name, a range, a list or a pool."
        if found.type is WHOLE and not context.enclosing:
            hint = f"Write `1..{node.span.text}`, or `repeat {node.span.text} times:`."
        raise no_values(context, node, found.type, hint)
    return found


def is_local(checker: BaseChecker, name: tree.Name) -> bool:
    """Whether a local name hides the set. A pool of dice hides only a die or a deck."""
    local = checker.scope.names.get(name.text)
    own = strip_optional(local.expr.type) if local else NOTHING
    if own == POOL and name.text in checker.context.members.of:
        return checker.context.declarations.kind_of(name.text) in ("die", "deck")
    return isinstance(own, CollectionOf | RangeOf) or bool(item_with(checker, name.text))


def no_values(context: Context, node: tree.Expr, type: Type, hint: str) -> Abandon:
    message = f"{quoted(node.span)} is {describe(type)}, and has no values to go through"
    return context.report("type", node.span, message, hint)


def _counted(checker: BaseChecker, values: Expr, node: tree.Expr) -> Expr:
    assert isinstance(values.type, RangeOf)
    require_no_gaps(checker.context, values.type, node.span)
    item, is_open = values.type.item, values.type.open_low or values.type.open_high
    is_ladder = isinstance(item, Named) and item.ordered
    if isinstance(item, Named) and (low := operands_of(values, "open_range") or known(values)):
        steps = list(checker.context.members.of[item.name].values())
        if isinstance(low, Const):
            within = tuple(step for step in steps if step in low.value)
            return Const(within, CollectionOf(item, "list"), low.text)
        return Op("range", (low[0], Const(steps[-1], item)), RangeOf(item))
    if is_open or not (item is WHOLE or is_ladder):
        message = f"the values in {quoted(node.span)} cannot be counted off"
        hint = "Write a range of whole numbers or steps with both of its ends, or a list."
        raise checker.report("type", node.span, message, hint)
    return values


def faces_to_take(checker: BaseChecker, node: tree.Expr) -> Faces | None:
    """The die or the deck that this names, where items are taken from it."""
    if isinstance(node, tree.Name) and not is_local(checker, node):
        return faces_named(checker.context, node)
    return None


def items_of(checker: BaseChecker, node: tree.Expr) -> Expr:
    """What a `where`, a `pick` or a `draw` takes from. A deck has all of its copies here."""
    if (faces := faces_to_take(checker, node)) and faces.kind == "deck":
        return ValueRef(node.span.text, faces.const.type, faces.const)
    items = values_of(checker, node)
    if isinstance(items, Const) and items.text in checker.context.members.of:
        is_set = isinstance(item := item_of(items.type), Named)
        return replace(items, type=CollectionOf(item)) if is_set else items
    return in_order(items) if isinstance(items.type, RangeOf) else items


def in_order(items: Expr) -> Expr:
    """A set or a range as the list that a `for` would go through."""
    is_set = isinstance(items.type, CollectionOf) and items.type.kind == "set"
    if is_set or isinstance(items.type, RangeOf):
        return Op("as_list", (items,), CollectionOf(item_of(items.type), "list"))
    return items


def inside(checker: _Checker, items: Type) -> tuple[_Checker, Local]:
    """The checker for what follows `where` or `by`, and the item that `it` is there."""
    it = Local(item_name(len(checker.scope.items)), item_of(items))
    scope = replace(checker.scope, items=(*checker.scope.items, it), allows_statistics=False)
    return type(checker)(checker.context, scope), it


def check_where(checker: BaseChecker, node: tree.Expr, each_once: bool = False) -> Expr:
    first, conditions = tree.unfiltered(node)
    items = in_order(values_of(checker, first)) if each_once else items_of(checker, first)
    inner, it = inside(checker, items.type)
    for condition in conditions:
        items = Op("where", (items, it, inner.condition(condition)), items.type)
    return items


def item_with(checker: BaseChecker, name: str) -> Local | None:
    """The innermost item that goes by this name, or has a column of it."""
    for item in reversed(checker.scope.items):
        owner = item.type.name if isinstance(item.type, Named | Record) else ""
        headers = checker.context.declarations.headers_of(owner)[1:] if owner else ()
        if name == "it" or any(header.name == name for header in headers):
            return item
    return None


def bare_name(checker: BaseChecker, node: tree.Name) -> Expr | None:
    """`it`, or one of its columns, if that is what the name means here."""
    name, scope = node.text, checker.scope
    if (item := item_with(checker, name)) is None:
        return None
    if name in scope.names or name in scope.rule_names:
        own = scope.names.get(name)
        what = "the item" if name == "it" else "the item's column"
        message = f"`{name}` could be {what}, or your own `{name}`"
        hint = f"Give your own `{name}` another name."
        if name != "it":
            hint = f"Write `it.{name}` for the column. For your own, give it another name."
        also = [Label(own.span, "set here")] if own else []
        raise checker.report("ambiguous", node.span, message, hint, also=also)
    if name == "it":
        checker.context.mentions.append(Mention(node.span, item.type, node.span))
        return item
    return check_field(checker.context, item, node.span, node)


def has_default(context: Context, node: tree.Expr) -> bool:
    """Whether `or else` follows it at once."""
    for outer in ancestors(context, node):
        if not is_operation(outer, "("):
            return is_operation(outer, "or else") and outer.operands[0] is node
        node = outer
    return False


def check_place(checker: BaseChecker, node: tree.Operation) -> Expr:
    first, second = node.operands
    items = in_order(sequence(checker, first, "a place"))
    place = checker.typed(second, WHOLE, "a place")
    if isinstance(place, Const) and place.value < 1:
        hint = f"The first is `{first.span.text}[1]`, and the last `last({first.span.text}, 1)[1]`."
        raise checker.report("type", second.span, "places count from 1", hint)
    item = item_of(items.type)
    if has_default(checker.context, node):
        return Op(F.ITEM_IF_ANY, (items, place), maybe(item))
    return Op(F.ITEM, (items, place), item)


def sequence(checker: BaseChecker, node: tree.Expr, user: str, like: Type | None = None) -> Expr:
    """Checks a list, a pool or a set, which `user` needs."""
    is_like = like and isinstance(strip_optional(like), CollectionOf) and is_list(like)
    items = checker.present(node, like if is_like else A_LIST)
    if not isinstance(items.type, CollectionOf):
        raise _no_items(checker, node.span, items, user)
    return items


def _no_items(checker: BaseChecker, at: Span, found: Expr, user: str) -> Abandon:
    message = f"{user} needs a list or a pool, but {quoted(at)} is {describe(found.type)}"
    hint = "To keep the faces of dice, roll them with `pool`: `pool hand = 5d6`."
    if isinstance(found.type, RangeOf):
        hint = f"For its values as a list, write `({at.text} where yes)`."
    return checker.report("type", at, message, hint)
