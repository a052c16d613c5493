"""Lowers the steps of a rule to the body of its core."""

from collections.abc import Sequence

from rules_dsl.lower import events
from rules_dsl.lower.comparisons import is_path
from rules_dsl.lower.declarations import Declarations
from rules_dsl.lower.expressions import Expressions, as_stored
from rules_dsl.lower.operations import (
    ALLOWANCE,
    NO_VALUE,
    Apply,
    Expr,
    Literal,
    Primitive,
    negated,
    operands_of,
    test,
)
from rules_dsl.lower.operators import held
from rules_dsl.lower.selections import Selections
from rules_dsl.lower.statements import (
    Arm,
    Assign,
    Choose,
    Do,
    If,
    Known,
    Leave,
    Loop,
    Play,
    Refuse,
    Return,
    Roll,
    RollBraces,
    Statement,
    ends_early,
)
from rules_dsl.lower.story import Teller
from rules_dsl.model import steps as model
from rules_dsl.model.expressions import Call, Const, Local, locals_in
from rules_dsl.model.expressions import Expr as ModelExpr
from rules_dsl.model.functions import NAME
from rules_dsl.model.ruleset import RandomTable, Rule, formulas_of
from rules_dsl.model.types import (
    BRACES,
    FLAG,
    NONE,
    TEXT,
    WHOLE,
    CollectionOf,
    strip_optional,
    unit_of,
)
from rules_dsl.model.writing import spoken
from rules_dsl.runtime import Range


def rule_body(rule: Rule, expressions: Expressions, is_bare: bool) -> tuple[Statement, ...]:
    steps = _Steps(rule, expressions)
    inputs = [expressions.variable(given.name) for given in rule.inputs]
    body = steps.trace(events.Entered(rule), *inputs) + steps.outermost(rule.steps)
    body += steps.cells(rule) if isinstance(rule, RandomTable) else []
    if ends_early(body):
        return tuple(body)
    outputs: list[Expr] = [expressions.variable(name) for name in rule.type.fields]
    answer = outputs[0] if is_bare else Apply(Primitive.ANSWER, outputs, rule.type)
    return (*body, *steps.trace(events.Left(), *outputs), Return(answer))


class _Steps:
    def __init__(self, rule: Rule, expressions: Expressions) -> None:
        self.rule, self.expressions, self.lowering = rule, expressions, expressions.lowering
        self.declarations = Declarations(expressions.declared, rule.type.fields)
        # The number of the round in each counted loop around the step at hand, if that decides.
        self.rounds: dict[str, Expr] = {}
        self.ends: dict[str, list[Expr | None]] = {}
        self.selections = Selections(rule, expressions, self.declarations)
        self.trace = self.lowering.told
        self.changed_in_loops = {parts.changes for parts in model.repeated_parts(rule.steps)}
        rolls = {parts.sets for _, parts in model.all_parts(rule.steps) if parts.rolls}
        expressions.thrown = {name for name in rule.locals if name.partition(".")[0] in rolls}
        self.read = {name for expr in formulas_of(rule) for name in locals_in(expr)}
        self.teller = Teller(rule, expressions)

    def outermost(self, steps: Sequence[model.Step]) -> list[Statement]:
        """The steps of a rule or a round, each below the declarations that it needs."""
        body: list[Statement] = []
        for step in steps:
            statements = self._step(step)
            body += [*self.declarations.needed_by(statements), *statements]
        return body

    def _block(self, steps: Sequence[model.Step]) -> tuple[Statement, ...]:
        return tuple(statement for step in steps for statement in self._step(step))

    def _step(self, step: model.Step) -> list[Statement]:
        match step:
            case model.Let():
                return [self._let(step), *self._done(step)]
            case model.Roll():
                return self._throwing(step, [self._roll(step)])
            case model.Invoke():
                return self._throwing(step, [self._play(step)])
            case model.PickItem():
                if step.at_random:
                    return self._throwing(step, self.selections.pick(step))
                return [*self.selections.pick(step), *self._named(step)]
            case model.Choose():
                return self._throwing(step, self.selections.choose(step, self._known(step)))
            case model.Draw():
                return self._throwing(step, self.selections.draw(step))
            case model.Require():
                return self._require(step)
            case model.Say():
                return [*self.teller.say(step), *self.trace(events.Said(step))]
            case model.Branch():
                return [*self.selections.loosened(step), self._branch(step)]
            case model.Track():
                return self._track(step)
            case model.Change():
                return self._change(step)
            case model.Rounds():
                return self._rounds(step)
            case model.Each():
                return self._each(step)
            case model.Stop():
                holds = self._test(step, step.condition or Const(True, FLAG))
                if step.condition:
                    return [Leave(step.span, holds)]
                return [*([Do(holds)] if self.lowering.traces else []), Leave(step.span, None)]

    def _throwing(self, step: events.Chance, statements: list[Statement]) -> list[Statement]:
        told = self.teller.chance(step, statements)
        if not self.lowering.traces:
            return told
        is_supplied = Apply(Primitive.IS_SUPPLIED, [], FLAG, step.label)
        known = (s.known.values for s in statements if isinstance(s, Choose | Play) and s.known)
        values = next(known, {}).values()
        supplying = Do(self.lowering.traced(events.Supplying(step), is_supplied, *values))
        return [supplying, *told, *self._named(step)]

    def _named(self, step: events.Chance) -> list[Statement]:
        return self.trace(events.Done(step, (step.name,)), self.expressions.variable(step.name))

    def _done(self, step: model.Let) -> list[Statement]:
        if not self.lowering.traces:
            return []
        read = (name for expr in model.expressions_of(step) for name in locals_in(expr))
        shown = (step.name, *read)
        return self.trace(events.Done(step, shown), *map(self.expressions.variable, shown))

    def _let(self, step: model.Let) -> Assign:
        expressions = self.expressions
        value = (expressions.result if step.gives else expressions.value)(step.value, step.name)
        if expressions.may_be_unreduced(value):
            expressions.unreduced.add(step.name)
        expressions.bounds.note(step.name, value)
        return Assign(step.span, step.name, value)

    def _roll(self, step: model.Roll) -> Roll:
        dice = self.expressions.value(step.dice, step.name)
        self.expressions.bounds.note(step.name, None)
        if self.lowering.traces:
            who = self.teller.who(step)
            dice = self.lowering.traced(events.Throwing(), dice, *operands_of(who, NAME) or [who])
        return Roll(step.span, step.name, step.label, dice, self.rule.rolls[step.label])

    def _play(self, step: model.Invoke) -> Play:
        expressions = self.expressions
        call = expressions.growth.limited_arguments(expressions.call(step.call), step.name)
        expressions.bounds.note(step.name, None)
        exports = {f"{step.name}.{roll}": roll for roll in step.exports}
        exports = {n: r for n, r in exports.items() if n in self.rule.type.fields or n in self.read}
        times = expressions.value(step.times) if step.times else None
        known = self._known(step) if self._decides(step) else None
        given = step.span, step.name, step.label, call, step.stands_in, exports
        return Play(*given, times=times, known=known)

    def _decides(self, step: model.Step) -> bool:
        if isinstance(step, model.Invoke):
            return bool(self.lowering.function(step.call.name).decisions)
        return isinstance(step, model.Choose)

    def _known(self, step: model.Choose | model.Invoke) -> Known:
        values = {name: self.expressions.lowered(expr) for name, expr in step.known}
        return Known(self.rule.head.name, values | self.rounds)

    def _test(
        self, step: model.Arm | model.Require | model.Rounds | model.Stop, condition: ModelExpr
    ) -> Expr:
        holds = self.expressions.value(condition)
        if not self.lowering.traces:
            return holds
        shown = tuple(locals_in(condition))
        values = map(self.expressions.variable, shown)
        return self.lowering.traced(events.Tested(step, shown), holds, *values)

    def _require(self, step: model.Require) -> list[Statement]:
        holds, message = self._test(step, step.condition), self.expressions.value(step.message)
        if not model.always_refuses(step):
            return [Refuse(step.span, negated(holds), message)]
        refusal = Refuse(step.span, None, message)
        return [Do(holds), refusal] if self.lowering.traces else [refusal]

    def _branch(self, step: model.Branch) -> Statement:
        arms = [
            Arm(self._test(arm, arm.condition) if arm.condition else None, self._block(arm.steps))
            for arm in step.arms
        ]
        applies, body = arms[0].test, arms[0].body
        if applies and len(arms) == len(body) == 1 and isinstance(only := body[0], Refuse):
            when = test(Primitive.AND, applies, only.when) if only.when else applies
            return Refuse(only.at, when, only.message)
        return If(step.arms[0].span, tuple(arms))

    def _track(self, step: model.Track) -> list[Statement]:
        """Lowers `track`. An end of its range gets a variable, unless it is cheap to read again."""
        expressions, before, ends = self.expressions, list[Statement](), list[Expr | None]()
        self.declarations.tracked.add(step.name)
        for side, end in (("low", step.low), ("high", step.high)):
            value = expressions.result(end) if end else None
            if value and not (is_path(value) and self.declarations.tracked.isdisjoint(value.reads)):
                name = f"{step.name} {side}"
                expressions.declared[name] = step.type
                before.append(Assign(step.span, name, value))
                value = expressions.variable(name)
            ends.append(value)
        self.ends[step.name] = ends
        low, high = (end.value if isinstance(end, Literal) else None for end in ends)
        if ends[0] and ends[1] and not expressions.bounds.is_at_most(ends[0], ends[1]):
            before.append(_refusing_crossed(step, ends[0], ends[1]))
        expressions.bounds.note_input(step.name, [Range(low, high)])
        # Between two ends, a fraction can still gain digits, and a die code pips.
        is_bounded = step.type is WHOLE and None not in ends
        if step.name in self.changed_in_loops and not is_bounded:
            expressions.growth.note_changing(step.name)
        return [*before, *self._change(step)]

    def _change(self, step: model.Track | model.Change) -> list[Statement]:
        expressions, shown = self.expressions, tuple(locals_in(step.value))
        value = expressions.result(step.value, step.name)
        if self.lowering.traces:
            if isinstance(step, model.Change) and not step.is_whole:
                value = as_stored(value, step.target.type)  # or it would seem to have been clamped
            old = expressions.lowered(step.target) if isinstance(step, model.Change) else NO_VALUE
            read = map(expressions.variable, shown)
            value = self.lowering.traced(events.Changing(step, shown), value, *read, old)
        if isinstance(step, model.Change) and not step.is_whole:
            body, value = self.selections.change(step, value)
            return [*body, *self.trace(events.Done(step, (step.name,)), value)]
        low, high = self.ends[step.name]
        value = held(value, low, high, strip_optional(expressions.declared[step.name]))
        done = self.trace(events.Done(step, (step.name,)), expressions.variable(step.name))
        cuts = self.selections.cut(step.span, step.ties) if isinstance(step, model.Change) else []
        return [Assign(step.span, step.name, value, isinstance(step, model.Change)), *cuts, *done]

    def _rounds(self, step: model.Rounds) -> list[Statement]:
        times = self.expressions.value(step.times) if step.times else None
        until = [Leave(step.span, self._test(step, step.until))] if step.until else []
        if not (times and any(map(self._decides, model.all_steps(step.steps)))):
            return self._loop(step, Loop(step.span, (*until, *self._round(step)), times))
        # Whoever decides knows which round it is.
        outer, name, told = self.rounds, "round ", "round"
        while name in self.expressions.declared:
            name += " "
        while told in outer or told in self.expressions.declared:
            told = f"inner {told}" if outer else "round number"
        self.expressions.declared[name] = WHOLE
        self.rounds = outer | {told: self.expressions.variable(name)}
        body, self.rounds = (*until, *self._round(step)), outer
        numbers = Apply(Primitive.WHOLES, [Literal(1, WHOLE), times], CollectionOf(WHOLE, "list"))
        return self._loop(step, Loop(step.span, body, items=numbers, name=name))

    def _each(self, step: model.Each) -> list[Statement]:
        above, items, name, start = self.selections.each(step)
        start = [*self.declarations.needed_by(start), *start]
        fits = self.selections.condition(step)
        counted, *turn = self._round(step, self.expressions.variable(step.name))
        body = counted, *start, *([If(step.span, (Arm(fits, tuple(turn)),))] if fits else turn)
        return [*above, *self._loop(step, Loop(step.span, body, items=items, name=name))]

    def _round(self, step: model.Rounds | model.Each, *item: Expr) -> list[Statement]:
        counted = Do(Apply(Primitive.COUNT_ROUND, [ALLOWANCE], NONE))
        trace = self.trace(events.Looping(step, "round"), *item)
        return [counted, *trace, *self.teller.round(step), *self.outermost(step.steps)]

    def _loop(self, step: model.Rounds | model.Each, loop: Loop) -> list[Statement]:
        return [
            *self.trace(events.Looping(step, "start")),
            *self.teller.loop(step, loop),
            *self.trace(events.Looping(step, "end")),
        ]

    def cells(self, table: RandomTable) -> list[Statement]:
        """Look up the row for the total, and roll its braces from left to right."""
        expressions, rows, at = self.expressions, table.rows, table.head.span
        given = tuple((each.name, Local(each.name, each.type)) for each in rows.inputs)
        row: Expr = expressions.call(Call(rows.head.name, given, rows.type))
        body: list[Statement] = []
        if rows.columns[1:] or self.lowering.traces:
            expressions.declared["row "] = rows.type
            body.append(Assign(at, "row ", row))
            row = expressions.variable("row ")
        for column in rows.columns:
            cell = (
                Apply(Primitive.PART, [row], column.type, column.name) if rows.columns[1:] else row
            )
            if strip_optional(column.type) is BRACES:
                event = self.lowering.number_of(events.InBraces()) if self.lowering.traces else None
                body.append(RollBraces(at, column.name, cell, table, event))
                text = expressions.variable(column.name)
                # A cell is a tuple of parts. Without braces, its one part is the text itself.
                tests = test(Primitive.IS_GIVEN, text), test(Primitive.NOT_IN, text, cell)
                body += self.trace(events.BracesRolled(column), text, test(Primitive.AND, *tests))
            else:
                body.append(Assign(at, column.name, cell))
        return body


def _refusing_crossed(step: model.Track, low: Expr, high: Expr) -> Refuse:
    start, end = (Apply(Primitive.WRITE, [e], TEXT, unit_of(step.type)) for e in (low, high))
    words = Literal(f"The range of {spoken(step.name).strip()} runs backwards, from ", TEXT)
    message = Apply(
        Primitive.JOIN, [words, start, Literal(" to ", TEXT), end, Literal(".", TEXT)], TEXT
    )
    return Refuse(step.span, test(Primitive.MORE, low, high), message)
