"""Inputs, given in an engine's own types or in their written form."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypeVar

from rules_dsl.runtime.arithmetic import _T, _in_any, _simplest
from rules_dsl.runtime.dice import Dice
from rules_dsl.runtime.items import _sorted_set
from rules_dsl.runtime.members import (
    _bare_key,
    _Choice,
    _comma_keys,
    _member_key,
    _with_names_whole,
)
from rules_dsl.runtime.notation import (
    _comma_parts,
    _parse_code,
    _parse_dice,
    _parse_number,
    _plain_typography,
)
from rules_dsl.runtime.values import Code, Number, Range, Refused
from rules_dsl.runtime.writing import _written

_LEFT_OUT: Any = ...  # Python lets no input without a default follow one that has one


def _not_allowed(name: str, given: object, allowed: str, unit: str = "") -> Refused:
    if given is ...:
        return Refused(f"{name} is missing. It must be {allowed}.")
    shown = f'"{given}"' if isinstance(given, str) else _written(given, unit)
    return Refused(f"{name} must be {allowed}, not {shown}.")


def _allowed(name: str, given: _T, ranges: Iterable[Range[object]], words: str, unit: str) -> _T:
    values: Any = given if type(given) is tuple else [given]
    if given is not None and not all(_in_any(value, ranges) for value in values):
        raise _not_allowed(name, given, words, unit)
    return given


def _means_none(given: object, kind: Iterable[Enum] = ()) -> bool:
    """Whether this spells none. A member that is called None keeps its name."""
    word = _plain_typography(given).lower() if isinstance(given, str) else None
    return word in ("", "-", "none") and all(member.value.lower() != word for member in kind)


def _is_plural(one: str, other: str) -> bool:
    """Whether either unit is the other's plural. `ms` is not that of `m`."""
    short, long = sorted([one.casefold(), other.casefold()], key=len)
    return len(short) > 1 and long in (short + "s", short + "es")


def _exact(given: object, units: Mapping[str, Number]) -> Number | None:
    if isinstance(given, bool):
        return None
    if isinstance(given, Integral | Fraction):
        return _simplest(given) if isinstance(given, Fraction) else int(given)
    if isinstance(given, Real | Decimal):
        decimal = Decimal(str(given))
        return _simplest(Fraction(decimal)) if decimal.is_finite() else None
    if not isinstance(given, str) or not (parsed := _parse_number(_plain_typography(given))):
        return None
    amount, unit = parsed
    alike = [size for known, size in units.items() if known.casefold() == unit.casefold()]
    alike = alike or [size for known, size in units.items() if _is_plural(known, unit)]
    size = units.get(unit, alike[0] if len(alike) == 1 else None) if unit else 1
    return None if size is None else _simplest(amount * size)


def _read_whole(given: object, name: str) -> int:
    number = _exact(given, {})
    if not isinstance(number, int):
        raise _not_allowed(name, given, "a whole number")
    return number


def _read_number(given: object, name: str, units: Mapping[str, Number] | None = None) -> Number:
    number = _exact(given, units or {})
    if number is None:
        raise _not_allowed(name, given, "a number" + (" in " + " or ".join(units) if units else ""))
    return number


def _read_flag(given: object, name: str) -> bool:
    word = str(given).strip().lower()
    if word not in ("yes", "true", "no", "false"):
        raise _not_allowed(name, given, "yes or no")
    return word in ("yes", "true")


def _read_text(given: object, name: str) -> str:
    if not isinstance(given, str):
        raise _not_allowed(name, given, "text")
    return given


def _read_code(given: object, name: str) -> Code:
    if isinstance(given, Code):
        return given
    code = _parse_code(_plain_typography(str(given)))
    if code is None:
        raise _not_allowed(name, given, "a die code such as 3D or 3D+2")
    return code


def _read_dice(given: object, name: str) -> Dice:
    dice = given if isinstance(given, Dice) else _parse_dice(_plain_typography(str(given)))
    if dice is None or any(term.sides == 66 or term.mark == "%" for term in dice.terms):
        raise _not_allowed(name, given, "dice such as 2d6+1 (d100 for d%, d6*10+d6 for d66)")
    return dice


_Member = TypeVar("_Member", bound=_Choice)


def _read_member(given: object, name: str, kind: type[_Member]) -> _Member:
    if isinstance(given, kind):
        return given
    if isinstance(given, str | Integral) and not isinstance(given, bool):
        with suppress(ValueError):
            return kind(str(given))
        key = _member_key(str(given))
        for member in kind:
            if _member_key(member.value) == key:
                return member
        alike = [member for member in kind if _bare_key(member.value) == key]
        if len(alike) == 1:
            return alike[0]
    names = [member.value for member in kind]
    shown = names if len(names) <= 30 else [*names[:30], "…"]
    raise _not_allowed(name, given, "one of " + ", ".join(shown))


def _read_set(given: object, name: str, read: Callable[..., Any], *details: Any) -> tuple[Any, ...]:
    """The items of a collection, or of text with commas. A member counts once."""
    if isinstance(given, str):
        text = given.strip().removeprefix("[").removesuffix("]")
        kind: Any = details[0] if details and isinstance(details[0], type) else ()
        # Words need not close their parentheses, but `reroll(2d6, 1)` is one item.
        parts = text.split(",") if kind or read is _read_text else _comma_parts(text)
        keys = _comma_keys(member.value for member in kind)
        given = [] if _means_none(text, kind) else _with_names_whole(parts, keys)
    elif hasattr(given, "pips") or not isinstance(given, Iterable):
        given = [given]
    return _sorted_set(tuple(read(item, name, *details) for item in given))
