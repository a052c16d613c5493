"""Applies an `amend` to the table of a base's declaration."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from rules_dsl.basics.diagnostics import Abandon, Problems, did_you_mean, listing
from rules_dsl.check.symbols.declarations import quoted_names
from rules_dsl.check.tables.lookups import is_grid, is_otherwise, key_columns
from rules_dsl.runtime import Dice, member_key
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.pipes import column_name, unbolded

_Spelling = Literal["member", "text", "value"]


def amended(base: tree.Declaration, change: tree.Amend, problems: Problems) -> tree.Tabular:
    if not isinstance(base, tree.Tabular):
        keyword = tree.keyword_of(base)
        message = f"`{change.name.text}` is a `{keyword}`, which has no rows to amend"
        hint = f"Write the whole of it again, after `replace {keyword}`."
        raise problems.report("house-rule", change.name.span, message, hint)
    keys = key_places(base)
    headers, places = _columns(base, change.table.headers, keys, problems)
    more = len(headers) - len(base.table.headers)
    rows = [(*row, *[tree.Cell(change.name.span, "")] * more) for row in base.table.rows]
    spellings = _spellings(base, keys)
    index = {_identity(row, spellings): n for n, row in enumerate(_key_cells(rows, keys))}
    ends_with_the_rest = rows and is_otherwise([rows[-1][key] for key in keys])
    is_ordered = base.kind in ("ladder", "bands")
    # The new rows, by the place of the old row that they stand in front of.
    added: dict[int, list[tree.Row]] = {}
    seen, place = set(), 0 if is_ordered else len(rows) - bool(ends_with_the_rest)
    for row in change.table.rows:
        with suppress(Abandon):
            given = dict(zip(places, row, strict=True))
            identity = _identity([_as_meant(given[key], rows, key) for key in keys], spellings)
            is_new = row[0].text.startswith("new ") and identity not in index
            if is_new:
                given[places[0]] = _without_new(row[0])
                identity = _identity([_as_meant(given[key], rows, key) for key in keys], spellings)
            if identity in seen:
                message, hint = "this row is amended twice", "Put both changes in one row."
                raise problems.report("duplicate", row[0].span, message, hint)
            _check_row(base, row[0], is_new, identity in index, problems)
            seen.add(identity)
            if is_new:
                _check_new_preset(base, given, row[0], problems)
                blank = tree.Cell(row[0].span, "")
                new = tuple(given.get(n, blank) for n in range(len(headers)))
                added.setdefault(place, []).append(new)
            else:
                old = rows[index[identity]]
                changes = {n: cell for n, cell in given.items() if n not in keys and cell.text}
                rows[index[identity]] = tuple(changes.get(n, cell) for n, cell in enumerate(old))
                place = index[identity] + 1 if is_ordered else place
    for place in sorted(added, reverse=True):
        rows[place:place] = added[place]
    table = tree.PipeTable(headers, tuple(rows))
    return replace(base, table=table, notes=base.notes + change.notes)


def key_places(node: tree.Tabular) -> list[int]:
    if isinstance(node, tree.Table) and not is_grid(node.table):
        return list(key_columns(node)) or [0]
    return [0]


def _zeros(cell: tree.Cell) -> str:
    """The text of a cell such as `00` or `000`. It is empty for any other cell."""
    text = cells.plain(cell.text)
    return text if len(text) > 1 and not text.strip("0") else ""


def _key_cells(rows: Sequence[tree.Row], keys: Sequence[int]) -> list[list[tree.Cell]]:
    """The cells that pick each row, where a `00` after 99 is spelled 100."""
    found: list[list[tree.Cell]] = []
    for row in rows:
        own = [row[key] for key in keys]
        for place, (cell, above) in enumerate(zip(own, found[-1] if found else (), strict=False)):
            if (zeros := _zeros(cell)) and cells.plain(above.text).endswith("9" * len(zeros)):
                own[place] = tree.Cell(cell.span, f"1{zeros}")
        found.append(own)
    return found


def _as_meant(cell: tree.Cell, rows: Sequence[tree.Row], key: int) -> tree.Cell:
    """The key cell of an amendment, with `00` read as the base reads it."""
    if zeros := _zeros(cell):
        for row, (meant,) in zip(rows, _key_cells(rows, [key]), strict=True):
            if cells.plain(row[key].text) == zeros:
                return meant
    return cell


def _spellings(node: tree.Tabular, keys: Sequence[int]) -> list[_Spelling]:
    """How the cells of each key column are compared."""
    if not isinstance(node, tree.Table):
        return ["value" if isinstance(node, tree.RandomTable) else "member"]
    if is_grid(node.table) and node.inputs:
        return [_spelling(node, node.inputs[0].name.text)]
    names = key_columns(node)
    return [_spelling(node, names.get(key, "")) for key in keys]


def _spelling(node: tree.Table, name: str) -> _Spelling:
    stated = next((given.type.base for given in node.inputs if given.name.text == name), None)
    return "text" if isinstance(stated, tree.Name) and stated.text == "text" else "value"


def _identity(
    key_cells: Sequence[tree.Cell | tree.Header], spellings: Sequence[_Spelling]
) -> tuple[object, ...]:
    """What identifies a row by its keys: `1-5` equals `01–05`, but text only itself."""
    if any(cells.plain(cell.text).lower() == "otherwise" for cell in key_cells):
        return ("otherwise",)
    return tuple(map(_key_meaning, (cell.text for cell in key_cells), spellings))


@lru_cache(maxsize=4096)  # a sweep amends one table again and again
def _key_meaning(typed: str, spelling: _Spelling) -> object:
    text = cells.plain(typed)
    if spelling == "text" and text.lower() != "any":
        return frozenset(cells.list_items(unbolded(typed)))
    if spelling == "member":
        return member_key(text)
    return frozenset(map(_value_of, cells.list_items(text)))


def _value_of(text: str) -> object:
    value = cells.literal(text)
    if isinstance(value, tree.Amount):
        return value.value, value.unit
    if value is None and (bounds := cells.numeric_range(text)):
        return tuple(end and _value_of(end) for end in bounds[:2]), bounds[2:4]
    return member_key(text) if value is None else value


def _columns(
    base: tree.Tabular, headers: Sequence[tree.Header], keys: list[int], problems: Problems
) -> tuple[tuple[tree.Header, ...], list[int]]:
    """All the headers after the amendment, and the index there of each of its own."""
    known, name = list(base.table.headers), base.name.text
    grid = is_grid(base.table)
    across: list[_Spelling] = ["value"]
    if isinstance(base, tree.Table) and base.inputs[1:]:
        across = [_spelling(base, base.inputs[1].name.text)]

    def key_of(header: tree.Header) -> object:
        return _identity([header], across) if grid else header.name

    index = {key_of(header): number for number, header in enumerate(known)}
    places: list[int] = []
    for header in headers:
        place = index.get(key_of(header))
        if not places and isinstance(base, tree.NamedSet) and header.name == known[0].name:
            place = 0  # a later column may have the same name
        if place is None and not places and keys == [0]:
            _check_dice_are_kept(base, header, problems)
            place = 0
        if place is None and header.text.startswith("new "):
            text = header.text.removeprefix("new").lstrip()
            at = header.span._replace(start=header.span.start + header.span.text.index(text[0], 3))
            header = replace(header, span=at, text=text, name=column_name(text))
            if (place := index.setdefault(key_of(header), len(known))) < len(known):
                message, hint = f"`{name}` already has this column", "Remove `new` to change it."
                raise problems.report("duplicate", header.span, message, hint)
            known.append(header)
        if place is None:
            raise _no_such_column(base, header, problems)
        if header.type and _stated(header) != _stated(known[place]):
            message = f"`amend` cannot change the type of `{header.text}`"
            hint = f"Write the whole of it again, after `replace {base.kind} {name}`."
            raise problems.report("house-rule", header.span, message, hint)
        if place in places:
            message = f"`{header.text}` is here twice"
            raise problems.report("duplicate", header.span, message, "Remove one.")
        if header.hidden and not known[place].hidden:
            known[place] = replace(known[place], hidden=True, other_reading=header.other_reading)
        places.append(place)
    if missing := [known[key].text for key in keys if key not in places]:
        message = f"without {quoted_names(missing)}, it is unclear which rows of `{name}` change"
        raise problems.report("house-rule", headers[0].span, message, "Add each key column.")
    return tuple(known), places


def _no_such_column(base: tree.Tabular, header: tree.Header, problems: Problems) -> Abandon:
    name, texts = base.name.text, [each.text for each in base.table.headers]
    hint = f"It has {listing(texts)}. To add a column, head it `new {header.text}`."
    hint = did_you_mean(header.text, texts, hint)
    if header.text.startswith("New "):
        hint = f"To add a column, write `new` in lower case: `new {header.text[4:]}`."
    if base.sideways and any(row[0].text == header.text for row in base.table.rows):
        hint = f"If these headers run down the side too, write `sideways amend {name}`."
    message = f"`{name}` has no column `{header.text}`"
    return problems.report("unknown-name", header.span, message, hint)


def _check_dice_are_kept(base: tree.Tabular, header: tree.Header, problems: Problems) -> None:
    dice, before = (cells.literal(cells.plain(h.text)) for h in (header, base.table.headers[0]))
    if isinstance(base, tree.RandomTable) and isinstance(dice, Dice) and dice != before:
        message = f"`amend` cannot change the dice of `{base.name.text}`"
        hint = f"Write the whole of it again, after `replace random {base.name.text}`."
        raise problems.report("house-rule", header.span, message, hint)


def _check_new_preset(
    base: tree.Tabular, given: Container[int], name: tree.Cell, problems: Problems
) -> None:
    """Reports a missing column: it would become optional, and break the rules that read it."""
    missing = [
        header.text
        for place, header in enumerate(base.table.headers)
        if place not in given
        and not (header.type and header.type.optional)
        and not any(cells.is_empty(cells.plain(row[place].text)) for row in base.table.rows)
    ]
    if base.kind == "record" and missing:
        message = f"a new `{base.name.text}` also needs {quoted_names(missing)}"
        raise problems.report("house-rule", name.span, message, "Add each as a column here.")


def _stated(header: tree.Header) -> list[str]:
    return header.type.span.text.split() if header.type else []


def _without_new(cell: tree.Cell) -> tree.Cell:
    text = cell.text.removeprefix("new").lstrip()
    return tree.Cell(cell.span._replace(start=cell.span.start + len(cell.text) - len(text)), text)


def _check_row(
    base: tree.Tabular, cell: tree.Cell, is_new: bool, exists: bool, problems: Problems
) -> None:
    name = base.name.text
    if is_new and exists:
        message = f"`{name}` already has this row"
        raise problems.report("duplicate", cell.span, message, "Remove `new` to change it.")
    if not is_new and not exists:
        hint = f"Spell its keys as the base does. To add a row, start it with `new {cell.text}`."
        if cell.text.startswith("New "):
            hint = f"To add a row, write `new` in lower case: `new {cell.text[4:]}`."
        elif len(key_places(base)) == 1 and not cells.must_be_literal(cell.text):
            hint = did_you_mean(cell.text, (row[0].text for row in base.table.rows), hint)
        raise problems.report("unknown-name", cell.span, f"`{name}` has no such row", hint)
