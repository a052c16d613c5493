"""Checks the steps that take from a list or a pool: `pick`, `draw` and the head of a `for`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.conversion import quoted
from rules_dsl.check.expressions.items import (
    check_where,
    faces_to_take,
    in_order,
    inside,
    is_local,
    items_of,
    values_of,
)
from rules_dsl.check.expressions.operators import require_ordered
from rules_dsl.check.steps.symbol_table import SymbolTable
from rules_dsl.check.steps.tracking import require_always_tracked, ties_to
from rules_dsl.check.symbols.scope import Binding, Scope, narrowings, tie_path
from rules_dsl.model.expressions import Expr, Local, Op
from rules_dsl.model.steps import Draw, PickItem, Selection, Tie
from rules_dsl.model.types import (
    FLAG,
    NONE,
    WHOLE,
    Answer,
    CollectionOf,
    Maybe,
    RangeOf,
    Type,
    describe,
    fits_a_pool,
    holds_rolled_text,
    is_list,
    item_of,
    strip_optional,
)
from rules_dsl.syntax import tree


def check_selection(
    checker: Checker, node: tree.Each | tree.Pick | tree.Choose, later: Scope
) -> Selection:
    """`later` is the scope of the condition, which a `for` tests after earlier rounds."""
    first, tests = tree.unfiltered(node.values)
    is_pick = not isinstance(node, tree.Each)
    if isinstance(node, tree.Pick) and node.at_random:
        _require_no_die(checker, first)
    items = items_of(checker, first) if is_pick else values_of(checker, first)
    items = in_order(items) if is_pick or node.order else items
    inner, it = inside(checker, items.type)
    conditions, (known, _) = list[Expr](), inside(Checker(checker.context, later), items.type)
    for test in tests:
        conditions.append(known.condition(test))
        known = known.narrowed(narrowings(conditions[-1])[0])
    condition = reduce(lambda a, b: Op("and", (a, b), FLAG), conditions) if conditions else None
    if node.order is None:
        return Selection(items, it, condition)
    # A `for` puts all of its items in order, before it tests any.
    key = (known if is_pick else inner).present(node.order.key)
    require_ordered(checker, key.type, node.order.key.span)
    return Selection(items, it, condition, key, node.order.end)


def tracked_source(checker: Checker, values: tree.Expr) -> Binding | None:
    """The tracked name that items are taken straight from."""
    first = tree.unfiltered(values)[0]
    is_own = isinstance(first, tree.Name) and is_local(checker, first)
    binding = checker.scope.names.get(first.span.text) if is_own else None
    return binding if binding and binding.track else None


def tied(written: str, among: Selection, scope: Scope) -> tuple[Selection, Scope]:
    """Ties a name that has just been bound to its place, if it comes from a tracked list."""
    binding = scope.names[written]
    assert isinstance(binding.expr, Local) and isinstance(among.items, Local)
    tie = Tie(binding.expr.name, among.items.name)
    scope.names[written] = binding._replace(ties=(tie.items,))
    return replace(among, tie=tie), scope.narrowed(frozenset([tie_path(tie.name, tie.items)]))


def knowing(among: Selection, name: str, scope: Scope) -> Scope:
    """The scope with what the condition has shown of the item, which now has this name."""
    holds = narrowings(among.condition)[0] if among.condition else ()
    paths = (path.partition(".") for path in holds)
    own = (f"{name if root == among.it.name else root}{dot}{rest}" for root, dot, rest in paths)
    return scope.narrowed(frozenset(own))


def has_places(checker: Checker, among: Selection, values: tree.Expr) -> bool:
    is_own = isinstance(among.items, Local) and is_list(among.items.type)
    return is_own and tracked_source(checker, values) is not None


def check_pick(symbols: SymbolTable, node: tree.Pick, scope: Scope) -> tuple[PickItem, Scope]:
    name, checker = node.name, Checker(symbols.context, scope)
    try:
        among = check_selection(checker, node, scope)
    except Abandon:
        symbols.give_up(name, scope, node.at_random)
        raise
    symbols.introduce(name, among.it.type, scope, "roll" if node.at_random else "")
    if node.at_random:
        symbols.note_roll(name.text, WHOLE, name.span)
    if symbols.sets_items(symbols.rule.steps) and has_places(checker, among, node.values):
        among, scope = tied(name.text, among, scope)
    own = symbols.own_name(name.text)
    return PickItem(node.span, own, name.text, among, node.at_random), knowing(among, own, scope)


def check_draw(symbols: SymbolTable, node: tree.Draw, scope: Scope) -> tuple[Draw, Scope]:
    name, checker = node.name, Checker(symbols.context, scope)
    first = tree.unfiltered(node.values)[0]
    source = tracked_source(checker, first)
    try:
        number = checker.typed(node.number, WHOLE, "the number to draw") if node.number else None
        _require_no_die(checker, first)
        items = check_where(checker, node.values)
        _require_drawable(checker, items, node.values)
        if source and isinstance(first, tree.Name):
            _require_stock(symbols, first, source)
    except Abandon:
        symbols.give_up(name, scope, True)
        raise
    type = item = item_of(items.type)
    if number:
        type = CollectionOf(item, "pool" if fits_a_pool(item) else "list")
    stock = source and checker.present(first)
    assert stock is None or isinstance(stock, Local)
    cuts: Sequence[Tie] = ties_to(stock.name, scope) if stock else ()
    symbols.introduce(name, type, scope, "roll")
    symbols.note_roll(name.text, type, name.span)
    own = symbols.own_name(name.text)
    step = Draw(node.span, own, name.text, number, in_order(items), type, stock, tuple(cuts))
    return step, scope.invalidated([first.span.text]) if stock else scope


def _require_no_die(checker: Checker, node: tree.Expr) -> None:
    """Its name stands for each face once, which would not have the chances of the die."""
    if (faces := faces_to_take(checker, node)) and faces.kind == "die":
        hint = f"Write `roll face = {node.span.text}`, or declare it as a `deck`."
        raise checker.report("dice", node.span, f"`{node.span.text}` is a die, and is rolled", hint)


def _require_stock(symbols: SymbolTable, node: tree.Name, source: Binding) -> None:
    require_always_tracked(symbols, node, source)
    if isinstance(strip_optional(source.expr.type), RangeOf):
        hint = f"Track its values as a list: `track {node.text} = … where yes`."
        raise symbols.report("type", node.span, "nothing can leave a range", hint)


def can_be_supplied(item: Type) -> bool:
    """Whether somebody at the table could name such a card or option."""
    is_compound = isinstance(item, Answer | Maybe | RangeOf | CollectionOf)
    return not (is_compound or item is NONE or holds_rolled_text(item))


def _require_drawable(checker: Checker, items: Expr, node: tree.Expr) -> None:
    if not can_be_supplied(item_of(items.type)):
        message = (
            f"{quoted(node.span)} is {describe(items.type)}, which real cards cannot stand for"
        )
        hint = "Take one with `pick … at random`, which goes by its place."
        raise checker.report("type", node.span, message, hint)
