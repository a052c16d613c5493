"""Renders a document as GitHub's Markdown, laid out to be read as plain text too."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never
from unicodedata import combining, east_asian_width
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
    Style,
    Table,
    Text,
    marked,
    nested,
)
from rules_dsl.backends.sheet.frames import fill

# Only what could be read as markup, so that `<1%` and `R&D` stay as they are.
_MARKUP = re.compile(
    r"[\\`*_\[\]|~$]|<(?![\s=]|[\d.]+%?(?:\s|$))|&(?=#?\w+;)|#(?!\w)|(?<![^\s:]):(?=[\w+-]+:)"
)
_BLOCK_MARK = re.compile(r"^(?:[>#]|[-+](?=[\s-]|$)|\d+(?=[.)](?:\s|$)))")
_MARKS = {"strong": "**", "em": "*", "s": "~~", "link": "[", "code": ""}
_WIDEST_PADDING = 64


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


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
        (quote(name), escape(name), escape(title), escape(version))
        for name, title, version in entries
    ]
    return fill("index.md.j2", rows=rows)


def _block(block: Block) -> str:
    match block:
        case Paragraph():
            return marked(_line(block.text), block.changed)
        case Listing():
            return "\n".join(_items(block.items, block.numbered, ""))
        case Table():
            return _table(block)
    assert_never(block)


def _line(text: Text) -> str:
    """Text at the start of a line, where `1.`, `-` or `>` would open a list or a quote."""
    parts: list[str] = []
    for closing, opening, phrase in nested(text):
        parts += map(_closing, closing)
        if opening and opening[0].kind == "link" and parts and parts[-1].endswith("!"):
            parts[-1] = parts[-1][:-1] + "\\!"
        parts += (_MARKS[style.kind] for style in opening)
        is_code = Style("code") in phrase.styles
        parts.append(_code(phrase.text) if is_code else escape(phrase.text))
    return _BLOCK_MARK.sub(
        lambda mark: f"{mark[0]}\\" if mark[0].isdigit() else f"\\{mark[0]}", "".join(parts).strip()
    )


def _closing(style: Style) -> str:
    if style.kind == "link":
        return f"]({style.address.replace('(', '%28').replace(')', '%29')})"
    return _MARKS[style.kind]


def _code(text: str) -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence, space = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{space}{text}{space}{fence}"


def _items(items: Sequence[Item], numbered: bool, indent: str) -> Iterator[str]:
    for number, item in enumerate(items, 1):
        bullet = f"{number}. " if numbered else "- "
        yield indent + bullet + marked(_line(item.text), item.changed)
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
    widths = list(map(_width, texts))
    width = max(3, min(max(widths), _WIDEST_PADDING))
    padded = []
    for text, taken in zip(texts, widths, strict=True):
        spare = max(width - taken, 0)
        before = {"left": 0, "center": spare // 2, "right": spare}[column.align]
        padded.append(" " * before + text + " " * (spare - before))
    left, right = {"left": ("-", "-"), "center": (":", ":"), "right": ("-", ":")}[column.align]
    return [padded[0], left + "-" * (width - 2) + right, *padded[1:]]


def _width(text: str) -> int:
    """Columns in a text editor, where Chinese and the like take two for a character."""
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _contents(document: Document) -> Iterator[str]:
    """A line of links for each section. Anchors follow GitHub, which numbers repeated headings."""
    seen = Counter(["contents"])

    def anchor(heading: str) -> str:
        slug = re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")
        seen[slug] += 1
        return slug if seen[slug] == 1 else f"{slug}-{seen[slug] - 1}"

    def link(part: Section | Card) -> str:
        return f"[{escape(part.title)}](#{anchor(marked(part.title, part.changed))})"

    anchor(f"{document.title}: reference")
    for section in document.sections:
        heading = f"**{link(section)}**" if section.title else ""
        links = [(link(card), card.in_contents) for card in section.cards if card.title]
        cards = " · ".join(text for text, is_listed in links if is_listed)
        if heading or cards:
            yield f"{heading}: {cards}" if heading and cards else heading or cards
