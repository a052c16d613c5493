"""The dice that a header names, and the totals below it."""

import re
from math import inf
from typing import NamedTuple

from rules_dsl.runtime import Dice
from rules_dsl.syntax import cells
from rules_dsl.syntax.grids.grid import GridCell, Row
from rules_dsl.syntax.grids.keys import End, Interval, Key, read_keys
from rules_dsl.syntax.printed import dice_in_header


class Roll(NamedTuple):
    """Dice with their lowest and highest totals. The other fields are those of `HeaderDice`."""

    dice: str
    low: End
    high: End
    modifier: str | None = None
    other_words: str = ""
    subtracts: bool = False


def roll_in(header: str) -> Roll | None:
    """The dice that a header names, and the totals that they reach."""
    named = dice_in_header(header)
    dice = cells.literal(named.dice) if named else None
    if not named or not isinstance(dice, Dice) or not all(t.number and t.sides for t in dice.terms):
        return None
    low, high = (11, 66) if named.dice == "d66" else _lowest_and_highest(dice)
    return Roll(named.dice, low, high, named.modifier, named.other_words, named.subtracts)


def _lowest_and_highest(dice: Dice) -> tuple[End, End]:
    low: End = dice.modifier
    high: End = dice.modifier
    for term in dice.terms:
        count = abs(term.keep) or term.number
        faces = (-1, 1) if term.mark == "F" else (1, inf if term.explodes else term.sides)
        ends = [face * count * term.times for face in faces]
        low, high = low + min(ends), high + max(ends)
    return low, high


def is_rolled(header: GridCell, column: Row) -> bool:
    """Whether the header is a die, and most of the cells below it are totals."""
    given = [cell for cell in column if not cell.is_empty]
    if not given or roll_in(header.text) is None:
        return False
    return 2 * sum(key is not None for key in read_totals(given)) >= len(given)


def read_totals(column: Row) -> list[Key | None]:
    """The key in each cell, if it is whole numbers with no unit except `%`."""
    keys = read_keys(column, is_rolled=True)
    return [key if key and key.is_whole and key.unit in ("", "%") else None for key in keys]


def joined_roll(header: str) -> Roll | None:
    """The dice of a header such as `d6 × 10 + d8`."""
    dice = cells.literal(cells.plain(header))
    return (
        Roll(header, *_lowest_and_highest(dice))
        if "×" in header and isinstance(dice, Dice)
        else None
    )


def die_of(parts: list[Interval]) -> str:
    """The die that these totals imply, if any. 1 to 20 is a d20, but 2 to 12 is ambiguous."""
    low, high = (parts[0].low, parts[-1].high) if parts else (0, 0)
    if (low, high) == (11, 66) and has_two_faces(parts):
        return "d66"
    return f"d{high}" if low == 1 and high in (4, 6, 8, 10, 12, 20, 100) else ""


def has_two_faces(parts: list[Interval]) -> bool:
    """Whether each end could be read off two d6, as tens and ones."""
    return all(re.fullmatch("[1-6]{2}", str(end)) for part in parts for end in part)
