"""A record's frozen class, its presets, and the function that checks its columns."""

from collections.abc import Container

from rules_dsl.codegen.layout import Doc, bracketed, chain
from rules_dsl.codegen.python.expressions import Printer
from rules_dsl.codegen.python.inputs import write_checks
from rules_dsl.codegen.python.literals import (
    annotation,
    called,
    early_annotation,
    new_record,
    tuple_of,
)
from rules_dsl.codegen.python.names import Names, Scope
from rules_dsl.codegen.python.text import comment, string
from rules_dsl.codegen.python.writer import PythonWriter
from rules_dsl.lower.plan import Structure
from rules_dsl.model.types import TEXT, Maybe, unit_of
from rules_dsl.model.writing import unit_words


def write_record(
    out: PythonWriter, names: Names, structure: Structure, defined: Container[str]
) -> None:
    record, module = structure.type, Scope(names)
    scope, fields = Scope.of_class(names, record.name), names.fields[record.name]
    out.apart()
    out.add(f"@{module.provided('dataclass')}(frozen=True)")
    with out.block(f"class {names.classes[record.name]}({module.provided('_Record')}):"):
        out.docstring(structure.about)
        out.apart()
        out.add(f"{fields[record.name]}: {annotation(scope, Maybe(TEXT))}  # the preset")
        for name, type in record.fields.items():
            unit = unit_words(type)
            line = f"{fields[name]}: {early_annotation(scope, type, defined)}"
            out.add(f"{line}  {comment(unit)}" if unit else line)
        out.apart()
        for preset in names.presets[record.name].values():
            out.add(f"{preset}: {scope.provided('ClassVar')}[{scope.provided('Self')}]")
        out.apart()
        columns = [(n, record.headers[n], unit_of(type)) for n, type in record.fields.items()]
        described = [tuple_of([*map(string, each)]) for each in [(record.name, "", ""), *columns]]
        out.add("_columns = ", bracketed("(", described, ")"))
    out.apart()
    for preset, identifier in names.presets[record.name].items():
        out.add(
            f"{names.classes[record.name]}.{identifier} = ",
            new_record(module, record.preset(preset)),
        )


def maker_of(names: Names, structure: Structure, constants: dict[str, Doc]) -> PythonWriter:
    record, out, module = structure.type, PythonWriter(), Scope(names)
    scope = Scope(names, [record.name, *record.fields])
    anything, (preset, *cells) = module.provided("Any"), scope.locals.values()
    takes: list[Doc] = [f"{preset}: {annotation(module, Maybe(TEXT))} = None"]
    for cell, column in zip(cells, structure.columns, strict=True):
        takes.append(chain(f"{cell}: {anything} = ", "None" if column.default else "..."))
    signature = called(names.maker(record.name), *takes)
    with out.block("def ", signature, f" -> {annotation(module, record)}:"):
        write_checks(out, Printer(scope, constants), structure.columns)
        out.add("return ", called(annotation(scope, record), preset, *cells))
    return out
