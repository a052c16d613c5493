"""Totals to which each die adds by itself need no deal: they are the power of one polynomial."""

from collections.abc import Sequence
from itertools import accumulate
from math import prod
from operator import mul
from typing import Any

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.dealing.folds import Total
from rules_dsl.probability.dealing.readings import Reading
from rules_dsl.probability.dealing.streams import Column, Face, Stream, Thrown, Where, every_stream
from rules_dsl.probability.totals import digits_of, width_for

_MOST_BITS, _BITS_PER_STEP = 1 << 23, 200


def plain_sums(readings: Sequence[Reading], budget: Budget) -> dict[tuple[Any, ...], int] | None:
    """The weight of each tuple of values, or None unless the readings are all of that kind."""
    folds = [r.fold for r in readings if isinstance(r.fold, Total) and _is_plain(r, r.fold)]
    every = {source: None for reading in readings for source in reading.sources}
    sources = [s for s in every if isinstance(s, Thrown) and len(s.supply.counts) == 1]
    if len(folds) < len(readings) or len(sources) < len(every):
        return None
    sizes = [fold.span.stop - fold.span.start for fold in folds]
    width = width_for(prod([source.supply.denominator for source in sources]))
    if prod(sizes) * width > _MOST_BITS:
        return None
    budget.spend(prod(sizes) * width // _BITS_PER_STEP + sum(len(s.faces) for s in sources))
    strides = list(accumulate(sizes, mul, initial=1))
    packed, offset = 1, -sum(map(mul, [fold.span.start for fold in folds], strides))
    for source in sources:
        ((numbers, weight),) = source.supply.counts.items()
        gains = {
            face: sum(map(mul, [_gain(fold, source, face) for fold in folds], strides))
            for face in source.faces
        }
        packed, least = packed * weight, min(gains.values(), default=0)
        for kind, number in zip(source.supply.kinds, numbers, strict=True):
            packed *= sum([w << width * (gains[f] - least) for f, w in kind.items()]) ** number
            offset += least * number
    return {
        tuple(
            [f.span[(offset + n) // s % len(f.span)] for f, s in zip(folds, strides, strict=False)]
        ): weight
        for n, weight in digits_of(packed, width)
    }


def _is_plain(reading: Reading, fold: Total) -> bool:
    below = every_stream(column.inner for column in reading.columns)
    is_additive = reading.is_additive and all(stream.is_additive for stream in below)
    return bool(fold.span) and is_additive and not (reading.may_fail or fold.needs_one)


def _gain(fold: Total, source: Thrown, face: Face) -> int:
    return sum([fold.worth.get(item, 0) for item in _items(fold.streams[0], source, face)])


def _items(stream: Stream, source: Thrown, face: Face) -> list[Face]:
    """What a stream holds when the only die of all shows this face."""
    if isinstance(stream, Column):
        return list(map(stream.key, _items(stream.inner, source, face)))
    items = [item for part in stream.parts for item in _items(part, source, face)]
    if isinstance(stream, Where):
        return [item for item in items if item in stream.faces]
    return [face] if stream is source else items
