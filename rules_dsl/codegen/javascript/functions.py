"""Prints a function: its data, its core with the game's steps, and the entry that programs call."""

from rules_dsl.codegen.javascript.expressions import Printer
from rules_dsl.codegen.javascript.inputs import write_checks
from rules_dsl.codegen.javascript.literals import made, object_of
from rules_dsl.codegen.javascript.lookups import LookupPrinter
from rules_dsl.codegen.javascript.names import INHERITED, Names, Scope
from rules_dsl.codegen.javascript.statements import StatementPrinter
from rules_dsl.codegen.javascript.text import access, key, string
from rules_dsl.codegen.javascript.writer import JavaScriptWriter, array, braced, called
from rules_dsl.codegen.layout import Doc, chain
from rules_dsl.lower.operations import ALLOWANCE, Kind, kind_of
from rules_dsl.lower.plan import Function
from rules_dsl.model.expressions import Local, leaves_of
from rules_dsl.model.types import Answer, Maybe, Type, unit_of


class FunctionPrinter:
    """`constants` gains what must stand above the function."""

    def __init__(
        self, names: Names, function: Function, constants: dict[str, Doc], is_module: bool
    ) -> None:
        self.names, self.function, self.is_module = names, function, is_module
        scope = Scope([*(given.name for given in function.parameters), *function.variables])
        self.printer = Printer(names, scope, constants, function.lookups)
        self.out = JavaScriptWriter(is_module)
        self.locals = self.printer.scope.locals
        self.inputs = [self.locals[given.name] for given in function.parameters]

    def write(self, has_entry: bool) -> JavaScriptWriter:
        function, out = self.function, self.out
        for lookup in function.lookups:
            LookupPrinter(out, self.printer, lookup).write()
        more = [self.locals[ALLOWANCE.name]] if function.counts else []
        more += ["rolled", "random"] if function.rolls else []
        out.gap()
        with out.braces("function ", called(self.names.core(function.name), *self.inputs, *more)):
            StatementPrinter(out, self.printer).block(function.body)
        if has_entry:
            self._entry()
        return out

    def _entry(self) -> None:
        function, out = self.function, self.out
        out.gap()
        out.describe(function.about)
        takes = ["inputs = {}", "options = {}"] if function.kind == "rule" else ["inputs = {}"]
        keyword = "export function " if self.is_module else "function "
        with out.braces(keyword, called(self.names.functions[function.name], *takes)):
            self._take_inputs()
            if function.kind == "rule":
                self._check_options()
            self._answer()

    def _take_inputs(self) -> None:
        function, out, printer = self.function, self.out, self.printer
        names = [given.name for given in function.parameters]
        known = self.names.data(function.name, "_INPUTS")
        printer.constants[known] = array([string(name) for name in names])
        callee = string(self.names.functions[function.name])
        out.add(printer.apply("_checkInputs", "inputs", known, callee), ";")
        if names:
            own = "inputs" if INHERITED.isdisjoint(names) else printer.apply("_ownParts", "inputs")
            write_checks(out, printer, function.parameters, own)

    def _check_options(self) -> None:
        function, rolls = self.function, "[]"
        if function.dice:
            rolls = self.names.data(function.name, "_ROLLS")
            self.printer.constants[rolls] = array(list(map(string, sorted(function.dice))))
        if function.decisions:
            decisions = array(list(map(string, sorted(function.decisions))))
            options = self.printer.apply("_untold", "options") if function.has_story else "options"
            checked = self.printer.apply("_withDecisions", options, rolls, decisions)
            self.out.add(f"const {self._supplied} = ", checked, ";")
        else:
            self.out.add(self.printer.apply("_checkOptions", "options", rolls), ";")

    @property
    def _supplied(self) -> str:
        return self.printer.scope.spare("supplied") if self.function.decisions else "options.rolled"

    def _real_dice(self) -> str:
        function = self.function
        repeated = [roll for roll in function.rolls if roll in function.repeated]
        if not repeated:
            return self._supplied
        totals = array([string(roll) for roll in repeated if roll not in function.hands])
        pools = [string(roll) for roll in repeated if roll in function.hands]
        queued = self.printer.apply(
            "_queued", self._supplied, totals, *[array(pools)] if pools else []
        )
        self.out.add("const rolled = ", queued, ";")
        return "rolled"

    def _answer(self) -> None:
        function, type = self.function, self.function.type
        more = [self.locals[ALLOWANCE.name]] if function.counts else []
        more += [self._real_dice(), "options.random"] if function.rolls else []
        call = called(self.names.core(function.name), *self.inputs, *more)
        if function.counts:
            call = self.printer.apply("_counted", chain(f"({more[0]}) => ", call))
        if not isinstance(type, Answer):
            self.out.add("return ", self._json(call, type), ";")
            return
        result, story = map(self.printer.scope.spare, ("result", "story"))
        if function.has_story:
            self.out.add(f"const {story} = ", made(self.names, "_Story"), ";")
            call = self.printer.apply("_telling", story, chain("() => ", call))
        self.out.add(f"const {result} = ", call, ";")
        outputs = []
        for name, kind in type.fields.items():
            value = result if function.is_bare else result + access(name)
            if kind_of(kind) is Kind.ANSWER:
                outputs.append(chain("...", self.printer.apply("_parts", string(name), value)))
            else:
                outputs.append(chain(key(name), ": ", self._json(value, kind)))
        answer = braced(outputs)
        if self.is_module:
            data = self.printer.scope.spare("data")
            self.out.add(f"const {data} = ", answer, ";")
            exact = object_of((n, result) for n in type.fields) if function.is_bare else result
            answer = made(self.names, "_Result", data, exact, self._units(type))
        self.out.add(
            "return ", called(f"{story}.givenTo", answer) if function.has_story else answer, ";"
        )

    def _units(self, type: Answer) -> str:
        leaves = (leaf for n, kind in type.fields.items() for leaf in leaves_of(n, Local(n, kind)))
        units = [(name, string(unit)) for name, part in leaves if (unit := unit_of(part.type))]
        if not units:
            return "{}"
        name = self.names.data(self.function.name, "_SUFFIXES")
        self.printer.constants[name] = object_of(units)
        return name

    def _json(self, value: Doc, type: Type) -> Doc:
        """The code for a value's JSON form, specialised for the common kinds."""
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
            case Kind.RANGE | Kind.ITEMS | Kind.ANSWER | Kind.RECORD | Kind.BRACES:
                return self.printer.apply("_json", value)
