"""Lets an aim compare a tally that has no bound, as in `rounds <= 5`.

A tally that only rises is the same to such a test from just past its bound on. So the test gets
a second variable that stops there, and the tally itself is then no part of a position.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from rules_dsl.lower.operations import (
    SAFE,
    Apply,
    Expr,
    Literal,
    Variable,
    map_operands,
    operands_of,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.statements import (
    Arm,
    Assign,
    Declare,
    If,
    Loop,
    Roll,
    Statement,
    all_statements,
    assigned_by,
    rewritten,
)
from rules_dsl.model.functions import MIN
from rules_dsl.model.rolls import span_of
from rules_dsl.model.types import DICE, WHOLE, is_numeric
from rules_dsl.odds.best.inlining import Inlined
from rules_dsl.odds.plan.tallies import changed_by

_COMPARISONS = (P.LESS, P.AT_MOST, P.MORE, P.AT_LEAST, P.EQUAL, P.UNEQUAL)


def with_capped_tallies(whole: Inlined, inputs: Set[str]) -> Inlined:
    capper = _Capper(whole, inputs)
    if not capper.tallies:
        return whole
    body, goal = rewritten(whole.body, capper.with_capped_tests), capper.capped_tests(whole.goal)
    caps = {shadow.name: (n, cap) for n, own in capper.shadows.items() for shadow, cap in own}
    return Inlined(rewritten(body, capper.with_shadows), whole.variables | capper.types, goal, caps)


def tallies_in(body: Sequence[Statement]) -> set[str]:
    """The tallies of the loops, and all that is worked out from those."""
    every = list(all_statements(body))
    loops = (changed_by(s) for s in every if isinstance(s, Loop))
    found = {name for own in loops for name in own if own[name]}
    for s in every:
        if isinstance(s, Assign) and not found.isdisjoint(s.value.reads):
            found.add(s.name)
    return found


class _Capper:
    """`shadows` has the second variables of each tally, with their caps."""

    def __init__(self, whole: Inlined, inputs: Set[str]) -> None:
        self.inputs, every = inputs, list(all_statements(whole.body))
        self.setters: dict[str, list[Statement]] = {}
        for statement in every:
            for name in assigned_by(statement):
                self.setters.setdefault(name, []).append(statement)
        tallies = tallies_in(whole.body)
        self.tallies = {n for n in tallies if all(type(s) is Assign for s in self.setters[n])}
        self.shadows: dict[str, list[tuple[Variable, Expr]]] = {}
        self.types = {name: whole.variables[name] for name in self.tallies}

    def _source(self, value: Expr) -> Variable | None:
        """The tally that this is, or adds something to that is never negative."""
        if inner := operands_of(value, P.LIMITED, P.SIMPLEST):
            return self._source(inner[0])
        sides = operands_of(value, P.ADD)
        for own, other in zip(sides, sides[::-1], strict=True):
            if self._never_falls(other):
                return self._source(own)
        is_tally = isinstance(value, Variable) and value.name in self.tallies and value.risk is SAFE
        return (
            value if isinstance(value, Variable) and is_tally and is_numeric(value.type) else None
        )

    def _never_falls(self, gain: Expr) -> bool:
        if choice := operands_of(gain, P.CHOOSE):
            return all(map(self._never_falls, choice[1:]))
        if isinstance(gain, Variable) and gain.name in self.setters:
            return all(map(_rolls_no_less_than_0, self.setters[gain.name]))
        return isinstance(gain, Literal) and is_numeric(gain.type) and gain.value >= 0

    def capped_tests(self, expr: Expr) -> Expr:
        sides = operands_of(expr, *_COMPARISONS)
        for own, bound in zip(sides, sides[::-1], strict=True):
            is_fixed = isinstance(bound, Literal | Variable) and self.inputs >= set(bound.reads)
            if (
                is_fixed
                and is_numeric(bound.type)
                and bound.risk is SAFE
                and self._source(own) is own
            ):
                cap = Apply(P.ADD, [bound, Literal(1, WHOLE)], bound.type)
                shadow = self._shadow(own.reads[0], cap)
                return map_operands(expr, lambda side: shadow if side is own else side)  # noqa: B023
        return map_operands(expr, self.capped_tests)

    def _shadow(self, name: str, cap: Expr) -> Variable:
        own = self.shadows.setdefault(name, [])
        if known := next((shadow for shadow, other in own if other is cap), None):
            return known
        shadow = Variable(f"{name}, up to bound {len(self.types)}", self.types[name])
        self.types[shadow.name] = shadow.type
        own.append((shadow, cap))
        for setter in self.setters[name]:
            if isinstance(setter, Assign) and (source := self._source(setter.value)):
                self._shadow(source.name, cap)
        return shadow

    def with_capped_tests(self, s: Statement) -> Sequence[Statement]:
        if isinstance(s, Assign):
            return [replace(s, value=self.capped_tests(s.value))]
        if isinstance(s, If):
            arms = (Arm(arm.test and self.capped_tests(arm.test), arm.body) for arm in s.arms)
            return [If(s.at, tuple(arms))]
        return [s]

    def with_shadows(self, s: Statement) -> Iterator[Statement]:
        """Each goes first, since it may read the tally as it was."""
        for shadow, cap in self.shadows.get(s.name, ()) if isinstance(s, Assign | Declare) else ():
            if isinstance(s, Declare):
                yield replace(s, name=shadow.name)
            elif isinstance(s, Assign):
                value = s.value
                if source := self._source(value):
                    value = _with(value, source, self._shadow(source.name, cap))
                yield replace(s, name=shadow.name, value=Apply(MIN, [value, cap], shadow.type))
        yield s


def _with(expr: Expr, old: Expr, new: Expr) -> Expr:
    return new if expr is old else map_operands(expr, lambda part: _with(part, old, new))


def _rolls_no_less_than_0(s: Statement) -> bool:
    if not (isinstance(s, Roll) and isinstance(s.dice, Literal) and s.dice.type is DICE):
        return False
    return s.type is WHOLE and (span_of(s.dice.value, None).low or 0) >= 0
