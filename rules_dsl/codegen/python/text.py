"""An author's text in Python: in a string, a docstring or a comment, and never outside one."""

import textwrap
from collections.abc import Iterable

from rules_dsl.codegen.layout import WIDTH


def escaped(text: str) -> str:
    """The inside of a string in double quotes. Whatever does not print is an escape."""
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def string(text: str) -> str:
    return f'"{escaped(text)}"'


def comment(text: str) -> str:
    """One line that prints. Callers put words of their own first, so it is never a directive."""
    return "# " + " ".join("".join(c if c.isprintable() else " " for c in text).split())


def docstring(paragraphs: Iterable[str], indent: str) -> list[str]:
    """The lines of a docstring. A paragraph's own lines are kept, with their indentation."""
    lines = []
    for paragraph in filter(None, paragraphs):
        for line in paragraph.split("\n"):
            safe = escaped(line).replace('\\"', '"').replace('"""', '\\"\\"\\"')
            hang = " " * (len(safe) - len(safe.lstrip().removeprefix("- ")))
            room = WIDTH - len(indent) - 3
            fits = len(safe) <= room
            lines += [safe] if fits else _wrapped(safe, room, hang)
        lines.append("")
    lines = lines[:-1]
    if not lines:
        return []
    if len(lines) == 1 and len(indent + lines[0]) + 6 <= WIDTH and not lines[0].endswith('"'):
        return [f'{indent}"""{lines[0]}"""']
    lines[0] = '"""' + lines[0]
    return [(indent + line).rstrip() for line in (*lines, '"""')]


def _wrapped(line: str, room: int, hang: str) -> list[str]:
    return textwrap.wrap(
        line, room, subsequent_indent=hang, break_long_words=False, break_on_hyphens=False
    )
