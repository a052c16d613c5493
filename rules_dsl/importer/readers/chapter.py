"""Gives the tables of a Markdown or HTML text their headings, captions and footnotes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rules_dsl.importer.findings import Findings
from rules_dsl.importer.readers import lists
from rules_dsl.importer.readers.book import Block, Book, Heading, Paragraph, Section
from rules_dsl.syntax.grids.grid import Grid, GridCell
from rules_dsl.syntax.markup import RAISED_DIGITS, SIGNS

FOOTNOTE = re.compile(rf"([{SIGNS}]{{1,4}}|[{RAISED_DIGITS}]{{1,3}}|\[\w\]|(?=Notes?:)):? ?(.+)")
_CAPTION = re.compile(r"(?:Table\b[ \d.-]*[:.–—-] *)(.+)", re.IGNORECASE)
_LONGEST_CAPTION = 80


def chapter_of(blocks: Sequence[Block], findings: Findings) -> Book:
    sections, titles, prose = [Section("", [])], [], []
    heading: GridCell | None = None
    for number, block in enumerate(blocks):
        before = blocks[number - 1] if number else None
        following = map(blocks.__getitem__, range(number + 1, len(blocks)))
        grid = None
        if isinstance(block, Heading):
            heading = block.cell
            sections.append(Section(heading.text, []))
            titles += [heading.text] if block.level == 1 else []
        elif isinstance(block, Grid):
            title = _CAPTION.sub(r"\1", block.title) or _caption(before)
            grid = _with_footnotes(replace(block, title=title), following)
        else:
            prose += [line.text for line in block.lines]
            grid = lists.table_from(block, before, following, heading, findings)
        if grid:
            sections[-1].grids.append(replace(grid, heading=sections[-1].heading))
            heading = None
    sections = [section for section in sections if section.grids]
    return Book(sections, titles[0] if len(titles) == 1 else "", prose)


def _caption(block: Block | None) -> str:
    if not isinstance(block, Paragraph) or block.lines[1:] or block.marker:
        return ""
    (cell,) = block.lines
    if len(cell.text) > _LONGEST_CAPTION or FOOTNOTE.match(cell.text):
        return ""
    if found := _CAPTION.fullmatch(cell.text):
        return found[1]
    return cell.text.rstrip(":") if cell.style == "bold" else ""


def _with_footnotes(grid: Grid, following: Iterable[Block]) -> Grid:
    """Attaches the footnotes that stand between a table and the next prose."""
    footnotes, notes = dict(grid.footnotes), list(grid.notes)
    for mark, *lines in _footnotes(grid, following):
        if mark and not footnotes.get(mark):
            footnotes[mark] = " ".join(lines)
        else:
            notes.append(" ".join([mark, *lines]).strip())
    rows = [[cell.with_mark_apart(footnotes) for cell in row] for row in grid.rows]
    return replace(grid, rows=rows, footnotes=footnotes, notes=tuple(notes))


def _footnotes(grid: Grid, following: Iterable[Block]) -> list[list[str]]:
    """The mark and the lines of each. Markdown takes a `*` at the start of a line for a bullet."""
    has_star = any("*" in cell.text for cell in grid.all_cells)
    footnotes: list[list[str]] = []
    for block in following:
        if not isinstance(block, Paragraph) or block.marker not in ("", "*" * has_star):
            break
        first, *rest = (line.text for line in block.lines)
        if not FOOTNOTE.fullmatch(block.marker + first):
            break
        for line in [block.marker + first, *rest]:
            if found := FOOTNOTE.fullmatch(line):
                footnotes.append(list(found.groups()))
            else:
                footnotes[-1].append(line)
    return footnotes
