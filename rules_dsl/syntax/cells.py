"""How literals and ranges are spelled in table cells. What they mean is the checker's job."""

import re
from typing import NamedTuple
from unicodedata import normalize

from rules_dsl import runtime
from rules_dsl.runtime import Code, Dice, parse_code, parse_dice, parse_number, plain_typography
from rules_dsl.syntax.pipes import unbolded
from rules_dsl.syntax.tree import Amount


class Bounds(NamedTuple):
    """A range whose ends are still text. None is an open end."""

    low: str | None
    high: str | None
    excludes_low: bool = False
    excludes_high: bool = False
    up_to: bool = False


_BELOW = re.compile(r"(?:(<=|≤|up to |at most )|<|under |below |less than ) ?(.+)", re.IGNORECASE)
_ABOVE = re.compile(r"(?:(>=|≥|at least )|>|over |above |more than ) ?(.+)", re.IGNORECASE)
_OR_LESS = re.compile(r"(.+?)(?: (?:or|and) (?:less|lower|fewer|under|below)|-)", re.IGNORECASE)
_OR_MORE = re.compile(r"(.+?)(?: (?:or|and) (?:more|higher|over|above|up)| ?\+)", re.IGNORECASE)
_PLUS_THEN_UNIT = re.compile(rf"([+-]?(?:{runtime.NUMBER_PATTERN}))\+ ?([^\s0-9+-]+)")
_BETWEEN = re.compile(r" ?(?:\.\.|…) ?| to | ?- ?", re.IGNORECASE)
_STARTS_LIKE_NUMBER = re.compile(r"[\d+¼-¾⅐-⅞-]|\.\d|\* ?[\d¼-¾⅐-⅞]")
_LONGEST_LITERAL = 250


def plain(text: str) -> str:
    """A cell without bold marks, with keyboard dashes and single spaces."""
    return plain_typography(unbolded(text))


def is_empty(text: str) -> bool:
    return text in ("", "-")


def must_be_literal(text: str) -> bool:
    return _STARTS_LIKE_NUMBER.match(text) is not None


def literal(text: str) -> Amount | Code | Dice | bool | None:
    """The one value that a plain cell spells, or None."""
    if len(text) > _LONGEST_LITERAL:
        return None
    if text.isascii() and text.isdecimal():
        return Amount(int(text), "", True)
    if text.lower() in ("yes", "no"):
        return text.lower() == "yes"
    if "D" in text and (code := parse_code(text)):
        return code
    if "d" in text.lower() and (dice := parse_dice(text)):
        return dice
    if number := parse_number(text):
        whole = isinstance(number[0], int) and "." not in text and "/" not in text
        return Amount(number[0], normalize("NFKC", number[1]), whole)
    return None


def is_dice_only_if_stated(text: str) -> bool:
    """Whether dice, such as `d6!!`, could also be a word, and so need a typed column."""
    return not must_be_literal(text) and re.search(r"!!|\(|[\d%f!]d[lh]", text.lower()) is not None


def range_readings(text: str) -> list[Bounds]:
    """Each way to read a plain cell as a range. A hyphen may also be a sign or join two words."""
    if len(text) > _LONGEST_LITERAL:
        return []
    readings = []
    for found in _BETWEEN.finditer(text, 1):
        low, high = text[: found.start()], text[found.end() :]
        if high:
            # `+6 to +20+` has no upper end: the 20 is only advice.
            readings.append(Bounds(low, high))
            if high.endswith("+") and literal(high[:-1]) is not None:
                readings.append(Bounds(low + _unit_of(high[:-1], low), None))
    if (below := _BELOW.fullmatch(text)) is not None:
        up_to = text.lower().startswith("up to")
        readings.append(Bounds(None, below[2], excludes_high=not below[1], up_to=up_to))
    elif (above := _ABOVE.fullmatch(text)) is not None:
        readings.append(Bounds(above[2], None, excludes_low=not above[1]))
    elif (or_less := _OR_LESS.fullmatch(text)) is not None:
        readings.append(Bounds(None, or_less[1]))
    elif (or_more := _OR_MORE.fullmatch(text)) is not None:
        readings.append(Bounds(or_more[1], None))
    elif (with_unit := _PLUS_THEN_UNIT.fullmatch(text)) is not None:
        readings.append(Bounds(f"{with_unit[1]} {with_unit[2]}", None))
    return readings


def numeric_range(text: str) -> Bounds | None:
    """The range of numbers or codes that a plain cell spells, with a unit on both of its ends."""
    for reading in range_readings(text):
        low, high = reading.low, reading.high
        if all(end is None or isinstance(literal(end), Amount | Code) for end in (low, high)):
            if low and high:
                # On percentile dice, 00 is the highest result.
                high = "1" + high if re.fullmatch("00+", high) else high
                return reading._replace(low=low + _unit_of(high, low), high=high)
            return reading
    return None


def list_items(text: str) -> list[str]:
    return text.split(", ")


def is_list_of_figures(text: str) -> bool:
    """True of `1, 3, 5-6`, and false of `Sling, staff`."""
    items = list_items(text)
    return len(items) > 1 and all(
        must_be_literal(item) and (literal(item) is not None or numeric_range(item))
        for item in items
    )


def _unit_of(high: str, low: str) -> str:
    """The unit that the low end of a range borrows from its high end."""
    lender, borrower = literal(high), literal(low)
    if isinstance(lender, Amount) and isinstance(borrower, Amount) and not borrower.unit:
        return f" {lender.unit}".rstrip()
    return ""
