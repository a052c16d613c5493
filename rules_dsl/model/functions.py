"""One descriptor for each built-in function. The checker, the printers and the editor go by it."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from rules_dsl.basics.nodes import node
from rules_dsl.model import types
from rules_dsl.model.types import NUMBER, WHOLE, Type
from rules_dsl.runtime import arithmetic, items, picking, records, rolling


class Signature(NamedTuple):
    takes: tuple[Type, ...]
    gives: Type


@node
class Intrinsic:
    """The operator of an `Op` or an `Apply` that calls a built-in function.

    A Python engine calls `evaluate` by its name or, if mypy would then lose the type of a
    fraction, `for_fractions`. A JavaScript engine calls that name in camel case. `words` has a
    `{}` for each argument. One that `picks` gives one of its arguments, by their order, and
    one that `selects` gives nothing larger than its largest argument.
    """

    evaluate: Callable[..., Any]
    words: str = ""
    can_refuse: bool = False
    picks: bool = False
    for_fractions: str = ""
    selects: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds its name, since an intrinsic is equal only to itself."""
        return _named, (self.evaluate.__name__,)


def _named(name: str) -> Intrinsic:
    every = [*globals().values(), *(builtin.function for builtin in BUILTINS.values())]
    return next(f for f in every if isinstance(f, Intrinsic) and f.evaluate.__name__ == name)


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
DICE = Intrinsic(rolling._dice, can_refuse=True)
EXPLODE = Intrinsic(rolling._explode, "{}, exploding on {}", can_refuse=True)
COMPOUND = Intrinsic(rolling._compound, "{}, compounding on {}", can_refuse=True)
REROLL = Intrinsic(rolling._reroll, "{}, with each {} thrown again once")
DISTINCT = Intrinsic(items._distinct, "{} without repeats")
FIRST = Intrinsic(picking._first, selects=True)
LAST = Intrinsic(picking._last, selects=True)
GROUPS = Intrinsic(picking._groups, "the pattern of matching groups in {}", selects=True)
LONGEST_RUN = Intrinsic(picking._longest_run, "the length of the longest run in {}", selects=True)
WINS = Intrinsic(
    picking._wins,
    "the number of pairs that {} wins against {}, highest against highest",
    selects=True,
)
NAME = Intrinsic(records._name, "{}’s name")
# These are written as operators. The last three are for where `or else` follows.
SEVERAL = Intrinsic(rolling._several, can_refuse=True)
WITHOUT = Intrinsic(picking._without, "{} without {}", selects=True)
ITEM = Intrinsic(picking._item, can_refuse=True, selects=True)
ITEM_IF_ANY = Intrinsic(picking._item_if_any, selects=True)
BEST_IF_ANY = Intrinsic(picking._best_if_any)
WORST_IF_ANY = Intrinsic(picking._worst_if_any)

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
        Builtin("sum(hand)", "The total of the numbers in a pool, a list or a set."),
        Builtin(
            "count(hand, 5+)",
            "How many faces or items there are, or how many match a value or a range.",
            most=2,
        ),
        Builtin("distinct(kit)", "The items, each once.", function=DISTINCT),
        Builtin("first(hand, 2)", "At most so many items. Of a pool, the best.", 2, 2, FIRST),
        Builtin("last(hand, 2)", "At most so many from the end. Of a pool, the worst.", 2, 2, LAST),
        Builtin(
            "groups(hand)",
            "The sizes of the groups of equal items, as a pool. A full house is `[3, 2]`.",
            function=GROUPS,
        ),
        Builtin(
            "longest_run(hand)",
            "How many consecutive wholes or steps it holds at most.",
            function=LONGEST_RUN,
        ),
        Builtin(
            "wins(attack, defence)",
            "With both paired from the highest, how many pairs the first wins outright.",
            2,
            2,
            WINS,
        ),
        Builtin(
            "lowest(hand)",
            "The lowest item, or a range's low end. With a count, the sum of that many worst.",
            most=2,
        ),
        Builtin(
            "highest(hand, 3)",
            "The highest item, or a range's top end. With a count, the sum of that many best.",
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
        Builtin("name(hero)", "The name of a record's preset, or else of its type.", function=NAME),
        Builtin('text("Dive")', "A value, or a word that could be a member, as text."),
        Builtin(
            "chance(total >= 7)",
            "The chance that a condition holds, over the dice that were not supplied.",
        ),
        Builtin("average(total)", "The mean of a number, over the dice that were not supplied."),
        Builtin("median(total)", "The least value that half of the outcomes do not pass."),
        Builtin("deviation(total)", "The standard deviation of a number, to 12 digits."),
    )
}


def picks(operator: object) -> bool:
    return isinstance(operator, Intrinsic) and operator.picks
