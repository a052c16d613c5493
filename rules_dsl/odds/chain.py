"""A Markov chain with rewards, as plain data: `explore` builds one, and `solve` reads it."""

from collections.abc import Sequence
from typing import NamedTuple

from rules_dsl.runtime import Number

ENDLESS = 0  # the absorbing state that stands for play which never ends


class Row(NamedTuple):
    """The transitions of a state: each target has the probability weight / denominator.

    The weights may sum to less than the denominator. The rest is the chance of a refusal.
    """

    targets: Sequence[int]
    weights: Sequence[int]
    denominator: int


class Mean(NamedTuple):
    """A reward that is known only by its mean. It counts as past every cap."""

    value: Number
    variance: Number | None = None


Reward = Number | Mean


class Chain:
    """States are numbered in the order of `add`. One without a row is absorbing.

    A level orders the states within one round of a loop, and a round begins at level 0. A state
    with `rewards` earns one amount for each reward function, and has one transition.
    Its entry in `earns` has a bit for each amount that is not zero.
    """

    def __init__(self) -> None:
        self.rows: list[Row | None] = [None]
        self.levels, self.earns = [-1], [0]
        self.rewards: dict[int, tuple[Reward, ...]] = {}

    def add(self, level: int) -> int:
        self.rows.append(None)
        self.levels.append(level)
        self.earns.append(0)
        return len(self.rows) - 1

    def add_rewarded(self, level: int, rewards: tuple[Reward, ...], target: int) -> int:
        state = self.add(level)
        self.rows[state], self.rewards[state] = Row((target,), (1,), 1), rewards
        self.earns[state] = sum(1 << index for index, reward in enumerate(rewards) if reward)
        return state
