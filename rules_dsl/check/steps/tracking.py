"""Checks `track` and `set`."""

from rules_dsl.basics.diagnostics import Abandon, Label, did_you_mean
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.conversion import quoted, require_no_gaps, require_type, unify
from rules_dsl.check.expressions.hints import hint_for_untracked
from rules_dsl.check.expressions.inputs import check_type
from rules_dsl.check.steps.symbol_table import SymbolTable
from rules_dsl.check.symbols.declarations import quoted_names
from rules_dsl.check.symbols.mentions import Mention
from rules_dsl.check.symbols.scope import Binding, Scope, Tracking
from rules_dsl.model.expressions import Const, Expr, Local, Op, known, operands_of
from rules_dsl.model.steps import Change, Track
from rules_dsl.model.types import (
    BROKEN,
    NONE,
    NOTHING,
    NUMBER,
    ROLLED_TEXT,
    TEXT,
    WHOLE,
    CollectionOf,
    RangeOf,
    Type,
    describe,
    strip_optional,
)
from rules_dsl.syntax import tree
from rules_dsl.syntax.vocabulary import SET_KINDS, TYPES


class TakesRolledText(Exception):
    """A tracked text is assigned rolled text, so its rule is checked again with that type."""


def check_track(symbols: SymbolTable, node: tree.Track, scope: Scope) -> Track:
    checker = Checker(symbols.context, scope)
    try:
        value, type, low, high = _start(checker, node)
    except Abandon:
        symbols.give_up(node.name, scope, True)
        raise
    if strip_optional(type) is TEXT and node.name.text in symbols.rolled_texts:
        type = unify(type, ROLLED_TEXT) or type
    try:
        symbols.introduce(node.name, type, scope, "track")
    except Abandon:
        # Its author means to change it, so a `set` below is no further mistake.
        scope.names[node.name.text] = Binding(Local(node.name.text, BROKEN), node.name.span)
        raise
    binding = scope.names[node.name.text]
    scope.names[node.name.text] = binding._replace(track=Tracking(type, low, high))
    return Track(node.span, symbols.own_name(node.name.text), value, type, low, high)


def _start(checker: Checker, node: tree.Track) -> tuple[Expr, Type, Expr | None, Expr | None]:
    """The first value, the type, and the ends of the range."""
    name, stated = node.name.text, node.type
    role = f"the first value of `{name}`"
    if stated is None:
        value = checker.check(node.value)
        if value.type is NONE or value.type == CollectionOf(NOTHING):
            sample = "whole?" if value.type is NONE else "list of whole"
            hint = f"State its type, as in `track {name}: {sample} = {node.value.span.text}`."
            raise checker.report("type", node.span, f"it is unclear what `{name}` will hold", hint)
        return value, value.type, None, None
    if _names_a_type(checker, stated.base):
        type, _ = check_type(checker.context, stated)
        return checker.typed(node.value, type, role), type, None, None
    held = checker.present(stated.base)
    if not isinstance(held.type, RangeOf) or stated.several or stated.optional:
        message = f"{quoted(stated.span)} is neither a type nor one range"
        hint = "Write a type such as `whole?`, or a range to hold it in, such as `0..10` or `0+`."
        raise checker.report("type", stated.span, message, hint)
    require_no_gaps(checker.context, held.type, stated.span)
    value, type = checker.present(node.value, held.type.item), held.type.item
    type = NUMBER if (type, value.type) == (WHOLE, NUMBER) else type
    value = require_type(checker.context, value, type, node.value.span, role)
    return value, type, *_ends(checker, held, held.type, stated)


def _names_a_type(checker: Checker, base: tree.Expr) -> bool:
    if not isinstance(base, tree.Name):
        return isinstance(base, tree.MemberName)
    kind = checker.context.declarations.kind_of(base.text)
    is_value = kind == "value" or base.text in checker.scope.names
    return kind in (*SET_KINDS, "measure") or base.text in TYPES or not is_value


def _ends(
    checker: Checker, held: Expr, type: RangeOf, stated: tree.TypeName
) -> tuple[Expr | None, Expr | None]:
    if ends := operands_of(held, "range", "open_range"):
        return ends[0], ends[1] if ends[1:] else None
    if (const := known(held)) and not (const.value.excludes_low or const.value.excludes_high):
        bounds = const.value.low, const.value.high
        low, high = (None if end is None else Const(end, type.item) for end in bounds)
        return low, high
    if const or type.open_low or type.open_high:
        message = f"{quoted(stated.span)} may have no end for a value to stop at"
        raise checker.report("type", stated.span, message, "Write its ends out, as in `0..10`.")
    return Op("lowest", (held,), type.item), Op("highest", (held,), type.item)


def check_change(symbols: SymbolTable, node: tree.Change, scope: Scope) -> Change:
    name, context = node.name.text, symbols.context
    binding = scope.names.get(name)
    if binding is None:
        tracked = [other for other, each in scope.names.items() if each.track]
        hint = f"Start it above, with `track {name} = …`."
        if tracked:
            hint += f" So far, this rule tracks {quoted_names(tracked)}."
        hint = did_you_mean(name, tracked, hint)
        raise symbols.report("unknown-name", node.name.span, f"nothing tracks `{name}` here", hint)
    if binding.expr.type is BROKEN:
        raise Abandon
    also = [Label(binding.span, "here")]
    if binding.track is None:
        hint = hint_for_untracked(symbols.rule, name, binding.span)
        message = f"`{name}` is not tracked, so it cannot change"
        raise symbols.report("type", node.name.span, message, hint, also=also)
    if binding.partial:
        message = f"`{name}` is tracked only on some paths"
        hint = "Track it above the `if`."
        raise symbols.report("unknown-name", node.name.span, message, hint, also=also)
    assert isinstance(binding.expr, Local)
    type = binding.track.type
    context.mentions.append(Mention(node.name.span, type, binding.span))
    value = Checker(context, scope).check(node.value, type)
    if strip_optional(type) is TEXT and strip_optional(value.type) is ROLLED_TEXT:
        symbols.rolled_texts.add(name)
        raise TakesRolledText
    if (strip_optional(type), strip_optional(value.type)) == (WHOLE, NUMBER):
        message = f"`{name}` is {describe(type)}, but {quoted(node.value.span)} may be a fraction"
        hint = f"Round it, as with `floor(…)`, or start it as `track {name}: number = …`."
        raise symbols.report("type", node.value.span, message, hint, also=also)
    value = require_type(context, value, type, node.value.span, f"the new value of `{name}`")
    return Change(node.span, binding.expr.name, value)
