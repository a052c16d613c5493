"""The cells of an Excel workbook."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple, cast

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils import range_boundaries

from rules_dsl.importer.readers import damage
from rules_dsl.importer.readers.saved_cells import Place, Sheet, Shown, check_extent, shown_number
from rules_dsl.importer.request import DecimalMark
from rules_dsl.syntax.markup import set_apart

_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
# The parts of a number format: words, a currency, the digits, and what only pads or colours.
_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]'
    r"|(?P<digits>General|[#0?][#0?,./ 1-9]*(?<! )(?:E[-+]0+)?)|\[(?P<test>[<>=]+-?[\d.]+)\]"
    r"|\[[^\]]*\]|[_*].|(?P<sign>.)",
    re.IGNORECASE,
)


def sheets_of(data: bytes, mark: DecimalMark) -> Iterator[Sheet]:
    with warnings.catch_warnings(action="ignore"):  # of styles and charts that it does not keep
        # Only in this mode does a stray style in a far corner cost nothing.
        opened = cache(partial(load_workbook, io.BytesIO(data), read_only=True, rich_text=True))
        for sheet in opened(data_only=True).worksheets:
            xml = cast(Any, sheet)._get_source().read()  # this mode omits merged cells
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
            shown = Shown(str(day).removesuffix(" 00:00:00"))
        case time() | timedelta():
            shown = Shown(str(cell.value))
        case CellRichText() as runs:
            shown = Shown("".join(map(_run, runs)))
        case text:
            around = next((s.around for s in _sections(cell.number_format) if "@" in s.around), "@")
            shown = Shown(around.replace("@", str(text).replace("_x000D_", ""), 1))
    text = set_apart(shown.text, False, False, bool(cell.font and cell.font.strike))
    return shown._replace(text=text, is_bold=bool(cell.font and cell.font.b))


def _run(run: str | TextBlock) -> str:
    if isinstance(run, str):
        return run
    height, is_struck = run.font.vertAlign, bool(run.font.strike)
    return set_apart(run.text, height == "superscript", height == "subscript", is_struck)


class _Section(NamedTuple):
    """One of the parts of a number format that semicolons set apart."""

    test: str = ""
    around: str = ""
    digits: tuple[str, ...] = ()
    is_percent: bool = False


@cache
def _sections(number_format: str) -> list[_Section]:
    sections = [_Section()]
    for part in _PART.finditer(number_format):
        last, kind = sections[-1], part.lastgroup
        if part["sign"] == ";":
            sections.append(_Section())
        elif kind == "test":
            sections[-1] = last._replace(test=part[kind])
        elif kind == "digits":
            digits = (*last.digits, part[kind])
            sections[-1] = last._replace(around=last.around + "{}", digits=digits)
        elif kind:
            is_percent = last.is_percent or part["sign"] == "%"
            sections[-1] = last._replace(around=last.around + part[kind], is_percent=is_percent)
    return sections


def _section_for(value: Decimal, number_format: str) -> _Section:
    """Without tests, the sections are for positive numbers, negative ones and zero."""
    sections = _sections(number_format)[:3]
    if any(section.test for section in sections):
        return next((each for each in sections if _passes(value, each.test)), _Section())
    number = 1 if value < 0 else 2 if value == 0 else 0
    return sections[number if number < len(sections) else 0]


def _passes(value: Decimal, test: str) -> bool:
    bound = Decimal(test.lstrip("<>=") or value)
    return not test or ("<" if value < bound else ">" if value > bound else "=") in test


def _number(value: Decimal, number_format: str, mark: DecimalMark) -> Shown:
    """The number in its format, or plain if that would scale it, cut it or show a dash."""
    _, around, patterns, is_percent = _section_for(value, number_format)
    if not patterns and "@" in around:
        return shown_number(value, None, mark, around.replace("@", "{}", 1))
    if not patterns and re.match(r"\s*\w", around):
        return Shown(around)
    if len(patterns) != 1 or patterns[0].endswith(",") or not patterns[0].strip("?"):
        return shown_number(value, None, mark, "")
    digits, around, value = patterns[0], around.strip(), value * (100 if is_percent else 1)
    if "/" in digits:
        below = digits.partition("/")[2]
        exact = Fraction(value)
        if below.isdecimal() and int(below):
            exact = Fraction(round(value * int(below)), int(below))
        fraction = exact.limit_denominator(10 ** len(below) - 1 or 1)
        whole, rest = divmod(abs(fraction), 1)
        text = "-" * (value < 0) + " ".join(str(part) for part in (whole, rest) if part)
        stored = str(value) if abs(fraction - Fraction(value)) > 1e-12 else ""
        return Shown(around.strip("-").replace("{}", text or "0", 1), stored=stored)
    if digits == "00" and value == 0:  # on percentile dice
        return Shown(digits)
    has_places = re.fullmatch(r"[#0?,]*0(?:\.(0*))?", digits)
    return shown_number(value, len(has_places[1] or "") if has_places else None, mark, around)
