"""Undoes the ways in which books set a table on the page, and leaves upright tables."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rules_dsl.importer.grid import Cell, Findings, Grid, Row, brief, filled
from rules_dsl.importer.keys import all_keys, overlap, read_key, stretches_of
from rules_dsl.importer.rolls import is_rolled, roll_in
from rules_dsl.importer.values import kind_of, kinds_in
from rules_dsl.syntax import markup
from rules_dsl.syntax.printed import ORDINAL

_MOST_TITLE_ROWS = 5


def upright_tables(grid: Grid, findings: Findings) -> list[Grid]:
    """Each table that the grid holds, with a header and with no blank row or column."""
    grid = _with_header(_without_blank_columns(_without_footnote_rows(grid)), findings)
    tables: list[Grid] = []
    for above in _stacked(grid):
        for piece in _side_by_side(_without_blank_columns(above)):
            piece = piece.with_rows([piece.header, *filter(filled, piece.body)])
            piece = _turned_upright(piece, findings)
            if tables and continues(tables[-1], piece):
                tables[-1] = joined(tables[-1], piece, findings)
            else:
                tables.append(piece)
    if tables[1:]:
        findings.note(grid.corner, f"This table holds {len(tables)}, and each is declared.")
    # A note is printed once, below the last.
    return [*(replace(table, notes=()) for table in tables[:-1]), tables[-1]]


def _without_blank_columns(grid: Grid) -> Grid:
    used = [n for n in range(grid.width) if any(row[n].typed for row in grid.rows)]
    return grid.with_columns(used or [0])


def _without_footnote_rows(grid: Grid) -> Grid:
    """A last row that holds only `* Words` is a footnote."""
    rows, footnotes = list(grid.rows), dict(grid.footnotes)
    while rows[2:] and not filled(rows[-1][1:]):
        typed = rows[-1][0].typed
        text = typed.lstrip(markup.SIGNS + markup.RAISED_DIGITS)
        mark = typed.removesuffix(text)
        if typed and (not mark or not text or footnotes.get(mark)):
            break
        if typed:
            footnotes[mark] = text.strip()
        rows.pop()
    return replace(grid, rows=rows, footnotes=footnotes)


def _is_bold(row: Row) -> bool:
    return bool(filled(row)) and all(cell.style == "bold" for cell in filled(row))


def _looks_like_header(row: Row, below: list[Row]) -> bool:
    """It is a die above totals, or words that are bold or that stand above a column of values."""
    below = list(filter(filled, below))
    if not below or len(filled(row)) < min(2, len(row)):
        return False
    if is_rolled(row[0], [other[0] for other in below]):
        return True
    if _is_bold(row) and not _is_bold(below[0]):
        return kind_of(row[0]) in ("words", "empty")
    are_labels = all(other[0].style == "bold" for other in [row, *below])
    if are_labels or kinds_in(row) != {"words"}:
        return False
    columns = (kinds_in(list(column)) for column in zip(*below, strict=True))
    return any(len(kinds) == 1 and kinds != {"words"} for kinds in columns)


def _with_header(grid: Grid, findings: Findings) -> Grid:
    """The header may stand below a blank row or a title, fill two rows, or be missing."""
    grid = _below_titles(grid, findings)
    top, below = grid.header, grid.body
    if not below:
        return grid
    if not filled(top):
        if not _looks_like_header(below[0], below[1:]):
            return grid
        if not _is_bold(below[0]):
            findings.note(below[0][0], "This row is taken for the header.")
        return _with_two_rows_joined(grid.with_rows(below), findings)
    firsts = all_keys([row[0] for row in grid.rows if filled(row)])
    if (firsts and not overlap(firsts)) or _is_like_its_rows(grid):
        findings.note(grid.corner, "The top row is read as an entry, and not as a header.")
        return grid.with_rows([[cell.reading("") for cell in top], *grid.rows])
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
    for count, row in enumerate(grid.rows[:_MOST_TITLE_ROWS] if grid.width > 1 else ()):
        if len(filled(row)) > 1:
            titles = [cell for above in grid.rows[:count] for cell in filled(above)]
            spans_columns = count and filled(grid.rows[count - 1][1:])
            if not titles or spans_columns or not row[0].text or roll_in(titles[-1].text):
                break
            is_full = grid.width > 2 and len(filled(row)) == grid.width
            if _looks_like_header(row, grid.rows[count + 1 :]) or (
                is_full and kinds_in(row) == {"words"} and not row[0].style
            ):
                findings.note(row[0], "This row is taken for the header.")
                title, *more = [*filter(None, [grid.title]), *(cell.typed for cell in titles)]
                return replace(
                    grid, rows=grid.rows[count:], title=title, notes=(*more, *grid.notes)
                )
            break
    return grid


def _with_two_rows_joined(grid: Grid, findings: Findings) -> Grid:
    """`Distance`, set across `Hour` and `Day`, or `Weight` above `kg`."""
    if len(grid.rows) < 3:
        return grid
    top, lower, *body = grid.rows
    spans = any(
        low.text and before.text and up.text in ("", before.text)
        for (before, up), low in zip(pairwise(top[1:]), lower[2:], strict=True)
    )
    is_header = _looks_like_header(lower, body)
    if lower[0].text:
        is_below = spans or not top[0].text or is_rolled(lower[0], [row[0] for row in body])
        is_second_row = is_header and is_below and len(filled(top)) < len(top)
    else:
        are_units = kinds_in(lower) == {"words"} and all(
            "words" not in kinds_in([row[number] for row in body])
            for number, cell in enumerate(lower)
            if cell.text
        )
        is_second_row = spans or are_units or (_is_bold(lower) and not _is_bold(body[0]))
    if not is_second_row:
        return grid
    header, across = [], ""
    for number, (up, low) in enumerate(zip(top, lower, strict=True)):
        above = up.text or (across if low.text else "")
        across = above if number and low.text else ""
        words = low.text.lower() if above and low.text[1:].islower() else low.text
        cell = low if low.text else up
        header.append(cell._replace(text=f"{above} {words}".strip(), mark=low.mark or up.mark))
    example = next(cell for cell, low in zip(header[::-1], lower[::-1], strict=True) if low.text)
    findings.note(lower[0], f"The two header rows are joined, as in {brief(example.text)}.")
    return grid.with_rows([header, *body])


def _stacked(grid: Grid) -> Iterator[Grid]:
    """A header in the middle starts another table, and a lone cell above it is its title."""
    rows, title, header = [grid.header], grid.title, grid.header
    for number, row in enumerate(grid.body, 1):
        if rows[1:] and _starts_table(row, header, rows[-1], grid.rows[number + 1 : number + 4]):
            has_title = rows[2:] and len(filled(rows[-1])) == 1 < grid.width
            next_title = rows.pop()[0].typed if has_title and _is_words(rows[-1][0]) else ""
            yield replace(grid, rows=rows, title=title)
            rows, title, header = [], next_title, row
        rows.append(row)
    yield replace(grid, rows=rows, title=title)


def _is_words(cell: Cell) -> bool:
    return kind_of(cell) == "words"


def _starts_table(row: Row, header: Row, above: Row, below: list[Row]) -> bool:
    if not row[0].text or not any(map(filled, below)) or len(filled(row)) < 2:
        return False
    if [cell.text for cell in row] == [cell.text for cell in header]:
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
        stands_out and (_is_bold(row) or not filled(above)) and _looks_like_header(row, below)
    )


def _side_by_side(grid: Grid) -> list[Grid]:
    starts = [0]
    for number in range(2, grid.width - 1):
        if number - starts[-1] > 1 and _starts_beside(grid, number, starts[-1]):
            starts.append(number)
    pieces = [grid.with_columns(list(range(*ends))) for ends in pairwise([*starts, grid.width])]
    first = pieces[0]
    return [
        piece.with_rows([first.header, *piece.body])
        if piece.width == first.width and not filled(piece.header)
        else piece
        for piece in pieces
    ]


def _starts_beside(grid: Grid, number: int, start: int) -> bool:
    title, first = grid.header[number], grid.header[start]
    column, before = filled(grid.column(number)), filled(grid.column(start))
    if title.text and title.text == first.text:
        return title.text != grid.header[number - 1].text
    if is_rolled(title, column) and is_rolled(first, before):
        return not is_rolled(grid.header[number - 1], grid.column(number - 1))
    keys, earlier = stretches_of(all_keys(column)), stretches_of(all_keys(before))
    return bool(not title.text and keys and earlier and keys[0].low == earlier[-1].high + 1)


def continues(table: Grid, piece: Grid) -> bool:
    """Whether the piece has the table's header, and goes on with other keys."""
    if [cell.text for cell in table.header] != [cell.text for cell in piece.header]:
        return False
    if piece.title not in ("", table.title):
        return False
    before, after = filled(table.column(0)), filled(piece.column(0))
    if all_keys(before) and all_keys(after):
        # Rows that start afresh make a new table. A slip where two pieces meet is a mistake.
        return stretches_of(all_keys(before))[0].low != stretches_of(all_keys(after))[0].low
    return not {cell.text for cell in before} & {cell.text for cell in after}


def joined(table: Grid, piece: Grid, findings: Findings) -> Grid:
    if piece.body:
        first = piece.body[0][0]
        findings.note(first, f"The rows from {brief(first.text)} on continue the same table.")
    return replace(
        table,
        rows=[*table.rows, *piece.body],
        notes=tuple(dict.fromkeys([*table.notes, *piece.notes])),
        footnotes=table.footnotes | piece.footnotes,
    )


def _turned_upright(grid: Grid, findings: Findings) -> Grid:
    """Keys along the top, or rows that each hold one kind of value while the columns do not."""
    if not grid.body or grid.width < 3:
        return grid
    labels, across = grid.column(0), all_keys(grid.header[1:])
    if across and not overlap(across):
        if read_key(grid.corner.text) and not overlap(all_keys(grid.header)):
            unlabelled = [[row[0].reading(""), *row] for row in grid.rows]
            grid = grid.with_rows(unlabelled)
        elif filled(labels) and (
            not all(map(_is_words, labels)) or all(cell.text[:1].isdecimal() for cell in labels)
        ):
            return grid
    else:
        rows = [kinds_in(row[1:]) for row in grid.body]
        columns = [kinds_in(grid.column(number)) for number in range(1, grid.width)]
        is_mixed = all(len(kinds) > 1 for kinds in columns) and all(len(k) < 2 for k in rows)
        figures = sum(bool(kinds - {"words"}) for kinds in rows)
        is_plain = not grid.corner.text or len(set().union(*rows) - {"words"}) > 1
        are_named = all(map(_is_words, [*labels, *grid.header[1:]]))
        if not (is_mixed and figures and is_plain and are_named):
            return grid
    findings.note(grid.corner, "The table is read sideways: its top row picks a column.")
    return grid.transposed()
