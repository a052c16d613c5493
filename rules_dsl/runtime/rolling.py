"""Rolling dice, taking the caller's real dice instead, and reading a pool."""

from collections.abc import Iterable, Mapping
from random import Random, randint

from rules_dsl.runtime.dice import Dice, DiceTerm
from rules_dsl.runtime.reading import _not_allowed, _read_number, _read_whole
from rules_dsl.runtime.values import Code, Number, Refused

Rolled = Mapping[str, Number | str | Iterable[int]]


_MOST_DICE = 10_000


_MOST_EXPLOSIONS = 20


def _unknown_roll(rolled: Rolled, known: Iterable[str]) -> Refused:
    name = next(name for name in rolled if name not in known)
    rolls = "Its rolls: " + ", ".join(sorted(known)) if known else "It rolls no dice"
    return Refused(f'This rule has no roll named "{name}". {rolls}.')


def _rolled_in(rolled: Rolled | None, step: str) -> Rolled | None:
    """The supplied dice that belong to the rule that `step` calls."""
    prefix = step + "."
    return rolled and {n.removeprefix(prefix): rolled[n] for n in rolled if n.startswith(prefix)}


def _checked(dice: Dice) -> Dice:
    for term in dice.terms:
        if term.number < 0:
            raise Refused(f"A roll cannot have {term.number} dice.")
        if term.sides < 1:
            raise Refused(f"A die cannot have {term.sides} sides.")
        if term.explodes and (term.sides == 1 or term.mark == "F"):
            raise Refused(f"A d{term.mark or term.sides} cannot explode.")
    if sum(term.number for term in dice.terms) > _MOST_DICE:
        raise Refused(f"A roll has at most {_MOST_DICE:,} dice.")
    return dice


def _dice(number: int, sides: int) -> Dice:
    return _checked(Dice((DiceTerm(number, sides),)))


def _explode(dice: Dice) -> Dice:
    return _checked(Dice(tuple(term._replace(explodes=True) for term in dice.terms), dice.modifier))


def _faces(term: DiceTerm, rng: Random | None) -> list[int]:
    """Throw dice of one kind. Each explosion adds a face."""
    throw = rng.randint if rng else randint
    low, high = (-1, 1) if term.mark == "F" else (1, term.sides)
    faces = []
    for _ in range(term.number):
        faces.append(throw(low, high))
        for _ in range(_MOST_EXPLOSIONS if term.explodes else 0):
            if faces[-1] != high:
                break
            faces.append(throw(low, high))
    return faces


def _supplied(rolled: Rolled, name: str) -> int:
    total = rolled[name]
    return total if type(total) is int else _read_whole(total, name)


def _total(dice: Dice, rng: Random | None) -> Number:
    total = dice.modifier
    for term in _checked(dice).terms:
        faces = sorted(_faces(term, rng), reverse=term.keep > 0)
        total += term.times * sum(faces[: abs(term.keep) or None])
    return total


def _roll(dice: Dice, name: str, rolled: Rolled | None, rng: Random | None) -> int:
    return _supplied(rolled, name) if rolled and name in rolled else int(_total(dice, rng))


def _supplied_percent(rolled: Rolled, name: str) -> Number:
    return _read_number(rolled[name], name, {"%": 1})


def _roll_percent(dice: Dice, name: str, rolled: Rolled | None, rng: Random | None) -> Number:
    return _supplied_percent(rolled, name) if rolled and name in rolled else _total(dice, rng)


def _roll_code(code: Code, sides: int, name: str, rolled: Rolled | None, rng: Random | None) -> int:
    if rolled and name in rolled:
        return _supplied(rolled, name)
    if code.dice < 1:
        return max(code.pips, 0)
    if code.dice > _MOST_DICE:
        raise Refused(f"A roll has at most {_MOST_DICE:,} dice.")
    throw = rng.randint if rng else randint
    return sum(throw(1, sides) for _ in range(code.dice)) + code.pips


def _pool_term(dice: Dice) -> DiceTerm:
    kinds = {term._replace(number=0) for term in _checked(dice).terms}
    if dice.modifier or len(kinds) != 1 or any(kind.keep or kind.times != 1 for kind in kinds):
        raise Refused(f"A pool is dice of one kind with nothing added or dropped, unlike {dice}.")
    return kinds.pop()._replace(number=sum(term.number for term in dice.terms))


def _pool(dice: Dice, name: str, rolled: Rolled | None, rng: Random | None) -> tuple[int, ...]:
    term = _pool_term(dice)
    if not rolled or name not in rolled:
        return tuple(_faces(term, rng))
    given = rolled[name]
    listed = given.strip("[] ").replace(",", " ").split() if isinstance(given, str) else given
    faces = tuple(
        _read_whole(f, name) for f in (listed if isinstance(listed, Iterable) else [listed])
    )
    low, high = (-1, 1) if term.mark == "F" else (1, term.sides)
    extra, highs = len(faces) - term.number, faces.count(high) if term.explodes else 0
    # Every highest face adds a die, except the last face of a die that has hit the limit.
    stopped = highs - extra
    possible = 0 <= stopped <= term.number and stopped * _MOST_EXPLOSIONS <= extra
    if not possible or extra > term.number * _MOST_EXPLOSIONS:
        more = f" and one more for each {high}" if term.explodes else ""
        raise _not_allowed(name, faces, f"the faces of {term.number} dice{more}")
    if not all(low <= face <= high for face in faces):
        raise _not_allowed(name, faces, f"faces from {low} to {high}")
    return faces


def _best(faces: tuple[int, ...], number: int = 1) -> int:
    if not faces or number < 0:
        raise Refused("There are no dice to take the highest of.")
    return sum(sorted(faces, reverse=True)[:number])


def _worst(faces: tuple[int, ...], number: int = 1) -> int:
    if not faces or number < 0:
        raise Refused("There are no dice to take the lowest of.")
    return sum(sorted(faces)[:number])
