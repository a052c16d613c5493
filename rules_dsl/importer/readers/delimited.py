"""Splits CSV or TSV text into cells."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import dropwhile, islice, zip_longest

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer.findings import Findings, check_size, how_to, refusal
from rules_dsl.importer.numbers import lists_faces, spelled
from rules_dsl.importer.readers import damage
from rules_dsl.importer.readers.book import Book, Section
from rules_dsl.importer.readers.sheet import address, sheet_cell, sheet_grids
from rules_dsl.importer.request import DecimalMark, Options
from rules_dsl.syntax.grids.grid import Row

# A tie goes to the mark that is rarest inside cells.
_SEPARATORS = "\t;,"
_STATED_SEPARATOR = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
_ROWS_SAMPLED = 200


def read_delimited(source: Source, options: Options, findings: Findings) -> Book:
    if not source.text.strip():
        hint = "Save the sheet that holds the table again."
        raise refusal(source.path, "this file is empty", hint)
    stated = _STATED_SEPARATOR.match(source.text)
    separator = stated[1] if stated else _separator(source.text)
    # Before the slow work of making cells. Titles and cells of several lines get some room.
    rows_at_least = sum(bool(line.strip(f' "{separator}')) for line in source.lines) // 2
    check_size(source.text.count(separator), limits.SHEET_CELLS, Span(source, 0, 0), rows_at_least)
    rows = _split(source, stated.end() if stated else 0, separator, quoted=True)
    mark = options.decimal or (_shown_mark(rows, findings) if separator == ";" else "point")
    grids = sheet_grids(rows, options._replace(decimal=mark), findings, is_delimited=True)
    return Book([Section("", grids)], decimal=mark)


def is_delimited(text: str) -> bool:
    """Whether a text of unknown format has a mark that splits its rows alike, below any titles."""
    separator = _separator(text)
    widths = list(dropwhile(lambda width: width < 2, _widths(text, separator)))
    if _STATED_SEPARATOR.match(text) or not widths[1:]:
        return bool(widths)
    if separator == "\t":
        is_numbered_list = re.search(r"^ *1[.)]\t", text, re.MULTILINE) and max(widths) == 2
        return min(widths) > 1 and not is_numbered_list
    has_sentences = re.search(r"(?m)[.!?]$", text)
    is_prose = has_sentences and not re.search(rf"{separator} ?\d|{separator}\S", text)
    return not is_prose and len(set(widths[len(widths) // 5 :])) == 1 < min(widths)


def has_tabs(text: str) -> bool:
    return _separator(text) == "\t" and _fit(text, "\t")[0] > 1


def _separator(text: str) -> str:
    return max(_SEPARATORS, key=lambda mark: _fit(text, mark))


def _widths(text: str, separator: str) -> list[int]:
    widths = []
    with suppress(csv.Error):
        for fields in islice(csv.reader(io.StringIO(text), delimiter=separator), _ROWS_SAMPLED):
            widths += [len(fields)] if "".join(fields).strip() else []
    return widths


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many rows this mark splits alike, and how many it splits at all."""
    widths = Counter(width for width in _widths(text, separator) if width > 1)
    return max(widths.values(), default=0), widths.total()


def _split(source: Source, start: int, separator: str, quoted: bool) -> list[Row]:
    """Every row of the file, blank ones too."""
    reader = csv.reader(
        io.StringIO(source.text[start:]),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=separator != " ",
        strict=True,
    )
    at, rows = start, list[Row]()
    try:
        for fields in reader:
            row = []
            for column, field in enumerate(fields or [""]):
                while separator != " " and source.text.startswith(" ", at):
                    at += 1
                in_quotes = quoted and source.text.startswith('"', at)
                end = at + len(field) + (field.count('"') + 2 if in_quotes else 0)
                if in_quotes and _swallows_cells(field, separator, len(fields)):
                    raise csv.Error("a quote is part of the text")
                row.append(sheet_cell(field, "", Span(source, at, end), address(len(rows), column)))
                at = end + 1
            rows.append(row)
    except csv.Error as error:
        if quoted and separator == "\t":  # Google Sheets puts no quotes around the cells of a TSV
            return _split(source, start, separator, quoted=False)
        raise RulesError([_broken_row(source, len(rows) + 1, at, error)]) from None
    return rows


def _swallows_cells(quoted: str, separator: str, width: int) -> bool:
    """Whether the quotes around a field are really ditto or inch marks of different cells."""
    first, *others = quoted.split("\n")
    opens_alone = not first.partition(separator)[0].strip()
    if separator == "\t" and "\t" in quoted:
        return opens_alone or bool(others)
    if not (others and opens_alone):
        return False
    return quoted.count(separator) >= width - 1 if width > 1 else not others[-1].strip()


def _broken_row(source: Source, row: int, at: int, error: csv.Error) -> Diagnostic:
    if "field limit" in str(error):
        message = f"row {row} has a cell of more than {csv.field_size_limit():,} characters"
        hint = "Shorten it, or look for a quote that is never closed."
        return Diagnostic("limit", Span(source, at, at), message, hint)
    quote = max(source.text.find('"', at), at)
    message = f"row {row} has a quote that does not end where its cell ends"
    hint = 'Put the whole cell in quotes, and write `""` for a quote inside it.'
    return Diagnostic("syntax", Span(source, quote, quote + 1), message, hint)


def _shown_mark(rows: list[Row], findings: Findings) -> DecimalMark:
    """The decimal mark that the cells imply. Files with semicolons often use a comma."""
    read = [
        (cell, spelled(cell.text, "point"), spelled(cell.text, "comma"))
        for column in zip_longest(*rows)
        for cells in [list(filter(None, column))]
        if not cells[0].text.endswith(": text") and not lists_faces(cells)
        for cell in cells
        if re.search(r"\d[.,]\d", cell.text)
    ]
    if any(point and not comma for _, point, comma in read):
        return "point"
    if shown := next((cell for cell, point, comma in read if comma and not point), None):
        findings.note(shown, f"The decimal mark is a comma, as `{shown.text}` shows.")
        return "comma"
    for cell, point, comma in read:
        if point and point != comma:
            message = f"`{cell.text}` could be {point.replace(',', '')} or {comma}"
            hint = f"To say which, {how_to('decimal', 'point')}, or {how_to('decimal', 'comma')}."
            raise RulesError([damage.fault(cell, message, hint, "ambiguous")])
    return "point"
