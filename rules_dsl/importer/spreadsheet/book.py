"""Gives a sheet that is laid out as a book's table to the readings that a chapter gets."""

import re
from dataclasses import replace
from pathlib import PurePath

from rules_dsl.basics.diagnostics import Diagnostic, listing
from rules_dsl.basics.source import Span
from rules_dsl.importer import spellings
from rules_dsl.importer.assembly import Declared, assemble
from rules_dsl.importer.grid import Findings, Grid, Section, cell_of, check_size, squared
from rules_dsl.importer.request import Imported, Options
from rules_dsl.importer.spreadsheet.columns import check_for_damage
from rules_dsl.importer.spreadsheet.records import Cell, Report
from rules_dsl.importer.spreadsheet.table import check_characters, is_decoration


def book_declarations(
    records: list[list[Cell]], separator: str, options: Options, report: Report
) -> Imported:
    """Raises Abandon if the spreadsheet has damaged a cell, or if there is no table."""
    check_characters(records, report)
    cells = [cell for row in records for cell in row]
    as_typed = {cell.column for cell in cells if _shows_that_it_is_typed(cell.text)}
    for cell in (cell for cell in cells if cell.column not in as_typed):
        check_for_damage(cell, report)
    report.stop_at_faults()
    used = [number for number, row in enumerate(records) if not is_decoration(row)]
    if len(used) < 2:
        raise report.file_fault("this file has no table", "Save a header and the rows below it.")
    check_size(len(records) * max(map(len, records)), len(used) - 1, cells[0].span)
    rows = [
        [cell_of("" if is_blank else spellings.unguarded(cell.text), cell.span, ()) for cell in row]
        for row in records[used[0] : used[-1] + 1]
        for is_blank in [is_decoration(row)]
    ]
    findings = Findings()
    commas = [cell for row in rows for cell in row if re.match(r"\d+,\d\d?\b", cell.text)]
    if separator == ";" and commas and not options.decimal:
        findings.note(commas[0], f"The decimal mark is a comma, as `{commas[0].text}` shows.")
        options = options._replace(decimal="comma")
    stem = PurePath(report.source.path).stem.replace("_", " ")
    grid = Grid(squared(rows), heading=stem[:1].upper() + stem[1:])
    imported = assemble(report.source, None, [Section("", [grid])], options, findings, Declared())
    addresses = {cell.span: cell.address for cell in cells}
    return imported._replace(mistakes=[_addressed(m, addresses) for m in imported.mistakes])


def _shows_that_it_is_typed(text: str) -> bool:
    """Beside `2/4/8`, which is no date, `5/10/20` is none either."""
    is_triple = re.fullmatch(r"\d+/\d+/\d+", text) and not spellings.is_date(text)
    return bool(is_triple) or text.endswith(": text")


def _addressed(mistake: Diagnostic, addresses: dict[Span, str]) -> Diagnostic:
    places = [addresses[span] for span in (*(label.span for label in mistake.also), mistake.span)]
    where = f"cells {listing(places)}" if places[1:] else f"cell {places[0]}"
    return replace(mistake, message=f"{where}: {mistake.message}")
