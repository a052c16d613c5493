"""The questions of the odds benchmark, put to icepool."""

from typing import Any

import icepool  # type: ignore[import-untyped]
from icepool import Die, d

from benchmarks.odds_terms import (
    BODY_DICE,
    CHART_DICE,
    CHART_TARGETS,
    Chances,
    damage_dice,
    damage_result,
)


def forget() -> None:
    """icepool keeps standard dice (which keep their sums), pools, binomials and evaluations."""
    d.cache_clear()
    icepool.Pool.clear_cache()
    icepool.math.comb_row_cache.clear()
    for evaluator in vars(icepool.evaluator).values():
        if isinstance(evaluator, icepool.MultisetEvaluator):
            vars(evaluator).pop("_cache", None)


def _chances(die: Die[Any]) -> Chances:
    return dict(zip(die.outcomes(), die.probabilities(), strict=True))


def attempt() -> Chances:
    success = (6 @ d(6) + 2).probability(">=", 21)
    return {False: 1 - success, True: success}


def move_and_crash() -> Chances:
    body = BODY_DICE @ d(6)

    def impact(dice: int) -> Die[str] | str:
        return (dice @ d(6) - body).map(damage_result) if dice else "Undamaged"

    return _chances((6 @ d(6) + 2).map(damage_dice).map(impact))


def hundred_dice() -> Chances:
    return _chances(100 @ d(6))


def best_five() -> Chances:
    return _chances(d(10).highest(20, 5))


def successes() -> Chances:
    return _chances(30 @ (d(10) >= 8))


def twelve_rolls() -> Chances:
    return _chances(12 @ d(20))


def chart() -> Chances:
    totals = {dice: dice @ d(6) for dice in CHART_DICE}
    return {
        (dice, target): total.probability(">=", target)
        for dice, total in totals.items()
        for target in CHART_TARGETS
    }
