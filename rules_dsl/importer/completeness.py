"""Checks that each word and number of each table is in the output, or is named in a note."""

import re
from collections.abc import Iterable

from rules_dsl.basics.diagnostics import listing
from rules_dsl.basics.source import Span
from rules_dsl.importer.findings import Findings, brief
from rules_dsl.importer.numbers import FULL_WIDTH
from rules_dsl.importer.writing import Origin
from rules_dsl.syntax.grids.grid import Grid, originals
from rules_dsl.syntax.markup import RAISED_DIGITS

_TOKEN = re.compile(rf"\d+(?:[.,'’]\d+)*|[^\W\d_{RAISED_DIGITS}]+|[{RAISED_DIGITS}]+")
_THOUSANDS = re.compile(r"\d{1,3}(?:[.,'’]\d{3})+")


def _tokens(text: str) -> list[str]:
    """The words and numbers of a text, normalised so that `07` is 7 and `12.0` is 12."""
    plain = re.sub(r"(?<=\d)[.,]0+(?!\d)(?<![.,]000)|(?<![\d.,])0+(?=\d)", "", text)
    return _TOKEN.findall(plain.translate(FULL_WIDTH).casefold())


def _all_forms(texts: Iterable[str]) -> set[str]:
    """The tokens, and of a number also its groups of digits."""
    tokens = {token for text in texts for token in _tokens(text)}
    return tokens | {group for token in tokens for group in re.split("[.,'’]", token)}


def _missing(text: str, *forms: set[str]) -> set[str]:
    def is_there(token: str) -> bool:
        return any(token in each for each in forms)

    return {
        token
        for token in _tokens(text)
        if not all(map(is_there, re.split("[.,'’]", token)))
        and not (_THOUSANDS.fullmatch(token) and is_there(re.sub(r"\D", "", token)))
    }


def report_lost_text(
    grids: list[Grid], written: list[tuple[Origin, str]], findings: Findings
) -> list[str]:
    """Notes each cell whose words changed, and returns a comment for each that was lost.

    A cell must be found in what was written for it, or in a title, a header or a note.
    """
    of_cell: dict[Span, list[str]] = {}
    around = [grid.heading for grid in grids]
    for (_, column, cell), text in written:
        text = text.strip("|- \n")
        if column is None or cell is column.header:
            around.append(text)
        if column:
            of_cell.setdefault(cell.span, []).append(text)
    shared, comments = _all_forms(around), []
    for grid in grids:
        cells = [cell for row in grid.rows for cell in originals(row)]
        notes = [text for cell in cells for text in findings.notes_by_cell.get(cell.span, ())]
        named = _all_forms(span for text in notes for span in re.findall(r"`[^`]*`|\d+", text))
        beside = (grid.title, *grid.notes, *grid.comments, *grid.footnotes.values())
        lost = [grid.corner.derive(text) for text in beside if _missing(text, shared)]
        changed = []
        for cell in cells:
            own = of_cell.get(cell.span, [])
            text = "".join(p for p in cell.pieces or [cell.text] if isinstance(p, str))
            if text in own or cell.span in findings.explained:
                continue
            if not (missing := _missing(text, _all_forms(own), shared)):
                continue
            if not any(own):
                lost.append(cell)
            elif missing - named:
                named |= missing
                changed.append((cell, " ".join(dict.fromkeys(filter(None, own)))))
        if changed:
            pairs = [f"`{cell.text}` as `{text}`" for cell, text in changed]
            findings.note(changed[0][0], f"The rules have {listing(pairs, most=len(pairs))}.")
        for cell in lost:
            message = f"{brief(cell.text)} has no place in the table, and is kept as a comment."
            findings.note(cell, message)
            comments.append(f"Not placed: {cell.typed}")
    return comments
