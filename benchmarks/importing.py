"""Whether ten times the rows cost ten times the time and memory in an import, in each format."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.large_files import prize
from benchmarks.saved_tables import GRIDS, LISTS, Table
from benchmarks.scaling import WARM_UP_SIZE, scaling_row
from benchmarks.table import Row
from rules_dsl.cli import main

_ROWS = 900  # ten times as many still have a die


def table_of(rows: int, is_grid: bool) -> Table:
    """A lookup where the format can hold one, and else a list under a die."""
    header = ["Depth", "Find", "Worth"] if is_grid else [f"d{rows}", "Find"]
    body = [
        [str(n), f"A find of the {prize(n)} kind", f"{prize(n)} gp"] for n in range(1, rows + 1)
    ]
    return Table([header, *(row[: len(header)] for row in body)], {})


def _import(folder: Path, ending: str, size: int) -> Callable[[], object]:
    def work() -> None:
        with redirect_stdout(StringIO()):
            main(["import", str(folder / f"{size}{ending}")], standalone_mode=False)

    return work


def _save(folder: Path, name: str) -> None:
    format = (GRIDS | LISTS)[name]
    for size in (WARM_UP_SIZE, _ROWS, 10 * _ROWS):
        (folder / f"{size}{format.ending}").write_bytes(format.saved(table_of(size, name in GRIDS)))


def rows() -> list[Row]:
    found = []
    for name, format in (GRIDS | LISTS).items():
        # A new process starts with its parent's peak of memory, so this one must stay small.
        with TemporaryDirectory() as path, ProcessPoolExecutor(max_workers=1) as writer:
            writer.submit(_save, Path(path), name).result()
            prepare = partial(_import, Path(path), format.ending)
            found.append(scaling_row(f"Importing {{}} rows from {name}", prepare, _ROWS))
    return found
