"""Checks the name after a dot: a column, an output, or a part of a die code."""

from typing import Final

from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.basics.source import Span
from rules_dsl.check.expressions.constants import cell_const
from rules_dsl.check.expressions.conversion import STEP_DICE, quoted
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.mentions import Mention
from rules_dsl.check.symbols.unknown_names import require_known
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Const, Expr, Field
from rules_dsl.model.types import (
    BROKEN,
    CODE,
    DICE,
    WHOLE,
    Answer,
    CollectionOf,
    Member,
    Named,
    Record,
    Type,
    describe,
    item_or_self,
)
from rules_dsl.syntax import tree


def check_field(context: Context, base: Expr, base_span: Span, part: tree.Name) -> Expr:
    type = base.type
    item = item_or_self(type)
    member = base.value if isinstance(base, Const) and isinstance(base.value, Member) else None
    if member and member.set in context.members.in_progress:
        context.declarations.note_reading(member.set, member.name)
        return context.members.in_progress[member.set](member, part)
    if isinstance(item, Named):
        named_set = context.declarations.resolve(
            item.name, part.span, model.NamedSet, member.name if member else None
        )
        columns = {column.name: column for column in named_set.columns}
        column = columns[require_known(context, part, columns, f"`{item.name}` has no column")]
        _mention_part(context, part, column.type, item.name)
        if column.type is BROKEN:
            raise Abandon
        if member and named_set.cells[column.name][member.rank] is not None:
            return cell_const(named_set, column, member)
        if isinstance(type, CollectionOf):
            kind: Final = "set" if type.kind == "set" else "list"
            return Field(base, part.text, CollectionOf(column.type, kind))
        return Field(base, part.text, column.type)
    if isinstance(item, Record):
        if part.text == "name" and "name" not in item.fields and item is type:
            hint = f"For what it is called, write `name({base_span.text})`."
            raise context.report(
                "unknown-name", part.span, f"`{item.name}` has no column `name`", hint
            )
        name = require_known(context, part, item.fields, f"`{item.name}` has no column")
        _mention_part(context, part, item.fields[name], item.name)
        if isinstance(type, CollectionOf):
            return Field(base, name, CollectionOf(item.fields[name], "list"))
        return Field(base, name, item.fields[name])
    if isinstance(type, Answer):
        name = require_known(context, part, type.fields, f"`{type.name}` gives nothing named")
        _mention_part(context, part, type.fields[name], type.name)
        return Field(base, name, type.fields[name])
    if type is CODE:
        name = require_known(context, part, ("dice", "pips"), "a die code has no")
        return Field(base, name, WHOLE)
    message = f"{quoted(base_span)} is {describe(type)}, which has no `{part.text}`"
    hint = f"Remove `.{part.text}`. A table with one value column gives that value itself."
    if type is DICE and part.text in ("sides", "faces", "size", "max"):
        hint = STEP_DICE
    raise context.report("type", part.span, message, hint)


def _mention_part(context: Context, part: tree.Name, type: Type, owner: str) -> None:
    declarations = context.declarations
    headers = declarations.headers_of(owner)
    place = next((h.span for h in headers if h.name == part.text), declarations.nodes[owner].span)
    context.mentions.append(Mention(part.span, type, place, owner))
