"""Random parts of known heights, dealt onto pages: nothing is lost, too tall or stranded."""

import random

import pytest

from rules_dsl.backends.sheet.pdf.paging import Heights, paginate
from rules_dsl.backends.sheet.pdf.paper import PAPERS
from rules_dsl.backends.sheet.pdf.parts import CutCard

HEADER, CONTINUED, ROW = 14, 28, 13


def random_card(rng, ids):
    def part(kind, height):
        return {"kind": kind, "id": next(ids), "height": height}

    heading, parts = [], [part("section", 18)] * (rng.random() < 0.3)
    if parts and rng.random() < 0.3:
        heading, parts = [CutCard(parts, True, 0)], []
    parts += [part("title", 12)]
    parts += [part("paragraph", rng.randint(11, 60)) for _ in range(rng.randint(0, 2))]
    if parts[-1]["kind"] == "title" or rng.random() < 0.6:
        rows = [next(ids) for _ in range(rng.choice([1, 4, 9, 30, 90]))]
        parts.append({"kind": "table", "rows": rows})
    return [*heading, CutCard(parts, rng.random() < 0.3, 0)]


def measured(part):
    if part["kind"] == "table":
        return Heights(HEADER, CONTINUED, [ROW] * len(part["rows"]))
    return Heights(part["height"], 0, [])


def drawn_height(part):
    head = CONTINUED if part.get("continued") else measured(part).own
    return part["gap"] + head + sum(measured(part).rows)


def ids_of(parts):
    return [number for part in parts for number in part.get("rows") or [part["id"]]]


@pytest.mark.parametrize("paper", PAPERS)
def test_pages_hold_every_part_once_in_order_and_strand_no_heading(paper):
    for seed in range(150):
        rng, ids = random.Random(seed), iter(range(10**6))
        cards = [card for _ in range(12) for card in random_card(rng, ids)]
        heights = [list(map(measured, card.parts)) for card in cards]
        pages = paginate(cards, heights, PAPERS[paper], 9)
        placed = [part for page in pages for band in page for column in band for part in column]
        assert ids_of(placed) == ids_of(part for card in cards for part in card.parts), seed
        for page in pages:
            height = sum(max(sum(map(drawn_height, column)) for column in band) for band in page)
            assert height <= PAPERS[paper].column_height, seed
            assert all(column[-1]["kind"] != "section" for column in page[-1] if column), seed
            feet = [column[-1]["kind"] for band in page for column in band if column]
            assert "title" not in feet, seed
