"""Writes text so that neither Obsidian nor the Dice Roller plugin takes it for markup."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from rules_dsl.basics.control_characters import visible
from rules_dsl.basics.width import display_width, padded
from rules_dsl.publish.sheet import document as sheet

# It shows nothing, but keeps a cell from being empty, and two rollers from running together.
NOTHING = "<span></span>"

# The plugin searches the raw text for backticks and pipes, and gives `$` a meaning when it inserts
# a result. No backslash would stop it.
_AS_NUMBER = re.compile(r"[`|$]|(?<=%)%|(?<==)=|(?<=:):|[\t\n]")
_AFTER_BACKSLASH = re.compile(r"[\\*_\[\]~^]|<(?![\s\d])|&(?=#?\w+;)|#")
_BLOCK_MARK = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=>|[-+](?:[\s-]|$)))")
_MARKS = {"strong": "**", "em": "*", "s": "~~", "link": "[", "code": ""}
_WIDEST_PADDING = 64


def escape(text: str) -> str:
    text = _AFTER_BACKSLASH.sub(r"\\\g<0>", visible(text))
    return _AS_NUMBER.sub(lambda found: f"&#{ord(found[0])};", text)


def at_line_start(markdown: str) -> str:
    """The plugin shows a result as a page of its own, where `1.` would open a list."""
    return _BLOCK_MARK.sub(r"\g<0>\\", markdown.strip())


def styled(text: sheet.Text) -> str:
    """Code is set as plain words, since plugins run it. So is a link to a card of the sheet."""

    def is_kept(style: sheet.Style) -> bool:
        return style.kind != "code" and not style.address.startswith("#")

    phrases = (phrase._replace(styles=tuple(filter(is_kept, phrase.styles))) for phrase in text)
    parts: list[str] = []
    for closing, opening, phrase in sheet.nested(sheet.merged(phrases)):
        for style in closing:
            address = quote(style.address, safe="%/:?#@!&+,;=")
            parts.append(f"]({address})" if style.kind == "link" else _MARKS[style.kind])
        if opening and opening[0].kind == "link" and parts and parts[-1].endswith("!"):
            parts[-1] = parts[-1][:-1] + "\\!"  # or the link would be a picture
        parts += [*(_MARKS[style.kind] for style in opening), escape(phrase.text)]
    return at_line_start("".join(parts))


def pipe_table(rows: Sequence[Sequence[str]]) -> str:
    widths = [
        max(3, min(max(map(display_width, column)), _WIDEST_PADDING))
        for column in zip(*rows, strict=True)
    ]
    header, *body = (
        [padded(text, width, "left") for text, width in zip(row, widths, strict=True)]
        for row in rows
    )
    lines = [header, ["-" * width for width in widths], *body]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def block(part: sheet.Block) -> str:
    match part:
        case sheet.Paragraph():
            return sheet.marked(styled(part.text), part.changed)
        case sheet.Listing():
            return "\n".join(_items(part.items, part.numbered, ""))
        case sheet.SheetTable():
            headers = [escape(column.header) for column in part.columns]
            if part.across:
                headers[0] += f" \\ {escape(part.across)}"
            rows = [[sheet.marked(escape(c.text), c.changed) for c in row] for row in part.rows]
            return pipe_table([headers, *rows])
        case sheet.Graph():
            return block(part.table)


def _items(items: Sequence[sheet.Item], numbered: bool, indent: str) -> Iterator[str]:
    for number, item in enumerate(items, 1):
        bullet = f"{number}. " if numbered else "- "
        yield indent + bullet + sheet.marked(styled(item.text), item.changed)
        yield from _items(item.items, False, indent + "\t")
