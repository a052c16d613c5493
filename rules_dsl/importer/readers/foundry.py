"""Reads the JSON of a roll table, as Foundry VTT exports it, or a list of them."""

import json
import re
from itertools import accumulate, pairwise
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer.findings import Findings, brief, check_size, refusal
from rules_dsl.importer.readers.book import Book, Section
from rules_dsl.importer.readers.formulas import dice_of
from rules_dsl.importer.readers.html import text_of
from rules_dsl.importer.request import Options
from rules_dsl.syntax.grids.grid import Cell, Grid, Piece, Roller, cell_of
from rules_dsl.syntax.grids.keys import Stretch
from rules_dsl.syntax.markup import tidied

_INLINE = re.compile(
    r"\[\[(?:/\w+ )?(?P<formula>[^\[\]#]*)(?:#[^\[\]]*)?\]\](?:\{(?P<label>[^{}]*)\})?"
    r"|@\w+\[(?P<target>[^\[\]]*)\](?:\{(?P<name>[^{}]*)\})?"
)
_RANGE = re.compile(r'"range"\s*:\s*(\[[^\[\]]*\])')
_HINT = "In Foundry, right-click the roll table and choose “Export Data”."

Json = dict[str, Any]


def read_foundry(source: Source, options: Options, findings: Findings) -> Book:
    try:
        data = json.loads(source.text)
    except json.JSONDecodeError as error:
        span = Span(source, error.pos, error.pos + 1)
        raise RulesError([Diagnostic("syntax", span, "this is not sound JSON", _HINT)]) from None
    except (RecursionError, ValueError):
        data = None
    tables = data if isinstance(data, list) else [data]
    if not tables or not all(map(_is_table, tables)):
        raise refusal(source.path, "this JSON is no roll table", _HINT)
    rows = sum(len(table["results"]) for table in tables)
    check_size(2 * rows, limits.IMPORTED_CELLS, Span(source, 0, 0))
    reader = _Reader(source, tables, findings)
    grids = [reader.grid(table, id) for table, id in zip(tables, reader.ids, strict=True)]
    return Book([Section("", grids)], "" if grids[1:] else grids[0].title)


def _is_table(table: object) -> bool:
    results = table.get("results") if isinstance(table, dict) else None
    return (
        isinstance(results, list)
        and bool(results)
        and all(
            isinstance(result, dict) and {"range", "weight"} & result.keys() for result in results
        )
    )


def _text(document: Json, key: str) -> str:
    return "" if document.get(key) is None else str(document[key])


def _ends(result: Json) -> Stretch | None:
    match result.get("range"):
        case [int(low), int(high)]:
            return Stretch(low, high)
        case _:
            return None


class _Reader:
    def __init__(self, source: Source, tables: list[Json], findings: Findings) -> None:
        self.source, self.findings = source, findings
        # The parser keeps no places, but the ranges stand in the file in the same order.
        self.places = (Span(source, *found.span(1)) for found in _RANGE.finditer(source.text))
        self.names = {_text(table, "_id"): tidied(_text(table, "name")) for table in tables}
        self.ids = [_text(table, "_id") or f"#{number}" for number, table in enumerate(tables)]

    def grid(self, table: Json, id: str) -> Grid:
        results, start = table["results"], Span(self.source, 0, 0)
        places = [next(self.places, start) if "range" in result else start for result in results]
        ends = list(filter(None, map(_ends, results)))
        if len(ends) < len(results) or not _text(table, "formula").strip():
            ends = self._by_weight(results, places)
        formula = _text(table, "formula").strip() or f"d{ends[-1].high}"
        dice = dice_of(formula)
        if not dice or "d" not in dice:
            at = max(self.source.text.find(formula), 0)
            message = f"the formula `{formula}` has no counterpart in a rule file"
            hint = "Change it to plain dice such as `2d6`, import the table, and then head it anew."
            raise RulesError(
                [Diagnostic("dice", start._replace(start=at, end=at + 1), message, hint)]
            )
        rows = [
            [Cell(str(key), place), self._result(result, place)]
            for key, result, place in sorted(
                zip(ends, results, places, strict=True), key=lambda row: row[0]
            )
        ]
        corner = Cell(dice, places[0].part(0, 0))
        notes = [self._cell(text_of(_text(table, "description")), start).text]
        if table.get("replacement") is False:
            notes.append("Draw each result only once.")
            self.findings.note(corner, "Foundry draws each result once. Here any can come again.")
        title = tidied(_text(table, "name"))
        header = [corner, corner.reading("Result")]
        return Grid([header, *rows], "", title, tuple(filter(None, notes)), id=id, dice=dice)

    def _by_weight(self, results: list[Json], places: list[Span]) -> list[Stretch]:
        """So Foundry numbers the results of a table that has no formula."""
        weights = [result.get("weight", 1) for result in results]
        for weight, place in zip(weights, places, strict=True):
            if not isinstance(weight, int) or weight < 1:
                message = f"this result has the weight `{weight}`, and no range to go by"
                raise RulesError([Diagnostic("cell", place, message, "Give it a whole weight.")])
        return [Stretch(low + 1, high) for low, high in pairwise([0, *accumulate(weights)])]

    def _result(self, result: Json, place: Span) -> Cell:
        """Since version 13, a result has a name and a description in place of its text."""
        name = _text(result, "name")
        text = text_of(_text(result, "text") or _text(result, "description"))
        target = _text(result, "documentUuid") or _text(result, "documentId")
        if "RollTable" in target + _text(result, "documentCollection") or target in self.ids:
            label = re.sub("[{}]", "", name or text)
            name, text = f"@UUID[RollTable.{target}]{{{label}}}", text if name else ""
        return self._cell(": ".join(dict.fromkeys(filter(None, [name, text]))), place)

    def _cell(self, words: str, place: Span) -> Cell:
        text, end, pieces = tidied(words), 0, list[Piece]()
        for found in _INLINE.finditer(text):
            pieces += [text[end : found.start()], *self._pieces(found, place)]
            end = found.end()
        pieces.append(text[end:])
        if not pieces[1:]:
            return cell_of(words, "", place)
        shown = "".join(piece if isinstance(piece, str) else piece.words for piece in pieces)
        rolls = any(isinstance(piece, Roller) for piece in pieces)
        return Cell(shown, place, pieces=tuple(pieces) if rolls else ())

    def _pieces(self, found: re.Match[str], place: Span) -> list[Piece]:
        if found["formula"] is None:
            id = found["target"].rpartition(".")[2]
            words = found["name"] or self.names.get(id) or found["target"]
            return [Roller("", id, words) if "RollTable" in found["target"] else words]
        formula, label = found["formula"].strip(), found["label"]
        dice = dice_of(formula)
        if not dice:
            self.findings.note(Cell("", place), f"{brief(formula)} stays text, and is not rolled.")
        said = f" ({label})" if label and label != formula else ""
        return [Roller(dice, "", formula) if dice else formula, said]
