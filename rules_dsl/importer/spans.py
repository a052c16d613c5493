"""Reads cells that span several, and headers that fill several rows."""

from rules_dsl.importer.findings import Findings, brief
from rules_dsl.syntax.grids import shapes
from rules_dsl.syntax.grids.dice import roll_in
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row, filled
from rules_dsl.syntax.grids.spellings import is_words


def spanning(cell: GridCell, height: int, width: int) -> list[Row]:
    """The cell in all the places that it spans."""
    beside = [cell._replace(covered_from="left")] * (width - 1) if width > 1 else []
    below = [[cell._replace(covered_from="above"), *beside] for _ in range(1, height)]
    return [[cell, *beside], *below]


def own(row: Row) -> Row:
    return [cell for cell in row if cell.typed and not cell.covered_from]


def with_spans_read(grid: Grid, findings: Findings) -> Grid:
    """A spanning cell holds for all that it spans, unless it is a title or a heading."""
    if grid.header_rows == 1 and not any(cell.covered_from for row in grid.rows for cell in row):
        return grid
    used = [n for n in range(grid.width) if not _only_repeats([row[n] for row in grid.rows])]
    rows = [_without_banner(row) for row in grid.with_columns(used or [0]).rows]
    count = min(grid.header_rows, len(rows) - 1)
    while count > 1 and not own(rows[0][1:]) and not roll_in(rows[0][0].text):
        grid, count = grid.with_title(rows.pop(0)[0].typed), count - 1
    while rows[count + 1 :] and _header_goes_on(rows[count - 1], rows[count], rows[count + 1 :]):
        count += 1
    header = joined_header(rows[:count], findings) if count > 1 else rows[0]
    body = [row for row in rows[max(count, 1) :] if not _only_repeats(row)]
    if copy := next((c for row in body for c in filled(row) if c.covered_from), None):
        findings.note(copy, f"A cell that spans several, as {brief(copy.text)} does, is repeated.")
    return grid.with_rows([header, *body])


def _only_repeats(line: Row) -> bool:
    return not own(line) and any(cell.covered_from for cell in line)


def _without_banner(row: Row) -> Row:
    """A first cell that spans its row is written once."""
    if not all(cell.covered_from == "left" or not cell.typed for cell in row[1:]):
        return row
    return [row[0], *(cell._replace(text="", mark="") for cell in row[1:])]


def _header_goes_on(upper: Row, lower: Row, below: list[Row]) -> bool:
    if not own(lower) or not all(is_words(cell) or roll_in(cell.text) for cell in filled(upper)):
        return False
    if lower[0].covered_from == "above":
        return True
    divides = any(up.covered_from and own([low]) for up, low in zip(upper, lower, strict=True))
    is_header = not lower[0].text or shapes.looks_like_header(lower, below)
    return divides and bool(filled(upper[1:])) and is_header


def joined_header(rows: list[Row], findings: Findings) -> Row:
    """`Distance` above `Hour` is `Distance hour`."""
    header = []
    for column in zip(*rows, strict=True):
        given = filled(list(column)) or [column[0]]
        first, *lower = dict.fromkeys(cell.text for cell in given)
        words = [first, *(text.lower() if text[1:].islower() else text for text in lower)]
        mark = "".join(dict.fromkeys(cell.mark for cell in given))
        header.append(given[-1]._replace(text=" ".join(words).strip(), mark=mark))
    example = brief(max(reversed(header), key=lambda cell: cell.text.count(" ")).text)
    count = "two " if len(rows) == 2 else ""
    findings.note(rows[1][0], f"The {count}header rows are joined, as in {example}.")
    return header
