"""The joint distribution of the statistics that are read from a pool.

The faces are dealt from the highest down: how many dice show this one, and how many are left. A
state holds only the statistics so far, so pools that they cannot tell apart are one state.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import groupby
from math import comb
from typing import Any

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.faces import Counts, Source, first_throw
from rules_dsl.probability.totals import Distribution, added, joined
from rules_dsl.runtime import MOST_EXPLOSIONS, DiceTerm, among, exploding_faces

# `sum`, `count`, `best`, `worst` or `faces`, with the test to count by, the number to keep, or
# whether the order of the faces matters.
Statistic = tuple[str, Any]

# A statistic so far, a face, how many dice show it, and how many lower dice are still to come.
_Update = Callable[[Any, int, int, int], Any]
_States = dict[tuple[Counts, tuple[Any, ...]], int]
# How many items show a face, how many are left in all and by kind, and the weight of that.
_Choices = list[tuple[int, int, Counts, int]]


def matches(face: int, test: Any) -> bool:
    if type(test) is tuple:
        return any(matches(face, part) for part in test)
    return test is None or (face in test if hasattr(test, "low") else bool(face == test))


def read(faces: tuple[int, ...], statistics: Sequence[Statistic]) -> tuple[Any, ...]:
    """The statistics of faces that are known."""
    values, left = tuple(map(_start_of, statistics)), len(faces)
    updates = list(map(_update_of, statistics))
    for face in sorted(faces, reverse=True):
        left -= 1
        values = tuple(step(v, face, 1, left) for step, v in zip(updates, values, strict=True))
    pairs = zip(_finished(values, statistics, bool(faces)), statistics, strict=True)
    return tuple(faces if kind == "faces" else value for value, (kind, _) in pairs)


def ordered_distribution(
    term: DiceTerm, statistics: Sequence[Statistic], budget: Budget
) -> Distribution:
    """The distribution where the order of the faces matters, by listing every throw."""
    die, falls = _falls_of_a_die(term, budget), Distribution({(): 1}, 1)
    for _ in range(term.number):
        budget.hold(len(falls.weights) * len(die.weights))
        budget.spend(len(falls.weights) * len(next(iter(falls.weights))) // 4)
        falls = added(falls, die, budget)
    budget.spend(sum(map(len, falls.weights)) * len(statistics))
    return Distribution(
        {read(f, statistics): w for f, w in falls.weights.items()}, falls.denominator
    )


def _falls_of_a_die(term: DiceTerm, budget: Budget) -> Distribution:
    """The faces that one die comes to, with those that its explosions add."""
    budget.hold(term.sides)
    first, faces, exploding = first_throw(term, budget), term.faces, exploding_faces(term)
    going: dict[tuple[int, ...], int] = {(face,): weight for face, weight in first.weights.items()}
    parts, denominator = [], first.denominator
    for left in reversed(range(MOST_EXPLOSIONS + 1)):
        for fall in [fall for fall in going if not (left and among(fall[-1], exploding))]:
            shown = (sum(fall),) if term.compounds else fall
            parts.append(Distribution({shown: going.pop(fall)}, denominator))
        budget.hold(len(parts) + len(going) * term.sides)
        going = {(*fall, face): weight for fall, weight in going.items() for face in faces}
        denominator *= term.sides
    return joined(parts).reduced()


def count_distribution(term: DiceTerm, test: Any, budget: Budget) -> Distribution:
    """The binomial distribution of one count, of dice that do not explode."""
    number, sides = term.number, term.sides
    denominator = sides**number
    budget.spend(sides + 3 * number, denominator)
    hits = sum(matches(face, test) for face in term.faces)
    if hits in (0, sides):
        return Distribution({(number if hits else 0,): 1}, 1)
    weights, ways = {}, (sides - hits) ** number
    for count in range(number + 1):
        weights[(count,)] = ways
        ways = ways * (number - count) * hits // ((count + 1) * (sides - hits))
    return Distribution(weights, denominator)


def dealt(source: Source, statistics: Sequence[Statistic], budget: Budget) -> Distribution:
    kinds, counts, denominator = source
    start, updates = tuple(map(_start_of, statistics)), list(map(_update_of, statistics))
    states: _States = {(left, start): weight for left, weight in counts.items()}
    faces = sorted({face for kind in kinds for face in kind}, reverse=True)
    lowest = [min(kind, default=0) for kind in kinds]
    # Faces that look alike to every statistic are dealt together.
    for _, alike in groupby(faces, lambda face: _looks(face, statistics)):
        run = list(alike)
        for index, kind in enumerate(kinds):
            if weight := sum([kind.get(face, 0) for face in run]):
                is_last = lowest[index] >= run[-1]
                steps = len(states) if is_last else sum([left[index] + 1 for left, _ in states])
                budget.spend(2 * steps, denominator)
                choices = cache(partial(_choices, index, weight, is_last))
                states = _after(states, updates, run[0], choices, budget)
    weights: dict[Any, int] = {}
    has_dice = any(map(any, counts))
    for (_, values), weight in states.items():
        key = _finished(values, statistics, has_dice)
        weights[key] = weights.get(key, 0) + weight
    return Distribution(weights, denominator)


def _looks(face: int, statistics: Sequence[Statistic]) -> list[int]:
    return [matches(face, test) if kind == "count" else face for kind, test in statistics]


def _choices(index: int, weight: int, is_last: bool, left: Counts) -> _Choices:
    own, in_all = left[index], sum(left)
    return [
        (n, in_all - n, (*left[:index], own - n, *left[index + 1 :]), comb(own, n) * weight**n)
        for n in ((own,) if is_last else range(own + 1))
    ]


def _after(
    states: _States,
    updates: Sequence[_Update],
    face: int,
    choices: Callable[[Counts], _Choices],
    budget: Budget,
) -> _States:
    """The states after any number of the items of one kind have shown this face."""
    after: _States = {}
    for (left, values), weight in states.items():
        pairs = list(zip(updates, values, strict=True))
        for number, to_come, rest, ways in choices(left):
            key = rest, tuple([update(value, face, number, to_come) for update, value in pairs])
            after[key] = after.get(key, 0) + weight * ways
        budget.hold(len(after))
    return after


def _kept(statistic: Statistic) -> int:
    return 1 if statistic[1] is None else int(statistic[1])


def _start_of(statistic: Statistic) -> Any:
    if statistic[0] == "best":
        return 0, max(_kept(statistic), 0)
    return () if statistic[0] == "faces" else 0


def _update_of(statistic: Statistic) -> _Update:
    kind, test = statistic
    if kind == "faces":
        return lambda faces, face, number, left: faces + (face,) * number
    if kind == "sum":
        return lambda total, face, number, left: total + face * number
    if kind == "count":
        return lambda count, face, number, left: count + number if matches(face, test) else count
    if kind == "best":
        return _keep_best
    keep = _kept(statistic)
    return lambda total, face, number, left: total + face * max(min(keep - left, number), 0)


def _keep_best(state: tuple[int, int], face: int, number: int, left: int) -> tuple[int, int]:
    total, room = state
    return (total + face * number, room - number) if number < room else (total + face * room, 0)


def _finished(
    values: Sequence[Any], statistics: Sequence[Statistic], has_dice: bool
) -> tuple[Any, ...]:
    """The final value of each statistic. The best or worst of no dice is None."""
    found = list(values)
    for place, statistic in enumerate(statistics):
        if statistic[0] in ("best", "worst"):
            total = values[place][0] if statistic[0] == "best" else values[place]
            found[place] = total if has_dice and _kept(statistic) >= 0 else None
    return tuple(found)
