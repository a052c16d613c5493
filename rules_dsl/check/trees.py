"""Queries on the syntax trees of expressions."""

from collections.abc import Iterator
from typing import TypeGuard

from rules_dsl.syntax import tree


def is_operation(node: tree.Expr | None, *operators: tree.Operator) -> TypeGuard[tree.Operation]:
    return isinstance(node, tree.Operation) and node.operator in operators


def is_binary(node: tree.Expr, *operators: tree.Operator) -> TypeGuard[tree.Operation]:
    return is_operation(node, *operators) and len(node.operands) == 2


def strip_parens(node: tree.Expr) -> tree.Expr:
    """The expression without the parentheses round it."""
    return strip_parens(node.operands[0]) if is_operation(node, "(") else node


def is_literal_only(node: tree.Expr) -> bool:
    """Whether the expression has only literals, so that no house rule can change its value."""
    if isinstance(node, tree.Operation):
        return all(map(is_literal_only, node.operands))
    return isinstance(node, tree.Atom)


def as_operand(node: tree.Expr) -> str:
    """The expression's text, in parentheses if a neighbouring operator could bind tighter."""
    is_loose = isinstance(node, tree.Operation) and node.operator not in ("(", "[")
    is_signed = is_loose and len(tree.children(node)) == 1 and node.span.text[0] in "+-−–"
    has_modifier = isinstance(node, tree.Atom) and any(s in node.span.text for s in "+-−–")
    return f"({node.span.text})" if (is_loose and not is_signed) or has_modifier else node.span.text


def amount_unit(node: tree.Expr) -> str:
    """The unit of a literal such as `5 km`. It is empty for any other expression."""
    value = node.value if isinstance(node, tree.Atom) else None
    return value.unit if isinstance(value, tree.Amount) else ""


def names_in(*nodes: tree.Expr | None) -> Iterator[tree.Name]:
    pending = list(filter(None, nodes))
    while pending:
        if isinstance(node := pending.pop(), tree.Name):
            yield node
        pending += tree.children(node)
