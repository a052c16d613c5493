"""Checks `track` and `set`."""

from rules_dsl.basics.diagnostics import Abandon, Label, did_you_mean
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.conversion import quoted, require_no_gaps, require_type, unify
from rules_dsl.check.expressions.hints import hint_for_untracked
from rules_dsl.check.expressions.inputs import check_type
from rules_dsl.check.steps.symbol_table import SymbolTable
from rules_dsl.check.symbols.declarations import quoted_names
from rules_dsl.check.symbols.mentions import Mention
from rules_dsl.check.symbols.scope import Binding, Scope, Tracking, tie_path
from rules_dsl.model.expressions import Const, Expr, Field, Local, Op, known, operands_of
from rules_dsl.model.functions import ITEM
from rules_dsl.model.steps import Change, Tie, Track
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
    Record,
    Type,
    describe,
    is_list,
    item_of,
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


def check_change(symbols: SymbolTable, node: tree.Change, scope: Scope) -> tuple[Change, Scope]:
    name, checker = node.name.text, Checker(symbols.context, scope)
    binding = _changeable(symbols, node.name, scope)
    assert isinstance(binding.expr, Local)
    own, through = binding.expr.name, None
    if binding.track is None:
        through = _sure_tie(symbols, node.name, binding, scope)
    type = binding.track.type if binding.track else binding.expr.type
    target: Expr = Local(own, type)
    if node.target is node.name:
        symbols.context.mentions.append(Mention(node.name.span, type, binding.span))
    else:
        target = checker.check(node.target)
        type = _stated_type(checker, target, node.target)
    value = checker.check(node.value, type)
    is_whole = binding.track and node.target is node.name
    if is_whole and (strip_optional(type), strip_optional(value.type)) == (TEXT, ROLLED_TEXT):
        symbols.rolled_texts.add(name)
        raise TakesRolledText
    written = node.target.span.text
    if (strip_optional(type), strip_optional(value.type)) == (WHOLE, NUMBER):
        message = (
            f"`{written}` is {describe(type)}, but {quoted(node.value.span)} may be a fraction"
        )
        other = f", or start it as `track {name}: number = …`" if written == name else ""
        hint, also = f"Round it, as with `floor(…)`{other}.", [Label(binding.span, "here")]
        raise symbols.report("type", node.value.span, message, hint, also=also)
    role = f"the new value of `{written}`"
    value = require_type(symbols.context, value, type, node.value.span, role)
    changed = through.items if through else own
    ties = tuple(tie for tie in ties_to(changed, scope) if not (through and tie.name == name))
    step = Change(node.span, changed, target, value, through, ties)
    if step.is_whole or not (through or is_list(binding.expr.type)):
        return step, scope.invalidated([name])
    return step, scope.invalidated(n for n, each in scope.names.items() if changed in each.ties)


def _changeable(symbols: SymbolTable, node: tree.Name, scope: Scope) -> Binding:
    name, binding = node.text, scope.names.get(node.text)
    if binding is None:
        tracked = [other for other, each in scope.names.items() if each.track]
        hint = f"Start it above, with `track {name} = …`."
        if tracked:
            hint += f" So far, this rule tracks {quoted_names(tracked)}."
        hint = did_you_mean(name, tracked, hint)
        raise symbols.report("unknown-name", node.span, f"nothing tracks `{name}` here", hint)
    if binding.expr.type is BROKEN:
        raise Abandon
    if binding.track:
        require_always_tracked(symbols, node, binding)
    elif not (binding.ties or binding.copy_of):
        hint = hint_for_untracked(symbols.rule, name, binding.span)
        message, also = (
            f"`{name}` is not tracked, so it cannot change",
            [Label(binding.span, "here")],
        )
        raise symbols.report("type", node.span, message, hint, also=also)
    return binding


def require_always_tracked(symbols: SymbolTable, node: tree.Name, binding: Binding) -> None:
    if binding.partial:
        message, also = (
            f"`{node.text}` is tracked only on some paths",
            [Label(binding.span, "here")],
        )
        raise symbols.report(
            "unknown-name", node.span, message, "Track it above the `if`.", also=also
        )


def ties_to(items: str, scope: Scope) -> list[Tie]:
    """The names that may stand for a place in this list, and can still be read."""
    return [
        Tie(local.name, items, tie_path(local.name, items) in scope.present)
        for binding in scope.names.values()
        if items in binding.ties and isinstance(local := binding.expr, Local)
        if binding.is_output or not binding.partial
    ]


def _sure_tie(symbols: SymbolTable, node: tree.Name, binding: Binding, scope: Scope) -> Tie:
    assert isinstance(binding.expr, Local)
    for items in binding.ties:
        if tie_path(binding.expr.name, items) in scope.present:
            return Tie(binding.expr.name, items)
    name, items = node.text, (binding.copy_of or binding.ties[0]).rstrip("_")
    message = f"`{name}` may no longer stand for an item of `{items}`, so it cannot change"
    hint = f"Setting all of `{items}`, or drawing from it, cuts that tie. Pick `{name}` after that."
    if binding.copy_of:
        message = f"`{name}` is only a copy, since this loop sets all of `{items}`"
        hint = f"Set `{items}`, or draw from it, in a step below the loop."
    elif binding.partial or binding.ties[1:]:
        message = f"`{name}` stands for an item of `{items}` only on some paths"
        hint = f"Set it in the branch that picks it, or pick `{name}` above the `if`."
    raise symbols.report("type", node.span, message, hint, also=[Label(binding.span, "here")])


def _stated_type(checker: Checker, target: Expr, node: tree.Expr) -> Type:
    """The type of a column or an item that is set. All that leads to it must be changeable."""
    if isinstance(target, Local):
        return target.type
    inner, item = tree.children(node)[0], operands_of(target, ITEM)
    owner = item[0] if item else target.base if isinstance(target, Field) else None
    if owner and item and is_list(owner.type) and not operands_of(owner, "as_list"):
        _stated_type(checker, owner, inner)
        return item_of(owner.type)
    if isinstance(target, Field) and isinstance(record := target.base.type, Record):
        _stated_type(checker, target.base, inner)
        return record.fields[target.name]
    hint = "Only a record has figures that can change. Declare its set as a `record`."
    if item:
        hint = "Only a list has places. Set the whole of it, as in `set hand = hand - [1] + [6]`."
    elif owner and isinstance(owner.type, CollectionOf):
        hint = "Set one item, as in `set party[1].hp = …`, or each of them in a `for`."
    raise checker.report("type", node.span, f"{quoted(node.span)} cannot be set", hint)
