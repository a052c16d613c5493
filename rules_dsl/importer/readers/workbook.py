"""Reads a workbook sheet by sheet. `xlsx` and `ods` give the cells, as the program shows them."""

import io
import re
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple
from zipfile import ZipFile

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer import spans
from rules_dsl.importer.findings import Findings, brief, refusal
from rules_dsl.importer.readers.book import Book, Section
from rules_dsl.importer.readers.sheet import address, sheet_cell, sheet_grids
from rules_dsl.importer.request import DecimalMark, Options
from rules_dsl.syntax.grids.grid import GridCell, Row
from rules_dsl.syntax.markup import tidied

_UNNAMED = re.compile(r"(?:sheet|tabelle|feuille?|hoja|foglio|blad|planilha|лист) ?\d*", re.I)

Place = tuple[int, int]  # the row and the column, from 0


class Shown(NamedTuple):
    """`stored` is the number behind it, if that has more digits."""

    text: str
    is_bold: bool = False
    stored: str = ""


class Sheet(NamedTuple):
    """`merges` has the height and the width of each cell that spans others."""

    name: str
    cells: dict[Place, Shown]
    merges: dict[Place, Place]


def read_workbook(path: str, data: bytes, options: Options, findings: Findings) -> Book:
    """A damaged sheet is left out, and its faults are mistakes."""
    sections = []
    for sheet in _sheets(path, data, options):
        try:
            grids = sheet_grids(_rows(path, sheet, findings), options, findings)
        except RulesError as error:
            findings.mistakes.add(*error.diagnostics)
            continue
        heading = "" if _UNNAMED.fullmatch(sheet.name) else tidied(sheet.name)
        if grids:
            sections.append(Section(heading, [replace(grid, heading=heading) for grid in grids]))
        else:
            message = f"The sheet {brief(sheet.name)} holds no table, and is left out."
            findings.note(GridCell("", Span(Source(path, ""), 0, 0)), message, place="")
    if not sections and findings.mistakes.has_errors:
        raise RulesError(findings.mistakes.in_order())
    return Book(sections)


def _sheets(path: str, data: bytes, options: Options) -> list[Sheet]:
    # Each library takes longer to load than most imports take to run.
    if options.format == "ods":
        from rules_dsl.importer.readers.ods import sheets_of
    else:
        from rules_dsl.importer.readers.xlsx import sheets_of
    try:
        unpacked = sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist())
        if unpacked > limits.UNPACKED_BYTES:
            raise TooLarge(f"unpacks to more than {limits.UNPACKED_BYTES // 10**6} MB")
        return [sheet for sheet in sheets_of(data, options.decimal or "point") if sheet.cells]
    except TooLarge as error:
        hint = "Copy the sheets that you need into a workbook of their own."
        raise refusal(path, f"this workbook {error}", hint, "limit") from None
    except Exception:  # the libraries raise whatever their parsers do
        hint = "Open it, and save it again, without a password."
        raise refusal(
            path, f"this file is not a sound `.{options.format}` workbook", hint
        ) from None


class TooLarge(Exception):
    pass


def check_extent(rows: int, columns: int) -> None:
    if rows * columns > limits.SHEET_CELLS:
        raise TooLarge(f"has a sheet that reaches over more than {limits.SHEET_CELLS:,} cells")


def _rows(path: str, sheet: Sheet, findings: Findings) -> list[Row]:
    """Messages point into a text that has a line for each row."""
    height, width = (max(place[axis] for place in sheet.cells) + 1 for axis in (0, 1))
    places = [[(row, column) for column in range(width)] for row in range(height)]
    shown = [[sheet.cells.get(place, Shown("")) for place in row] for row in places]
    lines = (" | ".join(re.sub("[\r\n\ufeff]", " ", cell.text) for cell in row) for row in shown)
    source, at, rows = Source(f"{path}[{sheet.name}]", "\n".join(lines)), 0, list[Row]()
    rounded = []
    for number, line in enumerate(shown):
        rows.append([])
        for column, (text, is_bold, stored) in enumerate(line):
            span, place = Span(source, at, at + len(text)), address(number, column)
            rows[-1].append(
                sheet_cell(text, "bold" if is_bold else "", span, f"{sheet.name}!{place}")
            )
            rounded += [(rows[-1][-1], stored)] if stored else []
            at = span.end + (3 if column + 1 < width else 1)
    for cell, stored in rounded[:1]:
        findings.note(cell, f"{stored} is read as the sheet shows it, `{cell.text}`, and so on.")
    for (top, left), (down, across) in sheet.merges.items():
        if (top, left) in sheet.cells:
            block = spans.spanning(
                rows[top][left], min(down, height - top), min(across, width - left)
            )
            for row, part in zip(rows[top : top + len(block)], block, strict=True):
                row[left : left + len(part)] = part
    return rows


def shown_number(value: Decimal, places: int | None, mark: DecimalMark, around: str) -> Shown:
    """`around` has `{}` between the words or signs that the cell's format adds."""
    value = Decimal(f"{value:.15g}")  # a spreadsheet keeps no more
    stored = digits = format(value.normalize(), "f")
    if places is not None and value.adjusted() < 15 and places < 13:
        digits = format(value.quantize(Decimal(10) ** -places, ROUND_HALF_UP) + 0, "f")
    text, _, after = around.partition("{}")
    number = digits.lstrip("-").replace(".", "," if mark == "comma" else ".")
    if digits.startswith("-") and not text.endswith(("-", "−")):  # as accountants have it
        text = "-" + text.strip("-−+(")
        after = after.rstrip("- " if "(" in after else "- )")
    return Shown(f"{text}{number}{after}", stored="" if Decimal(digits) == value else stored)
