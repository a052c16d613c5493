"""The steps of a rule, and the lines of an example or chart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from rules_dsl.basics.nodes import node
from rules_dsl.basics.source import Span
from rules_dsl.model.expressions import Call, Expr, Local, known
from rules_dsl.model.overrides import Override
from rules_dsl.model.types import Type

# The inputs and values in scope at a step, by the names that a chooser has for them.
Known = tuple[tuple[str, Expr], ...]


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
    With `times`, it is `pool name = n times rule(…)`, which stands in for each of its items.
    What is `known` is kept only if the called rule decides.
    """

    span: Span
    name: str
    label: str
    call: Call
    gives: bool
    stands_in: bool
    exports: tuple[str, ...]
    times: Expr | None = None
    known: Known = ()


@node
class Tie:
    """The local `name` stands for a place in the tracked list `items`, if it still `is_sure`."""

    name: str
    items: str
    is_sure: bool = True


@node
class Selection:
    """The `items` that a step takes from, less those where `condition` fails for `it`.

    With a `key`, they are ordered from its `end`. A `tie` is the step's name to its place.
    """

    items: Expr
    it: Local
    condition: Expr | None = None
    key: Expr | None = None
    end: Literal["lowest", "highest"] = "lowest"
    tie: Tie | None = None

    @property
    def exprs(self) -> list[Expr | None]:
        return [self.items, self.condition, self.key]


@node
class PickItem:
    """`pick`. One that is made `at_random` is the roll `label`."""

    span: Span
    name: str
    label: str
    among: Selection
    at_random: bool


@node
class Choose:
    """The decision `label`. With `is_some`, its options are the parts of a pool."""

    span: Span
    name: str
    label: str
    among: Selection
    usual: Expr
    is_some: bool
    known: Known


@node
class Draw:
    """Draws one item or a `number` of them. They leave a tracked `stock`, which `cuts` its ties."""

    span: Span
    name: str
    label: str
    number: Expr | None
    items: Expr
    type: Type
    stock: Local | None
    cuts: tuple[Tie, ...]


@node
class Require:
    span: Span
    condition: Expr
    message: Expr


@node
class Say:
    """A line of the story. Nothing else depends on it."""

    span: Span
    text: Expr


@node
class Arm:
    """`if`, `else if`, or `else`, which has no condition."""

    span: Span
    condition: Expr | None
    steps: tuple[Step, ...]


@node
class Branch:
    """`loosens` has the ties that only some of its arms make."""

    arms: tuple[Arm, ...]
    loosens: tuple[Tie, ...] = ()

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
    """`set target = value`, which changes the tracked `name`.

    The target is that name, or one that is tied `through` a place in it, with any place and columns
    after it. The names of `ties` follow a change of an item, and are cut by one of the whole.
    """

    span: Span
    name: str
    target: Expr
    value: Expr
    through: Tie | None = None
    ties: tuple[Tie, ...] = ()

    @property
    def is_whole(self) -> bool:
        return isinstance(self.target, Local) and not self.through


@node
class Rounds:
    """`repeat`. `until` is tested before each round."""

    span: Span
    times: Expr | None
    until: Expr | None
    steps: tuple[Step, ...]


@node
class Each:
    """`for`. Its items are a list, a set, a pool, or a range with both ends."""

    span: Span
    name: str
    among: Selection
    steps: tuple[Step, ...]


@node
class Stop:
    """`among` is the type of its `for`'s items, and None in a `repeat`."""

    span: Span
    condition: Expr | None
    among: Type | None


Step = (
    Let
    | Roll
    | Invoke
    | PickItem
    | Choose
    | Draw
    | Require
    | Say
    | Branch
    | Track
    | Change
    | Rounds
    | Each
    | Stop
)

# The steps for which there may be real dice, or a real decision.
Chance = Roll | Invoke | PickItem | Draw | Choose


class Parts(NamedTuple):
    """What a pass needs to know of a step, whatever its kind.

    It `evaluates` these itself, `sets` one new local name and `changes` a tracked one, if any.
    `blocks` are the steps inside it, which it `repeats` if it is a loop. One that `rolls` has a
    name that a caller can supply, as a decision has too.
    """

    evaluates: Sequence[Expr | None]
    sets: str = ""
    changes: str = ""
    gives: bool = False
    rolls: bool = False
    refuses: bool = False
    only_tells: bool = False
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
            evaluates, repeats = [step.times, step.call], bool(step.times)
            return Parts(evaluates, step.name, gives=step.gives, rolls=True, repeats=repeats)
        case PickItem():
            return Parts(step.among.exprs, step.name, rolls=step.at_random, refuses=True)
        case Choose():
            return Parts([*step.among.exprs, step.usual], step.name, rolls=True, refuses=True)
        case Draw():
            stock = step.stock.name if step.stock else ""
            return Parts([step.number, step.items], step.name, stock, rolls=True, refuses=True)
        case Require():
            return Parts([step.condition, step.message], refuses=True)
        case Say():
            return Parts([step.text], only_tells=True)
        case Branch():
            return Parts([a.condition for a in step.arms], blocks=[a.steps for a in step.arms])
        case Arm():
            return Parts([step.condition], blocks=[step.steps])
        case Track():
            return Parts([step.value, step.low, step.high], step.name)
        case Change():
            return Parts([step.value, None if step.is_whole else step.target], changes=step.name)
        case Rounds():
            return Parts([step.times, step.until], blocks=[step.steps], repeats=True)
        case Each():
            return Parts(step.among.exprs, step.name, blocks=[step.steps], repeats=True)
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
    """`for`, `rows` or `columns`: a name, its values, and how each is written.

    One that sweeps a figure gives its name no value. It has the `changes` for each case.
    """

    span: Span
    name: str
    type: Type
    values: tuple[Any, ...]
    labels: tuple[str, ...]
    changes: tuple[tuple[Override, ...], ...] = ()


@node
class Supplied:
    """One roll on a `rolled` line, or one decision on a `chosen` line."""

    span: Span
    name: str
    value: Expr


@node
class Aim:
    """Best play, for the most or the least of a `goal` whose locals are the rule's outputs.

    The decisions that are named in `against` work for the opposite, and those in `usual` do not.
    """

    span: Span
    end: Literal["most", "least"]
    goal: Expr
    against: tuple[str, ...] = ()
    usual: tuple[str, ...] = ()


@node
class Run:
    """A `run` with what is supplied to it. Later lines read its answer as the local `name`."""

    span: Span
    name: str
    call: Call
    rolled: tuple[Supplied, ...]
    aim: Aim | None = None

    @property
    def exprs(self) -> list[Expr]:
        aim = [self.aim.goal] if self.aim else []
        return [self.call, *(roll.value for roll in self.rolled), *aim]


@node
class Expect:
    """`expect condition`, or `expect refused`, which has none.

    `runs` are the runs above it that it can see. `guards` tells that later lines rely on it.
    """

    span: Span
    condition: Expr | None
    runs: tuple[Run, ...]
    guards: bool = False
