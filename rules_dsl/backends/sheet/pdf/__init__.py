"""Renders a document as a PDF.

Typst sets the type, but it can neither balance columns nor say that a table needs the whole page.
So the document is cut into `parts`, which Typst measures; `widths` fits the tables and `paging`
deals the parts onto pages; and Typst draws what they decide.
"""

from functools import cache
from typing import NamedTuple

from rules_dsl.backends.sheet.document import MARKER, Document
from rules_dsl.backends.sheet.pdf.paging import Page, paginate
from rules_dsl.backends.sheet.pdf.paper import PAPERS, Paper
from rules_dsl.backends.sheet.pdf.parts import CutCard, Cutter, texts_to_measure
from rules_dsl.backends.sheet.pdf.typesetter import Typesetter

_SIZES = (12.0, 11.5, 11.0, 10.5, 10.0, 9.5, 9.0)
_READING_SIZE = 10.0
# A table across the page interrupts the columns. Larger type must gain this many points for each.
_COST_OF_WIDE = 0.3
# Trying every size is worth the wait only for a document of a few pages.
_FEW_PAGES = 4


class Printout(NamedTuple):
    """`size` is that of the type, in points. `missing` has the characters that no font can draw."""

    pdf: bytes
    pages: int
    size: float
    missing: str


class _Plan(NamedTuple):
    size: float
    pages: list[Page]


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
    """For a cheat sheet, the largest type that takes no more paper than the smallest."""
    widths = typesetter.widths(texts_to_measure(document))

    @cache
    def cards(size: float) -> list[CutCard]:
        return Cutter(paper, size, widths).cut(document)

    @cache
    def plan(size: float) -> _Plan:
        return _Plan(
            size, paginate(cards(size), typesetter.heights(cards(size), size), paper, size)
        )

    def merit(size: float) -> float:
        return size - _COST_OF_WIDE * sum(card.is_wide for card in cards(size))

    if document.kind == "Reference":
        return plan(_READING_SIZE)
    smallest = plan(_SIZES[-1])
    for size in (
        sorted(_SIZES, key=merit, reverse=True) if len(smallest.pages) <= _FEW_PAGES else ()
    ):
        if len(plan(size).pages) <= len(smallest.pages):
            return plan(size)
    return smallest


def _characters(part: object) -> set[str]:
    """A document is tuples all the way down to its text."""
    if isinstance(part, tuple):
        return set().union(*map(_characters, part))
    return set(part) if isinstance(part, str) else set()
