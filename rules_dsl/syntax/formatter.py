"""Lays a rule file out: indentation, aligned tables, and no needless blank space.

The inside of a line of code stays as typed, because a space can carry meaning there (`31+`,
`1D+2`, `All-Out`). A run of blank lines shrinks to one, never to none, as it separates notes.
"""

from collections.abc import Iterator, Sequence

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Diagnostic, Problems, RulesError
from rules_dsl.basics.source import Source, Span
from rules_dsl.basics.width import display_width, padded
from rules_dsl.syntax.layout import Line, lines
from rules_dsl.syntax.parser import parse
from rules_dsl.syntax.pipes import is_separator, split_row

_STEP = 2
# Deeper than a step, so that the rest of a broken line does not look like the body below it.
_HANGING = 4
_FURTHEST_BRACKET = 40
# A wider cell sticks out, so that one long text does not stretch every row.
_WIDEST_COLUMN = 100


def format_source(source: Source) -> str:
    """The text laid out, with plain line ends. Raises RulesError if it has a syntax error."""
    problems = Problems()
    parse(source, problems)
    if problems.has_errors:
        raise RulesError(problems.in_order())
    written: list[str] = []
    for block in _blocks(source):
        for line in _block_lines(block):
            if line or (written and written[-1]):
                written.append(line)
    text = "\n".join(written).rstrip("\n") + "\n" if written else ""
    if len(text.encode(errors="replace")) + len(written) > limits.FILE_BYTES:
        raise _too_large(Span(source, 0, 0))
    return text


def _blocks(source: Source) -> Iterator[list[Line]]:
    """Each declaration with all that stands below it, and each other line on its own."""
    block: list[Line] = []
    for line in lines(source):
        starts = not line.indent and line.kind in ("code", "note")
        if block and (starts or block[0].kind != "code"):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _block_lines(block: list[Line]) -> Iterator[str]:
    rows = iter(_aligned([line.span for line in block if line.kind == "row"]))
    for line, level in zip(block, _levels(block), strict=True):
        margin, text = " " * (_STEP * level), line.span.text.rstrip()
        match line.kind:
            case "blank":
                yield ""
            case "row":
                yield margin + next(rows)
            case "note":
                yield f"{margin}> {text[1:].removeprefix(' ')}".rstrip()
            case "code" if "\n" in text:
                yield from _broken_line(line, len(margin))
            case "code" | "comment":
                yield margin + text


def _levels(block: list[Line]) -> list[int]:
    """How many steps each line is indented. Only the steps of a rule nest."""
    head, *body = block
    levels = [0] + [1 if line.indent else 0 for line in body]
    widths: list[int] = []  # of the blocks that are open, as typed
    comments: list[int] = []  # the comments and notes since the last step

    def indent_comments(next_level: int) -> None:
        """Indent them like the next step, unless they were typed inside a deeper block."""
        for at in comments:
            reached = sum(width <= len(block[at].indent) for width in widths)
            levels[at] = max(reached, next_level)
        comments.clear()

    for number, line in enumerate(body if head.keyword == "rule" else (), 1):
        if line.kind == "code":
            outer = [width for width in widths if width < len(line.indent)]
            levels[number] = len(outer) + 1
            indent_comments(levels[number])
            widths = [*outer, len(line.indent)]
        elif line.indent:
            comments.append(number)
    indent_comments(1)
    return levels


def _broken_line(line: Line, margin: int) -> Iterator[str]:
    """Indents a line that brackets continue: under the first item, or with a hanging indent."""
    tokens, start = line.tokens[::-1], line.span.start
    opened: list[tuple[int, int]] = []  # the indents of each bracket's items and of its end
    for typed in line.span.text.split("\n"):
        text, end = typed.strip(), start + len(typed)
        text_start, start = end - len(typed.lstrip()), end + 1
        items, closing = opened[-1] if opened else (margin, margin)
        indent = closing if text.startswith((")", "]")) else items
        yield " " * indent + text if text else ""
        while tokens and tokens[-1].span.start < end:
            token = tokens.pop()
            if token.kind in ("RPAR", "RSQB"):
                opened.pop()
            elif token.kind in ("LPAR", "LSQB"):
                length = token.span.end - text_start
                if tokens[-1].span.start < end and indent + length <= _FURTHEST_BRACKET:
                    opened.append((indent + display_width(text[:length]), indent))
                else:
                    opened.append((indent + _HANGING, indent))


def _aligned(rows: Sequence[Span]) -> list[str]:
    """The rows of one table, with the pipes of each column under one another."""
    if not rows:
        return []
    table, separators = [], {}
    for number, row in enumerate(rows):
        cells = split_row(row)
        texts = [cell.span.text for cell in cells]
        if number and is_separator(cells, number):
            separators[number] = texts
        table.append(texts if any(texts) and number not in separators else [])
    widths = [1] * len(split_row(rows[0]))
    for texts in table:
        for column, width in enumerate(map(display_width, texts)):
            if widths[column] < width <= _WIDEST_COLUMN:
                widths[column] = width
    if len(rows) * sum(width + 3 for width in widths) > limits.FILE_BYTES:
        raise _too_large(rows[0])
    sides = _sides(separators.get(1, []), len(widths))
    return [
        _separator(widths, _sides(separators[number], len(widths)))
        if number in separators
        else f"| {' | '.join(map(_padded, texts or [''] * len(widths), widths, sides))} |"
        for number, texts in enumerate(table)
    ]


def _sides(separator: list[str], columns: int) -> list[tuple[bool, bool]]:
    """For each column, whether its `|---|` cell has a colon on the left and on the right."""
    marks = (separator + [""] * columns)[:columns]
    return [(mark.startswith(":"), mark.endswith(":")) for mark in marks]


def _separator(widths: list[int], sides: list[tuple[bool, bool]]) -> str:
    cells = (
        (":" if left else "-") + "-" * width + (":" if right else "-")
        for width, (left, right) in zip(widths, sides, strict=True)
    )
    return f"|{'|'.join(cells)}|"


def _padded(text: str, width: int, side: tuple[bool, bool]) -> str:
    left, right = side
    return padded(text, width, "center" if left and right else "right" if right else "left")


def _too_large(at: Span) -> RulesError:
    message = f"laid out, this file would be larger than {limits.FILE_BYTES // 10**6} MB"
    hint = "Split it up with `include`, or leave it as it is."
    return RulesError([Diagnostic("limit", at, message, hint)])
