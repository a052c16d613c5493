"""Makes one die code for a whole sum, where each operator would otherwise make its own."""

from rules_dsl.lower.operations import Apply, Expr, Literal, Primitive, Variable, operands_of
from rules_dsl.model.types import CODE, WHOLE

_ARITHMETIC = (Primitive.ADD, Primitive.SUBTRACT, Primitive.MULTIPLY, Primitive.NEGATE)
_MOST_OPERATORS = 8  # a longer sum would be tiresome to read twice


def fused(expr: Expr) -> Expr:
    """The sum as one code, whose dice and pips are added apart, if each operand is cheap."""
    if expr.type is CODE and _is_plain(expr) and 2 <= _operators(expr) <= _MOST_OPERATORS:
        return Apply(Primitive.CODE, [_part(expr, "dice"), _part(expr, "pips")], CODE)
    return expr


def _operators(expr: Expr) -> int:
    operands = operands_of(expr, *_ARITHMETIC, Primitive.CODE) if expr.type is CODE else ()
    return 1 + sum(map(_operators, operands)) if operands else 0


def _is_plain(expr: Expr) -> bool:
    operands = operands_of(expr, *_ARITHMETIC, Primitive.CODE, Primitive.PART)
    return all(map(_is_plain, operands)) if operands else isinstance(expr, Literal | Variable)


def _part(expr: Expr, name: str) -> Expr:
    if expr.type is WHOLE:
        return expr
    if isinstance(expr, Literal) and not expr.name:
        return Literal(getattr(expr.value, name), WHOLE)
    if parts := operands_of(expr, Primitive.CODE):
        return parts[0] if name == "dice" else parts[1]
    if not isinstance(expr, Apply) or expr.primitive not in _ARITHMETIC:
        return Apply(Primitive.PART, [expr], WHOLE, name)
    operands = [_part(operand, name) for operand in expr.operands]
    if expr.primitive is Primitive.MULTIPLY and any(map(_is_zero, operands)):
        return Literal(0, WHOLE)
    if _is_zero(operands[-1]):
        return operands[0]
    if expr.primitive is Primitive.ADD and _is_zero(operands[0]):
        return operands[1]
    return Apply(expr.primitive, operands, WHOLE)


def _is_zero(expr: Expr) -> bool:
    return isinstance(expr, Literal) and not expr.name and expr.value == 0
