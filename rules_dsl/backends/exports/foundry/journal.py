"""The cheat sheet as a Foundry journal, with a page for each section."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from rules_dsl.backends.exports.foundry.markup import Document, as_text, document, inert
from rules_dsl.backends.sheet import document as sheet
from rules_dsl.backends.sheet.html import block_html

_CARD_LINK = re.compile(r'<a href="#card-([^"]*)">(.*?)</a>')
_FRAME = re.compile(r"</?div[^>]*>\n?| (?:class|aria-label)=\"[^\"]*\"")
_HTML_FORMAT = 1


def journal(cheat_sheet: sheet.Document, module: str, uuids: Mapping[str, list[str]]) -> Document:
    """`uuids` are those of the roll tables, by the name of their random table."""
    opening = blocks_html(cheat_sheet.opening, uuids)
    opening += "".join(f"<p>{as_text(credit)}</p>" for credit in cheat_sheet.credits)
    pages = [("", opening)]
    for section in cheat_sheet.sections:
        html = "".join(_card(card, uuids) for card in section.cards)
        if not section.title:
            pages[0] = "", pages[0][1] + html
        else:
            pages.append((sheet.marked(section.title, section.changed), html))
    documents, seen = list[Document](), Counter[str]()
    for title, html in pages:
        # A house rule's mark comes and goes, and must not change the id.
        identity = title.removesuffix(f" {sheet.CHANGE_MARK}")
        seen[identity] += 1
        if html:
            name = title.strip() or cheat_sheet.title
            page = document(name, module, "page", identity, seen[identity])
            text = {"format": _HTML_FORMAT, "content": html}
            documents.append(page | {"type": "text", "text": text, "sort": len(documents)})
    return document(f"{cheat_sheet.title}: cheat sheet", module, "journal") | {"pages": documents}


def _card(card: sheet.Card, uuids: Mapping[str, list[str]]) -> str:
    if not card.blocks:
        return ""
    title = f"<h2>{as_text(sheet.marked(card.title, card.changed))}</h2>" if card.title else ""
    links = " ".join(f"@UUID[{uuid}]" for uuid in uuids.get(card.anchor, []))
    return title + (f"<p>{links}</p>" if links else "") + blocks_html(card.blocks, uuids)


def blocks_html(blocks: Iterable[sheet.Block], uuids: Mapping[str, list[str]]) -> str:
    """A journal keeps no drawing, so a graph is its figures."""

    def link(found: re.Match[str]) -> str:
        only, *others = uuids.get(found[1]) or [""]
        return f"@UUID[{only}]" if only and not others else found[2]

    plain = (block.table if isinstance(block, sheet.Graph) else block for block in blocks)
    html = "".join(block_html(block) for block in plain)
    return _CARD_LINK.sub(link, inert(_FRAME.sub("", html)))
