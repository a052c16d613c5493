"""How the expected type bears on the meaning of an expression."""

from rules_dsl.check.trees import is_operation
from rules_dsl.model.types import (
    ROLLED_TEXT,
    TEXT,
    CollectionOf,
    Named,
    RangeOf,
    Record,
    Type,
    strip_optional,
)
from rules_dsl.syntax import tree


def needs_context(node: tree.Expr) -> bool:
    """Whether the type expected at this place can decide what the expression means."""
    match node:
        case tree.Operation():
            if node.operator in ("(", "[", "..", "open", "if"):
                values = node.operands[1:] if node.operator == "if" else node.operands
                return all(map(needs_context, values))
            if node.operator in ("*", "times"):
                return isinstance(node.operands[1], tree.MemberName | tree.Text | tree.Missing)
            return node.operator in ("+", "-") and needs_context(node.operands[0])
        case tree.Atom():
            return node.value is None
        case tree.MemberName() | tree.Text() | tree.Missing():
            return True
        case tree.Name() | tree.Dot() | tree.Call():
            return False


def dependence(node: tree.Expr) -> int:
    """A sort key: how much an operand needs the others' type. Brackets may be a set or a list."""
    if needs_context(node):
        return 2
    return 1 if is_operation(node, "[") else 0


def innermost(type: Type) -> Type:
    type = TEXT if strip_optional(type) is ROLLED_TEXT else strip_optional(type)
    return innermost(type.item) if isinstance(type, CollectionOf | RangeOf) else type


def expected_set(expected: Type | None) -> str | None:
    item = expected and innermost(expected)
    return item.name if isinstance(item, Named | Record) else None
