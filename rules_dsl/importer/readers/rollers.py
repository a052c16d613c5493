"""Reads the tables of Obsidian's Dice Roller plugin, which have `dice: …` on top and an id below.

The rollers in their cells become braces, and columns that `rules export` has set in one cell come
apart again.
"""

import re
from dataclasses import replace
from itertools import chain

from rules_dsl.basics.source import Span
from rules_dsl.importer.findings import Findings, brief
from rules_dsl.importer.foreign_dice import dice_of
from rules_dsl.importer.readers.book import Book
from rules_dsl.importer.readers.pipe_tables import markdown_cell
from rules_dsl.syntax.grids.grid import Grid, GridCell, Piece, Roller
from rules_dsl.syntax.markup import words_of

_ROLLER = re.compile(r"(?<!\\)(?:\\\\)*(`dice(?:-mod)?: *([^`]*?) *`)")
_HEADER = re.compile(r"`?dice: *([^`|\\]*)(?:\\?\|[^`]*)?`?")
_LINK = re.compile(r"([^\[\]|]*)\[\[(?:[^\[\]|]*/)?([^\[\]|/#]*)#?\^([\w-]+)\]\](?:\|(.*))?")
_LINKED = re.compile(r"`dice:[^`\[]*\[\[(?:[^`]*/)?([^`/#]*)#?\^([\w-]+)\]\]")
_KEY = re.compile(r"\d+(?: ?[-–] ?\d+)?(?:, ?\d+(?: ?[-–] ?\d+)?)*")
_BETWEEN_COLUMNS = " · "
_PLACEHOLDER = "\ufffc"


def with_rollers(book: Book, stem: str, findings: Findings) -> Book:
    """Resolves links between tables. If all name one other note, that is this file, renamed."""
    cells = (cell for grid in book.grids if grid.id for cell in grid.all_cells)
    links = [(n.lower(), id.lower(), c) for c in cells for n, id in _LINKED.findall(c.span.text)]
    ids, own = {grid.id for grid in book.grids}, {"", stem.lower()}
    notes = {note for note, _, _ in links}
    if len(notes) == 1 and not notes & own:
        for note, _, cell in [link for link in links if link[1] in ids][:1]:
            own.add(note)
            findings.note(cell, f"The note {brief(note)} is taken to be this one.")
    linked = {id for note, id, _ in links if note in own}
    for section in book.sections:
        section.grids[:] = [_read(grid, grid.id in linked, own) for grid in section.grids]
    return book


def _read(grid: Grid, is_linked: bool, own: set[str]) -> Grid:
    if not grid.id or not grid.body:
        return grid
    header = _HEADER.fullmatch(grid.corner.span.text)
    dice = dice_of(header[1]) if header else None
    has_keys = grid.width > 1 and all(_KEY.fullmatch(cell.text) for cell in grid.column(0))
    if dice and "d" in dice and has_keys:
        top, *body = _unfolded(grid).rows
        keys = [row[0]._replace(text=re.sub(", ?", ", ", row[0].text)) for row in body]
        header_row, results = [top[0].derive(dice), *top[1:]], [row[1:] for row in body]
    elif (is_linked or grid.width == 1) and not has_keys:  # the plugin picks any row
        dice, results = dice_of(f"d{len(grid.body)}") or "", grid.body
        keys = [row[0].derive(str(number)) for number, row in enumerate(results, 1)]
        header_row = [grid.corner.derive(dice), *grid.header]
    else:
        return grid
    rows = [
        [key, *(_with_pieces(cell, own) for cell in row)]
        for key, row in zip(keys, results, strict=True)
    ]
    return replace(grid, rows=[header_row, *rows], name=grid.id.replace("-", " "), dice=dice)


def _unfolded(grid: Grid) -> Grid:
    """Splits a column `Sight · Hours`, with cells such as `foam · **Hours:** 2`, in two."""
    if grid.width != 2:
        return grid
    titles = grid.header[1].span.text.split(_BETWEEN_COLUMNS)
    labels = [f"{_BETWEEN_COLUMNS}**{title}:** " for title in titles[1:]]
    rows = []
    for number, (key, cell) in enumerate(grid.rows):
        parts = _cut(cell.span, labels if number else [_BETWEEN_COLUMNS] * len(labels))
        if not labels or parts is None:
            return grid
        rows.append([key, *(markdown_cell(part.text, part) for part in parts)])
    return grid.with_rows(rows)


def _cut(whole: Span, separators: list[str]) -> list[Span] | None:
    parts = []
    for separator in separators:
        if (at := whole.text.find(separator)) < 0:
            return None
        parts.append(whole._replace(end=whole.start + at))
        whole = whole._replace(start=whole.start + at + len(separator))
    return [*parts, whole]


def _with_pieces(cell: GridCell, own: set[str]) -> GridCell:
    """Splits a cell into text and rollers. Placeholders stand for them while markup is removed."""
    markdown, rollers = cell.span.text.replace("\\|", "|"), list[Piece]()

    def taken_out(found: re.Match[str]) -> str:
        link = _LINK.fullmatch(found[2])
        formula = link[1].strip() if link else found[2].partition("|")[0]
        dice = dice_of(formula) if formula else ""
        if dice is None or not (dice or link):
            return found[0]
        _, note, table_id, flags = map(str.lower, link.groups("")) if link else ("",) * 4
        table_id = table_id if note in own else f"{note}^{table_id}"
        rollers.append(Roller(dice, table_id, words_of(found[1]), flags.partition("|")[0]))
        return found[0].replace(found[1], _PLACEHOLDER)

    if _PLACEHOLDER in markdown:
        return cell
    first, *rest = words_of(_ROLLER.sub(taken_out, markdown)).split(_PLACEHOLDER)
    if not rollers or len(rest) != len(rollers):  # one stood inside a comment or an address
        return cell
    return cell._replace(pieces=(first, *chain(*zip(rollers, rest, strict=True))))
