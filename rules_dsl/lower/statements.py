"""The statements of a plan. `at` is the step of the rule file that one comes from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from rules_dsl.basics.nodes import node
from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import ALLOWANCE, Apply, Expr
from rules_dsl.model.ruleset import RandomTable
from rules_dsl.model.types import WHOLE, CollectionOf, Record, Type, item_of
from rules_dsl.runtime import ROUND_WORK


@node
class Declare:
    """Comes before a variable that is set in a deeper block, or more than once.

    Any other variable is set once, in the block that reads it. `varies` tells that the first value
    to be set may not show the whole type.
    """

    name: str
    type: Type
    starts_as_none: bool
    varies: bool


@node
class Assign:
    """With `is_change`, the variable has a value already."""

    at: Span
    name: str
    value: Expr
    is_change: bool = False


@node
class Roll:
    """Throws dice, or a code with the plan's die, unless the caller has supplied the roll `label`.

    `type` is that of the result: a whole, a percent, a member or a pool.
    """

    at: Span
    name: str
    label: str
    dice: Expr
    type: Type


@node
class Deal:
    """Draws one item of `stock` or a `number` of them, unless the caller has supplied `label`."""

    at: Span
    name: str
    label: str
    stock: Expr
    number: Expr | None
    type: Type


# What tells a decision from all others of a body, however that is rewritten.
Site = tuple[Span, str, str]


class Known(NamedTuple):
    """What a chooser is told of the `rule` that a statement is in. Nothing else reads it."""

    rule: str
    values: dict[str, Expr]


@node
class Choose:
    """The decision `label`. `name` gets an option, or its place, or some of the pool `options`.

    Only in the game that best play explores is it open, and then its player `sees` some values.
    There it may have joined its callers, which is `called_at` their lines.
    """

    at: Span
    name: str
    label: str
    options: Expr
    usual: Expr
    gives: Literal["option", "place", "some"]
    known: Known
    sees: tuple[Expr, ...] | None = None
    called_at: tuple[int, ...] = ()

    @cached_property
    def site(self) -> Site:
        return self.at, self.label, self.name

    @property
    def answer(self) -> Type:
        """The type in which a caller supplies it."""
        return WHOLE if isinstance(self.usual.type, Record) else self.type_of_option

    @property
    def type_of_option(self) -> Type:
        item = item_of(self.options.type)
        return CollectionOf(item, "pool") if self.gives == "some" else item


@node
class Play:
    """Calls a function that rolls, which gets the supplied rolls that start with `label` and a dot.

    The variable `name` gets its answer or, with `stands_in`, the answer's `total`. A supplied
    `label` then takes the place of the whole call. `exports` names further variables, each with
    the part of the answer that it gets. Only the run of an example has `rolled` of its own.
    With `times`, it stands in so many times, each as a round, and `name` gets the totals as a pool.
    What is `known` goes with a call that may come to a decision.
    """

    at: Span
    name: str
    label: str
    call: Apply
    stands_in: bool = False
    exports: dict[str, str] = field(default_factory=dict)
    rolled: dict[str, Expr] = field(default_factory=dict)
    times: Expr | None = None
    known: Known | None = None


@node
class RollBraces:
    """Rolls a cell to text, and leaves none as it is. Real dice for it are labelled `braces`.

    The odds put the cell as printed in its place: that of `table`, for `total`, in this column.
    """

    at: Span
    name: str
    cell: Expr
    table: RandomTable
    event: int | None = None  # which a tracing plan reports before each throw


@node
class Refuse:
    """Ends the call with this message if `when` holds, or at once if there is no `when`."""

    at: Span
    when: Expr | None
    message: Expr


@node
class Arm:
    test: Expr | None
    body: tuple[Statement, ...]


@node
class If:
    at: Span
    arms: tuple[Arm, ...]


@node
class Loop:
    """Plays its body so many `times`, or with `name` as each of `items`, or else for ever.

    Either is worked out once. What the body declares or first sets ends with each round. A round
    counts as `work` against the call's limit, besides what depends on the size of its values.
    """

    at: Span
    body: tuple[Statement, ...]
    times: Expr | None = None
    items: Expr | None = None
    name: str = ""
    work: int = ROUND_WORK


@node
class Leave:
    """Leaves the innermost loop if `when` holds, or at once if there is no `when`."""

    at: Span
    when: Expr | None


@node
class Do:
    """Evaluates an expression for its side effect: tracing, or counting work."""

    value: Expr


Action = Literal["say", "roll", "begin", "round", "turn", "end"]


@node
class Tell:
    """Calls this method of the story, if one is being told. Else its operands are not worked out.

    So no pass counts it as evaluating anything. Operands that could refuse, or count as work, are
    worked out as an `aside` of the story. The plans of the odds have no such statement.
    """

    action: Action
    operands: tuple[Expr, ...]
    is_aside: bool


@node
class Return:
    value: Expr


Statement = (
    Declare
    | Assign
    | Roll
    | Deal
    | Choose
    | Play
    | RollBraces
    | Refuse
    | If
    | Loop
    | Leave
    | Do
    | Tell
    | Return
)


def blocks_in(statement: Statement) -> list[tuple[Statement, ...]]:
    match statement:
        case If():
            return [arm.body for arm in statement.arms]
        case Loop():
            return [statement.body]
        case (
            Declare()
            | Assign()
            | Roll()
            | Deal()
            | Choose()
            | Play()
            | RollBraces()
            | Refuse()
            | Leave()
            | Do()
            | Tell()
            | Return()
        ):
            return []


def all_statements(block: Sequence[Statement]) -> Iterator[Statement]:
    for statement in block:
        yield statement
        for inner in blocks_in(statement):
            yield from all_statements(inner)


def rewritten(
    block: Sequence[Statement], change: Callable[[Statement], Iterable[Statement]]
) -> tuple[Statement, ...]:
    """With what `change` gives in the place of each statement, from the inside out."""
    found: list[Statement] = []
    for statement in block:
        if isinstance(statement, If):
            arms = (Arm(arm.test, rewritten(arm.body, change)) for arm in statement.arms)
            statement = If(statement.at, tuple(arms))
        elif isinstance(statement, Loop):
            statement = replace(statement, body=rewritten(statement.body, change))
        found += change(statement)
    return tuple(found)


def evaluated_by(statement: Statement) -> list[Expr]:
    """What the statement itself works out, without the blocks in it."""
    match statement:
        case Declare() | Tell():
            return []
        case Assign() | Do() | Return():
            return [statement.value]
        case Roll():
            return [statement.dice]
        case Deal():
            return [*filter(None, [statement.number]), statement.stock]
        case Choose():
            return [statement.options, statement.usual, *(statement.sees or ())]
        case Play():
            return [*filter(None, [statement.times]), statement.call, *statement.rolled.values()]
        case Refuse():
            return [statement.when, statement.message] if statement.when else [statement.message]
        case If():
            return [arm.test for arm in statement.arms if arm.test]
        case RollBraces():
            return [statement.cell, ALLOWANCE]
        case Loop():
            return [*filter(None, [statement.times, statement.items])]
        case Leave():
            return [statement.when] if statement.when else []


def assigned_by(statement: Statement) -> list[str]:
    """The variables that the statement itself sets."""
    match statement:
        case Assign() | Roll() | Deal() | Choose() | RollBraces():
            return [statement.name]
        case Play():
            return [statement.name, *statement.exports]
        case Declare() | Refuse() | If() | Loop() | Leave() | Do() | Tell() | Return():
            return []


def ends_early(block: Sequence[Statement]) -> bool:
    """Whether no path reaches the end of the block."""
    last = block[-1] if block else None
    if isinstance(last, If):
        return last.arms[-1].test is None and all(ends_early(arm.body) for arm in last.arms)
    return isinstance(last, Refuse | Leave) and last.when is None
