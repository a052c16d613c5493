"""Rolling dice for a total, or taking the caller's real dice instead."""

from collections import deque
from collections.abc import Iterable, Mapping
from functools import lru_cache
from random import Random, randint
from typing import Any

from rules_dsl.runtime.dice import Dice, DiceTerm, _among, _changed_dice, _exploding_faces
from rules_dsl.runtime.reading import _read_number, _read_whole
from rules_dsl.runtime.values import Code, Number, Refused
from rules_dsl.runtime.work import _LITTLE_WORK, _spend

Rolled = Mapping[str, Any]


_MOST_DICE = 10_000


_MOST_EXPLOSIONS = 20


def _unknown_roll(rolled: Rolled, known: Iterable[str]) -> Refused:
    name = next(name for name in rolled if name not in known)
    rolls = "Its rolls: " + ", ".join(sorted(known)) if known else "It rolls no dice"
    return Refused(f'This rule has no roll named "{name}". {rolls}.')


def _rolled_in(rolled: Rolled | None, step: str) -> Rolled | None:
    """The supplied dice that belong to the rule that `step` calls."""
    if not rolled:
        return None
    prefix = step + "."
    return {n.removeprefix(prefix): rolled[n] for n in rolled if n.startswith(prefix)}


def _is_supplied(rolled: Rolled, name: str) -> bool:
    """A roll that is made many times has a queue of throws, which may have run out."""
    return name in rolled and (type(rolled[name]) is not deque or bool(rolled[name]))


def _take(rolled: Rolled, name: str) -> Any:
    given: Any = rolled[name]
    return given.popleft() if type(given) is deque else given


def _checked(dice: Dice) -> Dice:
    for term in dice.terms:
        if term.number < 0:
            raise Refused(f"A roll cannot have {term.number} dice.")
        if term.sides < 1:
            raise Refused(f"A die cannot have {term.sides} sides.")
        if term.explodes and (term.sides == 1 or term.mark == "F"):
            raise Refused(f"A d{term.mark or term.sides} cannot explode.")
        if term.explodes_on == ((1, term.sides),):
            raise Refused(f"A d{term.sides} cannot explode on every face.")
    if _number_of_dice(dice) > _MOST_DICE:
        raise Refused(f"A roll has at most {_MOST_DICE:,} dice.")
    return dice


def _number_of_dice(dice: Dice) -> int:
    return sum([t.number * (max(_number_of_dice(t.each), 1) if t.each else 1) for t in dice.terms])


@lru_cache
def _dice(number: int, sides: int) -> Dice:
    return _checked(Dice((DiceTerm(number, sides),)))


def _runs(faces: Any) -> list[tuple[int | None, int | None]]:
    """A whole, a range or a list of either, as pairs of ends."""
    if type(faces) is tuple:
        return [run for part in faces for run in _runs(part)]
    return [(faces, faces) if isinstance(faces, int) else (faces.low, faces.high)]


def _explode(dice: Dice, faces: object = None) -> Dice:
    return _checked(_changed_dice(dice, "explode", None if faces is None else _runs(faces)))


def _compound(dice: Dice, faces: object = None) -> Dice:
    return _checked(_changed_dice(dice, "compound", None if faces is None else _runs(faces)))


def _reroll(dice: Dice, faces: object) -> Dice:
    return _changed_dice(dice, "reroll", _runs(faces))


def _faces(term: DiceTerm, rng: Random | None) -> list[Any]:
    """Throw dice of one kind. Each explosion adds a face, or adds to that of a compound die."""
    if term.number > _LITTLE_WORK:
        _spend(term.number)
    throw, shown = rng.randint if rng else randint, term.faces
    if term.each:
        _spend(term.number * _number_of_dice(term.each))
        return [_total(term.each, rng) for _ in range(term.number)]
    if term.shows:
        return [term.shows[throw(1, term.sides) - 1] for _ in range(term.number)]
    low, high, exploding, faces, extra = shown.start, shown.stop - 1, _exploding_faces(term), [], 0
    for _ in range(term.number):
        own = [throw(low, high)]
        if term.rerolls and _among(own[0], term.rerolls):
            own = [throw(low, high)]
        while exploding and len(own) <= _MOST_EXPLOSIONS and _among(own[-1], exploding):
            own.append(throw(low, high))
            extra += 1
        faces += [sum(own)] if term.compounds else own
    if extra > _LITTLE_WORK:
        _spend(extra)
    return faces


def _supplied(rolled: Rolled, name: str) -> int:
    total = rolled[name]
    return total if type(total) is int else _read_whole(_take(rolled, name), name)


def _total(dice: Dice, rng: Random | None) -> Number:
    total = dice.modifier
    if len(dice.terms) > _LITTLE_WORK:
        _spend(len(dice.terms))
    for term in _checked(dice).terms:
        faces = sorted(_faces(term, rng), reverse=term.keep > 0 or term.drop < 0)
        total += term.times * sum(faces[abs(term.drop) : abs(term.keep) or None])
    return total


def _roll(dice: Dice, name: str, rolled: Rolled | None, rng: Random | None) -> int:
    if rolled and _is_supplied(rolled, name):
        return _supplied(rolled, name)
    if plain := dice.plain:
        number, sides, total = plain
        while number:
            total += rng.randint(1, sides) if rng else randint(1, sides)
            number -= 1
        return total
    return int(_total(dice, rng))


def _supplied_percent(rolled: Rolled, name: str) -> Number:
    return _read_number(_take(rolled, name), name, {"%": 1})


def _roll_percent(dice: Dice, name: str, rolled: Rolled | None, rng: Random | None) -> Number:
    if rolled and _is_supplied(rolled, name):
        return _supplied_percent(rolled, name)
    return _total(dice, rng)


def _roll_code(code: Code, sides: int, name: str, rolled: Rolled | None, rng: Random | None) -> int:
    if rolled and _is_supplied(rolled, name):
        return _supplied(rolled, name)
    if code.dice < 1:
        return max(code.pips, 0)
    if code.dice > _LITTLE_WORK:
        if code.dice > _MOST_DICE:
            raise Refused(f"A roll has at most {_MOST_DICE:,} dice.")
        _spend(code.dice)
    throw = rng.randint if rng else randint
    return sum(throw(1, sides) for _ in range(code.dice)) + code.pips


def _several(number: int, dice: Dice) -> Dice:
    """`3 times mild`, or `6 times 4d6kh3`, where each total counts as one die."""
    die = dice.terms[0] if len(dice.terms) == 1 and not dice.modifier else None
    if die and die.number == die.times == 1 and die.explodes == die.compounds and not die.drop:
        return _checked(Dice((die._replace(number=number, keep=0),)))
    return _checked(Dice((DiceTerm(number, 1, each=dice),)))
