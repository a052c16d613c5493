"""The text that a browser shows for a piece of HTML."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from pathlib import PurePath
from typing import Literal, NamedTuple

from justhtml import JustHTML, Node, Text

from rules_dsl.syntax.markup import Style, set_apart

BLOCK = re.compile(
    "address|article|aside|blockquote|br|caption|center|d[dlt]|details|div|figcaption|figure"
    "|footer|h[1-6]|header|hr|li|main|nav|[ou]l|option|p|pre|section|summary|table|tr"
)
UNSEEN = ("head", "script", "style", "template", "noscript", "#comment", "!doctype")

_REMOVED = re.compile("display: *none")
_INVISIBLE = re.compile("visibility: *hidden|mso-hide: *all")
_WIKI_CLUTTER = re.compile(r"\b(?:mw-editsection|sortkey)\b")
_OWN_BOX = re.compile(r"display: *(?:block|flex|grid|list-item|inline-block|inline-flex)")
_WORD_CONDITION = re.compile(r"<!\[(?:if [^\]]*|endif)\]>")
_AT_RULE = re.compile(r"@media[^{}]*\{(?:[^{}]*+\{[^{}]*+\})*+")
_CLASS_RULE = re.compile(r"(?:^|(?<=\}))\s*\.([\w-]+)\s*\{([^{}]*)\}")
_STYLES = {
    "bold": re.compile(r"^(?:b|strong) (?!.*weight: *(?:normal|400))|weight: *(?:bold|[6-9]00)"),
    "italic": re.compile("^(?:i|em) |font-style: *italic"),
    "raised": re.compile("^sup |vertical-align: *super"),
    "lowered": re.compile("^sub |vertical-align: *sub"),
    "struck": re.compile("^(?:s|del|strike) |line-through"),
}


class Run(NamedTuple):
    """A piece of text with its styles, and the element that may separate it from its neighbours."""

    text: str = ""
    at: int | None = None
    styles: frozenset[str] = frozenset()
    box: Node | None = None
    stands_for: Literal["", "label", "file"] = ""  # a picture, which has no text


_PLAIN = Run()


def parsed(html: str) -> Node:
    """The DOM, with the page's simple class rules copied into each element's `style`."""
    html = _WORD_CONDITION.sub(lambda found: f"<!--{' ' * (len(found[0]) - 7)}-->", html)
    root: Node = JustHTML(html, sanitize=False, track_node_locations=True).root
    sheets = re.findall(r"(?i)<style[^<>]*>([^<]*)", html)
    styles = dict(rule for sheet in sheets for rule in _CLASS_RULE.findall(_AT_RULE.sub("", sheet)))
    mentions = Counter(re.findall(r"\.([\w-]+)", "".join(sheets)))
    for node in root.query("td [class], th [class], p [class]") if styles else ():
        if isinstance(node, Node) and node.attrs:
            names = attribute(node, "class").split()
            style = ";".join(styles.get(name, "") for name in names)
            if names[1:] or any(mentions[name] > 1 for name in names):  # another rule may show it
                style = _REMOVED.sub("", _INVISIBLE.sub("", style))
            node.attrs["style"] = f"{style};{attribute(node, 'style')}"
    return root


def text_of(html: str) -> str:
    return words_of_runs(list(runs_of(parsed(html))))[0]


def attribute(node: Node, name: str) -> str:
    return (node.attrs or {}).get(name) or ""


def number_in(node: Node, name: str, default: int = 1) -> int:
    found = re.match(r"\s*(\d{1,9})", attribute(node, name))
    return int(found[1]) if found else default


def takes_no_room(node: Node) -> bool:
    return bool(_REMOVED.search(attribute(node, "style"))) or "hidden" in (node.attrs or {})


def _is_hidden(node: Node) -> bool:
    is_off = takes_no_room(node) or _INVISIBLE.search(attribute(node, "style"))
    return bool(is_off or node.name in UNSEEN or _WIKI_CLUTTER.search(attribute(node, "class")))


@lru_cache(maxsize=256)
def _styles(name: str, style: str) -> frozenset[str]:
    signs = f"{name} {style.lower()}"
    return frozenset(kind for kind, sign in _STYLES.items() if sign.search(signs))


def runs_of(node: Node | Text, outer: Run = _PLAIN) -> Iterator[Run]:
    if isinstance(node, Text):
        text = re.sub(r"[ \t\n]+", " ", node.data or "")
        yield Run(text, node.origin_offset, outer.styles, outer.box)
        return
    if _is_hidden(node):
        return
    name, style = node.name, attribute(node, "style")
    is_line = BLOCK.fullmatch(name) or _OWN_BOX.search(style)
    edge = Run("\n" if is_line else " " if name in ("td", "th", "img") else "")
    is_box = name not in ("span", "font") or attribute(node, "class")
    styles = _styles(name, style) if name != "th" else frozenset()
    inner = Run("", None, outer.styles | styles, node if is_box else outer.box)
    yield edge
    if not node.children:
        yield _substitute(node)
    numbers = count(number_in(node, "start") if name == "ol" else 1)
    for child in node.children or ():
        if name == "ol" and child.name == "li":
            yield Run(f"\n{next(numbers)}.")
        yield from runs_of(child, inner)
    yield edge


def _substitute(node: Node) -> Run:
    """The text for a picture, an icon or a form field."""
    at, source = node.origin_offset, attribute(node, "src")
    if attribute(node, "type") == "checkbox":
        return Run(" ☑ " if "checked" in (node.attrs or {}) else " ☐ ", at)
    labels = (attribute(node, name) for name in ("alt", "aria-label", "title", "value"))
    if node.name != "a" and (label := next(filter(None, labels), "")):
        return Run(f" {label} ", at, stands_for="label")
    if node.name == "img" and "alt" not in (node.attrs or {}) and not source.startswith("data:"):
        return Run(f" {PurePath(source.partition('?')[0]).stem} ", at, stands_for="file")
    return _PLAIN


def words_of_runs(runs: list[Run]) -> tuple[str, Style]:
    """The text and its common style. Digits of two elements stay apart, as CSS may split them."""
    pieces, before = [], _PLAIN
    written = "".join(run.text for run in runs if not run.stands_for).casefold().strip()
    for run in runs:
        is_said = run.stands_for == "label" and run.text.strip().casefold() == written
        if not run.text or is_said or (run.stands_for == "file" and written):
            continue
        text = run.text
        if run.styles:
            text = set_apart(text, *(s in run.styles for s in ("raised", "lowered", "struck")))
        if run.box is not before.box and before.text and (before.text[-1] + text[0]).isdecimal():
            text = f"\n{text}"
        pieces.append(text)
        before = run._replace(text=text)
    styles = [r.styles for r in runs if "raised" not in r.styles and re.search(r"\w", r.text)]
    shared = frozenset.intersection(*styles) if styles else frozenset()
    style: Style = "bold" if "bold" in shared else "italic" if "italic" in shared else ""
    return "".join(pieces).strip(" \n"), style
