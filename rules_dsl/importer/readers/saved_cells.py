"""The cells of a workbook as a spreadsheet displays them, whatever the file format."""

from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from rules_dsl.basics import limits
from rules_dsl.importer.request import DecimalMark

Place = tuple[int, int]  # the row and the column, from 0


class Shown(NamedTuple):
    """A cell as displayed. `stored` is the underlying number, if that has more digits."""

    text: str
    is_bold: bool = False
    stored: str = ""


class Sheet(NamedTuple):
    """`merges` has the height and the width of each cell that spans others."""

    name: str
    cells: dict[Place, Shown]
    merges: dict[Place, Place]


class TooLarge(Exception):
    pass


def check_extent(rows: int, columns: int) -> None:
    if rows * columns > limits.SHEET_CELLS:
        raise TooLarge(f"has a sheet that reaches over more than {limits.SHEET_CELLS:,} cells")


def shown_number(value: Decimal, places: int | None, mark: DecimalMark, around: str) -> Shown:
    """The number rounded to `places`. `around` is the format's text, with `{}` for the digits."""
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
