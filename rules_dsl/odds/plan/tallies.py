"""Finds the tallies of a loop: numbers that it only adds to or takes from, and never reads."""

from rules_dsl.lower.operations import Expr, Literal, Variable, operands_of, substituted
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.statements import Assign, Loop, all_statements, evaluated_by
from rules_dsl.model.types import is_numeric


def changed_by(loop: Loop) -> dict[str, bool]:
    """Each variable that the loop changes, and whether it is a tally."""
    changed: dict[str, bool] = {}
    read: set[str] = set()
    for statement in all_statements(loop.body):
        reads = {name for expr in evaluated_by(statement) for name in expr.reads}
        if isinstance(statement, Assign) and statement.is_change:
            name, value = statement.name, statement.value
            adds = is_numeric(value.type) and _only_adds(value, name)
            changed[name] = changed.get(name, True) and adds
            reads.discard(name)
        read |= reads
    return {name: adds and name not in read for name, adds in changed.items()}


def gain_of(change: Expr, name: str) -> Expr:
    return substituted(change, lambda read: Literal(0, read.type) if read.name == name else read)


def _only_adds(value: Expr, name: str) -> bool:
    if inner := operands_of(value, P.SIMPLEST, P.LIMITED):
        return _only_adds(inner[0], name)
    if sides := operands_of(value, P.ADD, P.SUBTRACT):
        is_second = bool(operands_of(value, P.ADD)) and name in sides[1].reads
        own, other = reversed(sides) if is_second else sides
        return name not in other.reads and _only_adds(own, name)
    if choice := operands_of(value, P.CHOOSE):
        return name not in choice[0].reads and all(_only_adds(arm, name) for arm in choice[1:])
    return isinstance(value, Variable) and value.name == name
