"""Splits CSV or TSV text into cells that know their place, and collects what is said of them."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from rules_dsl.basics.diagnostics import Abandon, DiagnosticCode, Problems
from rules_dsl.basics.source import Source, Span

# A tie goes to the mark that is rarest inside cells.
_SEPARATORS = "\t;,"
_STATED_SEPARATOR = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
_ROWS_SAMPLED = 200


class Cell(NamedTuple):
    """`row` counts from 1, as the spreadsheet does, and `column` from 0."""

    text: str
    row: int
    column: int
    span: Span
    had_line_break: bool = False

    @property
    def letter(self) -> str:
        letters, number = "", self.column + 1
        while number:
            number, last = divmod(number - 1, 26)
            letters = chr(ord("A") + last) + letters
        return letters

    @property
    def address(self) -> str:
        return f"{self.letter}{self.row}"


class Report:
    """Faults, which stop the import, and remarks on how something was read."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.problems = Problems()
        self.remarks: list[str] = []
        self.is_damaged = False

    def damage(self, cell: Cell, message: str, hint: str, code: DiagnosticCode = "cell") -> Abandon:
        """A fault that no other reading of the table would mend, such as a date for a range."""
        self.is_damaged = True
        return self.fault(cell, message, hint, code)

    def fault(self, cell: Cell, message: str, hint: str, code: DiagnosticCode = "cell") -> Abandon:
        return self.problems.report(code, cell.span, f"cell {cell.address}: {message}", hint)

    def file_fault(self, message: str, hint: str, code: DiagnosticCode = "file") -> Abandon:
        return self.problems.report(code, Span(Source(self.source.path, ""), 0, 0), message, hint)

    def stop_at_faults(self) -> None:
        if self.problems.has_errors:
            raise Abandon


def read_records(report: Report) -> tuple[list[list[Cell]], str]:
    """Every row of the file, blank ones too, and the mark that separates its cells."""
    text = report.source.text
    stated = _STATED_SEPARATOR.match(text)
    start = stated.end() if stated else 0
    separator = stated[1] if stated else max(_SEPARATORS, key=lambda mark: _fit(text, mark))
    return _split(report, start, separator, quoted=True), separator


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many rows this mark splits alike, and how many it splits at all."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for fields in islice(csv.reader(io.StringIO(text), delimiter=separator), _ROWS_SAMPLED):
            if len(fields) > 1:
                widths[len(fields)] += 1
    return max(widths.values(), default=0), widths.total()


def _split(report: Report, start: int, separator: str, quoted: bool) -> list[list[Cell]]:
    source, rows = report.source, list[list[Cell]]()
    reader = csv.reader(
        io.StringIO(source.text[start:]),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=separator != " ",
        strict=True,
    )
    at = start
    try:
        for fields in reader:
            cells = []
            for column, field in enumerate(fields or [""]):
                while separator != " " and source.text.startswith(" ", at):
                    at += 1
                in_quotes = quoted and source.text.startswith('"', at)
                end = at + len(field) + (field.count('"') + 2 if in_quotes else 0)
                words = normalize("NFC", " ".join(field.split()))
                if in_quotes and _swallows_cells(field, separator, len(fields)):
                    raise csv.Error("a quote is part of the text")
                span = Span(source, at, end)
                cells.append(Cell(words, len(rows) + 1, column, span, "\n" in field.strip()))
                at = end + 1
            rows.append(cells)
    except csv.Error as error:
        if quoted and separator == "\t":  # Google Sheets puts no quotes around the cells of a TSV
            return _split(report, start, separator, quoted=False)
        raise _broken_row(report, len(rows) + 1, at, error) from None
    return rows


def _swallows_cells(quoted: str, separator: str, width: int) -> bool:
    """Whether the quotes round this are ditto or inch marks, which belong to different cells."""
    first, *others = quoted.split("\n")
    opens_alone = not first.partition(separator)[0].strip()
    if separator == "\t" and "\t" in quoted:
        return opens_alone or bool(others)
    if not (others and opens_alone):
        return False
    return quoted.count(separator) >= width - 1 if width > 1 else not others[-1].strip()


def _broken_row(report: Report, row: int, at: int, error: csv.Error) -> Abandon:
    quote = max(report.source.text.find('"', at), at)
    span = Span(report.source, quote, quote + 1)
    if "field limit" in str(error):
        message = f"row {row} has a cell of more than {csv.field_size_limit():,} characters"
        hint = "Shorten it, or look for a quote that is never closed."
        return report.problems.report("limit", span._replace(start=at, end=at), message, hint)
    message = f"row {row} has a quote that does not end where its cell ends"
    hint = 'Put the whole cell in quotes, and write `""` for a quote inside it.'
    return report.problems.report("syntax", span, message, hint)
