"""Detects right-to-left text, for sheets that hold Hebrew or Arabic."""

import re
from collections import Counter
from unicodedata import bidirectional

# Beside right-to-left words, the 2 of `2d6` would join them and leave the `d6` behind.
_NOTATION = re.compile(r"((?<![0-9A-Za-z])[0-9]+[A-Za-z](?:[-+−*×/]?[0-9A-Za-z!%])*)")


def is_rtl(text: str) -> bool:
    """Most letters decide, not the first, since a Hebrew sentence may begin with `2d6`."""
    rtl, ltr = _letter_counts(text)
    return rtl > ltr


def has_rtl_letters(text: str) -> bool:
    return _letter_counts(text)[0] > 0


def split_at_notation(text: str) -> list[tuple[str, bool]]:
    """The stretches of the text, and whether each is notation that must read left to right."""
    return [(part, number % 2 == 1) for number, part in enumerate(_NOTATION.split(text))]


def _letter_counts(text: str) -> tuple[int, int]:
    if text.isascii():
        return 0, len(text)
    classes = Counter(map(bidirectional, text))
    return classes["R"] + classes["AL"], classes["L"]
