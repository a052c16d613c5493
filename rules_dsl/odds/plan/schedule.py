"""Orders the instructions of an odds calculation: pure ones early, draws late.

"Roll twelve d20, then add them" becomes "roll, add, roll, add", which has 229 states at its widest
instead of 20^12. The order does not change what is refused, since any refusal ends the whole call.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import groupby

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import (
    ALLOWANCE,
    LAZY,
    NO_VALUE,
    REFUSES,
    SAFE,
    Apply,
    Expr,
    Literal,
    Variable,
    map_operands,
    operands_of,
    signature,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.statements import Play
from rules_dsl.model import functions as F
from rules_dsl.model.types import WHOLE, Type
from rules_dsl.odds.plan.instructions import (
    GAIN,
    Dealing,
    Draw,
    Fork,
    Guard,
    Instruction,
    Jump,
    Let,
    Race,
    Repeat,
    Reward,
)
from rules_dsl.odds.plan.origins import Origins
from rules_dsl.odds.plan.reads import risk_of_tests

_ON_MANY = frozenset({F.MIN, F.MAX, P.LARGEST, P.SMALLEST, P.SUM, P.COUNT})


def schedule(
    instructions: Sequence[Instruction], wanted: Sequence[str], varying: set[str]
) -> tuple[list[Instruction], dict[str, Span]]:
    """The live instructions in order, and the steps that stay only since they can refuse."""
    unasked: dict[str, Span] = {}
    needed = _needed(instructions, set(wanted), unasked, set())
    return needed if _has_one_order(needed) else _Splitter(varying).arranged(needed, {}), unasked


def _has_one_order(instructions: Sequence[Instruction]) -> bool:
    """Whether there is nothing to split or reorder: a draw, and at most one operation on it."""
    match [
        each for each in instructions if type(each) is not Let or type(each.value) is not Literal
    ]:
        case [Draw(is_fence=False) as draw]:
            operands = [*draw.operands]
        case [Draw(is_fence=False) as draw, Let(value=value)] if value.risk is SAFE:
            operands = [*draw.operands, *value.operands]
        case _:
            return False
    return not draw.supply and not any(operand.operands for operand in operands)


def _needed(
    instructions: Sequence[Instruction], live: set[str], unasked: dict[str, Span], looped: set[str]
) -> list[Instruction]:
    """Liveness analysis: drops what is never read, unless it can refuse. It adds to `live`.

    `looped` has the variables that the enclosing loop carries or gives.
    """
    kept: list[Instruction] = []
    for instr in reversed(instructions):
        blamed = None
        match instr:
            case Let():
                if instr.name not in live and instr.value.risk is not REFUSES:
                    continue
                blamed = unasked.get(instr.name) if instr.name in live else instr.at
            case Guard():
                blamed = instr.at
            case Draw():
                if (needed := _needed_draw(instr, live)) is None:
                    continue
                instr = needed
            case Fork():
                instr = _needed_fork(instr, live, unasked, looped)
                if not any(arm or (t and t.risk is REFUSES) for t, arm in instr.arms):
                    continue
            case Reward():
                if instr.tally not in looped and instr.tally != GAIN:
                    continue
            case Jump():
                instr = Jump(
                    instr.at,
                    instr.leaves,
                    {n: v for n, v in instr.arguments.items() if n in looped},
                )
            case Repeat():
                instr = _needed_loop(instr, live, unasked)
        kept.append(instr)
        live.update(instr.reads)
        if blamed:
            unasked.update(dict.fromkeys(instr.reads, blamed))
    return kept[::-1]


def _needed_draw(draw: Draw, live: set[str]) -> Instruction | None:
    source = draw.source
    if not isinstance(source, Dealing):
        asked = {name: expr for name, expr in draw.asked.items() if name in live}
        return Draw(source, draw.operands, draw.supply, asked)
    asked = {n: e for n, e in draw.asked.items() if n in live or risk_of_tests(e) is REFUSES}
    if asked.keys() - {source.learns}:
        return Draw(source, draw.operands, {}, asked)
    return Let(draw.at, source.learns, draw.operands[0]) if asked else None


def _needed_loop(loop: Repeat, live: set[str], unasked: dict[str, Span]) -> Repeat:
    """Finds the loop's live carried variables, as a fixed point."""
    results = {name: head for name, head in loop.results.items() if name in live}
    tallies = [name for name in loop.tallies if name in live]
    heads = set(results.values() if loop.times else ())
    while True:
        read: set[str] = set()
        body = _needed(loop.body, read, unasked, {*heads, *results, *tallies})
        if read & loop.carried.keys() <= heads:
            carried = {head: first for head, first in loop.carried.items() if head in heads}
            return Repeat(
                loop.at, loop.times, loop.is_bounded, carried, body, results, tallies, loop.work
            )
        heads |= read & loop.carried.keys()


def _needed_fork(fork: Fork, live: set[str], unasked: dict[str, Span], looped: set[str]) -> Fork:
    """Slices each arm. A live variable that only other arms set is none in this one."""
    arms = [(test, _needed(arm, set(live), unasked, looped)) for test, arm in fork.arms]
    own = [{name for instr in arm for name in instr.sets} for _, arm in arms]
    given = sorted(live.intersection(set().union(*own)))
    for (_, arm), names in zip(arms, own, strict=True):
        arm += [Let(fork.at, name, NO_VALUE) for name in given if name not in names]
    return Fork(fork.at, arms)


class _Splitter:
    """Splits expressions into three-address form, so that each operation can be moved early."""

    def __init__(self, varying: set[str]) -> None:
        self.varying, self.parts, self.origins = varying, 0, Origins()

    def arranged(
        self, instructions: Sequence[Instruction], named: dict[object, Variable]
    ) -> list[Instruction]:
        split: list[Instruction] = []
        for instr in instructions:
            is_invariant = not instr.has_draw and self.varying.isdisjoint(instr.reads)
            split.append(instr if is_invariant else self._split(instr, split, named))
            self.origins.note(split[-1])
        ordered: list[Instruction] = []
        for is_fence, group in groupby(split, lambda instr: instr.is_fence):
            run = list(group)
            has_choice = not is_fence and len(run) > 1 and any(instr.has_draw for instr in run)
            ordered += _ordered(run) if has_choice else run
        return ordered

    def _part(self, type: Type) -> Variable:
        self.parts += 1
        return Variable(f"part {self.parts}", type)

    def _split(
        self, instr: Instruction, out: list[Instruction], named: dict[object, Variable]
    ) -> Instruction:
        def atom(expr: Expr) -> Expr:
            """A variable for the expression's value, set by a new instruction."""
            if not isinstance(expr, Apply) or expr.primitive in (P.EACH, P.STOCK):
                return expr
            expr = operation(expr)
            # Each call that plays rounds counts against the limit, even if it is made twice.
            if (key := signature(expr)) not in named or ALLOWANCE.name in expr.reads:
                named[key] = self._part(expr.type)
                out.append(Let(instr.at, named[key].name, expr))
                self.origins.note(out[-1])
                if not self.varying.isdisjoint(expr.reads):
                    self.varying.add(named[key].name)
            return named[key]

        def operation(expr: Expr) -> Expr:
            """The expression as one operation on variables. Lazy operands stay lazy."""
            if not isinstance(expr, Apply) or self.varying.isdisjoint(expr.reads):
                return expr
            if expr.primitive in LAZY:
                return expr.on([atom(expr.operands[0]), *map(ahead, expr.operands[1:])])
            found = map_operands(_in_pairs(expr) if expr.primitive in _ON_MANY else expr, atom)
            return raced(found) if self.origins.is_race(found) else found

        def raced(comparison: Expr) -> Expr:
            """Every comparison of the same two numbers reads one draw of their order."""
            assert isinstance(comparison, Apply)
            sides = sorted(comparison.operands, key=lambda side: side.reads)
            if (key := (Race, *map(signature, sides))) not in named:
                named[key] = self._part(WHOLE)
                self.varying.add(named[key].name)
                out.append(Draw(Race(instr.at), sides, {}, {named[key].name: NO_VALUE}))
            order: list[Expr] = [named[key], Literal(0, WHOLE)]
            return comparison.on(order if sides[0] is comparison.operands[0] else order[::-1])

        def ahead(expr: Expr) -> Expr:
            """Hoists the parts of a lazy operand that cannot refuse."""
            if len(self.varying.intersection(expr.reads)) < 2 or operands_of(expr, P.EACH):
                return expr
            return atom(expr) if expr.risk is SAFE else map_operands(expr, ahead)

        match instr:
            case Let():
                return Let(instr.at, instr.name, operation(instr.value))
            case Guard():
                return Guard(instr.at, atom(instr.when), instr.message)
            case Fork():
                (first, _), *later = instr.arms
                tests = [first and atom(first), *(test and ahead(test) for test, _ in later)]
                arms = [self.arranged(arm, dict(named)) for _, arm in instr.arms]
                return Fork(instr.at, list(zip(tests, arms, strict=True)))
            case Repeat():
                with self.origins.inside(instr):
                    return instr.playing(self.arranged(instr.body, {}))
            case Reward() | Jump():
                return instr
            case Draw():
                may_be_skipped = isinstance(instr.source, Play) and instr.source.stands_in
                operands = list(map(ahead if may_be_skipped else atom, instr.operands))
                supply = {name: atom(expr) for name, expr in instr.supply.items()}
                return Draw(instr.source, operands, supply, instr.asked)


def _ordered(instructions: Sequence[Instruction]) -> list[Instruction]:
    setter = {name: instr for instr in instructions for name in instr.sets}
    needs: dict[Instruction, list[Instruction]] = {}
    followers: dict[Instruction, list[Instruction]] = {}
    waiting: dict[Instruction, int] = {}
    barrier: list[Instruction] = []
    for instr in instructions:
        # What follows a `require` may rely on it.
        is_free = isinstance(instr, Let) and instr.value.risk is SAFE
        earlier = [setter[name] for name in instr.reads if name in setter]
        needs[instr] = earlier if is_free else barrier + earlier
        barrier = [instr] if instr.has_guard else barrier
        if not instr.has_draw:
            waiting[instr] = len(needs[instr])
            for need in needs[instr]:
                followers.setdefault(need, []).append(instr)
    done: dict[Instruction, None] = {}

    def place(ready: list[Instruction]) -> None:
        for instr in ready:
            done[instr] = None
            for follower in followers.get(instr, ()):
                waiting[follower] -= 1
                if not waiting[follower]:
                    ready.append(follower)

    place([instr for instr in waiting if not needs[instr]])
    pending = [*waiting, *instructions][::-1]
    while pending:
        if (instr := pending[-1]) in done:
            pending.pop()
        elif missing := [need for need in needs[instr] if need not in done]:
            pending += reversed(missing)
        else:
            place([instr])
    return list(done)


def _in_pairs(expr: Apply) -> Expr:
    """An operation on many values as a chain of binary ones, so that fewer values are live."""

    def chained(primitive: P | F.Intrinsic, parts: Sequence[Expr]) -> Expr:
        return reduce(lambda a, b: Apply(primitive, [a, b], expr.type), parts)

    if expr.primitive in (F.MIN, F.MAX):
        return chained(expr.primitive, expr.operands)
    items = operands_of(expr.operands[0], P.ITEMS, P.DISTINCT)
    if len(items) < 2:
        return expr
    if expr.primitive in (P.LARGEST, P.SMALLEST):
        return chained(F.MAX if expr.primitive is P.LARGEST else F.MIN, items)
    if expr.primitive is P.SUM:
        return chained(P.ADD, items)
    listed, test = expr.operands
    if not isinstance(listed, Apply) or listed.primitive is P.DISTINCT:
        return expr  # members count once each
    return chained(P.ADD, [Apply(P.COUNT, [listed.on([item]), test], WHOLE) for item in items])
