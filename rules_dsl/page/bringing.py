"""Turns what was pasted or dropped into rule text."""

from rules_dsl.basics.source import Source
from rules_dsl.importer import Declared, Imported, NoTable, Options, import_text
from rules_dsl.model.ruleset import Measure
from rules_dsl.page.editing import Desk, colours, declarations_in
from rules_dsl.page.shapes import Declined, Json, sentence
from rules_dsl.syntax.grids.spellings import is_name


def bring(desk: Desk, request: Json) -> Json | None:
    """The `name` is that of a file, or empty for a paste. Pasted rule text needs no import.

    A chapter becomes a ruleset, and anything else declarations for the open file.
    """
    name, text = request["name"], request["text"]
    if not name and any(found.has_lines for found in declarations_in(text)):
        return None
    options = Options(**request.get("options", {}))
    if options.name and not is_name(options.name):
        raise Declined(f"`{options.name}` cannot name a table. Try one such as `wind_speed`.")
    imported = _imported(Source(name, text), request.get("html"), options, _declared(desk))
    mistakes = [
        f"To mend, from line {found.line}: {sentence(found.message)} {found.hint}"
        for found in imported.mistakes
    ]
    return {
        "text": imported.text,
        "colours": colours(imported.text),
        "isRuleset": imported.is_ruleset,
        "notes": mistakes + [str(note)[:1].upper() + str(note)[1:] for note in imported.notes],
        "headers": imported.headers,
    }


def _imported(source: Source, html: str | None, options: Options, into: Declared) -> Imported:
    """The clipboard's HTML knows which cell a line belongs to, so it goes before the text."""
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
