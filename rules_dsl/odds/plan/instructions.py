"""The instructions of an odds calculation, in SSA form: each variable is set once.

Each knows the variables that it `reads` from outside itself and those that it `sets`. One that
`has_draw` ends a stage, and no instruction may pass one that `is_fence`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import ALLOWANCE, Expr
from rules_dsl.lower.statements import Choose, Deal, Play, Roll, RollBraces

# A called rule sees an input of its caller under this prefix.
OUTER = "caller's "


def supply_of(roll: str) -> str:
    """The variable that holds the real dice for this roll, as a tuple of throws."""
    return f"supplied {roll}"


# A loop whose count is a cursor carries a variable that starts with this. Each round finds its item
# there, and what it reads for that.
TURN = "the turn"


# Setting a variable that starts with this adds to the aim of best play.
GAIN = "the aim's gain"


def written_name(variable: str) -> str:
    """The author's name for an SSA variable: `wounds` for `wounds #3`."""
    return variable.partition(" #")[0].rstrip("_")


class Let:
    __slots__ = ("at", "name", "reads", "sets", "value")
    has_draw = has_guard = is_fence = False

    def __init__(self, at: Span, name: str, value: Expr) -> None:
        self.at, self.name, self.value = at, name, value
        self.reads, self.sets = value.reads, (name,)


class Guard:
    """Refuses the call with this message if `when` holds."""

    __slots__ = ("at", "message", "reads", "when")
    has_draw, has_guard, is_fence = False, True, False
    sets: tuple[str, ...] = ()

    def __init__(self, at: Span, when: Expr, message: Expr) -> None:
        self.at, self.when, self.message = at, when, message
        self.reads = when.reads + message.reads


class Race(NamedTuple):
    """Compares two numbers that come from different loops, and so may both have no bound.

    It draws -1, 0 or 1 for the first of them being lower, the same or higher.
    """

    at: Span


class Dealing(NamedTuple):
    """Deals what is asked of undealt pools, given what its operand says is known of them.

    The variable `learns` then gets all that is known.
    """

    at: Span
    learns: str = ""


@dataclass(frozen=True)
class Handful:
    """The value of a pool of dice that is not dealt yet. No two that are live have one name."""

    name: str
    dice: Any


class Draw:
    """Sets several variables at once: to a roll, to READs, or to expressions of the called rule.

    `operands` are the dice or the arguments. `supply` has the real dice by the name of their roll
    in the called rule, and under the empty name those of this step itself.
    """

    __slots__ = ("asked", "at", "is_fence", "operands", "reads", "source", "supply")
    has_draw, has_guard = True, False

    def __init__(
        self,
        source: Roll | Deal | Choose | Play | RollBraces | Race | Dealing,
        operands: Sequence[Expr],
        supply: dict[str, Expr],
        asked: dict[str, Expr],
    ) -> None:
        self.at, self.source, self.operands = source.at, source, operands
        self.supply, self.asked = supply, asked
        # A call that plays rounds may never end, and then what follows it cannot refuse.
        self.is_fence = isinstance(source, Play) and ALLOWANCE in source.call.operands
        if isinstance(source, Choose):  # a player has seen each roll above it, and none below
            self.is_fence = source.sees is not None
        own = [name for expr in (*operands, *supply.values()) for name in expr.reads]
        inner = [name for expr in asked.values() for name in expr.reads]
        if isinstance(source, Dealing):
            own += inner
        else:
            own += [name.removeprefix(OUTER) for name in inner if name.startswith(OUTER)]
        self.reads = tuple(own)

    @property
    def sets(self) -> tuple[str, ...]:
        return tuple(self.asked)


class Fork:
    """Takes the first arm whose test holds. The last has none."""

    __slots__ = ("arms", "at", "has_draw", "has_guard", "is_fence", "reads", "sets")

    def __init__(self, at: Span, arms: Sequence[tuple[Expr | None, Sequence[Instruction]]]) -> None:
        self.at, self.arms = at, arms
        inner = [instr for _, instructions in arms for instr in instructions]
        sets = dict.fromkeys([name for instr in inner for name in instr.sets])
        reads = [name for test, _ in arms if test for name in test.reads]
        reads += [name for instr in inner for name in instr.reads if name not in sets]
        self.reads: tuple[str, ...] = tuple(dict.fromkeys(reads))
        self.sets: tuple[str, ...] = tuple(sets)
        self.has_draw: bool = any(instr.has_draw for instr in inner)
        self.has_guard: bool = any(instr.has_guard for instr in inner)
        self.is_fence: bool = any(instr.is_fence for instr in inner)


class Reward:
    """Adds the variable `amount` to the tally that the loop around it gives as `tally`."""

    __slots__ = ("amount", "at", "reads", "tally")
    has_draw = has_guard = is_fence = False
    sets: tuple[str, ...] = ()

    def __init__(self, at: Span, tally: str, amount: str) -> None:
        self.at, self.tally, self.amount, self.reads = at, tally, amount, (amount,)


class Jump:
    """Ends a round. `arguments` has the variable that each block parameter is set from."""

    __slots__ = ("arguments", "at", "leaves", "reads")
    has_draw, has_guard, is_fence = True, False, True
    sets: tuple[str, ...] = ()

    def __init__(self, at: Span, leaves: bool, arguments: dict[str, str]) -> None:
        self.at, self.leaves, self.arguments = at, leaves, arguments
        self.reads = tuple(arguments.values())


class Repeat:
    """A loop, whose `body` ends in a Jump on every path.

    `carried` has the variables that a round starts with, each with the one that it has at first.
    `results` are set when it ends, each from a carried one if it has been played so many `times`.
    `tallies` are set to all that they have gained. It `is_bounded` if it must end. `work` is
    what an engine counts for a round.
    """

    has_draw, has_guard, is_fence = True, False, True

    def __init__(
        self,
        at: Span,
        times: str | None,
        is_bounded: bool,
        carried: dict[str, str],
        body: Sequence[Instruction],
        results: dict[str, str],
        tallies: Sequence[str],
        work: int,
    ) -> None:
        self.work = work
        self.at, self.times, self.is_bounded, self.body = at, times, is_bounded, body
        self.carried, self.results, self.tallies = carried, results, tuple(tallies)
        reads = [*carried.values(), *filter(None, [times]), *self.outer_reads()]
        self.reads: tuple[str, ...] = tuple(dict.fromkeys(reads))
        self.sets: tuple[str, ...] = (*results, *tallies)

    def outer_reads(self) -> list[str]:
        """The variables that the body reads and never sets."""
        own = {*self.carried, *(name for instr in self.body for name in instr.sets)}
        return list({name: None for instr in self.body for name in instr.reads if name not in own})

    def playing(self, body: Sequence[Instruction]) -> Repeat:
        return Repeat(
            self.at,
            self.times,
            self.is_bounded,
            self.carried,
            body,
            self.results,
            self.tallies,
            self.work,
        )


Instruction = Let | Guard | Draw | Fork | Reward | Jump | Repeat


def all_instructions(instructions: Sequence[Instruction]) -> list[Instruction]:
    """The instructions and those inside them, in the order of the source."""
    every: list[Instruction] = []
    for instr in instructions:
        every.append(instr)
        if isinstance(instr, Fork):
            every += all_instructions([inner for _, arm in instr.arms for inner in arm])
        elif isinstance(instr, Repeat):
            every += all_instructions(instr.body)
    return every


def evaluated_in(instr: Instruction) -> list[Expr]:
    """The expressions that decide the instruction's outcome. A refusal's message does not."""
    match instr:
        case Let():
            return [instr.value]
        case Guard():
            return [instr.when]
        case Draw():
            asked = instr.asked.values() if isinstance(instr.source, Dealing) else ()
            return [*instr.operands, *instr.supply.values(), *asked]
        case Fork():
            return [test for test, _ in instr.arms if test]
        case Reward() | Jump() | Repeat():
            return []
