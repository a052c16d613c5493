"""The parameters of an entry, and the lines that read and check them."""

from collections.abc import Sequence

from rules_dsl.codegen.layout import LINE, Doc, chain, group, parenthesised_if_broken
from rules_dsl.codegen.python.expressions import Printer
from rules_dsl.codegen.python.forms import reader_of
from rules_dsl.codegen.python.literals import annotation, literal
from rules_dsl.codegen.python.names import Scope
from rules_dsl.codegen.python.text import string
from rules_dsl.codegen.python.writer import PythonWriter
from rules_dsl.lower.expressions import within
from rules_dsl.lower.operations import Kind, Literal, Variable, kind_of
from rules_dsl.lower.plan import Allowed, Parameter
from rules_dsl.model.types import (
    PERCENT,
    TEXT,
    WHOLE,
    CollectionOf,
    Maybe,
    Named,
    Quantity,
    RangeOf,
    Record,
    Type,
    is_numeric,
    strip_optional,
)
from rules_dsl.model.writing import unit_words


def parameters(printer: Printer, inputs: Sequence[Parameter]) -> list[Doc]:
    """The entry's parameters. Their annotations and defaults are in the module's scope."""
    module, docs, has_default = Scope(printer.names), [], False
    outside = Printer(module, printer.constants)
    for given in inputs:
        doc: Doc = f"{printer.scope.locals[given.name]}: {_accepted(module, given.type)}"
        if isinstance(default := given.default, Literal):
            is_code = kind_of(given.type) is Kind.CODE
            value = outside.doc(default) if is_code else literal(module, default.value, given.type)
            doc, has_default = chain(doc, " = ", value), True
        elif has_default:
            doc = chain(doc, f" = {module.provided('_LEFT_OUT')}")
        docs.append(doc)
    return docs


def _accepted(scope: Scope, type: Type) -> str:
    text = scope.provided("str")
    if isinstance(type, Maybe):
        return f"{_accepted(scope, type.inner)} | None"
    if isinstance(type, CollectionOf):
        return f"{scope.provided('Iterable')}[{_accepted(scope, type.item)}] | {text}"
    if isinstance(type, Record):
        changes = f"{scope.provided('Mapping')}[{text}, {scope.provided('object')}]"
        return f"{annotation(scope, type)} | {changes} | {text}"
    if kind_of(type) is Kind.NUMBER:
        return f"{scope.provided('Number')} | {scope.provided('float')} | {text}"
    return text if type is TEXT else f"{annotation(scope, type)} | {text}"


def input_notes(scope: Scope, inputs: Sequence[Parameter]) -> str:
    """What the annotations leave unsaid, for the docstring."""
    lines = []
    for given in inputs:
        fact = given.allowed.words if given.allowed else unit_words(given.type)
        lines += [f"    {scope.locals[given.name]}: {fact}"] if fact else []
    return "\n".join(["Inputs:", *lines]) if lines else ""


def write_checks(out: PythonWriter, printer: Printer, inputs: Sequence[Parameter]) -> None:
    for given in inputs:
        _write_reading(out, printer, given)
        if given.allowed:
            _write_range_check(out, printer, given, given.allowed)


def _write_reading(out: PythonWriter, printer: Printer, given: Parameter) -> None:
    scope, type = printer.scope, strip_optional(given.type)
    name, is_optional = scope.locals[given.name], isinstance(given.type, Maybe)
    item = type.item if isinstance(type, CollectionOf | RangeOf) else type
    details = reader_details(scope, item)
    tests = [f"{name} is not None"] if is_optional else []
    if isinstance(type, CollectionOf | RangeOf):
        details.insert(0, scope.provided(reader_of(item)))
    elif not isinstance(type, Record):
        own_class = annotation(scope, WHOLE if is_numeric(type) else type)
        tests.append(f"{scope.provided('type')}({name}) is not {own_class}")
    value = printer.apply(reader_of(type), name, string(given.name), *details)
    if is_optional and type is not TEXT:
        is_none = printer.apply(
            "_means_none", name, *(details[-1:] if isinstance(item, Named) else [])
        )
        value = parenthesised_if_broken(group("None", LINE, "if ", is_none, LINE, "else ", value))
    if tests:
        with out.block(f"if {' and '.join(tests)}:"):
            out.add(f"{name} = ", value)
    else:
        out.add(f"{name} = ", value)


def reader_details(scope: Scope, type: Type) -> list[str]:
    """The further arguments of this type's reader."""
    if isinstance(type, Named):
        return [annotation(scope, type)]
    if isinstance(type, Record):
        return [annotation(scope, type), scope.names.maker(type.name)]
    if isinstance(type, Quantity):
        return [scope.names.data(type.name, "_UNITS")]
    return ['{"%": 1}'] if type is PERCENT else []


def _write_range_check(
    out: PythonWriter, printer: Printer, given: Parameter, allowed: Allowed
) -> None:
    value = Variable(given.name, given.type)
    if allowed.outside is None:
        out.add(printer.doc(within(value, given.name, allowed.ranges, allowed.words, allowed.unit)))
        return
    words = (
        [string(allowed.words), string(allowed.unit)] if allowed.unit else [string(allowed.words)]
    )
    with out.block("if ", printer.alone(allowed.outside), ":"):
        out.add("raise ", printer.apply("_not_allowed", string(given.name), value, *words))
