"""Respells numbers as a rule file has them. A cell keeps its typed form, in case it is text."""

import re
from decimal import Decimal

from rules_dsl.importer.request import DecimalMark
from rules_dsl.syntax.grids.dice import is_rolled
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row
from rules_dsl.syntax.grids.keys import all_keys
from rules_dsl.syntax.grids.spellings import value_in
from rules_dsl.syntax.printed import LONGEST_VALUE

FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SPACED_DIGITS = re.compile(r"(?<![\d.,])(?<!\d )[1-9]\d{0,2}(?:[ '’]\d{3})+(?![\d/]| \d)")

_FLAGS = dict.fromkeys(("TRUE", "True", "true", "WAHR", "VRAI", "VERDADERO", "VERO"), "yes")
_FLAGS |= dict.fromkeys(("FALSE", "False", "false", "FALSCH", "FAUX", "FALSO"), "no")
_MAY_BE_RESPELLED = re.compile(r"\d[ '’.,Ee][-+]?\d|[！-～]")
_MARKED_NUMBER = re.compile(r"\d+(?:[.,]\d+)+")
_COMMA_NUMBER = re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?")
# A spreadsheet always writes the exponent's sign. `1E3` is more likely a room on a map.
_EXPONENT = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?[Ee][-+][0-9]{1,2}")


def spelled(text: str, mark: DecimalMark, joins_groups: bool = True) -> str | None:
    """The cell with its numbers respelled, if it holds only figures under this decimal mark."""
    if len(text) > LONGEST_VALUE:
        return None
    if text not in _FLAGS and not _MAY_BE_RESPELLED.search(text):
        return text if value_in(text) else None
    text = _FLAGS.get(text, text).translate(FULL_WIDTH)
    if joins_groups:
        text = _SPACED_DIGITS.sub(lambda number: re.sub(r"\D", "", number[0]), text)
    if mark == "comma":
        if not all(map(_COMMA_NUMBER.fullmatch, _MARKED_NUMBER.findall(text))):
            return None
        text = _MARKED_NUMBER.sub(lambda n: n[0].replace(".", "").replace(",", "."), text)
    if _EXPONENT.fullmatch(text):
        text = format(Decimal(text), "f")
    pieces = filter(None, (piece.strip(" $€£¥") for piece in re.split("[/()]", text)))
    return text if value_in(text) or all(map(value_in, pieces)) else None


def with_numbers_respelled(grid: Grid, mark: DecimalMark) -> Grid:
    columns = [_respelled(list(column), mark) for column in zip(*grid.rows, strict=True)]
    return grid.with_rows([list(row) for row in zip(*columns, strict=True)])


def lists_faces(column: Row) -> bool:
    """Whether `4,5` in this column is two faces, as it is under a die or among whole ranges."""
    header, *body = column
    return is_rolled(header, body) or any(key.is_range and key.is_whole for key in all_keys(body))


def _respelled(column: Row, mark: DecimalMark) -> Row:
    mark = "point" if mark == "comma" and lists_faces(column) else mark
    has_thousands = any(map(_is_one_number, column))
    read = [
        None if c.stacks_numbers else spelled(c.text, mark, has_thousands and _is_grouped(c))
        for c in column
    ]
    texts = [text or cell.text for text, cell in zip(read, column, strict=True)]
    # In a spreadsheet `12.0` is a way to show 12, but in a rule file it is no whole number.
    figures = [text for text in texts[1:] if text]
    if column[0].address and all(re.fullmatch(r"[-+−]?\d+\.0+", text) for text in figures):
        texts[1:] = [text.partition(".")[0] for text in texts[1:]]
    return [
        cell if text == cell.text else cell._replace(text=text, respelled=(text, cell.text))
        for cell, text in zip(column, texts, strict=True)
    ]


def _is_one_number(cell: GridCell) -> bool:
    """Whether grouped digits are surely one number: `10 000` and `12'500`, but not `80 120`."""
    found = _SPACED_DIGITS.search(cell.text[:LONGEST_VALUE])
    if not found or cell.stacks_numbers:
        return False
    if " 0" in found[0] or " " not in found[0]:
        return True
    has_no_break = found[0] not in cell.span.text
    return bool(cell.address) and found[0].count(" ") == 1 and (len(found[0]) == 5 or has_no_break)


def _is_grouped(cell: GridCell) -> bool:
    """Whether grouped digits are one number, given that others in their column are."""
    is_likely = cell.address or re.match(r"\d \d{3}\b(?! \d)", cell.text)
    return _is_one_number(cell) or bool(is_likely and not is_series(cell.text))


def is_series(text: str) -> bool:
    """Whether the text looks like several numbers: `80 120 160` or `80,120,160`."""
    found = re.search(r"(?<!\d)\d{2,3}(?:[ ,][1-9]\d\d){2,}(?![ ,]0)", text)
    groups = re.findall(r"\d+", found[0]) if found else []
    return bool(found) and ("," not in text or groups == sorted(groups, key=int))
