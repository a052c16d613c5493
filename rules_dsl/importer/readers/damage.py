"""Detects cells that a spreadsheet has damaged, such as a range turned into a date."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from rules_dsl.basics.diagnostics import Diagnostic, DiagnosticCode
from rules_dsl.importer.findings import Findings, how_to
from rules_dsl.importer.numbers import lists_faces, spelled
from rules_dsl.importer.request import DecimalMark, Options
from rules_dsl.syntax import markup, tree
from rules_dsl.syntax.grids import spellings
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row, filled
from rules_dsl.syntax.grids.spellings import is_range, kinds_in, value_in

_MONTHS = (
    "jan january januar jän janv ene gen sty янв",
    "feb february februar févr fév fev lut фев",
    "mar march mär märz mrz mars mrt мар",
    "apr april avr abr kwi апр",
    "may mai mag mei maj май мая",
    "jun june juni juin giu cze июн",
    "jul july juli juil lug lip июл",
    "aug august août ago sie авг",
    "sep sept september set wrz сен",
    "oct october okt oktober ott out paź окт",
    "nov november lis ноя",
    "dec december dez dezember déc dic gru дек",
)
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_YEAR = r"(?P<year>(?:[-/.]|,? )\d{2,4})?"
_TIME = r"(?:[ T]\d\d?:\d\d\S*(?: [AP]M)?)?"
_NAMED_DATES = (
    # After a mere space the month needs its capital: `1 set` and `5 mag` are amounts.
    re.compile(rf"(?i)(?P<day>\d\d?)(?:[-/]|\. ?| (?=(?-i:[A-Z]))(?!set|mag|out)){_MONTH}{_YEAR}"),
    re.compile(rf"{_MONTH}(?:[-/.]| (?<!set )(?<!mag )(?<!gen ))(?P<day>\d\d?){_YEAR}", re.I),
)
_NUMERIC_DATE = re.compile(
    r"(?:\d\d?([-/]|\. ?)\d\d?\1(?:19|20)?\d\d"
    rf"|(?:19|20)\d\d([-/]|\. ?)\d\d?\2\d\d?)\.?{_TIME}"
    r"|\d\d?\.\d\d?\.|(?:\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일]"
)
# A date that is formatted as a number counts days. These are the years 2000 to 2099.
_DAY_NUMBERS = range(36526, 73051)
_ERROR = re.compile(r"#[¡¿]?[A-ZА-ЯÄÖÜ/0]+[!?]|#N/[AD]|#NV|#{3,}|Err: ?\d{3}")
NEVER_CALCULATED = "=…"
_TIME_OF_DAY = re.compile(r"(?:\d+ days?, )?\d\d?:\d\d:\d\d(?: [AP]M)?")
_BRACKETED_NUMBER = re.compile(r"\([\d.,]+\)")
_NUMBER_THEN_MINUS = re.compile(r"[\d.,]+-")
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?|sum(?:me)?:?|gesamt:?", re.IGNORECASE)
_KEEP_AS_TEXT = "end the column's header with `: text`"
_TYPE_AGAIN = f"Format the column as text and type the cell again. If it is right, {_KEEP_AS_TEXT}."


def fault(cell: GridCell, message: str, hint: str, code: DiagnosticCode = "cell") -> Diagnostic:
    return Diagnostic(code, cell.span, f"cell {cell.address}: {message}", hint)


def faults_in(grid: Grid, options: Options, findings: Findings) -> Iterator[Diagnostic]:
    for cell in grid.all_cells:
        if (found := markup.INVISIBLE.search(cell.span.text)) and found[0] < "\xa0":  # a control
            message = f"it holds the invisible character U+{ord(found[0]):04X}"
            yield fault(cell, message, "Type the cell again, or check the file's encoding.")
        elif cell.text == NEVER_CALCULATED:
            hint = "Open the workbook in a spreadsheet, and save it again."
            yield fault(cell, "its formula has never been calculated", hint)
    for column in map(list, zip(*grid.rows, strict=True)):
        if not column[0].text.rstrip("?").endswith(": text"):
            yield from _in_column(column, options.decimal or "point")
    *above, last = grid.body
    if _TOTAL.fullmatch(last[0].text):
        columns = zip(*(map(_number, row) for row in grid.body), strict=True)
        if above[1:] and any(total and sum(parts) == total for *parts, total in columns):
            hint = "Delete the row. If it is a member, give it a longer name."
            yield fault(last[0], "this row adds up the rows above it", hint)
        findings.note(last[0], f"`{last[0].text}` is read as a member.")


def _number(cell: GridCell) -> int | Fraction:
    found = spellings.parts(_value(cell) or "")
    return sum(part.value for part in found if isinstance(part, tree.Amount))


def _value(cell: GridCell) -> str | None:
    text = spelled(cell.text, "point") or ("," in cell.text and spelled(cell.text, "comma"))
    return value_in(text) if text else None


def _in_column(column: Row, mark: DecimalMark) -> Iterator[Diagnostic]:
    given = [cell for cell in column[1:] if not cell.is_empty]
    values = {cell: value for cell in given if (value := _value(cell))}
    is_figure = re.compile(r"=|\([\d.,]+\)$|none$|otherwise$", re.IGNORECASE).match
    words = sum(cell not in values and not is_figure(cell.text) for cell in given)
    holds_values = words <= len(values)
    ranges = [v for v in values.values() if is_range(v) and not _NUMBER_THEN_MINUS.fullmatch(v)]
    among_small_ranges = ranges and not any(re.search(r"\d{4}|\d[.,/]\d", r) for r in ranges)
    # Beside `2/4/8`, which is no date, `5/10/20` is none either.
    is_typed = any(re.fullmatch(r"\d+/\d+/\d+", c.text) and not _is_date(c.text) for c in given)
    has_faces = any("," in cell.text for cell in values) and lists_faces(column)
    for cell in column:
        text = cell.text
        if text.isdecimal() and not among_small_ranges:
            continue
        if _ERROR.fullmatch(text):
            hint = "Mend it there. A cell such as `+1D` is taken for a formula: type `'+1D`."
            yield fault(cell, f"`{text}` is an error in the spreadsheet", hint)
        elif (_is_date(text) and not is_typed) or (among_small_ranges and _may_be_date(text)):
            typed = _range_before_date(text)
            what = f"`{typed}`" if typed else "a range or a fraction"
            message = f"`{text}` looks like a date that the spreadsheet has made of {what}"
            yield fault(cell, message, _TYPE_AGAIN)
        elif _TIME_OF_DAY.fullmatch(text):
            message = f"`{text}` looks like a time that the spreadsheet has made of odds"
            yield fault(cell, message, _TYPE_AGAIN)
        elif not holds_values or cell is column[0]:
            continue
        elif text.startswith("=") and text != NEVER_CALCULATED:
            hint = f"Save the sheet with its values, not its formulas, or {_KEEP_AS_TEXT}."
            yield fault(cell, f"`{text}` is a formula of the spreadsheet", hint)
        elif _BRACKETED_NUMBER.fullmatch(text):
            hint = f"Write `-{text[1:-1]}` if it is negative, or {_KEEP_AS_TEXT}."
            yield fault(cell, f"`{text}` could be a negative number or a remark", hint, "ambiguous")
        elif not ranges and _NUMBER_THEN_MINUS.fullmatch(text):
            hint = f"Write `-{text[:-1]}` or `{text[:-1]} or less`."
            yield fault(cell, f"`{text}` could be a negative number or a range", hint, "ambiguous")
        elif cell in values and not has_faces and not spelled(text, mark):
            message = f"`{text}` is not a number where the decimal mark is a {mark}"
            hint = "Write every number of the sheet with the same decimal mark."
            if mark == "point":
                how = how_to("decimal", "comma")
                hint = f"For a decimal comma, {how}. For a list, {_KEEP_AS_TEXT}."
            yield fault(cell, message, hint, "ambiguous")


def ragged_rows(rows: list[Row], findings: Findings) -> Iterator[Diagnostic]:
    """Reports rows of the wrong length: a missing or extra separator shifts later cells."""
    header = rows[0]
    for above, row in pairwise(rows):
        if not filled(above) and kinds_in(row) == {"words"} and len(row) > len(header):
            header = row  # of a wider table
        for cell in filled(row[len(header) :])[:1]:
            hint = "Give it one. If a separator has split one cell in two, put that cell in quotes."
            yield fault(cell, f"`{cell.text}` stands in a column with no header", hint)
        is_short = len(filled(row)) > 1 and filled(header[len(row) :])
        if is_short or (filled(row) and len(row) > max(len(header), len(rows[1]))):
            message = "This row does not end where the header does. Is each cell in its column?"
            findings.note(row[0], message)


def _is_date(text: str) -> bool:
    patterns = () if text.isdecimal() else (*_NAMED_DATES, _NUMERIC_DATE)
    return any(pattern.fullmatch(text) for pattern in patterns)


def _may_be_date(text: str) -> bool:
    """Whether a number would be a date in a column of small ranges."""
    if re.fullmatch(r"[0-9]{5}", text):
        return int(text) in _DAY_NUMBERS
    return re.fullmatch(r"\d\d?/\d\d?|\d\d\.\d\d", text) is not None


def _range_before_date(text: str) -> str | None:
    """The range that was typed, if the date reveals it: `5-Jan` was `1-5`."""
    if found := re.fullmatch(r"\d{4}-(\d\d)-(\d\d)", text):
        return "-".join(map(str, sorted(map(int, found.groups()))))
    for pattern in _NAMED_DATES:
        found = pattern.fullmatch(text)
        if found and not found["year"] and (month := _MONTH_NUMBERS.get(found["month"].lower())):
            low, high = sorted((month, int(found["day"])))
            return f"{low}-{high}"
    return None
