"""The values of a large game in floats, with a proven bound on their error.

However the values v were found, let c bound at each state how far v is from what its best option
or its chances give, rounding included. Let w be at least c plus the w that follows, whichever of
the nearly best options is taken. Then one more move can only lower v + w, and only raise v - w, so
the true values lie between those. Loops without rewards have no such w, and are made one state.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rules_dsl.odds.decimals.arrays import EPSILON, Array, Index, chunks
from rules_dsl.odds.decimals.chain import START, Edges
from rules_dsl.odds.games.game import Game
from rules_dsl.odds.games.regions import NoBound, can_stay, end_components
from rules_dsl.odds.games.sweeps import Rewards, Sweeper
from rules_dsl.probability.budget import Imprecise

_TIE = 2.0**-45  # options that differ by less, relative to their values, are equally good
_NEARLY = 1e-8  # and those that differ by more, relative to the largest value, are surely not
_SLACK = 1 / 4  # of the least cost, so that a bound has room for its own residual


class Decimals(NamedTuple):
    """The best value, and that of any play by the `best` options which ends, are within `error`.

    From no state does such play make more than so many `moves` on average.
    """

    value: float
    best: Array
    error: float
    moves: float


def in_decimals(game: Game, is_stopping: bool) -> Decimals:
    amounts = np.array(list(map(float, game.rewards)))
    plain = game if is_stopping else _without_idle_loops(game, amounts.take(game.kinds))
    sweeper = Sweeper(plain)
    values, residuals = sweeper.values(Rewards(plain.kinds, amounts), None, 0)
    losses, sizes = _losses(game, values, amounts)
    best = game.options[is_best := losses <= _TIE * sizes]
    nearly = _NEARLY * max(float(np.abs(values).max()), min(float(np.abs(amounts).max()), 1)) or 1
    is_far = (losses if is_stopping else _losses(plain, values, amounts)[0]) > 2 * nearly
    barred = np.zeros(len(plain.kinds), bool)
    barred[plain.options] = is_far
    if not is_stopping and can_stay(plain, ~barred).any():
        raise Imprecise
    roundings = 1.01 * (np.where(plain.decides, 0, plain.counts + plain.roundings) + 4) * EPSILON
    costs = residuals + roundings * _sizes(plain, values, amounts, barred)
    ties, residuals = np.flatnonzero(is_best & (losses > 0)), np.zeros(game.size)
    np.maximum.at(residuals, game.edges.sources.take(game.options.take(ties)), losses.take(ties))
    least = 8 * EPSILON * (max(abs(float(values[START])), min(nearly / _NEARLY, 1)))
    bounds = _bounds(sweeper, barred, costs + residuals + least, least)
    if not bounds.max() <= nearly:
        raise Imprecise
    return Decimals(float(values[START]), best, float(bounds[START]), float(bounds.max()) / least)


def _without_idle_loops(game: Game, rewards: Array) -> Game:
    """One decision of each loop without rewards gets all its ways out, and the rest lead there."""
    numbers, inside = end_components(game, rewards >= 0)
    if len(gaining := np.flatnonzero(inside & (rewards > 0))):
        raise NoBound(np.flatnonzero(numbers == numbers[game.edges.sources[gaining[0]]]))
    deciders = np.flatnonzero((numbers >= 0) & game.decides)
    leaders = np.zeros(int(numbers.max()) + 2, Index)
    leaders[numbers.take(deciders)] = deciders
    sources, targets, weights = game.edges
    leader, is_member = leaders.take(numbers.take(sources)), numbers.take(sources) >= 0
    sources = np.where(is_member & ~inside, leader, sources)
    edges = Edges(sources, np.where(inside, leader, targets), weights)
    depths = np.where(game.marking(leaders[:-1]), 1, game.depths)
    return replace(game, edges=edges, depths=depths).only(~inside | (sources != leader))


def _losses(game: Game, values: Array, amounts: Array) -> tuple[Array, Array]:
    """How much each option falls short for its player, and the size of what makes that up."""
    losses, sizes = np.empty(len(game.options)), np.empty(len(game.options))
    for part in chunks(len(losses)):
        sources, targets, kinds = (
            a.take(game.options[part]) for a in (*game.edges[:2], game.kinds)
        )
        later, rewards = values.take(targets), amounts.take(kinds)
        losses[part] = (values.take(sources) - (later + rewards)) * game.players.take(sources)
        sizes[part] = np.abs(later) + np.abs(rewards)
    return losses, sizes


def _sizes(game: Game, values: Array, amounts: Array, barred: Array) -> Array:
    """At each state, a bound on the sum of the sizes of what its value is made of."""
    sizes = np.abs(values)
    if amounts.min() < 0 < amounts.max():  # or else nothing cancels
        sizes, own = sizes.copy(), sizes
        for part in chunks(len(barred)):
            sources, targets, weights = game.edges.taken(part)
            terms = own.take(targets) + np.abs(amounts).take(game.kinds[part])
            np.add.at(sizes, sources, terms * weights * ~barred[part])
    found: Array = sizes
    return found


def _bounds(sweeper: Sweeper, barred: Array, costs: Array, least: float) -> Array:
    """The w of this module's first lines. Its slack covers its own residuals and rounding."""
    slack, rewards = _SLACK * least, Rewards(barred.view(np.uint8), np.array([0, -np.inf]))
    bounds, residuals = sweeper.values(rewards, costs + slack, slack / 2, all_for_most=True)
    terms = int(sweeper.game.counts.max()) + sweeper.game.roundings + 4
    if not (bounds.min() >= 0 and residuals.max() + 2 * terms * EPSILON * bounds.max() <= slack):
        raise Imprecise
    return bounds
