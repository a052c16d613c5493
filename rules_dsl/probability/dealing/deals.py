"""Deals the sources of some readings together, in the order that keeps the states fewest."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.dealing.automata import REJECTED, Automaton, Moves
from rules_dsl.probability.dealing.dealer import Dealer, Left, Shown
from rules_dsl.probability.dealing.readings import Reading, Timetable, peak
from rules_dsl.probability.dealing.streams import (
    Drawn,
    Face,
    Stream,
    Thrown,
    every_stream,
    in_pool_order,
)
from rules_dsl.probability.dealing.sums import plain_sums
from rules_dsl.probability.totals import digits_of, width_for

States = tuple[int, ...]  # one for each automaton
_MOST_BITS, _BITS_PER_STEP, _BITS_PER_STATE = 1 << 21, 2_000, 1_000


class JointMoves(dict[States, tuple[States, int, bool] | None]):
    """The next states, the shift of the weights, and whether all are final. Or a wrong guess."""

    def __init__(self, own: Sequence[tuple[int, Moves, int]]) -> None:
        self.own = own

    def __missing__(self, states: States) -> tuple[States, int, bool] | None:
        after, gain = list(states), 0
        for place, moves, stride in self.own:
            if after[place] > 0:
                after[place], more = moves[after[place]]
                gain += more * stride
        found = self[states] = None if REJECTED in after else (tuple(after), gain, max(after) < 0)
        return found


class Deal:
    """A step deals one class of faces that look alike to every reading.

    The readings of `rounds` are wanted one round after another, each after its step of `ends`.
    Without any, totals are kept outside the states, as far as they fit: the weights of all their
    values are the digits of one whole (Kronecker substitution), which a gain shifts.
    """

    def __init__(
        self, readings: Sequence[Reading], budget: Budget, rounds: Sequence[Sequence[Reading]] = ()
    ) -> None:
        self._rounds, every = rounds, [*readings, *(each for own in rounds for each in own)]
        sources = _with_their_stocks(source for reading in every for source in reading.sources)
        budget.spend(sum([len(reading.touched) for reading in every]))
        classes = _classes(every, sources)
        order, tables = self._best_order(every, list(classes))
        classes = {face: classes[face] for face in order}
        self.dealer, self.steps = Dealer(sources, classes, budget), len(order)
        self.width = width_for(self.dealer.scale)
        self.strides, self.spans, self.automata = [self.width], list[range](), list[Automaton]()
        for each, table in zip(every, tables, strict=True):
            span = each.fold.span
            emits = not rounds and 0 < (span.stop - span.start) * self.strides[-1] <= _MOST_BITS
            self.automata.append(Automaton(each, table, classes, self.dealer.places, emits))
            self.spans.append(span if emits else range(1))
            self.strides.append(self.strides[-1] * len(self.spans[-1]))
        self.ends = [end for _, end in self._waits(order)]
        self._moves: dict[Hashable, _ByCounts] = {}
        self._stepping: list[list[int]] = [[] for _ in order]
        for place, automaton in enumerate(self.automata):
            for step in automaton.faces:
                self._stepping[step].append(place)

    def _waits(self, order: Sequence[Face]) -> list[tuple[int, int]]:
        """For each round, the first step that bears on it, and the one after which it is due."""
        steps, waits, end = {face: step for step, face in enumerate(order)}, [], 0
        for own in self._rounds:
            touched = [steps[face] for each in own for face in each.touched if face in steps]
            end = max([end, *touched])
            waits.append((min(touched, default=end), end))
        return waits

    def _best_order(
        self, every: Sequence[Reading], faces: list[Face]
    ) -> tuple[list[Face], list[Timetable]]:
        ranks, tried = {face: rank for rank, face in enumerate(faces)}, []
        for order in self._orders(every, faces):
            tables = [reading.timetable(order, ranks) for reading in every]
            tried.append((sum([t.cost for t in tables]) + peak(self._waits(order)), order, tables))
            if not tried[-1][0]:
                break
        return min(tried, key=lambda each: each[0])[1:]

    def _orders(self, every: Sequence[Reading], faces: list[Face]) -> Iterator[list[Face]]:
        yield faces
        yield faces[::-1]
        by_column = {r.key: r for r in every if r.columns and not r.is_additive}
        grouped = [reading.grouping(faces) for reading in by_column.values()]
        yield from grouped
        turns = reversed(list(enumerate(self._rounds)))
        turn_of = {face: turn for turn, own in turns for each in own for face in each.touched}
        for order in [faces, *grouped] if turn_of else ():
            yield sorted(order, key=lambda face: turn_of.get(face, len(self._rounds)))

    def starts(self) -> Iterator[tuple[Left, States, int]]:
        """What is left, the states and the weights of each way to begin."""
        for left, sizes, weight in self.dealer.starts():
            for moves in product(
                *[automaton.starts(sizes, self.dealer.budget) for automaton in self.automata]
            ):
                self.dealer.budget.spend(len(moves))
                parts = zip(moves, self.spans, self.strides, strict=False)
                shift = sum([(gain - span.start) * stride for (_, gain), span, stride in parts])
                yield left, tuple([state for state, _ in moves]), weight << shift

    def moves(self, step: int) -> "_ByCounts":
        """The moves for each tuple of counts. Steps that act alike share them."""
        places, automata = self._stepping[step], self.automata
        key = tuple([(n, automata[n].acts[step]) for n in places])
        if key not in self._moves:
            moving = [(n, automata[n], self.strides[n]) for n in places]
            self._moves[key] = _ByCounts(self.dealer, step, moving)
        return self._moves[key]

    def values(self, states: States) -> list[Any]:
        return [a.values[state] for a, state in zip(self.automata, states, strict=False)]

    def unpacked(self, states: States, weights: int) -> Iterator[tuple[tuple[Any, ...], int]]:
        """The values of final states with each of their totals, and the weight of those."""
        values = self.values(states)
        totals = [(n, span, values[n] == 0) for n, span in enumerate(self.spans) if len(span) > 1]
        self.dealer.budget.spend(weights.bit_length() // self.width // 4)
        for place, weight in digits_of(weights, self.width) if totals else [(0, weights)]:
            for n, span, has_total in totals:
                place, own = divmod(place, len(span))
                values[n] = span[own] if has_total else values[n]
            yield tuple(values), weight


def _with_their_stocks(sources: Iterable[Stream]) -> list[Stream]:
    found: dict[Stream, None] = {}

    def add(source: Stream) -> None:
        if isinstance(source, Thrown | Drawn) and source not in found:
            for part in every_stream([source.stock] if isinstance(source, Drawn) else ()):
                add(part)
            found[source] = None

    for source in sources:
        add(source)
    return list(found)


def _classes(readings: Sequence[Reading], sources: Sequence[Stream]) -> dict[Face, list[Face]]:
    """The faces that are dealt as one, by the first of them, in the order of a pool."""
    stocks = [source.stock for source in sources if isinstance(source, Drawn)]
    looks: dict[Face, list[Hashable]] = {f: [] for source in sources for f in source.faces}
    for place, reading in enumerate(readings):
        for face in reading.touched:
            looks.setdefault(face, []).append((place, reading.looks(face)))
    ranked = set[Face]().union(*[reading.touched for reading in readings if reading.reads_order])
    alike: dict[Hashable, list[Face]] = {}
    run, before = 0, None
    kinds = dict.fromkeys(map(type, looks))  # a test may tie dice to cards
    for face in (f for kind in kinds for f in in_pool_order(f for f in looks if type(f) is kind)):
        seen = (*looks[face], *[stock.looks(face) for stock in stocks])
        if face in ranked and seen != before:
            run, before = run + 1, seen
        alike.setdefault((seen, face in ranked and run), []).append(face)
    return {faces[0]: faces for faces in alike.values()} or {None: []}


def dealt(readings: Sequence[Reading], budget: Budget) -> dict[tuple[Any, ...], int]:
    """The weight of each tuple of values."""
    if sums := plain_sums(readings, budget):
        return sums
    deal = Deal(readings, budget)
    open_states: dict[Left, dict[States, int]] = {}
    ended: dict[States, int] = {}
    for left, states, weights in deal.starts():
        open_states.setdefault(left, {})[states] = weights
    for step in range(deal.steps):
        open_states = _after(deal, step, open_states, ended)
    found: dict[tuple[Any, ...], int] = {}
    for states, weights in ended.items():
        for values, weight in deal.unpacked(states, weights):
            found[values] = found.get(values, 0) + weight
        budget.hold(len(found))
    return found


class _ByCounts(dict[Shown, JointMoves]):
    def __init__(
        self, dealer: Dealer, step: int, moving: Sequence[tuple[int, Automaton, int]]
    ) -> None:
        self.dealer, self.step, self.moving = dealer, step, moving

    def __missing__(self, shown: Shown) -> JointMoves:
        counts = self.dealer.counts(shown)
        own = [(n, each.moves(self.step, counts), stride) for n, each, stride in self.moving]
        return self.setdefault(shown, JointMoves(own))


def _after(
    deal: Deal, step: int, before: dict[Left, dict[States, int]], ended: dict[States, int]
) -> dict[Left, dict[States, int]]:
    """Deals one step. What no later face can change goes to `ended`, with all the ways to go on."""
    dealer, by_counts, is_last = deal.dealer, deal.moves(step), step == deal.steps - 1
    budget, may_end = dealer.budget, dealer.knows_the_rest or is_last
    after: dict[Left, dict[States, int]] = defaultdict(dict)
    held, remaining = 0, dict[Left, int]()
    for left, group in before.items():
        choices, bits = dealer.choices(step, left), sum(map(int.bit_length, group.values()))
        budget.spend(len(choices) * (1 + len(group) + bits // _BITS_PER_STEP), dealer.scale)
        new, members = 0, tuple(group.items())
        for counts, rest, ways in choices:
            moves, going, to_the_end = by_counts[counts], after[rest], 0
            for states, weights in members:
                if (moved := moves[states]) is None:
                    continue
                reached, shift, is_final = moved
                if is_final and may_end:
                    if not to_the_end:
                        if rest not in remaining:
                            remaining[rest] = dealer.remaining(step + 1, rest)
                        to_the_end = ways * remaining[rest]
                    into, more = ended, weights * to_the_end
                else:
                    into, more = going, weights * ways
                if shift:
                    more = more << shift if shift > 0 else more >> -shift
                if reached in into:
                    into[reached] += more
                else:
                    into[reached] = more
                    new += 1
        budget.hold(held := held + new * (1 + bits // len(group) // _BITS_PER_STATE))
    return {left: group for left, group in after.items() if group}
