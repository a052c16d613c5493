"""What differs between two versions of a table or of a named set."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from rules_dsl.diff.facts import Difference, Fact, compared, key_meaning, meaning, value_meaning
from rules_dsl.model.expressions import Const
from rules_dsl.model.ruleset import (
    Column,
    Handout,
    Input,
    NamedSet,
    PrintedCell,
    RecordTable,
    Ruleset,
    Table,
)
from rules_dsl.model.types import item_of, spelling, strip_optional
from rules_dsl.model.writing import write_const, write_range
from rules_dsl.prose import phrase
from rules_dsl.runtime import Range

_Cells = tuple[PrintedCell, ...]


class _Answer(NamedTuple):
    """A row, or one cell of a grid. `keys` are the printed cells that pick it."""

    label: str
    keys: _Cells
    cells: dict[str, Fact]

    @property
    def text(self) -> str:
        return " | ".join(fact.text for fact in self.cells.values())

    @property
    def meaning(self) -> Hashable:
        return frozenset((name, fact.meaning) for name, fact in self.cells.items())

    def as_added(self, place: str) -> Difference:
        cells = (spot for fact in self.cells.values() for spot in fact.spots)
        return Difference(place, None, self.text, (*self.keys, *cells))

    def as_removed(self, place: str) -> Difference:
        return Difference(place, self.text, None, remark=f"“{self.label}” is no longer listed.")


def rows_compared(before: Table, after: Table, old: Ruleset, new: Ruleset) -> Iterator[Difference]:
    old_rows, new_rows = _rows(before, old), _rows(after, new)
    for keys, row in new_rows.items():
        if keys in old_rows:
            yield from _cells_compared(old_rows[keys], row, before.columns, len(row.cells) > 1)
    # A removed row and an added one with the same answer are one row whose keys changed.
    gone: dict[Hashable, list[_Answer]] = {}
    for row in (row for keys, row in reversed(old_rows.items()) if keys not in new_rows):
        gone.setdefault(row.meaning, []).append(row)
    for row in (row for keys, row in new_rows.items() if keys not in old_rows):
        added = row.as_added(f"row {row.label}")
        if gone.get(row.meaning):
            was = gone[row.meaning].pop().label
            yield Difference(f"the row for {row.text}", was, row.label, row.keys or added.spots)
        else:
            yield added
    for rows in reversed(gone.values()):
        yield from (row.as_removed(f"row {row.label}") for row in rows)


def sets_compared(before: NamedSet, after: NamedSet) -> Iterator[Difference]:
    if before.kind != after.kind:
        yield Difference("kind", before.kind, after.kind)
    old, new = members_of(before), members_of(after)
    yield from _members_compared(old, new, before.columns)
    if after.type.ordered and is_reordered(list(old), list(new)):
        remark = f"The order was {' → '.join(old)}."
        yield Difference("order of steps", ", ".join(old), ", ".join(new), remark=remark)
    if before.lookup and after.lookup:
        was, now = _covered(before.lookup.keys[0]), _covered(after.lookup.keys[0])
        if was.meaning != now.meaning:
            remark = f"It covers {now.text} instead of {was.text}."
            yield Difference("covers", was.text, now.text, remark=remark)


def records_compared(before: RecordTable, after: RecordTable) -> Iterator[Difference]:
    yield from _members_compared(members_of(before), members_of(after), before.columns)
    yield from compared(_column_types(before), _column_types(after))


def handouts_compared(before: Handout, after: Handout) -> Iterator[Difference]:
    """A handout has no keys, so its rows are matched as the lines of a text are."""
    was, now = (" | ".join(side.printed.headers) for side in (before, after))
    if was != now:
        yield Difference("headers", was, now)
    old, new = ([tuple(c.text for c in row) for row in h.printed.rows] for h in (before, after))
    for _, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        for gone, come in zip_longest(range(old_start, old_end), range(start, end)):
            if come is None:
                yield Difference(f"old row {gone + 1}", " | ".join(old[gone]), None)
                continue
            place, text, row = f"row {come + 1}", " | ".join(new[come]), after.printed.rows[come]
            if gone is None:
                yield Difference(place, None, text, row)
            elif old[gone] != new[come]:
                cells = zip_longest(row, old[gone][: len(row)])
                spots = tuple(cell for cell, earlier in cells if cell.text != earlier)
                yield Difference(place, " | ".join(old[gone]), text, spots)


def _column_types(record: RecordTable) -> dict[str, Fact]:
    stated = {c.name: c.domain.text if c.domain else spelling(c.type) for c in record.columns}
    return {f"column {name}": Fact(text, text) for name, text in stated.items()}


def _members_compared(
    old: dict[str, _Answer], new: dict[str, _Answer], old_columns: Sequence[Column]
) -> Iterator[Difference]:
    for name in {**new, **old}:
        if name not in old:
            yield new[name].as_added(name)
        elif name not in new:
            yield old[name].as_removed(name)
        else:
            yield from _cells_compared(old[name], new[name], old_columns, names_columns=True)


def is_reordered(old: Sequence[str], new: Sequence[str]) -> bool:
    shared = set(old) & set(new)
    return [name for name in old if name in shared] != [name for name in new if name in shared]


def _covered(key: Input) -> Fact:
    if key.domain is None:
        return Fact(None, "anything")
    return Fact(value_meaning(key.domain.ranges), key.domain.text)


def _cells_compared(
    old: _Answer, new: _Answer, old_columns: Sequence[Column], names_columns: bool
) -> Iterator[Difference]:
    for found in compared(old.cells, new.cells):
        if found.new is None:
            for column in (column for column in old_columns if column.name == found.place):
                found = found._replace(remark=f"The column “{column.header}” is gone.")
        yield found._replace(place=f"{new.label}, {found.place}" if names_columns else new.label)


def members_of(item: NamedSet | RecordTable) -> dict[str, _Answer]:
    if isinstance(item, RecordTable):
        rows = item.type.presets
    else:
        rows = {m.name: tuple(cells[m.rank] for cells in item.cells.values()) for m in item.members}
    members = {}
    for (name, row), printed in zip(rows.items(), item.printed.rows, strict=True):
        cells = {
            c.name: Fact(
                meaning(Const(value, strip_optional(c.type))),
                cell.text,
                (cell,),
                _in_full(value, c),
            )
            for c, value, cell in zip(item.columns, row, printed[1:], strict=True)
        }
        members[name] = _Answer(name, printed[:1], cells)
    return members


def _in_full(value: Any, column: Column) -> str:
    return write_range(value, item_of(column.type)) if isinstance(value, Range) else ""


def _rows(table: Table, ruleset: Ruleset) -> dict[Hashable, _Answer]:
    lookup, inputs = table.lookup, [key.name for key in table.lookup.keys]
    names = [column.name for column in table.columns] if table.columns[1:] else [""]
    answers: dict[Hashable, _Answer] = {}
    for row, (keys, printed) in zip(lookup.all_rows(), _printed_cells(table), strict=True):
        cells = {}
        for name, value, cell in zip(names, row.cells, printed, strict=True):
            text = write_const(value) if isinstance(value, Const) else phrase(value, ruleset)
            cells[name] = Fact(meaning(value), text, (cell,))
        if row is lookup.otherwise:
            answers["otherwise"] = _Answer("otherwise", keys, cells)
        else:
            label = " | ".join(key.text for key in row.keys)
            matched = zip(inputs, map(key_meaning, row.keys), strict=False)
            answers[frozenset(matched)] = _Answer(label, keys, cells)
    return answers


def _printed_cells(table: Table) -> Iterator[tuple[_Cells, _Cells]]:
    """The key cells and the value cells of each answer. A grid's answers have no key cells."""
    printed = table.printed
    for row in printed.rows:
        values = tuple(cell for number, cell in enumerate(row) if number not in printed.keys)
        if printed.is_grid:
            yield from (((), (cell,)) for cell in values)
        else:
            yield tuple(row[number] for number in printed.keys), values
