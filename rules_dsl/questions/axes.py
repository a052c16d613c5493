"""Reads what a sweep varies, such as `hero.hp=10..20`, into the rows or columns of a chart."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Diagnostic, RulesError, did_you_mean, listing
from rules_dsl.basics.source import Source, Span
from rules_dsl.model.inputs import meant, settable
from rules_dsl.model.ruleset import Input, NamedSet, Rule, Ruleset
from rules_dsl.model.steps import Loop
from rules_dsl.model.types import CODE, FLAG, WHOLE, Named, Record, is_numeric, strip_optional
from rules_dsl.model.writing import write
from rules_dsl.runtime import Code

# What stands between the commas that are outside brackets.
_ITEM = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|[^,])+")
_ENDS = re.compile(r"(.+?)\.\.(.+)")
_ENDS_OF_NUMBERS = re.compile(r"(.+?)(?:\.\.| to |[-–])(.+)")


class Axis:
    """`input` is what varies, and `items` has each typed value, or the two ends of a range."""

    def __init__(self, ruleset: Ruleset, rule: Rule, typed: str) -> None:
        self.ruleset, self.at = ruleset, whole_text("--over", typed)
        name, _, values = typed.partition("=")
        self.input = self._named(name.strip(), settable(rule), rule.head.name)
        self.name, self.type = self.input.name, strip_optional(self.input.type)
        items = [item.strip() for item in _ITEM.findall(values) if item.strip()]
        self.items = [self._ends(item) for item in items] or self._everything()

    def mistake(self, message: str, hint: str) -> RulesError:
        return RulesError([Diagnostic("argument", self.at, message, hint)])

    def loop(self, read: Callable[[str], Any]) -> Loop:
        """`read` gives the model's value for a typed one."""
        values: list[Any] = []
        for item in self.items:
            ends = [read(end) for end in item]
            values += self._between(*ends) if ends[1:] else ends
            self.limit(len(values))
        values, type = list(dict.fromkeys(values)), self.input.type
        return Loop(self.at, self.name, type, tuple(values), tuple(write(v, type) for v in values))

    def limit(self, cases: int) -> None:
        if cases > limits.CASES:
            message = f"this makes more than {limits.CASES:,} cases"
            raise self.mistake(message, "List the values that matter, with commas between them.")

    def _named(self, typed: str, known: Mapping[str, Input], rule: str) -> Input:
        if (name := meant(typed, known)) is None:
            offer = f"Choose from {listing(list(known), 'or', 30)}." if known else "It has none."
            raise self.mistake(
                f"`{rule}` has no input `{typed}`", did_you_mean(typed, known, offer)
            )
        return known[name]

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

    def _between(self, low: Any, high: Any) -> list[Any]:
        first, last = write(low, self.type), write(high, self.type)
        is_countable = low is not None and high is not None
        if is_countable and low > high:
            raise self.mistake("this range runs backwards", f"Write `{last}..{first}`.")
        if is_countable and isinstance(self.type, Named):
            return [*self.ruleset.get(self.type.name, NamedSet).members[low.rank : high.rank + 1]]
        if is_countable and self.type is CODE and low.pips == high.pips:
            self.limit(high.dice - low.dice + 1)
            return [Code(dice, low.pips) for dice in range(low.dice, high.dice + 1)]
        if isinstance(low, int) and isinstance(high, int):
            self.limit(high - low + 1)
            return list(range(low, high + 1))
        hint = f"List the ones that you want: `{self.name}={first},{last}`."
        raise self.mistake(f"the values from {first} to {last} cannot be counted off", hint)


def whole_text(origin: str, text: str) -> Span:
    """A place for messages about text that stands in no file."""
    source = Source(origin, " ".join(text.splitlines()))
    return Span(source, 0, len(source.text))
