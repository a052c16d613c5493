"""Lowers the expressions of one function."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from rules_dsl.lower.bounds import Bounds
from rules_dsl.lower.codes import fused
from rules_dsl.lower.context import Context
from rules_dsl.lower.growth import Growth
from rules_dsl.lower.operations import (
    ALLOWANCE,
    NO_VALUE,
    PICKED,
    REFUSES,
    RELIES,
    SAFE,
    WEIGHED,
    Apply,
    Expr,
    Kind,
    Literal,
    Primitive,
    Risk,
    Variable,
    kind_of,
    map_operands,
    operands_of,
    test,
)
from rules_dsl.lower.operators import as_pool, operation
from rules_dsl.lower.parameters import parameter_of
from rules_dsl.lower.plan import Parameter
from rules_dsl.model import expressions as model
from rules_dsl.model import functions as F
from rules_dsl.model.ruleset import RandomTable
from rules_dsl.model.types import (
    BRACES,
    DICE,
    ROLLED_TEXT,
    TEXT,
    WHOLE,
    Answer,
    CollectionOf,
    Maybe,
    Named,
    RangeOf,
    Record,
    Type,
    class_in,
    is_list,
    is_pool,
    item_of,
    item_or_self,
    strip_optional,
    unit_of,
)
from rules_dsl.model.writing import spoken, title_of, write_const
from rules_dsl.runtime import LITTLE_WORK, Dice, DiceTerm, Range

P = Primitive
_MAY_COME_OUT_WHOLE = (
    P.ADD,
    P.SUBTRACT,
    P.MULTIPLY,
    P.MODULO,
    P.MODULO_CONSTANT,
    P.SUM,
    P.BEST,
    P.WORST,
    F.BEST_IF_ANY,
    F.WORST_IF_ANY,
)
_IN_LOWEST_TERMS = (P.DIVIDE, P.PERCENT_OF, P.SCALE, P.SIMPLEST, P.CALL, P.PART)
_ARITHMETIC = ("+", "-", "*", "negate", "as_code")
_IN_ANY_ORDER = (
    *("+", "is", "is not", "in", "not in", "sum", "count", "best", "worst"),
    *(F.GROUPS, F.LONGEST_RUN, F.WINS),
)


class Expressions:
    """`declared` has the type of each local name, before any test narrows it.

    A pool is held in the order that a rule reads it in, unless a step has `thrown` it.
    """

    def __init__(self, lowering: Context, declared: Mapping[str, Type]) -> None:
        self.lowering, self.declared = lowering, dict(declared)
        self.bounds, self.growth = Bounds(), Growth(lambda name: lowering.function(name).peak)
        self.unreduced: set[str] = set()
        self.thrown: Container[str] = ()
        self._is_per_item = False

    def value(self, expr: model.Expr, into: str = "") -> Expr:
        """A whole expression. `into` is the variable that it is assigned to."""
        return self.growth.limited(self.lowered(expr), into)

    def result(self, expr: model.Expr, into: str = "") -> Expr:
        """A value that leaves the function: 75, and never the fraction 75/1."""
        return self.growth.limited(self.simplest(self.lowered(expr)), into)

    def simplest(self, expr: Expr) -> Expr:
        return Apply(P.SIMPLEST, [expr], expr.type) if self.may_be_unreduced(expr) else expr

    def may_be_unreduced(self, expr: Expr) -> bool:
        if kind_of(expr.type) is not Kind.NUMBER or isinstance(expr, Literal):
            return False
        if isinstance(expr, Variable):
            return expr.name in self.unreduced
        if expr.primitive in _MAY_COME_OUT_WHOLE:
            return True
        is_reduced = expr.primitive in _IN_LOWEST_TERMS
        return not is_reduced and any(map(self.may_be_unreduced, expr.operands))

    def variable(self, name: str) -> Variable:
        return Variable(name, self.declared[name])

    def each(self, it: model.Local, body: model.Expr) -> Apply:
        """A function of the item. It tells of no choice, as there is one for each item."""
        self.declared[it.name] = it.type
        outer, self._is_per_item = self._is_per_item, True
        function = Apply(P.EACH, [untraced(self.lowered(body))], body.type, it.name)
        self._is_per_item = outer
        return function

    def lowered(self, expr: model.Expr) -> Expr:
        value = self._as_held(expr)
        if not is_pool(expr.type):
            return value
        of_a_call = isinstance(expr, model.Field) and isinstance(expr.base.type, Answer)
        if not (of_a_call or (isinstance(expr, model.Local) and expr.name in self.thrown)):
            return value
        if not isinstance(expr.type, Maybe):
            return as_pool(value)
        faces = as_pool(self._as_held(replace(expr, type=expr.type.inner)))
        return Apply(P.CHOOSE, [test(P.IS_GIVEN, value), faces, NO_VALUE], expr.type)

    def _as_held(self, expr: model.Expr) -> Expr:
        match expr:
            case model.Const():
                return Literal(expr.value, expr.type)
            case model.ValueRef():
                risk = RELIES if expr.const.value is None else SAFE
                return Literal(expr.const.value, expr.type, expr.name, risk)
            case model.Local():
                return Variable(expr.name, expr.type, _risk(self.declared[expr.name], expr.type))
            case model.Field():
                return self._part(self._weighed(self.lowered(expr.base)), expr.name, expr.type)
            case model.Call():
                call = self.call(expr)
                return call if call.type == expr.type else Apply(P.ANSWER, [call], expr.type)
            case model.Copy():
                return self._copy(expr)
            case model.Pick():
                return self._pick(expr)
            case model.Template():
                return self._text(expr.parts)
            case model.Op():
                return fused(self._operation(expr))
            case model.Statistic():
                raise AssertionError("a chance or an average is worked out before its line is")

    def call(self, call: model.Call) -> Apply:
        """The call of a core, which relies on its caller to have checked the inputs."""
        callee = self.lowering.function(call.name)
        arguments = self._arguments(callee.parameters, call.arguments)
        arguments += [ALLOWANCE] if callee.counts else []
        type = callee.type
        if callee.is_bare and isinstance(type, Answer):
            (type,) = type.fields.values()
        self.lowering.called.add(call.name)
        return Apply(P.CALL, arguments, type, call.name, REFUSES if callee.can_refuse else SAFE)

    def _arguments(
        self, parameters: Sequence[Parameter], given: Sequence[tuple[str, model.Expr]]
    ) -> list[Expr]:
        values, arguments = dict(given), []
        for parameter in parameters:
            if parameter.name in values:
                value = self._weighed(self.lowered(values[parameter.name]))
                arguments.append(self.argument(value, parameter))
            else:
                assert parameter.default
                arguments.append(as_stored(parameter.default, parameter.type))
        return arguments

    def _copy(self, copy: model.Copy) -> Expr:
        assert isinstance(copy.type, Record)
        columns = {column.name: column for column in self.lowering.columns(copy.type)}
        if copy.base is None:
            return Apply(P.RECORD, self._arguments([*columns.values()], copy.changes), copy.type)
        changed = [columns[name] for name, _ in copy.changes]
        operands = [self.lowered(copy.base), *self._arguments(changed, copy.changes)]
        return Apply(P.CHANGED, operands, copy.type, ",".join(column.name for column in changed))

    def _pick(self, pick: model.Pick) -> Expr:
        """A roll from braces. It reads the other table's model, which may be half lowered."""
        table = self.lowering.ruleset.get(pick.name, RandomTable)
        inputs = list(map(parameter_of, table.inputs))
        values: dict[str, model.Expr] = {i.name: i.default for i in table.inputs if i.default}
        dice = self.lowered(model.with_values(table.dice, values | dict(pick.arguments)))
        arguments = [PICKED, *self._arguments(inputs, pick.arguments)]
        arguments += [ALLOWANCE] if self.lowering.counts(table.rows) else []
        self.lowering.called.add(table.rows.head.name)
        cell: Expr = Apply(P.CALL, arguments, table.rows.type, table.rows.head.name)
        if isinstance(row := table.rows.type, Answer):
            cell = Apply(P.PART, [cell], row.fields[pick.column], pick.column)
        return Apply(P.PICK, [dice, _inserted(cell)], BRACES, title_of(table.head))

    def _one_of(self, items: model.Expr) -> Expr:
        """A die with a side for each item."""
        die: Expr
        if isinstance(items, model.Const):
            die = Literal(Dice((DiceTerm(1, len(items.value)),)), DICE)
        else:
            count, name = self.lowered(model.Op("count", (items,), WHOLE)), class_in(items.type)
            sides = within(count, f"The {name} to pick from", (Range(1, None),), "1 or more", "")
            die = Apply(F.DICE, [Literal(1, WHOLE), sides], DICE, risk=REFUSES)
        item = Apply(F.ITEM, [self.lowered(items), PICKED], item_of(items.type), risk=REFUSES)
        return Apply(P.PICK, [die, _inserted(item)], BRACES, spoken(class_in(items.type) or ""))

    def _braces(self, cell: model.Op) -> Expr:
        if cell.type is TEXT:
            return self._text(cell.operands)
        parts = [
            self.lowered(part) if part.type in (DICE, BRACES) else self._text([part])
            for part in cell.operands
        ]
        return Apply(P.BRACES, parts, BRACES)

    def argument(self, value: Expr, parameter: Parameter) -> Expr:
        allowed = parameter.allowed
        is_known = allowed is None or self.bounds.is_within(value, allowed.ranges)
        value = as_stored(self.simplest(value), parameter.type)
        if allowed is None or is_known:
            return value
        return within(value, parameter.name, allowed.ranges, allowed.words, allowed.unit)

    def _part(self, base: Expr, name: str, type: Type) -> Expr:
        if isinstance(base.type, CollectionOf):
            return Apply(P.COLUMN, [base], type, name)
        if len(only := operands_of(base, P.ANSWER)) == 1:
            return only[0]
        owner = strip_optional(base.type)
        stated = type
        if isinstance(owner, Answer | Record):
            stated = owner.fields[name]
        elif isinstance(owner, Named):
            stated = self.lowering.column_type(owner, name)
        return Apply(P.PART, [base], type, name, _risk(stated, type))

    def _text(self, parts: Sequence[str | model.Expr]) -> Expr:
        pieces: list[Expr] = []
        for part in parts:
            if not isinstance(part, str) and (const := model.known(part)):
                part = write_const(const)
            if not isinstance(part, str):
                pieces.append(self._written(part))
            elif pieces and isinstance(last := pieces[-1], Literal):
                pieces[-1] = Literal(last.value + part, TEXT)
            else:
                pieces.append(Literal(part, TEXT))
        if len(pieces) == 1 and isinstance(pieces[0], Literal):
            return pieces[0]
        return Apply(P.JOIN, pieces, TEXT)

    def _written(self, expr: model.Expr) -> Expr:
        answer = strip_optional(expr.type)
        if not isinstance(answer, Answer):
            value = self._as_held(expr)  # as the output of its step is reported
            is_text = expr.type in (TEXT, ROLLED_TEXT)
            return value if is_text else Apply(P.WRITE, [value], TEXT, unit_of(expr.type))
        parts: list[str | model.Expr] = []
        for name, type in answer.fields.items():
            label = f", {spoken(name)} " if parts else f"{spoken(name)} "
            parts += [label, model.Field(replace(expr, type=answer), name, type)]
        if expr.type == answer:
            return self._text(parts)
        is_missing = test(P.IS_NONE, self.lowered(expr))
        return Apply(P.CHOOSE, [is_missing, Literal("none", TEXT), self._text(parts)], TEXT)

    def _operand(self, expr: model.Expr, outer: model.Op) -> Expr:
        """Lowers an operand. Within a sum of codes, only the outermost operation is fused."""
        if isinstance(expr, model.Op) and outer.operator in _ARITHMETIC:
            return self._operation(expr)
        return self._weighed(
            self._as_held(expr) if outer.operator in _IN_ANY_ORDER else self.lowered(expr)
        )

    def _weighed(self, value: Expr) -> Expr:
        """Counts the work of a list that is gone through for each item of another."""
        if not (self._is_per_item and isinstance(value.type, CollectionOf)):
            return value
        is_short = isinstance(value, Literal) and len(value.value) <= LITTLE_WORK
        return value if is_short else Apply(WEIGHED, [value], value.type)

    def _operation(self, expr: model.Op) -> Expr:
        if expr.operator == "braces":
            return self._braces(expr)
        if expr.operator == "one_of":
            return self._one_of(expr.operands[1])
        if expr.operator == "where":
            items, it, condition = expr.operands
            assert isinstance(it, model.Local)
            narrowed = [self._operand(items, expr), self.each(it, condition)]
            return Apply(P.WHERE, narrowed, narrowed[0].type)
        operands = [self._operand(operand, expr) for operand in expr.operands]
        return operation(expr, operands, self.lowering)


def within(value: Expr, name: str, ranges: tuple[object, ...], words: str, unit: str) -> Expr:
    """The value, or else a refusal of it as the input of this name."""
    item = strip_optional(value.type)
    listed = Literal(ranges, CollectionOf(RangeOf(item_or_self(item))))
    operands = [value, listed, Literal(words, TEXT), Literal(unit, TEXT)]
    return Apply(P.ALLOWED, operands, value.type, name, REFUSES)


def untraced(expr: Expr) -> Expr:
    return (
        untraced(told[0]) if (told := operands_of(expr, P.TRACE)) else map_operands(expr, untraced)
    )


def _inserted(cell: Expr) -> Expr:
    """A random table's cell as text or braces. An empty one inserts nothing."""
    type = strip_optional(cell.type)
    nothing = Apply(P.BRACES, [], BRACES) if type is BRACES else Literal("", TEXT)
    if type in (TEXT, BRACES):
        return cell if cell.type is type else Apply(P.FALLBACK, [cell, nothing], type)
    written = Apply(P.WRITE, [cell], TEXT, unit_of(cell.type))
    if isinstance(cell.type, Maybe):
        return Apply(P.CHOOSE, [test(P.IS_NONE, cell), nothing, written], TEXT)
    return written


def as_stored(value: Expr, wanted: Type) -> Expr:
    is_set = kind_of(value.type) is Kind.ITEMS and not (is_list(wanted) or is_pool(wanted))
    if not is_set or (isinstance(value, Literal) and not value.value):
        return value
    return Apply(P.SORTED, [value], value.type)


def _risk(stated: Type, narrowed: Type) -> Risk:
    return RELIES if isinstance(stated, Maybe) and not isinstance(narrowed, Maybe) else SAFE
