"""What a cell holds, in the ways that books spell values."""

import re
from functools import cache, lru_cache

from rules_dsl.basics.source import Source
from rules_dsl.runtime import Code, Dice
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.grids.grid import CACHED_CELLS, GridCell, Row
from rules_dsl.syntax.printed import LONGEST_VALUE, ORDINAL, without_stray_signs
from rules_dsl.syntax.tokens import scan

UNIT_BEFORE_NUMBER = re.compile(r"([A-Z]{1,2}[a-z]{1,2})(\d[\d,.]*)")


@lru_cache(maxsize=CACHED_CELLS)
def value_in(text: str) -> str | None:
    """The cell as a rule file spells it, if it is one value or one range."""
    if len(text) > LONGEST_VALUE:
        return None
    if text.isascii() and text.isdecimal():
        return text
    text, ordinals = ORDINAL.subn("", text)
    text = re.sub(r"^([\d./½¼¾]+) ?[x×]$", r"×\1", without_stray_signs(text))
    text = re.sub(r"^([1-9]\d*)-(?=[123]/[2-8]\b)", r"\1 ", text)  # `2-1/2 ft`
    if found := UNIT_BEFORE_NUMBER.fullmatch(text):
        text = f"{found[2]} {found[1]}"
    if ordinals and units(text):  # `2nd level` is not two levels
        return None
    return text if parts(text) and all(map(_can_be_unit, units(text))) else None


def value_of(cell: GridCell) -> str | None:
    return None if cell.stacks_numbers else value_in(cell.text)


def kind_of(cell: GridCell) -> str:
    """The class of a cell's content: number, amount, dice, flag, words or empty."""
    value = value_of(cell)
    return _kind(value) if value else "empty" if cell.is_empty else "words"


@lru_cache(maxsize=CACHED_CELLS)
def _kind(value: str) -> str:
    part = parts(value)[0]
    if isinstance(part, tree.Amount):
        return "amount" if part.unit else "number"
    return "dice" if isinstance(part, Dice | Code) else "flag"


def kinds_in(row: Row) -> set[str]:
    return set(map(kind_of, row)) - {"empty"}


def is_words(cell: GridCell) -> bool:
    return kind_of(cell) == "words"


@lru_cache(maxsize=CACHED_CELLS)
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
    is_word = word == "°" or (word.isalpha() and word not in ("st", "nd", "rd", "th"))
    return is_word and _only_token(word) in ("NAME", "MEMBER", "DEGREE")


def _only_token(word: str) -> str | None:
    tokens, _ = scan(Source("", word), 0)
    return tokens[0].kind if tokens and tokens[0].text == word else None
