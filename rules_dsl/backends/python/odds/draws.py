"""Turns rolls, pools and calls of rules that roll into draws of only what is read from them.

A pool of 30d10 can fall in 200 million ways, but `count(pool, 8+)` in only 31. So each statistic of
a pool, and each output of a called rule, becomes a local name of its own that the draw sets.
"""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace

from rules_dsl.backends.python.effects import Effects
from rules_dsl.backends.python.expressions import known
from rules_dsl.model.expressions import Const, Expr, Field, Local, Op, locals_in, map_children
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.steps import Arm, Branch, Invoke, Let, Require, Roll, Run, Step
from rules_dsl.model.steps import expressions_of as own_expressions
from rules_dsl.model.types import FLAG, NONE, POOL, WHOLE, Record, Type, maybe, present
from rules_dsl.records import node

# A called rule sees an input of its caller under this prefix.
OUTER = "caller's "
_NOTHING, _ZERO, _NO_DICE = Const(None, NONE), Const(0, WHOLE), Const((), POOL)
_STATISTICS = ("sum", "count", "best", "worst")


@node
class Draw:
    """Sets several names at once. Each is an expression of the pool, or of the called rule."""

    source: Roll | Invoke | Run
    sets: dict[str, Expr] = field(default_factory=dict)


@node
class Fork:
    """A branch whose arms hold the steps of a plan. It always ends in an `else`."""

    arms: tuple[tuple[Expr | None, tuple["Move", ...]], ...]


Move = Let | Require | Draw | Fork


def evaluated(source: Step | Run) -> list[Expr]:
    if isinstance(source, Run):
        return [source.call, *(given.value for given in source.rolled)]
    return own_expressions(source)


class Drawer:
    """`declared` gives the type of every local name, and gains those that are made here."""

    def __init__(self, effects: Effects, inputs: Sequence[str], declared: dict[str, Type]) -> None:
        self.effects, self.inputs, self.declared = effects, set(inputs), declared
        self._draws: dict[str, list[Draw]] = {}
        self._set_otherwise: set[str] = set()
        self._before: dict[Draw, frozenset[str]] = {}
        self._always_called: set[Draw] = set()
        self._made: dict[str, str] = {}

    def moves(self, steps: Sequence[Step | Run]) -> list[Move]:
        moves = self._gather(steps, frozenset(self.inputs))
        for draw in (move for move in moves if isinstance(move, Draw)):
            source = draw.source
            if isinstance(source, Run) or (isinstance(source, Invoke) and not source.stands_in):
                self._always_called.add(draw)
        return [self._rewrite_move(move) for move in moves]

    def _gather(self, steps: Sequence[Step | Run], before: frozenset[str]) -> list[Move]:
        moves: list[Move] = []
        for step in _with_pools_last(steps):
            move: Move
            if isinstance(step, Branch):
                arms = [(a.condition, tuple(self._gather(a.steps, before))) for a in _arms(step)]
                move = Fork(tuple(arms))
            elif isinstance(step, Let | Require):
                move = step
            elif isinstance(step, Run) and not self._rolls(step.call.name):
                move = Let(step.span, step.name, step.call, False)
            else:
                move = Draw(step, self._offered(step))
                self._before[move] = before
                for name in move.sets:
                    self._draws.setdefault(name, []).append(move)
            if isinstance(move, Let):
                self._set_otherwise.add(move.name)
                before |= {move.name}
            elif isinstance(move, Draw):
                before |= set(move.sets)
            moves.append(move)
        return moves

    def _rolls(self, name: str) -> bool:
        callee = self.effects.ruleset.by_name[name]
        return isinstance(callee, Rule) and bool(callee.rolls)

    def _offered(self, source: Roll | Invoke | Run) -> dict[str, Expr]:
        """Everything that the step could set. What nothing reads is dropped later."""
        if isinstance(source, Roll):
            return {source.name: Local(source.name, POOL if source.is_pool else WHOLE)}
        record = source.call.type
        assert isinstance(record, Record)
        outputs = {name: Local(name, type) for name, type in record.fields.items()}
        if isinstance(source, Invoke) and source.stands_in:
            rolls = {f"{source.name}.{roll}": outputs[roll] for roll in source.exports}
            return {source.name: outputs["total"], **rolls}
        is_optional = self.declared[source.name] != record
        for name, output in outputs.items():
            type = maybe(output.type) if is_optional else output.type
            self.declared.setdefault(f"{source.name}.{name}", type)
        parts: dict[str, Expr] = {f"{source.name}.{name}": part for name, part in outputs.items()}
        return {source.name: Op("list", tuple(outputs.values()), record), **parts}

    def _rewrite_move(self, move: Move) -> Move:
        match move:
            case Let():
                return replace(move, value=self._rewrite(move.value))
            case Require():
                condition, message = self._rewrite(move.condition), self._rewrite(move.message)
                return Require(move.span, condition, message)
            case Fork():
                return Fork(
                    tuple(
                        (test and self._rewrite(test), tuple(map(self._rewrite_move, moves)))
                        for test, moves in move.arms
                    )
                )
        # The copy shares `sets`, to which the moves below it still add.
        return Draw(
            with_expressions(move.source, list(map(self._rewrite, evaluated(move.source)))),
            move.sets,
        )

    def _drawn_by(self, expr: Expr) -> list[Draw]:
        """The draws that set this name, if nothing else does."""
        if isinstance(expr, Local) and expr.name not in self._set_otherwise:
            return self._draws.get(expr.name, [])
        return []

    def _rewrite(self, expr: Expr) -> Expr:
        return self._pushed_down(self._projected(expr))

    def _projected(self, expr: Expr) -> Expr:
        expr = map_children(expr, self._projected)
        match expr:
            case Field(Local(name) as base, part) if draws := self._drawn_by(base):
                if all(f"{name}.{part}" in draw.sets for draw in draws):
                    return Local(f"{name}.{part}", expr.type)
            case Op("in" | "not in", (face, pool)) if pool.type is POOL:
                if count := self._statistic(Op("count", (pool, face), WHOLE)):
                    return Op(">" if expr.operator == "in" else "is", (count, _ZERO), FLAG)
            case Op("is" | "is not", (pool, Const(None))) if present(pool.type) is POOL:
                if count := self._statistic(Op("count", (pool,), WHOLE)):
                    return Op(expr.operator, (replace(count, type=maybe(WHOLE)), _NOTHING), FLAG)
            case Op(operator, (pool, *_)) if operator in _STATISTICS and pool.type is POOL:
                if (value := self._statistic(expr)) and self._may_take_no_dice(expr):
                    # None stands for no dice to take, which is refused only if this is reached.
                    refusal = Op(operator, (_NO_DICE,), WHOLE)
                    return Op("or else", (replace(value, type=maybe(WHOLE)), refusal), WHOLE)
                return value or expr
        return expr

    def _may_take_no_dice(self, statistic: Op) -> bool:
        if statistic.operator not in ("best", "worst"):
            return False
        pool, *numbers = statistic.operands
        sources = [draw.source for draw in self._drawn_by(pool)]
        thrown = [known(source.dice) if isinstance(source, Roll) else None for source in sources]
        has_dice = all(dice and any(term.number for term in dice.value.terms) for dice in thrown)
        return not (has_dice and all(n and n.value >= 0 for n in map(known, numbers)))

    def _statistic(self, expr: Op) -> Local | None:
        pool, *arguments = expr.operands
        draws = self._drawn_by(pool)
        read = {name for argument in arguments for name in locals_in(argument)}
        if not draws or not all(self.effects.is_safe(a, self.declared) for a in arguments):
            return None
        if not all(
            read <= (self._before[d] if isinstance(d.source, Roll) else self.inputs) for d in draws
        ):
            return None
        assert isinstance(pool, Local)
        is_optional = self._may_take_no_dice(expr) or self.declared[pool.name] is not POOL
        name = self._name_for(expr, maybe(WHOLE) if is_optional else WHOLE)
        for draw in draws:
            is_own = isinstance(draw.source, Roll)
            draw.sets[name] = expr if is_own else _guarded(expr, draw.sets[pool.name])
        self._draws[name] = draws
        return Local(name, WHOLE)

    def _pushed_down(self, expr: Expr) -> Expr:
        """Let a called rule combine its own outputs, where it can merge their states early."""
        names = locals_in(expr) if isinstance(expr, Op) else []
        draw = next(iter(self._draws.get(names[0], ())), None) if names[1:] else None
        if (
            draw
            and draw in self._always_called
            and all(name in draw.sets for name in names)
            and self.effects.is_safe(expr, self.declared)
        ):
            name = self._name_for(expr, expr.type)
            draw.sets[name] = _substituted(expr, draw.sets)
            return Local(name, expr.type)
        return map_children(expr, self._pushed_down)

    def _name_for(self, expr: Expr, type: Type) -> str:
        name = self._made.setdefault(repr(expr), f"drawn {len(self._made) + 1}")
        self.declared[name] = type
        return name


def with_expressions(source: Roll | Invoke | Run, exprs: Sequence[Expr]) -> Roll | Invoke | Run:
    """The step with other expressions in the places that `evaluated` lists."""
    first, *rest = exprs
    if isinstance(source, Roll):
        return replace(source, dice=first)
    assert isinstance(first, type(source.call))
    if isinstance(source, Invoke):
        return replace(source, call=first)
    rolled = (replace(given, value=v) for given, v in zip(source.rolled, rest, strict=True))
    return replace(source, call=first, rolled=tuple(rolled))


def _arms(branch: Branch) -> tuple[Arm, ...]:
    last = branch.arms[-1]
    return (*branch.arms, Arm(last.span, None, ())) if last.condition else branch.arms


def _with_pools_last(steps: Sequence[Step | Run]) -> list[Step | Run]:
    """Move each pool down to its first reader, so that it can be told what to count."""
    ordered: list[Step | Run] = []
    waiting: dict[str, Roll] = {}
    for step in steps:
        read = [name for expr in evaluated(step) for name in locals_in(expr)]
        due = list(waiting) if isinstance(step, Branch) else [n for n in read if n in waiting]
        ordered += [waiting.pop(name) for name in dict.fromkeys(due)]
        if isinstance(step, Roll) and step.is_pool:
            waiting[step.name] = step
        else:
            ordered.append(step)
    return ordered + list(waiting.values())


def _guarded(statistic: Op, pool: Expr) -> Expr:
    """The statistic as a called rule works it out: none, where it has no value."""
    arguments = [_as_outer(argument) for argument in statistic.operands[1:]]
    faces = replace(pool, type=POOL)
    value = Op(statistic.operator, (faces, *arguments), WHOLE)
    tests = [] if pool.type is POOL else [Op("is not", (pool, _NOTHING), FLAG)]
    if statistic.operator in ("best", "worst"):
        tests.append(Op(">", (Op("count", (faces,), WHOLE), _ZERO), FLAG))
        tests += [Op(">=", (number, _ZERO), FLAG) for number in arguments]
    for test in reversed(tests):
        value = Op("if", (test, value, _NOTHING), maybe(WHOLE))
    return value


def _as_outer(expr: Expr) -> Expr:
    if isinstance(expr, Local):
        return Local(OUTER + expr.name, expr.type)
    return map_children(expr, _as_outer)


def _substituted(expr: Expr, meanings: Mapping[str, Expr]) -> Expr:
    if isinstance(expr, Local):
        return meanings[expr.name]
    return map_children(expr, lambda part: _substituted(part, meanings))
