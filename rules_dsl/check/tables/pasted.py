"""Reads values as books print them: `*3*`, `5†`, `2nd`, `2 lb.`, `Cr1,200`.

A cell is read so only where it would otherwise be a mistake, so no text ever turns into a value.
"""

import re
from collections.abc import Sequence
from typing import Literal

from rules_dsl.check.symbols.context import Context
from rules_dsl.model.types import Quantity, Type
from rules_dsl.syntax import cells, printed, tree

_MAY_BE_VALUE = re.compile(r"[\d¼-¾⅐-⅞]|d[f%]|^(?:yes|no)$", re.IGNORECASE)  # a fast path for text
# Digits and signs that make no value, a reroll, or a range that has become a date.
_SLIP = re.compile(
    r"[-+\d.,!% dDxX*]+|\d+/0|\d*d\d+!*r[or]?[<>=]*\d*"
    r"|\d{1,2}-[A-Z][a-z]{2}|\d+/\d+/(?:19|20)\d\d"
)


def _parts(text: str) -> list[tree.Constant]:
    """The value that a plain cell spells, or the ends of its range."""
    if not _MAY_BE_VALUE.search(text):
        return []
    if (value := cells.literal(text)) is not None:
        return [value]
    bounds = cells.numeric_range(text)
    return [cells.literal(end) for end in bounds[:2] if end] if bounds else []


def unit_is_known(context: Context, value: object) -> bool:
    unit = value.unit if isinstance(value, tree.Amount) else ""
    return unit in ("", "%") or unit in context.units.measure_of


def is_blank(text: str) -> bool:
    """Whether a plain cell is empty, a dash or the word `none`."""
    return cells.is_empty(text) or text.lower() == "none"


def is_value(context: Context, text: str) -> bool:
    """Whether a plain cell is one value or one range, just as it stands."""
    parts = _parts(text)
    return bool(parts) and all(unit_is_known(context, part) for part in parts)


def respelled(context: Context, text: str, wanted: Type | None = None) -> str:
    """The cell as a rule file spells it. A value with an unknown unit is left to be reported."""
    if len(text) > printed.LONGEST_VALUE or is_value(context, text):
        return text
    words = printed.without_stray_signs(printed.without_marks(text))
    if not is_value(context, words):
        words = printed.ORDINAL.sub("", words)
    if isinstance(wanted, Quantity) and (found := printed.UNIT_IN_FRONT.fullmatch(words)):
        unit = _unit_meant(found[1].rstrip("."), wanted)
        words = f"{found[2]} {unit}" if unit else words
    return words if _parts(words) or words == "-" else text


def _unit_meant(typed: str, measure: Quantity) -> str | None:
    """The unit that a prefix means. A currency sign is the unit of its name, or the only unit."""
    units = [unit for unit, _ in measure.units]
    if typed not in printed.CURRENCY_SIGNS:
        return typed if typed in units else None
    names = printed.CURRENCY_SIGNS[typed]
    named = [unit for unit in units if unit.lower().removesuffix("s") in names]
    return next(iter(named or (() if units[1:] else units)), None)


ColumnKind = Literal["values", "text", "marked values"]


def column_kind(context: Context, column: Sequence[tree.Cell]) -> ColumnKind:
    """How a column with no stated type is read. Marked values, such as `_3_` alone, stay text."""
    texts = dict.fromkeys(cells.plain(cell.text) for cell in column)
    given = [text for text in texts if not is_blank(text)]
    if any(is_value(context, t) and not cells.is_dice_only_if_stated(t) for t in given):
        return "values"
    if not any(map(cells.must_be_literal, given)):
        are_marked = all(_is_marked_value(context, text) for text in given)
        return "marked values" if given and are_marked else "text"
    meant = [respelled(context, text) for text in given]
    amounts = sum(_lacks_its_measure(context, text) for text in meant)
    known = sum(is_value(context, text) for text in meant)
    are_figures = 2 * known > len(meant) or known + amounts == len(meant)
    has_slip = any(_is_slip(text) for text in given if cells.must_be_literal(text))
    has_formula = any(text.startswith("=") for text in given)
    return "values" if are_figures or has_slip or has_formula else "text"


def _is_marked_value(context: Context, text: str) -> bool:
    meant = respelled(context, text)
    return meant != text and is_value(context, meant)


def _lacks_its_measure(context: Context, text: str) -> bool:
    units = [part.unit for part in _parts(text) if isinstance(part, tree.Amount)]
    return any(unit.isalnum() or unit == "°" for unit in units) and not is_value(context, text)


def _is_slip(text: str) -> bool:
    is_mistyped = printed.is_mistyped_number(text.lstrip("+-").partition(" ")[0])
    return is_mistyped or (_SLIP.fullmatch(text) is not None and not text.endswith("*"))
