"""The one printer of expressions, shared by the plain engine, explanations and odds."""

from dataclasses import replace
from enum import IntEnum
from fractions import Fraction
from typing import Any, NamedTuple

from rules_dsl.backends.python.literals import annotation, literal, tuple_of
from rules_dsl.backends.python.names import Scope
from rules_dsl.backends.python.text import escaped, string
from rules_dsl.model.expressions import (
    Call,
    Const,
    Expr,
    Field,
    Local,
    Op,
    Template,
    ValueRef,
    children,
)
from rules_dsl.model.ruleset import inputs_of
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    NONE,
    NUMBER,
    POOL,
    TEXT,
    WHOLE,
    Maybe,
    Named,
    RangeOf,
    Record,
    SetOf,
    Type,
    may_be_fraction,
    present,
)
from rules_dsl.model.writing import spoken, unit_of, write_const
from rules_dsl.runtime import Code, Dice, Range


class Binds(IntEnum):
    """Python's levels of precedence, loosest first."""

    IF = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    SIGN = 7
    ATOM = 8


class Python(NamedTuple):
    text: str
    binds: Binds = Binds.ATOM


_INFIX = {
    **dict.fromkeys(("+", "shift_up"), ("+", Binds.SUM)),
    **dict.fromkeys(("-", "shift_down", "steps_between"), ("-", Binds.SUM)),
    "*": ("*", Binds.PRODUCT),
    "and": ("and", Binds.AND),
    "or": ("or", Binds.OR),
}
_FUNCTIONS = {
    **{name: name for name in ("min", "max", "abs", "floor", "ceil")},
    **{name: f"_{name}" for name in ("round", "clamp", "dice", "explode", "percent_of")},
    **{"/": "_divide", "mod": "_modulo", "best": "_best", "worst": "_worst", "range": "Range"},
}
_OPPOSITES = {"<": ">=", ">": "<=", "is": "is not", "in": "not in"}
_OPPOSITES |= {no: yes for yes, no in _OPPOSITES.items()}
_HUNDRED = Const(100, WHOLE)


def negated(condition: Expr) -> Expr:
    match condition:
        case Op("not", (inner,)):
            return inner
        case Op("and" | "or" as operator, (left, right)):
            return Op("or" if operator == "and" else "and", (negated(left), negated(right)), FLAG)
        case Op(operator, operands) if operator in _OPPOSITES:
            return Op(_OPPOSITES[operator], operands, FLAG)  # type: ignore[arg-type]
    return Op("not", (condition,), FLAG)


def known(expr: Expr) -> Const | None:
    return expr.const if isinstance(expr, ValueRef) else expr if isinstance(expr, Const) else None


def is_nonzero(expr: Expr) -> bool:
    const = known(expr)
    return const is not None and bool(const.value)


def scales_by_fraction(expr: Expr) -> bool:
    """An amount is mostly whole, but a `number` is there for its fractions."""
    is_product = isinstance(expr, Op) and expr.operator == "*"
    return is_product and any(part.type is NUMBER for part in children(expr))


def _is_end(expr: Expr) -> bool:
    return isinstance(expr, Op) and expr.operator in ("lowest", "highest")


def _is_path(expr: Expr) -> bool:
    if isinstance(expr, Field):
        return _is_path(expr.base)
    if _is_end(expr):
        return _is_path(children(expr)[0])
    return isinstance(expr, Local | ValueRef | Const)


class Printer:
    """`constants` collects what is worth making once, outside the function: its code, by name."""

    def __init__(self, scope: Scope, constants: dict[str, str]) -> None:
        self.scope, self.names, self.constants = scope, scope.names, constants

    def text(self, expr: Expr, at_least: Binds = Binds.IF) -> str:
        text, binds = self.python(expr)
        return text if binds >= at_least else f"({text})"

    def apply(self, function: str, *arguments: Expr | str) -> str:
        texts = (part if isinstance(part, str) else self.text(part) for part in arguments)
        return f"{self.scope.provided(function)}({', '.join(texts)})"

    def python(self, expr: Expr) -> Python:
        match expr:
            case Const():
                text = self.constant(expr.value, expr.type)
                return Python(text, Binds.SIGN if text.startswith("-") else Binds.ATOM)
            case Local():
                return Python(self.scope.locals[expr.name])
            case ValueRef():
                return Python(self.scope.authored(self.names.values[expr.name]))
            case Field():
                is_each = isinstance(expr.base.type, SetOf)
                return Python(self.apply("tuple", self._each(expr)) if is_each else self._dot(expr))
            case Call():
                return Python(self.call(expr))
            case Template():
                return self._template(expr)
            case Op():
                return self.operation(expr)
        raise AssertionError(f"{expr} is worked out before any code is printed")

    def constant(self, value: Any, type: Type) -> str:
        if isinstance(value, Code | Dice):
            wanted = str(value).upper().replace("+", " PLUS ").replace("-", " MINUS ")
            wanted = wanted.replace("!", " EXPLODING ").replace("%", " PERCENT ")
        elif isinstance(value, Fraction) and value.denominator != 1:
            wanted = str(value).replace("/", " OVER ").replace("-", "MINUS ")
        else:
            return literal(self.scope, value, type)
        code = literal(Scope(self.names), value, type)
        name = self.names.private(wanted[:40], code)
        (self.names.last if isinstance(value, Dice) else self.constants)[name] = code
        return name

    def call(self, call: Call, *extra: str) -> str:
        taken = inputs_of(self.names.ruleset.by_name[call.name])
        if call.name in self.names.answers and not extra:
            values = {i.name: i.default for i in taken} | dict(call.arguments)
            keys = ", ".join(self.text(value) for value in values.values() if value)
            return f"{self.names.answers[call.name]}[{keys}]"
        inputs = [given.name for given in taken]
        arguments, keywords = [], None
        for place, (name, value) in enumerate(call.arguments):
            if keywords is None and name != inputs[place]:
                keywords = Scope(self.names, inputs).locals
            arguments.append((f"{keywords[name]}=" if keywords else "") + self.text(value))
        function = self.scope.authored(self.names.functions[call.name])
        return f"{function}({', '.join([*arguments, *extra])})"

    def _attribute(self, owner: Type, name: str) -> str:
        return self.names.fields[owner.name][name] if isinstance(owner, Named | Record) else name

    def _dot(self, expr: Field) -> str:
        return f"{self.text(expr.base, Binds.ATOM)}.{self._attribute(expr.base.type, expr.name)}"

    def _each(self, items: Expr) -> str:
        """The items to go through. Those of a column need no tuple of their own."""
        if not (isinstance(items, Field) and isinstance(items.base.type, SetOf)):
            return self.text(items)
        each, column = self.scope.spare("each"), self._attribute(items.base.type.item, items.name)
        return f"{each}.{column} for {each} in {self.text(items.base, Binds.OR)}"

    def operation(self, expr: Op) -> Python:
        operator, operands = expr.operator, expr.operands
        match operator, operands:
            case "*", (left, right) if scales_by_fraction(expr):
                return Python(self.apply("_times", left, right))
            case _, (left, right) if operator in _INFIX:
                return self._infix(left, *_INFIX[operator], right)
            case "is" | "is not", (left, right):
                return self._equality(left, operator == "is", right)
            case "<" | "<=" | ">" | ">=", (left, right):
                return self._compare(left, operator, right)
            case "in" | "not in", (item, collection):
                return self._membership(item, operator == "in", collection)
            case "not", (operand,):
                return Python(f"not {self.text(operand, Binds.NOT)}", Binds.NOT)
            case "negate", (operand,):
                return Python(f"-{self.text(operand, Binds.ATOM)}", Binds.SIGN)
            case "if", (test, yes, no):
                then, condition = self.text(yes, Binds.OR), self.text(test, Binds.OR)
                return Python(f"{then} if {condition} else {self.text(no)}", Binds.IF)
            case "or else", (value, default) if _is_path(value):
                is_there = Op("is not", (value, Const(None, NONE)), FLAG)
                return self.operation(Op("if", (is_there, value, default), expr.type))
            case "or else", (value, default):
                return Python(self.apply("_or_else", value, f"lambda: {self.text(default)}"))
            case "floor", (Op("/", (left, right)),) if is_nonzero(right):
                return self._infix(left, "//", Binds.PRODUCT, right)
            case "mod", (left, right) if is_nonzero(right):
                return self._infix(left, "%", Binds.PRODUCT, right)
            case "per_percent", (amount, points):
                return Python(self.apply("_divide", Op("*", (amount, _HUNDRED), WHOLE), points))
            case "percent", (points,):
                return self.python(points)
        return Python(self._function(expr))

    def _function(self, expr: Op) -> str:
        first = expr.operands[0] if expr.operands else expr
        match expr.operator:
            case "list":
                items = [self.text(item) for item in expr.operands]
                if isinstance(expr.type, Record):
                    return f"{annotation(self.scope, expr.type)}({', '.join(items)})"
                if isinstance(expr.type, SetOf) and isinstance(expr.type.item, Named):
                    return self.apply("_once_each", *items)
                return tuple_of(items)
            case "open_range" | "as_range":
                return self.apply("Range", first, first if expr.operator == "as_range" else "None")
            case "as_code":
                return self.apply("Code", "0", first)
            case "as_dice":
                return self.apply("Dice", "()", first)
            case "lowest" | "highest":
                end = f"{self.text(first, Binds.ATOM)}.{expr.operator.removesuffix('est')}"
                return end if isinstance(expr.type, Maybe) else self.apply("_closed", end)
            case "sum" if expr.type is CODE:
                return self.apply("sum", first, Const(Code(0), CODE))
            case "sum":
                return self.apply("sum", self._each(first))
            case "count":
                return self._count(*expr.operands)
            case "min" | "max" | "abs" if may_be_fraction(expr.type):
                return self.apply(f"_{expr.operator}", *expr.operands)
            case "clamp" if may_be_fraction(expr.type):
                return self.apply("_clamp_number", *expr.operands)
            case "best" | "worst" if first.type is not POOL:
                extreme = "max" if expr.operator == "best" else "min"
                if may_be_fraction(expr.type):
                    return self.apply(f"_{extreme}", "*" + self.apply("_some", first))
                return self.apply(extreme, self.apply("_some", first))
        return self.apply(_FUNCTIONS[expr.operator], *expr.operands)

    def _count(self, items: Expr, test: Expr | None = None) -> str:
        if test is None:
            return self.apply("len", items)
        if not isinstance(test.type, RangeOf | SetOf) and test.type is not POOL:
            return f"{self.text(items, Binds.ATOM)}.count({self.text(test)})"
        each = self.scope.locals[""] = self.scope.spare("face" if items.type is POOL else "each")
        matches = self._membership(Local("", WHOLE), True, test).text
        return self.apply("sum", f"{matches} for {each} in {self.text(items, Binds.OR)}")

    def _infix(self, left: Expr, symbol: str, binds: Binds, right: Expr) -> Python:
        # `and` inside `or` needs no parentheses, but reads better with them.
        loosest = binds
        if binds is Binds.OR and not (isinstance(left, Op) and left.operator == "or"):
            loosest = Binds.NOT
        tighter = Binds.NOT if binds is Binds.OR else Binds(binds + 1)
        return Python(f"{self.text(left, loosest)} {symbol} {self.text(right, tighter)}", binds)

    def _compare(self, left: Expr, symbol: str, right: Expr) -> Python:
        sides = self.text(left, Binds.SUM), self.text(right, Binds.SUM)
        return Python(f"{sides[0]} {symbol} {sides[1]}", Binds.COMPARISON)

    def _equality(self, left: Expr, holds: bool, right: Expr) -> Python:
        kinds = [present(left.type), present(right.type)]
        if NONE not in kinds and (POOL in kinds or isinstance(kinds[0], SetOf)):
            same = self.apply("_same_faces" if POOL in kinds else "_same_items", left, right)
            return Python(same) if holds else Python(f"not {same}", Binds.NOT)
        # Python warns of `is` beside a number, text or tuple that it can work out in advance.
        tested = left if kinds[1] is NONE else right
        is_computed = isinstance(tested, Const | Op | Template) and not _is_end(tested)
        if (NONE in kinds and not is_computed) or isinstance(kinds[0], Named) or kinds[0] is FLAG:
            return self._compare(left, "is" if holds else "is not", right)
        return self._compare(left, "==" if holds else "!=", right)

    def _membership(self, item: Expr, holds: bool, collection: Expr) -> Python:
        type = collection.type
        if isinstance(type, SetOf) and isinstance(type.item, RangeOf):
            test = Python(self.apply("_in_any", item, collection))
        elif isinstance(collection, Const) and isinstance(values := collection.value, Range):
            if not holds and values.high is None and not values.excludes_low:
                return self._compare(item, "<", Const(values.low, item.type))
            test = self._between(item, values)
        elif (
            isinstance(collection, Op)
            and collection.operator == "range"
            and _is_path(collection.operands[1])
        ):
            low, high = (self.text(end, Binds.SUM) for end in collection.operands)
            test = Python(f"{low} <= {self.text(item, Binds.SUM)} <= {high}", Binds.COMPARISON)
        elif isinstance(collection, Op) and collection.operator == "open_range":
            return self._compare(item, ">=" if holds else "<", collection.operands[0])
        else:
            return self._compare(item, "in" if holds else "not in", collection)
        return test if holds else Python(f"not {test.text}", Binds.NOT)

    def _between(self, item: Expr, values: Range[Any]) -> Python:
        text = self.text(item, Binds.SUM)
        if values.high is not None:
            text += f" {'<' if values.excludes_high else '<='} "
            text += self.constant(values.high, item.type)
        if values.low is not None:
            low, strict = self.constant(values.low, item.type), values.excludes_low
            if values.high is None:
                text += f" {'>' if strict else '>='} {low}"
            else:
                text = f"{low} {'<' if strict else '<='} {text}"
        return Python(text, Binds.COMPARISON)

    def _template(self, template: Template) -> Python:
        parts: list[str | Python] = []
        for part in template.parts:
            const = None if isinstance(part, str) else known(part)
            words = write_const(const) if const else part
            parts.append(words if isinstance(words, str) else self._inserted(words))
        codes = [part.text for part in parts if isinstance(part, Python)]
        if not codes:
            return Python(string("".join(map(str, parts))))
        # Before Python 3.12, the code in an f-string can hold none of these.
        if any(mark in code for code in codes for mark in '"\\#{}:!'):
            texts = (string(p) if isinstance(p, str) else self.apply("str", p.text) for p in parts)
            return Python(" + ".join(texts), Binds.SUM)
        texts = (
            escaped(p).replace("{", "{{").replace("}", "}}")
            if isinstance(p, str)
            else f"{{{p[0]}}}"
            for p in parts
        )
        return Python(f'f"{"".join(texts)}"')

    def _inserted(self, expr: Expr) -> Python:
        if isinstance(record := present(expr.type), Record):
            return self.python(_spelled_record(expr, record))
        if expr.type in (WHOLE, TEXT, CODE, DICE) or isinstance(expr.type, Named):
            return self.python(expr)
        unit = unit_of(expr.type)
        quoted_unit = f"'{unit}'" if unit.strip().isalpha() or unit in "%°" else string(unit)
        return Python(self.apply("_written", expr, *[quoted_unit] * bool(unit)))


def _spelled_record(expr: Expr, record: Record) -> Expr:
    parts: list[str | Expr] = []
    for name, type in record.fields.items():
        label = f"{', ' * bool(parts)}{spoken(name)} "
        parts += [label, Field(replace(expr, type=record), name, type)]
    words = Template(tuple(parts), TEXT)
    missing = Op("is", (expr, Const(None, NONE)), FLAG)
    return words if expr.type == record else Op("if", (missing, Const("none", TEXT), words), TEXT)
