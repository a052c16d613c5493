"""Sets and lists: making, comparing, counting and picking from them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from rules_dsl.runtime.arithmetic import _T
from rules_dsl.runtime.values import Code, Number, Range, Refused, _PastLimit
from rules_dsl.runtime.work import _LITTLE_WORK, _spend, _weigh


def _once_each(*items: _T) -> tuple[_T, ...]:
    return tuple(dict.fromkeys(items))


def _distinct(items: _T) -> _T:
    given: Any = items
    kept: Any = tuple(dict.fromkeys(given or ()))
    return kept if given else items


_MOST_ITEMS = 10_000


def _room_for(items: int) -> None:
    if items > _MOST_ITEMS:
        raise _PastLimit(f"A list has at most {_MOST_ITEMS:,} items.")


def _copies(number: int, item: _T) -> tuple[_T, ...]:
    if number < 0:
        raise Refused(f"A list cannot have {number} of something.")
    _room_for(number)
    if number > _LITTLE_WORK:
        _spend(number)
    return (item,) * number


def _joined(first: tuple[_T, ...], second: tuple[_T, ...]) -> tuple[_T, ...]:
    _room_for(size := len(first) + len(second))
    if size > 100:
        _spend(size // 100)  # copying is far quicker than looking at each
    return first + second


def _place_in_set(item: Any) -> Any:
    return getattr(item, "_rank", str(item) if hasattr(item, "terms") else item)


def _sorted_set(items: _T) -> _T:
    """Members in their declared order and once each, or other values from the lowest."""
    given: Any = items
    kept = set(given) if given and hasattr(given[0], "_rank") else given
    ordered: Any = tuple(sorted(kept or (), key=_place_in_set))
    return ordered if given else items


def _same_items(left: Iterable[object] | None, right: Iterable[object] | None) -> bool:
    return left is right if left is None or right is None else set(left) == set(right)


def _same_faces(left: Iterable[object] | None, right: Iterable[object] | None) -> bool:
    return left is right if left is None or right is None else Counter(left) == Counter(right)


def _matches(value: object, test: object) -> bool:
    """`test` is a value, a range, or a tuple of either."""
    if type(test) is tuple:
        _weigh(test)
        return any(_matches(value, part) for part in test)
    return value in test if isinstance(test, Range) else value == test


def _count(items: Iterable[object], test: object) -> int:
    if type(test) is int:
        return [*items].count(test)
    return sum(_matches(item, test) for item in items)


def _sum_of_codes(codes: Iterable[Code]) -> Code:
    return sum(codes, Code(0))


def _some(items: tuple[Any, ...]) -> tuple[Any, ...]:
    if not items:
        raise Refused("An empty set has no highest or lowest.")
    return items


def _largest(items: tuple[_T, ...]) -> _T:
    largest: _T = max(_some(items))
    return largest


def _smallest(items: tuple[_T, ...]) -> _T:
    smallest: _T = min(_some(items))
    return smallest


def _largest_number(numbers: tuple[Number, ...]) -> Number:
    return _largest(numbers)


def _smallest_number(numbers: tuple[Number, ...]) -> Number:
    return _smallest(numbers)
