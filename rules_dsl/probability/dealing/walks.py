"""A deal that a loop walks through: each round learns its own values, and forgets them.

The states of the deal are a Markov chain. What has been read of its sources before is a condition
on how it ends, so each step is weighed by the ways to end so (Doob's transform).
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.dealing.dealer import Left
from rules_dsl.probability.dealing.deals import Deal, States
from rules_dsl.probability.dealing.readings import Reading

_FORGOTTEN = -1
# How often a round is played, its item, and the values of its other readings.
_Turn = tuple[Any, ...]
_Edge = tuple[tuple[_Turn, ...], int, int]  # the turns on the way, the next node, and the weight


class Round(NamedTuple):
    """It is played once, or as often as the reading `times` says."""

    item: Any
    times: Reading | None
    readings: Sequence[Reading]


class Walk:
    """`layers` has the edges of each node, step by step. It starts with one node."""

    def __init__(self, known: Sequence[Reading], rounds: Sequence[Round], budget: Budget) -> None:
        own = [[*filter(None, [each.times]), *each.readings] for each in rounds]
        deal = self._deal = Deal(known, budget, own or [[]])
        self._due: list[list[tuple[Round, slice]]] = [[] for _ in range(deal.steps)]
        start = len(known)
        for each, readings, end in zip(rounds, own, deal.ends, strict=False):
            self._due[end].append((each, slice(start, start := start + len(readings))))
        starts = [((left, states), weight) for left, states, weight in deal.starts()]
        nodes = {node: number for number, (node, _) in enumerate(starts)}
        self.layers: list[list[list[_Edge]]] = [[[((), nodes[n], weight) for n, weight in starts]]]
        for step in range(deal.steps):
            nodes = self._step(step, nodes, budget)
        self.endings = [tuple(deal.values(states[: len(known)])) for _, states in nodes]

    def _step(
        self, step: int, nodes: dict[tuple[Left, States], int], budget: Budget
    ) -> dict[tuple[Left, States], int]:
        deal, layer = self._deal, list[list[_Edge]]()
        after: dict[tuple[Left, States], int] = {}
        choices = {left: deal.dealer.choices(step, left) for left in {left for left, _ in nodes}}
        moves = deal.moves(step)
        for left, states in nodes:
            budget.spend(len(choices[left]) * (3 + len(states) // 16), deal.dealer.scale)
            layer.append(edges := [])
            for counts, rest, ways in choices[left]:
                if moved := moves[counts][states] if states else ((),):
                    turns, kept = self._taken(step, moved[0])
                    edges.append((turns, after.setdefault((rest, kept), len(after)), ways))
            budget.hold(len(after))
        self.layers.append(layer)
        return after

    def _taken(self, step: int, states: States) -> tuple[tuple[_Turn, ...], States]:
        turns, kept, automata = [], list(states), self._deal.automata
        for each, places in self._due[step]:
            values = [
                a.values[state] for a, state in zip(automata[places], states[places], strict=True)
            ]
            kept[places] = [_FORGOTTEN] * len(values)
            if times := values.pop(0) if each.times else 1:
                turns.append((times, each.item, *values))
        return tuple(turns), tuple(kept)


class Course:
    """A walk on which the known readings have these values. `ways` weighs each node's future."""

    def __init__(self, walk: Walk, values: tuple[Any, ...], budget: Budget) -> None:
        self.layers, self.ways = walk.layers, [[int(ending == values) for ending in walk.endings]]
        for layer in reversed(walk.layers):
            later = self.ways[-1]
            self.ways.append([sum([w * later[node] for _, node, w in edges]) for edges in layer])
            budget.spend(sum(map(len, layer)) // 2, max(self.ways[-1], default=1))
        self.ways.reverse()
        self.cursor = cache(partial(Cursor, self))


class Cursor:
    """A node of a course, and the turns that are known but not yet played."""

    def __init__(self, course: Course, layer: int, node: int, turns: tuple[_Turn, ...]) -> None:
        self.course, self.layer, self.node, self.turns = course, layer, node, turns
        self.future = course.ways[layer][node]
        self._moves: Moves | None = None

    def moves(self, budget: Budget) -> "Moves":
        self._moves = self._moves or self._found(budget)
        return self._moves

    def _found(self, budget: Budget) -> "Moves":
        course, found = self.course, Counter[tuple[_Turn, Cursor]]()

        def played(layer: int, node: int, turns: tuple[_Turn, ...]) -> tuple[_Turn, Cursor]:
            (times, *values), *later = turns
            again = [(times - 1, *values)] if times > 1 else []
            return tuple(values), course.cursor(layer, node, (*again, *later))

        if self.turns:
            return Moves([(*played(self.layer, self.node, self.turns), 1)], 0)
        frontier = {self.node: 1}
        for layer in range(self.layer, len(course.layers)):
            edges, later, after = course.layers[layer], course.ways[layer + 1], Counter[int]()
            for node, so_far in frontier.items():
                budget.spend(len(edges[node]), self.future)
                for turns, target, ways in edges[node]:
                    if later[target] and turns:
                        found[played(layer + 1, target, turns)] += so_far * ways
                    elif later[target]:
                        after[target] += so_far * ways
            if not (frontier := after):
                break
        return Moves([(*move, ways) for move, ways in found.items()], sum(frontier.values()))


class Moves(NamedTuple):
    """Each next round's item and values, with the cursor after it and the weight of the way there.

    `ending` is the weight of having no further round.
    """

    rounds: list[tuple[_Turn, Cursor, int]]
    ending: int
