"""Renders a document as GitHub's Markdown, laid out to be read as plain text too."""

from collections.abc import Iterable, Iterator, Sequence
from unicodedata import category
from urllib.parse import quote

from rules_dsl.backends.sheet.document import (
    Block,
    Card,
    Cell,
    Column,
    Document,
    Item,
    Listing,
    Paragraph,
    Section,
    Table,
    marked,
)
from rules_dsl.backends.sheet.frames import fill
from rules_dsl.backends.sheet.markdown_text import escape, escape_in_link, styled_line
from rules_dsl.basics.width import display_width, padded

_WIDEST_PADDING = 64
_RULE_ENDS = {"left": ("-", "-"), "center": (":", ":"), "right": ("-", ":")}


def render_markdown(document: Document) -> str:
    return fill(
        "sheet.md.j2",
        document=document,
        contents=list(_contents(document)) if document.has_contents else [],
        escape=escape,
        render=_block,
    )


def render_index(entries: Iterable[tuple[str, str, str]]) -> str:
    rows = [
        (quote(name), escape_in_link(name), escape(title), escape(version))
        for name, title, version in entries
    ]
    return fill("index.md.j2", rows=rows)


def _block(block: Block) -> str:
    match block:
        case Paragraph():
            return marked(styled_line(block.text), block.changed)
        case Listing():
            return "\n".join(_items(block.items, block.numbered, ""))
        case Table():
            return _table(block)


def _items(items: Sequence[Item], numbered: bool, indent: str) -> Iterator[str]:
    for number, item in enumerate(items, 1):
        bullet = f"{number}. " if numbered else "- "
        yield indent + bullet + marked(styled_line(item.text), item.changed)
        yield from _items(item.items, False, indent + " " * len(bullet))


def _table(table: Table) -> str:
    headers = [escape(column.header) for column in table.columns]
    if table.across:
        headers[0] += f" \\ {escape(table.across)}"
    columns = [
        _column(column, [header, *(_cell(row[number]) for row in table.rows)])
        for number, (column, header) in enumerate(zip(table.columns, headers, strict=True))
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))


def _cell(cell: Cell) -> str:
    return marked(escape(cell.text), cell.changed)


def _column(column: Column, texts: list[str]) -> list[str]:
    """The header, the rule and the cells of a column, padded to one width."""
    width = max(3, min(max(map(display_width, texts)), _WIDEST_PADDING))
    header, *cells = (padded(text, width, column.align) for text in texts)
    left, right = _RULE_ENDS[column.align]
    return [header, left + "-" * (width - 2) + right, *cells]


class _Anchors:
    """Names headings as GitHub does. It must be given every heading, in order."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def add(self, heading: str) -> str:
        letters = filter(_is_in_anchor, heading.strip().lower())
        anchor = plain = "".join(letters).replace(" ", "-")
        while anchor in self._repeats:
            self._repeats[plain] += 1
            anchor = f"{plain}-{self._repeats[plain]}"
        self._repeats[anchor] = 0
        return anchor


def _is_in_anchor(character: str) -> bool:
    """Letters, the vowel signs and accents on them, digits, `_`, `-` and the space."""
    kind = category(character)
    return kind[0] in "LM" or kind in ("Nd", "Nl", "Pc") or character in "- "


def _contents(document: Document) -> Iterator[str]:
    """A line of links for each section."""
    anchors = _Anchors()

    def link(part: Section | Card) -> str:
        return f"[{escape_in_link(part.title)}](#{anchors.add(marked(part.title, part.changed))})"

    anchors.add(f"{document.title}: reference")
    anchors.add("Contents")
    for section in document.sections:
        heading = f"**{link(section)}**" if section.title else ""
        links = [(link(card), card.in_contents) for card in section.cards if card.title]
        cards = " · ".join(text for text, is_listed in links if is_listed)
        if heading or cards:
            yield f"{heading}: {cards}" if heading and cards else heading or cards
