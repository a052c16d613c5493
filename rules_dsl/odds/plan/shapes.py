"""Which operations the dealer can do face by face, and how one that may refuse is made safe."""

from collections.abc import Callable, Collection

from rules_dsl.lower.operations import (
    PLACE_OF,
    POOL_ORDERS,
    REFUSES,
    TAKEN,
    WEIGHED,
    Apply,
    Expr,
    Literal,
    Variable,
    operands_of,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.model import functions as F
from rules_dsl.model.types import WHOLE, CollectionOf, is_pool, item_of, maybe, strip_optional

# These give the same items as their operand.
WRAPPERS = (*POOL_ORDERS, P.LIMITED, P.CLOSED, WEIGHED)
# The places of the operands that are streams themselves.
STREAMS: dict[object, tuple[int, ...]] = {
    **dict.fromkeys((*WRAPPERS, P.WHERE, P.COLUMN, F.DISTINCT, F.FIRST, F.LAST), (0,)),
    **dict.fromkeys((P.JOIN_LISTS, P.FALLBACK, F.WITHOUT, TAKEN), (0, 1)),
    P.CHOOSE: (1, 2),
}
FOLDS: dict[object, tuple[int, ...]] = {
    **dict.fromkeys((P.SUM, P.LENGTH, P.COUNT, F.GROUPS, F.LONGEST_RUN, F.ITEM_IF_ANY), (0,)),
    **dict.fromkeys((F.BEST_IF_ANY, F.WORST_IF_ANY, *PLACE_OF.values()), (0,)),
    **dict.fromkeys((P.IN, P.NOT_IN), (1,)),
    **dict.fromkeys((P.SAME_FACES, F.WINS), (0, 1)),
}
_BY_PLACE = (F.FIRST, F.LAST, F.ITEM, F.ITEM_IF_ANY)
_ONE = Literal(1, WHOLE)

LARGEST_STREAM = 100  # operations; names that build on one another could double it again and again


def _is_in_order(expr: Apply) -> bool:
    """A deal knows the places of a pool's items, but not those of a list's."""
    if expr.primitive in PLACE_OF.values():
        return any(is_pool(items.type) for items in operands_of(expr.operands[0], P.MAPPED)[:1])
    return expr.primitive not in _BY_PLACE or is_pool(expr.operands[0].type)


def is_stream(expr: Expr) -> bool:
    if not (isinstance(expr, Apply) and isinstance(strip_optional(expr.type), CollectionOf)):
        return False
    return expr.primitive in STREAMS and _is_in_order(expr)


def is_fold(expr: Expr) -> bool:
    if not (isinstance(expr, Apply) and expr.primitive in FOLDS and _is_in_order(expr)):
        return False
    return all(isinstance(expr.operands[n].type, CollectionOf) for n in FOLDS[expr.primitive])


def unwrapped(expr: Expr) -> Expr:
    return unwrapped(inner[0]) if (inner := operands_of(expr, *WRAPPERS)) else expr


def made_safe(expr: Apply) -> tuple[Apply, Expr] | None:
    """For a fold that refuses too few items: one that is none instead, and that refusal."""
    if expr.primitive not in (P.BEST, P.WORST, P.LARGEST, P.SMALLEST, F.ITEM):
        return None
    items, *number = expr.operands
    type = maybe(expr.type)
    refusal = Apply(expr.primitive, [Literal((), items.type), *number], expr.type, risk=REFUSES)
    if expr.primitive in (P.BEST, P.WORST):
        safe = F.BEST_IF_ANY if expr.primitive is P.BEST else F.WORST_IF_ANY
        return Apply(safe, [items, *(number or [_ONE])], type), refusal
    if expr.primitive is not F.ITEM:
        items = Apply(P.HIGHEST_FIRST, [items], CollectionOf(item_of(items.type), "pool"))
    if expr.primitive is P.SMALLEST:
        items = Apply(F.LAST, [items, _ONE], items.type)
    return Apply(F.ITEM_IF_ANY, [items, *(number or [_ONE])], type), refusal


def is_sure(fold: Apply, fewest: Callable[[str], int]) -> bool:
    """Whether a fold that `made_safe` has given is never none, by the fewest items of each pool."""
    items, number = fold.operands
    if not isinstance(number, Literal):
        return False
    needed = number.value if fold.primitive is F.ITEM_IF_ANY else 1
    return bool(number.value >= 0 and 0 < needed <= _fewest(items, fewest))


def _fewest(items: Expr, fewest: Callable[[str], int]) -> int:
    if isinstance(items, Literal):
        return len(items.value or ())
    if isinstance(items, Variable):
        return fewest(items.name)
    if parts := operands_of(items, *WRAPPERS, P.COLUMN, P.JOIN_LISTS):
        return sum(_fewest(part, fewest) for part in parts)
    if (parts := operands_of(items, F.FIRST, F.LAST)) and isinstance(parts[1], Literal):
        return max(min(_fewest(parts[0], fewest), int(parts[1].value)), 0)
    return len(operands_of(items, P.ITEMS))


def counted_in(test: Expr, it: str, pools: Collection[str]) -> Expr | None:
    """The stream in `count(stream, it)` or `it in stream`, if that is what this is."""
    sides = operands_of(test, P.COUNT) or operands_of(test, P.IN, P.NOT_IN)[::-1]
    if (
        sides
        and isinstance(sides[1], Variable)
        and sides[1].name == it
        and it not in sides[0].reads
    ):
        is_lazy = isinstance(sides[0].type, CollectionOf) and any(
            n in pools for n in sides[0].reads
        )
        return sides[0] if is_lazy else None
    return None
