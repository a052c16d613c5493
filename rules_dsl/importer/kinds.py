"""Chooses, for each table, the declaration that its reader would expect."""

import re
from dataclasses import replace

from rules_dsl.basics.advice import by_command
from rules_dsl.importer import dice_columns, handouts, layouts, lookups, rolls, rows, sets
from rules_dsl.importer.draft import Draft
from rules_dsl.importer.grid import Findings, Grid, brief
from rules_dsl.importer.keys import all_keys
from rules_dsl.importer.request import Options
from rules_dsl.importer.rollers import roller_table
from rules_dsl.importer.values import (
    SPLITS_OF_A_RESULT,
    Context,
    read_column,
    read_columns,
)
from rules_dsl.syntax.pipes import column_name

_DICE_IN_TEXT = re.compile(r"(?<!\w)\d*d\d+(?!\w)")


def drafts_of(grids: list[Grid], options: Options, context: Context) -> list[Draft]:
    """The declarations for the tables under one heading."""
    drafts: list[Draft] = []
    waiting: list[Grid] = []
    for grid in grids:
        may_roll = options.kind in (None, "random") and options.members is None
        if may_roll and (draft := roller_table(grid, context)):
            drafts += [*_drafts_of_book(waiting, options, context), draft]
            waiting = []
        else:
            waiting.append(grid)
    return drafts + _drafts_of_book(waiting, options, context)


def _drafts_of_book(grids: list[Grid], options: Options, context: Context) -> list[Draft]:
    findings = context.findings
    tables: list[tuple[Grid, bool]] = []
    for grid in grids:
        if options.kind == "handout" or handouts.is_form(grid):
            if not options.kind:
                findings.note(grid.corner, "This is a `handout`, only printed: it is a form.")
            tables.append((grid, True))
            continue
        for number, table in enumerate(layouts.upright_tables(grid, findings)):
            goes_on = number == 0 and tables and rolls.is_rolled(table.corner, table.column(0))
            if goes_on and layouts.continues(tables[-1][0], table):  # as after a page break
                tables[-1] = layouts.joined(tables[-1][0], table, findings), False
            else:
                tables.append((table, False))
    drafts = []
    for table, is_handout in tables:
        if is_handout:
            drafts.append(handouts.handout(table))
            continue
        table = rows.with_dittos_written_out(table, findings)
        for part in rows.with_groups_read(table, findings):
            may_roll = options.kind in (None, "random") and options.members is None
            pieces = dice_columns.one_table_for_each_roll(part, findings) if may_roll else [part]
            drafts += [_draft(piece, options, context) for piece in pieces]
    for draft in drafts:
        if options.kind not in (None, draft.kind):
            message = f"This table cannot be read as `{options.kind}`, so it is `{draft.kind}`."
            findings.note(draft.grid.corner, message)
    return drafts


def _draft(grid: Grid, options: Options, context: Context) -> Draft:
    kind, findings = options.kind, context.findings
    titles = [column_name(cell.text) for cell in grid.header]
    has_members = options.members is not None and column_name(options.members) in titles
    if has_members:
        grid = grid.with_first(titles.index(column_name(options.members or "")))
    if not grid.body:
        return _handout(grid, "it has no rows", findings)
    if kind in (None, "random") and not has_members:
        rolled = dice_columns.under_its_die(grid, findings)
        if rolls.is_rolled(rolled.corner, rolled.column(0)) and rolled.width > 1:
            return _random(rows.with_strays_as_notes(rolled, findings), context)
    if kind == "random":
        return _random_without_die(grid, context)
    if kind in (None, "record") and (card := sets.stat_card(grid)):
        name = brief(card.body[0][0].text)
        findings.note(grid.corner, f"This is a stat card: a `record` with the one preset {name}.")
        return sets.named_rows(card, "record", context)
    if (reason := handouts.why_no_lookup(grid)) and not (
        kind and grid.width == 1 and kind != "table"
    ):
        return _handout(grid, reason, findings)
    if kind in (None, "table") and not has_members:
        grid = rows.with_strays_as_notes(grid, findings)
    repeated = rows.with_blank_keys_repeated(grid, findings)
    if kind in (None, "table") and not has_members:
        for reading in (lookups.table_of_several_keys, lookups.grid_table, lookups.number_table):
            if draft := reading(repeated, context):
                return draft
    named = sets.with_names_first(repeated, findings, may_have_slips=repeated is grid)
    if named is None:
        return _handout(grid, "no column tells its rows apart", findings)
    may_be_bands = kind in (None, "bands") and named.width > 1
    if may_be_bands and (draft := sets.bands(named, context, is_asked_for=kind == "bands")):
        return draft
    return sets.named_rows(named, kind if kind in ("ladder", "record") else "choice", context)


def _handout(grid: Grid, reason: str, findings: Findings) -> Draft:
    how = by_command("add `--as random`", "number them under a die, such as `d6`")
    other = f" For equally likely rows, {how}." if grid.width == 1 and grid.body else ""
    findings.note(grid.corner, f"This is a `handout`, only printed: {reason}.{other}")
    return handouts.handout(grid)


def _random(grid: Grid, context: Context) -> Draft:
    grid = replace(dice_columns.with_one_roll(grid, context.findings), is_sideways=False)
    roll = rolls.joined_roll(grid.corner.text) or rolls.roll_in(grid.corner.text)
    assert roll
    totals, inputs = rolls.rolled_column(grid, roll, context.findings)
    if roll.other_words:  # the header of a random table holds only its dice
        grid = replace(grid, notes=(f"{grid.corner.text}.", *grid.notes))
    draft = _results(grid, 1, context)
    return replace(draft, columns=[totals, *draft.columns], inputs=inputs)


def _random_without_die(grid: Grid, context: Context) -> Draft:
    grid = replace(grid, is_sideways=False)
    if grid.width == 1 or not all_keys(grid.column(0)):
        return _results(grid, 0, context)
    totals, _ = lookups.key_column(grid.corner, grid.column(0), context.findings)
    draft = _results(grid, 1, context)
    return replace(draft, columns=[totals, *draft.columns])


def _results(grid: Grid, start: int, context: Context) -> Draft:
    columns = read_column(grid.header[start], grid.column(start), context, SPLITS_OF_A_RESULT)
    columns += read_columns(grid, start + 1, context)
    texts = (cell for column in columns if column.holds == "text" for cell in column.cells)
    for cell in texts:
        if found := _DICE_IN_TEXT.search(cell.text):
            context.findings.note(
                cell, f"Dice in a result stay text. To have them rolled, write `{{{found[0]}}}`."
            )
            break
    return Draft("random", grid, columns, lookups.names_for(grid, columns))
