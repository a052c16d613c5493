"""The values of a large game in floats, with a proven bound on their error.

However the values v were found, let c bound at each state how far v is from what its best option
or its chances give, rounding included. Let w be at least c plus the w that follows, whichever of
the nearly best options is taken. Then one more move can only lower v + w, and only raise v - w, so
the true values lie between those. Loops without rewards have no such w, and are made one state.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rules_dsl.odds.decimals.arrays import EPSILON, Array, Index
from rules_dsl.odds.decimals.chain import START, Edges
from rules_dsl.odds.games.game import MOST, Game
from rules_dsl.odds.games.regions import NoBound, Region, can_stay, end_components
from rules_dsl.odds.games.sweeps import Sweeper
from rules_dsl.probability.budget import Imprecise

_TIE = 2.0**-45  # options that differ by less, relative to their values, are equally good
_NEARLY = 1e-8  # and those that differ by more, relative to the largest value, are surely not
_SLACK = 1 / 4  # of the least cost, so that a bound has room for its own residual


class Decimals(NamedTuple):
    """The best value, and that of any play on the `best` edges which ends, are within `error`.

    From no state does such play make more than so many `moves` on average.
    """

    value: float
    best: Array
    error: float
    moves: float


def in_decimals(game: Game, region: Region) -> Decimals:
    amounts, usable = np.array(list(map(float, game.rewards))), region.usable
    plain = _restricted(game, usable)
    if not region.is_stopping:
        plain = _without_idle_loops(plain, amounts.take(plain.earned))
    sweeper, rewards = Sweeper(plain), amounts.take(plain.earned)
    values = sweeper.values(rewards, 0)
    options = game.options[usable.take(game.options)]
    losses, sizes = _losses(game, values, amounts, options)
    is_best = losses <= _TIE * sizes
    costs, least = _residuals(plain, values, rewards)
    np.add.at(costs, game.edges.sources.take(options[is_best]), np.maximum(losses[is_best], 0))
    bounds = _bounds(sweeper, values, amounts, costs + least, least, region.is_stopping)
    best = game.taking(options[is_best], usable)
    return Decimals(float(values[START]), best, float(bounds[START]), float(bounds.max()) / least)


def _restricted(game: Game, usable: Array) -> Game:
    if usable.all():
        return game
    return replace(game, edges=game.edges.where(usable), earned=game.earned[usable])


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
    sources, targets = (
        np.where(is_member & ~inside, leader, sources),
        np.where(inside, leader, targets),
    )
    kept = np.flatnonzero(~inside | (sources != leader))
    kept = kept.take(np.argsort(sources.take(kept), kind="stable"))
    depths = np.where(game.marking(leaders[:-1]), 1, game.depths)
    edges = Edges(sources, targets, weights).taken(kept)
    return replace(game, edges=edges, earned=game.earned.take(kept), depths=depths)


def _losses(game: Game, values: Array, amounts: Array, options: Array) -> tuple[Array, Array]:
    """How much each option falls short for its player, and the size of what makes that up."""
    sources, targets = (ends.take(options) for ends in game.edges[:2])
    own, later = values.take(sources), values.take(targets)
    rewards = amounts.take(game.earned.take(options))
    losses = (own - (later + rewards)) * game.players.take(sources)
    return losses, np.abs(later) + np.abs(rewards)


def _residuals(game: Game, values: Array, rewards: Array) -> tuple[Array, float]:
    """How far each value may be from what one move gives, and a typical rounding of one."""
    later, counts = values.take(game.edges.targets), game.count(None)
    sizes = _one_move(game, np.abs(later) + np.abs(rewards), all_for_most=True)
    roundings = 1.01 * (counts + game.roundings + 4) * EPSILON
    residuals = np.abs(_one_move(game, later + rewards) - values) + roundings * sizes
    scale = max(abs(float(values[START])), min(float(sizes.max()), 1)) or 1
    return residuals, float(roundings.mean()) * scale


def _one_move(game: Game, worth: Array, all_for_most: bool = False) -> Array:
    """What each state gets of the `worth` of its edges."""
    game.budget.spend_in_bulk(len(worth), 6)
    found = np.bincount(game.edges.sources, worth * game.edges.weights, game.size)
    owners = game.edges.sources.take(game.options)
    signs = MOST if all_for_most else game.players.take(owners)
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    most = np.maximum.reduceat(worth.take(game.options) * signs, firsts) if len(firsts) else 0
    found[owners.take(firsts)] = most * (MOST if all_for_most else game.players[owners[firsts]])
    return found


def _bounds(
    sweeper: Sweeper, values: Array, amounts: Array, costs: Array, least: float, is_stopping: bool
) -> Array:
    """The w of this module's first lines."""
    game, nearly = sweeper.game, _NEARLY * max(float(np.abs(values).max()), least / EPSILON)
    is_far = np.zeros(len(game.edges.sources), bool)
    is_far[game.options] = _losses(game, values, amounts, game.options)[0] > 2 * nearly
    if not is_stopping and can_stay(game, ~is_far).any():
        raise Imprecise
    barred = np.where(is_far, -np.inf, 0)
    charged = costs.take(game.edges.sources) + _SLACK * least + barred
    bounds = sweeper.values(charged, _SLACK * least / 2, all_for_most=True)
    later = _one_move(game, bounds.take(game.edges.targets) + barred, all_for_most=True)
    is_proven = (bounds >= (costs + later) * (1 + 1e-11)) | (game.count(None) == 0)
    if not (is_proven.all() and bounds.min() >= 0 and bounds.max() <= nearly):
        raise Imprecise
    return bounds
