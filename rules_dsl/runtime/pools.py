"""Throwing a pool or one die of members, and checking the faces that real dice showed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import Any

from rules_dsl.runtime.dice import Dice, DiceTerm, _among, _exploding_faces, _written_faces
from rules_dsl.runtime.members import _Ladder
from rules_dsl.runtime.picking import _highest_first, _in_declared_order
from rules_dsl.runtime.reading import _Member, _not_allowed, _read_member, _read_whole
from rules_dsl.runtime.records import _read_list
from rules_dsl.runtime.rolling import (
    _MOST_EXPLOSIONS,
    Rolled,
    _checked,
    _faces,
    _is_supplied,
    _several,
    _take,
)
from rules_dsl.runtime.values import Refused
from rules_dsl.runtime.work import _Allowance


def _pool_terms(dice: Dice) -> list[DiceTerm]:
    """The dice of a pool, with one term for each kind."""
    kinds = Counter[DiceTerm]()
    for term in _checked(dice).terms:
        kinds[term._replace(number=0)] += term.number
    if dice.modifier or not kinds or any(k.keep or k.drop or k.times != 1 for k in kinds):
        raise Refused(f"A pool is dice with nothing added or dropped, unlike {dice}.")
    return [kind._replace(number=number) for kind, number in kinds.items()]


def _read_pool(
    given: object, name: str, read: Callable[..., Any], *details: Any
) -> tuple[Any, ...]:
    items = _read_list(given, name, read, *details)
    is_choice = details and not issubclass(details[0], _Ladder)
    return _in_declared_order(items) if is_choice else _highest_first(items)


def _pool(dice: Dice, name: str, rolled: Rolled | None, rng: Random | None) -> tuple[int, ...]:
    kinds = _pool_terms(dice)
    if not rolled or not _is_supplied(rolled, name):
        return tuple([face for term in dice.terms for face in _faces(term, rng)])
    given = _take(rolled, name)
    listed = given.strip("[] ").replace(",", " ").split() if isinstance(given, str) else given
    faces = tuple(
        _read_whole(f, name) for f in (listed if isinstance(listed, Iterable) else [listed])
    )
    if kinds[1:] or kinds[0].shows or kinds[0].each:
        _check_mixed(dice, faces, name)
    else:
        _check_faces(kinds[0], faces, name)
    return faces


def _pool_of(
    kind: type[_Member], dice: Dice, name: str, rolled: Rolled | None, rng: Random | None
) -> tuple[_Member, ...]:
    if not rolled or not _is_supplied(rolled, name):
        return tuple([face for term in _checked(dice).terms for face in _faces(term, rng)])
    faces = _read_list(_take(rolled, name), name, _read_member, kind)
    _check_mixed(dice, faces, name)
    return faces


def _roll_face(
    kind: type[_Member], die: Dice, name: str, rolled: Rolled | None, rng: Random | None
) -> _Member:
    if not rolled or not _is_supplied(rolled, name):
        return kind(_faces(die.terms[0], rng)[0])
    face = _read_member(_take(rolled, name), name, kind)
    if face not in die.terms[0].shows:
        raise _not_allowed(name, face, f"a face of {die}")
    return face


def _supplied_totals(number: int, rolled: Rolled, name: str) -> tuple[int, ...]:
    """The real totals for a pool of calls of a rule."""
    return _pool(_several(number, Dice(())), name, rolled, None)


def _turns(number: int, allowance: _Allowance) -> Iterator[None]:
    """Counts a round for each call that such a pool makes."""
    for _ in range(_several(number, Dice(())).terms[0].number):
        allowance.count_round()
        yield


def _ends(term: DiceTerm) -> tuple[int, int]:
    high = term.sides * (_MOST_EXPLOSIONS + 1) if term.compounds else term.faces.stop - 1
    return term.faces.start, high


def _check_faces(term: DiceTerm, faces: tuple[int, ...], name: str) -> None:
    (low, high), exploding = _ends(term), () if term.compounds else _exploding_faces(term)
    extra = len(faces) - term.number
    # Every exploding face adds a die, except the last face of a die that has hit the limit.
    stopped = sum(_among(face, exploding) for face in faces) - extra
    possible = 0 <= stopped <= term.number and stopped * _MOST_EXPLOSIONS <= extra
    if not possible or extra > term.number * _MOST_EXPLOSIONS:
        more = " and one more for each " + _written_faces(exploding) if exploding else ""
        raise _not_allowed(name, faces, f"the faces of {term.number} dice{more}")
    if not all(low <= face <= high for face in faces):
        raise _not_allowed(name, faces, f"faces from {low} to {high}")


def _check_mixed(dice: Dice, faces: tuple[Any, ...], name: str) -> None:
    """Each die must end on one of the faces, in any order, and any others must have exploded."""
    kinds = _pool_terms(dice)
    exploding = [_exploding_faces(k) for k in kinds if k.number and not k.compounds]
    room = [*(kind.number for kind in kinds), len(faces) - sum(kind.number for kind in kinds)]

    def fits(face: Any, place: int) -> bool:
        if place == len(kinds):
            return any(_among(face, runs) for runs in exploding)
        term = kinds[place]
        if term.shows or term.each:
            return face in term.shows or not term.shows  # a total is taken on trust
        may_end = term.compounds or room[-1] >= _MOST_EXPLOSIONS
        low, high = _ends(term)
        return low <= face <= high and (may_end or not _among(face, _exploding_faces(term)))

    if room[-1] < 0 or not _can_place(faces, room, fits):
        number = len(faces) - room[-1]
        wanted = f"the faces of {dice}" if kinds[1:] or not kinds[0].each else f"{number} totals"
        raise _not_allowed(name, faces, wanted)


def _can_place(faces: Sequence[Any], room: list[int], fits: Callable[[Any, int], bool]) -> bool:
    """Bipartite matching, by augmenting paths. Each place has room for so many faces."""
    held, left = [Counter[Any]() for _ in room], list(room)

    def settle(face: Any, tried: set[int]) -> bool:
        places = [place for place in range(len(room)) if place not in tried and fits(face, place)]
        tried.update(places)
        for place in sorted(places, key=lambda place: not left[place]):
            if left[place]:
                left[place] -= 1
            else:
                moved = next((other for other in +held[place] if settle(other, tried)), None)
                if moved is None:
                    continue
                held[place][moved] -= 1
            held[place][face] += 1
            return True
        return False

    return all(settle(face, set()) for face in faces)
