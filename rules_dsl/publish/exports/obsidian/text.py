"""Writes text so that neither Obsidian nor the Dice Roller plugin takes it for markup."""

import re
from urllib.parse import quote

from rules_dsl.basics.control_characters import visible
from rules_dsl.publish.sheet import document as sheet
from rules_dsl.publish.sheet.markdown import headers_of, list_lines, pipe_table
from rules_dsl.publish.sheet.markdown_text import MARKS

# It shows nothing, but keeps a cell from being empty, and two rollers from running together.
NOTHING = "<span></span>"

# The plugin searches the raw text for backticks and pipes, and gives `$` a meaning when it inserts
# a result. No backslash would stop it.
_AS_NUMBER = re.compile(r"[`|$]|(?<=%)%|(?<==)=|(?<=:):|[\t\n]")
_AFTER_BACKSLASH = re.compile(r"[\\*_\[\]~^]|<(?![\s\d])|&(?=#?\w+;)|#")
_BLOCK_MARK = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=>|[-+](?:[\s-]|$)))")


def escape(text: str) -> str:
    text = _AFTER_BACKSLASH.sub(r"\\\g<0>", visible(text))
    return _AS_NUMBER.sub(lambda found: f"&#{ord(found[0])};", text)


def at_line_start(markdown: str) -> str:
    """Escapes a leading `1.`, `-` or `>`, since the plugin renders each result on its own."""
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
            parts.append(f"]({address})" if style.kind == "link" else MARKS[style.kind])
        if opening and opening[0].kind == "link" and parts and parts[-1].endswith("!"):
            parts[-1] = parts[-1][:-1] + "\\!"  # or the link would be a picture
        parts += [*(MARKS[style.kind] for style in opening), escape(phrase.text)]
    return at_line_start("".join(parts))


def block(part: sheet.Block) -> str:
    match part:
        case sheet.Paragraph():
            return sheet.marked(styled(part.text), part.changed)
        case sheet.Listing():
            return "\n".join(list_lines(part.items, part.numbered, styled, "\t"))
        case sheet.SheetTable():
            rows = [[sheet.marked(escape(c.text), c.changed) for c in row] for row in part.rows]
            return pipe_table([headers_of(part, escape), *rows])
        case sheet.Graph():
            return block(part.table)
