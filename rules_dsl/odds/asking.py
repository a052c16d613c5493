"""The distribution that a whole question asks for, in fractions or in decimals."""

from collections.abc import Sequence
from typing import Any

from rules_dsl.execute.evaluate import Frame
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.explore.transitions import getter_of
from rules_dsl.odds.program import Program
from rules_dsl.probability.budget import Overgrown, TooLarge
from rules_dsl.probability.totals import Distribution


def worked_out(calculation: Calculation, program: Program, frame: Frame) -> Distribution:
    if not calculation.in_decimals:
        return program(calculation, dict(frame))
    from rules_dsl.odds.decimals import in_decimals  # numpy is slow to import

    return in_decimals(calculation, program, frame)


def decimals_may_do(excess: TooLarge) -> bool:
    """Whether what has stopped the fractions is something that decimals get round."""
    is_hopeless = isinstance(excess, Overgrown) or excess.is_final
    return not (is_hopeless or excess.is_of_one_draw or excess.has_a_mean)


def marginal(joint: Distribution, places: Sequence[int]) -> Distribution:
    """The distribution of the values at these places."""
    part, weights = getter_of(places), dict[Any, int]()
    for values, weight in joint.weights.items():
        own = part(values)
        weights[own] = weights.get(own, 0) + weight
    return joint._replace(weights=weights)
