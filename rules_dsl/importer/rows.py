"""Reads rows that are not plain entries: group headings, ditto marks, blank keys and remarks."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

from rules_dsl.basics.diagnostics import listing
from rules_dsl.importer.findings import Findings, brief
from rules_dsl.syntax.grids import shapes
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row, without_indent
from rules_dsl.syntax.grids.keys import all_keys, overlap

_DITTO_MARKS = ('"', "”", "“", "„", "″", "〃")


def with_dittos_written_out(grid: Grid, findings: Findings) -> Grid:
    rows = [list(row) for row in grid.body]
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            if cell.text in _DITTO_MARKS and not number:
                findings.note(cell, "The ditto mark stays as typed: no row stands above it.")
            elif cell.text in _DITTO_MARKS:
                row[column] = cell._replace(text=rows[number - 1][column].text)
                findings.note(cell, f"The ditto mark is read as {brief(row[column].text)}.")
    return grid.with_body(rows)


def with_groups_read(grid: Grid, findings: Findings) -> list[Grid]:
    """Turns group headings into a column, or into separate tables if the keys restart."""
    is_heading = shapes.heading_rows(grid)
    if not any(is_heading) or all(is_heading):
        return [grid]
    entries: list[tuple[GridCell, Row]] = []
    headings: Row = []
    group = no_group = grid.corner.derive("")
    for heading, run in groupby(zip(is_heading, grid.body, strict=True), lambda pair: pair[0]):
        rows = [row for _, row in run]
        if heading:
            headings += [row[0] for row in rows]
            group = rows[0][0].derive(" – ".join(row[0].typed.rstrip(":") for row in rows))
            findings.explained.update(row[0].span for row in rows[1:])
            continue
        is_indented = rows[0][0].is_indented
        for first, *rest in rows:
            group = no_group if is_indented and not first.is_indented else group
            entries.append((group, [first._replace(text=without_indent(first.text)), *rest]))
        group = no_group
    grid = grid.with_note(group.text) if group.text else grid  # with no row below it, a remark
    keys = all_keys([row[0] for _, row in entries])
    named = listing([brief(cell.text) for cell in headings], most=3)
    if not any(name.text for name, _ in entries):
        findings.note(headings[0], f"{named} is kept as a note, and is no row.")
        return [grid.with_body(row for _, row in entries)]
    if keys and overlap(keys):
        findings.note(headings[0], f"The rows under {named} make a table each.")
        tables = []
        for name, members in groupby(entries, lambda entry: entry[0]):
            title = ": ".join(filter(None, [grid.title, name.text]))
            tables.append(replace(grid.with_body(row for _, row in members), title=title))
        return tables
    findings.note(headings[0], f"Headings among the rows go into a column `Group`: {named}.")
    counts = Counter(row[0].text.lower() for _, row in entries)
    rows = [[*grid.header, grid.corner.derive("Group")]]
    for name, (first, *rest) in entries:
        if name.text and first.text and counts[first.text.lower()] > 1:
            first = first._replace(text=f"{name.text}: {first.text}")
        rows.append([first, *rest, name])
    return [grid.with_rows(rows)]


def with_strays_as_notes(grid: Grid, findings: Findings) -> Grid:
    strays, notes = shapes.stray_keys(grid), list(grid.notes)
    for row in (row for row in grid.body if row[0] in strays):
        pairs = zip(grid.header[1:], row[1:], strict=True)
        said = [f"{title.text} {cell.typed}".strip() for title, cell in pairs if cell.typed]
        notes.append(f"{row[0].typed}: {', '.join(said)}" if said else row[0].typed)
        outcome = "The row is kept as a note, which no lookup uses."
        findings.note(row[0], f"{brief(row[0].text)} is no key. {outcome}")
    grid = grid.with_body(row for row in grid.body if row[0] not in strays)
    return replace(grid, notes=tuple(notes))


def with_blank_keys_repeated(grid: Grid, findings: Findings) -> Grid:
    """Fills blank keys from the row above: the first column, or two if a third key follows."""
    blanks = [row[0] for row in grid.body if not row[0].text]
    if not blanks or not grid.body[0][0].text:
        return grid
    rows = grid.rows[:2]
    for row in grid.rows[2:]:
        blank = next((number for number, cell in enumerate(row) if cell.typed), 0)
        blank = min(blank, max(grid.width - 2, 1), 2)
        rows.append([*(row[n]._replace(text=rows[-1][n].text) for n in range(blank)), *row[blank:]])
    findings.note(blanks[0], "A blank key repeats the one above it.")
    return grid.with_rows(rows)
