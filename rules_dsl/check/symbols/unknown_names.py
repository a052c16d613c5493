"""Errors and hints for names that nothing declares."""

import re
from collections.abc import Collection
from itertools import chain

from rules_dsl.basics.diagnostics import did_you_mean
from rules_dsl.basics.edits import Hint, write
from rules_dsl.basics.source import Source
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.declarations import quoted_names
from rules_dsl.check.symbols.scope import Scope
from rules_dsl.check.symbols.units import REROLL
from rules_dsl.model.types import class_in
from rules_dsl.runtime import member_key
from rules_dsl.syntax import tree
from rules_dsl.syntax.tokens import scan

_FOREIGN_NAMES = {
    "true": write("yes"),
    "false": write("no"),
    "flag": "For both cases, write `[yes, no]`.",
    "null": write("none"),
    "refused": "Write `expect refused` or `chance(refused)`. Any other `expect` fails if refused.",
}


def name_hint(context: Context, scope: Scope, name: str) -> str:
    if name in scope.loop_locals and not scope.items:
        hint = f"`{name}` lasts only for its round. To keep it, `track` a value above the loop"
        return f"{hint} and `set` it there. To end the loop on it, write `stop if …` below it."
    if members := context.members.by_key.get(member_key(name)):
        spelled = members[0].name
        spelled = spelled if spelled[0].isupper() else in_quotes(spelled)
        return Hint(f"Did you mean `{spelled}`?", spelled)
    if scope.row and not scope.items and name in scope.row.columns:
        return Hint(f"For the cell in this row, write `it.{name}`.", f"it.{name}")
    if name == "it":
        return (
            "`it` is the item after `where` or `by`, as in `hand where it > 3`, "
            "or the row in a cell that is in no grid, as in `= it.price / 2`."
        )
    if scope.items and name in scope.rule_names:
        return f"`{name}` has no value yet. The item that is tested is `it`."
    if name in _FOREIGN_NAMES:
        return _FOREIGN_NAMES[name]
    if name in context.units.measure_of:
        return f"A unit stands right after its number: `1 {name}`, `0 {name}+`."
    if (dice := re.fullmatch(r"(.+)d([0-9]+)", name)) and dice[1] in scope.names:
        return write(f"dice({dice[1]}, {dice[2]})")
    if re.fullmatch(r"d[0-9]+(r|ro|rr)[0-9]*", name):
        return REROLL
    if re.fullmatch(r"d[0-9]+d[hl][0-9]*", name):
        return "To drop dice, say how many are rolled, as in `4d6dl1`."
    hint = f"Declare it: `value {name} = …`."
    if scope.allows_statistics and scope.has_run:
        hint = f"Only what a rule gives or rolls is seen here. Write `give {name} = …` in it."
    elif scope.names:
        hint = "Make it an input, set it in an earlier step, or declare it as a `value`."
    owners = filter(None, (class_in(item.type) for item in scope.items))
    columns = [h.name for owner in owners for h in context.declarations.headers_of(owner)[1:]]
    if columns:
        hint = f"The item has {quoted_names(columns)}, and is itself `it`."
    return did_you_mean(
        name, chain(columns, scope.names, context.declarations.names_of("value")), hint
    )


def require_known(context: Context, name: tree.Name, known: Collection[str], lacks: str) -> str:
    """The name of a column or an output. `lacks` starts the message if it is not a known one."""
    if name.text in known:
        return name.text
    others = f"It has {quoted_names(known)}." if known else "Add it there."
    hint = did_you_mean(name.text, known, others)
    raise context.report("unknown-name", name.span, f"{lacks} `{name.text}`", hint)


def bare_or_quoted(member: str) -> str:
    """A member as an expression writes it: bare if that reads as one member, else in quotes."""
    tokens = [(token.kind, token.text) for token in scan(Source("", member), 0)[0]]
    return member if tokens == [("MEMBER", member)] else in_quotes(member)


def in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""').replace("{", "{{") + '"'
