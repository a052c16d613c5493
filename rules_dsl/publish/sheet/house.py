"""Decides what a house ruleset's sheets mark: what `rules diff` lists, and its dependants."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from rules_dsl.basics.diagnostics import listing
from rules_dsl.diff import changes
from rules_dsl.diff.facts import Spot, meaning
from rules_dsl.diff.reach import Reach
from rules_dsl.model import ruleset as model
from rules_dsl.model.figures import Figures
from rules_dsl.model.writing import title_of

Part = model.Declaration | model.Note | Spot
_Computed = model.Chart | model.Strategy
_Originals = Sequence[model.Declaration]  # those of the base with the same identity


@dataclass
class Marks:
    """`remarks` has the changes that no cell or step shows, by name, with "" for the ruleset.

    `reached_charts` maps each chart that depends on a change to its original in `base`.
    """

    parts: set[Part] = field(default_factory=set)
    remarks: dict[str, list[str]] = field(default_factory=dict)
    reached_charts: dict[_Computed, _Computed] = field(default_factory=dict)
    base: model.Ruleset | None = None

    def __contains__(self, part: Part) -> bool:
        return part in self.parts


@lru_cache(maxsize=1)
def marks_of(ruleset: model.Ruleset) -> Marks:
    marks = Marks()
    if ruleset.without_house_rules is None:
        return marks
    base = marks.base = ruleset.without_house_rules
    for kind, name, difference in changes(base, ruleset):
        marks.parts.update(difference.spots)
        if kind in ("handout", "play"):
            continue  # these go by a title or by their rule, and not by a name of their own
        if name in ruleset.by_name:
            marks.parts.add(ruleset.by_name[name])
        if difference.remark:
            marks.remarks.setdefault(name, []).append(difference.remark)
    reach = Reach(base, ruleset)
    originals: dict[Hashable, list[model.Declaration]] = {}
    for item in base.declarations:
        originals.setdefault(_identity(item), []).append(item)
    for item in ruleset.declarations:
        if before := originals.get(_identity(item)):
            _mark_wording(marks, item, before)
            _mark_dependants(marks, item, before, reach, ruleset)
        elif isinstance(item, model.Prose | model.Play):
            marks.parts.update(item.head.notes)
        else:
            marks.parts.add(item)
    return marks


@lru_cache(maxsize=1)
def reworked_charts(ruleset: model.Ruleset, figures: Figures) -> set[_Computed]:
    """The charts whose figures differ from the base's. A change may reach one and move none."""
    marks = marks_of(ruleset)
    if not marks.reached_charts or marks.base is None or figures.work_out is None:
        return set(marks.reached_charts)
    wanted, scenario = (
        set(marks.reached_charts.values()),
        model.Chart | model.Strategy | model.Example,
    )
    kept = (d for d in marks.base.declarations if d in wanted or not isinstance(d, scenario))
    before = figures.work_out(replace(marks.base, declarations=tuple(kept)))
    pairs = marks.reached_charts.items()
    return {chart for chart, old in pairs if _texts(before, old) != _texts(figures, chart)}


def _texts(figures: Figures, chart: _Computed) -> object:
    if isinstance(chart, model.Strategy):
        return (found := figures.strategies.get(chart)) and (found.columns, found.texts)
    return figures.charts[chart].texts if chart in figures.charts else None


def _identity(item: model.Declaration) -> Hashable:
    if isinstance(item, model.Play):
        return "Play", item.rule
    return type(item).__name__, item.head.name or item.head.title


def is_fact(item: model.Declaration) -> bool:
    """Whether a sheet states it in a few words, and gives it no card with a title."""
    return isinstance(item, model.Value | model.Measure) and not model.faces_of(item)


def _mark_wording(marks: Marks, item: model.Declaration, before: _Originals) -> None:
    said = {note.wording for old in before for note in old.head.notes}
    marks.parts.update(note for note in item.head.notes if note.wording not in said)
    # Only the changed notes of these are marked, since no title belongs to their notes alone.
    if is_fact(item) or isinstance(item, model.Section | model.Prose | model.Play):
        return
    if _wording(item) not in map(_wording, before):
        marks.parts.add(item)
    if item.head.name and len(item.head.notes) < len(before[0].head.notes):
        marks.remarks.setdefault(item.head.name, []).append("A note is gone.")


def _wording(item: model.Declaration) -> Hashable:
    return item.head.title, item.head.hidden, *(note.wording for note in item.head.notes)


def _mark_dependants(
    marks: Marks, item: model.Declaration, before: _Originals, reach: Reach, ruleset: model.Ruleset
) -> None:
    """Marks the parts whose text is unchanged, but which depend on something that has changed."""
    sources: dict[Part, set[str]] = {}
    quoting = [note for note in item.head.notes if note.quotes]
    marks.parts.update(n for n in quoting if reach.of([q.shows[0].expr for q in n.quotes]))
    if isinstance(item, model.Rule):
        sources.update(reach.of_steps(item).items())
    if isinstance(item, model.Table | model.RandomTable):
        table = item.rows if isinstance(item, model.RandomTable) else item
        cells = (cell for row in table.printed.rows for cell in row)
        sources.update((cell, reach.of([cell.formula])) for cell in cells if cell.formula)
    elif isinstance(item, model.Formula):
        sources[item] = reach.of([item.value])
    elif isinstance(item, model.Handout):
        if _cells(item) not in [_cells(old) for old in before if isinstance(old, model.Handout)]:
            marks.parts.add(item)
    elif isinstance(item, _Computed):
        _mark_chart(marks, item, before, reach)
    if reached := [part for part, names in sources.items() if names]:
        marks.parts.update([item, *reached])
        # The cheat sheet prints a rule's notes in place of its steps, so nothing else may say why.
        notes = item.head.notes
        if type(item) is model.Rule and notes and not any(note in marks for note in notes):
            why = _through(set().union(*sources.values()), ruleset)
            marks.remarks.setdefault(item.head.name, []).append(why)


def _through(names: set[str], ruleset: model.Ruleset) -> str:
    titles = [f"“{title_of(item.head)}”" for name, item in ruleset.by_name.items() if name in names]
    return f"It changes with {listing(['the die'] * ('' in names) + titles)}."


def _mark_chart(marks: Marks, chart: _Computed, before: _Originals, reach: Reach) -> None:
    recipe = _recipe(chart)
    alike = [old for old in before if isinstance(old, _Computed) and _recipe(old) == recipe]
    shown = [show.expr for show in chart.shows] if isinstance(chart, model.Chart) else []
    if not alike:
        marks.parts.add(chart)
    elif reach.of([*shown, *(expr for run in chart.runs for expr in run.exprs)]):
        marks.reached_charts[chart] = alike[0]


def _cells(handout: model.Handout) -> Hashable:
    rows = (tuple(cell.text for cell in row) for row in handout.printed.rows)
    return handout.printed.headers, *rows


def _recipe(chart: _Computed) -> Hashable:
    runs = tuple(
        (
            *map(meaning, run.exprs),
            *(roll.name for roll in run.rolled),
            run.aim and (run.aim.end, run.aim.against, run.aim.usual),
        )
        for run in chart.runs
    )
    if isinstance(chart, model.Strategy):
        return runs, chart.decision
    loops = tuple((loop.name, loop.labels) for loop in (chart.rows, chart.columns) if loop)
    shows = tuple((meaning(show.expr), show.unit, show.title) for show in chart.shows)
    return loops, runs, shows, chart.is_graph, chart.sample
