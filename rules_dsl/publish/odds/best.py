"""What is said of best play above its odds, and a strategy as text, CSV and JSON."""

import csv
from fractions import Fraction
from io import StringIO
from typing import Any, NamedTuple

from rules_dsl.basics.diagnostics import listing
from rules_dsl.model.decisions import Side, aim_in_words
from rules_dsl.model.figures import StrategyFigures
from rules_dsl.model.types import FLAG
from rules_dsl.probability.precision import TOLERANCE
from rules_dsl.publish.odds.bars import chance_words
from rules_dsl.publish.odds.formats import Report, csv_text

_SIDES: dict[Side, str] = {"for": "For the aim", "against": "Against it", "usual": "As usual"}


class BestPlayReport(NamedTuple):
    """`best` and `usual` each have the odds of the `goal` alone."""

    end: str
    goal: str
    best: Report
    usual: Report
    sides: dict[str, Side]
    never_best: dict[str, list[str]]
    is_supplied: bool

    @property
    def lines(self) -> list[str]:
        aim = f"{aim_in_words(self.end, self.best.distributions[0].type)} {self.goal}"
        sides = (
            f"{words}: {listing(names, most=12)}."
            for side, words in _SIDES.items()
            if (names := [name for name, own in self.sides.items() if own == side])
        )
        usual = "Usual play on both sides" if "against" in self.sides.values() else "Usual play"
        return [
            f"Best play, for the {aim}: {_figure(self.best)}. {usual}: {_figure(self.usual)}.",
            " ".join(sides),
            *["Best play does not know beforehand what you have supplied."] * self.is_supplied,
            *(f"Never among the best for {n}: {listing(o)}." for n, o in self.never_best.items()),
        ]


def _figure(report: Report) -> str:
    (odds,) = report.distributions
    if report.is_always_refused:
        return "always refused" if report.endless < 1 else "never ends"
    if odds.type is FLAG:
        said = chance_words(dict(odds.chances).get(True, Fraction(0)), odds.precision)
    else:
        said = odds.summary.removeprefix("mean ").removesuffix(" where it has a value")
    refused = chance_words(report.refused, report.precision)
    return f"{said}, with {refused} refused" if report.refused else said


def strategy_document(figures: StrategyFigures) -> dict[str, Any]:
    """Each row has a condition for the values that it goes by, and leaves out the others."""
    rows = [
        {
            "when": {n: c.as_data for n, c in zip(figures.columns, row.cells, strict=True) if c},
            "option": row.option.as_data,
        }
        for row in figures.rows
    ]
    decimals = {"tolerance": float(TOLERANCE)} if figures.in_decimals else {}
    return decimals | {"decision": figures.decision, "by": [*figures.columns], "strategy": rows}


def strategy_csv(figures: StrategyFigures) -> str:
    written = StringIO()
    lines = [[*figures.columns, figures.decision], *figures.texts]
    csv.writer(written, lineterminator="\n").writerows([*map(csv_text, line)] for line in lines)
    return written.getvalue()
