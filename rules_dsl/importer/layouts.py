"""Converts the layouts of books, such as stacked or sideways tables, into plain tables."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rules_dsl.importer.findings import Findings, brief
from rules_dsl.importer.headers import with_header
from rules_dsl.syntax import markup
from rules_dsl.syntax.grids import shapes
from rules_dsl.syntax.grids.dice import is_rolled, roll_in
from rules_dsl.syntax.grids.grid import Grid, filled, texts_of
from rules_dsl.syntax.grids.keys import all_keys, intervals_of
from rules_dsl.syntax.grids.spellings import is_words, kinds_in

_LOW_END = re.compile(r"\b(?:min(?:imum)?|from|low)$", re.IGNORECASE)
_HIGH_END = re.compile(r"\b(?:max(?:imum)?|to|high)$", re.IGNORECASE)


def upright_tables(grid: Grid, findings: Findings) -> list[Grid]:
    """Each table that the grid holds, with a header and with no blank row or column."""
    grid = with_header(_without_blank_columns(_without_footnote_rows(grid, findings)), findings)
    grid = _with_ends_joined(grid, findings)
    pieces = [
        _turned_upright(piece.with_body(filter(filled, piece.body)), findings)
        for above in _stacked(grid, findings)
        for piece in _side_by_side(_without_blank_columns(above))
    ]
    tables = with_pieces_joined(pieces, findings)
    if tables[1:]:
        findings.note(grid.corner, f"This is read as {len(tables)} tables.")
    # A note is printed once, below the last.
    return [*(replace(table, notes=()) for table in tables[:-1]), tables[-1]]


def _without_blank_columns(grid: Grid) -> Grid:
    used = [n for n in range(grid.width) if any(row[n].typed for row in grid.rows)]
    return grid.with_columns(used or [0])


def _without_footnote_rows(grid: Grid, findings: Findings) -> Grid:
    """A last row that holds only `* Words` is a footnote, and a sentence below a blank a note."""
    rows, footnotes, notes = list(grid.rows), dict(grid.footnotes), grid.notes
    while rows[2:] and not filled(rows[-1][1:]):
        typed = rows[-1][0].typed
        text = typed.lstrip(markup.SIGNS + markup.RAISED_DIGITS)
        mark = typed.removesuffix(text)
        if not mark and not filled(rows[-2]) and re.search(r" .* .*[.!]$|^Notes?: ", text):
            findings.note(rows[-1][0], "This line is a note, and no row.")
            notes = (typed, *notes)
        elif typed and (not mark or not text or footnotes.get(mark)):
            break
        elif typed:
            footnotes[mark] = text.strip()
        rows.pop()
    return replace(grid, rows=rows, footnotes=footnotes, notes=notes)


def _with_ends_joined(grid: Grid, findings: Findings) -> Grid:
    """Joins `Min` and `Max` columns, or two under one die, into a column of ranges."""
    if grid.width < 3 or not grid.body:
        return grid
    low, high = grid.header[:2]
    title, names_low = _LOW_END.subn("", low.text)
    is_named = names_low and _HIGH_END.subn("", high.text) == (title, 1)
    if not is_named and not (high.covered_from and roll_in(low.text)):
        return grid
    ranges = [
        one if two.text in ("", one.text) else one._replace(text=f"{one.text}–{two.text}")
        for one, two, *_ in grid.body
    ]
    if not grid.rows[-1][1].text and is_named:
        ranges[-1] = ranges[-1]._replace(text=f"{ranges[-1].text}+")
    parts = [part for key in all_keys(ranges) for part in key.intervals]
    if not parts or 2 * sum(b.low == a.high + 1 for a, b in pairwise(parts)) < len(parts):
        return grid
    firsts = [low._replace(text=title.strip() or "Number"), *ranges]
    rows = [[first, *row[2:]] for first, row in zip(firsts, grid.rows, strict=True)]
    findings.explained.update(cell.span for row in grid.rows for cell in row[:2])
    findings.note(low, f"{brief(low.text)} and {brief(high.text)} are the ends of one range.")
    return grid.with_rows(rows)


def _stacked(grid: Grid, findings: Findings) -> Iterator[Grid]:
    """Splits tables that stand above one another. A lone cell above a header is a title."""
    title = grid.title
    for start, end in pairwise([0, *shapes.starts_below(grid), len(grid.rows)]):
        rows = grid.rows[start:end]
        is_lone = rows[2:] and end < len(grid.rows) and len(filled(rows[-1])) == 1 < grid.width
        next_title = rows.pop()[0].typed if is_lone and is_words(rows[-1][0]) else ""
        for above, row in pairwise(rows[1:-1]):
            if not filled(above) and filled(row[1:]) and kinds_in(row) == {"words"}:
                findings.note(row[0], "This row is an entry. If it heads a table, make it bold.")
        yield replace(grid, rows=rows, title=title)
        title = next_title


def _side_by_side(grid: Grid) -> list[Grid]:
    edges = [0, *shapes.starts_beside(grid), grid.width]
    pieces = [grid.with_columns(range(*ends)) for ends in pairwise(edges)]
    first = pieces[0]
    return [
        piece.with_rows([first.header, *piece.body])
        if piece.width == first.width and not filled(piece.header)
        else piece
        for piece in pieces
    ]


def with_pieces_joined(
    grids: list[Grid], findings: Findings, needs_die: bool = False
) -> list[Grid]:
    """Joins each grid to the one before it, if it has the same header and other keys."""
    runs: list[list[Grid]] = []
    taken: set[object] = set()
    for grid in grids:
        # Keys that restart make a new table. Any other overlap is left for the checker to report.
        parts = intervals_of(all_keys(filled(grid.column(0))))
        own: set[object] = {parts[0].low} if parts else {c.text for c in filled(grid.column(0))}
        first = runs[-1][0] if runs else None
        has_header = first and texts_of(first.header) == texts_of(grid.header)
        continues = first and has_header and grid.title in ("", first.title) and not own & taken
        if continues and (not needs_die or is_rolled(grid.corner, grid.column(0))):
            runs[-1].append(grid)
            taken |= own
        else:
            runs.append([grid])
            taken = own
    return [_joined(pieces, findings) for pieces in runs]


def _joined(pieces: list[Grid], findings: Findings) -> Grid:
    for first in (piece.body[0][0] for piece in pieces[1:] if piece.body):
        findings.note(first, f"The rows from {brief(first.text)} on continue the same table.")
    return replace(
        pieces[0],
        rows=[pieces[0].header, *(row for piece in pieces for row in piece.body)],
        notes=tuple(dict.fromkeys(note for piece in pieces for note in piece.notes)),
        footnotes={mark: text for piece in pieces for mark, text in piece.footnotes.items()},
    )


def _turned_upright(grid: Grid, findings: Findings) -> Grid:
    if not shapes.is_sideways(grid):
        return grid
    findings.note(grid.corner, "The table is read sideways: its top row picks a column.")
    if shapes.has_only_keys_on_top(grid):
        grid = grid.with_rows([[row[0].derive(""), *row] for row in grid.rows])
    return grid.transposed()
