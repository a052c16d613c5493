"""Explores a whole program into one chain, with its loops and the rules that it calls.

Batches of play go through the control-flow graph. A state is made at the head of each loop, and
before a second draw. The chain ends with the program, or with an outermost loop that has tallies:
those are rewards, and play goes on in another chain once their totals are known.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from rules_dsl.execute.evaluate import Frame, Value
from rules_dsl.lower.operations import Expr
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.decimals.arrays import Index
from rules_dsl.odds.decimals.batch import FATE, Batch, BulkEvaluator, Column, joined
from rules_dsl.odds.decimals.chain import REFUSED, START, SparseChain
from rules_dsl.odds.decimals.draws import bulk_drawing
from rules_dsl.odds.decimals.earnings import EARNED, OWED, Earnings, UnfollowedTally
from rules_dsl.odds.decimals.liveness import Liveness
from rules_dsl.odds.decimals.numbering import DROPPED, NONE, YES, ZERO
from rules_dsl.odds.decimals.scopes import CALLER, EVERYWHERE, Point, Scope
from rules_dsl.odds.decimals.states import Node, StateSpace
from rules_dsl.odds.decimals.templates import Recorder, by_template
from rules_dsl.odds.draws import Callee, callee_of
from rules_dsl.odds.explore.transitions import Drawing, step_of
from rules_dsl.odds.plan.instructions import GAIN, TURN, Fork, Instruction, Reward
from rules_dsl.odds.plan.stages import Block, LoopBody, Stage, copied_by
from rules_dsl.odds.program import Program, program_of
from rules_dsl.odds.short_loops import clock_of, next_turns
from rules_dsl.odds.tails import exact

MOST_DRAWS = 3  # that rows make in a row where a state would merge none of them
_STEPS_PER_BATCH = 1000  # which ends a chain that has few states at a time, and no end
_NEXT_TURN, _GOES_ON, _SCRATCH = "the next turn", "whether it goes on", ""


class Explorer:
    """With `exact`, its chances are fractions."""

    def __init__(self, calculation: Calculation, exact: bool = False) -> None:
        self.calculation, self.evaluator = calculation, BulkEvaluator(calculation, exact)
        self.space, self._live = StateSpace(self.evaluator), Liveness()
        self.scopes: dict[tuple[Scope | None, Stage | None], Scope] = {}
        self._earnings = Earnings()
        self._into: StateSpace | Recorder = self.space
        self._read: dict[tuple[Scope, Stage], set[str]] = {}
        self._closures: dict[object, Any] = {}

    def begin(self, program: Program, frame: Frame) -> None:
        self.scopes[None, None] = scope = Scope(program)
        self.calculation.may_outgrow |= program.graph.drops_growth
        known: dict[str, Column] = {n: self.evaluator.values.number(v) for n, v in frame.items()}
        start = Batch(np.full(1, START, Index), np.ones(1, self.evaluator.chance), known)
        self._follow(start, scope, program.graph.start)

    def go_on(self, batch: Batch, point: Point) -> None:
        """Leaves the loop in which a chain has ended."""
        assert point.scope.parent and point.scope.stage
        self._after(batch, point.scope.parent, point.scope.stage)

    def finished(self) -> tuple[SparseChain, list[Node]]:
        """The chain of all that has been begun, and its ends. What is begun next is another."""
        for (scope, stage), batch in self.space.unexplored():
            self.calculation.budget.spend(_STEPS_PER_BATCH)
            if scope.loop and stage is scope.loop.stages[0]:
                self._play_round(batch, scope, scope.loop)
            else:
                self._first_draw(batch, scope, stage)
        space = self.space
        self.space = self._into = StateSpace(self.evaluator)
        self.calculation.may_outgrow |= self.evaluator.values.has_large_ones
        nodes = [node for node in space.nodes.values() if node not in space.ends]
        heads = [
            n for n in nodes if (loop := n.point.scope.loop) and n.point.stage is loop.stages[0]
        ]
        lineages = {node: node.point.scope.lineages([*node.known, *node.names]) for node in nodes}
        chain = space.chain(heads, lineages)
        chain.rewards = {kind: self._rewards(own) for kind, own in chain.rewards.items()}
        return chain, space.ends

    def _rewards(self, amounts: dict[Hashable, Any]) -> dict[Hashable, Any]:
        return self._earnings.by_tally(amounts)

    def _follow(self, batch: Batch, scope: Scope, block: Block) -> None:
        batch = batch.holding(batch.only(self._live.before(block) | scope.kept))
        batch = self._run(batch, scope, block.instructions)
        for test, branch in block.branches:
            part, batch = self._split(batch, scope, test, self._live.before(branch) | scope.kept)
            if len(part):
                self._follow(part, scope, branch)
        if (stage := block.stage) and len(batch):
            variables = batch.only(self._live.at(stage) | scope.kept)
            handed = [batch.variables.get(name, NONE) for name in block.arguments]
            self._arrive(
                batch.holding(variables | dict(zip(stage.live, handed, strict=True))), scope, stage
            )

    def _run(self, batch: Batch, scope: Scope, instructions: Iterable[Instruction]) -> Batch:
        for instr in instructions:
            if not len(batch):
                break
            if isinstance(instr, Fork):
                batch = self._forked(batch, scope, instr)
            elif isinstance(instr, Reward) and (scope.rewards or instr.tally == GAIN):
                batch = self._earned(batch, scope, instr)
            elif (original := copied_by(instr)) and original in batch.variables:
                batch = batch.holding(batch.variables | {instr.sets[0]: batch.variables[original]})
            else:
                name, value = self._closure(
                    (scope, instr), partial(step_of, scope.program.evaluator, instr)
                )
                batch = self._set(
                    batch, scope, name, value, (*instr.reads, *[name] * isinstance(instr, Reward))
                )
        return batch

    def _forked(self, batch: Batch, scope: Scope, fork: Fork) -> Batch:
        kept, arms = self._live.after[fork] | scope.kept, []
        batch = batch.holding(batch.only(kept.union(fork.reads)))
        for test, arm in fork.arms:
            part, batch = self._split(batch, scope, test)
            arms.append((part := self._run(part, scope, arm)).holding(part.only(kept)))
        return joined([arm for arm in arms if len(arm)] or arms[:1])

    def _earned(self, batch: Batch, scope: Scope, reward: Reward) -> Batch:
        account, amount = scope.account(reward.tally), reward.amount
        for name, make in (OWED, self._earnings.paying), (EARNED, self._earnings.earning):
            if name is EARNED or amount in scope.program.graph.tails:
                value = self._closure((scope, reward, name), partial(make, account, amount))
                batch = self._set(batch, scope, name, value, (name, amount))
        return batch

    def _closure(self, key: object, make: Callable[[], Any]) -> Any:
        if key not in self._closures:
            self._closures[key] = make()
        return self._closures[key]

    def _set(
        self, batch: Batch, scope: Scope, name: str, value: Value, reads: Iterable[str]
    ) -> Batch:
        """The rows that are not refused, with this variable."""
        self.calculation.sites = scope.sites
        column, can_drop = self.evaluator.value(batch, value, reads)
        batch = batch.holding(batch.variables | {name: column})
        if can_drop and (is_dropped := batch.spread(column) == DROPPED).any():
            self._into.connect(batch.taken(np.flatnonzero(is_dropped), ()), REFUSED)
            return batch.taken(np.flatnonzero(~is_dropped))
        return batch

    def _evaluated(self, batch: Batch, scope: Scope, name: str, expr: Expr) -> Batch:
        value = self._closure(
            (scope, id(expr)), lambda: (expr, scope.program.evaluator.compile(expr))
        )
        return self._set(batch, scope, name, value[1], expr.reads)

    def _split(
        self, batch: Batch, scope: Scope, test: Expr | None, names: frozenset[str] | None = None
    ) -> tuple[Batch, Batch]:
        """The rows where the test holds, with the variables of these names, and the other rows."""
        if test and len(batch):
            batch = self._evaluated(batch, scope, _SCRATCH, test)
            return _parted(batch, batch.variables.pop(_SCRATCH), names)
        return _parted(batch, YES)

    def _arrive(self, batch: Batch, scope: Scope, stage: Stage) -> None:
        if stage.block is None:
            self._end(batch, scope, stage)
        elif stage.loop:
            self._enter_loop(batch, scope, stage, stage.loop)
        elif not stage.draw:
            self._follow(batch, scope, stage.block)
        elif not batch.draws:
            self._first_draw(batch, scope, stage)
        elif (scope, stage) in self.space.unmerging and batch.draws < MOST_DRAWS:
            self._draw(batch.merged(), scope, stage)
        else:
            self._rest(batch.merged(), scope, stage)

    def _first_draw(self, batch: Batch, scope: Scope, stage: Stage) -> None:
        def follow(template: Batch, recorder: Recorder) -> None:
            self._into, self.evaluator.has_placeholders = recorder, True
            try:
                self._draw(template, scope, stage)
            finally:
                self._into, self.evaluator.has_placeholders = self.space, False

        read = self._read.setdefault((scope, stage), {*self._looks_at(stage), *EVERYWHERE})
        if self._into is not self.space or not by_template(batch, read, follow, self.space):
            self._draw(batch, scope, stage)

    def _looks_at(self, stage: Stage) -> Iterable[str]:
        return stage.looks_at

    def _rest(self, batch: Batch, scope: Scope, stage: Stage, is_end: bool = False) -> None:
        """Makes states of the rows. What dice may change is a column, so that they merge."""
        varying = {*stage.live, *([scope.clock, *scope.loop.repeat.tallies] if scope.loop else [])}
        variables = {n: batch.spread(c) if n in varying else c for n, c in batch.variables.items()}
        self._into.enter(batch.holding(variables), Point(scope, stage), is_end)

    def _draw(self, batch: Batch, scope: Scope, stage: Stage) -> None:
        assert stage.draw and stage.block
        program, draw = scope.program, stage.draw
        # In a loop, a called rule without rounds of its own is best worked out once, exactly.
        if (draw.is_fence or not scope.loops) and "" not in draw.supply:
            find = partial(callee_of, program.evaluator, draw, program_of, program.detail)
            if callee := self._closure(draw, find):
                self._call(batch, scope, stage, callee)
                return
        known = frozenset(
            name for name, own in batch.variables.items() if isinstance(own, int) and own >= 0
        )
        drawing, reads = self._closure(
            (scope, stage, known), partial(bulk_drawing, program, stage, known)
        )
        kept = self._live.before(stage.block) | scope.kept
        for part in self._outcomes(batch, scope, drawing, reads, stage.drawn, kept):
            self._follow(part, scope, stage.block)

    def _outcomes(
        self,
        batch: Batch,
        scope: Scope,
        drawing: Drawing,
        reads: Iterable[str],
        sets: Sequence[str],
        kept: frozenset[str],
    ) -> Iterable[Batch]:
        """The rows after a draw, less those that are refused or never end."""
        self.calculation.sites = scope.sites
        for part in self.evaluator.drawn(batch, drawing, reads, sets, kept):
            fates = part.variables.pop(FATE, START)
            if len(lost := np.flatnonzero(fates != START)):
                self._into.connect(part.taken(lost, ()), part.spread(fates)[lost])
                part = part.taken(np.flatnonzero(fates == START))
            if len(part):
                yield part

    def _within(self, scope: Scope, stage: Stage, program: Program, kept: Iterable[str]) -> Scope:
        if (scope, stage) not in self.scopes:
            self.scopes[scope, stage] = Scope(program, scope, stage, kept)
        return self.scopes[scope, stage]

    def _call(self, batch: Batch, scope: Scope, stage: Stage, callee: Callee) -> None:
        for name, argument in zip(callee.names, callee.arguments, strict=True):
            if len(batch):
                batch = self._evaluated(batch, scope, f"argument {name}", argument)
        if not len(batch):
            return
        outer = {CALLER + name: name for name in (self._live.past(stage) | scope.kept) - EVERYWHERE}
        inner = self._within(scope, stage, callee.program, outer)
        names = (
            outer
            | {name: f"argument {name}" for name in callee.names}
            | {name: name for name in EVERYWHERE}
        )
        variables = {
            new: batch.variables[old] for new, old in names.items() if old in batch.variables
        }
        self.calculation.may_outgrow |= inner.program.graph.drops_growth
        self._follow(batch.holding(variables), inner, inner.program.graph.start)

    def _enter_loop(self, batch: Batch, scope: Scope, stage: Stage, loop: LoopBody) -> None:
        repeat, head = loop.repeat, loop.stages[0]
        kept = self._live.past(stage) | scope.kept | {*loop.invariants}
        inner = self._within(scope, stage, scope.program, kept)
        own: dict[str, Column] = {} if inner.rewards else dict.fromkeys(repeat.tallies, ZERO)
        if times := repeat.times:
            clock = self._closure(repeat, lambda: lambda frame: clock_of(exact(frame[times])))
            batch = self._set(batch, scope, inner.clock, clock, [times])
            own[inner.clock] = batch.variables[inner.clock]
        inner.kept |= own.keys()
        first = [batch.variables.get(name, NONE) for name in loop.entry]
        if len(batch):
            variables = batch.only(kept) | own | dict(zip(head.live, first, strict=True))
            self._rest(batch.holding(variables), inner, head)

    def _play_round(self, batch: Batch, scope: Scope, loop: LoopBody) -> None:
        head, repeat = loop.stages[0], loop.repeat
        assert head.block
        if not repeat.times:
            self._follow(batch, scope, head.block)
            return
        clock, turn = scope.clock, next((name for name in head.live if name.startswith(TURN)), "")
        drawing = self._closure(
            clock, lambda: lambda calculation, frame: next_turns(frame[clock], calculation)
        )
        sets = _GOES_ON, _NEXT_TURN, clock
        for part in self._outcomes(
            batch, scope, drawing, [clock], sets, scope.kept.union(head.live, sets)
        ):
            playing, done = _parted(part, part.variables[_GOES_ON])
            if len(playing):
                variables = playing.variables | (
                    {turn: playing.variables[_NEXT_TURN]} if turn else {}
                )
                self._follow(playing.holding(variables), scope, head.block)
            if len(done):
                results = {name: done.variables[last] for name, last in repeat.results.items()}
                self._end(done.holding(done.only(scope.kept) | results), scope, loop.stages[-1])

    def _end(self, batch: Batch, scope: Scope, stage: Stage) -> None:
        """At the end of a round, of a loop, of a called rule or of the whole program."""
        for name in batch.only(scope.program.graph.tails) if scope.loop else ():
            check = self._closure(("check", name), partial(self._earnings.checking, name))
            self.evaluator.value(batch, check, (name, OWED))
        if (
            (loop := scope.loop)
            and not scope.loops[1:]
            and np.any(batch.variables.pop(OWED, NONE) != NONE)
        ):
            raise UnfollowedTally
        if loop and stage is loop.stages[-2]:
            self._rest(batch, scope, loop.stages[0])
        elif scope.parent is None or scope.stage is None or (scope.rewards and not scope.loops[1:]):
            self._rest(batch, scope, stage, is_end=True)
        elif loop:
            for name, tally in scope.rewards.items():
                account, earnings = scope.account(name), self._earnings
                token = self._closure(("token", account), partial(earnings.token, account, tally))
                batch = self._set(
                    batch,
                    scope,
                    OWED,
                    self._closure(account, partial(earnings.owing, account)),
                    [OWED],
                )
                batch.variables[name] = self.evaluator.values.number(token)
            self._after(batch, scope.parent, scope.stage)
        else:
            variables = {n.removeprefix(CALLER): c for n, c in batch.only(scope.kept).items()}
            results = map(batch.variables.__getitem__, stage.live)
            variables |= zip(scope.stage.drawn, results, strict=True)
            self._after(batch.holding(variables), scope.parent, scope.stage)

    def _after(self, batch: Batch, scope: Scope, stage: Stage) -> None:
        assert stage.block
        self._follow(batch, scope, stage.block)


def _parted(
    batch: Batch, flags: Column, names: frozenset[str] | None = None
) -> tuple[Batch, Batch]:
    holds = np.equal(flags, YES)
    if holds.all() or not holds.any():
        nothing = batch.taken(np.zeros(0, Index), ())
        return (batch, nothing) if holds.all() else (nothing, batch)
    return batch.taken(np.flatnonzero(holds), names), batch.taken(np.flatnonzero(~holds))
