"""Writes drafts as rule text, and remembers which cell each piece of the text came from."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from rules_dsl.basics.diagnostics import listing
from rules_dsl.importer.draft import Draft, DraftColumn
from rules_dsl.syntax import cells
from rules_dsl.syntax.grids import spellings
from rules_dsl.syntax.grids.grid import GridCell, Piece
from rules_dsl.syntax.pipes import column_name

_MARKDOWN_MARKS = re.compile(r"([\\`*_\[\]<&~])")
_PLAIN_MEMBER = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)*")


class Origin(NamedTuple):
    draft: Draft
    column: DraftColumn | None
    cell: GridCell


class Named(NamedTuple):
    """`name` is the title of a handout. `types` has the type of each input."""

    draft: Draft
    name: str
    types: list[str]


class RuleText:
    def __init__(self, sets: Collection[str], linked: Mapping[str, Named]) -> None:
        """`linked` has each random table that has an id."""
        self._sets, self._linked = sets, linked
        self._pieces: list[str] = []
        self._length = 0
        self._starts: list[int] = []
        self._origins: list[Origin] = []
        self._comments: set[str] = set()

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def origin(self, offset: int) -> Origin | None:
        number = bisect_right(self._starts, offset)
        return self._origins[number - 1] if number else None

    def by_origin(self) -> Iterator[tuple[Origin, str]]:
        text = self.text
        ends = pairwise([*self._starts, len(text)])
        return zip(self._origins, (text[start:end] for start, end in ends), strict=True)

    def write(self, text: str, origin: Origin | None = None) -> None:
        if origin:
            self._starts.append(self._length)
            self._origins.append(origin)
        self._pieces.append(text)
        self._length += len(text)

    def declare(self, named: Named, comments: list[str]) -> None:
        draft = named.draft
        whole = Origin(draft, None, draft.grid.corner)
        self.write("\n", whole)
        own = [line for line in draft.grid.comments if line not in self._comments]
        self._comments.update(own)  # the parts of one grid share them
        self.write("".join(f"# {comment}\n" for comment in [*own, *comments]))
        if not draft.grid.body:  # a header alone makes no table, so its words become a note
            self.write(_note(draft.grid.title))
            self.write(_note(" · ".join(cell.typed for cell in draft.grid.header if cell.typed)))
            self.write("".join(map(_note, _notes(draft))))
            return
        for given, type in zip(draft.inputs, named.types, strict=True):
            if given.members:
                members = (m if _PLAIN_MEMBER.fullmatch(m) else quoted(m) for m in given.members)
                self.write(f"hidden choice {type}: {', '.join(members)}\n\n")
        self.write(_head(named) + "\n")
        lines = [list(self._cells(draft, column)) for column in draft.columns]
        if not _is_sideways(draft):
            lines = [list(line) for line in zip(*lines, strict=True)]
        for number, line in enumerate(lines):
            self.write("  ", line[0][1])
            for text, origin in line:
                self.write("| " + text.replace("|", "\\|") + " ", origin)
            self.write("|\n  |" + "---|" * len(line) + "\n" if number == 0 else "|\n")
        self.write("\n".join(f"  {_note(note)}" for note in _notes(draft)), whole)

    def _cells(self, draft: Draft, column: DraftColumn) -> Iterator[tuple[str, Origin]]:
        stated = column.stated
        if column.holds == "text" and draft.kind != "handout" and not draft.is_grid:
            is_set = column_name(column.title) in self._sets
            stated = stated or ("text" if is_set or _could_pass_for_values(column) else "")
        header = f"{column.title}: {stated}" if stated else column.title
        yield header, Origin(draft, column, column.header)
        for cell, text in zip(column.cells, column.texts, strict=True):
            if column.rolls and cell.pieces:
                text = "".join(map(self._piece, cell.pieces))
            elif draft.kind == "random" and column.holds == "text":
                text = _with_braces_doubled(text)
            yield text, Origin(draft, column, cell)
        if draft.needs_otherwise:
            text = "" if column.holds == "keys" else "–"
            text = "otherwise" if column is draft.columns[0] else text
            yield text, Origin(draft, None, draft.grid.corner)

    def _piece(self, piece: Piece) -> str:
        if isinstance(piece, str):
            return _with_braces_doubled(piece)
        table = self._linked.get(piece.table_id)
        if not table:
            return _with_braces_doubled(piece.words) if piece.table_id else f"{{{piece.dice}}}"
        column = column_name(piece.column)  # or a flag, which only sets how a result is shown
        is_column = column in (column_name(each.title) for each in table.draft.columns[2:])
        name = f"{table.name}.{column}" if column and is_column else table.name
        return f"{{{piece.dice} times {name}}}" if piece.dice else f"{{{name}}}"


def _could_pass_for_values(column: DraftColumn) -> bool:
    texts = [text for text in map(cells.plain, column.texts) if not cells.is_empty(text)]
    return (
        all(text.lower() == "none" for text in texts)
        or any(cells.must_be_literal(t) or t[0] == "=" or spellings.parts(t) for t in texts)
        or any(re.match(r"\*\*|[dD]\d", text) for text in column.texts)
    )


def _is_sideways(draft: Draft) -> bool:
    is_plain = not (draft.is_grid or draft.needs_otherwise)
    return draft.grid.is_sideways and is_plain and draft.kind not in ("random", "handout")


def _head(named: Named) -> str:
    draft = named.draft
    if draft.kind == "handout":
        return f"handout {quoted(named.name)}"
    head = f"{draft.kind} {named.name}"
    inputs = [
        type if given.name in (type, "") else f"{given.name}: {type}"
        for given, type in zip(draft.inputs, named.types, strict=True)
    ]
    if inputs:
        head += f"({', '.join(inputs)})"
    if draft.is_grid and draft.columns[1].holds == "text":
        head += ": text"
    if draft.grid.title:
        head += f" {quoted(draft.grid.title)}"
    return f"sideways {head}" if _is_sideways(draft) else head


def _notes(draft: Draft) -> Iterator[str]:
    """The table's notes and footnotes. Only text keeps its mark, so a footnote names the others."""
    places: dict[str, list[str]] = {}
    for column in draft.columns:
        if column.header.mark:
            places.setdefault(column.header.mark, []).append(column.title)
        for cell, first in zip(column.cells, draft.columns[0].texts, strict=True):
            if cell.mark and column.holds != "text":
                place = first if column is draft.columns[0] else f"{column.title} of {first}"
                places.setdefault(cell.mark, []).append(place)
    yield from draft.grid.notes
    for mark in dict.fromkeys([*draft.grid.footnotes, *places]):
        where = listing(places.get(mark, []), most=len(places.get(mark, [])))
        if text := draft.grid.footnotes.get(mark):
            yield f"{mark} {where}: {text}" if where else f"{mark} {text}"
        elif where:
            yield f"Marked {mark}: {where}."


def _note(text: str) -> str:
    escaped = _with_braces_doubled(_MARKDOWN_MARKS.sub(r"\\\1", text))
    return f"> {escaped}\n" if text else ""


def quoted(text: str) -> str:
    return '"' + _with_braces_doubled(text).replace('"', '""') + '"'


def _with_braces_doubled(text: str) -> str:
    """A closing brace is doubled only to match an opening one."""
    written, opened = [], 0
    for piece in re.split("([{}])", text):
        if piece == "{" or (piece == "}" and opened):
            opened += 1 if piece == "{" else -1
            piece += piece
        written.append(piece)
    return "".join(written)
