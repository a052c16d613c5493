"""Ambiguous sets, whose repeated items may or may not count."""

from collections.abc import Sequence
from itertools import groupby

from rules_dsl.basics.diagnostics import listing
from rules_dsl.basics.edits import Edit, after, before, edited
from rules_dsl.basics.source import Span
from rules_dsl.check.lints.readings import (
    Reading,
    ancestors,
    by_edits,
    report,
    spelled,
    split_comments,
)
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.trees import is_operation, strip_parens
from rules_dsl.model import functions as F
from rules_dsl.model.expressions import Expr, Field, known, operands_of
from rules_dsl.model.types import (
    NOTHING,
    Member,
    Named,
    Type,
    is_list,
    is_set_or_list,
    spelling,
    strip_optional,
)
from rules_dsl.syntax import tree


def check_repeats(
    context: Context, node: tree.Operation, items: Sequence[Expr], expected: Type | None
) -> None:
    consts = map(known, items)
    members = [c.value if c and isinstance(c.value, Member) else None for c in consts]
    first_at = {member: place for place, member in reversed(list(enumerate(members)))}
    again = [place for place, member in enumerate(members) if member and first_at[member] < place]
    call = next(ancestors(context, node), None) if again else None
    if not again or (isinstance(call, tree.Call) and call.name.text == "distinct"):
        return
    repeated = list(dict.fromkeys(filter(None, (members[place] for place in again))))
    if all(map(_is_a_member, node.operands)):
        removals = [edit for place in again for edit in _without(node.operands, place)]
        once = spelled("For each once", node.span, edited(node.span, removals))
    else:  # house rules may make them differ
        once = _distinct("For each once", [node])
        members = [
            m if _is_a_member(n) else None for m, n in zip(members, node.operands, strict=True)
        ]
    each = _as_list(node, members)
    if expected and is_set_or_list(strip_optional(expected)):
        each = Reading(f"For each time, state `list of {repeated[0].set}` where it goes.")
    names = listing([member.name for member in repeated])
    report(context, node.span, f"{names} could count once, as in a set, or each time", once, each)


def _is_a_member(node: tree.Expr) -> bool:
    last = node.part if isinstance(node, tree.Dot) else node
    return isinstance(last, tree.MemberName | tree.Text)


def _without(items: Sequence[tree.Expr], place: int) -> list[Edit]:
    """The edits that remove an item and the comma before it, and keep any comment."""
    item = items[place].span
    between = Span(item.source, items[place - 1].span.end, item.start)
    if "#" not in between.text:
        return [Edit(between.through(item), "")]
    comma = next(
        between.text.index(line) + line.index(",")
        for line in between.text.split("\n")
        if "," in line.partition("#")[0]
    )
    return [Edit(between.part(comma, comma + 1), ""), Edit(item, "")]


def _as_list(node: tree.Operation, members: Sequence[Member | None]) -> Reading:
    """The reading as a list. One count, as in `1 × Rope`, makes the brackets a list."""
    edits: list[Edit] = []
    for member, run in groupby(range(len(members)), members.__getitem__):
        first, *more = run
        if member and more:
            edits.append(before(node.operands[first].span, f"{1 + len(more)} × "))
            edits += [edit for place in more for edit in _without(node.operands, place)]
    text = edited(node.span, edits or [before(node.operands[0].span, "1 × ")])
    return spelled("For each time", node.span, text)


def check_repeats_in_cell(
    context: Context, at: Span, parts: Sequence[str], members: Sequence[Member]
) -> None:
    once = {member: parts[members.index(member)] for member in members}
    if len(once) < len(members):
        message = f"what `{at.text}` repeats could count once, as in a set, or each time"
        as_set = spelled("For each once", at, ", ".join(map(_listed, once.values())))
        as_list = Reading(f"For each time, state `list of {members[0].set}` in the header.")
        report(context, at, message, as_set, as_list)


def _listed(name: str) -> str:
    return (f'"{name}"' if ", " in name else name).replace("|", "\\|")


def check_counted_members(context: Context, node: tree.Expr, items: Expr) -> None:
    """Reports `sum([left, right].cost)`, which counts a rope in each hand only once."""
    if isinstance(items, Field) and isinstance(node, tree.Dot):
        items, node = items.base, node.base
    node, members = strip_parens(node), operands_of(items, "list")
    is_set = members[1:] and isinstance(members[0].type, Named) and not is_list(items.type)
    if is_set and not all(map(known, members)) and is_operation(node, "["):
        message = f"if two in `{node.span.text}` are the same, they could count once, or each"
        as_list = _as_list(node, [None] * len(members))
        report(context, node.span, message, _distinct("For once", [node]), as_list)


def check_set_equality(context: Context, node: tree.Operation, sides: Sequence[Expr]) -> None:
    kinds = [kind for side in sides if is_set_or_list(kind := strip_optional(side.type))]
    if len(kinds) < 2 or any(
        is_list(k) or k.item is NOTHING or isinstance(k.item, Named) for k in kinds
    ):
        return
    loose = [at for at, side in zip(node.operands, sides, strict=True) if _may_repeat(side)]
    # If the other side has as many items and no repeats, both readings agree.
    if loose and not (len(loose) == 1 and _size(sides[0]) == _size(sides[1]) is not None):
        message = f"`{node.operator}` could count the repeats in these sets, or not"
        item = spelling(kinds[0].item)
        as_list = Reading(f"To compare item by item, state `list of {item}` for one side.")
        report(context, node.span, message, _distinct("To ignore them", loose), as_list)


def _may_repeat(items: Expr) -> bool:
    if const := known(items):
        return len(set(const.value or ())) < len(const.value or ())
    return not operands_of(items, F.DISTINCT) and _size(items) != 1


def _size(items: Expr) -> int | None:
    if const := known(items):
        return len(const.value or ())
    return len(operands_of(items, "list")) or None


def _distinct(purpose: str, nodes: Sequence[tree.Expr]) -> Reading:
    edits = [edit for n in nodes for edit in (before(n.span, "distinct("), after(n.span, ")"))]
    spellings = [f"`distinct({split_comments(node.span.text)[0]})`" for node in nodes]
    return by_edits(purpose, f"write {listing(spellings)}", *edits)
