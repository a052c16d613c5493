"""Settles before planning what a question's supplies decide: nobody is asked in plain odds."""

from collections.abc import Collection, Sequence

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
from rules_dsl.lower.statements import Arm, Assign, Choose, If, Statement, rewritten
from rules_dsl.model.functions import ITEM
from rules_dsl.model.types import FLAG, TEXT, WHOLE


def settled(block: Sequence[Statement], supplied: Collection[str]) -> Sequence[Statement]:
    """Only a decision that is supplied, or open to best play, stays one."""

    def change(statement: Statement) -> Sequence[Statement]:
        match statement:
            case Choose(sees=None) if statement.label not in supplied:
                return [Assign(statement.at, statement.name, as_usual(statement))]
            case If(arms=(Arm(Apply(primitive=P.IS_SUPPLIED, name=label)), otherwise)):
                return [statement] if label in supplied else otherwise.body
            case _:
                return [statement]

    return rewritten(block, change)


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
