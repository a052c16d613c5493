"""In how many ways the items that each source has left can show the next face."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, product
from math import comb, prod

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.dealing.streams import Drawn, Face, Known, Layout, Sizes, Stream, Thrown

Left = tuple[tuple[int, ...], ...]  # for each source, how many items of each of its kinds
# How many items of each source show the face, what is left then, and the weight of that.
Choice = tuple[tuple[int, ...], Left, int]
_Own = list[tuple[int, tuple[int, ...], int]]
_Classes = Mapping[Face, Sequence[Face]]
_FEW_CHOICES = 200


class _Dice:
    """Kinds of dice that agree in all the faces to come are one kind from there on."""

    def __init__(self, source: Thrown, classes: _Classes, budget: Budget) -> None:
        kinds, self.starts, self.scale = source.supply
        self.budget = budget
        self.weights = [
            [sum([k.get(f, 0) for f in alike]) for alike in classes.values()] for k in kinds
        ]
        self.tails = [[*accumulate(reversed(weights), initial=0)][::-1] for weights in self.weights]
        self.merged = [[0] * len(kinds)]
        for step in range(len(classes) - 1, 0, -1):
            futures = [(w[step], n) for w, n in zip(self.weights, self.merged[-1], strict=True)]
            self.merged.append([futures.index(future) for future in futures])
        self.merged.reverse()
        self._known: dict[tuple[int, tuple[int, ...]], _Own] = {}
        # For each step, the first one that has the same choices.
        first: dict[object, int] = {}
        self.like = []
        for step, merged in enumerate(self.merged):
            now = [
                (w[step], not t[step + 1]) for w, t in zip(self.weights, self.tails, strict=True)
            ]
            self.like.append(first.setdefault((*now, *merged), step))

    def choices(self, step: int, left: tuple[int, ...], counts: Sequence[int]) -> _Own:
        if (found := self._known.get((step := self.like[step], left))) is None:
            ways = {(0, (0,) * len(left)): 1}
            for kind, number in enumerate(left):
                if number:
                    ways = self._with_kind(ways, step, kind, number)
            found = self._known[step, left] = [(*key, weight) for key, weight in ways.items()]
        return found

    def _with_kind(
        self, before: dict[tuple[int, tuple[int, ...]], int], step: int, kind: int, number: int
    ) -> dict[tuple[int, tuple[int, ...]], int]:
        weight, into = self.weights[kind][step], self.merged[step][kind]
        if not self.tails[kind][step + 1]:
            own = [(number, weight**number)]
        else:
            self.budget.spend(len(before) * number * bool(weight), self.scale)
            own = [(0, 1)]
            for shown in range(number if weight else 0):
                own.append((shown + 1, own[-1][1] * (number - shown) * weight // (shown + 1)))
        after: dict[tuple[int, tuple[int, ...]], int] = {}
        for (count, rest), so_far in before.items():
            head, had, tail = rest[:into], rest[into] + number, rest[into + 1 :]
            for shown, ways in own:
                key = count + shown, (*head, had - shown, *tail)
                after[key] = after.get(key, 0) + so_far * ways
        return after

    def remaining(self, step: int, left: tuple[int, ...]) -> int:
        return prod([tails[step] ** n for tails, n in zip(self.tails, left, strict=True)])


class _Cards:
    def __init__(self, source: Drawn, classes: _Classes, places: Mapping[Stream, int]) -> None:
        self.count = source.stock.bind(Layout(places, classes, True, [], {}, 0)).shown
        self.faces, self.starts = list(classes), {(source.number,): 1}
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

    def choices(self, step: int, left: tuple[int, ...], counts: Sequence[int]) -> _Own:
        (number,), held = left, self.count([], self.faces[step], counts)
        shown = range(max(number - self.tails[step + 1], 0), min(number, held) + 1)
        return [(n, (number - n,), comb(held, n)) for n in shown]

    def remaining(self, step: int, left: tuple[int, ...]) -> int:
        return comb(self.tails[step], left[0])


class Dealer:
    """`sources` come after those that their stocks are made of. No weight is above `scale`."""

    def __init__(self, sources: Sequence[Stream], classes: _Classes, budget: Budget) -> None:
        self.places, self.budget = {source: n for n, source in enumerate(sources)}, budget
        self._hands: list[_Dice | _Cards] = []
        for source in sources:
            if isinstance(source, Drawn):
                self._hands.append(_Cards(source, classes, self.places))
            elif isinstance(source, Thrown):
                self._hands.append(_Dice(source, classes, budget))
        self._like = list(zip(*[hand.like for hand in self._hands], strict=True))
        self._known: dict[object, list[Choice]] = {}
        self.scale = prod([hand.scale for hand in self._hands])
        self.knows_the_rest = all(type(h) is not _Cards or h.is_known for h in self._hands)

    def starts(self) -> Iterator[tuple[Left, Sizes, int]]:
        self.budget.hold(prod([len(hand.starts) for hand in self._hands]))
        for start in product(*[hand.starts.items() for hand in self._hands]):
            left = tuple([numbers for numbers, _ in start])
            yield (
                left,
                dict(zip(self.places, map(sum, left), strict=True)),
                prod([w for _, w in start]),
            )

    def choices(self, step: int, left: Left) -> list[Choice]:
        key = self._like[step] if self._like else (), left
        if known := self._known.get(key):
            return known
        found: list[Choice] = [((), (), 1)]
        for hand, own in zip(self._hands, left, strict=True):
            found = [
                ((*counts, shown), (*rests, rest), so_far * ways)
                for counts, rests, so_far in found
                for shown, rest, ways in hand.choices(step, own, counts)
            ]
            self.budget.hold(len(found))
        if len(found) <= _FEW_CHOICES and len(self._known) < _FEW_CHOICES * 4:
            self._known[key] = found
        return found

    def remaining(self, step: int, left: Left) -> int:
        """The weight of all the ways to deal what is left, from this step on."""
        return prod(
            [hand.remaining(step, own) for hand, own in zip(self._hands, left, strict=True)]
        )
