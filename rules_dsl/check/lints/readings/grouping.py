"""Reports operators that could be grouped in two ways. Neither reading is the default."""

import re

from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.basics.edits import Hint, after, before, change, edited
from rules_dsl.basics.source import Span
from rules_dsl.check.lints.readings import split_comments
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.trees import is_binary
from rules_dsl.runtime import Code, Dice
from rules_dsl.syntax import tree

_MODIFIER = re.compile(r"[-+‐‑‒–—−]")


def check_grouping(context: Context, node: tree.Operation) -> None:
    if node.operator == "or else":
        for side, operand in enumerate(node.operands):
            if is_binary(operand, "+", "-", "*", "/", "mod", ".."):
                nearest = operand.operands[1 - side].span
                other = node.operands[1 - side].span
                tight = other.through(nearest) if side else nearest.through(other)
                what = f"`or else` beside `{operand.operator}`"
                raise two_readings(context, node.span, what, tight, operand.span)
    elif node.operator in ("-", "*", "times"):
        suspects = node.operands if node.operator == "*" else node.operands[-1:]
        for operand in suspects:
            is_dice = isinstance(operand, tree.Atom) and isinstance(operand.value, Code | Dice)
            if is_dice and (sign := _MODIFIER.search(operand.span.text)):
                span, at = node.span, operand.span.start + sign.start()
                is_first = operand is node.operands[0] and len(node.operands) == 2
                loose = span._replace(start=at + 1) if is_first else span._replace(end=at)
                what = f"`{operand.span.text}` beside `{node.operator}`"
                raise two_readings(context, span, what, operand.span, loose)


def count_in_doubt(context: Context, node: tree.Operation) -> Abandon:
    """Reports `a + b times x`."""
    first, product = node.operands
    count = first.span.through(tree.children(product)[0].span)
    return two_readings(context, node.span, f"`times` after `{node.operator}`", count, product.span)


def two_readings(context: Context, whole: Span, what: str, one: Span, other: Span) -> Abandon:
    fixes = [change(whole, edited(whole, (before(p, "("), after(p, ")")))) for p in (one, other)]
    spellings = (f"`{split_comments(fix.text)[0]}`" for fix in fixes)
    hint = Hint(f"Write {' or '.join(spellings)}.", *fixes)
    return context.report("ambiguous", whole, f"{what} can be read in two ways", hint)
