"""Decides what the sheets of a house ruleset mark, from the changes that `rules diff` lists."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from rules_dsl.backends.differences import changes
from rules_dsl.backends.differences.facts import Change, Spot, meaning
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Call, Const, Expr, Field, Op, ValueRef, walk
from rules_dsl.model.steps import Branch, Roll, all_steps, expressions_of
from rules_dsl.model.types import CODE, Maybe, Named, RangeOf, Record, SetOf, Type

Part = model.Declaration | model.Note | Spot


@dataclass
class Marks:
    """`remarks` tell what no cell or step shows, by declaration. The ruleset's own have no name.

    `reworked` are the base's charts whose figures rest on a change.
    """

    parts: set[Part] = field(default_factory=set)
    remarks: dict[str, list[str]] = field(default_factory=dict)
    reworked: set[model.Chart] = field(default_factory=set)

    def __contains__(self, part: Part) -> bool:
        return part in self.parts


@lru_cache(maxsize=1)
def marks_of(ruleset: model.Ruleset) -> Marks:
    marks = Marks()
    if ruleset.check_base is None:
        return marks
    base = ruleset.check_base()
    found = changes(base, ruleset)
    for kind, name, difference in found:
        marks.parts.update(difference.spots)
        if kind in ("handout", "play"):
            continue  # these go by a title or by their rule, and not by a name of their own
        if name in ruleset.by_name:
            marks.parts.add(ruleset.by_name[name])
        if difference.remark:
            marks.remarks.setdefault(name, []).append(difference.remark)
    reach = _Reach(base, ruleset, found)
    originals: dict[Hashable, list[model.Declaration]] = {}
    for item in base.declarations:
        originals.setdefault(_identity(item), []).append(item)
    for item in ruleset.declarations:
        if before := originals.get(_identity(item)):
            _mark_wording(marks, item, before)
            _mark_dependants(marks, item, before, reach)
        elif isinstance(item, model.Prose):
            marks.parts.update(item.head.notes)
        else:
            marks.parts.add(item)
    return marks


def _identity(item: model.Declaration) -> Hashable:
    if isinstance(item, model.Play):
        return "Play", item.rule
    return type(item).__name__, item.head.name or item.head.title


def _mark_wording(
    marks: Marks, item: model.Declaration, before: Sequence[model.Declaration]
) -> None:
    said = {note.text for old in before for note in old.head.notes}
    marks.parts.update(note for note in item.head.notes if note.text not in said)
    if item.head.title != before[0].head.title:
        marks.parts.add(item)


def _mark_dependants(
    marks: Marks, item: model.Declaration, before: Sequence[model.Declaration], reach: "_Reach"
) -> None:
    """What reads as it does in the base, but is worked out from something that has changed."""
    if isinstance(item, model.Table | model.RandomTable):
        table = item.rows if isinstance(item, model.RandomTable) else item
        cells = (cell for row in table.printed.rows for cell in row)
        marks.parts.update(c for c in cells if c.formula and reach.touches([c.formula]))
    elif isinstance(item, model.Formula):
        if reach.quotes([item.value]):
            marks.parts.add(item)
    elif isinstance(item, model.Handout):
        if _cells(item) not in [_cells(old) for old in before if isinstance(old, model.Handout)]:
            marks.parts.add(item)
    elif isinstance(item, model.Rule):
        for step in all_steps(item.steps):
            if isinstance(step, Branch):
                arms = (a for a in step.arms if a.condition and reach.quotes([a.condition]))
                marks.parts.update(arms)
            elif reach.quotes(expressions_of(step)):
                marks.parts.add(step)
    elif isinstance(item, model.Chart):
        if _recipe(item) not in [_recipe(old) for old in before if isinstance(old, model.Chart)]:
            marks.parts.add(item)
        elif reach.touches([item.show, *(run.call for run in item.runs)]):
            marks.reworked.add(item)


def _cells(handout: model.Handout) -> Hashable:
    rows = (tuple(cell.text for cell in row) for row in handout.printed.rows)
    return handout.printed.headers, *rows


def _recipe(chart: model.Chart) -> Hashable:
    loops = tuple((loop.name, loop.labels) for loop in (chart.rows, chart.columns) if loop)
    runs = tuple(
        (meaning(run.call), *((roll.name, meaning(roll.value)) for roll in run.rolled))
        for run in chart.runs
    )
    return loops, runs, meaning(chart.show)


class _Reach:
    """Follows the changes through everything that uses them."""

    def __init__(self, base: model.Ruleset, house: model.Ruleset, found: list[Change]) -> None:
        self._house, self._has_new_die = house, base.die != house.die
        self._changed = {name for kind, name, _ in found if kind not in ("handout", "play")}
        self._known: dict[str, bool] = {}
        steps = {ladder.head.name: _steps(ladder) for ladder in base.all(model.NamedSet)}
        self._reshaped = {
            ladder.head.name
            for ladder in house.all(model.NamedSet)
            if ladder.type.ordered and steps.get(ladder.head.name) != _steps(ladder)
        }

    def quotes(self, exprs: Iterable[Expr]) -> bool:
        """Whether their words give the figure of a changed value."""
        parts = (part for expr in exprs for part in walk(expr))
        return any(isinstance(part, ValueRef) and part.name in self._changed for part in parts)

    def touches(self, exprs: Iterable[Expr]) -> bool:
        return any(self._touches(part) for expr in exprs for part in walk(expr))

    def _touches(self, part: Expr) -> bool:
        if isinstance(part, Call | ValueRef):
            return self._is_reached(part.name)
        if isinstance(part, Const) and isinstance(part.type, Record):
            return part.type.name in self._changed
        if isinstance(part, Field):
            return _set_of(part.base.type) in self._changed
        # Comparing or shifting a step depends on the others in its ladder.
        is_on_order = isinstance(part, Op) and part.operator not in ("is", "is not", "if")
        return is_on_order and any(_set_of(p.type) in self._reshaped for p in walk(part))

    def _is_reached(self, name: str) -> bool:
        if name not in self._known:
            item = self._house.by_name[name]
            self._known[name] = (
                name in self._changed
                or (self._has_new_die and _rolls_a_code(item))
                or any(_set_of(given.type) in self._reshaped for given in _keys(item))
                or self.touches(model.formulas_of(item))
            )
        return self._known[name]


def _steps(ladder: model.NamedSet) -> list[str]:
    return [member.name for member in ladder.members]


def _keys(item: model.Declaration) -> Sequence[model.Input]:
    return item.lookup.keys if isinstance(item, model.Table) else ()


def _rolls_a_code(item: model.Declaration) -> bool:
    steps = all_steps(item.steps) if isinstance(item, model.Rule) else ()
    return any(isinstance(step, Roll) and step.dice.type is CODE for step in steps)


def _set_of(type: Type) -> str | None:
    """The name of the set or the record whose members a value of this type holds."""
    if isinstance(type, Maybe):
        return _set_of(type.inner)
    if isinstance(type, SetOf | RangeOf):
        return _set_of(type.item)
    return type.name if isinstance(type, Named | Record) else None
