"""Value iteration in floats, from the end of a game to its start.

States that lead into no cycle are solved at one go. The others lie in blocks of whole components,
and each of those is swept in the order of play, so that a sweep carries a whole round. Where that
is slow, Newton's method takes over, which here is policy iteration.
"""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rules_dsl.odds.decimals.arrays import EPSILON, Array, Index, chunks, run_starts, sorted_by
from rules_dsl.odds.decimals.chain import Edges
from rules_dsl.odds.decimals.flow import sums_to_come
from rules_dsl.odds.games.game import CHANCE, MOST, UNREACHED, Game
from rules_dsl.odds.games.regions import NoBound, end_components
from rules_dsl.probability.budget import Imprecise

_EDGES_PER_LAYER = 3000  # in a block, for which numpy's own cost is that of a call
_STATES_PER_LAYER = 1 << 13  # at most, so that its arrays stay in the processor's cache
_LARGE_LAYER, _FEW_EDGES = 1500, 16
# A step of Newton's costs about as much as so many sweeps.
_WORTH_SWEEPING, _LOOK_EVERY, _MOST_NEWTON_STEPS = 200, 8, 200


class Rewards(NamedTuple):
    """Each edge is of one of some `kinds`, which earns one of the `amounts`."""

    kinds: Array
    amounts: Array


class _Layer(NamedTuple):
    """States of one player that lead only to earlier layers, or to the head of a loop.

    The edges of each begin at one of `starts`. If all have as many, the first edges of them all
    come first instead, which numpy combines several times as fast.
    """

    states: slice
    edges: slice
    starts: Array | None
    player: int
    rewards: Array | None = None

    def combined(self, by: np.ufunc, terms: Array) -> Array:
        """The terms of the edges, state by state."""
        count = self.states.stop - self.states.start
        if len(terms) == count:
            return terms
        found: Array = (
            by.reduce(terms.reshape(-1, count))
            if self.starts is None
            else by.reduceat(terms, self.starts)
        )
        return found


class Sweeper:
    """Inside it, the states are numbered in the order in which they are solved."""

    def __init__(self, game: Game) -> None:
        self.game, self.budget = game, game.budget
        heights, blocks = _schedule(game)
        keys = (blocks * (int(heights.max()) + 1) + heights) * 4
        keys += np.where(game.counts > 0, game.players + 2, 0)
        if blocks.any():  # a large layer is worth dividing by the number of edges
            is_large = (np.bincount(keys).take(keys) > _LARGE_LAYER) & (blocks > 0)
            keys = keys * (_FEW_EDGES + 1) + np.minimum(game.counts, _FEW_EDGES) * is_large
        self.states = sorted_by(keys, np.arange(game.size, dtype=Index))
        self.places = np.empty(game.size, Index)
        self.places[self.states] = np.arange(game.size, dtype=Index)
        sources, targets, weights = game.edges
        self.order = np.empty(len(sources), Index)
        self.blocks: dict[int, list[_Layer]] = {}
        self._lay_out(keys, blocks)
        self.weights = game.marked_at(weights, self.order)
        self.targets = np.empty(len(sources), np.intp)
        for part in chunks(len(sources)):
            self.targets[part] = self.places.take(targets.take(self.order[part]))

    def _lay_out(self, keys: Array, blocks: Array) -> None:
        """Makes a layer of the states that have one key, and puts its edges in its order."""
        game, counts = self.game, self.game.counts.take(self.states)
        starts = np.concatenate([[0], np.cumsum(counts)])
        cuts = {
            *run_starts(keys.take(self.states)).tolist(),
            *range(0, game.size, _STATES_PER_LAYER),
        }
        for first, last in pairwise([*sorted(cuts), game.size]):
            if not counts[first]:
                continue
            state, edges = self.states[first], slice(starts[first], starts[last])
            own: Array | None = starts[first:last] - starts[first]
            order = game.edges_of(self.states[first:last])
            if blocks[state] and (counts[first:last] == counts[first]).all():
                order, own = order.reshape(last - first, -1).T.ravel(), None
            self.order[edges] = order
            layer = _Layer(slice(first, last), edges, own, int(game.players[state]))
            self.blocks.setdefault(int(blocks[state]), []).append(layer)

    def values(
        self,
        rewards: Rewards,
        costs: Array | None,
        enough: float,
        all_for_most: bool = False,
    ) -> tuple[Array, Array]:
        """With a cost at each state, until a sweep changes `enough`.

        It also gives how far each value may be from what one move makes of them, less rounding.
        """
        game, self._all_for_most, self._rewards = self.game, all_for_most, rewards
        self._values, residuals = np.zeros(game.size), np.zeros(game.size)
        self._constants = np.zeros(game.size) if costs is None else costs.take(self.states)
        self._earns = game.marked_at(
            game.marked_at(rewards.amounts != 0, rewards.kinds), self.order
        )
        for block, layers in self.blocks.items():
            if not block:
                for layer in layers:
                    self._sweep([self._with_rewards(layer)])
                continue
            self._sweep(layers := list(map(self._with_rewards, layers)))
            states = slice(layers[0].states.start, layers[-1].states.stop)
            residuals[states] = 1.01 * self._iterate(layers, self._values[states], enough)
        return self._values.take(self.places), residuals.take(self.places)

    def _rewards_at(self, edges: slice) -> Array:
        found: Array = self._rewards.amounts.take(self._rewards.kinds.take(self.order[edges]))
        return found

    def _with_rewards(self, layer: _Layer) -> _Layer:
        """Those of chance are the same in each sweep, and join the constants."""
        if not self._earns[layer.edges].any():
            return layer
        rewards = self._rewards_at(layer.edges)
        if layer.player != CHANCE:
            return layer._replace(rewards=rewards)
        self._constants[layer.states] += layer.combined(np.add, rewards * self.weights[layer.edges])
        return layer

    def _sweep(self, layers: list[_Layer]) -> None:
        values, targets, constants = self._values, self.targets, self._constants
        count = layers[-1].edges.stop - layers[0].edges.start
        self.budget.spend_in_bulk(count // len(layers), 3 * len(layers))
        for layer in layers:
            states, edges, _, player, rewards = layer
            worth = values.take(targets[edges], mode="wrap")  # which spares a check
            if player == CHANCE:
                worth *= self.weights[edges]
                by: np.ufunc = np.add
            else:
                by = np.maximum if player == MOST or self._all_for_most else np.minimum
            if rewards is not None:
                worth += rewards
            np.add(layer.combined(by, worth), constants[states], out=values[states])

    def _iterate(self, layers: list[_Layer], own: Array, enough: float) -> float:
        """Gives the most that the last sweep changed one of the block's `own` values."""
        earlier, sweeps, steps, before = np.inf, 0, 0, own.copy()
        while True:
            self._sweep(layers)
            before -= own
            change, sweeps = max(float(before.max()), -float(before.min())), sweeps + 1
            if not np.isfinite(change) or steps > _MOST_NEWTON_STEPS:
                raise Imprecise
            if change <= (wanted := max(enough, 8 * EPSILON * max(own.max(), -own.min()))):
                return change
            if not sweeps % _LOOK_EVERY:
                if earlier <= change < 32 * wanted:
                    return change  # what is left is rounding
                pace = min(change / earlier, 1) ** (_WORTH_SWEEPING / _LOOK_EVERY)
                earlier = change
                if sweeps >= _WORTH_SWEEPING and change * pace > wanted:
                    self._newton(layers)
                    steps, earlier = steps + 1, np.inf
            before[:] = own

    def _newton(self, layers: list[_Layer]) -> None:
        """Sets the values to those of the options that now look best, as far as those end."""
        first, last = layers[0].states.start, layers[-1].states.stop
        edges, size = slice(layers[0].edges.start, layers[-1].edges.stop), last - first
        values = self._values
        sources = self.places.take(self.game.edges.sources.take(self.order[edges])) - Index(first)
        players = np.append(self.game.players.take(self.states[first:last]), CHANCE)
        targets = self.targets[edges] - first
        inside = Edges(
            sources, np.where(targets < 0, size, targets).astype(Index), self.weights[edges]
        )
        block = replace(
            self.game, players=players, edges=inside, kinds=self.game.kinds.take(self.order[edges])
        )
        rewards = np.where(block.decides.take(sources), self._rewards_at(edges), 0)
        worth = rewards + inside.weights * values.take(self.targets[edges])
        signed = worth * (1 if self._all_for_most else players.take(sources))
        np.maximum.at(most := np.full(size, -np.inf), sources, signed)
        is_most = signed == most.take(sources)
        best, allowed = (
            block.first_of(block.options[is_most.take(block.options)]),
            np.isfinite(worth),
        )
        taken, constants = block.taking(best, allowed), np.append(self._constants[first:last], 0)
        if not (ends := block.only(taken).reaching(block.marking([size]))).all():
            gains = constants + np.bincount(sources[taken], rewards[taken], size + 1)
            self._require_bound(block, taken, gains, first)
            ways = block.nearest(block.only(allowed).attractor(ends), allowed)
            taken = block.taking(np.append(best[ends.take(sources.take(best))], ways), allowed)
        residual = constants + np.bincount(sources[taken], worth[taken], size + 1)
        residual[:size] -= values[first:last]
        values[first:last] += sums_to_come(inside.where(taken), residual, self.budget)[:size]

    def _require_bound(self, block: Game, taken: Array, gains: Array, first: int) -> None:
        """Raises NoBound if the options that are taken go round a loop with a mean gain.

        It has one if, for some potential, each of its states gains on a move. Values make a start.
        """
        numbers, inside = end_components(block, taken)
        states, edges = np.flatnonzero(numbers >= 0), block.edges.where(inside)
        potential = np.append(self._values[first : first + block.size - 1], 0)
        for _ in range(_WORTH_SWEEPING):
            edges.carry(potential, step := gains - potential, backward=True)
            potential = potential + step / 2
            self.budget.spend_in_bulk(len(edges.sources), 6)
        least = np.full(int(numbers.max()) + 1, np.inf)
        np.minimum.at(least, numbers.take(states), step.take(states))
        if least.max() > 1e-10 * float(np.abs(potential).max()):
            raise NoBound(self.states[first:].take(states[numbers.take(states) == least.argmax()]))


def _schedule(game: Game) -> tuple[Array, Array]:
    """The layer and the block of each state. Block 0 has those that lead into no cycle."""
    if not (is_left := game.heights == UNREACHED).any():
        return game.heights, np.zeros(game.size, Index)
    for depth in range(1, int(game.depths.max()) + 1):
        heads = (game.depths > 0) & (game.depths <= depth)
        if (within := game.attractor(~is_left, True, released=heads)).min() != UNREACHED:
            break
    levels = (levels := game.levels()).max() - levels
    before = np.cumsum(np.bincount(levels[is_left], game.counts[is_left], levels.max() + 1))
    shares = before // (_EDGES_PER_LAYER * (int(within.max()) + 1))
    blocks = np.unique(shares, return_inverse=True)[1].astype(Index) + 1
    return np.where(is_left, within, game.heights), np.where(is_left, blocks.take(levels), 0)
