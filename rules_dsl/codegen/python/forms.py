"""How Python does each primitive: by an operator, by a function, or in a way of its own.

The printer and the evaluator of odds both go by this, so they cannot come to differ.
"""

import operator
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any, Literal, NamedTuple

from rules_dsl.lower.operations import Apply, Kind, kind_of
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.statements import Choose, Roll
from rules_dsl.model.functions import Intrinsic
from rules_dsl.model.types import CODE, PERCENT, Named, Type, is_list, is_pool, item_or_self


class Binds(IntEnum):
    """Python's levels of precedence, loosest first. Long text may be several strings in a row."""

    IF = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    SIGN = 7
    STRINGS = 8
    ATOM = 9


class Infix(NamedTuple):
    symbol: str
    binds: Binds
    function: Callable[[Any, Any], Any]


class Helper(NamedTuple):
    """A built-in or a function of the runtime, which takes the operands as they are."""

    name: str


OwnForm = Literal[
    P.NEGATE, P.NOT, P.AND, P.OR, P.CHOOSE, P.FALLBACK, P.BETWEEN, P.IS_NONE, P.IS_GIVEN,
    P.FLAT_DICE, P.ITEMS, P.ANSWER, P.PART, P.COLUMN, P.WRITE, P.JOIN, P.CALL, P.LOOK_UP,
    P.ALLOWED, P.IS_SUPPLIED, P.TRACE, P.RECORD, P.CHANGED, P.WHOLES, P.FIRST, P.REST, P.BRACES,
    P.PICK, P.COUNT_ROUND, P.WHERE, P.MAPPED, P.EACH, P.READ, P.STOCK, P.WALK, P.OUTSIDE,
]  # fmt: skip
Form = Infix | Helper | OwnForm


def form_of(expr: Apply) -> Form:
    is_equality = expr.primitive is P.EQUAL or expr.primitive is P.UNEQUAL
    return _form(expr.primitive, kind_of(expr.operands[0].type if is_equality else expr.type))


@cache
def _form(primitive: P | Intrinsic, kind: Kind) -> Form:
    # mypy would lose the type of a built-in's result where integers and fractions mix.
    is_mixed = kind is Kind.NUMBER
    is_unique = kind is Kind.MEMBER or kind is Kind.FLAG
    match primitive:
        case Intrinsic():
            return Helper((is_mixed and primitive.for_fractions) or primitive.evaluate.__name__)
        case P.ADD | P.SHIFT_UP:
            return Infix("+", Binds.SUM, operator.add)
        case P.SUBTRACT | P.SHIFT_DOWN | P.STEPS_BETWEEN:
            return Infix("-", Binds.SUM, operator.sub)
        case P.MULTIPLY:
            return Infix("*", Binds.PRODUCT, operator.mul)
        case P.DIVIDE_DOWN:
            return Infix("//", Binds.PRODUCT, operator.floordiv)
        case P.MODULO_CONSTANT:
            return Infix("%", Binds.PRODUCT, operator.mod)
        case P.LESS:
            return Infix("<", Binds.COMPARISON, operator.lt)
        case P.AT_MOST:
            return Infix("<=", Binds.COMPARISON, operator.le)
        case P.MORE:
            return Infix(">", Binds.COMPARISON, operator.gt)
        case P.AT_LEAST:
            return Infix(">=", Binds.COMPARISON, operator.ge)
        case P.EQUAL:
            return Infix("is" if is_unique else "==", Binds.COMPARISON, operator.eq)
        case P.UNEQUAL:
            return Infix("is not" if is_unique else "!=", Binds.COMPARISON, operator.ne)
        case P.IN:
            return Infix("in", Binds.COMPARISON, lambda item, among: item in among)
        case P.NOT_IN:
            return Infix("not in", Binds.COMPARISON, lambda item, among: item not in among)
        case P.SCALE:
            return Helper("_times")
        case P.DIVIDE:
            return Helper("_divide")
        case P.MODULO:
            return Helper("_modulo")
        case P.PERCENT_OF:
            return Helper("_percent_of")
        case P.SIMPLEST:
            return Helper("_simplest")
        case P.SAME_SET:
            return Helper("_same_items")
        case P.SAME_FACES:
            return Helper("_same_faces")
        case P.IN_ANY:
            return Helper("_in_any")
        case P.RANGE:
            return Helper("Range")
        case P.CLOSED:
            return Helper("_closed")
        case P.CODE:
            return Helper("Code")
        case P.COPIES:
            return Helper("_copies")
        case P.JOIN_LISTS:
            return Helper("_joined")
        case P.STEPS:
            return Helper("_steps_from")
        case P.HIGHEST_FIRST:
            return Helper("_highest_first")
        case P.DECLARED_ORDER:
            return Helper("_in_declared_order")
        case P.TIMES:
            return Helper("_Times")
        case P.DISTINCT:
            return Helper("_once_each")
        case P.SORTED:
            return Helper("_sorted_set")
        case P.SUM:
            return Helper("_sum_of_codes" if kind is Kind.CODE else "sum")
        case P.LENGTH:
            return Helper("len")
        case P.COUNT:
            return Helper("_count")
        case P.LARGEST:
            return Helper("_largest_number" if is_mixed else "_largest")
        case P.SMALLEST:
            return Helper("_smallest_number" if is_mixed else "_smallest")
        case P.BEST:
            return Helper("_best")
        case P.WORST:
            return Helper("_worst")
        case P.LIMITED:
            return Helper("_limited")
        case P.WEIGH:
            return Helper("_weigh")
        case (
            P.NEGATE | P.NOT | P.AND | P.OR | P.CHOOSE | P.FALLBACK | P.BETWEEN | P.IS_NONE
            | P.IS_GIVEN | P.FLAT_DICE | P.ITEMS | P.ANSWER | P.PART | P.COLUMN | P.WRITE | P.JOIN
            | P.CALL | P.LOOK_UP | P.ALLOWED | P.IS_SUPPLIED | P.TRACE | P.RECORD | P.CHANGED
            | P.WHOLES | P.FIRST | P.REST | P.BRACES | P.PICK | P.COUNT_ROUND | P.WHERE
            | P.MAPPED | P.EACH | P.READ | P.STOCK | P.WALK | P.OUTSIDE
        ):  # fmt: skip
            return primitive


def reader_of(type: Type) -> str:
    """The function of the runtime that reads an input of this type."""
    match kind_of(type):
        case Kind.WHOLE:
            return "_read_whole"
        case Kind.NUMBER:
            return "_read_number"
        case Kind.FLAG:
            return "_read_flag"
        case Kind.TEXT:
            return "_read_text"
        case Kind.CODE:
            return "_read_code"
        case Kind.DICE:
            return "_read_dice"
        case Kind.MEMBER:
            return "_read_member"
        case Kind.ITEMS:
            return "_read_list" if is_list(type) else "_read_pool" if is_pool(type) else "_read_set"
        case Kind.RECORD:
            return "_read_record"
        case Kind.RANGE:
            return "_read_range"
        case Kind.ANSWER | Kind.BRACES | Kind.NOTHING:
            raise AssertionError(f"no input is of the type {type}")


def chooser_of(choose: Choose) -> str:
    """The helper that makes this decision."""
    if choose.gives == "option" and kind_of(choose.type_of_option) is Kind.NUMBER:
        return "_choose_number"
    return {"option": "_choose", "place": "_chosen_place", "some": "_choose_some"}[choose.gives]


def roller_of(roll: Roll) -> str:
    """The helper that throws it. Members need their class first, and a code its sides after it."""
    if roll.dice.type is CODE:
        return "_roll_code"
    if isinstance(item_or_self(roll.type), Named):
        return "_pool_of" if is_pool(roll.type) else "_roll_face"
    return "_pool" if is_pool(roll.type) else "_roll_percent" if roll.type is PERCENT else "_roll"
