"""Finds tables in plain text, as it is copied from a PDF or a list."""

import re
from collections.abc import Iterator
from dataclasses import replace
from unicodedata import normalize

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer.findings import Findings, brief, check_size
from rules_dsl.importer.readers.book import Book, Section
from rules_dsl.importer.readers.keyed_lines import (
    first_keys,
    grid_of,
    header_of,
    is_keyed,
    keyed_rows,
    list_under_die,
)
from rules_dsl.importer.request import Options
from rules_dsl.syntax.grids.dice import die_of, roll_in
from rules_dsl.syntax.grids.grid import Cell, Grid, Row, cell_of
from rules_dsl.syntax.grids.keys import all_keys, overlap, stretches_of
from rules_dsl.syntax.grids.spellings import kinds_in
from rules_dsl.syntax.markup import tidied
from rules_dsl.syntax.printed import names_dice

_LIGATURE = re.compile("[ﬀ-ﬆ]")
_MOST_HEADER_LINES = 6
_LONGEST_TITLE = 60


def read_text(source: Source, options: Options, findings: Findings) -> Book:
    lines = []
    for found in re.finditer(r"\S.*", source.text):
        text = _LIGATURE.sub(lambda letters: normalize("NFKC", letters[0]), found[0])
        lines.append(Cell(text.replace("\xa0", " ").rstrip(" \f"), Span(source, *found.span())))
        check_size(len(lines), limits.IMPORTED_CELLS, lines[-1].span)
    tops = list(_tops(lines))
    titled = [_title_above(lines, top) for top in tops]
    rolled = [
        _table(lines[top:end], lines[title].text if title < top else "", findings)
        for top, title, end in zip(tops, titled, [*titled[1:], len(lines)], strict=False)
    ]
    grids = list(filter(None, rolled)) or _without_die(lines, options, findings) or _aligned(lines)
    return Book([Section("", grids)], prose=source.lines)


def _first_row(lines: Row, top: int) -> int | None:
    """A header may have a line for each of its cells."""
    for number, line in enumerate(lines[top + 1 : top + _MOST_HEADER_LINES], top + 1):
        if is_keyed(line.text):
            return number
        if not _is_title(line) or header_of(line.text):
            break
    return None


def _tops(lines: Row) -> Iterator[int]:
    """The lines that name a die above rows. A wrapped line of a row may start with dice too."""
    last_high, last_header = None, ""
    for number, line in enumerate(lines):
        if keys := first_keys([line.text]):
            last_high = keys[0].stretches[0].high
            continue
        first = _first_row(lines, number) if names_dice(line.text) or header_of(line.text) else None
        if first is None:
            continue
        low, roll = first_keys([lines[first].text])[0].stretches[0].low, roll_in(line.text)
        goes_on = last_high is not None and low > last_high
        if not goes_on and not roll and len(re.findall(r"\b\d?d\d+ ", line.text)) > 1:
            message = "this line heads several tables that stand side by side"
            raise RulesError([Diagnostic("cell", line.span, message, "Copy them one at a time.")])
        if line.text == last_header or (not goes_on and (not roll or low <= roll.low)):
            last_header = line.text
            yield number


def _is_title(line: Cell) -> bool:
    is_phrase = len(line.text) <= _LONGEST_TITLE and not line.text.endswith((".", ",", ";"))
    return is_phrase and not line.text[0].islower() and not is_keyed(line.text)


def _follows_blank(lines: Row, number: int) -> bool:
    return lines[number].span.line > lines[number - 1].span.line + 1


def _title_above(lines: Row, top: int) -> int:
    """Where the table starts: at its title, if the line above its header is no part of a row."""
    if not top or not _is_title(lines[top - 1]):
        return top
    if not any(is_keyed(line.text) for line in lines[max(top - 10, 0) : top]):
        return top - 1
    before = lines[top - 2].text
    is_apart = _follows_blank(lines, top - 1) and not re.fullmatch(r"[\d\W]+", before)
    return top - 1 if is_apart or re.search(r"[^\d][.!?]$", before) else top


def _table(lines: Row, title: str, findings: Findings) -> Grid | None:
    first = _first_row(lines, 0)
    rows = keyed_rows(lines[first:], roll_in(lines[0].text))
    rows = _without_prose(rows, findings)
    if titles := header_of(lines[0].text):
        titles += [line.text for line in lines[1:first]]
        return replace(grid_of(lines[0], titles, rows, findings), title=tidied(title))
    grid = list_under_die(lines[0], lines[first:], findings)
    return grid and replace(grid, title=tidied(title))


def _without_prose(rows: list[Row], findings: Findings) -> list[Row]:
    """The last row ends at a blank line, unless other rows have those in them."""
    *above, last = rows
    if any(_follows_blank(row, n) for row in above for n in range(2, len(row))):
        return rows
    end = next((n for n in range(2, len(last)) if _follows_blank(last, n)), len(last))
    for line in last[end : end + 1]:
        findings.note(line, f"{brief(line.text)} and what follows it is prose, and is left out.")
    return [*above, last[:end]]


def _without_die(lines: Row, options: Options, findings: Findings) -> list[Grid]:
    """Numbered lines may be the steps of a recipe. Ranges, or columns, make them a table."""
    first = next((number for number, line in enumerate(lines) if is_keyed(line.text)), len(lines))
    rows = keyed_rows(lines[first:], None)
    if not rows[1:]:
        return []
    rows = _without_prose(rows, findings)
    has_header = first > 0 and _is_title(lines[first - 1])
    above = lines[first - 1].text if has_header else ""
    top, keys = lines[first - has_header], all_keys([row[0] for row in rows])
    titles = re.split(r"\t| {2,}" if re.search(r"\t|  ", above) else " ", above)
    in_columns = grid_of(top, titles, rows, findings)
    if titles[1:] and (in_columns.width > 2 or "words" not in kinds_in(in_columns.column(1))):
        return [in_columns]
    if not options.kind and (overlap(keys) or not any(key.is_range for key in keys)):
        return []
    corner = "Roll" if die_of(stretches_of(keys)) else ""
    return [replace(grid_of(top, [corner], rows, findings), title=tidied(above))]


def _aligned(lines: Row) -> list[Grid]:
    """Columns that are set apart by several spaces, as a PDF's are if its layout is kept."""
    rows = [
        [
            cell_of(found[0], "", line.span.part(*found.span())).with_mark_apart(())
            for found in re.finditer(r"\S+(?: \S+)*", line.text)
        ]
        for line in lines
    ]
    title = rows.pop(0)[0].typed if rows and len(rows[0]) == 1 else ""
    is_even = rows[1:] and all(len(row) == len(rows[0]) > 1 for row in rows)
    return [Grid(rows, title=title)] if is_even and not rows[0][0].text.endswith(".") else []
