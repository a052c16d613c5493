"""The best option at each decision of a game, and what that is worth."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from rules_dsl.odds.decimals.arrays import Array
from rules_dsl.odds.decimals.chain import START
from rules_dsl.odds.games.game import UNREACHED, Game
from rules_dsl.odds.games.in_decimals import in_decimals
from rules_dsl.odds.games.in_fractions import in_fractions
from rules_dsl.odds.games.regions import NoBound, Region, within_reach
from rules_dsl.probability.budget import Imprecise


class Solved(NamedTuple):
    """`best` marks edges, of which play has `taken` one option at each decision that has any.

    In floats, `value` and the value of that play are each within `error` of the true best, and the
    play makes no more than so many `moves` on average, from any state.
    """

    value: Fraction
    best: Array
    taken: Array
    error: Fraction = Fraction(0)
    moves: float = 0


def solved(game: Game, region: Region) -> Solved:
    """Exactly, if its weights are fractions. Raises NoBound if the aim has none."""
    try:
        return _solved(game, region)
    except NoBound:
        # A loop that only an unsafe option leads to does not count.
        if np.array_equal(usable := within_reach(game, region.usable), region.usable):
            raise
        return _solved(game, region._replace(usable=usable))


def _solved(game: Game, region: Region) -> Solved:
    if game.edges.weights.dtype == object:
        values, best = in_fractions(game, region)
        return Solved(Fraction(values[START]), best, _taken(game, best, region))
    value, best, error, moves = in_decimals(game, region)
    return Solved(Fraction(value), best, _taken(game, best, region), Fraction(error), moves)


def _taken(game: Game, best: Array, region: Region) -> Array:
    """The usual option, or else the first. Where that may never end, the one nearest to the end."""
    sources, options = game.edges.sources, game.options[best.take(game.options)]
    is_usual = game.usual.take(options)
    has_usual = game.marking(sources.take(options[is_usual]))
    taken = game.first_of(options[is_usual | ~has_usual.take(sources.take(options))])
    if region.is_stopping:
        return taken
    end, usable = game.marking([game.end]), game.taking(taken, best)
    is_trapped = game.attractor(end, usable=usable) == UNREACHED
    may_not_end = game.attractor(is_trapped, usable=usable) != UNREACHED
    nearest = game.nearest(game.attractor(end, usable=best, costly=game.decides), best)
    if len(nearest) < len(taken):
        raise Imprecise
    return np.where(may_not_end.take(sources.take(taken)), nearest, taken)
