"""Renders a document as one HTML file that is whole without its script and needs no network."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from urllib.parse import quote

from rules_dsl.publish.graph import drawn
from rules_dsl.publish.sheet.direction import (
    has_leftward_letters,
    runs_leftward,
    split_at_notation,
)
from rules_dsl.publish.sheet.document import (
    CHANGE_MARK,
    Block,
    Card,
    Document,
    Graph,
    Item,
    Listing,
    Paragraph,
    Section,
    SheetCell,
    SheetColumn,
    SheetTable,
    Style,
    Text,
    nested,
    plain,
)
from rules_dsl.publish.sheet.frames import TEMPLATES, fill

_MARK = f'&nbsp;<span class="mark" role="img" aria-label="house rule">{CHANGE_MARK}</span>'
# In characters: what a column of the page holds, and what a column of text may be squeezed to.
_NARROW, _SQUEEZED = 62, 18
_LONG_ROWS = 30


def render_html(document: Document, script: str) -> str:
    """The page's policy lets this one script run, and no other."""
    helpers = {"render": block_html, "shape": _shape, "mark": _mark, "dir": _dir, "words": _words}
    return fill(
        "sheet.html.j2",
        document=document,
        styles=(TEMPLATES / "page.min.css").read_text("utf-8"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        is_play=_is_play,
        scripted=_scripted,
        **helpers,
    )


def render_html_index(entries: Sequence[tuple[str, str, str]]) -> str:
    rows = [(quote(name), title or name, version) for name, title, version in entries]
    return fill("index.html.j2", rows=rows)


def _is_play(card: Card) -> bool:
    """Whether a `play` line made the card, which then has a title only for its form's sake."""
    return bool(card.form) and not card.anchor


def _is_only_form(card: Card) -> bool:
    return _is_play(card) and not card.blocks


def _scripted(section: Section) -> str:
    """The attribute of a section that has nothing to show without the script."""
    return ' class="scripted"' if all(map(_is_only_form, section.cards)) else ""


def _dir(text: str) -> str:
    """The attribute of an element that holds this text."""
    return ' dir="rtl"' if runs_leftward(text) else ""


def _words(text: str, around: str = "") -> str:
    """Escaped text, which may be a part of the paragraph `around` it."""
    if not has_leftward_letters(around or text):
        return escape(text)
    return "".join(
        f"<bdi>{escape(part)}</bdi>" if is_notation else escape(part)
        for part, is_notation in split_at_notation(text)
    )


def _mark(changed: bool) -> str:
    return _MARK if changed else ""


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


def block_html(block: Block, title: str = "") -> str:
    match block:
        case Paragraph():
            return f"<p{_dir(plain(block.text))}>{_text(block.text)}{_mark(block.changed)}</p>"
        case Listing():
            return _items(block.items, "ol" if block.numbered else "ul")
        case SheetTable():
            return _table(block, title)
        case Graph():
            figures = f"<summary>The figures</summary>\n{_table(block.table, title)}"
            return f"<figure>{drawn(block.plot)}\n<details>{figures}</details></figure>"


def _text(text: Text) -> str:
    parts: list[str] = []
    whole = plain(text)
    for closing, opening, phrase in nested(text):
        parts += ("</a>" if style.kind == "link" else f"</{style.kind}>" for style in closing)
        parts += [*map(_opening, opening), _words(phrase.text, whole)]
    return "".join(parts)


def _opening(style: Style) -> str:
    return f'<a href="{escape(style.address)}">' if style.kind == "link" else f"<{style.kind}>"


def _items(items: Sequence[Item], tag: str) -> str:
    lines = []
    for item in items:
        inner = _items(item.items, "ul") if item.items else ""
        lines.append(f"<li>{_text(item.text)}{_mark(item.changed)}{inner}</li>")
    return "\n".join([f"<{tag}>", *lines, f"</{tag}>"])


def _table(table: SheetTable, title: str) -> str:
    """A table too wide for a phone scrolls in its own frame, which the keyboard can reach."""
    rows = (f"<tr>{''.join(map(_cell, row, table.columns))}</tr>" for row in table.rows)
    name = f'aria-label="{escape(title)}"'
    return "\n".join(
        [
            f'<div class="frame" role="group" tabindex="0" {name}>',
            f'<table class="turned" {name}>' if table.is_turned else f"<table {name}>",
            *_head(table),
            "<tbody>",
            *rows,
            "</tbody>\n</table>\n</div>",
        ]
    )


def _head(table: SheetTable) -> list[str]:
    def header(column: SheetColumn, more: str = "") -> str:
        # The header of the rows' names stays above them when the table is swiped.
        is_corner = column is table.columns[0] and column.is_key
        classes = f"{column.align} corner" if is_corner else column.align
        more += _dir(column.header)
        return f'<th scope="col" class="{classes}"{more}>{_words(column.header)}</th>'

    first, *rest = table.columns
    if not table.across:
        return [f"<thead><tr>{''.join(map(header, table.columns))}</tr></thead>"]
    label = f"<span>{_words(table.across)}</span>"
    across = f'<th scope="colgroup" class="across" colspan="{len(rest)}">{label}</th>'
    return [
        f'<colgroup></colgroup><colgroup span="{len(rest)}"></colgroup>',
        "<thead><tr>" + header(first, ' rowspan="2"') + f"{across}</tr>",
        f"<tr>{''.join(map(header, rest))}</tr></thead>",
    ]


def _cell(cell: SheetCell, column: SheetColumn) -> str:
    classes = column.align + (f" shade{cell.shade}" if cell.shade else "")
    classes += " changed" if cell.changed else ""
    text = (_text(cell.phrases) or _words(cell.text)) + _mark(cell.changed)
    if column.is_key:
        return f'<th scope="row" class="{classes}"{_dir(cell.text)}>{text}</th>'
    return f'<td class="{classes}"{_dir(cell.text)}>{text}</td>'
