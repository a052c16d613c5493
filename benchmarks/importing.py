"""Whether ten times the rows cost ten times the time and memory in an import, in each format."""

from collections.abc import Callable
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


def table_of(rows: int, has_columns: bool) -> Table:
    body = [
        [str(n), f"A find of the {prize(n)} kind", f"{prize(n)} gp"] for n in range(1, rows + 1)
    ]
    return Table([row[: 2 + has_columns] for row in [[f"d{rows}", "Find", "Worth"], *body]], {})


def _import(folder: Path, ending: str, size: int) -> Callable[[], object]:
    def work() -> None:
        with redirect_stdout(StringIO()):
            main(["import", str(folder / f"{size}{ending}")], standalone_mode=False)

    return work


def rows() -> list[Row]:
    found = []
    for name, format in (GRIDS | LISTS).items():
        with TemporaryDirectory() as path:
            for size in (WARM_UP_SIZE, _ROWS, 10 * _ROWS):
                saved = format.saved(table_of(size, name in GRIDS))
                Path(path, f"{size}{format.ending}").write_bytes(saved)
            prepare = partial(_import, Path(path), format.ending)
            found.append(scaling_row(f"Importing {{}} rows from {name}", prepare, _ROWS))
    return found
