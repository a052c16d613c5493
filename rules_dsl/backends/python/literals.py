"""The model's values and types as Python literals and annotations."""

from collections.abc import Container, Sequence
from fractions import Fraction
from typing import Any

from rules_dsl.backends.python.names import Scope
from rules_dsl.backends.python.text import string
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    NONE,
    NOTHING,
    PERCENT_DICE,
    POOL,
    TEXT,
    WHOLE,
    Maybe,
    Member,
    Named,
    RangeOf,
    Record,
    SetOf,
    Type,
    present,
)
from rules_dsl.runtime import Code, Dice, DiceTerm, Range

_CLASSES: dict[Type, str] = {
    WHOLE: "int",
    FLAG: "bool",
    TEXT: "str",
    CODE: "Code",
    DICE: "Dice",
    PERCENT_DICE: "Dice",
    NOTHING: "Any",
}


def annotation(scope: Scope, type: Type) -> str:
    match type:
        case Maybe(inner):
            return f"{annotation(scope, inner)} | None"
        case SetOf(item):
            return f"{scope.provided('tuple')}[{annotation(scope, item)}, ...]"
        case RangeOf(item):
            return f"{scope.provided('Range')}[{annotation(scope, item)}]"
        case Named(name) | Record(name):
            return scope.authored(scope.names.classes[name])
    if type is POOL:
        return annotation(scope, SetOf(WHOLE))
    return "None" if type is NONE else scope.provided(_CLASSES.get(type, "Number"))


def class_in(type: Type) -> str | None:
    """The declaration whose class a value of this type needs."""
    match type:
        case Maybe(inner) | SetOf(inner) | RangeOf(inner):
            return class_in(inner)
        case Named(name) | Record(name):
            return name
    return None


def early_annotation(scope: Scope, type: Type, defined: Container[str]) -> str:
    """An annotation in a class body, in quotes if it names a class that comes later."""
    text, needed = annotation(scope, type), class_in(type)
    is_there = needed is None or (needed in defined and "_" not in text)
    return text if is_there else f'"{text}"'


def tuple_of(items: Sequence[str]) -> str:
    return f"({', '.join(items)}{',' * (len(items) == 1)})"


def literal(scope: Scope, value: Any, type: Type) -> str:
    type = present(type)
    match value:
        case None | bool() | int():
            return repr(value)
        case str():
            return string(value)
        case Member():
            enum = scope.authored(scope.names.classes[value.set])
            return f"{enum}.{scope.names.members[value.set][value.rank]}"
        case Fraction(denominator=1):
            return repr(value.numerator)
        case Fraction():
            return f"{scope.provided('Fraction')}({value.numerator}, {value.denominator})"
        case Code():
            return f"{scope.provided('Code')}({value.dice}{f', {value.pips}' * bool(value.pips)})"
        case Dice():
            terms = tuple_of([_term(scope, term) for term in value.terms])
            modifier = f", {literal(scope, value.modifier, WHOLE)}" if value.modifier else ""
            return f"{scope.provided('Dice')}({terms}{modifier})"
        case Range():
            return _range(scope, value, type.item if isinstance(type, RangeOf) else type)
        case dict():
            assert isinstance(type, Record)
            fields = [literal(scope, value[name], kind) for name, kind in type.fields.items()]
            return f"{scope.authored(scope.names.classes[type.name])}({', '.join(fields)})"
    item = type.item if isinstance(type, SetOf) else WHOLE
    return tuple_of([literal(scope, part, item) for part in value])


def _term(scope: Scope, term: DiceTerm) -> str:
    parts = [repr(term.number), repr(term.sides)]
    for name, usual in DiceTerm._field_defaults.items():
        if (value := getattr(term, name)) != usual:
            parts.append(f"{name}={literal(scope, value, WHOLE)}")
    return f"{scope.provided('DiceTerm')}({', '.join(parts)})"


def _range(scope: Scope, values: Range[Any], item: Type) -> str:
    parts = [literal(scope, values.low, item), literal(scope, values.high, item)]
    parts += [string(values.text)] if values.text else []
    parts += [f"{end}=True" for end in ("excludes_low", "excludes_high") if getattr(values, end)]
    return f"{scope.provided('Range')}({', '.join(parts)})"
