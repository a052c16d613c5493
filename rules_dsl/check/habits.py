"""Names the habit of a book that keeps a pasted table from building.

Such a table draws many errors, none of which is the cause. One that names the habit replaces them.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import Diagnostic, Problems
from rules_dsl.basics.source import Span
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.markup import words_and_style
from rules_dsl.syntax.printed import EACH_FURTHER, ORDINAL, dice_in_header, without_marks

_MOST_NAMED = 50


class _Habit(NamedTuple):
    """`explains` is the part of the table whose errors follow from it."""

    at: Span
    message: str
    cure: str
    explains: Span


def name_habits(nodes: Sequence[tree.Declaration], problems: Problems) -> None:
    for node in nodes:
        if not isinstance(node, tree.Tabular) or not _is_typed_as_table(node):
            continue
        if not problems.errors_in(node.extent):
            _warn_of_headings(node, problems)
            continue
        for habit in next(
            filter(None, (list(islice(find(node), _MOST_NAMED)) for find in _FINDERS)), ()
        ):
            if errors := problems.errors_in(habit.explains):
                named = Diagnostic("cell", habit.at, habit.message, f"{habit.cure} {_who_mends()}")
                problems.replace(errors, named)


def _is_typed_as_table(node: tree.Tabular) -> bool:
    return bool(node.table.rows and node.table.headers[1:]) and not node.sideways


def _words(cell: tree.Cell | tree.Header) -> str:
    return without_marks(cell.text)


def _is_key(cell: tree.Cell | tree.Header) -> bool:
    text = ORDINAL.sub("", _words(cell))
    return isinstance(cells.literal(text), tree.Amount) or cells.numeric_range(text) is not None


def _is_words(cell: tree.Cell | tree.Header) -> bool:
    text = _words(cell)
    is_keyword = text.lower() in ("any", "otherwise")
    return text[:1].isalpha() and cells.literal(text) is None and not (is_keyword or _is_key(cell))


def _filled(row: tree.Row) -> list[tree.Cell]:
    return [cell for cell in row if cell.text]


def _style(cell: tree.Cell) -> str:
    return words_and_style(cell.text)[1]


def _side_by_side(node: tree.Tabular) -> Iterator[_Habit]:
    first, _, *others = node.table.headers
    for header in others[:-1]:
        if header.text and header.text == first.text:
            message = f"`{header.text}` starts again here: two tables stand side by side"
            yield _Habit(header.span, message, "Put the one below the other.", node.extent)
            return


def _stacked(node: tree.Tabular) -> Iterator[_Habit]:
    top, rows = list(map(_words, node.table.headers)), node.table.rows
    for row, below in pairwise(rows[1:]):
        has_die = dice_in_header(_words(row[0])) and dice_in_header(top[0]) and _is_key(below[0])
        is_bold = all(_style(cell) == "bold" for cell in row) and _is_words(row[0])
        if has_die or is_bold or (top[0] and _words(row[0]) == top[0]):
            message = "this row is another header: two tables are stacked in one"
            yield _Habit(row[0].span, message, "Declare each on its own.", node.extent)
            return


def _two_header_rows(node: tree.Tabular) -> Iterator[_Habit]:
    first, *below = node.table.rows
    has_figures = any(_is_key(cell) for row in below for cell in row[1:])
    if not first[0].text and has_figures and all(map(_is_words, _filled(first))):
        message = "this table's header fills two rows"
        yield _Habit(_filled(first)[0].span, message, "Join them into one.", node.extent)


def _transposed(node: tree.Tabular) -> Iterator[_Habit]:
    corner, *tops = node.table.headers
    is_lookup = not isinstance(node, tree.NamedSet) and "\\" not in corner.text
    are_labels = all(_is_words(row[0]) for row in node.table.rows)
    if is_lookup and tops[1:] and all(map(_is_key, tops)) and are_labels:
        message = "this table is transposed: its keys run along the top"
        yield _Habit(tops[0].span, message, f"Write `sideways {node.kind}`.", node.extent)


def _stat_card(node: tree.Tabular) -> Iterator[_Habit]:
    headers, rows = node.table.headers, node.table.rows
    is_card = len(headers) == 2 and not headers[1].text and all(_is_words(row[0]) for row in rows)
    if is_card and len({_is_words(row[1]) for row in rows}) > 1:
        message = "this is a stat card: each row is another figure of one thing"
        cure = "Declare it as a `sideways record`."
        yield _Habit(headers[0].span, message, cure, node.extent)


def _is_heading(row: tree.Row) -> bool:
    return _filled(row) == [row[0]] and _is_words(row[0])


def _rows_that_are_no_entries(node: tree.Tabular) -> Iterator[_Habit]:
    rows = node.table.rows
    has_numbers = 2 * sum(_is_key(row[0]) for row in rows) >= len(rows)
    for row in rows:
        first, whole = row[0], row[0].span.through(row[-1].span)
        if _is_heading(row) and (has_numbers or _style(first)):
            message = f"`{_words(first)}` heads a group of rows, and is no key"
            yield _Habit(first.span, message, "Give the groups a column of their own.", whole)
        elif has_numbers and not _is_key(first) and EACH_FURTHER.search(first.text):
            message = f"`{_words(first)}` says how the table goes on, and is no key"
            yield _Habit(first.span, message, "Make the row a note.", whole)


def _warn_of_headings(node: tree.Tabular, problems: Problems) -> None:
    rows = node.table.rows if isinstance(node, tree.NamedSet) else ()
    for row, below in pairwise(rows):
        if _is_heading(row) and _style(row[0]) not in ("", _style(below[0])):
            message = f"`{_words(row[0])}` looks like a heading, but is a member"
            hint = f"Give the groups a column of their own. {_who_mends()}"
            problems.report("misleading", row[0].span, message, hint)


_FINDERS: tuple[Callable[[tree.Tabular], Iterator[_Habit]], ...] = (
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
