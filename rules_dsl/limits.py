"""How much a rule file may ask for. `docs/limits.md` states the same figures."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

FILE_BYTES = 10_000_000
TABLE_ROWS = 100_000
PROOF_STEPS = 5_000_000
NESTING = 64
CHAIN = 500
DIGITS = 100
PARTS = 100_000
CALL_DEPTH = 200
CALLS = 100_000
ROLLS = 2_000
CASES = 10_000
ODDS_STATES = 250_000
ODDS_STEPS = 20_000_000

_FRAMES = 20_000


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Make room for walking trees as deep as CHAIN, which takes several frames a level."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
