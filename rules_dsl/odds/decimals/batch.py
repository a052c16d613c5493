"""Many ways of play at one point of a program, and Python's work for all of them at once.

Closures stay the only evaluator. Each is called once for each different combination of what it
reads, and numpy looks the results up.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from operator import truediv
from typing import Any

import numpy as np

from rules_dsl.execute.evaluate import Frame, Value
from rules_dsl.lower.operations import ALLOWANCE
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.decimals.arrays import Array, Growing, Index, in_parts, run_starts, split
from rules_dsl.odds.decimals.chain import ENDLESS, REFUSED, START, floored, require_memory
from rules_dsl.odds.decimals.earnings import UnfollowedTally
from rules_dsl.odds.decimals.numbering import DROPPED, NONE, Tuples, Values
from rules_dsl.odds.tails import Tail
from rules_dsl.probability.totals import Distribution
from rules_dsl.runtime import Number

# The number of each row's value, or one number where they are all known to have the same.
Column = Array | int
FATE = "its fate"  # the variable of a draw's outcome that holds REFUSED, ENDLESS or else START
_BYTES_PER_ROW = 20
_SHORT_RUN = 12  # whose sum is rounded seldom enough as it is
_STEPS_PER_CALL, _ARRAYS_PER_LOOKUP = 2, 6


@dataclass
class Batch:
    """Each row has come from one of `sources` with one of `chances`, in so many `draws`.

    A chance has been rounded `roundings` times at most.
    """

    sources: Array
    chances: Array
    variables: dict[str, Column]
    draws: int = 0
    roundings: int = 0

    def __len__(self) -> int:
        return len(self.sources)

    def taken(self, rows: Array, names: Collection[str] | None = None) -> "Batch":
        """These rows, with those of the variables that have one of the `names`."""
        variables = {
            name: column if isinstance(column, int) else column.take(rows)
            for name, column in self.variables.items()
            if names is None or name in names
        }
        return Batch(
            self.sources.take(rows), self.chances.take(rows), variables, self.draws, self.roundings
        )

    def merged(self) -> "Batch":
        """With one row for each run that differs in nothing, as all the blows that fell a foe."""
        columns = [column for column in self.variables.values() if not isinstance(column, int)]
        if len(firsts := run_starts(self.sources, *columns)) == len(self):
            return self
        batch = self.taken(firsts)
        batch.chances, lengths = (
            np.add.reduceat(self.chances, firsts),
            np.diff(firsts, append=len(self)),
        )
        if (longest := int(lengths.max())) > _SHORT_RUN and self.chances.dtype != object:
            leading, rests = split(self.chances, np.repeat(batch.chances, lengths))
            batch.chances, longest = (
                np.add.reduceat(leading, firsts) + np.add.reduceat(rests, firsts),
                2,
            )
        batch.roundings += longest
        return batch

    def holding(self, variables: dict[str, Column]) -> "Batch":
        return replace(self, variables=variables)

    def only(self, names: Collection[str]) -> dict[str, Column]:
        return {name: column for name, column in self.variables.items() if name in names}

    def spread(self, column: Column) -> Array:
        return np.full(len(self), column, Index) if isinstance(column, int) else column


def joined(parts: Sequence[Batch]) -> Batch:
    """The rows of them all. A variable is none in those that have not set it."""
    if len(parts) == 1:
        return parts[0]
    variables: dict[str, Column] = {}
    for name in {name: None for part in parts for name in part.variables}:
        columns = [part.variables.get(name, NONE) for part in parts]
        is_known = all(isinstance(each, int) for each in columns) and len(set(columns)) == 1
        variables[name] = (
            columns[0] if is_known else np.concatenate([*map(Batch.spread, parts, columns)])
        )
    sources, chances = zip(*((part.sources, part.chances) for part in parts), strict=True)
    draws, roundings = max(p.draws for p in parts), max(p.roundings for p in parts)
    return Batch(np.concatenate(sources), np.concatenate(chances), variables, draws, roundings)


class ReadsPlaceholder(Exception):
    """A negative number stands for a value that is filled in later."""

    def __init__(self, number: int) -> None:
        self.number = number


class _Memo:
    """The results of one closure, for each tuple of the variables that differ from row to row."""

    def __init__(self, varying: Sequence[str], frame: Frame, width: int, chance: type) -> None:
        self.varying, self.frame, self.tuples = varying, frame, Tuples(max(len(varying), 1))
        self.results = [Growing(Index) for _ in range(width)]
        # A draw has a range of results for each tuple, and a chance for each of those.
        self.ends, self.chances, self.can_drop = Growing(np.int64), Growing(chance), False
        self.ends.extend([0])


class BulkEvaluator:
    def __init__(self, calculation: Calculation, exact: bool) -> None:
        self.chance: type = object if exact else np.float64
        self.calculation, self.budget = calculation, calculation.budget
        self.values, self.remembered = Values(self.budget), 0
        self.has_placeholders = False
        self._memos: dict[object, _Memo] = {}

    def value(self, batch: Batch, closure: Value, reads: Iterable[str]) -> tuple[Column, bool]:
        """The result of each row, and whether some may be DROPPED."""
        memo, numbers, frames = self._look_up(batch, closure, reads, 1)
        found, number = [], self.values.number
        for frame in frames:
            try:
                found.append(number(closure(frame)))
            except self.calculation.drops as cause:
                self.calculation.drop(cause)
                found.append(DROPPED)
                memo.can_drop = True
        (results,) = memo.results
        results.extend(found)
        return results.items.take(numbers) if memo.varying else int(results.items[0]), memo.can_drop

    def drawn(
        self,
        batch: Batch,
        draw: Callable[[Calculation, Frame], Distribution],
        reads: Iterable[str],
        sets: Sequence[str],
        kept: Collection[str],
    ) -> Iterator[Batch]:
        """A row for each outcome of each row's draw, in parts. FATE is set if any may drop."""
        memo, numbers, frames = self._look_up(batch, draw, reads, len(sets) + 1)
        outcomes, chances, ends = list[Sequence[int]](), list[Any](), list[int]()
        for frame in frames:
            for outcome, chance in self._outcomes(draw, frame, len(sets)):
                outcomes.append(outcome)
                chances.append(chance)
            ends.append(memo.chances.length + len(chances))
        if ends:
            self.remembered += len(chances)
            memo.ends.extend(ends)
            memo.chances.extend(floored(np.array(chances, self.chance)))
            for results, column in zip(memo.results, zip(*outcomes, strict=True), strict=True):
                results.extend(column)
            memo.can_drop |= any(outcome[0] != START for outcome in outcomes)
        starts = memo.ends.items[numbers] if memo.varying else np.zeros(len(batch), np.int64)
        counts = memo.ends.items[numbers + 1] - starts
        is_a_draw = bool(counts.max() > 1)
        require_memory(int(counts.sum()) * _BYTES_PER_ROW)  # at once, and not when it is full
        for places, rows in in_parts(starts, counts):
            part = batch.taken(rows, kept)
            self.budget.spend_in_bulk(len(part), 4 + len(part.variables))
            part.chances = floored(part.chances * memo.chances.items.take(places))
            part.draws += is_a_draw
            part.roundings += 2
            for name, results in zip((FATE, *sets), memo.results, strict=True):
                if name in kept or (name is FATE and memo.can_drop):
                    part.variables[name] = results.items.take(places)
            yield part

    def _outcomes(
        self, draw: Callable[[Calculation, Frame], Distribution], frame: Frame, width: int
    ) -> Iterator[tuple[Sequence[int], float | Number]]:
        """The fate and the values of each outcome, with its chance."""
        calculation = self.calculation
        earlier, calculation.demands = calculation.demands, set()
        try:
            weights, denominator, endless = draw(calculation, frame)
        except calculation.drops as cause:
            calculation.drop(cause)
            weights, denominator, endless = {}, 1, 0
        # Only what reads a tail is worked out anew for other caps.
        is_capped = calculation.demands or Tail in map(type, chain(*weights))
        if is_capped and Tail not in map(type, frame.values()):
            raise UnfollowedTally  # that of a called rule with real dice
        calculation.demands |= earlier
        self.budget.spend(len(weights) * (1 + width // 2), denominator)
        share_of = Fraction if self.chance is object else truediv
        for values, weight in weights.items():
            if weight:
                yield (START, *map(self.values.number, values)), share_of(weight, denominator)
        if (missing := denominator - sum(weights.values())) > 0:
            for fate, share in (
                (REFUSED, Fraction(missing, denominator) - endless),
                (ENDLESS, endless),
            ):
                if share:
                    yield (fate, *[NONE] * width), share

    def _look_up(
        self, batch: Batch, work: object, reads: Iterable[str], width: int
    ) -> tuple[_Memo, Any, Iterator[Frame]]:
        """The memo, each row's number in it, and a frame for each number that is new."""
        columns = {name: batch.variables[name] for name in reads if name in batch.variables}
        if self.has_placeholders and (lowest := min(map(np.min, columns.values()), default=0)) < 0:
            raise ReadsPlaceholder(int(lowest))
        known = {name: column for name, column in columns.items() if isinstance(column, int)}
        varying, by_number = [name for name in columns if name not in known], self.values.by_number
        memo = self._memos.get(key := (work, *known.items(), *varying))
        if is_new := memo is None:
            frame = {name: by_number[number] for name, number in known.items()}
            frame[ALLOWANCE.name] = self.calculation.note_call
            memo = self._memos[key] = _Memo(varying, frame, width, self.chance)
        assert memo
        if not varying:
            return memo, np.zeros(1, np.int64), iter([memo.frame] * is_new)
        self.budget.spend_in_bulk(len(batch), _ARRAYS_PER_LOOKUP)
        before = len(memo.tuples)
        numbers = memo.tuples.numbers([batch.spread(columns[name]) for name in varying])
        return memo, numbers, self._frames(memo, before)

    def _frames(self, memo: _Memo, first: int) -> Iterator[Frame]:
        if first == len(memo.tuples):
            return
        self.remembered += len(memo.tuples) - first
        frame, names, value = memo.frame, memo.varying, self.values.by_number.__getitem__
        columns = [memo.tuples.column(place, slice(first, None)) for place in range(len(names))]
        self.budget.spend(_STEPS_PER_CALL * len(columns[0]))
        for values in zip(*(map(value, column.tolist()) for column in columns), strict=True):
            frame.update(zip(names, values))  # noqa: B905 (a hot loop)
            yield frame
