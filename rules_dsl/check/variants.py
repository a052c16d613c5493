"""A game with some figures changed, of which only what reads them is checked again.

A declaration stands as it was checked while all that it relies on does. That is the interface of
each declaration that it names, and the contents of those rows that it has read as constants.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from rules_dsl.basics.diagnostics import Abandon, Problems, RulesError
from rules_dsl.basics.graphs import reachable, strongly_connected_components
from rules_dsl.basics.limits import deep_recursion
from rules_dsl.basics.source import Source, Span
from rules_dsl.check.assembly.assemble import Assembled
from rules_dsl.check.assembly.figures import figure_named, figures_reached
from rules_dsl.check.assembly.overrides import Amendment, amendments, read_change
from rules_dsl.check.steps.scenarios import check_chart, check_lone_show
from rules_dsl.check.symbols.context import Check, Context
from rules_dsl.check.symbols.declarations import WHOLE_DECLARATION, Reading
from rules_dsl.check.tables.termination import check_termination
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Expr
from rules_dsl.model.overrides import Figure, Override
from rules_dsl.model.types import TEXT, StatBlock, strip_optional
from rules_dsl.model.variants import HouseRule, Kept, in_full, interface_of
from rules_dsl.runtime import Allowance
from rules_dsl.syntax import tree

_Found = TypeVar("_Found")
_MOST_REMEMBERED = 200_000
_OUTSIDE = ""  # the user of what a question reads


class Checks(NamedTuple):
    """The passes of the checker. `declared` gives a context in which nothing is checked yet."""

    declared: Callable[[Assembled, Problems, Check], Context]
    named: Check
    whole: Callable[[Assembled, Problems], model.Ruleset]


class Variants:
    """`model/variants.py` says what its methods do. The `first` check is only read."""

    def __init__(
        self, checks: Checks, files: Assembled, first: Context, ruleset: model.Ruleset
    ) -> None:
        self._checks, self._files, self._first, self._game = checks, files, first, ruleset
        self._base = first.declarations
        self._context = checks.declared(files, Problems(), self._check_again)
        self._declarations = self._context.declarations
        self._memo: dict[Hashable, Any] = {}
        self._reset()

    def _reset(self) -> None:
        own, base, context = self._declarations, self._base, self._context
        own.nodes, own.checked = dict(base.nodes), dict(base.checked)
        own.uses, own.readings = dict(base.uses), dict(base.readings)
        own.uses[_OUTSIDE], own.readings[_OUTSIDE] = set(), set()
        context.call_costs, context.random_tables = dict(self._first.call_costs), {}
        if len(self._memo) > _MOST_REMEMBERED:
            self._memo.clear()
        self._alterations: dict[str, set[str | None]] = {}

    @contextmanager
    def _checking(self) -> Iterator[Context]:
        context = self._context
        context.problems.clear()
        context.mentions.clear()
        try:
            with deep_recursion(), Allowance():
                yield context
            if context.problems.has_errors:
                raise Abandon
        except Abandon:
            raise RulesError(context.problems.in_order()) from None

    def figure(self, name: Span) -> Figure:
        with self._checking() as context:
            return figure_named(context, name)

    def change(self, figure: Figure, typed: str, origin: str, of_its_type: bool) -> Override:
        with self._checking() as context:
            return read_change(context, figure, typed, origin, of_its_type)

    def _amendments(self, changes: Sequence[Override]) -> list[Amendment]:
        with self._checking() as context:
            return list(amendments(context, self._base.nodes, self._game, changes))

    def house_rules(self, changes: Sequence[Override]) -> list[HouseRule]:
        nodes = self._files.base.declarations if self._files.base else ()
        in_base = {name.text: node for node in nodes if (name := tree.name_of(node))}
        return [a.words(in_base.get(a.changed.name.text)) for a in self._amendments(changes)]

    def whole(self, changes: Sequence[Override]) -> model.Ruleset:
        problems, base = Problems(), self._base.nodes
        changed: dict[tree.Declaration, tree.Declaration] = {
            base[each.changed.name.text]: each.changed for each in self._amendments(changes)
        }
        nodes = [changed.get(n, n) for n in self._files.declarations if n.kind != "example"]
        with deep_recursion():
            ruleset = self._checks.whole(self._files._replace(declarations=nodes), problems)
        if problems.has_errors:
            raise RulesError(problems.in_order())
        return ruleset

    def turn_to(self, changes: Sequence[Override]) -> model.Ruleset:
        self._reset()
        own, base = self._declarations, self._base
        changed = {a.changed.name.text: a.changed for a in self._amendments(changes)}
        own.nodes |= changed
        doubtful = reachable(changed, lambda name: self._users.get(name, ()))
        for name in doubtful:
            del own.checked[name]
        with self._checking() as context:
            own.check_all(name for name in base.nodes if name in doubtful)
            fresh = {n: d for n in doubtful if (d := own.checked[n]) and d is not base.checked[n]}
            if any(isinstance(item, model.RandomTable) for item in fresh.values()):
                check_termination(context)
        game = self._game
        return game.with_declarations({n: _headed(d, game.by_name[n]) for n, d in fresh.items()})

    @cached_property
    def _users(self) -> dict[str, set[str]]:
        users: dict[str, set[str]] = {}
        for user, readings in self._base.readings.items():
            for name, _ in readings if user else ():
                users.setdefault(name, set()).add(user)
        return users

    @cached_property
    def _tangled(self) -> set[str]:
        """A set whose cells call what reads its cells must be under way for that to be checked."""
        parts = strongly_connected_components(self._users, lambda n: self._users.get(n, ()))
        return {name for part in parts if part[1:] for name in part}

    def _check_again(self, context: Context, node: tree.Named) -> model.Declaration:
        name, own, base = node.name.text, self._declarations, self._base
        readings = [each for each in base.readings.get(name, ()) if each.name != name]
        stands = name not in self._tangled and self._stand(readings)
        if stands and node is base.nodes[name] and (as_before := base.checked[name]):
            return as_before
        own.uses[name], own.readings[name] = set(base.uses.get(name, ())), set()
        outer, context.memo = context.memo, self._memo if stands else None
        try:
            return self._checks.named(context, node)
        finally:
            context.memo = outer

    def _stand(self, readings: Iterable[Reading]) -> bool:
        """Whether all these would give what they gave in the game itself."""
        for name, row in readings:
            now = self._declarations.as_checked(name, self._base.place_of(name))
            if now is not self._base.checked[name]:
                if name not in self._alterations:
                    self._alterations[name] = self._altered(name, now)
                if not self._alterations[name].isdisjoint([row, None]):
                    return False
        return True

    def _altered(self, name: str, now: model.Declaration) -> set[str | None]:
        """The parts that differ, as a Reading names them. All rely on the interface."""
        was = self._base.checked[name]
        assert was
        if _relied_on(was, self._first) != _relied_on(now, self._context):
            return {None}
        if isinstance(was, model.NamedSet) and was.lookup and was.lookup.otherwise:
            return {None}  # a lint reads its ranges
        if isinstance(was, model.RecordTable) and name in self._read_whole:
            return {None}  # a constant call must not give a record with the old presets
        if isinstance(was, model.Value) and isinstance(now, model.Value):
            old_value, new_value = ((in_full(v.const.value), v.const.text) for v in (was, now))
            return set() if old_value == new_value else {WHOLE_DECLARATION}
        old, new = _rows(was), _rows(now)
        return {WHOLE_DECLARATION, *(row for row in old if old[row] != new[row])}

    @cached_property
    def _read_whole(self) -> set[str]:
        return {
            n
            for each in self._base.readings.values()
            for n, row in each
            if row == WHOLE_DECLARATION
        }

    def shown(self, source: Source, names: Mapping[str, Expr]) -> model.Show:
        with self._checking() as context:
            show = check_lone_show(context, source, names)
        return show

    def chart(self, chart: model.Chart) -> model.Chart:
        (node,) = (n for n in self._files.declarations if n.span == chart.head.span)
        assert isinstance(node, tree.Chart)
        with self._checking() as context:
            chart = check_chart(context, node, chart.head)
        return chart

    def kept(self, check: Callable[[], _Found]) -> Kept[_Found]:
        self._reset()
        found, own = check(), self._declarations
        readings, uses = set(own.readings[_OUTSIDE]), set(own.uses[_OUTSIDE])
        self._read_whole.update(name for name, row in readings if row == WHOLE_DECLARATION)
        return Kept(
            lambda: found if self._stand(readings) else check(),
            partial(figures_reached, self._first, uses, readings),
        )

    def note_reading(self, callee: str, values: Iterable[Any]) -> None:
        self._declarations.note_reading(callee, None)
        for value in values:
            if isinstance(value, StatBlock) and value.preset:
                self._declarations.note_reading(value.type.name, value.preset)
            if isinstance(value, StatBlock | tuple):
                self.note_reading(callee, value.cells if isinstance(value, StatBlock) else value)


def _rows(item: model.Declaration) -> Mapping[str, object]:
    """The cells of each member or preset, and how they are spelled."""
    if isinstance(item, model.RecordTable):
        return {preset: in_full(cells) for preset, cells in item.type.presets.items()}
    if not isinstance(item, model.NamedSet):
        return {}
    texts = ([cell.text for cell in row] for row in item.printed.rows)
    rows = zip(item.members, texts, *item.cells.values(), strict=True)
    return {member.name: in_full(tuple(row)) for member, *row in rows}


def _relied_on(item: model.Declaration, context: Context) -> object:
    """A check also counts a callee's calls, and holds a test of text to all that a column has."""
    texts = []
    if isinstance(item, model.NamedSet | model.Table):
        places = [n for n, type in enumerate(item.printed.types) if strip_optional(type) is TEXT]
        texts = [row[place].text for place in places for row in item.printed.rows]
    return interface_of(item), context.call_costs.get(item.head.name), texts


def _headed(item: model.Declaration, before: model.Declaration) -> model.Declaration:
    """With the title and the notes that it had."""
    if isinstance(item, model.RandomTable) and isinstance(before, model.RandomTable):
        item = replace(item, rows=replace(item.rows, head=before.rows.head))
    return replace(item, head=before.head)
