"""Turns what was pasted or dropped into rule text."""

import re

from rules_dsl.basics.source import Source
from rules_dsl.importer import import_sheet, mend_table
from rules_dsl.page.editing import colours, is_rule_text
from rules_dsl.page.shapes import Json

_PIPE_ROW = re.compile(r"^[ \t]*\|", re.MULTILINE)


def bring(name: str, text: str) -> Json:
    """`name` is that of a dropped file, or empty for a paste."""
    if not name and is_rule_text(text):
        return {"text": "", "colours": [], "isRuleset": False, "notes": []}
    source = Source(name or "pasted", text)
    imported = mend_table(source) if _PIPE_ROW.search(text) else import_sheet(source)
    mistakes = [f"line {mistake.line}: {mistake.message}." for mistake in imported.mistakes]
    return {
        "text": imported.text,
        "colours": colours(imported.text),
        "isRuleset": False,
        "notes": [*mistakes, *map(str, imported.notes)],
    }
