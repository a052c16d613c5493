"""A rule file as written. Every node knows its place; no name has been looked up yet."""

from __future__ import annotations

from typing import Literal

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
    """Quoted text or a note: plain stretches and the expressions inserted between them."""

    span: Span
    parts: tuple[str | Expr, ...]

    @property
    def plain(self) -> str | None:
        """The text itself, if nothing is inserted in it."""
        words = [part for part in self.parts if isinstance(part, str)]
        return "".join(words) if len(words) == len(self.parts) else None


@node
class Operation:
    """An operator and its operands. `if`, `(`, `[` and `open` (as in `5+`) are operators too."""

    span: Span
    operator: str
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


Expr = Atom | Name | MemberName | Text | Operation | Dot | Call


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
        case _:
            return ()


@node
class TypeName:
    """A type's name, or an expression for the values that are allowed."""

    span: Span
    base: Expr
    is_set: bool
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
    span: Span
    text: str
    name: str
    type: TypeName | None


Row = tuple[Cell, ...]


@node
class PipeTable:
    headers: tuple[Header, ...]
    rows: tuple[Row, ...]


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
class Arm:
    span: Span
    condition: Expr | None
    steps: tuple[Step, ...]


@node
class Branch:
    arms: tuple[Arm, ...]


Step = Assign | Require | Branch


@node
class Repeat:
    span: Span
    keyword: Literal["for", "rows", "columns"]
    name: Name
    values: Expr


@node
class Rolled:
    span: Span
    rolls: tuple[tuple[Name, Expr], ...]


@node
class Directive:
    span: Span
    keyword: Literal["run", "expect", "show"]
    value: Expr


ScenarioLine = Repeat | Rolled | Directive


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
class Declaration:
    """Any declaration. `kind` is its keyword, and decides which of the parts it can have.

    Two kinds have no keyword: `note` is a note at the margin, and `broken` stands for a
    declaration with a syntax error, so that its name is not also reported as unknown.
    """

    kind: str
    span: Span
    extent: Span
    name: Name | None = None
    title: Text | None = None
    hidden: bool = False
    replaces: bool = False
    inputs: tuple[Input, ...] = ()
    type: TypeName | None = None
    value: Expr | None = None
    units: tuple[Unit, ...] = ()
    table: PipeTable | None = None
    steps: tuple[Step, ...] = ()
    lines: tuple[ScenarioLine, ...] = ()
    settings: tuple[Setting, ...] = ()
    notes: tuple[Text, ...] = ()
    inherited: bool = False


@node
class File:
    source: Source
    declarations: tuple[Declaration, ...]
