"""How much weight passes through each state of a chain, with a proven bound on the error.

The visits y solve y = x + yQ. However they were found, let r = x + yQ - y be their residual. The
true visits are those of y and of r together, and weight is never created. So all that reaches the
ends is off by at most the sum of |r|, however slowly play gets there. Rounding is added to that.
"""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

import numpy as np

from rules_dsl.basics import limits
from rules_dsl.odds.decimals.arrays import EPSILON, Array, chunks, run_starts, split
from rules_dsl.odds.decimals.chain import LEAST_WEIGHT, Edges, SparseChain, require_memory
from rules_dsl.odds.decimals.elimination import eliminated
from rules_dsl.odds.decimals.iteration import Core
from rules_dsl.odds.decimals.levels import Levels, spread
from rules_dsl.probability.budget import Budget, Imprecise

_SLACK = 1 / 16  # that each state is charged, so that a bound has room for its own residual
_ENOUGH = 1e-13  # of what goes into a core, as the residual at which its iteration may stop
_ROUGHLY = 1e-7
_OF_FLOORS = 1e-60  # far more than LEAST_CHANCE can add
_BYTES_PER_EDGE = 16
_EDGES_AT_ONCE = 200_000  # of the levels that are eliminated together


class Flow:
    """For a sorted chain, with these weights for its edges. Weight that takes none has left.

    It `holds` so many bytes, counting those that were `held` before it.
    """

    def __init__(
        self, chain: SparseChain, weights: Array, levels: Levels, budget: Budget, held: int
    ) -> None:
        self.size, self.edges = chain.size, chain.edges._replace(weights=weights)
        self.budget, self.holds = budget, held
        self._rounding, self._absorbing = 1.01 * (chain.roundings + 4) * EPSILON, levels.absorbing
        parts = [self.edges.taken(slice(*ends)) for ends in pairwise(levels.cuts)]
        inside, sizes = parts[::2], accumulate(len(part.sources) for part in parts[::2])
        self._steps: list[Edges | Core] = []
        for _, group in groupby(enumerate(sizes), lambda each: each[1] // _EDGES_AT_ONCE):
            steps: dict[int, list[Edges | Core]] = {level: [] for level, _ in group}
            if own := [inside[level] for level in steps if len(inside[level].sources)]:
                edges = Edges(*map(np.concatenate, zip(*own, strict=True))) if own[1:] else own[0]
                lower, core, upper, loops = eliminated(
                    edges, budget, limits.DECIMAL_BYTES - self.holds
                )
                self.holds += _BYTES_PER_EDGE * sum(len(e.sources) for e in (*lower, core, *upper))
                require_memory(self.holds + Core.bytes_for_a_while(core, chain.size))
                for phase in (*lower, core, *upper, loops):
                    for level, part in _by_level(phase, levels.of_states):
                        steps[level].append(
                            Core(part, chain.stages, budget) if phase is core else part
                        )
            for level, own_steps in steps.items():
                self._steps += [*own_steps, parts[2 * level + 1]]

    def _solve(self, vector: Array, backward: bool) -> None:
        self.budget.spend_in_bulk(len(self.edges.sources) // len(self._steps), 4 * len(self._steps))
        for step in reversed(self._steps) if backward else self._steps:
            if isinstance(step, Core):
                step.solve(vector, backward, _SLACK / 2 if backward else _ENOUGH)
            else:
                step.carry(vector, vector, backward)

    def visits(self, given: Array, is_weight: bool = False) -> tuple[Array, float]:
        """The visits from these starting amounts, and how far off all that leaves may be in sum.

        Those of a weight are more than zero at just the states that it can reach.
        """
        found = given.copy()
        self._solve(found, backward=False)
        if is_weight:
            found = np.maximum(found, LEAST_WEIGHT * ((found != 0) | (given != 0)))
        inflow, error = self.passed_on(found, self.edges)
        inflow += given
        found[self._absorbing] = inflow[self._absorbing]
        if is_weight and inflow[found == 0].any():
            spread(
                is_reached := found > 0, *self.edges.where(self.edges.weights > 0)[:2], self.budget
            )
            found = np.maximum(found, LEAST_WEIGHT * is_reached)
        error += 1.01 * np.abs(inflow - found).sum() + 2 * EPSILON * np.abs(inflow).sum()
        if not np.isfinite(error):
            raise Imprecise
        return found, float(error)

    def passed_on(self, amounts: Array, edges: Edges) -> tuple[Array, float]:
        """What these edges carry to each state, and a bound on the sum of its rounding errors."""
        self.budget.spend_in_bulk(count := len(edges.sources), 8)
        size, total = float(np.abs(amounts).sum()), 0.0
        leading, rests = np.zeros(self.size), np.zeros(self.size)
        for part in chunks(count):
            terms = amounts.take(edges.sources[part]) * edges.weights[part]
            for sums, own in zip((leading, rests), split(terms, size), strict=True):
                np.add.at(sums, edges.targets[part], own)
            total += np.abs(terms).sum()
        of_rests = count * EPSILON * min(16 * count * EPSILON * size, total)
        return leading + rests, self._rounding * total + of_rests + _OF_FLOORS * size

    def most_to_come(self, costs: Array) -> float:
        """A bound, from any state, on the mean sum of the costs of the states still to be visited.

        A vector w with w ≥ costs + Qw is one, and that is easy to check.
        """
        if not (scale := float(costs.max())):
            return 0
        costs = costs / scale
        bound, later = costs + _SLACK, np.zeros(self.size)
        self._solve(bound, backward=True)
        self.edges.carry(bound, later, backward=True)
        if not ((bound >= (costs + later) * (1 + 1e-8)).all() and bound.min() >= 0):
            raise Imprecise
        return float(bound.max()) * scale


def sums_to_come(edges: Edges, amounts: Array, budget: Budget) -> Array:
    """From each state, nearly the mean sum of the amounts of those still to be visited."""
    found, stages = amounts.copy(), np.zeros(len(amounts), np.uint8)
    lower, core, upper, loops = eliminated(edges, budget, limits.DECIMAL_BYTES // 2)
    for step in reversed([*lower, core, *upper, loops]):
        if step is not core:
            step.carry(found, found, backward=True)
        elif len(core.sources):
            Core(core, stages, budget).solve(found, True, _ROUGHLY * np.abs(amounts).max())
    return found


def _by_level(edges: Edges, levels: Array) -> Iterator[tuple[int, Edges]]:
    own = levels.take(edges.sources)
    if len(own) and own.min() < own.max():
        order = np.argsort(own.astype(np.min_scalar_type(int(own.max()))), kind="stable")
        edges, own = edges.taken(order), own.take(order)
    for first, last in pairwise([*run_starts(own).tolist(), len(own)]):
        yield int(own[first]), edges.taken(slice(first, last))
