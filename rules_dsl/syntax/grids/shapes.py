"""Detects table layouts: stacked, side by side, sideways, with headings, and so on."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from rules_dsl.syntax.grids.dice import is_rolled, read_totals
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row, filled, texts_of
from rules_dsl.syntax.grids.keys import all_keys, intervals_of, overlap, read_key, read_keys
from rules_dsl.syntax.grids.spellings import is_words, kind_of, kinds_in
from rules_dsl.syntax.printed import EACH_FURTHER


def is_bold(row: Row) -> bool:
    return bool(filled(row)) and all(cell.style == "bold" for cell in filled(row))


def looks_like_header(row: Row, below: list[Row]) -> bool:
    """Whether the row has a die above totals, or words that are bold or stand above values."""
    below = list(filter(filled, below))
    if not below or len(filled(row)) < min(2, len(row)):
        return False
    if is_rolled(row[0], [other[0] for other in below]):
        return True
    if is_bold(row) and not is_bold(below[0]):
        return kind_of(row[0]) in ("words", "empty")
    are_labels = all(other[0].style == "bold" for other in [row, *below])
    if are_labels or kinds_in(row) != {"words"}:
        return False
    columns = (kinds_in(list(column)) for column in zip(*below, strict=True))
    return any(len(kinds) == 1 and kinds != {"words"} for kinds in columns)


def has_two_header_rows(grid: Grid) -> bool:
    """Whether a header spans two rows: `Distance` over `Hour` and `Day`, or `Weight` over `kg`."""
    if len(grid.rows) < 3:
        return False
    top, lower, *body = grid.rows
    spans = any(
        low.text and before.text and up.text in ("", before.text)
        for (before, up), low in zip(pairwise(top[1:]), lower[2:], strict=True)
    )
    if lower[0].text:
        is_below = spans or not top[0].text or is_rolled(lower[0], [row[0] for row in body])
        return is_below and len(filled(top)) < len(top) and looks_like_header(lower, body)
    are_units = kinds_in(lower) == {"words"} and all(
        "words" not in kinds_in([row[number] for row in body])
        for number, cell in enumerate(lower)
        if cell.text
    )
    return spans or are_units or (is_bold(lower) and not is_bold(body[0]))


def starts_below(grid: Grid) -> list[int]:
    """The number of each row that is the header of a stacked table."""
    starts, rows = [0], grid.rows
    for number, row in enumerate(rows):
        above, below = rows[number - 1], rows[number + 1 : number + 4]
        if number - starts[-1] > 1 and _starts_table(row, rows[starts[-1]], above, below):
            starts.append(number)
    return starts[1:]


def _starts_table(row: Row, header: Row, above: Row, below: list[Row]) -> bool:
    if not row[0].text or not any(map(filled, below)) or len(filled(row)) < 2:
        return False
    if texts_of(row) == texts_of(header):
        return True
    if row[0].text == header[0].text and all_keys(filled(row[1:])) and all_keys(header[1:]):
        return True
    if is_rolled(row[0], [below[0][0]]):
        return True
    if kinds_in(row) != {"words"}:
        return False
    repeats_title = any(
        cell.text == title.text and kind_of(under) not in ("words", "empty")
        for cell, title, under in zip(row[1:], header[1:], below[0][1:], strict=True)
    )
    stands_out = not filled(above) or kinds_in(above) != {"words"}
    return repeats_title or (
        stands_out and (is_bold(row) or not filled(above)) and looks_like_header(row, below)
    )


def starts_beside(grid: Grid) -> list[int]:
    """The number of each column that is the first of a table beside another."""
    starts = [0]
    for number in range(2, grid.width - 1):
        if number - starts[-1] > 1 and _starts_beside(grid, number, starts[-1]):
            starts.append(number)
    return starts[1:]


def _starts_beside(grid: Grid, number: int, start: int) -> bool:
    title, first = grid.header[number], grid.header[start]
    column, before = filled(grid.column(number)), filled(grid.column(start))
    if title.text and title.text == first.text:
        return title.text != grid.header[number - 1].text
    if is_rolled(title, column) and is_rolled(first, before):
        return not is_rolled(grid.header[number - 1], grid.column(number - 1))
    keys, earlier = intervals_of(all_keys(column)), intervals_of(all_keys(before))
    return bool(not title.text and keys and earlier and keys[0].low == earlier[-1].high + 1)


def has_only_keys_on_top(grid: Grid) -> bool:
    """Whether the whole top row is keys, as in a sideways table whose rows have no labels."""
    keys = all_keys(grid.header)
    return bool(keys) and not overlap(keys)


def is_sideways(grid: Grid) -> bool:
    """Whether keys run along the top, or each row holds one kind of value and no column does."""
    if not grid.body or grid.width < 3:
        return False
    labels, across = grid.column(0), all_keys(grid.header[1:])
    if across and not overlap(across):
        are_words = all(map(is_words, labels)) and not all(c.text[:1].isdecimal() for c in labels)
        return has_only_keys_on_top(grid) or are_words or not filled(labels)
    if not all(map(is_words, [*grid.header[1:], *labels])):
        return False
    rows = [kinds_in(row[1:]) for row in grid.body]
    columns = (kinds_in(grid.column(number)) for number in range(1, grid.width))
    is_mixed = all(len(kinds) < 2 for kinds in rows) and all(len(kinds) > 1 for kinds in columns)
    figures = set().union(*rows) - {"words"}
    return is_mixed and len(figures) > (1 if grid.corner.text else 0)


def heading_rows(grid: Grid) -> list[bool]:
    """For each row of the body, whether it is a group heading: one cell, set off from entries."""
    entries = [row[0] for row in grid.body if filled(row[1:])]
    if not entries:
        return [False] * len(grid.body)
    usual = Counter(cell.style for cell in entries).most_common(1)[0][0]
    among_numbers = bool(all_keys(filled(entries)))
    # Where there is no markup, a lone cell in the first row suggests that headings are used.
    starts_bare = not filled(grid.body[0][1:]) and sum(not filled(r[1:]) for r in grid.body) > 1
    return [
        not filled(row[1:])
        and read_key(row[0].text) is None
        and not row[0].is_indented
        and (
            among_numbers
            or row[1].covered_from == "left"
            or row[0].style not in ("", usual)
            or row[0].text.endswith(":")
            or (below is not None and below[0].is_indented)
            or (starts_bare and below is not None and bool(filled(below[1:])))
        )
        for row, below in zip(grid.body, [*grid.body[1:], None], strict=True)
    ]


def stray_keys(grid: Grid) -> set[GridCell]:
    """The first cells that are words in a column of numbers, such as `Each further 5`."""
    column = grid.column(0)
    has_die = is_rolled(grid.corner, column)
    keys = read_totals(column) if has_die else read_keys(column)
    numbers = [cell for cell, key in zip(column, keys, strict=True) if key]
    words = [cell for cell, key in zip(column, keys, strict=True) if not key and _has_word(cell)]
    if _is_increment(column):
        words.append(numbers.pop())
    needs_numbers = has_die or any(key and key.is_range for key in keys)
    if len(numbers) < max(2, 2 * len(words)):
        return set()
    return {
        cell
        for cell in words
        if needs_numbers or EACH_FURTHER.search(cell.text) or cell.text.startswith("+")
    }


def _has_word(cell: GridCell) -> bool:
    """Whether it has three letters in a row. One among digits is a typo, which must be reported."""
    return re.search(r"[^\W\d]{3}", cell.text) is not None


def _is_increment(column: Row) -> bool:
    """Whether the last key is an increment, such as `+1` below `19` and `20`."""
    keys = all_keys(column)
    if len(keys) < 3 or [cell.text[0] == "+" for cell in column].count(True) != 1:
        return False
    return column[-1].text[0] == "+" and keys[-1].intervals <= keys[-2].intervals


def _is_price_list(grid: Grid) -> bool:
    """Whether the header names a single quantity, so that cells of mixed kinds are no stat card."""
    return re.search("price|cost|damage|weight", grid.header[1].text.lower()) is not None


def stat_card(grid: Grid) -> Grid | None:
    """The figures of one thing, down the page or across it, as a table with one named row."""
    name = grid.corner.derive(grid.title or grid.heading or "Standard")
    if len(grid.body) == 1 and grid.width > 1 and all(cell.text for cell in grid.header):
        starts_with_figure = re.match(r"[-+−]?\d|d\d", grid.body[0][0].text)
        if starts_with_figure and not grid.is_sideways:
            return grid.with_rows([[name.derive("Name"), *grid.header], [name, *grid.body[0]]])
    labels = grid.column(0)
    if grid.width != 2 or not all(is_words(cell) for cell in labels):
        return None
    kinds = kinds_in(grid.column(1))
    are_labels = all(cell.style == "bold" or cell.text.endswith(":") for cell in labels)
    if not grid.header[1].text and (len(kinds) > 1 or (are_labels and kinds != {"words"})):
        top = [name.derive("Name"), grid.corner if grid.corner.text else name]
    elif not grid.corner.text and len(kinds) > 1:
        top = [name.derive("Name"), grid.header[1]]
    elif len(kinds - {"words"}) > 1 and len(kinds) > 2 and not _is_price_list(grid):
        top = [grid.corner, grid.header[1]]
    else:
        return None
    rows = [[label._replace(text=label.text.rstrip(":")), value] for label, value in grid.body]
    return replace(grid, rows=[top, *rows], is_sideways=False).transposed()
