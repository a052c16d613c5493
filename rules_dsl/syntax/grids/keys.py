"""Reads the numbers and ranges that pick a row, in the ways that books spell them."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import inf
from typing import NamedTuple

from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.grids.grid import CACHED_CELLS, Row
from rules_dsl.syntax.printed import ORDINAL

_WORD = re.compile(r" ?([^\W\d¼-¾⅐-⅞]+\.?(?!\.)|[%\"″'′])")
_RANGE_WORD = re.compile(
    "to|or|and|up|at|most|least|under|below|less|than|over|above|more|lower|fewer|higher", re.I
)
_FIGURE = re.compile(r"[\d¼-¾⅐-⅞]")
_BETWEEN_FACES = re.compile(r"(?<=\d)[,/](?=\d{1,2}\b)")
_TWO_FACES = re.compile(r"(\d{1,2})(?: ?/ ?|,)(\d{1,2})")
_LONGEST_KEY = 120
# Among fractions, `more than 2` starts this far above 2.
_EPSILON = Fraction(1, 10**_LONGEST_KEY)

End = int | Fraction | float  # a float is infinite


class Interval(NamedTuple):
    low: End
    high: End

    def __str__(self) -> str:
        if self.low == -inf:
            return f"{self.high} or less"
        if self.high == inf:
            return f"{self.low}+"
        if self.low == self.high:
            return str(self.low)
        return f"{self.low} to {self.high}" if self.low < 0 else f"{self.low}–{self.high}"


class Key(NamedTuple):
    """`text` is the key as a rule file spells it, less its `unit`. `otherwise` has no intervals."""

    text: str
    intervals: tuple[Interval, ...]
    unit: str = ""

    @property
    def is_range(self) -> bool:
        return any(low != high for low, high in self.intervals)

    @property
    def is_whole(self) -> bool:
        return not any(type(end) is Fraction for part in self.intervals for end in part)


def key_of(*intervals: Interval) -> Key:
    return Key(", ".join(map(str, intervals)), intervals)


@lru_cache(maxsize=CACHED_CELLS)
def read_key(typed: str, step: int | Fraction = 1) -> Key | None:
    if typed.isascii() and typed.isdecimal() and len(typed) <= _LONGEST_KEY:
        return Key(typed, (Interval(int(typed), int(typed)),))
    if typed.lower() == "otherwise":
        return Key(typed, ())
    if len(typed) > _LONGEST_KEY or not _FIGURE.search(typed):
        return None
    text = ORDINAL.sub("", typed).replace(" or greater", " or more")
    text = re.sub(r"(?<=\d)[.):]$", "", text)
    text = re.sub(r"(?<=\d),? (?:or|and|&) (?=\d)", ", ", text)
    text = re.sub(r"(?<=\d) ?[~〜～] ?(?=\d)", "–", text)
    units = [word for word in _WORD.findall(text) if not _RANGE_WORD.fullmatch(word)]
    if units:
        is_in_front = not _FIGURE.search(text.partition(units[0])[0])
        is_dice = re.search(r"\d[^\W\d]\d|\d[dD]\b", text)
        if is_in_front or is_dice or len({singular(unit) for unit in units}) > 1:
            return None
        text = _WORD.sub(lambda word: "" if word[1] in units else word[0], text)
    intervals = [_interval(part, step) for part in cells.list_items(cells.plain(text))]
    found = tuple(filter(None, intervals))
    if len(found) < len(intervals):
        return None
    text = typed if text == ORDINAL.sub("", typed) else text  # a rule file reads `2nd` too
    return Key(text, found, units[-1].rstrip(".") if units else "")


def _interval(text: str, step: int | Fraction) -> Interval | None:
    bounds = cells.Bounds(text, text) if cells.literal(text) else cells.numeric_range(text)
    if bounds is None or text.startswith("*"):
        return None
    ends: list[End] = []
    for end, open_end in ((bounds.low, -inf), (bounds.high, inf)):
        value = cells.literal(end) if end else None
        if isinstance(value, tree.Amount) and not value.unit:
            ends.append(value.value if value.whole else Fraction(value.value))
        elif end:
            return None
        else:
            ends.append(open_end)
    low, high = ends
    if high < low < 0:
        low, high = high, low
    low = low + step if bounds.excludes_low else low
    return Interval(low, high - step if bounds.excludes_high else high)


def read_keys(column: Row, is_rolled: bool = False) -> list[Key | None]:
    """The key in each cell, or None. The other cells resolve ambiguous spellings."""
    texts = ["" if cell.stacks_numbers else cell.text for cell in column]
    if is_rolled:
        texts = [_BETWEEN_FACES.sub(", ", text) for text in texts]
    elif _has_pairs_of_faces(texts):
        texts = [_TWO_FACES.sub(r"\1–\2", text) for text in texts]
    texts = _without_better_and_worse(texts)
    keys = [read_key(text) for text in texts]
    if (step := step_of(filter(None, keys))) != 1:
        keys = [read_key(text, step) for text in texts]
    units = [singular(key.unit) for key in keys if key and key.unit]
    if len(set(units)) > 1 or len(units) * 2 < len(keys):
        keys = [None if key and key.unit else key for key in keys]
    for number, (above, key) in enumerate(pairwise(keys), 1):
        if above and key and key.text == "00" and any(high == 99 for _, high in above.intervals):
            keys[number] = key._replace(intervals=(Interval(100, 100),))
    return [
        None if key and not key.intervals and number < len(keys) else key
        for number, key in enumerate(keys, 1)
    ]


def step_of(keys: Iterable[Key]) -> int | Fraction:
    """How far from the end of one key the next may start, and leave no gap."""
    return 1 if all(key.is_whole for key in keys) else _EPSILON


def _without_better_and_worse(texts: list[str]) -> list[str]:
    """Rewrites `or better` and `or worse` as the open end away from the neighbouring key."""
    texts = list(texts)
    for end, beside in ((0, 1), (-1, -2)) if texts[1:] else ():
        number, found, _ = re.sub(" or worse$", " or better", texts[end]).partition(" or better")
        own, other = read_key(number), read_key(texts[beside].partition(" or ")[0])
        if found and own and other:
            texts[end] = f"{number} or {'more' if own.intervals > other.intervals else 'less'}"
    return texts


def _has_pairs_of_faces(texts: list[str]) -> bool:
    """Whether `4/5` or `4,5` lists two faces, as it does between `1–3` and `6`."""
    marked = (text for text in texts if "/" in text or "," in text)
    pairs = [_TWO_FACES.fullmatch(text) for text in marked if re.search(r"/|,\d", text)]
    return (
        bool(pairs)
        and all(pair and 1 < int(pair[1]) == int(pair[2]) - 1 for pair in pairs)
        and any(key and key.is_range for key in map(read_key, texts))
    )


def all_keys(column: Row) -> list[Key]:
    """The keys of a column, or an empty list unless every cell is one."""
    if not all(_FIGURE.search(cell.text) for cell in column[:-1]):
        return []
    keys = list(filter(None, read_keys(column)))
    return keys if len(keys) == len(column) and intervals_of(keys) else []


def intervals_of(keys: list[Key]) -> list[Interval]:
    return sorted(interval for key in keys for interval in key.intervals)


def overlap(keys: list[Key]) -> bool:
    return any(after.low <= before.high for before, after in pairwise(intervals_of(keys)))


def singular(unit: str) -> str:
    unit = unit.rstrip(".")
    if unit == "feet":
        return "foot"
    if unit.endswith(("ches", "xes", "sses")):
        return unit[:-2]
    return unit[:-1] if len(unit) > 2 and unit.endswith("s") and not unit.endswith("ss") else unit
