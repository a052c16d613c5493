"""How spreadsheets write values, in the languages and number formats that they are set to."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal

from rules_dsl.basics.source import Source
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.tokens import scan

DecimalMark = Literal["point", "comma"]

DITTO_MARKS = ('"', "”", "“", "„", "″", "〃")

_MONTHS = (
    "jan january januar jän janv ene gen sty янв",
    "feb february februar févr fév fev lut фев",
    "mar march mär märz mrz mars mrt мар",
    "apr april avr abr kwi апр",
    "may mai mag mei maj май мая",
    "jun june juni juin giu cze июн",
    "jul july juli juil lug lip июл",
    "aug august août ago sie авг",
    "sep sept september set wrz сен",
    "oct october okt oktober ott out paź окт",
    "nov november lis ноя",
    "dec december dez dezember déc dic gru дек",
)
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_YEAR = r"(?P<year>(?:[-/.]|,? )\d{2,4})?"
_TIME = r"(?:[ T]\d\d?:\d\d\S*(?: [AP]M)?)?"
_NAMED_DATES = (
    # After a mere space the month needs its capital: `1 set` and `5 mag` are amounts.
    re.compile(
        rf"(?P<day>\d\d?)(?:[-/]|\. ?| (?=(?-i:[A-Z]))(?!set|mag|out)){_MONTH}{_YEAR}", re.I
    ),
    re.compile(rf"{_MONTH}(?:[-/.]| (?<!set )(?<!mag )(?<!gen ))(?P<day>\d\d?){_YEAR}", re.I),
)
_NUMERIC_DATE = re.compile(
    r"(?:\d\d?([-/]|\. ?)\d\d?\1(?:19|20)?\d\d"
    rf"|(?:19|20)\d\d([-/]|\. ?)\d\d?\2\d\d?)\.?{_TIME}"
    r"|\d\d?\.\d\d?\.|(?:\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일]"
)
# A date that is formatted as a number counts days. These are the years 2000 to 2099.
_DAY_NUMBERS = range(36526, 73051)
_ERROR = re.compile(r"#[¡¿]?[A-ZА-ЯÄÖÜ/0]+[!?]|#N/[AD]|#NV|#{3,}|Err: ?\d{3}")
_FLAGS = dict.fromkeys(("TRUE", "True", "true", "WAHR", "VRAI", "VERDADERO", "VERO"), "yes")
_FLAGS |= dict.fromkeys(("FALSE", "False", "false", "FALSCH", "FAUX", "FALSO"), "no")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_GUARDED = re.compile(r"=\"([^\"]*)\"|'([-+]?\d[^']*)")
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[ '’]\d{3})+(?![\d/])")
_MARKED_NUMBER = re.compile(r"\d+(?:[.,]\d+)+")
_COMMA_NUMBER = re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?")
_EXPONENT = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?[Ee][-+]?[0-9]{1,2}")
_LONGEST_VALUE = 250


def unguarded(text: str) -> str:
    """`="1-5"` and `'1-5` are how people keep a spreadsheet from making a date."""
    found = _GUARDED.fullmatch(text)
    return (found[1] or found[2] or "").strip() if found else text


def as_value(text: str, mark: DecimalMark) -> str | None:
    """The cell as a rule file spells it, if it holds a value or a range of values."""
    if len(text) > _LONGEST_VALUE:
        return None
    if text.isascii() and text.isdecimal():
        return text
    text = _FLAGS.get(text, text).translate(_FULL_WIDTH)
    text = _SPACED_THOUSANDS.sub(lambda number: re.sub(r"\D", "", number[0]), text)
    if mark == "comma":
        if not all(map(_COMMA_NUMBER.fullmatch, _MARKED_NUMBER.findall(text))):
            return None
        text = _MARKED_NUMBER.sub(lambda n: n[0].replace(".", "").replace(",", "."), text)
    if _EXPONENT.fullmatch(text):
        text = format(Decimal(text), "f")
    return text if parts(text) and all(map(_can_be_unit, units(text))) else None


@lru_cache(maxsize=4096)
def parts(text: str) -> tuple[tree.Constant, ...]:
    """The one value that a cell spells, or the ends of its range. Words have no parts."""
    text = cells.plain(text)
    if (value := cells.literal(text)) is not None:
        return (value,)
    bounds = cells.numeric_range(text)
    return tuple(cells.literal(end) for end in bounds[:2] if end) if bounds else ()


def is_range(text: str) -> bool:
    text = cells.plain(text)
    return cells.literal(text) is None and cells.numeric_range(text) is not None


def units(text: str) -> list[str]:
    amounts = [part for part in parts(text) if isinstance(part, tree.Amount)]
    return [amount.unit for amount in amounts if amount.unit not in ("", "%")]


def is_name(word: str) -> bool:
    """Whether a declaration can have this name."""
    return _only_token(word) == "NAME"


@cache
def _can_be_unit(word: str) -> bool:
    is_ordinal = word in ("st", "nd", "rd", "th")
    return not is_ordinal and _only_token(word) in ("NAME", "MEMBER", "DEGREE")


def _only_token(word: str) -> str | None:
    tokens, _ = scan(Source("", word), 0)
    return tokens[0].kind if tokens and tokens[0].text == word else None


def is_error(text: str) -> bool:
    return _ERROR.fullmatch(text) is not None


def is_date(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in (*_NAMED_DATES, _NUMERIC_DATE))


def may_be_date(text: str) -> bool:
    """Spellings that are numbers anywhere else, but dates among ranges of small whole numbers."""
    if re.fullmatch(r"[0-9]{5}", text):
        return int(text) in _DAY_NUMBERS
    return re.fullmatch(r"\d\d?/\d\d?|\d\d\.\d\d", text) is not None


def range_before_date(text: str) -> str | None:
    """What was typed, where the date still tells: `5-Jan` was `1-5`."""
    for pattern in _NAMED_DATES:
        found = pattern.fullmatch(text)
        if found and not found["year"] and (month := _MONTH_NUMBERS.get(found["month"].lower())):
            low, high = sorted((month, int(found["day"])))
            return f"{low}-{high}"
    return None
