"""The Markov chain of a loop: a node for each state at each stage, made when it is first reached.

A round is not one step of the chain, but as many as it has draws. So two attacks cost the sum of
their outcomes, and not the product. A tally is no part of a state: what it gains is a node between.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import gcd
from typing import Any, NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Label
from rules_dsl.execute.evaluate import Frame
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.explore.transitions import Arrivals, State, TransitionFunction, getter_of
from rules_dsl.odds.plan.instructions import written_name
from rules_dsl.odds.plan.stages import LoopBody, Stage
from rules_dsl.odds.reasons import with_reason
from rules_dsl.odds.tails import Unlisted, Unsettled
from rules_dsl.odds.usage import Sites
from rules_dsl.probability.budget import Overgrown, TooLarge, Unbounded, or_estimate

_STEPS_PER_NODE, _STEPS_PER_OUTCOME = 12, 3
_LOOK_AHEAD_EVERY = 1000
_GROWING = 100  # a variable with fewer values than this is not to blame for a limit


class Node:
    """Each of `targets` is reached with its weight over `denominator`. What is missing is refused.

    `place` is its order within a round. A node of `gains` has a bit in `moves` for each of them
    that is not zero, and one edge. A node that has no stage to leave has no edges. `ahead` is at
    least the mean number of rounds that are still to come.
    """

    __slots__ = (
        "ahead",
        "denominator",
        "gains",
        "moves",
        "place",
        "stage",
        "state",
        "targets",
        "weights",
    )

    def __init__(self, stage: Stage | None, state: State, place: int) -> None:
        self.stage, self.state, self.place, self.denominator, self.moves = stage, state, place, 1, 0
        self.targets: Sequence[Node] = ()
        self.weights: Sequence[int] = ()
        self.gains: State = ()
        self.ahead: float = 0


ENDLESS = Node(None, (), -1)


@dataclass(frozen=True)
class _Passed:
    """Stands for a value that a stage only hands on: the one at this place among those."""

    place: int


class _Column(dict[int, Node]):
    """Where an outcome leads, by the number of the values that are handed on beside it."""

    def __init__(self, reach: Callable[[int], Node]) -> None:
        self.reach = reach

    def __missing__(self, passed: int) -> Node:
        return self.setdefault(passed, self.reach(passed))


class _Pattern(NamedTuple):
    """The edges of all the nodes of a stage that agree in what it reads."""

    columns: list[_Column]
    weights: list[int]
    denominator: int


class Graph:
    """If the loop is bounded, a round ends at a node of `again`, and else at one of the head."""

    def __init__(
        self, circuit: LoopBody, frame: Frame, departure_of: Callable[[Stage], TransitionFunction]
    ) -> None:
        self.frame, self.departure_of, self.repeat = dict(frame), departure_of, circuit.repeat
        self.invariants = [frame.get(name) for name in circuit.invariants]
        self.head, *_, self.again, self.exit = circuit.stages
        self.places = {stage: 2 * number + 1 for number, stage in enumerate(circuit.stages)}
        # The places that weight leaves within a round. The even ones hold gains.
        gaining = [place - 1 for place in self.places.values() if self.repeat.tallies]
        self.flowing = sorted([*gaining, *(n for stage, n in self.places.items() if stage.block)])
        self.refusal, self.sites = "", Sites()
        # Whether it holds what an inner loop gave, which changes with how far tallies are listed.
        self.rests_on_tallies = any(s.loop or (s.draw and s.draw.is_fence) for s in circuit.stages)
        # Of each tally: the signs of its gains, where 0 is unknown, whether any is infinite, and
        # one that is Unlisted.
        self.signs: list[set[int]] = [set() for _ in self.repeat.tallies]
        self.has_infinite_gain = [False] * len(self.repeat.tallies)
        self.unlisted_gains: list[Unlisted | None] = [None] * len(self.repeat.tallies)
        # Of each tally: what may settle a gain of unknown sign.
        self.doubts: list[Unsettled | None] = [None] * len(self.repeat.tallies)
        self._read = {stage: _places_read(stage) for stage in circuit.stages}
        self._keys = {stage: getter_of(places) for stage, places in self._read.items()}
        self._passed = {
            stage: getter_of([place for place in range(len(stage.live)) if place not in read])
            for stage, read in self._read.items()
        }
        self.forget()

    def forget(self) -> None:
        self.size, self.unexplored = 0, list[Node]()
        self._nodes: dict[Stage, dict[State, Node]] = {stage: {} for stage in self.places}
        self._patterns: dict[Stage, dict[State, _Pattern]] = {stage: {} for stage in self.places}
        self._columns: dict[tuple[Stage | None, State], _Column] = {}
        self._numbers: dict[State, int] = {}
        self._handed: list[State] = []
        self._gaining: dict[tuple[Node, State], Node] = {}

    def node(self, stage: Stage, state: State) -> Node:
        if (found := self._nodes[stage].get(state)) is None:
            found = self._nodes[stage][state] = Node(stage, state, self.places[stage])
            self.size += 1
            if self.size > limits.ODDS_STATES:
                raise TooLarge(f"this loop has more than {limits.ODDS_STATES:,} states")
            if stage.block and not self.repeat.is_bounded:
                self.unexplored.append(found)
        return found

    def explore(self, calculation: Calculation) -> None:
        """Reach every node, nearest first. What those in sight will cost is refused in advance."""
        budget, start = calculation.budget, calculation.budget.spent
        for done, node in enumerate(self.unexplored, 1):
            self.expand(calculation, node)
            if not done % _LOOK_AHEAD_EVERY:
                budget.afford((len(self.unexplored) - done) * (budget.spent - start) // done)
        self.unexplored = []

    def expand(self, calculation: Calculation, node: Node) -> None:
        stage, state = node.stage, node.state
        assert stage
        key = self._keys[stage](state)
        if len(key) == len(state):
            self.frame.update(zip(stage.live, state, strict=True))
            ends, node.weights, node.denominator = self._outcomes(calculation, stage)
            node.targets = [self._reached(*end) for end in ends]
        else:
            if (pattern := self._patterns[stage].get(key)) is None:
                pattern = self._patterns[stage][key] = self._pattern(calculation, stage, state)
            passed = self._passed[stage](state)
            if (number := self._numbers.setdefault(passed, len(self._handed))) == len(self._handed):
                self._handed.append(passed)
            columns, node.weights, node.denominator = pattern
            node.targets = [column[number] for column in columns]
        calculation.budget.spend(_STEPS_PER_NODE + len(node.targets))

    def _pattern(self, calculation: Calculation, stage: Stage, state: State) -> _Pattern:
        read, places = self._read[stage], count()
        masked = (v if place in read else _Passed(next(places)) for place, v in enumerate(state))
        self.frame.update(zip(stage.live, masked, strict=True))
        ends, weights, denominator = self._outcomes(calculation, stage)
        return _Pattern([self._column(*end) for end in ends], weights, denominator)

    def _column(self, stage: Stage | None, values: State) -> _Column:
        def reach(number: int) -> Node:
            passed = self._handed[number]
            return self._reached(
                stage, tuple([passed[v.place] if type(v) is _Passed else v for v in values])
            )

        return self._columns.setdefault((stage, values), _Column(reach))

    def _outcomes(
        self, calculation: Calculation, stage: Stage
    ) -> tuple[list[tuple[Stage | None, State]], list[int], int]:
        """Where the state in the frame can go, with which weights, over which denominator."""
        departure, arrivals = self.departure_of(stage), Arrivals()
        spread = departure.distribution(calculation, self.frame)
        departure.leave(calculation, self.frame, spread, 1, arrivals)
        self.refusal = with_reason(self.refusal, calculation.refusal)
        ends: list[tuple[Stage | None, State]] = [
            (to, values) for to in arrivals for values in arrivals[to]
        ]
        weights, denominator = (
            [w for each in arrivals.values() for w in each.values()],
            spread.denominator,
        )
        if denominator == len(ends) == 1:
            return ends, weights, 1
        calculation.budget.spend(_STEPS_PER_OUTCOME * len(spread.weights), denominator)
        # What is always refused still gets an edge, so that it counts as expanded.
        if spread.endless or not ends:
            top, bottom = spread.endless.as_integer_ratio()
            ends.append((None, ()))
            weights, denominator = (
                [*(w * bottom for w in weights), top * denominator],
                denominator * bottom,
            )
        shared = gcd(denominator, *weights)
        # With equal weights side by side, a share is multiplied once for them all.
        order = sorted(range(len(ends)), key=weights.__getitem__)
        return (
            [ends[n] for n in order],
            [weights[n] // shared for n in order],
            denominator // shared,
        )

    def _reached(self, stage: Stage | None, values: State) -> Node:
        """`values` are the state and then the gains. No stage is a loop that never ends."""
        if stage is None:
            return ENDLESS
        stage = self.head if stage is self.again and not self.repeat.is_bounded else stage
        if not self.signs:
            return self.node(stage, values)
        found, gains = self.node(stage, values[: len(stage.live)]), values[len(stage.live) :]
        return self._gain(found, gains) if any(type(g) is Unlisted or g for g in gains) else found

    def _gain(self, target: Node, gains: State) -> Node:
        if (found := self._gaining.get((target, gains))) is None:
            found = self._gaining[target, gains] = Node(None, (), target.place - 1)
            found.targets, found.weights, found.gains = (target,), (1,), gains
            for place, gain in enumerate(gains):
                if isinstance(gain, Unlisted) or gain:
                    found.moves |= 1 << place
                    self._note_gain(place, gain)
            if len(self._gaining) > 4 * limits.ODDS_STATES:
                raise TooLarge(f"this loop has more than {limits.ODDS_STATES:,} states")
        return found

    def _note_gain(self, place: int, gain: Any) -> None:
        if not isinstance(gain, Unlisted):
            self.signs[place].add(1 if gain > 0 else -1)
            return
        self.unlisted_gains[place] = gain
        self.has_infinite_gain[place] |= not gain.is_finite
        try:
            is_above = gain.rate > 0 if gain.rate and not gain.edge else gain.is_above(0)
            self.signs[place].add(1 if is_above else -1)
        except Unsettled as doubt:
            self.signs[place].add(0)
            self.doubts[place] = doubt

    def gains_of(self, place: int) -> list[Any]:
        """What each node that moves this tally adds to it."""
        return [n.gains[place] for n in self._gaining.values() if n.moves >> place & 1]

    def explained(self, excess: TooLarge) -> TooLarge:
        """The limit error, with the variable that has taken the most values if that is many."""
        if excess.places:
            return excess
        states = self._nodes[self.head]
        counts = {name: len({s[n] for s in states}) for n, name in enumerate(self.head.live)}
        tracked = {
            written_name(n): count for n, count in counts.items() if " " not in written_name(n)
        }
        name = max(tracked, key=tracked.__getitem__, default="")
        place = next((n for n, live in enumerate(self.head.live) if written_name(live) == name), 0)
        is_number = bool(name) and any(type(state[place]) in (int, Fraction) for state in states)
        if is_number and (tracked[name] > _GROWING or isinstance(excess, Overgrown)):
            excess = Unbounded(
                name, f"{excess}, and `{name}` takes {tracked[name]:,} values or more"
            )
        elif not isinstance(excess, Overgrown):
            excess = (
                TooLarge(f"{excess}, most of all for `{name}`")
                if tracked.get(name, 0) > _GROWING
                else excess
            )
            excess.hint = or_estimate("Play fewer rounds, or track fewer values or smaller ranges.")
        excess.places = [Label(self.repeat.at, "the limit is reached in this loop")]
        return excess


def _places_read(stage: Stage) -> Sequence[int]:
    """Where in its state the values are that a stage looks at, and does not merely hand on."""
    read = {*stage.looks_at, *stage.read_on_the_way()}
    return [place for place, name in enumerate(stage.live) if name in read]
