"""The model's values and types as Python literals and annotations."""

from collections.abc import Container, Sequence
from fractions import Fraction
from itertools import repeat
from typing import Any

from rules_dsl.codegen.layout import Doc, bracketed, chain
from rules_dsl.codegen.python.names import Scope
from rules_dsl.codegen.python.text import string
from rules_dsl.lower.operations import Kind, kind_of
from rules_dsl.model.types import (
    NONE,
    TEXT,
    WHOLE,
    Answer,
    Maybe,
    Member,
    Named,
    RangeOf,
    Record,
    StatBlock,
    Type,
    class_in,
    item_of,
    strip_optional,
)
from rules_dsl.runtime import Code, Dice, DiceTerm, Range


def annotation(scope: Scope, type: Type) -> str:
    if isinstance(type, Maybe):
        return f"{annotation(scope, type.inner)} | None"
    match kind_of(type):
        case Kind.WHOLE:
            return scope.provided("int")
        case Kind.NUMBER:
            return scope.provided("Number")
        case Kind.FLAG:
            return scope.provided("bool")
        case Kind.TEXT:
            return scope.provided("str")
        case Kind.CODE:
            return scope.provided("Code")
        case Kind.DICE:
            return scope.provided("Dice")
        case Kind.RANGE:
            return f"{scope.provided('Range')}[{annotation(scope, item_of(type))}]"
        case Kind.ITEMS:
            return f"{scope.provided('tuple')}[{annotation(scope, item_of(type))}, ...]"
        case Kind.BRACES:
            return scope.provided("_Braces")
        case Kind.MEMBER | Kind.ANSWER | Kind.RECORD:
            assert isinstance(type, Named | Answer | Record)
            return scope.authored(scope.names.classes[type.name])
        case Kind.NOTHING:
            return "None" if type is NONE else scope.provided("Any")


def early_annotation(scope: Scope, type: Type, defined: Container[str]) -> str:
    """An annotation in a class body, in quotes if it names a class that comes later."""
    text, needed = annotation(scope, type), class_in(type)
    is_there = needed is None or (
        needed in defined and not scope.hides(scope.names.classes[needed])
    )
    return text if is_there else f'"{text}"'


def called(function: str, *arguments: Doc) -> Doc:
    return bracketed(f"{function}(", arguments, ")")


def tuple_of(items: Sequence[Doc]) -> Doc:
    return bracketed("(", [chain(items[0], ",")] if len(items) == 1 else items, ")")


def literal(scope: Scope, value: Any, type: Type) -> Doc:
    type = strip_optional(type)
    if value is None or isinstance(value, int):
        return repr(value)
    if isinstance(value, str):
        return string(value)
    if isinstance(value, Member):
        enum = scope.authored(scope.names.classes[value.set])
        return f"{enum}.{scope.names.members[value.set][value.rank]}"
    if isinstance(value, StatBlock):
        return _stat_block(scope, value)
    if isinstance(value, Fraction):
        top, bottom = value.as_integer_ratio()
        return repr(top) if bottom == 1 else f"{scope.provided('Fraction')}({top}, {bottom})"
    if isinstance(value, Code):
        return called(scope.provided("Code"), *map(repr, value if value.pips else value[:1]))
    if isinstance(value, Dice):
        terms = tuple_of([_term(scope, term) for term in value.terms])
        modifier = [literal(scope, value.modifier, WHOLE)] if value.modifier else []
        return called(scope.provided("Dice"), terms, *modifier)
    if isinstance(value, Range):
        return _range(scope, value, type.item if isinstance(type, RangeOf) else type)
    if isinstance(type, Answer):
        fields = (literal(scope, value[name], kind) for name, kind in type.fields.items())
        return called(annotation(scope, type), *fields)
    return tuple_of([literal(scope, part, item_of(type)) for part in value])


def new_record(scope: Scope, value: StatBlock) -> Doc:
    cells = map(literal, repeat(scope), value.cells, value.type.fields.values())
    return called(annotation(scope, value.type), literal(scope, value.preset, TEXT), *cells)


def _stat_block(scope: Scope, value: StatBlock) -> Doc:
    record, names = value.type, scope.names
    if value.preset is None:
        return new_record(scope, value)
    preset = f"{annotation(scope, record)}.{names.presets[record.name][value.preset]}"
    changes = [
        chain(f"{names.attribute(record, name)}=", literal(scope, cell, record.fields[name]))
        for name, cell in value.changes.items()
    ]
    return called(scope.provided("replace"), preset, *changes) if changes else preset


def _term(scope: Scope, term: DiceTerm) -> Doc:
    parts: list[Doc] = [repr(term.number), repr(term.sides)]
    for name, usual in DiceTerm._field_defaults.items():
        if (value := getattr(term, name)) != usual:
            parts.append(chain(f"{name}=", literal(scope, value, WHOLE)))
    return called(scope.provided("DiceTerm"), *parts)


def _range(scope: Scope, values: Range[Any], item: Type) -> Doc:
    parts = [literal(scope, values.low, item), literal(scope, values.high, item)]
    parts += [string(values.text)] if values.text else []
    parts += [f"{end}=True" for end in ("excludes_low", "excludes_high") if getattr(values, end)]
    if values.gaps:
        parts.append(chain("gaps=", tuple_of([_range(scope, gap, item) for gap in values.gaps])))
    return called(scope.provided("Range"), *parts)
