"""Checks stated types, and the inputs of rules and tables."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rules_dsl.basics.diagnostics import Abandon, did_you_mean
from rules_dsl.basics.edits import write
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.constants import constant, require_within
from rules_dsl.check.expressions.conversion import quoted, require_no_gaps, require_one_value
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.mentions import Mention
from rules_dsl.check.symbols.scope import Binding, Scope
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Const, Local
from rules_dsl.model.types import (
    BROKEN,
    NONE,
    NOTHING,
    Basic,
    CollectionOf,
    Maybe,
    Named,
    Quantity,
    RangeOf,
    Record,
    Type,
    describe,
    fits_a_pool,
    is_ordered,
    item_or_self,
    spelling,
)
from rules_dsl.model.writing import write_const
from rules_dsl.runtime import Range
from rules_dsl.syntax import tree
from rules_dsl.syntax.vocabulary import SET_KINDS, TYPES

_FOREIGN_TYPES = {
    "list": write("list of …"),
    "Hidden": "To hide a column, write `hidden` in lower case.",
    "pool": write("pool of whole"),
    **dict.fromkeys(("int", "integer"), write("whole")),
    **dict.fromkeys(("float", "decimal"), write("number")),
    **dict.fromkeys(("bool", "boolean"), write("flag")),
    **dict.fromkeys(("str", "string"), write("text")),
}


def check_type(context: Context, node: tree.TypeName) -> tuple[Type, model.Domain | None]:
    type, domain = _base_type(context, node.base)
    if node.several == "set of" and isinstance(type, Record):
        hint = write(f"list of {type.name}")
        raise context.report("type", node.span, "records make a list, and not a set", hint)
    if node.several == "pool of":
        if not fits_a_pool(type):
            message = f"a pool holds whole numbers or members, and not {spelling(type)}"
            raise context.report("type", node.span, message, write(f"list of {spelling(type)}"))
        type = CollectionOf(type, "pool")
    elif node.several:
        type = CollectionOf(type, "list" if node.several == "list of" else "set")
    return Maybe(type) if node.optional else type, domain


def _base_type(context: Context, node: tree.Expr) -> tuple[Type, model.Domain | None]:
    if not isinstance(node, tree.Name):
        return _domain(context, node)
    name, kind = node.text, context.declarations.kind_of(node.text)
    if kind in (*SET_KINDS, "measure"):
        if kind == "measure":
            type: Type = context.declarations.resolve(name, node.span, model.Measure).type
        else:
            type = context.members.value_type(name, node.span)
        context.mentions.of_declaration(node, type)
        return type, None
    if name in TYPES and not (kind == "value" and _holds_domain(context, node)):
        return Basic(name), None
    if kind == "value":
        return _domain(context, node)
    raise _unknown_type(context, node)


def _unknown_type(context: Context, node: tree.Name | tree.MemberName) -> Abandon:
    name, known = node.text, [*TYPES, *context.declarations.names_of(*SET_KINDS, "measure")]
    hint = "After a colon comes a type: `whole`, `number`, `flag`, `text`, a range or a set's name."
    hint = _FOREIGN_TYPES.get(name) or did_you_mean(name, known, hint)
    return context.report("unknown-name", node.span, f"no type is named `{name}`", hint)


def _holds_domain(context: Context, node: tree.Name) -> bool:
    value = context.declarations.resolve(node.text, node.span, model.Value)
    return isinstance(value.const.type, RangeOf | CollectionOf)


def _domain(context: Context, node: tree.Expr) -> tuple[Type, model.Domain]:
    if isinstance(node, tree.MemberName):
        raise _unknown_type(context, node)
    if node.span.text.replace(" ", "") == "yes/no":
        raise context.report("type", node.span, "`yes/no` is not a type", write("flag"))
    const = Checker(context).constant(node)
    require_no_gaps(context, const.type, node.span)
    parts = dict.fromkeys(const.value) if isinstance(const.type, CollectionOf) else (const.value,)
    type = item_or_self(const.type)
    item = type.item if isinstance(type, RangeOf) else type
    suitable = is_ordered(item) or isinstance(item, Named)
    if not isinstance(const.type, RangeOf | CollectionOf) or item is NOTHING or not suitable:
        message = f"{quoted(node.span)} is {describe(const.type)}, not a type or a range"
        hint = "Write a type such as `whole`, or a range such as `1..6`. A default follows `=`."
        raise context.report("type", node.span, message, hint)
    if isinstance(item, Quantity):
        item = context.declarations.resolve(item.name, node.span, model.Measure).type
    ranges = tuple(part if isinstance(part, Range) else Range(part, part) for part in parts)
    if any(r.low is not None and r.high is not None and r.low > r.high for r in ranges):
        message = f"{quoted(node.span)} runs backwards"
        raise context.report("backwards-range", node.span, message, "Put the lower end first.")
    return item, model.Domain(ranges, write_const(const))


def check_value(context: Context, node: tree.Value) -> Const:
    if node.type is None:
        return Checker(context).constant(node.value)
    type, domain = check_type(context, node.type)
    checked = Checker(context).typed(node.value, type, f"`{node.name.text}`")
    const = constant(context, checked, node.value.span)
    require_within(context, const, domain, node.value.span)
    return replace(const, type=type)


def check_formula(context: Context, node: tree.Formula, head: model.Heading) -> model.Formula:
    inputs, scope = check_inputs(context, node.inputs)
    value = Checker(context, scope).check(node.value)
    require_one_value(context, value.type, node.value.span, "a formula gives one value")
    warn_of_unused(context, node, scope.read)
    return model.Formula(head, inputs, value)


def check_inputs(
    context: Context, nodes: Sequence[tree.Input]
) -> tuple[tuple[model.Input, ...], Scope]:
    """The inputs, and a scope that holds them. One with a mistake has the type BROKEN."""
    inputs, scope = [], Scope()
    for node in nodes:
        name = node.name
        if first := scope.names.get(name.text):
            message = f"two inputs are named `{name.text}`"
            context.problems.duplicate(message, name.span, first.span, "Rename one.")
            continue
        given = model.Input(name.text, BROKEN, None, Const(None, BROKEN) if node.default else None)
        with suppress(Abandon):
            _require_a_type(context, node)
            type, domain = check_type(context, node.type)
            given = replace(given, type=type, domain=domain)
            if node.default:
                value = Checker(context).typed(node.default, type, f"the default of `{name.text}`")
                default = constant(context, value, node.default.span)
                given = replace(given, default=default)
                require_within(context, default, domain, node.default.span)
        inputs.append(given)
        scope.names[name.text] = Binding(Local(name.text, given.type), name.span)
        context.mentions.append(Mention(name.span, given.type, name.span))
    return tuple(inputs), scope


def _require_a_type(context: Context, node: tree.Input) -> None:
    name = node.name.text
    if node.type.base is node.name and name not in TYPES and not context.declarations.kind_of(name):
        hint = f"State one, as in `{name}: whole` or `{name}: 1..6`."
        if node.default and (usual := _type_of_default(context, node.default)):
            hint = f"State one, as in `{name}: {spelling(usual)} = {node.default.span.text}`."
        hint = did_you_mean(name, context.declarations.names_of(*SET_KINDS, "measure"), hint)
        message = f"`{name}` has no type, and no set or measure has its name"
        raise context.report("unknown-name", node.name.span, message, hint)


def _type_of_default(context: Context, default: tree.Expr) -> Type | None:
    if isinstance(default, tree.Atom | tree.Text | tree.MemberName):
        with suppress(Abandon):
            type = Checker(context).check(default).type
            return None if type is NONE else type
    return None


def warn_of_unused(
    context: Context, node: tree.Rule | tree.Table | tree.Formula | tree.RandomTable, used: set[str]
) -> None:
    for given in () if node.inherited else node.inputs:
        if given.name.text not in used:
            message = f"nothing uses the input `{given.name.text}`"
            context.report("unused", given.name.span, message, "Use it, or remove it.")
