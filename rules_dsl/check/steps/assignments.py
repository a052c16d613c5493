"""Checks a step that sets a name once: a value, a roll, or a call of a rule that rolls."""

from dataclasses import replace

from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.basics.source import Span
from rules_dsl.check.expressions.calls import declared_call
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.conversion import convert, unify
from rules_dsl.check.lints.readings.dice import check_pool_bonus
from rules_dsl.check.lints.readings.text import possible_texts
from rules_dsl.check.steps.symbol_table import SymbolTable
from rules_dsl.check.steps.throws import check_count, check_dice, require_rollable
from rules_dsl.check.symbols.scope import Scope
from rules_dsl.check.trees import is_operation, strip_parens
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Call, Expr
from rules_dsl.model.steps import Invoke, Let, Roll, Step
from rules_dsl.model.types import BROKEN, PERCENT, POOL, WHOLE, Type, maybe
from rules_dsl.syntax import tree
from rules_dsl.syntax.vocabulary import RULE_KINDS


def check_assignment(symbols: SymbolTable, node: tree.Assign, scope: Scope) -> Step:
    name, context = node.name, symbols.context
    try:
        if node.keyword == "give" and symbols.in_loop:
            message = f"`{name.text}` would end with its round, so it cannot be an output"
            hint = f"Write `track {name.text} = …` above the loop, and `set {name.text} = …` here."
            raise symbols.report("syntax", node.span, message, hint)
        step, type = _value(symbols, node, Checker(context, scope))
    except Abandon:
        symbols.give_up(name, scope, bool(node.keyword))
        raise
    if isinstance(step, Invoke) and _callee(symbols, step, name.span).decisions:
        step = replace(step, known=scope.known())
    symbols.introduce(name, type, scope, node.keyword)
    if isinstance(step, Let):
        texts = possible_texts(context, scope, step.value)
        scope.names[name.text] = scope.names[name.text]._replace(texts=texts)
    if node.keyword in ("roll", "pool"):
        symbols.note_roll(name.text, type, name.span)
    if isinstance(step, Invoke):
        _take_rolls(symbols, step, name.span, scope)
    return step


def _callee(symbols: SymbolTable, step: Invoke, at: Span) -> model.Rule:
    return symbols.context.declarations.resolve(step.call.name, at, model.Rule, None)


def _take_rolls(symbols: SymbolTable, step: Invoke, at: Span, scope: Scope) -> None:
    """Adds the rolls of a called rule to those of its caller."""
    callee = _callee(symbols, step, at)
    for roll, type in callee.rolls.items():
        if roll in step.exports:
            # Supplying the total skips the call, and its other rolls with it.
            shown = maybe(callee.type.fields[roll]) if step.stands_in else callee.type.fields[roll]
            symbols.bind(f"{step.label}.{roll}", shown, at, scope, True)
        if roll in callee.decisions or not (step.stands_in and roll == "total"):
            is_repeated = bool(step.times) or roll in callee.repeated
            symbols.note_roll(
                f"{step.label}.{roll}", type, at, is_repeated, roll in callee.decisions
            )


def _value(symbols: SymbolTable, node: tree.Assign, checker: Checker) -> tuple[Step, Type]:
    name, value = symbols.own_name(node.name.text), strip_parens(node.value)
    kind_of = symbols.context.declarations.kind_of
    is_rule = isinstance(value, tree.Call) and kind_of(value.name.text) in RULE_KINDS
    if isinstance(value, tree.Call) and is_rule and node.keyword != "pool":
        call, callee = declared_call(checker, value)
        assert isinstance(callee, model.Rule)
        if node.keyword == "roll" or callee.rolls:
            return _invoke(symbols, node, call, callee)
        return Let(node.span, name, call, bool(node.keyword)), call.type
    if node.keyword == "pool" and is_operation(value, "times"):
        count, each = value.operands[0], strip_parens(value.operands[1])
        if isinstance(each, tree.Call) and kind_of(each.name.text) in RULE_KINDS:
            times, (call, callee) = check_count(checker, count), declared_call(checker, each)
            assert isinstance(callee, model.Rule)
            return _invoke(symbols, node, call, callee, times)
    if node.keyword in ("roll", "pool"):
        return _roll(symbols, node, checker, value)
    earlier = symbols.locals.get(name)
    expr = checker.check(value, earlier)
    if earlier and unify(earlier, expr.type) is None:
        expr = convert(expr, earlier) or expr
    return Let(node.span, name, expr, bool(node.keyword)), expr.type


def _invoke(
    symbols: SymbolTable,
    node: tree.Assign,
    call: Call,
    callee: model.Rule,
    times: Expr | None = None,
) -> tuple[Step, Type]:
    stands_in, fields, label = node.keyword in ("roll", "pool"), callee.type.fields, node.name.text
    type = fields.get("total") if stands_in else callee.type
    if type is BROKEN:
        raise Abandon
    if type is None or (stands_in and type is not WHOLE and (times or type is not PERCENT)):
        message = f"`{call.name}` cannot stand in for dice: it must always give a whole `total`"
        hint = (
            f"Give it that output, or call it without `{node.keyword}`: `{label} = {call.name}(…)`."
        )
        raise symbols.report("type", node.value.span, message, hint)
    exports = tuple(r for r in callee.rolls if r in fields and not (stands_in and r == "total"))
    name = symbols.own_name(label)
    if times:
        return Invoke(node.span, name, label, call, True, True, (), times), POOL
    return Invoke(node.span, name, label, call, bool(node.keyword), stands_in, exports), type


def _roll(
    symbols: SymbolTable, node: tree.Assign, checker: Checker, value: tree.Expr
) -> tuple[Step, Type]:
    at, keeps_faces, thrown = node.value.span, node.keyword == "pool", check_dice(checker, value)
    label, dice = node.name.text, thrown.dice
    type = require_rollable(checker, value, at, thrown, keeps_faces, label)
    if keeps_faces:
        check_pool_bonus(symbols.context, node, dice)
    return Roll(node.span, symbols.own_name(label), label, dice, keeps_faces), type
