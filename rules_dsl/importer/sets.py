"""Drafts the tables whose rows have names: choices, ladders, bands and records."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from math import inf

from rules_dsl.basics.advice import by_command
from rules_dsl.importer import spellings
from rules_dsl.importer.draft import Column, Draft
from rules_dsl.importer.grid import Cell, Findings, Grid, Row, brief, filled
from rules_dsl.importer.keys import read_keys, titled_with_unit, without_thresholds
from rules_dsl.importer.request import Kind
from rules_dsl.importer.values import (
    Context,
    kind_of,
    kinds_in,
    read_columns,
    value_in,
)
from rules_dsl.runtime import member_key
from rules_dsl.syntax import cells
from rules_dsl.syntax.printed import is_mistyped_number

_LONGEST_NAME = 60


def are_distinct(column: Row) -> bool:
    return len({member_key(cell.text) for cell in column}) == len(column)


def with_names_first(grid: Grid, findings: Findings, may_have_slips: bool) -> Grid | None:
    """The table with a column first that tells its rows apart, if there is one."""
    first = grid.column(0)
    counts = Counter(member_key(cell.text) for cell in first)
    is_complete = not any(cell.is_empty for cell in first)
    if is_complete and len(counts) == len(first):
        return grid
    has_words = "words" in kinds_in(first)
    are_mostly_names = is_complete and has_words and 3 * len(counts) > 2 * len(first)
    for number in range(1, min(2, grid.width) if has_words else grid.width):
        column, title = grid.column(number), grid.header[number]
        if not are_mostly_names and all(map(_is_name, column)) and are_distinct(column):
            findings.note(title, f"The column {brief(title.text)} comes first: it names the rows.")
            return grid.with_first(number)
    if is_complete and has_words and grid.width > 2:
        rows = [
            [name._replace(text=f"{name.text} ({variant.text})"), variant, *rest]
            if counts[member_key(name.text)] > 1 and _is_name(variant)
            else [name, variant, *rest]
            for name, variant, *rest in grid.body
        ]
        if are_distinct([row[0] for row in rows]):
            example = next(row[0] for row, name in zip(rows, first, strict=True) if row[0] != name)
            findings.note(example, f"Rows of one name are told apart, as in {brief(example.text)}.")
            return grid.with_rows([grid.header, *rows])
    # One name twice among many is a mistake, which the compiler will report.
    return grid if are_mostly_names and may_have_slips else None


def _is_name(cell: Cell) -> bool:
    return kind_of(cell) == "words" and len(cell.text) <= _LONGEST_NAME


def member_column(header: Cell, column: Row, findings: Findings) -> Column:
    texts = [_as_member(cell.text) for cell in column]
    for cell, text in zip(column, texts, strict=True):
        if text != cell.text:
            why = "since a table would not read it as one name"
            findings.note(cell, f"{brief(cell.text)} is written {brief(text)}, {why}.")
            break
    return Column(header, header.text, column, texts, "keys")


def _as_member(text: str) -> str:
    """A key cell reads some spellings as a list, a range or a keyword."""
    text = re.sub(r"\.{2,}", "…", text)
    is_keyword = cells.plain(text).lower() in ("any", "otherwise", "-")
    is_figures = spellings.is_range(text) or cells.is_list_of_figures(cells.plain(text))
    return f"“{text}”" if is_keyword or is_figures else text


def named_rows(grid: Grid, kind: Kind, context: Context) -> Draft:
    members = member_column(grid.corner, grid.column(0), context.findings)
    numbers = [cell for cell in members.cells if kind_of(cell) in ("number", "amount", "dice")]
    if 2 * len(numbers) > len(members.cells):
        context.findings.note(
            numbers[0], f"{brief(numbers[0].text)} and the keys below it become names, not values."
        )
        for cell in (cell for cell in members.cells if is_mistyped_number(cell.text)):
            message = f"`{cell.text}` has a letter among its digits"
            context.findings.mistakes.report(
                "cell", cell.span, message, "Mend it, and import again."
            )
    for row in grid.body if grid.width > 1 else ():
        if not filled(row[1:]):
            message = f"Nothing stands beside {brief(row[0].text)}. It is a member, and no heading."
            context.findings.note(row[0], message)
    names = [grid.corner.text, grid.title, grid.heading]
    if kind == "record" and len(grid.body) == 1:
        names = [grid.title, grid.heading, members.texts[0]]
    return Draft(kind, grid, [members, *read_columns(grid, 1, context)], names)


def bands(grid: Grid, context: Context, is_asked_for: bool) -> Draft | None:
    """Names, each with a range that starts where the last one ends. A slip is then a mistake."""
    column = grid.column(1)
    read = read_keys(column)
    keyed = [cell for cell, key in zip(column, read, strict=True) if key]
    keys = without_thresholds(list(filter(None, read)), keyed, Findings())
    parts = [key.stretches[0] for key in keys if len(key.stretches) == 1]
    meet = sum(b.low == a.high + 1 or a.low == b.high + 1 for a, b in pairwise(parts))
    has_ranges = any(key.is_range for key in keys) and all(key.is_whole for key in keys)
    is_sound = meet > 0 and 3 * meet >= len(column) - 1 and len(keyed) >= len(column) - 1
    has_dash = any(cell.text and not key for cell, key in zip(column, read, strict=True))
    if has_dash or not (keys if is_asked_for else has_ranges and is_sound):
        return None
    if any(len(key.stretches) > 1 for key in keys):
        return None
    are_targets = all(key and key.stretches and key.stretches[0].high == inf for key in read)
    if are_targets and not is_asked_for and parts[0].low not in (0, 1):
        how = by_command("add `--as bands`", "write both of its ends, as in `5-9`")
        message = f"Each row keeps its own range. If it ends where the next starts, {how}."
        context.findings.note(column[0], message)
        return None
    ranges = _ranges(grid.header[1], column, keyed, context)
    members = member_column(grid.corner, grid.column(0), context.findings)
    names = [grid.corner.text, grid.title, grid.heading]
    return Draft("bands", grid, [members, ranges, *read_columns(grid, 2, context)], names)


def _ranges(header: Cell, column: Row, keyed: Row, context: Context) -> Column:
    """Rows of `up to` are made for bands, and leave no gap even between amounts."""
    if all(cell.text.lower().startswith(("up to", "otherwise", "over", ">")) for cell in column):
        texts = [value_in(cell.text, context.decimal) or cell.text for cell in column]
        return Column(header, header.text, column, texts, "keys")
    keys = without_thresholds(list(filter(None, read_keys(column))), keyed, context.findings)
    spelled = dict(zip(keyed, (key.text for key in keys), strict=True))
    title = titled_with_unit(header, keys, context.findings)
    return Column(header, title, column, [spelled.get(c, c.text) for c in column], "keys")


def _is_price_list(grid: Grid) -> bool:
    """Its cells differ in kind, but its header says that they are all one figure."""
    return re.search("price|cost|damage|weight", grid.header[1].text.lower()) is not None


def stat_card(grid: Grid) -> Grid | None:
    """The figures of one thing, down the page or across it, as a table with one named row."""
    name = grid.corner.reading(grid.title or grid.heading or "Standard")
    if len(grid.body) == 1 and grid.width > 1 and all(cell.text for cell in grid.header):
        starts_with_figure = re.match(r"[-+−]?\d|d\d", grid.body[0][0].text)
        if starts_with_figure and not grid.is_sideways:
            return grid.with_rows([[name.reading("Name"), *grid.header], [name, *grid.body[0]]])
    labels = grid.column(0)
    if grid.width != 2 or not all(kind_of(cell) == "words" for cell in labels):
        return None
    kinds = kinds_in(grid.column(1))
    are_labels = all(cell.style == "bold" or cell.text.endswith(":") for cell in labels)
    if not grid.header[1].text and (len(kinds) > 1 or (are_labels and kinds != {"words"})):
        top = [name.reading("Name"), grid.corner if grid.corner.text else name]
    elif not grid.corner.text and len(kinds) > 1:
        top = [name.reading("Name"), grid.header[1]]
    elif len(kinds - {"words"}) > 1 and len(kinds) > 2 and not _is_price_list(grid):
        top = [grid.corner, grid.header[1]]
    else:
        return None
    rows = [[label._replace(text=label.text.rstrip(":")), value] for label, value in grid.body]
    return replace(grid, rows=[top, *rows], is_sideways=False).transposed()
