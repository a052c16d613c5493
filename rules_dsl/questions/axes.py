"""Reads what a sweep varies, such as `hero.hp=10..20`, into the rows or columns of a chart."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import combinations
from typing import Any

from rules_dsl.basics.diagnostics import Diagnostic, RulesError, did_you_mean, listing, nearest
from rules_dsl.basics.source import whole_text
from rules_dsl.model.inputs import meant, settable, split_outside_brackets
from rules_dsl.model.overrides import Figure, Override
from rules_dsl.model.ruleset import Input, NamedSet, RecordTable, Rule, Ruleset
from rules_dsl.model.steps import Loop
from rules_dsl.model.types import (
    CODE,
    FLAG,
    WHOLE,
    Named,
    Quantity,
    Record,
    Unit,
    is_numeric,
    is_set_or_list,
    item_of,
    strip_optional,
)
from rules_dsl.model.variants import Variants
from rules_dsl.model.writing import write, write_in
from rules_dsl.runtime import Code, in_any, simplest

# What stands between the commas that are outside brackets.
_ITEM = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|[^,])+")
_ENDS = re.compile(r"(.+?)\.\.(.+)")
_ENDS_OF_NUMBERS = re.compile(r"(.+?)(?:\.\.| to |[-–])(.+)")

_NUMBER = re.compile(r"[-+−]?[\d./]+")


class Axis:
    """`input` is what varies, or stands for the `figure` that does.

    `items` has each typed value or the two ends of a range, and is empty for every selection.
    """

    def __init__(self, ruleset: Ruleset, variants: Variants, rule: Rule, typed: str) -> None:
        self.ruleset, self.variants, self.at = ruleset, variants, whole_text("--over", typed)
        varied, values = varied_by(variants, rule, typed), split_outside_brackets(self.at.text)[2]
        self.figure = varied if isinstance(varied, Figure) else None
        self.input = Input(varied.name, varied.type) if isinstance(varied, Figure) else varied
        self.name, self.type = self.input.name, strip_optional(self.input.type)
        items = [item.strip() for item in _ITEM.findall(values) if item.strip()]
        self.items = [self._ends(item) for item in items] or self._everything()

    def mistake(self, message: str, hint: str) -> RulesError:
        return RulesError([Diagnostic("argument", self.at, message, hint)])

    def loop(self, read: Callable[[str], Any], most: int) -> Loop:
        """`read` gives the model's value for a typed one of an input."""
        values, type = [] if self.items else self._selections(most), self.input.type
        for item in self.items:
            ends = list(map(self._of_figure if self.figure else read, item))
            values += self._between(ends[0], ends[1], most) if ends[1:] else ends
            self.limit(len(values), most)
        values = list(dict.fromkeys(values))
        labels = tuple([self._label(value) for value in values])
        changes = tuple((Override(f, v, "--over"),) for f in [self.figure] if f for v in values)
        return Loop(self.at, self.name, type, tuple(values), labels, changes)

    def limit(self, cases: int, most: int) -> None:
        if cases > most:
            count = f"{cases:,}" if cases < 10**30 else "over 10^30"
            message = f"this makes more than {most:,} cases: {count} in all"
            raise self.mistake(message, "List the values that matter, with commas between them.")

    def _label(self, value: Any) -> str:
        if self._unit and value is not None:
            return write_in(value, self._unit)
        return write(value, self.input.type)

    @cached_property
    def _unit(self) -> Unit | None:
        """The unit that the values of a figure were typed in."""
        units = self.type.units if self.figure and isinstance(self.type, Quantity) else ()
        typed = _NUMBER.sub("", self.items[-1][-1]).strip() if units else ""
        return next(((f" {unit}", size) for unit, size in units[1:] if unit == typed), None)

    def _of_figure(self, typed: str) -> Any:
        assert self.figure
        if self._unit and _NUMBER.fullmatch(typed):
            typed += self._unit[0]  # a unit at the end covers them all
        return self.variants.change(self.figure, typed, "--over", of_its_type=True).value

    def _choices(self) -> list[Any]:
        """What a set or a list of members or presets can hold."""
        item, domain = item_of(self.type), self.input.domain
        if isinstance(item, Record):
            record = self.ruleset.get(item.name, RecordTable).type
            return list(map(record.preset, record.presets))
        members = self.ruleset.get(item.name, NamedSet).members if isinstance(item, Named) else ()
        return [member for member in members if not domain or in_any(member, domain.ranges)]

    def _selections(self, most: int) -> list[Any]:
        """The fewest items first."""
        choices = self._choices()
        self.limit(2 ** len(choices), most)
        sizes = range(len(choices) + 1)
        return [selection for size in sizes for selection in combinations(choices, size)]

    def _ends(self, item: str) -> tuple[str, ...]:
        ends = None
        if is_numeric(self.type):
            ends = _ENDS.fullmatch(item) or _ENDS_OF_NUMBERS.fullmatch(item)
        elif self.type is CODE or isinstance(self.type, Named):
            ends = _ENDS.fullmatch(item)
        return (ends[1].strip(), ends[2].strip()) if ends else (item,)

    def _everything(self) -> list[tuple[str, ...]]:
        """All the values of an input that is named without any, where they can be listed."""
        type, domain = self.type, self.input.domain
        if is_set_or_list(type) and not self.figure and self._choices():
            return []
        if domain and (type is WHOLE or isinstance(type, Named)):
            if all(part.low is not None and part.high is not None for part in domain.ranges):
                return [(str(part.low), str(part.high)) for part in domain.ranges]
        elif isinstance(type, Named):
            return [(member.name,) for member in self.ruleset.get(type.name, NamedSet).members]
        elif isinstance(type, Record) and type.presets:
            return [(preset,) for preset in type.presets]
        elif type is FLAG:
            return [("no",), ("yes",)]
        example = "2D..6D" if type is CODE else "1..10" if is_numeric(type) else "…,…"
        hint = f"Add a range, or values with commas between them: `{self.name}={example}`."
        raise self.mistake(f"this does not say which values `{self.name}` takes", hint)

    def _between(self, low: Any, high: Any, most: int) -> list[Any]:
        first, last = self._label(low), self._label(high)
        is_countable = low is not None and high is not None
        if is_countable and low > high:
            raise self.mistake("this range runs backwards", f"Write `{last}..{first}`.")
        if is_countable and isinstance(self.type, Named):
            return [*self.ruleset.get(self.type.name, NamedSet).members[low.rank : high.rank + 1]]
        if is_countable and self.type is CODE and low.pips == high.pips:
            self.limit(high.dice - low.dice + 1, most)
            return [Code(dice, low.pips) for dice in range(low.dice, high.dice + 1)]
        size = self._unit[1] if self._unit else 1
        if isinstance(low, int) and isinstance(high, int) and not (high - low) % size:
            self.limit(steps := (high - low) // size + 1, most)
            return [simplest(low + step * size) for step in range(steps)]
        hint = f"List the ones that you want: `{self.name}={first},{last}`."
        raise self.mistake(f"the values from {first} to {last} cannot be counted off", hint)


def varied_by(variants: Variants, rule: Rule, typed: str) -> Input | Figure:
    """What an `--over` names. An input comes first."""
    at, known = whole_text("--over", typed), settable(rule)
    name = at.part(0, len(split_outside_brackets(at.text)[0]))
    if (found := meant(typed := name.text.strip(), known)) is not None:
        return known[found]
    try:
        return variants.figure(name)
    except RulesError as error:
        (mistake, *_), near = error.diagnostics, nearest(typed, known)
        if not near and (mistake.fixes or mistake.span != name):
            raise
    offer = f"Choose from {listing(list(known), 'or', 30)}" if known else "It has none"
    hint = did_you_mean(typed, known, f"{offer}. Or name a figure of the game.")
    raise RulesError(
        [Diagnostic("argument", at, f"`{rule.head.name}` has no input `{typed}`", hint)]
    )
