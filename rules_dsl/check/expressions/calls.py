"""Checks calls of rules, tables and bands."""

from contextlib import suppress

from rules_dsl.basics.diagnostics import Abandon, did_you_mean
from rules_dsl.check.expressions import functions
from rules_dsl.check.expressions.base import BaseChecker
from rules_dsl.check.expressions.constants import constant, require_within
from rules_dsl.check.symbols.declarations import quoted_names
from rules_dsl.check.symbols.unknown_names import require_known
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Call, Copy, Expr, locals_in
from rules_dsl.model.functions import BUILTINS
from rules_dsl.model.types import BROKEN, Maybe, Type
from rules_dsl.syntax import tree
from rules_dsl.syntax.vocabulary import CALLABLE_KINDS

_FOREIGN_FUNCTIONS = {
    "roll": "Every roll is a step with a name: `roll total = 2d6`.",
    **dict.fromkeys(("rounddown", "int", "trunc"), "To round down, write `floor(x)`."),
    **dict.fromkeys(("roundup", "ceiling"), "To round up, write `ceil(x)`."),
    **dict.fromkeys(("lookup", "vlookup"), "Call the table by its name, as in `loot(total)`."),
}


def check(checker: BaseChecker, node: tree.Call, expected: Type | None) -> Expr:
    context, name = checker.context, node.name.text
    kind = context.declarations.kind_of(name)
    if kind in CALLABLE_KINDS:
        call, callee = declared_call(checker, node)
        if isinstance(callee, model.Rule) and callee.rolls:
            does = "rolls dice" if callee.supplied_by("rolled") else "has a decision"
            message = f"`{name}` {does}, so its call needs a line of its own"
            hint = f"Write `result = {name}(…)` in a rule, or `run {name}(…)` in an example."
            raise checker.report("dice", node.span, message, hint)
        return call
    if kind == "record":
        return _copy(checker, node)
    # A value or a choice cannot be called, so it does not get in the way of a built-in.
    if name in BUILTINS:
        return functions.check(checker, node, expected)
    if kind:
        hint = "Only a rule, a table, a formula or bands can be called. Remove the parentheses."
        if kind in ("choice", "ladder") and any(argument.name for argument in node.arguments):
            hint = "A member's columns are fixed. To change them, declare it as a `record`."
        elif kind != "value":
            hint += " To look up a row by a number, declare it as `bands` or a `table`."
        keyword = tree.keyword_of(context.declarations.nodes[name])
        if keyword in ("die", "deck"):
            hint = (
                f"Write `roll face = {name}`."
                if keyword == "die"
                else f"Write `draw card from {name}`."
            )
        raise checker.report("type", node.name.span, f"`{name}` is a `{keyword}`", hint)
    known = [*BUILTINS, *context.declarations.names_of(*CALLABLE_KINDS)]
    hint = did_you_mean(name, known, "Declare a `rule` or a `table` of this name.")
    hint = _FOREIGN_FUNCTIONS.get(name.replace("_", ""), hint)
    message = f"no rule or table is named `{name}`"
    raise checker.report("unknown-name", node.name.span, message, hint)


def declared_call(checker: BaseChecker, node: tree.Call) -> tuple[Call, model.Callee]:
    name = node.name.text
    callee = checker.context.declarations.resolve(name, node.name.span, object, None)
    assert isinstance(callee, model.Callee)
    checker.context.mentions.of_declaration(node.name, callee.type)
    inputs = {given.name: given for given in model.inputs_of(callee)}
    if isinstance(callee, model.NamedSet) and not inputs:
        raise Abandon
    arguments = check_arguments(checker, node, inputs)
    if callee.type is BROKEN:
        raise Abandon
    return Call(name, arguments, callee.type), callee


def check_arguments(
    checker: BaseChecker, node: tree.Call, inputs: dict[str, model.Input]
) -> tuple[tuple[str, Expr], ...]:
    matched = _match(checker, node, inputs)
    arguments = []
    for input_name, given in inputs.items():
        if input_name in matched and given.type is not BROKEN:
            with suppress(Abandon):
                value = checker.typed(matched[input_name], given.type, f"`{input_name}`")
                arguments.append((input_name, value))
    if len(arguments) < len(matched):
        raise Abandon
    return tuple(arguments)


def _copy(checker: BaseChecker, node: tree.Call) -> Expr:
    """Checks `fighter(Brute, hp = 20)`, or a new record made from its columns."""
    context, name, arguments = checker.context, node.name.text, list(node.arguments)
    record = context.declarations.resolve(name, node.name.span, model.RecordTable, None)
    context.mentions.of_declaration(node.name, record.type)
    columns, base = {column.name: column for column in record.columns}, None
    if arguments and arguments[0].name is None:
        base = checker.typed(arguments.pop(0).value, record.type, "what is copied")
    changes: dict[str, Expr] = {}
    for argument in arguments:
        at = (argument.name or argument.value).span
        if argument.name is None:
            hint = f"Write it as in `{next(iter(columns))} = …`."
            raise checker.report("argument", at, "this names no column", hint)
        column = columns[require_known(context, argument.name, columns, f"`{name}` has no column")]
        if column.name in changes:
            message = f"`{at.text}` is given twice"
            raise checker.report("argument", at, message, "Remove one of them.")
        value = checker.typed(argument.value, column.type, f"`{column.name}`")
        changes[column.name] = value
        if column.domain and not locals_in(value):
            place = argument.value.span
            require_within(context, constant(context, value, place), column.domain, place)
    missing = [n for n, c in columns.items() if n not in changes and not isinstance(c.type, Maybe)]
    if base is None and missing:
        message = f"a new `{name}` also needs {quoted_names(missing)}"
        hint = f"Add `{missing[0]} = …`"
        if preset := next(iter(record.type.presets), None):
            hint += f", or start from a preset: `{name}({preset}, … = …)`"
        raise checker.report("argument", node.span, message, f"{hint}.")
    return base if base and not changes else Copy(base, tuple(changes.items()), record.type)


def _match(
    checker: BaseChecker, node: tree.Call, inputs: dict[str, model.Input]
) -> dict[str, tree.Expr]:
    name, names = node.name.text, list(inputs)
    takes = f"It takes {quoted_names(names, most=20) or 'no inputs'}."
    matched: dict[str, tree.Expr] = {}
    by_name = False
    for index, argument in enumerate(node.arguments):
        at = (argument.name or argument.value).span
        if argument.name:
            by_name, target = True, argument.name.text
            if target not in inputs:
                hint = did_you_mean(target, names, takes)
                raise checker.report("unknown-name", at, f"`{name}` has no input `{target}`", hint)
        elif by_name:
            message = "an argument without a name follows a named one"
            raise checker.report("argument", at, message, "Name this one too: `input = …`.")
        elif index >= len(names):
            message = f"this is one argument too many for `{name}`"
            raise checker.report("argument", at, message, takes)
        else:
            target = names[index]
        if target in matched:
            message = f"`{target}` is given twice"
            raise checker.report("argument", at, message, "Remove one of them.")
        matched[target] = argument.value
    if missing := [n for n in names if n not in matched and inputs[n].default is None]:
        message = f"`{name}` also needs {quoted_names(missing)}"
        raise checker.report("argument", node.span, message, f"Add `{missing[0]} = …` to the call.")
    return matched
