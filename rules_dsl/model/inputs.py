"""Inputs as a person types them: names in any spelling, and a record column by column."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from unicodedata import normalize

from rules_dsl.model.ruleset import Callee, Input, inputs_of
from rules_dsl.model.types import Record, StatBlock, strip_optional
from rules_dsl.model.writing import write

_EQUALS, _QUOTED = re.compile("="), re.compile(r'"[^"]*"')


def meant(typed: str, names: Iterable[str]) -> str | None:
    """The name as declared, whatever its letter case, with hyphens or spaces for underscores."""

    def key(name: str) -> str:
        return normalize("NFKC", name).casefold().strip().replace("-", "_").replace(" ", "_")

    names = list(names)
    return typed if typed in names else next((n for n in names if key(n) == key(typed)), None)


def settable(callee: Callee) -> dict[str, Input]:
    """Each input by its name, and each column of a record by a name such as `hero.hp`."""
    found = {}
    for given in inputs_of(callee):
        found[given.name] = given
        if isinstance(record := strip_optional(given.type), Record):
            for column, type in record.fields.items():
                found[f"{given.name}.{column}"] = Input(f"{given.name}.{column}", type)
    return found


def gathered(callee: Callee, typed: Mapping[str, Any]) -> dict[str, Any]:
    """The inputs as an engine takes them, with `hero.hp` put into `hero`."""
    inputs = {}
    for given in inputs_of(callee):
        prefix = f"{given.name}."
        changes = {n.removeprefix(prefix): typed[n] for n in typed if n.startswith(prefix)}
        if changes:
            inputs[given.name] = {**_starting_point(given, typed), **changes}
        elif given.name in typed:
            inputs[given.name] = typed[given.name]
    return inputs


def _starting_point(given: Input, typed: Mapping[str, Any]) -> Mapping[str, Any]:
    record = strip_optional(given.type)
    assert isinstance(record, Record)
    if given.name in typed:
        start = typed[given.name]
        return start if isinstance(start, Mapping) else {record.name: start}
    if given.default is None or not isinstance(default := given.default.value, StatBlock):
        return {}
    changes = {
        column: None if cell is None else write(cell, record.fields[column])
        for column, cell in default.changes.items()
    }
    return {record.name: default.preset, **changes}


def split_outside_brackets(text: str, mark: re.Pattern[str] = _EQUALS) -> tuple[str, str, str]:
    """As `partition`, at the first mark that is in no brackets or quotes."""
    depth, masked = 0, ""
    for letter in _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text):
        depth += (letter in "([") - (letter in ")]")
        masked += "_" if depth > 0 else letter
    start, end = found.span() if (found := mark.search(masked)) else (len(text), len(text))
    return text[:start], text[start:end], text[end:]
