"""Cuts a document into the parts that Typst measures and draws: headings, paragraphs and rows."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, assert_never

from rules_dsl.backends.sheet.document import (
    Block,
    Card,
    Document,
    Item,
    Listing,
    Paragraph,
    Table,
)
from rules_dsl.backends.sheet.pdf import widths
from rules_dsl.backends.sheet.pdf.paper import Paper

# What `parts.typ` draws. Each has a `kind`; a table has its `rows`.
Part = dict[str, Any]

_DEEPEST_INDENT = 6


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
    return sorted(widths.with_words(texts))


class Cutter(NamedTuple):
    paper: Paper
    size: float
    text_widths: widths.TextWidths

    def cut(self, document: Document) -> list[CutCard]:
        masthead: Part = {"kind": "masthead", "text": document.title, "aside": document.kind}
        cut = [self._card([masthead, *map(_paragraph, document.opening)], is_wide=True)]
        headed: list[tuple[list[Part], Card]] = []
        contents = [_heading("section", "Contents", False, "contents")]
        for number, section in enumerate(document.sections):
            above = []
            if section.title:
                above.append(_heading("section", section.title, section.changed, f"s{number}"))
                contents.append({**above[0], "kind": "contents", "level": 1})
            for place, card in enumerate(section.cards):
                if card.title:
                    above.append(_heading("title", card.title, card.changed, f"s{number}-{place}"))
                    contents += [{**above[-1], "kind": "contents", "level": 2}] * card.in_contents
                headed.append((above, card))
                above = []
        if document.has_contents:
            cut.append(self._card(contents, is_wide=False))
        for (above, card), is_wide in zip(headed, self._wide_cards(headed), strict=True):
            body = [part for block in card.blocks for part in self._block(block, card, is_wide)]
            cut.append(self._card([*above, *body], is_wide))
        return cut

    def _card(self, parts: list[Part], is_wide: bool) -> CutCard:
        return CutCard(parts, is_wide, self._width(is_wide))

    def _width(self, is_wide: bool) -> float:
        return self.paper.full_width if is_wide else self.paper.column_width

    def _wide_cards(self, headed: Sequence[tuple[list[Part], Card]]) -> list[bool]:
        """Cards with a wide table, and those that would be left alone in a column beside one."""
        room = self.paper.column_width / self.size
        cards = [card for _, card in headed]
        wide = [
            any(
                widths.readable_width(widths.measure(t, self.text_widths)) > room
                for t in _tables(card)
            )
            for card in cards
        ]
        for number in reversed(range(len(cards) - 1)):
            opens_section = (
                bool(headed[number + 1][0]) and headed[number + 1][0][0]["kind"] == "section"
            )
            leads_in = not cards[number].title and not opens_section
            is_alone = number == 0 or wide[number - 1]
            wide[number] |= wide[number + 1] and (leads_in or is_alone)
        return wide

    def _block(self, block: Block, card: Card, is_wide: bool) -> Iterator[Part]:
        match block:
            case Paragraph():
                yield _paragraph(block)
            case Listing():
                yield from _items(block.items, block.numbered, 0, 0)
            case Table():
                yield from self._table(block, card.title, self._width(is_wide) / self.size)
            case _:
                assert_never(block)

    def _table(self, table: Table, title: str, room: float) -> Iterator[Part]:
        measured = widths.measure(table, self.text_widths)
        for panel in widths.panels(table, measured, room):
            fitted = widths.fit([measured[n] for n in panel], room, bool(table.across))
            columns = [
                table.columns[number]._asdict() | column._asdict()
                for number, column in zip(panel, fitted, strict=True)
            ]
            yield {
                "kind": "table",
                "title": title,
                "across": table.across,
                "padding": widths.PADDING,
                "columns": columns,
                "rows": [[row[number] for number in panel] for row in table.rows],
            }


def _tables(card: Card) -> list[Table]:
    return [block for block in card.blocks if isinstance(block, Table)]


def _heading(kind: str, text: str, changed: bool, label: str) -> Part:
    return {"kind": kind, "text": text, "changed": changed, "label": label}


def _paragraph(paragraph: Paragraph) -> Part:
    return {"kind": "paragraph", **paragraph._asdict()}


def _items(items: Sequence[Item], numbered: bool, depth: int, indent: float) -> Iterator[Part]:
    """Nested items as a flat list, each with its indent in em."""
    hang = 1.0 + 0.45 * len(str(len(items))) if numbered else 0.9
    for number, item in enumerate(items, 1):
        yield {
            "kind": "item",
            "text": item.text,
            "bullet": f"{number}." if numbered else "–" if depth % 2 else "•",
            "indent": indent,
            "hang": hang,
            "has_items": bool(item.items),
        }
        yield from _items(item.items, False, depth + 1, indent + hang * (depth < _DEEPEST_INDENT))
