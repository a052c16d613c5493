"""Prints the reading and checking of a function's inputs, or of a record's columns."""

from collections.abc import Sequence

from rules_dsl.codegen.javascript.expressions import Printer
from rules_dsl.codegen.javascript.names import Names
from rules_dsl.codegen.javascript.text import key, string
from rules_dsl.codegen.javascript.writer import JavaScriptWriter, braced
from rules_dsl.codegen.layout import LINE, Doc, chain, group, indented
from rules_dsl.lower.expressions import within
from rules_dsl.lower.operations import Kind, Variable, kind_of
from rules_dsl.lower.plan import Allowed, Parameter
from rules_dsl.model.types import (
    PERCENT,
    TEXT,
    CollectionOf,
    Maybe,
    Named,
    Quantity,
    RangeOf,
    Record,
    Type,
    is_list,
    is_ordered,
    is_pool,
    item_of,
    strip_optional,
)


def write_checks(
    out: JavaScriptWriter, printer: Printer, inputs: Sequence[Parameter], source: Doc
) -> None:
    """Reads each input from the object `source` into a variable, and checks it."""
    out.add("let ", braced([_pattern(printer, given) for given in inputs]), " = ", source, ";")
    for given in inputs:
        out.add(f"{printer.scope.locals[given.name]} = ", _reading(printer, given), ";")
        if given.allowed:
            _check_range(out, printer, given, given.allowed)


def _pattern(printer: Printer, given: Parameter) -> Doc:
    name = printer.scope.locals[given.name]
    taken = name if name == given.name else f"{key(given.name)}: {name}"
    return chain(taken, " = ", printer.doc(given.default)) if given.default else taken


def _reading(printer: Printer, given: Parameter) -> Doc:
    name, type = printer.scope.locals[given.name], strip_optional(given.type)
    details = reader_details(printer.names, type)
    value = printer.apply(reader_of(type), name, string(given.name), *details)
    if not isinstance(given.type, Maybe):
        return value
    is_none: Doc = f"{name} === null"
    if type is not TEXT:
        has_members = isinstance(type, Named) or isinstance(item_of(type), Named)
        is_none = printer.apply("_meansNone", name, *details[-1:] if has_members else [])
    return group(is_none, indented(LINE, "? null", LINE, ": ", value))


def reader_details(names: Names, type: Type) -> list[str]:
    """The further arguments of this type's reader."""
    if isinstance(type, CollectionOf | RangeOf):
        return [names.provided(reader_of(type.item)), *reader_details(names, type.item)]
    if isinstance(type, Named | Record):
        return [names.held_set(type.name)]
    if isinstance(type, Quantity):
        return [names.data(type.name, "_UNITS")]
    return [names.provided("_PERCENT")] if type is PERCENT else []


def _check_range(
    out: JavaScriptWriter, printer: Printer, given: Parameter, allowed: Allowed
) -> None:
    value = Variable(given.name, given.type)
    if allowed.outside is None:
        checked = within(value, given.name, allowed.ranges, allowed.words, allowed.unit)
        out.add(printer.doc(checked), ";")
        return
    words = [string(text) for text in (allowed.words, allowed.unit) if text]
    refusal = printer.apply("_notAllowed", string(given.name), value, *words)
    out.guard(printer.doc(allowed.outside), "throw ", refusal)


def reader_of(type: Type) -> str:
    match kind_of(type):
        case Kind.WHOLE:
            return "_readWhole"
        case Kind.NUMBER:
            return "_readNumber"
        case Kind.FLAG:
            return "_readFlag"
        case Kind.TEXT:
            return "_readText"
        case Kind.CODE:
            return "_readCode"
        case Kind.DICE:
            return "_readDice"
        case Kind.MEMBER:
            return "_readMember"
        case Kind.ITEMS:
            if is_pool(type):
                return "_readPool" if is_ordered(item_of(type)) else "_readPoolOfChoice"
            return "_readList" if is_list(type) else "_readSet"
        case Kind.RECORD:
            return "_readRecord"
        case Kind.RANGE:
            return "_readRange"
        case Kind.ANSWER | Kind.BRACES | Kind.NOTHING:
            raise AssertionError(f"no input is of the type {type}")
