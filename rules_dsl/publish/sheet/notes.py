"""Reads the inline Markdown of a note. Raw HTML and unsafe links stay as they were typed."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from rules_dsl.model.ruleset import Note, Ruleset
from rules_dsl.publish.sheet.document import Paragraph, Phrase, Style, Text, merged
from rules_dsl.publish.sheet.house import marks_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_STYLES = {"strong_open": Style("strong"), "em_open": Style("em"), "s_open": Style("s")}
_MAY_BE_MARKUP = re.compile(r"[\\`*_~\[<&\n\r\0]")
_SAFE_ADDRESS = re.compile(r"(?=.{1,2000}$)(https?://|mailto:|[^:]*$)", re.IGNORECASE)


def paragraphs(notes: Iterable[Note], ruleset: Ruleset) -> tuple[Paragraph, ...]:
    return tuple(Paragraph(_parse(note.markdown), note in marks_of(ruleset)) for note in notes)


def phrases_of(note: Note) -> list[tuple[object, ...]]:
    """As `Note` in the screen's `game.d.ts`."""
    return [(text, *styles) for text, styles in _parse(note.markdown)]


def _parse(markdown: str) -> Text:
    if not _MAY_BE_MARKUP.search(markdown):
        return merged([Phrase(markdown)])
    phrases = []
    # The styles in force at each depth. Bold within bold adds nothing, so each has a few at most.
    depths: list[tuple[Style, ...]] = [()]
    tokens = _parser().parseInline(markdown)[0].children or []
    for number, token in enumerate(tokens):
        styles = depths[-1]
        if token.nesting > 0:
            style = _STYLES.get(token.type) or Style("link", str(token.attrs["href"]))
            is_new = all(style.kind != other.kind for other in styles)
            leads_nowhere = style == Style("link", "")
            depths.append((*styles, style) if is_new and not leads_nowhere else styles)
        elif token.nesting < 0:
            if (opening := tokens[number - 1]).type == "link_open":
                phrases.append(Phrase(str(opening.attrs["href"]), styles))  # it has no other words
            depths.pop()
        else:
            is_code = token.type == "code_inline"
            text = token.content.replace("\n", " ").replace("\r", " ")  # from `&#10;`
            phrases.append(Phrase(text, (*styles, Style("code")) if is_code else styles))
    return merged(phrases)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class NoteParser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return bool(_SAFE_ADDRESS.match(url))

    # A picture would make a sheet ask the network for it, so it becomes a link.
    return NoteParser("commonmark", {"html": False}).enable("strikethrough").disable("image")
