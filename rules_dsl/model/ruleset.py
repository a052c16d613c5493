"""The declarations of a checked ruleset, in the author's order."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import prod
from typing import Any, Literal, TypeVar

from rules_dsl.basics.graphs import reachable
from rules_dsl.basics.nodes import node
from rules_dsl.basics.source import Span
from rules_dsl.model.expressions import (
    Call,
    Const,
    Expr,
    Local,
    Pick,
    ValueRef,
    leaves_of,
    operands_of,
    walk,
)
from rules_dsl.model.functions import SEVERAL
from rules_dsl.model.steps import Expect, Loop, Roll, Run, Say, Step, all_steps, expressions_in
from rules_dsl.model.types import (
    WHOLE,
    Answer,
    Member,
    Named,
    Quantity,
    Record,
    Type,
    Unit,
    describe,
    is_numeric,
    strip_optional,
    unit_of,
)
from rules_dsl.runtime import Range, in_any


@node
class Note:
    """A paragraph with its values inserted: as inline Markdown, and as the author would read it.

    `inserts` names the declarations that it draws on. Each of `quotes` is a chart of one cell, for
    odds that it inserts. They stand as written until `fill` is given their figures.
    """

    markdown: str
    text: str
    inserts: frozenset[str] = frozenset()
    quotes: tuple[Chart, ...] = ()
    with_figures: Callable[[Sequence[str]], tuple[str, str]] | None = None

    @property
    def wording(self) -> str:
        """The text with its quotes as written, whatever their figures."""
        written = [quote.head.title for quote in self.quotes]
        return self.with_figures(written)[1] if self.with_figures else self.text

    def fill(self, figures: Sequence[str]) -> None:
        assert self.with_figures
        markdown, text = self.with_figures(figures)
        vars(self).update(markdown=markdown, text=text)


@node
class Heading:
    """What every declaration has. `name` or `title` is empty where the author gave none."""

    span: Span
    name: str
    title: str
    notes: tuple[Note, ...]
    hidden: bool


@node
class Domain:
    """The values that an input allows, as ranges, and how the author wrote that."""

    ranges: tuple[Range[Any], ...]
    text: str


@node
class Input:
    name: str
    type: Type
    domain: Domain | None = None
    default: Const | None = None


@node
class Column:
    name: str
    header: str
    type: Type
    domain: Domain | None = None
    hidden: bool = False


@node
class PrintedCell:
    """A cell as typed, without bold marks. A formula's text is its value if that is constant.

    `formula` is set where the value depends on the table's inputs.
    """

    text: str
    formula: Expr | None = None
    is_computed: bool = False


@node
class Printed:
    """A table as the author laid it out. `keys` are the columns that pick a row.

    `types` gives each column's type. A grid's first header is `Rows \\ Columns`. A sideways
    table was typed, and is printed, with these rows as its columns.
    """

    headers: tuple[str, ...]
    types: tuple[Type, ...]
    keys: tuple[int, ...]
    rows: tuple[tuple[PrintedCell, ...], ...]
    is_grid: bool = False
    is_sideways: bool = False


@node
class Key:
    """What one key cell matches: `ranges` (a single value is a range of one), none, or anything."""

    text: str
    ranges: tuple[Range[Any], ...] = ()
    matches_none: bool = False
    matches_any: bool = False

    def matches(self, value: Any) -> bool:
        return self.matches_any or (
            self.matches_none if value is None else in_any(value, self.ranges)
        )


@node
class Row:
    """One answer of a table. A grid has one for each of its cells.

    The `otherwise` row of a table with one key spells out what is left; others have no keys.
    """

    span: Span
    keys: tuple[Key, ...]
    cells: tuple[Expr, ...]


@node
class Lookup:
    """Rows that cover every combination of `keys` exactly once."""

    keys: tuple[Input, ...]
    rows: tuple[Row, ...]
    otherwise: Row | None

    def row_for(self, values: Sequence[Any]) -> int:
        """The place among `all_rows` of the one for these keys."""
        found = (n for n, row in enumerate(self.rows) if all(map(Key.matches, row.keys, values)))
        return next(found, len(self.rows))

    def all_rows(self) -> list[Row]:
        return [*self.rows, *filter(None, [self.otherwise])]


@node
class Section:
    head: Heading


@node
class Prose:
    """A note at the margin."""

    head: Heading


@node
class Ruling:
    head: Heading


@node
class Measure:
    head: Heading
    type: Quantity


@node
class Faces:
    """What a die or a deck has: the `copies` of each whole or member, in the author's order.

    As a `const`, a die is dice that are yet to be rolled, and a deck the pool of all its cards.
    """

    kind: Literal["die", "deck"]
    item: Type
    copies: dict[Any, int]
    const: Const


@node
class Value:
    """With `faces`, a die or a deck that has no members of its own."""

    head: Heading
    const: Const
    faces: Faces | None = None


@node
class NamedSet:
    """A set of members. `cells[column name][rank]` is a member's value in that column.

    Bands have a `lookup` with one key, whose rows each hold a member.
    """

    head: Heading
    kind: Literal["choice", "ladder", "bands", "die", "deck"]
    type: Named
    members: tuple[Member, ...]
    columns: tuple[Column, ...]
    cells: dict[str, tuple[Any, ...]]
    printed: Printed
    lookup: Lookup | None
    faces: Faces | None = None


@node
class RecordTable:
    """A `record`. Its presets are in its type."""

    head: Heading
    type: Record
    columns: tuple[Column, ...]
    printed: Printed


@node
class Formula:
    head: Heading
    inputs: tuple[Input, ...]
    value: Expr

    @property
    def type(self) -> Type:
        return self.value.type

    @property
    def call(self) -> Call:
        """The formula, called with its own inputs."""
        arguments = tuple((each.name, Local(each.name, each.type)) for each in self.inputs)
        return Call(self.head.name, arguments, self.type)


@node
class Handout:
    head: Heading
    printed: Printed


@node
class Play:
    """The place of a form for this rule, and the outputs that it `shows` first, if it names any."""

    head: Heading
    rule: str
    shows: tuple[str, ...]


@node
class Table:
    """`type` is that of the one value column, or an Answer of them all."""

    head: Heading
    inputs: tuple[Input, ...]
    columns: tuple[Column, ...]
    type: Type
    lookup: Lookup
    printed: Printed


@node
class Rule:
    """`type.fields` are the outputs and rolls, in order; a called rule's roll is `step.roll`.

    `rolls` gives the type of each name that a caller can supply: with `chosen` if it is one of the
    `decisions`, and else with `rolled`. A call may come to those in `repeated` many times. `locals`
    has the type of every name that a step sets.
    """

    head: Heading
    inputs: tuple[Input, ...]
    steps: tuple[Step, ...]
    type: Answer
    rolls: dict[str, Type]
    locals: dict[str, Type]
    repeated: frozenset[str]
    decisions: frozenset[str]

    def supplied_by(self, keyword: str) -> dict[str, Type]:
        """The rolls for `rolled`, or the decisions for `chosen`."""
        is_chosen = keyword == "chosen"
        return {n: type for n, type in self.rolls.items() if (n in self.decisions) == is_chosen}


@node
class RandomTable(Rule):
    """A rule whose one step rolls `total`, and whose other outputs are the cells for that total.

    `rows` takes the total and then the rule's inputs. A table that was typed without keys has
    the numbers of its rows in a first column all the same.
    """

    dice: Expr
    rows: Table


@node
class Example:
    head: Heading
    loops: tuple[Loop, ...]
    lines: tuple[Run | Expect, ...]


@node
class Show:
    """What a chart's cells hold, after some runs. `unit` is the one that `in km` asks for."""

    span: Span
    expr: Expr
    runs: tuple[Run, ...] = ()
    unit: Unit | None = None
    title: str = ""


@node
class Chart:
    """It has `columns` and one of `shows`, or else a column for each of those.

    With a `sample`, each figure is estimated from so many calls. A list of cases has `further`
    loops in place of columns, and a row for each combination of theirs and those of `rows`.
    """

    head: Heading
    rows: Loop
    columns: Loop | None
    shows: tuple[Show, ...]
    is_graph: bool = False
    sample: int | None = None
    further: tuple[Loop, ...] = ()

    @property
    def loops(self) -> tuple[Loop, ...]:
        return self.rows, *self.further, *filter(None, [self.columns])

    @property
    def cases(self) -> int:
        return prod(len(loop.values) for loop in self.loops)

    @property
    def changes_figures(self) -> bool:
        return any(loop.changes for loop in self.loops)

    @property
    def runs(self) -> tuple[Run, ...]:
        return self.shows[-1].runs

    @property
    def plays_best(self) -> bool:
        return any(run.aim for run in self.runs)

    @property
    def by_column(self) -> tuple[Show, ...]:
        return self.shows * len(self.columns.values) if self.columns else self.shows


@node
class Strategy:
    """A table of the best option for one `decision` of a run that has an aim."""

    head: Heading
    run: Run
    decision: str

    @property
    def runs(self) -> tuple[Run, ...]:
        return (self.run,)


def unfit_for_a_graph(shows: Sequence[Show]) -> tuple[Span, str] | None:
    """The first that cannot be drawn on one scale with the others, and why."""
    scales = [show.unit or (unit_of(show.expr.type), 1) for show in shows]
    for show, scale in zip(shows, scales, strict=True):
        if not is_numeric(strip_optional(show.expr.type)):
            return show.span, f"a graph draws numbers, but this shows {describe(show.expr.type)}"
        if scale != scales[0]:
            return show.span, "a graph has one scale, but this is in another unit than the first"
    return None


def lone_rows(at: Span) -> Loop:
    """The rows of a chart in which nothing varies. They have no name."""
    return Loop(at, "", WHOLE, (0,), ("",))


Unnamed = Section | Prose | Ruling | Example | Chart | Strategy | Handout | Play
Declaration = Unnamed | Measure | Value | NamedSet | RecordTable | Table | Formula | Rule
# Of the named sets, only bands can be called.
Callee = Rule | Table | Formula | NamedSet
TOTAL, BRACES_ROLL = "total", "braces"
_Kind = TypeVar("_Kind")


@node
class Ruleset:
    """`name` is the file's stem as an identifier; `base` is the title of the ruleset it extends.

    `check_base` gives that ruleset as it is without the house rules. Only sheets need it.
    `new_variants` is for `variants_of`, in `variants.py`.
    """

    name: str
    head: Heading
    version: str
    source: str
    license: str
    die: int | None
    base: str | None
    declarations: tuple[Declaration, ...]
    check_base: Callable[[], Ruleset] | None = None
    new_variants: Callable[[], Any] | None = None

    @cached_property
    def by_name(self) -> dict[str, Declaration]:
        return {item.head.name: item for item in self.declarations if item.head.name}

    @cached_property
    def without_house_rules(self) -> Ruleset | None:
        return self.check_base() if self.check_base else None

    @cached_property
    def pools_of_dice(self) -> set[str]:
        """The names that some `pool` step fills with faces, and not with totals."""
        rules = [item for item in self.declarations if isinstance(item, Rule)]
        rolls = [step for rule in rules for step in all_steps(rule.steps) if isinstance(step, Roll)]
        return {roll.name for roll in rolls if roll.is_pool and not self.has_totals(roll.dice)}

    @cached_property
    def tellers(self) -> set[str]:
        """The declarations that can come to a `say`."""
        rules = self.all(Rule)
        saying = [r.head.name for r in rules if any(isinstance(s, Say) for s in all_steps(r.steps))]
        callers: dict[str, list[str]] = {}
        for name, item in self.by_name.items() if saying else ():
            for part in (part for expr in formulas_of(item) for part in walk(expr)):
                if isinstance(part, Call | Pick):
                    callers.setdefault(part.name, []).append(name)
        return reachable(saying, lambda name: callers.get(name, ()))

    def has_totals(self, dice: Expr) -> bool:
        """Whether these are dice so many times over, other than one named die."""
        return any(
            not (isinstance(each, ValueRef) and faces_of(self.by_name.get(each.name)))
            for each in operands_of(dice, SEVERAL)[1:]
        )

    @cached_property
    def on_cheat_sheet(self) -> list[Declaration]:
        """The declarations that are neither hidden, nor examples or rulings."""
        shown, in_hidden_section = list[Declaration](), False
        for item in self.declarations:
            if isinstance(item, Section):
                in_hidden_section = item.head.hidden
            if not (item.head.hidden or in_hidden_section or isinstance(item, Example | Ruling)):
                shown.append(item)
        return shown

    @property
    def quoting_notes(self) -> list[Note]:
        heads = [self.head, *(item.head for item in self.declarations)]
        return [note for head in heads for note in head.notes if note.quotes]

    def with_declarations(self, fresh: Mapping[str, Declaration]) -> Ruleset:
        """With these in the place of their namesakes."""
        items = tuple([fresh.get(item.head.name, item) for item in self.declarations])
        return replace(self, declarations=items)

    def all(self, kind: type[_Kind]) -> list[_Kind]:
        return [item for item in self.declarations if isinstance(item, kind)]

    def get(self, name: str, kind: type[_Kind]) -> _Kind:
        found = self.by_name[name]
        assert isinstance(found, kind)
        return found


@node
class DiceQuestion:
    """An expression whose dice are rolled afresh, and the empty ruleset that it stands in."""

    span: Span
    expr: Expr
    ruleset: Ruleset


def inputs_of(callee: Declaration) -> tuple[Input, ...]:
    """The inputs of a rule, a table, a formula or bands."""
    if isinstance(callee, Rule | Table | Formula):
        return callee.inputs
    return callee.lookup.keys if isinstance(callee, NamedSet) and callee.lookup else ()


def outputs_of(rule: Rule) -> dict[str, Expr]:
    """A rule's outputs by their names in `as_dict`, which lists a row or result by its parts."""
    found: dict[str, Expr] = {}
    for name, type in rule.type.fields.items():
        for path, expr in leaves_of(name, Local(name, type)):
            found.setdefault(path, expr)
    return found


def faces_of(item: Declaration | None) -> Faces | None:
    return item.faces if isinstance(item, Value | NamedSet) else None


def formulas_of(item: Declaration) -> list[Expr]:
    """All that a call of a rule or a table may evaluate."""
    if isinstance(item, Formula):
        return [item.value]
    if isinstance(item, RandomTable):
        return [item.dice, *formulas_of(item.rows)]
    if isinstance(item, Rule):
        return expressions_in(item.steps)
    rows = item.printed.rows if isinstance(item, Table) else ()
    return [cell.formula for row in rows for cell in row if cell.formula]


def is_callable(item: Declaration | None) -> bool:
    return isinstance(item, Callee) and (not isinstance(item, NamedSet) or item.kind == "bands")
