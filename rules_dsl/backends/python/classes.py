"""An engine's classes: an enum for each set, and a named tuple for each row and result."""

from collections.abc import Container

from rules_dsl.backends.python.inputs import unit_words
from rules_dsl.backends.python.layout import Lines
from rules_dsl.backends.python.literals import annotation, early_annotation, literal, tuple_of
from rules_dsl.backends.python.names import Names, Scope
from rules_dsl.backends.python.text import comment, sentence, string
from rules_dsl.model.ruleset import Heading, NamedSet
from rules_dsl.model.types import Record
from rules_dsl.model.writing import title_of

_TUPLE_METHODS = ("count", "index")


def described(head: Heading) -> list[str]:
    """The paragraphs of a declaration's docstring."""
    return [sentence(title_of(head)), *(note.text for note in head.notes)]


def write_enum(out: Lines, names: Names, named_set: NamedSet, defined: Container[str]) -> None:
    name = named_set.head.name
    scope = Scope.of_class(names, name)
    base = Scope(names).provided("_Ladder" if named_set.type.ordered else "_Choice")
    out.gap()
    with out.block(f"class {names.classes[name]}({base})"):
        out.docstring(described(named_set.head))
        out.gap()
        for identifier, member in zip(names.members[name], named_set.members, strict=True):
            out.add(f"{identifier} = {string(member.name)}")
        for place, column in enumerate(named_set.columns):
            out.gap()
            out.add(f"@{scope.provided('cached_property')}")
            returns = early_annotation(scope, column.type, defined)
            with out.block(f"def {names.fields[name][column.name]}(self) -> {returns}"):
                if unit := unit_words(column.type):
                    out.docstring([f"{column.header}, {unit}."])
                cell = f"[{place}]" if len(named_set.columns) > 1 else ""
                out.add(f"return {names.data(name)}[self]{cell}")


def write_columns(out: Lines, names: Names, named_set: NamedSet) -> None:
    """The cells that the enum's properties read."""
    scope, columns = Scope(names), named_set.columns
    row_type = ", ".join(annotation(scope, column.type) for column in columns)
    row_type = f"{scope.provided('tuple')}[{row_type}]" if len(columns) > 1 else row_type
    type = f"{scope.provided('dict')}[{annotation(scope, named_set.type)}, {row_type}]"
    out.gap()
    with out.block(f"{names.data(named_set.head.name)}: ", type, " = {"):
        if len(columns) > 1:
            out.remark("Columns: " + ", ".join(column.header for column in columns))
        for member in named_set.members:
            cells = [literal(scope, named_set.cells[c.name][member.rank], c.type) for c in columns]
            row = tuple_of(cells) if len(cells) > 1 else cells[0]
            out.item(f"{literal(scope, member, named_set.type)}: {row}")
    out.add("}")


def write_record(
    out: Lines, names: Names, record: Record, summary: str, defined: Container[str]
) -> None:
    scope, fields = Scope.of_class(names, record.name), names.fields[record.name]
    out.gap()
    with out.block(f"class {names.classes[record.name]}({Scope(names).provided('NamedTuple')})"):
        out.docstring([summary])
        out.gap()
        for name, type in record.fields.items():
            remarks = ["type: ignore[assignment]"] * (name in _TUPLE_METHODS) + [unit_words(type)]
            line = f"{fields[name]}: {early_annotation(scope, type, defined)}"
            out.add("  ".join([line, *(comment(remark) for remark in remarks if remark)]))
        out.gap()
        returns = "{}[{}, {}]".format(*map(scope.provided, ("dict", "str", "Any")))
        with out.block(f"def as_dict(self) -> {returns}"):
            out.docstring(["Every part by its name in the rules, ready for JSON."])
            renamed = [f"{string(f)}: {string(name)}" for name, f in fields.items() if f != name]
            arguments = "self" + (f", {{{', '.join(renamed)}}}" if renamed else "")
            out.add("return ", f"{scope.provided('_as_dict')}({arguments})")
