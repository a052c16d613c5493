"""Drafts the tables that numbers look up, and those that have several keys."""

import re
from collections import Counter
from functools import partial
from math import inf, prod

from rules_dsl.importer.domains import domain_of, titled_with_unit, without_thresholds
from rules_dsl.importer.draft import Draft, DraftColumn, Input
from rules_dsl.importer.findings import Findings, brief
from rules_dsl.importer.sets import are_distinct, member_column
from rules_dsl.importer.values import Context, read_column, read_columns
from rules_dsl.runtime import member_key
from rules_dsl.syntax.grids import spellings
from rules_dsl.syntax.grids.dice import roll_in
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row
from rules_dsl.syntax.grids.keys import Key, all_keys, intervals_of, overlap
from rules_dsl.syntax.grids.spellings import kinds_in
from rules_dsl.syntax.pipes import column_name

_ROLL_WORDS = re.compile(r"\b(?:rolls?|dice|die)\b|^%$", re.IGNORECASE)
_MOST_KEYS = 3


def number_table(grid: Grid, context: Context) -> Draft | None:
    """A table keyed by the numbers in its first column. None if these repeat, and so are data."""
    keys = all_keys(grid.column(0))
    if not keys:
        return None
    singles = {low for low, high in intervals_of(keys) if low == high}
    if sum(high == inf and low in singles for low, high in intervals_of(keys)) > 1:
        return None  # in `1, 1+, 2, 2+`, the plus is part of a name
    is_ranged = any(key.is_range for key in keys)
    if overlap(keys) and not is_ranged and not _has_one_slip(keys):
        return None
    column, keys = key_column(grid.corner, grid.column(0), context.findings)
    domain = domain_of(keys)
    answers = read_columns(grid, 1, context)
    name = _input_name(column, answers)
    note = partial(context.findings.note, grid.corner)
    if domain.is_sparse:
        note(
            f"Only the numbers listed under {brief(column.title or 'Number')} find a row. If a row "
            f"holds until the next, give it a range, and widen the input `{name}`."
        )
    elif _ROLL_WORDS.search(grid.corner.text) and not roll_in(grid.corner.text):
        how = "To roll on it, head the first column with its dice."
        note(f"No die is named, so a number looks this table up. {how}")
    if domain.needs_otherwise:
        note("A last row, `otherwise`, gives none for other numbers.")
    inputs, names = [Input(name, domain.type)], names_for(grid, answers)
    return Draft("table", grid, [column, *answers], names, inputs, domain.needs_otherwise)


def _has_one_slip(keys: list[Key]) -> bool:
    """Whether the keys count up but for one typo, as in `1, 2, 2, 4`."""
    numbers = [low for low, _ in intervals_of(keys)]
    return len(set(numbers)) == len(numbers) - 1 == numbers[-1] - numbers[0] and len(numbers) > 3


def key_column(header: GridCell, column: Row, findings: Findings) -> tuple[DraftColumn, list[Key]]:
    keys = without_thresholds(all_keys(column), column, findings)
    title = titled_with_unit(header, keys, findings)
    return DraftColumn(header, title, column, [key.text for key in keys], "keys"), keys


def _input_name(key: DraftColumn, others: list[DraftColumn]) -> str:
    name = column_name(key.header.text)
    if not spellings.is_name(name):
        name = "total" if roll_in(key.title) else "number"
    while name in (column_name(column.title) for column in others):
        name += "_key"
    return name


def names_for(grid: Grid, answers: list[DraftColumn]) -> list[str]:
    """Candidate names for a table: its title, its only result column, and its heading."""
    return [grid.title, "" if answers[1:] else answers[0].title, grid.heading]


def grid_table(grid: Grid, context: Context) -> Draft | None:
    """A two-way table: numbers (or `Heat 0–3`) along the top, numbers or `2:1` down the side."""
    down, tops = all_keys(grid.column(0)), grid.header[1:]
    side, _, top = (part.strip() for part in grid.corner.text.partition("\\"))
    words = {cell.text.rpartition(" ")[0] for cell in tops}
    bare = [cell._replace(text=cell.text.rpartition(" ")[2]) for cell in tops]
    if not all_keys(tops) and len(words) == 1 and any(key.is_range for key in all_keys(bare)):
        top, tops = words.pop(), bare
    across = all_keys(tops)
    is_named = not down and all(cell.text[:1].isdecimal() for cell in grid.column(0))
    if not (down or (is_named and are_distinct(grid.column(0)))):
        return None
    if len(across) < 2 or overlap(across) or any(key.unit for key in across):
        return None
    domains = [domain_of(keys) for keys in (down or across, across)]
    if any(domain.needs_otherwise for domain in domains):
        return None
    corner = grid.corner._replace(text=side)
    if is_named:
        keys = member_column(corner, grid.column(0), context.findings)
    else:
        keys, _ = key_column(corner, grid.column(0), context.findings)
    cells = [cell for number in range(1, grid.width) for cell in grid.column(number)]
    (answers,) = read_column(grid.corner.derive("Each cell"), cells, context, splits=())
    if answers.title != answers.header.text:  # no header could take the unit
        answers.keep_as_text()
    columns, height = [keys], len(grid.body)
    for number, (header, key) in enumerate(zip(tops, across, strict=True)):
        part = slice(number * height, (number + 1) * height)
        header, texts = header._replace(text=key.text), answers.texts[part]
        columns.append(DraftColumn(header, key.text, cells[part], texts, answers.holds))
    names = [name if spellings.is_name(name) else "" for name in map(column_name, (side, top))]
    row_name, column = names[0] or "row", names[1] or "column"
    if row_name == column:
        row_name, column = "row", "column"
    keys.title = f"{keys.title or 'Row'} \\ {top or 'Column'}"
    context.findings.note(grid.corner, f"This is a grid, looked up by `{row_name}` and `{column}`.")
    rows = Input(row_name, "", tuple(keys.texts)) if is_named else Input(row_name, domains[0].type)
    inputs = [rows, Input(column, domains[1].type)]
    return Draft("table", grid, columns, [grid.title, grid.heading], inputs, is_grid=True)


def table_of_several_keys(grid: Grid, context: Context) -> Draft | None:
    """A table whose first columns are keys together, if most of their combinations have a row."""
    for count in range(2, min(_MOST_KEYS, grid.width - 1) + 1):
        keys = [grid.column(number) for number in range(count)]
        if any(cell.is_empty for column in keys for cell in column):
            return None
        spelled = [[member_key(cell.text) for cell in column] for column in keys]
        if max(Counter(zip(*spelled, strict=True)).values()) > 1:
            continue
        combinations = prod(len(set(texts)) for texts in spelled)
        is_product = 3 * len(grid.body) >= 2 * combinations and not any(map(are_distinct, keys))
        if not is_product or any("dice" in kinds_in(column) for column in keys):
            return None
        return _with_keys(grid, count, len(grid.body) < combinations, context)
    return None


def _with_keys(grid: Grid, count: int, has_holes: bool, context: Context) -> Draft:
    answers = read_columns(grid, count, context)
    columns: list[DraftColumn] = []
    inputs = []
    for number, header in enumerate(grid.header[:count]):
        cells = grid.column(number)
        if all_keys(cells):
            column, keys = key_column(header, cells, context.findings)
            domain = domain_of(keys)
            given, has_holes = Input("", domain.type), has_holes or domain.needs_otherwise
        else:
            column = member_column(header, cells, context.findings)
            members = {member_key(text): text for text in column.texts}
            given = Input("", members=tuple(members.values()))
        taken = [column_name(other.title) for other in (*columns, *answers)]
        if not spellings.is_name(column_name(column.title)) or column_name(column.title) in taken:
            column.title = f"Key {number + 1} {column.title}".strip()
        given.name = column_name(column.title)
        columns.append(column)
        inputs.append(given)
    names = " and ".join(f"`{given.name}`" for given in inputs)
    rest = " A last row, `otherwise`, gives none where the table has no row." if has_holes else ""
    context.findings.note(grid.corner, f"The table is looked up by {names}.{rest}")
    return Draft("table", grid, [*columns, *answers], names_for(grid, answers), inputs, has_holes)
