"""The types of the rule language, and the values that the model holds."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum

from rules_dsl.basics.nodes import term
from rules_dsl.runtime import Number


class Basic(Enum):
    WHOLE = "whole"
    NUMBER = "number"
    PERCENT = "percent"
    FLAG = "flag"
    TEXT = "text"
    CODE = "code"
    DICE = "dice"
    PERCENT_DICE = "percent dice"
    POOL = "pool"
    NONE = "none"
    NOTHING = "nothing"  # the items of `[]`
    BROKEN = "broken"  # of something with a reported mistake; never in a finished model


@term
class Quantity:
    """The type of a measure. `units` gives each unit's size in the first."""

    name: str
    units: tuple[tuple[str, Number], ...] = field(compare=False)


@term
class Named:
    """The type of a choice, ladder or bands."""

    name: str
    ordered: bool


@term
class RangeOf:
    item: Type
    open_low: bool = False
    open_high: bool = False


@term
class SetOf:
    item: Type


@term
class Maybe:
    inner: Type


@term
class Answer:
    """A row of the table, or a result of the rule, of this name."""

    name: str
    fields: dict[str, Type] = field(compare=False)


Type = Basic | Quantity | Named | RangeOf | SetOf | Maybe | Answer

WHOLE, NUMBER, PERCENT, FLAG = Basic.WHOLE, Basic.NUMBER, Basic.PERCENT, Basic.FLAG
TEXT, CODE, DICE, PERCENT_DICE = Basic.TEXT, Basic.CODE, Basic.DICE, Basic.PERCENT_DICE
POOL, NONE, NOTHING, BROKEN = Basic.POOL, Basic.NONE, Basic.NOTHING, Basic.BROKEN


@dataclass(frozen=True, order=True)
class Member:
    """A member of a named set.

    The model's other values are None, bool, str, int, Fraction, the runtime's Code, Dice and Range,
    a tuple for a set or pool, and a dict for a Answer.
    """

    rank: int
    set: str
    name: str

    def __str__(self) -> str:
        return self.name


def maybe(type: Type) -> Type:
    return type if isinstance(type, Maybe) or type in (NONE, BROKEN) else Maybe(type)


def present(type: Type) -> Type:
    """The type without its `?`."""
    return type.inner if isinstance(type, Maybe) else type


def item_of(type: Type) -> Type:
    """What a set, a range or a pool holds."""
    type = present(type)
    return type.item if isinstance(type, SetOf | RangeOf) else WHOLE


def class_in(type: Type) -> str | None:
    """The declaration whose class a value of this type needs."""
    match type:
        case Maybe(inner) | SetOf(inner) | RangeOf(inner):
            return class_in(inner)
        case Named(name) | Answer(name):
            return name
        case Basic() | Quantity():
            return None


def is_numeric(type: Type) -> bool:
    return type in (WHOLE, NUMBER, PERCENT) or isinstance(type, Quantity)


def is_ordered(type: Type) -> bool:
    return is_numeric(type) or type is CODE or (isinstance(type, Named) and type.ordered)


def spelling(type: Type) -> str:
    """The type as a rule file states it."""
    match type:
        case Basic():
            return type.value
        case RangeOf():
            return f"range of {spelling(type.item)}"
        case SetOf():
            return f"set of {spelling(type.item)}"
        case Maybe():
            return f"{spelling(type.inner)}?"
        case Quantity() | Named() | Answer():
            return type.name


_DESCRIPTIONS = {
    WHOLE: "a whole number",
    NUMBER: "a number",
    PERCENT: "a percent",
    FLAG: "yes or no",
    CODE: "a die code",
    POOL: "a pool of dice",
}


def describe(type: Type) -> str:
    """The type as part of a sentence: `a whole number`, `a member of `wind``."""
    match type:
        case Basic():
            return _DESCRIPTIONS.get(type, type.value)
        case Quantity():
            return f"an amount of {type.name.replace('_', ' ')}"
        case Named():
            return f"a {'step' if type.ordered else 'member'} of `{type.name}`"
        case Maybe():
            return f"{describe(type.inner)} or none"
        case Answer():
            return f"the full result of `{type.name}`"
        case SetOf(item=Basic.NOTHING):
            return "an empty list"
        case SetOf() | RangeOf():
            return f"a {'set' if isinstance(type, SetOf) else 'range'} of {_several(type.item)}"


def _several(type: Type) -> str:
    if isinstance(type, Maybe):
        return f"{_several(type.inner)} or none"
    first, _, rest = describe(type).removeprefix("an ").removeprefix("a ").partition(" of ")
    if isinstance(type, Basic):
        return f"{first}s" if type in (WHOLE, NUMBER, PERCENT, CODE) else describe(type)
    return f"{first}s of {rest}"
