"""What exploring and solving both need of arrays."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
Index = np.int32  # the number of a state or of a value
EPSILON = 2.0**-53  # the most that rounding changes a float by, relative to its size
CHUNK = 1 << 17  # items at a time, so that the arrays on the way stay in the processor's cache
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def chunks(length: int) -> Iterator[slice]:
    return (slice(start, start + CHUNK) for start in range(0, length, CHUNK))


def ranges(starts: Array, counts: Array) -> tuple[Array, Array]:
    """All the numbers of several ranges in a row, and for each which range it is of."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return (starts - np.cumsum(counts, dtype=np.int64) + counts).take(owners) + np.arange(
        len(owners)
    ), owners


def in_parts(starts: Array, counts: Array) -> Iterator[tuple[Array, Array]]:
    """As `ranges`, about a chunk at a time."""
    cuts = run_starts((np.cumsum(counts, dtype=np.int64) - 1) // CHUNK).tolist()
    for first, last in pairwise([*cuts, len(counts)]):
        places, owners = ranges(starts[first:last], counts[first:last])
        if len(places):
            yield places, owners + first


def run_starts(*keys: Array) -> Array:
    """Where each run of equal items begins, in arrays that go together."""
    is_first = np.zeros(len(keys[0]), bool)
    is_first[:1] = True
    for key in keys:
        is_first[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(is_first)


def sort_by(keys: Array, count: int, columns: Iterable[Array]) -> list[int]:
    """A stable counting sort in place, which needs less room than one `argsort` of it all.

    Gives where each of the `count` keys begins, and where the last one ends.
    """
    cuts, places = np.zeros(count + 1, np.int64), np.zeros(len(keys), np.int32)
    for part in chunks(len(keys)):
        cuts[1:] += np.bincount(keys[part], minlength=count)
    free = (cuts := np.cumsum(cuts))[:-1].copy()
    for part in chunks(len(keys)):
        counts = np.bincount(keys[part], minlength=count)
        places[part][np.argsort(keys[part], kind="stable")] = ranges(free, counts)[0]
        free += counts
    for column in columns:
        unsorted = column.copy()
        for part in chunks(len(keys)):
            column[places[part]] = unsorted[part]
    return list(map(int, cuts))


def sorted_by(keys: Array, items: Array) -> Array:
    """The items in the order of their keys, and then their own. None of either is negative.

    To sort them as one number each is several times as fast as an `argsort`.
    """
    both = np.empty(len(keys), np.int64)
    halves = both.view(Index).reshape(-1, 2)[:, :: 1 if sys.byteorder == "little" else -1]
    halves[:, 0], halves[:, 1] = items, keys
    both.sort()
    return halves[:, 0].copy()


def split(terms: Array, size: Array | float) -> tuple[Array, Array]:
    """Each term as a leading part and a rest, if their sizes add up to about `size` at most.

    The leading parts lie on a grid so coarse that they add up without rounding. A rest is at most
    16 × EPSILON × `size`, so the rounding of their sums hardly matters (Rump's extraction).
    """
    grid = np.ldexp(4.0, np.frexp(size)[1])
    leading = (terms + grid) - grid
    return leading, terms - leading


def slots_of(words: Sequence[Array], size: int) -> Array:
    """Hashes rows of 64-bit words into a table whose size is a power of two."""
    mixed = words[0].view(np.uint64) * _GOLDEN
    for word in words[1:]:
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ word.view(np.uint64)) * _GOLDEN
    mixed >>= np.uint64(65 - size.bit_length())
    return mixed.view(np.int64)


def distinct(items: Array) -> Array:
    """As `np.unique`, which is several times slower."""
    items = np.sort(items)
    found: Array = items[run_starts(items)]
    return found


class Growing:
    """An array to append to. `items` may have unused room at its end."""

    def __init__(self, dtype: type) -> None:
        self.items: Array = np.zeros(16, dtype)
        self.length = 0

    def extend(self, more: Any) -> None:
        start, self.length = self.length, self.length + len(more)
        if self.length > len(self.items):
            before, self.items = self.items[:start], np.empty(2 * self.length, self.items.dtype)
            self.items[:start] = before
        self.items[start : self.length] = more

    @property
    def used(self) -> Array:
        return self.items[: self.length]
