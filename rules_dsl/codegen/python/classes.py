"""An engine's classes: an enum for each set, and a named tuple for each row and result."""

from collections.abc import Container

from rules_dsl.codegen.layout import Doc, bracketed, chain
from rules_dsl.codegen.python.literals import (
    annotation,
    called,
    early_annotation,
    literal,
    tuple_of,
)
from rules_dsl.codegen.python.names import Names, Scope
from rules_dsl.codegen.python.text import comment, string
from rules_dsl.codegen.python.writer import PythonWriter
from rules_dsl.lower.plan import Enumeration
from rules_dsl.model.types import Answer, unit_of
from rules_dsl.model.writing import unit_words

_TUPLE_METHODS = frozenset({"count", "index"})


def write_enum(out: PythonWriter, names: Names, enum: Enumeration, defined: Container[str]) -> None:
    name = enum.type.name
    scope = Scope.of_class(names, name)
    base = Scope(names).provided("_Ladder" if enum.type.ordered else "_Choice")
    out.apart()
    with out.block(f"class {names.classes[name]}({base}):"):
        out.docstring(enum.about)
        out.apart()
        for identifier, member in zip(names.members[name], enum.members, strict=True):
            out.add(f"{identifier} = {string(member.name)}")
        for place, column in enumerate(enum.columns):
            out.apart()
            out.add(f"@{scope.provided('cached_property')}")
            returns = early_annotation(scope, column.type, defined)
            with out.block(f"def {names.fields[name][column.name]}(self) -> {returns}:"):
                if unit := unit_words(column.type):
                    out.docstring([f"{column.header}, {unit}."])
                cell = f"[{place}]" if len(enum.columns) > 1 else ""
                out.add(f"return {names.data(name, '_CELLS')}[self]{cell}")


def write_columns(out: PythonWriter, names: Names, enum: Enumeration) -> None:
    """The cells that the enum's properties read."""
    scope, columns = Scope(names), enum.columns
    types = [annotation(scope, column.type) for column in columns]
    row_type = bracketed(f"{scope.provided('tuple')}[", types, "]") if types[1:] else types[0]
    type = bracketed(f"{scope.provided('dict')}[", [annotation(scope, enum.type), row_type], "]")
    out.apart()
    with out.block(f"{names.data(enum.type.name, '_CELLS')}: ", type, " = {"):
        if columns[1:]:
            out.remark("Columns: " + ", ".join(column.header for column in columns))
        for member, row in zip(enum.members, enum.rows, strict=True):
            cells = [literal(scope, cell, c.type) for cell, c in zip(row, columns, strict=True)]
            value = tuple_of(cells) if cells[1:] else cells[0]
            out.item(chain(literal(scope, member, enum.type), ": ", value))
    out.add("}")


def write_answer(
    out: PythonWriter, names: Names, answer: Answer, summary: str, defined: Container[str]
) -> None:
    scope, fields = Scope.of_class(names, answer.name), names.fields[answer.name]
    own, base = names.classes[answer.name], Scope(names).provided("NamedTuple")
    has_story = names.plan.functions[answer.name].has_story
    # A named tuple has no room for more than its fields, but a subclass of one has.
    public, own = own, names.private(f"{own}Outputs", "outputs") if has_story else own
    head: Doc = f"class {own}({base}):"
    # In a class body, mypy would take such a field for a wrong override of the tuple's method.
    if hides_a_method := not _TUPLE_METHODS.isdisjoint(fields.values()):
        pairs = [
            tuple_of([string(fields[name]), early_annotation(Scope(names), type, defined)])
            for name, type in answer.fields.items()
        ]
        head = chain(f"class {own}(", called(base, string(own), bracketed("[", pairs, "]")), "):")
    out.apart()
    with out.block(head):
        out.docstring([summary])
        out.apart()
        if hides_a_method:
            out.add("__slots__ = ()")
        for name, type in answer.fields.items():
            unit = unit_words(type)
            line = f"{fields[name]}: {early_annotation(scope, type, defined)}"
            if not hides_a_method:
                out.add(f"{line}  {comment(unit)}" if unit else line)
            elif unit:
                out.add(comment(f"{fields[name]}: {unit}"))
        out.apart()
        returns = "{}[{}, {}]".format(*map(scope.provided, ("dict", "str", "Any")))
        with out.block(f"def as_dict(self) -> {returns}:"):
            out.docstring(["Every part by its name in the rules, ready for JSON."])
            renamed = [f"{string(f)}: {string(name)}" for name, f in fields.items() if f != name]
            more: list[Doc] = [bracketed("{", renamed, "}")] if renamed else []
            out.add("return ", called(scope.provided("_as_dict"), "self", *more))
        out.apart()
        method = "as_text"
        while method in fields.values():
            method += "_"
        returns = "{}[{}, {}]".format(*map(scope.provided, ("dict", "str", "str")))
        with out.block(f"def {method}(self) -> {returns}:"):
            out.docstring(["Every part by its name in the rules, as the sheets print it."])
            units = [
                f"{string(n)}: {string(u)}" for n, t in answer.fields.items() if (u := unit_of(t))
            ]
            given = "self", bracketed("{", units, "}"), *more
            out.add("return ", called(scope.provided("_as_text"), *given))
    if has_story:
        out.apart()
        with out.block(f"class {public}({own}):"):
            out.docstring([f"{summary} Its `story` is a list of lines, and no output."])
            out.apart()
            lines = "{}[{}]".format(*map(Scope(names).provided, ("Sequence", "str")))
            out.add(f"story: {lines} = ()  # only the result that a call returns has any")
