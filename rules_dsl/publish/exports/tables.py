"""Partially evaluates each random table for fixed inputs, which leaves only dice and draws."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any, NamedTuple

from rules_dsl.basics.diagnostics import listing
from rules_dsl.basics.limits import EXPORTED_CASES, EXPORTED_VARIANTS
from rules_dsl.model.expressions import (
    Const,
    Expr,
    Op,
    Pick,
    children,
    known,
    operands_of,
    with_values,
)
from rules_dsl.model.ruleset import (
    TOTAL,
    Column,
    Heading,
    Input,
    Key,
    Lookup,
    NamedSet,
    Printed,
    PrintedCell,
    RandomTable,
    Row,
    Ruleset,
    Table,
)
from rules_dsl.model.types import (
    BRACES,
    DICE,
    FLAG,
    TEXT,
    WHOLE,
    Named,
    Type,
    class_in,
    strip_optional,
)
from rules_dsl.model.writing import title_of, write
from rules_dsl.prose import capitalised, phrase, term
from rules_dsl.runtime import Dice, DiceTerm, Range, Refused, in_any

# Gives the value of an expression that reads no local name, or raises Refused.
Evaluate = Callable[[Expr], Any]


class Variant(NamedTuple):
    """A random table with a value for each of its inputs, or a set with some of its members."""

    name: str
    values: tuple[Any, ...]


class Draw(NamedTuple):
    """A roll on another table for one of its columns. `times` is None for a plain `{table}`."""

    table: Variant
    column: int
    times: int | Dice | None = None


Part = str | Dice | Draw
Cells = tuple[tuple[Part, ...], ...]


class FixedTable(NamedTuple):
    """`key` is stable from one export to the next. `cells` takes a row and a total."""

    head: Heading
    source: Table
    key: str
    title: str
    dice: Dice
    cells: Callable[[int, int], Cells]

    @property
    def headers(self) -> list[str]:
        return [column.header for column in self.source.columns]


class Tables:
    """`fixed` holds every table that was asked for. Reading a row may ask for more."""

    def __init__(self, ruleset: Ruleset, evaluate: Evaluate) -> None:
        self.ruleset, self._evaluate = ruleset, evaluate
        self.notes: list[str] = []
        self.fixed: dict[Variant, FixedTable] = {}
        self._keys, self._variants_left = set[str](), EXPORTED_VARIANTS
        for table in ruleset.all(RandomTable):
            for values in self._cases(table):
                try:
                    self._fix(Variant(table.head.name, values))
                except Refused as refusal:
                    title = self._title(table, values)
                    self.notes.append(f"“{title}” is left out, as the rules refuse it: {refusal}")

    def _cases(self, table: RandomTable) -> list[tuple[Any, ...]]:
        choices = [self._choices(given) for given in table.inputs]
        title, count = title_of(table.head), prod(map(len, choices))
        if not table.inputs:
            return [()]
        names = listing([term(given.name, self.ruleset) for given in table.inputs])
        if 0 < count <= EXPORTED_CASES:
            self.notes.append(f"“{title}” depends on {names}, so it has a table for each case.")
            return list(product(*choices))
        usual = [
            [given.default.value] if given.default else values[:1] or _nearest_zero(given)
            for given, values in zip(table.inputs, choices, strict=True)
        ]
        cases = list(product(*usual))
        outcome = f"it is there as “{self._title(table, cases[0])}”" if cases else "it is left out"
        self.notes.append(f"“{title}” depends on {names}, with too many cases to list: {outcome}.")
        return cases

    def _choices(self, given: Input) -> list[Any]:
        """Every value that the input allows, if they are few."""
        ranges = given.domain.ranges if given.domain else (Range(None, None),)
        type, values = strip_optional(given.type), list[Any]()
        if isinstance(type, Named):
            members = self.ruleset.get(type.name, NamedSet).members
            values = [member for member in members if in_any(member, ranges)]
        elif type is FLAG:
            values = [False, True]
        elif type is WHOLE:
            for part in ranges:
                if part.low is None or part.high is None or part.high - part.low > EXPORTED_CASES:
                    return []
                values += range(part.low, part.high + 1)
        return [None, *values] if values and type is not given.type else values

    def _title(self, table: RandomTable, values: Sequence[Any]) -> str:
        said = [
            f"{term(given.name, self.ruleset)} {write(value, given.type)}"
            for given, value in zip(table.inputs, values, strict=True)
        ]
        title = title_of(table.head).strip() or table.head.name
        return title + (f" ({', '.join(said)})" if said else "")

    def _fix(self, variant: Variant) -> None:
        table = self.ruleset.get(variant.name, RandomTable)
        pairs = list(zip(table.inputs, variant.values, strict=True))
        values: dict[str, Expr] = {given.name: Const(value, given.type) for given, value in pairs}
        # Inputs at their default stay out of the key, so that a new input keeps the old links.
        changed = [
            f"{given.name}_{write(value, given.type).replace('-', 'minus_')}"
            for given, value in pairs
            if not (given.default and given.default.value == value)
        ]
        title = self._title(table, variant.values)
        rows = table.rows.lookup.all_rows()

        def cells(row: int, total: int) -> Cells:
            given = values | {TOTAL: Const(total, WHOLE)}
            filled = (with_values(cell, given) for cell in rows[row].cells)
            parts = zip(filled, table.rows.printed.rows[row][1:], table.rows.columns, strict=True)
            return tuple(self._cell(cell, typed, col.type, title) for cell, typed, col in parts)

        dice = self._value(with_values(table.dice, values))
        key = "_".join([variant.name, *changed])
        self.fixed[variant] = FixedTable(
            table.head, table.rows, self._free(key), title, dice, cells
        )

    def _free(self, key: str) -> str:
        while key in self._keys:
            key += "_again"
        self._keys.add(key)
        return key

    def _one_of(self, said: Expr, items: tuple[Any, ...]) -> Variant:
        """A table with a row for each of these members or presets."""
        head = self.ruleset.by_name[class_in(said.type) or ""].head
        if not items:
            raise Refused("it has nothing to pick.")
        if (variant := Variant(head.name, items)) not in self.fixed:
            self._count_variant()
            keys = (Key(str(n), (Range(n, n),)) for n in range(1, len(items) + 1))
            lookup = Lookup((), tuple(Row(head.span, (key,), ()) for key in keys), None)
            column = Column(head.name, title_of(head), TEXT)
            self.fixed[variant] = FixedTable(
                replace(head, notes=()),
                Table(head, (), (column,), TEXT, lookup, Printed((), (), (), ())),
                self._free(head.name),
                capitalised(phrase(Op("one_of", (said, said), BRACES), self.ruleset)),
                Dice((DiceTerm(1, len(items)),)),
                lambda row, total: ((str(items[row]),),),
            )
        return variant

    def _count_variant(self) -> None:
        if not self._variants_left:
            raise Refused(f"tables name more than {EXPORTED_VARIANTS} further cases.")
        self._variants_left -= 1

    def _cell(self, cell: Expr, typed: PrintedCell, type: Type, title: str) -> tuple[Part, ...]:
        const, is_text = known(cell), strip_optional(type) in (TEXT, BRACES)
        if const and const.value is None:
            return () if is_text else ("none",)
        if const and not typed.formula:
            return (const.value if is_text else typed.text,)
        braces = operands_of(cell, "braces")
        parts: list[Part] = []
        for expr in braces or [cell]:
            try:
                part = self._part(expr, rolls=bool(braces))
            except Refused as refusal:
                part = phrase(expr, self.ruleset)
                self.notes.append(f"In “{title}”, `{part}` stays text: {refusal}")
            # No roller of theirs can leave a row out, so the reader is told to.
            may_repeat = isinstance(part, Draw) and operands_of(expr, "different")
            for each in (part, " (roll again on a repeat)") if may_repeat else (part,):
                if parts and isinstance(each, str) and isinstance(parts[-1], str):
                    parts[-1] += each
                else:
                    parts.append(each)
        return tuple(parts)

    def _part(self, expr: Expr, rolls: bool) -> Part:
        if isinstance(expr, Pick) or operands_of(expr, "one_of"):
            return self._draw(expr)
        if repeated := operands_of(expr, "times", "different"):
            count, pick = repeated
            times = self._value(count)
            if isinstance(times, Dice) and not any(term.number for term in times.terms):
                times = times.modifier
            is_never = isinstance(times, int) and times < 1
            return "" if is_never else self._draw(pick)._replace(times=times)
        value = self._value(expr)
        if not rolls or expr.type is not DICE:
            return write(value, expr.type)
        return value if any(term.number for term in value.terms) else str(value.modifier)

    def _draw(self, pick: Expr) -> Draw:
        if not isinstance(pick, Pick):
            said, items = children(pick)
            return Draw(self._one_of(said, self._value(items)), 0)
        table, stated = self.ruleset.get(pick.name, RandomTable), dict(pick.arguments)
        values = []
        for given in table.inputs:
            argument = stated.get(given.name) or given.default
            assert argument
            value = self._value(argument)
            for item in value if type(value) is tuple else [value]:
                if given.domain and item is not None and not in_any(item, given.domain.ranges):
                    wrong = write(value, given.type)
                    raise Refused(f"{given.name} must be {given.domain.text}, not {wrong}.")
            values.append(value)
        variant = Variant(pick.name, tuple(values))
        if variant not in self.fixed:
            self._count_variant()
            self._fix(variant)
        return Draw(variant, [column.name for column in table.rows.columns].index(pick.column))

    def _value(self, expr: Expr) -> Any:
        const = known(expr)
        return const.value if const else self._evaluate(expr)


def _nearest_zero(given: Input) -> list[int]:
    if given.type is not WHOLE:
        return []
    ranges = given.domain.ranges if given.domain else (Range(None, None),)
    ends = [end for part in ranges for end in (part.low, part.high) if end is not None]
    return sorted((value for value in (0, *ends) if in_any(value, ranges)), key=abs)[:1]
