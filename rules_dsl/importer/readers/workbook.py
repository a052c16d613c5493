"""Reads a workbook sheet by sheet. `xlsx` and `ods` give the cells, as the program shows them."""

import io
import re
from dataclasses import replace
from zipfile import ZipFile

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer import spans
from rules_dsl.importer.findings import Findings, brief, refusal
from rules_dsl.importer.readers.book import Book, Section
from rules_dsl.importer.readers.saved_cells import Sheet, Shown, TooLarge
from rules_dsl.importer.readers.sheet import address, sheet_cell, sheet_grids
from rules_dsl.importer.request import Options
from rules_dsl.syntax.grids.grid import GridCell, Row
from rules_dsl.syntax.markup import tidied

_UNNAMED = re.compile(r"(?:sheet|tabelle|feuille?|hoja|foglio|blad|planilha|лист) ?\d*", re.I)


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
        message = f"this file is not a sound `.{options.format}` workbook"
        raise refusal(path, message, "Open it, and save it again, without a password.") from None


def _rows(path: str, sheet: Sheet, findings: Findings) -> list[Row]:
    """The sheet's cells. Their spans point into a made-up text with a line for each row."""
    height, width = (max(place[axis] for place in sheet.cells) + 1 for axis in (0, 1))
    places = [[(row, column) for column in range(width)] for row in range(height)]
    shown = [[sheet.cells.get(place, Shown("")) for place in row] for row in places]
    lines = (" | ".join(re.sub("[\r\n\ufeff]", " ", cell.text) for cell in row) for row in shown)
    source, at, rows = Source(f"{path}[{sheet.name}]", "\n".join(lines)), 0, list[Row]()
    rounded, prefix = [], f"{sheet.name}!"
    for number, line in enumerate(shown):
        rows.append([])
        for column, (text, is_bold, stored) in enumerate(line):
            span, place = Span(source, at, at + len(text)), prefix + address(number, column)
            rows[-1].append(sheet_cell(text, "bold" if is_bold else "", span, place))
            rounded += [(rows[-1][-1], stored)] if stored else []
            at = span.end + (3 if column + 1 < width else 1)
    for cell, stored in rounded[:1]:
        findings.note(cell, f"{stored} is read as the sheet shows it, `{cell.text}`, and so on.")
    for (top, left), (down, across) in sheet.merges.items():
        if (top, left) in sheet.cells:
            size = min(down, height - top), min(across, width - left)
            block = spans.spanning(rows[top][left], *size)
            for row, part in zip(rows[top : top + len(block)], block, strict=True):
                row[left : left + len(part)] = part
    return rows
