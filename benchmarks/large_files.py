"""Rule files of any size, and what their tables must answer."""

from collections.abc import Iterable
from math import isqrt

_WIDTH = 5  # of the range in each key cell


def prize(row: int) -> int:
    return row * 7919 % 1000


def one_key(rows: int) -> str:
    lines = (f"| {_cell(row)} | {prize(row)} |" for row in range(rows))
    return _table(f"roll: 1..{rows * _WIDTH}", "| Roll | Prize |", lines)


def two_keys(rows: int) -> str:
    across = _across(rows)
    lines = (f"| {_cell(n // across)} | {_cell(n % across)} | {prize(n)} |" for n in range(rows))
    inputs = f"roll: 1..{rows // across * _WIDTH}, level: 1..{across * _WIDTH}"
    return _table(inputs, "| Roll | Level | Prize |", lines)


def keys_of(row: int, rows: int, keys: int) -> tuple[int, ...]:
    """Inputs that lie inside this row of a table."""
    places = (row,) if keys == 1 else divmod(row, _across(rows))
    return tuple(place * _WIDTH + 1 + row % _WIDTH for place in places)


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


def _cell(place: int) -> str:
    return f"{place * _WIDTH + 1}–{(place + 1) * _WIDTH}"


def _table(inputs: str, header: str, lines: Iterable[str]) -> str:
    body = "".join(f"  {line}\n" for line in (header, *lines))
    return f'ruleset "A large table"\n\ntable loot({inputs})\n{body}'
