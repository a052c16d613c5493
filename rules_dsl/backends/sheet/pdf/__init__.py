"""Renders a document as a PDF.

Typst sets the type, but it can neither balance columns nor say that a table needs the whole page.
So the document is cut into `parts`, which Typst measures; `widths` fits the tables and `paging`
deals the parts onto pages; and Typst draws what they decide.
"""

from typing import NamedTuple

from rules_dsl.backends.sheet.document import MARKER, Document
from rules_dsl.backends.sheet.pdf.paging import Page, paginate
from rules_dsl.backends.sheet.pdf.paper import PAPERS, Paper
from rules_dsl.backends.sheet.pdf.parts import Cutter, texts_to_measure
from rules_dsl.backends.sheet.pdf.typesetter import Typesetter

_LEAST_SIZE = 9.0
_LARGER_SIZES = (12.0, 11.5, 11.0, 10.5, 10.0, 9.75, 9.5, 9.25)
_MOST_PAGES_TO_FILL = 4


class Printout(NamedTuple):
    """`size` is that of the type, in points. `missing` has the characters that no font can draw."""

    pdf: bytes
    pages: int
    size: float
    missing: str


class _Plan(NamedTuple):
    size: float
    pages: list[Page]
    wide_cards: int


def render_pdf(document: Document, paper_name: str) -> Printout:
    paper = PAPERS[paper_name]
    typesetter = Typesetter(_characters(document))
    plan = _best_plan(document, paper, typesetter)
    pdf, pages = typesetter.draw(
        title=document.title,
        marker=MARKER,
        footer=" · ".join((document.title, *document.credits)),
        paper=paper._asdict(),
        size=plan.size,
        pages=plan.pages,
    )
    return Printout(pdf, pages, plan.size, typesetter.missing)


def is_ours(pdf: bytes) -> bool:
    """Whether `render_pdf` made this file."""
    return pdf.startswith(b"%PDF-") and f"<pdf:Keywords>{MARKER}<".encode() in pdf


def _best_plan(document: Document, paper: Paper, typesetter: Typesetter) -> _Plan:
    """The largest type that costs no more paper than the smallest, and widens no more tables."""
    widths = typesetter.widths(texts_to_measure(document))

    def plan(size: float) -> _Plan:
        cutter = Cutter(paper, size, widths)
        cards = cutter.cut(document)
        heights = typesetter.heights(cards, size)
        return _Plan(size, paginate(cards, heights, paper, size), sum(c.is_wide for c in cards))

    smallest = plan(_LEAST_SIZE)
    for size in _LARGER_SIZES if len(smallest.pages) <= _MOST_PAGES_TO_FILL else ():
        larger = plan(size)
        if len(larger.pages) <= len(smallest.pages) and larger.wide_cards <= smallest.wide_cards:
            return larger
    return smallest


def _characters(part: object) -> set[str]:
    """A document is tuples all the way down to its text."""
    if isinstance(part, tuple):
        return set().union(*map(_characters, part))
    return set(part) if isinstance(part, str) else set()
