"""The best option at each decision of a game, and what that is worth."""

from fractions import Fraction
from functools import cached_property

import numpy as np

from rules_dsl.odds.decimals.arrays import Array
from rules_dsl.odds.decimals.chain import START
from rules_dsl.odds.games.in_decimals import in_decimals
from rules_dsl.odds.games.in_fractions import in_fractions
from rules_dsl.odds.games.regions import NoBound, Region, within_reach
from rules_dsl.probability.budget import Imprecise
from rules_dsl.runtime import Number


class Solved:
    """It `is_exact` if the game's weights are fractions. `best` has the best options of `game`.

    In floats, `value` and the value of the options that are `taken` are each within `error` of the
    true best, and that play makes no more than so many `moves` on average, from any state.
    """

    def __init__(self, region: Region) -> None:
        self.game, self.is_stopping = region
        self.is_exact, error, self.moves = self.game.edges.weights.dtype == object, 0.0, 0.0
        value: Number | float
        if self.is_exact:
            values, self.best = in_fractions(*region)
            value = values[START]
        else:
            value, self.best, error, self.moves = in_decimals(*region)
        self.value, self.error = Fraction(value), Fraction(error)
        if not self.is_stopping:
            self.taken  # noqa: B018 (floats may fail here, and not in the midst of a call)

    @cached_property
    def taken(self) -> Array:
        """The usual option, or else the first. Where that may never end, the nearest to the end."""
        game = self.game
        taken = game.first_of(self.best, usual_first=True)
        if self.is_stopping:
            return taken
        end, every = game.marking([game.end]), np.ones(len(game.kinds), bool)
        played, best = game.only(game.taking(taken, every)), game.taking(self.best, every)
        may_not_end = played.reaching(~played.reaching(end))
        nearest = game.nearest(game.only(best).attractor(end, costly=game.decides), best)
        if len(nearest) < len(taken):
            raise Imprecise
        return np.where(may_not_end.take(game.edges.sources.take(taken)), nearest, taken)


def solved(region: Region) -> Solved:
    """Raises NoBound if the aim has none."""
    try:
        return Solved(region)
    except NoBound:
        # A loop that only an unsafe option leads to does not count.
        if (reachable := within_reach(region)).game is region.game:
            raise
        return Solved(reachable)
