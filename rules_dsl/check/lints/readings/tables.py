"""Ambiguous tables: two figures in a cell, a card with no name, and keys out of place."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import gcd

from rules_dsl.basics.edits import Edit, after, before, line_above
from rules_dsl.basics.source import Span
from rules_dsl.check.lints.readings import by_edits, report, spelled, typed
from rules_dsl.check.symbols.context import Context
from rules_dsl.model.types import NUMBER
from rules_dsl.model.writing import spoken, write
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.printed import dice_in_header, without_marks

_TWO_FIGURES = re.compile(r"([0-9][0-9,]{0,20})/([0-9]{1,20})(?: ?[^\W\d]+)?")
_SHARE = re.compile(r"[0-9][0-9.,/]* ?%?|[0-9]+[- ]in[- ][0-9]+")
_CHANCE = re.compile(r"chances?|odds|probability|likelihood|%", re.IGNORECASE)


def check_fraction(context: Context, header: tree.Header, cell: tree.Cell) -> None:
    """Reports a cell such as `20/60`, which is more likely two figures than a fraction."""
    found = _TWO_FIGURES.fullmatch(cells.plain(cell.text)) if "/" in cell.text else None
    if not (found and isinstance(amount := cells.literal(found[0]), tree.Amount)):
        return
    top, bottom = int(found[1].replace(",", "")), int(found[2])
    if gcd(top, bottom) > 1 or bottom == 1 or min(top, bottom) >= 10:
        purpose = "For two figures, give each a column. To print them as they are"
        number = write(amount.value, NUMBER)
        message = f"`{found[0]}` could be two figures, or the one number {number}"
        fraction = spelled("For the fraction", cell.span, f"= {found[0].replace(',', '')}")
        report(context, cell.span, message, fraction, typed(context, purpose, header, "text"))


def check_card(context: Context, node: tree.NamedSet) -> None:
    """Reports a sideways record whose first row, which names its preset, holds a figure."""
    first, rows, name = node.table.headers[0], node.table.rows, node.name.text
    if not node.sideways or len(rows) != 1 or first.type or first.name in (name, "name"):
        return
    if cells.literal(cells.plain((cell := rows[0][0]).text)) is None or not first.span.text:
        return
    row = f"| {spoken(name).capitalize()} | Plain |"
    message = f"`{cell.text}` could be the {first.text} of this card, or its name"
    as_name = by_edits("For its name", f"write `{first.text}: text`", after(first.span, ": text"))
    figure = by_edits("For a figure", f"put the row `{row}` above it", line_above(first.span, row))
    report(context, cell.span, message, as_name, figure)


def check_misplaced_keys(context: Context, node: tree.RandomTable, is_keyed: bool) -> None:
    """Reports a column that looks like the keys, where the first header has no dice.

    A header in parentheses marks an ordinary column.
    """
    headers, rows = node.table.headers, node.table.rows
    for place, header in enumerate(headers if headers[1:] else ()):
        column = [without_marks(row[place].text) for row in rows]
        if re.fullmatch(r"\(.*\)", header.text) or (is_keyed and not place):
            continue
        if _CHANCE.fullmatch(header.text) and all(map(_SHARE.fullmatch, column)):
            keys = _keys_for(column)
            if len(set(column)) == 1 or (is_keyed and not keys):
                continue
            edits = _new_column(node, keys) if keys else ()
            picking = by_edits("To pick the row", "put its totals first, under `d100`", *edits)
        elif place and _holds_keys(header, column):
            picking = by_edits("To pick the row", "make it the first column", *_moved(node, place))
        else:
            continue
        text = header.span.text.rpartition(":")[0].rstrip() if header.type else header.span.text
        plain = spelled("For a column like any other", header.span.part(0, len(text)), f"({text})")
        message = f"`{header.text}` could pick the row, or be a column like any other"
        report(context, header.span, message, plain, picking)


def _keys_for(shares: Sequence[str]) -> list[str]:
    """The header and cells of a d100 column, if the shares are whole percents that make 100."""
    found = [re.fullmatch(r"([1-9][0-9]?) ?%?", share) for share in shares]
    ends = list(accumulate((int(each[1]) for each in found if each), initial=0))
    if not all(found) or ends[-1] != 100:
        return []
    return ["d100", *(f"{low + 1}–{high}" for low, high in pairwise(ends))]


def _holds_keys(header: tree.Header, column: Sequence[str]) -> bool:
    """Whether the column looks like keys that would give other odds than one row per face."""
    spans = sorted(filter(None, map(_ends, column)))
    if len(spans) < len(column):
        return False
    dice = dice_in_header(without_marks(header.text))
    is_uneven = len({high - low for low, high in spans}) > 1
    if dice and dice.modifier is None:
        is_one_die = re.fullmatch(r"1?d[0-9]+", dice.dice) is not None
        return is_uneven or not is_one_die
    is_tiled = spans[0][0] == 1 and all(a[1] + 1 == b[0] for a, b in pairwise(spans))
    is_roll = header.name in ("roll", "die", "dice", "result", "d")
    return is_tiled and is_uneven and is_roll


def _ends(text: str) -> tuple[int, int] | None:
    """The lowest and highest whole number of a key cell. An open end counts as one further."""
    ends: list[int] = []
    for item in cells.list_items(text):
        low, high = bounds[:2] if (bounds := cells.numeric_range(item)) else (item, item)
        if not all(end is None or re.fullmatch("[-+]?[0-9]{1,9}", end) for end in (low, high)):
            return None
        ends += [int(low or int(high or 0) - 1), int(high or int(low or 0) + 1)]
    return (min(ends), max(ends)) if ends else None


def _moved(node: tree.RandomTable, place: int) -> list[Edit]:
    lines = [[h.span for h in node.table.headers], *([c.span for c in r] for r in node.table.rows)]
    return [
        Edit(span, other.text)
        for line in lines
        for span, other in zip(line, [line[place], *line[:place]], strict=False)
    ]


def _new_column(node: tree.RandomTable, texts: Sequence[str]) -> list[Edit]:
    first, rows = node.table.headers[0], node.table.rows
    if node.sideways:
        return [line_above(first.span, f"| {' | '.join(texts)} |")]
    starts = [first.span, *(row[0].span for row in rows)]
    edits = [before(span, f"{text} | ") for span, text in zip(starts, texts, strict=True)]
    below = Span(first.span.source, first.span.whole_line.end, rows[0][0].span.start)
    if rule := re.search(r"\|[ :]*[-–—]", below.text):
        edits.append(before(below.part(*rule.span()), "|---"))
    return edits
