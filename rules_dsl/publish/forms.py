"""The form of a rule: for each input, its kind of control, its options and its default.

The screen, the Foundry macros and the playground all ask for inputs by this model.
"""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from rules_dsl.model import types
from rules_dsl.model.ruleset import Input, NamedSet, RecordTable, Rule, Ruleset
from rules_dsl.model.types import CODE, FLAG, Named, Type, strip_optional
from rules_dsl.prose import capitalised, term
from rules_dsl.runtime import Code, in_any

_FEW_NUMBERS = 6


class Field(NamedTuple):
    """`options` are the values to pick from, which for a record are its presets.

    `parts` are the columns of a record, or the one item of a set or a list.
    """

    input: Input
    label: str
    kind: Literal["flag", "choice", "set", "list", "record", "code", "number", "text"]
    options: tuple[Any, ...] = ()
    parts: tuple["Field", ...] = ()

    @property
    def type(self) -> Type:
        return strip_optional(self.input.type)

    @property
    def is_optional(self) -> bool:
        return isinstance(self.input.type, types.Maybe)


def fields_of(rule: Rule, ruleset: Ruleset) -> list[Field]:
    return [_field(given, capitalised(term(given.name, ruleset)), ruleset) for given in rule.inputs]


def allowed(values: Iterable[Any], given: Input) -> tuple[Any, ...]:
    ranges = given.domain.ranges if given.domain else ()
    return tuple(v for v in values if not ranges or (type(v) is not tuple and in_any(v, ranges)))


def bounds(given: Input) -> tuple[float | None, float | None]:
    """The least and the most that a number may be. For a code, that is a number of dice."""

    def size(end: Any) -> float | None:
        number = end.dice if isinstance(end, Code) else end
        return None if number is None or abs(number) >= 2**53 else float(number)

    if not given.domain:
        return None, None
    lows: list[Any] = [size(part.low) for part in given.domain.ranges]
    highs: list[Any] = [size(part.high) for part in given.domain.ranges]
    return None if None in lows else min(lows), None if None in highs else max(highs)


def _field(given: Input, label: str, ruleset: Ruleset) -> Field:
    type = strip_optional(given.type)
    if isinstance(type, types.Record):
        columns = (
            _field(Input(each.name, each.type, each.domain), capitalised(each.header), ruleset)
            for each in ruleset.get(type.name, RecordTable).columns
        )
        return Field(given, label, "record", tuple(map(type.preset, type.presets)), tuple(columns))
    if isinstance(type, types.CollectionOf):
        item = _field(Input(given.name, type.item, given.domain), label, ruleset)
        is_set = isinstance(type.item, Named) and type.kind == "set"
        return Field(given, label, "set" if is_set else "list", parts=(item,))
    if options := allowed(_all_values(given, type, ruleset), given):
        return Field(given, label, "flag" if given.type is FLAG else "choice", options)
    if type is CODE:
        return Field(given, label, "code")
    return Field(given, label, "number" if types.is_numeric(type) else "text")


def _all_values(given: Input, type: Type, ruleset: Ruleset) -> Iterable[Any]:
    """Every value of the input if they are few enough to offer as options, or else none."""
    if isinstance(type, Named):
        return ruleset.get(type.name, NamedSet).members
    low, high = bounds(given) if type is types.WHOLE else (None, None)
    if low is not None and high is not None and high - low < _FEW_NUMBERS:
        return range(int(low), int(high) + 1)
    return (False, True) if type is FLAG else ()
