"""What the graph of a game settles without a number: safe options, and end components."""

from typing import NamedTuple

import numpy as np

from rules_dsl.basics.graphs import strongly_connected_components
from rules_dsl.odds.decimals.arrays import Array, sorted_by
from rules_dsl.odds.decimals.chain import ENDLESS, REFUSED, START
from rules_dsl.odds.decimals.levels import spread
from rules_dsl.odds.games.game import UNREACHED, Game


class Unsafe(Exception):
    """Play may be refused or, if it `is_endless`, go on for ever. `states` marks where."""

    def __init__(self, states: Array, is_endless: bool) -> None:
        self.states, self.is_endless = states, is_endless


class NoBound(Exception):
    """A player gains without bound by staying among these states."""

    def __init__(self, states: Array | list[int]) -> None:
        self.states = states


class Region(NamedTuple):
    """A game with only the edges that best play may take. In a stopping one, all play ends."""

    game: Game
    is_stopping: bool


def safe_region(game: Game) -> Region:
    """For one player: the edges that leave a way which is sure to end unrefused."""
    (sources, targets, _), end = game.edges, game.marking([game.end])
    is_stopping, lost = _is_stopping(game), game.marking([REFUSED, ENDLESS])
    while True:
        lost = game.reaching(lost, game.decides)
        safe = game.only(~(game.marked_at(lost, sources) | game.marked_at(lost, targets)))
        if is_stopping or not (stuck := ~(lost | safe.reaching(end))).any():
            break
        lost |= stuck
    if lost[START]:
        raise Unsafe(lost, is_endless=not game.reaching(game.marking([REFUSED]))[START])
    if is_stopping and game.heights.min() != UNREACHED:
        safe.heights = game.heights  # which still fall along each edge
    return Region(safe, is_stopping or _is_stopping(safe))


def opposed_region(game: Game) -> Region:
    """For two: all edges but the options that are sure to be refused before another decision."""
    (sources, targets, _), is_void = game.edges, game.marking([REFUSED])
    if (targets == REFUSED).any():
        of_chance = game.only(~game.marked_at(game.decides, sources))
        is_void = of_chance.reaching(is_void, of_chance.counts > 0)
    safe = game.only(~game.marked_at(is_void, targets))
    stranded = np.where(game.decides, safe.counts == 0, (safe.counts < game.counts) & ~is_void)
    endless = game.marking(sources[targets == ENDLESS])
    for trouble in stranded, endless if _is_stopping(safe) else can_stay(safe):
        if trouble.any():
            ranks = game.attractor(trouble)
            ranks[~game.decides | (ranks == UNREACHED)] = game.size
            raise Unsafe(ranks == ranks.min(), trouble is not stranded)
    return Region(safe, True)


def _is_stopping(game: Game) -> bool:
    return bool(game.heights.min() != UNREACHED) or not can_stay(game).any()


def can_stay(game: Game, usable: Array | None = None) -> Array:
    """Marks the states from which the players can keep to the usable edges for ever."""
    own = game if usable is None else game.only(usable)
    return ~own.reaching(
        (own.counts == 0) | (~game.decides & (own.counts < game.counts)), game.decides
    )


def end_components(game: Game, usable: Array) -> tuple[Array, Array]:
    """For each state the number of its maximal end component, or -1, and the edges within those."""
    sources, targets, _ = game.edges
    while True:
        stays, numbers = can_stay(game, usable), np.full(game.size, -1)
        own = game.only(usable := usable & stays.take(sources) & stays.take(targets))
        game.budget.spend_in_bulk(len(own.kinds), 100)
        starts = np.concatenate([[0], np.cumsum(own.counts)]).tolist()
        successors = _Successors(sorted_by(*own.edges[:2]).tolist(), starts)
        parts = strongly_connected_components(np.flatnonzero(stays).tolist(), successors.of)
        for number, part in enumerate(parts):
            numbers[part] = number
        inside = usable & (numbers.take(sources) == numbers.take(targets))
        if np.array_equal(inside, usable):
            return numbers, inside
        usable = inside


class _Successors(NamedTuple):
    targets: list[int]
    starts: list[int]

    def of(self, state: int) -> list[int]:
        return self.targets[self.starts[state] : self.starts[state + 1]]


def within_reach(region: Region) -> Region:
    """Without the states that play in it cannot come to."""
    game = region.game
    spread(is_reached := game.marking([START]), *game.edges[:2], game.budget)
    return region._replace(game=game.only(is_reached.take(game.edges.sources)))
