"""Writes a sheet's table as a declaration, and traces the compiler's faults back to its cells."""

import re
from dataclasses import replace
from pathlib import PurePath

from rules_dsl import compiler
from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import Diagnostic, Label, Problems, listing
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer import spellings
from rules_dsl.importer.assembly import no_file
from rules_dsl.importer.keys import read_key, stretches_of
from rules_dsl.importer.names import is_free
from rules_dsl.importer.request import Kind, Options
from rules_dsl.importer.rolls import roll_in
from rules_dsl.importer.spreadsheet.columns import (
    Reading,
    keep_as_text,
    read_column,
    spell_values,
    units_to_declare,
)
from rules_dsl.importer.spreadsheet.domain import domain_of, is_d66, zero_for_highest
from rules_dsl.importer.spreadsheet.records import Cell, Report
from rules_dsl.importer.spreadsheet.table import find_table
from rules_dsl.syntax import tree
from rules_dsl.syntax.formatter import format_source
from rules_dsl.syntax.parser import parse
from rules_dsl.syntax.pipes import column_name, split_row

_TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?|sum(?:me)?:?|gesamt:?", re.IGNORECASE)
_HEAD = 'ruleset "Import"\n'


def plain_declaration(
    records: list[list[Cell]], separator: str, options: Options, report: Report
) -> str:
    """The formatted declaration, which compiles. Raises Abandon once the faults are reported."""
    table = find_table(records, report)
    readings = [read_column(column, report) for column in table.columns]
    report.stop_at_faults()
    kind, readings = _arranged(readings, options, report)
    names, *others = readings
    spell_values(others, separator, options.decimal, report)
    _check_rows(names, others, report)
    report.stop_at_faults()
    for cell, highest in filter(None, map(zero_for_highest, readings)):
        report.remarks.append(
            f"The 0 in {cell.address} is read as zero. If it is the die's {highest}, "
            f"write `{highest}`."
        )
    _remark_on_die(readings, report)
    name = options.name or _default_name(others[0] if kind == "table" else names, report)
    lines = _measures(others, kind, name, options, report)
    for reading in others:
        keep_as_text(reading, column_name(reading.title) == name, report)
    lines += _head(kind, name + _input(kind, readings), table.above)
    lines += [_row([reading.header for reading in readings]), "  |" + "---|" * len(readings)]
    lines += [_row(texts) for texts in zip(*(reading.texts for reading in readings), strict=True)]
    text = "\n".join(lines) + "\n"
    for found in compiler.check("imported", Source("", _HEAD + text), no_file).diagnostics:
        _trace(found, readings, kind == "bands" and not options.kind, report)
    report.stop_at_faults()
    return format_source(Source(report.source.path, text))


def _arranged(
    readings: list[Reading], options: Options, report: Report
) -> tuple[Kind, list[Reading]]:
    """The names go in the first column and the ranges in the second. A table has no names."""
    candidates = readings if readings[1:] else []
    if options.members is not None:
        names = _column_headed(options.members, readings, report)
        candidates = [reading for reading in readings if reading is not names]
        readings = [names, *candidates]
    ranges = next((reading for reading in candidates if reading.holds_ranges), None)
    kind = options.kind or ("bands" if ranges else "choice")
    if kind not in ("bands", "table"):
        if readings[0].holds_values and readings[1:] and not (options.kind or options.members):
            report.remarks.append(
                f"The cells under `{readings[0].title}` become names, and not numbers. If another "
                "column names the rows, "
                + by_command(
                    "add `--members HEADER`. For a lookup, add `--as table`.",
                    "move it to the left.",
                )
            )
        return kind, readings
    ranges = ranges or next((reading for reading in candidates if reading.holds_values), None)
    if ranges is None:
        other = by_command(", or use `--as ladder`")
        hint = f"Give them a column of names and one of ranges such as `1-5`{other}."
        made = "bands" if kind == "bands" else "its key"
        raise report.file_fault(f"this table has no column that could make {made}", hint)
    names, *rest = (reading for reading in readings if reading is not ranges)
    # As steps of bands, `+1` and `+2` would look like numbers and not add like them.
    has_no_names = names.holds_values and not (options.kind or options.members)
    if kind == "table" or has_no_names:
        if domain_of(ranges):
            return "table", [ranges, names, *rest]
        if kind == "table":
            message = f"`{ranges.title}` does not hold only whole numbers and their ranges"
            raise report.fault(ranges.column.header, message, by_command("Leave out `--as table`."))
        report.remarks.append(f"The cells under `{names.title}` become names, and not numbers.")
    return kind, [names, ranges, *rest]


def _column_headed(title: str, readings: list[Reading], report: Report) -> Reading:
    for reading in readings:
        if column_name(reading.title) == column_name(title):
            return reading
    titles = listing([f"`{reading.title}`" for reading in readings], "or")
    raise report.file_fault(
        f"no column has the header `{title}`", by_command(f"Give `--members` {titles}.")
    )


def _check_rows(names: Reading, others: list[Reading], report: Report) -> None:
    """Sheets hold rows that are no members: units, subheadings, footnotes and totals."""
    bare = []
    for number, cell in enumerate(names.column.cells):
        if not cell.text:
            hint = "Name it, or delete it. A unit goes after each number, as in `10 kg`."
            report.fault(cell, f"row {cell.row} has nothing under `{names.title}`", hint)
        elif others and not any(reading.texts[number] for reading in others):
            bare.append(cell.address)
    if bare:
        report.remarks.append(
            f"Nothing stands beside {listing(bare)}. Delete any that is a heading or a footnote."
        )
    last = names.column.cells[-1]
    if _TOTAL.fullmatch(last.text) and others:
        if any(_ends_in_sum(reading.texts) for reading in others):
            hint = "Delete the row. If it is a member, give it a longer name."
            report.damage(last, f"row {last.row} adds up the rows above it", hint)
        report.remarks.append(f"`{last.text}` in {last.address} is read as a member.")


def _remark_on_die(readings: list[Reading], report: Report) -> None:
    """Bands cover what their rows do, so nothing else would notice the wrong die."""
    for reading in readings:
        roll = roll_in(reading.title) if reading.holds_ranges else None
        parts = stretches_of(list(filter(None, map(read_key, reading.texts))))
        if roll is None or roll.modifier is not None or not parts or parts[0].low == 0:
            continue
        if parts[0].low > roll.low or parts[-1].low > roll.high or parts[-1].high < roll.high:
            report.remarks.append(
                f"The rows are not those of `{roll.dice}`."
                + by_command(" To check them, add `--as random`.", " Check them against the book.")
            )


def _ends_in_sum(texts: list[str]) -> bool:
    *above, last = (
        sum(part.value for part in spellings.parts(text) if isinstance(part, tree.Amount))
        for text in texts
    )
    return len(above) > 1 and last != 0 and sum(above) == last


def _default_name(names: Reading, report: Report) -> str:
    header, stem = column_name(names.title), column_name(PurePath(report.source.path).stem)
    for name in (stem, header) if header == "name" else (header, stem):
        if is_free(name):
            return name
    message = f"`{names.title}` does not make a name for the table"
    hint = by_command("Choose one with `--name`.", "Give that column another header.")
    raise report.fault(names.column.header, message, hint)


def _measures(
    readings: list[Reading], kind: Kind, name: str, options: Options, report: Report
) -> list[str]:
    """A `measure` line for each unit, since a cell can only use one that is declared."""
    lines = [f"measure {' '.join(m.split()).removeprefix('measure ')}" for m in options.measures]
    parsed = parse(Source("", "\n".join(lines)), Problems()).declarations
    given = [node for node in parsed if isinstance(node, tree.Measure)]
    declared = {unit.name.text for measure in given for unit in measure.units}
    taken = {name, *(measure.name.text for measure in given)}
    for reading in readings:
        is_key = kind == "bands" and reading is readings[0]
        for unit in units_to_declare(reading, declared, is_key, report):
            measure = column_name(reading.title)
            if measure in taken or not is_free(measure):
                measure = f"amount_{reading.column.header.letter.lower()}"
            lines.append(f"measure {measure}: {unit}")
            declared.add(unit)
            taken.add(measure)
    return [*lines, ""] if lines else []


def _input(kind: Kind, readings: list[Reading]) -> str:
    """What follows the name, in parentheses, where the rows alone do not say what to cover."""
    if kind == "bands" and is_d66(readings[1]):
        return f"({domain_of(readings[1])})"
    if kind != "table":
        return ""
    own, *taken = (column_name(reading.title) for reading in readings)
    name = own if is_free(own) else "total"
    while name in taken:
        name += "_key"
    return f"({name}: {domain_of(readings[0])})"


def _head(kind: Kind, name: str, above: list[str]) -> list[str]:
    """The first line above the header is the title, and the others are kept as comments."""
    has_title = bool(above) and not re.search(r"^#|[{}]", above[0])
    title = ' "{}"'.format(above[0].replace('"', '""')) if has_title else ""
    comments = [f"# {line.removeprefix('# ')}" for line in (above[1:] if has_title else above)]
    return [*comments, f"{kind} {name}{title}"]


def _row(texts: list[str] | tuple[str, ...]) -> str:
    return "  | " + " | ".join(text.replace("|", "\\|") for text in texts) + " |"


def _trace(found: Diagnostic, readings: list[Reading], guessed_bands: bool, report: Report) -> None:
    cell = _cell_at(found.span, readings)
    if cell is None:
        line = found.span.source.lines[found.line - 1]
        report.file_fault(f"in `{line}`: {found.message}", found.hint, found.code)
        return
    hint, names = found.hint, readings[0].column.header
    zeros = dict(filter(None, map(zero_for_highest, readings)))
    if cell in zeros:
        hint = f"If its 0 is the die's {zeros[cell]}, write `{zeros[cell]}`."
    elif found.code == "duplicate" and cell.column == names.column and cell is not names:
        hint += by_command(
            " For rows that a number looks up and that need no names, add `--as table`."
        )
    elif guessed_bands and cell.column == readings[1].column.header.column:
        how = by_command("add `--as choice`", "end its header with `: text`")
        hint += f" If the column is not for looking up a row, {how}."
    elif cell.column == names.column and cell is not names:
        how = by_command("add `--members HEADER`", "move their column to the left")
        hint += f" If the names are not in column {cell.letter}, {how}."
    elif found.code == "type" and ": text" not in hint:
        hint += " If the column is only for reading, end its header with `: text`."
    others = [(_cell_at(label.span, readings), label.text) for label in found.also]
    also = tuple(Label(other.span, text) for other, text in others if other)
    places = listing([other.address for other, _ in others if other] + [cell.address])
    message = f"{'cells' if also else 'cell'} {places}: {found.message}"
    report.problems.add(replace(found, span=cell.span, message=message, hint=hint, also=also))


def _cell_at(span: Span, readings: list[Reading]) -> Cell | None:
    """The sheet's cell for a place in the declaration, which ends with the table's rows."""
    lines = span.source.lines
    row = len(readings[0].texts) - (len(lines) - span.line)  # the line below the header is -1
    if row < -2:
        return None
    start = span.start - span.column + 1
    written = split_row(Span(span.source, start, start + len(lines[span.line - 1])))
    number = max(sum(cell.span.start <= span.start for cell in written) - 1, 0)
    column = readings[number].column
    return column.cells[row] if row >= 0 else column.header
