"""The steps of an odds calculation. Unlike a plan's statements, they set each variable once.

Each knows the variables that it `reads` from outside itself and those that it `sets`.
"""

from __future__ import annotations

from collections.abc import Sequence

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import Expr
from rules_dsl.lower.statements import Play, Roll

# A called rule sees an input of its caller under this prefix.
OUTER = "caller's "


def supply_of(roll: str) -> str:
    """The variable that holds the real dice for this roll, as a tuple of throws."""
    return f"supplied {roll}"


class Let:
    __slots__ = ("at", "name", "reads", "sets", "value")
    has_draw = has_guard = False

    def __init__(self, at: Span, name: str, value: Expr) -> None:
        self.at, self.name, self.value = at, name, value
        self.reads, self.sets = value.reads, (name,)


class Guard:
    """Refuses the call with this message if `when` holds."""

    __slots__ = ("at", "message", "reads", "when")
    has_draw, has_guard = False, True
    sets: tuple[str, ...] = ()

    def __init__(self, at: Span, when: Expr, message: Expr) -> None:
        self.at, self.when, self.message = at, when, message
        self.reads = when.reads + message.reads


class Draw:
    """Sets several variables at once, each to an expression of the pool or of the called rule.

    `operands` are the dice or the arguments. `supply` has the real dice by the name of their roll
    in the called rule, and under the empty name those of this step itself.
    """

    __slots__ = ("asked", "at", "operands", "source", "supply")
    has_draw, has_guard = True, False

    def __init__(
        self,
        source: Roll | Play,
        operands: Sequence[Expr],
        supply: dict[str, Expr],
        asked: dict[str, Expr],
    ) -> None:
        self.at, self.source, self.operands = source.at, source, operands
        self.supply, self.asked = supply, asked

    @property
    def sets(self) -> tuple[str, ...]:
        return tuple(self.asked)

    @property
    def reads(self) -> tuple[str, ...]:
        own = [name for expr in (*self.operands, *self.supply.values()) for name in expr.reads]
        asked = [name for expr in self.asked.values() for name in expr.reads]
        if isinstance(self.source, Roll):
            return (*own, *[name for name in asked if name != self.source.name])
        return (*own, *[name.removeprefix(OUTER) for name in asked if name.startswith(OUTER)])


class Fork:
    """Takes the first arm whose test holds. The last has none."""

    __slots__ = ("arms", "at", "has_draw", "has_guard", "reads", "sets")

    def __init__(self, at: Span, arms: Sequence[tuple[Expr | None, Sequence[Move]]]) -> None:
        self.at, self.arms = at, arms
        inner = [move for _, moves in arms for move in moves]
        sets = dict.fromkeys([name for move in inner for name in move.sets])
        reads = [name for test, _ in arms if test for name in test.reads]
        reads += [name for move in inner for name in move.reads if name not in sets]
        self.reads: tuple[str, ...] = tuple(dict.fromkeys(reads))
        self.sets: tuple[str, ...] = tuple(sets)
        self.has_draw: bool = any(move.has_draw for move in inner)
        self.has_guard: bool = any(move.has_guard for move in inner)


Move = Let | Guard | Draw | Fork
