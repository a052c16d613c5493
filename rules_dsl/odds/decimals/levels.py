"""Sorts the states of a chain into levels, so that no transition leads to a lower one.

Every cycle then lies within a level, and the levels can be solved one after the other. Finding the
chain's own components would take a loop over its states. Those of a coordinate's classes do as well
where values only run down, as hit points do, and there are few of them.
"""

from typing import NamedTuple

import numpy as np

from rules_dsl.basics.graphs import strongly_connected_components
from rules_dsl.odds.decimals.arrays import Array, chunks, distinct, ranges, slots_of, sort_by
from rules_dsl.odds.decimals.chain import ENDLESS, SparseChain
from rules_dsl.probability.budget import Budget

_MOST_CLASS_PAIRS, _SEEN_BITS = 2_000_000, 19


class Levels(NamedTuple):
    """Those edges of a sorted chain that stay within level n lie from `cuts[2n]` to `cuts[2n + 1]`.

    Those that leave it follow. The absorbing states have the highest level.
    """

    of_states: Array
    cuts: list[int]

    @property
    def absorbing(self) -> Array:
        return np.flatnonzero(self.of_states == self.of_states.max())


def sort_into_levels(chain: SparseChain, budget: Budget) -> Levels:
    """Puts the edges in order, and leads those of a trap to ENDLESS. It empties `coordinates`."""
    levels = levels_of(chain, budget)
    keys = np.zeros(len(chain.edges.sources), np.min_scalar_type(2 * int(levels.max())))
    can_leave = np.zeros(chain.size, bool)
    for part in chunks(len(keys)):
        sources, targets, _ = chain.edges.taken(part)
        leaves = (own := levels.take(sources)) != levels.take(targets)
        keys[part], can_leave[sources[leaves]] = 2 * own + leaves, True
    budget.spend_in_bulk(len(keys), 16)
    sources, targets, _ = chain.edges
    trapped = spread(can_leave, targets, sources, budget)
    targets[trapped], keys[trapped] = ENDLESS, keys[trapped] | 1
    if chain.earned is not None:
        chain.earned[trapped] = 0
    columns = [*chain.edges, *([] if chain.earned is None else [chain.earned])]
    return Levels(levels, sort_by(keys, 2 * int(levels.max()), columns))


def levels_of(chain: SparseChain, budget: Budget) -> Array:
    """The level of each state. It empties `coordinates`."""
    (sources, targets, _), levels = chain.edges, np.zeros(chain.size, np.int32)
    while chain.coordinates:
        levels += _ranks(chain.coordinates.pop(), sources, targets, budget)
    is_absorbing = np.ones(chain.size, bool)
    for part in chunks(len(sources)):
        is_absorbing[sources[part]] = False
    levels[is_absorbing] = levels.max() + 1
    return levels


def _ranks(classes: Array, sources: Array, targets: Array, budget: Budget) -> Array | int:
    """For each state, the longest way to the component of its class, in the graph of classes."""
    found, pending, count = np.zeros(0, np.int64), list[Array](), int(classes.max()) + 1
    # Most pairs come again and again, so the last one seen at each hash is skipped.
    seen = np.full(1 << min(len(sources).bit_length(), _SEEN_BITS), -1, np.int64)
    for part in chunks(len(sources)):
        pairs = classes.take(sources[part]) * np.int64(count)
        pairs += classes.take(targets[part])
        budget.spend_in_bulk(len(pairs), 6)
        fresh = distinct(pairs[seen.take(slots_of([pairs], len(seen))) != pairs])
        seen[slots_of([fresh], len(seen))] = fresh
        pending.append(fresh)
        if sum(map(len, pending)) > _MOST_CLASS_PAIRS or part.stop >= len(sources):
            found, pending = distinct(np.concatenate([found, *pending])), []
            if len(found) > _MOST_CLASS_PAIRS:
                return 0
    successors: dict[int, list[int]] = {}
    for one, other in zip(*(half.tolist() for half in np.divmod(found, count)), strict=True):
        successors.setdefault(one, []).append(other)
    ranks = [0] * count
    components = strongly_connected_components(successors, lambda each: successors.get(each, ()))
    for component in reversed(list(components)):
        rank = max(map(ranks.__getitem__, component))
        for member in component:
            for other in successors.get(member, ()):
                if ranks[other] <= rank:
                    ranks[other] = rank + 1
        for member in component:
            ranks[member] = rank
    by_class: Array = np.array(ranks, np.int32)[classes]
    return by_class


def spread(is_marked: Array, sources: Array, targets: Array, budget: Budget) -> Array:
    """Marks all that these edges reach from a marked state. Gives the edges to unmarked ones."""
    found = [np.flatnonzero(~is_marked.take(targets[p])) + p.start for p in chunks(len(targets))]
    edges = np.concatenate(found)
    while len(edges):  # while sweeps leave few, they are cheaper than sorting
        is_marked[targets[edges[is_marked[sources[edges]]]]] = True
        edges, before = edges[~is_marked[targets[edges]]], len(edges)
        if 8 * len(edges) > 7 * before:
            break
    if not len(edges):
        return edges
    edges = edges[np.argsort(sources[edges])]
    starts = np.searchsorted(sources[edges], np.arange(len(is_marked) + 1))
    fresh = distinct(targets[edges[is_marked[sources[edges]]]])
    while len(fresh):
        is_marked[fresh] = True
        reached = targets[edges[ranges(starts[fresh], starts[fresh + 1] - starts[fresh])[0]]]
        budget.spend_in_bulk(len(reached), 20)
        fresh = distinct(reached[~is_marked[reached]])
    unmarked: Array = edges[~is_marked[targets[edges]]]
    return unmarked
