"""Turns what was pasted or dropped into rule text."""

import re

from rules_dsl.basics.source import Source
from rules_dsl.importer import Declared, Imported, import_chapter, import_sheet, mend_table
from rules_dsl.model.ruleset import Measure
from rules_dsl.page.editing import Desk, colours, declarations_in
from rules_dsl.page.shapes import Json, sentence

_MARKDOWN, _SHEETS = (".md", ".markdown", ".mdx"), (".csv", ".tsv")
_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)
_PIPE_ROW = re.compile(r"^[^\t\n|]*\||^\s*\|", re.MULTILINE)


def bring(desk: Desk, name: str, text: str) -> Json | None:
    """`name` is that of a file, or empty for a paste. Pasted rule text needs no import.

    A chapter becomes a ruleset, and anything else declarations for the open file.
    """
    if not name and any(found.has_lines for found in declarations_in(text)):
        return None
    source, name = Source(name, text), name.lower()
    has_rows = not name.endswith(_SHEETS) and len(_PIPE_ROW.findall(text)) > 1
    is_chapter = name.endswith(_MARKDOWN) or (has_rows and len(_HEADING.findall(text)) > 1)
    if is_chapter:
        imported = import_chapter(source)
    elif has_rows:
        imported = mend_table(source, declared=_declared(desk))
    else:
        imported = _fitted(import_sheet(source), _declared(desk))
    mistakes = [
        f"To mend, from line {found.line}: {sentence(found.message)} {found.hint}"
        for found in imported.mistakes
    ]
    return {
        "text": imported.text,
        "colours": colours(imported.text),
        "isRuleset": is_chapter,
        "notes": mistakes + [str(note)[:1].upper() + str(note)[1:] for note in imported.notes],
    }


def _declared(desk: Desk) -> Declared:
    game = desk.analysis().draft
    if game is None:
        return Declared()
    units = [[unit for unit, _ in measure.type.units] for measure in game.all(Measure)]
    return Declared(list(game.by_name), units)


def _fitted(sheet: Imported, declared: Declared) -> Imported:
    """A sheet is read on its own. If its names or units are taken, it is read again."""
    clashes = any(
        found.name in declared.names or (found.kind == "measure" and declared.units)
        for found in declarations_in(sheet.text)
    )
    if not clashes:
        return sheet
    rows = "\n".join(line for line in sheet.text.split("\n") if line.lstrip().startswith("|"))
    return sheet._replace(text=mend_table(Source("", rows), declared=declared).text)
