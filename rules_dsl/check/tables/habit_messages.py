"""The messages for pasted tables that are laid out as books do, one for each layout."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import Diagnostic, Problems
from rules_dsl.basics.source import Span
from rules_dsl.syntax import tree
from rules_dsl.syntax.grids import shapes
from rules_dsl.syntax.grids.grid import Grid, cell_of, filled
from rules_dsl.syntax.grids.keys import all_keys
from rules_dsl.syntax.markup import words_and_style
from rules_dsl.syntax.printed import EACH_FURTHER

_MOST_NAMED = 50


class _Habit(NamedTuple):
    """A layout that was recognised. The errors within `explains` follow from it."""

    at: Span
    message: str
    cure: str
    explains: Span


def replace_errors(node: tree.Tabular, problems: Problems) -> None:
    grid = _grid(node)
    found = (list(islice(find(node, grid), _MOST_NAMED)) for find in _FINDERS)
    for habit in next(filter(None, found), ()):
        if errors := problems.errors_in(habit.explains):
            named = Diagnostic("cell", habit.at, habit.message, f"{habit.cure} {_who_mends()}")
            problems.replace(errors, named)


def _grid(node: tree.Tabular) -> Grid:
    rows: list[Sequence[tree.Header | tree.Cell]] = [node.table.headers, *node.table.rows]
    read = ([cell_of(*words_and_style(cell.text), cell.span) for cell in row] for row in rows)
    return Grid([[cell.with_mark_apart(()) for cell in row] for row in read])


def _side_by_side(node: tree.Tabular, grid: Grid) -> Iterator[_Habit]:
    for header in (grid.header[number] for number in shapes.starts_beside(grid)[:1]):
        what = f"`{header.text}` starts again" if header.text else "the keys go on"
        message = f"{what} here: two tables stand side by side"
        yield _Habit(header.span, message, "Put the one below the other.", node.extent)


def _stacked(node: tree.Tabular, grid: Grid) -> Iterator[_Habit]:
    for number in shapes.starts_below(grid)[:1]:
        message = "this row is another header: two tables are stacked in one"
        yield _Habit(grid.rows[number][0].span, message, "Declare each on its own.", node.extent)


def _two_header_rows(node: tree.Tabular, grid: Grid) -> Iterator[_Habit]:
    if shapes.has_two_header_rows(grid):
        message = "this table's header fills two rows"
        yield _Habit(filled(grid.body[0])[0].span, message, "Join them into one.", node.extent)


def _transposed(node: tree.Tabular, grid: Grid) -> Iterator[_Habit]:
    is_lookup = not isinstance(node, tree.NamedSet) and "\\" not in grid.corner.text
    if is_lookup and all_keys(grid.header[1:]) and shapes.is_sideways(grid):
        message = "this table is transposed: its keys run along the top"
        yield _Habit(grid.header[1].span, message, f"Write `sideways {node.kind}`.", node.extent)


def _stat_card(node: tree.Tabular, grid: Grid) -> Iterator[_Habit]:
    """Only where the second header is empty: under one, mixed cells are more likely a slip."""
    if not grid.header[1].text and shapes.stat_card(grid):
        message = "this is a stat card: each row is another figure of one thing"
        yield _Habit(grid.corner.span, message, "Declare it as a `sideways record`.", node.extent)


def _rows_that_are_no_entries(node: tree.Tabular, grid: Grid) -> Iterator[_Habit]:
    strays = shapes.stray_keys(grid)
    for row, is_heading in zip(grid.body, shapes.heading_rows(grid), strict=True):
        first, whole = row[0], row[0].span.through(row[-1].span)
        if is_heading and first.text.lower() != "any":
            message = f"`{first.text}` heads a group of rows, and is no key"
            yield _Habit(first.span, message, "Give the groups a column of their own.", whole)
        elif first in strays and EACH_FURTHER.search(first.text):
            message = f"`{first.text}` says how the table goes on, and is no key"
            yield _Habit(first.span, message, "Make the row a note.", whole)


def warn_of_headings(node: tree.Tabular, problems: Problems) -> None:
    grid = _grid(node)
    for first, is_heading in zip(grid.column(0)[:-1], shapes.heading_rows(grid), strict=False):
        if is_heading and first.style:
            message = f"`{first.text}` looks like a heading, but is a member"
            hint = f"Give the groups a column of their own. {_who_mends()}"
            problems.report("misleading", first.span, message, hint)


_FINDERS: tuple[Callable[[tree.Tabular, Grid], Iterator[_Habit]], ...] = (
    _side_by_side,
    _two_header_rows,
    _stacked,
    _transposed,
    _stat_card,
    _rows_that_are_no_entries,
)


def _who_mends() -> str:
    return by_command(
        "`rules import` does so, and so does “Mend this table” in the editor.",
        "“Mend this table” does so.",
    )
