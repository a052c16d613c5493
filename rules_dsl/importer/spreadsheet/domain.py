"""Finds the numbers that a column of ranges is meant to cover."""

import re
from itertools import pairwise
from math import inf

from rules_dsl.importer.spreadsheet.columns import Reading
from rules_dsl.importer.spreadsheet.records import Cell
from rules_dsl.syntax import cells


def is_d66(ranges: Reading) -> bool:
    return ranges.title.lower() == "d66"


def domain_of(ranges: Reading) -> str | None:
    """The type of the input that looks up a row, if each row holds whole numbers."""
    if is_d66(ranges):
        return f"[{', '.join(f'{tens}1..{tens}6' for tens in range(1, 7))}]"
    ends = [_ends(cells.plain(text)) for text in ranges.texts]
    spans = [span for span in ends if span]
    if len(spans) < len(ends):
        return None
    low, high = min(low for low, _ in spans), max(high for _, high in spans)
    return "whole" if low == -inf else f"{low}+" if high == inf else f"{low}..{high}"


def _ends(text: str) -> tuple[float, float] | None:
    if text.lower() == "otherwise":
        return -inf, inf
    text = "100" if text == "00" else text
    bounds = cells.numeric_range(text) or cells.Bounds(text, text)
    if bounds.up_to:  # only bands know where such a row starts
        return None
    try:
        low = -inf if bounds.low is None else int(bounds.low)
        high = inf if bounds.high is None else int(bounds.high)
    except ValueError:
        return None
    return low + 1 if bounds.excludes_low else low, high - 1 if bounds.excludes_high else high


def zero_for_highest(reading: Reading) -> tuple[Cell, str] | None:
    """A zero below the first row, under a die whose highest face shows it, and that face."""
    die = re.search(r"(?<!\w)1?[dD](10+(?!\w)|%)", reading.title)
    if die is None:
        return None
    highest = "100" if die[1] == "%" else die[1]
    for above, cell in pairwise(reading.column.cells):
        zero = re.search(r"(?:^|, |(?<=\d) ?- ?)(0+)$", cells.plain(cell.text))
        if zero is None:
            continue
        ends_range = "-" in zero[0]
        follows_nines = cells.plain(above.text).endswith("9" * len(zero[1]))
        if len(zero[1]) == 1 or not (ends_range or follows_nines):  # else `00` is 100 already
            return cell, highest
    return None
