"""A Markov chain with actions, as plain data, and the attractors of its graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rules_dsl.odds.decimals.arrays import Array, Index, distinct, ranges
from rules_dsl.odds.decimals.chain import Edges
from rules_dsl.probability.budget import Budget
from rules_dsl.runtime import Number

MOST, CHANCE, LEAST = 1, 0, -1
UNREACHED = -1


@dataclass
class Game:
    """Its edges are in the order of their sources. Play starts at START, and should come to `end`.

    At a state that one of the `players` MOST and LEAST has, each edge is an option, of which one
    may be `usual`. At any other, the weight of an edge is its chance: a fraction, or a float that
    has been rounded `roundings` times at most. An edge has `earned` one of `rewards`.

    The rest only helps a solver. Every cycle passes a state that has one of the `depths` of a loop,
    from 1 for the outermost. No edge leads to a lower one of the `levels`.
    """

    players: Array
    edges: Edges
    usual: Array
    earned: Array
    rewards: Sequence[Number]
    end: int
    roundings: int
    depths: Array
    levels: Array
    budget: Budget

    @property
    def size(self) -> int:
        return len(self.players)

    @cached_property
    def starts(self) -> Array:
        """Where the edges of each state begin, and where the last ones end."""
        return _starts(self.edges.sources, self.size)

    @cached_property
    def decides(self) -> Array:
        found: Array = self.players != CHANCE
        return found

    @cached_property
    def options(self) -> Array:
        """The edges that are options."""
        return np.flatnonzero(self.decides.take(self.edges.sources))

    @cached_property
    def _incoming(self) -> tuple[Array, Array, Array]:
        """The edges in the order of their targets, their sources, and where each target's begin."""
        targets = self.edges.targets
        keys = targets.astype(np.int64) << 32 | np.arange(len(targets))
        keys.sort()  # which is several times as fast as an argsort
        order = keys.astype(np.uint32).view(Index)
        return order, self.edges.sources.take(order), _starts(targets, self.size)

    def marking(self, states: Sequence[int] | Array) -> Array:
        marks = np.zeros(self.size, bool)
        marks[states] = True
        return marks

    def count(self, edges: Array | None) -> Array:
        """For each state, how many of its edges are marked."""
        if edges is None:
            return np.diff(self.starts)
        return np.diff(np.concatenate([[0], np.cumsum(edges, dtype=Index)]).take(self.starts))

    def attractor(
        self,
        seeds: Array,
        needs_all: Array | bool = False,
        usable: Array | None = None,
        costly: Array | None = None,
    ) -> Array:
        """The rank at which each state joins the `seeds`, or else UNREACHED.

        It joins once one of its `usable` edges leads there or, if it `needs_all`, all of them do.
        With `costly`, a rank counts only those states.
        """
        order, sources, starts = self._incoming
        waiting = np.where(needs_all, self.count(usable), 1).astype(Index)
        seeds = seeds | (waiting == 0)
        ranks, fresh, later = np.full(self.size, UNREACHED, Index), np.flatnonzero(seeds), []
        ranks[fresh] = rank = 0
        while len(fresh):
            first = starts.take(fresh)
            places = ranges(first, starts.take(fresh + 1) - first)[0]
            self.budget.spend_in_bulk(len(places), 12)
            if usable is not None:
                places = places[usable.take(order.take(places))]
            reached = sources.take(places)
            np.subtract.at(waiting, reached, Index(1))
            fresh = distinct(reached[(waiting.take(reached) <= 0) & (ranks.take(reached) < 0)])
            if costly is None:
                ranks[fresh] = rank = rank + 1
                continue
            is_costly = costly.take(fresh)
            ranks[fresh] = rank + is_costly
            later.append(fresh[is_costly])
            if not len(fresh := fresh[~is_costly]):
                fresh, later, rank = np.concatenate(later), [], rank + 1
        return ranks

    def first_of(self, options: Array) -> Array:
        """Of these edges, which are in order, the first of each state."""
        sources = self.edges.sources.take(options)
        found: Array = options[np.diff(sources, prepend=-1) != 0]
        return found

    def taking(self, options: Array, usable: Array) -> Array:
        """Marks these options, and the usable edges of chance."""
        marks = usable.copy()
        marks[self.options] = False
        marks[options] = True
        return marks

    def nearest(self, ranks: Array, usable: Array) -> Array:
        """At each decision that has a rank, the first usable option that leads to a lower one."""
        options = self.options[usable.take(self.options)]
        own, next = (ranks.take(ends.take(options)) for ends in self.edges[:2])
        return self.first_of(options[(next != UNREACHED) & (next < own)])


def _starts(states: Array, size: int) -> Array:
    return np.concatenate([[0], np.cumsum(np.bincount(states, minlength=size))])
