"""What the graph of a game settles without a number: safe options, and end components."""

from typing import NamedTuple

import numpy as np

from rules_dsl.basics.graphs import strongly_connected_components
from rules_dsl.odds.decimals.arrays import Array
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
    """The edges that best play may take. If it is `stopping`, no play on those goes on for ever."""

    usable: Array
    is_stopping: bool


def safe_region(game: Game) -> Region:
    """For one player: the edges that leave a way which is sure to end unrefused."""
    (sources, targets, _), usable = game.edges, np.ones(len(game.edges.sources), bool)
    is_stopping, lost = not can_stay(game, usable).any(), game.marking([REFUSED, ENDLESS])
    while True:
        lost = (game.attractor(lost, game.decides) != UNREACHED) & ~game.marking([game.end])
        usable = ~(lost.take(sources) | lost.take(targets))
        if is_stopping or not (stuck := ~(lost | _can_end(game, usable))).any():
            break
        lost |= stuck
    if lost[START]:
        refused = game.attractor(game.marking([REFUSED]))
        raise Unsafe(lost, is_endless=refused[START] == UNREACHED)
    return Region(usable, is_stopping or not can_stay(game, usable).any())


def opposed_region(game: Game) -> Region:
    """For two: all edges but the options that are sure to be refused before another decision."""
    (sources, targets, _), is_chance = game.edges, ~game.decides.take(game.edges.sources)
    has_edges = ~game.decides & (game.count(None) > 0)
    is_void = game.attractor(game.marking([REFUSED]), has_edges, is_chance) != UNREACHED
    usable = ~is_void.take(targets)
    stranded = (game.count(is_chance & ~usable) > 0) & ~is_void
    stranded |= game.decides & (game.count(usable) == 0)
    endless = can_stay(game, usable) | game.marking(sources[targets == ENDLESS])
    for trouble in stranded, endless:
        if trouble.any():
            ranks = game.attractor(trouble)
            ranks[~game.decides | (ranks == UNREACHED)] = game.size
            raise Unsafe(ranks == ranks.min(), trouble is endless)
    return Region(usable, True)


def _can_end(game: Game, usable: Array) -> Array:
    found: Array = game.attractor(game.marking([game.end]), usable=usable) != UNREACHED
    return found


def can_stay(game: Game, usable: Array) -> Array:
    """Marks the states from which the players can keep to the usable edges for ever."""
    counts = game.count(usable)
    leaves = (counts == 0) | (~game.decides & (counts < game.count(None)))
    found: Array = game.attractor(leaves, game.decides, usable) == UNREACHED
    return found


def end_components(game: Game, usable: Array) -> tuple[Array, Array]:
    """For each state the number of its maximal end component, or -1, and the edges within those."""
    sources, targets, _ = game.edges
    while True:
        stays, numbers = can_stay(game, usable), np.full(game.size, -1)
        usable = usable & stays.take(sources) & stays.take(targets)
        game.budget.spend_in_bulk(int(usable.sum()), 100)
        starts = np.concatenate([[0], np.cumsum(game.count(usable))]).tolist()
        successors = _Successors(targets[usable].tolist(), starts)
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


def within_reach(game: Game, usable: Array) -> Array:
    """The usable edges that play can come to on such edges."""
    is_reached, (sources, targets, _) = game.marking([START]), game.edges.where(usable)
    spread(is_reached, sources, targets, game.budget)
    found: Array = usable & is_reached.take(game.edges.sources)
    return found
