"""Finds the changes between two rulesets that each expression or step depends on."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache

from rules_dsl.basics.graphs import reachable
from rules_dsl.diff.facts import key_meaning, meaning
from rules_dsl.diff.rules import allowed_of, default_of, lines_of
from rules_dsl.diff.slices import Part, Slicer
from rules_dsl.diff.tables import members_of
from rules_dsl.diff.uses import Use, uses_in, uses_of_step
from rules_dsl.model.expressions import Const, Expr
from rules_dsl.model.ruleset import (
    TOTAL,
    Formula,
    Input,
    Key,
    NamedSet,
    RandomTable,
    RecordTable,
    Rule,
    Ruleset,
    Table,
    Value,
    inputs_of,
)
from rules_dsl.model.steps import Arm, Step
from rules_dsl.model.types import Answer, Named, strip_optional
from rules_dsl.runtime import in_any


class Reach:
    """Gives the names of the changed declarations that something in `new` depends on.

    The die has an empty name. A member that only one ruleset has changes nothing for the others.
    """

    def __init__(self, old: Ruleset, new: Ruleset) -> None:
        self._old, self._new = _Side(old, new), _Side(new, old)
        self._differs = cache(lambda use: self._old.fact(use) != self._new.fact(use))
        self._inside = cache(lambda use: set(self._new.inside(use)))
        self._behind = cache(self._followed)

    def of(self, exprs: Iterable[Expr]) -> set[str]:
        return self._sources(use for expr in exprs for use in uses_in(expr, self._new.ruleset))

    def of_steps(self, rule: Rule) -> dict[Step | Arm, set[str]]:
        whole, ruleset = self._new.slice(rule, None), self._new.ruleset
        return {step: self._sources(uses_of_step(step, whole, ruleset)) for step in whole.steps}

    def _sources(self, uses: Iterable[Use]) -> set[str]:
        return set().union(*map(self._behind, uses))

    def _followed(self, first: Use) -> set[str]:
        """The changed declarations that a use reaches. Random tables may form cycles."""
        return {use.name for use in reachable([first], self._inside) if self._differs(use)}


class _Side:
    """One of the two rulesets, as the uses of its declarations see it."""

    def __init__(self, ruleset: Ruleset, other: Ruleset) -> None:
        self.ruleset, self._other = ruleset, other
        self.slice = cache(Slicer(ruleset).slice)
        self._lines = cache(lambda rule: [fact for _, fact in lines_of(rule.steps, ruleset)])
        self._shared = cache(self._shared_rows)

    def fact(self, use: Use) -> object:
        """The comparison key of a use, without the uses that it leads to."""
        item = self.ruleset.by_name.get(use.name)
        match use.kind, item:
            case "die", _:
                return self.ruleset.die
            case "value", Value():
                return meaning(item.const)
            case "value", NamedSet() if item.faces:
                return {member.name: n for member, n in item.faces.copies.items() if n}
            case "cells", NamedSet() | RecordTable():
                rows = self._shared(use.name)
                read = (name for name in rows if use.row in (None, name))
                return {name: rows[name].get(use.part) for name in read}
            case "order", NamedSet():
                return list(self._shared(use.name))
            case "steps", NamedSet():
                return [member.name for member in item.members]
            case "default" | "range", _ if item:
                stated = default_of if use.kind == "default" else allowed_of
                return [stated(each).meaning for each in inputs_of(item) if each.name == use.part]
            case "answer", Rule() if not isinstance(item, RandomTable):
                steps = self.slice(item, use.part, use.keys).steps
                return [line.meaning for line in self._lines(item) if line.spots[0] in steps]
            case "answer", _:
                return {place: meaning(expr) for place, expr in self._answers(use)}
            case _:
                return None

    def inside(self, use: Use) -> Iterator[Use]:
        """The uses that this one leads to directly."""
        if use.kind != "answer":
            return
        item = self.ruleset.by_name[use.name]
        if isinstance(item, Rule) and not isinstance(item, RandomTable):
            within = self.slice(item, use.part, use.keys)
            for step in within.steps:
                yield from uses_of_step(step, within, self.ruleset)
            return
        if isinstance(item, RandomTable):
            yield from uses_of_step(item.steps[0], self.slice(item, None), self.ruleset)
        parts = [use.part if isinstance(item, Formula) else None]
        for _, expr in self._answers(use):
            yield from uses_in(expr, self.ruleset, parts)

    def _shared_rows(self, name: str) -> dict[str, dict[Part, Hashable]]:
        """The cells of each member or preset that both rulesets have."""
        own, other = (
            members_of(item) if isinstance(item, NamedSet | RecordTable) else {}
            for item in (self.ruleset.by_name.get(name), self._other.by_name.get(name))
        )
        return {
            member: {column: fact.meaning for column, fact in row.cells.items()}
            for member, row in own.items()
            if member in other
        }

    def _answers(self, use: Use) -> Iterator[tuple[Hashable, Expr]]:
        """The expressions that a formula, a table or bands may give for this use, by place."""
        item = self.ruleset.by_name.get(use.name)
        if isinstance(item, Formula):
            yield "value", item.value
        if isinstance(item, RandomTable):
            yield "dice", item.dice
            item = None if use.part == TOTAL else item.rows
        if not isinstance(item, Table | NamedSet) or item.lookup is None:
            return
        lookup, given = item.lookup, dict(use.keys)
        columns = [column.name for column in item.columns] if isinstance(item, Table) else [""]
        is_settled = all(_known(key, given) for key in lookup.keys)
        for row in lookup.all_rows():
            pairs = zip(lookup.keys, row.keys, strict=False)
            keys = tuple(self._matched(key, cell, given) for key, cell in pairs)
            if not all(keys):
                continue
            for column, cell in zip(columns, row.cells, strict=True):
                # A lone column may hold the rows of another table.
                if use.part in (None, column) or isinstance(strip_optional(cell.type), Answer):
                    yield (() if is_settled else keys, column), cell
            if is_settled:
                return

    def _matched(self, key: Input, cell: Key, given: Mapping[str, Const]) -> Hashable:
        """The comparison key of what the cell matches in this call. It is false if nothing."""
        const, type = _known(key, given), strip_optional(key.type)
        if const and const.value is None:
            return cell.matches_any or cell.matches_none
        if isinstance(type, Named):
            names = frozenset(self._members_in(cell, type))
            if const:
                return const.value.name in names
            return (names, cell.matches_none) if names or cell.matches_none else None
        if const:
            return cell.matches_any or in_any(const.value, cell.ranges)
        return key_meaning(cell)

    def _members_in(self, cell: Key, type: Named) -> Iterator[str]:
        shared, members = self._shared(type.name), self.ruleset.get(type.name, NamedSet).members
        if cell.matches_any:
            yield from shared
        for part in cell.ranges:
            between = members[part.low and part.low.rank : part.high and part.high.rank + 1]
            yield from (m.name for m in between if m in part and m.name in shared)


def _known(key: Input, given: Mapping[str, Const]) -> Const | None:
    """The constant for a key, unless its type differs, as it may in the other ruleset."""
    const = given.get(key.name)
    if const and (const.value is None or strip_optional(const.type) == strip_optional(key.type)):
        return const
    return None
