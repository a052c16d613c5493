"""Prints a function: its data, its core with the game's steps, and the entry that programs call."""

from collections.abc import Collection

from rules_dsl.codegen.layout import LINE, Doc, bracketed, chain
from rules_dsl.codegen.python.expressions import Printer
from rules_dsl.codegen.python.inputs import input_notes, parameters, write_checks
from rules_dsl.codegen.python.literals import annotation, called, tuple_of
from rules_dsl.codegen.python.lookups import LookupPrinter
from rules_dsl.codegen.python.names import Names, Scope
from rules_dsl.codegen.python.statements import StatementPrinter
from rules_dsl.codegen.python.text import string
from rules_dsl.codegen.python.writer import PythonWriter
from rules_dsl.lower.operations import ALLOWANCE, PICKED
from rules_dsl.lower.plan import Function
from rules_dsl.model.types import FLAG, Answer


class FunctionPrinter:
    """`constants` gains what must stand above the function."""

    def __init__(self, names: Names, function: Function, constants: dict[str, Doc]) -> None:
        self.names, self.function, self.module = names, function, Scope(names)
        self.scope = Scope.of_function(names, function)
        self.scope.add([*function.variables, ALLOWANCE.name, PICKED.name])
        self.printer, self.out = Printer(self.scope, constants), PythonWriter()

    def write(self, always_has_core: bool, has_entry: bool = True) -> PythonWriter:
        function = self.function
        for lookup in function.lookups:
            LookupPrinter(self.out, self.printer, lookup).write()
        has_core = (
            function.kind == "rule" or function.counts or function.name in self.names.plan.called
        )
        if has_core or always_has_core:
            self._core()
        if has_entry and function.kind != "rows":
            self._entry(has_core)
        return self.out

    def _core(self) -> None:
        function, module = self.function, self.module
        takes = [
            f"{self.scope.locals[given.name]}: {annotation(module, given.type)}"
            for given in function.parameters
        ]
        if function.counts:
            takes.append(f"{self.scope.locals[ALLOWANCE.name]}: {module.provided('_Allowance')}")
        takes += self._dice_parameters() if function.rolls else []
        type = function.type
        if function.is_bare and isinstance(type, Answer):
            (type,) = type.fields.values()
        signature = called(self.names.core(function.name), *takes)
        self.out.apart()
        with self.out.block("def ", signature, f" -> {annotation(module, type)}:"):
            StatementPrinter(self.out, self.printer).block(function.body)

    def _dice_parameters(self) -> list[str]:
        rolled, rng = map(self.module.provided, ("Rolled", "Random"))
        return [f"rolled: {rolled} | None", f"rng: {rng} | None"]

    def _entry(self, has_core: bool) -> None:
        function, out, scope = self.function, self.out, self.scope
        takes = parameters(self.printer, function.parameters)
        if function.kind == "rule":
            takes += ["*", *(f"{parameter} = None" for parameter in self._dice_parameters())]
        if function.decisions:
            rolled, chooser = map(self.module.provided, ("Rolled", "Chooser"))
            takes += [f"chosen: {rolled} | None = None", f"chooser: {chooser} | None = None"]
        signature = called(self.names.functions[function.name], *takes)
        supplied = (
            self._listed("Rolls", function.dice),
            self._listed("Decisions", function.decisions),
        )
        rolls = " ".join(filter(None, supplied))
        out.apart()
        with out.block("def ", signature, f" -> {annotation(self.module, function.type)}:"):
            out.docstring([*function.about, input_notes(scope, function.parameters), rolls])
            write_checks(out, self.printer, function.parameters)
            if function.kind == "rule":
                self._check_rolled()
            if function.counts or function.has_story:
                self._call_within()
            elif has_core:
                out.add("return ", self._call_of_core())
            else:
                StatementPrinter(out, self.printer).block(function.body)

    def _call_within(self) -> None:
        """Calls the core within an allowance, a story, or both."""
        scope, call, contexts = self.scope, self._call_of_core(), []
        if self.function.counts:
            contexts.append(f"{scope.provided('_Allowance')}() as {scope.locals[ALLOWANCE.name]}")
        if self.function.has_story:
            story = scope.spare("story")
            contexts.append(f"{scope.provided('_Story')}() as {story}")
            call = called(f"{story}.given_to", call)
        with self.out.block(f"with {', '.join(contexts)}:"):
            self.out.add("return ", call)

    def _listed(self, title: str, names: Collection[str]) -> str:
        own = (name for name in self.function.rolls if name in names)
        listed = [f"{name} (a list)" if name in self.function.repeated else name for name in own]
        return f"{title}: {', '.join(listed)}." if listed else ""

    def _call_of_core(self) -> Doc:
        function = self.function
        arguments = [self.scope.locals[given.name] for given in function.parameters]
        arguments += [self.scope.locals[ALLOWANCE.name]] if function.counts else []
        arguments += ["rolled", "rng"] if function.rolls else []
        call = called(self.names.core(function.name), *arguments)
        return called(annotation(self.scope, function.type), call) if function.is_bare else call

    def _check_rolled(self) -> None:
        out, printer, function = self.out, self.printer, self.function
        rolls, test = "()", "if rolled:"
        if function.dice:
            rolls = self.names.data(function.name, "_ROLLS")
            listed = bracketed("{", [string(roll) for roll in function.dice], "}")
            printer.constants[rolls] = called(self.module.provided("frozenset"), listed)
            test = f"if rolled and not {rolls}.issuperset(rolled):"
        with out.block(test):
            out.add("raise ", printer.apply("_unknown_roll", "rolled", rolls))
        if function.decisions:
            given = (
                "rolled",
                "chosen",
                chain("chooser and ", printer.apply("_untold", "chooser"))
                if function.has_story
                else "chooser",
                tuple_of([*map(string, sorted(function.decisions))]),
            )
            with out.block("if chosen or chooser:"):
                out.add("rolled = ", printer.apply("_with_decisions", *given))
        if repeated := [roll for roll in function.rolls if roll in function.repeated]:
            totals = [string(roll) for roll in repeated if roll not in function.hands]
            pools = [string(roll) for roll in repeated if roll in function.hands]
            names = [tuple_of(totals), tuple_of(pools)] if pools else [tuple_of(totals)]
            with out.block("if rolled:"):
                out.add("rolled = ", printer.apply("_queued", "rolled", *names))


def answers_of(names: Names, function: Function) -> Doc:
    """A dict of the core's answer for every combination of its inputs."""
    scope = Scope(names, [given.name for given in function.parameters])
    inputs, loops = list(scope.locals.values()), list[Doc]()
    for name, given in zip(inputs, function.parameters, strict=True):
        values = "(False, True)" if given.type is FLAG else annotation(scope, given.type)
        loops += [LINE, f"for {name} in {values}"]
    key = tuple_of(inputs) if inputs[1:] else inputs[0]
    entry = chain(key, ": ", called(names.core(function.name), *inputs))
    return bracketed("{", [chain(entry, *loops)], "}")
