"""One descriptor for each built-in function. The checker, the printers and the editor go by it."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from rules_dsl.basics.nodes import node
from rules_dsl.model import types
from rules_dsl.model.types import NUMBER, WHOLE, Type
from rules_dsl.runtime import arithmetic, items, rolling


class Signature(NamedTuple):
    takes: tuple[Type, ...]
    gives: Type


@node
class Intrinsic:
    """The operator of an `Op` or an `Apply` that calls a built-in function.

    A Python engine calls `evaluate` by its name or, if mypy would then lose the type of a
    fraction, `for_fractions`. A JavaScript engine calls that name in camel case. `words` has a
    `{}` for each argument. One that `picks` gives one of its arguments, by their order.
    """

    evaluate: Callable[..., Any]
    words: str = ""
    can_refuse: bool = False
    picks: bool = False
    for_fractions: str = ""

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds its name, since an intrinsic is equal only to itself."""
        return _named, (next(name for name, each in BUILTINS.items() if each.function is self),)


def _named(name: str) -> Intrinsic | None:
    return BUILTINS[name].function


class Builtin(NamedTuple):
    """A name that rules can call: a call to show, what it means, and how many arguments it takes.

    With a `signature`, the checker needs nothing more. Without, it has a method for this name,
    which may also turn the call into an operator.
    """

    usage: str
    meaning: str
    fewest: int = 1
    most: int | None = 1
    function: Intrinsic | None = None
    signature: Signature | None = None


def _plain(
    usage: str, meaning: str, function: Intrinsic, takes: list[Type], gives: Type
) -> Builtin:
    return Builtin(usage, meaning, len(takes), len(takes), function, Signature(tuple(takes), gives))


# Those that some stage knows more of than their descriptor says.
MIN = Intrinsic(min, picks=True, for_fractions="_min")
MAX = Intrinsic(max, picks=True, for_fractions="_max")
CLAMP = Intrinsic(
    arithmetic._clamp, "{}, but at least {} and at most {}", True, True, "_clamp_number"
)
ABS = Intrinsic(abs, "{}, without its sign", for_fractions="_abs")
FLOOR = Intrinsic(math.floor, "{}, rounded down")
DICE = Intrinsic(rolling._dice, "{} dice of {} sides", can_refuse=True)
EXPLODE = Intrinsic(rolling._explode, "{}, exploding on {}", can_refuse=True)
COMPOUND = Intrinsic(rolling._compound, "{}, compounding on {}", can_refuse=True)
REROLL = Intrinsic(rolling._reroll, "{}, with each {} thrown again once")
DISTINCT = Intrinsic(items._distinct, "{} without repeats")

BUILTINS = {
    builtin.usage.partition("(")[0]: builtin
    for builtin in (
        Builtin("min(a, b)", "The smallest of the values.", 1, None, MIN),
        Builtin("max(a, b)", "The largest of the values.", 1, None, MAX),
        Builtin("abs(x)", "The number without its sign.", function=ABS),
        _plain("floor(x / 2)", "Rounds down to a whole number.", FLOOR, [NUMBER], WHOLE),
        _plain(
            "ceil(x / 2)",
            "Rounds up to a whole number.",
            Intrinsic(math.ceil, "{}, rounded up"),
            [NUMBER],
            WHOLE,
        ),
        _plain(
            "round(x / 2)",
            "Rounds to the nearest whole number; a half goes away from zero.",
            Intrinsic(arithmetic._round, "{}, rounded to the nearest whole"),
            [NUMBER],
            WHOLE,
        ),
        Builtin("clamp(x, 1, 6)", "The first value, held between the other two.", 3, 3, CLAMP),
        Builtin("sum(hand)", "The total of a pool's faces, or of a set of numbers."),
        Builtin(
            "count(hand, 5+)",
            "How many faces or items there are, or how many match a value or a range.",
            most=2,
        ),
        Builtin("distinct(kit)", "The items of a set or a list, each once.", function=DISTINCT),
        Builtin(
            "lowest(hand)",
            "The low end of a range, pool or set. With a count, the sum of that many worst dice.",
            most=2,
        ),
        Builtin(
            "highest(hand, 3)",
            "The top end of a range, pool or set. With a count, the sum of that many best dice.",
            most=2,
        ),
        Builtin("percent(25)", "A number as a percentage."),
        _plain("dice(3, 6)", "So many dice, with so many sides.", DICE, [WHOLE, WHOLE], types.DICE),
        Builtin(
            "explode(dice(3, 10), 9+)",
            "The same dice, each thrown again and added on its top face, or on these faces.",
            most=2,
            function=EXPLODE,
        ),
        Builtin(
            "compound(dice(3, 10))",
            "As `explode`, but each further throw adds to the die that called for it.",
            most=2,
            function=COMPOUND,
        ),
        Builtin(
            "reroll(2d6, 1..2)",
            "The same dice, each thrown once more if it first shows one of these faces.",
            2,
            2,
            REROLL,
        ),
        Builtin('text("Dive")', "A value, or a word that could be a member, as text."),
        Builtin(
            "chance(total >= 7)",
            "The exact chance that a condition holds, over the dice that were not supplied.",
        ),
        Builtin(
            "average(total)", "The exact mean of a number, over the dice that were not supplied."
        ),
    )
}


def picks(operator: object) -> bool:
    return isinstance(operator, Intrinsic) and operator.picks
