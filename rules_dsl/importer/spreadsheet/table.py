"""Finds the table among the rows of a sheet: what stands above it, its header and its columns."""

import re
from itertools import pairwise
from typing import NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import listing
from rules_dsl.importer import spellings
from rules_dsl.importer.spreadsheet.records import Cell, Report
from rules_dsl.runtime import Dice

_DECORATION = re.compile(r"|[-–—=_]{3,}|```\w*")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_MOST_ROWS_ABOVE = 20
_Row = list[Cell]


class Column(NamedTuple):
    header: Cell
    cells: list[Cell]


class Table(NamedTuple):
    above: list[str]
    columns: list[Column]


def find_table(records: list[_Row], report: Report) -> Table:
    rows = [row for row in records if not is_decoration(row)]
    check_characters(rows, report)
    if not rows:
        raise report.file_fault("this file is empty", "Save the sheet that holds the table again.")
    start = _header_position(rows)
    header, body = rows[start], rows[start + 1 :]
    if not body:
        hint = "Put a row for each member below the header."
        raise report.fault(_filled(header)[0], "the table has a header but no rows", hint)
    _check_header(header, body, report)
    titles = _filled(header)
    if len(body) > limits.TABLE_ROWS or len(body) * len(titles) > limits.FILE_BYTES // 4:
        message = f"a table of {len(body):,} rows and {len(titles):,} columns is too large"
        raise report.file_fault(message, "Split it into several tables.", "limit")
    if start:
        report.remarks.append(f"Row {header[0].row} is taken for the header.")
    _remark_on_ragged_rows(header, body, report)
    above = [", ".join(cell.text for cell in _filled(row)) for row in rows[:start]]
    return Table(above, [Column(t, [_cell(row, t.column) for row in body]) for t in titles])


def is_decoration(row: _Row) -> bool:
    return all(_DECORATION.fullmatch(cell.text) for cell in row)


def _filled(row: _Row) -> _Row:
    return [cell for cell in row if cell.text]


def _cell(row: _Row, column: int) -> Cell:
    if column < len(row):
        return row[column]._replace(text=spellings.unguarded(row[column].text))
    end = row[-1].span
    return Cell("", row[0].row, column, end._replace(start=end.end))


def check_characters(rows: list[_Row], report: Report) -> None:
    if report.source.text.count("\0") > len(report.source.text) // 4:
        hint = by_command("Try `--encoding utf-16-le`, or save", "Save") + " it again as CSV UTF-8."
        raise report.file_fault("this file is not text in the encoding that it is read with", hint)
    broken, dittos = [], []
    for cell in (cell for row in rows for cell in row):
        if found := _CONTROL.search(cell.text):
            message = f"it holds the invisible character U+{ord(found[0]):04X}"
            other = by_command(", or check `--encoding`")
            report.damage(cell, message, f"Type the cell again{other}.")
        elif cell.had_line_break:
            broken.append(cell.address)
        elif cell.text in spellings.DITTO_MARKS:
            dittos.append(cell.address)
    report.stop_at_faults()
    if dittos:
        report.remarks.append(
            f"A ditto mark stays as typed in {listing(dittos)}. Write out what it stands for."
        )
    if broken:
        report.remarks.append(f"The lines of {listing(broken)} are joined: a cell is one line.")


def _header_position(rows: list[_Row]) -> int:
    """The header is the first row that is no title, or else the first below a block of details."""
    top = rows[:_MOST_ROWS_ABOVE]
    counts = [0 if _is_comment(top[n:]) else len(_filled(row)) for n, row in enumerate(top)]
    after_blank = [n for n, (a, b) in enumerate(pairwise(top), 1) if b[0].row > a[0].row + 1]
    if sum(count > 1 for count in counts) < min(2, len(top) - 1):  # a list of names
        return 1 if 1 in after_blank and len(rows) > 2 else 0
    first = next((number for number, count in enumerate(counts) if count > 1), 0)
    for number in after_blank:
        is_wider = number > first and counts[number] > max(counts[:number])
        if is_wider and not any(spellings.parts(cell.text) for cell in top[number][1:]):
            return number
    return first


def _is_comment(rows: list[_Row]) -> bool:
    """Whether the first row is one. `#` also means "number", in a header such as `# of dice`."""
    row, *below = rows
    if not re.match("# .", row[0].text):
        return False
    if not below or len(_filled(row)) < len(_filled(below[0])):
        return True
    heads_data = any(
        _is_data(cell.text, _cell(below[-1], cell.column).text) for cell in _filled(below[0])
    )
    return not (heads_data or row[0].text.lower().startswith("# of "))


def _check_header(header: _Row, body: list[_Row], report: Report) -> None:
    number = header[0].row
    titles = {cell.column: cell.text for cell in _filled(header)}
    for cell in _filled(header):
        if _is_data(cell.text, _cell(body[0], cell.column).text):
            hint = "Begin the table with a row of words that name its columns, such as `Level`."
            raise report.fault(
                cell, f"`{cell.text}` is a value, but row {number} is the header", hint
            )
    untitled: dict[int, Cell] = {}
    for row in body:
        filled = _filled(row)
        if len(titles) > 1 and {cell.column: cell.text for cell in filled} == titles:
            hint = "Delete this row, or give each table a sheet of its own."
            report.fault(filled[0], f"row {row[0].row} repeats the header", hint)
        for cell in filled:
            if cell.column not in titles:
                untitled.setdefault(cell.column, cell)
    for cell in untitled.values():
        hint = f"Type one in {cell.letter}{number}."
        if cell.column >= len(header):
            hint += " If a separator has split one cell in two, put that cell in quotes."
        elif not any(spellings.parts(below.text) for below in body[0]):
            hint += f" If the header is row {body[0][0].row}, delete row {number}."
        fault = report.damage if cell.column >= len(header) else report.fault
        fault(cell, f"`{cell.text}` stands in a column with no header", hint)
    report.stop_at_faults()


def _remark_on_ragged_rows(header: _Row, body: list[_Row], report: Report) -> None:
    """A missing or an extra separator shifts the cells after it, and nothing else shows that."""
    last = _filled(header)[-1].column
    usual = max(len(header), min(map(len, body)))
    if ragged := [str(row[0].row) for row in body if not last < len(row) <= usual]:
        rows = f"Rows {listing(ragged)} do" if ragged[1:] else f"Row {ragged[0]} does"
        report.remarks.append(
            f"{rows} not end where the header does. Check that each cell is in its column."
        )


def _is_data(title: str, below: str) -> bool:
    """A die is a fine header for the numbers that it rolls, but not for other dice."""
    parts = spellings.parts(title) if spellings.as_value(title, "point") else ()
    if parts and isinstance(parts[0], Dice | bool):
        return any(type(part) is type(parts[0]) for part in spellings.parts(below))
    return bool(parts) or spellings.is_date(title)
