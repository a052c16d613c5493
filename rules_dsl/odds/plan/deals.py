"""Leaves each pool and hand undealt, and has the statements below it READ what they need.

A name for a stream, such as `kept = hand where it > 1`, is replaced by that stream. A `for` over a
pool, or one that reads a pool for each of its items, walks the deal with a cursor. Where neither
works out, the pass runs again with that pool listed, or that loop left as it is.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import (
    ALLOWANCE,
    REFUSES,
    RELIES,
    SAFE,
    Apply,
    Expr,
    Literal,
    Variable,
    negated,
    operands_of,
    parts_of,
    substituted,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.plan import Plan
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
    Statement,
    Tell,
    all_statements,
    assigned_by,
    evaluated_by,
)
from rules_dsl.model import functions as F
from rules_dsl.model.types import POOL, WHOLE, CollectionOf, Type, is_pool, item_of
from rules_dsl.odds.plan.instructions import GAIN, TURN
from rules_dsl.odds.plan.placement import Block, Groups, walks_read_later
from rules_dsl.odds.plan.reads import Reader, Unplaceable, risk_of_tests, with_streams
from rules_dsl.odds.plan.shapes import LARGEST_STREAM, is_stream

_ANYTHING = CollectionOf(WHOLE, "list")


def undealt(
    plan: Plan,
    at: Span,
    body: Sequence[Statement],
    wanted: Sequence[Assign],
    supplied: Collection[str],
    in_order: bool,
) -> tuple[Sequence[Statement], Groups]:
    """The statements, which end with those that are wanted, and the pools that they leave undealt.

    With `in_order`, a pool that is wanted as it is has the order of its throw.
    """
    block = [*body, *wanted]
    every = list(all_statements(block))
    if not (pools := {name for statement in every for name in _pool_of(statement)}):
        return block, Groups(())
    needed = _needed(every, {result.name for result in wanted})
    live = [s for s in every if _is_live(s, needed)]
    thrown = _in_thrown_order(live, wanted if in_order else ())
    listed, plain = set[str](), set[Span]()
    while True:
        rewriter = _Rewriter(plan, at, pools - thrown, listed, plain, live, supplied)
        statements, reader = rewriter.block(block), rewriter.reader
        walks = set(walks_read_later(statements, reader.groups, {})) if rewriter.walks else set()
        if not (reader.listed or walks):
            return statements, reader.groups
        listed, plain = listed | reader.listed, plain if reader.listed else plain | walks


def _pool_of(statement: Statement) -> list[str]:
    if isinstance(statement, Play):
        return [statement.name] if statement.times else []
    return (
        [statement.name] if isinstance(statement, Roll | Deal) and is_pool(statement.type) else []
    )


def _is_live(statement: Statement, needed: Set[str]) -> bool:
    if isinstance(statement, Assign):
        is_read = statement.name in needed or statement.name.startswith(GAIN)
        return is_read or statement.value.risk is REFUSES
    return not isinstance(statement, Do | Return | Declare)


def _needed(every: Sequence[Statement], wanted: set[str]) -> set[str]:
    """All that a later liveness analysis may keep, and perhaps more."""
    needed, size = set(wanted), -1
    while size != (size := len(needed)):
        for statement in reversed(every):
            if _is_live(statement, needed):
                needed.update([name for expr in evaluated_by(statement) for name in expr.reads])
    return needed


def _in_thrown_order(live: Sequence[Statement], wanted: Sequence[Assign]) -> set[str]:
    """The pools that are written as text, or handed on as they fell."""
    messages = [statement.message for statement in live if isinstance(statement, Refuse)]
    exprs = [expr for statement in live for expr in evaluated_by(statement) if expr not in messages]
    told = [pool for part in parts_of(*exprs) for pool in operands_of(part, P.WRITE)]
    told += [part for s in wanted for part in (s.value, *operands_of(s.value, P.ANSWER))]
    return {pool.name for pool in told if isinstance(pool, Variable)}


class _Rewriter:
    """`streams` has the stream that each name stands for. Only `real` names have been assigned."""

    def __init__(
        self,
        plan: Plan,
        at: Span,
        pools: Set[str],
        listed: Set[str],
        plain: Set[Span],
        live: Sequence[Statement],
        supplied: Collection[str],
    ) -> None:
        self.listed, self.plain, self.supplied, self.walks = listed, plain, supplied, 0
        self.reader = Reader(plan, (_source_of(p) if p in listed else p for p in pools), at)
        self.order = {statement: place for place, statement in enumerate(live)}
        reads = ((n, s) for s in live for expr in evaluated_by(s) for n in expr.reads)
        self.last_read, self.now = {name: self.order[statement] for name, statement in reads}, 0
        self.changing = {s.name for s in live if isinstance(s, Assign) and s.is_change}
        self.streams: dict[str, Expr] = {}
        self.real: set[str] = set()
        self.dead: set[Statement] = set()
        self.above_the_loop: Set[str] = set()

    def block(self, statements: Iterable[Statement]) -> tuple[Statement, ...]:
        reader, outer = self.reader, dict(self.streams)
        for statement in statements:
            if statement in self.order:
                self.now = self.order[statement]
                self._statement(statement)
            else:
                self.dead.add(statement)
                reader.emit(statement)
        own = [name for name in self.streams if self.streams[name] is not outer.get(name)]
        self._assign_streams(n for n in own if self._is_read_later(n))
        return reader.block.finished(reader.groups)

    def _is_read_later(self, name: str) -> bool:
        return self.last_read.get(name, 0) > self.now or name in self.above_the_loop

    def _inner(
        self, block: Block, statements: Sequence[Statement], renewed: Sequence[str] = ()
    ) -> tuple[Statement, ...]:
        """An arm or a round. The `renewed` names may have other values each time that it starts."""
        reader = self.reader
        before = reader.block, reader.set_at, reader.of_items, self.streams, self.real
        reader.block, reader.set_at, reader.of_items = (
            block,
            dict(reader.set_at),
            dict(reader.of_items),
        )
        self.streams, self.real = dict(self.streams), set(self.real)
        reader.set_at |= dict.fromkeys(renewed, (block, 0))
        done = self.block(statements)
        # What has been left with an outer block is known there from now on.
        before[1].update({n: at for n, at in reader.set_at.items() if n in at[0].waiting})
        reader.block, reader.set_at, reader.of_items, self.streams, self.real = before
        return done

    def _value(self, expr: Expr, *path: Expr) -> Expr:
        return self.reader.concrete(with_streams(expr, self.streams), path)

    def _statement(self, statement: Statement) -> None:
        reader, value = self.reader, self._value
        reader.at = getattr(statement, "at", reader.at)
        match statement:
            case Assign():
                self._assign(statement)
            case Roll():
                self._throw(replace(statement, dice=value(statement.dice)), statement.type)
            case Deal():
                self._deal(statement)
            case Choose():
                sees = statement.sees and tuple(map(value, statement.sees))
                options, usual = value(statement.options), value(statement.usual)
                reader.emit(
                    replace(statement, options=options, usual=usual, sees=sees), [statement.name]
                )
                self.real.add(statement.name)
            case Play():
                times = value(statement.times) if statement.times else None
                call = statement.call.on([value(given) for given in statement.call.operands])
                self._throw(replace(statement, call=call, times=times), POOL)
            case RollBraces():
                reader.emit(replace(statement, cell=value(statement.cell)), [statement.name])
            case Refuse():
                when = value(statement.when) if statement.when else None
                message = value(statement.message, *filter(None, [when]))
                reader.emit(Refuse(statement.at, when, message))
            case Leave():
                when = value(statement.when) if statement.when else None
                self._assign_streams(self.above_the_loop)
                reader.emit(Leave(statement.at, when))
            case If():
                self._branch(statement)
            case Loop():
                self._loop(statement)
            case Declare() | Do() | Tell() | Return():
                raise AssertionError("the odds ignore these")

    def _assign(self, assign: Assign) -> None:
        reader, name, value = self.reader, assign.name, with_streams(assign.value, self.streams)
        self.streams.pop(name, None)
        is_items = reader.is_lazy(value) and (isinstance(value, Variable) or is_stream(value))
        if is_items and name in self.last_read and name not in reader.pools:
            with suppress(Unplaceable):
                stream = reader.stream(value)
                if reader.is_lazy(stream) and len(parts_of(stream)) <= LARGEST_STREAM:
                    if risk_of_tests(stream) is REFUSES:
                        reader.read(Apply(P.LENGTH, [_present(stream)], WHOLE))
                    self.streams[name] = self._as_it_is_now(stream)
                    return
        self._set(name, reader.concrete(value))

    def _as_it_is_now(self, stream: Expr) -> Expr:
        def frozen(variable: Variable) -> Expr:
            if variable.name not in self.changing:
                return variable
            copy = self.reader.kept(Variable(variable.name, variable.type))
            return Variable(copy.name, variable.type, variable.risk)

        return substituted(stream, frozen)

    def _set(self, name: str, value: Expr) -> None:
        reader, is_change = self.reader, name in self.real and name in self.changing
        reader.emit(Assign(reader.at, name, value, is_change), [name])
        self.real.add(name)
        loop = reader.block.loop
        if loop.item and value.risk is SAFE and name not in self.changing:
            value = with_streams(value, reader.of_items)
            if self._follows_from_the_item(value, loop):
                reader.of_items[name] = value

    def _follows_from_the_item(self, expr: Expr, loop: Block) -> bool:
        set_at, top = self.reader.set_at, (self.reader.top,)
        others = (name for name in expr.reads if name != loop.item)
        return all(set_at.get(name, top)[0].depth < loop.depth for name in others)

    def _assign_streams(self, names: Iterable[str]) -> None:
        for name in [name for name in dict.fromkeys(names) if name in self.streams]:
            self._set(name, self.reader.concrete(self.streams.pop(name)))

    def _throw(self, step: Roll | Deal | Play, type: Type) -> None:
        reader, name = self.reader, step.name
        source = _source_of(name) if name in self.listed else name
        reader.emit(replace(step, name=source), [source, *assigned_by(step)])
        if source in reader.pools:
            reader.fewest[source] = min(_fewest(step), reader.fewest.get(source, _fewest(step)))
        if name in self.listed:
            items = Apply(P.CLOSED, [Variable(source, type)], type)
            reader.emit(reader.groups.read(step.at, name, items), [name])
        self.real.add(name)

    def _deal(self, deal: Deal) -> None:
        """A draw from what an undealt hand has left is dealt together with that."""
        reader, stock = self.reader, with_streams(deal.stock, self.streams)
        number = self._value(deal.number) if deal.number else None
        is_undealt = deal.name in reader.pools or deal.name in self.listed
        if is_undealt and reader.is_lazy(stock) and deal.label not in self.supplied:
            with suppress(Unplaceable):
                stream = reader.stream(stock)
                remembers = any(operands_of(p, F.FIRST, F.LAST, P.COLUMN) for p in parts_of(stream))
                if self._can_join(stream) and not remembers:
                    size = reader.read(Apply(P.LENGTH, [stream], WHOLE))
                    reader.groups.of([*stream.reads, deal.name, _source_of(deal.name)])
                    stock = Apply(P.STOCK, [stream, size], stock.type)
        stock = stock if operands_of(stock, P.STOCK) else reader.concrete(stock)
        self._throw(replace(deal, stock=stock, number=number), deal.type)

    def _can_join(self, stream: Expr) -> bool:
        reader = self.reader
        loops = {reader.set_at[name][0].loop for name in stream.reads if name in reader.pools}
        return loops == {reader.block.loop} and risk_of_tests(stream) is SAFE

    def _branch(self, branch: If) -> None:
        reader, sets = self.reader, _set_in([branch])
        self._assign_streams(sets)
        tests, path = list[Expr | None](), list[Expr]()
        for arm in branch.arms:
            tests.append(holds := self._value(arm.test, *path) if arm.test else None)
            path += [negated(holds)] if holds else []
        bodies = [self._inner(Block(reader.block), arm.body) for arm in branch.arms]
        done = If(branch.at, tuple(map(Arm, tests, bodies)))
        self._close(done, _set_in([done]))

    def _close(self, statement: Statement, sets: Collection[str]) -> None:
        self.reader.emit(statement, sets)
        self.real.update(sets)

    def _loop(self, loop: Loop) -> None:
        reader, sets = self.reader, _set_in(loop.body)
        self._assign_streams(sets)
        times, items = self._value(loop.times) if loop.times else None, None
        block = Block(reader.block, is_round=True)
        if loop.items:
            items = with_streams(loop.items, self.streams)
            if reader.is_lazy(items) and loop.name not in self.last_read:
                times, items = reader.concrete(Apply(P.LENGTH, [items], WHOLE)), None
            elif loop.at in self.plain:
                items = reader.concrete(items)
            else:
                items, block.item = self._walked(items), loop.name
        outer, self.above_the_loop = self.above_the_loop, self.real.intersection(sets)
        body = self._inner(block, loop.body, [loop.name, *sets])
        self.above_the_loop = outer
        if items and (reader.is_lazy(items) or block.turn_reads):
            self._walk(replace(loop, items=items, body=body), block, sets)
        else:
            self._close(replace(loop, times=times, items=items, body=body), sets)

    def _walked(self, items: Expr) -> Expr:
        reader = self.reader
        if reader.is_lazy(items) and is_pool(items.type) and is_stream(items):
            with suppress(Unplaceable):
                if self._can_join(stream := reader.stream(items)):
                    return stream
        return reader.concrete(items)

    def _walk(self, loop: Loop, block: Block, sets: Collection[str]) -> None:
        assert loop.items
        at, reader = loop.at, self.reader
        item = Variable(loop.name, item_of(loop.items.type), RELIES)
        self.walks += 1
        cursor, turn = (Variable(f"{word} {self.walks}", _ANYTHING) for word in ("cursor", TURN))
        live = [statement for statement in all_statements(loop.body) if statement not in self.dead]
        exprs = [
            *(expr for each in live for expr in evaluated_by(each)),
            *block.turn_reads.values(),
        ]
        inside = {*_bound_in(live, exprs), *block.turn_reads, *reader.pools, ALLOWANCE.name}
        views = _views(exprs, item.name, inside - {item.name})
        functions = [Apply(P.ITEMS, [*views], _ANYTHING), *block.turn_reads.values()]
        each = (Apply(P.EACH, [function], function.type, item.name) for function in functions)
        start = Apply(P.WALK, [loop.items, *each], _ANYTHING)
        reader.groups.of(start.reads)
        reader.emit(Assign(at, cursor.name, start))
        reader.emit(Assign(at, turn.name, no_turn := Literal((), _ANYTHING)))
        taking = [
            Assign(at, name, Apply(F.ITEM, [turn, Literal(place, WHOLE)], read.type, risk=RELIES))
            for place, (name, read) in enumerate([(item.name, item), *block.turn_reads.items()], 1)
        ]
        body = (*taking, Assign(at, turn.name, no_turn, True), *loop.body)
        self._close(Loop(at, body, times=cursor, work=loop.work), sets)


def _source_of(pool: str) -> str:
    return f"source of {pool}"


def _set_in(statements: Sequence[Statement]) -> list[str]:
    return [name for statement in all_statements(statements) for name in assigned_by(statement)]


def _bound_in(statements: Sequence[Statement], exprs: Sequence[Expr]) -> Iterator[str]:
    """The names that have no value above these statements: also the items of loops and tests."""
    for statement in statements:
        yield from [statement.name] if isinstance(statement, Loop) else assigned_by(statement)
    for part in parts_of(*exprs):
        if isinstance(part, Apply) and operands_of(part, P.EACH):
            yield part.name


def _present(stream: Expr) -> Expr:
    return Apply(P.CLOSED, [stream], CollectionOf(item_of(stream.type), "list"))


def _fewest(step: Roll | Deal | Play) -> int:
    given = (
        step.dice
        if isinstance(step, Roll)
        else step.number
        if isinstance(step, Deal)
        else step.times
    )
    if given and (sides := operands_of(given, F.SEVERAL)):
        given = sides[0]
    if not isinstance(given, Literal):
        return 0
    return given.value if type(given.value) is int else sum(t.number for t in given.value.terms)


def _views(exprs: Iterable[Expr], item: str, inside: Set[str]) -> Iterator[Expr]:
    """The largest parts that follow from the item alone. Items that agree in them all are one."""
    for expr in exprs:
        if item in expr.reads:
            is_own = inside.isdisjoint(expr.reads)
            if isinstance(expr, Variable):
                yield Variable(item, expr.type)
            elif is_own and expr.risk is SAFE and not operands_of(expr, P.EACH):
                yield expr
            else:
                yield from _views(expr.operands, item, inside)
