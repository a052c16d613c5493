"""Reads the JSON of a roll table, as Foundry VTT exports it, or a list of them."""

import json
import re
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer.findings import Findings, brief, check_size, refusal
from rules_dsl.importer.foreign_dice import dice_of
from rules_dsl.importer.readers.book import Book, Section
from rules_dsl.importer.readers.html_text import text_of
from rules_dsl.importer.request import Options
from rules_dsl.importer.weights import totals_for
from rules_dsl.syntax.grids.grid import Grid, GridCell, Piece, Roller, cell_of
from rules_dsl.syntax.grids.keys import Interval
from rules_dsl.syntax.markup import tidied

_INSIDE = r"(?:[^\[\]]|\[[^\[\]]*\])*+"
_INLINE = re.compile(
    rf"(?:\[\[(?P<roll>{_INSIDE})\]\]|@(?P<kind>\w+)\[(?P<target>{_INSIDE})\])"
    r"(?:\{(?P<label>[^{}]*)\})?"
)
_ROLL = re.compile(r"(?:/(?:r|roll|gmr|gmroll|br|blindroll|damage) )?([^#\[]*)(.*)")
_LINK = re.compile("UUID|Compendium|Actor|Item|JournalEntry|Macro|Scene")
_MARKUP = re.compile(r"</\w+>|<(?:br|hr|img)\b|&#?\w+;")
_RANGE = re.compile(r'"range"\s*:\s*(\[[^\[\]]*\])')
_HINT = "In Foundry, right-click the roll table and choose “Export Data”."

Json = dict[str, Any]


def read_foundry(source: Source, options: Options, findings: Findings) -> Book:
    try:
        data = json.loads(source.text)
    except json.JSONDecodeError as error:
        span = Span(source, error.pos, error.pos + 1)
        raise refusal(span, "this is not sound JSON", _HINT, "syntax") from None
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
    if not results or not isinstance(results, list):
        return False
    return all(isinstance(each, dict) and {"range", "weight"} & each.keys() for each in results)


def _text(document: Json, key: str) -> str:
    return "" if document.get(key) is None else str(document[key])


def _words(document: Json, key: str) -> str:
    text = _text(document, key)
    return text_of(text) if _MARKUP.search(text) else text


def _is_whole(number: object) -> bool:
    return isinstance(number, int) or (isinstance(number, float) and number.is_integer())


class _Reader:
    def __init__(self, source: Source, tables: list[Json], findings: Findings) -> None:
        self.source, self.findings = source, findings
        # The JSON parser keeps no positions, but the ranges stand in the file in the same order.
        self.places = (Span(source, *found.span(1)) for found in _RANGE.finditer(source.text))
        self.names = {_text(table, "_id"): tidied(_text(table, "name")) for table in tables}
        self.ids = [_text(table, "_id") or f"#{number}" for number, table in enumerate(tables)]

    def grid(self, table: Json, id: str) -> Grid:
        results, start = table["results"], Span(self.source, 0, 0)
        places = [next(self.places, start) if "range" in result else start for result in results]
        ends = self._totals(results, places)
        formula = _text(table, "formula").strip() or f"d{max(high for _, high in ends)}"
        dice = dice_of(formula)
        if not dice or "d" not in dice:
            at = max(self.source.text.find(formula), 0)
            message = f"the formula `{formula}` has no counterpart in a rule file"
            hint = "Change it to plain dice such as `2d6`, import the table, and then head it anew."
            raise refusal(start.part(at, at + 1), message, hint, "dice")
        entries = sorted(zip(ends, results, places, strict=True), key=lambda entry: entry[0])
        rows = [[GridCell(str(key), at), self._result(result, at)] for key, result, at in entries]
        corner = GridCell(dice, places[0].part(0, 0))
        notes = [self._cell(_words(table, "description"), start).text]
        if table.get("replacement") is False:
            notes.append("Draw each result only once.")
            self.findings.note(corner, "Foundry draws each result once. Here any can come again.")
        title = tidied(_text(table, "name"))
        header = [corner, corner.derive("Result")]
        return Grid([header, *rows], "", title, tuple(filter(None, notes)), id=id, dice=dice)

    def _totals(self, results: list[Json], places: list[Span]) -> list[Interval]:
        """Weights count only in a table that has no ranges."""
        by_weight = not any(result.get("range") for result in results)
        pairs = [[1, r.get("weight", 1)] if by_weight else r.get("range", []) for r in results]
        for pair, place in zip(pairs, places, strict=True):
            is_pair = isinstance(pair, list) and len(pair) == 2 and all(map(_is_whole, pair))
            if not is_pair or (by_weight and pair[1] < 1):
                message = "this result has no sound range"
                raise refusal(place, message, "Give it one in Foundry.", "cell")
        if by_weight:
            return totals_for([int(weight) for _, weight in pairs])
        return [Interval(int(low), int(high)) for low, high in pairs]

    def _result(self, result: Json, place: Span) -> GridCell:
        """Since version 13, a result has a name and a description in place of its text."""
        name = _text(result, "name")
        texts = (_words(result, key) for key in ("text", "description"))
        text = "\n".join(dict.fromkeys(filter(None, texts)))
        target = _text(result, "documentUuid") or _text(result, "documentId")
        if "RollTable" in target + _text(result, "documentCollection") or target in self.ids:
            label = re.sub("[{}]", "", name or text)
            name, text = f"@UUID[RollTable.{target}]{{{label}}}", text if name else ""
        return self._cell(": ".join(dict.fromkeys(filter(None, [name, text]))), place)

    def _cell(self, words: str, place: Span) -> GridCell:
        text, end, pieces = tidied(words), 0, list[Piece]()
        for found in _INLINE.finditer(text):
            pieces += [text[end : found.start()], *self._pieces(found, place)]
            end = found.end()
        pieces.append(text[end:])
        if not pieces[1:]:
            return cell_of(words, "", place)
        shown = "".join(piece if isinstance(piece, str) else piece.words for piece in pieces)
        rolls = any(isinstance(piece, Roller) for piece in pieces)
        return GridCell(shown, place, pieces=tuple(pieces) if rolls else ())

    def _pieces(self, found: re.Match[str], place: Span) -> list[Piece]:
        """An inline roll or link. Those that only a game system understands stay as text."""
        label = found["label"]
        if "RollTable" in f"{found['kind']} {found['target']}":
            id = found["target"].rpartition(".")[2]
            return [Roller("", id, label or self.names.get(id) or found["target"])]
        if found["kind"] not in (None, "Damage"):
            return [label if label and _LINK.fullmatch(found["kind"]) else found[0]]
        parts = _ROLL.fullmatch(found["roll"] or found["target"] or "")
        assert parts
        formula, flavour = parts[1].strip(), re.fullmatch(r"#(.*)|\[([^\]]*)\]|", parts[2])
        dice = dice_of(formula) if flavour else None
        if not dice or not flavour:
            message = f"{brief(found[0])} stays text, and is not rolled."
            self.findings.note(GridCell("", place), message)
            return [found[0]]
        words = f" {''.join(flavour.groups('')).strip()}".rstrip()
        words += f" ({label})" if label and label != formula else ""
        return [Roller(dice, "", formula), words]
