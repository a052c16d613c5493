"""Estimates the statistics of a chart by playing each of its cases."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from random import Random
from typing import Any

from rules_dsl.model.expressions import Expr, Statistic, rolls_afresh, walk
from rules_dsl.model.ruleset import Chart, Show
from rules_dsl.model.types import Type
from rules_dsl.questions.lines import Line, measured
from rules_dsl.questions.playing import Played, played
from rules_dsl.questions.question import Question, WasRefused, Workbench
from rules_dsl.questions.statistics import NeverHolds, estimated


class ChartSample:
    """Plays a case once for all the statistics that follow the same runs."""

    def __init__(
        self,
        bench: Workbench,
        chart: Chart,
        inputs: dict[str, Type],
        calls: int,
        seed: int,
        most_work: int | None,
    ) -> None:
        self.bench, self.chart, self.inputs = bench, chart, inputs
        self.seed, self.most_work, self.calls = seed, most_work, calls
        self.fewest, self._done, self._last = calls, 0, dict[object, Played]()
        self._case: Sequence[Any] | None = None

    @cached_property
    def _questions(self) -> dict[object, tuple[list[Expr], Question]]:
        asked: dict[tuple[Any, ...], list[Expr]] = {}
        for show in self.chart.shows:
            for part in (part for part in walk(show.expr) if isinstance(part, Statistic)):
                asked.setdefault(_key(show, part), []).extend(filter(None, [measured(part)]))
        at = self.chart.head.span
        return {
            key: (wanted, self.bench.question(at, self.inputs, key[0], *wanted))
            for key, wanted in asked.items()
        }

    def figures(self, show: Show, line: Line, case: Sequence[Any]) -> list[Any]:
        if case != self._case:
            self._case, self._last = case, {}
        figures = []
        for statistic in line.statistics:
            wanted, question = self._questions[key := _key(show, statistic)]
            if key not in self._last:
                self._last[key] = self._played(partial(question.each_outcome, case))
            found = self._last[key]
            counts: dict[Any, int] = {True: found.refused, False: found.calls - found.refused}
            if expr := measured(statistic):
                counts = {} if found.refused else dict(found.counts[wanted.index(expr)])
                counts.pop(None, None)  # where its `given` does not hold
                if not counts or WasRefused in counts:
                    raise NeverHolds
            figures.append(estimated(statistic.kind, counts))
        return figures

    def _played(self, play: Callable[[Random], tuple[Any, ...]]) -> Played:
        def tell(calls: int) -> None:
            if progress := self.bench.calculation.budget.progress:
                progress(f"{self._done + calls:,} calls")

        found = played(self.bench.engine, play, self.calls, self.seed, tell, self.most_work)
        self.fewest, self._done = min(self.fewest, found.calls), self._done + found.calls
        return found


def _key(show: Show, statistic: Statistic) -> tuple[Any, ...]:
    """One with dice of its own is played apart, since those may be refused."""
    return show.runs, statistic if statistic.operand and rolls_afresh(statistic.operand) else None
