"""What a change of rules does to the figures of the charts and the examples."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from rules_dsl.basics.diagnostics import Abandon, Problems
from rules_dsl.diff.facts import Change, Difference
from rules_dsl.execute.engine import Engine
from rules_dsl.model.expressions import Statistic, walk
from rules_dsl.model.figures import RunFigures
from rules_dsl.model.ruleset import Chart, Example, Ruleset, Strategy
from rules_dsl.model.types import Member, Type
from rules_dsl.model.writing import (
    approximately,
    spoken,
    write,
    write_chance,
    write_margin,
    write_rounded,
)
from rules_dsl.probability.budget import TooLarge
from rules_dsl.probability.precision import TOLERANCE
from rules_dsl.prose import phrase
from rules_dsl.questions.charts import chart_figures
from rules_dsl.questions.examples import ExampleRunner
from rules_dsl.questions.question import Workbench
from rules_dsl.questions.variants import bench_for


class _Figure(NamedTuple):
    """`finer` is for when a change is too small to show in `text`."""

    exact: Any
    text: str
    finer: str = ""
    error: Any = 0


_Figures = dict[str, _Figure]
_NEVER = _Figure(None, "never")
_VARIES = _Figure(None, "depends on the dice")


def consequences(old: Ruleset, new: Ruleset) -> list[Change]:
    """The figures that differ between two rulesets. Charts and examples match by title."""
    found, before, after = [], _survey(old), _survey(new)
    for kind, title in {**after, **before}:
        was, now = before.get((kind, title)), after.get((kind, title))
        if was is None or now is None:
            if kind in ("chart", "strategy") or (kind == "example" and now is None):
                whole = Difference("", None, "") if was is None else Difference("", "", None)
                found.append(Change(kind, title, whole))
            continue
        for place in {**now, **was}:
            absent = _NEVER if kind == "strategy" and was and now else None
            one, other = was.get(place, absent), now.get(place, absent)
            if one and other and _differ(one, other):
                texts = (
                    (one.finer, other.finer) if one.text == other.text else (one.text, other.text)
                )
                found.append(Change(kind, title, Difference(place, *texts)))
    return found


def _differ(one: _Figure, other: _Figure) -> bool:
    error = one.error + other.error
    if error and None not in (one.exact, other.exact):
        return bool(abs(one.exact - other.exact) > error)
    return bool(one.exact != other.exact)


def _error_of_decimal(value: Any) -> Any:
    return TOLERANCE * (100 + abs(Fraction(value))) if isinstance(value, int | Fraction) else 0


def _survey(ruleset: Ruleset) -> dict[tuple[str, str], _Figures]:
    shared, found, seen = Workbench(Engine(ruleset)), {}, defaultdict[str, Counter[str]](Counter)

    def add(bench: Workbench, item: Chart | Example, to: _Figures) -> None:
        to.update(_chart(bench, item) if isinstance(item, Chart) else _example(bench, item))

    def figures_of(item: Chart | Example) -> _Figures:
        figures: _Figures = {}
        bench = bench_for(item, shared)
        with suppress(Abandon, TooLarge):
            bench.figures(partial(add, bench, item, figures))
        return figures

    for item in ruleset.declarations:
        if isinstance(item, Chart | Example):
            kind = type(item).__name__.lower()
            found[kind, _numbered(item.head.title, seen[kind])] = figures_of(item)
        elif isinstance(item, Strategy):
            found["strategy", _numbered(item.head.title, seen["strategy"])] = _strategy(
                shared, item
            )
    for note in ruleset.quoting_notes:
        found |= {("note", quote.head.title): figures_of(quote) for quote in note.quotes}
    return found


def _numbered(name: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return f"{name} ({seen[name]})" if seen[name] > 1 else name


def _chart(bench: Workbench, chart: Chart) -> Iterator[tuple[str, _Figure]]:
    figures, ruleset = chart_figures(bench, Problems(), chart), bench.engine.ruleset
    down, across = (
        [f"{spoken(loop.name)} {label}".strip() for label in loop.labels] if loop else [""]
        for loop in (chart.rows, chart.columns)
    )
    if chart.shows[1:]:
        seen = Counter[str]()
        across = [_numbered(phrase(show.expr, ruleset), seen) for show in chart.shows]
    for row, column in product(range(len(down)), range(len(across))):
        value, text = figures.cells[row][column], figures.texts[row][column]
        show = chart.by_column[column]
        error: Any = 0
        is_chance = figures.chances[column] and value is not None
        finer = _fine_chance(value) if is_chance else write(value, show.expr.type)
        if figures.precision.sampled and (error := figures.margins[row][column] or 0):
            finer = text = f"{text} {write_margin(error, show.expr.type, show.unit)}"
        elif figures.precision.in_decimals and (error := _error_of_decimal(value)):
            text, finer = approximately(text), approximately(_rounded(value, show.expr.type))
        exact = value.name if isinstance(value, Member) else value
        yield (
            ", ".join(filter(None, [down[row], across[column]])),
            _Figure(exact, text, finer, error),
        )


def _strategy(bench: Workbench, item: Strategy) -> _Figures:
    """Its rows as one figure for each option, since those of two versions need not line up."""
    from rules_dsl.questions.strategies import sheet_strategy  # which imports numpy

    try:
        figures = sheet_strategy(bench, Problems(), item, None)
    except (Abandon, TooLarge):
        return {}
    rows: dict[str, list[str]] = {}
    for row, condition in zip(figures.rows, figures.conditions, strict=True):
        rows.setdefault(row.option.text, []).append(condition)
    said = {f"{spoken(item.decision)} {option}": "; ".join(own) for option, own in rows.items()}
    return {place: _Figure(text, text) for place, text in said.items()}


def _rounded(decimal: Any, type: Type) -> str:
    return write_rounded(decimal, type, 6)


def _fine_chance(points: Any) -> str:
    if 0 < points < 1 or 99 < points < 100:
        rare = min(points, 100 - points)
        one_in = f"1 in {round(100 / rare):,}"
        return f"all but {one_in}" if points > 99 else one_in
    return write_chance(points, 2)


def _example(bench: Workbench, example: Example) -> Iterator[tuple[str, _Figure]]:
    runner, runs = ExampleRunner(bench, Problems(), example), Counter[str]()
    for line in runner.first_case() if all(loop.values for loop in example.loops) else ():
        if isinstance(line, RunFigures):
            name = line.run.call.name
            runs[name] += 1
            run = f"{spoken(name)} {runs[name]}" if runs[name] > 1 else spoken(name)
            verdict = "refused" if line.refusal else "allowed"
            yield run, _Figure(verdict, verdict)
            for output in (
                () if line.refusal else getattr(line.run.call.type, "fields", line.outputs)
            ):
                text = line.outputs.get(output)
                yield f"{run}, {spoken(output)}", _Figure(text, text) if text else _VARIES
        elif line.expect.condition:
            statistics = [
                part for part in walk(line.expect.condition) if isinstance(part, Statistic)
            ]
            for statistic, exact, text in zip(statistics, line.statistics, line.texts, strict=True):
                finer = (
                    _fine_chance(exact)
                    if statistic.kind == "chance"
                    else write(exact, statistic.type)
                )
                error = _error_of_decimal(exact) if line.in_decimals else 0
                finer = approximately(_rounded(exact, statistic.type)) if error else finer
                yield phrase(statistic, bench.engine.ruleset), _Figure(exact, text, finer, error)
    try:
        runner.run()
    except Abandon:
        yield "the example", _Figure(False, "fails")
    else:
        yield "the example", _Figure(True, "passes")
