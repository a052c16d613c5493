"""The steps of a rule, and the lines of an example or chart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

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

    @property
    def span(self) -> Span:
        return self.arms[0].span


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


class Parts(NamedTuple):
    """What a pass needs to know of a step, whatever its kind.

    It `evaluates` these itself, and `sets` that local name, if any. With `changes`, the name has a
    value already. `blocks` are the steps inside it, which it `repeats` if it is a loop.
    """

    evaluates: Sequence[Expr | None]
    sets: str = ""
    changes: bool = False
    gives: bool = False
    rolls: bool = False
    refuses: bool = False
    stops: bool = False
    blocks: Sequence[tuple[Step, ...]] = ()
    repeats: bool = False


def parts_of(step: Step | Arm) -> Parts:
    match step:
        case Let():
            return Parts([step.value], step.name, gives=step.gives)
        case Roll():
            return Parts([step.dice], step.name, rolls=True)
        case Invoke():
            return Parts([step.call], step.name, gives=step.gives, rolls=True)
        case Require():
            return Parts([step.condition, step.message], refuses=True)
        case Branch():
            return Parts([a.condition for a in step.arms], blocks=[a.steps for a in step.arms])
        case Arm():
            return Parts([step.condition], blocks=[step.steps])
        case Track():
            return Parts([step.value, step.low, step.high], step.name)
        case Change():
            return Parts([step.value], step.name, changes=True)
        case Rounds():
            return Parts([step.times, step.until], blocks=[step.steps], repeats=True)
        case Each():
            return Parts([step.values], step.name, blocks=[step.steps], repeats=True)
        case Stop():
            return Parts([step.condition], stops=True)


def all_parts(steps: Sequence[Step]) -> Iterator[tuple[Step, Parts]]:
    """The steps and those in their branches and loops, in the order of the page."""
    pending = list(reversed(steps))
    while pending:
        parts = parts_of(step := pending.pop())
        yield step, parts
        for block in reversed(parts.blocks):
            pending += reversed(block)


def all_steps(steps: Sequence[Step]) -> Iterator[Step]:
    return (step for step, _ in all_parts(steps))


def repeated_parts(steps: Sequence[Step]) -> Iterator[Parts]:
    """The parts of each loop, and of each step inside one."""
    for step in steps:
        if (parts := parts_of(step)).repeats:
            yield from (inner for _, inner in all_parts([step]))
        else:
            yield from repeated_parts([inner for block in parts.blocks for inner in block])


def expressions_of(step: Step | Arm) -> list[Expr]:
    """What the step itself evaluates, without the steps inside it."""
    return [expr for expr in parts_of(step).evaluates if expr]


def expressions_in(steps: Sequence[Step]) -> list[Expr]:
    return [expr for _, parts in all_parts(steps) for expr in parts.evaluates if expr]


def always_refuses(step: Step) -> bool:
    """Whether this is `require no`, spelled out or through a `value`."""
    const = known(step.condition) if isinstance(step, Require) else None
    return const is not None and not const.value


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
