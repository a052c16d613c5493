"""A large Markov chain in floats, as plain data: `explorer` builds one, and `flow` solves it."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rules_dsl.basics import limits
from rules_dsl.odds.decimals.arrays import Array, chunks
from rules_dsl.probability.budget import TooLarge
from rules_dsl.runtime import Number

REFUSED, ENDLESS, START = range(3)
# No chance and no weight is let fall below these, so that one is zero only where it cannot happen.
LEAST_CHANCE, LEAST_WEIGHT = 1e-100, 1e-200


class Edges(NamedTuple):
    sources: Array
    targets: Array
    weights: Array

    def taken(self, rows: Array | slice) -> "Edges":
        """Those of a slice or of an array of places. A slice copies nothing."""
        return Edges(*(part[rows] if isinstance(rows, slice) else part.take(rows) for part in self))

    def where(self, holds: Array) -> "Edges":
        return self.taken(np.flatnonzero(holds))

    def carry(self, amounts: Array, into: Array, backward: bool = False) -> None:
        """Adds to each target its source's amount times the weight, or the other way round."""
        starts, ends = (self.targets, self.sources) if backward else self[:2]
        for part in chunks(len(starts)):
            np.add.at(into, ends[part], amounts.take(starts[part]) * self.weights[part])


@dataclass
class SparseChain:
    """The weight of an edge is its chance. What it has `earned` may be a key of `rewards`.

    A state without edges is absorbing. A chance has been rounded `roundings` times at most.
    `begins_round` marks states, and `stages` numbers their places within a round. Each of the
    `coordinates` sorts the states into classes, which helps a solver wherever play cannot come
    back to a class. It `holds` so many bytes, with what has been kept from exploring it.
    """

    size: int
    edges: Edges
    earned: Array | None
    rewards: dict[int, dict[Hashable, Number]]
    roundings: int
    begins_round: Array
    stages: Array
    coordinates: list[Array]
    holds: int


def floored(chances: Array) -> Array:
    return chances if chances.dtype == object else np.maximum(chances, LEAST_CHANCE)


def require_memory(needed: int) -> None:
    if needed > limits.DECIMAL_BYTES:
        raise TooLarge(f"decimals need more than {limits.DECIMAL_BYTES:,} bytes")
