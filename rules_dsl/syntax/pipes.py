"""Reads the rows of a pipe table whole, without the grammar, which keeps long tables quick."""

import re
from collections.abc import Sequence
from contextlib import suppress
from unicodedata import normalize

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Abandon, Problems
from rules_dsl.basics.source import Span
from rules_dsl.syntax import tree
from rules_dsl.syntax.grammar import parse_part
from rules_dsl.syntax.markup import words_of
from rules_dsl.syntax.printed import dice_in_header

_CELL = re.compile(r"\|((?:[^|\\]+|\\\|?)*+)")
_RULE_CELL = re.compile(r":?[-–—]+:?")
_FIGURE = re.compile(r"[-+−–×]?[\d¼-¾]|d\d")
_NAME_THE_COLUMNS = "Begin with a row that names the columns: `| Weapon | Damage |`."
_HIDDEN = re.compile(r"\s*hidden(?:\s+|$)")
_BOLD = re.compile(r"\*\*((?:[^*]|\*(?!\*))+)\*\*")


def split_row(row: Span) -> list[tree.Cell]:
    """The cells of a row, without their padding. The closing pipe is optional."""
    source, start = row.source, row.start
    cells = []
    for found in _CELL.finditer(row.text.rstrip()):
        padded = found[1]
        text = padded.strip()
        at = start + found.start(1) + (padded.index(text) if text else min(len(padded), 1))
        cells.append(tree.Cell(Span(source, at, at + len(text)), text.replace("\\|", "|")))
    return cells if padded else cells[:-1]


def is_separator(cells: Sequence[tree.Cell], row_number: int) -> bool:
    """Whether this is the `|---|` line. Below the second row, single dashes are empty cells."""
    shortest = 1 if row_number == 1 else 3
    return bool(cells) and all(
        len(cell.text) >= shortest and _RULE_CELL.fullmatch(cell.text) for cell in cells
    )


def unbolded(text: str) -> str:
    found = _BOLD.fullmatch(text) if text.startswith("**") else None
    return found[1].strip() if found else text


def column_name(header: str) -> str:
    """`Gear 3+ DC` is `gear_3_dc`."""
    letters = normalize("NFKC", header).lower()
    return "_".join("".join(c if f"a{c}".isidentifier() else " " for c in letters).split())


def parse_table(rows: Sequence[Span], may_be_grid: bool, problems: Problems) -> tree.PipeTable:
    """Raises Abandon, after reporting every row that is at fault."""
    titles = split_row(rows[0])
    if titles and not any(cell.text for cell in titles):
        rows = _from_second_header(rows, problems)
        titles = split_row(rows[0])
    if not titles or is_separator(titles, 1):
        raise problems.report("syntax", rows[0], "this table has no header", _NAME_THE_COLUMNS)
    before = len(problems)
    headers, body = _headers(titles, may_be_grid, problems), _body(rows, len(titles), problems)
    if len(problems) > before:
        raise Abandon
    return tree.PipeTable(headers, tuple(body))


def _from_second_header(rows: Sequence[Span], problems: Problems) -> Sequence[Span]:
    """The rows from the second on, if the header is blank and that row is clearly a header."""
    split = [(row, split_row(row)) for row in rows]
    used = [
        (row, cells)
        for number, (row, cells) in enumerate(split)
        if any(cell.text for cell in cells) and not is_separator(cells, number)
    ]
    if not used[1:] or not _looks_like_header(used[0][1], [cells for _, cells in used[1:]]):
        hint = f"{_NAME_THE_COLUMNS} If the next row does, delete the blank one."
        raise problems.report("syntax", rows[0], "this table's header row is blank", hint)
    return rows[rows.index(used[0][0]) :]


def _looks_like_header(row: Sequence[tree.Cell], below: Sequence[Sequence[tree.Cell]]) -> bool:
    """Whether the row alone is bold, or has dice above totals, or words above figures."""

    def is_bold(cell: tree.Cell) -> bool:
        return unbolded(cell.text) != cell.text

    def is_figure(cell: tree.Cell) -> bool:
        return _FIGURE.match(words_of(cell.text)) is not None

    columns = list(zip(*below, strict=False))
    if dice_in_header(words_of(row[0].text)) and words_of(below[0][0].text)[:1].isdecimal():
        return not dice_in_header(words_of(below[0][0].text))
    if any(map(is_bold, row)):
        return all(is_bold(cell) for cell in row if cell.text) and not all(map(is_bold, below[0]))
    return not any(map(is_figure, row)) and any(all(map(is_figure, c)) for c in columns)


def parse_sideways(rows: Sequence[Span], may_be_grid: bool, problems: Problems) -> tree.PipeTable:
    """Parses a table whose headers run down its first column, and transposes it."""
    before, first = len(problems), tuple(map(with_formula, split_row(rows[0])))
    if not may_be_grid and len(first) == 2 and first[0].text and not first[1].text:
        first = (tree.Cell(first[1].span, "Name"), first[0])  # a stat card has its name on top
    titles, *body = zip(first, *_body(rows, len(first), problems), strict=True) if first else [()]
    if not any(cell.text for cell in titles):
        hint = "Start each row with the name of what it holds: `| Damage | 1d6 |`."
        raise problems.report("syntax", rows[0], "this table has no headers down its side", hint)
    headers = _headers(titles, may_be_grid, problems)
    if len(problems) > before:
        raise Abandon
    return tree.PipeTable(headers, tuple(row for row in body if any(cell.text for cell in row)))


def parse_handout(rows: Sequence[Span], problems: Problems) -> tree.PipeTable:
    """Unlike `parse_table`, accepts any header and keeps blank rows, which forms have."""
    before, titles = len(problems), split_row(rows[0])
    headers = tuple(_header(cell, n, False, problems) for n, cell in enumerate(titles, 1))
    body = _body(rows, len(titles), problems, keeps_blanks=True)
    if not titles:
        raise problems.report("syntax", rows[0], "this row has no cells", "Write `| |` for one.")
    if len(problems) > before:
        raise Abandon
    return tree.PipeTable(headers, tuple(body))


def _headers(
    titles: Sequence[tree.Cell], may_be_grid: bool, problems: Problems
) -> tuple[tree.Header, ...]:
    # A grid's headers are key cells, where a colon states no type: `2:1`.
    is_grid = may_be_grid and "\\" in titles[0].text
    return tuple(_header(cell, n, not is_grid, problems) for n, cell in enumerate(titles, 1))


def _body(
    rows: Sequence[Span], width: int, problems: Problems, keeps_blanks: bool = False
) -> list[tree.Row]:
    """The rows below the first. One of another width is reported and left out."""
    if len(rows) > limits.TABLE_ROWS + 2:
        message = f"this table has more than {limits.TABLE_ROWS:,} rows"
        raise problems.report("limit", rows[0], message, "Split it into several tables.")
    body = []
    for number, row in enumerate(rows[1:], 1):
        cells = split_row(row)
        if is_separator(cells, number) or not (keeps_blanks or any(cell.text for cell in cells)):
            continue
        if len(cells) != width:
            _report_width(row, cells, width, problems)
        elif "=" in row.text:
            body.append(tuple(map(with_formula, cells)))
        else:
            body.append(tuple(cells))
    return body


def parse_formula(cell: tree.Cell, problems: Problems) -> tree.Expr:
    """The expression after a cell's `=`."""
    start = cell.span.start + cell.span.text.index("=") + 1
    formula: tree.Expr = parse_part("expression", cell.span._replace(start=start), problems)
    return formula


def with_formula(cell: tree.Cell) -> tree.Cell:
    """Parses a cell that starts with `=`. Errors are left to the checker, as it may be text."""
    if cell.text.startswith("="):
        with suppress(Abandon):
            return tree.Cell(cell.span, cell.text, parse_formula(cell, Problems()))
    return cell


def _header(cell: tree.Cell, number: int, typed: bool, problems: Problems) -> tree.Header:
    text, stated, other, hides = unbolded(cell.text), None, None, None
    title, colon, type_text = text.rpartition(":")
    if typed and colon and type_text.strip():
        start = cell.span.start + cell.span.text.rindex(":") + 1
        at = Span(cell.span.source, start, start + len(type_text))
        if hides := _HIDDEN.match(type_text):
            other, at = _type_at(at), at._replace(start=start + hides.end())
        if not (stated := _type_at(at) or (other if at.text else None)) and at.text:
            if ":" not in (words := words_of(cell.text)):  # the colon of a link or a dice roller
                return tree.Header(cell.span, words, column_name(words) or f"column_{number}", None)
            hint = f"After a colon, a header states its type. Add one, as in `{text}: text`."
            if (before := type_text.strip().removesuffix(" hidden")) != type_text.strip():
                hint = f"`hidden` comes first: `{title}: hidden {before}`."
            problems.report("syntax", at, f"`{at.text.strip()}` is not a type", hint)
        text = unbolded(title.strip())
    name, hidden = column_name(text) or f"column_{number}", bool(hides) and stated is not other
    return tree.Header(cell.span, text, name, stated, hidden, other)


def _type_at(at: Span) -> tree.TypeName | None:
    with suppress(Abandon):
        stated: tree.TypeName = parse_part("type", at, Problems())
        return stated
    return None


def _report_width(row: Span, cells: list[tree.Cell], wanted: int, problems: Problems) -> None:
    found = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
    message = f"this row has {found}, but the header has {wanted}"
    if len(cells) < wanted:
        problems.report("syntax", row, message, "Add the missing cells, with `–` for an empty one.")
    elif cells[wanted].text.startswith("#"):
        problems.report("syntax", cells[wanted].span, message, "Put the comment on its own line.")
    else:
        hint = "Remove the extra cell, or write `\\|` for a pipe inside a cell."
        problems.report("syntax", cells[wanted].span, message, hint)
