"""Applies an `amend` to the table of a base's declaration."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rules_dsl.basics.diagnostics import Abandon, Problems, did_you_mean, listing
from rules_dsl.check.tables import is_grid, is_otherwise, key_columns
from rules_dsl.runtime import member_key
from rules_dsl.syntax import cells, tree


def amended(
    base: tree.Declaration, change: tree.Declaration, problems: Problems
) -> tree.Declaration:
    assert change.table and change.name
    if base.table is None:
        message = f"`{change.name.text}` is a `{base.kind}`, which has no rows to amend"
        hint = f"Write the whole of it again, after `replace {base.kind}`."
        raise problems.report("house-rule", change.name.span, message, hint)
    keys = _keys(base)
    places = _places(base, change.table.headers, keys, problems)
    rows = list(base.table.rows)
    index = {_identity([row[key] for key in keys]): number for number, row in enumerate(rows)}
    added, seen = [], set()
    for row in change.table.rows:
        with suppress(Abandon):
            given = dict(zip(places, row, strict=True))
            identity = _identity([given[key] for key in keys])
            is_new = row[0].text.startswith("new ") and identity not in index
            if is_new:
                given[places[0]] = _without_new(row[0])
                identity = _identity([given[key] for key in keys])
            _check_row(base, row[0], is_new, identity in index, identity in seen, problems)
            seen.add(identity)
            if is_new:
                blank = tree.Cell(row[0].span, "")
                added.append(tuple(given.get(n, blank) for n in range(len(rows[0]))))
            else:
                old = rows[index[identity]]
                changes = {n: cell for n, cell in given.items() if n not in keys and cell.text}
                rows[index[identity]] = tuple(changes.get(n, cell) for n, cell in enumerate(old))
    at = len(rows) - is_otherwise([rows[-1][key] for key in keys])
    table = tree.PipeTable(base.table.headers, (*rows[:at], *added, *rows[at:]))
    return replace(base, table=table, notes=base.notes + change.notes)


def _keys(node: tree.Declaration) -> list[int]:
    assert node.table
    return (
        list(key_columns(node)) or [0] if node.kind == "table" and not is_grid(node.table) else [0]
    )


def _identity(key_cells: Sequence[tree.Cell | tree.Header]) -> tuple[object, ...]:
    """Key cells apart from their spelling, so that `1-5` finds the row `01–05`."""

    def one(text: str) -> object:
        value = cells.literal(text)
        if isinstance(value, tree.Amount):
            return value.value, value.unit
        if value is None and (bounds := cells.numeric_range(text)):
            return tuple(end and one(end) for end in bounds[:2]), bounds[2:4]
        return member_key(text) if value is None else value

    texts = [cells.plain(cell.text) for cell in key_cells]
    if "otherwise" in map(str.lower, texts):
        return ("otherwise",)
    return tuple(frozenset(map(one, cells.list_items(text))) for text in texts)


def _places(
    base: tree.Declaration, headers: Sequence[tree.Header], keys: list[int], problems: Problems
) -> list[int]:
    """Which of the base's columns each of the amendment's stands for."""
    assert base.table and base.name
    known, name = base.table.headers, base.name.text
    grid = is_grid(base.table)
    index = {_identity([h]) if grid else h.name: number for number, h in enumerate(known)}
    places: list[int] = []
    for header in headers:
        place = index.get(_identity([header]) if grid else header.name)
        if place is None and not places and keys == [0]:
            place = 0
        if place is None:
            texts = [h.text for h in known]
            hint = did_you_mean(
                header.text, texts, f"It has {listing(texts)}. A new column needs `replace`."
            )
            raise problems.report(
                "unknown-name", header.span, f"`{name}` has no column `{header.text}`", hint
            )
        if header.type and _stated(header) != _stated(known[place]):
            message = f"`amend` cannot change the type of `{header.text}`"
            hint = f"Write the whole of it again, after `replace {base.kind} {name}`."
            raise problems.report("house-rule", header.span, message, hint)
        if place in places:
            raise problems.report(
                "duplicate", header.span, f"`{header.text}` is here twice", "Remove one."
            )
        places.append(place)
    if missing := [f"`{known[key].text}`" for key in keys if key not in places]:
        message = f"without {listing(missing)}, it is unclear which rows of `{name}` change"
        raise problems.report("house-rule", headers[0].span, message, "Add each key column.")
    return places


def _stated(header: tree.Header) -> list[str]:
    return header.type.span.text.split() if header.type else []


def _without_new(cell: tree.Cell) -> tree.Cell:
    text = cell.text.removeprefix("new").lstrip()
    return tree.Cell(cell.span._replace(start=cell.span.start + len(cell.text) - len(text)), text)


def _check_row(
    base: tree.Declaration,
    cell: tree.Cell,
    is_new: bool,
    exists: bool,
    seen: bool,
    problems: Problems,
) -> None:
    assert base.name and base.table
    name = base.name.text
    if seen:
        raise problems.report(
            "duplicate", cell.span, "this row is amended twice", "Put both changes in one row."
        )
    if is_new and exists:
        raise problems.report(
            "duplicate", cell.span, f"`{name}` already has this row", "Remove `new` to change it."
        )
    if is_new and base.kind in ("ladder", "bands"):
        message = f"a new step needs its place in the order of `{name}`"
        raise problems.report(
            "house-rule",
            cell.span,
            message,
            f"Write all the steps again, after `replace {base.kind} {name}`.",
        )
    if not is_new and not exists:
        hint = f"Spell its keys as the base does. To add a row, start it with `new {cell.text}`."
        if cell.text.startswith("New "):
            hint = f"To add a row, write `new` in lower case: `new {cell.text[4:]}`."
        elif len(_keys(base)) == 1 and not cells.must_be_literal(cell.text):
            hint = did_you_mean(cell.text, (row[0].text for row in base.table.rows), hint)
        raise problems.report("unknown-name", cell.span, f"`{name}` has no such row", hint)
