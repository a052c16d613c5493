"""The local names that an expression can see, and the narrowing of optional values."""

from collections import ChainMap
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.model.expressions import Const, Expr, Field, Local, ValueRef, leaves_of, operands_of
from rules_dsl.model.steps import Known
from rules_dsl.model.types import NONE, Type
from rules_dsl.syntax import tree


class Tracking(NamedTuple):
    """The type of a tracked value, and the ends of the range that holds it."""

    type: Type
    low: Expr | None
    high: Expr | None


class Binding(NamedTuple):
    """A local name. It is `partial` if only some of the paths to here have set it.

    `texts` are all the texts that it can hold, if it comes from the cells of a table. `ties` are
    the tracked lists that it may stand for a place in, and a `for` takes a `copy_of` some.
    """

    expr: Expr
    span: Span
    partial: bool = False
    is_output: bool = False
    texts: frozenset[str] | None = None
    track: Tracking | None = None
    ties: tuple[str, ...] = ()
    copy_of: str = ""


class OwnRow(NamedTuple):
    """What `it` is in a cell's formula: the reader of its `cell`s, and the row's member if any."""

    cell: Callable[[tree.Name], Expr]
    columns: Collection[str]
    member: Const | None = None


@dataclass(frozen=True)
class Scope:
    names: ChainMap[str, Binding] = field(default_factory=ChainMap)
    # The paths, as `path_of` gives them, that are known not to be none.
    present: frozenset[str] = frozenset()
    read: set[str] = field(default_factory=set)
    allows_statistics: bool = False
    has_run: bool = False
    # Inside a statistic, and there after its `given`.
    rolls_dice: bool = False
    is_given: bool = False
    is_example: bool = False
    # The names that are set in a loop, to explain why they are not seen outside it.
    loop_locals: frozenset[str] = frozenset()
    # A `chance` or `average` covers every outcome, so only the lines above it narrow what it reads.
    always_present: frozenset[str] = frozenset()
    # The item of each `where` or `by` that this is inside, the innermost last.
    items: tuple[Local, ...] = ()
    # Every name that the rule takes or sets, wherever it does.
    rule_names: frozenset[str] = frozenset()
    row: OwnRow | None = None

    def narrowed(self, paths: frozenset[str]) -> "Scope":
        return replace(self, present=self.present | paths) if paths else self

    def invalidated(self, names: Iterable[str]) -> "Scope":
        """The scope without the narrowing of these tracked values, which may have changed."""
        changed = {path_of(self.names[name].expr) for name in names if name in self.names}
        kept = frozenset(path for path in self.present if path.split(".")[0] not in changed)
        return replace(self, present=kept)

    def known(self) -> Known:
        """What a chooser is told here. A roll of a called rule comes with that rule's result."""
        sure = (p for p in self.names.items() if p[1].is_output or not p[1].partial)
        return tuple(leaf for n, each in sure if "." not in n for leaf in leaves_of(n, each.expr))

    def child(self) -> "Scope":
        return replace(self, names=self.names.new_child())


def path_of(expr: Expr) -> str | None:
    """The key under which a name or a dotted path is narrowed. Other expressions have none."""
    if isinstance(expr, Field):
        if isinstance(expr.base, Const):
            return f"member {expr.base.type} {expr.base.value}.{expr.name}"
        return (base := path_of(expr.base)) and f"{base}.{expr.name}"
    if isinstance(expr, ValueRef):
        return f"value {expr.name}"
    return expr.name if isinstance(expr, Local) else None


def tie_path(name: str, items: str) -> str:
    """A path that is present for as long as the name surely stands for a place in the list."""
    return f"{items}.tie {name}"


def narrowings(condition: Expr) -> tuple[frozenset[str], frozenset[str]]:
    """The paths that are not none where the condition holds, and where it fails."""
    nothing: frozenset[str] = frozenset()
    if (sides := operands_of(condition, "is", "is not")) and NONE in (sides[0].type, sides[1].type):
        path = path_of(sides[1] if sides[0].type is NONE else sides[0])
        known = frozenset([path] if path else [])
        return (nothing, known) if operands_of(condition, "is") else (known, nothing)
    if inner := operands_of(condition, "not"):
        return narrowings(inner[0])[::-1]
    if sides := operands_of(condition, "and", "or"):
        (left_holds, left_fails), (right_holds, right_fails) = map(narrowings, sides)
        if operands_of(condition, "and"):
            return left_holds | right_holds, left_fails & (left_holds | right_fails)
        return left_holds & (left_fails | right_holds), left_fails | right_fails
    return nothing, nothing
