"""Warns of what is allowed, but seldom means what its author thinks.

Each warning says what the text does mean, and how to write the other thing.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from math import gcd
from typing import TYPE_CHECKING, Any

from rules_dsl.basics.diagnostics import Label, did_you_mean, listing
from rules_dsl.basics.source import Span
from rules_dsl.check.context import Context
from rules_dsl.check.scope import Scope
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Call, Const, Expr, Field, Local, known
from rules_dsl.model.rolls import impossible_total
from rules_dsl.model.types import (
    CODE,
    NOTHING,
    NUMBER,
    PERCENT,
    TEXT,
    WHOLE,
    Answer,
    Member,
    Named,
    SetOf,
    Type,
    class_in,
    is_list,
    present,
)
from rules_dsl.model.writing import write
from rules_dsl.runtime import Dice
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.pipes import unbolded

if TYPE_CHECKING:
    from rules_dsl.check.expressions import Checker

_TWO_FIGURES = re.compile(r"([0-9][0-9,]{0,20})/([0-9]{1,20})(?: ?[^\W\d]+)?")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3})[^\W\d_][^*{}]{0,60}(?<! )\1(?![\w*])")


def warn_of_product(context: Context, node: tree.Operation, operands: Sequence[Expr]) -> None:
    if node.operator != "*":
        return
    (left, right), (one, other) = operands, (part.span.text for part in node.operands)
    if left.type is CODE and isinstance(right, Const) and right.value > 1:
        dice = known(left)
        result = write(dice.value * right.value, CODE) if dice else f"{other} times as many dice"
        total = (
            f"`{dice.value.dice}d{context.die or 6} * {other}`"
            if dice and not dice.value.pips
            else ""
        )
        hint = (
            f"For {other} times the total, {f'write {total}' if total else 'roll it first'}. "
            f"For that many dice, put the number first: `{other} * {one}`."
        )
        context.report("misleading", node.span, f"`{node.span.text}` is {result}", hint)
    if right.type is PERCENT and isinstance(left, Const) and not isinstance(right, Const):
        left, right, one, other = right, left, other, one
    is_plain_share = isinstance(left, Const) and not isinstance(right, Const)
    if left.type is PERCENT and right.type in (WHOLE, NUMBER) and not is_plain_share:
        message = (
            f"`{node.span.text}` is that share of {other}, which is a number and not a percent"
        )
        factor = (
            write(100 * right.value, PERCENT)
            if isinstance(right, Const)
            else f"percent(100 * {other})"
        )
        share = f"{one} / 100% * {other}" if isinstance(right, Const) else f"{other} * {one}"
        hint = (
            f"For {other} times the percent, write `{one} * {factor}`. For the number, `{share}`."
        )
        context.report("misleading", node.span, message, hint)


def warn_of_fraction(context: Context, header: tree.Header, cell: tree.Cell) -> None:
    """Books print two figures, such as a near and a far range, as no one writes a fraction."""
    found = _TWO_FIGURES.fullmatch(cells.plain(cell.text)) if "/" in cell.text else None
    if found and isinstance(amount := cells.literal(found[0]), tree.Amount):
        top, bottom = int(found[1].replace(",", "")), int(found[2])
        if gcd(top, bottom) > 1 or bottom == 1 or min(top, bottom) >= 10:
            message = f"`{found[0]}` is one number, {write(amount.value, NUMBER)}"
            hint = (
                f"For two figures, give each a column, or head this one `{header.text}: text`. "
                "For the fraction, state the column's type, such as `: number`."
            )
            context.report("misleading", cell.span, message, hint)


def warn_of_emphasis(context: Context, header: tree.Header, column: Sequence[tree.Cell]) -> None:
    """A pasted cell often opens with a bold word. Once for each column is enough."""
    for cell in column if header.type is None else ():
        if found := "*" in cell.text and _EMPHASIS.search(unbolded(cell.text)):
            message = f"a cell is plain text, so `{found[0]}` prints with its stars"
            hint = f"Remove them. To keep them, head the column `{header.text}: text`."
            context.report("misleading", cell.span, message, hint)
            return


def warn_of_repeats(context: Context, node: tree.Operation, items: Sequence[Expr]) -> None:
    members = Counter(c.value for c in map(known, items) if c and isinstance(c.value, Member))
    if repeated := [member for member, times in members.items() if times > 1]:
        message = f"this is a set, so it counts {listing([m.name for m in repeated])} once"
        hint = f"To count each, state `list of {repeated[0].set}` where it goes. Or name each once."
        context.report("misleading", node.span, message, hint)


def warn_of_set_equality(context: Context, node: tree.Operation, left: Expr, right: Expr) -> None:
    kinds = [present(side.type) for side in (left, right)]
    items = [kind.item for kind in kinds if isinstance(kind, SetOf)]
    is_by_item = any(map(is_list, kinds))
    if (
        len(items) == 2
        and not is_by_item
        and not any(isinstance(item, Named) or item is NOTHING for item in items)
    ):
        message = "`is` does not count the repeats in a set: `[1, 1, 2] is [1, 2]` is yes"
        hint = "To compare item by item, make one side a `list of …`."
        context.report("misleading", node.span, message, hint)


def warn_of_kept_explosions(context: Context, dice: Dice, at: Span) -> None:
    for term in dice.terms:
        if term.explodes and not term.compounds and term.keep > 0:
            message = (
                f"each explosion adds a die before the best are kept, so these {term.number} dice "
                f"never pass {term.keep * term.sides}"
            )
            compound = Dice((term._replace(compounds=True, times=1),))
            hint = (
                f"To add each explosion to its own die, write `{compound}`. To keep single faces, "
                f"roll a `pool` and read `highest(…, {term.keep})`."
            )
            context.report("misleading", at, message, hint)


def warn_of_hidden_value(context: Context, name: tree.Name) -> None:
    if isinstance(value := context.declarations.nodes.get(name.text), tree.Value):
        message = f"below this step, `{name.text}` no longer means the value of that name"
        hint = "The value itself does not change. Give the step a name of its own."
        context.report(
            "misleading", name.span, message, hint, also=[Label(value.name.span, "the value")]
        )


def warn_of_total(context: Context, rule: model.Rule, name: str, total: Any, at: Span) -> None:
    if why := impossible_total(context.declarations.checked, context.die, rule, name, total):
        context.report("misleading", at, why, "It is taken as it stands. Check the figure.")


def warn_of_missing_text(checker: Checker, node: tree.Operation, left: Expr, right: Expr) -> None:
    for cell, other, at in (left, right, node.operands[1]), (right, left, node.operands[0]):
        const = known(other)
        held = possible_texts(checker.context, checker.scope, cell) if const else None
        if held is None or const is None:
            continue
        for text in const.value if type(const.value) is tuple else [const.value]:
            if isinstance(text, str) and text not in held:
                texts = sorted(held)
                hint = f"Its cells hold {listing([f'`{each}`' for each in texts], 'or', most=6)}."
                message = f'no cell holds "{text}", so this is never that text'
                checker.report("misleading", at.span, message, did_you_mean(text, texts, hint))


def possible_texts(context: Context, scope: Scope, expr: Expr) -> frozenset[str] | None:
    """Every text that the expression can be, if it is read from cells that are all written out."""
    if present(expr.type) is not TEXT:
        return None
    if isinstance(expr, Local):
        return binding.texts if (binding := scope.names.get(expr.name)) else None
    if not isinstance(expr, Call | Field):
        return None
    name = expr.name if isinstance(expr, Call) else class_in(expr.base.type)
    owner = context.declarations.checked.get(name or "")
    values: Sequence[Any] = [...]
    if isinstance(owner, model.NamedSet):
        values = owner.cells[expr.name]
    elif isinstance(owner, model.Table):
        place = 0 if isinstance(expr, Call) else [c.name for c in owner.columns].index(expr.name)
        column = (row.cells[place] for row in owner.lookup.all_rows())
        values = [cell.value if isinstance(cell, Const) else ... for cell in column]
    return None if ... in values else frozenset(filter(None, values))


def warn_of_whole_result(context: Context, inserted: Type, at: Span) -> None:
    table = isinstance(inserted, Answer) and context.declarations.checked.get(inserted.name)
    if isinstance(table, model.RandomTable):
        message = f"this inserts all that `{table.head.name}` gives, with its `total`"
        hint = f"For one column, write `{at.text}.{table.rows.columns[0].name}`."
        context.report("misleading", at, message, hint)
