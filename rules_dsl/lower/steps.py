"""Lowers the steps of a rule to the body of its core."""

from collections import Counter
from collections.abc import Sequence

from rules_dsl.lower import events
from rules_dsl.lower.expressions import Expressions
from rules_dsl.lower.operations import (
    NO_VALUE,
    Apply,
    Expr,
    Kind,
    Primitive,
    kind_of,
    negated,
    test,
)
from rules_dsl.lower.statements import (
    Arm,
    Assign,
    Declare,
    Do,
    If,
    Play,
    Refuse,
    Return,
    Roll,
    Statement,
    all_statements,
    assigned_by,
    ends_early,
)
from rules_dsl.model import steps as model
from rules_dsl.model.expressions import Expr as ModelExpr
from rules_dsl.model.expressions import locals_in
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.types import FLAG, NONE, NOTHING, Maybe, SetOf, Type, present


def rule_body(rule: Rule, expressions: Expressions, is_bare: bool) -> tuple[Statement, ...]:
    steps = _Steps(rule, expressions)
    inputs = [expressions.variable(given.name) for given in rule.inputs]
    body = steps.told(events.Entered(rule), *inputs) + steps.outermost(rule.steps)
    if ends_early(body):
        return tuple(body)
    outputs: list[Expr] = [expressions.variable(name) for name in rule.type.fields]
    answer = outputs[0] if is_bare else Apply(Primitive.ANSWER, outputs, rule.type)
    return (*body, *steps.told(events.Left()), Return(answer))


class _Steps:
    def __init__(self, rule: Rule, expressions: Expressions) -> None:
        self.rule, self.expressions, self.lowering = rule, expressions, expressions.lowering
        self.declared: set[str] = set()

    def told(self, event: events.Event, *operands: Expr) -> list[Statement]:
        return (
            [Do(self.lowering.telling(event, NO_VALUE, *operands))] if self.lowering.tells else []
        )

    def outermost(self, steps: Sequence[model.Step]) -> list[Statement]:
        """Each variable is declared here, just above the step that first sets it."""
        body: list[Statement] = []
        for step in steps:
            statements = self._step(step)
            body += [*self._declarations(statements), *statements]
        return body

    def _block(self, steps: Sequence[model.Step]) -> tuple[Statement, ...]:
        return tuple(statement for step in steps for statement in self._step(step))

    def _step(self, step: model.Step) -> list[Statement]:
        match step:
            case model.Let():
                return [self._let(step), *self._done(step)]
            case model.Roll():
                return self._throwing(step, self._roll(step))
            case model.Invoke():
                return (
                    self._throwing(step, self._play(step)) if step.stands_in else [self._play(step)]
                )
            case model.Require():
                return self._require(step)
            case model.Branch():
                return [self._branch(step)]

    def _throwing(self, step: model.Roll | model.Invoke, statement: Statement) -> list[Statement]:
        if not self.lowering.tells:
            return [statement]
        is_supplied = Apply(Primitive.IS_SUPPLIED, [], FLAG, step.name)
        done = events.Done(step, (step.name, events.SUPPLIED))
        return [statement, *self.told(done, self.expressions.variable(step.name), is_supplied)]

    def _done(self, step: model.Let) -> list[Statement]:
        if not self.lowering.tells:
            return []
        read = (name for expr in model.expressions_of(step) for name in locals_in(expr))
        shown = (step.name, *read)
        return self.told(events.Done(step, shown), *map(self.expressions.variable, shown))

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
        dice = self.lowering.telling(events.Throwing(), dice)
        return Roll(step.span, step.name, step.name, dice, self.rule.rolls[step.name])

    def _play(self, step: model.Invoke) -> Play:
        expressions = self.expressions
        call = expressions.growth.limited_arguments(expressions.call(step.call), step.name)
        expressions.bounds.note(step.name, None)
        exports = {f"{step.name}.{roll}": roll for roll in step.exports}
        return Play(step.span, step.name, step.name, call, step.stands_in, exports)

    def _test(self, step: model.Arm | model.Require, condition: ModelExpr) -> Expr:
        holds = self.expressions.value(condition)
        if not self.lowering.tells:
            return holds
        shown = tuple(locals_in(condition))
        values = map(self.expressions.variable, shown)
        return self.lowering.telling(events.Tested(step, shown), holds, *values)

    def _require(self, step: model.Require) -> list[Statement]:
        holds, message = self._test(step, step.condition), self.expressions.value(step.message)
        if not model.always_refuses(step):
            return [Refuse(step.span, negated(holds), message)]
        refusal = Refuse(step.span, None, message)
        return [Do(holds), refusal] if self.lowering.tells else [refusal]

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

    def _declarations(self, statements: Sequence[Statement]) -> list[Declare]:
        inner = list(all_statements(statements))
        times_set = Counter(name for statement in inner for name in assigned_by(statement))
        given: dict[str, set[Type]] = {}
        for statement in inner:
            if isinstance(statement, Assign):
                given.setdefault(statement.name, set()).add(statement.value.type)
        always, first = _always_set(statements), statements[0]
        is_deeper = isinstance(first, If) or (isinstance(first, Play) and first.stands_in)
        found = []
        for name in (name for name in times_set if name not in self.declared):
            self.declared.add(name)
            type = self.expressions.declared[name]
            is_loose = isinstance(type, Maybe | SetOf) or kind_of(type) is Kind.NUMBER
            differs = times_set[name] > 1 and (is_loose or given.get(name, {type}) != {type})
            varies = differs or type is NONE or present(type) == SetOf(NOTHING)
            starts_as_none = name in self.rule.type.fields and name not in always
            if is_deeper or varies:
                found.append(Declare(name, type, starts_as_none, varies))
        return found


def _always_set(block: Sequence[Statement]) -> set[str]:
    found: set[str] = set()
    for statement in block:
        if isinstance(statement, Play) and statement.stands_in:
            found.add(statement.name)
        elif not isinstance(statement, If):
            found.update(assigned_by(statement))
        elif statement.arms[-1].test is None:
            ends = [_always_set(arm.body) for arm in statement.arms if not ends_early(arm.body)]
            found |= set.intersection(*ends) if ends else set()
    return found
