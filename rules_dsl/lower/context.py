"""What the lowering of one function needs to know of the whole ruleset."""

from abc import ABC, abstractmethod
from functools import cached_property

from rules_dsl.basics.graphs import reachable
from rules_dsl.lower.events import Event
from rules_dsl.lower.operations import NO_VALUE, Apply, Expr, Primitive
from rules_dsl.lower.parameters import parameter_of
from rules_dsl.lower.plan import Function, Parameter
from rules_dsl.lower.statements import Do, Statement
from rules_dsl.lower.work import Work
from rules_dsl.model import expressions as model
from rules_dsl.model.flow import Flow
from rules_dsl.model.ruleset import (
    Declaration,
    Input,
    NamedSet,
    RandomTable,
    RecordTable,
    Rule,
    Ruleset,
)
from rules_dsl.model.steps import repeated_parts
from rules_dsl.model.types import NONE, Maybe, Named, Record, Type

_NONE = model.Const(None, NONE)


class Context(ABC):
    """A plan that `tells` gives a story to each rule that can come to a `say`. One that `traces`
    can tell that of any rule, to a story that its listener provides.
    """

    def __init__(
        self, ruleset: Ruleset, traces: bool = False, tabulates: bool = True, tells: bool = False
    ) -> None:
        self.ruleset, self.traces, self.tabulates = ruleset, traces, tabulates and not traces
        self.called: set[str] = set()
        self._events: list[Event] = []
        self._counts: dict[str, bool] = {}
        self._rows = {table.rows.head.name: table.rows for table in ruleset.all(RandomTable)}
        self._functions: dict[str, Function] = {}
        self.work = Work(ruleset, self.declared, self.function)
        self.tellers = ruleset.tellers if tells and not traces else set()
        self.told_rules = (
            set(ruleset.by_name) if traces else reachable(self.tellers, self.work.callees)
        )
        self.flow = Flow(ruleset)

    @abstractmethod
    def function(self, name: str) -> Function:
        """The function of this name, which is lowered on first use."""

    def declared(self, name: str) -> Declaration:
        """A declaration, or the rows of a random table."""
        return self._rows.get(name) or self.ruleset.by_name[name]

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
        """Whether any random table's cells count. Then all do, as each may roll on any."""
        return any(map(self._calls_count, self.ruleset.all(RandomTable)))

    def columns(self, record: Record) -> tuple[Parameter, ...]:
        """A record's columns as the parameters that make one. An optional one has a default."""
        return tuple(
            parameter_of(
                Input(c.name, c.type, c.domain, _NONE if isinstance(c.type, Maybe) else None)
            )
            for c in self.ruleset.get(record.name, RecordTable).columns
        )

    def traced(self, event: Event, value: Expr, *more: Expr) -> Expr:
        """The value, wrapped so that a tracing plan reports it as this event."""
        if not self.traces:
            return value
        return Apply(Primitive.TRACE, [value, *more], value.type, str(self.number_of(event)))

    def number_of(self, event: Event) -> int:
        self._events.append(event)
        return len(self._events) - 1

    def told(self, event: Event, *operands: Expr) -> list[Statement]:
        """The statement that reports this event, in a tracing plan."""
        return [Do(self.traced(event, NO_VALUE, *operands))] if self.traces else []

    def column_type(self, owner: Named, name: str) -> Type:
        return next(
            c.type for c in self.ruleset.get(owner.name, NamedSet).columns if c.name == name
        )
