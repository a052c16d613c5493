"""How much a rule file may ask for. `docs/limits.md` states the same figures."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TypeVar

FILE_BYTES = 10_000_000
TABLE_ROWS = 100_000
IMPORTED_CELLS = 200_000
SHEET_CELLS = 2_500_000
UNPACKED_BYTES = 50_000_000
EXPORTED_CASES = 24
EXPORTED_VARIANTS = 200
EXPORTED_ROWS = 100_000
EXPORTED_DIE = 10_000
PROOF_STEPS = 5_000_000
NESTING = 64
LOOP_NESTING = 12
CHAIN = 500
DIGITS = 100
PARTS = 100_000
CALL_DEPTH = 200
CALLS = 100_000
ROLLS = 2_000
CASES = 10_000
LISTED_CASES = 100_000
STRATEGY_ROWS = 40
TIMES = 10_000
SAMPLE = 1_000_000
CALLS_PAST_LIMIT = 20
EXPLAINED_CHARACTERS = 3_000_000
ONE_IN = 1_000_000
ODDS_STATES = 250_000
ODDS_STEPS = 20_000_000
DECIMAL_STEPS = 60_000_000_000
DECIMAL_BYTES = 2_000_000_000
DECIMAL_VALUES = 2_000_000
ONE_IN_DECIMALS = 100
FIXED_SEED = 1
ESTIMATE = 10_000
ESTIMATE_WORK = 30_000_000

_FRAMES = 20_000
_Result = TypeVar("_Result")
_LOCK = Lock()
_limits_before: list[int] = []  # one for each walk that is under way, in any thread


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Make room for walking trees as deep as CHAIN, which takes several frames a level.

    The limit is the whole process's, so the last walk to end puts back what the first one found.
    """
    with _LOCK:
        _limits_before.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_limits_before[-1], _FRAMES))
    try:
        yield
    finally:
        with _LOCK:
            before = _limits_before.pop()
            if not _limits_before:
                sys.setrecursionlimit(before)


def with_room(work: Callable[[], _Result]) -> _Result:
    """Do the work, and touch the process's recursion limit only if it turns out too deep."""
    try:
        return work()
    except RecursionError:
        with deep_recursion():
            return work()
