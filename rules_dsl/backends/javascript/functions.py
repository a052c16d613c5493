"""Prints a function: its data, its core with the game's steps, and the entry that programs call."""

from rules_dsl.backends.javascript.expressions import Printer
from rules_dsl.backends.javascript.lookups import LookupPrinter
from rules_dsl.backends.javascript.names import INHERITED, Names
from rules_dsl.backends.javascript.page import ScriptPage, array, braced, called
from rules_dsl.backends.javascript.statements import StatementPrinter
from rules_dsl.backends.javascript.text import access, key, string
from rules_dsl.backends.layout import LINE, Doc, chain, group, indented
from rules_dsl.lower.expressions import within
from rules_dsl.lower.operations import Kind, Variable, kind_of
from rules_dsl.lower.plan import Allowed, Function, Parameter
from rules_dsl.model.types import (
    PERCENT,
    TEXT,
    Answer,
    Maybe,
    Named,
    Quantity,
    SetOf,
    Type,
    present,
)


class FunctionPrinter:
    """`constants` gains what must stand above the function."""

    def __init__(
        self, names: Names, function: Function, constants: dict[str, Doc], is_module: bool
    ) -> None:
        self.names, self.function, self.is_module = names, function, is_module
        self.printer, self.page = Printer(names, function, constants), ScriptPage(is_module)
        self.locals = self.printer.scope.locals
        self.inputs = [self.locals[given.name] for given in function.parameters]

    def write(self) -> ScriptPage:
        function, page = self.function, self.page
        for lookup in function.lookups:
            LookupPrinter(page, self.printer, lookup).write()
        dice = ["rolled", "random"] if function.rolls else []
        page.gap()
        with page.braces("function ", called(self.names.core(function.name), *self.inputs, *dice)):
            StatementPrinter(page, self.printer).block(function.body)
        page.gap()
        page.describe(function.about)
        takes = ["inputs = {}", "options = {}"] if function.kind == "rule" else ["inputs = {}"]
        keyword = "export function " if self.is_module else "function "
        with page.braces(keyword, called(self.names.functions[function.name], *takes)):
            self._take_inputs()
            if function.kind == "rule":
                self._check_options()
            self._answer()
        return page

    def _take_inputs(self) -> None:
        function, page, printer = self.function, self.page, self.printer
        names = [given.name for given in function.parameters]
        known = self.names.data(function.name, "_INPUTS")
        printer.constants[known] = array([string(name) for name in names])
        callee = string(self.names.functions[function.name])
        page.add(printer.apply("_checkInputs", "inputs", known, callee), ";")
        if names:
            own = "inputs" if INHERITED.isdisjoint(names) else printer.apply("_ownParts", "inputs")
            page.add("let ", braced(list(map(self._pattern, function.parameters))), " = ", own, ";")
        for given in function.parameters:
            page.add(f"{self.locals[given.name]} = ", self._reading(given), ";")
            if given.allowed:
                self._check_range(given, given.allowed)

    def _pattern(self, given: Parameter) -> Doc:
        name = self.locals[given.name]
        taken = name if name == given.name else f"{key(given.name)}: {name}"
        return chain(taken, " = ", self.printer.doc(given.default)) if given.default else taken

    def _reading(self, given: Parameter) -> Doc:
        printer, name, type = self.printer, self.locals[given.name], present(given.type)
        item = type.item if isinstance(type, SetOf) else type
        details = self._details(item)
        readers = [self.names.provided(_reader_of(item))] if isinstance(type, SetOf) else []
        value = printer.apply(_reader_of(type), name, string(given.name), *readers, *details)
        if not isinstance(given.type, Maybe):
            return value
        is_none: Doc = f"{name} === null"
        if type is not TEXT:
            is_none = printer.apply("_meansNone", name, *details if isinstance(item, Named) else [])
        return group(is_none, indented(LINE, "? null", LINE, ": ", value))

    def _details(self, type: Type) -> list[str]:
        """What the reader of this type must be told."""
        if isinstance(type, Named):
            return [self.names.held_set(type.name)]
        if isinstance(type, Quantity):
            return [self.names.data(type.name, "_UNITS")]
        return [self.names.provided("_PERCENT")] if type is PERCENT else []

    def _check_range(self, given: Parameter, allowed: Allowed) -> None:
        printer, value = self.printer, Variable(given.name, given.type)
        if allowed.outside is None:
            checked = within(value, given.name, allowed.ranges, allowed.words, allowed.unit)
            self.page.add(printer.doc(checked), ";")
            return
        words = [string(text) for text in (allowed.words, allowed.unit) if text]
        refusal = printer.apply("_notAllowed", string(given.name), value, *words)
        self.page.guard(printer.doc(allowed.outside), "throw ", refusal)

    def _check_options(self) -> None:
        rolls = "[]"
        if self.function.rolls:
            rolls = self.names.data(self.function.name, "_ROLLS")
            self.printer.constants[rolls] = array(list(map(string, sorted(self.function.rolls))))
        self.page.add(self.printer.apply("_checkOptions", "options", rolls), ";")

    def _answer(self) -> None:
        function, type = self.function, self.function.type
        dice = ["options.rolled", "options.random"] if function.rolls else []
        call = called(self.names.core(function.name), *self.inputs, *dice)
        if not isinstance(type, Answer):
            self.page.add("return ", self._json(call, type), ";")
            return
        result = self.printer.scope.spare("result")
        self.page.add(f"const {result} = ", call, ";")
        outputs = []
        for name, kind in type.fields.items():
            value = result if function.is_bare else result + access(name)
            if kind_of(kind) is Kind.ANSWER:
                outputs.append(chain("...", self.printer.apply("_parts", string(name), value)))
            else:
                outputs.append(chain(key(name), ": ", self._json(value, kind)))
        self.page.add("return ", braced(outputs), ";")

    def _json(self, value: Doc, type: Type) -> Doc:
        """The common kinds go straight to their JSON form, which is quicker than asking each."""
        is_optional = isinstance(type, Maybe)
        match kind_of(type):
            case Kind.FLAG | Kind.TEXT | Kind.NOTHING:
                return value
            case Kind.MEMBER:
                return chain(value, "?._name ?? null" if is_optional else "._name")
            case Kind.CODE | Kind.DICE:
                return chain(value, "?._write() ?? null" if is_optional else "._write()")
            case Kind.WHOLE | Kind.NUMBER:
                return self.printer.apply("_jsonNumber", value)
            case Kind.RANGE | Kind.ITEMS | Kind.ANSWER:
                return self.printer.apply("_json", value)


def _reader_of(type: Type) -> str:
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
            return "_readSet"
        case Kind.RANGE | Kind.ANSWER | Kind.NOTHING:
            raise AssertionError(f"no input is of the type {type}")
