"""Answers what an example or a chart asks about its runs, for each case of its loops."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, NamedTuple, Never

from rules_dsl.basics.source import Span
from rules_dsl.chances.budget import Budget
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.evaluate import Frame, Value, evaluator
from rules_dsl.execute.odds.calculation import Calculation
from rules_dsl.execute.odds.outputs import mean
from rules_dsl.execute.odds.program import Program
from rules_dsl.lower.odds import plan_odds
from rules_dsl.lower.statements import Assign, Play
from rules_dsl.model.expressions import Expr, Local, Statistic, locals_in, map_children, walk
from rules_dsl.model.steps import Run
from rules_dsl.model.types import Type
from rules_dsl.runtime import Number, simplest


class Outcomes(NamedTuple):
    """The weight of each tuple of wanted values. `refusal` is why some outcomes are missing."""

    weights: dict[tuple[Any, ...], int]
    denominator: int
    refusal: str = ""

    @property
    def refused(self) -> Fraction:
        return 1 - Fraction(sum(self.weights.values()), self.denominator)


class WasRefused(Exception):
    def __init__(self, outcomes: Outcomes) -> None:
        self.outcomes = outcomes


class _DiceNeeded(Exception):
    pass


class _NoDice(Random):
    def randint(self, a: int, b: int) -> Never:
        raise _DiceNeeded


_NO_DICE = _NoDice(0)
_RNG = "the dice"  # no variable has a space in its name


class Question:
    """Values to find after some runs, given the values of `inputs`.

    The plain engine answers it if no die is left to roll, and the odds otherwise.
    """

    def __init__(
        self,
        bench: "Workbench",
        at: Span,
        inputs: dict[str, Type],
        runs: Sequence[Run],
        wanted: Sequence[Expr],
    ) -> None:
        self.engine, self.calculation = bench.engine, bench.calculation
        self.at, self.inputs = at, inputs
        self._runs, self._wanted = self.engine.lowering.question(inputs, runs, wanted)
        self._program: Program | None = None

    @cached_property
    def _plain(self) -> tuple[list[tuple[str, Value]], list[Value]]:
        runs = [(run.name, _run_plainly(self.engine, run)) for run in self._runs]
        return runs, [evaluator(self.engine, expr) for expr in self._wanted]

    def one_outcome(self, values: Sequence[Any], rng: Random) -> tuple[Any, ...]:
        frame, (runs, wanted) = dict(zip(self.inputs, values, strict=True)), self._plain
        frame[_RNG] = rng
        for name, value in runs:
            frame[name] = value(frame)
        return tuple([value(frame) for value in wanted])

    def outcomes(self, values: Sequence[Any]) -> Outcomes:
        engine, calculation = self.engine, self.calculation
        if self._program is None:
            calculation.budget.spend(1)
            try:
                return Outcomes({self.one_outcome(values, _NO_DICE): 1}, 1)
            except engine.refusals as refusal:
                return Outcomes({}, 1, str(refusal))
            except _DiceNeeded:
                route = plan_odds(engine.plan, self.at, self.inputs, self._runs, self._wanted)
                self._program = Program(engine, route)
        calculation.refusal = ""
        spread = self._program(calculation, dict(zip(self.inputs, values, strict=True)))
        return Outcomes(spread.weights, spread.denominator, calculation.refusal)

    def unrefused(self, values: Sequence[Any]) -> Outcomes:
        outcomes = self.outcomes(values)
        if sum(outcomes.weights.values()) < outcomes.denominator:
            raise WasRefused(outcomes)
        return outcomes


def _run_plainly(engine: Engine, run: Assign | Play) -> Value:
    if isinstance(run, Assign):
        return evaluator(engine, run.value)
    core, arguments = engine.core(run.call.name), [evaluator(engine, e) for e in run.call.operands]
    rolled = {name: evaluator(engine, expr) for name, expr in run.rolled.items()}

    def call(frame: Frame) -> Any:
        given = [argument(frame) for argument in arguments]
        return core(*given, {name: value(frame) for name, value in rolled.items()}, frame[_RNG])

    return call


class Workbench:
    """Makes the questions of one ruleset, which share what has been worked out."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.calculation = engine, Calculation(Budget())

    def question(
        self, at: Span, inputs: dict[str, Type], runs: Sequence[Run], *wanted: Expr
    ) -> Question:
        return Question(self, at, inputs, runs, wanted)


class Line:
    """An `expect` or a `show`. Its `chance` and `average` figures are found first."""

    def __init__(
        self, bench: Workbench, at: Span, inputs: dict[str, Type], runs: Sequence[Run], expr: Expr
    ) -> None:
        self.statistics = [part for part in walk(expr) if isinstance(part, Statistic)]
        self._figures = [
            bench.question(at, inputs, runs, *filter(None, [statistic.operand]))
            for statistic in self.statistics
        ]
        self.inputs = inputs | {f"figure {n}": s.type for n, s in enumerate(self.statistics)}
        self.expr = self._with_figures(expr)
        reads_runs = not set(locals_in(self.expr)) <= set(self.inputs)
        self.runs = runs if reads_runs or not self.statistics else ()
        self.question = bench.question(at, self.inputs, self.runs, self.expr)

    def _with_figures(self, expr: Expr) -> Expr:
        if isinstance(expr, Statistic):
            return Local(f"figure {self.statistics.index(expr)}", expr.type)
        return map_children(expr, self._with_figures)

    def original(self, expr: Expr) -> Expr:
        """A part of `expr` as the author wrote it."""
        if isinstance(expr, Local) and expr.name.startswith("figure "):
            return self.statistics[int(expr.name.split()[1])]
        return map_children(expr, self.original)

    def figures(self, values: Sequence[Any]) -> list[Number]:
        """Raises WasRefused if an outcome is refused, unless the chance of that is all it asks."""
        figures = []
        for statistic, question in zip(self.statistics, self._figures, strict=True):
            if statistic.operand is None:
                figure = 100 * question.outcomes(values).refused
            elif statistic.kind == "chance":
                weights, denominator, _ = question.unrefused(values)
                figure = Fraction(100 * weights.get((True,), 0), denominator)
            else:
                figure = mean({v: w for (v,), w in question.unrefused(values).weights.items()})
            figures.append(simplest(figure))
        return figures
