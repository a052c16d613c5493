"""Whether a lookup in a large table costs more than one in a small table."""

from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import rules_dsl
from benchmarks import large_files
from benchmarks.table import Row, at_most, duration
from benchmarks.timing import Contender, medians, require_same

_SMALL, _LARGE, _LOOKUPS = 20, 20_000, 20_000
# An engine lists the answers of narrow rows with one key by number, and must search the others.
_TABLES = (
    ("narrow rows with one key", 1, large_files.NARROW),
    ("wide rows with one key", 1, large_files.WIDE),
    ("narrow rows with two keys", 2, large_files.NARROW),
    ("wide rows with two keys", 2, large_files.WIDE),
)


def _looking_up(rows: int, keys: int, width: int) -> Callable[[], None]:
    """Lookups at random all over a table, so that its rows are not in the processor's cache."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.rules")
        write = large_files.one_key if keys == 1 else large_files.two_keys
        path.write_text(write(rows, width), "utf-8")
        loot = rules_dsl.load(path).engine.loot
    picked = Random(1).choices(range(rows), k=_LOOKUPS)
    inputs = [large_files.keys_of(row, rows, keys, width) for row in picked]
    for row, given in zip(picked, inputs, strict=True):
        require_same(
            f"loot{given}", {"the file": large_files.prize(row), "rules-dsl": loot(*given)}
        )

    def run() -> None:
        for given in inputs:
            loot(*given)

    return run


def rows() -> list[Row]:
    found = []
    for words, keys, width in _TABLES:
        contenders = (Contender(_looking_up(size, keys, width)) for size in (_SMALL, _LARGE))
        small, large = (time / _LOOKUPS for time in medians(*contenders))
        work, beside = f"A lookup in {_LARGE:,} {words}", f"{_SMALL} rows"
        verdict = at_most(2, large / small)
        found.append(Row(work, duration(large), f"{beside}: {duration(small)}", verdict))
    return found
