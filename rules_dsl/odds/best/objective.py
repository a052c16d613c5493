"""Slices a body down to what its aim depends on, by one backward analysis.

At each point, a variable is either `needed` as it stands, or is only added into the aim with a
fixed coefficient, or is dead. The second kind is a tally, and no part of a position: what is added
to it is a gain for the aim at once. So the aim is the sum of all gains on the way to the end.
"""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import replace
from itertools import count
from operator import is_
from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import (
    ALLOWANCE,
    NO_VALUE,
    REFUSES,
    RELIES,
    SAFE,
    Apply,
    Expr,
    Literal,
    Variable,
    substituted,
    test,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.operators import as_pool
from rules_dsl.lower.statements import (
    Arm,
    Assign,
    Choose,
    Deal,
    Declare,
    Do,
    If,
    Leave,
    Loop,
    Play,
    Refuse,
    Return,
    Roll,
    RollBraces,
    Site,
    Statement,
    Tell,
    assigned_by,
    blocks_in,
    evaluated_by,
)
from rules_dsl.model.types import FLAG, NUMBER, TEXT, WHOLE, Answer, Maybe, is_pool, strip_optional
from rules_dsl.odds.best.inlining import Inlined
from rules_dsl.odds.best.linear import Coefficient, Linear, Terms, added, constant, scaled, times
from rules_dsl.odds.plan.instructions import GAIN

# Gives None for a decision that stays as usual, and else any variables that it is to see anyway.
_AlsoSeen = Callable[[Choose], Iterable[str] | None]


class Objective(NamedTuple):
    """`positions` has the variables that the best option goes by, for each decision that is open.

    In `body`, such a decision `sees` them. `unasked` has, for a variable, a step that reads it and
    stays only because it can refuse.
    """

    body: list[Statement]
    positions: dict[Site, list[str]]
    unasked: dict[str, Span]


class _Facts(NamedTuple):
    """What the rest of play makes of the variables. Any `terms` will do where none of it ends."""

    needed: frozenset[str]
    terms: Terms | None


_NO_END = _Facts(frozenset(), None)


def objective(
    whole: Inlined,
    at: Span,
    inputs: Set[str],
    sign: int,
    also_seen: _AlsoSeen,
) -> Objective:
    """For the most of the goal times the `sign`."""
    goal, slicer = whole.goal, _Slicer(whole, inputs, also_seen)
    if goal.type is FLAG:
        goal = Apply(P.CHOOSE, [goal, Literal(1, WHOLE), Literal(0, WHOLE)], WHOLE)
    facts, last = slicer.gained(at, constant(sign), goal, _Facts(frozenset(), {}))
    _, body = slicer.block(whole.body, facts)
    return Objective([*body, *last], slicer.positions, slicer.unasked)


def as_seen(value: Variable | Apply) -> Expr:
    """A variable or a part as a player knows it, to whom the order of a throw means nothing."""
    type = strip_optional(value.type)
    risk = RELIES if isinstance(value.type, Maybe) else SAFE
    given = (
        Variable(value.name, type, risk)
        if isinstance(value, Variable)
        else Apply(P.PART, value.operands, type, value.name, risk)
    )
    if isinstance(type, Answer):
        parts = [Apply(P.PART, [given], own, name) for name, own in type.fields.items()]
        seen = list(map(as_seen, parts))
        if all(map(is_, seen, parts)):
            return value
        whole: Expr = Apply(P.ANSWER, seen, type)
    elif is_pool(type):
        whole = as_pool(given)
    else:
        return value
    optional = Apply(P.CHOOSE, [test(P.IS_GIVEN, value), whole, NO_VALUE], value.type)
    return optional if isinstance(value.type, Maybe) else whole


_Sliced = tuple[_Facts, list[Statement]]


class _Slicer:
    """Each method takes the facts below some statements, and gives those above with what stays."""

    def __init__(
        self,
        whole: Inlined,
        inputs: Set[str],
        also_seen: _AlsoSeen,
    ) -> None:
        self.types, self.linear = whole.variables, Linear(inputs)
        self.also_seen, self._gains = also_seen, count(1)
        self.positions: dict[Site, list[str]] = {}
        self.unasked: dict[str, Span] = {}
        self._exits: list[_Facts] = []
        self._set_above: dict[Statement, Set[str]] = {}
        self._note_set(whole.body, frozenset())

    def _note_set(self, block: Sequence[Statement], known: frozenset[str]) -> frozenset[str]:
        """An optional output is read further down even where no step above can have set it."""
        for statement in block:
            self._set_above[statement] = known
            if isinstance(statement, Loop):
                self._note_set(statement.body, known | {statement.name})
            else:
                inner = (self._note_set(each, known) for each in blocks_in(statement))
                known = known.union(assigned_by(statement), *inner)
        return known

    def gained(
        self, at: Span, coefficient: Coefficient, amount: Expr, below: _Facts
    ) -> tuple[_Facts, list[Statement]]:
        """For an amount that counts towards the aim."""
        own = {n: c for n, c in self.linear.terms(amount).items() if n not in below.needed}
        rest = _without(own, amount)
        facts = _Facts(below.needed, added(below.terms or {}, scaled(own, coefficient)))
        if isinstance(rest, Literal) and not rest.value:
            return facts, []
        gain = Assign(at, f"{GAIN} {next(self._gains)}", times(coefficient, rest))
        facts, paid = self._needing(at, rest.reads, facts)
        return facts, [*paid, gain]

    def _needing(
        self, at: Span, names: Iterable[str], below: _Facts
    ) -> tuple[_Facts, list[Statement]]:
        """A variable that is needed has what it adds to the aim paid here."""
        needed = below.needed.union(names) - {ALLOWANCE.name}
        if below.terms is None:
            return _Facts(needed, None), []
        paid: list[Statement] = [
            Assign(at, f"{GAIN} {next(self._gains)}", times(own, Variable(name, NUMBER)))
            for name, own in below.terms.items()
            if name in needed
        ]
        return _Facts(needed, {n: own for n, own in below.terms.items() if n not in needed}), paid

    def block(self, statements: Sequence[Statement], facts: _Facts) -> _Sliced:
        kept: list[Statement] = []
        for statement in reversed(statements):
            facts, own = self._statement(statement, facts)
            kept += reversed(own)
        return facts, kept[::-1]

    def _statement(self, s: Statement, below: _Facts) -> _Sliced:
        match s:
            case Declare():
                return below._replace(needed=below.needed - {s.name}), [s]
            case Do() | Tell() | Return():
                return below, []
            case Assign():
                return self._assign(s, below)
            case Roll() | Deal() | Choose() | Play() | RollBraces():
                return self._drawn(s, below)
            case Refuse():
                if s.message.reads:  # which would keep what only the message tells
                    s = replace(s, message=Literal(f"Line {s.at.line} refuses it.", TEXT))
                if s.when is None:
                    return _NO_END, [s]
                return self._fork(s.at, [(s.when, (_NO_END, [s]))], below)
            case Leave():
                if s.when is None:
                    return self._exits[-1], [s]
                way_out = self._exits[-1], list[Statement]([Leave(s.at, None)])
                return self._fork(s.at, [(s.when, way_out)], below)
            case If():
                return self._fork(
                    s.at, [(a.test, self.block(a.body, below)) for a in s.arms], below
                )
            case Loop():
                return self._loop(s, below)

    def _assign(self, assign: Assign, below: _Facts) -> _Sliced:
        name, terms = assign.name, below.terms and dict(below.terms)
        coefficient, facts = terms and terms.pop(name, None), _Facts(below.needed - {name}, terms)
        if coefficient:
            facts, gains = self.gained(assign.at, coefficient, assign.value, facts)
            return facts, [*gains, *self._started(assign)]
        if name not in below.needed:
            if assign.value.risk is not REFUSES:
                return below, self._started(assign)
            risky = _without(self.linear.terms(assign.value), assign.value)
            self.unasked |= {name: assign.at for name in risky.reads if name not in below.needed}
            facts, paid = self._needing(assign.at, risky.reads, below)
            check = Assign(assign.at, f"check {next(self._gains)}", risky)
            return facts, [*paid, check, *self._started(assign)]
        facts, paid = self._needing(assign.at, assign.value.reads, facts)
        return facts, [*paid, assign]

    def _started(self, assign: Assign) -> list[Statement]:
        """A variable that a later step changes has to exist, though its first value is not read."""
        return [] if assign.is_change else [replace(assign, value=NO_VALUE)]

    def _drawn(self, s: Roll | Deal | Choose | Play | RollBraces, below: _Facts) -> _Sliced:
        facts, after = self._needing(s.at, assigned_by(s), below)
        facts = facts._replace(needed=facts.needed.difference(assigned_by(s)))
        reads = [name for expr in evaluated_by(s) for name in expr.reads]
        seen = self.also_seen(s) if isinstance(s, Choose) else None
        facts, paid = self._needing(s.at, [*reads, *(seen or ())], facts)
        if isinstance(s, Choose) and seen is not None:
            self.positions[s.site] = names = sorted(facts.needed & self._set_above[s])
            s = replace(
                s, sees=tuple([as_seen(Variable(name, self.types[name])) for name in names])
            )
        return facts, [*paid, s, *after]

    def _fork(self, at: Span, arms: list[tuple[Expr | None, _Sliced]], below: _Facts) -> _Sliced:
        if arms[-1][0] is not None:
            arms = [*arms, (None, (below, []))]
        tests = [test for test, _ in arms if test]
        is_idle = all(not body and facts == below for _, (facts, body) in arms)
        if is_idle and all(test.risk is not REFUSES for test in tests):
            return below, []
        facts = _joined([facts for _, (facts, _) in arms], [n for t in tests for n in t.reads])
        kept = (
            Arm(test, (*self._needing(at, facts.needed, own)[1], *body))
            for test, (own, body) in arms
        )
        return facts, [If(at, tuple(kept))]

    def _loop(self, loop: Loop, below: _Facts) -> _Sliced:
        """One with a count or with items may also end where a round would start."""
        at, bound = loop.at, loop.times or loop.items
        head = below if bound else _NO_END
        while True:
            self._exits.append(below)
            start, body = self.block(loop.body, head)
            self._exits.pop()
            start, paid = self._needing(at, [loop.name], start)
            start = start._replace(needed=start.needed - {loop.name})
            if (joined := _joined([head, start])) == head:
                break
            head = joined
        if bound and (owed := head.needed.intersection(below.terms or ())):
            # Its two ways out must agree, so what one of them has to pay is paid below both.
            below, after = self._needing(at, owed, below)
            facts, kept = self._loop(loop, below)
            return facts, [*kept, *after]
        body = [*self._needing(at, head.needed, start)[1], *paid, *body]
        facts, paid = self._needing(at, bound.reads if bound else (), head)
        return facts, [*paid, replace(loop, body=tuple(body))]


def _without(terms: Terms, expr: Expr) -> Expr:
    return substituted(expr, lambda read: Literal(0, read.type) if read.name in terms else read)


def _joined(ways: Sequence[_Facts], reads: Iterable[str] = ()) -> _Facts:
    """A variable that the ways do not add up alike is needed."""
    needed = frozenset(reads).union(*(facts.needed for facts in ways)) - {ALLOWANCE.name}
    if not (known := [facts.terms for facts in ways if facts.terms is not None]):
        return _Facts(needed, None)
    terms = {name: own for each in known for name, own in each.items()}
    needed |= {name for name in terms if any(each.get(name) != terms[name] for each in known)}
    return _Facts(needed, {name: own for name, own in terms.items() if name not in needed})
