"""Maps each table's rows to closed ranges of totals, on dice that the target program can roll."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, groupby
from math import lcm
from typing import Any, NamedTuple

from rules_dsl.basics.diagnostics import Diagnostic, RulesError, listing
from rules_dsl.basics.limits import EXPORTED_DIE, EXPORTED_ROWS
from rules_dsl.model.expressions import locals_in
from rules_dsl.model.rolls import span_of
from rules_dsl.model.ruleset import TOTAL, Ruleset
from rules_dsl.model.writing import title_of
from rules_dsl.probability.budget import Budget, TooLarge
from rules_dsl.probability.throws import Throws
from rules_dsl.publish.exports.tables import Cells, Evaluate, FixedTable, Tables, Variant
from rules_dsl.runtime import Dice, DiceTerm, Range

_MOST_STEPS = 5_000_000


class Run(NamedTuple):
    """The totals from `low` to `high` give these cells."""

    low: int
    high: int
    cells: Cells


class LaidTable(NamedTuple):
    """`remarks` say how it differs from the rule file's table."""

    fixed: FixedTable
    dice: Dice
    runs: list[Run]
    remarks: list[str]


def laid_tables(
    ruleset: Ruleset, evaluate: Evaluate, program: str, can_roll: Callable[[Dice], bool]
) -> tuple[dict[Variant, LaidTable], list[str]]:
    """The tables in the author's order, and the notes that belong to no single table."""
    tables, rows = Tables(ruleset, evaluate), 0
    laid: dict[Variant, LaidTable] = {}
    while waiting := [variant for variant in tables.fixed if variant not in laid]:
        for variant in waiting:
            table = tables.fixed[variant]
            try:
                runs = _runs(table, EXPORTED_ROWS - rows)
                laid[variant] = LaidTable(table, table.dice, runs, [])
                if not can_roll(table.dice):
                    laid[variant] = _on_one_die(table, runs, program)
            except TooLarge:
                raise _too_large(table, "has too many totals to export") from None
            rows += len(runs)
    places = {name: place for place, name in enumerate(ruleset.by_name)}
    return dict(sorted(laid.items(), key=lambda entry: places[entry[0].name])), tables.notes


def _too_large(table: FixedTable, words: str) -> RulesError:
    hint = "Use smaller dice or fewer inputs, or split the ruleset."
    message = f"`{table.head.name}` {words}"
    return RulesError([Diagnostic("limit", table.head.span, message, hint)])


def _totals(dice: Dice) -> Sequence[int]:
    """Every total that the dice can show, in order."""
    if any(term.explodes or abs(term.times) != 1 for term in dice.terms):
        return sorted(Throws(Budget(most_steps=_MOST_STEPS)).total(dice).weights)
    span: Any = span_of(dice, None)
    return range(span.low, span.high + 1)


def _runs(table: FixedTable, room: int) -> list[Run]:
    """A row whose cells read `total` has a run for each of its totals."""
    totals, runs = _totals(table.dice), list[Run]()
    for number, row in enumerate(table.source.lookup.all_rows()):
        key, stretches = row.keys[0], []
        for part in (Range(None, None),) if key.matches_any else key.ranges:
            start = 0 if part.low is None else bisect_left(totals, part.low)
            stop = len(totals) if part.high is None else bisect_right(totals, part.high)
            stretches.append((start, stop))
        reads_total = any(TOTAL in locals_in(cell) for cell in row.cells)
        for start, stop in _joined(stretches):
            if len(runs) + (stop - start if reads_total else 1) > room:
                raise _too_large(table, f"takes the export past {EXPORTED_ROWS:,} rows")
            if not reads_total:
                low = totals[start]
                runs.append(Run(low, totals[stop - 1], table.cells(number, low)))
                continue
            for cells, group in groupby(totals[start:stop], partial(table.cells, number)):
                alike = list(group)
                runs.append(Run(alike[0], alike[-1], cells))
    return sorted(runs, key=lambda run: run.low)


def _joined(stretches: list[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, stop in sorted(stretches):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], stop)
        elif start < stop:
            joined.append((start, stop))
    return joined


def _on_one_die(table: FixedTable, runs: list[Run], program: str) -> LaidTable:
    """The table on a single die, with as many faces for each row as preserve its chance."""
    distribution = Throws(Budget(most_steps=_MOST_STEPS)).total(table.dice)
    totals = sorted(distribution.weights)
    sums = [0, *accumulate(map(distribution.weights.__getitem__, totals))]
    weights = (sums[bisect_right(totals, r.high)] - sums[bisect_left(totals, r.low)] for r in runs)
    chances = [Fraction(weight, distribution.denominator) for weight in weights]
    sides = lcm(*(chance.denominator for chance in chances))
    faces = [max(round(chance * min(sides, EXPORTED_DIE)), 1) for chance in chances]
    how = "with the same chance for each row"
    if sides > EXPORTED_DIE:
        how = f"with each chance rounded to a multiple of 1 in {sum(faces):,}"
    remark = f"{program} cannot roll `{table.dice}`, so this rolls `1d{sum(faces)}`, {how}."
    laid = [
        Run(high - count + 1, high, run.cells)
        for run, count, high in zip(runs, faces, accumulate(faces), strict=True)
    ]
    return LaidTable(table, Dice((DiceTerm(1, sum(faces)),)), laid, [remark])


def remarks_on(tables: Iterable[LaidTable]) -> list[str]:
    """Each remark once, after the tables that it is about."""
    titles: dict[str, dict[str, None]] = {}
    for table in tables:
        for remark in table.remarks:
            titles.setdefault(remark, {})[f"“{title_of(table.fixed.head)}”"] = None
    return [f"{listing(list(about))}: {remark}" for remark, about in titles.items()]
