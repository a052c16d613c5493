"""Whether ten times the work costs ten times the time and memory in a whole build."""

import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from time import process_time

from benchmarks import large_files
from benchmarks.startup import build
from benchmarks.table import Row, at_most, duration, figure

_ROUNDS, WARM_UP_SIZE = 5, 4
_WORK = (
    ("{} rows with one key", large_files.one_key, 2_000),
    ("{} rows with two keys", large_files.two_keys, 2_000),
    ("{} rules", large_files.many_rules, 100),
)


# Gives the work of one size, with all that leads up to it done.
Prepare = Callable[[int], Callable[[], object]]


def _cost(prepare: Prepare, size: int) -> tuple[float, float]:
    """Seconds and megabytes, past those of a tiny size: start-up would flatter the ratio."""
    prepare(WARM_UP_SIZE)()
    work = prepare(size)
    peak, start = _peak_megabytes(), process_time()
    work()
    return process_time() - start, _peak_megabytes() - peak


def _peak_megabytes() -> float:
    """The system keeps this count anyway, while tracemalloc makes a build several times slower."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def _medians(prepare: Prepare, *sizes: int) -> list[tuple[float, float]]:
    # A peak never falls, so each run needs a new process.
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as processes:
        turns = [
            [processes.submit(_cost, prepare, n).result() for n in sizes] for _ in range(_ROUNDS)
        ]
    return [
        (median(time for time, _ in costs), median(memory for _, memory in costs))
        for costs in zip(*turns, strict=True)
    ]


def scaling_row(work: str, prepare: Prepare, size: int) -> Row:
    (small_time, small_memory), (time, memory) = _medians(prepare, size, 10 * size)
    return Row(
        f"{work.format(f'{10 * size:,}')}: time, memory",
        f"{duration(time)}, {figure(memory)} MB",
        f"{size:,} of them: {duration(small_time)}, {figure(small_memory)} MB",
        at_most(12, time / small_time, memory / small_memory),
    )


def _build(folder: Path, write: Callable[[int], str], size: int) -> Callable[[], object]:
    file = folder / f"size_{size}.rules"
    file.write_text(write(size), "utf-8")
    return partial(build, file, Path(mkdtemp(dir=folder)))


def rows() -> list[Row]:
    with TemporaryDirectory() as folder:
        return [
            scaling_row(f"Building {work}", partial(_build, Path(folder), write), size)
            for work, write, size in _WORK
        ]
