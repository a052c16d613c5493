"""Follows a draw once for all the rows that agree in what is read up to their next state.

The other variables get a placeholder each, and are filled in at the end. Which ones those are is
found by trial: reading a placeholder ends the attempt.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from rules_dsl.odds.decimals.arrays import Array, Index, in_parts
from rules_dsl.odds.decimals.batch import Batch, Column, ReadsPlaceholder
from rules_dsl.odds.decimals.chain import floored
from rules_dsl.odds.decimals.numbering import Tuples
from rules_dsl.odds.decimals.states import StateSpace

_LEAST_ROWS, _LEAST_SAVING = 2000, 3
_TARGET = "its target"


class Recorder:
    """Stands in for a StateSpace, and keeps what would have been entered in it."""

    def __init__(self) -> None:
        self.arrivals: list[tuple[Batch, Hashable | None, bool]] = []

    def enter(self, batch: Batch, point: Hashable, is_end: bool = False) -> None:
        self.arrivals.append((batch, point, is_end))

    def connect(self, batch: Batch, targets: Column) -> None:
        self.arrivals.append((batch.holding({_TARGET: targets}), None, False))


def by_template(
    batch: Batch, read: set[str], follow: Callable[[Batch, Recorder], None], space: StateSpace
) -> bool:
    """Whether that has paid, and so the batch is done. `read` grows with each failed attempt."""
    columns = {name: own for name, own in batch.variables.items() if not isinstance(own, int)}
    while len(batch) >= _LEAST_ROWS and (passed := [n for n in columns if n not in read]):
        numbers, firsts = _classes([own for name, own in columns.items() if name in read], batch)
        if len(firsts) * _LEAST_SAVING > len(batch):
            break
        variables = batch.taken(firsts).variables | {name: -n for n, name in enumerate(passed, 1)}
        template = Batch(
            np.arange(len(firsts), dtype=Index),
            np.ones(len(firsts), batch.chances.dtype),
            variables,
        )
        try:
            follow(template, recorder := Recorder())
        except ReadsPlaceholder as placeholder:
            read.add(passed[-placeholder.number - 1])
            continue
        for arrived, point, is_end in recorder.arrivals:
            for part in _filled(_in_order(arrived), batch, numbers, [columns[n] for n in passed]):
                if point is None:
                    space.connect(part, part.variables[_TARGET])
                else:
                    space.enter(part, point, is_end)
        return True
    return False


def _classes(columns: Sequence[Array], batch: Batch) -> tuple[Array, Array]:
    """The number of each row's tuple, and one row for each number."""
    tuples = Tuples(max(len(columns), 1))
    numbers = tuples.numbers(columns or [batch.spread(0)])
    rows = np.zeros(len(tuples), np.intp)
    rows[numbers] = np.arange(len(batch))
    return numbers, rows


def _in_order(batch: Batch) -> Batch:
    """By source, and with one row for all that are equal."""
    columns = [own for own in batch.variables.values() if not isinstance(own, int)]
    return batch.taken(np.lexsort([*columns, batch.sources])).merged()


def _filled(
    arrived: Batch, batch: Batch, numbers: Array, passed: Sequence[Array]
) -> Iterator[Batch]:
    """The rows that have come from each row's template, with its values for the placeholders."""
    counts = np.bincount(arrived.sources, minlength=int(numbers.max()) + 1)
    for places, rows in in_parts((np.cumsum(counts) - counts).take(numbers), counts.take(numbers)):
        variables: dict[str, Column] = {}
        for name, own in arrived.variables.items():
            low, high = (own, own) if isinstance(own, int) else (int(own.min()), int(own.max()))
            if low == high < 0:
                variables[name] = passed[-low - 1].take(rows)
                continue
            if isinstance(own, int):
                variables[name] = own
                continue
            variables[name] = column = own.take(places)
            for number in range(low, 0):
                np.copyto(column, passed[-number - 1].take(rows), where=column == number)
        chances = floored(batch.chances.take(rows) * arrived.chances.take(places))
        roundings = batch.roundings + arrived.roundings + 1
        yield Batch(batch.sources.take(rows), chances, variables, arrived.draws, roundings)
