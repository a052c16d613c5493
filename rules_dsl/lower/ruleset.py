"""Lowers a whole ruleset, and the questions that are put to it later."""

from collections.abc import Sequence
from functools import cached_property
from math import prod

from rules_dsl.basics.graphs import strongly_connected_components
from rules_dsl.lower.events import Event
from rules_dsl.lower.expressions import Expressions
from rules_dsl.lower.functions import described, lower_formula, lower_rule, lower_table
from rules_dsl.lower.operations import Apply, Expr, Primitive
from rules_dsl.lower.parameters import parameter_of
from rules_dsl.lower.plan import (
    Chapter,
    Constant,
    Enumeration,
    Function,
    Parameter,
    Plan,
    Structure,
)
from rules_dsl.lower.statements import Assign, Play
from rules_dsl.lower.work import Work
from rules_dsl.model import expressions as model
from rules_dsl.model.ruleset import (
    Chart,
    Declaration,
    Example,
    Formula,
    Handout,
    Input,
    Measure,
    NamedSet,
    Prose,
    RandomTable,
    RecordTable,
    Rule,
    Ruleset,
    Ruling,
    Section,
    Table,
    Value,
)
from rules_dsl.model.ruleset import Play as ModelPlay
from rules_dsl.model.steps import Run, repeated_parts
from rules_dsl.model.types import FLAG, NONE, Maybe, Named, Record, Type, class_in

_NONE = model.Const(None, NONE)
_MOST_TABULATED_CALLS = 500  # that one function may add to the loading of an engine


def lower(ruleset: Ruleset, traces: bool = False) -> Plan:
    """With `traces`, the plan also reports each of its steps to a listener."""
    return Lowering(ruleset, traces).plan()


class Lowering:
    """Lowers each function once, when it is first needed."""

    def __init__(self, ruleset: Ruleset, traces: bool = False) -> None:
        self.ruleset, self.traces = ruleset, traces
        self.called: set[str] = set()
        self._events: list[Event] = []
        self._counts: dict[str, bool] = {}
        self._rows = {table.rows.head.name: table.rows for table in ruleset.all(RandomTable)}
        self._functions: dict[str, Function] = {}
        self.work = Work(self)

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
            () if self.traces else self._tabulated(),
            self._events,
        )

    def declared(self, name: str) -> Declaration:
        """A declaration, or the rows of a random table."""
        return self._rows.get(name) or self.ruleset.by_name[name]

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

    def counts(self, item: Declaration) -> bool:
        """Whether a call of it may play rounds, roll on tables from braces, or make many calls."""
        if (name := item.head.name) not in self._counts:
            steps = item.steps if isinstance(item, Rule) else ()
            self._counts[name] = (
                (self._tables_count if name in self._rows else self._calls_count(item))
                or (isinstance(item, RandomTable) and (bool(item.repeated) or self._tables_count))
                or any(repeated_parts(steps))
            )
        return self._counts[name]

    def _calls_count(self, item: Declaration) -> bool:
        name, declared = item.head.name, self.ruleset.by_name
        is_heavy = self.work.makes_many_calls(name) or self.work.matches_list_with_list(name)
        return is_heavy or any(self.counts(declared[callee]) for callee in self.work.callees(name))

    @cached_property
    def _tables_count(self) -> bool:
        """Any random table may roll on any other, so if the cells of one count, all do."""
        return any(map(self._calls_count, self.ruleset.all(RandomTable)))

    def columns(self, record: Record) -> tuple[Parameter, ...]:
        """As the inputs that make one. A column that may be none can be left out."""
        return tuple(
            parameter_of(
                Input(c.name, c.type, c.domain, _NONE if isinstance(c.type, Maybe) else None)
            )
            for c in self.ruleset.get(record.name, RecordTable).columns
        )

    def _structures(self) -> tuple[Structure, ...]:
        records = {item.head.name: item for item in self.ruleset.all(RecordTable)}

        def held(name: str) -> list[str]:
            names = (class_in(column.type) for column in records[name].columns)
            return [other for other in names if other and other in records]

        ordered = (records[name] for (name,) in strongly_connected_components(records, held))
        return tuple(Structure(described(r.head), r.type, self.columns(r.type)) for r in ordered)

    def traced(self, event: Event, value: Expr, *more: Expr) -> Expr:
        """The value, which a tracing plan reports on the way."""
        if not self.traces:
            return value
        self._events.append(event)
        return Apply(Primitive.TRACE, [value, *more], value.type, str(len(self._events) - 1))

    def column_type(self, owner: Named, name: str) -> Type:
        return next(
            c.type for c in self.ruleset.get(owner.name, NamedSet).columns if c.name == name
        )

    def question(
        self, inputs: dict[str, Type], runs: Sequence[Run], wanted: Sequence[model.Expr]
    ) -> tuple[list[Assign | Play], list[Expr]]:
        """The runs of an example or a chart, and the values that are wanted after them."""
        expressions = Expressions(self, inputs | {run.name: run.call.type for run in runs})
        steps: list[Assign | Play] = []
        for run in runs:
            if self.function(run.call.name).rolls:
                rolled = {given.name: expressions.value(given.value) for given in run.rolled}
                steps.append(
                    Play(run.span, run.name, "", expressions.call(run.call), rolled=rolled)
                )
            else:
                steps.append(Assign(run.span, run.name, expressions.value(run.call)))
        return steps, [expressions.result(expr) for expr in wanted]

    def _tabulated(self) -> tuple[str, ...]:
        """A rule that takes only members and flags, and never refuses, is really a table."""

        def cost(name: str) -> int:
            return 1 + self.work.calls(name)

        def qualifies(function: Function) -> bool:
            if function.kind != "rule" or function.name not in self.called or function.can_refuse:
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
