"""Drafts the tables whose rows have names: choices, ladders, bands and records."""

import re
from collections import Counter
from itertools import chain, pairwise
from math import inf

from rules_dsl.basics.advice import by_command
from rules_dsl.importer.domains import domain_of, titled_with_unit, without_thresholds
from rules_dsl.importer.draft import Draft, DraftColumn, Input
from rules_dsl.importer.findings import Findings, brief, how_to
from rules_dsl.importer.request import Kind
from rules_dsl.importer.values import Context, read_columns
from rules_dsl.runtime import member_key
from rules_dsl.syntax import cells
from rules_dsl.syntax.grids import spellings
from rules_dsl.syntax.grids.dice import roll_in
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row, filled
from rules_dsl.syntax.grids.keys import all_keys, read_keys, step_of
from rules_dsl.syntax.grids.spellings import kind_of, kinds_in, value_of
from rules_dsl.syntax.printed import is_mistyped_number

_LONGEST_NAME = 60


def are_distinct(column: Row) -> bool:
    return len({member_key(cell.text) for cell in column}) == len(column)


def with_names_before_data(grid: Grid, findings: Findings) -> Grid:
    """Moves a column of names to the front, if the first holds data such as prices, not keys."""
    first, title = grid.column(0), grid.corner.text.lower()
    if not kinds_in(first) <= {"number", "amount", "dice"} or roll_in(title):
        return grid
    named = (n for n in range(1, grid.width) if _are_names(grid.header[n], grid.column(n)))
    number, keys = next(named, 0), all_keys(first)
    if not number or any(key.is_range for key in keys):
        return grid
    order = [key.intervals for key in keys]
    is_in_order = order in (sorted(order), sorted(order, reverse=True))
    is_data = re.search("price|cost|weight|chance|frequency", title) or not keys
    if is_data or (domain_of(keys).is_sparse and (number > 1 or not is_in_order)):
        return _with_first(grid, number, findings)
    return grid


def _are_names(header: GridCell, column: Row) -> bool:
    is_answer = re.search("effect|result|description|note|outcome|example", header.text.lower())
    return not is_answer and all(map(_is_name, column)) and are_distinct(column)


def _with_first(grid: Grid, number: int, findings: Findings) -> Grid:
    title = grid.header[number]
    named = brief(title.text) if title.text else number + 1
    findings.note(title, f"The column {named} comes first: it names the rows.")
    return grid.with_first(number)


def with_names_first(grid: Grid, findings: Findings, may_have_slips: bool) -> Grid | None:
    """The table with a column first that tells its rows apart, if there is one."""
    first = grid.column(0)
    counts = Counter(member_key(cell.text) for cell in first)
    is_complete = not any(cell.is_empty for cell in first)
    if is_complete and len(counts) == len(first):
        return grid
    has_words = "words" in kinds_in(first)
    are_mostly_names = is_complete and has_words and 3 * len(counts) > 2 * len(first)
    for number in range(1, min(2, grid.width) if has_words else grid.width):
        column = grid.column(number)
        if not are_mostly_names and all(map(_is_name, column)) and are_distinct(column):
            return _with_first(grid, number, findings)
    if is_complete and has_words and grid.width > 2:
        rows = [
            [name._replace(text=f"{name.text} ({variant.text})"), variant, *rest]
            if counts[member_key(name.text)] > 1 and _is_name(variant)
            else [name, variant, *rest]
            for name, variant, *rest in grid.body
        ]
        if are_distinct([row[0] for row in rows]):
            example = next(row[0] for row, name in zip(rows, first, strict=True) if row[0] != name)
            findings.note(example, f"Rows of one name are told apart, as in {brief(example.text)}.")
            return grid.with_body(rows)
    # One name twice among many is a mistake, which the compiler will report.
    return grid if are_mostly_names and may_have_slips else None


def _is_name(cell: GridCell) -> bool:
    return kind_of(cell) == "words" and len(cell.text) <= _LONGEST_NAME


def member_column(header: GridCell, column: Row, findings: Findings) -> DraftColumn:
    texts = [_as_member(cell.text) for cell in column]
    for cell, text in zip(column, texts, strict=True):
        if text != cell.text:
            why = "since a table would not read it as one name"
            findings.note(cell, f"{brief(cell.text)} is written {brief(text)}, {why}.")
            break
    return DraftColumn(header, header.text, column, texts, "keys")


def _as_member(text: str) -> str:
    """Quotes a name that a key cell would read as a list, a range or a keyword."""
    text = re.sub(r"\.{2,}", "…", text)
    is_keyword = cells.plain(text).lower() in ("any", "otherwise", "-")
    is_figures = spellings.is_range(text) or cells.is_list_of_figures(cells.plain(text))
    return f"“{text}”" if is_keyword or is_figures else text


def named_rows(grid: Grid, kind: Kind, context: Context) -> Draft:
    findings = context.findings
    members = member_column(grid.corner, grid.column(0), findings)
    numbers = [cell for cell in members.cells if kind_of(cell) in ("number", "amount", "dice")]
    if 2 * len(numbers) > len(members.cells):
        message = f"{brief(numbers[0].text)} and the keys below it become names, not values."
        how = by_command("add `--members HEADER`", "choose it under “Names from”")
        other = f" If another column names the rows, {how}."
        findings.note(numbers[0], message + (other if grid.width > 1 else ""))
        for cell in (cell for cell in members.cells if is_mistyped_number(cell.text)):
            message = f"`{cell.text}` has a letter among its digits"
            findings.mistakes.report("cell", cell.span, message, "Mend it, and import again.")
    for row in grid.body if grid.width > 1 else ():
        if not filled(row[1:]):
            message = f"Nothing stands beside {brief(row[0].text)}. It is a member, and no heading."
            findings.note(row[0], message)
    names = [grid.corner.text, grid.title, grid.heading]
    if kind == "record" and len(grid.body) == 1:
        names = [grid.title, grid.heading, members.texts[0]]
    return Draft(kind, grid, [members, *read_columns(grid, 1, context)], names)


def bands(grid: Grid, context: Context, is_asked_for: bool) -> Draft | None:
    """Bands, if a column has ranges that mostly adjoin. The checker reports those that do not."""
    numbers = range(1, grid.width)
    fitting = (n for n in numbers if _makes_bands(grid.column(n), is_asked_for, context.findings))
    figures = (n for n in numbers if is_asked_for and _holds_figures(grid.column(n)))
    number = next(chain(fitting, figures), None)
    if number is None:
        return None
    grid = grid.with_columns([0, number, *(n for n in numbers if n != number)])
    ranges = _ranges(grid.header[1], grid.column(1), context)
    members = member_column(grid.corner, grid.column(0), context.findings)
    names = [grid.corner.text, grid.title, grid.heading]
    draft = Draft("bands", grid, [members, ranges, *read_columns(grid, 2, context)], names)
    if grid.header[1].text.lower() == "d66":  # which has no totals between its tens
        draft.inputs = [Input("", f"[{', '.join(f'{n}1..{n}6' for n in range(1, 7))}]")]
    return draft


def _holds_figures(column: Row) -> bool:
    return all(value_of(cell) or cell.text.lower() == "otherwise" for cell in column)


def _are_ceilings(column: Row) -> bool:
    """Whether the rows say `up to`, which leaves no gap even between amounts."""
    *upper, last = (cell.text.lower() for cell in column)
    is_closed = last.startswith(("up to", "otherwise", "over", ">"))
    are_limits = bool(upper) and all(text.startswith("up to") for text in upper)
    return are_limits and is_closed and _holds_figures(column)


def _makes_bands(column: Row, is_asked_for: bool, findings: Findings) -> bool:
    if _are_ceilings(column):
        return True
    read = read_keys(column)
    keyed = [cell for cell, key in zip(column, read, strict=True) if key]
    keys = without_thresholds(list(filter(None, read)), keyed, Findings())
    if len(keyed) < max(len(filled(column)), len(column) - 1) or any(k.intervals[1:] for k in keys):
        return False
    parts, step = [part for key in keys for part in key.intervals], step_of(keys)
    meet = sum(b.low == a.high + step or a.low == b.high + step for a, b in pairwise(parts))
    meet += len(parts) < len(keys)  # `otherwise`
    if not (any(key.is_range for key in keys) and meet > 0 and 3 * meet >= len(column) - 1):
        return False
    are_targets = all(key and key.intervals and key.intervals[0].high == inf for key in read)
    if are_targets and not is_asked_for and parts[0].low not in (0, 1):
        how = f"If it ends where the next starts, {how_to('as', 'bands')}."
        findings.note(column[0], f"Each row keeps its own range. {how}")
        return False
    return True


def _ranges(header: GridCell, column: Row, context: Context) -> DraftColumn:
    read = read_keys(column)
    keyed = [cell for cell, key in zip(column, read, strict=True) if key]
    keys = list(filter(None, read))
    if _are_ceilings(column) or len(keyed) < len(filled(column)) or step_of(keys) != 1:
        texts = [value_of(cell) or cell.text for cell in column]
        return DraftColumn(header, header.text, column, texts, "keys")
    keys = without_thresholds(keys, keyed, context.findings)
    written = dict(zip(keyed, (key.text for key in keys), strict=True))
    title = titled_with_unit(header, keys, context.findings)
    return DraftColumn(header, title, column, [written.get(c, c.text) for c in column], "keys")
