"""Checks examples and charts: loops, runs with their supplied dice, and what is asked of them."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from math import prod
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Abandon, Label, did_you_mean
from rules_dsl.basics.source import Source, Span
from rules_dsl.check.assembly.figures import check_figure
from rules_dsl.check.expressions.calls import declared_call
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.constants import constant
from rules_dsl.check.expressions.conversion import (
    quoted,
    require_no_gaps,
    require_one_value,
    require_type,
)
from rules_dsl.check.expressions.functions import is_refused
from rules_dsl.check.expressions.items import check_where, members_named, no_values
from rules_dsl.check.lints.surprises import warn_of_total
from rules_dsl.check.steps.decisions import check_aim, decision_named
from rules_dsl.check.steps.fresh_dice import QuestionChecker
from rules_dsl.check.steps.symbol_table import faulty_steps
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.declarations import quoted_names
from rules_dsl.check.symbols.mentions import Mention
from rules_dsl.check.symbols.scope import Binding, Scope, narrowings
from rules_dsl.check.symbols.units import with_unit
from rules_dsl.check.trees import is_operation
from rules_dsl.model import ruleset as model
from rules_dsl.model.decisions import side_of, stays_as_usual
from rules_dsl.model.expressions import Const, Expr, Field, Local, Op
from rules_dsl.model.overrides import Override
from rules_dsl.model.steps import Expect, Loop, Run, Supplied
from rules_dsl.model.types import (
    BROKEN,
    CODE,
    FLAG,
    NOTHING,
    NUMBER,
    PERCENT,
    TEXT,
    WHOLE,
    Answer,
    CollectionOf,
    Named,
    RangeOf,
    Record,
    Type,
    is_numeric,
    is_pool,
    item_of,
    item_or_self,
    maybe,
    strip_optional,
)
from rules_dsl.model.writing import write, write_const
from rules_dsl.runtime import Code, Range
from rules_dsl.syntax import tree
from rules_dsl.syntax.grammar import parse_part
from rules_dsl.syntax.vocabulary import CALLABLE_KINDS, LINE_STARTS


def check_example(context: Context, node: tree.Example, head: model.Heading) -> model.Example:
    scenario = _Scenario(context, node)
    if not scenario.lines:
        message = "this example tests nothing"
        raise context.report("example", head.span, message, "Add an `expect` line.")
    return model.Example(head, tuple(scenario.loops), tuple(scenario.lines))


def check_chart(context: Context, node: tree.Chart, head: model.Heading) -> model.Chart:
    scenario = _Scenario(context, node)
    keywords = [line.keyword for line in node.lines]
    if keywords.count("rows") != 1 or "show" not in keywords or keywords.count("columns") > 1:
        message = "a chart has one `rows` line, a `show` line, and at most one `columns` line"
        hint = "Write them as in `rows bonus in 0..5` and `show chance(total >= 10)`."
        raise context.report("chart", head.span, message, hint)
    axes = [keyword for keyword in keywords if keyword in ("rows", "columns")]
    loops, shows = dict(zip(axes, scenario.loops, strict=True)), tuple(scenario.shows)
    if "columns" in loops and shows[1:]:
        message = "a chart with `columns` has room for one `show` only"
        raise context.report("chart", shows[1].span, message, "Make a second chart for this one.")
    if "columns" in loops and shows[0].title and node.kind == "chart":
        message = "a chart with `columns` has no place for the title of a `show`"
        raise context.report("chart", shows[0].span, message, "Put it into the chart's own title.")
    if scenario.sample and (aim := next((run.aim for run in scenario.runs if run.aim), None)):
        hint = "Remove the `sample` line. Best play is worked out in fractions or in decimals."
        raise context.report("chart", aim.span, "best play cannot be estimated", hint)
    chart = model.Chart(
        head, loops["rows"], loops.get("columns"), shows, node.kind == "graph", scenario.sample
    )
    if chart.is_graph and (fault := model.unfit_for_a_graph(shows)):
        hint = "Show `chance(…)` of it, or write `chart`."
        raise context.report("chart", *fault, hint)
    return chart


def check_strategy(context: Context, node: tree.Chart, head: model.Heading) -> model.Strategy:
    scenario = _Scenario(context, node)
    if [line.keyword for line in node.lines] != ["run", "show"]:
        message = "a strategy has one `run` line, and then one `show` line"
        hint = "Write them as in `run turn() for most held` and `show again`."
        raise context.report("chart", head.span, message, hint)
    (run,), show = scenario.runs, node.lines[1]
    if run.aim is None:
        hint = "Say what to play for, as in `run turn() for most held`."
        raise context.report("chart", run.span, "a strategy needs an aim", hint)
    assert isinstance(show, tree.Directive)
    rule, at = context.declarations.checked[run.call.name], show.value.span
    assert isinstance(rule, model.Rule)
    if show.title:
        message = "a strategy has no place for the title of a `show`"
        raise context.report("chart", show.title.span, message, "Put it into the strategy's title.")
    shown = tree.Name(at, "".join(at.text.split()))
    decision = decision_named(context, shown, rule, rule.supplied_by("chosen"))
    if side_of(run.aim, decision) == "usual":
        raise context.report("chart", at, *stays_as_usual(decision))
    return model.Strategy(head, run, decision)


def check_lone_show(context: Context, source: Source, names: Mapping[str, Expr]) -> model.Show:
    """Checks a source that holds only the expression of a chart's `show`."""
    at = Span(source, 0, len(source.text))
    scope = Scope(is_example=True, allows_statistics=True, has_run=True)
    scope.names.update({name: Binding(expr, at) for name, expr in names.items()})
    node = parse_part("expression", at, context.problems)
    return check_shown(QuestionChecker(context, scope), node, at)


def check_shown(checker: Checker, node: tree.Expr, at: Span) -> model.Show:
    """What a chart shows and its unit. `x in km` names a unit unless `km` is another name too."""
    sides, units = with_unit(node), checker.context.units
    name = sides[1].text if sides else ""
    is_taken = name in checker.scope.names or name in checker.context.declarations.nodes
    if sides and name in units.measure_of and not is_taken:
        amount = _one_value(checker, sides[0])
        if is_numeric(strip_optional(amount.type)) or not isinstance(sides[1], tree.MemberName):
            return model.Show(at, amount, unit=units.printed_in(sides[1], amount.type))
    return model.Show(at, _one_value(checker, node))


def _one_value(checker: Checker, node: tree.Expr) -> Expr:
    shown = checker.check(node)
    require_one_value(checker.context, shown.type, node.span, "a chart's cell holds one value")
    return shown


class _Scenario:
    """The checked lines of an example or chart. Raises Abandon at the end if any has a mistake."""

    def __init__(self, context: Context, node: tree.Example | tree.Chart) -> None:
        keywords = LINE_STARTS[node.kind]
        self.context, self.report = context, context.report
        self.scope = Scope(is_example=True)
        self.loops: list[Loop] = []
        self.shows: list[model.Show] = []
        self.sample: int | None = None
        self.lines: list[Run | Expect] = []
        self.runs: list[Run] = []
        self._before_run, self._kind = self.scope, node.kind
        sound = True
        for line in sorted(node.lines, key=lambda line: not isinstance(line, tree.Cases)):
            keyword = line.keyword
            context.scope_map.enter_line(line.span, self.scope)
            try:
                if keyword not in keywords:
                    message = f"`{keyword}` does not belong in this `{node.kind}`"
                    hint = f"Start it with {quoted_names(keywords, 'or')}."
                    raise self.report("syntax", line.span, message, hint)
                self._line(line)
            except Abandon:
                sound = False
                if keyword not in ("expect", "rolled", "chosen") or "none" in line.span.text:
                    break  # the lines below depend on this one
        if not sound:
            raise Abandon

    def _line(self, line: tree.ScenarioLine) -> None:
        if isinstance(line, tree.Cases):
            self._loop(line)
        elif isinstance(line, tree.Rolled):
            self._rolled(line)
        elif line.keyword == "run":
            self._run(line)
        elif line.keyword == "sample":
            self._sample(line)
        elif self._kind != "strategy":
            self._question(line)

    def _loop(self, line: tree.Cases) -> None:
        is_own = isinstance(line.name, tree.Name) and not line.is_figure
        self.loops.append(self._own_loop(line, line.name.span) if is_own else self._sweep(line))
        self._limit_cases(prod(len(loop.values) for loop in self.loops), line.values.span)

    def _own_loop(self, line: tree.Cases, at: Span) -> Loop:
        assert isinstance(line.name, tree.Name)
        name = line.name.text
        if first := self.scope.names.get(name):
            message = f"`{name}` already has a value"
            raise self.context.problems.duplicate(message, at, first.span, "Use another name.")
        type, consts = self._values(line.values)
        self.scope.names[name] = Binding(Local(name, type), at)
        self.context.mentions.append(Mention(at, type, at))
        values, labels = tuple(const.value for const in consts), tuple(map(write_const, consts))
        return Loop(line.span, name, type, values, labels)

    def _sweep(self, line: tree.Cases) -> Loop:
        context, at = self.context, line.values.span
        figure = check_figure(context, line.name)
        for other in self.loops:
            if other.changes and other.changes[0][0].figure.overlaps(figure):
                message = f"`{figure.name}` varies twice"
                raise context.problems.duplicate(message, line.name.span, other.span, "Remove one.")
        is_band = isinstance(figure.type, RangeOf) and is_operation(line.values, "[")
        if is_band:
            consts = [Checker(context).constant(each) for each in tree.children(line.values)]
        else:
            consts = self._values(line.values, strip_optional(figure.type))[1]
        wanted = figure.type if figure.edge else maybe(figure.type)
        if isinstance(figure.type, RangeOf):
            wanted = RangeOf(figure.type.item, open_low=True, open_high=True)
        elif strip_optional(wanted) is WHOLE and not figure.edge and consts[0].type is NUMBER:
            wanted = maybe(NUMBER)
        checked = (require_type(context, c, wanted, at, f"`{figure.name}`") for c in consts)
        values = tuple(constant(context, each, at).value for each in checked)
        changes = tuple((Override(figure, value, line.keyword),) for value in values)
        name = (
            f"{figure.edge} {figure.name[len(figure.edge) + 1 : -1]}"
            if figure.edge
            else figure.name
        )
        return Loop(
            line.span, name, consts[0].type, values, tuple(map(write_const, consts)), changes
        )

    def _sample(self, line: tree.Directive) -> None:
        if self.sample:
            raise self.report("chart", line.span, "a chart has one `sample` line", "Remove one.")
        calls = Checker(self.context).typed(line.value, WHOLE, "the number of calls")
        self.sample = constant(self.context, calls, line.value.span).value
        if not 1 <= self.sample <= limits.SAMPLE:
            message = f"a sample is of 1 to {limits.SAMPLE:,} calls"
            raise self.report("limit", line.value.span, message, "Write it as in `sample 10000`.")

    def _limit_cases(self, cases: int, at: Span) -> None:
        if cases > limits.CASES:
            message = f"this makes more than {limits.CASES:,} cases: {cases:,} in all"
            hint = "List the values that matter, such as the edges."
            raise self.report("limit", at, message, hint)

    def _values(self, node: tree.Expr, like: Type | None = None) -> tuple[Type, list[Const]]:
        context, checker = self.context, Checker(self.context)
        if isinstance(node, tree.Name) and (named := members_named(context, node)):
            return named[0], [Const(member, named[0]) for member in named[1]]
        is_narrowed = is_operation(node, "where")
        if is_narrowed:
            stated = check_where(checker, node, each_once=True)
        else:
            stated = checker.check(node, like and CollectionOf(like, "list"))
        const = constant(context, stated, node.span)
        if is_narrowed and not const.value:
            message = "no value fits this `where`, so there is nothing to go through"
            raise self.report("type", node.span, message, "Widen its condition.")
        item = item_or_self(const.type)
        if isinstance(item, RangeOf):
            require_no_gaps(context, item, node.span)
            ranges = const.value if isinstance(const.type, CollectionOf) else [const.value]
            values = (v for part in ranges for v in self._listed(part, item.item, node.span))
            return item.item, [Const(value, item.item) for value in values]
        if not isinstance(const.type, CollectionOf) or item is NOTHING:
            raise no_values(context, node, const.type, "Write a set's name, a range or a list.")
        texts = [""] * len(const.value)
        has_count = any(is_operation(part, "times", "*") for part in tree.children(node))
        if is_operation(node, "[") and len(node.operands) == len(texts) and not has_count:
            items = checker.check_alike(node.operands, like)
            texts = [constant(context, each, node.span).text for each in items]
        return item, [Const(v, item, text) for v, text in zip(const.value, texts, strict=True)]

    def _listed(self, values: Range[Any], item: Type, at: Span) -> list[Any]:
        low, high = values.low, values.high
        if isinstance(item, Named):
            members = self.context.members.of[item.name].values()
            return [member for member in members if member in values]
        if low is not None and high is not None:
            if item is WHOLE:
                self._limit_cases(high - low + 1, at)
                return list(range(low, high + 1))
            if item is CODE and low.pips == high.pips:
                self._limit_cases(high.dice - low.dice + 1, at)
                return [Code(dice, low.pips) for dice in range(low.dice, high.dice + 1)]
        ends = ", ".join(write(end, item) for end in (low, high) if end is not None)
        message = f"the values in {quoted(at)} cannot be counted off"
        raise self.report("type", at, message, f"List the ones that you want: `[{ends}]`.")

    def _run(self, line: tree.Directive) -> None:
        node, checker = line.value, Checker(self.context, self.scope)
        kind_of = self.context.declarations.kind_of
        if not isinstance(node, tree.Call) or kind_of(node.name.text) not in CALLABLE_KINDS:
            if isinstance(node, tree.Call):
                checker.check(node)
            message = "`run` needs a call of a rule"
            raise self.report("type", node.span, message, "Write it as in `run attack(skill = 3)`.")
        call, callee = declared_call(checker, node)
        aim = check_aim(self.context, line.aim, callee) if line.aim else None
        run = Run(line.span, f"run {len(self.lines) + 1}", call, (), aim)
        answer = Local(run.name, call.type)
        outputs: dict[str, Field | Local] = {
            callee.columns[0].name if isinstance(callee, model.Table) else call.name: answer
        }
        if isinstance(call.type, Answer):
            outputs = {name: Field(answer, name, type) for name, type in call.type.fields.items()}
        self._before_run, self.scope = self.scope, self.scope.child()
        if isinstance(callee, model.Rule):
            self.scope = replace(self.scope, loop_locals=callee.repeated - {"braces"})
        for loop in self.loops:
            if loop.name in outputs and not loop.changes:
                message = f"`{call.name}` has an output `{loop.name}`, which would hide this name"
                hint = f"Use another name, such as `each_{loop.name}`."
                raise self.report("ambiguous", loop.span, message, hint, also=[Label(node.span)])
        outputs |= {name: Local(name, BROKEN) for name in faulty_steps(callee)}
        for name, output in outputs.items():
            self.scope.names[name] = Binding(output, callee.head.span)
        self.lines.append(run)
        self.runs.append(run)

    def _rolled(self, line: tree.Rolled) -> None:
        if not self.runs:
            message = f"`{line.keyword}` has no `run` above it"
            hint = (
                f"Put it below the `run` that {'rolls' if line.keyword == 'rolled' else 'decides'}."
            )
            raise self.report("syntax", line.span, message, hint)
        run = self.runs[-1]
        callee = self.context.declarations.checked[run.call.name]
        assert callee
        rolls = callee.supplied_by(line.keyword) if isinstance(callee, model.Rule) else {}
        before = len(self.context.problems)
        for name, value in line.rolls:
            with suppress(Abandon):
                if first := next((given for given in run.rolled if given.name == name.text), None):
                    message = f"`{name.text}` is supplied twice"
                    hint = "Remove one."
                    raise self.context.problems.duplicate(message, name.span, first.span, hint)
                if name.text.split(".")[0] in faulty_steps(callee):
                    continue
                if name.text not in rolls:
                    raise self._unknown(callee, line.keyword, name, rolls)
                assert isinstance(callee, model.Rule)
                expr = self._supplied(callee, name.text, value)
                # Lines above this one hold the run too, so it is completed in place.
                vars(run)["rolled"] += (Supplied(name.span, name.text, expr),)
        if len(self.context.problems) > before:
            raise Abandon

    def _unknown(
        self, callee: model.Declaration, keyword: str, name: tree.Name, own: Collection[str]
    ) -> Abandon:
        kind, does, other = ("roll", "rolls", "chosen")
        if keyword == "chosen":
            kind, does, other = ("decision", "decides", "rolled")
        hint = f"It {does} {quoted_names(own) or ('no dice' if kind == 'roll' else 'nothing')}."
        hint = did_you_mean(name.text, own, hint)
        if isinstance(callee, model.Rule) and name.text in callee.rolls:
            hint = f"Supply it on a line that starts with `{other}`."
        message = f"`{callee.head.name}` has no {kind} named `{name.text}`"
        return self.report("unknown-name", name.span, message, hint)

    def _supplied(self, rule: model.Rule, name: str, node: tree.Expr) -> Expr:
        """Checks a supplied total or a pool's faces or, for a repeated roll, a list of those."""
        roll = rule.rolls[name]
        one = CollectionOf(roll.item, "list") if isinstance(roll, CollectionOf) else roll
        several = CollectionOf(one, "list")
        expr = Checker(self.context, self._before_run).check(node, several)
        is_several = isinstance(expr.type, CollectionOf) and (
            one is roll or isinstance(expr.type.item, CollectionOf)
        )
        if is_several and name not in rule.repeated and name in rule.decisions:
            hint = "Supply one option. Only a decision in a loop takes a list."
            raise self.report("type", node.span, f"`{name}` is decided only once", hint)
        if is_several and name not in rule.repeated:
            hint = "Supply one throw. Only a roll in a loop takes a list."
            raise self.report("type", node.span, f"`{name}` is rolled only once", hint)
        found = item_of(expr.type) if is_several else expr.type
        if isinstance(found, Record) and roll is WHOLE and name in rule.decisions:
            message = f"`{name}` is supplied as a number, and not as a record"
            hint = "Give the record's place among the options, from 1."
            raise self.report("type", node.span, message, hint)
        if (found, roll) != (WHOLE, PERCENT) and not (is_pool(found) and found == roll):
            wanted = several if is_several else one
            expr = require_type(self.context, expr, wanted, node.span, f"`{name}`")
        if isinstance(expr, Const):
            for total in expr.value if is_several else [expr.value]:
                warn_of_total(self.context, rule, name, total, node.span)
        return Op("list", (expr,), several) if name in rule.repeated and not is_several else expr

    def _question(self, line: tree.Directive) -> None:
        scope = replace(self.scope, always_present=self.scope.present)
        scope, runs = replace(scope, has_run=bool(self.runs)), tuple(self.runs)
        checker = QuestionChecker(self.context, replace(scope, allows_statistics=True))
        if line.keyword == "show":
            shown = check_shown(checker, line.value, line.span)
            title = Checker(self.context).constant(line.title, TEXT).value if line.title else ""
            self.shows.append(replace(shown, runs=runs, title=title))
        elif is_refused(checker, line.value):
            if not runs:
                message = "there is no `run` to be refused"
                raise self.report("example", line.span, message, "Put a `run` above this line.")
            self.lines.append(Expect(line.span, None, runs))
            # A refused run has no outputs, and the lines below go on without it.
            self.scope, self.runs = self._before_run, self.runs[:-1]
        else:
            condition = checker.typed(line.value, FLAG, "an expectation")
            known = narrowings(condition)[0] - self.scope.present
            self.lines.append(Expect(line.span, condition, runs, guards=bool(known)))
            self.scope = self.scope.narrowed(known)
