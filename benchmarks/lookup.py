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


def _looking_up(rows: int, keys: int) -> Callable[[], None]:
    """Lookups at random all over a table, so that its rows are not in the processor's cache."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.rules")
        path.write_text((large_files.one_key if keys == 1 else large_files.two_keys)(rows), "utf-8")
        loot = rules_dsl.load(path).engine.loot
    picked = Random(1).choices(range(rows), k=_LOOKUPS)
    inputs = [large_files.keys_of(row, rows, keys) for row in picked]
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
    for keys, words in (1, "one key"), (2, "two keys"):
        contenders = (Contender(_looking_up(size, keys)) for size in (_SMALL, _LARGE))
        small, large = (time / _LOOKUPS for time in medians(*contenders))
        work, beside = f"A lookup in {_LARGE:,} rows with {words}", f"{_SMALL} rows"
        verdict = at_most(2, large / small)
        found.append(Row(work, duration(large), f"{beside}: {duration(small)}", verdict))
    return found
