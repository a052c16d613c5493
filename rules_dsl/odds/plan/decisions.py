"""Settles before planning what a question's supplies decide: nobody is asked in plain odds."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rules_dsl.lower.operations import (
    REFUSES,
    RELIES,
    USUAL_PART,
    USUAL_PLACE,
    Apply,
    Expr,
    Literal,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.statements import Arm, Assign, Choose, If, Loop, Statement
from rules_dsl.model.functions import ITEM
from rules_dsl.model.types import FLAG, TEXT, WHOLE


def settled(block: Sequence[Statement], supplied: Collection[str]) -> Iterator[Statement]:
    """Only a decision that is supplied, or open to best play, stays one."""
    for statement in block:
        match statement:
            case Choose() if statement.label not in supplied and statement.sees is None:
                yield Assign(statement.at, statement.name, as_usual(statement))
            case If(arms=(Arm(Apply(primitive=P.IS_SUPPLIED, name=label)), otherwise)) if (
                label not in supplied
            ):
                yield from settled(otherwise.body, supplied)
            case If():
                arms = (Arm(arm.test, tuple(settled(arm.body, supplied))) for arm in statement.arms)
                yield If(statement.at, tuple(arms))
            case Loop():
                yield replace(statement, body=tuple(settled(statement.body, supplied)))
            case _:
                yield statement


def as_usual(choose: Choose) -> Expr:
    options, usual = choose.options, choose.usual
    operands = Literal(choose.label, TEXT), options, usual
    if choose.gives == "some":
        return Apply(USUAL_PART, operands, choose.type_of_option, risk=REFUSES)
    place = Apply(USUAL_PLACE, operands, WHOLE, risk=REFUSES)
    if choose.gives == "place":
        return place
    if usual.type is FLAG and isinstance(options, Literal) and len(set(options.value)) == 2:
        return usual
    return Apply(ITEM, [options, place], choose.type_of_option, risk=RELIES)
