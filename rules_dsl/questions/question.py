"""Answers what an example or a chart asks about its runs, for each case of its loops."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, partial
from math import inf
from random import Random
from typing import Any, NamedTuple, Never, TypeVar

from rules_dsl.basics import limits
from rules_dsl.basics.source import Span
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.evaluate import Evaluator, Frame, Value
from rules_dsl.lower.operations import ALLOWANCE, Apply, Primitive, Variable
from rules_dsl.lower.operations import Expr as PlanExpr
from rules_dsl.lower.questions import lower_question
from rules_dsl.lower.statements import Play
from rules_dsl.model import functions as F
from rules_dsl.model.expressions import Expr, known, operands_of, rolls_afresh, walk
from rules_dsl.model.steps import Run
from rules_dsl.model.types import WHOLE, CollectionOf, Type, holds_rolled_text
from rules_dsl.odds.asking import decimals_may_do, marginal, worked_out
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.draws import Detail
from rules_dsl.odds.plan import plan_odds
from rules_dsl.odds.plan.translate import left_of
from rules_dsl.odds.program import Program, alike_in
from rules_dsl.odds.tails import exact
from rules_dsl.probability.budget import Budget, Imprecise, Progress, TooLarge
from rules_dsl.probability.precision import Precision
from rules_dsl.probability.totals import Distribution
from rules_dsl.questions.afterwards import Afterwards, OnlyCall, only_call, only_output
from rules_dsl.questions.plain import RNG, plain_step
from rules_dsl.questions.statistics import demands_of
from rules_dsl.questions.subjects import best_play_for


class Outcomes(NamedTuple):
    """The weight of each tuple of wanted values. `refusal` is why some outcomes are missing.

    The chances of decimals are off by at most `error` in all.
    """

    weights: dict[tuple[Any, ...], int]
    denominator: int
    refusal: str = ""
    error: Fraction = Fraction(0)

    @property
    def refused(self) -> Fraction:
        return 1 - Fraction(sum(self.weights.values()), self.denominator)

    def unrefused(self) -> dict[tuple[Any, ...], int]:
        if sum(self.weights.values()) < self.denominator:
            raise WasRefused(self)
        return self.weights


class WasRefused(Exception):
    def __init__(self, outcomes: Outcomes) -> None:
        self.outcomes = outcomes


_TRIALS, _REPORTS = 5, 100
_Found = TypeVar("_Found")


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
        self.bench, self.engine, self.at, self.inputs = bench, bench.engine, at, inputs
        self._steps, self._wanted = lower_question(self.engine.lowering, at, inputs, runs, wanted)
        for place, run in enumerate(runs):
            if run.aim and isinstance(play := self._steps[place], Play):
                call, best = play.call, best_play_for(self.engine, run.call.name, run.aim).name
                self._steps[place] = replace(
                    play, call=Apply(call.primitive, call.operands, call.type, best, call.own_risk)
                )
        self._last_run = runs[-1].name if runs else ""
        self._of_a_call = only_call(self._steps, self._wanted)
        self._has_dice = bool(self._of_a_call) and not self.engine.has_loops
        self._detail = Detail(text=_longest_tested(wanted))

    @cached_property
    def _plain(self) -> tuple[list[Callable[[Frame], object]], list[Value]]:
        steps = [plain_step(self.engine, step) for step in self._steps]
        return steps, [Evaluator(self.engine).compile(expr) for expr in self._wanted]

    def _frame(self, values: Sequence[Any]) -> Frame:
        return dict(zip(self.inputs, values, strict=True))

    def _played(self, frame: Frame, rng: Random) -> Frame:
        frame[RNG] = rng
        for step in self._plain[0]:
            step(frame)
        return frame

    def one_outcome(self, values: Sequence[Any], rng: Random) -> tuple[Any, ...]:
        frame = self._played(self._frame(values), rng)
        return tuple([value(frame) for value in self._plain[1]])

    def each_outcome(self, values: Sequence[Any], rng: Random) -> tuple[Any, ...]:
        """As `one_outcome`, with WasRefused for a value that is refused after the steps."""
        frame, found = self._played(self._frame(values), rng), []
        for value in self._plain[1]:
            try:
                found.append(value(frame))
            except self.engine.refusals:
                found.append(WasRefused)
        return tuple(found)

    @cached_property
    def program(self) -> Program:
        return self._planned(self._wanted)

    @cached_property
    def _shortcut(self) -> OnlyCall | None:
        return self._of_a_call and OnlyCall(self.engine, *self._of_a_call)

    def outcomes(self, values: Sequence[Any]) -> Outcomes:
        """The distribution of the wanted values."""
        return self.bench.at_its_best(lambda: self.as_it_stands(values))

    def as_it_stands(
        self, values: Sequence[Any], statistic: str = "", then: Afterwards | int | None = None
    ) -> Outcomes:
        """In fractions or decimals, as the bench has it, with such tails as a `statistic` can use.

        `then` leads from the wanted values to the one that is measured, or is the place of that.
        """
        engine, calculation = self.engine, self.bench.calculation
        if not self._has_dice:
            calculation.budget.spend(1)
            try:
                with calculation.charging:
                    outcome = self.one_outcome(values, _NO_DICE)
                    if isinstance(then, Afterwards):
                        return Outcomes({then.of(values, False)(*outcome): 1}, 1)
                    return Outcomes({outcome if then is None else (outcome[then],): 1}, 1)
            except engine.refusals as refusal:
                return Outcomes({}, 1, str(refusal))
            except _DiceNeeded:
                self._has_dice = True
        program = (not calculation.in_decimals and self._shortcut) or self.program
        found = self._distribution(program, values, statistic, then)
        reason = calculation.reason_in(found)
        return Outcomes(found.weights, found.denominator, reason, calculation.error)

    def _planned(self, wanted: Sequence[PlanExpr]) -> Program:
        graph = plan_odds(self.engine.plan, self.at, self.inputs, self._steps, wanted)
        alike = alike_in(self.engine, graph, [expr.type for expr in wanted])
        return Program(self.engine, graph, self._detail._replace(alike=alike))

    def _distribution(
        self,
        program: Program | OnlyCall,
        values: Sequence[Any],
        statistic: str = "",
        then: Afterwards | int | None = None,
    ) -> Distribution:
        def work() -> Distribution:
            frame, has_tails = self._frame(values), bool(program.graph.tails)
            if isinstance(program, OnlyCall):
                distribution = program(calculation, frame)
            else:
                distribution = worked_out(calculation, program, frame)
            if isinstance(then, Afterwards):
                distribution = then.mapped(calculation, distribution, values, has_tails)
            elif then is not None:
                distribution = marginal(distribution, [then])
            if has_tails and not statistic:
                exact(tuple(distribution.weights))
            elif has_tails:
                for demand in demands_of(statistic, where_given(distribution.weights)):
                    calculation.demand(demand)
            return distribution

        calculation = self.bench.calculation
        if self.engine.has_loops:
            calculation.list_nothing()
            if statistic == "deviation":
                calculation.find_variances()
        distribution = calculation.settle(work)
        if calculation.sites.used or calculation.may_outgrow:
            calls = calculation.sites.all()  # each run has limits of its own
            calculation.require_room(calls, partial(self.one_outcome, values), distribution)
        return distribution

    def fewest_left(self, values: Sequence[Any], roll: str) -> int:
        """The fewest of the last run's supplied throws for this roll that can stay unused."""
        name, left = self._last_run, 0
        for rng in (_NO_DICE, *map(Random, range(_TRIALS))):
            frame, needs_dice = self._frame(values), rng is not _NO_DICE
            try:
                self._played(frame, rng)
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
        program = self._planned([length])
        weights = self.bench.at_its_best(lambda: self._distribution(program, values)).weights
        return min((number for (number,) in weights), default=left)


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


def where_given(weights: dict[tuple[Any, ...], int]) -> dict[Any, int]:
    return {value: weight for (value,), weight in weights.items() if value is not None}


class Measure(NamedTuple):
    """What a statistic is taken of. In decimals, that has a `place` in a `joint` question."""

    question: Question
    then: Afterwards | None
    joint: Callable[[], Question] | None
    place: int

    def outcomes(self, values: Sequence[Any], statistic: str) -> Outcomes:
        bench = self.question.bench

        def work() -> Outcomes:
            if self.joint and bench.calculation.in_decimals:
                found = self.joint().as_it_stands(values, statistic, self.place)
                if not found.refused:  # which may be the fault of another value
                    return found
            return self.question.as_it_stands(values, statistic, self.then)

        return bench.at_its_best(work)


class Workbench:
    """Makes the questions of one ruleset, which share one Calculation and its memo.

    Unless it is `exact`, an example or a chart goes on in decimals once fractions have failed it.
    Those may leave it open that an engine's limits spoil one game in `cut_off_in`.
    """

    def __init__(
        self, engine: Engine, exact: bool = False, cut_off_in: int = limits.ONE_IN
    ) -> None:
        self.engine, self._fractions = engine, Calculation(engine, Budget(may_give_way=not exact))
        self._exact, self._cut_off_in = exact, cut_off_in
        self._of_outputs: dict[object, Question] = {}
        self.plans = 0  # counts the times that its questions have become void
        self.renews_budget = False  # whether each case has a whole one
        self.begin()

    def begin(self, progress: Progress | None = None) -> None:
        """Starts on another example or chart, in fractions and with a whole budget."""
        self.calculation = self._fractions
        self.calculation.budget.renew(progress)
        self._excess: TooLarge | None = None
        self._joints: dict[object, tuple[list[Expr], Callable[[], Question]]] = {}

    def begin_case(self, number: int, cases: int) -> None:
        if self.renews_budget:
            budget = self.calculation.budget
            budget.renew(budget.progress)
            if budget.progress and number % max(cases // _REPORTS, 1) == 0 and cases > 1:
                budget.progress(f"case {number:,} of {cases:,}")

    def forget(self, plans: bool) -> None:
        """Drops all results, once the engine has turned to another variant."""
        in_fractions = self.calculation is self._fractions
        self._fractions = self._fractions.for_variant(self.engine)
        self.calculation = (
            self._fractions if in_fractions else self.calculation.for_variant(self.engine)
        )
        if plans:
            self._of_outputs, self._joints, self.plans = {}, {}, self.plans + 1

    def figures(self, work: Callable[[], _Found], progress: Progress | None = None) -> _Found:
        """Of one example or chart. Fractions that gave way too soon get a second try."""
        self.begin(progress)
        try:
            return work()
        except TooLarge:
            if not (budget := self._fractions.budget).has_given_way:
                raise
        self.begin(progress)
        budget.may_give_way = False
        try:
            return work()
        finally:
            budget.may_give_way = True

    @property
    def precision(self) -> Precision:
        return Precision(self.calculation.in_decimals, None, self.calculation.cut_off_in)

    def at_its_best(self, work: Callable[[], _Found]) -> _Found:
        if self._excess is None:
            try:
                return work()
            except TooLarge as excess:
                if self._exact or not decimals_may_do(excess):
                    raise
                self._excess = excess.with_traceback(None)
            self._fractions.builders.clear()
            self.calculation = Calculation(
                self.engine, Budget(self.calculation.budget.progress), True
            )
        try:
            found = work()
        except TooLarge as excess:
            if isinstance(excess, Imprecise) or excess.is_final:
                raise
            raise self._excess from None  # which knows the step at fault
        if self.calculation.cut_off_in < self._cut_off_in:
            raise self._excess
        return found

    def takes_decimals(self) -> bool:
        """Goes on in them, unless fractions have to be tried to the end."""

        def give_way() -> bool:
            if not self.calculation.in_decimals and self.calculation.budget.may_give_way:
                self.calculation.budget.give_way()
            return self.calculation.in_decimals

        return self.at_its_best(give_way)

    def arguments(
        self, inputs: dict[str, Type], run: Run
    ) -> Callable[[Sequence[Any]], Sequence[Any]]:
        """Gives all the inputs of a first run for a case. It raises the refusal of a bad one."""
        (play,), _ = lower_question(self.engine.lowering, run.span, inputs, [run], ())
        assert isinstance(play, Play)
        given = [each for each in play.call.operands if each is not ALLOWANCE]
        values = Evaluator(self.engine).compile_all(given)
        return lambda case: values(dict(zip(inputs, case, strict=True)))

    def guard(self) -> None:
        """What is measured from here on relies on a test for none, and must wait for that."""
        self._joints = {}

    def question(
        self, at: Span, inputs: dict[str, Type], runs: Sequence[Run], *wanted: Expr
    ) -> Question:
        return Question(self, at, inputs, runs, wanted)

    def measure(
        self, at: Span, inputs: dict[str, Type], runs: Sequence[Run], expr: Expr | None
    ) -> Measure:
        """All that reads just one plain output shares the question for that, and its plan."""
        if not expr or rolls_afresh(expr):
            return Measure(self.question(at, inputs, runs, *filter(None, [expr])), None, None, 0)
        if (shared := (*runs, *inputs.items())) not in self._joints:
            asking = cache(lambda *asked: self.question(at, inputs, runs, *asked))
            self._joints[shared] = (asked := list[Expr]()), lambda: asking(*asked)
        wanted, joint = self._joints[shared]
        wanted.append(expr)
        if not (output := only_output(expr, runs, self.engine)):
            return Measure(self.question(at, inputs, runs, expr), None, joint, len(wanted) - 1)
        if (key := (shared, output.base, output.name)) not in self._of_outputs:
            self._of_outputs[key] = self.question(at, inputs, runs, output)
        then = None if expr is output else Afterwards(self.engine, at, inputs, output, expr)
        return Measure(self._of_outputs[key], then, joint, len(wanted) - 1)
