"""Finds tables in plain text, as it is copied from a PDF or a list."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rules_dsl.basics import limits
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer.findings import Findings, brief, check_size, refusal
from rules_dsl.importer.readers import aligned, keyed_lines
from rules_dsl.importer.readers.book import Book, Section
from rules_dsl.importer.readers.keyed_lines import GAP, first_keys, grid_of, header_of, is_keyed
from rules_dsl.importer.request import Options
from rules_dsl.syntax.grids.dice import die_of, roll_in
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row, cell_of
from rules_dsl.syntax.grids.keys import all_keys, intervals_of, overlap
from rules_dsl.syntax.grids.spellings import kinds_in
from rules_dsl.syntax.markup import tidied
from rules_dsl.syntax.printed import names_dice

_UNFINISHED = re.compile(r"(?:,| (?:and|or|of|the|an?|with|to|in|for|by|from))$")
_PAGE_BREAK = re.compile(r"\n*\f")
_MOST_HEADER_LINES = 6
_LONGEST_TITLE = 60


def read_text(source: Source, options: Options, findings: Findings) -> Book:
    lines = []
    for found in re.finditer(r"\S.*", source.text):
        lines.append(GridCell(aligned.plain(found[0]).rstrip(" \f"), Span(source, *found.span())))
        check_size(len(lines), limits.IMPORTED_CELLS, lines[-1].span)
    lines = _without_footers(lines, findings)
    tops = list(_tops(lines))
    starts = [*(_title_above(lines, top) for top in tops), len(lines)]
    grids = _without_die(lines[: starts[0]], options, findings)
    for top, (start, end) in zip(tops, pairwise(starts), strict=True):
        grid, rest = _under_die(lines[top:end], findings)
        if grid:
            grids.append(replace(grid, title=tidied(lines[start].text) if start < top else ""))
        grids += _without_die(rest, options, findings)
    return Book([Section("", grids)], prose=source.lines)


def _without_footers(lines: Row, findings: Findings) -> Row:
    """Drops a page's last line if it is a page number, or stands apart and ends in one."""
    kept = []
    for number, line in enumerate(lines):
        is_apart = number and _follows_blank(lines, number) and not GAP.search(line.text)
        span = line.span
        ends_page = _PAGE_BREAK.match(span.source.text, span.end) or "\f" in span.text
        if ends_page and re.fullmatch(r"\d+|[A-Z].* \d+" if is_apart else r"\d+", line.text):
            findings.note(line, f"{brief(line.text)} is taken for a page's footer, and left out.")
        else:
            kept.append(line)
    return kept


def _first_row(lines: Row, top: int) -> int | None:
    """The number of the first row below a header, which may have a line for each cell."""
    for number, line in enumerate(lines[top + 1 : top + _MOST_HEADER_LINES], top + 1):
        if is_keyed(line.text):
            return number
        is_lower = line.span.column > lines[top].span.column + 2 and GAP.search(lines[top].text)
        if is_lower and header_of(lines[top].text):
            message = "these words stand above the first total"
            hint = "Move each total to the first line of its row."
            raise refusal(line.span, message, hint, "cell")
        if not _is_title(line) or _may_head(line):
            break
    return None


def _tops(lines: Row) -> Iterator[int]:
    """The numbers of the lines that head a table with a die, and are no wrapped part of a row."""
    last_high, last_header = None, ""
    for number, line in enumerate(lines):
        if keys := first_keys([line.text]):
            last_high = keys[0].intervals[0].high
            continue
        first = _first_row(lines, number) if _may_head(line) else None
        if first is None:
            continue
        low, roll = first_keys([lines[first].text])[0].intervals[0].low, roll_in(line.text)
        goes_on = last_high is not None and low > last_high
        if not goes_on and not roll and re.match(r"\d?d\d+ .* \d?d\d+ ", line.text):
            message = "this line heads several tables that stand side by side"
            raise refusal(line.span, message, "Copy them one at a time.", "cell")
        if line.text == last_header or (not goes_on and (not roll or low <= roll.low)):
            last_header = line.text
            yield number


def _may_head(line: GridCell) -> bool:
    return names_dice(line.text) or header_of(line.text) is not None


def _is_title(line: GridCell) -> bool:
    is_phrase = len(line.text) <= _LONGEST_TITLE and not line.text.endswith((".", ",", ";"))
    return is_phrase and not line.text[0].islower() and not is_keyed(line.text)


def _follows_blank(lines: Row, number: int) -> bool:
    return lines[number].span.line > lines[number - 1].span.line + 1


def _title_above(lines: Row, top: int) -> int:
    """Where the table starts: at its title, if the line above its header is no part of a row."""
    above = lines[top - 1]
    if not top or not _is_title(above) or _may_head(above) or GAP.search(above.text):
        return top
    if not any(is_keyed(line.text) for line in lines[max(top - 10, 0) : top]):
        return top - 1
    before = lines[top - 2].text
    is_apart = _follows_blank(lines, top - 1) and not re.fullmatch(r"[\d\W]+", before)
    is_short_row = is_keyed(before) and 5 < len(before) < 25 and not _UNFINISHED.search(before)
    return top - 1 if is_apart or is_short_row or re.search(r"\D[.!?]$", before) else top


def _under_die(lines: Row, findings: Findings) -> tuple[Grid | None, Row]:
    """The table, and the lines that follow it."""
    first, titles = _first_row(lines, 0), header_of(lines[0].text)
    if first is None:
        return None, lines
    rows, rest = _up_to_prose(keyed_lines.keyed_rows(lines[first:], roll_in(lines[0].text)))
    if titles:
        titles += [line.text for line in lines[1:first]]
        return grid_of(lines[0], titles, rows, findings), rest
    items = lines[first : len(lines) - len(rest)]
    return keyed_lines.list_under_die(lines[0], items, findings), rest


def _up_to_prose(rows: list[Row]) -> tuple[list[Row], Row]:
    """Splits prose off the last row at a blank line, unless other rows have blank lines too."""
    *above, last = rows
    if any(_follows_blank(row, n) for row in above for n in range(2, len(row))):
        return rows, []
    end = next((n for n in range(2, len(last)) if _follows_blank(last, n)), len(last))
    return [*above, last[:end]], last[end:]


def _without_die(lines: Row, options: Options, findings: Findings) -> list[Grid]:
    grid, rest = _of_ranges(lines, options, findings)
    grids, prose = _aligned(rest)
    for line in prose[:1]:
        findings.note(line, f"Lines that are in no table are left out, such as {brief(line.text)}.")
    return [grid, *grids] if grid else grids


def _of_ranges(lines: Row, options: Options, findings: Findings) -> tuple[Grid | None, Row]:
    """A table without a die, and the other lines. Numbered lines need ranges or columns."""
    first = next((number for number, line in enumerate(lines) if is_keyed(line.text)), len(lines))
    rows = keyed_lines.keyed_rows(lines[first:], None)
    has_header = first > 0 and _is_title(lines[first - 1])
    above = lines[first - 1].text if has_header else ""
    if not rows[1:] or (GAP.search(above) and "\t" not in above):
        return None, lines
    rows, rest = _up_to_prose(rows)
    top, keys = lines[first - has_header], all_keys([row[0] for row in rows])
    rest = [*lines[: first - has_header], *rest]
    titles = above.split("\t" if "\t" in above else " ")
    grid = grid_of(top, titles, rows, Findings())
    if titles[1:] and (grid.width > 2 or "words" not in kinds_in(grid.column(1))):
        return grid_of(top, titles, rows, findings), rest
    if not options.kind and (overlap(keys) or not any(key.is_range for key in keys)):
        return None, lines
    corner = "Roll" if die_of(intervals_of(keys)) else ""
    return replace(grid_of(top, [corner], rows, findings), title=tidied(above)), rest


def _aligned(lines: Row) -> tuple[list[Grid], Row]:
    """The tables whose header has gaps in it, and the lines that belong to none."""
    grids, prose, number = [], list[GridCell](), 0
    while number < len(lines):
        top, end = lines[number], number + 1
        titles = aligned.chunks(top)
        has_sentence = any(title.text.endswith(".") and " " in title.text for title in titles)
        if titles[1:] and "\t" not in top.text and not has_sentence:
            while end < len(lines) and _is_under(titles, lines, end):
                end += 1
        body = lines[number + 1 : end]
        if any(GAP.search(line.text) for line in body):
            has_title = prose and prose[-1] is lines[number - 1] and _is_title(prose[-1])
            title = tidied(prose.pop().text) if has_title else ""
            header = [cell_of(title.text, "", title) for title in titles]
            grids.append(Grid([header, *_aligned_rows(titles, body)], title=title))
        else:
            prose += lines[number:end]
        number = end
    return grids, prose


def _is_under(titles: list[Span], lines: Row, number: int) -> bool:
    """Whether the line fits the titles' columns, unlike prose, which runs across them."""
    chunks, is_apart = aligned.chunks(lines[number]), _follows_blank(lines, number)
    fits = not any(aligned.straddles(titles, chunk) for chunk in chunks)
    return fits and not is_apart if len(chunks) == 1 else fits or not is_apart


def _aligned_rows(titles: list[Span], lines: Row) -> Iterator[Row]:
    """The rows. A line continues one if its first column is blank, or alone and lower case."""
    rows: list[list[Span]] = []
    for line in lines:
        chunks = aligned.chunks(line)
        has_first = aligned.in_columns(titles, chunks)[0]
        if not rows or (has_first and (chunks[1:] or not line.text[0].islower())):
            rows.append([])
        rows[-1] += chunks
    for row in rows:
        texts = map(keyed_lines.joined_lines, aligned.in_columns(titles, row))
        yield [cell_of(text, "", row[0]).with_mark_apart(()) for text in texts]
