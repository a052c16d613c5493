"""What the dice libraries are told of the questions, so that both are told the same."""

from bisect import bisect_left
from fractions import Fraction
from typing import Any

# The chance of each value or, for the chart, of success in each cell.
Chances = dict[Any, Fraction]

CHART_DICE, CHART_TARGETS = range(1, 13), range(11, 31)

# All-Out over Difficult terrain is Heroic, and the GM asks for 38. The pilot rolls 6D+2.
CRASH_TARGET, BODY_DICE = 38, 3

_RESULTS = ("Undamaged", "Ionized", "Light", "Heavy", "Severe", "Destroyed")


def damage_dice(total: int) -> int:
    """What a pilot's roll leads to All-Out. With no collision there are no dice."""
    return (0, 7, 10, 14)[bisect_left((10, 15, 20), CRASH_TARGET - total)]


def damage_result(margin: int) -> str:
    return _RESULTS[bisect_left((-1, 3, 8, 12, 15), margin)]
