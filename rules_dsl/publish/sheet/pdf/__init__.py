"""Renders a document as a PDF.

Typst sets the type, but it can neither balance columns nor say that a table needs the whole page.
So the document is cut into `parts`, which Typst measures; `widths` fits the tables and `paging`
places the parts on pages; and Typst draws what they decide.
"""

from typing import Any, NamedTuple

from rules_dsl.basics.control_characters import visible
from rules_dsl.publish.sheet.document import MARKER, Document, texts_in
from rules_dsl.publish.sheet.pdf.folding import column_major
from rules_dsl.publish.sheet.pdf.paging import Page, paginate
from rules_dsl.publish.sheet.pdf.paper import PAPERS, Paper
from rules_dsl.publish.sheet.pdf.parts import Cutter, texts_to_measure
from rules_dsl.publish.sheet.pdf.typesetter import Typesetter

_SMALLEST_SIZE, _LARGER_SIZES = 9.0, (9.5, 10.0, 10.5, 11.0)
_READING_SIZE = 10.0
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
    wide_cards: int


def render_pdf(document: Document, paper_name: str) -> Printout:
    document, paper = _made_visible(document), PAPERS[paper_name]
    typesetter = Typesetter(set("".join(texts_in(document))))
    plan = _best_plan(document, paper, typesetter)
    pdf, pages = typesetter.draw(
        title=document.title,
        marker=MARKER,
        footer=" · ".join((document.title, *document.credits)),
        paper=paper._asdict(),
        size=plan.size,
        pages=[[[[*map(column_major, c)] for c in band] for band in page] for page in plan.pages],
    )
    return Printout(pdf, pages, plan.size, typesetter.missing)


def is_ours(pdf: bytes) -> bool:
    """Whether `render_pdf` made this file."""
    return pdf.startswith(b"%PDF-") and f"<pdf:Keywords>{MARKER}<".encode() in pdf


def _best_plan(document: Document, paper: Paper, typesetter: Typesetter) -> _Plan:
    """For a cheat sheet, the best-looking size that takes no more paper than the smallest."""
    widths = typesetter.widths(texts_to_measure(document))

    def plan(size: float) -> _Plan:
        cards = Cutter(paper, size, widths).cut(document)
        pages = paginate(cards, typesetter.heights(cards, size), paper, size)
        return _Plan(size, pages, sum(card.is_wide for card in cards))

    if document.kind == "Reference":
        return plan(_READING_SIZE)
    smallest = plan(_SMALLEST_SIZE)
    larger = map(plan, _LARGER_SIZES) if len(smallest.pages) <= _FEW_PAGES else []
    return max([smallest, *larger], key=lambda each: (-len(each.pages), _score(each)))


def _score(plan: _Plan) -> float:
    """The type size in points, less a penalty for each flaw of the layout."""
    split_sections = sum(page[0][0][0]["kind"] != "section" for page in plan.pages[1:])
    empty_columns = sum(not column for page in plan.pages for band in page for column in band)
    return plan.size - 0.15 * plan.wide_cards - 0.6 * split_sections - empty_columns


def _made_visible(part: Any) -> Any:
    if isinstance(part, tuple):
        parts = map(_made_visible, part)
        return tuple(parts) if type(part) is tuple else type(part)(*parts)
    return visible(part) if isinstance(part, str) else part
