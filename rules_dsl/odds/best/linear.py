"""Finds the variables that an expression only adds up, each with a fixed coefficient."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import reduce

from rules_dsl.lower.operations import SAFE, Apply, Expr, Literal, Variable, operands_of
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.model.types import NUMBER, is_numeric
from rules_dsl.runtime import Number, simplest

# A polynomial in the inputs of the question: the factor of each product of those.
Coefficient = dict[tuple[str, ...], Number]
Terms = dict[str, Coefficient]


def constant(number: Number) -> Coefficient:
    return {(): number} if number else {}


def total(terms: Iterable[tuple[tuple[str, ...], Number]]) -> Coefficient:
    found: Coefficient = {}
    for inputs, factor in terms:
        found[inputs] = found.get(inputs, 0) + factor
    return {inputs: factor for inputs, factor in found.items() if factor}


def product(one: Coefficient, other: Coefficient) -> Coefficient:
    return total((tuple(sorted(a + b)), x * y) for a, x in one.items() for b, y in other.items())


def added(one: Terms, other: Terms) -> Terms:
    sums = {n: total([*one.get(n, {}).items(), *other.get(n, {}).items()]) for n in one | other}
    return {name: own for name, own in sums.items() if own}


def scaled(terms: Terms, factor: Coefficient) -> Terms:
    return {name: product(own, factor) for name, own in terms.items() if factor}


def times(coefficient: Coefficient, amount: Expr) -> Expr:
    def combined(primitive: P, parts: Iterable[Expr]) -> Expr:
        return reduce(lambda a, b: Apply(primitive, [a, b], NUMBER), parts)

    if coefficient == constant(1):
        return amount
    products = (
        combined(P.MULTIPLY, [Literal(factor, NUMBER), *(Variable(n, NUMBER) for n in inputs)])
        for inputs, factor in coefficient.items()
    )
    return combined(P.MULTIPLY, [combined(P.ADD, products), amount])


class Linear:
    """`inputs` have one value all through a question."""

    def __init__(self, inputs: Collection[str]) -> None:
        self.inputs = inputs

    def terms(self, expr: Expr) -> Terms:
        """The expression is the sum of these and of itself with 0 for each of them."""
        others = set[str]()
        return {n: own for n, own in self._terms(expr, others).items() if n not in others}

    def _terms(self, expr: Expr, others: set[str]) -> Terms:
        """It adds the variables that are read in any other way to `others`."""
        if isinstance(expr, Variable) and is_numeric(expr.type) and expr.risk is SAFE:
            return {} if expr.name in self.inputs else {expr.name: constant(1)}
        if inner := operands_of(expr, P.SIMPLEST, P.LIMITED):
            return self._terms(inner[0], others)
        if sides := operands_of(expr, P.ADD, P.SUBTRACT):
            sign = constant(1 if operands_of(expr, P.ADD) else -1)
            return added(self._terms(sides[0], others), scaled(self._terms(sides[1], others), sign))
        if (scaling := self._scaling(expr)) and is_numeric(expr.type):
            return scaled(self._terms(scaling[0], others), scaling[1])
        if choice := operands_of(expr, P.CHOOSE):
            one, other = (self._terms(arm, others) for arm in choice[1:])
            others.update(choice[0].reads, (n for n in one | other if one.get(n) != other.get(n)))
            return one
        others.update(expr.reads)
        return {}

    def _scaling(self, expr: Expr) -> tuple[Expr, Coefficient] | None:
        """The operand and its factor, if that is all that the expression does."""
        if inner := operands_of(expr, P.NEGATE):
            return inner[0], constant(-1)
        sides = operands_of(expr, P.DIVIDE)
        if sides and isinstance(sides[1], Literal) and sides[1].value:
            return sides[0], constant(simplest(1 / Fraction(sides[1].value)))
        sides = operands_of(expr, P.MULTIPLY, P.SCALE, P.PERCENT_OF)
        unit = constant(Fraction(1, 100) if operands_of(expr, P.PERCENT_OF) else 1)
        for factor, operand in zip(sides, sides[::-1], strict=True):
            if isinstance(factor, Literal) and is_numeric(factor.type):
                return operand, product(unit, constant(factor.value))
            if isinstance(factor, Variable) and factor.name in self.inputs and factor.risk is SAFE:
                return operand, product(unit, {(factor.name,): 1})
        return None
