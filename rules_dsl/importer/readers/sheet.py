"""Finds the tables on one sheet of a spreadsheet, whichever way it was saved."""

import re
from collections.abc import Iterator
from itertools import chain, groupby

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.source import Span
from rules_dsl.importer.findings import Findings, check_size
from rules_dsl.importer.headers import with_sheet_header
from rules_dsl.importer.readers import damage
from rules_dsl.importer.request import Options
from rules_dsl.syntax.grids.dice import is_rolled, roll_in
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row, cell_of, filled, originals, squared
from rules_dsl.syntax.grids.spellings import kinds_in, value_of
from rules_dsl.syntax.markup import Style
from rules_dsl.syntax.pipes import unbolded

_DECORATION = re.compile(r"|[-–—=_]{3,}|```\w*")
# `="1-5"` and `'1-5` are how people keep a spreadsheet from making a date.
_GUARDED = re.compile(r"=\"([^\"]*)\"|'([-+]?\d[^']*)")
_NO_NAME = re.compile(r"[{}<>=;]|[.!?:]$|(?:\S+ ){6}|^[#/]|\d{4}-\d\d")
_SENTENCE = re.compile(r"(?:\S+ ){3}\S*\w{4}[.!]$|[{};]$|^[{\[<]")


def address(row: int, column: int) -> str:
    """A cell's name, such as `B3`, from its row and column counted from 0."""
    letters, number = "", column + 1
    while number:
        number, last = divmod(number - 1, 26)
        letters = chr(ord("A") + last) + letters
    return f"{letters}{row + 1}"


def sheet_cell(text: str, style: Style, span: Span, address: str) -> GridCell:
    """A spreadsheet has no markup, except for the bold that a rule file's cell can have."""
    if found := _GUARDED.fullmatch(text.strip()):
        text = found[1] or found[2] or ""
    if (words := unbolded(text)) != text:
        text, style = words, "bold"
    if _DECORATION.fullmatch(text):
        return GridCell(text, span, address=address)
    return cell_of(text, style, span, address).with_mark_apart(())


def sheet_grids(
    rows: list[Row], options: Options, findings: Findings, is_delimited: bool = False
) -> list[Grid]:
    """Raises RulesError if the spreadsheet has damaged a cell."""
    rows = [[row[0].derive("")] if _is_decoration(row) else row for row in rows]
    used = [number for number, row in enumerate(rows) if filled(row)]
    if not used:
        return []
    rows = rows[used[0] : used[-1] + 1]
    check_size(len(rows) * max(map(len, rows)), limits.SHEET_CELLS, rows[-1][0].span, len(used) - 1)
    grids = [with_sheet_header(block, findings) for block in _blocks(squared(rows), findings)]
    if not any(_is_table(grid, options) for grid in grids):
        return []
    faults = [f for grid in grids if grid.body for f in damage.faults_in(grid, options, findings)]
    if is_delimited:
        top = min(cell.span.line for cell in grids[0].header)
        start = next(n for n, row in enumerate(rows) if row[0].span.line >= top)
        faults += damage.ragged_rows(rows[start:], findings)
    if faults:
        raise RulesError(sorted(faults, key=lambda found: found.span.start))
    return grids


def _is_decoration(row: Row) -> bool:
    return all(_DECORATION.fullmatch(cell.typed) for cell in row)


def _blocks(rows: list[Row], findings: Findings) -> Iterator[Grid]:
    """Splits the sheet at each blank column that separates two tables."""
    whole, blocks = Grid(rows), list[list[int]]()
    runs = groupby(range(whole.width), lambda number: any(row[number].typed for row in rows))
    for run in (list(numbers) for is_used, numbers in runs if is_used):
        if not blocks or min(len(blocks[-1]), len(run)) < 2:
            blocks[-1:] = [[*chain(*blocks[-1:]), *run]]
            continue
        right = _trimmed(whole.with_columns(run))
        if _stands_alone(right, _trimmed(whole.with_columns(blocks[-1]))):
            blocks.append(run)
            findings.note(right.corner, "Another table starts here, beyond a blank column.")
        else:
            blocks[-1] += run
            findings.note(right.corner, "Beyond a blank column, this is the same table.")
    return (_trimmed(whole.with_columns(columns)) for columns in blocks)


def _trimmed(grid: Grid) -> Grid:
    used = [number for number, row in enumerate(grid.rows) if filled(row)]
    return Grid(grid.rows[used[0] : used[-1] + 1])


def _stands_alone(right: Grid, left: Grid) -> bool:
    """Whether `right` is a separate table: it has its own title or die, or other rows."""
    own, others = ([row for row in grid.rows if originals(row)[1:]] for grid in (right, left))
    if not own[1:] or not others:
        return False
    top, bottom = own[0][0].span.line, own[-1][0].span.line
    left_top, left_bottom = others[0][0].span.line, others[-1][0].span.line
    if right.corner.span.line < left_top:
        return True
    if [cell.text for cell in right.header] == [cell.text for cell in others[0][: right.width]]:
        return False
    firsts = [row[0] for row in own[1:]]
    has_names = kinds_in(firsts) == {"words"} and all(cell.text for cell in right.column(0))
    is_longer = right.rows[-1][0].span.line > left.rows[-1][0].span.line
    is_shorter = has_names and top == left_top and bottom < left_bottom
    starts_lower = right.corner.span.line > left_top
    return is_rolled(own[0][0], firsts) or starts_lower or is_longer or is_shorter


def _is_table(grid: Grid, options: Options) -> bool:
    """Whether the grid is a table, and not prose or a program that happens to have commas."""
    if not grid.body:
        return False
    if options.kind:
        return True
    lines = [filled(row) for row in grid.rows if filled(row)]
    if sum(len(line) > 1 for line in lines) < 2:
        is_die = roll_in(grid.corner.text) and len(grid.corner.text.split()) < 5
        odd = sum(bool(line[1:] or _NO_NAME.search(line[0].text)) for line in lines)
        are_names = lines[2:] and 4 * odd < len(lines) and not _NO_NAME.search(grid.corner.text)
        return bool(is_die or are_names)
    has_figures = any(value_of(cell) for line in lines for cell in line)
    is_cut = any(cell.text.count("(") != cell.text.count(")") for cell in grid.header)
    is_sentence = _SENTENCE.search(" ".join(cell.text for cell in grid.header).strip())
    return has_figures or not (is_cut or is_sentence)
