"""Lowers a whole ruleset, and the questions that are put to it later."""

from collections.abc import Sequence
from math import prod

from rules_dsl.basics.graphs import strongly_connected_components
from rules_dsl.lower.context import Context
from rules_dsl.lower.functions import described, lower_formula, lower_rule, lower_table
from rules_dsl.lower.plan import (
    Chapter,
    Constant,
    Enumeration,
    Function,
    Parameter,
    Plan,
    Structure,
)
from rules_dsl.model.ruleset import (
    Chart,
    Example,
    Formula,
    Handout,
    Measure,
    NamedSet,
    Prose,
    RandomTable,
    RecordTable,
    Rule,
    Ruleset,
    Ruling,
    Section,
    Strategy,
    Table,
    Value,
)
from rules_dsl.model.ruleset import Play as ModelPlay
from rules_dsl.model.types import FLAG, Named, class_in

_MOST_TABULATED_CALLS = 500  # that one function may add to the loading of an engine


def lower(ruleset: Ruleset, traces: bool = False) -> Plan:
    """With `traces`, the plan also reports each of its steps to a listener."""
    return Lowering(ruleset, traces, tells=True).plan()


class Lowering(Context):
    """Lowers each function once, when it is first needed."""

    def plan(self) -> Plan:
        ruleset = self.ruleset
        enumerations, measures, constants, bands = [], [], [], []
        chapters: list[tuple[str, list[Function]]] = [("Tables and rules", [])]
        for item in ruleset.declarations:
            match item:
                case Section():
                    chapters.append((item.head.title, []))
                case Measure():
                    measures.append(item.type)
                case Value():
                    notes = tuple(note.text for note in item.head.notes)
                    constants.append(
                        Constant(item.head.name, notes, item.const.type, item.const.value)
                    )
                case NamedSet():
                    if item.faces:
                        whole = item.faces.const
                        constants.append(Constant(item.head.name, (), whole.type, whole.value))
                    enumerations.append(_enumeration(item))
                    bands += [self.function(item.head.name)] if item.lookup else []
                case RandomTable():
                    chapters[-1][1].extend(
                        map(self.function, (item.rows.head.name, item.head.name))
                    )
                case Table() | Formula() | Rule():
                    chapters[-1][1].append(self.function(item.head.name))
                case (
                    RecordTable()
                    | Prose()
                    | Ruling()
                    | Example()
                    | Chart()
                    | Strategy()
                    | Handout()
                    | ModelPlay()
                ):
                    pass
        return Plan(
            ruleset.name,
            _introduction(ruleset),
            ruleset.die,
            tuple(enumerations),
            self._structures(),
            tuple(measures),
            tuple(constants),
            tuple(
                Chapter(title, tuple(own)) for title, own in [("Bands", bands), *chapters] if own
            ),
            frozenset(self.called),
            self._tabulated() if self.tabulates else (),
            self._events,
        )

    def function(self, name: str) -> Function:
        if name not in self._functions:
            item = self.declared(name)
            if isinstance(item, Rule):
                self._functions[name] = lower_rule(self, item)
            elif isinstance(item, Formula):
                self._functions[name] = lower_formula(self, item)
            else:
                assert isinstance(item, Table | NamedSet)
                self._functions[name] = lower_table(self, item, name in self._rows)
        return self._functions[name]

    def revise(self, names: Sequence[str]) -> bool:
        """Lowers these anew from `ruleset`. False if the plans of others then no longer hold."""

        def relied_on(name: str) -> object:
            function = self.function(name)
            summary = function.peak, function.can_refuse, function.is_bare, function.counts
            return summary, self.work.callees(name), self.work.operations_in(name)

        before = list(map(relied_on, names))
        for name in names:
            del self._functions[name]
            self._counts.pop(name, None)
            self.work.forget(name)
        return before == list(map(relied_on, names))

    def _structures(self) -> tuple[Structure, ...]:
        records = {item.head.name: item for item in self.ruleset.all(RecordTable)}

        def held(name: str) -> list[str]:
            names = (class_in(column.type) for column in records[name].columns)
            return [other for other in names if other and other in records]

        ordered = (records[name] for (name,) in strongly_connected_components(records, held))
        return tuple(Structure(described(r.head), r.type, self.columns(r.type)) for r in ordered)

    def _tabulated(self) -> tuple[str, ...]:
        """The rules to precompute: those that take only members and flags, and never refuse."""

        def cost(name: str) -> int:
            return 1 + self.work.calls(name)

        def qualifies(function: Function) -> bool:
            if function.kind != "rule" or function.name not in self.called or function.can_refuse:
                return False
            if function.name in self.ruleset.tellers:
                return False
            cases = prod(map(self._cases, function.parameters))
            return 1 < cases <= _MOST_TABULATED_CALLS // cost(function.name)

        return tuple(sorted((f.name for f in self._functions.values() if qualifies(f)), key=cost))

    def _cases(self, given: Parameter) -> int:
        """How many values an input can have, or 0 if they cannot be listed."""
        if isinstance(given.type, Named) and not given.allowed:
            return len(self.ruleset.get(given.type.name, NamedSet).members)
        return 2 if given.type is FLAG else 0


def _enumeration(item: NamedSet) -> Enumeration:
    rows = tuple(tuple(item.cells[c.name][m.rank] for c in item.columns) for m in item.members)
    return Enumeration(described(item.head), item.type, item.members, item.columns, rows)


def _introduction(ruleset: Ruleset) -> tuple[str, ...]:
    facts = {"Version": ruleset.version, "Source": ruleset.source, "License": ruleset.license}
    lines = [ruleset.head.title, *(f"{label}: {fact}" for label, fact in facts.items() if fact)]
    return "\n".join(lines), *(note.text for note in ruleset.head.notes)
