"""A die or a deck on a sheet: each face or card, with its copies and its chance."""

from fractions import Fraction

from rules_dsl.model.ruleset import Faces, NamedSet, Ruleset, Value
from rules_dsl.model.writing import runs_of, write_chance
from rules_dsl.publish.sheet.document import SheetCell, SheetColumn, SheetTable
from rules_dsl.publish.sheet.tables import turned, upright_table


def faces_table(item: NamedSet | Value, faces: Faces, ruleset: Ruleset) -> SheetTable:
    key = SheetColumn("Face" if faces.kind == "die" else "Card", is_key=True)
    chance, is_sideways = "Chance", isinstance(item, NamedSet) and item.printed.is_sideways
    if isinstance(item, NamedSet):
        is_listed = item.printed.headers[0] == item.head.name
        table, copies = upright_table(item.printed, ruleset), list(faces.copies.values())
        table = table._replace(columns=(key, *table.columns[1:])) if is_listed else table
    else:
        runs = runs_of(faces.copies)
        table = SheetTable((key,), tuple((SheetCell(name),) for name in runs))
        copies = list(runs.values())
        table = _with_column(table, SheetColumn("Copies", "right"), list(map(str, copies)))
        chance += " of each" * (len(runs) < len(faces.copies))
    total = sum(faces.copies.values())
    chances = [write_chance(Fraction(100 * number, total)) for number in copies]
    table = _with_column(table, SheetColumn(chance, "right"), chances)
    return turned(table) if is_sideways else table._replace(may_fold=True)


def _with_column(table: SheetTable, column: SheetColumn, texts: list[str]) -> SheetTable:
    rows = tuple((*row, SheetCell(text)) for row, text in zip(table.rows, texts, strict=True))
    return table._replace(columns=(*table.columns, column), rows=rows)
