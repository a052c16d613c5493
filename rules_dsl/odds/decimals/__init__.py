"""Odds in decimals with a proven error, for more states than fractions can follow.

`explorer` builds a `chain` with numpy, and `totals` solves it by `flow`. Here the two meet, and the
result becomes a Distribution like any other, whose weights are off by the calculation's `error`.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import inf
from typing import Any, NamedTuple

import numpy as np

from rules_dsl.execute.evaluate import Frame
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.decimals.arrays import EPSILON, Array, Index
from rules_dsl.odds.decimals.batch import Batch, joined
from rules_dsl.odds.decimals.chain import ENDLESS, REFUSED, START
from rules_dsl.odds.decimals.earnings import UnfollowedTally
from rules_dsl.odds.decimals.explorer import Explorer
from rules_dsl.odds.decimals.scopes import note_usage
from rules_dsl.odds.decimals.states import Node
from rules_dsl.odds.decimals.totals import Absorbed, Cap, Solver
from rules_dsl.odds.program import Program
from rules_dsl.odds.tails import Demand, Tail, Tally
from rules_dsl.odds.usage import Sites
from rules_dsl.probability.budget import TooLarge
from rules_dsl.probability.totals import Distribution

_WHOLE = 2.0**200  # makes whole weights of chances


def in_decimals(calculation: Calculation, program: Program, frame: Frame) -> Distribution:
    """Only the last question's exploration is kept, for when other caps are asked of it."""
    key, sites = (program, *frame.items()), calculation.sites
    try:
        with np.errstate(all="ignore"):  # what has gone wrong in floats fails the proof
            if key not in calculation.explored:
                calculation.explored.clear()
                calculation.explored[key] = _Explored(calculation, program, frame)
            distribution: Distribution = calculation.explored[key].distribution(sites)
    except (TooLarge, MemoryError, OverflowError) as error:
        is_explored = bool(calculation.explored)
        calculation.explored.clear()  # it may have stopped halfway
        excess = (
            error if isinstance(error, TooLarge) else TooLarge("this is too large for decimals")
        )
        excess.is_in_a_loop = calculation.engine.has_loops
        excess.may_be_of_a_tally = is_explored or isinstance(excess, UnfollowedTally)
        raise excess from None
    finally:
        calculation.sites = sites
    return distribution


class _Result(NamedTuple):
    distribution: Distribution
    error: float
    most_rounds: float


class _Explored:
    """The first chain of a question. Those after a loop with tallies depend on the caps."""

    def __init__(self, calculation: Calculation, program: Program, frame: Frame) -> None:
        self.calculation, self.explorer = calculation, Explorer(calculation)
        self.explorer.begin(program, frame)
        self.first, self.refusal = self._next_chain(), calculation.refusal
        self._last: tuple[object, _Result] | None = None

    def _next_chain(self) -> tuple[Solver, list[Node]]:
        chain, ends = self.explorer.finished()
        return Solver(chain, self.calculation.budget), ends

    def distribution(self, sites: Sites) -> Distribution:
        calculation = self.calculation
        asked = dict(calculation.caps), set(calculation.listed_in_full), calculation.finds_variances
        calculation.refusal = self.refusal
        if not self._last or self._last[0] != asked:
            self._last, result = None, self._solved()
            self._last, self.refusal = (
                (None if calculation.demands else asked, result),
                calculation.refusal,
            )
        distribution, error, most_rounds = self._last[1]
        # The weights are scaled to add up to 1, which may double what any of them is off by.
        calculation.error = 2 * Fraction(error) + calculation.of_best_play
        note_usage(list(self.explorer.scopes.values()), sites, most_rounds)
        return distribution

    def _solved(self) -> _Result:
        weights: dict[Any, int] = {}
        lost, error, most_rounds, (solver, ends) = {REFUSED: 0, ENDLESS: 0}, 0.0, 0.0, self.first
        while True:
            absorbed, going_on = self._absorbed(solver), dict[Node, list[Batch]]()
            tails, places = _Tails(solver, absorbed), partial(np.searchsorted, absorbed.states)
            for state in lost:
                lost[state] += sum(
                    _whole(own[0, places(state)]) for own in absorbed.layers.values()
                )
            for node in ends:
                states, own_places = node.batch(slice(None)), places(node.states.used)
                for totals, layer in absorbed.layers.items():
                    if not len(rows := np.flatnonzero(layer[0].take(own_places))):
                        continue
                    batch, own = states.taken(rows), layer[:, own_places.take(rows)]
                    batch.sources, batch.chances = np.full(len(rows), START, Index), own[0]
                    if node.point.scope.rewards:
                        self._set_tallies(batch, node, tails, totals, own)
                        going_on.setdefault(node, []).append(batch)
                    else:
                        self._add_results(weights, batch, node)
            error, most_rounds = (
                error + absorbed.error + tails.error,
                most_rounds + solver.most_rounds,
            )
            if not going_on:
                break
            for node, batches in going_on.items():
                self.explorer.go_on(joined(batches), node.point)
            solver, ends = self._next_chain()
        denominator = sum(weights.values()) + sum(lost.values())
        return _Result(
            Distribution(weights, denominator, Fraction(lost[ENDLESS], denominator)),
            error,
            most_rounds,
        )

    def _absorbed(self, solver: Solver) -> Absorbed:
        calculation, caps, listed = self.calculation, list[Cap](), set[int]()
        for index, (tally, facts) in enumerate(zip(solver.tallies, solver.facts, strict=True)):
            assert isinstance(tally, Tally)
            is_wanted = tally in calculation.listed_in_full
            # Between two caps, a tally that moves both ways could go on for ever.
            caps.append(
                inf
                if is_wanted and facts.is_finite
                else calculation.caps.get(tally, 0) * abs(facts.sign)
            )
            if is_wanted and facts.sign and not facts.is_finite and solver.is_worth_listing(index):
                listed.add(index)
        return solver.absorbed(caps, listed, calculation.finds_variances)

    def _set_tallies(
        self, batch: Batch, node: Node, tails: "_Tails", totals: tuple[Any, ...], own: Array
    ) -> None:
        number, known = self.explorer.evaluator.values.number, tails.solver.tallies
        for name, tally in node.point.scope.rewards.items():
            index = known.index(tally) if tally in known else None
            if index is None or totals[index] is not None:
                column: Any = number(0 if index is None else totals[index])
            else:
                self.calculation.budget.spend(10 * len(batch))
                column = np.array(list(map(number, tails.of(index, own))), Index)
            batch.variables[name] = batch.spread(column)

    def _add_results(self, weights: dict[Any, int], batch: Batch, node: Node) -> None:
        self.calculation.budget.spend(2 * len(batch))
        value = self.explorer.evaluator.values.by_number.__getitem__
        columns = [
            map(value, batch.spread(batch.variables[n]).tolist()) for n in node.point.stage.live
        ]
        for weight, *results in zip(map(_whole, batch.chances.tolist()), *columns, strict=True):
            weights[tuple(results)] = weights.get(tuple(results), 0) + weight


def _whole(chance: float) -> int:
    return int(chance * _WHOLE) + 1 if chance else 0


class _Tails:
    """Makes tails of the sums of capped totals. `error` is what that adds to the chain's own."""

    def __init__(self, solver: Solver, absorbed: Absorbed) -> None:
        self.solver, self.absorbed, self.error = solver, absorbed, 0.0

    def of(self, index: int, layer: Array) -> Iterator[Tail]:
        absorbed, facts, tally = self.absorbed, self.solver.facts[index], self.solver.tallies[index]
        assert isinstance(tally, Tally)
        weights, moments = layer[0], layer[1 + index :: len(absorbed.caps)]
        edge, source = facts.sign * absorbed.caps[index], Demand(tally, facts.is_finite)
        assert not isinstance(edge, float)
        reach = self._reach(index)
        # A weight that is lost in the error may come with any mean, which must not count for more.
        low, high = (edge if facts.sign > 0 else -reach), (edge if facts.sign < 0 else reach)
        ends = [(float(low), float(high)), (0, reach**2)]
        held = [np.clip(sums / weights, *own) for sums, own in zip(moments, ends, strict=False)]
        for power, (sums, means) in enumerate(zip(moments, held, strict=True), 1):
            self.error += (
                np.abs(means * weights - sums).sum() + 4 * EPSILON * np.abs(sums).sum()
            ) / reach**power
        for mean, *square in zip(*(map(Fraction, each.tolist()) for each in held), strict=True):
            variance = square[0] - mean**2 if square else None
            yield Tail(
                source,
                mean,
                edge,
                facts.sign,
                facts.is_finite,
                source,
                None,
                variance,
                Fraction(reach),
            )

    def _reach(self, index: int) -> float:
        """No less than the chain's own, or than the mean at any end that has some weight."""
        absorbed, found = self.absorbed, self.absorbed.reaches[index]
        for layer in absorbed.layers.values():
            sure = layer[:, layer[0] > absorbed.error]
            for power, sums in enumerate(sure[1 + index :: len(absorbed.caps)], 1):
                found = max(found, float(np.abs(sums / sure[0]).max(initial=0)) ** (1 / power))
        return found
