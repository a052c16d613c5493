"""Deals the sources of some readings together, in the order that keeps the states fewest."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, product
from typing import Any

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.dealing.automata import REJECTED, Automaton, Moves
from rules_dsl.probability.dealing.dealer import Dealer, Left
from rules_dsl.probability.dealing.readings import Reading, Timetable, peak
from rules_dsl.probability.dealing.streams import (
    Counts,
    Drawn,
    Face,
    Stream,
    Thrown,
    every_stream,
    in_pool_order,
)

States = tuple[int, ...]  # one for each automaton
_Totals = dict[int, int]  # the weight of each packed tuple of totals
_TOTALS_PER_STEP = 4


class JointMoves(dict[States, tuple[States, int, bool] | None]):
    """The next states, the packed gain, and whether all are final. None is a wrong guess."""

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
    Without any, totals are kept outside the states, packed into one whole by their `strides`.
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
        self.automata = [
            Automaton(
                each, table, classes, self.dealer.places, not rounds and bool(each.fold.bound)
            )
            for each, table in zip(every, tables, strict=True)
        ]
        self.ends = [end for _, end in self._waits(order)]
        self.spans = [2 * a.fold.bound + 1 if a.emits else 1 for a in self.automata]
        self.strides = list(accumulate(self.spans, int.__mul__, initial=1))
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

    def starts(self) -> Iterator[tuple[Left, States, int, int]]:
        """What is left, the states, the packed totals and the weight of each way to begin."""
        for left, sizes, weight in self.dealer.starts():
            for moves in product(*[automaton.starts(sizes) for automaton in self.automata]):
                self.dealer.budget.spend(len(moves))
                gain = sum([more * n for (_, more), n in zip(moves, self.strides, strict=False)])
                yield left, tuple([state for state, _ in moves]), gain, weight

    def moves(self, step: int, counts: Counts) -> JointMoves:
        return JointMoves(
            [
                (n, self.automata[n].moves(step, counts), self.strides[n])
                for n in self._stepping[step]
            ]
        )

    def values(self, states: States, packed: int = 0) -> tuple[Any, ...]:
        found = []
        for automaton, state, span in zip(self.automata, states, self.spans, strict=False):
            value = automaton.values[state]
            if span > 1:
                packed, total = divmod(packed + span // 2, span)
                value = total - span // 2 if value == 0 else value
            found.append(value)
        return tuple(found)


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
    deal = Deal(readings, budget)
    open_states: dict[Left, dict[States, _Totals]] = {}
    ended: dict[States, _Totals] = {}
    for left, states, gain, weight in deal.starts():
        open_states.setdefault(left, {})[states] = {gain: weight}
    for step in range(deal.steps):
        open_states = _after(deal, step, open_states, ended)
    weights: dict[tuple[Any, ...], int] = {}
    budget.hold(sum(map(len, ended.values())))
    for states, totals in ended.items():
        for packed, weight in totals.items():
            values = deal.values(states, packed)
            weights[values] = weights.get(values, 0) + weight
    return weights


class _ByCounts(dict[Counts, JointMoves]):
    def __init__(self, deal: Deal, step: int) -> None:
        self.moves = partial(deal.moves, step)

    def __missing__(self, counts: Counts) -> JointMoves:
        return self.setdefault(counts, self.moves(counts))


def _after(
    deal: Deal, step: int, before: dict[Left, dict[States, _Totals]], ended: dict[States, _Totals]
) -> dict[Left, dict[States, _Totals]]:
    """Deals one step. What no later face can change goes to `ended`, with all the ways to go on."""
    dealer, by_counts, is_last = deal.dealer, _ByCounts(deal, step), step == deal.steps - 1
    budget, may_end = dealer.budget, dealer.knows_the_rest or is_last
    after: dict[Left, dict[States, _Totals]] = {}
    held = 0
    for left, group in before.items():
        choices = dealer.choices(step, left)
        work = 1 + len(group) + sum(map(len, group.values())) // _TOTALS_PER_STEP
        budget.spend(len(choices) * work, dealer.scale)
        for counts, rest, ways in choices:
            moves, going, ending = by_counts[counts], None, 0
            for states, totals in group.items():
                if (moved := moves[states]) is None:
                    continue
                reached, gain, is_final = moved
                if is_final and may_end:
                    factor = ending = ending or ways * dealer.remaining(step + 1, rest)
                    into = ended
                else:
                    factor = ways
                    into = going = after.setdefault(rest, {}) if going is None else going
                if (sums := into.get(reached)) is None:
                    into[reached] = {total + gain: w * factor for total, w in totals.items()}
                    held += len(totals)
                    continue
                for total, weight in totals.items():
                    sums[total + gain] = sums.get(total + gain, 0) + weight * factor
        budget.hold(held)
    return after
