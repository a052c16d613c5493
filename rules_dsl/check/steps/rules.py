"""Checks a rule: the paths through its branches and loops, what it gives, and what it rolls."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.inputs import check_inputs, warn_of_unused
from rules_dsl.check.steps.assignments import check_assignment
from rules_dsl.check.steps.decisions import check_choose
from rules_dsl.check.steps.loops import changed_in, check_that_it_can_end
from rules_dsl.check.steps.selections import (
    check_draw,
    check_pick,
    check_selection,
    has_places,
    knowing,
    tied,
)
from rules_dsl.check.steps.symbol_table import SymbolTable
from rules_dsl.check.steps.tracking import TakesRolledText, check_change, check_track
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.scope import Binding, Scope, narrowings
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Const, Expr, Local, calls_in
from rules_dsl.model.steps import (
    Arm,
    Branch,
    Each,
    Require,
    Rounds,
    Say,
    Selection,
    Step,
    Stop,
    Tie,
    all_parts,
    expressions_in,
)
from rules_dsl.model.types import BROKEN, TEXT, WHOLE, Answer, Type, maybe
from rules_dsl.syntax import tree


def check_rule(context: Context, node: tree.Rule, head: model.Heading) -> model.Rule:
    rolled_texts: set[str] = set()
    while True:
        inputs, scope = check_inputs(context, node.inputs)
        symbols = SymbolTable(context, node, rolled_texts)
        scope = replace(
            scope, loop_locals=symbols.loop_locals, rule_names=frozenset(symbols.written)
        )
        with suppress(TakesRolledText):
            steps, scope, _ = _StepChecker(symbols).block(node.steps, scope)
            break
    warn_of_unused(context, node, scope.read)
    fields = {}
    for name, type in symbols.outputs.items():
        binding = scope.names.get(name)
        always = binding is not None and not binding.partial and name not in symbols.working
        fields[name] = type if always else maybe(type)
    exprs = expressions_in(steps)
    check_call_costs(context, head, exprs)
    if len(symbols.rolls) > limits.ROLLS:
        excess = f"more than {limits.ROLLS:,} rolls"
        message = f"`{head.name}` has {excess}, with those of the rules it calls"
        raise context.report("limit", head.span, message, "Roll several dice in one step.")
    answer, marked = (
        Answer(head.name, fields),
        map(frozenset, (symbols.repeated, symbols.decisions)),
    )
    return model.Rule(head, inputs, steps, answer, symbols.rolls, symbols.locals, *marked)


def check_call_costs(context: Context, head: model.Heading, exprs: Sequence[Expr]) -> None:
    """Limits the depth and the number of calls, which can grow exponentially."""
    costs = [context.call_costs.get(name, (0, 0)) for name in calls_in(exprs)]
    depth, total = max((d + 1 for d, _ in costs), default=0), sum(n + 1 for _, n in costs)
    context.call_costs[head.name] = depth, total
    if depth > limits.CALL_DEPTH or total > limits.CALLS:
        message = f"`{head.name}` makes calls more than {limits.CALL_DEPTH} deep"
        if total > limits.CALLS:
            message = f"`{head.name}` makes more than {limits.CALLS:,} calls"
        raise context.report("limit", head.span, message, "Do the work in fewer rules.")


class _Exits(NamedTuple):
    """What is known to be present at each way out of a loop, and the item type of a `for`."""

    present: list[frozenset[str]]
    among: Type | None = None


class _StepChecker:
    """Each method returns the checked step, the scope after it, and whether that is reachable."""

    def __init__(self, symbols: SymbolTable) -> None:
        self.symbols, self.context, self.report = symbols, symbols.context, symbols.report
        # For each enclosing loop, the paths that are known not to be none at each of its exits.
        self.exits: list[_Exits] = []
        self.mistakes = 0

    def block(
        self, nodes: Sequence[tree.Step], scope: Scope
    ) -> tuple[tuple[Step, ...], Scope, bool]:
        steps: list[Step] = []
        goes_on = True
        for node in nodes:
            if not goes_on:
                stops = any(parts.stops for _, parts in all_parts(steps[-1:]))
                message = f"every path {'stops' if stops else 'is refused'} before this step"
                self.report("unreachable", node.span, message, "Remove it.")
                break
            if not isinstance(node, tree.Branch):
                self.context.scope_map.enter_line(node.span, scope)
            try:
                step, scope, goes_on = self._step(node, scope)
                steps.append(step)
            except Abandon:
                self.mistakes += 1
        return tuple(steps), scope, goes_on

    def _step(self, node: tree.Step, scope: Scope) -> tuple[Step, Scope, bool]:
        match node:
            case tree.Assign():
                return check_assignment(self.symbols, node, scope), scope, True
            case tree.Track():
                return check_track(self.symbols, node, scope), scope, True
            case tree.Change():
                return *check_change(self.symbols, node, scope), True
            case tree.Pick():
                return *check_pick(self.symbols, node, scope), True
            case tree.Choose():
                return *check_choose(self.symbols, node, scope), True
            case tree.Draw():
                return *check_draw(self.symbols, node, scope), True
            case tree.Require():
                return self._require(node, scope)
            case tree.Say():
                return (
                    Say(node.span, Checker(self.context, scope).check(node.text, TEXT)),
                    scope,
                    True,
                )
            case tree.Branch():
                return self._branch(node, scope)
            case tree.Rounds():
                return self._rounds(node, scope)
            case tree.Each():
                return self._each(node, scope)
            case tree.Stop():
                return self._stop(node, scope)

    def _condition(
        self, node: tree.Expr, scope: Scope
    ) -> tuple[Expr, frozenset[str], frozenset[str]]:
        try:
            condition = Checker(self.context, scope).condition(node)
        except Abandon:
            # Every name in a faulty test counts as narrowed, so that no further error follows.
            named = frozenset(node.span.text.replace("(", " ").replace(")", " ").split())
            return Local("", BROKEN), named, named
        return condition, *narrowings(condition)

    def _branch(self, node: tree.Branch, scope: Scope) -> tuple[Branch, Scope, bool]:
        arms, ends, rest = [], [], scope
        for arm in node.arms:
            self.context.scope_map.enter_line(arm.span, rest)
            condition, inside = None, rest
            if arm.condition:
                condition, holds, fails = self._condition(arm.condition, rest)
                inside, rest = rest.narrowed(holds), rest.narrowed(fails)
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
        loose: list[Tie] = []
        for name, bindings in bound.items():
            joined = scope.names[name] = self.symbols.joined(name, bindings, len(ends))
            some = (
                t for t in joined.ties if joined.partial or any(t not in b.ties for b in bindings)
            )
            loose += [Tie(self.symbols.own_name(name), items, False) for items in some]
        known = frozenset.intersection(*(end.present for end in ends)) if ends else scope.present
        return Branch(tuple(arms), tuple(loose)), replace(scope, present=known), bool(ends)

    def _require(self, node: tree.Require, scope: Scope) -> tuple[Require, Scope, bool]:
        condition, holds, fails = self._condition(node.condition, scope)
        message: Expr = Const("", TEXT)
        with suppress(Abandon):
            message = Checker(self.context, scope.narrowed(fails)).check(node.message, TEXT)
        # A `value` may be yes under another house rule, so it ends no path.
        ends_path = isinstance(condition, Const) and not condition.value
        return Require(node.span, condition, message), scope.narrowed(holds), not ends_path

    def _rounds(self, node: tree.Rounds, scope: Scope) -> tuple[Rounds, Scope, bool]:
        times = until = None
        if node.times:
            with suppress(Abandon):
                checker = Checker(self.context, scope)
                times = checker.typed(node.times, WHOLE, "the number of rounds")
        changed = self._changed_in(node.steps, scope)
        inside = scope = scope.invalidated(changed)
        self.exits.append(_Exits([scope.present] if node.times else []))
        if node.until:
            until, holds, fails = self._condition(node.until, scope)
            self.exits[-1].present.append(scope.present | holds)
            inside = scope.narrowed(fails)
        mistakes = self.mistakes
        with self.symbols.loop():
            steps, _, _ = self.block(node.steps, inside.child())
        # A faulty step may be the very one that was meant to end the loop.
        if self.mistakes == mistakes and (until is None or until.type is not BROKEN):
            changed |= {parts.changes.rstrip("_") for _, parts in all_parts(steps)}
            check_that_it_can_end(self.context, node, changed)
        known = frozenset.intersection(*(self.exits.pop().present or [scope.present]))
        return Rounds(node.span, times, until, steps), replace(scope, present=known), True

    def _changed_in(self, steps: Sequence[tree.Step], scope: Scope) -> set[str]:
        names = scope.names.items() if self.symbols.sets_items(steps) else ()
        return changed_in(steps) | {name for name, binding in names if binding.ties}

    def _each(self, node: tree.Each, scope: Scope) -> tuple[Each, Scope, bool]:
        before, changed = Checker(self.context, scope), self._changed_in(node.steps, scope)
        scope = scope.invalidated(changed)
        try:
            among = check_selection(before, node, scope)
        except Abandon:
            among = Selection(Local("", BROKEN), Local("", BROKEN))
        inside, written = scope.child(), node.name.text
        with self.symbols.loop():
            self.symbols.introduce(node.name, among.it.type, inside, "for")
            name = self.symbols.own_name(written)
            if has_places(before, among, node.values) and self.symbols.sets_items(node.steps):
                if (items := tree.unfiltered(node.values)[0].span.text) in changed:
                    inside.names[written] = inside.names[written]._replace(copy_of=items)
                else:
                    among, inside = tied(written, among, inside)
            self.exits.append(_Exits([], among.it.type))
            steps, _, _ = self.block(node.steps, knowing(among, name, inside))
            self.exits.pop()
        return Each(node.span, name, among, steps), scope, True

    def _stop(self, node: tree.Stop, scope: Scope) -> tuple[Stop, Scope, bool]:
        if not self.exits:
            hint = "Indent it below a `repeat` or a `for`. To skip steps, put them under an `if`."
            raise self.report("syntax", node.span, "this `stop` is in no loop", hint)
        if node.condition is None:
            self.exits[-1].present.append(scope.present)
            return Stop(node.span, None, self.exits[-1].among), scope, False
        condition, holds, fails = self._condition(node.condition, scope)
        self.exits[-1].present.append(scope.present | holds)
        return Stop(node.span, condition, self.exits[-1].among), scope.narrowed(fails), True
