"""Renders a document as one HTML file that can be read without its script and needs no network."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from html import escape
from itertools import groupby
from urllib.parse import quote

from rules_dsl.publish.graph import drawn
from rules_dsl.publish.hosting import SCREENS, first_script, page_script
from rules_dsl.publish.sheet import document as sheet
from rules_dsl.publish.sheet.direction import has_rtl_letters, is_rtl, split_at_notation
from rules_dsl.publish.sheet.document import Card, SheetColumn, SheetTable, plain
from rules_dsl.publish.sheet.frames import TEMPLATES, fill

# In characters: what a column of the page holds, and what a column of text may be squeezed to.
_NARROW, _SQUEEZED = 62, 18
_LONG_ROWS = 30


def render_html(document: sheet.Document, script: str) -> str:
    """The page's content security policy lets only this script run, and that of its hosting."""
    blocks = BlockRenderer()
    return fill(
        "sheet.html.j2",
        document=document,
        styles=(TEMPLATES / "page.min.css").read_text("utf-8"),
        script=script,
        first_script=first_script(SCREENS),
        hashes=_hashes(page_script(), script),
        is_play=_is_play,
        scripted=_scripted,
        shape=_shape,
        dir=_dir,
        render=blocks.block,
        mark=blocks.mark,
        words=blocks.words,
    )


def index_html(entries: Iterable[tuple[str, str, str]]) -> str:
    rows = [(quote(name), title or name, version) for name, title, version in sorted(entries)]
    first, hashes = first_script(SCREENS), _hashes(page_script())
    return fill("index.html.j2", rows=rows, first_script=first, hashes=hashes)


def _hashes(*scripts: str) -> str:
    """How a content security policy names these scripts."""
    digests = (b64encode(sha256(script.encode()).digest()).decode() for script in scripts)
    return " ".join(f"'sha256-{digest}'" for digest in digests)


def _is_play(card: Card) -> bool:
    """Whether a `play` line made the card, whose title then shows only with its form."""
    return bool(card.form) and not card.anchor


def _is_only_form(card: Card) -> bool:
    return _is_play(card) and not card.blocks


def _scripted(section: sheet.Section) -> str:
    """The `class` attribute, if the section has nothing to show without the script."""
    return ' class="scripted"' if all(map(_is_only_form, section.cards)) else ""


def _dir(text: str) -> str:
    """The `dir` attribute, if the text runs from right to left."""
    return ' dir="rtl"' if is_rtl(text) else ""


def _shape(card: Card) -> str:
    """The classes of a card that needs the whole width, or is too long to keep in one piece."""
    tables = [block for block in card.blocks if isinstance(block, SheetTable)]
    classes = ["card", "scripted"] if _is_only_form(card) else ["card"]
    if any(_least_width(table) > _NARROW for table in tables):
        classes.append("wide")
    if any(len(table.rows) > _LONG_ROWS for table in tables):
        classes.append("long")
    return " ".join(classes)


def _least_width(table: SheetTable) -> int:
    width = 0
    for number, column in enumerate(table.columns):
        cells = min(max((len(row[number].text) for row in table.rows), default=0), _SQUEEZED)
        width += max([cells, *map(len, column.header.split())]) + 2
    return width


class BlockRenderer:
    """Renders blocks for the sheet's page. A subclass adapts them to another host."""

    def block(self, block: sheet.Block, title: str = "") -> str:
        match block:
            case sheet.Paragraph():
                text = self._text(block.text) + self.mark(block.changed)
                return f"<p{_dir(plain(block.text))}>{text}</p>"
            case sheet.Listing():
                return self._items(block.items, "ol" if block.numbered else "ul")
            case SheetTable():
                return self._table(block, title)
            case sheet.Graph():
                figures = f"<summary>The figures</summary>\n{self._table(block.table, title)}"
                return f"<figure>{drawn(block.plot)}\n<details>{figures}</details></figure>"

    def escaped(self, text: str) -> str:
        return escape(text)

    def classes(self, names: str) -> str:
        return f' class="{names}"'

    def label(self, text: str) -> str:
        return f' aria-label="{escape(text)}"'

    def framed(self, table: str, title: str) -> str:
        """A table too wide for a phone scrolls in its own frame, which the keyboard can reach."""
        return f'<div class="frame" role="group" tabindex="0"{self.label(title)}>\n{table}</div>'

    def styled(self, style: sheet.Style, html: str) -> str:
        if style.kind == "link":
            return f'<a href="{escape(style.address)}">{html}</a>'
        return f"<{style.kind}>{html}</{style.kind}>"

    def words(self, text: str, around: str = "") -> str:
        """Escaped text, which may be a part of the paragraph `around` it."""
        if not has_rtl_letters(around or text):
            return self.escaped(text)
        return "".join(
            f"<bdi>{self.escaped(part)}</bdi>" if is_notation else self.escaped(part)
            for part, is_notation in split_at_notation(text)
        )

    def mark(self, changed: bool) -> str:
        if not changed:
            return ""
        attributes = f'{self.classes("mark")} role="img"{self.label("house rule")}'
        return f"&nbsp;<span{attributes}>{sheet.CHANGE_MARK}</span>"

    def _text(self, text: sheet.Text, around: str = "", depth: int = 0) -> str:
        """The phrases share their first `depth` styles, which the caller applies."""
        html, around = "", around or plain(text)
        for styles, run in groupby(text, lambda phrase: phrase.styles[depth : depth + 1]):
            if styles:
                html += self.styled(styles[0], self._text(tuple(run), around, depth + 1))
            else:
                html += "".join(self.words(phrase.text, around) for phrase in run)
        return html

    def _items(self, items: Sequence[sheet.Item], tag: str) -> str:
        lines = []
        for item in items:
            inner = self._items(item.items, "ul") if item.items else ""
            lines.append(f"<li>{self._text(item.text)}{self.mark(item.changed)}{inner}</li>")
        return "\n".join([f"<{tag}>", *lines, f"</{tag}>"])

    def _table(self, table: SheetTable, title: str) -> str:
        rows = (f"<tr>{''.join(map(self._cell, row, table.columns))}</tr>" for row in table.rows)
        opening = f"<table{self.classes('turned') if table.is_turned else ''}{self.label(title)}>"
        lines = [opening, *self._head(table), "<tbody>", *rows, "</tbody>\n</table>\n"]
        return self.framed("\n".join(lines), title)

    def _head(self, table: SheetTable) -> list[str]:
        def header(column: SheetColumn, more: str = "") -> str:
            # The header of the rows' names stays above them when the table is swiped.
            is_corner = column is table.columns[0] and column.is_key
            classes = self.classes(f"{column.align} corner" if is_corner else column.align)
            more += _dir(column.header)
            return f'<th scope="col"{classes}{more}>{self.words(column.header)}</th>'

        first, *rest = table.columns
        if not table.across:
            return [f"<thead><tr>{''.join(map(header, table.columns))}</tr></thead>"]
        label = f"<span>{self.words(table.across)}</span>"
        across = f'<th scope="colgroup"{self.classes("across")} colspan="{len(rest)}">{label}</th>'
        return [
            f'<colgroup></colgroup><colgroup span="{len(rest)}"></colgroup>',
            "<thead><tr>" + header(first, ' rowspan="2"') + f"{across}</tr>",
            f"<tr>{''.join(map(header, rest))}</tr></thead>",
        ]

    def _cell(self, cell: sheet.SheetCell, column: SheetColumn) -> str:
        classes = column.align + (f" shade{cell.shade}" if cell.shade else "")
        classes += " changed" if cell.changed else ""
        attributes = self.classes(classes) + _dir(cell.text)
        text = self._text(cell.phrases) if cell.phrases else self.words(cell.text)
        text += self.mark(cell.changed)
        if column.is_key:
            return f'<th scope="row"{attributes}>{text}</th>'
        return f"<td{attributes}>{text}</td>"
