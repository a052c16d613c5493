"""Runs an example, and says what was expected and what was found where it fails."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from random import Random
from typing import Any

from rules_dsl.basics.diagnostics import Abandon, Problems, listing
from rules_dsl.basics.source import Span
from rules_dsl.model.expressions import Const, Expr, Field, Local, Op
from rules_dsl.model.figures import ExampleFigures, ExpectFigures, RunFigures
from rules_dsl.model.ruleset import Example, Table
from rules_dsl.model.steps import Expect, Run
from rules_dsl.model.types import FLAG, NONE, PERCENT, Answer, Maybe, strip_optional
from rules_dsl.model.writing import approximately, write, write_figure
from rules_dsl.probability.budget import Imprecise, TooLarge
from rules_dsl.probability.precision import Near, value_of
from rules_dsl.questions.failures import describe_failure
from rules_dsl.questions.lines import Line
from rules_dsl.questions.question import Outcomes, Question, WasRefused, Workbench
from rules_dsl.questions.statistics import NeverHolds

_TRIAL_SEEDS = (1, 2, 3)

# A case gives the value of each loop.
_Case = Sequence[Any]


class ExampleRunner:
    def __init__(self, bench: Workbench, problems: Problems, example: Example) -> None:
        self.bench, self.engine = bench, bench.engine
        self.problems, self.example = problems, example
        self.inputs = {loop.name: loop.type for loop in example.loops}
        self.when = ""
        self.failed: set[Span] = set()
        # Each run with those that it can see: a run that was expected to be refused is dropped.
        self.chains: dict[Run, tuple[Run, ...]] = {}
        seen: tuple[Run, ...] = ()
        for line in example.lines:
            if isinstance(line, Run):
                self.chains[line] = seen = (*seen, line)
            elif line.condition is None:
                seen = seen[:-1]

    def run(self) -> ExampleFigures:
        """Raises Abandon if it fails. Each line is reported once, with its first failing case."""
        loops, checks = self.example.loops, self._checks()
        values = [[self.engine.from_model(v, loop.type) for v in loop.values] for loop in loops]
        labels = [[f"`{loop.name}` is {label}" for label in loop.labels] for loop in loops]
        cases = list(product(*values))
        first: dict[Run | Expect, Any] = {}
        for case, words in zip(cases, product(*labels), strict=True):
            self.when = f"when {listing(words)}, " if words else ""
            with suppress(Abandon):
                for line, check in checks:
                    first.setdefault(line, check(case))
        if self.failed:
            raise Abandon
        figures = [
            self._run_figures(line, cases[0]) if isinstance(line, Run) else first[line]
            for line in (self.example.lines if cases else ())
        ]
        return ExampleFigures(self.example, len(cases), tuple(figures))

    def first_case(self) -> Iterator[RunFigures | ExpectFigures]:
        """The figures of the first case, whether the example passes or not."""
        case = [self.engine.from_model(loop.values[0], loop.type) for loop in self.example.loops]
        for line in self.example.lines:
            if isinstance(line, Run):
                yield self._run_figures(line, case)
            elif line.condition:
                asked = Line(self.bench, line.span, self.inputs, line.runs, line.condition)
                try:
                    figures = asked.figures(case)
                    yield self._expect_figures(line, asked, figures)
                    if line.guards and False in asked.values(case, figures):
                        return
                except (WasRefused, NeverHolds):
                    return

    def _ask(self, at: Span, runs: Sequence[Run], *wanted: Expr) -> Question:
        return self.bench.question(at, self.inputs, runs, *wanted)

    def _checks(self) -> list[tuple[Run | Expect, Callable[[_Case], Any]]]:
        checks: list[tuple[Run | Expect, Callable[[_Case], Any]]] = []
        lines = self.example.lines
        asked_about = {run for line in lines if isinstance(line, Expect) for run in line.runs}
        for line in lines:
            if isinstance(line, Run):
                checks.append((line, self._run_check(line, line in asked_about)))
            elif line.condition is None:
                questions = self._ask(line.span, line.runs[:-1]), self._ask(line.span, line.runs)
                checks.append((line, partial(self._expect_refused, line, *questions)))
            else:
                asked = Line(self.bench, line.span, self.inputs, line.runs, line.condition)
                checks.append((line, partial(self._expect, line, asked)))
                if line.guards:
                    self.bench.guard()
        return checks

    def _fail(self, at: Span, message: str, hint: str) -> Abandon:
        if at not in self.failed:
            self.failed.add(at)
            label = f'in the example "{title}"' if (title := self.example.head.title) else ""
            self.problems.report("example", at, self.when + message, hint, label)
        return Abandon()

    def _refused(
        self, line: Run | Expect, runs: Sequence[Run], outcomes: Outcomes, case: _Case
    ) -> Abandon:
        """Blame the first run that is refused, or else the line itself."""
        at, what = line.span, "this line"
        for run in runs:
            if (own := self._ask(run.span, self.chains[run]).outcomes(case)).refused:
                at, what, outcomes = run.span, f"`{run.call.name}`", own
                break
        how_often = f" {_how_often(outcomes.refused)}" if outcomes.weights else ""
        hint = "Change the inputs, or say `expect refused` if that is meant."
        if outcomes.weights:
            hint = "Supply the dice with `rolled`, or ask for `chance(refused)`."
        return self._fail(at, f"{what} is refused{how_often}: {outcomes.refusal.rstrip('.')}", hint)

    def _run_check(self, run: Run, is_asked_about: bool) -> Callable[[_Case], None]:
        """The check that a run uses its supplied dice and, if no line asks about it, succeeds."""
        answer, runs = Local(run.name, run.call.type), self.chains[run]
        fields = answer.type.fields if isinstance(answer.type, Answer) else {}
        rolls = {
            given: self._ask(
                run.span,
                runs,
                Op("is not", (Field(answer, given.name, type), Const(None, NONE)), FLAG),
            )
            for given in run.rolled
            if isinstance(type := fields.get(given.name), Maybe)
            and given.name not in self.engine.plan.functions[run.call.name].repeated
        }
        whole = self._ask(run.span, runs)
        cases_left = prod(len(loop.values) for loop in self.example.loops)
        ever_rolled, callee = set(), self.engine.plan.functions[run.call.name]
        lists = [given for given in run.rolled if given.name in callee.repeated]

        def check(case: _Case) -> None:
            nonlocal cases_left
            cases_left -= 1
            for given, question in rolls.items():
                if given not in ever_rolled and set(question.outcomes(case).weights) != {(False,)}:
                    ever_rolled.add(given)
                if given not in ever_rolled and not cases_left:
                    made = "decided" if given.name in callee.decisions else "rolled"
                    self.when, hint = "", f"Remove it, or change the inputs so that it is {made}."
                    raise self._fail(
                        given.span, f"`{given.name}` is supplied, but never {made}", hint
                    )
            for given in (given for given in lists if given not in ever_rolled):
                if not (left := whole.fewest_left(case, given.name)):
                    ever_rolled.add(given)
                elif not cases_left:
                    one = "option" if given.name in callee.decisions else "throw"
                    throws = f"the last {one} is" if left == 1 else f"the last {left} {one}s are"
                    self.when = ""
                    hint = "Shorten the list, or change the inputs so that it is used."
                    raise self._fail(given.span, f"of `{given.name}`, {throws} never used", hint)
            if not is_asked_about and (outcomes := whole.outcomes(case)).refused:
                raise self._refused(run, runs, outcomes, case)

        return check

    def _expect_refused(
        self, line: Expect, before: Question, last: Question, case: _Case
    ) -> ExpectFigures:
        if (earlier := before.outcomes(case)).refused:
            raise self._refused(line, line.runs[:-1], earlier, case)
        if (outcomes := last.outcomes(case)).weights:
            how_often = f" {_how_often(1 - outcomes.refused)}" if outcomes.refused else ""
            message = (
                f"expected `{line.runs[-1].call.name}` to be refused, but it is allowed{how_often}"
            )
            self._fail(line.span, message, "Change the inputs, or add a `require` to the rule.")
        return ExpectFigures(line, (), ())

    def _expect(self, line: Expect, asked: Line, case: _Case) -> ExpectFigures:
        try:
            figures = asked.figures(case)
            verdicts = asked.values(case, figures)
        except WasRefused as refusal:
            raise self._refused(line, line.runs, refusal.outcomes, case) from None
        except NeverHolds:
            message = "what follows `given` never holds, so there is nothing to measure"
            raise self._fail(line.span, message, "Change that condition, or the inputs.") from None
        if Near in map(type, verdicts):
            raise Imprecise
        if False in verdicts:
            stop, values = Abandon(), [*case, *map(value_of, figures)]
            if line.span not in self.failed:
                stop = self._fail(line.span, *describe_failure(self.bench, line, asked, values))
            if line.guards:
                raise stop
        return self._expect_figures(line, asked, figures)

    def _expect_figures(self, line: Expect, asked: Line, figures: Sequence[Any]) -> ExpectFigures:
        pairs = zip(figures, asked.statistics, strict=True)
        values, texts = [], []
        for figure, statistic in pairs:
            values.append(self.engine.to_model(value_of(figure), statistic.type))
            text = write_figure(values[-1], statistic.type, statistic.kind)
            texts.append(approximately(text) if isinstance(figure, Near) else text)
        return ExpectFigures(line, tuple(values), tuple(texts), Near in map(type, figures))

    def _run_figures(self, run: Run, case: _Case) -> RunFigures:
        """The outputs that the dice cannot change. Trial throws rule out most of the others."""
        callee, answer = self.engine.ruleset.by_name[run.call.name], Local(run.name, run.call.type)
        parts: dict[str, Expr] = {
            callee.columns[0].name if isinstance(callee, Table) else run.call.name: answer
        }
        if isinstance(answer.type, Answer):
            fields = answer.type.fields.items()
            parts = {
                n: Field(answer, n, t)
                for n, t in fields
                if not isinstance(strip_optional(t), Answer)
            }
        trial, throws = self._ask(run.span, self.chains[run], *parts.values()), []
        for seed in _TRIAL_SEEDS:
            try:
                throws.append(trial.one_outcome(case, Random(seed)))
            except self.engine.limits:
                return RunFigures(run, {}, None)
            except self.engine.refusals:
                continue
        steady = {
            name: part
            for n, (name, part) in enumerate(parts.items())
            if len({t[n] for t in throws}) < 2
        }
        question = (
            trial
            if len(steady) == len(parts)
            else self._ask(run.span, self.chains[run], *steady.values())
        )
        if self.bench.calculation.in_decimals:
            return RunFigures(run, {}, None)  # they are not worth exploring it again
        try:
            weights, _, refusal, _ = question.as_it_stands(case)
        except TooLarge:
            return RunFigures(run, {}, None)
        outputs = {
            name: write(self.engine.to_model(values.pop(), part.type), part.type)
            for n, (name, part) in enumerate(steady.items())
            if len(values := {outcome[n] for outcome in weights}) == 1
        }
        return RunFigures(run, outputs, None if weights else refusal)


def _how_often(chance: Fraction) -> str:
    return f"with a chance of {write_figure(100 * chance, PERCENT, 'chance')}"
