"""Exact probabilities as whole weights over one common denominator, so none is ever reduced."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import gcd
from typing import Any

from rules_dsl.runtime import Number

Vector = dict[Any, int]  # a weight for each state


class Denominator:
    """It grows when a division calls for it, and then scales each vector that `vectors` gives."""

    def __init__(self, vectors: Callable[[], Iterator[Vector]]) -> None:
        self.value, self._vectors, self._powers = 1, vectors, Counter[int]()

    def grow(self, needed: int) -> int:
        """Gives the factor that it grew by. One that is needed often is taken in advance."""
        power = 1 + self._powers[needed] // 4
        self._powers[needed] += power
        factor: int = needed**power
        self.value *= factor
        for vector in self._vectors():
            for state in vector:
                vector[state] *= factor
        return factor

    def divided(self, weight: int, divisor: int) -> int:
        share, rest = divmod(weight, divisor)
        return weight * self.grow(divisor // gcd(divisor, rest)) // divisor if rest else share

    def times(self, weight: int, number: Number) -> int:
        return self.divided(weight * number.numerator, number.denominator)
