"""Computes the absorption probabilities of a Markov chain, exactly.

A solver moves a vector of weights forward in place, until each is at an absorbing state or at one
that earns a reward with a bit in `stops`. `visits` gets the weight that has passed through each
other state with a reward.
"""

from collections.abc import Iterable, Sequence
from math import gcd
from typing import NamedTuple, Protocol

from rules_dsl.basics.graphs import strongly_connected_components
from rules_dsl.odds.chain import ENDLESS, Chain, Row
from rules_dsl.odds.solve.weights import Denominator, Vector
from rules_dsl.probability.budget import Budget
from rules_dsl.probability.linear import Inverse, Rows, System

_SMALL_CYCLE = 8
_TRANSITIONS_PER_STEP = 4
_TRAPPED = Row((ENDLESS,), (1,), 1)


class Solver(Protocol):
    chain: Chain
    budget: Budget

    def absorb(self, weights: Vector, over: Denominator, stops: int, visits: Vector) -> None: ...


class AcyclicSolver:
    """For a chain whose transitions all lead to a higher level, with none at `depth` or above."""

    def __init__(self, chain: Chain, depth: int, budget: Budget) -> None:
        self.chain, self.depth, self.budget = chain, depth, budget

    def absorb(self, weights: Vector, over: Denominator, stops: int, visits: Vector) -> None:
        rows, levels, earns, work = self.chain.rows, self.chain.levels, self.chain.earns, 0
        for level in range(self.depth):
            for state in [state for state in weights if levels[state] == level]:
                if (row := rows[state]) and not earns[state] & stops:
                    share = weights.pop(state)
                    share = over.divided(share, row.denominator) if row.denominator > 1 else share
                    if earns[state]:
                        visits[state] = share
                    work += _pass_on(row, share, weights)
        work += len(weights) * self.depth // 2
        self.budget.spend(1 + work // _TRANSITIONS_PER_STEP, over.value)


class Component(NamedTuple):
    """States that are strongly connected, with their linear system if they form a cycle.

    Its unknowns are the weights that leave each state in all, per unit of the row's denominator.
    """

    states: list[int]
    system: System | Inverse | None


class ComponentSolver:
    """For any chain. It takes the components that `starts` can reach in topological order.

    A cycle that cannot be left leads to ENDLESS. `rows` and `earns` are the chain's, but for that.
    """

    def __init__(self, chain: Chain, starts: Sequence[int], budget: Budget) -> None:
        self.chain, self.starts, self.budget = chain, starts, budget
        self.rows, self.earns = chain.rows, chain.earns
        self._inverses: dict[object, Inverse] = {}
        self.components = self._ordered(starts, 0)
        self._by_stops = {0: self.components}

    def unbounded_rewards(self) -> int:
        """A bit for each reward that is earned on a cycle."""
        found = 0
        for states, system in self.components:
            for state in states if system else ():
                found |= self.earns[state]
        return found

    def absorb(self, weights: Vector, over: Denominator, stops: int, visits: Vector) -> None:
        if stops not in self._by_stops:
            reached = [state for states, _ in self.components[::-1] for state in states]
            self._by_stops[stops] = self._ordered(reached, stops)
        rows, earns, budget, work = self.rows, self.earns, self.budget, 0
        for states, system in self._by_stops[stops]:
            if system is None:
                if (weight := weights.pop(state := states[0], None)) is not None:
                    row = rows[state]
                    assert row
                    share = over.divided(weight, row.denominator)
                    if earns[state]:
                        visits[state] = share
                    work += _pass_on(row, share, weights)
            elif any(given := [weights.get(state, 0) for state in states]):
                shares, divisor = system.solve(given, budget)
                needed = divisor // gcd(divisor, *shares)
                factor = over.grow(needed) if needed > 1 else 1
                for state, share in zip(states, shares, strict=True):
                    share = share * factor // divisor
                    if earns[state]:
                        visits[state] = share
                    work += _pass_on(self.row(state), share, weights)
                for state in states:
                    weights.pop(state, None)  # the system has counted what comes back
            if work > 100_000:
                budget.spend(work // _TRANSITIONS_PER_STEP, over.value)
                work = 0
        budget.spend(1 + work // _TRANSITIONS_PER_STEP, over.value)
        budget.spend(len(self._by_stops[stops]) // 8)

    def row(self, state: int) -> Row:
        """Of a state of one of the components."""
        row = self.rows[state]
        assert row
        return row

    def _ordered(self, starts: Iterable[int], stops: int) -> list[Component]:
        rows, earns = self.rows, self.earns

        def successors(state: int) -> Sequence[int]:
            return row.targets if (row := rows[state]) and not earns[state] & stops else ()

        found, steps = list[Component](), 0
        for states in strongly_connected_components(starts, successors):
            if not (targets := successors(states[0])):
                continue
            if len(states) > 1 or states[0] in targets:
                found += self._cycle(states)
                for state in states:
                    steps += 2 + len(successors(state)) // 4
            else:
                found.append(Component(states, None))
                steps += 2 + len(targets) // 4
        self.budget.spend(steps)
        return found[::-1]

    def _cycle(self, states: list[int]) -> list[Component]:
        index = {state: number for number, state in enumerate(states)}
        matrix: Rows = [{number: 0} for number in range(len(states))]
        for state, number in index.items():
            targets, weights, denominator = self.row(state)
            matrix[number][number] += denominator
            for target, weight in zip(targets, weights):  # noqa: B905 (a hot loop)
                if target in index:
                    equation = matrix[index[target]]
                    equation[number] = equation.get(number, 0) - weight
        is_small = len(states) <= _SMALL_CYCLE
        if (key := is_small and tuple([tuple(row.items()) for row in matrix])) in self._inverses:
            return [Component(states, self._inverses[key])]
        if not sum(sum(equation.values()) for equation in matrix):
            if self.rows is self.chain.rows:
                self.rows, self.earns = list(self.rows), list(self.earns)
            for state in states:
                self.rows[state], self.earns[state] = _TRAPPED, 0
            return [Component([state], None) for state in states]
        if not is_small:
            return [Component(states, System(matrix, self.budget))]
        self._inverses[key] = Inverse(matrix, self.budget)
        return [Component(states, self._inverses[key])]


def _pass_on(row: Row, share: int, weights: Vector) -> int:
    """Give each target `share` times the weight of its transition. Gives the work done."""
    (targets, chances, _), had, last, amount = row, weights.get, 0, 0
    for target, weight in zip(targets, chances):  # noqa: B905 (a hot loop)
        if weight != last:
            last, amount = weight, share * weight
        weights[target] = had(target, 0) + amount
    return len(targets) + 6
