"""Value iteration in floats, from the end of a game to its start. Its caller checks the result.

States that lead into no cycle are solved at one go. The others lie in blocks of whole components,
and each of those is swept in the order of play, so that a sweep carries a whole round. Where that
is slow, Newton's method takes over, which here is policy iteration.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rules_dsl.odds.decimals.arrays import EPSILON, Array, Index, ranges, run_starts
from rules_dsl.odds.decimals.chain import Edges
from rules_dsl.odds.decimals.flow import sums_to_come
from rules_dsl.odds.games.game import CHANCE, MOST, UNREACHED, Game
from rules_dsl.odds.games.regions import NoBound, end_components
from rules_dsl.probability.budget import Imprecise

_EDGES_PER_LAYER = 3000  # in a block, for which numpy's own cost is that of a call
_LOOK_EVERY, _WORTH_SWEEPING, _MOST_NEWTON_STEPS = 16, 200, 200


class _Layer(NamedTuple):
    """States of one player that lead only to earlier layers, or to the head of a loop."""

    states: slice
    edges: slice
    targets: Array
    starts: Array
    player: int


class Sweeper:
    """Inside it, the states are numbered in the order in which they are solved."""

    def __init__(self, game: Game) -> None:
        self.game, self.budget, counts = game, game.budget, game.count(None)
        heights, blocks = _schedule(game)
        kinds = np.where(counts > 0, game.players + 2, 0)
        keys = (blocks.astype(np.int64) * (int(heights.max()) + 1) + heights) * 4 + kinds
        self.states = np.argsort(keys.astype(np.min_scalar_type(int(keys.max()))), kind="stable")
        self.places = np.empty(game.size, Index)
        self.places[self.states] = np.arange(game.size, dtype=Index)
        counts, keys = counts.take(self.states), keys.take(self.states)
        self.order = ranges(game.starts.take(self.states), counts)[0]
        self.targets = self.places.take(game.edges.targets.take(self.order)).astype(np.intp)
        self.weights = game.edges.weights.take(self.order)
        self.starts = np.concatenate([[0], np.cumsum(counts)])
        self.blocks: dict[int, list[_Layer]] = {}
        for first, last in pairwise([*run_starts(keys).tolist(), game.size]):
            state, own = self.states[first], self.starts[first:last]
            if (edges := slice(own[0], self.starts[last])).stop > edges.start:
                parts = self.targets[edges], own - own[0], int(game.players[state])
                layer = _Layer(slice(first, last), edges, *parts)
                self.blocks.setdefault(int(blocks[state]), []).append(layer)

    def values(self, rewards: Array, enough: float, all_for_most: bool = False) -> Array:
        """With this reward on each edge, until a sweep changes them by just `enough`."""
        self._values, self._all_for_most = np.zeros(self.game.size), all_for_most
        self._rewards = rewards.take(self.order) * self.weights
        self._of_chance = np.add.reduceat(np.append(self._rewards, 0), self.starts[:-1])
        for block, layers in self.blocks.items():
            self._sweep(layers)
            if block:
                self._iterate(layers, enough)
        return self._values.take(self.places)

    def _sweep(self, layers: list[_Layer]) -> None:
        values, weights, rewards = self._values, self.weights, self._rewards
        self.budget.spend_in_bulk(
            (layers[-1].edges.stop - layers[0].edges.start) // len(layers), 3 * len(layers)
        )
        for states, edges, targets, starts, player in layers:
            worth = values.take(targets)
            if player == CHANCE:
                worth *= weights[edges]
                np.add(np.add.reduceat(worth, starts), self._of_chance[states], out=values[states])
            else:
                worth += rewards[edges]
                pick = np.maximum if player == MOST or self._all_for_most else np.minimum
                pick.reduceat(worth, starts, out=values[states])

    def _iterate(self, layers: list[_Layer], enough: float) -> None:
        own = self._values[layers[0].states.start : layers[-1].states.stop]
        earlier, sweeps, steps = np.inf, 0, 0
        while True:
            before = own.copy()
            self._sweep(layers)
            change, sweeps = float(np.abs(own - before).max()), sweeps + 1
            if not np.isfinite(change) or steps > _MOST_NEWTON_STEPS:
                raise Imprecise
            if change <= (wanted := max(enough, 4 * EPSILON * float(np.abs(own).max()))):
                return
            if sweeps % _LOOK_EVERY == 1:
                pace = min(change / earlier, 1) ** (_WORTH_SWEEPING / _LOOK_EVERY)
                if earlier <= change < 64 * wanted:
                    return  # what is left is rounding
                if change * pace > wanted:
                    self._newton(layers)
                    steps += 1
                earlier = change if change * pace <= wanted or steps < 2 else min(change, earlier)

    def _newton(self, layers: list[_Layer]) -> None:
        """Sets the values to those of the options that now look best, as far as those end."""
        first, last = layers[0].states.start, layers[-1].states.stop
        edges, size = slice(layers[0].edges.start, layers[-1].edges.stop), last - first
        values, counts = self._values, np.diff(self.starts[first : last + 1])
        sources, players = np.repeat(np.arange(size, dtype=Index), counts), self.game.players
        players = np.append(players.take(self.states[first:last]), CHANCE)
        targets, rewards = self.targets[edges] - first, self._rewards[edges]
        targets = np.where(targets < 0, size, targets).astype(Index)
        worth = rewards + self.weights[edges] * values.take(self.targets[edges])
        inside = Edges(sources, targets, self.weights[edges])
        nothing = np.zeros(0, Index)
        block = Game(players, inside, nothing, nothing, (), size, 0, nothing, nothing, self.budget)
        signed = worth * (1 if self._all_for_most else players.take(sources))
        most = np.maximum.reduceat(signed, block.starts[:size]).take(sources)
        allowed, way_out = np.isfinite(worth), block.marking([size])
        best = block.first_of(block.options[(signed == most).take(block.options)])
        taken = block.taking(best, allowed)
        if (stuck := block.attractor(way_out, usable=taken) == UNREACHED).any():
            self._require_bound(block, taken, rewards, first)
            ways = block.nearest(block.attractor(~stuck, usable=allowed), allowed)
            taken = block.taking(np.append(best[~stuck.take(sources.take(best))], ways), allowed)
        residual = np.bincount(sources[taken], worth[taken], size + 1) - np.append(
            values[first:last], 0
        )
        values[first:last] += sums_to_come(inside.where(taken), residual, self.budget)[:size]

    def _require_bound(self, block: Game, taken: Array, rewards: Array, first: int) -> None:
        """Raises NoBound if the options that are taken go round a loop with a mean gain."""
        numbers, inside = end_components(block, taken)
        own = self.states[first:].take(states := np.flatnonzero(numbers >= 0))
        edges = block.edges.where(inside)
        # A loop gains if, for some potential, each of its states does. Its own values are one.
        gains = np.bincount(edges.sources, rewards[inside], block.size)
        potential = np.append(self._values[first : first + block.size - 1], 0)
        for _ in range(_WORTH_SWEEPING):
            edges.carry(potential, step := gains - potential, backward=True)
            potential = potential + step / 2
            self.budget.spend_in_bulk(len(edges.sources), 6)
        noise = 1e-10 * float(np.abs(potential).max())
        least = np.full(int(numbers.max()) + 1, np.inf)
        np.minimum.at(least, numbers.take(states), step.take(states))
        if least.max() > noise:
            raise NoBound(own[numbers.take(states) == least.argmax()])


def _schedule(game: Game) -> tuple[Array, Array]:
    """The layer and the block of each state. Block 0 has those that lead into no cycle."""
    nothing = game.marking([])
    heights = game.attractor(nothing, True)
    if not (is_left := heights == UNREACHED).any():
        return heights, np.zeros(game.size, Index)
    depths, is_open = game.depths.take(game.edges.targets), is_left.take(game.edges.targets)
    for depth in range(1, int(game.depths.max()) + 1):
        within = game.attractor(~is_left, True, is_open & ((depths == 0) | (depths > depth)))
        if within.min() != UNREACHED:
            break
    levels = game.levels.max() - game.levels
    before = np.cumsum(np.bincount(levels[is_left], game.count(None)[is_left], levels.max() + 1))
    blocks = 1 + before // (_EDGES_PER_LAYER * (int(within.max()) + 1))
    return np.where(is_left, within, heights), np.where(is_left, blocks.take(levels), 0).astype(
        Index
    )
