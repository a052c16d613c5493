"""A reading as a finite automaton over the steps of one deal, built as its states are reached."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from rules_dsl.probability.budget import Budget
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
    def __init__(self, automaton: "Automaton", step: int, counts: Counts) -> None:
        self.automaton, self.step, self.counts = automaton, step, counts

    def __missing__(self, state: int) -> Move:
        automaton = self.automaton
        found = self[state] = automaton.moved(list(automaton.states[state]), self.step, self.counts)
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
        bound = [stream.bind(layout) for stream in self.fold.streams]
        self._shown, spent = [b.shown for b in bound], [b.is_spent for b in bound if b.is_spent]
        self._spent = spent if len(spent) == len(bound) else []
        due = [value for values in (table.due or {}).values() for value in values]
        self._waiting = {value: [layout.slot() for _ in self._feeds] for value in due}
        self._start, self._guesses = layout.slots, layout.guesses
        self._doubts = [slot for slot, items in self._guesses.items() if not items.is_exact]
        self._may_end_early = not (self._doubts or reading.may_fail)
        self.states: list[tuple[Any, ...]] = [()]
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._finals: dict[Any, int] = {}
        self.values: dict[int, Any] = {}
        self._moves: dict[tuple[int, ...], Moves] = {}
        # For each step, the first one that moves every state in the same way.
        self.acts, first = dict[int, int](), dict[Hashable, int]()
        for step, face in self.faces.items():
            is_own = self._feeds or step == self.last
            self.acts[step] = step if is_own else first.setdefault(reading.acts(face), step)

    def starts(self, sizes: Sizes, budget: Budget) -> Iterator[Move]:
        """One for each guess, of which just one will turn out right."""
        ends = (items.size(sizes) for items in self._guesses.values())
        guesses = [range(fewest, most + 1) for fewest, most in ends]
        budget.hold(number := prod(map(len, guesses)))
        budget.spend(number)
        for guessed in product(*guesses):
            slots = list(self._start)
            for slot, size in zip(self._guesses, guessed, strict=True):
                slots[slot] = size
            if (move := self.moved(slots, -1, ()))[0] != REJECTED:
                yield move

    def moves(self, step: int, counts: Counts) -> Moves:
        key = self.acts[step], *[counts[place] for place in self._places]
        if (found := self._moves.get(key)) is None:
            found = self._moves[key] = Moves(self, step, counts)
        return found

    def moved(self, slots: Slots, step: int, counts: Counts) -> Move:
        try:
            if self._feeds or step < 0:
                self._take(slots, step, counts)
            else:
                self._fold(slots, self.faces[step], counts)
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
            number = self._numbers[state] = len(self.states)
            self.states.append(state)
        return number, gain

    def _take(self, slots: Slots, step: int, counts: Counts) -> None:
        due = self.table.due
        if step >= 0:
            value = self.reading.key(face := self.faces[step])
            counts = [feed(slots, face, counts) for feed in self._feeds]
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
        first, *others = self._shown
        own = [first(slots, value, counts)]
        for shown in others:
            own.append(shown(slots, value, counts))
        self.fold.add(slots, value, own, self.table.values_descend)

    def _is_done(self, slots: Slots) -> bool:
        spent = self._spent
        return self.fold.is_done(slots) or (bool(spent) and all(each(slots) for each in spent))

    def _final(self, value: Any) -> int:
        if (number := self._finals.get(value)) is None:
            number = self._finals[value] = -1 - len(self._finals)
            self.values[number] = value
        return number
