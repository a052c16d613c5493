"""The exact values of a game, component by component, each by strategy iteration.

It starts from options that are sure to end, and changes one only for a strictly better one. So a
loop without rewards never traps it. If a change does make play endless, that loop gains for ever.
Against an opponent, each strategy first gets its best reply (Hoffman and Karp).
"""

from fractions import Fraction

import numpy as np

from rules_dsl.basics.graphs import reachable, strongly_connected_components
from rules_dsl.odds.decimals.arrays import Array
from rules_dsl.odds.games.game import LEAST, MOST, Game
from rules_dsl.odds.games.regions import NoBound, end_components
from rules_dsl.probability.linear import Diverges, solution
from rules_dsl.runtime import Number

_STEPS_PER_EDGE, _BITS_PER_STEP = 8, 400

# A target, with its chance and the reward on the way.
_Edge = tuple[int, Number, Number]


def in_fractions(game: Game, is_stopping: bool) -> tuple[list[Number], Array]:
    """The value of each state, and the best options."""
    solver, every = _Solver(game), np.ones(len(game.kinds), bool)
    for component in strongly_connected_components(solver.rows, solver.successors):
        solver.solve(component)
    values, (sources, targets, _) = solver.values, game.edges

    def keeps_value(edges: Array) -> Array:
        parts = zip(
            *(own.take(edges).tolist() for own in (sources, targets, game.kinds)), strict=True
        )
        return np.array([values[s] == _plus(values[t], game.rewards[k]) for s, t, k in parts], bool)

    best = game.options[keeps_value(game.options)]
    if not is_stopping:
        # Whoever may repeat a fair bet for ever can stop once they are ahead by any amount.
        numbers, inside = end_components(game, game.taking(best, every))
        if len(bets := (edges := np.flatnonzero(inside))[~keeps_value(edges)]):
            raise NoBound(np.flatnonzero(numbers == numbers[sources[bets[0]]]))
    return values, best


def _plus(value: Number, reward: Number) -> Number:
    return value + reward if reward else value


class _Solver:
    """`taken` has the option of each decision, as a row with one edge."""

    def __init__(self, game: Game) -> None:
        self.budget, self.players = game.budget, game.players.tolist()
        self.values: list[Number] = [0] * game.size
        self.rows: dict[int, list[_Edge]] = {}
        for source, edge in self._edges(game, np.arange(len(game.kinds))):
            self.rows.setdefault(source, []).append(edge)
        ranks = game.attractor(game.marking([game.end]))
        usable = np.ones(len(game.kinds), bool)
        self.taken = {s: [edge] for s, edge in self._edges(game, game.nearest(ranks, usable))}

    def _edges(self, game: Game, edges: Array) -> list[tuple[int, _Edge]]:
        sources, targets, weights = (part.tolist() for part in game.edges.taken(edges))
        rewards = map(game.rewards.__getitem__, game.kinds.take(edges).tolist())
        return list(zip(sources, zip(targets, weights, rewards, strict=True), strict=True))

    def successors(self, state: int) -> list[int]:
        return [target for target, _, _ in self.rows.get(state, ())]

    def _worth(self, edge: _Edge) -> Number:
        return _plus(self.values[edge[0]], edge[2])

    def _best(self, state: int) -> _Edge:
        return (max if self.players[state] == MOST else min)(self.rows[state], key=self._worth)

    def _pay(self, state: int) -> None:
        bits = self.values[state].denominator.bit_length()
        self.budget.spend(len(self.rows[state]) * (_STEPS_PER_EDGE + (bits // _BITS_PER_STEP) ** 2))

    def solve(self, component: list[int]) -> None:
        state = component[0]
        if component[1:] or state in self.successors(state):
            self._evaluate(component)
            while self._improve(component, LEAST) or self._improve(component, MOST):
                self._evaluate(component)
        elif state in self.rows:
            row, worth = self.rows[state], self._worth
            self.values[state] = (
                worth(self._best(state))
                if self.players[state]
                else sum([edge[1] * worth(edge) for edge in row])
            )
            self._pay(state)

    def _improve(self, component: list[int], player: int) -> bool:
        own = (state for state in component if self.players[state] == player)
        options = ((state, self._best(state)) for state in own)
        better = {s: [edge] for s, edge in options if self._worth(edge) != self.values[s]}
        self.taken |= better
        return bool(better)

    def _evaluate(self, component: list[int]) -> None:
        places = {state: place for place, state in enumerate(component)}
        rows, given = list[dict[int, Fraction]](), list[Fraction]()
        for state in component:
            row, constant = {places[state]: Fraction(1)}, Fraction(0)
            for target, chance, reward in self.taken.get(state) or self.rows[state]:
                if (place := places.get(target)) is None:
                    reward = _plus(self.values[target], reward)
                else:
                    row[place] = row.get(place, Fraction(0)) - chance
                constant += chance * reward if reward else 0
            rows.append(row)
            given.append(constant)
        try:
            found = solution(rows, given, self.budget)
        except Diverges:
            raise NoBound(self._trap(component)) from None
        for state, value in zip(component, found, strict=True):
            self.values[state] = value
            self._pay(state)

    def _trap(self, component: list[int]) -> list[int]:
        inside = set(component)

        def taken(state: int) -> list[int]:
            row = (self.taken.get(state) or self.rows[state]) if state in inside else ()
            return [target for target, _, _ in row]

        parts = strongly_connected_components(component, taken)
        return next(p for p in parts if p[0] in inside and reachable(p, taken) == set(p))
