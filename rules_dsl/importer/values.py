"""Reads a column other than a key: as values, as several columns of values, or as text."""

import re
from collections.abc import Callable
from dataclasses import replace
from math import gcd
from typing import NamedTuple

from rules_dsl.basics.diagnostics import listing
from rules_dsl.importer.draft import DraftColumn, text_column
from rules_dsl.importer.findings import Findings, brief, how_to
from rules_dsl.importer.measures import Measures
from rules_dsl.importer.numbers import is_series, spelled
from rules_dsl.syntax import cells
from rules_dsl.syntax.grids import spellings
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row
from rules_dsl.syntax.grids.spellings import kind_of, kinds_in, value_in, value_of
from rules_dsl.syntax.printed import LONGEST_VALUE, ORDINAL

_STATED_TYPE = re.compile(r"(.*?) ?: ?((?:text|whole|number|percent|flag|code|dice)\??)")
_SIGN_FOR_UNIT = re.compile(r"([$€£¥₡₽₹¢]) ?(.+)|(.+?) ?([$€£¥₡₽₹¢\"″”'′’]|(?<=\d )in\.?)")
_DICE_THEN_WORD = re.compile(r"(.*[\d%]|\d+D) ?([^\W\d]+)\.?")
_IN_BRACKETS = re.compile(r"([^()]+?) ?\(([^()]+)\)")
_SLASHED = re.compile(r"(?<![\d,.] )(?<![\d,.])(\d{1,9})/(\d{1,9})(?![\d,])")
_MOST_UNITS_SHOWN = 5


class Context(NamedTuple):
    """The state that all the tables of one import share."""

    findings: Findings
    measures: Measures


def _given(column: Row) -> Row:
    return [cell for cell in column if not cell.is_empty and cell.text.lower() != "none"]


_Parts = list[tuple[GridCell, Row]]


def _parts(
    header: GridCell, titles: list[str], column: Row, pieces: dict[GridCell, list[str]]
) -> _Parts:
    """One column for each title. The first keeps the footnote marks and the empty cells."""
    first, *others = titles
    kept = [cell._replace(text=pieces[cell][0]) if cell in pieces else cell for cell in column]
    parts = [(header._replace(text=first), kept)]
    for number, title in enumerate(others, 1):
        texts = [pieces[cell][number] if cell in pieces else "" for cell in column]
        parts.append((header.derive(title), list(map(GridCell.derive, column, texts))))
    return parts


def _slashed(header: GridCell, column: Row) -> _Parts:
    """Splits `3/6` under `Armour/Hits`, or `20/60` under `Range (near/far)`, but no `Cost/day`."""
    bracket = _IN_BRACKETS.fullmatch(header.text)
    titles = [title.strip() for title in (bracket[2] if bracket else header.text).split("/")]
    pieces = {cell: [part.strip() for part in cell.text.split("/")] for cell in _given(column)}
    if len(titles) < 2 or not all(titles):
        return []
    for texts in pieces.values():
        are_values = all(cells.is_empty(cells.plain(t)) or value_in(t) for t in texts)
        if len(texts) != len(titles) or not are_values:
            return []
        if units := spellings.units(value_in(texts[-1]) or ""):
            texts[:] = [f"{text} {units[0]}" if text.isdecimal() else text for text in texts]
    is_rate = titles[0][0].isupper() and titles[1].islower()
    if is_rate and not any(_is_no_fraction(cell.text) for cell in pieces):
        return []
    titles = [f"{bracket[1]} {title}" for title in titles] if bracket else titles
    return _parts(header, titles, column, pieces)


def _dice_then_word(header: GridCell, column: Row) -> _Parts:
    """Splits `1d6 crushing`, but not `1d6 per level`, where the words change the meaning."""
    pieces = {}
    for cell in _given(column):
        found = _DICE_THEN_WORD.fullmatch(cell.text) if len(cell.text) < LONGEST_VALUE else None
        is_alone = found is None or kind_of(cell) == "dice"
        pieces[cell] = list(found.groups()) if found and not is_alone else [cell.text, ""]
    kinds = [kind_of(cell.derive(texts[0])) for cell, texts in pieces.items()]
    has_words = any(w and k == "dice" for (_, w), k in zip(pieces.values(), kinds, strict=True))
    if not has_words or not set(kinds) <= {"dice", "number"}:
        return []
    what = "unit" if all(len(word) < 3 for _, word in pieces.values()) else "kind"
    return _parts(header, [header.text, f"{header.text} {what}".strip()], column, pieces)


def _value_in_brackets(header: GridCell, column: Row) -> _Parts:
    """Splits `16 (+3)` and `7 (2d6)`."""
    pieces = {}
    for cell in _given(column):
        found = _IN_BRACKETS.fullmatch(cell.text) if len(cell.text) < LONGEST_VALUE else None
        if found is None or not all(value_in(part) for part in found.groups()):
            return []
        pieces[cell] = list(found.groups())
    inner = [cell.derive(texts[1]) for cell, texts in pieces.items()]
    is_signed = all(cells.plain(cell.text)[0] in "+-0" for cell in inner)
    what = "dice" if kinds_in(inner) == {"dice"} else "modifier" if is_signed else "in brackets"
    return _parts(header, [header.text, f"{header.text} {what}".strip()], column, pieces)


Split = Callable[[GridCell, Row], _Parts]
SPLITS_OF_A_RESULT: tuple[Split, ...] = (_slashed, _value_in_brackets)  # `2d4 wolves` is one thing
SPLITS = (*SPLITS_OF_A_RESULT, _dice_then_word)


def read_column(
    header: GridCell, column: Row, context: Context, splits: tuple[Split, ...] = SPLITS
) -> list[DraftColumn]:
    if any(cell.pieces for cell in column) and not splits:
        return [replace(text_column(header, column), rolls=True)]
    if found := _STATED_TYPE.fullmatch(header.text):
        stated = text_column(header._replace(text=found[1]), column)
        if not found[2].startswith("text"):
            stated.texts = [value_of(cell) or cell.text for cell in column]
            stated.holds = "values"
        stated.stated = found[2]
        return [stated]
    is_whole = not _given(column) or any(cell.stacks_numbers for cell in column)
    for split in () if is_whole else splits:
        if parts := split(header, column):
            titles = listing([f"`{title.text}`" for title, _ in parts])
            example = _given(column)[0]
            context.findings.note(example, f"{brief(example.text)} is split into {titles}.")
            return [_one_column(title, part, context) for title, part in parts]
    return [_one_column(header, column, context)]


def _one_column(header: GridCell, column: Row, context: Context) -> DraftColumn:
    """A column holds values if every cell is one. Otherwise it is text, just as it was typed."""
    given, title = _given(column), header.text
    texts = {cell: cell.text for cell in given}
    if sign := _sign_for_unit(given):
        texts = {cell: cell.text.replace(sign, "").strip() for cell in given}
        title = f"{title} ({sign})".strip()
    read = {cell: value_of(cell._replace(text=text)) for cell, text in texts.items()}
    values = {cell: value for cell, value in read.items() if value}
    words = [cell for cell in given if cell not in values]
    if not values or words:
        _note_words(header, words, values, context)
        return text_column(header, column)
    if reason := _doubt(values, context.measures):
        context.findings.note(given[0], f"{brief(header.text)} is text: {reason}")
        return text_column(header, column)
    _note_readings(values, context)
    written = [c.text if _is_ordinal(c.text) else values.get(c, c.text) for c in column]
    return DraftColumn(header, title, column, written, "values")


def _is_ordinal(text: str) -> bool:
    return text[-2:].isalpha() and ORDINAL.sub("", text).isdecimal()


def _sign_for_unit(given: Row) -> str:
    """`$` or `"`, which cannot be declared as a unit, if every cell has it."""
    found = [_SIGN_FOR_UNIT.fullmatch(c.text[:LONGEST_VALUE]) for c in given if c.text != "0"]
    signs = {match[1] or match[4] if match else "" for match in found}
    return signs.pop() if len(signs) == 1 else ""


def _note_words(
    header: GridCell, words: Row, values: dict[GridCell, str], context: Context
) -> None:
    figures = [value for value in values.values() if value.lower() not in ("yes", "no")]
    units = {unit for figure in figures for unit in spellings.units(figure)}
    note = context.findings.note
    if unsure := next((cell for cell in words if _why_unsure(cell)), None):
        note(unsure, f"{brief(header.text)} is text: {brief(unsure.text)} {_why_unsure(unsure)}.")
    elif len(figures) >= len(words) > 0 and context.measures.are_comparable(units):
        message = f"{brief(header.text)} is text, because {brief(words[0].text)} is not a value."
        how = "For values, put a dash there and its words in a note, and take `: text` away."
        note(words[0], f"{message} {how}")


def _why_unsure(cell: GridCell) -> str:
    """What to say of a cell that holds only figures, and yet is no value."""
    text = cell.text[:LONGEST_VALUE]
    if re.fullmatch(r"[\d.]+[Ee]\d+", text):
        return "may be a code or a number. For the number, write out its digits"
    if cell.stacks_numbers or re.fullmatch(r"[-+−\d/]+(?:[ /][-+−\d/]+)+", text):
        could_be_one = not cell.stacks_numbers and value_in(spelled(text, "point") or "")
        one = " For one, take out its spaces." if could_be_one else ""
        return f"may be several numbers.{one} For several, give each a column"
    if value_in(spelled(text, "comma") or ""):
        return f"may be a list. For a decimal comma, {how_to('decimal', 'comma')}"
    return ""


def _doubt(values: dict[GridCell, str], measures: Measures) -> str:
    """Why these values, each of which can be read, may not mean what they seem to."""
    if pair := next(filter(_is_no_fraction, values.values()), None):
        return f"`{pair}` may be two numbers. Give each a column, or write the fraction's value."
    if series := next(filter(is_series, values.values()), None):
        return f"`{series}` may be several numbers. For one, take out its commas."
    if "00" in values.values():
        return "`00` may be 0 or 100. Write the one that is meant."
    if same := next((v for v in values.values() if re.fullmatch(r"(\d+)[-–−]\1", v)), None):
        return f"`{same}` is no range."
    units = list(dict.fromkeys(u for value in values.values() for u in spellings.units(value)))
    if not measures.are_comparable(units):
        named = listing([f"`{unit}`" for unit in units], most=_MOST_UNITS_SHOWN)
        base, *others = units[:_MOST_UNITS_SHOWN]
        sizes = ", ".join(f"{unit} = … {base}" for unit in others)
        how = how_to("measure", f"amount: {base}, {sizes}")
        return f"it mixes {named}. If they are units, say how they compare: {how}."
    return ""


def _is_no_fraction(text: str) -> bool:
    """Whether `a/b` is an unlikely fraction: not in lowest terms, or not between 0 and 1."""
    found = _SLASHED.search(text)
    if found is None:
        return False
    above, below = int(found[1]), int(found[2])
    return gcd(above, below) > 1 or above >= below or above == 0


def _note_readings(values: dict[GridCell, str], context: Context) -> None:
    note, first, last = context.findings.note, next(iter(values)), next(reversed(values))
    for cell, value in values.items():
        if spellings.UNIT_BEFORE_NUMBER.fullmatch(cell.text) or ORDINAL.search(cell.text):
            note(cell, f"{brief(cell.text)} is read as `{value}`, and so on.")
            break
        if cell.typed.startswith(cell.text) and re.match(r"[1-9]\d{0,2}\.\d{3}\b", value):
            how = how_to("decimal", "comma")
            note(cell, f"`{value}` has a decimal point. For thousands, {how}.")
            break
    if all(_SLASHED.match(value) and not value.startswith("1/") for value in values.values()):
        note(first, f"`{first.text}` is a fraction. If it is two numbers, give each a column.")
    *above, end = (value.replace(",", "") for value in values.values())
    is_signed = above[1:] and all(map(str.isdecimal, above)) and re.fullmatch(r"\+\d+", end)
    if is_signed and int(end) < int(above[-1]):
        note(last, f"`{last.text}` is read as {end[1:]}, and is not added to the row above.")


def read_columns(
    grid: Grid, start: int, context: Context, splits: tuple[Split, ...] = SPLITS
) -> list[DraftColumn]:
    """The columns from this one on."""
    return [
        column
        for number in range(start, grid.width)
        for column in read_column(grid.header[number], grid.column(number), context, splits)
    ]
