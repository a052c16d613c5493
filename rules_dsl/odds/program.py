"""Streams a distribution of states through an acyclic control-flow graph, stage by stage.

No chain is kept, since no stage is visited twice. A loop is one draw, which `loops.py` solves. A
state's chance is its weight over a common denominator, and a refused state drops out.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from math import lcm
from typing import Any

from rules_dsl.basics.diagnostics import Label
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.evaluate import Frame
from rules_dsl.lower.operations import ALLOWANCE, Expr, Variable, signature
from rules_dsl.lower.statements import Play
from rules_dsl.model.ruleset import TOTAL
from rules_dsl.model.types import POOL, WHOLE, Type
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.draws import Detail, drawing_of
from rules_dsl.odds.explore.evaluator import PlanEvaluator
from rules_dsl.odds.explore.transitions import (
    Arrivals,
    CompiledBlock,
    State,
    TransitionFunction,
    getter_of,
)
from rules_dsl.odds.loops import Entry, LoopOdds
from rules_dsl.odds.plan import plan_odds
from rules_dsl.odds.plan.instructions import OUTER, Draw, Instruction
from rules_dsl.odds.plan.likeness import Likeness
from rules_dsl.odds.plan.stages import ControlFlowGraph, Stage
from rules_dsl.odds.tails import Undecided
from rules_dsl.probability.budget import TooLarge
from rules_dsl.probability.totals import Distribution, added, joined
from rules_dsl.runtime import Number

_FAIR_TRIAL = 100  # states, whose draws tell what those of the others will cost
UNASKED = "this step can refuse the call, so it counts in every question"
_FEW_STEPS = 10_000  # are paid for at once, and more as they are taken


class Program:
    """Maps a frame of inputs to a distribution. It keeps no result, so threads may share it."""

    def __init__(self, engine: Engine, graph: ControlFlowGraph, detail: Detail) -> None:
        self.detail = detail._replace(order=True) if graph.reads_order else detail
        self.graph, self.evaluator = (
            graph,
            PlanEvaluator(engine, graph.tails, graph.pools, detail.alike or ()),
        )
        self.start = CompiledBlock(self.evaluator, graph.start)
        self._transitions: dict[Stage, TransitionFunction] = {}

    def _transition(self, stage: Stage) -> TransitionFunction:
        if stage not in self._transitions:
            self._transitions[stage] = _transition(self.evaluator, self.detail, (), stage)
        return self._transitions[stage]

    def __call__(self, calculation: Calculation, frame: Frame) -> Distribution:
        frame[ALLOWANCE.name] = calculation.note_call
        calculation.may_outgrow |= self.graph.drops_growth
        try:
            start = self.start.follow(frame)
        except calculation.drops as cause:
            calculation.drop(cause)
            return Distribution({}, 1)
        if (first := start.stage) and first.block and first.block.stage is self.graph.stages[-1]:
            transition = self._transition(first)
            if transition.hands_on:
                return self._only_draw(calculation, frame, transition)
        waiting = {first: [Distribution({start.state(frame): 1}, 1)]}
        endless: Number = 0
        for stage in self.graph.stages:
            if stage not in waiting:
                continue
            try:
                states = joined(waiting.pop(stage))
                calculation.budget.hold(len(states.weights))
                if stage.block is None:
                    return states._replace(endless=endless) if endless else states
                arrivals, denominator, stuck = self._advance(calculation, frame, stage, states)
            except TooLarge as excess:
                excess.places = excess.places or self._places(stage)
                raise
            if calculation.demands:  # the pass is void
                break
            if stuck:
                endless += stuck
            for target, weights in arrivals.items():
                waiting.setdefault(target, []).append(Distribution(weights, denominator))
        return Distribution({}, 1, endless)

    def _only_draw(
        self, calculation: Calculation, frame: Frame, transition: TransitionFunction
    ) -> Distribution:
        """The fast path for a graph that is one draw, as most questions and called rules are."""
        try:
            distribution = transition.distribution(calculation, frame)
            calculation.budget.spend(len(distribution.weights) + 2, distribution.denominator)
        except TooLarge as excess:
            excess.places = excess.places or self._places(transition.stage)
            raise
        if not transition.is_total:
            return distribution
        weights, denominator, _ = distribution
        return Distribution({(total,): weight for total, weight in weights.items()}, denominator)

    def _advance(
        self, calculation: Calculation, frame: Frame, stage: Stage, states: Distribution
    ) -> tuple[Arrivals, int, Number]:
        """Where the states arrive, the denominator of their weights, and the chance of no end."""
        transition, budget, arrivals = self._transition(stage), calculation.budget, Arrivals()
        if transition.sign and stage.block and stage.block.stage:
            totals = _summed(calculation, frame, transition, states)
            return {stage.block.stage: totals.weights}, totals.denominator, 0
        budget.spend(len(states.weights))
        if not transition.draws:
            budget.spend(len(states.weights), states.denominator)
            transition.leave(calculation, frame, states.weights, 1, arrivals)
            return arrivals, states.denominator, 0
        drawn = _drawn(calculation, frame, transition, states.weights)
        shared = lcm(*{each.denominator for _, _, each in drawn})
        denominator = states.denominator * shared
        endless: Number = 0
        steps = sum([len(each.weights) for _, _, each in drawn])
        (budget.spend if steps <= _FEW_STEPS else budget.afford)(steps, denominator)
        for state, weight, each in drawn:
            if each.endless:
                endless += each.endless * Fraction(weight, states.denominator)
            frame.update(zip(stage.live, state, strict=True))
            scale = shared // each.denominator
            transition.leave(calculation, frame, each.weights, weight * scale, arrivals)
            if steps > _FEW_STEPS:
                budget.spend(len(each.weights), denominator)
                budget.hold(max(map(len, arrivals.values()), default=0))
        return arrivals, denominator, endless

    def _places(self, stage: Stage) -> list[Label]:
        """The steps to name in a limit error, the cause first."""
        unasked = self.graph.unasked
        cause = next(
            (unasked[name] for name in (*stage.drawn, *stage.live) if name in unasked), None
        )
        if cause is None or cause == stage.at:
            return [Label(stage.at, "the limit is reached here")]
        return [Label(cause, UNASKED), Label(stage.at, "the limit is reached here")]


def _transition(
    evaluator: PlanEvaluator, detail: Detail, tallies: Sequence[str], stage: Stage
) -> TransitionFunction:
    if stage.loop is None:
        return TransitionFunction(
            evaluator, stage, drawing_of(evaluator, stage, program_of, detail), tallies
        )
    inside = cache(partial(_transition, evaluator, detail, stage.loop.repeat.tallies))
    return TransitionFunction(evaluator, stage, LoopOdds(stage.loop, inside), tallies)


def _drawn(
    calculation: Calculation,
    frame: Frame,
    transition: TransitionFunction,
    states: Mapping[State, int],
) -> list[tuple[State, int, Distribution]]:
    """Each state with its weight and the distribution of its draw.

    A loop can take many states at once, if they differ in nothing that is needed after it.
    """
    stage, loop = transition.stage, transition.draw
    if isinstance(loop, LoopOdds) and stage.block and len(states) > 1:
        later = getter_of([n for n, name in enumerate(stage.live) if name in stage.block.needs])
        groups: dict[State, tuple[State, Counter[Entry]]] = {}
        for state, weight in states.items():
            frame.update(zip(stage.live, state, strict=True))
            try:
                entry = loop.entry(frame)
            except Undecided as cause:
                calculation.drop(cause)
                continue
            groups.setdefault(later(state), (state, Counter()))[1][entry] += weight
        if len(groups) < len({entry for _, entries in groups.values() for entry in entries}):
            return [
                (state, 1, loop.distribution(calculation, frame, entries))
                for state, entries in groups.values()
            ]
    if stage.draw and set(stage.live).isdisjoint(stage.looks_at):
        distribution = transition.distribution(calculation, frame)
        return [(state, weight, distribution) for state, weight in states.items()]
    drawn = []
    for state, weight in states.items():
        frame.update(zip(stage.live, state, strict=True))
        drawn.append((state, weight, transition.distribution(calculation, frame)))
        if len(drawn) == _FAIR_TRIAL:
            calculation.budget.foresee(len(states) * min(len(each[2].weights) for each in drawn))
    return drawn


def _summed(
    calculation: Calculation, frame: Frame, transition: TransitionFunction, states: Distribution
) -> Distribution:
    """Convolves, for a stage that only adds a roll to its one live number, or subtracts it."""
    rolled, sign = transition.distribution(calculation, frame), transition.sign
    live = Distribution(
        {total: weight for (total,), weight in states.weights.items()}, states.denominator
    )
    signed = Distribution(
        {sign * n: weight for n, weight in rolled.weights.items()}, rolled.denominator
    )
    weights, denominator, _ = added(live, signed, calculation.budget)
    return Distribution({(total,): weight for total, weight in weights.items()}, denominator)


def program_of(
    engine: Engine,
    name: str,
    wanted: Sequence[Expr],
    supplied: Sequence[str],
    detail: Detail,
    tails: Sequence[str] = (),
) -> Program:
    """The program for some values of a function, with these of its rolls supplied."""
    key = name, *map(signature, wanted), frozenset(supplied), detail, *tails
    if (program := engine.programs.get(key)) is None:
        graph = _graph_of(engine, name, wanted, supplied, detail.order, tails)
        if detail.alike is None:
            rolls = engine.plan.functions[name].rolls
            told = [*(expr.type for expr in wanted), *(rolls[roll] for roll in supplied)]
            detail = detail._replace(alike=alike_in(engine, graph, told))
        program = engine.programs[key] = Program(engine, graph, detail)
    assert isinstance(program, Program)
    return program


def _graph_of(
    engine: Engine,
    name: str,
    wanted: Sequence[Expr],
    supplied: Sequence[str],
    in_order: bool = False,
    tails: Sequence[str] = (),
) -> ControlFlowGraph:
    key = name, *map(signature, wanted), frozenset(supplied), in_order, *tails
    if (graph := engine.programs.get(key)) is None:
        function = engine.plan.functions[name]
        inputs = {given.name: given.type for given in function.parameters}
        inputs |= {read: WHOLE for expr in wanted for read in expr.reads if read.startswith(OUTER)}
        graph = engine.programs[key] = plan_odds(
            engine.plan, function.at, inputs, function.body, wanted, supplied, tails, in_order
        )
    assert isinstance(graph, ControlFlowGraph)
    return graph


def alike_in(
    engine: Engine, graph: ControlFlowGraph, told: Sequence[Type]
) -> frozenset[tuple[Any, Any]]:
    """The `alike` of a question with this graph, which tells the values of some types apart."""
    if not engine.plan.dealt_sets:
        return frozenset()
    seen: set[int] = set()

    def instructions_of(draw: Draw, play: Play) -> Sequence[Instruction]:
        wanted = [Variable(TOTAL, WHOLE)] if play.times else list(draw.asked.values())
        called = _graph_of(engine, play.call.name, wanted, [roll for roll in draw.supply if roll])
        is_new = id(called) not in seen
        seen.add(id(called))
        return called.instructions if is_new else ()

    likeness = Likeness(engine.lowering, instructions_of, told)
    likeness.see(graph.instructions)
    pairs = (pair for name in engine.plan.dealt_sets for pair in likeness.alike(name))
    return frozenset(engine.from_model(pair, POOL) for pair in pairs)
