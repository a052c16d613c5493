"""The control that fits each type of input. `Control` in `page/game.d.ts` has the kinds."""

from typing import Any

from rules_dsl.model.ruleset import Domain, NamedSet, RecordTable, Ruleset
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    PERCENT,
    WHOLE,
    CollectionOf,
    Maybe,
    Named,
    Quantity,
    Record,
    StatBlock,
    Type,
    is_list,
    is_numeric,
    strip_optional,
    unit_of,
)
from rules_dsl.prose import capitalised
from rules_dsl.runtime import Code, in_any, written

# What a control holds: text as it would be typed, with none as empty text, or a list, or a record.
Held = str | list["Held"] | dict[str, object]

_FEW_NUMBERS = 6


def control_of(stated: Type, domain: Domain | None, ruleset: Ruleset) -> dict[str, object]:
    type = strip_optional(stated)
    control: dict[str, object] = {"isOptional": isinstance(stated, Maybe)}
    if isinstance(type, Record):
        return control | _record(type, ruleset)
    if isinstance(type, CollectionOf):
        if isinstance(type.item, Named) and not is_list(type):
            return control | {"kind": "set", "options": _options(type.item, domain, ruleset)}
        item, start = (
            control_of(type.item, domain, ruleset),
            plain_value(type.item, domain, ruleset),
        )
        return control | {"kind": "list", "item": item, "start": start}
    if stated is FLAG:
        return control | {"kind": "flag"}
    if options := _options(type, domain, ruleset):
        return control | {"kind": "choice", "options": options}
    if type is CODE:
        return control | {"kind": "code", "low": _ends(domain)[0]}
    if is_numeric(type):
        low, high = _ends(domain)
        step = 0 if isinstance(type, Quantity) else 5 if type is PERCENT else 1
        unit = unit_of(type)
        return control | {"kind": "number", "unit": unit, "step": step, "low": low, "high": high}
    return control | {"kind": "text"}


def held(value: Any, type: Type) -> Held:
    type = strip_optional(type)
    if value is None:
        return ""
    if isinstance(value, StatBlock):
        return {"preset": value.preset or "", "cells": _cells(value.cells, value.type)}
    if isinstance(type, CollectionOf):
        return [held(item, type.item) for item in value]
    return written(value)


def plain_value(type: Type, domain: Domain | None, ruleset: Ruleset, place: int = 0) -> Held:
    """Something to start from. Two fighters start as different presets, going by their `place`."""
    if isinstance(type, Maybe):
        return ""
    if isinstance(type, CollectionOf):
        return []
    if isinstance(type, Record):
        if presets := list(type.presets):
            return held(type.preset(presets[place % len(presets)]), type)
        columns = ruleset.get(type.name, RecordTable).columns
        return {"preset": "", "cells": [plain_value(c.type, c.domain, ruleset) for c in columns]}
    if type is FLAG:
        return "no"
    if options := _options(type, domain, ruleset):
        return options[0]
    if type is not CODE and not is_numeric(type):
        return "1d6" if type is DICE else ""
    ranges = domain.ranges if domain else ()
    usual = Code(3, 0) if type is CODE else 0
    ends = [end for part in ranges for end in (part.low, part.high) if end is not None]
    return next((written(v) for v in (usual, *ends) if not ranges or in_any(v, ranges)), "")


def _record(record: Record, ruleset: Ruleset) -> dict[str, object]:
    columns = [
        {
            "name": column.name,
            "label": capitalised(column.header),
            "control": control_of(column.type, column.domain, ruleset),
        }
        for column in ruleset.get(record.name, RecordTable).columns
    ]
    presets = [held(record.preset(name), record) for name in record.presets]
    blank = plain_value(record, None, ruleset)
    return {
        "kind": "record",
        "key": record.name,
        "columns": columns,
        "presets": presets,
        "blank": blank,
    }


def _cells(cells: tuple[Any, ...], record: Record) -> list[Held]:
    return list(map(held, cells, record.fields.values()))


def _options(type: Type, domain: Domain | None, ruleset: Ruleset) -> list[str]:
    """Every value that is allowed, if they can be offered one by one."""
    values: list[Any] = []
    low, high = _ends(domain) if type is WHOLE else (None, None)
    if isinstance(type, Named):
        values = list(ruleset.get(type.name, NamedSet).members)
    elif type is FLAG:
        values = [False, True]
    elif low is not None and high is not None and high - low < _FEW_NUMBERS:
        values = list(range(int(low), int(high) + 1))
    return [written(value) for value in values if not domain or in_any(value, domain.ranges)]


def _ends(domain: Domain | None) -> tuple[float | None, float | None]:
    """Where a control's buttons stop. For a code, that is a number of dice."""

    def size(end: Any) -> float | None:
        number = end.dice if isinstance(end, Code) else end
        return None if number is None or abs(number) >= 2**53 else float(number)

    lows = [size(part.low) for part in domain.ranges] if domain else [None]
    highs = [size(part.high) for part in domain.ranges] if domain else [None]
    return (
        None if None in lows else min(low for low in lows if low is not None),
        None if None in highs else max(high for high in highs if high is not None),
    )
