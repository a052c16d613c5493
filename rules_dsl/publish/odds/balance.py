"""A ranking, a search and levers: as tables with their remarks, as JSON and as CSV."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rules_dsl.basics.diagnostics import listing
from rules_dsl.model.balance import Finding, Levers, Place, Ranking, Search
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.overrides import Figure
from rules_dsl.model.types import is_numeric, strip_optional
from rules_dsl.model.writing import write_in_own_unit
from rules_dsl.publish.json import model_json
from rules_dsl.publish.odds import sweeps
from rules_dsl.publish.odds.formats import csv_of, csv_text, csv_value
from rules_dsl.publish.odds.sweeps import Json, shown_texts, text_at

_MOST_NAMED = 6


class Listing(NamedTuple):
    """A table for people. A row's bar is a share of the longest, and `is_right` aligns a column."""

    opening: str
    headers: list[str]
    is_right: list[bool]
    rows: list[list[str]]
    bars: list[Fraction]
    remarks: list[str]


def _cases(figures: ChartFigures, rows: Sequence[int], opening: str, remarks: list[str]) -> Listing:
    loops, shows = figures.chart.loops, figures.chart.shows
    types = [*(loop.type for loop in loops), *(show.expr.type for show in shows)]
    return Listing(
        opening,
        [*(loop.name for loop in loops), *shown_texts(figures)],
        [is_numeric(strip_optional(type)) for type in types],
        [
            [*_labels(figures, row), *(text_at(figures, row, n) for n in range(len(shows)))]
            for row in rows
        ],
        [],
        remarks + _left_out(figures),
    )


def _labels(figures: ChartFigures, row: int) -> list[str]:
    pairs = zip(figures.chart.loops, figures.places(row), strict=True)
    return [loop.labels[place] for loop, place in pairs]


def _refused(figures: ChartFigures) -> int:
    return sum(row[0] is None for row in figures.cells) - len(figures.reasons)


def _left_out(figures: ChartFigures) -> list[str]:
    said = []
    if refused := _refused(figures):
        said.append(f"Left out as refused, or without a value: {_of_all(refused, figures)}.")
    if broken := len(figures.reasons):
        said.append(f"Left out since the change breaks the game: {_of_all(broken, figures)}.")
    return said + figures.breakages()


def _of_all(number: int, figures: ChartFigures) -> str:
    return f"{number:,} of the {len(figures.cells):,} cases"


def _place(place: Place) -> str:
    return str(place.best) if place.best == place.worst else f"{place.best}–{place.worst}"


def ranking_listing(ranking: Ranking, from_the_lowest: bool) -> Listing:
    figures, places, remarks = ranking.figures, ranking.places, []
    if any(place.best < place.worst for place in places.values()):
        remarks.append("A range of places is all that the errors show of the order.")
    if rivals := ranking.rivals:
        cases = "1 more case" if rivals == 1 else f"{rivals:,} more cases"
        is_level = f"{'is' if rivals == 1 else 'are'} level with the last"
        remarks.append(f"{cases} {'may belong here' if figures.precision.sampled else is_level}.")
    end = "lowest" if from_the_lowest else "highest"
    listed = _cases(figures, list(places), f"The {end} {_of_all(len(places), figures)}.", remarks)
    return listed._replace(
        opening=listed.opening if places else "No case has a value.",
        headers=["", *listed.headers],
        is_right=[True, *listed.is_right],
        rows=[[_place(p), *row] for p, row in zip(places.values(), listed.rows, strict=True)],
        bars=sweeps.shares(figures, list(places)),
    )


def search_listing(search: Search) -> Listing:
    figures, findings = search.figures, search.findings
    sought, last = shown_texts(figures)[0], figures.chart.loops[-1]
    opening = f"Where {sought} {search.relation} {search.target}."
    if search.relation == "=":
        opening = f"Where {sought} comes nearest to {search.target}."
    remarks = []
    for finding in findings:
        earlier = zip(figures.chart.loops[:-1], _labels(figures, finding.rows[0]), strict=False)
        where = ", ".join(f"{loop.name}={label}" for loop, label in earlier)
        if said := " ".join(_remarks(search, finding, last.name)):
            remarks.append(f"For {where}: {said[0].lower()}{said[1:]}" if where else said)
    return _cases(figures, [row for each in findings for row in each.found], opening, remarks)


def _remarks(search: Search, finding: Finding, name: str) -> list[str]:
    figures, said = search.figures, []

    def named(rows: Sequence[int]) -> str:
        values = [f"{_labels(figures, row)[-1]} ({text_at(figures, row, 0)})" for row in rows]
        return listing(values, most=_MOST_NAMED)

    answered = [row for row in finding.rows if figures.cells[row][0] is not None]
    if not answered:
        return [f"No value of {name} has an answer."]
    if not (finding.near if search.relation == "=" else finding.found or finding.undecided):
        ends = (end(answered, key=lambda row: figures.cells[row][0]) for end in (min, max))
        low, high = (text_at(figures, row, 0) for row in ends)
        verb = f"comes near {search.target}" if search.relation == "=" else "does"
        span = f"are all {low}" if low == high else f"run from {low} to {high}"
        span = "step over it" if finding.is_straddled else span
        said.append(f"No value of {name} {verb}: the answers {span}.")
    if finding.equal:
        said.append(f"Just as near: {named(finding.equal)}.")
    if finding.undecided:
        said.append(f"Too close to call, within the errors: {named(finding.undecided)}.")
    told = {*finding.found, *finding.equal, *finding.undecided}
    if others := [row for row in finding.near if row not in told]:
        said.append(f"Also near: {named(others)}.")
    return said


def levers_listing(levers: Levers) -> Listing:
    figures, has_places = levers.figures, bool(levers.figures.precision.sampled)
    rows = []
    for lever in levers.levers:
        figure = lever.names[0]
        row = [_place(lever.place)] * has_places + [
            figure.name,
            write_in_own_unit(figure, figure.value),
        ]
        for step in (lever.down, lever.up):
            row += [stepped_to(figures, step), text_at(figures, step, 0)] if step else ["", ""]
        rows.append(row)
    return Listing(
        f"{shown_texts(figures)[0]} is {text_at(figures, 0, 0)}.",
        [""] * has_places + ["figure", "now", "down", "answer", "up", "answer"],
        [True] * has_places + [False] + [True] * 5,
        rows,
        [Fraction(each.size, levers.levers[0].size or 1) for each in levers.levers],
        levers_remarks(levers),
    )


def stepped_to(figures: ChartFigures, row: int) -> str:
    (change,) = figures.chart.rows.changes[row]
    return write_in_own_unit(change.figure, change.value)


def levers_remarks(levers: Levers, tells_of_dashes: bool = True) -> list[str]:
    figures, said = levers.figures, []
    if not levers.levers:
        said.append("No figure of the game moves it in one step.")
    if stuck := [figure.name for figure in levers.stuck]:
        said.append(f"A step either way breaks the game: {listing(stuck)}.")
    if unclear := [lever.names[0].name for lever in levers.levers if not lever.is_clear]:
        said.append(f"Within the margins, and so perhaps no change: {listing(unclear)}.")
    if figures.precision.sampled and any(e.place.best < e.place.worst for e in levers.levers):
        said.append("A range of places is all that the margins show of the order.")
    for lever in levers.levers if tells_of_dashes else ():
        for row in (lever.down, lever.up):
            if figures.cells[row][0] is None:
                why = figures.why_not(row)
                said.append(f"{lever.names[0].name}={stepped_to(figures, row)}: {why}")
    return said


def ranking_document(ranking: Ranking, given: str | None) -> Json:
    figures, cases = ranking.figures, []
    for row, place in ranking.places.items():
        span = {"worst_place": place.worst} if place.best < place.worst else {}
        cases += [case | {"place": place.best} | span for case in sweeps.cases_in(figures, row)]
    return (
        sweeps.heading(figures, given)
        | {"cases": cases, "rivals": ranking.rivals}
        | _counts(figures)
    )


def search_document(search: Search, given: str | None) -> Json:
    figures, findings = search.figures, search.findings

    def cases(rows: Sequence[int]) -> list[Json]:
        return [case for row in rows for case in sweeps.cases_in(figures, row)]

    found = []
    for each in findings:
        near = {"near": bool(each.near)} if search.relation == "=" else {}
        found += [case | near for case in cases(each.found)]
    others = {
        "equal": cases([row for each in findings for row in each.equal]),
        "undecided": cases([row for each in findings for row in each.undecided]),
    }
    target = {"find": f"{search.relation} {search.target}", "cases": found}
    return (
        sweeps.heading(figures, given)
        | target
        | {k: v for k, v in others.items() if v}
        | _counts(figures)
    )


def _counts(figures: ChartFigures) -> Json:
    return {
        "tried": len(figures.cells),
        "refused": _refused(figures),
        "broken": len(figures.reasons),
    }


def levers_document(levers: Levers, given: str | None) -> Json:
    figures, entries = levers.figures, []
    for lever in levers.levers:
        for figure in lever.names:
            entry: Json = {"figure": figure.name, "value": model_json(figure.value)}
            for side, row in (("down", lever.down), ("up", lever.up)):
                value = _value_after(figures, row, figure)
                entry[side] = sweeps.cases_in(figures, row)[0] | {
                    "inputs": {figure.name: model_json(value)}
                }
            if figures.precision.sampled:
                entry |= {"place": lever.place.best, "worst_place": lever.place.worst}
            entries.append(entry)
    heading = sweeps.heading(figures, given)
    del heading["over"]
    return heading | {"now": sweeps.cases_in(figures, 0)[0], "levers": entries}


def _value_after(figures: ChartFigures, row: int, figure: Figure) -> Any:
    """An edge that two bands share moves as far under either name."""
    if not row:
        return figure.value
    (change,) = figures.chart.rows.changes[row]
    return (
        change.value
        if figure == change.figure
        else figure.value + (change.value - change.figure.value)
    )


def levers_csv(levers: Levers) -> str:
    figures = levers.figures
    answers = [csv_text(header) for header in sweeps.csv_headers(figures, None)]
    rows: list[list[Any]] = [["figure", "now"]]
    for side in ("down", "up"):
        rows[0] += [side, *(f"{header} {side}" for header in answers)]
    for lever in levers.levers:
        for figure in lever.names:
            rows.append([csv_text(figure.name), csv_value(figure.value, figure.type)])
            for row in (lever.down, lever.up):
                value = csv_value(_value_after(figures, row, figure), figure.type)
                rows[-1] += [value, *sweeps.csv_cells(figures, row)]
    return csv_of(rows)
