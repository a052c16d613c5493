"""`--top`, `--bottom` and `--find`: picks from the cases of a sweep."""

import re
from dataclasses import replace
from typing import Any, NamedTuple, cast

from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.source import whole_text
from rules_dsl.model.balance import Finding, Ranking, Relation, Search
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.inputs import split_outside_brackets
from rules_dsl.model.ruleset import Show
from rules_dsl.model.types import FLAG, PERCENT, Named, describe, is_numeric, strip_optional
from rules_dsl.questions.orders import Measured, measured, places_of

_RELATION = re.compile(r">=|<=|==?|[<>≥≤]|\bis\b")
_SPELLINGS = {"==": "=", "is": "=", "≥": ">=", "≤": "<="}
_NEAR_IN_POINTS, _NEAR_PARTS = 5, 10  # for a percent, and else a tenth of the target


class Target(NamedTuple):
    """What `--find` asks for, such as `chance(won) = 70%`."""

    sought: str
    relation: Relation
    value: str


def read_target(typed: str) -> Target:
    sought, relation, value = map(str.strip, split_outside_brackets(typed, _RELATION))
    if not (sought and value):
        hint = "Write a figure and its target, with `=`, `>=` or `<=`: `chance(won) = 70%`."
        at = whole_text("--find", typed)
        raise RulesError([Diagnostic("argument", at, "this has no target to find", hint)])
    return Target(sought, cast(Relation, _SPELLINGS.get(relation, relation)), value)


def require_order(show: Show, may_be_a_step: bool = True) -> None:
    type = strip_optional(show.expr.type)
    if not (is_numeric(type) or (may_be_a_step and isinstance(type, Named) and type.ordered)):
        hint = f"Ask for a number, such as `chance({show.span.text if type is FLAG else '…'})`."
        message = f"this is {describe(type)}, which cannot be more or less"
        raise RulesError([Diagnostic("type", show.span, message, hint)])


def ranking(figures: ChartFigures, most: int, from_the_lowest: bool) -> Ranking:
    """Equals keep the order of the sweep."""
    found = measured(figures, 0)
    if from_the_lowest:
        found = {row: Measured(-each.value, each.error) for row, each in found.items()}
    order = sorted(found, key=lambda row: found[row].value, reverse=True)
    listed = [found[row] for row in order[:most]]
    floor = min((each.low for each in listed), default=0)
    rivals = [found[row] for row in order[most:] if found[row].high >= floor]
    places = places_of(listed, listed + rivals)
    return Ranking(figures, dict(zip(order, places, strict=False)), len(rivals))


def search(figures: ChartFigures, target: Target) -> Search:
    sought, wanted = measured(figures, 0), measured(figures, -1)
    gaps = {row: sought[row].minus(wanted[row]) for row in sought if row in wanted}
    size, findings = len(figures.chart.loops[-1].values), []
    is_percent = strip_optional(figures.chart.shows[0].expr.type) is PERCENT
    is_step = isinstance(strip_optional(figures.chart.shows[0].expr.type), Named)

    def is_near(row: int) -> bool:
        if is_percent or is_step:
            return bool(gaps[row].size().low <= _NEAR_IN_POINTS * is_percent)
        return bool(gaps[row].size().low * _NEAR_PARTS <= (abs(wanted[row].value) or 1))

    for start in range(0, len(figures.cells), size):
        own = {row: gaps[row] for row in range(start, start + size) if row in gaps}
        sides = {gap.value > 0 for gap in own.values()}
        finding = Finding(range(start, start + size), [], [], [], [], len(sides) > 1)
        if target.relation != "=":
            _sort_out(finding, own, target.relation)
        elif own:
            _find_nearest(finding, {row: gap.size() for row, gap in own.items()})
            finding.near.extend(filter(is_near, own))
        findings.append(finding)
    if not figures.chart.shows[-1].runs:  # a constant needs no column
        figures = _without_last_column(figures)
    return Search(figures, target.relation, target.value, findings)


def _without_last_column(figures: ChartFigures) -> ChartFigures:
    def cut(rows: tuple[tuple[Any, ...], ...]) -> tuple[tuple[Any, ...], ...]:
        return tuple([row[:-1] for row in rows])

    return replace(
        figures,
        chart=replace(figures.chart, shows=figures.chart.shows[:-1]),
        chances=figures.chances[:-1],
        cells=cut(figures.cells),
        texts=cut(figures.texts),
        margins=cut(figures.margins),
    )


def _sort_out(finding: Finding, gaps: dict[int, Measured], relation: Relation) -> None:
    way, may_be_equal = 1 if ">" in relation else -1, "=" in relation
    for row, gap in gaps.items():
        ends = [way * end > 0 or (may_be_equal and end == 0) for end in (gap.low, gap.high)]
        if any(ends):
            (finding.found if all(ends) else finding.undecided).append(row)


def _find_nearest(finding: Finding, distances: dict[int, Measured]) -> None:
    first = min(distances, key=lambda row: distances[row].value)
    finding.found.append(first)
    nearest = distances.pop(first)
    for row, distance in distances.items():
        if distance.low <= nearest.high:
            (finding.undecided if distance.error or nearest.error else finding.equal).append(row)
