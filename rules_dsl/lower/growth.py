"""Puts a limit on a value wherever it could grow without end, and nowhere else.

Each expression gets a rough size in digits, counting an input as one of everyday size. Products
and joined text add their sizes up. Only what may pass the limit is checked when the rule runs,
so most games have no check at all. A function's `peak` is the largest size that it reaches.
"""

from collections.abc import Callable
from fractions import Fraction

from rules_dsl.lower.operations import Apply, Expr, Kind, Literal, Primitive, Variable, kind_of
from rules_dsl.model.functions import Intrinsic
from rules_dsl.runtime import MOST_DIGITS

EVERYDAY = 100
_A_WORD = 10
_WITHIN_A_STEP = 10 * MOST_DIGITS  # a passing value may be larger than one that is kept

_SMALL = (Kind.FLAG, Kind.MEMBER, Kind.NOTHING)
_SUMS = (Primitive.ADD, Primitive.SUBTRACT)
# These give no more than their largest operand. The sizes of any other's operands add up.
_PICKING = frozenset(
    {
        *(Primitive.CHOOSE, Primitive.FALLBACK),
        *(Primitive.JOIN_LISTS, Primitive.COPIES, Primitive.RECORD, Primitive.CHANGED),
        *(Primitive.CODE, Primitive.RANGE, Primitive.ALLOWED, Primitive.TRACE, Primitive.ANSWER),
    }
)


class Growth:
    """The sizes within one function."""

    def __init__(self, peak_of: Callable[[str], int]) -> None:
        self.peak_of, self.peak = peak_of, EVERYDAY
        self.sizes: dict[str, int] = {}

    def limited(self, expr: Expr, into: str = "") -> Expr:
        """The expression with its checks. `into` is the variable that it is assigned to."""
        expr, size = self._sized(expr)
        if size > MOST_DIGITS:
            expr, size = _checked(expr), MOST_DIGITS
        if into:
            self.sizes[into] = max(size, self.sizes.get(into, 0))
        return expr

    def note_part(self, name: str, whole: Expr) -> None:
        """Gives a variable the size of what it is taken from."""
        self.sizes[name] = max(min(self._sized(whole)[1], MOST_DIGITS), self.sizes.get(name, 0))

    def note_changing(self, name: str) -> None:
        """Gives a variable that a loop changes the largest size that is allowed."""
        self.sizes[name] = MOST_DIGITS

    def limited_arguments(self, call: Apply, into: str) -> Apply:
        """As `limited`, but it checks only the arguments, so that the call stays outermost."""
        call, size = self._call(call)
        self.sizes[into] = min(size, MOST_DIGITS)
        return call

    def _sized(self, expr: Expr) -> tuple[Expr, int]:
        match expr:
            case Literal():
                return expr, _size_of(expr.value)
            case Variable():
                size = self.sizes.get(expr.name, EVERYDAY)
                return expr, 0 if kind_of(expr.type) in _SMALL else size
            case Apply():
                if expr.primitive is Primitive.PICK:
                    return expr, EVERYDAY  # rolling it has limits of its own
                is_call = expr.primitive is Primitive.CALL
                expr, size = self._call(expr) if is_call else self._operation(expr)
        if kind_of(expr.type) in _SMALL:
            return expr, 0
        self.peak = max(self.peak, min(size, MOST_DIGITS))
        return (_checked(expr), MOST_DIGITS) if size > _WITHIN_A_STEP else (expr, size)

    def _operation(self, expr: Apply) -> tuple[Apply, int]:
        if expr.primitive in (Primitive.WHERE, Primitive.MAPPED):
            items, size = self._sized(expr.operands[0])
            each = expr.operands[1]
            assert isinstance(each, Apply)
            self.sizes[each.name] = size
            body, result = self._sized(each.operands[0])
            return expr.on(
                [items, each.on([body])]
            ), size if expr.primitive is Primitive.WHERE else result
        sized = [self._sized(operand) for operand in expr.operands]
        sizes = [size for _, size in sized] or [0]
        if any(new is not old for (new, _), old in zip(sized, expr.operands, strict=True)):
            expr = expr.on([operand for operand, _ in sized])
        if expr.primitive in _SUMS and kind_of(expr.type) in (Kind.WHOLE, Kind.CODE):
            # Adding two values that are both at the limit may double one.
            return expr, max(sizes) + 1 if min(sizes) >= MOST_DIGITS else max(sizes)
        if expr.primitive is Primitive.WRITE and kind_of(expr.operands[0].type) in _SMALL:
            return expr, _A_WORD
        if expr.primitive is Primitive.PART and kind_of(expr.operands[0].type) is Kind.MEMBER:
            return expr, EVERYDAY
        function = expr.primitive
        selects = function in _PICKING or (
            isinstance(function, Intrinsic) and (function.picks or function.selects)
        )
        return expr, max(sizes) if selects else sum(sizes)

    def _call(self, call: Apply) -> tuple[Apply, int]:
        sized = [self._sized(operand) for operand in call.operands]
        largest = max([EVERYDAY, *(size for _, size in sized)])
        peak = largest * self.peak_of(call.name) // EVERYDAY
        self.peak = max(self.peak, min(peak, MOST_DIGITS))
        if peak <= MOST_DIGITS:
            return call.on([operand for operand, _ in sized]), peak
        return call.on([_checked(e) if size > EVERYDAY else e for e, size in sized]), peak


def _checked(expr: Expr) -> Expr:
    is_checked = isinstance(expr, Apply) and expr.primitive is Primitive.LIMITED
    return expr if is_checked else Apply(Primitive.LIMITED, [expr], expr.type)


def _size_of(value: object) -> int:
    if isinstance(value, int | Fraction):
        return (value.numerator.bit_length() + value.denominator.bit_length()) // 3
    return _A_WORD
