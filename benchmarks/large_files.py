"""Rule files of any size, and what their tables must answer."""

from collections.abc import Iterable
from math import isqrt

NARROW, WIDE = 5, 1000  # how many numbers the range in each key cell holds


def prize(row: int) -> int:
    return row * 7919 % 1000


def one_key(rows: int, width: int = NARROW) -> str:
    lines = (f"| {_cell(row, width)} | {prize(row)} |" for row in range(rows))
    return _table(f"roll: 1..{rows * width}", "| Roll | Prize |", lines)


def two_keys(rows: int, width: int = NARROW) -> str:
    across = _across(rows)
    lines = (
        f"| {_cell(n // across, width)} | {_cell(n % across, width)} | {prize(n)} |"
        for n in range(rows)
    )
    inputs = f"roll: 1..{rows // across * width}, level: 1..{across * width}"
    return _table(inputs, "| Roll | Level | Prize |", lines)


def keys_of(row: int, rows: int, keys: int, width: int = NARROW) -> tuple[int, ...]:
    """Inputs that lie inside this row of a table."""
    places = (row,) if keys == 1 else divmod(row, _across(rows))
    return tuple(place * width + 1 + row % width for place in places)


def many_rules(count: int) -> str:
    """Each has a note, a roll and a branch, and looks up a table that they share."""
    return one_key(4) + "".join(map(_rule, range(count)))


def _rule(n: int) -> str:
    return f"""
rule feat_{n}(skill: 0..10) "Feat {n}"
  > Roll a d20, add your skill, and try to reach {10 + n % 10}.
  roll die = d20
  if die + skill >= {10 + n % 10}:
    give reward = loot(die) + {n}
  else:
    give reward = 0
"""


def _across(rows: int) -> int:
    """Both keys grow with the table: it is as nearly square as its size allows."""
    return next(size for size in range(isqrt(rows), 0, -1) if rows % size == 0)


def _cell(place: int, width: int) -> str:
    return f"{place * width + 1}–{(place + 1) * width}"


def _table(inputs: str, header: str, lines: Iterable[str]) -> str:
    body = "".join(f"  {line}\n" for line in (header, *lines))
    return f'ruleset "A large table"\n\ntable loot({inputs})\n{body}'
