"""A whole plan: an engine's sets, values and functions. A target prints it, and decides nothing.

Names are those of the rule file, and values the model's. `about` holds paragraphs for a reader.
"""

from __future__ import annotations

from dataclasses import field
from functools import cached_property
from typing import Any
from typing import Literal as OneOf

from rules_dsl.basics.nodes import node
from rules_dsl.basics.source import Span
from rules_dsl.lower.events import Event
from rules_dsl.lower.operations import Expr, Literal, Variable
from rules_dsl.lower.statements import Statement
from rules_dsl.model.ruleset import Column
from rules_dsl.model.types import CollectionOf, Member, Named, Quantity, Record, Type, item_or_self
from rules_dsl.runtime import Range


@node
class Enumeration:
    """A set. `rows` has the cells of each member, in the order of `columns`."""

    about: tuple[str, ...]
    type: Named
    members: tuple[Member, ...]
    columns: tuple[Column, ...]
    rows: tuple[tuple[Any, ...], ...]


@node
class Structure:
    """A record. Its type has the presets. Each of `columns` is checked as an input would be."""

    about: tuple[str, ...]
    type: Record
    columns: tuple[Parameter, ...]


@node
class Constant:
    name: str
    about: tuple[str, ...]
    type: Type
    value: Any


@node
class Allowed:
    """The ranges that limit an input, with the words and the unit of its refusal.

    `outside` is a quick test of the input, where there is one.
    """

    ranges: tuple[Range[Any], ...]
    words: str
    unit: str
    outside: Expr | None


@node
class Parameter:
    name: str
    type: Type
    default: Literal | None
    allowed: Allowed | None


@node
class ByValue:
    """Every combination of keys, with its answer."""

    entries: list[tuple[tuple[Any, ...], Expr]]
    otherwise: Expr | None


@node
class ByStart:
    """Ranges of one key in rising order, each with its answer and its cell as typed.

    They are found by bisection or, if `is_dense`, in a list by whole number.
    """

    rows: list[tuple[Range[Any], Expr, str]]
    is_dense: bool


@node
class ByRegion:
    """Rows of several keys. A cell lists values, ranges and none, or is None to match anything."""

    rows: list[tuple[tuple[list[Any] | None, ...], Expr]]
    otherwise: Expr | None


@node
class Lookup:
    """Rows as data. If the answers read variables, each is a function of those in `takes`."""

    name: str
    keys: tuple[Variable, ...]
    takes: tuple[Variable, ...]
    type: Type
    rows: ByValue | ByStart | ByRegion


@node
class Function:
    """Something to call. Its entry reads and checks `parameters`, and then runs the core.

    `body` is the core, which other cores call with inputs that are known to be sound. If
    `is_bare`, it returns the only part of `type`, and the entry wraps that. `rolls` has the names
    that a caller can supply, and each of `repeated` takes a list of throws, which every roll of
    that name draws on. The entry takes those that are `decisions` apart, and hands them on with the
    others. If it `counts`, the entry starts an ALLOWANCE. If it `has_story`, the entry gives one to
    the result. `peak` is explained in `growth.py`. The `rows` of a random table have only a core.
    """

    name: str
    kind: OneOf["rule", "table", "formula", "bands", "rows"]
    at: Span
    about: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    type: Type
    body: tuple[Statement, ...]
    variables: dict[str, Type]
    peak: int
    can_refuse: bool
    is_bare: bool = False
    rolls: dict[str, Type] = field(default_factory=dict)
    repeated: frozenset[str] = frozenset()
    decisions: frozenset[str] = frozenset()
    counts: bool = False
    has_story: bool = False
    lookups: tuple[Lookup, ...] = ()

    @property
    def dice(self) -> list[str]:
        """The rolls that are no decisions."""
        return [roll for roll in self.rolls if roll not in self.decisions]

    @property
    def hands(self) -> set[str]:
        """The rolls for which one throw is several faces or cards."""
        return {roll for roll, type in self.rolls.items() if isinstance(type, CollectionOf)}


@node
class Chapter:
    title: str
    functions: tuple[Function, ...]


@node
class Plan:
    """`called` names the functions whose cores others call.

    Each of `tabulated` takes only members and flags, and may be worked out for all of them when an
    engine loads; it comes after those that it calls, as a structure does after those that it
    holds. A plan that tells its steps has `events`.
    """

    name: str
    about: tuple[str, ...]
    die: int | None
    enumerations: tuple[Enumeration, ...]
    structures: tuple[Structure, ...]
    measures: tuple[Quantity, ...]
    constants: tuple[Constant, ...]
    chapters: tuple[Chapter, ...]
    called: frozenset[str]
    tabulated: tuple[str, ...]
    events: list[Event]

    @cached_property
    def decides(self) -> bool:
        return any(function.decisions for function in self.functions.values())

    @cached_property
    def tells(self) -> bool:
        return any(function.has_story for function in self.functions.values())

    @cached_property
    def dealt_sets(self) -> set[str]:
        """The sets whose members some function draws or throws."""
        types = (item_or_self(t) for each in self.functions.values() for t in each.rolls.values())
        return {type.name for type in types if isinstance(type, Named)}

    @cached_property
    def functions(self) -> dict[str, Function]:
        return {each.name: each for chapter in self.chapters for each in chapter.functions}
