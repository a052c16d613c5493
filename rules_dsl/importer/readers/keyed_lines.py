"""Groups lines of text into rows, telling keys from wrapped lines that start with a number."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rules_dsl.importer.findings import Findings, brief
from rules_dsl.importer.readers import aligned
from rules_dsl.syntax.grids.dice import Roll, read_totals, roll_in
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row, cell_of
from rules_dsl.syntax.grids.keys import End, Interval, Key, intervals_of, key_of, read_key
from rules_dsl.syntax.grids.spellings import value_in
from rules_dsl.syntax.markup import tidied
from rules_dsl.syntax.printed import names_dice

_OPEN_END = r" (?:or|and) (?:less|lower|fewer|under|below|more|"
_OPEN_END += r"higher|greater|over|above|up|better|worse)\b"
_RANGE = rf"\d+(?:[-–—−]| [-–—−] | to | or )\d+|\d\d?(?:, ?\d\d?)+|-?\d+{_OPEN_END}|\d+\+"
_NUMBER = rf"(?:[<>≤≥] ?)?[-−]?\d+(?!{_OPEN_END})(?:st|nd|rd|th|-(?!\S))?"
_SIGN = r"[.:)](?=\s|$|[^\W\d])|\t|$|(?= )"
_KEYED = [
    re.compile(rf"[•*·]?\s*({key})({sign})(.*)", re.DOTALL)
    for key in (_RANGE, _NUMBER)
    for sign in (" [-–—](?= )", _SIGN)
]
_DIE_FIRST = re.compile(
    r"((?:(?:Roll|Die|Dice):? )?\(?(?:\d{0,2}[dDwW](?:\d+|%)|\dD)\)?(?: ?\+ ?\w+|[-−]\d+)?"
    r"|(?:Die |Dice )?Roll\b)[ :.–—-]*(.*)",
    re.IGNORECASE | re.DOTALL,
)
GAP = re.compile(r" *\t *| {2,}")
_LONGEST_HEADER = 100
_FULL_LINE = 25  # a shorter one had room for the next word


class _Start(NamedTuple):
    """One way to read a line as the start of a row. `form` is what follows its key."""

    key: str
    low: End
    high: End
    form: str
    rest: str


class _Chain(NamedTuple):
    score: int
    line: int
    start: _Start
    before: "_Chain | None"


def _starts(text: str) -> Iterator[_Start]:
    """Each way to read a key off the line. `1 - 3 rats` has the key `1 - 3`, or `1`."""
    for found in filter(None, (pattern.fullmatch(text) for pattern in _KEYED)):
        key = read_key(re.sub(r",(?=\d)", ", ", re.sub(" or (?:better|worse)", "", found[1])))
        if key and key.intervals and not key.unit:
            low, high = key.intervals[0].low, key.intervals[-1].high
            form = found[2] or ("" if found[3] else "alone")
            yield _Start(found[1], low, high, form, found[3])
            for top in (10, 100) if high == 0 else ():  # as the highest face
                yield _Start(found[1], low or top, top, form, found[3])


def is_keyed(text: str) -> bool:
    return any(_starts(text))


def first_keys(texts: Iterable[str]) -> list[Key]:
    starts = (next(_starts(text), None) for text in texts)
    return [key_of(Interval(start.low, start.high)) for start in starts if start]


def _likeliest(lines: Row, first: _Start, roll: Roll | None) -> _Chain:
    """The best-scoring row starts: keys that count up evenly, in the form of the first."""
    best = _Chain(0, 0, first, None)
    ending_at = {first.high: best}
    for number, (above, line) in enumerate(pairwise(lines), 1):
        chains = []
        for start in () if line.is_indented else _starts(line.text):
            score = -2 if start.form != first.form else 5 if start.form else 2
            score -= 3 * (not start.form and start.rest.strip()[:1].islower())
            score += above.text.rstrip("\"'”’)").endswith((".", "!", "?"))
            if roll and roll.modifier is None and roll.high < start.low == start.high:
                score -= 6
            ways = [(best, -1 if start.high > best.start.high else -3)]
            ends = [start.low - 1, *([start.low - 5] if start.low % 10 == 1 else [])]  # on a d66
            ways += [(ending_at[end], 3) for end in ends if end in ending_at]
            before, bonus = max(ways, key=lambda way: way[0].score + way[1])
            chains.append(_Chain(before.score + bonus + score, number, start, before))
        for chain in chains:
            if chain.score > ending_at.setdefault(chain.start.high, chain).score:
                ending_at[chain.start.high] = chain
            best = chain if chain.score > best.score else best
    return best


def keyed_rows(lines: Row, roll: Roll | None) -> list[Row]:
    """Each row as its key followed by its lines. Empty unless the first line has a key."""
    chains = (_likeliest(lines, first, roll) for line in lines[:1] for first in _starts(line.text))
    starts, chain = {}, max(chains, key=lambda chain: chain.score, default=None)
    while chain:
        starts[chain.line], chain = chain.start, chain.before
    rows: list[Row] = []
    for number, line in enumerate(lines if starts else ()):
        if start := starts.get(number):
            at = line.span.start + max(line.span.text.find(start.key), 0)
            key = GridCell(start.key, line.span._replace(start=at, end=at + len(start.key)))
            rows.append([key, *([line._replace(text=start.rest)] if start.rest.strip() else [])])
        else:
            rows[-1].append(line)
    return rows


def header_of(text: str) -> list[str] | None:
    """The dice of a line that may head a table, and then the titles of the other columns."""
    if len(text) > _LONGEST_HEADER or is_keyed(text):
        return None
    if (found := _DIE_FIRST.fullmatch(text)) and not names_dice(found[2]):
        return [found[1], *filter(None, GAP.split(found[2].strip().rstrip(":")))]
    roll = roll_in(text)
    if roll and re.search(r"\d\)?:?$|%\)?:?$", text):
        return [roll.dice, roll.other_words] if roll.modifier is None else [text]
    return None


def grid_of(top: GridCell, titles: list[str], rows: list[Row], findings: Findings) -> Grid:
    """A grid of the rows. A row's text is one cell, unless all split into the header's columns."""
    corner, *titles = titles
    texts = [joined_lines([line.text for line in lines]) for _, *lines in rows]
    if titles[1:] and "\t" not in top.text and len(aligned.chunks(top)) == len(titles) + 1:
        under = [[c for line in lines for c in aligned.chunks(line, key)] for key, *lines in rows]
        columns = [
            [joined_lines(each) for each in aligned.in_columns(aligned.chunks(top)[1:], row)]
            for row in under
        ]
    else:
        wanted, (titles, columns) = len(titles), _in_columns(titles, texts)
        if len(titles) < wanted:
            findings.note(top, f"The rows do not fall into columns, so {brief(titles[0])} is one.")
    for key, *lines in rows:
        for above, line in pairwise(lines):
            if titles[1:] and line.span.column > key.span.column:
                continue
            ends_early = len(above.text) < _FULL_LINE or bool(titles[1:])
            could_start = is_keyed(line.text) or (line.text[0].isupper() and ends_early)
            if could_start and not line.is_indented:
                findings.note(line, f"{brief(line.text)} is read as a part of row {key.text}.")
    body = [
        [key, *(cell_of(part, "", (lines or [key])[0].span).with_mark_apart(()) for part in parts)]
        for (key, *lines), parts in zip(rows, columns, strict=True)
    ]
    return Grid([[top.derive(tidied(title)) for title in [corner, *titles]], *body])


def joined_lines(lines: list[str]) -> str:
    """Joins wrapped lines. A hyphen at a line's end stays, since it may belong to the word."""
    return re.sub(r"(?<=[^\W\d]-)\n(?=[^\W\d])|(?<=\xad)\n", "", "\n".join(lines).strip(" "))


def _in_columns(titles: list[str], texts: list[str]) -> tuple[list[str], list[list[str]]]:
    by_tabs = [text.split("\t") for text in texts]
    if max(map(len, by_tabs)) == len(titles) > 1:
        return titles, [parts + [""] * (len(titles) - len(parts)) for parts in by_tabs]
    for split in (GAP.split, str.splitlines) if titles[1:] else ():
        columns = [split(text) for text in texts]
        if all(len(parts) == len(titles) for parts in columns):
            return titles, columns
    words, columns = " ".join(titles).split(), [text.split() for text in texts]
    is_even = words[1:] and all(len(parts) == len(words) for parts in columns)
    if is_even and all(value_in(parts[-1]) for parts in columns):
        return words, columns
    return [" ".join(titles) or "Result"], [[text] for text in texts]


def list_under_die(lead: GridCell, lines: Row, findings: Findings) -> Grid | None:
    """The list below a line that names dice. Below a sentence, it must cover their totals."""
    roll, titles = roll_in(lead.text), header_of(lead.text)
    rows = keyed_rows(lines, roll)
    parts = intervals_of(list(filter(None, read_totals([row[0] for row in rows]))))
    if not roll or not rows[1:] or not parts:
        return None
    if titles and not lead.text.endswith(".") and not re.match("(?i)roll .* [a-z]", lead.text):
        return grid_of(lead, titles, rows, findings)
    if parts[0].low > roll.low or parts[-1].high != roll.high:
        if lead.text.lower().startswith("roll"):
            findings.note(lead, f"The list below is left out: it lacks totals of `{roll.dice}`.")
        return None
    return grid_of(lead, [roll.dice], rows, findings).with_note(lead.text)
