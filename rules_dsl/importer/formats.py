"""Detects a file's format, and calls the reader for it."""

import re
from collections.abc import Callable
from pathlib import PurePath

from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.source import Source
from rules_dsl.basics.text_files import require_size
from rules_dsl.importer.findings import Findings, refusal
from rules_dsl.importer.readers.book import Book
from rules_dsl.importer.readers.delimited import has_tabs, is_delimited, read_delimited
from rules_dsl.importer.readers.markdown import read_markdown
from rules_dsl.importer.readers.text import read_text
from rules_dsl.importer.request import Format, Options

SPLIT_IT = "Split it into several files."
WORKBOOKS = ("xlsx", "ods")

_ENDINGS: dict[str, Format] = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    ".ods": "ods",
    ".json": "foundry",
}
_UNSUPPORTED = {
    **dict.fromkeys((".xls", ".xlsb", ".numbers"), "Open it, and save it as `.xlsx`."),
    **dict.fromkeys((".doc", ".docx", ".odt", ".rtf"), "Open it, and save it as a web page."),
    ".pdf": "Copy the text of its tables, and import that.",
}
_RULESET = re.compile(r'(?:\s*#.*\n)*+\s*ruleset ["“„]')
_PIPE_ROW = re.compile(r"^[ \t>]*\|.*\||^[: ]*+-[-: ]*+\|[-:| ]*$", re.MULTILINE)
_MARKDOWN_HINT = "A table has rows such as `| d6 | Omen |`, outside any code fence."
_HINTS = {
    **dict.fromkeys(("markdown", "homebrewery"), _MARKDOWN_HINT),
    "html": "If the page sets its table in another way, copy the table's text and import that.",
    "text": "Start with a line such as `d6 Omen`, and give each row a line that starts with its "
    "total. Other tables need a tab or two spaces between their cells.",
}


class NoTable(RulesError):
    pass


def format_named(path: str) -> Format | None:
    """The format that a file's ending names. Raises RulesError for one that has no reader."""
    ending = PurePath(path).suffix.lower()
    if ending in _UNSUPPORTED:
        raise refusal(path, f"a `{ending}` file cannot be imported as it is", _UNSUPPORTED[ending])
    if re.search(r"\.rules(?:\.txt)?$", path, re.IGNORECASE):
        raise _no_table_but_rules(path)
    return _ENDINGS.get(ending)


def _no_table_but_rules(path: str) -> RulesError:
    stem = re.sub(r"(?i)(?:\.rules)?(?:\.\w+)?$", "", PurePath(path).name).lower() or "game"
    hint = f"It needs no import. To use it, name it `{stem}.rules`."
    return refusal(path, "this is a rule file, and no table", hint)


def format_of(source: Source) -> Format:
    """The format that the path names, or else the one that the text looks like."""
    text, named = source.text, format_named(source.path)
    if _RULESET.match(text):
        raise _no_table_but_rules(source.path)
    if named:
        return named
    if re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return "foundry"
    if _PIPE_ROW.search(text) or re.search(r"(?m)^#{2,6} ", text):
        return "markdown"
    if re.search(r"(?i)<table\b", text):
        return "html"
    return "csv" if is_delimited(text) else "text"


def read_book(source: Source, format: Format, options: Options, findings: Findings) -> Book:
    require_size(source.path, source.text, SPLIT_IT)
    if source.text.count("\0") > len(source.text) // 4:
        how = by_command("add `--encoding utf-16-le`", "set “Encoding” to Unicode Text")
        message = "this file is not text in the encoding that it is read with"
        raise refusal(source.path, message, f"Save it again as UTF-8, or {how}.")
    book = _reader(format)(source, options, findings)
    if not book.grids and format == "text" and not options.format and has_tabs(source.text):
        book = read_delimited(source, options, findings)  # with rows of several widths
    return with_tables(book, source.path, format)


def _reader(format: Format) -> Callable[[Source, Options, Findings], Book]:
    if format == "html":  # whose parser is slow to load
        from rules_dsl.importer.readers.html import read_html

        return read_html
    if format == "foundry":
        from rules_dsl.importer.readers.foundry import read_foundry

        return read_foundry
    return {"csv": read_delimited, "text": read_text}.get(format, read_markdown)


def with_tables(book: Book, path: str, format: Format) -> Book:
    if not book.grids:
        hint = _HINTS.get(format, "Save a header and the rows below it.")
        message = f"this {'file' if path else 'text'} has no table"
        raise NoTable(refusal(path, message, hint).diagnostics)
    return book
