"""Checks a whole ruleset: declares every name, checks each declaration, then fills in the prose."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rules_dsl.basics.diagnostics import Abandon, Problems
from rules_dsl.check.assemble import Assembled
from rules_dsl.check.bands import has_ranges_first
from rules_dsl.check.constants import constant
from rules_dsl.check.context import Context, Evaluate, Mention
from rules_dsl.check.expressions import Checker
from rules_dsl.check.measures import check_measure, declare_units
from rules_dsl.check.notes import Piece, note_markdown
from rules_dsl.check.rules import check_call_costs, check_rule
from rules_dsl.check.scenarios import check_chart, check_example
from rules_dsl.check.sets import check_set, declare_members
from rules_dsl.check.tables import check_table
from rules_dsl.model import ruleset as model
from rules_dsl.model.types import TEXT
from rules_dsl.model.writing import write_const
from rules_dsl.runtime import Dice, DiceTerm, member_key
from rules_dsl.syntax import tree
from rules_dsl.syntax.parser import SET_KINDS
from rules_dsl.syntax.pipes import column_name

# What a faulty line was meant to declare, even if it is indented or its name has spaces.
_DECLARED = re.compile(r"\b(?:value|measure|choice|ladder|bands|table|rule) ([\w -]{1,80})")
_PROSE: dict[str, type[model.Section | model.Ruling | model.Prose]] = {
    "section": model.Section,
    "ruling": model.Ruling,
    "note": model.Prose,
}


class Checked(NamedTuple):
    """If there were errors, the ruleset lacks the faulty declarations and suits only an editor."""

    ruleset: model.Ruleset
    mentions: list[Mention]


def check_ruleset(name: str, files: Assembled, problems: Problems, evaluate: Evaluate) -> Checked:
    context = Context(problems, evaluate, _check_named)
    _read_die(context, files.settings.get("die"))
    if files.head.kind == "broken":
        context.die = 6  # any will do: it spares each roll of a code a second message
    _declare(context, files.declarations)
    context.check_all([*context.names_of("measure"), *context.declared])
    declarations = []
    for node in files.declarations:
        with suppress(Abandon):
            declarations.append(_finish(context, node))
    head = _heading(context, files.head)
    version, source, license = (
        _setting(context, files, key) for key in ("version", "source", "license")
    )
    base = _words(context, files.base.head.title) if files.base else None
    check_base = partial(_check_base, name, files.base, evaluate) if files.base else None
    ruleset = model.Ruleset(
        name, head, version, source, license, context.die, base, tuple(declarations), check_base
    )
    _warn_of_unused_values(context)
    return Checked(ruleset, context.mentions)


def _check_base(name: str, base: Assembled, evaluate: Evaluate) -> model.Ruleset:
    """Its mistakes go unreported: the house rules have replaced what is faulty, or been refused."""
    return check_ruleset(name, base, Problems(), evaluate).ruleset


def _read_die(context: Context, setting: tree.Setting | None) -> None:
    match setting and setting.value:
        case None:
            pass
        case tree.Atom(value=Dice((term,), 0)) if term == DiceTerm(1, term.sides) and term.sides:
            context.die = term.sides
        case other:
            context.die = 6  # any will do: it spares each roll of a code a second message
            context.report(
                "dice", other.span, "`die` names one plain die", "Write it as in `die d6`."
            )


def _declare(context: Context, nodes: list[tree.Declaration]) -> None:
    for node in nodes:
        if node.kind == "bands" and node.table and has_ranges_first(node.table):
            message = (
                "`bands` name their steps in the first column, and hold the ranges in the second"
            )
            hint = "Swap the two columns, or declare a `table`."
            context.report("cell", node.table.headers[0].span, message, hint)
            node = replace(node, kind="broken")
        first = context.declared.setdefault(node.name.text, node) if node.name else node
        if first.kind == "broken" and node.name:
            first = context.declared[node.name.text] = node
        if node.kind == "broken" or first is not node:
            context.broken_text += member_key(node.extent.text) + " "
        if not node.name or node.kind == "broken":
            continue
        name = node.name.text
        if first is not node:
            assert first.name
            context.duplicate(
                f"`{name}` is declared twice",
                node.name.span,
                first.name.span,
                "Rename or remove one.",
            )
        elif node.kind in SET_KINDS:
            declare_members(context, name, node)
        elif node.kind == "measure":
            declare_units(context, name, node)
    for node in nodes:
        for meant in _DECLARED.finditer(node.extent.text) if node.kind == "broken" else ():
            context.declared.setdefault(column_name(meant[1]), node)


def _check_named(context: Context, node: tree.Declaration) -> model.Declaration:
    if node.kind == "broken":
        raise Abandon
    assert node.name
    head = model.Heading(node.name.span, node.name.text, "", (), node.hidden)
    match node.kind:
        case "measure":
            return check_measure(context, node, head)
        case "value":
            assert node.value
            return model.Value(head, Checker(context).constant(node.value))
        case "table":
            table = check_table(context, node, head)
            check_call_costs(context, head, model.formulas_of(table))
            return table
        case "rule":
            return check_rule(context, node, head)
        case _:
            return check_set(context, node, head)


def _finish(context: Context, node: tree.Declaration) -> model.Declaration:
    """Titles and notes come last, because they may insert anything that the ruleset declares."""
    head = _heading(context, node)
    if node.kind in _PROSE:
        return _PROSE[node.kind](head)
    if node.kind in ("example", "chart"):
        return (check_example if node.kind == "example" else check_chart)(context, node, head)
    checked = context.done.get(head.name) if context.declared.get(head.name) is node else None
    if checked is None or node.name is None:
        raise Abandon
    context.mention(node.name, checked.const.type if isinstance(checked, model.Value) else None)
    return replace(checked, head=head)


def _heading(context: Context, node: tree.Declaration) -> model.Heading:
    name = node.name.text if node.name else ""
    notes = tuple(_note(context, note) for note in node.notes)
    return model.Heading(
        (node.name or node).span, name, _words(context, node.title), notes, node.hidden
    )


def _note(context: Context, text: tree.Text) -> model.Note:
    first_mention = len(context.mentions)
    pieces = [
        Piece(part) if isinstance(part, str) else Piece(_inserted(context, part), is_inserted=True)
        for part in text.parts
    ]
    plain = "".join(piece.text for piece in pieces)
    return model.Note(note_markdown(pieces), plain, context.mentioned_since(first_mention))


def _inserted(context: Context, node: tree.Expr) -> str:
    try:
        checked = Checker(context).check(node, TEXT if isinstance(node, tree.Text) else None)
        return write_const(constant(context, checked, node.span))
    except Abandon:
        return "?"


def _words(context: Context, text: tree.Expr | None) -> str:
    return _note(context, text).text if isinstance(text, tree.Text) else ""


def _setting(context: Context, files: Assembled, key: str) -> str:
    return _words(context, files.settings[key].value) if key in files.settings else ""


def _warn_of_unused_values(context: Context) -> None:
    used = set().union(*context.uses.values())
    for name in context.names_of("value"):
        node = context.declared[name]
        if name not in used and not node.inherited and node.name:
            hint = f"Use it in a rule, or insert it in a note as `{{{name}}}`, or remove it."
            context.report("unused", node.name.span, f"nothing uses the value `{name}`", hint)
