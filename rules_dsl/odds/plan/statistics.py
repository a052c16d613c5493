"""Lets a draw give only what is read from it.

A pool of 30d10 can fall in 200 million ways, but `count(pool, 8+)` in only 31. So each statistic of
a pool, and each output of a called rule, becomes a variable of its own that the draw sets.
"""

from collections.abc import Mapping, Sequence

from rules_dsl.lower.operations import (
    NO_VALUE,
    REFUSES,
    RELIES,
    SAFE,
    Apply,
    Expr,
    Literal,
    Variable,
    map_operands,
    signature,
    substituted,
    test,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.statements import Roll
from rules_dsl.model.types import POOL, WHOLE, Maybe, Type, is_pool, maybe
from rules_dsl.odds.plan.instructions import (
    OUTER,
    Draw,
    Fork,
    Guard,
    Instruction,
    Jump,
    Let,
    Repeat,
    Reward,
)

_ZERO, _NO_DICE = Literal(0, WHOLE), Literal((), POOL)
_STATISTICS = (P.SUM, P.LENGTH, P.COUNT, P.BEST, P.WORST)


class Statistics:
    """Is given every instruction in order, and then rewrites them. `known` is set so far."""

    def __init__(self, inputs: Mapping[str, Type]) -> None:
        self.inputs, self.known = set(inputs), set(inputs)
        self._draws: dict[str, list[Draw]] = {}
        self._set_otherwise: set[str] = set()
        self._optional: set[str] = set()
        self._before: dict[Draw, frozenset[str]] = {}
        self._certain: set[Draw] = set()
        self._made: dict[object, str] = {}

    def note_let(self, name: str) -> None:
        self._set_otherwise.add(name)
        self.known.add(name)

    def note_type(self, name: str, type: Type) -> None:
        if isinstance(type, Maybe):
            self._optional.add(name)

    def note_draw(self, draw: Draw, is_certain: bool) -> None:
        source = draw.source
        if not isinstance(source, Roll) or is_pool(source.type):
            self._before[draw] = frozenset(self.known if isinstance(source, Roll) else self.inputs)
            for name in draw.asked:
                self._draws.setdefault(name, []).append(draw)
        else:
            self._set_otherwise.add(source.name)
        if is_certain:
            self._certain.add(draw)
        self.known.update(draw.asked)

    def rewritten(self, instructions: list[Instruction]) -> list[Instruction]:
        return [self._instruction(instr) for instr in instructions] if self._draws else instructions

    def _instruction(self, instr: Instruction) -> Instruction:
        if self._draws.keys().isdisjoint(instr.reads) and not isinstance(instr, Fork | Repeat):
            return instr
        match instr:
            case Let():
                return Let(instr.at, instr.name, self._rewrite(instr.value))
            case Guard():
                return Guard(instr.at, self._rewrite(instr.when), self._rewrite(instr.message))
            case Fork():
                arms = [
                    (t and self._rewrite(t), list(map(self._instruction, arm)))
                    for t, arm in instr.arms
                ]
                return Fork(instr.at, arms)
            case Repeat():
                return instr.playing(list(map(self._instruction, instr.body)))
            case Reward() | Jump():
                return instr
            case Draw():
                # The copy shares `asked`, to which the instructions below it still add.
                supply = {name: self._rewrite(expr) for name, expr in instr.supply.items()}
                return Draw(
                    instr.source, list(map(self._rewrite, instr.operands)), supply, instr.asked
                )

    def _drawn_by(self, expr: Expr) -> list[Draw]:
        """The draws that set this variable, if nothing else does."""
        if isinstance(expr, Variable) and expr.name not in self._set_otherwise:
            return self._draws.get(expr.name, [])
        return []

    def _rewrite(self, expr: Expr) -> Expr:
        return self._pushed_down(self._projected(expr))

    def _projected(self, expr: Expr) -> Expr:
        if self._draws.keys().isdisjoint(expr.reads):
            return expr
        expr = map_operands(expr, self._projected)
        if not isinstance(expr, Apply):
            return expr
        primitive, first, last = expr.primitive, expr.operands[0], expr.operands[-1]
        if primitive is P.PART and isinstance(first, Variable):
            name, draws = f"{first.name}.{expr.name}", self._drawn_by(first)
            if draws and all(name in draw.asked for draw in draws):
                return Variable(name, expr.type, expr.risk)
        elif primitive in (P.IN, P.NOT_IN) and is_pool(last.type):
            if count := self._statistic(Apply(P.COUNT, [last, first], WHOLE)):
                return test(P.MORE if primitive is P.IN else P.EQUAL, count, _ZERO)
        elif primitive in (P.IS_NONE, P.IS_GIVEN) and is_pool(first.type):
            if count := self._statistic(Apply(P.LENGTH, [first], WHOLE)):
                return test(primitive, Variable(count.name, maybe(WHOLE)))
        elif primitive in _STATISTICS and is_pool(first.type):
            if (value := self._statistic(expr)) and self._may_take_no_dice(expr):
                # None stands for no dice to take, which is refused only if this is reached.
                refusal = Apply(primitive, [_NO_DICE], WHOLE, risk=REFUSES)
                return Apply(P.FALLBACK, [value, refusal], WHOLE)
            return value or expr
        return expr

    def _may_take_no_dice(self, statistic: Apply) -> bool:
        if statistic.primitive not in (P.BEST, P.WORST):
            return False
        pool, *numbers = statistic.operands
        for draw in self._drawn_by(pool):
            dice = draw.operands[0] if isinstance(draw.source, Roll) else None
            if not isinstance(dice, Literal) or not any(term.number for term in dice.value.terms):
                return True
        return not all(isinstance(number, Literal) and number.value >= 0 for number in numbers)

    def _statistic(self, expr: Apply) -> Variable | None:
        pool, *arguments = expr.operands
        draws = self._drawn_by(pool)
        read = {name for argument in arguments for name in argument.reads}
        if not draws or any(argument.risk is not SAFE for argument in arguments):
            return None
        if not all(read <= self._before[draw] for draw in draws):
            return None
        assert isinstance(pool, Variable)
        name = self._name_for(expr)
        for draw in draws:
            is_own = isinstance(draw.source, Roll)
            draw.asked[name] = expr if is_own else _guarded(expr, draw.asked[pool.name])
        self._draws[name] = draws
        return Variable(name, WHOLE, RELIES if pool.name in self._optional else pool.risk)

    def _pushed_down(self, expr: Expr) -> Expr:
        """Moves an operation on a called rule's outputs into it, where states merge earlier."""
        if len(expr.reads) < 2:
            return expr
        draw = next(iter(self._draws.get(expr.reads[0], ())), None)
        if draw in self._certain and expr.risk is SAFE and draw.asked.keys() >= set(expr.reads):
            name, asked = self._name_for(expr), draw.asked
            asked[name] = substituted(expr, lambda variable: asked[variable.name])
            return Variable(name, expr.type)
        return map_operands(expr, self._pushed_down)

    def _name_for(self, expr: Expr) -> str:
        return self._made.setdefault(signature(expr), f"drawn {len(self._made) + 1}")


def _guarded(statistic: Apply, pool: Expr) -> Expr:
    """The statistic as an expression of the called rule, which is none where it has no value."""
    arguments: Sequence[Expr] = [
        substituted(argument, lambda outer: Variable(OUTER + outer.name, outer.type))
        for argument in statistic.operands[1:]
    ]
    assert isinstance(pool, Variable)
    is_optional = isinstance(pool.type, Maybe)
    faces = Variable(pool.name, POOL, RELIES if is_optional else SAFE)
    value: Expr = statistic.on([faces, *arguments])
    tests = [test(P.IS_GIVEN, pool)] if is_optional else []
    if statistic.primitive in (P.BEST, P.WORST):
        tests.append(test(P.MORE, Apply(P.LENGTH, [faces], WHOLE), _ZERO))
        tests += [test(P.AT_LEAST, number, _ZERO) for number in arguments]
    for condition in reversed(tests):
        value = Apply(P.CHOOSE, [condition, value, NO_VALUE], maybe(WHOLE))
    return value
