"""Reads the rows that are no plain entries: group headings, blank keys, and rules of thumb."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby

from rules_dsl.basics.diagnostics import listing
from rules_dsl.importer.grid import Cell, Findings, Grid, Row, brief, filled, without_indent
from rules_dsl.importer.keys import all_keys, overlap, read_key, read_keys
from rules_dsl.importer.rolls import is_rolled, read_totals
from rules_dsl.importer.spellings import DITTO_MARKS
from rules_dsl.syntax.printed import EACH_FURTHER


def with_dittos_written_out(grid: Grid, findings: Findings) -> Grid:
    rows = grid.rows[:2]
    for row in grid.rows[2:]:
        for cell, above in zip(row, rows[-1], strict=True):
            if cell.text in DITTO_MARKS:
                findings.note(cell, f"The ditto mark is read as {brief(above.text)}.")
        pairs = zip(row, rows[-1], strict=True)
        rows.append([c._replace(text=up.text) if c.text in DITTO_MARKS else c for c, up in pairs])
    return grid.with_rows(rows)


def with_groups_read(grid: Grid, findings: Findings) -> list[Grid]:
    """Headings among the rows become a column, or tables of their own if the keys start afresh."""
    is_heading = _headings(grid)
    if not any(is_heading) or all(is_heading):
        return [grid]
    entries: list[tuple[str, Row]] = []
    headings: Row = []
    group, is_indented = "", False
    for heading, run in groupby(zip(is_heading, grid.body, strict=True), lambda pair: pair[0]):
        rows = [row for _, row in run]
        if heading:
            headings += [row[0] for row in rows]
            group = " – ".join(row[0].typed.rstrip(":") for row in rows)
            continue
        is_indented = rows[0][0].is_indented
        for first, *rest in rows:
            group = "" if is_indented and not first.is_indented else group
            entries.append((group, [first._replace(text=without_indent(first.text)), *rest]))
        group = ""
    grid = grid.with_note(group) if group else grid  # with no row below it, it is a remark
    keys = all_keys([row[0] for _, row in entries])
    named = listing([brief(cell.text) for cell in headings], most=3)
    if not any(name for name, _ in entries):
        findings.note(headings[0], f"{named} is kept as a note, and is no row.")
        return [grid.with_rows([grid.header, *(row for _, row in entries)])]
    if keys and overlap(keys):
        findings.note(headings[0], f"The rows under {named} make a table each.")
        return [
            replace(grid, rows=[grid.header, *(row for _, row in run)], title=name or grid.title)
            for name, run in groupby(entries, lambda entry: entry[0])
        ]
    findings.note(headings[0], f"Headings among the rows go into a column `Group`: {named}.")
    counts = Counter(row[0].text.lower() for _, row in entries)
    rows = [[*grid.header, grid.corner.reading("Group")]]
    for name, (first, *rest) in entries:
        if name and first.text and counts[first.text.lower()] > 1:
            first = first._replace(text=f"{name}: {first.text}")
        rows.append([first, *rest, first.reading(name)])
    return [grid.with_rows(rows)]


def _headings(grid: Grid) -> list[bool]:
    """A heading stands alone in its row, and is set apart from the first cells of the entries."""
    entries = [row[0] for row in grid.body if filled(row[1:])]
    if not entries:
        return [False] * len(grid.body)
    usual = Counter(cell.style for cell in entries).most_common(1)[0][0]
    among_numbers = bool(all_keys(filled(entries)))
    # Without markup, as in a spreadsheet, a heading above the first entry shows the habit.
    starts_bare = not filled(grid.body[0][1:]) and sum(not filled(r[1:]) for r in grid.body) > 1
    return [
        not filled(row[1:])
        and read_key(row[0].text) is None
        and not row[0].is_indented
        and (
            among_numbers
            or row[0].style not in ("", usual)
            or row[0].text.endswith(":")
            or (below is not None and below[0].is_indented)
            or (starts_bare and below is not None and bool(filled(below[1:])))
        )
        for row, below in zip(grid.body, [*grid.body[1:], None], strict=True)
    ]


def with_strays_as_notes(grid: Grid, findings: Findings) -> Grid:
    """Among numbers, a row such as `Each further 5` is no key. Its words are kept as a note."""
    column = grid.column(0)
    has_die = is_rolled(grid.corner, column)
    keys = read_totals(column) if has_die else read_keys(column)
    numbers = [cell for cell, key in zip(column, keys, strict=True) if key]
    words = [cell for cell, key in zip(column, keys, strict=True) if not key and _has_word(cell)]
    if _is_increment(column):
        words.append(numbers.pop())
    needs_numbers = has_die or any(key and key.is_range for key in keys)
    if len(numbers) < max(2, 2 * len(words)):
        return grid
    strays = {
        cell
        for cell in words
        if needs_numbers or EACH_FURTHER.search(cell.text) or cell.text.startswith("+")
    }
    for row in (row for row in grid.body if row[0] in strays):
        pairs = zip(grid.header[1:], row[1:], strict=True)
        said = [f"{title.text} {cell.typed}".strip() for title, cell in pairs if cell.typed]
        grid = grid.with_note(f"{row[0].typed}: {', '.join(said)}" if said else row[0].typed)
        message = (
            f"{brief(row[0].text)} is no key. The row is kept as a note, which no lookup uses."
        )
        findings.note(row[0], message)
    return grid.with_rows([grid.header, *(row for row in grid.body if row[0] not in strays)])


def _has_word(cell: Cell) -> bool:
    """One letter among digits is more likely a slip, which must be reported."""
    return re.search(r"[^\W\d]{3}", cell.text) is not None


def _is_increment(column: Row) -> bool:
    """`+1` below `19` and `20`."""
    keys = all_keys(column)
    if len(keys) < 3 or [cell.text[0] == "+" for cell in column].count(True) != 1:
        return False
    return column[-1].text[0] == "+" and keys[-1].stretches <= keys[-2].stretches


def with_blank_keys_repeated(grid: Grid, findings: Findings) -> Grid:
    """A blank key repeats the one above. So does a blank beside it, if a third key follows."""
    blanks = [row[0] for row in grid.body if not row[0].text]
    if not blanks or not grid.body[0][0].text:
        return grid
    rows = grid.rows[:2]
    for row in grid.rows[2:]:
        blank = next(number for number, cell in enumerate(row) if cell.typed)
        blank = min(blank, max(grid.width - 2, 1), 2)
        rows.append([*(row[n]._replace(text=rows[-1][n].text) for n in range(blank)), *row[blank:]])
    findings.note(blanks[0], "A blank key repeats the one above it.")
    return grid.with_rows(rows)
