"""Random parts of known heights, dealt onto pages: nothing is lost, too tall or stranded."""

import random
from itertools import product

import pytest

from rules_dsl.publish.sheet.pdf.paging import Heights, paginate
from rules_dsl.publish.sheet.pdf.paper import PAPERS
from rules_dsl.publish.sheet.pdf.parts import CutCard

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
        rows = [next(ids) for _ in range(rng.choice([1, 4, 9, 22, 30, 90]))]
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


def table_cards(*tables):
    """A card for each table, from its number of rows and whether it crosses the page."""
    title = {"kind": "title", "height": 12}
    return [
        CutCard([title, {"kind": "table", "rows": [number] * rows}], is_wide, 0)
        for number, (rows, is_wide) in enumerate(tables)
    ]


def laid_out(cards):
    return paginate(cards, [list(map(measured, card.parts)) for card in cards], PAPERS["a4"], 9)


def rows_in(column):
    return [len(part["rows"]) for part in column if part["kind"] == "table"]


def test_a_lone_table_of_some_length_fills_both_columns():
    ((_, beside, _),) = laid_out(table_cards((3, True), (28, False), (3, True)))
    assert list(map(rows_in, beside)) == [[14], [14]]


def test_no_piece_of_a_split_table_is_a_sliver():
    for above, rows in product(range(20, 55), (26, 40, 61, 118)):
        pages = laid_out(table_cards((above, True), (rows, False), (rows, True)))
        columns = [column for page in pages for band in page for column in band]
        assert min(count for column in columns for count in rows_in(column)) >= 6
