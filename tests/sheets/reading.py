"""Reads each format back with an outside library, as its reader would see it."""

import io
from functools import cache
from html.parser import HTMLParser

from cmarkgfm import Options, github_flavored_markdown_to_html
from pypdf import PdfReader
from support import RULESETS, SAMPLES, checked

from rules_dsl import compiler
from rules_dsl.project.reader import Reader
from rules_dsl.publish.sheet import sheet_files
from rules_dsl.publish.sheet.cheat_sheet import cheat_sheet
from rules_dsl.publish.sheet.pdf import render_pdf

SHIPPED = sorted(RULESETS.glob("*.rules"))
EVERY_FILE = [*SHIPPED, *sorted(SAMPLES.glob("*.rules"))]


def with_figures(ruleset):
    figures, failures = compiler.run_examples(ruleset)
    assert not failures
    return ruleset, figures


@cache
def loaded(path):
    return with_figures(Reader().check(path).ruleset)


@cache
def files_of(path):
    return sheet_files(*loaded(path))


@cache
def printout_of(path, paper="a4"):
    return render_pdf(cheat_sheet(*loaded(path)), paper)


def sheets(text, **other_files):
    return sheet_files(*with_figures(checked(text, **other_files)))


def printout(text, paper="a4", **other_files):
    return render_pdf(cheat_sheet(*with_figures(checked(text, **other_files))), paper)


class Page(HTMLParser):
    """The `tags` of an HTML page, the text of its `blocks`, and its `tables` as rows of cells."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.blocks, self.tables = [], [], []
        self._text = ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        self._end_block(tag)

    def handle_endtag(self, tag):
        if tag in ("td", "th"):
            self.tables[-1][-1].append(" ".join(self._text.split()))
        self._end_block(tag)

    def handle_data(self, data):
        self._text += data

    def _end_block(self, tag):
        if tag not in ("strong", "em", "s", "del", "code", "a", "span", "bdi"):
            if self._text.strip() and tag not in ("style", "script"):
                self.blocks.append(" ".join(self._text.split()))
            self._text = ""

    @property
    def text(self):
        return "\n".join(self.blocks)

    def named(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def from_markdown(markdown):
    """As GitHub's own parser reads it, with any raw HTML let through."""
    return Page(github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE))


def pdf_pages(pdf):
    return PdfReader(io.BytesIO(pdf)).pages


def squeezed(text):
    """Without spaces, since a PDF wraps its lines anywhere."""
    return "".join(text.split())


def pdf_text(pdf):
    return squeezed("".join(page.extract_text() for page in pdf_pages(pdf)))


def placed_text(page):
    """Each stretch of text on a PDF page: its start, in points from the top left, and size."""
    found = []

    def visit(text, user, matrix, font, size):
        if text.strip():
            x = matrix[4] * user[0] + user[4]
            y = matrix[5] * user[3] + user[5]
            found.append((text.strip(), x, float(page.mediabox.height) - y, size))

    page.extract_text(visitor_text=visit)
    return found
