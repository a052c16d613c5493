"""Warns of what is allowed and gives no wrong figure, but may not look as its author thinks."""

import re
from collections.abc import Sequence
from typing import Any

from rules_dsl.basics.diagnostics import Label
from rules_dsl.basics.edits import Hint
from rules_dsl.basics.source import Span
from rules_dsl.check.lints.readings import as_text
from rules_dsl.check.symbols.context import Context
from rules_dsl.model import ruleset as model
from rules_dsl.model.rolls import impossible_total
from rules_dsl.syntax import tree
from rules_dsl.syntax.pipes import unbolded

_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3})[^\W\d_][^*{}]{0,60}(?<! )\1(?![\w*])")


def warn_of_emphasis(context: Context, header: tree.Header, column: Sequence[tree.Cell]) -> None:
    """Warns of Markdown emphasis in an untyped column, once for each column."""
    for cell in column if header.type is None else ():
        if found := "*" in cell.text and _EMPHASIS.search(unbolded(cell.text)):
            message = f"a cell is plain text, so `{found[0]}` prints with its stars"
            hint = f"Remove them. To keep them, head the column `{header.text}: text`."
            context.report("misleading", cell.span, message, Hint(hint, as_text(header)))
            return


def warn_of_hidden_value(context: Context, name: tree.Name) -> None:
    if isinstance(value := context.declarations.nodes.get(name.text), tree.Value):
        message = f"below this step, `{name.text}` no longer means the value of that name"
        hint = "The value itself does not change. Give the step a name of its own."
        also = [Label(value.name.span, "the value")]
        context.report("misleading", name.span, message, hint, also=also)


def warn_of_total(context: Context, rule: model.Rule, name: str, total: Any, at: Span) -> None:
    if why := impossible_total(context.declarations.checked, context.die, rule, name, total):
        context.report("misleading", at, why, "It is taken as it stands. Check the figure.")
