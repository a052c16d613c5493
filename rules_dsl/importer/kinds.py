"""Chooses, for each table, the declaration that its reader would expect."""

import re
from dataclasses import replace
from itertools import groupby

from rules_dsl.importer import dice_columns, handouts, layouts, lookups, rows, sets, weights
from rules_dsl.importer.draft import Draft, DraftColumn
from rules_dsl.importer.findings import Findings, brief, how_to
from rules_dsl.importer.request import Kind, Options
from rules_dsl.importer.rolls import rolled_column
from rules_dsl.importer.spans import with_spans_read
from rules_dsl.importer.values import SPLITS_OF_A_RESULT, Context, read_column, read_columns
from rules_dsl.syntax.grids import shapes
from rules_dsl.syntax.grids.dice import is_rolled, joined_roll, roll_in
from rules_dsl.syntax.grids.grid import Grid
from rules_dsl.syntax.grids.keys import all_keys
from rules_dsl.syntax.grids.spellings import kinds_in
from rules_dsl.syntax.pipes import column_name

_DICE_IN_TEXT = re.compile(r"(?<!\w)\d*d\d+(?!\w)")


def drafts_of(grids: list[Grid], options: Options, context: Context) -> list[Draft]:
    """The declarations for the tables under one heading."""
    findings, drafts = context.findings, []
    may_roll = options.kind in (None, "random") and options.members is None
    grids = [grid if may_roll else replace(grid, dice="") for grid in grids]
    grids = [with_spans_read(grid, findings) for grid in grids]
    for stays, run in groupby(grids, lambda grid: _keeps_its_layout(grid, options)):
        if stays:
            drafts += [_unchanged(grid, options, context) for grid in run]
            continue
        tables = [table for grid in run for table in layouts.upright_tables(grid, findings)]
        for table in layouts.with_pieces_joined(tables, findings, needs_die=True):  # across pages
            table = rows.with_dittos_written_out(table, findings)
            for part in rows.with_groups_read(table, findings):
                each = dice_columns.one_table_for_each_roll(part, findings) if may_roll else [part]
                drafts += [_draft(piece, options, context) for piece in each]
    for draft in drafts:
        if options.kind not in (None, draft.kind):
            message = f"This table cannot be read as `{options.kind}`, so it is `{draft.kind}`."
            findings.note(draft.grid.corner, message)
    return drafts


def _keeps_its_layout(grid: Grid, options: Options) -> bool:
    return options.kind == "handout" or bool(grid.dice) or handouts.is_form(grid)


def _unchanged(grid: Grid, options: Options, context: Context) -> Draft:
    if grid.dice:
        return _stated_roll(grid, context)
    if options.kind:
        return handouts.handout(grid)
    return _handout(grid, "it is a form", context.findings)


def _stated_roll(grid: Grid, context: Context) -> Draft:
    keys = [cell.text for cell in grid.column(0)]
    columns = read_columns(grid, 1, context, splits=())
    totals = DraftColumn(grid.corner, grid.dice, grid.column(0), keys, "keys")
    return Draft("random", grid, [totals, *columns], [grid.name, *lookups.names_for(grid, columns)])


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
        if is_rolled(rolled.corner, rolled.column(0)) and rolled.width > 1:
            return _random(rows.with_strays_as_notes(rolled, findings), context)
    if kind == "random":
        weighted = weights.under_one_die(grid, findings)
        return _stated_roll(weighted, context) if weighted else _random_without_die(grid, context)
    if kind is None:
        weights.note_weights(grid, findings)
    if not has_members:
        grid = _with_keys_first(grid, kind, findings)
    if kind in (None, "record") and (card := shapes.stat_card(grid)):
        name = brief(card.body[0][0].text)
        findings.note(grid.corner, f"This is a stat card: a `record` with the one preset {name}.")
        return sets.named_rows(card, "record", context)
    if grid.width == 1 and kind != "table" and (kind or _lists_names(grid)):
        return sets.named_rows(grid, kind if kind in ("ladder", "record") else "choice", context)
    if reason := handouts.why_no_lookup(grid):
        return _handout(grid, reason, findings)
    if kind in (None, "table") and not has_members:
        grid = rows.with_strays_as_notes(grid, findings)
    repeated = rows.with_blank_keys_repeated(grid, findings)
    if kind in (None, "table") and not has_members:
        for drafter in (lookups.table_of_several_keys, lookups.grid_table, lookups.number_table):
            if draft := drafter(repeated, context):
                return draft
    named = sets.with_names_first(repeated, findings, may_have_slips=repeated is grid)
    if named is None:
        return _handout(grid, "no column tells its rows apart", findings)
    may_be_bands = kind in (None, "bands") and named.width > 1
    if may_be_bands and (draft := sets.bands(named, context, is_asked_for=kind == "bands")):
        return draft
    return sets.named_rows(named, kind if kind in ("ladder", "record") else "choice", context)


def _lists_names(grid: Grid) -> bool:
    """Whether a single column is a spreadsheet's list of the members of a choice."""
    column = grid.column(0)
    return bool(grid.corner.address) and sets.are_distinct(column) and not all_keys(column)


def _with_keys_first(grid: Grid, kind: Kind | None, findings: Findings) -> Grid:
    """Moves to the front the column of numbers for a `table`, and otherwise that of names."""
    numbers = range(grid.width)
    if kind == "table":
        is_keyed = all_keys(grid.column(0)) or not sets.are_distinct(grid.column(0))
        keyed = (n for n in numbers if not is_keyed and all_keys(grid.column(n)))
        return grid.with_first(next(keyed, 0))
    if kind == "bands" and grid.width > 1 and all_keys(grid.column(0)):
        worded = (n for n in numbers if "words" in kinds_in(grid.column(n)))
        return grid.with_first(next(worded, 1))
    return grid if kind else sets.with_names_before_data(grid, findings)


def _handout(grid: Grid, reason: str, findings: Findings) -> Draft:
    how = how_to("as", "random")
    other = f" For equally likely rows, {how}." if grid.width == 1 and grid.body else ""
    findings.note(grid.corner, f"This is a `handout`, only printed: {reason}.{other}")
    return handouts.handout(grid)


def _random(grid: Grid, context: Context) -> Draft:
    grid = replace(dice_columns.with_one_roll(grid, context.findings), is_sideways=False)
    roll = joined_roll(grid.corner.text) or roll_in(grid.corner.text)
    assert roll
    totals, inputs = rolled_column(grid, roll, context.findings)
    if roll.other_words:  # the header of a random table holds only its dice
        grid = replace(grid, notes=(f"{grid.corner.text}.", *grid.notes))
    return replace(_with_results(grid, [totals], context), inputs=inputs)


def _random_without_die(grid: Grid, context: Context) -> Draft:
    grid = replace(grid, is_sideways=False)
    if grid.width == 1 or not all_keys(grid.column(0)):
        return _with_results(grid, [], context)
    totals, _ = lookups.key_column(grid.corner, grid.column(0), context.findings)
    return _with_results(grid, [totals], context)


def _with_results(grid: Grid, totals: list[DraftColumn], context: Context) -> Draft:
    start = len(totals)
    columns = read_column(grid.header[start], grid.column(start), context, SPLITS_OF_A_RESULT)
    columns += read_columns(grid, start + 1, context)
    texts = (cell for column in columns if column.holds == "text" for cell in column.cells)
    for cell in texts:
        if found := _DICE_IN_TEXT.search(cell.text):
            how = f"To have them rolled, write `{{{found[0]}}}`."
            context.findings.note(cell, f"Dice in a result stay text. {how}")
            break
    return Draft("random", grid, [*totals, *columns], lookups.names_for(grid, columns))
