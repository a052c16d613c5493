"""The duel of `rounds` with 200 HP a side. It takes minutes, so it is a group of its own."""

from benchmarks.rounds import duel_rows
from benchmarks.table import Row


def rows() -> list[Row]:
    return duel_rows(200, 200, turns=1)
