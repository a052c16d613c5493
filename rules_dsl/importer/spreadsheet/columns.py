"""Decides whether a column holds values or text, and spells its cells for a rule file."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import listing
from rules_dsl.importer import spellings
from rules_dsl.importer.spellings import DecimalMark
from rules_dsl.importer.spreadsheet.records import Cell, Report
from rules_dsl.importer.spreadsheet.table import Column
from rules_dsl.syntax import cells

_STATED_TYPE = re.compile(r"(.*?)(?: ?: ?((?:text|whole|number|percent|flag|code|dice)\??))?")
_NUMBER_IN_DISGUISE = re.compile(r"[^\w\s]?\s?[\d½¼¾]|=")
_BRACKETED_NUMBER = re.compile(r"\([\d.,]+\)")
_NUMBER_THEN_MINUS = re.compile(r"[\d.,]+-")
_KEEP_AS_TEXT = "end the column's header with `: text`"


@dataclass
class Reading:
    """A column as it will be written. `values` has each cell's value under either decimal mark."""

    column: Column
    title: str
    stated: str
    texts: list[str]
    values: dict[DecimalMark, list[str | None]]
    holds_values: bool = False

    @property
    def header(self) -> str:
        return f"{self.title}: {self.stated}" if self.stated else self.title

    def found_values(self) -> Iterator[str]:
        pairs = zip(self.values["point"], self.values["comma"], strict=True)
        return filter(None, (point or comma for point, comma in pairs))

    @property
    def holds_ranges(self) -> bool:
        """A column headed by a die holds its results, even if each row has only one."""
        if not self.holds_values:
            return False
        is_rolled = self.column.header.column == 0 and re.fullmatch(r"\d*[dD]\d+", self.title)
        return bool(is_rolled) or any(map(spellings.is_range, self.found_values()))


def read_column(column: Column, report: Report) -> Reading:
    """A column holds values unless most of its cells are words."""
    found = _STATED_TYPE.fullmatch(column.header.text)
    assert found
    title, stated = found.groups("")
    if ":" in title.rstrip(":"):
        title = re.sub(" ?: ?", " – ", title.rstrip(":"))
        report.remarks.append(
            f"The header in {column.header.address} becomes `{title}`: a colon would state a type."
        )
    texts = [cell.text for cell in column.cells]
    if stated.startswith("text"):
        return Reading(column, title, stated, texts, {"point": [], "comma": []})
    point = [spellings.as_value(text, "point") for text in texts]
    comma = [
        spellings.as_value(text, "comma") if re.search("[.,．，]", text) else value
        for text, value in zip(texts, point, strict=True)
    ]
    reading = Reading(column, title, stated, texts, {"point": point, "comma": comma})
    values = [value.lower() for value in reading.found_values()]
    others = [text for text, *read in zip(texts, point, comma, strict=True) if not any(read)]
    words = sum(map(_is_word, others))
    figures = sum(value not in ("yes", "no") for value in values)
    reading.holds_values = bool(stated) or (words <= figures and bool(values or others))
    _check_cells(reading, report)
    return reading


def _is_word(text: str) -> bool:
    is_neutral = cells.plain(text).lower() in ("", "-", "none", "otherwise") or text[0] == "="
    return not (is_neutral or _BRACKETED_NUMBER.fullmatch(text) or spellings.is_date(text))


def _check_cells(reading: Reading, report: Report) -> None:
    """Report what a spreadsheet does to cells, before the compiler takes it at its word."""
    ranges = [value for value in reading.found_values() if spellings.is_range(value)]
    ranges = [text for text in ranges if not _NUMBER_THEN_MINUS.fullmatch(text)]
    among_small_ranges = ranges and not any(re.search(r"\d{4}|\d[.,/]\d", r) for r in ranges)
    for cell in reading.column.cells:
        text = cell.text
        if spellings.is_error(text) or spellings.is_date(text):
            check_for_damage(cell, report)
        elif among_small_ranges and spellings.may_be_date(text):
            report.is_damaged = True
            _report_date(cell, report)
        elif not reading.holds_values:
            continue
        elif text.startswith("="):
            hint = f"Save the sheet with its values, not its formulas, or {_KEEP_AS_TEXT}."
            report.damage(cell, f"`{text}` is a formula of the spreadsheet", hint)
        elif _BRACKETED_NUMBER.fullmatch(text):
            hint = f"Write `-{text[1:-1]}` if it is negative, or {_KEEP_AS_TEXT}."
            report.damage(
                cell, f"`{text}` could be a negative number or a remark", hint, "ambiguous"
            )
        elif not ranges and _NUMBER_THEN_MINUS.fullmatch(text):
            hint = f"Write `-{text[:-1]}` or `{text[:-1]} or less`."
            report.damage(
                cell, f"`{text}` could be a negative number or a range", hint, "ambiguous"
            )


def check_for_damage(cell: Cell, report: Report) -> None:
    if spellings.is_error(cell.text):
        hint = "Mend it there. Type `'` before a cell such as `+1D`, or it is taken for a formula."
        report.fault(cell, f"`{cell.text}` is an error in the spreadsheet", hint)
    elif spellings.is_date(cell.text):
        _report_date(cell, report)


def _report_date(cell: Cell, report: Report) -> None:
    typed = spellings.range_before_date(cell.text)
    what = f"`{typed}`" if typed else "a range or a fraction"
    message = f"`{cell.text}` looks like a date that the spreadsheet has made of {what}"
    hint = f"Format the column as text and type the cell again. If it is right, {_KEEP_AS_TEXT}."
    report.fault(cell, message, hint)


def spell_values(
    readings: list[Reading], separator: str, stated: DecimalMark | None, report: Report
) -> None:
    """Write the cells of the value columns, all with one decimal mark."""
    readings = [reading for reading in readings if reading.holds_values]
    read = [
        triple
        for r in readings
        for triple in zip(r.column.cells, r.values["point"], r.values["comma"], strict=True)
    ]
    mark = stated or _decimal_mark(read, separator, report)
    for cell, point, comma in read:
        if (point or comma) and not (point if mark == "point" else comma):
            message = f"`{cell.text}` is not a number where the decimal mark is a {mark}"
            hint = "Write every number of the sheet with the same decimal mark."
            if mark == "point" and not stated:
                how = by_command("add `--decimal comma`", "write a point")
                hint = f"For a decimal comma, {how}. For a list, {_KEEP_AS_TEXT}."
            report.damage(cell, message, hint, "ambiguous")
    for reading in readings:
        pairs = zip(reading.values[mark], reading.texts, strict=True)
        reading.texts = [value or text for value, text in pairs]
        # In a spreadsheet `12.0` is a way to show 12, but in a rule file it is no whole number.
        if all(re.fullmatch(r"([-+−]?\d+\.0+)?", text) for text in reading.texts):
            reading.texts = [text.partition(".")[0] for text in reading.texts]


def _decimal_mark(
    read: list[tuple[Cell, str | None, str | None]], separator: str, report: Report
) -> DecimalMark:
    """Spreadsheets separate with semicolons where the comma is the decimal mark."""
    if any(point and not comma for _, point, comma in read):
        return "point"
    if shown := next((cell for cell, point, comma in read if comma and not point), None):
        if separator != ";":
            return "point"
        report.remarks.append(f"The decimal mark is a comma, as `{shown.text}` shows.")
        return "comma"
    for cell, point, comma in read:
        if point != comma and point:
            message = f"`{cell.text}` could be {point.replace(',', '')} or {comma}"
            if separator == ";":
                hint = by_command(
                    "Name the decimal mark: `--decimal point` or `--decimal comma`.",
                    "Leave out the mark between thousands, or add a 0 to the decimals.",
                )
                raise report.damage(cell, message, hint, "ambiguous")
            if "," not in point:
                how = by_command("add `--decimal comma`", "take the point out")
                report.remarks.append(f"In {cell.address}, {message}. For the second, {how}.")
                break
    return "point"


def units_to_declare(
    reading: Reading, declared: Collection[str], is_key: bool, report: Report
) -> list[str]:
    """The column's unit, if it is new. How two units compare is for the designer to say."""
    if not reading.holds_values:
        return []
    first_use: dict[str, Cell] = {}
    for cell, text in zip(reading.column.cells, reading.texts, strict=True):
        for unit in spellings.units(text):
            first_use.setdefault(unit, cell)
    units = list(first_use)
    new = [unit for unit in units if unit not in declared]
    if len(units) < 2 or not new:
        return new
    message = f"`{reading.title}` mixes the units {listing([f'`{unit}`' for unit in units])}"
    sizes = f"amount: {units[0]}, {units[1]} = … {units[0]}"
    hint = by_command(
        f'say how they compare: `--measure "{sizes}"`.', f"write them all in `{units[0]}`."
    )
    if is_key:
        hint = by_command(f"Use one unit, or {hint}", "Use one unit.")
        raise report.damage(first_use[units[1]], message, hint)
    report.remarks.append(f"{message}, so it is read as text. To calculate with it, {hint}")
    reading.texts = [cell.text for cell in reading.column.cells]
    reading.stated, reading.holds_values = "text", False
    return []


def keep_as_text(reading: Reading, names_a_set: bool, report: Report) -> None:
    """State the type of a column of words wherever the compiler could take it for another."""
    if reading.holds_values or reading.stated:
        return
    for cell, value in zip(reading.column.cells, reading.values["point"], strict=True):
        text = cells.plain(cell.text)
        if value or _NUMBER_IN_DISGUISE.match(text):
            word = next(c.text for c in reading.column.cells if _is_only_a_word(c.text))
            report.remarks.append(
                f"`{reading.title}` is read as text, because `{word}` is not a value."
            )
            reading.stated = "text"
            return
        if names_a_set or spellings.parts(text) or (text != "-" and cells.must_be_literal(text)):
            reading.stated = "text"


def _is_only_a_word(text: str) -> bool:
    return _is_word(text) and not spellings.as_value(text, "point")
