"""Rewrites an expression so that it asks for just what it reads of each undealt pool.

Each largest fold becomes a READ. What cannot be dealt face by face gets the items of the smallest
stream that it needs, and where that is a whole pool, the pool is `listed` after all.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import count

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import (
    NO_VALUE,
    REFUSES,
    RELIES,
    SAFE,
    TAKEN,
    Apply,
    Expr,
    Risk,
    Variable,
    map_operands,
    negated,
    operands_of,
    parts_of,
    signature,
    substituted,
    test,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.plan import Plan
from rules_dsl.lower.statements import Arm, Assign, If, Return, Statement
from rules_dsl.model.expressions import is_item
from rules_dsl.model.types import CollectionOf, Type, is_pool, item_of
from rules_dsl.odds.plan.placement import Block, Groups, Waiting
from rules_dsl.odds.plan.shapes import (
    FOLDS,
    STREAMS,
    counted_in,
    is_fold,
    is_stream,
    is_sure,
    made_safe,
    unwrapped,
)

# The tests that hold where an expression is worked out. Inside an EACH they are unknown: None.
_MOST_INLINED = 300  # formulas that each call the next in two arms would double it again and again
Path = tuple[Expr, ...] | None


class Unplaceable(Exception):
    """A READ would need an operand that cannot be worked out ahead of its place."""


class _Deal:
    """All the pools of one READ are thrown in one `loop`, and read by one `kind` of value."""

    def __init__(self, loop: Block) -> None:
        self.loop = loop
        self.kind: tuple[Type, str] | None = None


class Reader:
    """Its owner keeps the current `block` and step, and tells it of each variable that is set."""

    def __init__(self, plan: Plan, pools: Iterable[str], at: Span) -> None:
        self.plan, self.groups, self.block, self.at = plan, Groups(pools), Block(None), at
        self.pools, self.top = self.groups.leader.keys(), self.block
        self.listed: set[str] = set()
        self.fewest: dict[str, int] = {}
        self._inlinings = count()
        # The block in which each variable was last set, and the place after that statement.
        self.set_at: dict[str, tuple[Block, int]] = {}
        # The variables of a round that follow from its item alone.
        self.of_items: dict[str, Expr] = {}
        self._names, self._kept = (f"read {number}" for number in count(1)), set[str]()

    def is_lazy(self, expr: Expr) -> bool:
        return not self.pools.isdisjoint(expr.reads)

    def emit(self, statement: Statement, sets: Iterable[str] = ()) -> None:
        self.block.statements.append(statement)
        self.set_at.update(dict.fromkeys(sets, (self.block, len(self.block.statements))))

    def kept(self, value: Expr, path: Sequence[Expr] = ()) -> Variable:
        """A variable with this value, which is none off the path."""
        name = next(self._names)
        guarded = Apply(P.CHOOSE, [_all_of(path), value, NO_VALUE], value.type) if path else value
        self.emit(Assign(self.at, name, guarded), [name])
        self._kept.add(name)
        return Variable(name, value.type, RELIES if path else SAFE)

    def concrete(self, expr: Expr, path: Path = ()) -> Expr:
        """The same value, from an expression that reads no undealt pool."""
        if not self.is_lazy(expr):
            return expr
        if pool := self._given_away(expr):
            self.listed.add(pool.name)
            return Variable(next(self._names), expr.type)  # this pass is void
        assert isinstance(expr, Apply)
        if any(isinstance(e, Variable) for e in operands_of(expr, P.IS_NONE, P.IS_GIVEN)):
            return self.kept(expr)
        if not any(map(is_item, expr.reads)):
            try:
                if found := self._as_read(expr, path):
                    return found
            except Unplaceable:
                pass
        if expr.primitive is P.EACH:
            return expr.on([self.concrete(expr.operands[0], None)])
        done: list[Expr] = []
        for operand in expr.operands:
            done.append(self.concrete(operand, _path_to_next(expr, done, path)))
        return expr.on(done)

    def _given_away(self, items: Expr) -> Variable | None:
        """The one pool in these items, if to list them is to list all of that."""
        if isinstance(items := unwrapped(items), Variable):
            return items
        lazy = [part for part in operands_of(items, P.JOIN_LISTS, TAKEN) if self.is_lazy(part)]
        return self._given_away(lazy[0]) if len(lazy) == 1 else None

    def _as_read(self, expr: Apply, path: Path) -> Expr | None:
        if expr.primitive is P.CALL:
            return self._inlined(expr, path)
        if is_fold(expr) or (is_stream(expr) and is_pool(expr.type)):
            return self.read(expr, path)
        if not (made := made_safe(expr)) or not is_fold(made[0]):
            return None
        value = self.read(made[0], path)
        if is_sure(made[0], lambda name: self.fewest.get(name, 0)):
            return (
                Variable(value.name, expr.type, value.risk)
                if isinstance(value, Variable)
                else value
            )
        return Apply(P.FALLBACK, [value, self.concrete(made[1], path)], expr.type)

    def _inlined(self, call: Apply, path: Path) -> Expr | None:
        """A formula in the place of its call, so that what it reads of a pool can be seen."""
        callee = self.plan.functions[call.name]
        if callee.kind != "formula" or not isinstance(end := callee.body[-1], Return):
            return None
        if next(self._inlinings) >= _MOST_INLINED:
            return None
        given: dict[str, Expr] = {}
        for parameter, argument in zip(callee.parameters, call.operands, strict=False):
            is_items = self.is_lazy(argument) and (
                is_stream(argument) or isinstance(argument, Variable)
            )
            given[parameter.name] = (
                self.stream(argument, path) if is_items else self._operand(argument, path)
            )
            if risk_of_tests(given[parameter.name]) is not SAFE:
                return None
        return self.concrete(with_streams(end.value, given), path)

    def stream(self, expr: Expr, path: Path = ()) -> Expr:
        """A stream or a fold whose other operands are all known, and safe to work out anywhere."""
        loops = (self.set_at.get(n, (self.top,))[0].loop for n in expr.reads if n in self.pools)
        deal = _Deal(max(loops, key=lambda loop: loop.depth))
        return (
            self._operation(expr, path, deal, "")
            if is_fold(expr)
            else self._items(expr, path, deal, "")
        )

    def _items(self, expr: Expr, path: Path, deal: _Deal, column: str) -> Expr:
        pools = [name for name in expr.reads if name in self.pools]
        is_here = any(self.set_at.get(pool, (self.top,))[0].loop is deal.loop for pool in pools)
        if is_here and isinstance(expr, Variable):
            deal.kind = deal.kind or (item_of(expr.type), column)
            if deal.kind == (item_of(expr.type), column):
                return expr
        elif is_here and is_stream(expr) and not (column and operands_of(expr, P.COLUMN)):
            return self._operation(expr, path, deal, column)
        return self._operand(expr, path)

    def _operation(self, expr: Expr, path: Path, deal: _Deal, column: str) -> Expr:
        assert isinstance(expr, Apply)
        places = STREAMS.get(expr.primitive) or FOLDS.get(expr.primitive, (0,))
        column, done = expr.name if expr.primitive is P.COLUMN else column, list[Expr]()
        for place, operand in enumerate(expr.operands):
            own = _path_to_next(expr, done, path)
            if isinstance(operand, Apply) and operand.primitive is P.MAPPED:
                done.append(self._operation(operand, own, deal, column))
            elif isinstance(operand, Apply) and operand.primitive is P.EACH:
                it = operand.name if expr.primitive is P.WHERE else ""
                done.append(operand.on([self._test(operand.operands[0], it, deal, column)]))
            elif place in places:
                done.append(self._items(operand, own, deal, column))
            else:
                done.append(self._operand(operand, own))
        if expr.primitive is P.MAPPED and done[1].risk is REFUSES:
            raise Unplaceable
        return expr.on(done)

    def _test(self, expr: Expr, it: str, deal: _Deal, column: str) -> Expr:
        """The test of a `where`. It may count its item in other streams of the same deal."""
        if it not in expr.reads or not self.is_lazy(expr):
            return self.concrete(expr, None)
        assert isinstance(expr, Apply)
        if (items := counted_in(expr, it, self.pools)) and risk_of_tests(items) is SAFE:
            stream = self._items(items, None, deal, column)
            return map_operands(expr, lambda part: stream if part is items else part)
        if expr.primitive is P.EACH:
            return self.concrete(expr, None)
        return map_operands(expr, lambda part: self._test(part, it, deal, column))

    def _operand(self, expr: Expr, path: Path) -> Expr:
        value = self.concrete(expr, path)
        if value.risk is SAFE or (isinstance(value, Variable) and value.name in self._kept):
            return value
        if path is None:
            raise Unplaceable
        return self.kept(value, path)

    def read(self, expr: Apply, path: Path = ()) -> Expr:
        """A variable for a fold or a stream. It is none if one of the operands is."""
        asked = self.stream(expr, path)
        if not self.is_lazy(asked):
            return asked
        asked, name = self._by_item(asked), next(self._names)
        thrown = next(self.set_at[pool][0].loop for pool in asked.reads if pool in self.pools)
        if risk_of_tests(asked) is SAFE:
            name = self._placed(name, asked, thrown)
        elif path is None or self.block.loop is not thrown:
            raise Unplaceable
        else:
            read: Statement = self.groups.read(self.at, name, asked)
            self.emit(If(self.at, (Arm(_all_of(path), (read,)),)) if path else read, [name])
        self.groups.of(asked.reads)
        self._kept.add(name)
        return Variable(name, expr.type, SAFE if asked.risk is SAFE else RELIES)

    def _by_item(self, expr: Expr) -> Expr:
        if self.of_items.keys().isdisjoint(expr.reads):
            return expr
        return substituted(expr, lambda variable: self.of_items.get(variable.name, variable))

    def _placed(self, name: str, asked: Expr, thrown: Block) -> str:
        """Leaves the READ with the outermost block that it can stand in."""
        places = [self.set_at.get(read, (self.top, 0)) for read in asked.reads]
        home, earliest = max(places, key=lambda place: (place[0].depth, place[1]))
        if home.loop is not thrown:
            inside = [n for n, (block, _) in zip(asked.reads, places, strict=True) if block is home]
            if inside != [home.item] or not home.outer or home.outer.loop is not thrown:
                raise Unplaceable
        if (known := home.named.setdefault((signature(asked), *places), name)) != name:
            return known
        if home.loop is thrown:
            home.waiting[name] = Waiting(self.at, name, asked, earliest, len(home.statements))
        else:
            home.turn_reads[name] = asked
        self.set_at[name] = home, earliest
        return name


def risk_of_tests(expr: Expr) -> Risk:
    """The risk of its functions of an item. All its other operands are safe, or none."""
    return max([SAFE, *(part.risk for part in parts_of(expr) if operands_of(part, P.EACH))])


def with_streams(expr: Expr, streams: dict[str, Expr]) -> Expr:
    """The expression with these in the place of its variables."""

    def meaning(variable: Variable) -> Expr:
        found = streams.get(variable.name, variable)
        if found is variable or variable.risk is SAFE:
            return found
        return Apply(P.CLOSED, [found], variable.type, risk=RELIES)

    return expr if streams.keys().isdisjoint(expr.reads) else substituted(expr, meaning)


def _all_of(tests: Sequence[Expr]) -> Expr:
    return reduce(lambda one, other: test(P.AND, one, other), tests)


def _path_to_next(expr: Apply, done: Sequence[Expr], path: Path) -> Path:
    """The path to the operand that follows those which are done."""
    if path is None or not done:
        return path
    if expr.primitive is P.AND or (expr.primitive is P.CHOOSE and len(done) == 1):
        return *path, done[0]
    if expr.primitive in (P.OR, P.CHOOSE):
        return *path, negated(done[0])
    if expr.primitive is not P.FALLBACK:
        return path
    # Whether a stream is none shows only when it is dealt.
    return None if isinstance(expr.type, CollectionOf) else (*path, test(P.IS_NONE, done[0]))
