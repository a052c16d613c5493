"""A proved lookup as data: a dict where that is small, else rows that are searched by bisection."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from rules_dsl.backends.python.layout import Lines
from rules_dsl.backends.python.literals import annotation, literal, tuple_of
from rules_dsl.backends.python.names import Scope
from rules_dsl.model.ruleset import Input, Key, Lookup, NamedSet, Row
from rules_dsl.model.types import FLAG, WHOLE, Maybe, Named, is_ordered, present
from rules_dsl.runtime import Range

_SMALL_DICT = 64
_MANY_BANDS, _NARROW_BAND = 200, 20

Answer = Callable[[Row], str]
_Bands = list[tuple[Range[Any], Row]]


def write_lookup(
    out: Lines,
    scope: Scope,
    name: str,
    lookup: Lookup,
    answer: Answer,
    answer_type: str,
    legend: str = "",
) -> str:
    """Write the data, and give the expression that reads it inside the function of `scope`."""
    module, arguments = Scope(scope.names), [scope.locals[key.name] for key in lookup.keys]
    only = lookup.keys[0].type if len(lookup.keys) == 1 else None
    out.gap()
    if (entries := _entries(module, lookup)) is not None:
        key_type = ", ".join(annotation(module, key.type) for key in lookup.keys)
        key_type = key_type if only else f"{module.provided('tuple')}[{key_type}]"
        with out.block(
            f"{name}: ", f"{module.provided('dict')}[{key_type}, {answer_type}]", " = {"
        ):
            out.remark(legend)
            for keys, row in entries:
                out.item(f"{keys[0] if only else tuple_of(keys)}: {answer(row)}")
        out.add("}")
        if lookup.otherwise:
            rest = scope.names.private(f"{name}_OTHERWISE", name)
            out.add(f"{rest}: {answer_type} = ", answer(lookup.otherwise))
            return f"{name}.get({arguments[0] if only else tuple_of(arguments)}, {rest})"
        return f"{name}[{', '.join(arguments)}]"
    if only and is_ordered(only) and not isinstance(only, Named):
        parts = _in_order(lookup)
        bands = module.provided("_ManyBands" if only is WHOLE and _are_dense(parts) else "_Bands")
        with out.block(f"{name}: ", f"{bands}[{answer_type}]", f" = {bands}("):
            out.remark(legend)
            _write_bands(out, module, lookup.keys[0], parts, answer)
        out.add(")")
        return f"{name}[{arguments[0]}]"
    rows = scope.names.private(f"{name}_ROWS", name)
    kind = "{}[{}[{}, ".format(*map(module.provided, ("list", "tuple", "Any")))
    with out.block(f"{rows}: ", f"{kind}{answer_type}]]", " = ["):
        out.remark(legend)
        for row in lookup.rows:
            cells = (_cell(module, *pair) for pair in zip(lookup.keys, row.keys, strict=True))
            out.item(f"({tuple_of(list(cells))}, {answer(row)})")
        if lookup.otherwise:
            out.item(f"(..., {answer(lookup.otherwise)})", "otherwise")
    out.add("]")
    scope.names.last[name] = f"{module.provided('_Table')}({rows})"
    return f"{name}[{tuple_of(arguments)[1:-1]}]"


def _entries(scope: Scope, lookup: Lookup) -> list[tuple[tuple[str, ...], Row]] | None:
    """Every combination of keys with its row, unless there are too many to be a good dict."""
    room = max(_SMALL_DICT, 2 * len(lookup.rows))
    entries: list[tuple[tuple[str, ...], Row]] = []
    for row in lookup.rows:
        choices = []
        for given, key in zip(lookup.keys, row.keys, strict=True):
            if (values := _listed(scope, given, key, room)) is None:
                return None
            choices.append([literal(scope, value, given.type) for value in values])
        if (room := room - prod(map(len, choices))) < 0:
            return None
        entries += [(keys, row) for keys in product(*choices)]
    return entries


def _listed(scope: Scope, given: Input, key: Key, most: int) -> list[Any] | None:
    type, values = present(given.type), []
    for part in _parts(given, key):
        if part.low is not None and part.low == part.high:
            values.append(part.low)
        elif isinstance(type, Named):
            members = scope.names.ruleset.get(type.name, NamedSet).members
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
    return list(dict.fromkeys(values)) + [None] * matches_none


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


def _in_order(lookup: Lookup) -> _Bands:
    (given,) = lookup.keys
    rows = lookup.all_rows()
    parts = [(part, row) for row in rows for part in _joined(_parts(given, row.keys[0]))]
    return sorted(parts, key=lambda pair: _start(pair[0]))


def _are_dense(parts: _Bands) -> bool:
    starts: list[Any] = [part.low for part, _ in parts[1:]]
    is_many = len(starts) > _MANY_BANDS and all(type(start) is int for start in starts)
    return is_many and starts[-1] - starts[0] <= _NARROW_BAND * len(starts)


def _write_bands(out: Lines, scope: Scope, given: Input, parts: _Bands, answer: Answer) -> None:
    for place, (part, row) in enumerate(parts):
        start = literal(scope, part.low, given.type)
        text = f"({start}, {answer(row)})" if place else answer(row)
        out.item(text, f"for {row.keys[0].text or 'the rest'}")
    if past := [literal(scope, part.low, given.type) for part, _ in parts[1:] if part.excludes_low]:
        out.item(f"just_past={tuple_of(past)}")


def _cell(scope: Scope, given: Input, key: Key) -> str:
    if key.matches_any:
        return "..."
    parts = _joined(_parts(given, key))
    values = [
        p.low if p.low is not None and p.low == p.high else replace(p, text="") for p in parts
    ]
    texts = [literal(scope, value, given.type) for value in values] + ["None"] * key.matches_none
    return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"
