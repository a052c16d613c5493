"""What running a ruleset's examples and charts gave. The sheets print these."""

from collections.abc import Callable
from dataclasses import field
from fractions import Fraction
from typing import Any, NamedTuple

from rules_dsl.basics.diagnostics import listing
from rules_dsl.basics.nodes import node
from rules_dsl.model.ruleset import Chart, Example, Ruleset, Strategy
from rules_dsl.model.steps import Expect, Run
from rules_dsl.probability.precision import EXACT, Precision

_MOST_REASONS = 8


@node
class ChartFigures:
    """`cells[row][column]`, as `texts` prints them. A refused case is None, printed as a dash.

    The columns that are `chances` are in percentage points. Estimates have 95% `margins`, and
    decimals proven ones. `reasons` says why a change breaks the game, by the number of the case.
    """

    chart: Chart
    chances: tuple[bool, ...]
    cells: tuple[tuple[Any, ...], ...]
    texts: tuple[tuple[str, ...], ...]
    precision: Precision = EXACT
    margins: tuple[tuple[Fraction | None, ...], ...] = ()
    reasons: dict[int, str] = field(default_factory=dict)

    @property
    def has_other_dashes(self) -> bool:
        """Whether a case has no value for another cause than one of the `reasons`."""
        dashes = sum(cell is None for row in self.cells for cell in row)
        return dashes > len(self.reasons) * len(self.chart.shows)

    def why_not(self, case: int) -> str:
        return self.reasons.get(case, "The call may be refused, or has no value.")

    def places(self, case: int) -> list[int]:
        """Which value each of the chart's loops has in this case."""
        places = []
        for loop in reversed(self.chart.loops):
            case, place = divmod(case, len(loop.values))
            places.append(place)
        return places[::-1]

    def breakages(self) -> list[str]:
        """Each of the `reasons`, after the changes that have it, as in `Skid.width=9`."""
        loops, found = self.chart.loops, dict[str, list[list[int]]]()
        for case, reason in self.reasons.items():
            found.setdefault(reason, []).append(self.places(case))
        lines = []
        for reason, cases in found.items():
            # A loop that has the reason at all of its values alike is not to blame.
            sweeps = [n for n, loop in enumerate(loops) if loop.changes]
            blamed = [
                n
                for n in sweeps
                if len({(*c[:n], *c[n + 1 :]) for c in cases}) * len(loops[n].values) > len(cases)
            ] or sweeps
            said = (
                " with ".join(f"{loops[n].name}={loops[n].labels[c[n]]}" for n in blamed)
                for c in cases
            )
            lines.append(f"{listing(list(dict.fromkeys(said)), most=4)}: {reason}")
        if more := len(lines[_MOST_REASONS:]):
            lines[_MOST_REASONS:] = [f"There are {more:,} more reasons." if more > 1 else lines[-1]]
        return lines


class StrategyCell(NamedTuple):
    text: str
    as_data: Any


class StrategyRow(NamedTuple):
    """A cell is None where any value will do."""

    cells: tuple[StrategyCell | None, ...]
    option: StrategyCell


@node
class StrategyFigures:
    """The best option for a decision, by the values in `columns`. No two rows overlap."""

    decision: str
    columns: tuple[str, ...]
    rows: tuple[StrategyRow, ...]
    in_decimals: bool

    @property
    def conditions(self) -> list[str]:
        """That of each row, as in `held 2–19, dice 3`."""
        cells = (zip(self.columns, row.cells, strict=True) for row in self.rows)
        return [", ".join(f"{n} {c.text}" for n, c in row if c) or "always" for row in cells]

    @property
    def texts(self) -> list[list[str]]:
        return [[c.text if c else "any" for c in (*row.cells, row.option)] for row in self.rows]


@node
class RunFigures:
    """Each output of a run that the dice cannot change, as written, or why the run was refused."""

    run: Run
    outputs: dict[str, str]
    refusal: str | None


@node
class ExpectFigures:
    """The `chance` and `average` figures in an expectation, from left to right."""

    expect: Expect
    statistics: tuple[Fraction | int, ...]
    texts: tuple[str, ...]
    in_decimals: bool = False


@node
class ExampleFigures:
    """The figures of an example's lines. Of the many cases of a `for`, these are the first's."""

    example: Example
    cases: int
    lines: tuple[RunFigures | ExpectFigures, ...]


@node
class Figures:
    """`work_out` gives those of another ruleset. The sheets of house rules ask for their base's.

    `of_code` keeps what is made from the named declarations alone, until one of those changes.
    """

    charts: dict[Chart, ChartFigures]
    examples: dict[Example, ExampleFigures]
    work_out: Callable[[Ruleset], "Figures"] | None = None
    of_code: dict[object, Any] = field(default_factory=dict)
    strategies: dict[Strategy, StrategyFigures] = field(default_factory=dict)


# The figures and the `of_code` of each ruleset's last run in this process, by their fingerprints.
Memo = dict[object, dict[bytes, Any]]
