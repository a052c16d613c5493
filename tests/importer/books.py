"""Markdown in, and the declarations that come out in a form that is easy to compare."""

import re

from support import checked

from rules_dsl.basics.source import Source
from rules_dsl.importer import Options, import_text


def markdown(rows):
    """A pipe table. As one text, its rows are parted by semicolons and its cells by pipes."""
    if isinstance(rows, str):
        rows = [[cell.strip() for cell in row.split("|")] for row in rows.split(" ; ")]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]]) + "\n"


def imported(text, **options):
    return import_text(Source("book.md", text), Options(**options))


def sound(text, **options):
    """The import of a text that must have no mistake, and must build."""
    result = imported(text, **options)
    assert not result.mistakes, result.mistakes
    checked(result.text)
    return result


def declarations(rule_text):
    """Each head line that has a table, with the cells of that table."""
    found = []
    for line in rule_text.splitlines():
        if line[:1].isalpha():
            found.append((line, []))
        elif line.startswith("  | "):
            found[-1][1].append([cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]])
    return [(head, rows) for head, rows in found if rows]


def outline(rule_text):
    """Each declaration on one line, spelled as `markdown` takes a table."""
    return [
        f"{head} = {' ; '.join('|'.join(row) for row in rows)}"
        for head, rows in declarations(rule_text)
    ]


def said(result):
    return "\n".join(map(str, result.notes))
