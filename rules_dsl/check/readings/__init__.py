"""Text that builds a figure which its author may well not have meant.

Each case is an error that spells out two readings. The first is what the text once meant, and
`rules fix` writes that. Checking goes on with it, so that one run finds every case.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rules_dsl.basics.edits import Edit, Fix, Hint, change
from rules_dsl.basics.source import Span
from rules_dsl.check.context import Context
from rules_dsl.syntax import tree


class Reading(NamedTuple):
    """A sentence that says how to mean one thing, and the edits for it if they are known."""

    words: str
    fix: Fix | None = None


def spelled(purpose: str, span: Span, text: str) -> Reading:
    return Reading(f"{purpose}, write `{' '.join(text.split())}`.", change(span, text))


def by_edits(purpose: str, action: str, *edits: Edit) -> Reading:
    title = action[0].upper() + action[1:]
    return Reading(f"{purpose}, {action}.", Fix(title, edits) if edits else None)


def report(context: Context, at: Span, message: str, earlier: Reading, other: Reading) -> None:
    keeping = earlier.fix and earlier.fix._replace(other_reading=other.words)
    context.report(
        "ambiguous", at, message, Hint(f"{other.words} {earlier.words}", other.fix, keeping)
    )


def tight(node: tree.Expr) -> str:
    """Its text, in parentheses if an operator beside it could take it apart."""
    is_loose = isinstance(node, tree.Operation) and node.operator not in ("(", "[")
    is_signed = is_loose and len(tree.children(node)) == 1 and node.span.text[0] in "+-−–"
    has_modifier = isinstance(node, tree.Atom) and any(s in node.span.text for s in "+-−–")
    return f"({node.span.text})" if (is_loose and not is_signed) or has_modifier else node.span.text


def above(context: Context, node: tree.Expr) -> Iterator[tree.Expr]:
    """The expressions that this one is part of, from the nearest outward."""
    for outer in reversed(context.enclosing):
        if any(part is node for part in tree.children(outer)):
            yield (node := outer)


def is_operand(context: Context, node: tree.Expr) -> bool:
    """Whether a sum in its place would need parentheses."""
    parent = next(above(context, node), None)
    return isinstance(parent, tree.Operation) and parent.operator not in ("(", "[")
