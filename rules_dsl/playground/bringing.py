"""Turns what was pasted or dropped into rule text."""

from rules_dsl.basics.source import Source
from rules_dsl.importer import Declared, Imported, NoTable, Options, import_text
from rules_dsl.model.ruleset import Measure
from rules_dsl.playground.editing import Desk, colours, is_rule_text
from rules_dsl.playground.shapes import Declined, Json, sentence
from rules_dsl.syntax.grids.spellings import is_name


def bring(desk: Desk, request: Json) -> Json | None:
    """Imports a file of this `name`, or a paste if that is empty. Gives None for pasted rules.

    A chapter becomes a ruleset, and anything else declarations for the open file.
    """
    name, text = request["name"], request["text"]
    if not name and is_rule_text(text):
        return None
    options = Options(**request.get("options", {}))
    if options.name and not is_name(options.name):
        raise Declined(f"`{options.name}` cannot name a table. Try one such as `wind_speed`.")
    declared, html = _declared(desk), request.get("html")
    imported = _imported(Source(name, text), html, options, declared)
    if options.name in declared.names and not imported.is_ruleset:
        raise Declined(f"The game has a `{options.name}` already. Choose another name.")
    # The designer never sees the clipboard's HTML, so its line numbers are left out.
    mistakes = [
        f"To mend{'' if html else f', from line {found.line}'}: "
        f"{sentence(found.message)} {found.hint}"
        for found in imported.mistakes
    ]
    notes = [
        note.text if html and note.place.startswith("line") else str(note)
        for note in imported.notes
    ]
    return {
        "text": imported.text,
        "colours": colours(imported.text),
        "isRuleset": imported.is_ruleset,
        "notes": mistakes + [note[:1].upper() + note[1:] for note in notes],
        "headers": imported.headers,
    }


def _imported(source: Source, html: str | None, options: Options, into: Declared) -> Imported:
    """Prefers the clipboard's HTML to its text, since only that shows where each cell ends."""
    if html and options.format in (None, "html"):
        try:
            return import_text(Source("", html), options._replace(format="html"), into)
        except NoTable:
            if options.format:
                raise
    return import_text(source, options, into)


def _declared(desk: Desk) -> Declared:
    game = desk.analysis().draft
    if game is None:
        return Declared()
    units = [[unit for unit, _ in measure.type.units] for measure in game.all(Measure)]
    return Declared(list(game.by_name), units)
