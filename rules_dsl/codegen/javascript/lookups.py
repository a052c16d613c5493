"""Prints the rows of a lookup, for one of the runtime's three classes that find an answer."""

from collections.abc import Sequence
from typing import Any

from rules_dsl.codegen.javascript.expressions import Printer
from rules_dsl.codegen.javascript.literals import literal, object_of
from rules_dsl.codegen.javascript.writer import JavaScriptWriter, array
from rules_dsl.codegen.layout import Doc, chain
from rules_dsl.lower.operations import Expr, Literal, Primitive, Variable, operands_of
from rules_dsl.lower.plan import ByRegion, ByStart, ByValue, Lookup
from rules_dsl.model.types import Answer, strip_optional


class LookupPrinter:
    """`printer` is that of the function whose lookup this is."""

    def __init__(self, out: JavaScriptWriter, printer: Printer, lookup: Lookup) -> None:
        self.out, self.printer, self.names, self.lookup = out, printer, printer.names, lookup

    def write(self) -> None:
        keys = self.lookup.keys
        match rows := self.lookup.rows:
            case ByValue():
                lines = [
                    (self._row(list(map(self._value, keys, values)), answer), "")
                    for values, answer in rows.entries
                ]
                self._write("_Rows", lines, rows.otherwise)
            case ByStart():
                lines = []
                for part, answer, text in rows.rows:
                    past = ['"just past"'] if part.excludes_low else []
                    row = self._row([self._value(keys[0], part.low)], answer, *past)
                    lines.append((row, f"for {text or 'the rest'}"))
                self._write("_Bands", lines, None)
            case ByRegion():
                lines = [
                    (self._row(list(map(self._cell, keys, cells)), answer), "")
                    for cells, answer in rows.rows
                ]
                self._write("_Table", lines, rows.otherwise)

    def _write(self, kind: str, rows: Sequence[tuple[Doc, str]], otherwise: Expr | None) -> None:
        out, name = self.out, self.printer.rows_of(self.lookup.name)
        out.gap()
        with out.block(f"const {name} = new {self.names.provided(kind)}(["):
            out.remark(f"By {', '.join(key.name for key in self.lookup.keys)}")
            for row, remark in rows:
                out.remarked(chain(row, ","), remark)
        out.add("]", *([", ", self._answer(otherwise)] if otherwise else []), ");")

    def _row(self, keys: Sequence[Doc], answer: Expr, *more: Doc) -> Doc:
        return array([*keys, self._answer(answer), *more])

    def _value(self, key: Variable, value: Any) -> Doc:
        return literal(self.names, value, key.type)

    def _cell(self, key: Variable, values: list[Any] | None) -> Doc:
        if values is None:
            return self.names.provided("_ANY")
        docs = [self._value(key, value) for value in values]
        return docs[0] if len(docs) == 1 else array(docs)

    def _answer(self, answer: Expr) -> Doc:
        def cell(value: Expr) -> Doc:
            if isinstance(value, Literal) and not value.name:
                return literal(self.names, value.value, value.type)
            return self.printer.doc(value)

        cells, type = operands_of(answer, Primitive.ANSWER), strip_optional(answer.type)
        if cells and isinstance(type, Answer):
            doc = object_of(zip(type.fields, map(cell, cells), strict=True))
        else:
            doc = cell(answer)
        if not self.lookup.takes:
            return doc
        takes = ", ".join(self.printer.scope.locals[given.name] for given in self.lookup.takes)
        # After an arrow, a bare brace would open a block.
        return chain(f"({takes}) => ", chain("(", doc, ")") if isinstance(type, Answer) else doc)
