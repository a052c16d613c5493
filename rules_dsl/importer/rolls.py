"""Reads the column of totals of a random table."""

import re
from itertools import pairwise
from math import inf

from rules_dsl.importer.domains import without_thresholds
from rules_dsl.importer.draft import DraftColumn, Input
from rules_dsl.importer.findings import Findings, brief
from rules_dsl.importer.names import OUTPUTS_OF_RANDOM
from rules_dsl.syntax.grids import spellings
from rules_dsl.syntax.grids.dice import Roll, read_totals
from rules_dsl.syntax.grids.grid import Grid, GridCell, Row
from rules_dsl.syntax.grids.keys import Interval, Key, intervals_of, key_of
from rules_dsl.syntax.pipes import column_name
from rules_dsl.syntax.printed import OTHER_DIE


def rolled_column(grid: Grid, roll: Roll, findings: Findings) -> tuple[DraftColumn, list[Input]]:
    """The column of totals, headed by its dice, and any input that a modifier needs."""
    column = grid.column(0)
    read = read_totals(column)
    if OTHER_DIE.fullmatch(grid.corner.text):
        findings.note(grid.corner, f"`{grid.corner.text}` is read as `{roll.dice}`.")
    for row, key in zip(grid.body, read, strict=True):
        if key is None and row[0].is_empty:
            result = next((cell.text for cell in row[1:] if cell.text), "this row")
            hint = "Give it a total. If it goes on from the row above, join the two."
            findings.mistakes.report("gap", row[0].span, f"no roll gives {brief(result)}", hint)
    _note_run_in_rows(grid, read, findings)
    keyed = [cell for cell, key in zip(column, read, strict=True) if key]
    keys = without_thresholds(list(filter(None, read)), keyed, findings)
    inputs: list[Input] = []
    if intervals_of(keys):
        roll, keys = _with_zero_read(roll, keys, keyed, findings)
        roll = _with_digits_read(roll, keys, grid.corner, findings)
        roll, inputs = _with_modifier(roll, keys, grid, findings)
    texts = dict(zip(keyed, (key.text for key in keys), strict=True))
    written = [texts.get(cell, cell.text) for cell in column]
    return DraftColumn(grid.corner, roll.dice, column, written, "keys"), inputs


def _note_run_in_rows(grid: Grid, keys: list[Key | None], findings: Findings) -> None:
    """Notes a missing row that seems to have run into the one above, as happens in copied text."""
    for row, (key, below) in zip(grid.body, pairwise(keys), strict=False):
        if key and below and key.intervals and below.intervals:
            missing = key.intervals[-1].high + 1
            pattern = rf" 0?{missing}(?:[-–]\d+)?(?= [A-Z])"
            if below.intervals[0].low > missing and (found := re.search(pattern, row[-1].text)):
                findings.note(row[-1], f"The row for `{found[0].strip()}` seems to be in this one.")


def _with_zero_read(
    roll: Roll, keys: list[Key], column: Row, findings: Findings
) -> tuple[Roll, list[Key]]:
    """Reads 0 on a d10 or a d100 as the highest face if it comes last, and else as the lowest."""
    if roll.modifier is not None or not re.fullmatch("1?d10+", roll.dice):
        return roll, keys
    parts, last = intervals_of(keys), keys[-1]
    if max(high for _, high in parts) >= roll.high:
        return roll, keys
    if keys[1:] and last.intervals and last.intervals[-1].high == 0:
        *before, (low, _) = last.intervals
        highest = key_of(*before, Interval(low or roll.high, roll.high))
        findings.note(column[-1], f"The 0 in the last row is the die's {roll.high}.")
        is_understood = last.text == "0" or (last.text, roll.high) == ("00", 100)
        text = last.text if is_understood and roll.high <= 100 else highest.text
        return roll, [*keys[:-1], highest._replace(text=text)]
    if parts[0].low == 0 and parts[-1].high == roll.high - 1:
        counted = Roll(f"{roll.dice} - 1", 0, roll.high - 1, None, roll.other_words)
        message = f"The rows run from 0 to {counted.high}, as `{counted.dice}` does."
        findings.note(column[0], message)
        return counted, keys
    return roll, keys


def _with_digits_read(roll: Roll, keys: list[Key], header: GridCell, findings: Findings) -> Roll:
    """`d88`, `d46` and `d666` are read digit by digit, if their rows start at 11 or 111."""
    found = re.fullmatch("1?d([2-9]{2,3})", roll.dice)
    if not found or roll.dice == "d66" or intervals_of(keys)[0].low != int("1" * len(found[1])):
        return roll
    scales = (" × 100", " × 10", "")[-len(found[1]) :]
    dice = " + ".join(f"d{sides}{scale}" for sides, scale in zip(found[1], scales, strict=True))
    findings.note(header, f"`{roll.dice}` is read digit by digit, as `{dice}`.")
    return roll._replace(dice=dice, low=int("1" * len(found[1])))


def _with_modifier(
    roll: Roll, keys: list[Key], grid: Grid, findings: Findings
) -> tuple[Roll, list[Input]]:
    """Makes an input of a modifier that the header states, or that rows out of range imply."""
    parts = intervals_of(keys)
    first, last = parts[0], max(parts, key=lambda part: part.high)
    goes_below = first.low < 0 and first.high < roll.low
    is_implied = goes_below or (last.high == inf and last.low > roll.high)
    if roll.subtracts and (first.low, last.high) == (roll.low, roll.high):
        return roll, []  # in `d6 - Weather`, the dash only separates the dice from a title
    if roll.modifier is None and not is_implied:
        for cell, key in zip(grid.column(0), read_totals(grid.column(0)), strict=True):
            if key and any(low <= roll.high < high < inf for low, high in key.intervals):
                findings.note(cell, f"`{roll.dice}` stops at {roll.high}. Is it the right die?")
        if roll.high < last.low <= last.high < inf and roll.dice != "d66":
            advice = f"head the column `{roll.dice} + modifier`, and import again"
            findings.note(grid.corner, f"If something is added to the roll, {advice}.")
        return roll, []
    if roll.high == inf or roll.dice == "d66":
        return roll, []
    name = column_name(roll.modifier or "")
    if not spellings.is_name(name) or name in OUTPUTS_OF_RANDOM:
        name = "modifier"
    while name in (column_name(cell.text) for cell in grid.header[1:]):
        name += "_added"
    least = first.low - roll.low if first.low > -inf else min(first.high - roll.high, 0)
    most = last.high - roll.high
    if least > most:  # no modifier keeps these dice on the table, which the prover will say
        least = most = 0
    if roll.subtracts:
        least, most = -most if most < inf else min(0, -least), inf if first.low == -inf else -least
    type = f"{least}+" if most == inf else f"{least}..{most}"
    if (first.low, last.high) == (-inf, inf):
        type = "whole"
    dice = f"{roll.dice} {'-' if roll.subtracts else '+'} {name}"
    findings.note(grid.corner, f"The roll is `{dice}`, with the input `{name}: {type}`.")
    return roll._replace(dice=dice), [Input(name, f"{type} = 0" if least <= 0 <= most else type)]
