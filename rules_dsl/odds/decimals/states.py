"""Collects the states and the transitions of a chain as they are found."""

from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from rules_dsl.odds.decimals.arrays import CHUNK, Array, Growing, Index, chunks
from rules_dsl.odds.decimals.batch import Batch, BulkEvaluator, Column
from rules_dsl.odds.decimals.chain import START, Edges, SparseChain, require_memory
from rules_dsl.odds.decimals.earnings import EARNED
from rules_dsl.odds.decimals.numbering import NONE, Tuples

_FAIR_TRIAL, _HARDLY_FEWER = 2000, 0.9
_BYTES_PER_TRANSITION, _BYTES_PER_STATE, _BYTES_PER_VALUE, _BYTES_PER_RESULT = 20, 80, 400, 50
_BYTES_TO_SORT = 16  # more for each transition, for a while


class Node:
    """The states at one point of a program. They differ in all variables but the `known`."""

    def __init__(self, point: Any, known: dict[str, Column], names: Sequence[str]) -> None:
        self.point, self.known, self.names = point, known, names
        self.tuples, self.states, self.explored = Tuples(max(len(names), 1)), Growing(Index), 0
        self.arrivals = 0

    def batch(self, part: slice, chance: type = float) -> Batch:
        """Some of its states, as the start of their transitions."""
        columns = {name: self.tuples.column(place, part) for place, name in enumerate(self.names)}
        states = self.states.used[part].copy()
        return Batch(states, np.ones(len(states), chance), self.known | columns)


class StateSpace:
    """The states at `ends` are absorbing, and the others wait until they are explored."""

    def __init__(self, evaluator: BulkEvaluator) -> None:
        self.evaluator, self.size, self.roundings = evaluator, START + 1, 0
        self.nodes: dict[Hashable, Node] = {}
        # The points at which a fair trial has shown that next to no rows merge.
        self.unmerging: set[Hashable] = set()
        self.ends: list[Node] = []
        self._waiting: deque[Node] = deque()
        self._sources, self._targets = Growing(Index), Growing(Index)
        self._chances, self._earned = Growing(evaluator.chance), Growing(Index)

    def enter(self, batch: Batch, point: Hashable, is_end: bool = False) -> None:
        """Ends the rows' transitions in the states that their variables make at this point."""
        variables = dict(sorted(batch.variables.items()))
        earned = variables.pop(EARNED, NONE)
        known = {name: column for name, column in variables.items() if isinstance(column, int)}
        names = [name for name in variables if name not in known]
        if (node := self.nodes.get(key := (point, *known.items(), *names))) is None:
            node = self.nodes[key] = Node(point, dict(known), names)
            self.ends += [node] * is_end
        numbers = node.tuples.numbers([batch.spread(variables.get(n, NONE)) for n in names or [""]])
        if new := len(node.tuples) - node.states.length:
            if node.explored == node.states.length and not is_end:
                self._waiting.append(node)
            node.states.extend(np.arange(self.size, self.size + new))
            self.size += new
        self.evaluator.budget.spend_in_bulk(len(batch), 10 + len(names))
        self.connect(batch, node.states.items.take(numbers), earned)
        node.arrivals += len(batch)
        if node.states.length > max(_FAIR_TRIAL, _HARDLY_FEWER * node.arrivals):
            self.unmerging.add(point)

    def connect(self, batch: Batch, targets: Column, earned: Column = NONE) -> None:
        batch = batch.holding({"target": targets, EARNED: earned}).merged()
        self.roundings = max(self.roundings, batch.roundings)
        if not isinstance(earned, int) or earned != NONE:
            self._earned.extend(np.zeros(self._sources.length - self._earned.length, Index))
            self._earned.extend(batch.spread(batch.variables[EARNED]))
        self._sources.extend(batch.sources)
        self._targets.extend(batch.spread(batch.variables["target"]))
        self._chances.extend(batch.chances)
        require_memory(self._bytes() + self._sources.length * _BYTES_TO_SORT)

    def _bytes(self) -> int:
        return (
            self._sources.length * _BYTES_PER_TRANSITION
            + self.size * _BYTES_PER_STATE
            + len(self.evaluator.values.by_number) * _BYTES_PER_VALUE
            + self.evaluator.remembered * _BYTES_PER_RESULT
        )

    def unexplored(self) -> Iterator[tuple[Any, Batch]]:
        """The point and some of the states of each node, for as long as new ones are entered."""
        while self._waiting:
            node = self._waiting.popleft()
            first, node.explored = node.explored, node.states.length
            for start in range(first, last := node.explored, CHUNK):
                yield (
                    node.point,
                    node.batch(slice(start, min(start + CHUNK, last)), self.evaluator.chance),
                )

    def chain(
        self, heads: Sequence[Node], lineages: Mapping[Node, Mapping[str, str]]
    ) -> SparseChain:
        """`lineages` has each coordinate's variable at each node. This uses the space up."""
        begins_round, coordinates = np.zeros(self.size, bool), [stages := self._coordinate({})]
        stages = stages.astype(np.min_scalar_type(int(stages.max())))
        for node in heads:
            begins_round[node.states.used] = True
        for name in dict.fromkeys(name for own in lineages.values() for name in own):
            coordinates.append(self._coordinate({n: own.get(name) for n, own in lineages.items()}))
        self.nodes, earned, rewards = {}, None, {}
        if self._earned.length:
            self._earned.extend(np.zeros(self._sources.length - self._earned.length, Index))
            earned, by_number = self._earned.used, self.evaluator.values.by_number
            is_used = np.zeros(len(by_number), bool)
            for part in chunks(len(earned)):
                is_used[earned[part]] = True
            kinds = [kind for kind in np.flatnonzero(is_used).tolist() if kind > NONE]
            rewards = {kind: dict(by_number[kind]) for kind in kinds}
        edges = Edges(self._sources.used, self._targets.used, self._chances.used)
        return SparseChain(
            self.size,
            edges,
            earned,
            rewards,
            self.roundings,
            begins_round,
            stages,
            coordinates,
            self._bytes(),
        )

    def _coordinate(self, variables: Mapping[Node, str | None]) -> Array:
        """A state's class is its value of its node's variable, or else its node. An end's is 0."""
        classes, offset = np.zeros(self.size, Index), len(self.nodes) + 2
        classes[START], ends = 1, set(self.ends)
        for number, node in enumerate(self.nodes.values(), 2):
            if node in ends:
                continue
            classes[node.states.used] = number
            if name := variables.get(node):
                own = node.known.get(name)
                own = (
                    node.tuples.column(node.names.index(name), slice(None)) if own is None else own
                )
                classes[node.states.used] = offset + own
        return classes
