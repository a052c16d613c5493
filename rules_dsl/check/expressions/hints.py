"""Hints for mistakes whose fix rewrites more than one word, with their edits."""

from collections.abc import Sequence
from typing import Final

from rules_dsl.basics.edits import Edit, Fix, Hint, change, line_above
from rules_dsl.basics.source import Span
from rules_dsl.check.lints.readings import ancestors
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.unknown_names import bare_or_quoted
from rules_dsl.check.trees import as_operand, is_operation, names_in, strip_parens
from rules_dsl.model.expressions import Const, Expr
from rules_dsl.model.types import (
    FLAG,
    WHOLE,
    CollectionOf,
    Member,
    Quantity,
    Type,
    is_ordered,
    is_pool,
    item_of,
)
from rules_dsl.runtime import member_key
from rules_dsl.syntax import tree
from rules_dsl.syntax.vocabulary import ORDERED_KINDS

_TESTS: Final = ("is", "is not", "<", "<=", ">", ">=", "in", "not in", "and", "or", "not")
_MOST_LISTED = 30


def hint_for_flags(context: Context, node: tree.Operation, types: Sequence[Type]) -> Hint:
    """For arithmetic on conditions, as in `(a > 0) + (b > 0)`. It covers the whole sum."""
    flags = [operand for operand, type in zip(node.operands, types, strict=True) if type is FLAG]
    for outer in ancestors(context, node):
        if not is_operation(outer, "+", "-", "*"):
            break
        flags += [part for part in outer.operands if is_operation(strip_parens(part), *_TESTS)]
    edits = [Edit(f.span, f"(if {strip_parens(f).span.text} then 1 else 0)") for f in flags]
    words = f"Say what a yes counts for: `{edits[0].text}`."
    return Hint(words, Fix("Count each yes as 1", tuple(edits)))


def hint_for_amounts(node: tree.Expr, measure: Quantity) -> Hint:
    plain = f"({as_operand(node)} / 1 {measure.units[0][0]})"
    words = f"Scale by a plain number. Dividing an amount by a unit makes one: `{plain}`."
    return Hint(words, change(node.span, plain))


def hint_for_a_test_of_items(
    context: Context, node: tree.Operation, items: Type, bound: Expr
) -> Hint | None:
    """For a collection that is compared with one value, as in `count(crew.hp > 0)`."""
    if not isinstance(items, CollectionOf) or isinstance(bound.type, CollectionOf):
        return None
    if not (node.operator.startswith("is") or is_ordered(item_of(items))):
        return None
    listed, value = node.operands[0].span.text, as_operand(node.operands[1])
    every, same, at_least = (f"count({listed}{test})" for test in ("", f", {value}", f", {value}+"))
    more = f"{at_least} - {same}"
    if isinstance(bound, Const) and bound.type is item_of(items) is WHOLE:
        more = f"count({listed}, {bound.value + 1}+)"
    count = {
        "is": same,
        "is not": f"{every} - {same}",
        ">=": at_least,
        ">": more,
        "<": f"{every} - {at_least}",
        "<=": f"{every} - {f'({more})' if ' - ' in more else more}",
    }[node.operator]
    call = next(ancestors(context, node), None)
    if isinstance(call, tree.Call) and call.name.text == "count" and len(call.arguments) == 1:
        spelled = f"({count})" if " - " in count else count
        return Hint(f"To count the items that fit, write `{spelled}`.", change(call.span, spelled))
    if is_pool(items) or isinstance(call, tree.Call):
        return None
    any_fit = f"{count} > 0"
    return Hint(f"To test whether any item fits, write `{any_fit}`.", change(node.span, any_fit))


def hint_for_all_members(context: Context, node: tree.Name) -> Hint | None:
    """For a set's name used as its members, as in `count(gear)` or `x in gear`."""
    outer = next((e for e in ancestors(context, node) if not isinstance(e, tree.Dot)), None)
    has_order = context.declarations.kind_of(node.text) in ORDERED_KINDS
    readers = ["count"]
    if has_order or next(ancestors(context, node), None) is not outer:
        readers += ["sum", "lowest", "highest"]
    is_read = isinstance(outer, tree.Call) and outer.name.text in readers
    among = outer.operands[1] if is_operation(outer, "in", "not in") else None
    is_searched = among and among.span.start == node.span.start
    members = context.members.of.get(node.text)
    if not (members and (is_read or is_searched)):
        return None
    names = [_spelled(context, member) for member in members.values()]
    several = "list" if context.declarations.kind_of(node.text) == "record" else "set"
    every = f"[{', '.join(names)}]"
    shown = every if len(names) <= 4 else f"[{names[0]}, {names[1]}, …]"
    words = (
        f"For some of them, take an input of the type `{several} of {node.text}`. "
        f"For all, list them: `{shown}`."
    )
    fix = Fix("List them all", (Edit(node.span, every),))
    return Hint(words, fix if len(names) <= _MOST_LISTED else None)


def _spelled(context: Context, member: Member) -> str:
    name = bare_or_quoted(member.name)
    is_shared = context.members.by_key[member_key(member.name)][1:]
    return f"{member.set}.{name}" if is_shared or name != member.name else name


def _sets_a_part(step: object, name: str) -> bool:
    return isinstance(step, tree.Change) and step.name.text == name and step.target is not step.name


def hint_for_untracked(rule: tree.Rule, name: str, defined_at: Span) -> str:
    """For `set` on an input, or on a name that some other step has set."""
    steps = dict(tree.all_parts(rule.steps))
    setters = [(s, p) for s, p in steps.items() if p.declares and p.declares.text == name]
    for step, parts in setters:
        if parts.declares and parts.declares.span == defined_at and parts.keyword in ("", "give"):
            if sum(other.keyword not in ("track", "for") for _, other in setters) > 1:
                return f"Start it above the branches with `track {name} = …`, and `set` it in each."
            start = step.span._replace(end=defined_at.start)
            fix = Fix(f"Track `{name}`", (Edit(start, "track "),))
            return Hint(f"Start it with `track {name} = …`.", fix)
        is_an_item = parts.keyword in ("for", "pick")
        if isinstance(step, tree.Choose) and not step.is_some:  # most options are in no list
            is_an_item = any(_sets_a_part(other, name) for other in steps)
        if parts.declares and parts.declares.span == defined_at and is_an_item:
            return f"Take `{name}` straight from a tracked list, and it stands for its place there."
    copy = f"{name}_now"
    while copy in defined_at.source.text:
        copy = f"new_{copy}"
    words = f"Track a copy, with `track {copy} = {name}`, and use `{copy}` from there on."
    if not any(given.name.span == defined_at for given in rule.inputs):
        return words
    named = names_in(*(node for parts in steps.values() for node in (parts.changes, *parts.reads)))
    uses = [use.span for use in named if use.text == name]
    first = line_above(rule.steps[0].span, f"track {copy} = {name}")
    return Hint(words, Fix(f"Track it as `{copy}`", (first, *(Edit(use, copy) for use in uses))))
