"""Reads a column of value cells, and finds the type that they share."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.basics.edits import Hint
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.constants import constant, require_within
from rules_dsl.check.expressions.conversion import (
    common_type,
    convert,
    require_one_value,
    require_type,
)
from rules_dsl.check.expressions.inputs import check_type
from rules_dsl.check.lints.readings.dice import check_dice_in_cell
from rules_dsl.check.lints.readings.tables import check_fraction
from rules_dsl.check.lints.surprises import warn_of_emphasis
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.scope import OwnRow, Scope
from rules_dsl.check.symbols.units import with_unit
from rules_dsl.check.tables.cells import as_text, infer, read
from rules_dsl.check.tables.headers import check_shared_header, check_untyped_dice
from rules_dsl.check.tables.pasted import ColumnKind, column_kind, respelled
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Const, Expr, locals_in
from rules_dsl.model.types import (
    BROKEN,
    NONE,
    PERCENT,
    TEXT,
    WHOLE,
    Named,
    Quantity,
    Type,
    Unit,
    describe,
    maybe,
    strip_optional,
)
from rules_dsl.model.writing import write_const, write_in
from rules_dsl.runtime import Dice, member_key
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.markup import words_of
from rules_dsl.syntax.pipes import parse_formula, unbolded

_MOST_ODD_CELLS = 10
_OWN_CELL = re.compile(r"\bit\.(\w+)")


class ColumnReader:
    """Reads cells when they are asked for, so that a formula can use a cell further down."""

    def __init__(
        self,
        context: Context,
        header: tree.Header,
        column: Sequence[tree.Cell],
        scope: Scope,
        own_row: Callable[[int], OwnRow] | None = None,
    ) -> None:
        self.context, self.header, self.cells, self.scope = context, header, column, scope
        self.own_row = own_row
        self.stated: Type | None = None
        self.domain: model.Domain | None = None
        self._read: dict[int, Expr | None] = {}
        self._reading: set[int] = set()
        self.unit: Unit | None = None
        try:
            if header.type and (sides := with_unit(header.type.base)):
                self.stated, self.domain = check_type(context, replace(header.type, base=sides[0]))
                self.unit = context.units.printed_in(sides[1], self.stated)
            elif header.type:
                self.stated, self.domain = check_type(context, header.type)
            elif header.name in context.members.of and not self._holds_literals():
                if not check_shared_header(context, header, column):
                    self.stated = context.members.value_type(header.name, header.span)
                    context.set_headers.append(header)
            elif header.name in context.declarations.nodes:
                context.declarations.kind_of(header.name)
        except Abandon:
            self._read = dict.fromkeys(range(len(column)))

    def _holds_literals(self) -> bool:
        """Whether the cells are numbers, and so no members even though the header names a set."""
        members = self.context.members.of[self.header.name]
        texts = [cells.plain(cell.text) for cell in self.cells if not cell.text.startswith("=")]
        return bool(texts) and all(
            (cells.must_be_literal(text) or not text) and member_key(text) not in members
            for text in texts
        )

    @cached_property
    def _kind(self) -> ColumnKind:
        kind = column_kind(self.context, self.cells)
        if kind == "text":
            check_untyped_dice(self.context, self.header, self.cells)
            warn_of_emphasis(self.context, self.header, self.cells)
            self._warn_of_bare_formula()
        if kind == "marked values":
            first = next(c for c in self.cells if not cells.is_empty(cells.plain(c.text)))
            meant = respelled(self.context, cells.plain(first.text))
            message = f"`{self.header.text}` is text, since each of its cells has markup"
            hint = f"For values, write `{meant}` here. For text, end the header with `: text`."
            self.context.report("misleading", first.span, message, hint)
        return kind

    def _warn_of_bare_formula(self) -> None:
        columns = self.own_row(0).columns if self.own_row else ()
        for cell in self.cells:
            if cell.text[:1] != "=" and any(n in columns for n in _OWN_CELL.findall(cell.text)):
                message = f"`{self.header.text}` is text, since this cell has no `=` in front"
                hint = Hint(f"For a formula, write `= {cell.text}`.", f"= {cell.text}")
                self.context.report("misleading", cell.span, message, hint)
                return

    def value(self, row: int) -> Expr:
        if row in self._reading:
            message = "this cell depends on itself"
            hint = "Nothing may depend on itself. Put a value in one of the cells."
            raise self.context.report("cycle", self.cells[row].span, message, hint)
        if row not in self._read:
            self._reading.add(row)
            cell, read = self.cells[row], partial(self._cell, self.cells[row], row)
            try:
                is_plain = self.context.memo is not None and not cell.formula
                like = is_plain and (cell, self.stated or self._kind)
                self._read[row] = self.context.once_for(like, read) if like else read()
            except Abandon:
                self._read[row] = None
            self._reading.remove(row)
        if (found := self._read[row]) is None:
            raise Abandon
        return found

    def in_column(self, row: int) -> Expr:
        """The value as its column has it, where a plain 0 may be an amount, and a word none."""
        value = self.value(row)
        if self.stated or not (value.type is TEXT or value == Const(0, WHOLE)):
            return value
        return self._plain_cells.get(row, value)

    @cached_property
    def _plain_cells(self) -> dict[int, Expr]:
        return self._values(n for n, cell in enumerate(self.cells) if not cell.formula)

    def _cell(self, cell: tree.Cell, row: int) -> Expr:
        context, stated = self.context, self.stated
        if cell.text.startswith("=") and not (stated and strip_optional(stated) is TEXT):
            formula = cell.formula or parse_formula(cell, context.problems)
            scope = replace(self.scope, row=self.own_row(row)) if self.own_row else self.scope
            expr = Checker(context, scope).check(formula, stated)
            if stated:
                expr = require_type(context, expr, maybe(stated), formula.span, "this cell")
            message = "a cell holds one value, not a whole row"
            require_one_value(context, expr.type, cell.span, message)
            if locals_in(expr):
                return expr
            const = constant(context, expr, formula.span)
            const = replace(const, text=write_const(const))
        elif stated:
            const = read(context, cell, stated)
        elif self._kind == "values":
            const = infer(context, cell)
            check_fraction(context, self.header, cell)
        else:
            const = as_text(cell)
        if not cell.text.startswith("="):
            check_dice_in_cell(context, cell, const)
        require_within(context, const, self.domain, cell.span)
        if self.unit and const.value is not None:
            return replace(const, text=write_in(const.value, self.unit))
        return const

    def finish(self) -> tuple[model.Column, list[Expr]]:
        """The column and its values. After a mistake its type is BROKEN."""
        if self.context.memo is None or any(cell.formula for cell in self.cells):
            return self._finish()
        return self.context.once_for((self.header.span, *self.cells), self._finish)

    def _finish(self) -> tuple[model.Column, list[Expr]]:
        values = self._values(range(len(self.cells)))
        type = self._shared_type(values)
        converted = (convert(v, type) if v.type != type else v for v in values.values())
        complete = [value for value in converted if value is not None]
        if len(complete) < len(self.cells):
            type, complete = BROKEN, [Const(None, BROKEN)] * len(self.cells)
        header = self.header
        return model.Column(header.name, header.text, type, self.domain, header.hidden), complete

    def _values(self, rows: Iterable[int]) -> dict[int, Expr]:
        values: dict[int, Expr] = {}
        for row in rows:
            with suppress(Abandon):
                values[row] = self.value(row)
        if self.stated is None:
            self._read_none_words(values)
            self._read_bare_zeros(values)
        return values

    @staticmethod
    def _read_none_words(values: dict[int, Expr]) -> None:
        """Reads the word None as none, unless the column has other text."""
        texts = {row: value for row, value in values.items() if value.type is TEXT}
        if all(isinstance(v, Const) and v.value.lower() == "none" for v in texts.values()):
            values.update(dict.fromkeys(texts, Const(None, NONE)))

    @staticmethod
    def _read_bare_zeros(values: dict[int, Expr]) -> None:
        """Gives a plain 0 the type of the amounts or percents beside it."""
        kinds = (strip_optional(value.type) for value in values.values())
        unit = next((kind for kind in kinds if kind is PERCENT or isinstance(kind, Quantity)), None)
        for row, value in values.items():
            if unit and isinstance(value, Const) and value.type is WHOLE and value.value == 0:
                values[row] = replace(value, type=unit)

    def _shared_type(self, values: dict[int, Expr]) -> Type:
        counts = Counter(value.type for value in values.values())
        kinds = [type for type in counts if type is not NONE]

        def support(kind: Type) -> tuple[int, bool]:
            fitting = sum(counts[other] for other in kinds if common_type(kind, other))
            return fitting, kind is not TEXT

        shared = self.stated or max(kinds, key=support, default=NONE)
        odd: list[Type] = []
        for type in counts:
            wider = common_type(shared, type)
            shared, odd = (wider, odd) if wider else (shared, [*odd, type])
        for row in [row for row, value in values.items() if value.type in odd][:_MOST_ODD_CELLS]:
            self._report_odd(self.cells[row], values[row].type, strip_optional(shared))
        return shared

    def _report_odd(self, cell: tree.Cell, found: Type, shared: Type) -> None:
        header = self.header.text or self.header.name
        rest = f"the rest of `{header}` holds {describe(shared)}"
        message = f"`{cell.text}` is {describe(found)}, but {rest}"
        hint = "Write it as the other cells are written."
        if found is TEXT and isinstance(cells.literal(cells.plain(cell.text)), Dice):
            hint = f"Dice like these need their type in the header: `{header}: dice`."
        elif TEXT in (found, shared):
            hint = (
                f"Change this cell, or make the whole column text with the header `{header}: text`."
            )
        self.context.report("type", cell.span, message, hint)


def distinct_headers(context: Context, headers: Sequence[tree.Header]) -> None:
    seen: dict[str, tree.Header] = {}
    for header in headers:
        if (first := seen.setdefault(header.name, header)) is not header:
            message = f"two columns are both named `{header.name}`"
            hint = "Reword one of the headers."
            raise context.problems.duplicate(message, header.span, first.span, hint)


def require_shown(context: Context, keys: Iterable[tree.Header]) -> None:
    for header in (header for header in keys if header.hidden):
        message = f"`{header.text}` tells the rows apart, so it cannot be hidden"
        hint = "Remove `hidden` here. To hide the whole table, put it in front of its first line."
        context.report("cell", header.span, message, hint)


def printed_key(cell: tree.Cell, type: Type) -> model.PrintedCell:
    """A name or a text prints as typed, and a number without its markup."""
    is_words = strip_optional(type) is TEXT or isinstance(strip_optional(type), Named)
    text = unbolded(cell.text)
    return model.PrintedCell(text if is_words else words_of(text))


def printed_cell(cell: tree.Cell, value: Expr) -> model.PrintedCell:
    """A cell for the sheets."""
    if not isinstance(value, Const):
        return model.PrintedCell(cell.text, value)
    if value.value is None:
        text = "–" if cell.text.startswith("=") or not cell.text else unbolded(cell.text)
    else:
        text = value.value if value.type is TEXT else value.text or unbolded(cell.text)
    return model.PrintedCell(text, is_computed=cell.text.startswith("="))
