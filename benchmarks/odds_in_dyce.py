"""The questions of the odds benchmark, put to dyce."""

import warnings
from fractions import Fraction
from typing import Any

from dyce import H, HResult, P, expand
from dyce.lifecycle import ExperimentalWarning

from benchmarks.odds_terms import (
    BODY_DICE,
    CHART_DICE,
    CHART_TARGETS,
    Chances,
    damage_dice,
    damage_result,
)

warnings.simplefilter("ignore", ExperimentalWarning)


def forget() -> None:
    """dyce keeps results only in its histograms and pools, and each question makes its own."""


def _chances(histogram: H[Any]) -> Chances:
    return dict(histogram.probability_items())


def attempt() -> Chances:
    return _chances((6 @ H(6) + 2).ge(21))


def move_and_crash() -> Chances:
    body = BODY_DICE @ H(6)

    def impact(dice: HResult[int]) -> H[str] | str:
        return (dice.outcome @ H(6) - body).apply(damage_result) if dice.outcome else "Undamaged"

    return _chances(expand(impact, (6 @ H(6) + 2).apply(damage_dice)))


def hundred_dice() -> Chances:
    return _chances(100 @ H(6))


def best_five() -> Chances:
    return _chances((20 @ P(10)).at(slice(-5, None)))


def successes() -> Chances:
    return _chances(30 @ H(10).ge(8))


def twelve_rolls() -> Chances:
    return _chances(12 @ H(20))


def chart() -> Chances:
    totals = {dice: dice @ H(6) for dice in CHART_DICE}
    return {
        (dice, target): Fraction(total.ge(target).get(True, 0), total.total)
        for dice, total in totals.items()
        for target in CHART_TARGETS
    }
