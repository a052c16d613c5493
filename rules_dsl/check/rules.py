"""Checks a rule's steps: what each path sets, what it gives, and what it rolls."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Abandon, Label
from rules_dsl.basics.source import Span
from rules_dsl.check.calls import declared_call
from rules_dsl.check.constants import constant
from rules_dsl.check.context import Context
from rules_dsl.check.conversion import convert, quoted, unify
from rules_dsl.check.expressions import Checker
from rules_dsl.check.inputs import check_inputs, warn_of_unused
from rules_dsl.check.literals import check_dice_count
from rules_dsl.check.mentions import Mention
from rules_dsl.check.scope import Binding, Scope, facts
from rules_dsl.check.surprises import possible_texts, warn_of_hidden_value
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Call, Const, Expr, Local, Op, ValueRef, calls_in
from rules_dsl.model.steps import (
    Arm,
    Branch,
    Invoke,
    Let,
    Require,
    Roll,
    Step,
    all_steps,
    always_refuses,
    expressions_of,
)
from rules_dsl.model.types import (
    BROKEN,
    CODE,
    DICE,
    PERCENT,
    PERCENT_DICE,
    POOL,
    TEXT,
    WHOLE,
    Answer,
    Type,
    describe,
    maybe,
    present,
)
from rules_dsl.runtime import Refused, pool_term
from rules_dsl.syntax import tree


def check_rule(context: Context, node: tree.Rule, head: model.Heading) -> model.Rule:
    inputs, scope = check_inputs(context, node.inputs)
    body = _Body(context)
    steps, scope, _ = body.block(node.steps, scope)
    warn_of_unused(context, node, scope.read)
    fields = {}
    for name, type in body.outputs.items():
        binding = scope.names.get(name)
        always = binding is not None and not binding.partial and name not in body.working
        fields[name] = type if always else maybe(type)
    exprs = [expr for step in all_steps(steps) for expr in expressions_of(step)]
    check_call_costs(context, head, exprs)
    if len(body.rolls) > limits.ROLLS:
        message = (
            f"`{head.name}` has more than {limits.ROLLS:,} rolls, with those of the rules it calls"
        )
        raise context.report("limit", head.span, message, "Roll several dice in one step.")
    return model.Rule(head, inputs, steps, Answer(head.name, fields), body.rolls, body.locals)


def check_call_costs(context: Context, head: model.Heading, exprs: Sequence[Expr]) -> None:
    """Rules that each call the next one twice would not end in a lifetime."""
    costs = [context.call_costs.get(name, (0, 0)) for name in calls_in(exprs)]
    depth, total = max((d + 1 for d, _ in costs), default=0), sum(n + 1 for _, n in costs)
    context.call_costs[head.name] = depth, total
    if depth > limits.CALL_DEPTH or total > limits.CALLS:
        excess = (
            f"calls more than {limits.CALL_DEPTH} deep"
            if total <= limits.CALLS
            else f"more than {limits.CALLS:,} calls"
        )
        raise context.report(
            "limit", head.span, f"`{head.name}` makes {excess}", "Do the work in fewer rules."
        )


class _Body:
    def __init__(self, context: Context) -> None:
        self.context, self.report = context, context.report
        self.outputs: dict[str, Type] = {}
        self.rolls: dict[str, Type] = {}
        self.locals: dict[str, Type] = {}
        self.working: set[str] = set()
        self.first_set: dict[str, Span] = {}

    def block(
        self, nodes: Sequence[tree.Step], scope: Scope
    ) -> tuple[tuple[Step, ...], Scope, bool]:
        """The checked steps, the scope after them, and whether any path gets that far."""
        steps: list[Step] = []
        goes_on = True
        for node in nodes:
            if not goes_on:
                at = node.arms[0].span if isinstance(node, tree.Branch) else node.span
                self.report(
                    "unreachable", at, "every path is refused before this step", "Remove it."
                )
                break
            with suppress(Abandon):
                if isinstance(node, tree.Assign):
                    steps.append(self._assign(node, scope))
                elif isinstance(node, tree.Require):
                    condition, holds, fails = self._condition(node.condition, scope)
                    refusing, scope = scope.knowing(fails), scope.knowing(holds)
                    message = Checker(self.context, refusing).check(node.message, TEXT)
                    steps.append(Require(node.span, condition, message))
                    # A `value` may be yes under another house rule, so it ends no path.
                    goes_on = not (isinstance(condition, Const) and always_refuses(steps[-1]))
                else:
                    branch, scope, goes_on = self._branch(node, scope)
                    steps.append(branch)
        return tuple(steps), scope, goes_on

    def _condition(
        self, node: tree.Expr, scope: Scope
    ) -> tuple[Expr, frozenset[str], frozenset[str]]:
        try:
            condition = Checker(self.context, scope).condition(node)
        except Abandon:
            # Whatever a faulty test names counts as tested, or its mistake would be reported twice.
            named = frozenset(node.span.text.replace("(", " ").replace(")", " ").split())
            return Local("", BROKEN), named, named
        return condition, *facts(condition)

    def _branch(self, node: tree.Branch, scope: Scope) -> tuple[Branch, Scope, bool]:
        arms, ends, rest = [], [], scope
        for arm in node.arms:
            condition, inside = None, rest
            if arm.condition:
                condition, holds, fails = self._condition(arm.condition, rest)
                inside, rest = rest.knowing(holds), rest.knowing(fails)
            steps, end, goes_on = self.block(arm.steps, inside.child())
            arms.append(Arm(arm.span, condition, steps))
            if goes_on:
                ends.append(end)
        if node.arms[-1].condition:
            ends.append(rest.child())
        bound: dict[str, list[Binding]] = {}
        for end in ends:
            for name, binding in end.names.maps[0].items():
                bound.setdefault(name, []).append(binding)
        for name, bindings in bound.items():
            scope.names[name] = self._joined(name, bindings, len(ends))
        known = frozenset.intersection(*(end.present for end in ends)) if ends else scope.present
        return Branch(tuple(arms)), replace(scope, present=known), bool(ends)

    def _joined(self, name: str, bindings: list[Binding], paths: int) -> Binding:
        partial = len(bindings) < paths or any(binding.partial for binding in bindings)
        type: Type = bindings[0].expr.type
        for binding in bindings:
            type = unify(type, binding.expr.type) or BROKEN
        type = maybe(type) if partial else type
        return bindings[0]._replace(expr=Local(name, type), partial=partial, texts=None)

    def _assign(self, node: tree.Assign, scope: Scope) -> Step:
        name = node.name
        try:
            step, type, exports = self._value(node, Checker(self.context, scope))
        except Abandon:
            if name.text not in scope.names:
                self._bind(name.text, BROKEN, name.span, scope, bool(node.keyword))
            raise
        if first := scope.names.get(name.text):
            message = (
                f"`{name.text}` already has a value{' on some paths' if first.partial else ''}"
            )
            hint = f"A name is set once. Give this one its own, such as `new_{name.text}`."
            raise self.context.problems.duplicate(message, name.span, first.span, hint)
        self._bind(name.text, type, name.span, scope, bool(node.keyword))
        warn_of_hidden_value(self.context, name)
        if isinstance(step, Let):
            texts = possible_texts(self.context, scope, step.value)
            scope.names[name.text] = scope.names[name.text]._replace(texts=texts)
        if node.keyword in ("roll", "pool"):
            self.rolls[name.text] = type
        for roll, roll_type in exports.items():
            self._bind(f"{name.text}.{roll}", roll_type, name.span, scope, True)
            self.rolls[f"{name.text}.{roll}"] = present(roll_type)
        return step

    def _bind(self, name: str, type: Type, at: Span, scope: Scope, is_output: bool) -> None:
        earlier, first = self.locals.get(name, type), self.first_set.setdefault(name, at)
        shared = BROKEN if BROKEN in (earlier, type) else unify(earlier, type)
        also = [Label(first, "here")]
        if shared is None:
            message = (
                f"`{name}` is {describe(type)} in this branch, but {describe(earlier)} in another"
            )
            self.report("type", at, message, "Give it one type, or use two names.", also=also)
        elif name in (self.working if is_output else self.outputs) and shared is not BROKEN:
            message = f"`{name}` is an output in one branch, and a working value in another"
            self.report("type", at, message, "Write `give` in both, or use two names.", also=also)
        self.locals[name] = shared or BROKEN
        if is_output:
            self.outputs[name] = self.locals[name]
        else:
            self.working.add(name)
        scope.names[name] = Binding(Local(name, type if shared else BROKEN), at, False, is_output)
        if "." not in name:
            self.context.mentions.append(Mention(at, type, at))

    def _value(self, node: tree.Assign, checker: Checker) -> tuple[Step, Type, dict[str, Type]]:
        """The step, the type of its name, and those of the rolls that a called rule makes."""
        name, value = node.name.text, node.value
        while isinstance(value, tree.Operation) and value.operator == "(":
            value = value.operands[0]
        is_rule = (
            isinstance(value, tree.Call)
            and self.context.declarations.kind_of(value.name.text) == "rule"
        )
        if isinstance(value, tree.Call) and is_rule and node.keyword != "pool":
            call, callee = declared_call(checker, value)
            assert isinstance(callee, model.Rule)
            if node.keyword == "roll" or callee.rolls:
                return self._invoke(node, call, callee)
            return Let(node.span, name, call, bool(node.keyword)), call.type, {}
        if node.keyword in ("roll", "pool"):
            return self._roll(node, checker.present(value))
        expr = checker.check(value, self.locals.get(name))
        if name in self.locals and unify(self.locals[name], expr.type) is None:
            expr = convert(expr, self.locals[name]) or expr
        return Let(node.span, name, expr, bool(node.keyword)), expr.type, {}

    def _invoke(
        self, node: tree.Assign, call: Call, callee: model.Rule
    ) -> tuple[Step, Type, dict[str, Type]]:
        stands_in, fields = node.keyword == "roll", callee.type.fields
        type = fields.get("total") if stands_in else callee.type
        if type is BROKEN:
            raise Abandon
        if type is None or (stands_in and type not in (WHOLE, PERCENT)):
            message = f"`{call.name}` cannot stand in for dice: it must always give a whole `total`"
            plain_call = f"{node.name.text} = {call.name}(…)"
            hint = f"Give it that output, or call it without `roll`: `{plain_call}`."
            raise self.report("type", node.value.span, message, hint)
        exports = {
            # Supplying the total skips the call, and its other rolls with it.
            roll: maybe(fields[roll]) if stands_in else fields[roll]
            for roll in callee.rolls
            if not (stands_in and roll == "total")
        }
        step = Invoke(
            node.span, node.name.text, call, bool(node.keyword), stands_in, tuple(exports)
        )
        return step, type, exports

    def _roll(self, node: tree.Assign, dice: Expr) -> tuple[Step, Type, dict[str, Type]]:
        at, is_pool, die = node.value.span, node.keyword == "pool", self.context.die
        if dice.type not in (DICE, CODE, PERCENT_DICE) or (is_pool and dice.type is not DICE):
            hint = "Write dice such as `2d6`. For a fixed value, use `give`."
            if is_pool:
                hint = "Write dice such as `5d6` or `dice(n, 6)`. For a code, `dice(code.dice, 6)`."
            message = f"`{node.keyword}` needs dice, but {quoted(at)} is {describe(dice.type)}"
            raise self.report("type", at, message, hint)
        if dice.type is CODE and die is None:
            hint = "Add the line `die d6` under `ruleset`, with the die of your game."
            raise self.report(
                "dice", at, "this rolls a die code, but the ruleset names no die", hint
            )
        if isinstance(dice, Const | ValueRef) and dice.type is CODE:
            check_dice_count(self.context, constant(self.context, dice, at).value.dice, at)
        if is_pool:
            self._check_pool(dice, at)
        type = POOL if is_pool else PERCENT if dice.type is PERCENT_DICE else WHOLE
        return Roll(node.span, node.name.text, dice, is_pool), type, {}

    def _check_pool(self, dice: Expr, at: Span) -> None:
        added = dice.operands if isinstance(dice, Op) and dice.operator in ("+", "-") else ()
        try:
            if isinstance(dice, Const | ValueRef):
                pool_term(constant(self.context, dice, at).value)
            elif any(isinstance(part, Const) and part.value.modifier for part in added):
                raise Refused
        except Refused:
            message = "a pool is dice of one kind, with nothing added or dropped"
            hint = "Roll the plain dice, then read them: `sum(p) + 1`, `highest(p, 3)`."
            raise self.report("dice", at, message, hint) from None
