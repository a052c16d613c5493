"""A reading as a finite automaton over the steps of one deal, built as its states are reached."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from rules_dsl.probability.dealing.readings import Reading, Timetable
from rules_dsl.probability.dealing.streams import (
    Counts,
    Face,
    Layout,
    Rejected,
    Sizes,
    Slots,
    Stream,
)

REJECTED = 0
# The next state, and what it adds to the total that is kept outside the states.
Move = tuple[int, int]


class Moves(dict[int, Move]):
    def __init__(self, move: Callable[[int], Move]) -> None:
        self.move = move

    def __missing__(self, state: int) -> Move:
        found = self[state] = self.move(state)
        return found


class Automaton:
    """Its states are numbers. Those below 0 are final, and stand for one of `values`.

    A value may be the exception that has refused an item. With `emits`, a total is no part of the
    states, and a value of 0 stands for it.
    """

    def __init__(
        self,
        reading: Reading,
        table: Timetable,
        classes: Mapping[Face, Sequence[Face]],
        places: Mapping[Stream, int],
        emits: bool,
    ) -> None:
        self.reading, self.fold, self.table, self.emits = reading, reading.fold, table, emits
        self.faces = {step: face for step, face in enumerate(classes) if face in reading.touched}
        self.last = max(self.faces, default=-1)
        self._places = [places[source] for source in reading.sources]
        self._failure = failure = len(self.fold.start)
        layout = Layout(places, classes, table.faces_descend, [*self.fold.start, None], {}, failure)
        self._feeds = []
        if reading.columns or table.due is not None:
            self._feeds = [feed.bind(layout).shown for feed in reading.feeds]
            given: Sequence[Stream] = reading.columns or reading.sources
            own = {stream: n for n, stream in enumerate(given)}
            values = {value: [value] for value in reading.values} if reading.columns else classes
            layout = layout._replace(places=own, classes=values, is_descending=table.values_descend)
        self._bound = [stream.bind(layout) for stream in self.fold.streams]
        due = [value for values in (table.due or {}).values() for value in values]
        self._waiting = {value: [layout.slot() for _ in self._feeds] for value in due}
        self._start, self._guesses = layout.slots, layout.guesses
        self._doubts = [slot for slot, items in self._guesses.items() if not items.is_exact]
        self._may_end_early = not (self._doubts or reading.may_fail)
        self._states: list[tuple[Any, ...]] = [()]
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._finals: dict[Any, int] = {}
        self.values: dict[int, Any] = {}
        self._moves: dict[tuple[int, ...], Moves] = {}

    def starts(self, sizes: Sizes) -> Iterator[Move]:
        """One for each guess, of which just one will turn out right."""
        ends = (items.size(sizes) for items in self._guesses.values())
        for guessed in product(*[range(fewest, most + 1) for fewest, most in ends]):
            slots = list(self._start)
            for slot, size in zip(self._guesses, guessed, strict=True):
                slots[slot] = size
            if (move := self._moved(slots, -1, ()))[0] != REJECTED:
                yield move

    def moves(self, step: int, counts: Counts) -> Moves:
        key = step, *[counts[place] for place in self._places]
        if (found := self._moves.get(key)) is None:
            found = Moves(lambda state: self._moved(list(self._states[state]), step, counts))
            self._moves[key] = found
        return found

    def _moved(self, slots: Slots, step: int, counts: Counts) -> Move:
        try:
            self._take(slots, step, counts)
        except Rejected:
            return REJECTED, 0
        gain = 0
        if self.emits:
            gain, slots[0] = slots[0], 0
        if step == self.last or (self._may_end_early and self._is_done(slots)):
            if any(slots[slot] for slot in self._doubts):
                return REJECTED, 0
            return self._final(slots[self._failure] or self.fold.value(slots)), gain
        if (number := self._numbers.get(state := tuple(slots))) is None:
            number = self._numbers[state] = len(self._states)
            self._states.append(state)
        return number, gain

    def _take(self, slots: Slots, step: int, counts: Counts) -> None:
        due = self.table.due
        if step >= 0:
            value = face = self.faces[step]
            if self._feeds:
                value, counts = (
                    self.reading.key(face),
                    [f(slots, face, counts) for f in self._feeds],
                )
            if due is None:
                self._fold(slots, value, counts)
            for slot, count in zip(self._waiting.get(value, ()), counts, strict=False):
                slots[slot] += count
        for value in due.get(step, ()) if due else ():
            counts = [slots[slot] for slot in self._waiting[value]]
            for slot in self._waiting[value]:
                slots[slot] = 0
            self._fold(slots, value, counts)

    def _fold(self, slots: Slots, value: Face, counts: Counts) -> None:
        own = [count(slots, value, counts) for count, _ in self._bound]
        self.fold.add(slots, value, own, self.table.values_descend)

    def _is_done(self, slots: Slots) -> bool:
        return self.fold.is_done(slots) or all(s and s(slots) for _, s in self._bound)

    def _final(self, value: Any) -> int:
        if (number := self._finals.get(value)) is None:
            number = self._finals[value] = -1 - len(self._finals)
            self.values[number] = value
        return number
