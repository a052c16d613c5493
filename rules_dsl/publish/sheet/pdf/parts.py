"""Cuts a document into the parts that Typst measures and draws: headings, paragraphs and rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rules_dsl.publish.graph import drawn, summary
from rules_dsl.publish.sheet import document as sheet
from rules_dsl.publish.sheet.direction import has_rtl_letters, is_rtl, split_at_notation
from rules_dsl.publish.sheet.document import Card, Document, Section, SheetTable, Text, plain
from rules_dsl.publish.sheet.pdf import widths
from rules_dsl.publish.sheet.pdf.folding import folded, runs_of
from rules_dsl.publish.sheet.pdf.paper import Paper

# What `parts.typ` draws. Each has a `kind`; a table has its `rows`.
Part = dict[str, Any]

_ISOLATED = "\N{LEFT-TO-RIGHT ISOLATE}{}\N{POP DIRECTIONAL ISOLATE}"
_DEEPEST_INDENT = 6
_ROWS_FOR_ONE_COLUMN = 18
_WIDEST_GRAPH = 29  # in em, at which its type is as large as the page's
_LEAST_FOR_STEPS = 22  # in em: a narrower column chops the steps of a rule to pieces


class CutCard(NamedTuple):
    """The parts of a card, after those of any heading above it, and the width that they are for."""

    parts: list[Part]
    is_wide: bool
    width: float


def texts_to_measure(document: Document) -> list[tuple[str, bool]]:
    texts: set[tuple[str, bool]] = set()
    for card in (card for section in document.sections for card in section.cards):
        for table in _tables(card):
            for number, column in enumerate(table.columns):
                texts |= {(column.header, True), *widths.column_texts(table, number)}
    return sorted(texts | widths.words_in(texts))


class Cutter(NamedTuple):
    paper: Paper
    size: float
    text_widths: widths.TextWidths

    def cut(self, document: Document) -> list[CutCard]:
        masthead: Part = {"kind": "masthead", "aside": document.kind, **_directed(document.title)}
        cut = [self._card([masthead, *map(_paragraph, document.opening)], is_wide=True)]
        if document.has_contents:
            cut.append(self._card(list(_contents(document)), is_wide=False))
        wide = [list(map(self._needs_page, section.cards)) for section in document.sections]
        if document.kind == "Reference" and self.paper.column_width < _LEAST_FOR_STEPS * self.size:
            wide = [[True] * len(section.cards) for section in document.sections]
        for number, section in enumerate(document.sections):
            is_followed = any(wide[number + 1]) if wide[number + 1 :] else any(wide[number])
            cut += self._section(section, number, wide[number], cut[-1].is_wide, is_followed)
        return cut

    def _section(
        self, section: Section, number: int, wide: list[bool], after_wide: bool, before_wide: bool
    ) -> Iterator[CutCard]:
        """A section that has a wide table has its heading across the page."""
        above = [_heading("section", section, f"s{number}")] if section.title else []
        if any(wide):
            # The first notes cross the page too, unless a lone card needs them beside it.
            is_needed = wide[1:3] == [False, True]
            wide = [wide[0] or not (section.cards[0].title or is_needed), *wide[1:]]
            if above and not wide[0]:
                yield self._card(above, is_wide=True)
                above, after_wide = [], True
        beside = [after_wide, *wide, before_wide]
        for place, card in enumerate(section.cards):
            # A short card between two that cross the page would leave a column empty.
            is_short = sum(len(table.rows) for table in _tables(card)) <= _ROWS_FOR_ONE_COLUMN
            is_wide = wide[place] or (is_short and beside[place] and beside[place + 2])
            if card.title:
                title = _heading("title", card, f"s{number}-{place}")
                above.append(title | {"anchor": card.anchor})
            body = [part for block in card.blocks for part in self._block(block, card, is_wide)]
            yield self._card([*above, *body], is_wide)
            above = []

    def _card(self, parts: list[Part], is_wide: bool) -> CutCard:
        return CutCard(parts, is_wide, self._width(is_wide))

    def _width(self, is_wide: bool) -> float:
        return self.paper.full_width if is_wide else self.paper.column_width

    def _needs_page(self, card: Card) -> bool:
        measured = (widths.measure(table, self.text_widths) for table in _tables(card))
        return any(widths.readable_width(m) * self.size > self.paper.column_width for m in measured)

    def _block(self, block: sheet.Block, card: Card, is_wide: bool) -> Iterator[Part]:
        match block:
            case sheet.Paragraph():
                yield _paragraph(block)
            case sheet.Listing():
                yield from _items(block)
            case SheetTable():
                yield from self._table(block, card.title, self._width(is_wide) / self.size)
            case sheet.Graph():
                width = min(self._width(is_wide), _WIDEST_GRAPH * self.size)
                svg = drawn(block.plot, font="Libertinus Serif")
                yield {"kind": "graph", "svg": svg, "alt": summary(block.plot), "width": width}

    def _table(self, table: SheetTable, title: str, room: float) -> Iterator[Part]:
        measured = widths.measure(table, self.text_widths)
        if (runs := runs_of(table, measured, room)) > 1:
            table, measured = folded(table, runs), measured * runs
        for panel in widths.panels(table, measured, room):
            fitted = widths.fit([measured[n] for n in panel], room, bool(table.across))
            columns = [
                table.columns[number]._asdict()
                | column._asdict()
                | {"header": _directed(table.columns[number].header)}
                for number, column in zip(panel, fitted, strict=True)
            ]
            yield {
                "kind": "table",
                "title": title,
                "across": table.across,
                "runs": runs,
                "padding": widths.PADDING,
                "columns": columns,
                "rows": [[_cell(row[number]) for number in panel] for row in table.rows],
            }


def _tables(card: Card) -> list[SheetTable]:
    return [block for block in card.blocks if isinstance(block, SheetTable)]


def _heading(kind: str, owner: Section | Card, label: str) -> Part:
    return {"kind": kind, "changed": owner.changed, "label": label, **_directed(owner.title)}


def _cell(cell: sheet.SheetCell) -> Part:
    return cell._asdict() | _directed(cell.text) | {"phrases": _phrases(cell.phrases)}


def _directed(text: str) -> Part:
    kept = _isolated(text) if has_rtl_letters(text) else text
    return {"text": kept, "rtl": is_rtl(text)}


def _phrases(text: Text) -> Text:
    if not has_rtl_letters(plain(text)):
        return text
    return tuple(phrase._replace(text=_isolated(phrase.text)) for phrase in text)


def _isolated(text: str) -> str:
    """The text with dice notation isolated, so that it still reads from left to right."""
    parts = split_at_notation(text)
    return "".join(_ISOLATED.format(part) if is_notation else part for part, is_notation in parts)


def _contents(document: Document) -> Iterator[Part]:
    yield _heading("section", Section("Contents", ()), "contents")
    for number, section in enumerate(document.sections):
        if section.title:
            yield _heading("contents", section, f"s{number}") | {"level": 1}
        for place, card in enumerate(section.cards):
            if card.title and card.in_contents:
                yield _heading("contents", card, f"s{number}-{place}") | {"level": 2}


def _paragraph(paragraph: sheet.Paragraph) -> Part:
    text, rtl = _phrases(paragraph.text), is_rtl(plain(paragraph.text))
    return {"kind": "paragraph", "text": text, "changed": paragraph.changed, "rtl": rtl}


def _items(listing: sheet.Listing, depth: int = 0, indent: float = 0) -> Iterator[Part]:
    """Nested items as a flat list, each with its indent in em."""
    items, numbered = listing
    hang = 1.0 + 0.45 * len(str(len(items))) if numbered else 0.9
    for number, item in enumerate(items, 1):
        yield {
            "kind": "item",
            "text": _phrases(item.text),
            "changed": item.changed,
            "bullet": f"{number}." if numbered else "–" if depth % 2 else "•",
            "indent": indent,
            "hang": hang,
            "has_items": bool(item.items),
        }
        inner = indent + hang if depth < _DEEPEST_INDENT else indent
        yield from _items(sheet.Listing(item.items), depth + 1, inner)
