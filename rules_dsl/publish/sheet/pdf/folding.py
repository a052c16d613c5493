"""Sets a long, narrow table in several runs side by side, as books do with a d100 of names.

A page may break after any printed line. So the rows are first put on lines in their order, and
each piece that paging makes is then reordered, to be read down one run and then down the next.
"""

from collections.abc import Sequence
from typing import Any

from rules_dsl.publish.sheet.document import SheetCell, SheetTable
from rules_dsl.publish.sheet.pdf.widths import Measured

_FEWEST_LINES, _MOST_RUNS = 10, 4


def runs_of(table: SheetTable, measured: Sequence[Measured], room: float) -> int:
    """How many runs fit without a cell that wraps. `room` is in em."""
    fitting = int(room // sum(column.needs.header for column in measured))
    most = min(fitting, _MOST_RUNS, len(table.rows) // _FEWEST_LINES)
    return max(most, 1) if table.may_fold else 1


def folded(table: SheetTable, runs: int) -> SheetTable:
    blank = (SheetCell(""),) * len(table.columns)
    rows = [*table.rows, *[blank] * (-len(table.rows) % runs)]
    lines = (rows[start : start + runs] for start in range(0, len(rows), runs))
    return SheetTable(table.columns * runs, tuple(sum(line, ()) for line in lines))


def column_major(part: dict[str, Any]) -> dict[str, Any]:
    """The part with the rows of a folded table reordered to read down each run."""
    if (runs := part.get("runs", 1)) == 1:
        return part
    width, lines = len(part["columns"]) // runs, len(part["rows"])
    rows = [line[at : at + width] for line in part["rows"] for at in range(0, len(line), width)]
    return part | {"rows": [[cell for row in rows[n::lines] for cell in row] for n in range(lines)]}
