"""A function's signature, and the lines that read and check its inputs."""

from collections.abc import Sequence

from rules_dsl.backends.python.expressions import Printer, negated
from rules_dsl.backends.python.layout import Lines
from rules_dsl.backends.python.literals import annotation, literal
from rules_dsl.backends.python.names import Scope
from rules_dsl.backends.python.text import string
from rules_dsl.diagnostics import listing
from rules_dsl.model.expressions import Const, Expr, Local, Op
from rules_dsl.model.ruleset import Domain, Input
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    NUMBER,
    PERCENT,
    TEXT,
    WHOLE,
    Maybe,
    Named,
    Quantity,
    RangeOf,
    SetOf,
    Type,
    is_numeric,
    may_be_fraction,
    present,
)
from rules_dsl.model.writing import unit_of, write_range

_READERS: dict[Type, str] = {WHOLE: "whole", FLAG: "flag", TEXT: "text", CODE: "code", DICE: "dice"}


def parameters(printer: Printer, inputs: Sequence[Input]) -> list[str]:
    """Annotations and defaults are evaluated outside the function, where no input hides a name."""
    module, texts, has_default = Scope(printer.names), [], False
    outside = Printer(module, printer.constants)
    for given in inputs:
        text = f"{printer.scope.locals[given.name]}: {_accepted(module, given.type)}"
        if default := given.default:
            is_code = present(default.type) is CODE
            code = outside.text(default) if is_code else literal(module, default.value, given.type)
            text, has_default = f"{text} = {code}", True
        elif has_default:
            text += f" = {module.provided('_LEFT_OUT')}"
        texts.append(text)
    return texts


def _accepted(scope: Scope, type: Type) -> str:
    text = scope.provided("str")
    match type:
        case Maybe(inner):
            return f"{_accepted(scope, inner)} | None"
        case SetOf(item):
            return f"{scope.provided('Iterable')}[{_accepted(scope, item)}] | {text}"
    if may_be_fraction(type):
        return f"{scope.provided('Number')} | {scope.provided('float')} | {text}"
    return text if type is TEXT else f"{annotation(scope, type)} | {text}"


def unit_words(type: Type) -> str:
    """What a plain number of this type counts."""
    unit = unit_of(type).strip()
    return "in percentage points" if unit == "%" else f"in {unit}" if unit else ""


def allowed_words(domain: Domain, type: Type) -> str:
    item = present(type)
    item = item.item if isinstance(item, SetOf) else item
    return listing([write_range(part, item) for part in domain.ranges], "or", most=30)


def input_notes(scope: Scope, inputs: Sequence[Input]) -> str:
    """What the annotations leave unsaid, for the docstring."""
    lines = []
    for given in inputs:
        fact = allowed_words(given.domain, given.type) if given.domain else unit_words(given.type)
        lines += [f"    {scope.locals[given.name]}: {fact}"] if fact else []
    return "\n".join(["Inputs:", *lines]) if lines else ""


def write_checks(out: Lines, printer: Printer, inputs: Sequence[Input]) -> None:
    for given in inputs:
        _write_reading(out, printer, given)
        if given.domain:
            _write_domain_check(out, printer, given, given.domain)


def _write_reading(out: Lines, printer: Printer, given: Input) -> None:
    scope, type = printer.scope, present(given.type)
    name, is_optional = scope.locals[given.name], isinstance(given.type, Maybe)
    item = type.item if isinstance(type, SetOf) else type
    reader, *details = _reader(printer, item)
    tests = [f"{name} is not None"] * is_optional
    if isinstance(type, SetOf):
        details, reader = [scope.provided(reader), *details], "_read_set"
    else:
        own_class = annotation(scope, WHOLE if is_numeric(type) else type)
        tests.append(f"{printer.apply('type', name)} is not {own_class}")
    value = printer.apply(reader, name, string(given.name), *details)
    if is_optional and type is not TEXT:
        kind = details[-1:] if isinstance(item, Named) else []
        value = f"None if {printer.apply('_means_none', name, *kind)} else {value}"
    if tests:
        with out.block("if ", " and ".join(tests)):
            out.add(f"{name} = ", value)
    else:
        out.add(f"{name} = ", value)


def _reader(printer: Printer, type: Type) -> list[str]:
    """The runtime's reader for this type, and what else it must be told."""
    match type:
        case Named():
            return ["_read_member", annotation(printer.scope, type)]
        case Quantity():
            return ["_read_number", printer.names.data(type.name, "_UNITS")]
    if type in (NUMBER, PERCENT):
        return ["_read_number", *['{"%": 1}'] * (type is PERCENT)]
    return [f"_read_{_READERS[type]}"]


def _write_domain_check(out: Lines, printer: Printer, given: Input, domain: Domain) -> None:
    scope, type = printer.scope, present(given.type)
    name, item = scope.locals[given.name], type.item if isinstance(type, SetOf) else type
    scope.locals[""] = each = scope.spare("each") if isinstance(type, SetOf) else name
    allowed: Expr = Const(domain.ranges, SetOf(RangeOf(item)))
    if len(domain.ranges) == 1:
        allowed = Const(domain.ranges[0], RangeOf(item))
    elif all(part.low == part.high for part in domain.ranges):
        allowed = Const(tuple(part.low for part in domain.ranges), SetOf(item))
    test = printer.text(negated(Op("in", (Local("", item), allowed), FLAG)))
    if isinstance(type, SetOf):
        test = printer.apply("any", f"{test} for {each} in {name}")
    if isinstance(given.type, Maybe):
        test = f"{name} is not None and {test}"
    words, unit = string(allowed_words(domain, type)), unit_of(item)
    with out.block("if ", test):
        arguments = [string(given.name), name, words, *[string(unit)] * bool(unit)]
        out.add("raise ", printer.apply("_not_allowed", *arguments))
