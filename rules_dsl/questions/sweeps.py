"""A chart that stands in no file: one figure of a rule, as one or two of its inputs vary."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rules_dsl.basics.diagnostics import Abandon, Diagnostic, Problems, RulesError
from rules_dsl.basics.limits import deep_recursion
from rules_dsl.basics.source import Span
from rules_dsl.execute.engine import Engine
from rules_dsl.lower.plan import Parameter
from rules_dsl.model.expressions import Call, Const, Copy, Expr, Field, Local
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.inputs import gathered
from rules_dsl.model.ruleset import Chart, Heading, Rule
from rules_dsl.model.steps import Loop, Run, Supplied
from rules_dsl.model.types import (
    WHOLE,
    CollectionOf,
    Record,
    Type,
    is_numeric,
    item_or_self,
    strip_optional,
)
from rules_dsl.model.writing import title_of
from rules_dsl.probability.budget import Progress, TooLarge
from rules_dsl.questions.axes import Axis, whole_text
from rules_dsl.questions.charts import chart_figures
from rules_dsl.questions.question import Workbench
from rules_dsl.runtime import throws_of

_RUN = "run 1"


def sweep(
    engine: Engine,
    rule: Rule,
    inputs: Mapping[str, Any],
    over: Sequence[str],
    show: str,
    rolled: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> ChartFigures:
    """The exact figures of `chart_of`. Raises RulesError after a mistake or past a limit."""
    return exact_figures(engine, chart_of(engine, rule, inputs, over, show, rolled), progress)


def chart_of(
    engine: Engine,
    rule: Rule,
    inputs: Mapping[str, Any],
    over: Sequence[str],
    show: str,
    rolled: Mapping[str, Any] | None = None,
) -> Chart:
    """`over` is the rows and perhaps the columns: `hero.hp=10..20`, `wall=Icy,Rough` or `wall`.

    If it is empty, the chart has one cell, and its rows have no name.

    `inputs` are as an engine takes them, and may name a record's column. What varies overrides
    them. `show` is in the rule language. Raises RulesError after a mistake, and the engine's
    refusal if one of `inputs` is not allowed.
    """
    ruleset, at = engine.ruleset, whole_text("--show", show)
    axes = [Axis(ruleset, rule, typed) for typed in over]
    if axes[2:]:
        raise axes[2].mistake("a chart has only rows and columns", "Vary two inputs at most.")
    if axes[1:] and axes[0].name == axes[1].name:
        raise axes[1].mistake(f"`{axes[1].name}` varies twice", "Remove one.")
    first_case = {**inputs, **{axis.name: axis.items[0][0] for axis in axes}}
    loops = [
        # A record that varies is read without a column that the other axis varies.
        axis.loop(partial(_read, engine, rule, first_case if "." in axis.name else inputs, axis))
        for axis in axes
    ]
    if loops[1:]:
        axes[1].limit(len(loops[0].values) * len(loops[1].values))
    arguments = _arguments(engine, rule, first_case, loops)
    answer = Local(_RUN, rule.type)
    outputs = {name: Field(answer, name, type) for name, type in rule.type.fields.items()}
    assert ruleset.check_shown
    with deep_recursion():
        shown, unit = ruleset.check_shown(at.source, arguments | outputs)
    supplied = tuple(_supplied(engine, rule, at, *roll) for roll in (rolled or {}).items())
    run = Run(at, _RUN, Call(rule.head.name, tuple(arguments.items()), rule.type), supplied)
    head = Heading(at, "", f"{title_of(rule.head)}: {at.text.strip()}", (), False)
    rows = loops[0] if loops else Loop(at, "", WHOLE, (0,), ("",))
    columns = loops[1] if loops[1:] else None
    return Chart(
        head, rows, columns, (run,), shown, at, is_numeric(strip_optional(shown.type)), unit
    )


def exact_figures(engine: Engine, chart: Chart, progress: Progress | None = None) -> ChartFigures:
    bench, problems = Workbench(engine), Problems()
    bench.calculation.budget.renew(progress)
    try:
        with deep_recursion():
            return chart_figures(bench, problems, chart)
    except TooLarge as excess:
        raise RulesError([excess.diagnostic(chart.show_span)]) from None
    except Abandon:
        raise RulesError(problems.in_order()) from None


def _read(engine: Engine, rule: Rule, case: Mapping[str, Any], axis: Axis, typed: str) -> Any:
    """A value of an axis, read as a call would read it."""
    name, _, column = axis.name.partition(".")
    try:
        value = _input(engine, rule, {**case, axis.name: typed}, name)
    except engine.refusals:
        try:
            engine.read(_parameter(engine, rule, axis), {axis.name: typed})
        except engine.refusals as refusal:
            hint = "Give values that it takes: a range with `..`, or a list with commas."
            raise RulesError([Diagnostic("argument", axis.at, str(refusal)[:-1], hint)]) from None
        raise  # about another column of the record
    return value.by_column[column] if column else value


def _parameter(engine: Engine, rule: Rule, axis: Axis) -> Parameter:
    """The input that varies, or the column of one."""
    name, _, column = axis.name.partition(".")
    whole = next(p for p in engine.plan.functions[rule.head.name].parameters if p.name == name)
    if not column or not isinstance(record := strip_optional(whole.type), Record):
        return whole
    return next(
        replace(p, name=axis.name) for p in engine.lowering.columns(record) if p.name == column
    )


def _input(engine: Engine, rule: Rule, typed: Mapping[str, Any], name: str) -> Any:
    type = next(given.type for given in rule.inputs if given.name == name)
    return engine.to_model(engine.read_input(rule.head.name, name, gathered(rule, typed)), type)


def _arguments(
    engine: Engine, rule: Rule, case: Mapping[str, Any], loops: Sequence[Loop]
) -> dict[str, Expr]:
    varied = {loop.name: Local(loop.name, loop.type) for loop in loops}
    arguments: dict[str, Expr] = {}
    for given in rule.inputs:
        name, prefix, record = given.name, f"{given.name}.", strip_optional(given.type)
        changes = tuple((n.removeprefix(prefix), varied[n]) for n in varied if n.startswith(prefix))
        type = record if changes else given.type
        whole = (
            Local(name, type) if name in varied else Const(_input(engine, rule, case, name), type)
        )
        arguments[name] = Copy(whole, changes, record) if changes else whole
    return arguments


def _supplied(engine: Engine, rule: Rule, at: Span, name: str, given: Any) -> Supplied:
    """Real dice as a `rolled` line would give them."""
    if name not in rule.rolls:
        raise engine.helper("_unknown_roll")([name], rule.rolls)
    roll = rule.rolls[name]

    item, is_several = item_or_self(roll), isinstance(roll, CollectionOf)
    one: Type = CollectionOf(item, "list") if is_several else roll
    reader, *details = engine.reader(item)

    def read(throw: Any) -> Any:
        if is_several:
            return engine.to_model(engine.helper("_read_list")(throw, name, reader, *details), one)
        return engine.to_model(reader(throw, name, *details), one)

    if name not in rule.repeated:
        return Supplied(at, name, Const(read(given), one))
    throws = tuple(map(read, throws_of(given, is_several)))
    return Supplied(at, name, Const(throws, CollectionOf(one, "list")))
