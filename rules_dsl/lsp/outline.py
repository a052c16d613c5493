"""A file's declarations under their sections, whether or not they have mistakes."""

from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.lsp.document import Block, Document, words_of


class Entry(NamedTuple):
    """`kind` is the declaration's keyword, `span` its name, and `extent` all of it."""

    name: str
    kind: str
    detail: str
    span: Span
    extent: Span
    children: list["Entry"]


def outline(document: Document) -> list[Entry]:
    entries: list[Entry] = []
    for entry in filter(None, map(_entry, document.blocks)):
        if entry.kind != "section" and entries and entries[-1].kind == "section":
            entries[-1].children.append(entry)
            entries[-1] = entries[-1]._replace(extent=entries[-1].extent.through(entry.extent))
        else:
            entries.append(entry)
    return entries


def _entry(block: Block) -> Entry | None:
    if (name := block.name) is None:
        return None
    detail, title = block.kind, block.node.title
    if title and title.span != name.span:
        detail += f" · {words_of(title)}"
    return Entry(name.text.strip() or block.kind, block.kind, detail, name.span, block.extent, [])
