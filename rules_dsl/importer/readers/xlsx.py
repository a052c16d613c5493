"""The cells of an Excel workbook."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from itertools import takewhile
from typing import Any, cast

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils import range_boundaries

from rules_dsl.importer.readers import damage
from rules_dsl.importer.readers.workbook import (
    Place,
    Sheet,
    Shown,
    check_extent,
    shown_date,
    shown_number,
)
from rules_dsl.importer.request import DecimalMark
from rules_dsl.syntax.markup import set_apart

_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
# The parts of a number format: words, a currency, the digits, and what only pads or colours.
_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]'
    r"|(?P<digits>General|[#0?][#0?,./ 1-9]*(?<! )(?:E[-+]0+)?)|\[[^\]<>=]*\]|[_*].|(?P<sign>.)",
    re.IGNORECASE,
)


def sheets_of(data: bytes, mark: DecimalMark) -> Iterator[Sheet]:
    with warnings.catch_warnings(action="ignore"):  # of styles and charts that it does not keep
        # Only in this mode does a stray style in a far corner cost nothing.
        opened = cache(partial(load_workbook, io.BytesIO(data), read_only=True, rich_text=True))
        for sheet in opened(data_only=True).worksheets:
            xml = cast(Any, sheet)._get_source().read()  # this mode tells of no merged cells
            saved = dict(_cells(sheet))
            cells = {at: _shown(c, mark) for at, c in saved.items() if c.value not in (None, "")}
            for at, cell in _cells(opened()[sheet.title]) if _FORMULA.search(xml) else ():
                if cell.data_type == "f" and at not in cells and saved[at].data_type == "n":
                    cells[at] = Shown(damage.NEVER_CALCULATED)
            yield Sheet(sheet.title, cells, dict(map(_merge, _MERGE.findall(xml))))


def _cells(sheet: Any) -> Iterator[tuple[Place, Any]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    width = 0
    for number, row in enumerate(sheet.rows):
        check_extent(number, 1)
        for column, cell in enumerate(row):
            if cell.value is not None:
                width = max(width, column + 1)
                check_extent(number + 1, width)
            if hasattr(cell, "row"):
                yield (number, column), cell


def _merge(reference: bytes) -> tuple[Place, Place]:
    left, top, right, bottom = (end or 1 for end in range_boundaries(reference.decode()))
    return (top - 1, left - 1), (bottom - top + 1, right - left + 1)


def _shown(cell: Any, mark: DecimalMark) -> Shown:
    match cell.value:
        case bool(flag):
            shown = Shown(str(flag).upper())
        case int(number) | float(number):
            shown = _number(Decimal(str(number)), cell.number_format, mark)
        case date() as day:
            shown = Shown(shown_date(day))
        case time() | timedelta():
            shown = Shown(str(cell.value))
        case CellRichText() as runs:
            shown = Shown("".join(map(_run, runs)))
        case text:
            shown = Shown(str(text).replace("_x000D_", ""))
    text = set_apart(shown.text, False, False, bool(cell.font and cell.font.strike))
    return shown._replace(text=text, is_bold=bool(cell.font and cell.font.b))


def _run(run: str | TextBlock) -> str:
    if isinstance(run, str):
        return run
    height = run.font.vertAlign
    return set_apart(
        run.text, height == "superscript", height == "subscript", bool(run.font.strike)
    )


def _number(value: Decimal, number_format: str, mark: DecimalMark) -> Shown:
    around, digits = _parsed(number_format)
    value *= 100 if digits.endswith("%") else 1
    if "/" in digits and (fraction := Fraction(value).limit_denominator(1000)).denominator > 1:
        whole, rest = divmod(abs(fraction), 1)
        text = f"{'-' if value < 0 else ''}{f'{whole} ' if whole else ''}{rest}"
        return Shown(around.replace("{}", text, 1))
    if digits == "00" and value == 0:  # on percentile dice
        return Shown(digits)
    has_places = re.fullmatch(r"[#0?,]*0(?:\.(0*))?%?", digits)
    return shown_number(value, len(has_places[1] or "") if has_places else None, mark, around)


@cache
def _parsed(number_format: str) -> tuple[str, str]:
    """What stands around a positive number, and its digits. A format with tricks is ignored."""
    around, digits, is_percent = "", [], False
    for part in takewhile(lambda part: part["sign"] != ";", _PART.finditer(number_format)):
        around += "{}" if part["digits"] else part[part.lastgroup] if part.lastgroup else ""
        digits += [part["digits"]] if part["digits"] else []
        is_percent |= part["sign"] == "%"
    if len(digits) != 1 or digits[0].endswith(",") or "[" in around:
        return "{}", ""
    return around.strip(), digits[0] + "%" * is_percent
