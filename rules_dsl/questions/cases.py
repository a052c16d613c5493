"""Works out each case of a chart, variant by variant if it sweeps figures of the game."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

from rules_dsl.basics.diagnostics import Problems, RulesError
from rules_dsl.model.expressions import Const, Expr, Statistic, operands_of
from rules_dsl.model.ruleset import Chart, Show
from rules_dsl.model.steps import Loop
from rules_dsl.model.types import Record, is_numeric, item_or_self, strip_optional
from rules_dsl.probability.budget import Imprecise
from rules_dsl.probability.precision import Near
from rules_dsl.questions.lines import Line
from rules_dsl.questions.question import WasRefused, Workbench
from rules_dsl.questions.statistics import NeverHolds, within_tolerance
from rules_dsl.questions.variants import VariantBench
from rules_dsl.runtime import Refused


class Cases:
    """`found` has a figure or None for each `show` of each case, with the last loop fastest.

    A case whose changes break the game has one of the `reasons`. Estimates have `fewest` calls.
    """

    def __init__(
        self, bench: Workbench, problems: Problems, chart: Chart, seed: int, most_work: int | None
    ) -> None:
        self.bench, self.problems, self.chart = bench, problems, chart
        self._seed, self._most_work, self.fewest = seed, most_work, chart.sample
        self._inputs = {loop.name: loop.type for loop in chart.loops if not loop.changes}
        self._asked: tuple[object, ...] = ()
        self._lines: list[Line] = []
        self._done = 0
        self.found: list[Sequence[Any]] = [[None] * len(chart.shows)] * chart.cases
        self.reasons: dict[int, str] = {}

    def work_out(self) -> None:
        chart, bench = self.chart, self.bench
        assert isinstance(bench, VariantBench) == chart.changes_figures
        sweeps = [loop.changes for loop in chart.loops if loop.changes]
        inputs = [loop for loop in chart.loops if not loop.changes]
        offsets = list(_offsets(chart.loops, of_figures=False))
        for start, changes in zip(_offsets(chart.loops, True), product(*sweeps), strict=True):
            try:
                now = bench.turn_to(sum(changes, ())) if isinstance(bench, VariantBench) else chart
                own = {loop.name: loop for loop in now.loops}
                loops = [_following(loop, own[loop.name]) for loop in inputs]
            except (RulesError, Refused) as error:
                self.reasons |= dict.fromkeys((start + each for each in offsets), _reason(error))
            else:
                self._variant(now, loops, [start + each for each in offsets])

    def _variant(self, now: Chart, loops: Sequence[Loop], places: Sequence[int]) -> None:
        bench, chart, sample = self.bench, self.chart, None
        if self._asked != (asked := (now.shows, bench.plans)):
            self._asked = asked
            self._lines = [Line(bench, s.span, self._inputs, s.runs, s.expr) for s in now.shows]
        if chart.sample:
            from rules_dsl.questions.chart_samples import ChartSample

            sample = ChartSample(
                bench, now, self._inputs, chart.sample, self._seed, self._most_work
            )
        values = ([bench.engine.from_model(v, loop.type) for v in loop.values] for loop in loops)
        pairs = list(zip(now.shows, self._lines, strict=True))
        with bench.calculation.charging:
            for place, case in zip(places, product(*values), strict=True):
                self._done += 1
                bench.begin_case(self._done, len(self.found))
                self.found[place] = [self._cell(show, line, case, sample) for show, line in pairs]
        if sample and self.fewest:
            self.fewest = min(self.fewest, sample.fewest)

    def _cell(self, show: Show, line: Line, case: Sequence[Any], sample: Any) -> Any:
        try:
            figures = sample.figures(show, line, case) if sample else line.figures(case)
            found, *others = (
                figures if isinstance(show.expr, Statistic) else line.values(case, figures)
            )
        except (WasRefused, NeverHolds):
            return None
        if others:
            message = "this depends on how the dice fall, and a cell holds one value"
            hint = "Show `chance(…)` or `average(…)` of it, or supply the dice with `rolled`."
            raise self.problems.report("chart", show.span, message, hint)
        if not isinstance(found, Near):
            return self.bench.engine.to_model(found, show.expr.type)
        if not is_numeric(strip_optional(show.expr.type)):
            raise Imprecise
        if not sample:
            within_tolerance(found, 100 if is_chance(show) else show.unit[1] if show.unit else 1)
        return found


def _offsets(loops: Sequence[Loop], of_figures: bool) -> Iterator[int]:
    """What each combination of the loops of one kind adds to the place of a case."""
    steps = (
        range(
            0, (size := prod(len(each.values) for each in loops[number:])), size // len(loop.values)
        )
        for number, loop in enumerate(loops)
        if bool(loop.changes) == of_figures
    )
    return map(sum, product(*steps))


def _following(loop: Loop, in_variant: Loop) -> Loop:
    """Only presets follow the variant, so that every row is of the values that head it."""
    if not isinstance(record := item_or_self(strip_optional(loop.type)), Record):
        return loop
    if _presets(loop.values) != _presets(in_variant.values):
        raise Refused(f"The change alters which of `{record.name}` the chart goes through.")
    return in_variant


def _presets(value: Any) -> object:
    return tuple(map(_presets, value)) if type(value) is tuple else value and value.preset


def _reason(error: RulesError | Refused) -> str:
    if isinstance(error, Refused):
        return str(error)
    message = error.diagnostics[0].message
    return f"{message[:1].upper()}{message[1:]}."


def is_chance(show: Show) -> bool:
    return not show.unit and _is_chance(show.expr)


def _is_chance(shown: Expr) -> bool:
    """Whether the cells are chances: `chance(…)`, what is left of 100%, or a choice of those."""
    if arms := operands_of(shown, "if")[1:]:
        return any(map(_is_chance, arms)) and all(
            _is_chance(a) or isinstance(a, Const) for a in arms
        )
    if sides := operands_of(shown, "-"):
        return isinstance(sides[0], Const) and sides[0].value == 100 and _is_chance(sides[1])
    return isinstance(shown, Statistic) and shown.kind == "chance"
