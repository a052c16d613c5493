"""A Markov chain with actions, as plain data, and the attractors of its graph."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rules_dsl.odds.decimals.arrays import Array, Index, chunks, distinct, sorted_by
from rules_dsl.odds.decimals.chain import Edges
from rules_dsl.probability.budget import Budget
from rules_dsl.runtime import Number

MOST, CHANCE, LEAST = 1, 0, -1
UNREACHED = -1
_SPARSE = 100  # sorting a state costs as much as looking at the marks of so many


@dataclass
class Game:
    """Play starts at START, and should come to `end`.

    At a state that one of the `players` MOST and LEAST has, each edge is an option. At any other,
    the weight of an edge is its chance: a fraction, or a float that has been rounded `roundings`
    times at most. Each edge is of one of some `kinds`, which has one of the `rewards`. For options,
    a kind also has one of the `places` among them, and may be `usual`.

    The rest only helps a solver. Every cycle passes a state that has one of the `depths` of a loop,
    from 1 for the outermost. No edge leads to a lower one of the `levels`.
    """

    players: Array
    edges: Edges
    kinds: Array
    rewards: Sequence[Number]
    places: Array
    usual: Array
    end: int
    roundings: int
    depths: Array
    levels: Callable[[], Array]
    budget: Budget

    @property
    def size(self) -> int:
        return len(self.players)

    def only(self, edges: Array) -> "Game":
        """With just the edges that are marked."""
        if edges.all():
            return self
        return replace(self, edges=self.edges.where(edges), kinds=self.kinds[edges])

    @cached_property
    def decides(self) -> Array:
        found: Array = self.players != CHANCE
        return found

    @cached_property
    def options(self) -> Array:
        """The edges that are options."""
        return np.flatnonzero(self.marked_at(self.decides, self.edges.sources))

    @cached_property
    def counts(self) -> Array:
        """How many edges each state has."""
        return _counts(self.edges.sources, self.size)

    @cached_property
    def heights(self) -> Array:
        """They fall along each edge, and are UNREACHED at the states that lead into a cycle."""
        # If there is none, going forward spares sorting the edges by their targets.
        waiting, rounds, count = self._entries.copy(), np.full(self.size, UNREACHED, Index), 0
        fresh = np.flatnonzero(waiting == 0)
        while len(fresh):
            rounds[fresh], count = count, count + 1
            fresh = self._freed(self.edges.targets.take(self.edges_of(fresh)), waiting)
        is_acyclic = rounds.min() != UNREACHED
        return Index(count) - rounds if is_acyclic else self.attractor(self.marking([]), True)

    def edges_of(self, states: Array) -> Array:
        """Those of each of these states in turn."""
        order, starts = self._outgoing
        return order.take(_places(starts, states))

    @cached_property
    def _outgoing(self) -> tuple[Array, Array]:
        """The edges are found in a few runs of rising sources, which a stable sort just merges."""
        return np.argsort(self.edges.sources, kind="stable").astype(Index), _starts(self.counts)

    @cached_property
    def _entries(self) -> Array:
        return _counts(self.edges.targets, self.size)

    @cached_property
    def _incoming(self) -> tuple[Array, Array]:
        """The sources in the order of their targets, and where those of each target begin."""
        return sorted_by(self.edges.targets, self.edges.sources), _starts(self._entries)

    def _freed(self, reached: Array, waiting: Array) -> Array:
        """Counts each of these off, and gives those that wait no longer."""
        self.budget.spend_in_bulk(len(reached), 12)
        np.subtract.at(waiting, reached, Index(1))
        done = reached[waiting.take(reached) <= 0]
        if len(done) * _SPARSE < self.size:
            return distinct(done)
        return np.flatnonzero(self.marking(done))

    def marking(self, states: Sequence[int] | Array) -> Array:
        marks = np.zeros(self.size, bool)
        marks[states] = True
        return marks

    @staticmethod
    def marked_at(marks: Array, states: Array) -> Array:
        """As `take`, which would first copy all the states to a wider type."""
        found = np.empty(len(states), marks.dtype)
        for part in chunks(len(states)):
            marks.take(states[part], out=found[part], mode="wrap")  # which spares a buffer
        return found

    def attractor(
        self,
        seeds: Array,
        needs_all: Array | bool = False,
        costly: Array | None = None,
        released: Array | None = None,
    ) -> Array:
        """The rank at which each state joins the `seeds`, or else UNREACHED.

        It joins once one of its edges leads there or, if it `needs_all`, all of them do. With
        `costly`, a rank counts only those states. An edge to one that is `released` leads there
        from the start.
        """
        waiting = np.where(needs_all, self.counts, 1).astype(Index)
        ranks, later = np.full(self.size, UNREACHED, Index), list[Array]()
        fresh = np.flatnonzero(seeds | (waiting == 0))
        ranks[fresh] = rank = 0
        if released is not None:
            fresh = np.flatnonzero(released | (ranks == 0))
        if not self._entries.take(fresh).any():
            return ranks
        sources, starts = self._incoming
        while len(fresh):
            fresh = self._freed(sources.take(_places(starts, fresh)), waiting)
            fresh = fresh[ranks.take(fresh) == UNREACHED]
            if costly is None:
                ranks[fresh] = rank = rank + 1
                fresh = fresh if released is None else fresh[~released.take(fresh)]
                continue
            is_costly = costly.take(fresh)
            ranks[fresh] = rank + is_costly
            later.append(fresh[is_costly])
            if not len(fresh := fresh[~is_costly]):
                fresh, later, rank = np.concatenate(later), [], rank + 1
        return ranks

    def reaching(self, seeds: Array, needs_all: Array | bool = False) -> Array:
        """Marks the states of that attractor."""
        found: Array = self.attractor(seeds, needs_all) != UNREACHED
        return found

    def first_of(self, options: Array, usual_first: bool = False) -> Array:
        """Of these edges, the one with the first place at each state, in the order of those."""
        places = np.where(self.usual, 0, self.places) if usual_first else self.places
        sources, own = self.edges.sources.take(options), places.take(self.kinds.take(options))
        least = np.full(self.size, np.iinfo(Index).max, Index)
        np.minimum.at(least, sources, own.astype(Index))
        is_first, found = own == least.take(sources), np.full(self.size, UNREACHED)
        found[sources[is_first]] = options[is_first]
        firsts: Array = found[found != UNREACHED]
        return firsts

    def taking(self, options: Array, usable: Array) -> Array:
        """Marks these options, and the usable edges of chance."""
        marks = usable.copy()
        marks[self.options] = False
        marks[options] = True
        return marks

    def nearest(self, ranks: Array, usable: Array) -> Array:
        """At each decision that has a rank, the first usable option that leads to a lower one."""
        options = self.options[usable.take(self.options)]
        own, later = (ranks.take(ends.take(options)) for ends in self.edges[:2])
        return self.first_of(options[(later != UNREACHED) & (later < own)])


def _counts(states: Array, size: int) -> Array:
    counts = np.zeros(size, Index)
    for part in chunks(len(states)):
        np.add.at(counts, states[part], Index(1))
    return counts


def _starts(counts: Array) -> Array:
    return np.concatenate([[0], np.cumsum(counts)]).astype(Index)


def _places(starts: Array, states: Array) -> Array:
    """All the places from the start of each state to that of the next. Faster than `ranges`."""
    first = starts.take(states)
    counts = starts[1:].take(states) - first
    ends = counts.cumsum()
    places: Array = (first + counts - ends).repeat(counts) + np.arange(ends[-1])
    return places
