"""Chooses how a proved table finds its row: by a few tests, by value, by start or by region."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from rules_dsl.lower.operations import Apply, Expr, Literal, Primitive, Variable, test
from rules_dsl.lower.plan import ByRegion, ByStart, ByValue, Lookup
from rules_dsl.model import ruleset as model
from rules_dsl.model.ruleset import Input, Key, NamedSet, Row, Ruleset
from rules_dsl.model.types import FLAG, WHOLE, Maybe, Named, Type, is_ordered, strip_optional
from rules_dsl.runtime import Range

_SMALL_DICT = 64
_FEW_BANDS, _MANY_BANDS, _NARROW_BAND = 8, 200, 20

_Bands = list[tuple[Range[Any], Row]]


def lower_lookup(
    ruleset: Ruleset,
    name: str,
    lookup: model.Lookup,
    inputs: Sequence[Variable],
    answers: dict[Row, Expr],
    type: Type,
) -> tuple[Expr, list[Lookup]]:
    """The expression that finds the answer, and the data that it reads."""
    keys = tuple(Variable(key.name, key.type) for key in lookup.keys)
    only = keys[0].type if len(keys) == 1 else None
    is_range = only is not None and is_ordered(only) and not isinstance(only, Named)
    otherwise = answers[lookup.otherwise] if lookup.otherwise else None
    rows: ByValue | ByStart | ByRegion
    if (entries := _entries(ruleset, lookup)) is not None:
        rows = ByValue([(values, answers[row]) for values, row in entries], otherwise)
    elif is_range:
        parts = _in_order(lookup)
        # Whole rows are best made once, as data.
        if len(parts) <= _FEW_BANDS and all(len(row.cells) == 1 for _, row in parts):
            return _tested(keys[0], parts, answers.__getitem__, type), []
        texts = [(part, answers[row], row.keys[0].text) for part, row in parts]
        rows = ByStart(texts, only is WHOLE and _are_dense(parts))
    else:
        cells = [(tuple(map(_cell, lookup.keys, row.keys)), answers[row]) for row in lookup.rows]
        rows = ByRegion(cells, otherwise)
    read = {name for answer in answers.values() for name in answer.reads}
    takes = tuple(given for given in inputs if given.name in read)
    risk = max(answer.risk for answer in answers.values())
    found = Apply(Primitive.LOOK_UP, [*keys, *takes], type, name, risk)
    return found, [Lookup(name, keys, takes, type, rows)]


def _tested(key: Variable, parts: _Bands, answer: Callable[[Row], Expr], type: Type) -> Expr:
    """A chain of tests. The key is in some band, so each but the last tests only its top."""
    found = answer(parts[-1][1])
    for part, row in reversed(parts[:-1]):
        relation = Primitive.LESS if part.excludes_high else Primitive.AT_MOST
        is_inside = test(relation, key, Literal(part.high, key.type))
        found = Apply(Primitive.CHOOSE, [is_inside, answer(row), found], type)
    return found


def _entries(ruleset: Ruleset, lookup: model.Lookup) -> list[tuple[tuple[Any, ...], Row]] | None:
    """Every combination of keys with its row, unless there are too many to list."""
    room = max(_SMALL_DICT, 2 * len(lookup.rows))
    entries: list[tuple[tuple[Any, ...], Row]] = []
    for row in lookup.rows:
        choices = []
        for given, key in zip(lookup.keys, row.keys, strict=True):
            if (values := _listed(ruleset, given, key, room)) is None:
                return None
            choices.append(values)
        if (room := room - prod(map(len, choices))) < 0:
            return None
        entries += [(keys, row) for keys in product(*choices)]
    return entries


def _listed(ruleset: Ruleset, given: Input, key: Key, most: int) -> list[Any] | None:
    type, values = strip_optional(given.type), []
    for part in _parts(given, key):
        if part.low is not None and part.low == part.high:
            values.append(part.low)
        elif isinstance(type, Named):
            members = ruleset.get(type.name, NamedSet).members
            start = 0 if part.low is None else part.low.rank + part.excludes_low
            stop = len(members) if part.high is None else part.high.rank + 1 - part.excludes_high
            values += members[start:stop]
        elif type is FLAG:
            values += [False, True]
        elif type is WHOLE and part.low is not None and part.high is not None:
            # A long run of numbers reads better as one row than as many entries.
            if part.high - part.low > 2:
                return None
            values += [n for n in range(part.low, part.high + 1) if n in part]
        else:
            return None
        if len(values) > most:
            return None
    matches_none = key.matches_none or (key.matches_any and isinstance(given.type, Maybe))
    return list(dict.fromkeys([*values, None] if matches_none else values))


def _parts(given: Input, key: Key) -> Sequence[Range[Any]]:
    """What a cell matches within its input's domain. Outside it, rows are free to overlap."""
    parts = (Range(None, None),) if key.matches_any else key.ranges
    if given.domain is None:
        return parts
    shared = (_shared(part, allowed) for part in parts for allowed in given.domain.ranges)
    return [part for part in shared if part]


def _start(part: Range[Any]) -> tuple[Any, ...]:
    return (0,) if part.low is None else (1, part.low, part.excludes_low)


def _end(part: Range[Any]) -> tuple[Any, ...]:
    return (2,) if part.high is None else (1, part.high, not part.excludes_high)


def _shared(one: Range[Any], other: Range[Any]) -> Range[Any] | None:
    first, last = max(one, other, key=_start), min(one, other, key=_end)
    if _start(first) >= _end(last):
        return None
    return Range(first.low, last.high, "", first.excludes_low, last.excludes_high)


def _joined(parts: Sequence[Range[Any]]) -> list[Range[Any]]:
    """The same values, in parts that do not overlap."""
    joined: list[Range[Any]] = []
    for part in sorted(parts, key=_start):
        if joined and _start(part) < _end(joined[-1]):
            last = max(joined[-1], part, key=_end)
            joined[-1] = replace(joined[-1], high=last.high, excludes_high=last.excludes_high)
        else:
            joined.append(part)
    return joined


def _in_order(lookup: model.Lookup) -> _Bands:
    (given,) = lookup.keys
    rows = lookup.all_rows()
    parts = [(part, row) for row in rows for part in _joined(_parts(given, row.keys[0]))]
    return sorted(parts, key=lambda pair: _start(pair[0]))


def _are_dense(parts: _Bands) -> bool:
    starts: list[Any] = [part.low for part, _ in parts[1:]]
    is_many = len(starts) > _MANY_BANDS and all(type(start) is int for start in starts)
    return is_many and starts[-1] - starts[0] <= _NARROW_BAND * len(starts)


def _cell(given: Input, key: Key) -> list[Any] | None:
    if key.matches_any:
        return None
    values: list[Any] = [
        part.low if part.low is not None and part.low == part.high else replace(part, text="")
        for part in _joined(_parts(given, key))
    ]
    return [*values, None] if key.matches_none else values
