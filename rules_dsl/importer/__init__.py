"""Turns tables, as books and spreadsheets have them, into rule text. Nothing here touches a file.

One of the `readers` gives grids. `numbers`, `spans`, `headers`, `layouts` and `rows` normalise a
grid, and `kinds` chooses its declaration. `assembly` prints it with `writing`, checks it with the
compiler, and verifies with `completeness` that no cell was lost.

Each function raises RulesError only if there is nothing to print.
"""

from rules_dsl.basics.source import Source
from rules_dsl.importer.assembly import assemble
from rules_dsl.importer.findings import Findings
from rules_dsl.importer.formats import NoTable, format_of, read_book, with_tables
from rules_dsl.importer.mending import pasted_declaration, with_own_words
from rules_dsl.importer.readers.workbook import read_workbook
from rules_dsl.importer.request import Declared, Format, Imported, Kind, Options

__all__ = [
    "Declared",
    "Format",
    "Imported",
    "Kind",
    "NoTable",
    "Options",
    "import_text",
    "import_workbook",
    "mend_table",
]

_NO_OPTIONS, _NOTHING = Options(), Declared()


def import_text(
    source: Source, options: Options = _NO_OPTIONS, into: Declared | None = None
) -> Imported:
    """A whole ruleset, or the declarations of a sheet.

    If there is a file to import `into`, only a chapter of several headings becomes a ruleset.
    """
    findings, format = Findings(), options.format or format_of(source)
    book = read_book(source, format, options, findings)
    if into is None:
        is_ruleset = format != "csv"
    else:
        is_chapter = bool(source.path) and format in ("markdown", "homebrewery")
        is_ruleset = is_chapter or len({book.title, *(s.heading for s in book.sections)} - {""}) > 1
    return assemble(source.path, book, options, findings, None if is_ruleset else into or _NOTHING)


def import_workbook(path: str, data: bytes, options: Options) -> Imported:
    """A whole ruleset, with a section for each sheet. The options name the format."""
    findings = Findings()
    book = with_tables(read_workbook(path, data, options, findings), path, options.format or "xlsx")
    return assemble(path, book, options, findings, None)


def mend_table(
    source: Source, options: Options = _NO_OPTIONS, declared: Declared = _NOTHING
) -> Imported:
    """The declarations for a pasted table, whose rows may be indented and lack `|---|`.

    Given a whole declaration, the text replaces it: its name, title, notes and comments are kept.
    """
    if pasted := pasted_declaration(source):
        source, options = pasted.table, pasted.options(options)
    findings = Findings()
    book = read_book(source, "markdown", options, findings)
    imported = assemble(source.path, book, options, findings, declared)
    return imported._replace(text=with_own_words(pasted, imported.text)) if pasted else imported
