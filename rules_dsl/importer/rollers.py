"""Reads a table of Obsidian's Dice Roller plugin, which has `dice: …` on top and an id below.

Such a table has one reading, so no habit of books is looked for. The rollers in its cells become
braces, and columns that `rules export` has set in one cell come apart again.
"""

import re
from collections.abc import Container

from rules_dsl.basics.source import Span
from rules_dsl.importer import lookups
from rules_dsl.importer.draft import Column, Draft, Piece, Roller, text_column
from rules_dsl.importer.grid import Cell, Findings, Grid, Row, brief, cell_of
from rules_dsl.importer.values import Context, read_column
from rules_dsl.runtime import MOST_EXPLOSIONS
from rules_dsl.syntax.markup import words_of

_ROLLER = re.compile(r"(?<!\\)(?:\\\\)*(`dice: *([^`]*?) *`)")
_LINK = re.compile(r"(.*)\[\[[^\[\]|]*\^([\w-]+)\]\]")
_TEST = r"[=<>]\d{1,9}"
_TERM = re.compile(
    rf"(\d{{0,9}})[dD](\d{{1,9}})(?:r({_TEST}))?"
    rf"(?:(!{MOST_EXPLOSIONS}|!!{MOST_EXPLOSIONS - 1})({_TEST})?)?([kd][hl]\d{{1,9}})?"
)
_SUM = re.compile(r"(?:d(?: ?\* ?\d+)?|\d+)(?: ?[-+] ?(?:d(?: ?\* ?\d+)?|\d+))*")
_KEY = re.compile(r"\d+(?: ?[-–] ?\d+)?")
_BETWEEN_COLUMNS = " · "
_STAND_IN = "\ufffc"


def roller_table(grid: Grid, context: Context) -> Draft | None:
    header = _ROLLER.fullmatch(grid.corner.span.text)
    dice = _dice(header[2]) if header else None
    keys = [cell.text for cell in grid.column(0)]
    if not (grid.block_id and dice and grid.body and grid.width > 1):
        return None
    if "d" not in dice or not all(_KEY.fullmatch(key) for key in keys):
        return None
    grid = _unfolded(grid)
    columns = [
        column
        for number in range(1, grid.width)
        for column in _results(grid.header[number], grid.column(number), context)
    ]
    totals = Column(grid.corner, dice, grid.column(0), keys, "keys")
    names = [grid.block_id.replace("-", " "), *lookups.names_for(grid, columns)]
    return Draft("random", grid, [totals, *columns], names)


def tell_of_lost_links(drafts: list[Draft], linked: Container[str], findings: Findings) -> None:
    for column in (column for draft in drafts for column in draft.columns):
        for cell, pieces in zip(column.cells, column.pieces, strict=False):
            for piece in pieces:
                if isinstance(piece, Roller) and piece.block_id and piece.block_id not in linked:
                    message = f"{brief(piece.words)} stays text, as that table is not in this file."
                    findings.note(cell, message)


def _dice(formula: str) -> str | None:
    """The plugin's dice as a rule file spells them, if they mean the same there."""
    if not _SUM.fullmatch(_TERM.sub("d", formula)):
        return None
    spaced = re.sub(r" ?([-+*]) ?", r" \1 ", formula)
    return _TERM.sub(_term, spaced)


def _term(found: re.Match[str]) -> str:
    number, sides, rerolled, bangs, exploding, kept = found.groups("")
    marks = "" if exploding else bangs.rstrip("0123456789")
    dice = f"{number}d{sides}{marks}{kept}"
    if dice in ("d66", "1d66"):
        dice = "dice(1, 66)"  # to the plugin, this is one die
    if rerolled:
        dice = f"reroll({dice}, {_faces(rerolled)})"
    if exploding:
        dice = f"{'compound' if '!!' in bangs else 'explode'}({dice}, {_faces(exploding)})"
    return dice


def _faces(test: str) -> str:
    face = int(test[1:])
    return {"=": str(face), "<": f"1..{face - 1}", ">": f"{face + 1}+"}[test[0]]


def _unfolded(grid: Grid) -> Grid:
    """`Sight · Hours` above cells such as `foam · **Hours:** 2`."""
    if grid.width != 2:
        return grid
    titles = grid.header[1].span.text.split(_BETWEEN_COLUMNS)
    labels = [f"{_BETWEEN_COLUMNS}**{title}:** " for title in titles[1:]]
    rows = []
    for number, (key, cell) in enumerate(grid.rows):
        parts = _cut(cell.span, labels if number else [_BETWEEN_COLUMNS] * len(labels))
        if not labels or parts is None:
            return grid
        rows.append([key, *(cell_of(part.text, part, ()) for part in parts)])
    return grid.with_rows(rows)


def _cut(whole: Span, separators: list[str]) -> list[Span] | None:
    parts = []
    for separator in separators:
        if (at := whole.text.find(separator)) < 0:
            return None
        parts.append(whole._replace(end=whole.start + at))
        whole = whole._replace(start=whole.start + at + len(separator))
    return [*parts, whole]


def _results(header: Cell, cells: Row, context: Context) -> list[Column]:
    pieces = [_pieces(cell) for cell in cells]
    if not any(isinstance(piece, Roller) for cell in pieces for piece in cell):
        return read_column(header, cells, context, splits=())
    column = text_column(header, cells)
    column.pieces = pieces
    return [column]


def _pieces(cell: Cell) -> list[Piece]:
    """A style may span a roller, so the markup comes off with a stand-in for each."""
    markdown, rollers = cell.span.text.replace("\\|", "|"), list[Piece]()

    def taken_out(found: re.Match[str]) -> str:
        link = _LINK.fullmatch(found[2])
        formula = link[1].strip() if link else found[2]
        dice = _dice(formula) if formula else ""
        if dice is None or not (dice or link):
            return found[0]
        rollers.append(Roller(dice, link[2].lower() if link else "", words_of(found[1])))
        return found[0].replace(found[1], _STAND_IN)

    if _STAND_IN in markdown:
        return [cell.typed]
    first, *rest = words_of(_ROLLER.sub(taken_out, markdown)).split(_STAND_IN)
    if len(rest) != len(rollers):  # one stood inside a comment or an address
        return [cell.typed]
    return [first, *(piece for pair in zip(rollers, rest, strict=True) for piece in pair)]
