"""A chart that stands in no file: figures of a rule, as its inputs or the game's figures vary."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, islice, product, zip_longest
from math import prod
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.source import Span, whole_text
from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.execute.revision import RevisableEngine
from rules_dsl.model.expressions import (
    Call,
    Const,
    Expr,
    Field,
    Local,
    Op,
    Statistic,
    locals_in,
    map_children,
    walk,
)
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.overrides import Figure, Override
from rules_dsl.model.ruleset import (
    Chart,
    Heading,
    Rule,
    Ruleset,
    Show,
    lone_rows,
    unfit_for_a_graph,
)
from rules_dsl.model.steps import Loop, Run
from rules_dsl.model.types import FLAG, Record, item_or_self, strip_optional
from rules_dsl.model.variants import Variants, variants_of
from rules_dsl.model.writing import title_of
from rules_dsl.probability.budget import TooLarge
from rules_dsl.questions.aims import TypedAim
from rules_dsl.questions.arguments import arguments_of, read_value, supplied_roll
from rules_dsl.questions.axes import Axis
from rules_dsl.questions.charts import chart_figures, raising
from rules_dsl.questions.question import Workbench
from rules_dsl.questions.reports import Asking
from rules_dsl.questions.variants import VariantBench, callees_of
from rules_dsl.runtime import Refused

_MOST_TRIED = 200  # variants, in search of one that takes the inputs
_RUN = "run 1"
_CASES_IN_FULL, _FEWEST_CALLS = 20, 500  # more cases share the calls of an estimate


class Sweep:
    """`over` is the rows and perhaps the columns: `hero.hp=10..20`, `Tricky.target=5..9` or `wall`.

    If it is empty, the chart has one cell, and its rows have no name. With `as_list`, it has a row
    for each case of any number of them. A `target` is one more show, which may be a constant.

    `inputs` are as an engine takes them, and may name a record's column. What varies overrides
    them. `shows` and `given` are in the rule language. Raises RulesError after a mistake, and
    Refused if one of `inputs` is not allowed.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        rule: Rule,
        inputs: Mapping[str, Any],
        over: Sequence[str],
        shows: Sequence[str],
        rolled: Mapping[str, Any] | None = None,
        given: str | None = None,
        *,
        as_list: bool = False,
        target: str = "",
        option: str = "--show",
        will_change: bool = False,
        aim: TypedAim | None = None,
    ) -> None:
        self.ruleset, self.variants, self._name = ruleset, variants_of(ruleset), rule.head.name
        self._inputs, self._rolled, self._given = inputs, rolled or {}, given
        self._shows, self._target, self._option, self._as_list = shows, target, option, as_list
        self._aim = aim
        self._axes = [Axis(ruleset, self.variants, rule, typed) for typed in over]
        self._check_axes()
        self._most = limits.LISTED_CASES if as_list else limits.CASES
        self._is_fixed = not (will_change or any(axis.figure for axis in self._axes))
        self._bench: VariantBench | None = None
        self._engine = self._engine_for([self._name])
        self._loops: list[Loop] = []
        try:
            self._chart_now, self._figures_read = self.variants.kept(self._chart)
            self.chart = self._chart_now()
        except (Refused, RulesError) as error:
            self._chart_now, self.chart = self._chart, self._first_chart_of_a_variant(error)
        callees = callees_of(self.chart)
        if not callees <= self._engine.ruleset.by_name.keys():
            self._engine = self._engine_for(callees)
        elif isinstance(self._engine, RevisableEngine):
            self._engine.callees = callees

    def _first_chart_of_a_variant(self, error: Exception) -> Chart:
        """The game may refuse inputs that it takes once a figure has changed. Or else it raises."""
        sweeps = [axis.loop(str, self._most).changes for axis in self._axes if axis.figure]
        is_of_inputs = not isinstance(error, RulesError) or error.diagnostics[0].code == "argument"
        for changes in islice(product(*sweeps), _MOST_TRIED if sweeps and is_of_inputs else 0):
            with suppress(Refused, RulesError):
                assert isinstance(self._engine, RevisableEngine)
                self._engine = self._engine.following(self.variants.turn_to(sum(changes, ())))
                return self._chart()
        raise error

    @property
    def engine(self) -> Engine:
        return self._bench.engine if self._bench else self._engine

    def _engine_for(self, callees: Collection[str]) -> Engine:
        if self._is_fixed:
            return Engine(needed_for(self.ruleset, *callees))
        return RevisableEngine(self.ruleset, callees)

    def _check_axes(self) -> None:
        axes = self._axes
        if axes[2:] and not self._as_list:
            hint = "Vary two inputs at most, figures included" + by_command(
                ", or list the best with --top 10"
            )
            raise axes[2].mistake("a chart has only rows and columns", f"{hint}.")
        if axes[1:] and self._shows[1:] and not self._as_list:
            hint = "Vary one input, or show one figure."
            raise axes[1].mistake("several figures take the columns", hint)
        for one, other in combinations(axes, 2):
            if (
                one.figure.overlaps(other.figure)
                if one.figure and other.figure
                else one.name == other.name
            ):
                raise other.mistake(f"`{other.name}` varies twice", "Remove one.")

    def _chart(self) -> Chart:
        """In the variant that the engine is of."""
        engine, at = self.engine, whole_text(self._option, self._shows[0])
        rule = engine.ruleset.get(self._name, Rule)
        firsts = {a.name: a.items[0][0] if a.items else [] for a in self._axes if not a.figure}
        first_case = {**self._inputs, **firsts}
        loops = self._loops_in(engine, rule, first_case)
        own = [loop for loop in loops if not loop.changes]
        arguments = arguments_of(engine, rule, first_case, own)
        consts = (
            part.value
            for each in arguments.values()
            for part in walk(each)
            if isinstance(part, Const)
        )
        of_records = (loop.values for loop in own if _holds_records(loop))
        self.variants.note_reading(self._name, (*consts, *of_records))
        answer = Local(_RUN, rule.type)
        names = arguments | {n: Field(answer, n, type) for n, type in rule.type.fields.items()}
        supplied = tuple(supplied_roll(engine, rule, at, *roll) for roll in self._rolled.items())
        aim = self._aim.checked(rule, lambda: self.variants) if self._aim else None
        run = Run(at, _RUN, Call(self._name, tuple(arguments.items()), rule.type), supplied, aim)
        shown = self._shown(names, run)
        title = f"{title_of(rule.head)}: {', '.join(show.span.text.strip() for show in shown)}"
        return Chart(
            Heading(at, "", title + (f" given {self._given}" if self._given else ""), (), False),
            loops[0] if loops else lone_rows(at),
            loops[1] if loops[1:] and not self._as_list else None,
            tuple(shown),
            not unfit_for_a_graph(shown),
            further=tuple(loops[1:]) if self._as_list else (),
        )

    def _loops_in(self, engine: Engine, rule: Rule, first_case: Mapping[str, Any]) -> list[Loop]:
        """They are read once, but for records, whose presets may differ in a variant."""
        most, loops = self._most, []
        for axis, known in zip_longest(self._axes, self._loops):
            # A record that varies is read without a column that the other axis varies.
            read = partial(
                read_value, engine, rule, first_case if "." in axis.name else self._inputs, axis
            )
            axis.ruleset = engine.ruleset
            loops.append(
                known
                if known and (known.changes or not _holds_records(known))
                else axis.loop(read, most)
            )
        if loops[1:]:
            self._axes[-1].limit(prod(len(loop.values) for loop in loops), most)
        self._loops = self._loops or loops
        return loops

    def _shown(self, names: Mapping[str, Expr], run: Run) -> list[Show]:
        variants, shown = self.variants, list[Show]()
        condition = None if self._given is None else _condition(variants, self._given, names)
        typed = [(self._option, self._shows[0]), *(("--show", each) for each in self._shows[1:])]
        if self._target:  # for the message about two sides that cannot be compared
            _checked(variants, self._option, f"{self._shows[0]} is {self._target}", names)
        for option, text in typed + [(self._option, self._target)] * bool(self._target):
            show = _checked(variants, option, text, names)
            is_fixed = not (
                locals_in(show.expr) or any(isinstance(e, Statistic) for e in walk(show.expr))
            )
            if not (is_fixed and len(shown) == len(typed)):
                expr = _on_condition(show.expr, condition, show.span) if condition else show.expr
                show = replace(show, expr=expr, runs=(run,))
            shown.append(show)
        return shown

    def figures(self, asking: Asking) -> ChartFigures:
        """Of the best kind that all of its cases can have. Raises RulesError if there is none."""
        if isinstance(self.engine, RevisableEngine) and self.chart.changes_figures:
            return self._of_chart(self.chart, asking)
        bench = Workbench(self.engine, asking.exact, limits.ONE_IN_DECIMALS)
        bench.renews_budget = self._as_list
        return _at_its_best(bench, self.chart, asking)

    def of_variants(self, variants: Sequence[tuple[Override, ...]], asking: Asking) -> ChartFigures:
        """A row for each, of a sweep that `will_change` and in which nothing else varies."""
        count = len(variants)
        rows = replace(self.chart.rows, values=tuple(range(count)), labels=("",) * count)
        return self._of_chart(
            replace(self.chart, rows=replace(rows, changes=tuple(variants))), asking
        )

    def _of_chart(self, chart: Chart, asking: Asking) -> ChartFigures:
        engine = self.engine
        assert isinstance(engine, RevisableEngine)
        self._bench = VariantBench(
            engine, self.variants, self._chart_now, asking.exact, limits.ONE_IN_DECIMALS
        )
        self._bench.renews_budget = True
        return _at_its_best(self._bench, chart, asking)

    def figures_read(self, answer: ChartFigures | None = None) -> list[Figure]:
        """The figures of the game that it can depend on or, given its first answer, that may."""
        engine = self.engine
        assert isinstance(engine, RevisableEngine)
        # A sample may have been played on other cores, and never reads a cell that is rare.
        is_known = answer and not answer.precision.sampled
        return self._figures_read(lambda cell: not is_known or engine.has_read(cell))


def _holds_records(loop: Loop) -> bool:
    return isinstance(item_or_self(strip_optional(loop.type)), Record)


def condition_of(engine: Engine, rule: Rule, inputs: Mapping[str, Any], given: str) -> Expr:
    """The condition of `--given`, on the outputs of one call. Raises as `Sweep` does."""
    outputs = {name: Local(name, type) for name, type in rule.type.fields.items()}
    names = arguments_of(engine, rule, inputs, ()) | outputs
    return _condition(variants_of(engine.ruleset), given, names)


def _checked(variants: Variants, option: str, typed: str, names: Mapping[str, Expr]) -> Show:
    return variants.shown(whole_text(option, typed).source, names)


def _condition(variants: Variants, typed: str, names: Mapping[str, Expr]) -> Expr:
    show = _checked(variants, "--given", typed, names)
    if show.expr.type is not FLAG or any(isinstance(part, Statistic) for part in walk(show.expr)):
        hint = "Test the outputs of one call, as in `damage > 0`."
        raise RulesError(
            [Diagnostic("type", show.span, "this is no condition on an outcome", hint)]
        )
    return show.expr


def _on_condition(shown: Expr, condition: Expr, at: Span) -> Expr:
    """The same figure, with each statistic among the outcomes where the condition holds."""
    statistics = [part for part in walk(shown) if isinstance(part, Statistic)]
    if not statistics or any(each.operand is None for each in statistics):
        hint = "Show `chance(…)` or `average(…)` of the outputs, or leave out the condition."
        raise RulesError([Diagnostic("type", at, "a condition cannot narrow this", hint)])

    def narrowed(expr: Expr) -> Expr:
        if not isinstance(expr, Statistic):
            return map_children(expr, narrowed)
        return replace(
            expr, given=Op("and", (condition, expr.given), FLAG) if expr.given else condition
        )

    return narrowed(shown)


def _at_its_best(bench: Workbench, chart: Chart, asking: Asking) -> ChartFigures:
    bench.begin(asking.progress)
    with raising(chart.shows[0].span) as problems:
        try:
            return chart_figures(bench, problems, replace(chart, sample=asking.sample), asking.seed)
        except TooLarge:
            if asking.exact or asking.sample or chart.plays_best:
                raise
        bench.begin(asking.progress)
        shares = max(chart.cases // _CASES_IN_FULL, 1)
        sampled = replace(chart, sample=max(limits.ESTIMATE // shares, _FEWEST_CALLS))
        most_work = limits.ESTIMATE_WORK // chart.cases
        return chart_figures(bench, problems, sampled, asking.seed, most_work)
