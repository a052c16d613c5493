"""Best play for one case of a rule's inputs: in fractions if that is affordable, else in floats."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from rules_dsl.execute.evaluate import Frame
from rules_dsl.lower.statements import Choose, Site
from rules_dsl.odds.best.exploring import Explored, GameExplorer
from rules_dsl.odds.best.failures import no_best_play, no_bound
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.decimals.arrays import Array, distinct
from rules_dsl.odds.decimals.numbering import NONE
from rules_dsl.odds.games.game import LEAST, Game
from rules_dsl.odds.games.regions import NoBound, Region, Unsafe, opposed_region, safe_region
from rules_dsl.odds.games.solving import Solved, solved
from rules_dsl.odds.program import Program
from rules_dsl.probability.budget import Budget, Progress, TooLarge

_STEPS_FOR_FRACTIONS, _STEPS_PER_EDGE = 4_000_000, 20
_SEARCHES = 500  # of a large site's arrays, which cost as much as making its table


class Problem(NamedTuple):
    """A program whose decisions are open, its inputs, and the player of each decision."""

    program: Program
    frame: Frame
    players: dict[str, int]

    def explored(self, budget: Budget, exact: bool = False, most: int | None = None) -> Explored:
        calculation = Calculation(self.program.evaluator.engine, budget, in_decimals=True)
        try:
            with calculation.charging:
                explorer = GameExplorer(calculation, self.players, exact, most)
                return explorer.explored(self.program, dict(self.frame))
        except (MemoryError, OverflowError):
            raise TooLarge("this is too large for decimals") from None


class Solution:
    """Nothing is `solved` if no play comes to a decision. Raises NoBestPlay, or TooLarge."""

    def __init__(self, problem: Problem, progress: Progress | None) -> None:
        self.problem, self._progress = problem, progress
        self.explored = found = problem.explored(Budget(progress))
        self.solved: Solved | None = None
        if found.positions:
            region = self._region(found)
            try:
                self._in_fractions(Budget(progress, _STEPS_FOR_FRACTIONS, may_give_way=True))
            except TooLarge as excess:
                if excess.is_final:
                    raise
                self._solve(found, region)

    @property
    def is_exact(self) -> bool:
        return not self.solved or self.solved.is_exact

    def insist_on_fractions(self) -> None:
        """Tries them for as long as any exact answer may take. Raises TooLarge."""
        try:
            self._in_fractions(Budget(self._progress))
        except TooLarge as excess:
            excess.hint, excess.way_out = "Ask about a smaller game, or take decimals.", ""
            excess.is_in_a_loop = True
            raise

    def _in_fractions(self, budget: Budget) -> None:
        budget.hold(self.explored.game.size)
        budget.spend(len(self.explored.game.edges.sources) * _STEPS_PER_EDGE // 2)
        budget.afford(budget.spent)
        found = self.problem.explored(Budget(self._progress), exact=True)
        found.game.budget = budget
        self._solve(found, self._region(found))

    def _region(self, found: Explored) -> Region:
        is_opposed = LEAST in self.problem.players.values()
        try:
            return (opposed_region if is_opposed else safe_region)(found.game)
        except Unsafe as unsafe:
            every, marked = list(found.positions.values()), unsafe.states
            blamed = next((own for own in every if marked.take(own.states.used).any()), every[0])
            reason = "" if unsafe.is_endless else found.refusal
            raise no_best_play(blamed.choose, is_opposed, unsafe.is_endless, reason) from None

    def _solve(self, found: Explored, region: Region) -> None:
        try:
            with np.errstate(all="ignore"):  # what has gone wrong in floats fails the proof
                self.solved, self.explored = solved(region), found
        except NoBound as unbounded:
            raise no_bound(found.loop_around(unbounded.states)) from None
        vars(self).pop("_taken", None)
        self._tables, self._searches = dict[Site, dict[Any, Any]](), Counter[Site]()

    @cached_property
    def _taken(self) -> Array:
        """For each state the number of its best option, or that of none."""
        assert self.solved
        game, taken, numbers = (
            self.solved.game,
            self.solved.taken,
            np.full(self.solved.game.size, NONE),
        )
        numbers[game.edges.sources.take(taken)] = self.explored.offered.take(game.kinds.take(taken))
        return numbers

    def option(self, site: Site, seen: tuple[Any, ...]) -> Any:
        """The best one, or None if none is safe. Raises KeyError where no play can come."""
        own, values = self.explored.positions[site], self.explored.values
        if (table := self._tables.get(site)) is not None:
            return table[seen]
        self._searches[site] += 1
        if self._searches[site] * _SEARCHES > min(own.states.length, _SEARCHES**2):
            return self._table(site)[seen]
        rows = np.arange(own.states.length)
        for column, value in zip(own.seen, seen, strict=True):
            rows = rows[column.used.take(rows) == values.number(value)]
        if not len(rows):
            raise KeyError(seen)
        return values.by_number[self._taken[own.states.used[rows[-1]]]]

    def best_at(self, site: Site, with_ties: bool) -> dict[tuple[Any, ...], frozenset[Any]]:
        """For what a player sees, the option that is taken, or all that are as good."""
        if not self.solved or site not in self.explored.positions:
            return {}
        if not (with_ties and self.solved.is_stopping):  # or else a tie may lead round and round
            alone = cache(lambda option: frozenset([option] * (option is not None)))
            return {seen: alone(option) for seen, option in self._table(site).items()}
        game, edges, found = self.solved.game, self.solved.best, defaultdict[int, set[Any]](set)
        numbers = self.explored.offered.take(game.kinds.take(edges)).tolist()
        for state, number in zip(game.edges.sources.take(edges).tolist(), numbers, strict=True):
            found[state].add(self.explored.values.by_number[number])
        options = (frozenset(found[s]) for s in self.explored.positions[site].states.used.tolist())
        return dict(zip(self.explored.seen_at(site), options, strict=True))

    def _table(self, site: Site) -> dict[tuple[Any, ...], Any]:
        if site not in self._tables:
            numbers = self._taken.take(self.explored.positions[site].states.used).tolist()
            options = map(self.explored.values.by_number.__getitem__, numbers)
            self._tables[site] = dict(zip(self.explored.seen_at(site), options, strict=True))
        return self._tables[site]

    def offers(self) -> Iterator[tuple[Choose, set[Any], set[Any]]]:
        """For each site, its options where any is safe, and those that are ever best."""
        found, value = self.explored, self.explored.values.by_number.__getitem__
        for positions in found.positions.values():
            assert self.solved
            is_own = found.game.marking(positions.states.used) & (self.solved.game.counts > 0)

            def among(game: Game, edges: Array, is_own: Array = is_own) -> set[Any]:
                kinds = distinct(
                    game.kinds.take(edges[is_own.take(game.edges.sources.take(edges))])
                )
                # An option that is refused at once has lost its number.
                return set(map(value, found.offered.take(kinds).tolist())) - {None}

            offered = among(found.game, found.game.options)
            yield positions.choose, offered, among(self.solved.game, self.solved.best)
