"""Renders a document as GitHub's Markdown, laid out to be read as plain text too."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from unicodedata import category
from urllib.parse import quote

from rules_dsl.basics.width import Alignment, display_width, padded
from rules_dsl.publish.sheet import document as sheet
from rules_dsl.publish.sheet.document import Card, Section, Text, marked
from rules_dsl.publish.sheet.frames import fill
from rules_dsl.publish.sheet.markdown_text import escape, escape_in_link, styled_line

_WIDEST_PADDING = 64
_RULE_ENDS = {"left": ("-", "-"), "center": (":", ":"), "right": ("-", ":")}


def render_markdown(document: sheet.Document) -> str:
    headings = _heading_anchors(document)
    links = {
        sheet.card_address(card.anchor): f"#{anchor}"
        for section, anchors in zip(document.sections, headings, strict=True)
        for card, anchor in zip(section.cards, anchors[1:], strict=True)
        if card.anchor
    }
    return fill(
        "sheet.md.j2",
        document=document,
        contents=list(_contents(document, headings)) if document.has_contents else [],
        escape=escape,
        render=lambda block: _block(block, links),
    )


def index_markdown(entries: Iterable[tuple[str, str, str]]) -> str:
    rows = [
        (quote(name), escape_in_link(name), escape(title), escape(version))
        for name, title, version in sorted(entries)
    ]
    return fill("index.md.j2", rows=rows)


def _block(block: sheet.Block, links: Mapping[str, str]) -> str:
    match block:
        case sheet.Paragraph():
            return marked(styled_line(_linked(block.text, links)), block.changed)
        case sheet.Listing():
            return "\n".join(list_lines(block.items, block.numbered, styled_line))
        case sheet.SheetTable():
            return _table(block, links)
        case sheet.Graph():
            return _table(block.table, links)


def _linked(text: Text, links: Mapping[str, str]) -> Text:
    """Points each link to a card at its heading, since Markdown has no other anchors."""
    if not any(style.address for phrase in text for style in phrase.styles):
        return text

    def redirected(style: sheet.Style) -> sheet.Style:
        return style._replace(address=links.get(style.address, style.address))

    return tuple(phrase._replace(styles=tuple(map(redirected, phrase.styles))) for phrase in text)


def list_lines(
    items: Sequence[sheet.Item], numbered: bool, styled: Callable[[Text], str], indent: str = ""
) -> Iterator[str]:
    """An inner list is indented by `indent`, or else to the text of its item."""
    for number, item in enumerate(items, 1):
        bullet = f"{number}. " if numbered else "- "
        yield bullet + marked(styled(item.text), item.changed)
        for line in list_lines(item.items, False, styled, indent):
            yield (indent or " " * len(bullet)) + line


def headers_of(table: sheet.SheetTable, escaped: Callable[[str], str]) -> list[str]:
    first, *rest = (escaped(column.header) for column in table.columns)
    return [f"{first} \\ {escaped(table.across)}" if table.across else first, *rest]


def pipe_table(rows: Sequence[Sequence[str]], aligns: Sequence[Alignment] = ()) -> str:
    """The first row has the headers."""
    texts = enumerate(zip(*rows, strict=True))
    columns = [_column(column, aligns[number] if aligns else "left") for number, column in texts]
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))


def _table(table: sheet.SheetTable, links: Mapping[str, str]) -> str:
    rows = ([_cell(cell, links) for cell in row] for row in table.rows)
    return pipe_table([headers_of(table, escape), *rows], [each.align for each in table.columns])


def _cell(cell: sheet.SheetCell, links: Mapping[str, str]) -> str:
    text = styled_line(_linked(cell.phrases, links)) if cell.phrases else escape(cell.text)
    return marked(text, cell.changed)


def _column(texts: Sequence[str], align: Alignment) -> list[str]:
    """The header, the rule and the cells of a column, padded to one width."""
    width = max(3, min(max(map(display_width, texts)), _WIDEST_PADDING))
    header, *cells = (padded(text, width, align) for text in texts)
    left, right = _RULE_ENDS[align]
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


def _heading_anchors(document: sheet.Document) -> list[list[str]]:
    """For each section, its own anchor and then those of its cards."""
    anchors = _Anchors()
    anchors.add(f"{document.title}: reference" if document.kind == "Reference" else document.title)
    if document.has_contents:
        anchors.add("Contents")

    def anchor(part: Section | Card) -> str:
        return anchors.add(marked(part.title, part.changed)) if part.title else ""

    return [[anchor(section), *map(anchor, section.cards)] for section in document.sections]


def _contents(document: sheet.Document, headings: list[list[str]]) -> Iterator[str]:
    """A line of links for each section."""

    def link(part: Section | Card, anchor: str) -> str:
        return f"[{escape_in_link(part.title)}](#{anchor})"

    for section, (own, *anchors) in zip(document.sections, headings, strict=True):
        heading = f"**{link(section, own)}**" if section.title else ""
        pairs = zip(section.cards, anchors, strict=True)
        cards = " · ".join(link(card, to) for card, to in pairs if card.title and card.in_contents)
        if heading or cards:
            yield f"{heading}: {cards}" if heading and cards else heading or cards
