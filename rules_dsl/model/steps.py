"""The steps of a rule, and the lines of an example or chart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from rules_dsl.basics.nodes import node
from rules_dsl.basics.source import Span
from rules_dsl.model.expressions import Call, Expr, known
from rules_dsl.model.types import Type


@node
class Let:
    """`name = value`, or `give name = value`."""

    span: Span
    name: str
    value: Expr
    gives: bool


@node
class Roll:
    """`roll name = dice` for dice or a code, or `pool name = dice`. `rolled` calls it `label`.

    A label is the name as written. Where two loops use one name, a `name` ends in underscores.
    """

    span: Span
    name: str
    label: str
    dice: Expr
    is_pool: bool


@node
class Invoke:
    """A step whose right side is a rule that rolls, or any rule after `roll`.

    With `stands_in`, the step is `roll name = rule(…)` and `name` is the rule's `total`; otherwise
    `name` is its whole result. Each roll in `exports` is also set, as the local `name.roll`.
    """

    span: Span
    name: str
    label: str
    call: Call
    gives: bool
    stands_in: bool
    exports: tuple[str, ...]


@node
class Require:
    span: Span
    condition: Expr
    message: Expr


@node
class Arm:
    """`if`, `else if`, or `else`, which has no condition."""

    span: Span
    condition: Expr | None
    steps: tuple[Step, ...]


@node
class Branch:
    arms: tuple[Arm, ...]


@node
class Track:
    """Starts a value that may change. It is held between `low` and `high`, if it has them."""

    span: Span
    name: str
    value: Expr
    type: Type
    low: Expr | None
    high: Expr | None


@node
class Change:
    """`set name = value`."""

    span: Span
    name: str
    value: Expr


@node
class Rounds:
    """`repeat`. `until` is tested before each round."""

    span: Span
    times: Expr | None
    until: Expr | None
    steps: tuple[Step, ...]


@node
class Each:
    """`for`. `values` is a list, a set, a pool, or a range with both ends."""

    span: Span
    name: str
    values: Expr
    steps: tuple[Step, ...]


@node
class Stop:
    span: Span
    condition: Expr | None


Step = Let | Roll | Invoke | Require | Branch | Track | Change | Rounds | Each | Stop


def all_steps(steps: Sequence[Step]) -> Iterator[Step]:
    """The steps and those in their branches and loops, in the order of the page."""
    pending = list(reversed(steps))
    while pending:
        yield (step := pending.pop())
        match step:
            case Branch():
                pending += reversed([inner for arm in step.arms for inner in arm.steps])
            case Rounds() | Each():
                pending += reversed(step.steps)
            case Let() | Roll() | Invoke() | Require() | Track() | Change() | Stop():
                pass


def always_refuses(step: Step) -> bool:
    """Whether this is `require no`, spelled out or through a `value`."""
    const = known(step.condition) if isinstance(step, Require) else None
    return const is not None and not const.value


def expressions_of(step: Step) -> list[Expr]:
    """What the step itself evaluates, without the steps inside it."""
    match step:
        case Let() | Change():
            return [step.value]
        case Roll():
            return [step.dice]
        case Invoke():
            return [step.call]
        case Require():
            return [step.condition, step.message]
        case Branch():
            return [arm.condition for arm in step.arms if arm.condition]
        case Track():
            return [step.value, *filter(None, [step.low, step.high])]
        case Rounds():
            return [*filter(None, [step.times, step.until])]
        case Each():
            return [step.values]
        case Stop():
            return [step.condition] if step.condition else []


@node
class Loop:
    """`for`, `rows` or `columns`: a name, its values, and how each is written."""

    span: Span
    name: str
    type: Type
    values: tuple[Any, ...]
    labels: tuple[str, ...]


@node
class Supplied:
    """One roll on a `rolled` line."""

    span: Span
    name: str
    value: Expr


@node
class Run:
    """A `run` with its `rolled` lines. Later lines read its answer as the local `name`."""

    span: Span
    name: str
    call: Call
    rolled: tuple[Supplied, ...]


@node
class Expect:
    """`expect condition`, or `expect refused`, which has none.

    `runs` are the runs above it that it can see. `guards` tells that later lines rely on it.
    """

    span: Span
    condition: Expr | None
    runs: tuple[Run, ...]
    guards: bool = False
