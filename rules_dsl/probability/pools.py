"""The joint distribution of the statistics that are read from a pool.

The faces are dealt from the highest down: how many dice show this one, and how many are left. A
state holds only the statistics so far, so pools that they cannot tell apart are one state.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from math import comb
from typing import Any

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.totals import Distribution, added, joined, uniform_sums
from rules_dsl.runtime import MOST_EXPLOSIONS, DiceTerm, among, exploding_faces, lowest_face

# `sum`, `count`, `best`, `worst` or `faces`, with the test to count by, the number to keep, or
# whether the order of the faces matters.
Statistic = tuple[str, Any]

# A statistic so far, a face, how many dice show it, and how many lower dice are still to come.
_Update = Callable[[Any, int, int, int], Any]
_States = dict[tuple[int, tuple[Any, ...]], int]


def matches(face: int, test: Any) -> bool:
    if type(test) is tuple:
        return any(matches(face, part) for part in test)
    return test is None or (face in test if hasattr(test, "low") else bool(face == test))


def read(faces: tuple[int, ...], statistics: Sequence[Statistic]) -> tuple[Any, ...]:
    """The statistics of faces that are known."""
    values, left = tuple(map(start_of, statistics)), len(faces)
    updates = list(map(update_of, statistics))
    for face in sorted(faces, reverse=True):
        left -= 1
        values = tuple(step(v, face, 1, left) for step, v in zip(updates, values, strict=True))
    pairs = zip(finished(values, statistics, len(faces)), statistics, strict=True)
    return tuple(faces if kind == "faces" else value for value, (kind, _) in pairs)


def ordered_distribution(
    term: DiceTerm, statistics: Sequence[Statistic], budget: Budget
) -> Distribution:
    """With the faces in the order of their throws, which only listing every fall can tell."""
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
    faces, exploding = (
        range(lowest_face(term), lowest_face(term) + term.sides),
        exploding_faces(term),
    )
    again = sum(among(face, term.rerolls) for face in faces)
    going: dict[tuple[int, ...], int] = {
        (face,): again + term.sides * (not among(face, term.rerolls)) for face in faces
    }
    parts, denominator = [], term.sides**2
    for left in reversed(range(MOST_EXPLOSIONS + 1)):
        for fall in [fall for fall in going if not (left and among(fall[-1], exploding))]:
            shown = (sum(fall),) if term.compounds else fall
            parts.append(Distribution({shown: going.pop(fall)}, denominator))
        budget.hold(len(parts) + len(going) * term.sides)
        going = {(*fall, face): weight for fall, weight in going.items() for face in faces}
        denominator *= term.sides
    return joined(parts).reduced()


def count_distribution(term: DiceTerm, test: Any, budget: Budget) -> Distribution:
    """One count of dice that do not explode is binomial."""
    number, sides, low = term.number, term.sides, lowest_face(term)
    denominator = sides**number
    budget.spend(sides + 3 * number, denominator)
    hits = sum(matches(face, test) for face in range(low, low + sides))
    if hits in (0, sides):
        return Distribution({(number if hits else 0,): 1}, 1)
    weights, ways = {}, (sides - hits) ** number
    for count in range(number + 1):
        weights[(count,)] = ways
        ways = ways * (number - count) * hits // ((count + 1) * (sides - hits))
    return Distribution(weights, denominator)


def pool_distribution(
    term: DiceTerm, statistics: Sequence[Statistic], budget: Budget
) -> Distribution:
    if not statistics:
        return Distribution({(): 1}, 1)
    budget.spend(term.sides)
    if any(kind == "faces" for kind, _ in statistics):
        budget.hold(comb(term.number + term.sides - 1, term.number))
    low, updates = lowest_face(term), list(map(update_of, statistics))
    faces = range(low + term.sides - 1, low - 1, -1)
    denominator = term.sides ** (term.number * (MOST_EXPLOSIONS + 1 if term.explodes else 1))
    start = tuple(map(start_of, statistics))
    states: _States = {(term.number, start): 1}
    if term.explodes:
        states = {}
        for highest, left, weight in _explosions(term, budget, denominator):
            key = (
                left,
                tuple(s(v, faces[0], highest, left) for s, v in zip(updates, start, strict=True)),
            )
            states[key] = states.get(key, 0) + weight
        faces = faces[1:]
    runs = [list(run) for _, run in groupby(faces, lambda face: looks(face, statistics))]
    for run in runs:
        budget.spend(2 * sum(1 if run is runs[-1] else left + 1 for left, _ in states), denominator)
        states = _dealt(states, updates, run, run is runs[-1], budget)
    weights: dict[Any, int] = {}
    for (_, values), weight in states.items():
        key = finished(values, statistics, term.number)
        weights[key] = weights.get(key, 0) + weight
    return Distribution(weights, denominator)


def looks(face: int, statistics: Sequence[Statistic]) -> list[int]:
    """Faces that look alike to every statistic are dealt together."""
    return [matches(face, test) if kind == "count" else face for kind, test in statistics]


def _dealt(
    states: _States, updates: Sequence[_Update], run: list[int], is_last: bool, budget: Budget
) -> _States:
    after: _States = {}
    face, size = run[0], len(run)
    for (left, values), weight in states.items():
        pairs = list(zip(updates, values, strict=True))
        for number in (left,) if is_last else range(left + 1):
            key = left - number, tuple([step(v, face, number, left - number) for step, v in pairs])
            after[key] = after.get(key, 0) + weight * comb(left, number) * size**number
        budget.hold(len(after))
    return after


def _explosions(term: DiceTerm, budget: Budget, denominator: int) -> Iterator[tuple[int, int, int]]:
    """How many highest faces show, how many dice end on a lower one, and the weight of that."""
    number, throws = term.number, MOST_EXPLOSIONS + 1
    budget.hold(size := number * number * throws // 2)
    budget.spend(3 * size, denominator)
    for ended in range(number + 1):
        for highest, ways in enumerate(uniform_sums(ended, throws), (number - ended) * throws):
            unused_throws = number * throws - highest - ended
            yield highest, ended, comb(number, ended) * ways * term.sides**unused_throws


def _kept(statistic: Statistic) -> int:
    return 1 if statistic[1] is None else int(statistic[1])


def start_of(statistic: Statistic) -> Any:
    if statistic[0] == "best":
        return 0, max(_kept(statistic), 0)
    return () if statistic[0] == "faces" else 0


def update_of(statistic: Statistic) -> _Update:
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


def finished(values: Sequence[Any], statistics: Sequence[Statistic], dice: int) -> tuple[Any, ...]:
    """The best or worst of no dice is None."""
    found = list(values)
    for place, statistic in enumerate(statistics):
        if statistic[0] in ("best", "worst"):
            total = values[place][0] if statistic[0] == "best" else values[place]
            found[place] = total if dice and _kept(statistic) >= 0 else None
    return tuple(found)
