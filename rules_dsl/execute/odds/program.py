"""Carries the weight of every state along a route, stage by stage.

A state's chance is its whole weight over a common denominator. A refused state simply drops out.
"""

from collections.abc import Sequence
from math import lcm

from rules_dsl.basics.diagnostics import Label
from rules_dsl.chances.budget import TooLarge
from rules_dsl.chances.totals import Spread, joined
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.evaluate import Frame
from rules_dsl.execute.odds.calculation import Calculation
from rules_dsl.execute.odds.ways import Arrivals, Departure, Way, refuse
from rules_dsl.lower.odds import plan_odds
from rules_dsl.lower.odds.moves import OUTER
from rules_dsl.lower.odds.stages import Route, Stage
from rules_dsl.lower.operations import Expr, signature
from rules_dsl.model.types import WHOLE

_FEW_STEPS = 10_000  # are paid for at once, and more as they are taken


class Program:
    """Call it with a frame of the inputs. It keeps no result, so threads may share it."""

    def __init__(self, engine: Engine, route: Route) -> None:
        self.engine, self.route, self.start = engine, route, Way(engine, route.start)
        self._departures: dict[Stage, Departure] = {}

    def __call__(self, calculation: Calculation, frame: Frame) -> Spread:
        try:
            way = self.start.follow(frame)
        except self.engine.refusals as refusal:
            refuse(self.engine, calculation, refusal)
            return Spread({}, 1)
        waiting = {way.stage: [Spread({way.state(frame): 1}, 1)]}
        for stage in self.route.stages:
            if stage not in waiting:
                continue
            try:
                states = joined(waiting.pop(stage))
                calculation.budget.hold(len(states.weights))
                if stage.path is None:
                    return states
                arrivals, denominator = self._advance(calculation, frame, stage, states)
            except TooLarge as excess:
                excess.places = excess.places or self._places(stage)
                raise
            for target, weights in arrivals.items():
                waiting.setdefault(target, []).append(Spread(weights, denominator))
        return Spread({}, 1)

    def _advance(
        self, calculation: Calculation, frame: Frame, stage: Stage, states: Spread
    ) -> tuple[Arrivals, int]:
        if (departure := self._departures.get(stage)) is None:
            departure = self._departures[stage] = Departure(self.engine, stage, program_of)
        budget, arrivals = calculation.budget, Arrivals()
        if len(states.weights) == 1:
            ((state, weight),) = states.weights.items()
            spread = departure.spread(calculation, frame, state)
            denominator = states.denominator * spread.denominator
            if departure.hands_on and weight == 1 and departure.way.stage:
                return {departure.way.stage: spread.weights}, denominator
            budget.spend(len(spread.weights) + 1, denominator)
            departure.leave(calculation, frame, spread, weight, arrivals)
            return arrivals, denominator
        budget.spend(len(states.weights))
        spreads = [departure.spread(calculation, frame, state) for state in states.weights]
        shared = lcm(*{spread.denominator for spread in spreads})
        denominator, steps = states.denominator * shared, sum(len(s.weights) for s in spreads)
        (budget.spend if steps <= _FEW_STEPS else budget.afford)(steps, denominator)
        for (state, weight), spread in zip(states.weights.items(), spreads, strict=True):
            frame.update(zip(stage.held, state, strict=True))
            departure.leave(
                calculation, frame, spread, weight * (shared // spread.denominator), arrivals
            )
            if steps > _FEW_STEPS:
                budget.spend(len(spread.weights), denominator)
                budget.hold(max(map(len, arrivals.values()), default=0))
        return arrivals, denominator

    def _places(self, stage: Stage) -> list[Label]:
        """The step to blame comes first."""
        unasked = self.route.unasked
        cause = next(
            (unasked[name] for name in (*stage.drawn, *stage.held) if name in unasked), None
        )
        if cause is None or cause == stage.at:
            return [Label(stage.at, "the limit is reached here")]
        because = "this step can refuse the call, so it counts in every question"
        return [Label(cause, because), Label(stage.at, "the limit is reached here")]


def program_of(
    engine: Engine, name: str, wanted: Sequence[Expr], supplied: Sequence[str]
) -> Program:
    """The program for some values of a function, with these of its rolls supplied."""
    key = name, *map(signature, wanted), frozenset(supplied)
    if (program := engine.programs.get(key)) is None:
        function = engine.plan.functions[name]
        inputs = {given.name: given.type for given in function.parameters}
        inputs |= {read: WHOLE for expr in wanted for read in expr.reads if read.startswith(OUTER)}
        route = plan_odds(engine.plan, function.at, inputs, function.body, wanted, supplied)
        program = engine.programs[key] = Program(engine, route)
    assert isinstance(program, Program)
    return program
