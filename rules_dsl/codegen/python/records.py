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
from rules_dsl.codegen.python.writer import PythonPage
from rules_dsl.lower.plan import Structure
from rules_dsl.model.types import TEXT, Maybe, unit_of
from rules_dsl.model.writing import unit_words


def write_record(
    page: PythonPage, names: Names, structure: Structure, defined: Container[str]
) -> None:
    record, module = structure.type, Scope(names)
    scope, fields = Scope.of_class(names, record.name), names.fields[record.name]
    page.apart()
    page.add(f"@{module.provided('dataclass')}(frozen=True)")
    with page.block(f"class {names.classes[record.name]}({module.provided('_Record')}):"):
        page.docstring(structure.about)
        page.apart()
        page.add(f"{fields[record.name]}: {annotation(scope, Maybe(TEXT))}  # the preset")
        for name, type in record.fields.items():
            unit = unit_words(type)
            line = f"{fields[name]}: {early_annotation(scope, type, defined)}"
            page.add(f"{line}  {comment(unit)}" if unit else line)
        page.apart()
        for preset in names.presets[record.name].values():
            page.add(f"{preset}: {scope.provided('ClassVar')}[{scope.provided('Self')}]")
        page.apart()
        columns = [(n, record.headers[n], unit_of(type)) for n, type in record.fields.items()]
        described = [tuple_of([*map(string, each)]) for each in [(record.name, "", ""), *columns]]
        page.add("_columns = ", bracketed("(", described, ")"))
    page.apart()
    for preset, identifier in names.presets[record.name].items():
        page.add(
            f"{names.classes[record.name]}.{identifier} = ",
            new_record(module, record.preset(preset)),
        )


def maker_of(names: Names, structure: Structure, constants: dict[str, Doc]) -> PythonPage:
    record, page, module = structure.type, PythonPage(), Scope(names)
    scope = Scope(names, [record.name, *record.fields])
    anything, (preset, *cells) = module.provided("Any"), scope.locals.values()
    takes: list[Doc] = [f"{preset}: {annotation(module, Maybe(TEXT))} = None"]
    for cell, column in zip(cells, structure.columns, strict=True):
        takes.append(chain(f"{cell}: {anything} = ", "None" if column.default else "..."))
    signature = called(names.maker(record.name), *takes)
    with page.block("def ", signature, f" -> {annotation(module, record)}:"):
        write_checks(page, Printer(scope, constants), structure.columns)
        page.add("return ", called(annotation(scope, record), preset, *cells))
    return page
