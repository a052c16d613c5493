"""Makes a short table of a function that is known at some points. What it is elsewhere is free."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import permutations
from operator import itemgetter
from typing import Any, Literal

from rules_dsl.odds.explore.transitions import getter_of
from rules_dsl.questions.outputs import in_order

Points = Mapping[tuple[Any, ...], Hashable]
# The values of a column share a cell as a run of neighbours, as any group, or only if all do.
Merging = Literal["runs", "groups", "all"]
# For each column its values in order, or None for any, and then the function's value.
Row = tuple[tuple[tuple[Any, ...] | None, ...], Hashable]

_MOST_WORK = 300_000  # points, times the orders of columns that are tried


def needed_columns(points: Points, count: int) -> tuple[list[int], Points]:
    """Drops each column that the rest make needless, the last first."""
    kept = list(range(count))
    for column in reversed(range(count)):
        without = getter_of([place for place, own in enumerate(kept) if own != column])
        fewer: dict[tuple[Any, ...], Hashable] = {}
        if all(fewer.setdefault(without(point), value) == value for point, value in points.items()):
            kept.remove(column)
            points = fewer
    return kept, points


def shortest(points: Points, merging: Sequence[Merging]) -> tuple[Sequence[int], list[Row]]:
    """The order of the columns that gives the fewest rows, and those."""
    found: list[tuple[int, Sequence[int], list[Row]]] = []
    for order in permutations(range(len(merging))):
        reordered = getter_of(order)
        own = {reordered(point): value for point, value in points.items()}
        rows = list(_rows(own, [merging[column] for column in order]))
        found.append((len(rows), order, rows))
        if (len(found) + 1) * (len(points) + 100) > _MOST_WORK:
            break
    return min(found, key=itemgetter(0))[1:]


def _rows(points: Points, merging: Sequence[Merging]) -> Iterator[Row]:
    if len(values := set(points.values())) <= 1:
        yield from (((None,) * len(merging), value) for value in values)
        return
    slices: dict[Any, dict[tuple[Any, ...], Hashable]] = {}
    for point, value in points.items():
        slices.setdefault(point[0], {})[point[1:]] = value
    groups = _groups(slices, merging[0])
    if merging[0] == "all" and groups[1:]:
        groups = [([first], slices[first]) for first in sorted(slices, key=in_order)]
    for firsts, rest in groups:
        for cells, value in _rows(rest, merging[1:]):
            yield (tuple(firsts) if groups[1:] else None, *cells), value


def _groups(slices: Mapping[Any, Points], merging: Merging) -> list[tuple[list[Any], Points]]:
    """Values go together where their slices do not contradict one another."""
    groups: list[tuple[list[Any], dict[tuple[Any, ...], Hashable]]] = []
    for first in sorted(slices, key=in_order):
        own = slices[first].items()
        for firsts, rest in groups if merging == "groups" else groups[-1:]:
            is_apart = merging == "runs" and firsts == [None]
            if not is_apart and all(rest.get(point, value) == value for point, value in own):
                firsts.append(first)
                rest.update(own)
                break
        else:
            groups.append(([first], dict(own)))
    return list(groups)
