"""What is read from streams, as folds over their counts. A fold has a state's first slots."""

from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from enum import IntEnum
from typing import Any

from rules_dsl.probability.dealing.streams import Counts, Face, Slots, Stream, in_pool_order


class Order(IntEnum):
    """In which order the faces must come."""

    ANY = 0
    RISING_OR_FALLING = 1
    FALLING = 2


class Fold:
    """With a `span`, its first slot is a whole that stays in there, and that it only adds to."""

    streams: Sequence[Stream]
    start: tuple[Any, ...]
    order, is_additive, span, reads_face = Order.ANY, False, range(0), True

    @property
    def wanted(self) -> Set[Face]:
        return set().union(*[stream.faces for stream in self.streams])

    def looks(self, face: Face) -> Hashable:
        """Of a face that it wants."""
        return (face,)

    def acts(self, face: Face) -> Hashable:
        """What `add` reads of a face that it wants."""
        return self.looks(face) if self.reads_face else ()

    def add(self, slots: Slots, face: Face, counts: Counts, is_descending: bool) -> None:
        raise NotImplementedError

    def is_done(self, slots: Slots) -> bool:
        return False

    def value(self, slots: Slots) -> Any:
        return slots[0]


class Total(Fold):
    """The sum of the `worth` of each item. With `needs_one`, it is none if there is no item."""

    is_additive = True

    def __init__(
        self, items: Stream, worth: Mapping[Face, Any], zero: Any = 0, needs_one: bool = False
    ) -> None:
        self.streams, self.worth, self.start = (items,), worth, (zero, not needs_one)
        self.needs_one = needs_one
        if all(type(each) is int for each in (zero, *worth.values())):
            most, worths = items.size({})[1], [0, *worth.values()]
            self.span = range(min(worths) * most, max(worths) * most + 1)

    @property
    def wanted(self) -> Set[Face]:
        return self.worth.keys()

    def looks(self, face: Face) -> Hashable:
        return (self.worth[face],)

    def add(self, slots: Slots, face: Face, counts: Counts, is_descending: bool) -> None:
        if counts[0] and face in self.worth:
            slots[0], slots[1] = slots[0] + self.worth[face] * counts[0], True

    def value(self, slots: Slots) -> Any:
        return slots[0] if slots[1] else None


class Holds(Fold):
    """It gives `answer` if any item is this one, and otherwise the opposite."""

    start, is_additive = (False,), True

    def __init__(self, items: Stream, item: Face, answer: bool) -> None:
        self.streams, self.item, self.answer = (items,), item, answer

    def value(self, slots: Slots) -> Any:
        return slots[0] is self.answer

    @property
    def wanted(self) -> Set[Face]:
        return {self.item}

    def add(self, slots: Slots, face: Face, counts: Counts, is_descending: bool) -> None:
        if counts[0] and face == self.item:
            slots[0] = True

    def is_done(self, slots: Slots) -> bool:
        return bool(slots[0])


class Listed(Fold):
    """The items themselves, each as the one that it is `alike` to."""

    start, is_additive = ((),), True

    def __init__(self, items: Stream, alike: Callable[[Face], Face]) -> None:
        self.streams, self.alike = (items,), alike

    def looks(self, face: Face) -> Hashable:
        return (self.alike(face),)

    def add(self, slots: Slots, face: Face, counts: Counts, is_descending: bool) -> None:
        if counts[0]:
            slots[0] += (self.alike(face),) * counts[0]

    def value(self, slots: Slots) -> Any:
        return tuple(in_pool_order(slots[0]))


class Only(Listed):
    """The one item, or none."""

    def is_done(self, slots: Slots) -> bool:
        return bool(slots[0])

    def value(self, slots: Slots) -> Any:
        return slots[0][0] if slots[0] else None


class Groups(Fold):
    start, reads_face = ((),), False

    def __init__(self, items: Stream) -> None:
        self.streams = (items,)

    def add(self, slots: Slots, face: Face, counts: Counts, is_descending: bool) -> None:
        if counts[0]:
            slots[0] = tuple(sorted((*slots[0], counts[0]), reverse=True))


def _rank(face: Face) -> int:
    return face if isinstance(face, int) else int(face._rank)


class LongestRun(Fold):
    start, order = (0, 0), Order.RISING_OR_FALLING

    def __init__(self, items: Stream) -> None:
        self.streams = (items,)
        self.ranks = set(map(_rank, items.faces))

    def add(self, slots: Slots, face: Face, counts: Counts, is_descending: bool) -> None:
        run = slots[1] + 1 if counts[0] else 0
        following = _rank(face) + (-1 if is_descending else 1)
        slots[0], slots[1] = max(slots[0], run), run if following in self.ranks else 0


class Wins(Fold):
    """Its second slot has how many more of ours than of theirs are higher than this face."""

    start, order, reads_face = (0, 0), Order.FALLING, False

    def __init__(self, ours: Stream, theirs: Stream) -> None:
        self.streams = ours, theirs
        self.span = range(min(ours.size({})[1], theirs.size({})[1]) + 1)

    def add(self, slots: Slots, face: Face, counts: Counts, is_descending: bool) -> None:
        lead = slots[1]
        slots[0] += max(min(lead, counts[1]), 0)
        slots[1] = lead + counts[0] - counts[1]


class Same(Fold):
    start, reads_face = (True,), False

    def __init__(self, one: Stream, other: Stream) -> None:
        self.streams = one, other

    def add(self, slots: Slots, face: Face, counts: Counts, is_descending: bool) -> None:
        slots[0] = slots[0] and counts[0] == counts[1]

    def is_done(self, slots: Slots) -> bool:
        return not slots[0]


class PlaceOfExtreme(Fold):
    """The first place with the best of the `keys`, or 0. Then that key, and the items so far."""

    start, order = (0, None, 0), Order.FALLING

    def __init__(
        self, items: Stream, keys: Mapping[Face, Any], is_better: Callable[[Any, Any], bool]
    ) -> None:
        self.streams, self.keys, self.is_better = (items,), keys, is_better

    def looks(self, face: Face) -> Hashable:
        return (self.keys[face],)

    def add(self, slots: Slots, face: Face, counts: Counts, is_descending: bool) -> None:
        key = self.keys[face] if counts[0] else None
        if key is not None and (not slots[0] or self.is_better(key, slots[1])):
            slots[0], slots[1] = slots[2] + 1, key
        slots[2] += counts[0]
