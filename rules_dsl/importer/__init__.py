"""Turns tables, as books and spreadsheets have them, into rule text. Nothing here touches a file.

`markdown` and `spreadsheet` each read one format into grids. `layouts` and `rows` undo how a grid
is set on the page, `kinds` chooses its declaration (with `rolls`, `lookups`, `sets`, `handouts`
and `values`), and `assembly` has `writing` print it and the compiler check it.

Each function raises RulesError only if there is nothing to print.
"""

from contextlib import suppress
from pathlib import PurePath

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Abandon, RulesError
from rules_dsl.basics.source import Source
from rules_dsl.importer.assembly import Declared, assemble, refusal
from rules_dsl.importer.grid import Findings
from rules_dsl.importer.markdown import Chapter, read_markdown
from rules_dsl.importer.mending import pasted_declaration, with_own_words
from rules_dsl.importer.request import Imported, Kind, Note, Options
from rules_dsl.importer.spreadsheet.book import book_declarations
from rules_dsl.importer.spreadsheet.declaration import plain_declaration
from rules_dsl.importer.spreadsheet.records import Report, read_records
from rules_dsl.syntax.markup import words_of

__all__ = [
    "Declared",
    "Imported",
    "Kind",
    "Note",
    "Options",
    "import_chapter",
    "import_sheet",
    "mend_table",
]

_NO_OPTIONS, _NOTHING = Options(), Declared()


def import_chapter(source: Source, options: Options = _NO_OPTIONS) -> Imported:
    """A whole ruleset for the pipe tables of a Markdown text."""
    findings = Findings()
    chapter = _chapter(source, findings)
    stem = words_of(PurePath(source.path).stem.replace("_", " "))
    title = chapter.title or stem[:1].upper() + stem[1:] or "Tables"
    return assemble(source, title, chapter.sections, options, findings, _NOTHING)


def mend_table(
    source: Source, options: Options = _NO_OPTIONS, declared: Declared = _NOTHING
) -> Imported:
    """The declarations for a pasted table, whose rows may be indented and lack `|---|`.

    Given a whole declaration, the text replaces it: its name, title, notes and comments are kept.
    """
    findings = Findings()
    if pasted := pasted_declaration(source):
        source, options = pasted.table, pasted.options(options)
    sections = _chapter(source, findings).sections
    imported = assemble(source, None, sections, options, findings, declared)
    return imported._replace(text=with_own_words(pasted, imported.text)) if pasted else imported


def import_sheet(source: Source, options: Options = _NO_OPTIONS) -> Imported:
    """The declarations for a table in CSV or TSV."""
    _check_size(source)
    strict, lenient = Report(source), Report(source)
    try:
        records, separator = read_records(strict)
    except Abandon:
        raise RulesError(strict.problems.in_order()) from None
    if options.kind not in ("random", "record", "handout"):
        with suppress(Abandon):
            text = plain_declaration(records, separator, options, strict)
            return Imported(text, list(map(Note, strict.remarks)), [])
    faults = strict.problems.in_order()
    if not strict.is_damaged and not any(fault.code in ("file", "limit") for fault in faults):
        with suppress(Abandon):
            return book_declarations(records, separator, options, lenient)
    raise RulesError(faults or lenient.problems.in_order())


def _chapter(source: Source, findings: Findings) -> Chapter:
    _check_size(source)
    chapter = read_markdown(source, findings)
    if not chapter.sections:
        hint = "A table has rows such as `| d6 | Omen |`, outside any code fence."
        raise refusal(source, "this file has no table", hint)
    return chapter


def _check_size(source: Source) -> None:
    if len(source.text) > limits.FILE_BYTES:
        message = f"this file is larger than {limits.FILE_BYTES // 10**6} MB"
        raise refusal(source, message, "Split it into several files.")
