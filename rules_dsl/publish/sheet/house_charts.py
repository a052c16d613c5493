"""Tells which charts of a house ruleset print other figures than they do in its base."""

from dataclasses import replace
from functools import lru_cache

from rules_dsl.model.figures import Figures
from rules_dsl.model.ruleset import Chart, Example, Ruleset
from rules_dsl.publish.sheet.house import marks_of


@lru_cache(maxsize=1)
def reworked_charts(ruleset: Ruleset, figures: Figures) -> set[Chart]:
    """A change may reach a chart and move none of its figures, so the base's are worked out."""
    marks = marks_of(ruleset)
    if not marks.reached_charts or marks.base is None or figures.work_out is None:
        return set(marks.reached_charts)
    wanted = set(marks.reached_charts.values())
    kept = (d for d in marks.base.declarations if d in wanted or not isinstance(d, Chart | Example))
    before = figures.work_out(replace(marks.base, declarations=tuple(kept)))
    return {
        chart
        for chart, original in marks.reached_charts.items()
        if _texts(before, original) != _texts(figures, chart)
    }


def _texts(figures: Figures, chart: Chart) -> object:
    return figures.charts[chart].texts if chart in figures.charts else None
