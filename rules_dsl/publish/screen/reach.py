"""Cuts a ruleset down to what some of its rules need, so that their script reveals no more."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules_dsl.basics.graphs import reachable
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Call, Field, Pick, ValueRef, walk
from rules_dsl.model.ruleset import Declaration, NamedSet, Ruleset, Table
from rules_dsl.model.types import Type, class_in

# The name of a declaration and, where it is one column of a set that is needed, that column's.
_Need = tuple[str, str]


def reached_by(rules: Sequence[model.Rule], ruleset: Ruleset) -> Ruleset:
    """A set keeps only the columns that are read. A table or a record is kept whole, if used."""

    def needs_of(need: _Need) -> Iterator[_Need]:
        name, column = need
        item = ruleset.by_name.get(name)
        if item and not column:
            yield from _needs(item)
        elif isinstance(item, NamedSet):
            yield from _classes([each.type for each in item.columns if each.name == column])

    needed = reachable([(rule.head.name, "") for rule in rules], needs_of)

    def cut(item: Declaration) -> Declaration:
        if not isinstance(item, NamedSet):
            return item
        read = tuple(each for each in item.columns if (item.head.name, each.name) in needed)
        return replace(item, columns=read, cells={c.name: item.cells[c.name] for c in read})

    names = {name for name, column in needed if not column}
    kept = (d for d in ruleset.declarations if d.head.name in names or isinstance(d, model.Measure))
    return replace(ruleset, declarations=tuple(map(cut, kept)))


def _needs(item: Declaration) -> Iterator[_Need]:
    table = item.rows if isinstance(item, model.RandomTable) else item
    columns = table.columns if isinstance(table, Table | model.RecordTable) else ()
    types = [each.type for each in model.inputs_of(item)] + [each.type for each in columns]
    if faces := model.faces_of(item):
        types.append(faces.item)
    exprs = model.formulas_of(item)
    if isinstance(table, Table):
        exprs += [cell for row in table.lookup.all_rows() for cell in row.cells]
    for part in (part for expr in exprs for part in walk(expr)):
        types.append(part.type)
        if isinstance(part, Call | Pick | ValueRef):
            yield part.name, ""
        elif isinstance(part, Field) and (owner := class_in(part.base.type)):
            yield owner, part.name
    yield from _classes(types)


def _classes(types: list[Type]) -> Iterator[_Need]:
    return ((name, "") for name in map(class_in, types) if name)
