"""The items of a list or a pool: by their place, from 1, and taken together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, overload

from rules_dsl.runtime.arithmetic import _T
from rules_dsl.runtime.items import _room_for
from rules_dsl.runtime.values import Number, Refused
from rules_dsl.runtime.work import _spend


def _highest_first(items: Iterable[_T]) -> tuple[_T, ...]:
    ordered: list[Any] = list(items)
    ordered.sort(reverse=True)
    return tuple(ordered)


def _in_declared_order(members: Iterable[_T]) -> tuple[_T, ...]:
    return tuple(sorted(members, key=lambda member: vars(member)["_rank"]))


def _wholes(low: int, high: int) -> tuple[int, ...]:
    _room_for(high - low + 1)
    return tuple(range(low, high + 1))


def _weighed(items: tuple[_T, ...]) -> tuple[_T, ...]:
    """Counts the work of going through these for each item of another list."""
    _spend(len(items) + 1)
    return items


def _item(items: tuple[_T, ...], place: int) -> _T:
    if not 0 < place <= len(items):
        raise Refused(f"There is no item at place {place}.")
    return items[place - 1]


def _item_if_any(items: tuple[_T, ...], place: int) -> _T | None:
    return items[place - 1] if 0 < place <= len(items) else None


def _with_item(items: tuple[_T, ...], place: int, item: _T) -> tuple[_T, ...]:
    if not 0 < place <= len(items):
        _item(items, place)  # which refuses it
    changed = [*items]
    changed[place - 1] = item
    return tuple(changed)


def _first(items: tuple[_T, ...], number: int) -> tuple[_T, ...]:
    return items[:number] if number > 0 else ()


def _last(items: tuple[_T, ...], number: int) -> tuple[_T, ...]:
    return items[-number:] if number > 0 else ()


def _without(items: tuple[_T, ...], others: Sequence[object]) -> tuple[_T, ...]:
    """The items, less the first equal one for each of the others."""
    left: list[Any] = list(items)
    if len(others) < 20:
        for other in others:
            if other in left:
                left.remove(other)
        return tuple(left)
    owed = Counter(others)
    left.clear()
    for item in items:
        if owed[item] > 0:
            owed[item] -= 1
        else:
            left.append(item)
    return tuple(left)


def _places(fits: Sequence[bool]) -> tuple[int, ...]:
    return tuple([place for place, is_fit in enumerate(fits, 1) if is_fit])


def _places_by_lowest(keys: Sequence[Any]) -> tuple[int, ...]:
    """The places in the order of their keys. Equals keep their order."""
    return tuple(sorted(range(1, len(keys) + 1), key=lambda place: keys[place - 1]))


def _places_by_highest(keys: Sequence[Any]) -> tuple[int, ...]:
    return tuple(sorted(range(1, len(keys) + 1), key=lambda place: keys[place - 1], reverse=True))


def _place_of_lowest(keys: Sequence[Any]) -> int:
    """The first place with the lowest key, or 0. An item that does not fit has no key."""
    given = [key for key in keys if key is not None]
    return keys.index(min(given)) + 1 if given else 0


def _place_of_highest(keys: Sequence[Any]) -> int:
    given = [key for key in keys if key is not None]
    return keys.index(max(given)) + 1 if given else 0


def _groups(items: Iterable[object]) -> tuple[int, ...]:
    return _highest_first(Counter(items).values())


def _longest_run(items: Iterable[Any]) -> int:
    held, longest = {getattr(item, "_rank", item) for item in items}, 0
    for start in held:
        length = 0
        while start - 1 not in held and start + length in held:
            length += 1
        longest = max(longest, length)
    return longest


def _wins(ours: Iterable[Any], theirs: Iterable[Any]) -> int:
    pairs = zip(_highest_first(ours), _highest_first(theirs), strict=False)
    return sum(1 for one, other in pairs if one > other)


@overload
def _best(faces: tuple[int, ...], number: int = 1) -> int: ...
@overload
def _best(faces: tuple[Number, ...], number: int = 1) -> Number: ...
def _best(faces: tuple[Number, ...], number: int = 1) -> Number:
    if not faces or number < 0:
        raise Refused("There are no dice to take the highest of.")
    return sum(sorted(faces, reverse=True)[:number])


@overload
def _worst(faces: tuple[int, ...], number: int = 1) -> int: ...
@overload
def _worst(faces: tuple[Number, ...], number: int = 1) -> Number: ...
def _worst(faces: tuple[Number, ...], number: int = 1) -> Number:
    if not faces or number < 0:
        raise Refused("There are no dice to take the lowest of.")
    return sum(sorted(faces)[:number])


@overload
def _best_if_any(faces: tuple[int, ...], number: int) -> int | None: ...
@overload
def _best_if_any(faces: tuple[Number, ...], number: int) -> Number | None: ...
def _best_if_any(faces: tuple[Number, ...], number: int) -> Number | None:
    return _best(faces, number) if faces and number >= 0 else None


@overload
def _worst_if_any(faces: tuple[int, ...], number: int) -> int | None: ...
@overload
def _worst_if_any(faces: tuple[Number, ...], number: int) -> Number | None: ...
def _worst_if_any(faces: tuple[Number, ...], number: int) -> Number | None:
    return _worst(faces, number) if faces and number >= 0 else None
