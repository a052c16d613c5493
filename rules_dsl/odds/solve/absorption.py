"""Lets weight flow through the graph of a loop, until all of it has come to rest.

Every weight is a whole number over one denominator, which grows whenever a division calls for it.
So no fraction is ever reduced. A cycle is one linear system, whose unknowns are the weights that
leave its nodes in all.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import expm1, gcd, inf, isfinite, log1p
from operator import attrgetter

from rules_dsl.basics.graphs import strongly_connected_components
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.explore.builder import ENDLESS, Graph, Node
from rules_dsl.probability.linear import Inverse, Rows, System, mean_sums
from rules_dsl.runtime import Number

Weights = dict[Node, int]
# Nodes in the order of the flow: each alone, or a cycle with its equations.
_Order = list[tuple[list[Node], System | Inverse | None]]
_SMALL_CYCLE = 8
_EDGES_PER_STEP = 4
_AHEAD = attrgetter("ahead")


class Scale:
    """The denominator. `books` gives all the weights that are over it, for when it grows."""

    def __init__(self, books: Callable[[], Iterator[Weights]]) -> None:
        self.denominator, self._books, self._powers = 1, books, Counter[int]()

    def grow(self, needed: int) -> int:
        """A factor that is needed again and again is taken in advance. Gives what was taken."""
        power = 1 + self._powers[needed] // 4
        self._powers[needed] += power
        factor: int = needed**power
        self.denominator *= factor
        for book in self._books():
            for node in book:
                book[node] *= factor
        return factor

    def divided(self, weight: int, divisor: int) -> int:
        share, rest = divmod(weight, divisor)
        return weight * self.grow(divisor // gcd(divisor, rest)) // divisor if rest else share

    def times(self, weight: int, number: Number) -> int:
        return self.divided(weight * number.numerator, number.denominator)


class Flow:
    """Weight rests at a node without edges, and at one that moves a tally with a bit in `stops`.

    `passed` is told how much goes through each other node that moves one.
    """

    def __init__(self, calculation: Calculation, graph: Graph, scale: Scale) -> None:
        self.calculation, self.graph, self.scale = calculation, graph, scale
        self._starts: Sequence[Node] = ()
        self._orders: dict[int, _Order] = {}
        self._inverses: dict[object, tuple[Inverse, float]] = {}
        # The most rounds that play stays in one cycle on average.
        self.longest_stay: float = 1

    def through_a_round(self, weights: Weights, stops: int, passed: Weights) -> None:
        edges, graph, divided = 0, self.graph, self.scale.divided
        for place in graph.flowing:
            for node in [node for node in weights if node.place == place]:
                if not node.targets:
                    graph.expand(self.calculation, node)
                if not node.moves & stops:
                    share = weights.pop(node)
                    share = divided(share, node.denominator) if node.denominator > 1 else share
                    edges += _hand_on(node, share, weights, passed)
        self._pay(edges + len(weights) * len(graph.places) // 2)

    def start_from(self, starts: Sequence[Node]) -> int:
        """Gives a bit for each tally that moves on a cycle, and so has no bound."""
        self.graph.explore(self.calculation)
        self._starts, moving = starts, 0
        for node in (node for part, system in self._order(0) if system for node in part):
            moving |= node.moves
        return moving

    def to_the_end(self, weights: Weights, stops: int, passed: Weights) -> None:
        edges, scale, order = 0, self.scale, self._order(stops)
        for part, system in order:
            if system is None:
                if (weight := weights.pop(node := part[0], None)) is not None:
                    edges += _hand_on(
                        node, scale.divided(weight, node.denominator), weights, passed
                    )
            elif any(given := [weights.get(node, 0) for node in part]):
                shares, divisor = system.solve(given, self.calculation.budget)
                needed = divisor // gcd(divisor, *[share % divisor for share in shares])
                factor = scale.grow(needed) if needed > 1 else 1
                for node, share in zip(part, shares, strict=True):
                    edges += _hand_on(node, share * factor // divisor, weights, passed)
                for node in part:
                    weights.pop(node, None)  # the system has counted what comes back
            if edges > 100_000:
                self._pay(edges)
                edges = 0
        self._pay(edges)
        self.calculation.budget.spend(len(order) // 8)

    def _pay(self, edges: int) -> None:
        self.calculation.budget.spend(1 + edges // _EDGES_PER_STEP, self.scale.denominator)

    def _order(self, stops: int) -> _Order:
        if stops not in self._orders:

            def successors(node: Node) -> Iterable[Node]:
                return () if node.moves & stops else node.targets

            starts = (
                [node for part, _ in self._order(0)[::-1] for node in part]
                if stops
                else self._starts
            )
            order: _Order = []
            head = self.graph.places[self.graph.head]
            for part in strongly_connected_components(starts, successors):
                node = part[0]
                if part[1:] or (not node.moves & stops and node in node.targets):
                    order += self._cycle(part, is_whole=not stops)
                elif node.targets and not node.moves & stops:
                    order.append((part, None))
                    if not stops:
                        node.ahead = max(map(_AHEAD, node.targets)) + (node.place == head)
            self.calculation.budget.spend(
                sum(2 + len(n.targets) // 4 for part, _ in order for n in part)
            )
            self._orders[stops] = order[::-1]
        return self._orders[stops]

    def _cycle(self, part: list[Node], is_whole: bool) -> _Order:
        places = {node: place for place, node in enumerate(part)}
        rows: Rows = [{place: node.denominator} for node, place in places.items()]
        for node, place in places.items():
            for target, weight in zip(node.targets, node.weights):  # noqa: B905 (a hot loop)
                if target in places:
                    row = rows[places[target]]
                    row[place] = row.get(place, 0) - weight
        if not sum(sum(row.values()) for row in rows):
            for node in part:  # nothing leaves it
                node.targets, node.weights, node.denominator, node.moves = (ENDLESS,), (1,), 1, 0
            return [([node], None) for node in part]
        system: System | Inverse
        if len(part) > _SMALL_CYCLE:
            system = System(rows, self.calculation.budget)
            stay = self._stay(places, system.order) if is_whole else 0
        else:
            key = tuple([(*rows[n].items(), node.place) for node, n in places.items()])
            if key not in self._inverses:
                inverse = Inverse(rows, self.calculation.budget)
                self._inverses[key] = inverse, self._stay(places, places.values())
            system, stay = self._inverses[key]
        if is_whole:
            self.longest_stay = max(self.longest_stay, stay)
            for node in part:
                node.ahead = 0
            ahead = stay + max([max(map(_AHEAD, node.targets)) for node in part])
            for node in part:
                node.ahead = ahead
        return [(part, system)]

    def _stay(self, places: dict[Node, int], order: Iterable[int]) -> float:
        head = self.graph.places[self.graph.head]
        ways = [_ways_from(node, places) for node in places]
        return max(mean_sums(ways, [float(node.place == head) for node in places], order))

    def log_mean_growth(self, rate: float) -> float:
        """log E[exp(rate × rounds)], from the worst of the starts."""
        head, gain = self.graph.places[self.graph.head], expm1(min(rate, 100))
        beyond: dict[Node, float] = {}  # each mean, less 1
        for part, system in reversed(self._order(0)):
            places, ways, counts = {node: n for n, node in enumerate(part)}, [], []
            for node in part:
                own, row = gain * (node.place == head), _ways_from(node, places)
                edges = zip(node.targets, node.weights, strict=True)
                later = sum(w / node.denominator * beyond.get(to, 0) for to, w in edges)
                counts.append(own + (1 + own) * later)
                ways.append({n: (1 + own) * chance - own * (n < 0) for n, chance in row.items()})
            order, steps = [*places.values()], len(part)
            if isinstance(system, System):
                order, steps = system.order, len(system.steps)
            self.calculation.budget.spend(5 * steps)
            if not all(map(isfinite, means := mean_sums(ways, counts, order))):
                return inf
            beyond.update(zip(part, means, strict=True))
        return log1p(max(beyond.get(start, 0) for start in self._starts))


def _ways_from(node: Node, places: dict[Node, int]) -> dict[int, float]:
    row = {-1: (node.denominator - sum(node.weights)) / node.denominator}
    for target, weight in zip(node.targets, node.weights, strict=True):
        place = places.get(target, -1)
        row[place] = row.get(place, 0) + weight / node.denominator
    return row


def _hand_on(node: Node, share: int, weights: Weights, passed: Weights) -> int:
    """Send so much along each edge for each unit of its weight. Gives the work that this took."""
    if node.moves:
        passed[node] = share
    had, last, amount = weights.get, 0, 0
    for target, weight in zip(node.targets, node.weights):  # noqa: B905 (a hot loop)
        if weight != last:
            last, amount = weight, share * weight
        weights[target] = had(target, 0) + amount
    return len(node.targets) + 6
