"""Turns what was pasted or dropped into rule text."""

import re

from rules_dsl.basics.source import Source, Span
from rules_dsl.page.editing import colours, is_rule_text
from rules_dsl.page.shapes import Json
from rules_dsl.spreadsheet.declaration import Options, import_table
from rules_dsl.syntax.pipes import is_separator, split_row

_PIPE_TABLE = re.compile(r"(?:^[ \t]*\|.*\n?)+", re.MULTILINE)


def bring(name: str, text: str) -> Json:
    """`name` is that of a dropped file, or empty for a paste."""
    if not name and is_rule_text(text):
        return {"text": "", "colours": [], "isRuleset": False, "notes": []}
    source = Source(name or "pasted", text)
    imported = [import_table(sheet, Options()) for sheet in _pipe_tables(source) or [source]]
    rules = "\n".join(each.text for each in imported)
    return {
        "text": rules,
        "colours": colours(rules),
        "isRuleset": False,
        "notes": [remark for each in imported for remark in each.remarks],
    }


def _pipe_tables(source: Source) -> list[Source]:
    """Each Markdown table, as a spreadsheet would have it."""
    sheets = []
    for table in _PIPE_TABLE.finditer(source.text):
        lines = [line.strip() for line in table[0].splitlines()]
        rows = [split_row(Span(Source("", line), 0, len(line))) for line in lines]
        kept = [cells for number, cells in enumerate(rows) if not is_separator(cells, number)]
        cells = "\n".join("\t".join(cell.text for cell in row) for row in kept)
        sheets.append(Source(source.path, cells))
    return sheets
