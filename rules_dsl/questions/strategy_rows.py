"""Makes a short table that gives one of the allowed values at some points, and any elsewhere."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from operator import itemgetter
from typing import Any, Literal

from rules_dsl.odds.explore.transitions import getter_of
from rules_dsl.questions.outputs import in_order

Points = dict[tuple[Any, ...], frozenset[Any]]
# The values of a column share a cell as a run of neighbours, as any group, or only if all do.
Merging = Literal["runs", "groups", "all"]
# For each column its values in order, or None for any, and then the values that the row may give.
Row = tuple[tuple[tuple[Any, ...] | None, ...], frozenset[Any]]

_MOST_WORK = 300_000  # points, times the orders of columns that are tried


def needed_columns(points: Points, count: int) -> tuple[list[int], Points]:
    """Drops each column that the rest make needless, the last first."""
    kept = list(range(count))
    for column in reversed(range(count)):
        without = getter_of([place for place, own in enumerate(kept) if own != column])
        if (
            fewer := together({}, zip(map(without, points), points.values(), strict=True))
        ) is not None:
            kept.remove(column)
            points = fewer
    return kept, points


def together(
    known: Points, more: Iterable[tuple[tuple[Any, ...], frozenset[Any]]]
) -> Points | None:
    """What these points add to those that are known, or None if they contradict."""
    found: Points = {}
    for point, values in more:
        if (before := found.get(point) or known.get(point)) and not (values := values & before):
            return None
        found[point] = values
    return found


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
    if not points:
        return
    if values := frozenset.intersection(*set(points.values())):
        yield (None,) * len(merging), values
        return
    slices: dict[Any, Points] = {}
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
    groups: list[tuple[list[Any], Points]] = []
    for first in sorted(slices, key=in_order):
        own = slices[first].items()
        for firsts, rest in groups if merging == "groups" else groups[-1:]:
            is_apart = merging == "runs" and firsts == [None]
            if not is_apart and (more := together(rest, own)):
                firsts.append(first)
                rest.update(more)
                break
        else:
            groups.append(([first], dict(own)))
    return groups
