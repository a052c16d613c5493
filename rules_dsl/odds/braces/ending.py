"""The extinction probability and resource use of rolls on tables, in floats."""

from __future__ import annotations

from collections.abc import Callable
from math import exp, inf, log
from typing import NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.source import Span
from rules_dsl.odds.braces.picks import Braces, Node, Rolls, solved
from rules_dsl.odds.usage import Amounts, Resource, Usage

_MOST_SWEEPS = 10_000


class BracesUsage(NamedTuple):
    braces: Braces
    root: Node

    def bound(self, resource: Resource, tilt: float, of: Callable[[Usage], float]) -> float:
        def means(part: list[Node]) -> dict[Node, float]:
            values, has_settled = _log_means(
                self.braces,
                part,
                (resource, tilt),
                lambda uses: tilt * getattr(uses, resource),
                0,
                0,
            )
            return values if has_settled else dict.fromkeys(part, inf)

        return solved(self.root, (resource, tilt), means) / tilt

    def place(self, of: Callable[[Usage], float]) -> Span | None:
        return self.braces.at


def require_an_end(braces: Braces, root: Node) -> None:
    def finishing(part: list[Node]) -> dict[Node, float]:
        return _log_means(braces, part, "finishing", lambda uses: 0, -inf, -inf)[0]

    unfinished = 1 - exp(solved(root, "finishing", finishing))
    if unfinished * limits.ONE_IN * 10 > 1:
        raise braces.too_large(
            "these braces may never finish rolling on tables",
            "Make the rows that roll again rarer, or let them roll fewer times.",
        )


def _log_means(
    braces: Braces,
    part: list[Node],
    key: object,
    cost: Callable[[Amounts], float],
    start: float,
    unexplored: float,
) -> tuple[dict[Node, float], bool]:
    """Iterates log E[exp(cost)] for one component from `start`, and tells if it converged."""
    values = dict.fromkeys(part, start)

    def of_rolls(rolls: Rolls) -> float:
        each = values[rolls.node] if rolls.node in values else rolls.node.known[key]
        weights, denominator, _ = rolls.times
        sums = [log(w) + (n * each if n > 0 else 0) for n, w in weights.items()]
        return _log_of_sum(sums) - log(denominator)

    def of_node(node: Node) -> float:
        sums = [
            log(chance.numerator) - log(chance.denominator) + cost(outcome.uses)
            + sum(map(of_rolls, outcome.rolls))
            for outcome in node.outcomes
            for chance in [outcome.chance]
        ]  # fmt: skip
        return _log_of_sum(sums) if sums else unexplored

    size = sum(1 + sum(len(r.times.weights) for r in o.rolls) for n in part for o in n.outcomes)
    for _ in range(_MOST_SWEEPS):
        braces.calculation.budget.spend(6 * size)
        before = dict(values)
        for node in part:
            values[node] = of_node(node)
        is_still = all(v == before[n] or v - before[n] < 1e-13 for n, v in values.items())
        if is_still or not _is_cycle(part):
            return values, True
    return values, False


def _is_cycle(part: list[Node]) -> bool:
    return len(part) > 1 or part[0] in part[0].below


def _log_of_sum(logs: list[float]) -> float:
    top = max(logs)
    return top if abs(top) == inf else top + log(sum(exp(each - top) for each in logs))
