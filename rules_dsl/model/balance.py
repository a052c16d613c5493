"""The answers for balancing: cases in order, cases that meet a target, and levers.

Each is a choice among the rows of its `figures`, which has a row for every case.
"""

from typing import Literal, NamedTuple

from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.overrides import Figure
from rules_dsl.runtime import Number

Relation = Literal["=", ">=", "<=", ">", "<"]


class Place(NamedTuple):
    """From 1. Equals share a place, and an estimate has the best and the worst that it may have."""

    best: int
    worst: int


class Ranking(NamedTuple):
    """`rivals` counts the cases that are not listed, but are level with one or may beat it."""

    figures: ChartFigures
    places: dict[int, Place]
    rivals: int


class Finding(NamedTuple):
    """The answer among `rows`, which differ only in the last thing that varies.

    `found` meet the target or, for `=`, come nearest. Those `undecided` may do so too, for all that
    their errors show. For `=`, there are also its equals and all that come `near`. It
    `is_straddled` if there are answers on both sides of the target.
    """

    rows: range
    found: list[int]
    undecided: list[int]
    equal: list[int]
    near: list[int]
    is_straddled: bool


class Search(NamedTuple):
    """The first column of `figures` is what was sought. `target` is as it was typed."""

    figures: ChartFigures
    relation: Relation
    target: str
    findings: list[Finding]


class Lever(NamedTuple):
    """`names` has two for an edge that two bands share. A step that changes nothing has row 0.

    `size` is the larger change. Unless it `is_clear`, that lies within the margins.
    """

    names: tuple[Figure, ...]
    down: int
    up: int
    size: Number
    is_clear: bool = True
    place: Place = Place(1, 1)


class Levers(NamedTuple):
    """Row 0 of `figures` is the game as it stands. Each step of those `stuck` breaks the game."""

    figures: ChartFigures
    levers: list[Lever]
    stuck: list[Figure]
