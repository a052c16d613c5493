"""An author's text in JavaScript: in a string or a comment, and never outside one.

None of it can end a `<script>` element either, or open a comment of HTML.
"""

import textwrap
from collections.abc import Iterable

from rules_dsl.codegen.layout import WIDTH


def _escaped(text: str, quote: str) -> str:
    text = text.replace("\\", "\\\\").replace(quote, f"\\{quote}")
    text = text.replace("</", "<\\/").replace("<!", "\\x3c!")
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else f"\\u{{{ord(c):x}}}" for c in text)


def string(text: str) -> str:
    return '"' + _escaped(text, '"') + '"'


def in_template(text: str) -> str:
    """The text as part of a string in backticks."""
    return _escaped(text, "`").replace("${", "\\${")


def key(name: str) -> str:
    """The name of a property, as an object or a type spells it."""
    return name if name.isidentifier() else string(name)


def access(name: str) -> str:
    return f".{name}" if name.isidentifier() else f"[{string(name)}]"


def _harmless(line: str) -> str:
    """The text for a doc comment, where an `@` would start a tag."""
    line = "".join(c if c.isprintable() else " " for c in line)
    line = line.replace("*/", "*\\/").replace("</", "<\\/").replace("<!", "<\\!")
    return line.replace("@", "\\@")


def comment(text: str) -> str:
    """One line. Callers put words of their own first, so it is never a directive."""
    return "// " + " ".join(_harmless(text).split())


def doc_comment(paragraphs: Iterable[str], indent: str) -> list[str]:
    """The lines of a comment in `/** */`. A paragraph's own lines are kept."""
    lines: list[str] = []
    for paragraph in filter(None, paragraphs):
        for line in map(_harmless, paragraph.split("\n")):
            hang = " " * (len(line) - len(line.lstrip().removeprefix("- ")))
            lines += textwrap.wrap(
                line,
                WIDTH - len(indent) - 3,
                subsequent_indent=hang,
                break_long_words=False,
                break_on_hyphens=False,
            )
        lines.append("")
    lines = lines[:-1]
    if len(lines) == 1 and len(indent + lines[0]) + 7 <= WIDTH:
        return [f"{indent}/** {lines[0]} */"]
    inside = [f"{indent} * {line}".rstrip() for line in lines]
    return [f"{indent}/**", *inside, f"{indent} */"] if lines else []
