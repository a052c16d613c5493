"""Finds the gaps and overlaps among boxes, by cutting regions until each is empty or covered."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rules_dsl.basics import limits
from rules_dsl.check.tables.axes import Interval
from rules_dsl.runtime import Box, cut

Region = tuple[Interval, ...]


class TooIntricate(Exception):
    """The proof would take more than limits.PROOF_STEPS."""


@dataclass
class Findings:
    gaps: list[Region] = field(default_factory=list)
    overlaps: dict[tuple[int, int], Region] = field(default_factory=dict)


def prove(boxes: list[Box], sizes: Sequence[int]) -> Findings:
    found, steps = Findings(), 0
    pending = [(tuple((0, size) for size in sizes), boxes)]
    while pending:
        region, inside = pending.pop()
        steps += len(inside) + 1
        if steps > limits.PROOF_STEPS:
            raise TooIntricate
        if not inside:
            found.gaps.append(region)
        elif full := next((box for box in inside if _covers(box[0], region)), None):
            for sides, row in inside:
                if row != full[1]:
                    pair = (min(row, full[1]), max(row, full[1]))
                    found.overlaps.setdefault(pair, _shared(sides, full[0]))
        else:
            edges = [
                sorted({edge for box in inside for edge in box[0][key] if start < edge < stop})
                for key, (start, stop) in enumerate(region)
            ]
            key, cuts, groups = cut(inside, edges)
            bounds = [region[key][0], *cuts, region[key][1]]
            for number in reversed(range(len(groups))):
                part = (bounds[number], bounds[number + 1])
                pending.append(((*region[:key], part, *region[key + 1 :]), groups[number]))
    return found


def _covers(sides: Region, region: Region) -> bool:
    return all(
        a <= start and stop <= b for (a, b), (start, stop) in zip(sides, region, strict=True)
    )


def _shared(one: Region, other: Region) -> Region:
    return tuple((max(a, c), min(b, d)) for (a, b), (c, d) in zip(one, other, strict=True))
