"""Checks `choose`, and the aim of a `run` at best play."""

from collections.abc import Collection

from rules_dsl.basics.diagnostics import Abandon, Label
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.conversion import quoted
from rules_dsl.check.steps.selections import (
    can_be_supplied,
    check_selection,
    has_places,
    knowing,
    tied,
)
from rules_dsl.check.steps.symbol_table import SymbolTable, faulty_steps
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.scope import Binding, Scope
from rules_dsl.model import decisions
from rules_dsl.model.expressions import Local
from rules_dsl.model.ruleset import Callee, Rule
from rules_dsl.model.steps import Aim, Choose, Selection
from rules_dsl.model.types import WHOLE, CollectionOf, Record, Type, describe, is_pool
from rules_dsl.syntax import tree


def check_choose(symbols: SymbolTable, node: tree.Choose, scope: Scope) -> tuple[Choose, Scope]:
    name, checker, known = node.name, Checker(symbols.context, scope), scope.known()
    try:
        among = check_selection(checker, node, scope)
        type = _type_of_an_option(checker, node, among)
        if node.usual is None:
            hint = "Add `usually …`, with the option that is taken when nobody is asked."
            raise symbols.report("syntax", node.span, "this decision has no usual option", hint)
        usual = checker.typed(node.usual, type, f"the usual option for `{name.text}`")
    except Abandon:
        symbols.give_up(name, scope, True)
        raise
    symbols.introduce(name, type, scope, "choose")
    supplied = WHOLE if isinstance(type, Record) else type
    symbols.note_roll(name.text, supplied, name.span, is_decision=True)
    if symbols.sets_items(symbols.rule.steps) and has_places(checker, among, node.values):
        among, scope = tied(name.text, among, scope)
    own = symbols.own_name(name.text)
    step = Choose(node.span, own, name.text, among, usual, node.is_some, known)
    return step, scope if node.is_some else knowing(among, own, scope)


def _type_of_an_option(checker: Checker, node: tree.Choose, among: Selection) -> Type:
    at, items = node.values.span, among.items.type
    if node.is_some and not is_pool(items):
        message = f"`choose some` needs a pool, but {quoted(at)} is {describe(items)}"
        hint = "Throw it with `pool`, or track it as a `pool of …`. For one item, leave out `some`."
        raise checker.report("type", at, message, hint)
    if not can_be_supplied(among.it.type):
        message = f"{quoted(at)} is {describe(items)}, which nobody could name an option of"
        hint = "Choose from numbers, flags, members or records. For “none”, add a member."
        raise checker.report("type", at, message, hint)
    return CollectionOf(among.it.type, "pool") if node.is_some else among.it.type


def scope_of_an_aim(rule: Rule) -> Scope:
    scope = Scope(is_example=True, loop_locals=rule.repeated)
    for name, type in rule.type.fields.items():
        scope.names[name] = Binding(Local(name, type), rule.head.span)
    return scope


def check_aim(context: Context, node: tree.Aim, callee: Callee) -> Aim:
    if not isinstance(callee, Rule) or not callee.decisions:
        if faulty_steps(callee):
            raise Abandon
        raise context.report("type", node.span, *decisions.without_decisions(callee.head.name))
    goal = Checker(context, scope_of_an_aim(callee)).check(node.goal)
    if fault := decisions.unfit_for_an_aim(goal, node.goal.span.text):
        raise context.report("type", node.goal.span, *fault)
    against, usual = (
        {decision_named(context, name, callee, decisions.paths_to(callee)): name.span for name in s}
        for s in (node.against, node.usual)
    )
    for name in against.keys() & usual.keys():
        also = [Label(against[name], "here")]
        raise context.report("duplicate", usual[name], *decisions.on_both_sides(name), also=also)
    return Aim(node.span, node.end, goal, tuple(against), tuple(usual))


def decision_named(context: Context, name: tree.Name, rule: Rule, known: Collection[str]) -> str:
    if name.text.partition(".")[0] in faulty_steps(rule):
        raise Abandon
    if name.text not in known:
        fault = decisions.no_decision_named(rule, name.text, known)
        raise context.report("unknown-name", name.span, *fault)
    return name.text
