"""Proves that random tables which roll on one another finish, on average.

The rolls form a branching process, with a type for each column. It dies out if the spectral radius
of the matrix of mean offspring is below 1. Where inputs decide a mean, the lowest counts.
"""

from fractions import Fraction
from functools import cache
from typing import Any

from rules_dsl.basics.graphs import strongly_connected_components
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.declarations import quoted_names
from rules_dsl.check.tables.totals import every_value
from rules_dsl.model.expressions import Expr, Pick, operands_of
from rules_dsl.model.rolls import row_chances
from rules_dsl.model.ruleset import RandomTable
from rules_dsl.probability.budget import Budget, TooLarge
from rules_dsl.probability.linear import Diverges, solution
from rules_dsl.probability.throws import Throws

_Node = tuple[str, str]  # a table and one of its columns
_Picks = list[tuple[Expr | None, _Node]]
_Means = dict[_Node, dict[_Node, Fraction]]
_TRIALS, _MARGIN = 200, 1e-9


def check_termination(context: Context) -> None:
    tables = {
        name: table
        for name, table in context.declarations.checked.items()
        # A row whose key could not be read has no chance to work with.
        if isinstance(table, RandomTable) and all(row.keys for row in table.rows.lookup.all_rows())
    }
    picks = {
        (name, column.name): [_picks(row.cells[place]) for row in table.rows.lookup.all_rows()]
        for name, table in tables.items()
        for place, column in enumerate(table.rows.columns)
    }

    def successors(node: _Node) -> list[_Node]:
        return [other for row in picks[node] for _, other in row if other in picks]

    for part in strongly_connected_components(picks, successors):
        if not part[1:] and part[0] not in successors(part[0]):
            continue
        inside = set(part)
        try:
            means = {n: _means(context, tables[n[0]], picks[n], inside) for n in part}
        except TooLarge:
            continue  # the engine's limit still holds
        # Without the edges whose mean is 0, the component may split into smaller ones.
        for cycle in strongly_connected_components(means, means.__getitem__):
            kept = set(cycle)
            matrix = {n: {m: mean for m, mean in means[n].items() if m in kept} for n in cycle}
            if not _is_subcritical(matrix):
                _report(context, list(dict.fromkeys(name for name, _ in cycle)))


def _picks(cell: Expr) -> _Picks:
    """The rolls on tables in a cell, each with how many times it is made."""
    found: _Picks = []
    for part in operands_of(cell, "braces"):
        times, pick = operands_of(part, "times", "different") or (None, part)
        if isinstance(pick, Pick):
            found.append((times, (pick.name, pick.column)))
    return found


def _means(
    context: Context, table: RandomTable, rows: list[_Picks], inside: set[_Node]
) -> dict[_Node, Fraction]:
    throws = Throws(Budget(most_steps=2_000_000))

    def mean(value: Any) -> Fraction:
        if isinstance(value, int):
            return Fraction(max(value, 0))
        weights, denominator = throws.total(value)[:2]
        return Fraction(sum(max(n, 0) * weight for n, weight in weights.items()), denominator)

    @cache
    def fewest(times: Expr | None) -> Fraction:
        values = every_value(context, times, table.inputs, table.head.span) if times else [1]
        return min(map(mean, values or [0]))

    cases, all_dice = [], every_value(context, table.dice, table.inputs, table.head.span)
    for dice in dict.fromkeys(all_dice or ()):
        means: dict[_Node, Fraction] = {}
        for chance, row in zip(row_chances(table, throws.total(dice)), rows, strict=True):
            for times, other in row:
                means[other] = means.get(other, 0) + chance * fewest(times)
        cases.append(means)
    lowest = {other: min(case[other] for case in cases) for other in (cases[0] if cases else ())}
    return {other: mean for other, mean in lowest.items() if mean and other in inside}


def _is_subcritical(means: _Means) -> bool:
    """Whether the spectral radius is below 1: by row sums, power iteration or an exact solve."""
    sums = [sum(row.values()) for row in means.values()]
    if min(sums) >= 1 or max(sums) <= 1:
        return min(sums) < 1
    rough = {node: [(m, float(mean)) for m, mean in row.items()] for node, row in means.items()}
    sizes = dict.fromkeys(means, 1.0)
    for _ in range(_TRIALS):
        after = {node: sum(mean * sizes[m] for m, mean in row) for node, row in rough.items()}
        ratios = [after[node] / sizes[node] for node in means]
        if max(ratios) < 1 - _MARGIN or min(ratios) > 1 + _MARGIN:
            return max(ratios) < 1
        largest = max(after.values())
        sizes = {node: (sizes[node] + after[node]) / (1 + largest) or _MARGIN for node in means}
    index = {node: number for number, node in enumerate(means)}
    rows = [
        {index[other]: -mean for other, mean in row.items()}
        | {index[node]: 1 - row.get(node, Fraction(0))}
        for node, row in means.items()
    ]
    try:
        solution(rows, [Fraction(0)] * len(rows), Budget())
    except Diverges:
        return False
    except TooLarge:
        pass  # the engine's limit still holds
    return True


def _report(context: Context, names: list[str]) -> None:
    who, whom = quoted_names(names), "one another" if names[1:] else "itself"
    message = f"{who} would on average never finish rolling on {whom}"
    hint = "Make the rows that roll again rarer, or let them roll fewer times."
    context.report("cycle", context.declarations.place_of(names[0]), message, hint)
