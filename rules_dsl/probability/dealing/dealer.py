"""In how many ways the items that each source has left can show the next face."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, product
from math import comb, prod
from typing import NamedTuple

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.dealing.streams import (
    Counts,
    Drawn,
    Face,
    Known,
    Layout,
    Sizes,
    Stream,
    Thrown,
)

# Both are rows of numbers that are packed into one whole, which is quick to join and to hash.
Left = int  # for each source, how many items of each of its kinds are left
Shown = int  # for each source, how many of its items show the face
Choice = tuple[Shown, Left, int]  # with its weight
_Classes = Mapping[Face, Sequence[Face]]
_FEW_CHOICES = 200


class _Digits(NamedTuple):
    """Where the numbers of one source are in a `Shown` and in a `Left`."""

    width: int
    shown_at: int
    left_at: int
    kinds: int

    @property
    def mask(self) -> Left:
        return (1 << self.width * self.kinds) - 1 << self.left_at

    def packed(self, numbers: Sequence[int]) -> Left:
        return sum([n << self.width * kind for kind, n in enumerate(numbers)]) << self.left_at

    def numbers(self, left: Left) -> list[int]:
        left, digit = left >> self.left_at, (1 << self.width) - 1
        return [left >> self.width * kind & digit for kind in range(self.kinds)]


class _Dice:
    """Kinds of dice that agree in all the faces to come are one kind from there on."""

    is_known = True

    def __init__(self, source: Thrown, classes: _Classes, digits: _Digits, budget: Budget) -> None:
        kinds, self.starts, self.scale = source.supply
        self.digits, self.budget = digits, budget
        self.weights = [
            [sum([k.get(f, 0) for f in alike]) for alike in classes.values()] for k in kinds
        ]
        self.tails = [[*accumulate(reversed(weights), initial=0)][::-1] for weights in self.weights]
        self.merged = [[0] * len(kinds)]
        for step in range(len(classes) - 1, 0, -1):
            futures = [(w[step], n) for w, n in zip(self.weights, self.merged[-1], strict=True)]
            self.merged.append([futures.index(future) for future in futures])
        self.merged.reverse()
        self._known: dict[tuple[int, Left], list[Choice]] = {}
        # For each step, the first one that has the same choices.
        first: dict[object, int] = {}
        self.like = []
        for step, merged in enumerate(self.merged):
            now = [
                (w[step], not t[step + 1]) for w, t in zip(self.weights, self.tails, strict=True)
            ]
            self.like.append(first.setdefault((*now, *merged), step))

    def choices(self, step: int, left: Left, counts: Counts) -> list[Choice]:
        if (found := self._known.get((step := self.like[step], left))) is None:
            found = [(0, 0, 1)]
            for kind, number in enumerate(self.digits.numbers(left)):
                if number:
                    found = self._with_kind(found, step, kind, number)
            self._known[step, left] = found
        return found

    def _with_kind(self, before: list[Choice], step: int, kind: int, number: int) -> list[Choice]:
        weight, (width, shown_at, left_at, _) = self.weights[kind][step], self.digits
        left_at += width * self.merged[step][kind]
        if not self.tails[kind][step + 1]:
            own = [(number << shown_at, 0, weight**number)]
        else:
            self.budget.spend(len(before) * number * bool(weight), self.scale)
            own, ways = [], 1
            for shown in range(number + 1 if weight else 1):
                own.append((shown << shown_at, number - shown << left_at, ways))
                ways = ways * (number - shown) * weight // (shown + 1)
        if before == [(0, 0, 1)]:
            return own
        after: dict[tuple[Shown, Left], int] = {}
        for count, rest, so_far in before:
            for shown, kept, ways in own:
                key = count + shown, rest + kept
                after[key] = after.get(key, 0) + so_far * ways
        return [(*key, ways) for key, ways in after.items()]

    def remaining(self, step: int, left: Left) -> int:
        numbers = self.digits.numbers(left)
        return prod([tails[step] ** n for tails, n in zip(self.tails, numbers, strict=True)])


class _Cards:
    def __init__(
        self, source: Drawn, classes: _Classes, digits: _Digits, places: Mapping[Stream, int]
    ) -> None:
        self.count = source.stock.bind(Layout(places, classes, True, [], {}, 0)).shown
        self.faces, self.starts, self.digits = list(classes), {(source.number,): 1}, digits
        # Of a stock that other hands have been drawn from, only an upper bound is known.
        self.is_known, most = isinstance(source.stock, Known), source.stock.size({})[1]
        held = [
            self.count([], face, ())
            if self.is_known
            else most * (not source.faces.isdisjoint(alike))
            for face, alike in classes.items()
        ]
        self.tails = [*accumulate(reversed(held), initial=0)][::-1]
        self.scale, self.like = comb(most, source.number), range(len(classes))

    def choices(self, step: int, left: Left, counts: Counts) -> list[Choice]:
        _, shown_at, left_at, _ = self.digits
        number, held = left >> left_at, self.count([], self.faces[step], counts)
        shown = range(max(number - self.tails[step + 1], 0), min(number, held) + 1)
        return [(n << shown_at, number - n << left_at, comb(held, n)) for n in shown]

    def remaining(self, step: int, left: Left) -> int:
        return comb(self.tails[step], left >> self.digits.left_at)


class Dealer:
    """`sources` come after those that their stocks are made of. No weight is above `scale`."""

    def __init__(self, sources: Sequence[Stream], classes: _Classes, budget: Budget) -> None:
        self.places, self.budget = {source: n for n, source in enumerate(sources)}, budget
        self._hands: list[_Dice | _Cards] = []
        shown_at = left_at = 0
        for source in sources:
            if isinstance(source, Drawn):
                digits = _Digits(source.number.bit_length(), shown_at, left_at, 1)
                self._hands.append(_Cards(source, classes, digits, self.places))
            else:
                assert isinstance(source, Thrown)
                kinds, starts, _ = source.supply
                digits = _Digits(max(map(sum, starts)).bit_length(), shown_at, left_at, len(kinds))
                self._hands.append(_Dice(source, classes, digits, budget))
            shown_at, left_at = shown_at + digits.width, left_at + digits.width * digits.kinds
        self._masked = [(hand, hand.digits.mask) for hand in self._hands]
        self._count_at = [(h.digits.shown_at, (1 << h.digits.width) - 1) for h in self._hands]
        self._like = list(zip(*[hand.like for hand in self._hands], strict=True))
        self._known: dict[object, list[Choice]] = {}
        self.scale = prod([hand.scale for hand in self._hands])
        self.knows_the_rest = all(hand.is_known for hand in self._hands)

    def starts(self) -> Iterator[tuple[Left, Sizes, int]]:
        self.budget.hold(prod([len(hand.starts) for hand in self._hands]))
        for start in product(*[hand.starts.items() for hand in self._hands]):
            own = [numbers for numbers, _ in start]
            left = sum([h.digits.packed(n) for h, n in zip(self._hands, own, strict=True)])
            sizes = dict(zip(self.places, map(sum, own), strict=True))
            yield left, sizes, prod([weight for _, weight in start])

    def counts(self, shown: Shown) -> Counts:
        return [shown >> at & digit for at, digit in self._count_at]

    def choices(self, step: int, left: Left) -> list[Choice]:
        key = self._like[step] if self._like else (), left
        if known := self._known.get(key):
            return known
        found = [(0, 0, 1)]
        for hand, mask in self._masked:
            alike = hand.choices(step, left & mask, ()) if hand.is_known else None
            if alike and hand is self._hands[0]:
                found = alike
                continue
            found = [
                (before + shown, rests + rest, so_far * ways)
                for before, rests, so_far in found
                for shown, rest, ways in alike
                or hand.choices(step, left & mask, self.counts(before))
            ]
            self.budget.hold(len(found))
        if len(found) <= _FEW_CHOICES and len(self._known) < _FEW_CHOICES * 4:
            self._known[key] = found
        return found

    def remaining(self, step: int, left: Left) -> int:
        """The weight of all the ways to deal what is left, from this step on."""
        return prod([hand.remaining(step, left & mask) for hand, mask in self._masked])
