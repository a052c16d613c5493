"""Explores a body whose decisions are open into a game, with the explorer of the decimals.

Play comes to rest at each decision, and again before it draws anything after one. So each option
is one edge. It is noted with what that edge earns, as if it were one more tally.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from numbers import Rational
from typing import Any, NamedTuple

import numpy as np

from rules_dsl.basics.diagnostics import Label
from rules_dsl.basics.source import Span
from rules_dsl.execute.evaluate import Frame
from rules_dsl.lower.operations import Variable
from rules_dsl.lower.statements import Choose, Site
from rules_dsl.odds.best.inlining import own_name
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.decimals.arrays import Array, Growing, Index, distinct
from rules_dsl.odds.decimals.batch import Batch
from rules_dsl.odds.decimals.chain import SparseChain
from rules_dsl.odds.decimals.earnings import EARNED
from rules_dsl.odds.decimals.explorer import MOST_DRAWS, Explorer
from rules_dsl.odds.decimals.levels import levels_of
from rules_dsl.odds.decimals.numbering import NONE, Values
from rules_dsl.odds.decimals.scopes import Scope, note_usage
from rules_dsl.odds.decimals.states import Node
from rules_dsl.odds.explore.evaluator import PlanEvaluator
from rules_dsl.odds.explore.transitions import Drawing
from rules_dsl.odds.games.game import CHANCE, Game
from rules_dsl.odds.plan.instructions import GAIN, Draw, Reward, written_name
from rules_dsl.odds.plan.stages import Stage
from rules_dsl.odds.program import Program
from rules_dsl.odds.usage import Sites
from rules_dsl.probability.budget import Overgrown, TooLarge, Unbounded
from rules_dsl.probability.totals import Distribution
from rules_dsl.runtime import parts_of_pool

_GROWING = 100
_STATES_PER_PASS = 200  # which cost about as much as one more batch, however small


class _Option(NamedTuple):
    """`value` is the number of that."""

    place: int
    value: int
    is_usual: bool


@dataclass
class Positions:
    """The states at one decision, and for each the numbers of the values that its player sees."""

    choose: Choose
    states: Growing
    seen: list[Growing]


@dataclass
class Explored:
    """A kind of edge that is an option has the number of its value in `offered`."""

    game: Game
    positions: dict[Site, Positions]
    offered: Array
    values: Values
    heads: list[tuple[Span, Array]]
    refusal: str
    note_usage: Callable[[Sites, float], None]

    def seen_at(self, site: Site) -> Iterator[tuple[Any, ...]]:
        own, value = self.positions[site], self.values.by_number.__getitem__
        columns = [map(value, each.used.tolist()) for each in own.seen]
        return zip(*columns, strict=True) if columns else iter([()] * own.states.length)

    def loop_around(self, states: Array | list[int]) -> Span:
        """The outermost loop whose head is one of these states."""
        marked = self.game.marking(states)
        return next(at for at, heads in self.heads if marked.take(heads).any())


class GameExplorer(Explorer):
    """`players` has the player of each decision, by its label. It gives up past `most` states."""

    def __init__(
        self, calculation: Calculation, players: dict[str, int], exact: bool, most: int | None
    ) -> None:
        super().__init__(calculation, exact)
        self.players = players
        self._positions: dict[Site, Positions] = {}
        self._most, self._passes = most, 0

    def explored(self, program: Program, frame: Frame) -> Explored:
        space = self.space
        nodes = space.nodes
        try:
            self.begin(program, frame)
            chain, ends = self.finished()
        except TooLarge as excess:
            raise _explained(excess, list(nodes.values()), self.evaluator.values) from None
        heads = sorted(filter(_is_head, nodes.values()), key=lambda n: len(n.point.scope.loops))
        depths = np.zeros(chain.size + 1, np.int8)
        for node in heads:
            depths[node.states.used] = len(node.point.scope.loops)
        game, offered = self._game(chain, ends, depths)
        values, refusal = self.evaluator.values, self.calculation.refusal
        usage = partial(note_usage, list(self.scopes.values()))
        loops = [(node.point.stage.at, node.states.used) for node in heads]
        return Explored(game, self._positions, offered, values, loops, refusal, usage)

    def _game(self, chain: SparseChain, ends: list[Node], depths: Array) -> tuple[Game, Array]:
        """It has one state more than the chain, in case no play comes to an end."""
        chain.size = size = chain.size + 1
        players, budget = np.full(size, CHANCE, np.int8), self.calculation.budget
        for own in self._positions.values():
            players[own.states.used] = self.players[own.choose.label]
        earned = [{}, *chain.rewards.values()]
        numbers = np.zeros(max(chain.rewards, default=NONE) + 1, np.min_scalar_type(len(earned)))
        numbers[list(chain.rewards)] = np.arange(1, len(earned))
        kinds = np.zeros(len(chain.edges.sources), numbers.dtype)
        if chain.earned is not None:
            kinds, chain.earned = Game.marked_at(numbers, chain.earned), None
        options = (own.get(_Option) or _Option(0, NONE, False) for own in earned)
        places, offered, usual = map(np.array, zip(*options, strict=True))

        @cache
        def levels() -> Array:
            chain.coordinates = [np.append(each, 0) for each in chain.coordinates]
            return levels_of(chain, budget)

        rewards = [own.get(GAIN, 0) for own in earned]
        end = int(ends[0].states.used[0]) if ends else size - 1
        data = players, chain.edges, kinds, rewards, places, usual, end, chain.roundings
        return Game(*data, depths, levels, budget), offered

    def _rewards(self, amounts: dict[Hashable, Any]) -> dict[Hashable, Any]:
        return amounts

    def _earned(self, batch: Batch, scope: Scope, reward: Reward) -> Batch:
        value = self._closure(reward, partial(self._earnings.earning, GAIN, reward.amount))
        return self._set(batch, scope, EARNED, value, (EARNED, reward.amount))

    def _arrive(self, batch: Batch, scope: Scope, stage: Stage) -> None:
        if _decision_at(stage):
            self._rest(batch.merged(), scope, stage)
        else:
            super()._arrive(batch, scope, stage)

    def _first_draw(self, batch: Batch, scope: Scope, stage: Stage) -> None:
        self._passes += 1
        if self._most and self.space.size + self._passes * _STATES_PER_PASS > self._most:
            raise TooLarge(f"this has more than {self._most:,} states")
        if stage.draw and (choose := _decision_at(stage)):
            self._note_positions(batch, scope, stage.draw, choose)
        super()._first_draw(batch, scope, stage)

    def _looks_at(self, stage: Stage) -> Iterable[str]:
        """What a player only sees is passed on."""
        if stage.draw and _decision_at(stage):
            return [name for expr in stage.draw.operands[:2] for name in expr.reads]
        return stage.looks_at

    def _draw(self, batch: Batch, scope: Scope, stage: Stage) -> None:
        if not (stage.draw and stage.block and (choose := _decision_at(stage))):
            super()._draw(batch, scope, stage)
            return
        draw, kept = stage.draw, self._live.before(stage.block) | scope.kept
        make = partial(_offer, scope.program.evaluator, self.evaluator.values, draw, choose)
        reads, sets = self._looks_at(stage), (choose.name, EARNED)
        for part in self._outcomes(batch, scope, self._closure(draw, make), reads, sets, kept):
            part.draws, part.roundings = MOST_DRAWS, 0
            self._follow(part, scope, stage.block)

    def _note_positions(self, batch: Batch, scope: Scope, draw: Draw, choose: Choose) -> None:
        seen = draw.operands[2:]
        first = Positions(choose, Growing(Index), [Growing(Index) for _ in seen])
        own = self._positions.setdefault(choose.site, first)
        own.states.extend(batch.sources)
        for column, expr in zip(own.seen, seen, strict=True):
            if isinstance(expr, Variable):
                column.extend(batch.spread(batch.variables.get(expr.name, NONE)))
            else:
                column.extend(batch.spread(self._evaluated(batch, scope, "", expr).variables[""]))


def _decision_at(stage: Stage) -> Choose | None:
    source = stage.draw and stage.draw.source
    return source if isinstance(source, Choose) else None


def _is_head(node: Node) -> bool:
    loop = node.point.scope.loop
    return bool(loop) and node.point.stage is loop.stages[0]


def _offer(evaluator: PlanEvaluator, values: Values, draw: Draw, choose: Choose) -> Drawing:
    """Each option that a player can name, and the note of it. Each has a weight of 1."""
    offered, require_some = (
        evaluator.compile_all(draw.operands[:2]),
        evaluator.engine.helper("_some_options"),
    )
    is_by_place = choose.answer != choose.type_of_option

    def options(calculation: Calculation, frame: Frame) -> Distribution:
        items, usual = offered(frame)
        items = (
            parts_of_pool(items) if choose.gives == "some" else require_some(choose.label, items)
        )
        found = [(item, item == usual) for item in items]
        if choose.gives == "place":
            places = (n for n, item in enumerate(items) if is_by_place or items.index(item) == n)
            found = [(n + 1, found[n][1] and items.index(usual) == n) for n in places]
        notes = (
            (option, frozenset([(_Option, _Option(place, values.number(option), is_usual))]))
            for place, (option, is_usual) in enumerate(dict.fromkeys(found), 1)
        )
        return Distribution(dict.fromkeys(notes, 1), 1)

    return options


def _explained(excess: TooLarge, nodes: list[Node], values: Values) -> TooLarge:
    """With the loop and the number that has taken the most values, if that is many."""
    counts = Counter(
        {(node, name): count for node in nodes for name, count in _spreads(node, values)}
    )
    (node, name), most = max(counts.items(), key=lambda each: each[1], default=((None, ""), 0))
    if node and (most > _GROWING or isinstance(excess, Overgrown)):
        excess = Unbounded(name, f"{excess}, and `{name}` takes {most:,} values or more")
        excess.places = [Label(node.point.stage.at, "the limit is reached in this loop")]
    elif not isinstance(excess, Overgrown):
        excess.hint = "Play fewer rounds, or track fewer values or smaller ranges."
    return excess


def _spreads(node: Node, values: Values) -> Iterator[tuple[str, int]]:
    for place, variable in enumerate(node.names if _is_head(node) else ()):
        taken = distinct(node.tuples.column(place, slice(None)))
        name, last = own_name(written_name(variable)), values.by_number[taken.max(initial=NONE)]
        if " " not in name and isinstance(last, Rational):
            yield name, len(taken)
