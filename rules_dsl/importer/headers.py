"""Finds a table's header: skips the titles above it, and joins it if it fills several rows.

There is an entry point for each kind of evidence, and a grid meets them in this order:
`with_sheet_header` goes by a spreadsheet's blank rows, `with_merged_header` by merged cells and
declared header rows, and `with_header` by what the cells hold.
"""

import re
from functools import reduce
from string import ascii_uppercase

from rules_dsl.importer.findings import Findings, brief
from rules_dsl.syntax.grids import shapes
from rules_dsl.syntax.grids.dice import is_rolled, roll_in
from rules_dsl.syntax.grids.grid import Grid, Row, filled, originals
from rules_dsl.syntax.grids.keys import all_keys, overlap
from rules_dsl.syntax.grids.spellings import is_words, kind_of, kinds_in
from rules_dsl.syntax.printed import ORDINAL

_MOST_TITLE_ROWS = 5
_MOST_ROWS_ABOVE = 20  # in a spreadsheet


def with_sheet_header(grid: Grid, findings: Findings) -> Grid:
    """Drops the rows above the header. The first is the title, and the others become comments."""
    start = _header_position(grid)
    if not start:
        return grid
    sheet, _, cell = filled(grid.rows[start])[0].address.rpartition("!")
    row = cell.lstrip(ascii_uppercase)
    findings.note(grid.rows[start][0], f"Row {row} is taken for the header.", sheet)
    above = [", ".join(c.typed for c in originals(row)) for row in grid.rows[:start]]
    title, *others = filter(None, above)
    if title.startswith("#"):
        title, others = "", [title, *others]
    comments = tuple(line.removeprefix("# ") for line in others)
    return Grid(grid.rows[start:], title=title, comments=comments)


def _header_position(grid: Grid) -> int:
    """The header is the first row that is no title, or else the first below a block of details."""
    rows = grid.rows[: 2 * _MOST_ROWS_ABOVE]
    counts = [_header_width(row, rows[n + 1 :]) for n, row in enumerate(rows[:_MOST_ROWS_ABOVE])]
    after_blank = [n for n in range(1, len(counts)) if counts[n] and not filled(rows[n - 1])]
    if grid.width == 1:
        return 2 if after_blank[:1] == [2] and rows[3:] else 0
    first = next((number for number, count in enumerate(counts) if count > 1), 0)
    for number in after_blank:
        is_wider = number > first and counts[number] > max(counts[:number])
        is_below_table = shapes.looks_like_header(rows[first], rows[first + 1 : number])
        if is_wider and not is_below_table and kinds_in(rows[number][1:]) == {"words"}:
            return number
    if first == 1 and counts[0] and not shapes.looks_like_header(rows[1], rows[2:]):
        is_entry = kinds_in(rows[1]) != {"words"} and len(all_keys(rows[1][1:])) < 2
        return 0 if is_entry or roll_in(rows[0][0].text) else 1
    return first


def _header_width(row: Row, below: list[Row]) -> int:
    """How many columns the row could head: none for a `#` comment, and one for a title."""
    if re.match("# (?!of )", row[0].text) and not shapes.looks_like_header(row, below):
        return 0
    is_banner = originals(row) == row[:1]
    return 1 if is_banner else len(filled(row))


def with_merged_header(grid: Grid, findings: Findings) -> Grid:
    """Of the declared header rows, those with one cell are titles. Merged cells may add rows."""
    rows, start, end = grid.rows, 0, min(grid.header_rows, len(grid.rows) - 1)
    while end - start > 1 and not originals(rows[start][1:]) and not roll_in(rows[start][0].text):
        start += 1
    while rows[end + 1 :] and _header_goes_on(rows[end - 1], rows[end], rows[end + 1 :]):
        end += 1
    grid = _with_titles(grid, [row[0] for row in rows[:start]], start)
    return _with_rows_joined(grid, end - start, findings) if end - start > 1 else grid


def _header_goes_on(upper: Row, lower: Row, below: list[Row]) -> bool:
    are_titles = all(is_words(cell) or roll_in(cell.text) for cell in filled(upper))
    if not originals(lower) or not are_titles:
        return False
    if lower[0].covered_from == "above":
        return True
    pairs = zip(upper, lower, strict=True)
    divides = any(up.covered_from and originals([low]) for up, low in pairs)
    is_header = not lower[0].text or shapes.looks_like_header(lower, below)
    return divides and bool(filled(upper[1:])) and is_header


def with_header(grid: Grid, findings: Findings) -> Grid:
    """Finds a header that is below a blank row or a title, fills two rows, or is missing."""
    grid = _below_titles(grid, findings)
    top, below = grid.header, grid.body
    if not below:
        return grid
    if not filled(top):
        is_header = shapes.looks_like_header(below[0], below[1:])
        if not is_header and not shapes.is_sideways(grid.with_rows(below)):
            return grid
        if not shapes.is_bold(below[0]):
            findings.note(below[0][0], "This row is taken for the header.")
        return _with_two_rows_joined(grid.with_rows(below), findings)
    firsts = all_keys([row[0] for row in grid.rows if filled(row)])
    if (firsts and not overlap(firsts)) or _is_like_its_rows(grid):
        findings.note(grid.corner, "The top row is read as an entry, and not as a header.")
        return grid.with_rows([[cell.derive("") for cell in top], *grid.rows])
    return _with_two_rows_joined(grid, findings)


def _is_like_its_rows(grid: Grid) -> bool:
    """Whether the top row has values where the others have them, and they are not its keys."""
    kinds = list(map(kind_of, grid.header))
    if set(kinds) <= {"words", "flag"} or any(ORDINAL.search(c.text) for c in grid.header):
        return False
    if grid.width == 1 or (grid.width > 2 and all_keys(grid.header[1:])):
        return False
    return all(
        kind in kinds_in(grid.column(n)) and not is_rolled(grid.header[n], grid.column(n))
        for n, kind in enumerate(kinds)
    )


def _below_titles(grid: Grid, findings: Findings) -> Grid:
    """Takes lone cells above the first row of several for titles, if that row can be a header."""
    top = grid.rows[:_MOST_TITLE_ROWS]
    start = next((number for number, row in enumerate(top) if filled(row)[1:]), 0)
    row, titles = top[start], [cell for above in top[:start] for cell in filled(above)]
    if not titles or filled(top[start - 1][1:]) or not row[0].text or roll_in(titles[-1].text):
        return grid
    is_full = grid.width > 2 and len(filled(row)) == grid.width
    are_words = is_full and kinds_in(row) == {"words"} and not row[0].style
    if not are_words and not shapes.looks_like_header(row, grid.rows[start + 1 :]):
        return grid
    findings.note(row[0], "This row is taken for the header.")
    return _with_titles(grid, titles, start)


def _with_two_rows_joined(grid: Grid, findings: Findings) -> Grid:
    """Joins a header of two rows. A blank upper cell takes the words to its left."""
    if not shapes.has_two_header_rows(grid):
        return grid
    top, lower, *body = grid.rows
    uppers, across = [], None
    for number, (up, low) in enumerate(zip(top, lower, strict=True)):
        uppers.append(across if across and low.text and not up.text else up)
        across = uppers[-1] if number and low.text else None
    return _with_rows_joined(grid.with_rows([uppers, lower, *body]), 2, findings)


def _with_titles(grid: Grid, titles: Row, start: int) -> Grid:
    """The grid from row `start` on, with these cells from above it as its title and notes."""
    below = grid.with_rows(grid.rows[start:])
    return reduce(Grid.with_title, (cell.typed for cell in titles), below)


def _with_rows_joined(grid: Grid, count: int, findings: Findings) -> Grid:
    """Joins the top rows into one header: `Distance` above `Hour` becomes `Distance hour`."""
    header = []
    for column in zip(*grid.rows[:count], strict=True):
        given = filled(list(column)) or [column[0]]
        first, *lower = dict.fromkeys(cell.text for cell in given)
        words = [first, *(text.lower() if text[1:].islower() else text for text in lower)]
        mark = "".join(dict.fromkeys(cell.mark for cell in given))
        header.append(given[-1]._replace(text=" ".join(words).strip(), mark=mark))
    example = brief(max(reversed(header), key=lambda cell: cell.text.count(" ")).text)
    two = "two " if count == 2 else ""
    findings.note(grid.rows[1][0], f"The {two}header rows are joined, as in {example}.")
    return grid.with_rows([header, *grid.rows[count:]])
