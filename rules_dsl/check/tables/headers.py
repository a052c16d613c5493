"""Columns that could hold text or values, so that their header has to say which."""

from collections.abc import Sequence

from rules_dsl.basics.diagnostics import nearest
from rules_dsl.check.lints.readings import Reading, report, typed
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.tables.pasted import column_kind, is_blank
from rules_dsl.runtime import Dice, member_key
from rules_dsl.syntax import cells, tree


def check_untyped_dice(context: Context, header: tree.Header, column: Sequence[tree.Cell]) -> None:
    """Reports a column of text whose cells, such as `d6!!` or `d20dl1`, could all be dice."""
    given = _given(column)
    if given and all(isinstance(cells.literal(cells.plain(c.text)), Dice) for c in given):
        text, dice = (typed(context, f"For {type}", header, type) for type in ("text", "dice"))
        report(context, given[0].span, f"`{given[0].text}` could be dice, or text", text, dice)


def check_shared_header(context: Context, header: tree.Header, column: Sequence[tree.Cell]) -> bool:
    """Reports a house rule's text column that is named like a set of the base. True if it is."""
    if not context.declarations.is_of_base(header.name, header.span):
        return False
    members, given = context.members.of[header.name], _given(column)
    names = [member.name for member in members.values()]
    if not given or column_kind(context, column) != "text":
        return False
    if any(c.formula or member_key(c.text) in members or nearest(c.text, names) for c in given):
        return False
    message = f"`{header.text}` could hold text, or members of the base's `{header.name}`"
    other = Reading(f"For members, write one in each cell, such as `{next(iter(names), '…')}`.")
    report(context, header.span, message, typed(context, "For text", header, "text"), other)
    return True


def _given(column: Sequence[tree.Cell]) -> list[tree.Cell]:
    return [cell for cell in column if not is_blank(cells.plain(cell.text))]
