"""Reads the typed inputs and dice of a sweep with the engine, into the model's values."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.source import Span
from rules_dsl.execute.engine import Engine
from rules_dsl.lower.plan import Parameter
from rules_dsl.model.expressions import Const, Copy, Expr, Local
from rules_dsl.model.inputs import gathered
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.steps import Loop, Supplied
from rules_dsl.model.types import CollectionOf, Record, Type, item_or_self, strip_optional
from rules_dsl.questions.axes import Axis
from rules_dsl.runtime import throws_of


def read_value(engine: Engine, rule: Rule, case: Mapping[str, Any], axis: Axis, typed: str) -> Any:
    """A value of an axis, read as a call would read it."""
    name, _, column = axis.name.partition(".")
    try:
        value = _input(engine, rule, {**case, axis.name: typed}, name)
    except engine.refusals:
        try:
            engine.read(_parameter(engine, rule, axis), {axis.name: typed})
        except engine.refusals as refusal:
            hint = "Give values that it takes: a range with `..`, or a list with commas."
            raise RulesError([Diagnostic("argument", axis.at, str(refusal)[:-1], hint)]) from None
        raise  # about another column of the record
    return value.by_column[column] if column else value


def _parameter(engine: Engine, rule: Rule, axis: Axis) -> Parameter:
    """The input that varies, or the column of one."""
    name, _, column = axis.name.partition(".")
    whole = next(p for p in engine.plan.functions[rule.head.name].parameters if p.name == name)
    if not column or not isinstance(record := strip_optional(whole.type), Record):
        return whole
    return next(
        replace(p, name=axis.name) for p in engine.lowering.columns(record) if p.name == column
    )


def _input(engine: Engine, rule: Rule, typed: Mapping[str, Any], name: str) -> Any:
    type = next(given.type for given in rule.inputs if given.name == name)
    return engine.to_model(engine.read_input(rule.head.name, name, gathered(rule, typed)), type)


def arguments_of(
    engine: Engine, rule: Rule, case: Mapping[str, Any], loops: Sequence[Loop]
) -> dict[str, Expr]:
    varied = {loop.name: Local(loop.name, loop.type) for loop in loops}
    arguments: dict[str, Expr] = {}

    def starting_from(name: str) -> Any:
        """A record is read without the columns that vary, if it has a preset to take them from."""
        with suppress(*engine.refusals):
            fixed = {key: value for key, value in case.items() if key not in varied}
            if (found := _input(engine, rule, fixed, name)) is not None:
                return found
        return _input(engine, rule, case, name)

    for given in rule.inputs:
        name, prefix, record = given.name, f"{given.name}.", strip_optional(given.type)
        changes = tuple((n.removeprefix(prefix), varied[n]) for n in varied if n.startswith(prefix))
        type = record if changes else given.type
        whole = Local(name, type) if name in varied else Const(starting_from(name), type)
        arguments[name] = Copy(whole, changes, record) if changes else whole
    return arguments


def supplied_roll(engine: Engine, rule: Rule, at: Span, name: str, given: Any) -> Supplied:
    """Real dice as a `rolled` line would give them."""
    if name not in rule.rolls:
        raise engine.helper("_unknown_roll")([name], rule.supplied_by("rolled"))
    roll = rule.rolls[name]

    item, is_several = item_or_self(roll), isinstance(roll, CollectionOf)
    one: Type = CollectionOf(item, "list") if is_several else roll
    reader, *details = engine.reader(item)

    def read(throw: Any) -> Any:
        if is_several:
            return engine.to_model(engine.helper("_read_list")(throw, name, reader, *details), one)
        return engine.to_model(reader(throw, name, *details), one)

    if name not in rule.repeated:
        return Supplied(at, name, Const(read(given), one))
    throws = tuple(map(read, throws_of(given, is_several)))
    return Supplied(at, name, Const(throws, CollectionOf(one, "list")))
