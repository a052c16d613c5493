"""Medians of interleaved runs in processor time, and the check that contenders agree."""

import gc
import resource
from collections.abc import Callable, Mapping
from statistics import fmean, median
from time import process_time
from typing import NamedTuple

# A quick contender runs again and again, until a turn has taken this many seconds.
_TURN = 0.02


class Contender(NamedTuple):
    """`prepare` comes before every run, off the clock."""

    run: Callable[[], object]
    prepare: Callable[[], object] = lambda: None
    clock: Callable[[], float] = process_time


class Disagreement(Exception):
    """The contenders do not give the same answer, so their times cannot be compared."""


def require_same(work: str, answers: Mapping[str, object]) -> None:
    (first, expected), *others = answers.items()
    for name, answer in others:
        if answer != expected:
            raise Disagreement(f"{work}: {first} gives {expected}, but {name} gives {answer}")


def children_time() -> float:
    """The processor time of all the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def medians(*contenders: Contender, rounds: int = 15) -> list[float]:
    """The seconds of one run of each. They take turns, so that a busy spell falls on all alike."""
    turns = [[_turn(contender) for contender in contenders] for _ in range(rounds)]
    return [median(times) for times in zip(*turns, strict=True)]


def _turn(contender: Contender) -> float:
    run, prepare, clock = contender
    gc.collect()  # the collector stays on, but nobody inherits garbage
    times: list[float] = []
    end = process_time() + _TURN
    while not times or (process_time() < end and sum(times) < _TURN):
        prepare()
        start = clock()
        run()
        times.append(clock() - start)
    return fmean(times)
