"""Upper bounds, in floats, on the number of rounds that a chain plays before it is absorbed."""

from collections.abc import Iterable
from math import expm1, inf, isfinite, log1p
from operator import itemgetter

from rules_dsl.odds.chain import Row
from rules_dsl.odds.solve.absorption import Component, ComponentSolver
from rules_dsl.probability.linear import System, mean_sums


def mean_rounds(solver: ComponentSolver) -> tuple[float, float]:
    """The most rounds on average: from any start to the end, and within any one cycle."""
    ahead = [0.0] * len(levels := solver.chain.levels)
    stays: dict[object, float] = {}
    for component in reversed(solver.components):
        states, system = component
        if system is None:
            (state,) = states
            later = max(map(ahead.__getitem__, solver.row(state).targets))
            ahead[state] = later + (levels[state] == 0)
            continue
        shape, later = [], 0.0  # cycles of one system differ in their rounds and denominators
        for state in states:
            targets, _, denominator = solver.row(state)
            shape.append((levels[state] == 0, denominator))
            later = max(later, *itemgetter(state, *targets)(ahead))
        if (stay := stays.get(key := (system, *shape))) is None:
            index = {state: number for number, state in enumerate(states)}
            rows = [_chances(solver.row(state), index) for state in states]
            counts = [float(is_round) for is_round, _ in shape]
            stay = stays[key] = max(mean_sums(rows, counts, _pivots(component)))
        for state in states:
            ahead[state] = stay + later
    return max(ahead[start] for start in solver.starts), max([1.0, *stays.values()])


def log_mean_growth(solver: ComponentSolver, rate: float) -> float:
    """log E[exp(rate × rounds)], from the worst of the starts."""
    gain = expm1(min(rate, 100))
    beyond: dict[int, float] = {}  # each mean, less 1
    for component in reversed(solver.components):
        states, system = component
        index, rows, counts = {state: number for number, state in enumerate(states)}, [], []
        for state in states:
            row, own = solver.row(state), gain * (solver.chain.levels[state] == 0)
            transitions = zip(row.targets, row.weights, strict=True)
            later = sum(w / row.denominator * beyond.get(to, 0) for to, w in transitions)
            counts.append(own + (1 + own) * later)
            rows.append({n: (1 + own) * p - own * (n < 0) for n, p in _chances(row, index).items()})
        solver.budget.spend(5 * len(system.steps if isinstance(system, System) else states))
        if not all(map(isfinite, means := mean_sums(rows, counts, _pivots(component)))):
            return inf
        beyond.update(zip(states, means, strict=True))
    return log1p(max(beyond.get(start, 0) for start in solver.starts))


def _pivots(component: Component) -> Iterable[int]:
    states, system = component
    return system.order if isinstance(system, System) else range(len(states))


def _chances(row: Row, index: dict[int, int]) -> dict[int, float]:
    """By the target's place in its component, and under -1 the chance of leaving that."""
    found = {-1: (row.denominator - sum(row.weights)) / row.denominator}
    for target, weight in zip(row.targets, row.weights, strict=True):
        number = index.get(target, -1)
        found[number] = found.get(number, 0) + weight / row.denominator
    return found
