"""Tells the three forms of a `die` or a `deck` apart: wholes, members `of` a set, or its own.

Members of its own end up in a table, as a set's do, and the other two forms in a list.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import TypeGuard

from rules_dsl.basics.diagnostics import Problems
from rules_dsl.basics.edits import Hint
from rules_dsl.runtime import Dice, member_key
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.grammar import cell_for, header_for
from rules_dsl.syntax.pipes import unbolded
from rules_dsl.syntax.slips import COPIES_IN_WORDS

COPIES = "copies"
_LIKE_COPIES = {
    "deck": ("#", "copy", "count", "frequency", "qty", "quantity"),
    "die": ("#", "copy", "count", "faces", "frequency", "qty", "quantity", "sides", "weight"),
}
_ONE = tree.Amount(1, "", True)


def from_list(head: tree.Faces, problems: Problems) -> tree.Faces | tree.NamedSet:
    items = [_counted(item) for item in tree.children(head.value)]
    for listed, (count, item) in zip(tree.children(head.value), items, strict=True):
        amount = item.value if isinstance(item, tree.Atom) else None
        if _is_member(count) or (isinstance(amount, tree.Amount) and amount.unit[:1].isupper()):
            raise problems.report("syntax", listed.span, *COPIES_IN_WORDS)
    own = [(count, item) for count, item in items if _is_member(item)]
    if head.of or not own:
        return head
    if other := next((item for _, item in items if not _is_member(item)), None):
        message = f"this `{head.keyword}` mixes members with `{other.span.text}`"
        hint = 'Use only whole numbers, or only members. In quotes, as `"2"`, a number is a member.'
        raise problems.report("syntax", other.span, message, hint)
    rows: dict[str, tuple[tree.Cell, list[tree.Expr]]] = {}
    for count, item in own:
        cell = cell_for(item)
        rows.setdefault(member_key(cell.text), (cell, []))[1].append(count)
    headers = header_for(head.name), tree.Header(head.name.span, "Copies", COPIES, None)
    table = tuple((cell, _sum_of(counts)) for cell, counts in rows.values())
    return _as_set(head, tree.PipeTable(headers, table))


def from_table(
    head: tree.Faces, table: tree.PipeTable, problems: Problems
) -> tree.Faces | tree.NamedSet:
    _require_plain_copies(head.keyword, table, problems)
    others = [header for header in table.headers[1:] if header.name != COPIES]
    if head.of and others:
        message = f"the members of `{head.of.text}` have their columns there, and not here"
        hint = f"Leave only `Copies`, or remove `of {head.of.text}` for members of its own."
        raise problems.report("syntax", others[0].span, message, hint)
    if not head.of and (others or not all(_whole_in(row[0]) for row in table.rows)):
        return _as_set(head, table)
    items: list[tree.Expr] = []
    for first, *copies in table.rows:
        name = tree.MemberName(first.span, " ".join(unbolded(first.text).split()))
        item: tree.Expr = name if head.of else _whole_in(first) or name
        for cell in copies:
            if (count := cell.formula or _whole_in(cell)) is None:
                message = f"`{cell.text}` is no number of copies"
                raise problems.report("cell", cell.span, message, "Write a whole number.")
            item = tree.Operation(first.span.through(cell.span), "times", (count, item))
        items.append(item)
    return replace(head, value=tree.Operation(head.name.span, "[", tuple(items)))


def _require_plain_copies(keyword: str, table: tree.PipeTable, problems: Problems) -> None:
    """Reports a table that seems to count its rows in some other way, which would go unread."""
    first, *others = table.headers
    one = "face" if keyword == "die" else "card"
    if first.name == COPIES:
        message = f"the first column names each {one}, so it cannot be `{first.text}`"
        raise problems.report("syntax", first.span, message, "Move it to the right.")
    if isinstance(die := cells.literal(cells.plain(first.text)), Dice):
        sides = [(term.number, term.sides) for term in die.terms]
        if sides != [(1, len(table.rows))] or not all(_whole_in(row[0]) for row in table.rows):
            message = f"a `{keyword}` has a row for each {one}, and no column of totals"
            hint = f"Put the {one}s first, with a column `Copies`. Or make it a `random` table."
            raise problems.report("syntax", first.span, message, hint)
    if any(header.name == COPIES for header in others):
        return
    for place, header in enumerate(others, 1):
        is_alike = header.text.lower().rstrip(".") in _LIKE_COPIES[keyword] and not header.type
        if is_alike and all(re.fullmatch("[x×]?[0-9]+[x×]?", r[place].text) for r in table.rows):
            message = (
                f"`{header.text}` could be how many there are of each {one}, or a figure on it"
            )
            words = f"For how many, write `Copies`. For a figure, write `{header.text}: whole`."
            hint = Hint(words, "Copies", f"{header.text}: whole")
            raise problems.report("ambiguous", header.span, message, hint)


def _as_set(head: tree.Faces, table: tree.PipeTable) -> tree.NamedSet:
    shared = ("span", "extent", "title", "hidden", "sideways", "replaces")
    return tree.NamedSet(head.keyword, head.name, table, **{n: getattr(head, n) for n in shared})


def _is_member(node: tree.Expr) -> TypeGuard[tree.MemberName | tree.Text]:
    return isinstance(node, tree.MemberName | tree.Text)


def _counted(node: tree.Expr) -> tuple[tree.Expr, tree.Expr]:
    if isinstance(node, tree.Operation) and node.operator in ("times", "*"):
        return node.operands[0], node.operands[1]
    return tree.Atom(node.span, _ONE), node


def _whole_in(cell: tree.Cell) -> tree.Atom | None:
    value = cells.literal(cells.plain(cell.text))
    is_whole = isinstance(value, tree.Amount) and value.whole and not value.unit
    return tree.Atom(cell.span, value) if is_whole else None


def _sum_of(counts: Sequence[tree.Expr]) -> tree.Cell:
    span, values = counts[0].span, [c.value if isinstance(c, tree.Atom) else None for c in counts]
    wholes = [v.value for v in values if isinstance(v, tree.Amount) and v.whole and not v.unit]
    if len(wholes) == len(counts):
        return tree.Cell(span, str(sum(wholes)))
    total = reduce(lambda one, other: tree.Operation(span, "+", (one, other)), counts)
    return tree.Cell(span, f"= {span.text}", total)
