"""The types of the rule language, and the values that the model holds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal, TypeGuard

from rules_dsl.basics.nodes import term
from rules_dsl.runtime import Number, record_words


class Basic(Enum):
    WHOLE = "whole"
    NUMBER = "number"
    PERCENT = "percent"
    FLAG = "flag"
    TEXT = "text"
    ROLLED_TEXT = "rolled text"  # from the braces of a random table, which no rule may test
    BRACES = "braces"  # such a cell before it is rolled
    CODE = "code"
    DICE = "dice"
    PERCENT_DICE = "percent dice"
    NONE = "none"
    NOTHING = "nothing"  # the items of `[]`
    BROKEN = "broken"  # of something with a reported mistake; never in a finished model


Unit = tuple[str, Number]  # its name, and its size in the measure's first unit


@term
class Quantity:
    """The type of a measure. `units` gives each unit's size in the first."""

    name: str
    units: tuple[Unit, ...] = field(compare=False)


@term
class Named:
    """The type of a choice, ladder or bands, or of a die or a deck with members of its own."""

    name: str
    ordered: bool


@term
class RangeOf:
    """Only the `otherwise` step of bands `has_gaps`, where it holds several ranges."""

    item: Type
    open_low: bool = False
    open_high: bool = False
    has_gaps: bool = False


@term
class CollectionOf:
    """A list keeps order and repeats, and a pool only repeats. A set of members has neither."""

    item: Type
    kind: Literal["set", "list", "pool"] = "set"


@term
class Maybe:
    inner: Type


@term
class Answer:
    """A row of the table, or a result of the rule, of this name."""

    name: str
    fields: dict[str, Type] = field(compare=False)


@term
class Record:
    """`fields` and `headers` go by column, and `presets` has the cells of each preset."""

    name: str
    fields: dict[str, Type] = field(compare=False)
    headers: dict[str, str] = field(compare=False)
    presets: dict[str, tuple[Any, ...]] = field(compare=False)

    def preset(self, name: str) -> StatBlock:
        return StatBlock(self, name, self.presets[name])


Type = Basic | Quantity | Named | RangeOf | CollectionOf | Maybe | Answer | Record

WHOLE, NUMBER, PERCENT, FLAG = Basic.WHOLE, Basic.NUMBER, Basic.PERCENT, Basic.FLAG
TEXT, CODE, DICE, PERCENT_DICE = Basic.TEXT, Basic.CODE, Basic.DICE, Basic.PERCENT_DICE
ROLLED_TEXT, BRACES = Basic.ROLLED_TEXT, Basic.BRACES
NONE, NOTHING, BROKEN = Basic.NONE, Basic.NOTHING, Basic.BROKEN
POOL = CollectionOf(WHOLE, "pool")


@dataclass(frozen=True, order=True)
class Member:
    """A member of a named set.

    The model's other values are None, bool, str, int, Fraction, the runtime's Code, Dice and Range,
    a tuple for a set, list or pool, a StatBlock for a Record, and a dict for an Answer.
    """

    rank: int
    set: str
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class StatBlock:
    """A value of a record: the name of its preset if it has one, and a cell for each column."""

    type: Record
    preset: str | None
    cells: tuple[Any, ...]

    @property
    def by_column(self) -> dict[str, Any]:
        return dict(zip(self.type.fields, self.cells, strict=True))

    @property
    def changes(self) -> dict[str, Any]:
        """The cells that are not its preset's."""
        usual = self.type.preset(self.preset).by_column if self.preset else {}
        return {n: cell for n, cell in self.by_column.items() if n not in usual or cell != usual[n]}

    def __str__(self) -> str:
        record = self.type
        columns = [(n, record.headers[n], unit_of(type)) for n, type in record.fields.items()]
        usual = record.presets.get(self.preset or "")
        return record_words(self.preset or record.name, columns, self.cells, usual)


def unit_of(type: Type) -> str:
    """What follows a number of this type: `%`, ` m`, or nothing."""
    match type:
        case Maybe(inner) | RangeOf(inner) | CollectionOf(inner):
            return unit_of(inner)
        case Quantity():
            unit = type.units[0][0]
            return unit if unit == "°" else f" {unit}"
        case Basic() | Named() | Answer() | Record():
            return "%" if type is PERCENT else ""


def is_list(type: Type | None) -> bool:
    type = type.inner if isinstance(type, Maybe) else type
    return isinstance(type, CollectionOf) and type.kind == "list"


def is_pool(type: Type | None) -> bool:
    type = type.inner if isinstance(type, Maybe) else type
    return isinstance(type, CollectionOf) and type.kind == "pool"


def is_set_or_list(type: Type) -> TypeGuard[CollectionOf]:
    """Whether it is a kind of collection that `[…]` makes."""
    return isinstance(type, CollectionOf) and type.kind != "pool"


def fits_a_pool(item: Type) -> bool:
    return item in (WHOLE, NOTHING) or isinstance(item, Named)


def in_pool_order(items: Iterable[Any], item: Type) -> tuple[Any, ...]:
    """The model's values from the highest, or the members of a choice in their declared order."""
    return tuple(sorted(items, reverse=is_ordered(item)))


def item_or_self(type: Type) -> Type:
    return type.item if isinstance(type, CollectionOf) else type


def holds_rolled_text(type: Type) -> bool:
    match type:
        case Maybe(inner) | CollectionOf(inner) | RangeOf(inner):
            return holds_rolled_text(inner)
        case Answer():
            return any(map(holds_rolled_text, type.fields.values()))
        case Basic() | Quantity() | Named() | Record():
            return type is ROLLED_TEXT


def maybe(type: Type) -> Type:
    return type if isinstance(type, Maybe) or type in (NONE, BROKEN) else Maybe(type)


def strip_optional(type: Type) -> Type:
    """The type without its `?`."""
    return type.inner if isinstance(type, Maybe) else type


def item_of(type: Type) -> Type:
    """What a collection or a range holds."""
    type = strip_optional(type)
    return type.item if isinstance(type, CollectionOf | RangeOf) else WHOLE


def class_in(type: Type) -> str | None:
    """The declaration whose class a value of this type needs."""
    match type:
        case Maybe(inner) | CollectionOf(inner) | RangeOf(inner):
            return class_in(inner)
        case Named(name) | Answer(name) | Record(name):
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
            return "text" if type in (ROLLED_TEXT, BRACES) else type.value
        case RangeOf():
            return f"range of {spelling(type.item)}"
        case CollectionOf():
            return "pool" if type == POOL else f"{type.kind} of {spelling(type.item)}"
        case Maybe():
            return f"{spelling(type.inner)}?"
        case Quantity() | Named() | Answer() | Record():
            return type.name


_DESCRIPTIONS = {
    WHOLE: "a whole number",
    NUMBER: "a number",
    PERCENT: "a percent",
    FLAG: "yes or no",
    CODE: "a die code",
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
        case Record():
            return f"a record of `{type.name}`"
        case CollectionOf(item=Basic.NOTHING):
            return "an empty list"
        case CollectionOf():
            return f"a {type.kind} of {_several(type.item)}"
        case RangeOf():
            return f"a range of {_several(type.item)}"


def _several(type: Type) -> str:
    if isinstance(type, Maybe):
        return f"{_several(type.inner)} or none"
    first, _, rest = describe(type).removeprefix("an ").removeprefix("a ").partition(" of ")
    if isinstance(type, Basic):
        return f"{first}s" if type in (WHOLE, NUMBER, PERCENT, CODE) else describe(type)
    return f"{first}s of {rest}"
