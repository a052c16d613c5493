"""Prints the data of a lookup: a dict, or rows that the runtime indexes."""

from collections.abc import Callable, Sequence
from typing import Any

from rules_dsl.codegen.layout import Doc, bracketed, chain
from rules_dsl.codegen.python.expressions import Printer
from rules_dsl.codegen.python.literals import annotation, called, literal, tuple_of
from rules_dsl.codegen.python.names import Scope
from rules_dsl.codegen.python.writer import PythonWriter
from rules_dsl.lower.operations import Expr, Literal, Primitive, Variable, operands_of
from rules_dsl.lower.plan import ByRegion, ByStart, ByValue, Lookup
from rules_dsl.model.types import Answer

# Gives the code that finds an answer, from that of the keys.
_Finding = Callable[[Sequence[Doc]], Doc]


class LookupPrinter:
    """`printer` is that of the function whose lookup this is."""

    def __init__(self, out: PythonWriter, printer: Printer, lookup: Lookup) -> None:
        self.out, self.printer, self.lookup = out, printer, lookup
        self.names, self.module = printer.names, Scope(printer.names)
        self.name = self.names.data(lookup.name.removesuffix(" row"), "_ROWS")
        self.answer_type = annotation(self.module, lookup.type)
        if lookup.takes:
            takes = ", ".join(annotation(self.module, given.type) for given in lookup.takes)
            self.answer_type = f"{self.module.provided('Callable')}[[{takes}], {self.answer_type}]"

    def write(self) -> None:
        self.out.apart()
        match rows := self.lookup.rows:
            case ByValue():
                find = self._by_value(rows)
            case ByStart():
                find = self._by_start(rows)
            case ByRegion():
                find = self._by_region(rows)
        keys = len(self.lookup.keys)

        def reading(operands: Sequence[Doc]) -> Doc:
            found = find(operands[:keys])
            return bracketed(chain(found, "("), operands[keys:], ")") if operands[keys:] else found

        self.names.readings[self.lookup.name] = reading

    def _indexed(self, keys: Sequence[Doc]) -> Doc:
        return bracketed(f"{self.name}[", keys, "]")

    def _by_value(self, rows: ByValue) -> _Finding:
        out, module, keys = self.out, self.module, self.lookup.keys

        def one(parts: Sequence[Doc]) -> Doc:
            return tuple_of(parts) if parts[1:] else parts[0]

        key_type = ", ".join(annotation(module, key.type) for key in keys)
        key_type = f"{module.provided('tuple')}[{key_type}]" if keys[1:] else key_type
        type = bracketed(f"{module.provided('dict')}[", [key_type, self.answer_type], "]")
        with out.block(f"{self.name}: ", type, " = {"):
            self._legend()
            for values, answer in rows.entries:
                docs = [
                    literal(module, value, key.type)
                    for value, key in zip(values, keys, strict=True)
                ]
                out.item(chain(one(docs), ": ", self._answer(answer)))
        out.add("}")
        if rows.otherwise is None:
            return self._indexed
        rest = self.names.data(self.lookup.name, "_OTHERWISE")
        out.add(f"{rest}: {self.answer_type} = ", self._answer(rows.otherwise, alone=True))
        return lambda given: called(f"{self.name}.get", one(given), rest)

    def _by_start(self, rows: ByStart) -> _Finding:
        out, module, (key,) = self.out, self.module, self.lookup.keys
        bands = module.provided("_ManyBands" if rows.is_dense else "_Bands")
        with out.block(f"{self.name}: {bands}[{self.answer_type}] = {bands}("):
            self._legend()
            for place, (part, answer, text) in enumerate(rows.rows):
                doc = self._answer(answer)
                doc = tuple_of([literal(module, part.low, key.type), doc]) if place else doc
                out.item(doc, f"for {text or 'the rest'}")
            past = [part.low for part, _, _ in rows.rows[1:] if part.excludes_low]
            if past:
                out.item(
                    chain("just_past=", tuple_of([literal(module, low, key.type) for low in past]))
                )
        out.add(")")
        return self._indexed

    def _by_region(self, rows: ByRegion) -> _Finding:
        out, module = self.out, self.module
        kind = "{}[{}[{}, ".format(*map(module.provided, ("list", "tuple", "Any")))
        with out.block(f"{self.name}: {kind}{self.answer_type}]] = ["):
            self._legend()
            for cells, answer in rows.rows:
                keys = tuple_of(list(map(self._cell, self.lookup.keys, cells)))
                out.item(tuple_of([keys, self._answer(answer)]))
            if rows.otherwise:
                out.item(tuple_of(["...", self._answer(rows.otherwise)]), "otherwise")
        out.add("]")
        index = self.names.data(self.lookup.name, "_INDEX")
        self.names.last[index] = f"{module.provided('_Table')}({self.name})"
        return lambda given: bracketed(
            f"{index}[", given if given[1:] else [chain(given[0], ",")], "]"
        )

    def _cell(self, key: Variable, values: list[Any] | None) -> Doc:
        if values is None:
            return "..."
        docs = [literal(self.module, value, key.type) for value in values]
        return docs[0] if len(docs) == 1 else bracketed("[", docs, "]")

    def _legend(self) -> None:
        if isinstance(answer := self.lookup.type, Answer):
            keys = ", ".join(self.printer.scope.locals[key.name] for key in self.lookup.keys)
            self.out.remark(f"By {keys}: {', '.join(self.names.fields[answer.name].values())}")

    def _answer(self, answer: Expr, alone: bool = False) -> Doc:
        takes = self.lookup.takes
        scope = self.printer.scope if takes else self.module

        def cell(value: Expr, alone: bool = False) -> Doc:
            if isinstance(value, Literal) and not value.name:
                return literal(scope, value.value, value.type)
            return self.printer.alone(value) if alone else self.printer.doc(value)

        if cells := operands_of(answer, Primitive.ANSWER):
            doc = called(annotation(scope, answer.type), *map(cell, cells))
        else:
            doc = cell(answer, alone)
        arguments = ", ".join(scope.locals[given.name] for given in takes)
        return chain(f"lambda {arguments}: ", doc) if takes else doc
