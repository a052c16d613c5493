"""Lowers an input, with the check of its range."""

from rules_dsl.basics.diagnostics import listing
from rules_dsl.lower.comparisons import between
from rules_dsl.lower.operations import Literal, Primitive, Variable, negated, test
from rules_dsl.lower.plan import Allowed, Parameter
from rules_dsl.model.ruleset import Domain, Input
from rules_dsl.model.types import Maybe, RangeOf, Type, item_or_self, strip_optional, unit_of
from rules_dsl.model.writing import write_range


def parameter_of(given: Input) -> Parameter:
    default = Literal(given.default.value, given.type) if given.default else None
    allowed = _allowed(given.name, given.type, given.domain) if given.domain else None
    return Parameter(given.name, given.type, default, allowed)


def _allowed(name: str, stated: Type, domain: Domain) -> Allowed:
    type = strip_optional(stated)
    item = item_or_self(type)
    words = listing([write_range(part, item) for part in domain.ranges], "or", most=30)
    outside = None
    if len(domain.ranges) == 1 and item is type:
        outside = negated(between(Variable(name, item), Literal(domain.ranges[0], RangeOf(item))))
        if isinstance(stated, Maybe):
            outside = test(Primitive.AND, test(Primitive.IS_GIVEN, Variable(name, stated)), outside)
    return Allowed(domain.ranges, words, unit_of(item), outside)
