"""Chooses the primitive for each operator and function, and says whether it can refuse."""

from collections.abc import Sequence
from dataclasses import replace

from rules_dsl.lower import events
from rules_dsl.lower.comparisons import equality, is_known_order, is_path, membership
from rules_dsl.lower.context import Context
from rules_dsl.lower.operations import (
    NO_VALUE,
    REFUSES,
    SAFE,
    WHOLES_LISTED,
    Apply,
    Expr,
    Literal,
    Primitive,
    Risk,
    negated,
    operands_of,
    test,
)
from rules_dsl.model import expressions as model
from rules_dsl.model import functions as F
from rules_dsl.model.ruleset import RandomTable
from rules_dsl.model.types import (
    NUMBER,
    POOL,
    WHOLE,
    CollectionOf,
    Maybe,
    Named,
    RangeOf,
    Type,
    is_list,
    is_pool,
    item_of,
    maybe,
)
from rules_dsl.runtime import Range

P = Primitive
_ONE = Literal(1, WHOLE)


def operation(expr: model.Op, operands: Sequence[Expr], lowering: Context) -> Expr:
    first, last, type = operands[0], operands[-1], expr.type

    def of(primitive: Primitive | F.Intrinsic, risk: Risk = SAFE) -> Expr:
        return Apply(primitive, operands, type, risk=risk)

    def deciding(primitive: Primitive) -> Expr:
        decided = lowering.traced(events.Decided(expr), first)
        return Apply(primitive, [decided, *operands[1:]], type)

    match expr.operator:
        case "+":
            if is_pool(type):
                return as_pool(Apply(P.JOIN_LISTS, operands, CollectionOf(item_of(type), "list")))
            return of(P.JOIN_LISTS) if is_list(type) else of(P.ADD)
        case "-":
            return of(P.SUBTRACT)
        case "*":
            # An amount is mostly whole, but a `number` is there for its fractions.
            return of(P.SCALE if NUMBER in (first.type, last.type) else P.MULTIPLY)
        case "negate":
            return of(P.NEGATE)
        case "/":
            return of(P.DIVIDE, SAFE if _is_nonzero(last) else REFUSES)
        case "mod":
            return of(P.MODULO_CONSTANT) if _is_nonzero(last) else of(P.MODULO, REFUSES)
        case "percent_of":
            return of(P.PERCENT_OF)
        case "per_percent":
            scaled = Apply(P.MULTIPLY, [first, Literal(100, WHOLE)], first.type)
            return Apply(P.DIVIDE, [scaled, last], type, "", SAFE if _is_nonzero(last) else REFUSES)
        case "shift_up":
            return lowering.traced(events.Shifted(), of(P.SHIFT_UP), first, last)
        case "shift_down":
            up = Apply(P.NEGATE, [last], WHOLE)
            return lowering.traced(events.Shifted(), of(P.SHIFT_DOWN), first, up)
        case "steps_between":
            return of(P.STEPS_BETWEEN)
        case "is":
            return equality(first, last)
        case "is not":
            return negated(equality(first, last))
        case "<":
            return of(P.LESS)
        case "<=":
            return of(P.AT_MOST)
        case ">":
            return of(P.MORE)
        case ">=":
            return of(P.AT_LEAST)
        case "in":
            return membership(first, last)
        case "not in":
            return negated(membership(first, last))
        case "not":
            return of(P.NOT)
        case "and":
            return deciding(P.AND)
        case "or":
            return deciding(P.OR)
        case "if":
            return deciding(P.CHOOSE)
        case "or else":
            if is_path(first) and not isinstance(first, Literal) and not lowering.traces:
                return Apply(P.CHOOSE, [test(P.IS_GIVEN, first), first, last], type)
            return deciding(P.FALLBACK)
        case "range":
            return of(P.RANGE)
        case "open_range":
            return Apply(P.RANGE, [first, NO_VALUE], type)
        case "as_range":
            return Apply(P.RANGE, [first, first], type)
        case "lowest" | "highest":
            end = Apply(P.PART, operands, maybe(type), expr.operator.removesuffix("est"))
            return end if isinstance(type, Maybe) else Apply(P.CLOSED, [end], type)
        case "list":
            of_members = isinstance(type, CollectionOf) and isinstance(type.item, Named)
            return of(P.DISTINCT if of_members and not is_list(type) else P.ITEMS)
        case "copies":
            return of(P.COPIES, REFUSES)
        case "as_pool":
            return as_pool(first)
        case "as_list":
            return as_list(first)
        case "times":
            return of(P.TIMES)
        case "different":
            return Apply(P.TIMES, [*operands, _totals_by_row(lowering, expr.operands[1])], type)
        case F.Intrinsic() as function:
            quotient = operands_of(first, P.DIVIDE)
            if function is F.FLOOR and quotient and _is_nonzero(quotient[1]):
                return Apply(P.DIVIDE_DOWN, quotient, WHOLE)
            is_sure = function is F.CLAMP and is_known_order(*operands[1:])
            return of(function, REFUSES if function.can_refuse and not is_sure else SAFE)
        case "sum":
            return of(P.SUM)
        case "count":
            return of(P.COUNT if operands[1:] else P.LENGTH)
        case "best" | "worst":
            is_best = expr.operator == "best"
            if isinstance(type, Maybe) and operands[1:]:
                return of(F.BEST_IF_ANY if is_best else F.WORST_IF_ANY)
            if isinstance(type, Maybe):
                items = as_pool(first)
                items = items if is_best else Apply(F.LAST, [items, _ONE], items.type)
                return Apply(F.ITEM_IF_ANY, [items, _ONE], type)
            if operands[1:] or first.type == POOL:
                return of(P.BEST if is_best else P.WORST, REFUSES)
            return of(P.LARGEST if is_best else P.SMALLEST, REFUSES)
        case "percent":
            return first
        case "as_code":
            return Apply(P.CODE, [Literal(0, WHOLE), first], type)
        case "as_dice":
            return of(P.FLAT_DICE)
        case "braces" | "one_of" | "where" | "rolled":
            raise AssertionError("the parts of these are no plain operands")


def as_pool(items: Expr) -> Expr:
    item = item_of(items.type)
    order = P.DECLARED_ORDER if isinstance(item, Named) and not item.ordered else P.HIGHEST_FIRST
    return Apply(order, [items], CollectionOf(item, "pool"))


def as_list(values: Expr) -> Expr:
    """A set or a range in the order of a `for`. A list and a pool are in theirs already."""
    item = item_of(values.type)
    if isinstance(values.type, RangeOf):
        listing = WHOLES_LISTED if item is WHOLE else P.STEPS
        return Apply(listing, ends_of(values), CollectionOf(item, "list"))
    if isinstance(item, Named) and not (is_list(values.type) or is_pool(values.type)):
        return Apply(P.SORTED, [values], values.type)
    return values


def ends_of(values: Expr) -> Sequence[Expr]:
    item = item_of(values.type)
    if isinstance(values, Literal):
        return Literal(values.value.low, item), Literal(values.value.high, item)
    ends = (Apply(P.PART, [values], Maybe(item), end) for end in ("low", "high"))
    return operands_of(values, P.RANGE) or [Apply(P.CLOSED, [end], item) for end in ends]


def _totals_by_row(lowering: Context, pick: model.Expr) -> Literal:
    totals: tuple[tuple[Range[int], ...], ...]
    if isinstance(pick, model.Pick):
        rows = lowering.ruleset.get(pick.name, RandomTable).rows.lookup.all_rows()
        totals = tuple(tuple(replace(each, text="") for each in r.keys[0].ranges) for r in rows)
    else:
        most = next(
            part for part in model.walk(model.children(pick)[1]) if isinstance(part, model.Const)
        )
        totals = tuple((Range(place, place),) for place in range(1, len(most.value) + 1))
    return Literal(totals, CollectionOf(CollectionOf(RangeOf(WHOLE), "list"), "list"))


def _is_nonzero(expr: Expr) -> bool:
    return isinstance(expr, Literal) and bool(expr.value)


def held(value: Expr, low: Expr | None, high: Expr | None, type: Type) -> Expr:
    """The value, which stops at these ends."""
    if high and not is_known_order(value, high):
        value = Apply(F.MIN, [value, high], type)
    if low and not is_known_order(low, value):
        value = Apply(F.MAX, [value, low], type)
    return value
