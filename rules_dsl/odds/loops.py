"""The exact odds of a loop: of what it ends with, and of what its tallies gain on the way.

Weight is kept in layers, one for each combination of gains so far. Past its cap, a tally has a
single layer for all of its further values, which also carries their sum, weighted, for the mean.
A bounded loop is played round by round. Any other flows to its end at once.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from math import ceil, gcd, inf, lcm
from typing import Any, NamedTuple

from rules_dsl.basics import limits
from rules_dsl.execute.evaluate import Frame
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.explore.builder import ENDLESS, Graph, Node
from rules_dsl.odds.explore.transitions import State, TransitionFunction, getter_of
from rules_dsl.odds.plan.stages import LoopBody, Stage
from rules_dsl.odds.solve.absorption import Flow, Scale, Weights
from rules_dsl.odds.tails import Tally, Unlisted, mean_of, settled
from rules_dsl.odds.usage import Rounds
from rules_dsl.probability.budget import TooLarge
from rules_dsl.probability.series import Tail, series_of
from rules_dsl.probability.totals import Distribution
from rules_dsl.runtime import Number, simplest

# The number of rounds, if the loop has one, and the state that it starts with.
Entry = tuple[int | None, State]
_Gains = tuple[Any, ...]  # None for a tally that is past its cap
_STEPS_PER_ROUND, _STEPS_PER_LAYER = 150, 30
_LONG_STAY = 500  # rounds; short of that, the graph is not worth keeping for a closer bound


class _End(NamedTuple):
    """The games that end in this state, with the tally at this place past its cap."""

    state: State
    place: int
    cap: Number


class LoopOdds:
    """As a drawing, it gives the distribution for the one entry that is in the frame."""

    def __init__(
        self, circuit: LoopBody, departure_of: Callable[[Stage], TransitionFunction]
    ) -> None:
        self.circuit, self.departure_of = circuit, departure_of
        self._state = getter_of(circuit.entry)

    def entry(self, frame: Frame) -> Entry:
        times = self.circuit.repeat.times
        return max(settled(frame[times]), 0) if times else None, self._state(frame)

    def __call__(self, calculation: Calculation, frame: Frame) -> Distribution:
        entry, invariants = self.entry(frame), map(frame.get, self.circuit.invariants)
        key = self, entry, *invariants
        return calculation.remembered(
            self, key, lambda: self.distribution(calculation, frame, {entry: 1})
        )

    def distribution(
        self, calculation: Calculation, frame: Frame, entries: Mapping[Entry, int]
    ) -> Distribution:
        """The weights are those of the entries, times the chances."""
        graph: Graph | None = calculation.graphs.pop(self, None)
        if graph is None or not all(
            map(_same, graph.invariants, map(frame.get, self.circuit.invariants))
        ):
            graph = Graph(self.circuit, frame, self.departure_of)
        solution = _Solution(
            calculation, graph, partial(self._tail, calculation, graph.frame, entries)
        )
        distribution = solution.of(entries)
        calculation.graphs[self] = graph
        calculation.sites.note(self, solution.usage)
        if graph.refusal:
            calculation.refuse(graph.refusal)
        return distribution

    def _tail(
        self, calculation: Calculation, frame: Frame, entries: Mapping[Entry, int], end: _End
    ) -> Tail:
        """Listing a tally far enough shows the recurrence that all its further chances follow."""
        graph = Graph(self.circuit, frame, self.departure_of)
        caps: list[Number] = [0] * len(graph.repeat.tallies)
        _Solution(calculation, graph).of(entries, caps)
        gains = [Fraction(gain) for gain in graph.gains_of(end.place)]
        scale = lcm(*(gain.denominator for gain in gains))
        size = Fraction(gcd(*(int(gain * scale) for gain in gains)), scale)
        step, first = (size if gains[0] > 0 else -size), ceil(end.cap / size)
        # Play is at a node that moves the tally, with so many steps of that gain still to take.
        terms = 2 * (1 + int(sum(gains) / step))
        calculation.budget.afford(terms * graph.size)
        caps[end.place] = (first + terms) * size
        weights = [Fraction(0)] * terms
        for values, weight in _Solution(calculation, graph).of(entries, caps).weights.items():
            gain = values[len(end.state) + end.place]
            is_listed = type(gain) is not Unlisted and gain / step >= first
            if is_listed and values[: len(end.state)] == end.state:
                weights[int(gain / step) - first] += weight
        return Tail(first * step, step, series_of(weights, calculation.budget))


def _same(one: Any, other: Any) -> bool:
    return one is other or (Unlisted not in (type(one), type(other)) and bool(one == other))


class _Layer:
    """`sums` has, for each tally that is past its cap, each weight times its mean gain."""

    __slots__ = ("books", "passed", "sums", "weights")

    def __init__(self, tallies: int) -> None:
        self.weights: Weights = {}
        self.passed: Weights = {}
        self.sums: list[Weights] = [{} for _ in range(tallies)]
        self.books = (self.weights, *self.sums)

    def take(self, other: "_Layer", old: Node, new: Node) -> None:
        """Add what the other layer has at one node to what this one has at another."""
        for mine, theirs in zip(self.books, other.books, strict=True):
            if old in theirs:
                _add(mine, new, theirs[old])


def _add(weights: Weights, node: Node, weight: int) -> None:
    weights[node] = weights.get(node, 0) + weight


class _Layers(dict[_Gains, _Layer]):
    def __missing__(self, gains: _Gains) -> _Layer:
        return self.setdefault(gains, _Layer(len(gains)))


class _Solution:
    """Weight is `waiting` to flow, has come round `again`, or has `ended`."""

    def __init__(
        self, calculation: Calculation, graph: Graph, tail: Callable[[_End], Tail] | None = None
    ) -> None:
        self.calculation, self.graph, self.repeat, self.tail = (
            calculation,
            graph,
            graph.repeat,
            tail,
        )
        self.rounds: float = 0
        self.tallies = [Tally(self.repeat.at, name) for name in self.repeat.tallies]
        self.waiting, self.again, self.ended = _Layers(), _Layers(), _Layers()
        self.scale = Scale(self._books)
        self.flow = Flow(calculation, graph, self.scale)
        self.on_a_cycle, self.caps = 0, list[Any]()

    def _books(self) -> Iterator[Weights]:
        for layers in (self.waiting, self.again, self.ended):
            for layer in layers.values():
                yield from (layer.passed, *layer.books)

    @property
    def usage(self) -> Rounds:
        repeat, longest = self.repeat, self.flow.longest_stay
        exactly = self.flow.log_mean_growth if longest > _LONG_STAY else None
        return Rounds(repeat.at, repeat.work, self.graph.sites, self.rounds, longest, exactly)

    def of(self, entries: Mapping[Entry, int], caps: Sequence[Number] = ()) -> Distribution:
        outer, self.calculation.sites = self.calculation.sites, self.graph.sites
        try:
            return self._of(entries, caps)
        except TooLarge as excess:
            raise self.graph.explained(excess) from None
        finally:
            self.calculation.sites = outer

    def _of(self, entries: Mapping[Entry, int], caps: Sequence[Number]) -> Distribution:
        graph = self.graph
        if not self.repeat.is_bounded:
            starts = [graph.node(graph.head, state) for _, state in entries]
            self.on_a_cycle = self.flow.start_from(starts)
            self.rounds = max(start.ahead for start in starts)
        self.caps = list(caps or map(self._cap, range(len(self.tallies))))
        starting: dict[Any, dict[State, int]] = {}
        for (times, state), weight in entries.items():
            starting.setdefault(inf if times is None else times, {})[state] = weight
        if self.repeat.is_bounded:
            self._play_rounds(starting)
        else:
            self._enter(starting[inf])
            self._drain(self.flow.to_the_end)
        if not self.calculation.races.isdisjoint(graph.places):
            settled(tuple(graph.unlisted_gains))  # the order of two tallies tells on their means
        return self._distribution()

    def _is_finite(self, place: int) -> bool:
        return not self.on_a_cycle >> place & 1 and not self.graph.has_infinite_gain[place]

    def _sign(self, place: int) -> int:
        signs = self.graph.signs[place]
        return next(iter(signs)) if len(signs) == 1 else 0

    def _cap(self, place: int) -> Any:
        tally, is_finite = self.tallies[place], self._is_finite(place)
        if is_finite and tally in self.calculation.listed_in_full:
            return inf
        # Between two caps, a tally that moves both ways could go on for ever.
        return self.calculation.caps.get(tally, 0) if is_finite or self._sign(place) else 0

    def _enter(self, states: Mapping[State, int]) -> None:
        weights = self.waiting[tuple(0 if cap else None for cap in self.caps)].weights
        for state, weight in states.items():
            _add(weights, self.graph.node(self.graph.head, state), weight * self.scale.denominator)

    def _play_rounds(self, starting: dict[Any, dict[State, int]]) -> None:
        """An entry joins when as many rounds are left as it has to play."""
        graph, budget, left, played = self.graph, self.calculation.budget, max(starting), 0.0
        while True:
            if left in starting:
                self._enter(starting.pop(left))
            if not self.waiting and starting:
                left = max(starting)
                continue
            if not left or not self.waiting:
                break
            spent, left, played = budget.spent, left - 1, played + 1
            self.rounds += 1
            budget.spend(_STEPS_PER_ROUND)
            self._drain(self.flow.through_a_round)
            if graph.size > limits.ODDS_STATES // 2:
                graph.forget()
                played = -inf
            self._move(self.again, self.waiting, lambda state: graph.node(graph.head, state))
            if self.waiting and played > graph.size and left != inf:
                budget.afford(left * (budget.spent - spent))  # it comes back to earlier states
        if self.waiting:
            ends = getter_of([graph.head.live.index(head) for head in self.repeat.results.values()])
            self._move(self.waiting, self.ended, lambda state: Node(graph.exit, ends(state), 0))

    def _move(self, source: _Layers, target: _Layers, node_for: Callable[[State], Node]) -> None:
        for gains, layer in source.items():
            nodes, arrived = {node: node_for(node.state) for node in layer.weights}, target[gains]
            for old, new in zip(layer.books, arrived.books, strict=True):
                for node, weight in old.items():
                    new[nodes[node]] = new.get(nodes[node], 0) + weight
        source.clear()

    def _drain(self, flow: Callable[[Weights, int, Weights], None]) -> None:
        waiting, scale = self.waiting, self.scale
        is_in_order = not self.repeat.is_bounded and all(
            self._sign(place) for place, cap in enumerate(self.caps) if cap
        )
        while waiting:
            gains = min(waiting, key=self._size) if is_in_order else next(iter(waiting))
            layer, stops = waiting[gains], sum(1 << n for n, g in enumerate(gains) if g is not None)
            flow(layer.weights, stops, layer.passed)
            for place in (place for place, gain in enumerate(gains) if gain is None):
                for node in layer.passed:
                    if node.moves >> place & 1:
                        gained = scale.times(layer.passed[node], mean_of(node.gains[place]))
                        _add(layer.sums[place], node.targets[0], gained)
                flow(layer.sums[place], stops, {})
            self.calculation.budget.spend(
                _STEPS_PER_LAYER + len(waiting) // 8 + 2 * len(layer.weights)
            )
            for node in layer.weights:
                if node.moves:
                    self._gain(layer, gains, node)
                else:
                    rest = self.again if node.stage is self.graph.again else self.ended
                    rest[gains].take(layer, node, node)
            del waiting[gains]

    def _size(self, gains: _Gains) -> Any:
        return sum(
            cap if gain is None else abs(gain) for gain, cap in zip(gains, self.caps, strict=True)
        )

    def _gain(self, layer: _Layer, gains: _Gains, node: Node) -> None:
        """Move a weight to the layer that its gains lead to."""
        totals = [
            more if had is None else had + more for had, more in zip(gains, node.gains, strict=True)
        ]
        after = tuple(
            None if had is None or _is_past(total, cap) else total
            for had, total, cap in zip(gains, totals, self.caps, strict=True)
        )
        target, reached = self.waiting[after], node.targets[0]
        target.take(layer, node, reached)
        for place in (place for place, gain in enumerate(after) if gain is None):
            _add(
                target.sums[place],
                reached,
                self.scale.times(layer.weights[node], mean_of(totals[place])),
            )

    def _distribution(self) -> Distribution:
        weights: dict[State, int] = {}
        endless = 0
        for gains, layer in self.ended.items():
            endless += layer.weights.pop(ENDLESS, 0)
            merged, nodes = _Layer(len(gains)), dict[State, Node]()
            for node in layer.weights:
                merged.take(layer, node, nodes.setdefault(node.state, node))
            for node, weight in merged.weights.items():
                values = (
                    self._value(n, gains, node.state, merged.sums[n].get(node, 0), weight)
                    for n in range(len(gains))
                )
                weights[(*node.state, *values)] = weight
        return Distribution(
            weights, self.scale.denominator, Fraction(endless, self.scale.denominator)
        )

    def _value(
        self, place: int, gains: _Gains, state: State, weighted_sum: int, weight: int
    ) -> Any:
        if (gain := gains[place]) is not None or not self.graph.signs[place]:
            return simplest(gain or 0)
        self.calculation.budget.spend(10 + (weight.bit_length() // 256) ** 2)
        sign, mean = self._sign(place), Fraction(weighted_sum, weight)
        edge = 0 if self.caps[place] == inf else sign * self.caps[place]
        value = Unlisted(self.tallies[place], self._is_finite(place), mean, edge, sign)
        if not {1, -1} <= self.graph.signs[place]:
            value.doubt = self.graph.doubts[place]
        is_alone = not any(self.caps[:place] + self.caps[place + 1 :])
        is_plain = sign and not value.is_finite and not self.graph.unlisted_gains[place]
        if self.tail and is_alone and is_plain and Unlisted not in map(type, state):
            value.tail = cache(partial(self.tail, _End(state, place, self.caps[place])))
        return value


def _is_past(total: Any, cap: Any) -> bool:
    if not isinstance(total, Unlisted):
        return bool(abs(total) >= cap)
    if cap == inf:
        settled(total)
    if total.edge * total.rate <= 0 or abs(total.edge) < cap:
        total.is_above(cap if total.rate > 0 else -cap)  # which asks for more to be listed
    return True
