"""Queries on the cells of sets, records and tables."""

from collections.abc import Sequence
from typing import Any

from rules_dsl.model.expressions import Const
from rules_dsl.model.ruleset import Declaration, NamedSet, RecordTable, Table


def neighbour(bands: NamedSet, row: int, is_above: bool) -> int | None:
    """The step of bands that holds the values just above this one's, or just below."""
    assert bands.lookup
    parts = [(n, p) for n, each in enumerate(bands.lookup.all_rows()) for p in each.keys[0].ranges]
    parts.sort(key=lambda pair: () if pair[1].low is None else (pair[1].low, pair[1].excludes_low))
    order = [number for number, _ in (parts[::-1] if is_above else parts)]
    return order[place - 1] if (place := order.index(row)) else None


def column_of(item: Declaration, name: str) -> Sequence[Any]:
    """The constant cells in one column of a set, a record or a table."""
    if isinstance(item, NamedSet):
        return item.cells[name]
    if isinstance(item, RecordTable):
        return [item.type.preset(preset).by_column[name] for preset in item.type.presets]
    assert isinstance(item, Table)
    place = [column.name for column in item.columns].index(name)
    cells = (row.cells[place] for row in item.lookup.all_rows())
    return [cell.value for cell in cells if isinstance(cell, Const)]
