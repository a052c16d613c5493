"""Orders the moves of an odds calculation: pure ones early, draws late.

"Roll twelve d20, then add them" becomes "roll, add, roll, add", which has 229 states at its widest
instead of 20^12. The order does not change what is refused, since any refusal ends the whole call.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from rules_dsl.backends.python.effects import Effects
from rules_dsl.backends.python.odds.draws import (
    OUTER,
    Draw,
    Fork,
    Move,
    evaluated,
    with_expressions,
)
from rules_dsl.model.expressions import (
    Const,
    Expr,
    Local,
    Op,
    ValueRef,
    locals_in,
    map_children,
)
from rules_dsl.model.steps import Invoke, Let, Require, Roll
from rules_dsl.model.types import WHOLE, Named, Type
from rules_dsl.source import Span

_LAZY = ("and", "or", "or else", "if")


def reads(move: Move) -> list[str]:
    """The names that a move needs from outside itself, in the order that it reads them."""
    match move:
        case Let():
            return locals_in(move.value)
        case Require():
            return locals_in(move.condition) + locals_in(move.message)
        case Fork():
            inside = set(sets(move))
            tests = [name for test, _ in move.arms if test for name in locals_in(test)]
            steps = [name for _, moves in move.arms for inner in moves for name in reads(inner)]
            return [name for name in dict.fromkeys(tests + steps) if name not in inside]
    names = [name for expr in evaluated(move.source) for name in locals_in(expr)]
    asked = [name for expr in move.sets.values() for name in locals_in(expr)]
    if isinstance(move.source, Roll):
        return names + [name for name in asked if name != move.source.name]
    return names + [name.removeprefix(OUTER) for name in asked if name.startswith(OUTER)]


def sets(move: Move) -> list[str]:
    match move:
        case Let():
            return [move.name]
        case Draw():
            return list(move.sets)
        case Fork():
            names = (name for _, moves in move.arms for inner in moves for name in sets(inner))
            return list(dict.fromkeys(names))
    return []


def contains(move: Move, kind: type[Draw | Require]) -> bool:
    if isinstance(move, Fork):
        return any(contains(inner, kind) for _, moves in move.arms for inner in moves)
    return isinstance(move, kind)


class Scheduler:
    def __init__(self, effects: Effects, declared: dict[str, Type], at: Span) -> None:
        self.effects, self.declared, self.at = effects, declared, at

    def plan(self, moves: Sequence[Move], wanted: Iterable[str]) -> tuple[Move, ...]:
        return self._arranged(self._needed(moves, set(wanted)), {})

    def _needed(self, moves: Sequence[Move], live: set[str]) -> tuple[Move, ...]:
        """Drop what is never read, unless it can refuse. `live` gains what the rest reads."""
        kept: list[Move] = []
        for move in reversed(moves):
            if isinstance(move, Let):
                if move.name not in live and not self.effects.can_refuse(move.value):
                    continue
            elif isinstance(move, Draw):
                move = Draw(move.source, {n: expr for n, expr in move.sets.items() if n in live})
            elif isinstance(move, Fork):
                move = Fork(tuple((t, self._needed(arm, set(live))) for t, arm in move.arms))
                if not any(arm or (t and self.effects.can_refuse(t)) for t, arm in move.arms):
                    continue
            kept.append(move)
            live.update(reads(move))
        return tuple(reversed(kept))

    def _arranged(self, moves: Sequence[Move], named: dict[str, Local]) -> tuple[Move, ...]:
        split: list[Move] = []
        for move in moves:
            split.append(self._split_move(move, split, named))
        return self._ordered(split)

    def _split_move(self, move: Move, out: list[Move], named: dict[str, Local]) -> Move:
        def atom(expr: Expr) -> Expr:
            return self._atom(expr, out, named)

        match move:
            case Let():
                return replace(move, value=self._operation(move.value, out, named))
            case Require():
                return replace(move, condition=atom(move.condition))
            case Fork():
                (first, _), *later = move.arms
                tests = [
                    first and atom(first),
                    *(t and self._ahead(t, out, named) for t, _ in later),
                ]
                arms = (self._arranged(arm, dict(named)) for _, arm in move.arms)
                return Fork(tuple(zip(tests, arms, strict=True)))
        first, *rest = evaluated(move.source)
        if isinstance(move.source, Invoke) and move.source.stands_in:  # skipped if it is supplied
            first = map_children(first, lambda argument: self._ahead(argument, out, named))
        else:
            first = atom(first) if isinstance(move.source, Roll) else map_children(first, atom)
        return Draw(with_expressions(move.source, [first, *map(atom, rest)]), move.sets)

    def _atom(self, expr: Expr, out: list[Move], named: dict[str, Local]) -> Expr:
        """A name for the expression's value, set by a move of its own."""
        if isinstance(expr, Const | Local | ValueRef):
            return expr
        operation = self._operation(expr, out, named)
        if (key := repr(operation)) not in named:
            named[key] = local = Local(f"part {len(self.declared)}", expr.type)
            self.declared[local.name] = expr.type
            out.append(Let(self.at, local.name, operation, False))
        return named[key]

    def _operation(self, expr: Expr, out: list[Move], named: dict[str, Local]) -> Expr:
        """The expression as one operation on names, where its operands are sure to be evaluated."""
        expr = _in_pairs(expr)
        if isinstance(expr, Op) and expr.operator in _LAZY:
            first, *later = expr.operands
            operands = [self._atom(first, out, named), *(self._ahead(e, out, named) for e in later)]
            return Op(expr.operator, tuple(operands), expr.type)
        return map_children(expr, lambda part: self._atom(part, out, named))

    def _ahead(self, expr: Expr, out: list[Move], named: dict[str, Local]) -> Expr:
        """Of what may never be reached, only the harmless parts are worked out beforehand."""
        if len(locals_in(expr)) < 2:
            return expr
        if self.effects.is_safe(expr, self.declared):
            return self._atom(expr, out, named)
        return map_children(expr, lambda part: self._ahead(part, out, named))

    def _ordered(self, moves: Sequence[Move]) -> tuple[Move, ...]:
        setter = {name: move for move in moves for name in sets(move)}
        needs: dict[Move, list[Move]] = {}
        barrier: list[Move] = []
        for move in moves:
            # What follows a `require` may rely on it.
            is_free = isinstance(move, Let) and self.effects.is_safe(move.value, self.declared)
            earlier = [setter[name] for name in reads(move) if name in setter]
            needs[move] = list(dict.fromkeys(earlier if is_free else barrier + earlier))
            barrier = [move] if contains(move, Require) else barrier
        pure = [move for move in moves if not contains(move, Draw)]
        waiting = {move: len(needs[move]) for move in pure}
        followers: dict[Move, list[Move]] = {}
        for move in pure:
            for need in needs[move]:
                followers.setdefault(need, []).append(move)
        done: dict[Move, None] = {}

        def place(ready: list[Move]) -> None:
            for move in ready:
                done[move] = None
                for follower in followers.get(move, ()):
                    waiting[follower] -= 1
                    ready += [follower] * (not waiting[follower])

        place([move for move in pure if not needs[move]])
        pending = [*pure, *moves][::-1]
        while pending:
            if (move := pending[-1]) in done:
                pending.pop()
            elif missing := [need for need in needs[move] if need not in done]:
                pending += reversed(missing)
            else:
                place([move])
        return tuple(done)


def _in_pairs(expr: Expr) -> Expr:
    """An operation on many values as a chain of operations on two, which need not all be held."""
    match expr:
        case Op("min" | "max" as operator, operands) if len(operands) > 2:
            return reduce(lambda a, b: Op(operator, (a, b), expr.type), operands)
        case Op("best" | "worst" as end, (Op("list", items),)) if len(items) > 1:
            return _in_pairs(Op("max" if end == "best" else "min", items, expr.type))
        case Op("sum", (Op("list", items),)):
            return reduce(lambda a, b: Op("+", (a, b), expr.type), items)
        case Op("count", (Op("list", items) as listed, test)) if len(items) > 1:
            if not any(isinstance(item.type, Named) for item in items):  # members count once each
                counts = (Op("count", (replace(listed, operands=(i,)), test), WHOLE) for i in items)
                return reduce(lambda a, b: Op("+", (a, b), WHOLE), counts)
    return expr
