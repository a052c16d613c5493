"""Reads a list of a Markdown or HTML text as a table, if it stands under a die."""

import re
from collections.abc import Iterable
from itertools import count, takewhile
from typing import cast

from rules_dsl.importer.findings import Findings
from rules_dsl.importer.readers.book import Block, Paragraph
from rules_dsl.importer.readers.keyed_lines import first_keys, is_keyed, list_under_die
from rules_dsl.syntax.grids.dice import roll_in
from rules_dsl.syntax.grids.grid import Grid, GridCell
from rules_dsl.syntax.grids.keys import overlap


def table_from(
    first: Paragraph,
    before: Block | None,
    following: Iterable[Block],
    heading: GridCell | None,
    findings: Findings,
) -> Grid | None:
    """The table of the list that starts in this paragraph. The line above it names the die."""
    lead = before.lines[-1] if isinstance(before, Paragraph) else None
    if _is_item(first, first):
        if _is_item(before, first):
            return None
    elif first.lines[1:] and is_keyed(first.lines[1].text):
        lead, first = first.lines[0], Paragraph(first.lines[1:])
    else:
        return None
    items = [first, *cast(Iterable[Paragraph], takewhile(lambda b: _is_item(b, first), following))]
    return _under(lead, items, findings) or _under(heading, items, findings)


def _is_item(block: Block | None, first: Paragraph) -> bool:
    """Whether the block is in the list of `first`. After bullets, `5 coins lie here` is not."""
    if not isinstance(block, Paragraph):
        return False
    text = block.lines[0].text
    is_row = is_keyed(text) and (not first.marker or re.match(r"\d+[-–.:)+]", text))
    return bool(block.marker or block.lines[0].is_indented or is_row)


def _under(lead: GridCell | None, items: list[Paragraph], findings: Findings) -> Grid | None:
    """The items as a table under this line's die. Bullets without totals are numbered."""
    if lead is None or not roll_in(lead.text):
        return None
    bullets = [item.lines[0].text for item in items if item.marker and not item.marker.isdecimal()]
    are_keyed = all(map(is_keyed, bullets)) and not overlap(first_keys(bullets))
    lines, counted = [], count(1)
    for (first, *rest), marker in items:
        if marker.isdecimal() or (marker and not are_keyed):
            key = marker if marker.isdecimal() else next(counted)
            first = first._replace(text=f"{key}. {first.text}")
        lines += [first, *rest]
    return list_under_die(lead, lines, findings)
