"""The mean, the median and the deviation of a distribution, whose values may be tails."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Context
from fractions import Fraction
from itertools import accumulate
from math import inf
from operator import itemgetter, mul
from typing import Any

from rules_dsl.odds.tails import Demand, Tail, demand_past, mean_of
from rules_dsl.runtime import Number

_DIGITS = 12


def mean(weights: Mapping[Any, Number]) -> Fraction:
    values = map(mean_of, weights) if Tail in map(type, weights) else weights
    return Fraction(sum(map(mul, values, weights.values())), sum(weights.values()))


def deviation(weights: Mapping[Any, int]) -> Fraction:
    centre, fine = mean(weights), Context(prec=4 * _DIGITS)
    squares = sum(
        weight * (mean_of(value) ** 2 + ((value.variance or 0) if type(value) is Tail else 0))
        for value, weight in weights.items()
    )
    variance = Fraction(squares, sum(weights.values())) - centre**2
    return Fraction(Context(prec=_DIGITS).sqrt(fine.divide(*variance.as_integer_ratio())))


def median(weights: Mapping[Any, int]) -> Any:
    return _middle(_moved(weights, -1))


def _middle(weights: Iterable[tuple[Any, int]]) -> Any:
    values, own = zip(*sorted(weights, key=itemgetter(0)), strict=True)
    sums = list(accumulate(own))
    return next(value for value, so_far in zip(values, sums, strict=True) if 2 * so_far >= sums[-1])


def _moved(weights: Mapping[Any, int], way: int) -> Iterator[tuple[Any, int]]:
    """The weights, with each tail at the highest (1) or the lowest (-1) value that it may have."""
    for value, weight in weights.items():
        if type(value) is Tail:
            yield value.edge if value.rate * way < 0 else way * inf, weight
        else:
            yield value, weight


def demands_of(kind: str, weights: Mapping[Any, int]) -> list[Demand]:
    """What must be listed of the tails before this statistic is certain."""
    tails = [value for value in weights if type(value) is Tail]
    if kind == "deviation":
        return [tail.source for tail in tails if tail.variance is None]
    if kind != "median" or not tails or median(weights) == _middle(_moved(weights, 1)):
        return []
    # By Markov's inequality, at most half of a tail lies twice as far out as its mean.
    return [demand_past(tail, 2 * tail.mean - tail.edge) for tail in tails]
