"""Answers what an example or a chart asks about its runs, for each case of its loops."""

from collections import deque
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, partial
from math import inf
from random import Random
from typing import Any, NamedTuple, Never

from rules_dsl.basics.source import Span
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.evaluate import Evaluator, Frame, Value
from rules_dsl.lower.operations import Apply, Primitive, Variable
from rules_dsl.lower.operations import Expr as PlanExpr
from rules_dsl.lower.statements import Assign, Play
from rules_dsl.model import functions as F
from rules_dsl.model.expressions import (
    Const,
    Expr,
    Local,
    Op,
    Statistic,
    known,
    locals_in,
    map_children,
    operands_of,
    walk,
)
from rules_dsl.model.steps import Run
from rules_dsl.model.types import NONE, WHOLE, CollectionOf, Type, holds_rolled_text, maybe
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.draws import Detail
from rules_dsl.odds.plan import plan_odds
from rules_dsl.odds.plan.translate import left_of
from rules_dsl.odds.program import Program, alike_in
from rules_dsl.odds.tails import exact
from rules_dsl.probability.budget import Budget
from rules_dsl.probability.totals import Distribution
from rules_dsl.questions.afterwards import Afterwards, OnlyCall, only_call, only_output
from rules_dsl.questions.statistics import demands_of, deviation, mean, median
from rules_dsl.runtime import simplest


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


class NeverHolds(Exception):
    """No outcome meets the `given` of a statistic."""


_TRIALS = 5
_RNG = "the dice"  # no variable has a space in its name


class _DiceNeeded(Exception):
    pass


class _NoDice(Random):
    def randint(self, a: int, b: int) -> Never:
        raise _DiceNeeded


_NO_DICE = _NoDice(0)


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
        self._program: Program | OnlyCall | None = None
        self._of_a_call = only_call(self._runs, self._wanted)
        self._detail = Detail(text=_longest_tested(wanted))

    @cached_property
    def _plain(self) -> tuple[list[tuple[str, Value]], list[Value]]:
        runs = [(run.name, _run_plainly(self.engine, run)) for run in self._runs]
        return runs, [Evaluator(self.engine).compile(expr) for expr in self._wanted]

    def one_outcome(self, values: Sequence[Any], rng: Random) -> tuple[Any, ...]:
        frame, (runs, wanted) = dict(zip(self.inputs, values, strict=True)), self._plain
        frame[_RNG] = rng
        for name, value in runs:
            frame[name] = value(frame)
        return tuple([value(frame) for value in wanted])

    def outcomes(
        self, values: Sequence[Any], statistic: str = "", then: Afterwards | None = None
    ) -> Outcomes:
        """The distribution of the wanted values. It holds such tails as a `statistic` can use."""
        engine, calculation = self.engine, self.calculation
        if self._program is None and self._of_a_call and not engine.has_loops:
            self._program = OnlyCall(engine, *self._of_a_call)
        if self._program is None:
            calculation.budget.spend(1)
            try:
                with calculation.charging:
                    outcome = self.one_outcome(values, _NO_DICE)
                    return Outcomes({then.of(values, False)(*outcome) if then else outcome: 1}, 1)
            except engine.refusals as refusal:
                return Outcomes({}, 1, str(refusal))
            except _DiceNeeded:
                call = self._of_a_call
                self._program = OnlyCall(engine, *call) if call else self._planned(self._wanted)
        distribution = self._distribution(self._program, values, statistic, then)
        return Outcomes(
            distribution.weights, distribution.denominator, calculation.reason_in(distribution)
        )

    def _planned(self, wanted: Sequence[PlanExpr]) -> Program:
        graph = plan_odds(self.engine.plan, self.at, self.inputs, self._runs, wanted)
        alike = alike_in(self.engine, graph, [expr.type for expr in wanted])
        return Program(self.engine, graph, self._detail._replace(alike=alike))

    def _distribution(
        self,
        program: Program | OnlyCall,
        values: Sequence[Any],
        statistic: str = "",
        then: Afterwards | None = None,
    ) -> Distribution:
        def work() -> Distribution:
            distribution = program(self.calculation, dict(zip(self.inputs, values, strict=True)))
            if then:
                distribution = then.mapped(distribution, values, bool(program.graph.tails))
            if program.graph.tails and not statistic:
                exact(tuple(distribution.weights))
            elif program.graph.tails:
                for demand in demands_of(statistic, _where_given(distribution.weights)):
                    calculation.demand(demand)
            return distribution

        calculation = self.calculation
        if self.engine.has_loops:
            calculation.list_nothing()
            if statistic == "deviation":
                calculation.find_variances()
        distribution = calculation.settle(work)
        if calculation.sites.used or calculation.may_outgrow:
            calls = calculation.sites.all()  # each run has limits of its own
            calculation.require_room(calls, partial(self.one_outcome, values), distribution)
        return distribution

    def unrefused(
        self, values: Sequence[Any], statistic: str = "", then: Afterwards | None = None
    ) -> Outcomes:
        outcomes = self.outcomes(values, statistic, then)
        if sum(outcomes.weights.values()) < outcomes.denominator:
            raise WasRefused(outcomes)
        return outcomes

    def fewest_left(self, values: Sequence[Any], roll: str) -> int:
        """The fewest of the last run's supplied throws for this roll that can stay unused."""
        name, left = self._runs[-1].name, 0
        for rng in (_NO_DICE, *map(Random, range(_TRIALS))):
            frame: Frame = {**dict(zip(self.inputs, values, strict=True)), _RNG: rng}
            needs_dice = rng is not _NO_DICE
            try:
                for run, value in self._plain[0]:
                    frame[run] = value(frame)
            except _DiceNeeded:
                needs_dice = True
            except self.engine.refusals:
                pass
            if (throws := frame.get(left_of(name, roll))) is not None:
                left = len(throws)
                if not left:
                    return 0
            if not needs_dice:
                return left
        length = Apply(
            Primitive.LENGTH, [Variable(left_of(name, roll), CollectionOf(WHOLE))], WHOLE
        )
        weights = self._distribution(self._planned([length]), values).weights
        return min((number for (number,) in weights), default=left)


def _run_plainly(engine: Engine, run: Assign | Play) -> Value:
    if isinstance(run, Assign):
        return Evaluator(engine).compile(run.value)
    function, core = engine.plan.functions[run.call.name], engine.core(run.call.name)
    arguments = [
        Evaluator(engine).compile(e) for e in run.call.operands[: len(function.parameters)]
    ]
    rolled = {name: Evaluator(engine).compile(expr) for name, expr in run.rolled.items()}

    repeated = function.repeated.intersection(rolled)

    def call(frame: Frame) -> Any:
        given = [argument(frame) for argument in arguments]
        throws = {name: value(frame) for name, value in rolled.items()}
        for name in repeated:
            throws[name] = frame[left_of(run.name, name)] = deque(throws[name])
        if not function.counts:
            return core(*given, throws, frame[_RNG])
        with engine.helper("_Allowance")() as allowance:
            return core(*given, allowance, throws, frame[_RNG])

    return call


def _longest_tested(wanted: Sequence[Expr]) -> float | None:
    """How long a text can be that rolled text is compared with, if it is compared at all."""
    lengths: list[float] = []
    for part in (part for expr in wanted for part in walk(expr)):
        if operands_of(part, F.DISTINCT) and holds_rolled_text(part.type):
            return inf
        sides = operands_of(part, "is", "is not", "in", "not in", "count")
        if sides[1:] and any(holds_rolled_text(side.type) for side in sides):
            values = [const.value for const in map(known, sides) if const]
            texts = [t for value in values for t in (value if type(value) is tuple else [value])]
            lengths += [len(text) for text in texts if text is not None] if values else [inf]
    return max(lengths, default=None)


class Workbench:
    """Makes the questions of one ruleset, which share one Calculation and its memo."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.calculation = engine, Calculation(engine, Budget())
        self._of_outputs: dict[object, Question] = {}

    def question(
        self, at: Span, inputs: dict[str, Type], runs: Sequence[Run], *wanted: Expr
    ) -> Question:
        return Question(self, at, inputs, runs, wanted)

    def measuring(
        self, at: Span, inputs: dict[str, Type], runs: Sequence[Run], expr: Expr | None
    ) -> tuple[Question, Afterwards | None]:
        """All that reads just one plain output shares the question for that, and its plan."""
        if not expr or not (output := only_output(expr, runs, self.engine)):
            return self.question(at, inputs, runs, *filter(None, [expr])), None
        if (key := (*runs, *inputs.items(), output.base, output.name)) not in self._of_outputs:
            self._of_outputs[key] = self.question(at, inputs, runs, output)
        then = None if expr is output else Afterwards(self.calculation, inputs, output, expr)
        return self._of_outputs[key], then


def measured(statistic: Statistic) -> Expr | None:
    """What a statistic is taken of, which is none where its `given` does not hold."""
    operand, given = statistic.operand, statistic.given
    if operand and given:
        return Op("if", (given, operand, Const(None, NONE)), maybe(operand.type))
    return operand


def _where_given(weights: dict[tuple[Any, ...], int]) -> dict[Any, int]:
    return {value: weight for (value,), weight in weights.items() if value is not None}


class Line:
    """An `expect` or a `show`. Its statistics are found first."""

    def __init__(
        self, bench: Workbench, at: Span, inputs: dict[str, Type], runs: Sequence[Run], expr: Expr
    ) -> None:
        self.statistics = [part for part in walk(expr) if isinstance(part, Statistic)]
        self._figures = [
            bench.measuring(at, inputs, runs, measured(statistic)) for statistic in self.statistics
        ]
        self.inputs = inputs | {f"figure {n}": s.type for n, s in enumerate(self.statistics)}
        self.expr = self._with_figures(expr)
        reads_runs = not set(locals_in(self.expr)) <= set(self.inputs)
        self.runs = runs if reads_runs or not self.statistics else ()
        self._asking = partial(bench.question, at, self.inputs, self.runs, self.expr)

    @cached_property
    def question(self) -> Question:
        return self._asking()

    def _with_figures(self, expr: Expr) -> Expr:
        if isinstance(expr, Statistic):
            return Local(f"figure {self.statistics.index(expr)}", expr.type)
        return map_children(expr, self._with_figures)

    def original(self, expr: Expr) -> Expr:
        """A part of `expr` as the author wrote it."""
        if isinstance(expr, Local) and expr.name.startswith("figure "):
            return self.statistics[int(expr.name.split()[1])]
        return map_children(expr, self.original)

    def figures(self, values: Sequence[Any]) -> list[Any]:
        """The value of each statistic. Raises WasRefused unless that is the chance asked for."""
        pairs = zip(self.statistics, self._figures, strict=True)
        return [_figure(statistic, *asked, values) for statistic, asked in pairs]


def _figure(
    statistic: Statistic, question: Question, then: Afterwards | None, values: Sequence[Any]
) -> Any:
    if statistic.operand is None:
        return simplest(100 * question.outcomes(values).refused)
    if not (weights := _where_given(question.unrefused(values, statistic.kind, then).weights)):
        raise NeverHolds
    match statistic.kind:
        case "chance":
            return simplest(Fraction(100 * weights.get(True, 0), sum(weights.values())))
        case "median":
            return median(weights)
        case "average" | "deviation":
            return simplest(mean(weights) if statistic.kind == "average" else deviation(weights))
