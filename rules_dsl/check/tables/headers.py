"""Headers that could be read in two ways."""

from collections.abc import Sequence
from dataclasses import replace

from rules_dsl.basics.diagnostics import nearest
from rules_dsl.basics.edits import Edit
from rules_dsl.check.lints.readings import Reading, report, typed
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.tables.pasted import column_kind, is_blank
from rules_dsl.runtime import Dice, member_key
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.pipes import unbolded


def with_own_hidden(nodes: list[tree.Declaration]) -> list[tree.Declaration]:
    """If a game has a type of its own named `hidden`, its headers state that, and hide nothing."""
    types = (node for node in nodes if isinstance(node, tree.NamedSet | tree.Measure | tree.Value))
    if not any(node.name.text == "hidden" for node in types):
        return nodes

    def reread(node: tree.Tabular) -> tree.Tabular:
        headers = tuple(
            replace(h, type=h.other_reading, hidden=False) if h.other_reading else h
            for h in node.table.headers
        )
        return replace(node, table=tree.PipeTable(headers, node.table.rows))

    return [reread(node) if isinstance(node, tree.Tabular) else node for node in nodes]


def check_untyped_dice(context: Context, header: tree.Header, column: Sequence[tree.Cell]) -> None:
    """Reports a column of text whose cells, such as `d6!!` or `d20dl1`, could all be dice."""
    given = _given(column)
    if given and all(isinstance(cells.literal(cells.plain(c.text)), Dice) for c in given):
        text, dice = _for_text(context, header, given), typed(context, "For dice", header, "dice")
        report(context, given[0].span, f"`{given[0].text}` could be dice, or text", text, dice)


def check_shared_header(context: Context, header: tree.Header, column: Sequence[tree.Cell]) -> bool:
    """Reports a house rule's text column that is named like a set of the base. True if it is."""
    if not context.declarations.is_of_base(header.name, header.span):
        return False
    members, given = context.members.of[header.name], _given(column)
    names = [member.name for member in members.values()]
    if any(cell.formula for cell in given) or column_kind(context, column) != "text":
        return False
    if all(member_key(cell.text) in members or nearest(cell.text, names) for cell in given):
        return False
    message = f"`{header.text}` could hold text, or members of the base's `{header.name}`"
    other = Reading(f"For members, write one in each cell, such as `{next(iter(names), '…')}`.")
    report(context, header.span, message, _for_text(context, header, given), other)
    return True


def _for_text(context: Context, header: tree.Header, given: Sequence[tree.Cell]) -> Reading:
    """Under `: text`, bold marks would count as part of a cell, so the fix removes them."""
    words, fix = typed(context, "For text", header, "text")
    bare = (Edit(c.span, unbolded(c.span.text)) for c in given if unbolded(c.text) != c.text)
    return Reading(words, fix and fix._replace(edits=(*fix.edits, *bare)))


def _given(column: Sequence[tree.Cell]) -> list[tree.Cell]:
    return [cell for cell in column if not is_blank(cells.plain(cell.text))]
