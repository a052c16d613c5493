"""The model's values as an engine holds them."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from rules_dsl.codegen.javascript.names import Names
from rules_dsl.codegen.javascript.text import key, string
from rules_dsl.codegen.javascript.writer import array, braced, called
from rules_dsl.codegen.layout import Doc, chain
from rules_dsl.model.types import Answer, Member, Record, StatBlock, Type, item_of, strip_optional
from rules_dsl.runtime import Code, Dice, DiceTerm, Range

LARGEST_SAFE = 2**53 - 1


def object_of(parts: Iterable[tuple[str, Doc]]) -> Doc:
    """An object literal, with shorthand properties where the names allow."""
    return braced([_property(name, doc) for name, doc in parts])


def _property(name: str, doc: Doc) -> Doc:
    is_variable = doc == name and name.isidentifier() and name not in ("true", "false", "null")
    return doc if is_variable else chain(key(name), ": ", doc)


def made(names: Names, kind: str, *arguments: Doc) -> Doc:
    return called(f"new {names.provided(kind)}", *arguments)


def _whole(value: int) -> str:
    return str(value) if abs(value) <= LARGEST_SAFE else f"{value}n"


def literal(names: Names, value: Any, type: Type) -> Doc:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | Fraction):
        top, bottom = map(_whole, value.as_integer_ratio())
        return top if bottom == "1" else f"new {names.provided('_Fraction')}({top}, {bottom})"
    if isinstance(value, str):
        return string(value)
    if isinstance(value, Member):
        return names.member(value.set, value.name)
    if isinstance(value, StatBlock):
        return _stat_block(names, value)
    if isinstance(value, Code):
        return made(names, "_Code", *map(_whole, value if value.pips else value[:1]))
    if isinstance(value, Dice):
        terms = array([_term(names, term, type) for term in value.terms])
        modifier = [literal(names, value.modifier, type)] if value.modifier else []
        return made(names, "_Dice", terms, *modifier)
    if isinstance(value, Range):
        return _range(names, value, item_of(type))
    if isinstance(answer := strip_optional(type), Answer):
        fields = answer.fields.items()
        return object_of((name, literal(names, value[name], kind)) for name, kind in fields)
    return array([literal(names, part, item_of(type)) for part in value])


def cells_of(names: Names, record: Record, cells: Mapping[str, Any]) -> Doc:
    return object_of((name, literal(names, cells[name], record.fields[name])) for name in cells)


def _stat_block(names: Names, value: StatBlock) -> Doc:
    record = value.type
    changes = cells_of(names, record, value.changes)
    if value.preset is None:
        return called(f"{names.held_set(record.name)}._new", changes)
    preset = names.member(record.name, value.preset)
    return called(f"{preset}._with", changes) if value.changes else preset


def _term(names: Names, term: DiceTerm, type: Type) -> Doc:
    manner = [
        (name.replace("_on", "On"), literal(names, getattr(term, name), type))
        for name, usual in DiceTerm._field_defaults.items()
        if getattr(term, name) != usual
    ]
    more = [object_of(manner)] if manner else []
    return called(names.provided("_term"), _whole(term.number), _whole(term.sides), *more)


def _range(names: Names, values: Range[Any], item: Type) -> Doc:
    parts = [literal(names, values.low, item), literal(names, values.high, item)]
    ends = {"excludesLow": values.excludes_low, "excludesHigh": values.excludes_high}
    excluded = [(end, "true") for end in ends if ends[end]]
    gaps = [_range(names, gap, item) for gap in values.gaps]
    parts += [string(values.text)] if values.text or excluded or gaps else []
    parts += [object_of(excluded)] if excluded or gaps else []
    parts += [array(gaps)] if gaps else []
    return made(names, "_Range", *parts)
