"""Answers what an example or a chart asks about its runs, for each case of its loops."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple, Never

from rules_dsl.backends.python.odds.printer import Query
from rules_dsl.execute.budget import Budget
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.odds import mean
from rules_dsl.execute.worlds import Calculation
from rules_dsl.model.expressions import Expr, Local, Statistic, locals_in, map_children, walk
from rules_dsl.model.steps import Run
from rules_dsl.model.types import Type
from rules_dsl.runtime import Number, simplest
from rules_dsl.source import Span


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


class Question:
    """The plain engine answers it if no die is left to roll, and odds code otherwise."""

    def __init__(self, asker: "Asker", query: Query) -> None:
        self.engine, self.calculation, self.query = asker.engine, asker.calculation, query
        self._plain: Callable[..., tuple[Any, ...]] | None = None
        self._odds: Callable[..., Any] | None = None

    def one_outcome(self, values: Sequence[Any], rng: Random) -> tuple[Any, ...]:
        self._plain = self._plain or self.engine.define(
            self.engine.odds_writer.plain_query(self.query)
        )
        return self._plain(rng, *values)

    def outcomes(self, values: Sequence[Any]) -> Outcomes:
        engine, calculation = self.engine, self.calculation
        calculation.budget.spend(1)
        if self._odds is None:
            try:
                return Outcomes({self.one_outcome(values, _NO_DICE): 1}, 1)
            except engine.refusals as refusal:
                return Outcomes({}, 1, str(refusal))
            except _DiceNeeded:
                self._odds = engine.define(engine.odds_writer.query(self.query))
        calculation.refusal = ""
        worlds = self._odds(calculation, *values)
        return Outcomes(worlds.weights, worlds.denominator, calculation.refusal)

    def unrefused(self, values: Sequence[Any]) -> Outcomes:
        outcomes = self.outcomes(values)
        if sum(outcomes.weights.values()) < outcomes.denominator:
            raise WasRefused(outcomes)
        return outcomes


class Asker:
    """Makes the questions of one ruleset, which share what has been worked out."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.calculation = engine, Calculation(engine.refusals, Budget())

    def question(
        self, at: Span, inputs: dict[str, Type], runs: Sequence[Run], *wanted: Expr
    ) -> Question:
        return Question(self, Query(at, inputs, tuple(runs), wanted))


class Line:
    """An `expect` or a `show`. Its `chance` and `average` figures are found first."""

    def __init__(
        self, asker: Asker, at: Span, inputs: dict[str, Type], runs: Sequence[Run], expr: Expr
    ) -> None:
        self.statistics = [part for part in walk(expr) if isinstance(part, Statistic)]
        self._figures = [
            asker.question(at, inputs, runs, *filter(None, [statistic.operand]))
            for statistic in self.statistics
        ]
        self.inputs = inputs | {f"figure {n}": s.type for n, s in enumerate(self.statistics)}
        self.expr = self._with_figures(expr)
        reads_runs = not set(locals_in(self.expr)) <= set(self.inputs)
        self.runs = runs if reads_runs or not self.statistics else ()
        self.question = asker.question(at, self.inputs, self.runs, self.expr)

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
