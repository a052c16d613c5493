"""Reports ambiguous text, which would build a figure that its author may not have meant.

Each error spells out two readings. The `earlier` is what the text meant while it was allowed.
`rules fix` writes that one, so it must hold whatever house rules do to the values and cells that
the text names. Checking goes on with it, so that one run finds every case.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rules_dsl.basics.edits import Edit, Fix, Hint, after, line_above
from rules_dsl.basics.source import Source, Span
from rules_dsl.check.symbols.context import Context
from rules_dsl.syntax import tree
from rules_dsl.syntax.tokens import scan
from rules_dsl.syntax.vocabulary import CALLABLE_KINDS


class Reading(NamedTuple):
    """A sentence that says how to write one meaning, and the fix for it if one is known."""

    words: str
    fix: Fix | None = None


def spelled(purpose: str, span: Span, text: str) -> Reading:
    """A reading that replaces the span. Comments that `text` lacks move to the lines above."""
    (shown, kept), (_, comments) = split_comments(text), split_comments(span.text)
    moved = [line_above(span, comment) for comment in comments if comment not in kept]
    fix = Fix(f"Change to `{shown}`", (*moved, Edit(span, text)))
    return Reading(f"{purpose}, write `{shown}`.", fix)


def split_comments(text: str) -> tuple[str, list[str]]:
    """An expression's text on one line, and its comments."""
    comments = list[str]()
    if "\n" in text:
        whole = f"({text}\n)"
        for one, other in pairwise(scan(Source("", whole), 0)[0]):
            comments += re.findall("#.*", whole[one.span.end : other.span.start])
    for comment in comments:
        text = text.replace(f"{comment}\n", "\n")
    return " ".join(text.split()), comments


def as_text(header: tree.Header) -> Fix:
    return Fix(f"Head the column `{header.text}: text`", (after(header.span, ": text"),))


def by_edits(purpose: str, action: str, *edits: Edit) -> Reading:
    title = action[0].upper() + action[1:]
    return Reading(f"{purpose}, {action}.", Fix(title, edits) if edits else None)


def typed(context: Context, purpose: str, header: tree.Header, type: str) -> Reading:
    """A reading that states a column's type. A grid's goes after the table's inputs."""
    table = context.declarations.nodes.get(header.text)
    if "\\" not in header.span.text or not isinstance(table, tree.Table):
        action = f"head the column `{header.text}: {type}`"
        return by_edits(purpose, action, after(header.span, f": {type}"))
    tokens = scan(table.span.source, table.name.span.end)[0]
    end = [token for token in tokens if token.kind == "RPAR"][-1]
    return by_edits(
        purpose, f"put `: {type}` after the table's inputs", after(end.span, f": {type}")
    )


def report(context: Context, at: Span, message: str, earlier: Reading, other: Reading) -> None:
    if earlier.fix and (own := _hidden_function(context, earlier.fix)):
        earlier = Reading(f"{earlier.words} For that, your own `{own}` needs another name.")
    keeping = earlier.fix and earlier.fix._replace(other_reading=other.words)
    hint = Hint(f"{other.words} {earlier.words}", other.fix, keeping)
    context.report("ambiguous", at, message, hint)


def _hidden_function(context: Context, fix: Fix) -> str | None:
    """A built-in function that the fix calls, and whose name the author has taken."""
    called = (name for name in re.findall(r"(\w+)\(", fix.text) if f"{name}(" not in fix.span.text)
    return next((n for n in called if context.declarations.kind_of(n) in CALLABLE_KINDS), None)


def ancestors(context: Context, node: tree.Expr) -> Iterator[tree.Expr]:
    """The expressions that enclose this one, from the nearest outward."""
    for outer in reversed(context.enclosing):
        if any(part is node for part in tree.children(outer)):
            yield (node := outer)


def is_operand(context: Context, node: tree.Expr) -> bool:
    """Whether a sum would need parentheses in place of this expression."""
    parent = next(ancestors(context, node), None)
    return isinstance(parent, tree.Operation) and parent.operator not in ("(", "[")
