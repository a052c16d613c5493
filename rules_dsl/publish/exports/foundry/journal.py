"""The journal: the cheat sheet, with a page for each section, and the notes of hidden tables."""

from collections import Counter
from collections.abc import Iterable, Mapping

from rules_dsl.model.ruleset import RandomTable, Ruleset
from rules_dsl.model.writing import title_of
from rules_dsl.publish.exports.foundry.markup import Document, as_text, document, table_uuid
from rules_dsl.publish.exports.tables import Variant
from rules_dsl.publish.exports.totals import LaidTable
from rules_dsl.publish.sheet import document as sheet
from rules_dsl.publish.sheet.html import BlockRenderer
from rules_dsl.publish.sheet.notes import paragraphs

_HTML_FORMAT = 1


def names_on(cheat_sheet: sheet.Document) -> set[str]:
    """The declarations that have a card there."""
    return {card.anchor for section in cheat_sheet.sections for card in section.cards}


class Journal:
    """The roll tables must be written first, since that adds to their remarks."""

    def __init__(self, ruleset: Ruleset, module: str, tables: Mapping[Variant, LaidTable]) -> None:
        self.ruleset, self.module = ruleset, module
        # Both are keyed by the name of a random table, which may have many roll tables.
        self._uuids: dict[str, list[str]] = {}
        self._remarks: dict[str, list[str]] = {}
        for variant, table in tables.items():
            self._uuids.setdefault(variant.name, []).append(table_uuid(module, table.fixed.key))
            self._remarks.setdefault(variant.name, []).extend(table.remarks)
        self._html = _PageRenderer(self._uuids)

    def documents(self, cheat_sheet: sheet.Document) -> list[Document]:
        """Hidden tables have an entry of their own, so that a GM can hand out the cheat sheet."""
        entries = [self._cheat_sheet(cheat_sheet)]
        if html := "".join(map(self._card, self._hidden_tables(cheat_sheet))):
            page = _page(document("Hidden tables", self.module, "hidden page"), html, 0)
            entry = document(f"{cheat_sheet.title}: hidden tables", self.module, "hidden journal")
            entries.append(entry | {"pages": [page]})
        return entries

    def _cheat_sheet(self, cheat_sheet: sheet.Document) -> Document:
        opening = self._html.blocks(cheat_sheet.opening)
        opening += "".join(f"<p>{as_text(credit)}</p>" for credit in cheat_sheet.credits)
        pages = [("", False, opening)]
        for section in cheat_sheet.sections:
            html = "".join(self._card(card) for card in section.cards if card.blocks)
            if not section.title:
                pages[0] = "", False, pages[0][2] + html
            else:
                pages.append((section.title, section.changed, html))
        documents, seen = list[Document](), Counter[str]()
        for title, changed, html in pages:
            seen[title] += 1
            if html:
                # A house rule's mark comes and goes, so it is in the name but not in the id.
                name = sheet.marked(title, changed).strip() or cheat_sheet.title
                page = document(name, self.module, "page", title, seen[title])
                documents.append(_page(page, html, len(documents)))
        entry = document(f"{cheat_sheet.title}: cheat sheet", self.module, "journal")
        return entry | {"pages": documents}

    def _hidden_tables(self, cheat_sheet: sheet.Document) -> list[sheet.Card]:
        """A card for each hidden table with notes or remarks. Its rows are in its roll table."""
        shown = names_on(cheat_sheet)
        return [
            sheet.Card(title_of(head), paragraphs(head.notes, self.ruleset), anchor=head.name)
            for head in (table.head for table in self.ruleset.all(RandomTable))
            if head.name not in shown and (head.notes or self._remarks.get(head.name))
        ]

    def _card(self, card: sheet.Card) -> str:
        html = f"<h2>{as_text(sheet.marked(card.title, card.changed))}</h2>" if card.title else ""
        if links := " ".join(f"@UUID[{uuid}]" for uuid in self._uuids.get(card.anchor, [])):
            html += f"<p>{links}</p>"
        for remark in dict.fromkeys(self._remarks.get(card.anchor, [])):
            html += f"<p><em>{as_text(remark.replace('`', ''))}</em></p>"
        return html + self._html.blocks(card.blocks)


class _PageRenderer(BlockRenderer):
    """A page has none of the sheet's styles, and links to roll tables in place of cards."""

    def __init__(self, uuids: Mapping[str, list[str]]) -> None:
        self._uuids = {sheet.card_address(name): found for name, found in uuids.items()}

    def blocks(self, blocks: Iterable[sheet.Block]) -> str:
        """A journal keeps no drawing, so a graph is its figures."""
        return "".join(self.block(b.table if isinstance(b, sheet.Graph) else b) for b in blocks)

    def escaped(self, text: str) -> str:
        return as_text(text, quote=True)

    def classes(self, names: str) -> str:
        return ""

    def label(self, text: str) -> str:
        return ""

    def framed(self, table: str, title: str) -> str:
        return table

    def styled(self, style: sheet.Style, html: str) -> str:
        if not style.leads_to_card:
            return super().styled(style, html)
        uuids = self._uuids.get(style.address, [])
        return f"@UUID[{uuids[0]}]" if len(uuids) == 1 else html


def _page(page: Document, html: str, place: int) -> Document:
    return page | {"type": "text", "text": {"format": _HTML_FORMAT, "content": html}, "sort": place}
