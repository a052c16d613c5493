"""Finds the numbers that a column of ranges is meant to cover."""

from math import inf

from rules_dsl.spreadsheet.columns import Reading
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
        low = -inf if bounds.low is None else int(bounds.low) + bounds.excludes_low
        return low, inf if bounds.high is None else int(bounds.high) - bounds.excludes_high
    except ValueError:
        return None
