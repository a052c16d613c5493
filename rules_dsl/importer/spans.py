"""Reads merged cells, which span several rows or columns."""

from rules_dsl.importer.findings import Findings, brief
from rules_dsl.importer.headers import with_merged_header
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row, filled, originals


def spanning(cell: GridCell, height: int, width: int) -> list[Row]:
    """The block of copies that a merged cell covers, with the cell itself at the top left."""
    beside = [cell._replace(covered_from="left")] * (width - 1) if width > 1 else []
    below = [[cell._replace(covered_from="above"), *beside] for _ in range(1, height)]
    return [[cell, *beside], *below]


def with_spans_read(grid: Grid, findings: Findings) -> Grid:
    """Repeats each merged cell in all the places it covers, unless it is a title or a heading."""
    if grid.header_rows == 1 and not any(cell.covered_from for cell in grid.all_cells):
        return grid
    used = [n for n in range(grid.width) if not _only_repeats([row[n] for row in grid.rows])]
    rows = [_without_banner(row) for row in grid.with_columns(used or [0]).rows]
    grid = with_merged_header(grid.with_rows(rows), findings)
    body = [row for row in grid.body if not _only_repeats(row)]
    if copy := next((c for row in body for c in filled(row) if c.covered_from), None):
        findings.note(copy, f"A cell that spans several, as {brief(copy.text)} does, is repeated.")
    return grid.with_body(body)


def _only_repeats(line: Row) -> bool:
    return not originals(line) and any(cell.covered_from for cell in line)


def _without_banner(row: Row) -> Row:
    """Blanks the copies of a first cell that spans its whole row."""
    if not all(cell.covered_from == "left" or not cell.typed for cell in row[1:]):
        return row
    return [row[0], *(cell._replace(text="", mark="") for cell in row[1:])]
