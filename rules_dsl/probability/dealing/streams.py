"""Multisets as streams: given how many items of each source show a face, how many do they have?

A stream is plain data until it is bound to an order of dealing. What it must remember from face to
face lies in `slots`, which belong to the state of the deal.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from typing import Any, NamedTuple

from rules_dsl.probability.budget import Overgrown
from rules_dsl.probability.faces import Supply
from rules_dsl.runtime import MOST_ITEMS

Face = Any
Slots = list[Any]
Counts = Sequence[int]
Size = tuple[int, int]  # the fewest and the most items
Sizes = Mapping["Stream", int]  # of the sources, where they are known


class Bound(NamedTuple):
    """`is_spent` tells from the slots that no more items will come, if the stream can know that."""

    shown: Callable[[Slots, Face, Counts], int]
    is_spent: Callable[[Slots], bool] | None = None


class Rejected(Exception):
    """The size that a window has guessed is wrong."""


class Layout(NamedTuple):
    """What streams are bound to. Binding adds to `slots`, and to the `guesses` of a size in them.

    `places` has each source's place in the counts, and `classes` the faces that go by one of them.
    The slot `failure` gets the exception, if the test of a `where` refuses an item that is there.
    """

    places: Mapping["Stream", int]
    classes: Mapping[Face, Sequence[Face]]
    is_descending: bool
    slots: Slots
    guesses: dict[int, "Stream"]
    failure: int

    def kept(self, slots: Slots, number: int, verdict: bool | Exception | None) -> int:
        if number and isinstance(verdict, Exception):
            slots[self.failure] = slots[self.failure] or verdict
        return number if verdict is True else 0

    def slot(self) -> int:
        self.slots.append(0)
        return len(self.slots) - 1


def in_pool_order(faces: Iterable[Face]) -> list[Face]:
    """From the highest, or the members of a choice in their declared order."""
    listed = list(faces)
    if listed and hasattr(listed[0], "_rank"):
        return sorted(listed, key=lambda face: face._rank, reverse=hasattr(listed[0], "_steps"))
    return sorted(listed, reverse=True)


class Stream:
    """It can give only its `faces`.

    One that `is_additive` may be given the items of a face in several parts, and one that
    `is_exact` has a size that follows from those of its sources.
    """

    faces: Set[Face]
    parts: Sequence["Stream"] = ()
    is_additive = is_exact = True

    def size(self, sizes: Sizes) -> Size:
        return 0, self.parts[0].size(sizes)[1]

    def looks(self, face: Face) -> Hashable:
        """Equal for faces that can be dealt as one."""
        return tuple([part.looks(face) for part in self.parts])

    def acts(self, face: Face) -> Hashable:
        """What its count depends on, beside the counts of its parts."""
        return None

    def touching(self, wanted: Set[Face]) -> Set[Face]:
        """The faces whose dealing bears on its counts of those that are wanted."""
        wanted = wanted & self.faces
        return (
            set().union(*[part.touching(wanted) for part in self.parts]) if self.parts else wanted
        )

    def bind(self, layout: Layout) -> Bound:
        place = layout.places[self]
        return Bound(lambda slots, face, counts: counts[place])


def every_stream(streams: Iterable[Stream]) -> Iterator[Stream]:
    for stream in streams:
        yield stream
        yield from every_stream(stream.parts)


class Thrown(Stream):
    """A source: dice, each of which falls by itself."""

    def __init__(self, supply: Supply) -> None:
        self.supply, self.faces = supply, {face for kind in supply.kinds for face in kind}

    def size(self, sizes: Sizes) -> Size:
        numbers = [sizes[self]] if self in sizes else list(map(sum, self.supply.counts))
        return min(numbers), max(numbers)


class Drawn(Stream):
    """A source: so many items of a stock, which may be what other sources have left."""

    def __init__(self, number: int, stock: Stream) -> None:
        self.number, self.stock, self.faces = number, stock, stock.faces

    def size(self, sizes: Sizes) -> Size:
        return self.number, self.number


class Column(Stream):
    """A value for each item of `inner`. To the streams above it, it is a source of those values."""

    def __init__(self, inner: Stream, key: Callable[[Face], Face]) -> None:
        self.inner, self.key, self.faces = inner, key, set(map(key, inner.faces))
        self.is_exact = inner.is_exact

    def size(self, sizes: Sizes) -> Size:
        return self.inner.size(sizes)


class Known(Stream):
    is_additive = False

    def __init__(self, items: Iterable[Face]) -> None:
        self.items = Counter(items)
        self.faces = self.items.keys()

    def size(self, sizes: Sizes) -> Size:
        return self.items.total(), self.items.total()

    def acts(self, face: Face) -> Hashable:
        return (face,)

    def bind(self, layout: Layout) -> Bound:
        items = self.items
        held = {one: sum([items[face] for face in alike]) for one, alike in layout.classes.items()}
        return Bound(lambda slots, face, counts: held[face])


class Where(Stream):
    """`verdicts` has, for each face of its items, whether it fits or else why that is refused."""

    is_exact = False

    def __init__(self, items: Stream, verdicts: Mapping[Face, bool | Exception]) -> None:
        self.parts, self.verdicts = (items,), verdicts
        self.faces = {face for face, verdict in verdicts.items() if verdict is True}
        self.failing = {face for face, verdict in verdicts.items() if type(verdict) is not bool}

    def looks(self, face: Face) -> Hashable:
        return self.verdicts.get(face, False), self.parts[0].looks(face)

    def acts(self, face: Face) -> Hashable:
        return self.verdicts.get(face, False)

    def touching(self, wanted: Set[Face]) -> Set[Face]:
        return self.parts[0].touching(wanted & self.faces | self.failing)

    def bind(self, layout: Layout) -> Bound:
        (count, is_spent), verdicts = self.parts[0].bind(layout), self.verdicts
        return Bound(lambda s, f, c: layout.kept(s, count(s, f, c), verdicts.get(f)), is_spent)


class WhereCounted(Stream):
    """A `where` whose test also reads how many of the item the `others` have."""

    is_additive = is_exact = False

    def __init__(
        self,
        items: Stream,
        others: Sequence[Stream],
        verdict: Callable[..., bool | Exception],
        may_fail: bool,
    ) -> None:
        self.parts, self.faces, self.verdict = (items, *others), items.faces, cache(verdict)
        self.failing = items.faces if may_fail else set()

    def looks(self, face: Face) -> Hashable:
        return (face,) if face in self.faces else super().looks(face)

    def acts(self, face: Face) -> Hashable:
        return (face,)

    def touching(self, wanted: Set[Face]) -> Set[Face]:
        return super().touching(wanted | self.failing)

    def bind(self, layout: Layout) -> Bound:
        bound, verdict = [part.bind(layout) for part in self.parts], self.verdict

        def count(slots: Slots, face: Face, counts: Counts) -> int:
            own, *others = [each.shown(slots, face, counts) for each in bound]
            return own and layout.kept(slots, own, verdict(face, *others))

        return Bound(count, bound[0].is_spent)


class Union(Stream):
    def __init__(self, one: Stream, other: Stream) -> None:
        self.parts, self.faces = (one, other), one.faces | other.faces
        self.is_exact = one.is_exact and other.is_exact
        if self.size({})[1] > MOST_ITEMS:
            raise Overgrown(f"A list has at most {MOST_ITEMS:,} items.")

    def size(self, sizes: Sizes) -> Size:
        (a, b), (c, d) = (part.size(sizes) for part in self.parts)
        return a + c, b + d

    def bind(self, layout: Layout) -> Bound:
        one, other = (part.bind(layout).shown for part in self.parts)
        return Bound(lambda s, face, c: one(s, face, c) + other(s, face, c))


class Without(Stream):
    """If the `others` are known to lie `within` the items, faces that look alike stay one."""

    is_additive = False

    def __init__(self, items: Stream, others: Stream, within: bool = False) -> None:
        self.parts, self.faces, self.within = (items, others), items.faces, within
        self.is_exact = within and items.is_exact and others.is_exact

    def size(self, sizes: Sizes) -> Size:
        (a, b), (c, d) = (part.size(sizes) for part in self.parts)
        return max(a - d, 0), max(b - c, 0) if self.within else b

    def looks(self, face: Face) -> Hashable:
        items, others = self.parts
        if self.within:
            return super().looks(face)
        is_own = face in items.faces
        return (face,) if is_own and face in others.faces else (is_own, super().looks(face))

    def bind(self, layout: Layout) -> Bound:
        (one, is_spent), (other, _) = (part.bind(layout) for part in self.parts)
        return Bound(lambda s, face, c: max(one(s, face, c) - other(s, face, c), 0), is_spent)


class Distinct(Stream):
    is_additive = is_exact = False

    def __init__(self, items: Stream) -> None:
        self.parts, self.faces = (items,), items.faces

    def looks(self, face: Face) -> Hashable:
        return (face,) if face in self.faces else super().looks(face)

    def bind(self, layout: Layout) -> Bound:
        count, is_spent = self.parts[0].bind(layout)
        return Bound(lambda s, face, c: min(count(s, face, c), 1), is_spent)


class Window(Stream):
    """The items past place `start` up to place `stop`, counted from the top or from the bottom.

    Dealt from the other end, it guesses how many items will come, and all wrong guesses die out.
    """

    is_additive = False

    def __init__(self, items: Stream, start: int, stop: int, from_top: bool) -> None:
        self.parts, self.from_top = (items,), from_top
        self.start, self.stop = start, max(stop, start)
        self.faces, self.is_exact = items.faces, items.is_exact

    def size(self, sizes: Sizes) -> Size:
        fewest, most = (max(min(n, self.stop) - self.start, 0) for n in self.parts[0].size(sizes))
        return fewest, most

    def touching(self, wanted: Set[Face]) -> Set[Face]:
        return self.parts[0].touching(self.faces)

    def bind(self, layout: Layout) -> Bound:
        count, slot = self.parts[0].bind(layout).shown, layout.slot()
        start, stop = self.start, self.stop

        def passing(slots: Slots, face: Face, counts: Counts) -> int:
            before = slots[slot]
            slots[slot] = after = min(before + count(slots, face, counts), stop)
            return int(max(after - max(before, start), 0))

        def coming(slots: Slots, face: Face, counts: Counts) -> int:
            before = slots[slot]
            slots[slot] = after = before - count(slots, face, counts)
            if after < 0:
                raise Rejected
            return int(max(min(before, stop) - max(after, start), 0))

        if self.from_top == layout.is_descending:
            return Bound(passing, lambda slots: slots[slot] >= stop)
        layout.guesses[slot] = self.parts[0]
        return Bound(coming, lambda slots: slots[slot] <= start)
