"""A rule file as written. Every node knows its place; no name has been looked up yet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY
from typing import ClassVar, Literal, NamedTuple

from rules_dsl.basics.nodes import node
from rules_dsl.basics.source import Source, Span
from rules_dsl.runtime import Code, Dice, Number


@node
class Amount:
    """A number with its unit, which is `%` for a percent and empty for a plain number."""

    value: Number
    unit: str
    whole: bool


Constant = Amount | Code | Dice | bool | None


@node
class Atom:
    span: Span
    value: Constant


@node
class Name:
    span: Span
    text: str


@node
class MemberName:
    span: Span
    text: str


@node
class Text:
    """Quoted text or a note: literal strings and the expressions interpolated between them."""

    span: Span
    parts: tuple[str | Expr, ...]

    @property
    def plain(self) -> str | None:
        """The text itself, if nothing is inserted in it."""
        words = [part for part in self.parts if isinstance(part, str)]
        return "".join(words) if len(words) == len(self.parts) else None


Operator = Literal[
    "(", "[", "if", "not", "and", "or", "or else", "..", "open", "in", "not in",
    "is", "is not", "<", "<=", ">", ">=", "+", "-", "*", "/", "mod",
    "where", "item", "times", "given",
    "different",  # only between braces in a random table
]  # fmt: skip


@node
class Operation:
    """An operator and its operands. So are `if`, `(`, `[`, `open` (`5+`) and `item` (`xs[1]`)."""

    span: Span
    operator: Operator
    operands: tuple[Expr, ...]


@node
class Dot:
    span: Span
    base: Expr
    part: Name | MemberName


@node
class Argument:
    name: Name | None
    value: Expr


@node
class Call:
    span: Span
    name: Name
    arguments: tuple[Argument, ...]


@node
class Missing:
    """Where a half-typed line lacks a value. Only a forgiving parse leaves one in the tree."""

    span: Span


Expr = Atom | Name | MemberName | Text | Operation | Dot | Call | Missing


def children(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Operation():
            return expr.operands
        case Dot():
            return (expr.base,)
        case Call():
            return tuple(argument.value for argument in expr.arguments)
        case Text():
            return tuple(part for part in expr.parts if not isinstance(part, str))
        case Atom() | Name() | MemberName() | Missing():
            return ()


def unfiltered(values: Expr) -> tuple[Expr, list[Expr]]:
    """What stands before any `where`, and the condition of each. Parentheses change nothing."""
    if isinstance(values, Operation) and values.operator == "(":
        items, conditions = unfiltered(values.operands[0])
        return (items, conditions) if conditions or isinstance(items, Name) else (values, [])
    if isinstance(values, Operation) and values.operator == "where":
        items, conditions = unfiltered(values.operands[0])
        return items, [*conditions, values.operands[1]]
    return values, []


@node
class TypeName:
    """A type's name, or an expression for the values that are allowed."""

    span: Span
    base: Expr
    several: Literal["set of", "list of", "pool of"] | None
    optional: bool


@node
class Input:
    name: Name
    type: TypeName
    default: Expr | None


@node
class Cell:
    span: Span
    text: str
    formula: Expr | None = None


@node
class Header:
    """If a game has a type named `hidden`, a hidden header has its `other_reading`."""

    span: Span
    text: str
    name: str
    type: TypeName | None
    hidden: bool = False
    other_reading: TypeName | None = None


Row = tuple[Cell, ...]


@node
class PipeTable:
    headers: tuple[Header, ...]
    rows: tuple[Row, ...]


NO_ROWS = PipeTable((), ())  # until the lines below the first have been read


@node
class Assign:
    span: Span
    keyword: Literal["", "give", "roll", "pool"]
    name: Name
    value: Expr


@node
class Require:
    span: Span
    condition: Expr
    message: Text


@node
class Say:
    span: Span
    text: Text


@node
class Arm:
    span: Span
    condition: Expr | None
    steps: tuple[Step, ...]


@node
class Branch:
    arms: tuple[Arm, ...]

    @property
    def span(self) -> Span:
        return self.arms[0].span


@node
class Track:
    span: Span
    name: Name
    type: TypeName | None
    value: Expr


@node
class Change:
    """`set target = value`. The target is `name`, with any places and columns after it."""

    span: Span
    name: Name
    target: Expr
    value: Expr


@node
class Draw:
    """`draw name from values`, or `draw name = number from values`."""

    span: Span
    name: Name
    number: Expr | None
    values: Expr


@node
class Order:
    """`by lowest key` or `by highest key`."""

    end: Literal["lowest", "highest"]
    key: Expr


@node
class Pick:
    span: Span
    name: Name
    values: Expr
    order: Order | None
    at_random: bool


@node
class Choose:
    """`choose name from values usually usual`, or `choose some …`. The checker asks for `usual`."""

    span: Span
    name: Name
    values: Expr
    usual: Expr | None
    is_some: bool
    order: ClassVar[None] = None


@node
class Rounds:
    """`repeat`, with or without a count and a condition."""

    span: Span
    times: Expr | None
    until: Expr | None
    steps: tuple[Step, ...]


@node
class Each:
    """`for name in values:`."""

    span: Span
    name: Name
    values: Expr
    order: Order | None
    steps: tuple[Step, ...]


@node
class Stop:
    span: Span
    condition: Expr | None


Step = (
    Assign | Require | Say | Branch | Track | Change | Draw | Pick | Choose | Rounds | Each | Stop
)


class StepParts(NamedTuple):
    """What a pass needs to know of a step, whatever its kind.

    It `reads` its own expressions, and `declares` a name with `keyword`. A loop `repeats`.
    """

    reads: Sequence[Expr | None]
    declares: Name | None = None
    keyword: str = ""
    changes: Name | None = None
    stops: bool = False
    blocks: Sequence[tuple[Step, ...]] = ()
    repeats: bool = False


def parts_of(step: Step) -> StepParts:
    match step:
        case Assign():
            return StepParts([step.value], step.name, step.keyword)
        case Require():
            return StepParts([step.condition, step.message])
        case Say():
            return StepParts([step.text])
        case Branch():
            conditions = [arm.condition for arm in step.arms]
            return StepParts(conditions, blocks=[arm.steps for arm in step.arms])
        case Track():
            return StepParts(
                [step.value, step.type.base if step.type else None], step.name, "track"
            )
        case Change():
            part = None if step.target is step.name else step.target
            return StepParts([step.value, part], changes=step.name)
        case Draw():
            stock = unfiltered(step.values)[0]
            changes = stock if isinstance(stock, Name) else None
            return StepParts([step.number, step.values], step.name, "draw", changes)
        case Pick():
            return StepParts(
                [step.values, step.order.key if step.order else None], step.name, "pick"
            )
        case Choose():
            return StepParts([step.values, step.usual], step.name, "choose")
        case Rounds():
            return StepParts([step.times, step.until], blocks=[step.steps], repeats=True)
        case Each():
            reads = [step.values, step.order.key if step.order else None]
            return StepParts(reads, step.name, "for", blocks=[step.steps], repeats=True)
        case Stop():
            return StepParts([step.condition], stops=True)


def all_parts(steps: Sequence[Step], into_loops: bool = True) -> Iterator[tuple[Step, StepParts]]:
    """Every step with its parts, in source order. Unless `into_loops`, loops are skipped."""
    for step in steps:
        parts = parts_of(step)
        if into_loops or not parts.repeats:
            yield step, parts
            for block in parts.blocks:
                yield from all_parts(block, into_loops)


@node
class Cases:
    """A `for`, `rows` or `columns` line: a name or a figure, and the values that it takes."""

    span: Span
    keyword: Literal["for", "rows", "columns"]
    name: Expr
    values: Expr
    is_figure: bool


@node
class Rolled:
    span: Span
    keyword: Literal["rolled", "chosen"]
    rolls: tuple[tuple[Name, Expr], ...]


@node
class Aim:
    """`for most goal against … with usual …`, after a `run`."""

    span: Span
    end: Literal["most", "least"]
    goal: Expr
    against: tuple[Name, ...]
    usual: tuple[Name, ...]


@node
class Directive:
    span: Span
    keyword: Literal["run", "expect", "show", "sample"]
    value: Expr
    title: Text | None = None
    aim: Aim | None = None


ScenarioLine = Cases | Rolled | Directive


@node
class Setting:
    """A line under `ruleset`."""

    span: Span
    keyword: str
    value: Expr


@node
class Unit:
    name: Name
    size: Expr | None


@node
class _Declared:
    """The fields of every declaration. `span` is its first line, and `extent` all its lines."""

    _: KW_ONLY
    span: Span
    extent: Span
    title: Text | None = None
    notes: tuple[Text, ...] = ()
    hidden: bool = False
    sideways: bool = False
    replaces: bool = False
    inherited: bool = False


@node
class Head(_Declared):
    """The `ruleset` line with those below it."""

    kind: ClassVar = "ruleset"
    settings: tuple[Setting, ...] = ()


@node
class Section(_Declared):
    kind: ClassVar = "section"


@node
class Ruling(_Declared):
    kind: ClassVar = "ruling"


@node
class MarginNote(_Declared):
    kind: ClassVar = "note"


@node
class Example(_Declared):
    kind: ClassVar = "example"
    lines: tuple[ScenarioLine, ...] = ()


@node
class Chart(_Declared):
    kind: Literal["chart", "graph", "strategy"]
    lines: tuple[ScenarioLine, ...] = ()


@node
class Measure(_Declared):
    kind: ClassVar = "measure"
    name: Name
    units: tuple[Unit, ...]


@node
class Value(_Declared):
    kind: ClassVar = "value"
    name: Name
    type: TypeName | None
    value: Expr


@node
class Faces(Value):
    """A die or a deck of wholes, or `of` the members of a set. Its value lists them in brackets.

    One with members of its own is a NamedSet.
    """

    keyword: Literal["die", "deck"]
    of: Name | None


@node
class NamedSet(_Declared):
    """A list of members after a colon becomes a `table` of one column. Bands have `covers`."""

    kind: Literal["choice", "ladder", "bands", "record", "die", "deck"]
    name: Name
    table: PipeTable = NO_ROWS
    covers: TypeName | None = None


@node
class Table(_Declared):
    kind: ClassVar = "table"
    name: Name
    inputs: tuple[Input, ...]
    cell_type: TypeName | None
    table: PipeTable = NO_ROWS


@node
class Rule(_Declared):
    kind: ClassVar = "rule"
    name: Name
    inputs: tuple[Input, ...]
    steps: tuple[Step, ...] = ()


@node
class Formula(_Declared):
    kind: ClassVar = "formula"
    name: Name
    inputs: tuple[Input, ...]
    value: Expr


@node
class RandomTable(_Declared):
    kind: ClassVar = "random"
    name: Name
    inputs: tuple[Input, ...]
    table: PipeTable = NO_ROWS


@node
class Handout(_Declared):
    kind: ClassVar = "handout"
    table: PipeTable = NO_ROWS


@node
class Play(_Declared):
    kind: ClassVar = "play"
    rule: Name
    shows: tuple[Name, ...]


@node
class Amend(_Declared):
    kind: ClassVar = "amend"
    name: Name
    table: PipeTable = NO_ROWS


@node
class Broken(_Declared):
    """A declaration with a syntax error. It stays, so that its name is not reported as unknown."""

    kind: ClassVar = "broken"
    name: Name | None


Named = Measure | Value | NamedSet | Table | Rule | Formula | RandomTable
Tabular = NamedSet | Table | RandomTable
Unnamed = Head | Section | Ruling | MarginNote | Example | Chart | Handout | Play
Declaration = Unnamed | Named | Amend | Broken


def name_of(item: Declaration) -> Name | None:
    return item.name if isinstance(item, Named | Amend | Broken) else None


def keyword_of(item: Declaration) -> str:
    return item.keyword if isinstance(item, Faces) else item.kind


def inputs_of(item: Declaration | None) -> tuple[Input, ...]:
    return item.inputs if isinstance(item, Table | Rule | Formula | RandomTable) else ()


@node
class File:
    source: Source
    declarations: tuple[Declaration, ...]
