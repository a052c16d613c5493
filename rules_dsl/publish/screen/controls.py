"""A form's fields as `Field`, `Control` and `Held` of `client/game.d.ts`, and where they start."""

from typing import Any

from rules_dsl.model.expressions import known
from rules_dsl.model.ruleset import Example, Rule, Ruleset
from rules_dsl.model.steps import Run
from rules_dsl.model.types import DICE, PERCENT, Quantity, Record, StatBlock, unit_of
from rules_dsl.publish.forms import Field, allowed, bounds
from rules_dsl.runtime import Code, written

Json = dict[str, object]


def field_json(field: Field, rule: Rule, ruleset: Ruleset) -> Json:
    given = field.input
    stated = (given.default.value,) if given.default else _example_values(field, rule, ruleset)
    place = [other for other in rule.inputs if other.type == given.type].index(given)
    start = _held(stated[0]) if stated else _plain_start(field, place)
    return _column(field) | {"start": start, "hasDefault": given.default is not None}


def _column(field: Field) -> Json:
    return {"name": field.input.name, "label": field.label, "control": _control(field)}


def _control(field: Field) -> Json:
    type = field.type
    control: Json = {"isOptional": field.is_optional, "kind": field.kind}
    match field.kind:
        case "flag" | "text":
            return control
        case "choice":
            return control | {"options": _held(field.options)}
        case "set":
            return control | {"options": _held(field.parts[0].options)}
        case "list":
            (item,) = field.parts
            return control | {"item": _control(item), "start": _plain_start(item)}
        case "code":
            return control | {"low": bounds(field.input)[0]}
        case "number":
            low, high = bounds(field.input)
            step = 0 if isinstance(type, Quantity) else 5 if type is PERCENT else 1
            return control | {"unit": unit_of(type), "step": step, "low": low, "high": high}
        case "record":
            assert isinstance(type, Record)
            control |= {"key": type.name, "columns": list(map(_column, field.parts))}
            return control | {"presets": _held(field.options), "blank": _plain_record(field, 0)}


def _held(value: Any) -> object:
    """What a control holds: text as typed, with none as empty text, or a list, or a record."""
    if isinstance(value, StatBlock):
        return {"preset": value.preset or "", "cells": _held(value.cells)}
    if type(value) is tuple:
        return list(map(_held, value))
    return "" if value is None else written(value)


def _example_values(field: Field, rule: Rule, ruleset: Ruleset) -> tuple[Any, ...]:
    """The values that examples give inputs of this name and type, this rule's own first.

    House rules inherit no examples, and so go by their base's.
    """
    own = _values_in(field, rule, ruleset)
    if not (base := ruleset.without_house_rules):
        return own
    options = {str(option): option for option in field.options}
    inherited = _values_in(field, rule, base)
    if field.options or any(part.options for part in field.parts):
        inherited = tuple(options[name] for name in map(str, inherited) if name in options)
    return (*inherited, *own) if rule.head.name not in _run_by(ruleset) else (*own, *inherited)


def _run_by(ruleset: Ruleset) -> set[str]:
    lines = (line for example in ruleset.all(Example) for line in example.lines)
    return {line.call.name for line in lines if isinstance(line, Run)}


def _values_in(field: Field, rule: Rule, ruleset: Ruleset) -> tuple[Any, ...]:
    calls = [
        line.call
        for example in ruleset.all(Example)
        if all(isinstance(line, Run) or line.condition for line in example.lines)
        for line in example.lines
        if isinstance(line, Run)
    ]
    calls.sort(key=lambda call: call.name != rule.head.name)
    consts = (known(v) for call in calls for name, v in call.arguments if name == field.input.name)
    return allowed((c.value for c in consts if c and c.type == field.type), field.input)


def _plain_start(field: Field, place: int = 0) -> object:
    """The start value of a field that has neither a default nor a value in an example."""
    if field.is_optional:
        return ""
    if field.kind == "record":
        return _plain_record(field, place)
    if field.kind in ("set", "list"):
        return []
    if field.kind == "text":
        return "1d6" if field.type is DICE else ""
    ranges = field.input.domain.ranges if field.input.domain else ()
    ends = [end for part in ranges for end in (part.low, part.high) if end is not None]
    usual = Code(3, 0) if field.kind == "code" else 0
    return next(map(written, field.options or allowed([usual, *ends], field.input)), "")


def _plain_record(field: Field, place: int) -> object:
    """Inputs of one record type start as different presets, by their `place` among them."""
    if field.options:
        return _held(field.options[place % len(field.options)])
    return {"preset": "", "cells": list(map(_plain_start, field.parts))}
