"""Finds the variables that a target has to declare above the statement that first sets them."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence

from rules_dsl.lower.operations import Kind, kind_of
from rules_dsl.lower.statements import (
    Assign,
    Declare,
    If,
    Play,
    Statement,
    all_statements,
    assigned_by,
    ends_early,
)
from rules_dsl.model.types import (
    NONE,
    NOTHING,
    CollectionOf,
    Maybe,
    Type,
    is_set_or_list,
    strip_optional,
)


class Declarations:
    """`tracked` gains each variable that may be changed."""

    def __init__(self, types: Mapping[str, Type], outputs: Container[str]) -> None:
        self.types, self.outputs = types, outputs
        self.tracked: set[str] = set()
        self._declared: set[str] = set()

    def needed_by(self, statements: Sequence[Statement]) -> list[Declare]:
        """The declarations to put above one step. A loop's body has its own."""
        inner = [
            s for s in all_statements(statements) if not (isinstance(s, Assign) and s.is_change)
        ]
        times_set = Counter(name for statement in inner for name in assigned_by(statement))
        given: dict[str, set[Type]] = {}
        for statement in inner:
            if isinstance(statement, Assign):
                given.setdefault(statement.name, set()).add(statement.value.type)
        always = _always_set(statements)
        # Real dice that stand in for a call leave its own rolls none, in a round as in a result.
        skipped = {name for s in inner if isinstance(s, Play) and s.stands_in for name in s.exports}
        is_deeper = any(
            isinstance(s, If) or (isinstance(s, Play) and s.stands_in) for s in statements
        )
        found = []
        for name in (name for name in times_set if name not in self._declared):
            self._declared.add(name)
            type, changes = self.types[name], name in self.tracked
            is_loose = (
                isinstance(type, Maybe) or is_set_or_list(type) or kind_of(type) is Kind.NUMBER
            )
            is_set_again = times_set[name] > 1 or changes
            differs = is_set_again and (is_loose or given.get(name, {type}) != {type})
            varies = differs or type is NONE or strip_optional(type) == CollectionOf(NOTHING)
            if is_deeper or varies or changes:
                may_stay_none = (name in self.outputs or name in skipped) and name not in always
                found.append(Declare(name, type, may_stay_none, varies))
        return found


def _always_set(block: Sequence[Statement]) -> set[str]:
    found: set[str] = set()
    for statement in block:
        if isinstance(statement, Play) and statement.stands_in:
            found.add(statement.name)
        elif not isinstance(statement, If):
            found.update(assigned_by(statement))
        elif statement.arms[-1].test is None:
            ends = [_always_set(arm.body) for arm in statement.arms if not ends_early(arm.body)]
            found |= set.intersection(*ends) if ends else set()
    return found
