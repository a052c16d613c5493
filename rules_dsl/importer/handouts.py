"""Recognises tables that are only printed: forms, and lists laid out in columns."""

from rules_dsl.importer.draft import Draft, text_column
from rules_dsl.syntax.grids.dice import roll_in
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row, filled
from rules_dsl.syntax.grids.spellings import kinds_in

_ROWS_TO_TRUST_AN_ORDER = 5


def is_form(grid: Grid) -> bool:
    """Whether the grid, as typed, is boxes to tick, a diagram, or lines to fill in."""
    given = [cell for row in grid.body for cell in row if not cell.is_empty]
    firsts = [cell for cell in grid.column(0) if not cell.is_empty]
    if not given:
        return True
    signs = sum(not _has_word(cell) for cell in given)
    first_signs = sum(not _has_word(cell) for cell in firsts)
    is_unheaded = not filled(grid.header) and 3 * first_signs > len(firsts)
    connecting_rows = sum(
        any(not cell.is_empty for cell in row) and not any(map(_has_word, row)) for row in grid.body
    )
    return signs == len(given) or is_unheaded or 3 * connecting_rows > len(grid.body)


def _has_word(cell: GridCell) -> bool:
    return any(character.isalnum() for character in cell.text)


def why_no_lookup(grid: Grid) -> str:
    """The reason for which an upright table is only printed, if there is one."""
    if not grid.body or (grid.width > 1 and not any(filled(row[1:]) for row in grid.body)):
        return "it has nothing to look up"
    columns = [grid.column(number) for number in range(grid.width)]
    if grid.width == 1:
        return "it is a list with no keys"
    if kinds_in(cells := [cell for row in grid.body for cell in row]) != {"words"}:
        return ""
    titles = {cell.text for cell in filled(grid.header)}
    has_one_title = len(titles) < 2 and (grid.width > 2 or all(c.text for c in grid.header))
    ends_early = not columns[0][-1].text and all(map(_is_filled_from_top, columns))
    words = " ".join([grid.heading, grid.title, *titles]).lower()
    are_names = "names" in words and all(len(cell.text.split()) < 3 for cell in cells)
    if has_one_title or ends_early or are_names or all(map(_is_alphabetical, columns)):
        return "" if roll_in(grid.corner.text) else "it is a list set in columns"
    return ""


def _is_filled_from_top(column: Row) -> bool:
    return all(cell.typed for cell in column[: len(filled(column))])


def _is_alphabetical(column: Row) -> bool:
    texts = [cell.text.casefold() for cell in filled(column)]
    return len(texts) >= _ROWS_TO_TRUST_AN_ORDER and texts == sorted(set(texts))


def handout(grid: Grid) -> Draft:
    grid = grid.transposed() if grid.is_sideways else grid
    grid = grid.with_rows(list(filter(filled, grid.rows)) or grid.rows[:1])
    headers = [cell._replace(text=cell.typed, mark="") for cell in grid.header]
    columns = [text_column(cell, grid.column(number)) for number, cell in enumerate(headers)]
    return Draft("handout", grid, columns, [grid.title, grid.heading, grid.corner.text])
