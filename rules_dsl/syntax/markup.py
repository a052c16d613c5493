"""Strips the markup from inline Markdown."""

import re
from functools import cache
from typing import TYPE_CHECKING, Literal
from unicodedata import normalize

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


Style = Literal["", "bold", "italic"]

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = str.maketrans("0123456789", RAISED_DIGITS)
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SIGNS = "*†‡§"
WIKI_LINK = re.compile(r"!?\[\[([^\[\]|]*)(?:\|([^\[\]]*))?\]\]")
INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]")

_MARKUP = re.compile(r"[*_`\[<&\\~]")
_FOOTNOTE_LINK = re.compile(r"\[\^([^\[\]\s]+)\]")
_SUPERSCRIPT = re.compile(r"<sup>([\d, ]+)</sup>|\^(\d+)\^", re.IGNORECASE)
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")
_ROLLER = re.compile(r"dice(?:-mod)?: *([^|]*)(?:\|.*)?")
# Each attribute has a value, so the middle of `a<b and c>d` is text, and so is a placeholder.
_TAG = re.compile(r"""</?(\w+)(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'>]+))*\s*/?>""")
_BREAKING_TAG = re.compile("br|p|div|li|ul|ol|hr")
_INLINE_TAG = re.compile(
    "a|abbr|b|big|center|code|em|font|i|kbd|mark|nobr|small|span|strong|su[bp]|u"
)
_ALT = re.compile(r"""\salt=(?:"([^"]*)"|'([^']*)')""")
_SUBSCRIPT = re.compile(r"<sub>(\d+)</sub>", re.IGNORECASE)
_STYLE_TAG = re.compile(r"<(/?)(b|strong|i|em)>", re.IGNORECASE)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # most rule files have no markup, and start-up counts

    return MarkdownIt("commonmark").enable("strikethrough")


def words_of(markdown: str) -> str:
    return tidied(words_and_style(markdown)[0])


def footnote_mark(label: str) -> str:
    """How `[^label]` is printed."""
    return label.translate(_RAISED) if label.isdecimal() else f"[{label}]"


def linked_footnotes(markdown: str) -> list[str]:
    return [footnote_mark(label) for label in _FOOTNOTE_LINK.findall(markdown)]


def set_apart(text: str, is_raised: bool, is_lowered: bool, is_struck: bool) -> str:
    """Superscript, subscript or struck text in plain characters, distinct from digits before it."""
    text = _raised(text) if is_raised else text.translate(_LOWERED) if is_lowered else text
    return f"~~{text}~~" if is_struck and text.strip() else text


def _raised(text: str) -> str:
    """Digits become superscripts. A letter goes in brackets, lest it be read as a unit."""
    return f"[{text}]" if len(text) == 1 and text.isalpha() else text.translate(_RAISED)


def tidied(text: str) -> str:
    visible = INVISIBLE.sub("", text).replace("\u200b", "").replace("\u00ad", "")
    text = normalize("NFC", " ".join(visible.split()))
    return "–" if re.fullmatch("[-–—]{2,}|―", text) else text


def words_and_style(markdown: str, is_foreign: bool = False) -> tuple[str, Style]:
    """The words, with their line breaks, and the style that all of them have.

    If the text `is_foreign`, that is imported, digits that only markup separates are kept apart.
    """
    if not _MARKUP.search(markdown) and "^" not in markdown:
        return markdown, ""
    markdown = WIKI_LINK.sub(lambda link: link[2] or link[1].rpartition("/")[2], markdown)
    markdown = _FOOTNOTE_LINK.sub(lambda link: footnote_mark(link[1]), markdown)
    markdown = _SUPERSCRIPT.sub(lambda found: _raised(found[1] or found[2]), markdown)
    markdown = _SUBSCRIPT.sub(lambda found: found[1].translate(_LOWERED), markdown)
    if is_foreign:
        markdown = re.sub("(?i)<sup>([a-z])</sup>", lambda found: _raised(found[1]), markdown)
    if "`" not in markdown:
        markdown = _TIMES.sub(r"\\*", markdown)  # `2d6*10 and 1d6*5` has no emphasis
    pieces = [""]
    depth, throughout = {"bold": 0, "italic": 0}, {"bold", "italic"}
    for token in _parser().parseInline(markdown)[0].children or []:
        text = token.content
        if token.tag in ("strong", "em"):
            depth["bold" if token.tag == "strong" else "italic"] += token.nesting
        elif token.tag == "s":
            text = "~~"  # words that are struck out would otherwise come back into force
        elif token.type == "code_inline" and (roller := _ROLLER.fullmatch(text)):
            text = roller[1]
        elif token.type == "html_inline":
            if tag := _STYLE_TAG.fullmatch(text):
                style = "bold" if tag[2].lower() in ("b", "strong") else "italic"
                depth[style] += -1 if tag[1] else 1
            text = _shown_for(text)
        elif token.type in ("softbreak", "hardbreak"):
            text = "\n"
        if any(character.isalnum() for character in text.strip(RAISED_DIGITS)):
            throughout = {style for style in throughout if depth[style] > 0}
        if is_foreign and text[:1].isdecimal() and pieces[-1][-1:].isdecimal():
            text = f"\n{text}"
        pieces += [text] if text else []
    words = "".join(pieces)
    if not throughout or not any(character.isalnum() for character in words):
        return words, ""
    return words, "bold" if "bold" in throughout else "italic"


def _shown_for(html: str) -> str:
    tag = _TAG.fullmatch(html)
    name = tag[1].lower() if tag else ""
    if name == "img":
        alt = _ALT.search(html)
        return f" {alt[1] or alt[2] or ''} " if alt else " "
    if html.startswith("<!--") or _INLINE_TAG.fullmatch(name):
        return ""
    return "\n" if _BREAKING_TAG.fullmatch(name) else html
