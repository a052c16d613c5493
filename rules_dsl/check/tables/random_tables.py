"""Checks a `random` table: its dice, that its rows cover their totals, and its columns."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from rules_dsl.basics.diagnostics import Abandon, Problems, did_you_mean
from rules_dsl.basics.edits import Hint, change
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.constants import constant
from rules_dsl.check.expressions.inputs import check_inputs, warn_of_unused
from rules_dsl.check.lints.readings import as_text
from rules_dsl.check.lints.readings.tables import check_misplaced_keys
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.scope import Binding, Scope
from rules_dsl.check.tables.braces import as_dice, has_keys, read_column, with_table_dice
from rules_dsl.check.tables.cells import read_key
from rules_dsl.check.tables.columns import (
    ColumnReader,
    distinct_headers,
    printed_cell,
    printed_key,
    require_shown,
)
from rules_dsl.check.tables.lookups import check_keys, is_otherwise, lookup_of, row_type
from rules_dsl.check.tables.own_row import OwnRows
from rules_dsl.check.tables.totals import totals_of
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Const, Expr, Local, locals_in
from rules_dsl.model.functions import BUILTINS
from rules_dsl.model.ruleset import BRACES_ROLL, TOTAL
from rules_dsl.model.steps import Roll
from rules_dsl.model.types import (
    BRACES,
    BROKEN,
    CODE,
    DICE,
    ROLLED_TEXT,
    WHOLE,
    Answer,
    Maybe,
    Type,
    describe,
    strip_optional,
)
from rules_dsl.runtime import Code, Dice, DiceTerm
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.grammar import parse_part
from rules_dsl.syntax.printed import dice_in_header, names_dice, without_marks

_DICE_IN_WORDS = re.compile(r"\b[0-9]*[dD][0-9]+(?:[+-][0-9]+)?\b")


def check_random(
    context: Context, node: tree.RandomTable, head: model.Heading
) -> model.RandomTable:
    inputs, scope = check_inputs(context, node.inputs)
    if any(given.type is BROKEN for given in inputs):
        raise Abandon
    table, first = node.table, node.table.headers[0]
    is_keyed = has_keys(table)
    headers = table.headers[1:] if is_keyed else table.headers
    _check_names(context, node, headers)
    numbers = [tree.Cell(row[0].span, str(n)) for n, row in enumerate(table.rows, 1)]
    typed = [row[0] for row in table.rows] if is_keyed else numbers
    stated = _stated_dice(Checker(context, scope), first, is_keyed) if table.headers[1:] else None
    if stated and not is_keyed:
        hint = "Put a total or a range in each row of the first column, such as `1` or `2–5`."
        raise context.report("cell", first.span, "these dice have no totals below them", hint)
    if not stated:
        check_misplaced_keys(context, node, is_keyed)
    dice = stated or Const(Dice((DiceTerm(1, _highest_key(context, typed)),)), DICE)
    key = model.Input(TOTAL, WHOLE, totals_of(context, dice, inputs, first.span))
    key_cells = [[cell] for cell in (*typed[:-1], _last_key(typed[-1], dice))]
    keys, has_otherwise = check_keys(context, node, [key], key_cells)
    scope.names[TOTAL] = Binding(Local(TOTAL, WHOLE), first.span)
    context.scope_map.enter_line(first.span, scope)
    body = [row[1:] if is_keyed else row for row in table.rows]
    require_shown(context, [first] * is_keyed)
    own_rows = OwnRows(context, node)
    readings = [
        _column(context, inputs, header, [row[n] for row in body], scope, own_rows)
        for n, header in enumerate(headers)
    ]
    columns, values = zip(*(finish() for finish in readings), strict=True)
    warn_of_unused(context, node, scope.read)
    answers = list(zip(*values, strict=True))
    found = list(map(model.Row, (cell.span for cell in typed), keys, answers))
    printed = model.Printed(
        (first.text if is_keyed else f"d{len(typed)}", *(header.text for header in headers)),
        (WHOLE, *(column.type for column in columns)),
        (0,),
        tuple(
            (printed_key(total, WHOLE), *map(printed_cell, row, answer))
            for total, row, answer in zip(typed, body, answers, strict=True)
        ),
        is_sideways=node.sideways,
    )
    own, lookup = replace(head, name=f"{head.name} row"), lookup_of([key], found, has_otherwise)
    rows = model.Table(own, (key, *inputs), columns, row_type(own.name, columns), lookup, printed)
    return _as_rule(head, inputs, Roll(first.span, TOTAL, TOTAL, dice, False), rows)


def _as_rule(
    head: model.Heading, inputs: tuple[model.Input, ...], roll: Roll, rows: model.Table
) -> model.RandomTable:
    fields: dict[str, Type] = {TOTAL: WHOLE}
    rolls: dict[str, Type] = {TOTAL: WHOLE}
    for column in rows.columns:
        fields[column.name] = column.type
        if strip_optional(column.type) is BRACES:
            fields[column.name] = ROLLED_TEXT if column.type is BRACES else Maybe(ROLLED_TEXT)
            rolls[BRACES_ROLL] = WHOLE
    answer, repeated = Answer(head.name, fields), frozenset(rolls) - {TOTAL}
    return model.RandomTable(
        head, inputs, (roll,), answer, rolls, fields, repeated, frozenset(), roll.dice, rows
    )


def _check_names(context: Context, node: tree.RandomTable, headers: Sequence[tree.Header]) -> None:
    distinct_headers(context, headers)
    inputs = {given.name.text: given.name.span for given in node.inputs}
    for name, at in [*((header.name, header.span) for header in headers), *inputs.items()]:
        if name in (TOTAL, BRACES_ROLL):
            message = f"`{name}` is the name of a roll in every random table"
            raise context.report("duplicate", at, message, "Call this something else.")
    for header in headers:
        if header.name in inputs:
            message = f"`{header.name}` is both an input and a column"
            hint = "Rename one."
            raise context.problems.duplicate(message, header.span, inputs[header.name], hint)


def _stated_dice(checker: Checker, header: tree.Header, is_keyed: bool) -> Expr | None:
    """The dice in the first header, or None if it names none."""
    start, node = max(header.span.text.find(header.text), 0), None
    with suppress(Abandon):
        at = header.span.part(start, start + len(header.text))
        node = parse_part("expression", at, Problems())
    if isinstance(written := cells.literal(cells.plain(header.text)), Dice):
        node = tree.Atom(header.span, written)  # as a cell spells dice, such as `2d6 x 10`
    elif node is None or header.text.endswith("+") or not _holds_dice(checker, node):
        node = _dice_among_words(checker, header) if is_keyed else None
    if node is None:
        return None
    _check_that_inputs_exist(checker, node)
    dice = as_dice(checker, checker.present(with_table_dice(node)), node)
    if dice.type is not DICE:
        message = f"`{header.text}` is {describe(dice.type)}, and not dice"
        raise checker.report("type", header.span, message, "Write dice such as `2d6` or `d100`.")
    return dice if locals_in(dice) else constant(checker.context, dice, header.span)


def _check_that_inputs_exist(checker: Checker, node: tree.Expr) -> None:
    name = node.text if isinstance(node, tree.Name) else ""
    if name and name not in checker.scope.names and not checker.context.declarations.kind_of(name):
        hint = f"Make it an input, as in `random …({name}: -2..2)`, or declare it as a `value`."
        hint = did_you_mean(name, checker.scope.names, hint)
        raise checker.report("unknown-name", node.span, f"nothing is named `{name}` here", hint)
    for operand in node.operands if isinstance(node, tree.Operation) else ():
        _check_that_inputs_exist(checker, operand)


def _dice_among_words(checker: Checker, header: tree.Header) -> tree.Expr | None:
    """The dice in a header such as `Roll (2d6)`. Unclear ones are an error, not a plain die."""
    words = without_marks(header.text)
    named = dice_in_header(words)
    names_no_die = re.search(r"\b\d[dD]\b(?!%)", words)
    if named and not names_no_die and named.modifier is None:
        dice = cells.literal(named.dice)
        if isinstance(dice, Dice) and not re.search(r"[\d+*/]| -", named.other_words):
            return tree.Atom(header.span, dice)
    if named or names_dice(words) or names_no_die:
        hint = "Write only the dice, as in `2d6`. To add to them, name an input: `2d6 + bonus`."
        message = f"it is unclear which dice `{header.text}` rolls"
        raise checker.report("dice", header.span, message, hint)
    return None


def _holds_dice(checker: Checker, node: tree.Expr) -> bool:
    if isinstance(node, tree.Name):
        kind_of = checker.context.declarations.kind_of
        is_known = node.text in checker.scope.names or kind_of(node.text) == "value"
        return is_known and checker.check(node).type in (DICE, CODE)
    if isinstance(node, tree.Atom):
        return isinstance(node.value, Dice | Code)
    if isinstance(node, tree.Call):  # `result (d6)` can be parsed, but calls nothing
        return node.name.text in BUILTINS or node.name.text in checker.context.declarations.nodes
    parts = tree.children(node)
    return isinstance(node, tree.Dot) or any(_holds_dice(checker, part) for part in parts)


def _highest_key(context: Context, column: Sequence[tree.Cell]) -> int:
    key, highest = None, 1
    for cell in column:
        key = None if is_otherwise([cell]) else read_key(context, cell, WHOLE, key)
        if not key or not key.ranges or any(part.high is None for part in key.ranges):
            message = f"`{cell.text}` has no upper end, so it is unclear which die is rolled"
            hint = "Put the dice in the first header, as in `d20` or `2d6`."
            raise context.report("cell", cell.span, message, hint)
        highest = max(highest, *(part.high or 0 for part in key.ranges))
    return highest


def _last_key(cell: tree.Cell, dice: Expr) -> tree.Cell:
    """The last key, with `0` as 10 for a d10, and `0` or `00` as 100 for a d100."""
    for sides, zeros in ((10, "0"), (100, "00?")):
        if dice == Const(Dice((DiceTerm(1, sides),)), DICE):
            text = re.sub(rf"(?<!\d){zeros}$", str(sides), without_marks(cell.text))
            return tree.Cell(cell.span, text)
    return cell


def _column(
    context: Context,
    inputs: Sequence[model.Input],
    header: tree.Header,
    column: Sequence[tree.Cell],
    scope: Scope,
    own_rows: OwnRows,
) -> Callable[[], tuple[model.Column, list[Expr]]]:
    """The function that reads the column, once `own_rows` has them all."""
    for cell in column if header.type is None else ():
        dice = _DICE_IN_WORDS.match(cell.text)
        if dice and re.match(r" +[^\W\d]{2}", cell.text[dice.end() :]):
            message = f"`{cell.text}` is text, so its dice are not rolled"
            hint = (
                f"To roll the dice, write `{{{dice[0]}}}{cell.text[dice.end() :]}`. "
                "To print them as they are, end the header with `: text`."
            )
            rolled = change(cell.span.part(*dice.span()), f"{{{dice[0]}}}")
            context.report("misleading", cell.span, message, Hint(hint, rolled, as_text(header)))
            break
    is_formula = header.type is None or "text" not in header.type.span.text
    if any("{" in cell.text and not (is_formula and cell.formula) for cell in column):
        own_rows.columns[header.name] = partial(_rolled_anew, context, column)
        return partial(read_column, Checker(context, scope), inputs, header, column, own_rows)
    reader = ColumnReader(context, header, column, scope, own_rows)
    own_rows.columns[header.name] = reader.in_column
    return reader.finish


def _rolled_anew(context: Context, column: Sequence[tree.Cell], row: int) -> Expr:
    message = "`it` cannot read this cell, since its column has braces"
    raise context.report("type", column[row].span, message, "Read a column without braces.")
