"""Best play for one case of a rule's inputs: found exactly if that is affordable, and else in floats."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from rules_dsl.basics import limits
from rules_dsl.execute.evaluate import Frame
from rules_dsl.lower.statements import Choose
from rules_dsl.odds.best.exploring import Explored, GameExplorer, Positions
from rules_dsl.odds.best.failures import no_best_play, no_bound
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.decimals.arrays import distinct
from rules_dsl.odds.decimals.numbering import NONE
from rules_dsl.odds.games.game import LEAST
from rules_dsl.odds.games.regions import NoBound, Unsafe
from rules_dsl.odds.games.solving import Solved, region_of, solved
from rules_dsl.odds.program import Program
from rules_dsl.probability.budget import Budget, TooLarge

_EDGES_FOR_FRACTIONS, _STEPS_FOR_FRACTIONS = 200_000, 4_000_000


class Solution:
    """With `insists`, fractions are tried for as long as for any exact answer.

    `excess` tells why it is not exact. Raises NoBestPlay if there is none, and TooLarge.
    """

    def __init__(
        self,
        calculation: Calculation,
        program: Program,
        frame: Frame,
        players: dict[str, int],
        insists: bool,
    ) -> None:
        self.calculation, self.excess = calculation, None
        self._exploring: Callable[[bool], Explored] = lambda exact: explored(
            calculation, program, frame, players, exact
        )
        with np.errstate(all="ignore"):  # what has gone wrong in floats fails the proof
            self.explored = self._exploring(False)
            self.solved = self._solved(LEAST in players.values(), insists)

    def _solved(self, is_opposed: bool, insists: bool) -> Solved | None:
        """None if no play comes to a decision."""
        found = self.explored
        if not found.positions:
            return None
        try:
            region = region_of(found.game, is_opposed)
            try:
                return self._in_fractions(is_opposed, insists)
            except TooLarge as excess:
                if insists:
                    raise
                self.explored, self.excess = found, excess.with_traceback(None)
            return solved(found.game, region)
        except Unsafe as unsafe:
            reason = "" if unsafe.is_endless else self.calculation.refusal
            states = unsafe.states
            own = (each for each in found.positions if states.take(each.states.used).any())
            choose = next(own, found.positions[0]).choose
            raise no_best_play(choose, is_opposed, unsafe.is_endless, reason) from None
        except NoBound as unbounded:
            raise no_bound(self.explored.loop_around(unbounded.states)) from None

    def _in_fractions(self, is_opposed: bool, insists: bool) -> Solved:
        game, progress = self.explored.game, self.calculation.budget.progress
        if game.size > limits.ODDS_STATES:
            raise TooLarge(f"best play has more than {limits.ODDS_STATES:,} states")
        budget = Budget(progress, None if insists else _STEPS_FOR_FRACTIONS, not insists)
        budget.afford(len(game.edges.sources) * _STEPS_FOR_FRACTIONS // _EDGES_FOR_FRACTIONS)
        self.explored = self._exploring(True)
        self.explored.game.budget = budget
        return solved(self.explored.game, region_of(self.explored.game, is_opposed))

    @cached_property
    def _taken(self) -> Any:
        """The number of the best option at each state. That of none stands for no safe one."""
        game, numbers = self.explored.game, np.full(self.explored.game.size, NONE)
        if self.solved:
            edges = self.solved.taken
            numbers[game.edges.sources.take(edges)] = self.explored.offered.take(edges)
        return numbers

    def options_at(self, positions: Positions) -> dict[tuple[Any, ...], Any]:
        """The best option for what a player sees."""
        value = self.explored.values.__getitem__
        options = map(value, self._taken.take(positions.states.used).tolist())
        return dict(zip(seen_at(self.explored, positions), options, strict=True))

    def never_best(self) -> Iterator[tuple[Choose, set[Any], set[Any]]]:
        """For each decision, the options that it has where any is safe, and those that are best."""
        game, value = self.explored.game, self.explored.values.__getitem__
        for positions in self.explored.positions if self.solved else ():
            assert self.solved
            is_own = game.marking(positions.states.used) & (self._taken != NONE)
            edges = game.options[is_own.take(game.edges.sources.take(game.options))]
            offered, best = (
                set(map(value, distinct(self.explored.offered.take(own)).tolist()))
                for own in (edges, edges[self.solved.best.take(edges)])
            )
            yield positions.choose, offered, best


def explored(
    calculation: Calculation, program: Program, frame: Frame, players: dict[str, int], exact: bool
) -> Explored:
    try:
        with calculation.charging:
            return GameExplorer(calculation, players, exact).explored(program, dict(frame))
    except (MemoryError, OverflowError):
        raise TooLarge("this is too large for decimals") from None


def seen_at(found: Explored, positions: Positions) -> Iterator[tuple[Any, ...]]:
    columns = [map(found.values.__getitem__, each.used.tolist()) for each in positions.seen]
    return zip(*columns, strict=True) if columns else iter([()] * positions.states.length)
