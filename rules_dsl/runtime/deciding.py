"""Decisions: one that the caller has supplied, or else its chooser's, or else the usual option."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import prod
from typing import Any

from rules_dsl.runtime.arithmetic import _T
from rules_dsl.runtime.items import _room_for
from rules_dsl.runtime.picking import _without
from rules_dsl.runtime.pools import _read_pool
from rules_dsl.runtime.reading import _not_allowed
from rules_dsl.runtime.records import _changed
from rules_dsl.runtime.rolling import Rolled, _is_supplied, _rolled_in, _take
from rules_dsl.runtime.values import Number, Refused
from rules_dsl.runtime.writing import _json_form, _written

Chooser = Callable[[str, tuple[Any, ...], Any, dict[str, Any]], Any]

_ASKING = "whom to ask"

_UNASKED: Any = object()


def _with_decisions(
    rolled: Rolled | None, chosen: Rolled | None, chooser: Chooser | None, names: Sequence[str]
) -> Rolled:
    """The real dice and decisions together, and a chooser with the path and callers so far."""
    for name in chosen or ():
        if name not in names:
            listed = ", ".join(sorted(names))
            raise Refused(f'This rule has no decision named "{name}". Its decisions: {listed}.')
    if chooser is not None and not callable(chooser):
        raise _not_allowed("chooser", chooser, "a function")
    return {**(rolled or {}), **(chosen or {}), **({_ASKING: (chooser, "", ())} if chooser else {})}


def _decided_in(rolled: Rolled | None, step: str, rule: str, known: Rolled | None) -> Rolled | None:
    """As `_rolled_in`, for a call that may ask the chooser. `known` is what this `rule` knows."""
    own = _rolled_in(rolled, step)
    if not rolled or _ASKING not in rolled:
        return own
    chooser, path, callers = rolled[_ASKING]
    return {**(own or {}), _ASKING: (chooser, f"{path}{step}.", (*callers, (rule, known)))}


def _all_known(
    callers: Sequence[tuple[str, Mapping[str, _T]]], own: Mapping[str, _T]
) -> dict[str, _T]:
    """A caller's value goes by its own name or, where that is taken, as `rule.name`."""
    known = dict(own)
    for rule, values in reversed(callers):
        known = {f"{rule}.{n}" if n in known else n: values[n] for n in values} | known
    return known


def _asked(name: str, options: Callable[[], Any], usual: Any, rolled: Rolled, known: Any) -> Any:
    if _is_supplied(rolled, name):
        return _take(rolled, name)
    if _ASKING not in rolled:
        return _UNASKED
    chooser, path, callers = rolled[_ASKING]
    return chooser(path + name, options(), usual, _all_known(callers, known))


def _no_option(name: str, given: object, among: str) -> Refused:
    words, shown = name.replace("_", " "), _written(given)
    return Refused(f"For {words}, {shown} is no option. Choose {among}.")


def _listed_options(options: tuple[Any, ...]) -> str:
    shown = [*dict.fromkeys(map(_written, options))]
    return "from " + ", ".join(shown[:30]) + (", …" if shown[30:] else "")


def _some_options(name: str, options: tuple[_T, ...]) -> tuple[_T, ...]:
    if not options:
        words = name.replace("_", " ")
        raise Refused(f"There is nothing to choose for {words}.")
    return options


def _usual_place(name: str, options: tuple[_T, ...], usual: _T) -> int:
    if usual not in _some_options(name, options):
        words, shown = name.replace("_", " "), _written(usual)
        raise Refused(f"The usual choice for {words} is {shown}, which is no option here.")
    return options.index(usual) + 1


def _usual_part(name: str, pool: tuple[_T, ...], usual: tuple[_T, ...]) -> tuple[_T, ...]:
    if _without(usual, pool):
        _usual_place(name, (pool,), usual)  # which refuses it
    return usual


def _chosen_place(
    name: str,
    options: tuple[_T, ...],
    usual: _T,
    rolled: Rolled | None,
    known: Rolled | None,
    read: Callable[..., Any],
    *details: Any,
) -> int:
    """From 1. `read` reads an answer, with the `details` of its type: for a record, its place."""
    if not rolled or not options:
        return _usual_place(name, options, usual)
    if by_place := hasattr(options[0], "_columns"):
        options = tuple(map(_changed, options))  # so that equal records can be told apart
    if (given := _asked(name, lambda: options, usual, rolled, known)) is _UNASKED:
        return _usual_place(name, options, usual)
    with suppress(ValueError):
        if by_place and type(given) is type(options[0]):
            same = [option is given for option in options]
            return (same.index(True) if any(same) else options.index(given)) + 1
        if by_place and isinstance(given, dict):
            return [_json_form(option) for option in options].index(given) + 1
        given = read(given, name, *details)
        return (range(1, len(options) + 1) if by_place else options).index(given) + 1
    count = len(options)
    places = f"by its place, from 1 to {count}"
    raise _no_option(name, given, places if by_place else _listed_options(options))


def _choose(name: str, options: tuple[_T, ...], usual: _T, *context: Any) -> _T:
    return options[_chosen_place(name, options, usual, *context) - 1]


def _choose_number(name: str, options: tuple[Number, ...], usual: Number, *context: Any) -> Number:
    """For a type checker, which finds no one type for wholes and fractions."""
    return _choose(name, options, usual, *context)


def _parts_of_pool(pool: tuple[_T, ...]) -> tuple[tuple[_T, ...], ...]:
    """Each once: the larger first, and then the higher."""
    copies = Counter(pool)
    _room_for(prod([count + 1 for count in copies.values()]))
    parts: list[tuple[_T, ...]] = [()]
    for face, count in copies.items():
        parts = [part + (face,) * taken for part in parts for taken in range(count, -1, -1)]
    return tuple(sorted(parts, key=len, reverse=True))


def _choose_some(
    name: str,
    pool: tuple[_T, ...],
    usual: tuple[_T, ...],
    rolled: Rolled | None,
    known: Rolled | None,
    read: Callable[..., Any],
    *details: Any,
) -> tuple[_T, ...]:
    given = _asked(name, lambda: _parts_of_pool(pool), usual, rolled, known) if rolled else _UNASKED
    if given is _UNASKED:
        return _usual_part(name, pool, usual)
    with suppress(Refused):
        given = part = _read_pool(given, name, read, *details)
        if not _without(part, pool):
            return part
    several = tuple(given) if type(given) is list else given
    raise _no_option(name, several, "some of " + _written(pool) if pool else "none")
