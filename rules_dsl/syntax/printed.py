"""Unambiguous spellings from books, which both the checker and the importer accept."""

import re
from typing import NamedTuple

from rules_dsl.runtime import plain_typography
from rules_dsl.syntax.markup import RAISED_DIGITS, SIGNS, words_of

ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|\.?[ºª])(?!\w)")
EACH_FURTHER = re.compile(r"\b(?:each|every|per|further|additional|thereafter)\b|^etc", re.I)
LONGEST_VALUE = 250
UNIT_IN_FRONT = re.compile(r"([^\W\d]+\.?|[$€£¥]) ?(\d[\d,./]*)")
CURRENCY_SIGNS = {
    "$": ("dollar", "usd"),
    "€": ("euro", "eur"),
    "£": ("pound", "gbp"),
    "¥": ("yen", "jpy"),
}

_DIE = re.compile(
    r"(?<!\w)\d{0,2}[dD](?:\d{1,4}|%|F)!?(?:k[hl]?\d)?"
    r"(?: ?[-+−–] ?(?:\d?[dD])?\d{1,3})*(?![\w%])"
)
# `2D` names no die, and other languages have their own letter for one.
OTHER_DIE = re.compile(
    r"(?:(?:Roll|Dice) \(?)?([1-9])[Dd](?:\)| [Rr]oll)?|(\d?)[WwKkTtКк](4|6|8|10|12|20|66|100)"
)
_MODIFIER = re.compile(r" ?\+ ?([^\W\d][\w .]*)?| ?[-−] ?([^\W\d][\w .]*)")
_LETTER_FOR_DIGIT = re.compile(r"\d+[OoIl][\dOoIl]*")
# In `5 m²` and `10³` the raised digit is no footnote mark.
_MARK_AT_END = re.compile(
    rf" ?[{SIGNS}]{{1,4}}$|(?:(?<=[\d%.)])(?<!\b10)| )[{RAISED_DIGITS}]{{1,2}}$|¹$"
)


def without_marks(typed: str) -> str:
    """A cell's words in keyboard forms, with no markup and no footnote mark."""
    return plain_typography(_MARK_AT_END.sub("", words_of(typed)))


def without_stray_signs(text: str) -> str:
    """`2 lb.` is `2 lb`, `1/1,000` is `1/1000`, and `±0` is `0`."""
    if text in ("±0", "+/-0", "+/- 0"):
        return "0"
    if not re.search(r"[\d¼-¾]", text):
        return text
    text = re.sub(r"(?<=/)\d{1,3}(?:,\d{3})+", lambda number: number[0].replace(",", ""), text)
    return re.sub(r"(?<=[^\W\d])\.(?=$|[-– ])", "", text)


def is_mistyped_number(text: str) -> bool:
    return _LETTER_FOR_DIGIT.fullmatch(text) is not None and not re.fullmatch(r"\d+l", text)


class HeaderDice(NamedTuple):
    """`dice` as a rule file spells them. `modifier` is None unless the header adds something."""

    dice: str
    modifier: str | None
    other_words: str
    subtracts: bool


def names_dice(header: str) -> bool:
    return _DIE.search(header) is not None


def dice_in_header(header: str) -> HeaderDice | None:
    """The one roll that a header names: `d6`, `Roll (2d6)`, `d20 + level`."""
    header = re.sub(r"^([1-9])D(?= ?\+ ?[^\W\d])", r"\1d6", header)
    if other := OTHER_DIE.fullmatch(header):
        header = f"{other[1]}d6" if other[1] else f"{other[2]}d{other[3]}"
    found = list(_DIE.finditer(header))
    if len(found) != 1:
        return None
    die = found[0]
    text = re.sub("d(?:%|00)", "d100", plain_typography(die[0]).replace("D", "d"))
    added = _MODIFIER.match(header, die.end())
    rest = header[: die.start()] + header[added.end() if added else die.end() :]
    words = " ".join(re.sub(r"[()\[\]:]", " ", rest).split())
    modifier = added[1] or added[2] or "" if added else None
    return HeaderDice("d66" if text == "1d66" else text, modifier, words, bool(added and added[2]))
