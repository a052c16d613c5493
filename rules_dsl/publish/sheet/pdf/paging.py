"""Places measured parts on pages, in their order. Lengths are in points unless they say em.

A page is a stack of bands. A band is one column across the page, or two of nearly equal height.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise, takewhile
from typing import NamedTuple

from rules_dsl.publish.sheet.pdf.paper import Paper
from rules_dsl.publish.sheet.pdf.parts import CutCard, Part

Column = list[Part]
Band = list[Column]
Page = list[Band]

# The space above a part, in em: at the top of a card, and further down.
_GAP_ABOVE_CARD = {"section": 1.25, "title": 0.95}
_GAP_ABOVE_NOTES, _GAP, _GAP_IN_LIST = 0.55, 0.38, 0.12
_MOST_STRETCH = 0.8
# Shares of a column's height, past which a card of text, and a table, may be split.
_TALL_TEXT, _TALL_TABLE = 0.22, 0.5
# A shorter table is split only to fill a hole of this share, and no piece of any is a sliver.
_HOLE, _SLIVER = 0.3, 0.12
_FEWEST_ROWS, _SLIVER_LINES = 3, 12
# What it costs, in lines, to begin the second column with each of these.
_COST_OF_CARD, _COST_OF_SPLIT, _COST_OF_SHORT_TABLE = 3, 5, 10
_SPARE = 0.3


class Heights(NamedTuple):
    """A part's heights. A table's `own` is its header's, and `continued` adds a title to it."""

    own: float
    continued: float
    rows: Sequence[float]


class _Slice(NamedTuple):
    """The unit of placement: a part, or one `row` of a table, the first with the header.

    `at_top` is its height at the top of a column, where it has no gap but may need the header.
    """

    part: Part
    row: int | None
    gap: float
    height: float
    at_top: float
    opens_card: bool = False
    may_break: bool = False
    in_short_table: bool = False


class _Run(NamedTuple):
    """Slices that stay together. A heading needs room `ahead` for what it introduces."""

    slices: list[_Slice]
    height: float
    at_top: float
    ahead: float = 0


def paginate(
    cards: Sequence[CutCard], heights: Sequence[Sequence[Heights]], paper: Paper, size: float
) -> list[Page]:
    """The pages. Each begins with a new section, where that takes no extra page."""
    full = paper.column_height - 0.5  # rounding must never push a line over the edge
    stretches = []
    for is_wide, group in groupby(zip(cards, heights, strict=True), lambda pair: pair[0].is_wide):
        slices = [s for card, sizes in group for s in _slices(card.parts, sizes, size, full)]
        stretches.append((is_wide, list(_runs(slices, full))))
    places = [(runs, number) for _, runs in stretches for number in range(len(runs))]
    for (runs, number), (later, following) in pairwise(places):
        kinds = {piece.part["kind"] for piece in runs[number].slices}
        if "section" in kinds and kinds <= {"section", "paragraph"}:
            ahead = min(_height_unsplit(later, following), max(full - runs[number].at_top, 0))
            runs[number] = runs[number]._replace(ahead=ahead)
    return min((_pages(stretches, full, size, spare) for spare in (_SPARE * full, 0)), key=len)


def _pages(
    stretches: Sequence[tuple[bool, list[_Run]]], full: float, size: float, spare: float
) -> list[Page]:
    """`spare` is how much of a section may move to the next page to join the rest of it."""
    pages: list[Page] = [[]]
    room = full
    for is_wide, runs in stretches:
        start = 0
        while start < len(runs):
            gap = runs[start].slices[0].gap if pages[-1] else 0
            end = start
            for _ in range(1 if is_wide else 2):
                end = _column_end(runs, end, room - gap, full)
            end = _before_section(runs, start if pages[-1] else start + 1, end, spare)
            # A paragraph or a row that is taller than a page goes in anyway. Typst breaks it.
            overflows = end == start and not (pages[-1] and runs[start].at_top <= full)
            if taken := runs[start : end + 1 if overflows else end]:
                bands = [[taken]] if is_wide or overflows else _bands(taken, room - gap, size)
                for columns in bands:
                    gap = columns[0][0].slices[0].gap if pages[-1] else 0
                    height = max(map(_height, columns))
                    pages[-1].append([_column(column, gap, height, size) for column in columns])
                    room -= gap + height
            start += len(taken)
            if start < len(runs) or overflows:
                _stretch_gaps(pages[-1], room, size)
                pages.append([])
                room = full
    return [page for page in pages if page]


def _stretch_gaps(page: Page, room: float, size: float) -> None:
    """Shares some of the space left on a finished page among the gaps between its bands."""
    loose = [band for above, band in pairwise(page) if above[0][-1]["kind"] != "section"]
    for column in (column for band in loose for column in band if column):
        column[0]["gap"] += max(0, min(room / len(loose), _MOST_STRETCH * size))


def _slices(
    parts: Sequence[Part], heights: Sequence[Heights], size: float, full: float
) -> Iterator[_Slice]:
    is_tall = sum(part.own + sum(part.rows) for part in heights) > full * _TALL_TEXT
    kinds = [part["kind"] for part in parts]
    first_table = next((n for n, kind in enumerate(kinds) if kind in ("table", "graph")), -1)
    for number, (part, measured) in enumerate(zip(parts, heights, strict=True)):
        above = parts[number - 1] if number else None
        gap = _gap(part, above) * size
        # A table stays with its heading, and so with the notes between the two.
        is_free = (is_tall or part["kind"] == "contents") and number > first_table
        is_tail = part["kind"] == "paragraph" and kinds[number - 1] in ("table", "item")
        may_break = above is None or (is_free and not is_tail and not _keeps_with_next(above))
        if part["kind"] != "table":
            yield _Slice(part, None, gap, measured.own, measured.own, not above, may_break)
            continue
        first = measured.own + measured.rows[0]
        yield _Slice(part, 0, gap, first, first, not above, may_break)
        yield from _later_rows(part, measured, full)


def _later_rows(table: Part, measured: Heights, full: float) -> Iterator[_Slice]:
    rows, whole = measured.rows, sum(measured.rows)
    is_short = whole <= full * _TALL_TABLE
    for row, (height, above) in enumerate(zip(rows[1:], accumulate(rows), strict=False), 1):
        is_inside = _FEWEST_ROWS <= row <= len(rows) - _FEWEST_ROWS
        may_break = is_inside and min(above, whole - above) >= full * _SLIVER
        at_top = measured.continued + height
        yield _Slice(table, row, 0, height, at_top, may_break=may_break, in_short_table=is_short)


def _gap(part: Part, above: Part | None) -> float:
    if above is None:
        return _GAP_ABOVE_CARD.get(part["kind"], _GAP_ABOVE_NOTES)
    if above["kind"] in ("section", "masthead") or part.get("level") == 1:
        return _GAP_ABOVE_NOTES
    if above["kind"] == "title":
        return _GAP if part["kind"] == "table" else _GAP_IN_LIST
    is_list = part["kind"] == above["kind"] and part["kind"] in ("item", "contents")
    return _GAP_IN_LIST if is_list else _GAP


def _keeps_with_next(part: Part) -> bool:
    """Whether a part would be stranded at the foot of a column."""
    is_heading = part["kind"] in ("section", "title") or part.get("level") == 1
    return is_heading or bool(part.get("has_items"))


def _runs(slices: Sequence[_Slice], full: float) -> Iterator[_Run]:
    """Groups the slices between allowed breaks. A run taller than a column is split anyway."""
    starts = [number for number, piece in enumerate(slices) if piece.may_break]
    for start, end in pairwise([*starts, len(slices)]):
        whole = _run(list(slices[start:end]))
        if whole.at_top <= full:
            yield whole
            continue
        pending: list[_Slice] = []
        for piece in whole.slices:
            if pending and _run([*pending, piece]).at_top > full:
                yield _run(pending)
                pending = []
            pending.append(piece)
            if not _keeps_with_next(piece.part) or piece is whole.slices[-1]:
                yield _run(pending)
                pending = []


def _run(slices: list[_Slice]) -> _Run:
    rest = sum(piece.gap + piece.height for piece in slices[1:])
    return _Run(slices, slices[0].gap + slices[0].height + rest, slices[0].at_top + rest)


def _height(runs: Sequence[_Run]) -> float:
    return runs[0].at_top + sum(run.height for run in runs[1:]) if runs else 0


def _height_unsplit(runs: Sequence[_Run], start: int) -> float:
    """The height of a run, with the rest of any short table that it begins."""
    rest = takewhile(lambda run: run.slices[0].in_short_table, runs[start + 1 :])
    return runs[start].height + sum(run.height for run in rest)


def _column_end(runs: Sequence[_Run], start: int, room: float, full: float) -> int:
    """Where a column that begins at `start` has to end."""
    clean_end, hole = start, room
    for end in range(start, len(runs)):
        if not runs[end].slices[0].in_short_table:
            clean_end, hole = end, room
        room -= runs[end].at_top if end == start else runs[end].height
        if room < runs[end].ahead:
            return clean_end if hole <= full * _HOLE else end
    return len(runs)


def _before_section(runs: Sequence[_Run], earliest: int, end: int, spare: float) -> int:
    """Where a page ends if the beginning of its last section moves to the next."""
    for earlier in range(end, earliest - 1, -1) if end < len(runs) else ():
        if spare < 0:
            break
        if runs[earlier].slices[0].part["kind"] == "section":
            return earlier
        spare -= runs[earlier - 1].height
    return end


def _bands(runs: list[_Run], room: float, size: float) -> list[list[list[_Run]]]:
    """Two columns. If one section fills both, its heading goes across them in a band of its own."""
    heading, *below = runs[0].slices
    sections = [piece for run in runs for piece in run.slices if piece.part["kind"] == "section"]
    if below and len(sections) == 1 and sections[0] is heading:
        left = room - heading.height - below[0].gap
        columns = _balanced([_run(below), *runs[1:]], left, size)
        if columns[1] and max(map(_height, columns)) <= left:
            return [[[_run([heading])]], columns]
    return [_balanced(runs, room, size)]


def _balanced(runs: list[_Run], room: float, size: float) -> list[list[_Run]]:
    """The split with the shortest band, give or take a few lines to keep a card whole."""

    def cost(split: int) -> tuple[bool, bool, float]:
        shorter, height = sorted([_height(runs[:split]), _height(runs[split:])])
        is_sliver = 0 < shorter < _SLIVER_LINES * size and bool(runs[split].slices[0].row)
        lines = _cost_of_break(runs[split].slices[0]) if split < len(runs) else 0
        return height > room + 0.01, is_sliver, height + lines * size

    split = min(range(len(runs), 0, -1), key=cost)
    return [runs[:split], runs[split:]]


def _cost_of_break(first: _Slice) -> int:
    if first.part["kind"] == "section":
        return 0
    if first.opens_card:
        return _COST_OF_CARD
    return _COST_OF_SHORT_TABLE if first.in_short_table else _COST_OF_SPLIT


def _column(runs: Sequence[_Run], top_gap: float, height: float, size: float) -> Column:
    """The parts to draw. Cards move a little apart if that makes a column as tall as its band."""
    slices = [piece for run in runs for piece in run.slices]
    joints = sum(piece.opens_card for piece in slices[1:])
    stretch = (height - _height(runs)) / joints if joints else 0
    stretch = stretch if stretch <= _MOST_STRETCH * size else 0
    column: Column = []
    for piece in slices:
        if piece.row and column:
            column[-1]["rows"].append(piece.part["rows"][piece.row])
            continue
        gap = piece.gap + stretch if piece.opens_card else piece.gap
        part = piece.part | {"gap": gap if column else top_gap}
        if piece.row is not None:
            part |= {"rows": [piece.part["rows"][piece.row]], "continued": piece.row > 0}
        column.append(part)
    return column
