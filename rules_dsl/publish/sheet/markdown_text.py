"""Writes plain and styled text so that GitHub's Markdown reads it back unchanged."""

import re
from collections.abc import Callable
from urllib.parse import quote

from rules_dsl.publish.sheet.document import Phrase, Style, Text, nested

# Only what could be read as markup, so that `<1%` and `R&D` stay as they are.
_MARKUP = re.compile(
    r"[\\`*_\[\]|~$]|<(?![\s=]|[\d.]+%?(?:\s|$))|&(?=#?\w+;)|#(?!\w)|(?<![^\s:]):(?=[\w+-]+:)"
)
_MAY_BE_MARKUP = re.compile(r"[\\`*_\[\]|~$<&#:]")
# What would open a quote, a heading or a list at the start of a line.
_BLOCK_MARK = re.compile(r"[>#]|[-+](?=[\s-]|$)|\d+[.)](?=\s|$)")
# GitHub links a bare URL as it stands, including any backslashes in it.
_BARE_ADDRESS = re.compile(r"(?<![A-Za-z])(?:https?://|ftp://|www\.)[^\W_]\S*", re.IGNORECASE)
_UP_TO_PUNCTUATION = re.compile(r"""[^<>]*[^<>?!.,:;*_~'"\]]""")
MARKS = {"strong": "**", "em": "*", "s": "~~", "link": "[", "code": ""}


def escape(text: str) -> str:
    """Escapes markup. A bare URL that would get backslashes becomes an explicit link instead."""
    if not _MAY_BE_MARKUP.search(text):
        return text
    parts, done = [], 0
    for word in _BARE_ADDRESS.finditer(text):
        if _MARKUP.search(word[0]):
            address = _address_in(word[0])
            parts += [_before_link(text[done : word.start()], escape_in_link), _link_to(address)]
            done = word.start() + len(address)
    return "".join([*parts, escape_in_link(text[done:])])


def escape_in_link(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def styled_line(text: Text) -> str:
    """Styled text for the start of a line, where it must not open a list, quote or heading."""
    parts: list[str] = []
    steps = list(nested(_trimmed(text)))
    for number, (closing, opening, phrase) in enumerate(steps):
        parts += map(_closing, closing)
        parts += [MARKS[style.kind] for style in opening]
        words = phrase.text
        if number == 0 and not opening and (mark := _BLOCK_MARK.match(words)):
            parts.append(f"{mark[0][:-1]}\\{mark[0][-1]}")
            words = words[mark.end() :]
        upcoming = steps[number + 1][1] if number + 1 < len(steps) else ()
        parts.append(_words(words, phrase.styles, bool(upcoming) and upcoming[0].kind == "link"))
    return "".join(parts)


def _trimmed(text: Text) -> Text:
    phrases = list(text)
    if phrases and not phrases[0].styles:
        phrases[0] = Phrase(phrases[0].text.lstrip())
    if phrases and not phrases[-1].styles:
        phrases[-1] = Phrase(phrases[-1].text.rstrip())
    return tuple(phrases)


def _words(text: str, styles: tuple[Style, ...], is_before_link: bool) -> str:
    kinds = [style.kind for style in styles]
    if "code" in kinds:
        return _code(text)
    if "link" in kinds:
        return escape_in_link(text)
    return _before_link(text, escape) if is_before_link else escape(text)


def _before_link(text: str, escaped: Callable[[str], str]) -> str:
    """Also escapes a final `!`, which would turn the link into a picture."""
    return escaped(text[:-1]) + "\\!" if text.endswith("!") else escaped(text)


def _address_in(word: str) -> str:
    """The word without the punctuation and the brackets that close around it."""
    while True:
        found = _UP_TO_PUNCTUATION.match(word)
        assert found
        word = found[0]
        closing = len(word) - len(word.rstrip(")"))
        unopened = min(closing, word.count(")") - word.count("("))
        if unopened <= 0:
            return word
        word = word[:-unopened]


def _link_to(address: str) -> str:
    has_scheme = not address.lower().startswith("www.")
    if has_scheme and not any(mark in address for mark in "|;\\"):
        return f"<{address}>"
    target = address if has_scheme else f"http://{address}"
    return f"[{escape_in_link(address)}]({_target(target)})"


def _closing(style: Style) -> str:
    return f"]({_target(style.address)})" if style.kind == "link" else MARKS[style.kind]


def _target(address: str) -> str:
    return quote(address, safe="%/:?#[]@!$&'*+,;=~")


def _code(text: str) -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence, space = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{space}{text}{space}{fence}"
