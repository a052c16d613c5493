"""An `expect` or a `show`, and the statistics in it."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

from rules_dsl.basics.source import Span
from rules_dsl.model.expressions import (
    Const,
    Expr,
    Field,
    Local,
    Op,
    Statistic,
    is_item,
    locals_in,
    map_children,
    walk,
)
from rules_dsl.model.steps import Run
from rules_dsl.model.types import NONE, Type, maybe
from rules_dsl.odds.calculation import Calculation
from rules_dsl.probability.budget import Budget
from rules_dsl.probability.precision import Near, value_of
from rules_dsl.questions import statistics
from rules_dsl.questions.bounds import Bounds
from rules_dsl.questions.question import (
    Measure,
    Outcomes,
    Question,
    WasRefused,
    Workbench,
    where_given,
)
from rules_dsl.questions.statistics import NeverHolds
from rules_dsl.questions.subjects import best_play_for


def measured(statistic: Statistic) -> Expr | None:
    """What a statistic is taken of, which is none where its `given` does not hold."""
    operand, given = statistic.operand, statistic.given
    if operand and given:
        return Op("if", (given, operand, Const(None, NONE)), maybe(operand.type))
    return operand


class Line:
    """Its statistics are found first. A figure that is not certain is a Near."""

    def __init__(
        self, bench: Workbench, at: Span, inputs: dict[str, Type], runs: Sequence[Run], expr: Expr
    ) -> None:
        self.statistics = [part for part in walk(expr) if isinstance(part, Statistic)]
        self._measures = [
            bench.measure(at, inputs, runs, measured(statistic)) for statistic in self.statistics
        ]
        self._aims = [_of_the_aim(bench, at, inputs, runs, each) for each in self.statistics]
        self.inputs = inputs | {f"figure {n}": s.type for n, s in enumerate(self.statistics)}
        self.expr = self._with_figures(expr)
        reads_runs = not set(locals_in(self.expr)) <= set(self.inputs)
        self.runs = runs if reads_runs or not self.statistics else ()
        self._asking = partial(bench.question, at, self.inputs, self.runs, self.expr)
        self._bounds = partial(Bounds, bench.engine, at, self.inputs)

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

    def figures(self, case: Sequence[Any]) -> list[Any]:
        """The value of each statistic. Raises WasRefused unless that is the chance asked for."""
        each = zip(self.statistics, self._measures, self._aims, strict=True)
        return [(aim and aim(own.question, case)) or _figure(s, own, case) for s, own, aim in each]

    def values(self, case: Sequence[Any], figures: Sequence[Any]) -> list[Any]:
        """Each value that the line can have, as the dice fall. Raises WasRefused."""
        if Near not in map(type, figures):
            return [value for (value,) in self.question.outcomes([*case, *figures]).unrefused()]
        if any(type(each) is Near and each.low is None for each in figures):
            return [Near(v, None, None) for v in self.values(case, list(map(value_of, figures)))]
        bounds = self._bounds([*case, *figures])
        try:
            return [bounds.of(self.expr)]
        except bounds.engine.refusals as refusal:
            raise WasRefused(Outcomes({}, 1, str(refusal))) from None


def _of_the_aim(
    bench: Workbench, at: Span, inputs: dict[str, Type], runs: Sequence[Run], statistic: Statistic
) -> Callable[[Question, Sequence[Any]], Near | None] | None:
    """If the statistic is the very aim of the only run: what best play has of it in decimals."""
    if len(runs) != 1 or not (aim := (run := runs[0]).aim) or run.rolled or statistic.given:
        return None

    def of_the_run(goal: Expr) -> Expr:
        if isinstance(goal, Local) and not is_item(goal.name):
            return Field(Local(run.name, run.call.type), goal.name, goal.type)
        return map_children(goal, of_the_run)

    if statistic.kind not in ("chance", "average") or statistic.operand != of_the_run(aim.goal):
        return None
    best, arguments = best_play_for(bench.engine, run.call.name, aim), bench.arguments(inputs, run)
    scale = 100 if statistic.kind == "chance" else 1

    def figure(question: Question, case: Sequence[Any]) -> Near | None:
        calculation = Calculation(bench.engine, Budget(bench.calculation.budget.progress), True)
        calculation.may_outgrow = question.program.graph.drops_growth
        try:
            given = arguments(case)
        except bench.engine.refusals:
            return None
        near = best.aim_in_decimals(given, calculation, partial(question.one_outcome, case))
        if near is None or (scale == 100 and not 0 < near.low < near.high < 1):
            return None
        return Near(*(scale * each for each in near)) if bench.takes_decimals() else None

    return figure


def _figure(statistic: Statistic, measure: Measure, case: Sequence[Any]) -> Any:
    outcomes = measure.outcomes(case, statistic.kind)
    if statistic.operand is None:
        allowed = sum(outcomes.weights.values())
        both = {True: outcomes.denominator - allowed, False: allowed}
        weights = {is_refused: weight for is_refused, weight in both.items() if weight}
    elif not (weights := where_given(outcomes.unrefused())):
        raise NeverHolds
    if not outcomes.error:
        return statistics.statistic(statistic.kind, weights)
    return statistics.in_decimals(statistic.kind, weights, outcomes.error * outcomes.denominator)
