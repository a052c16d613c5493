"""Detects the questions that need a pool's order, or a check of values that were sliced away."""

from collections.abc import Sequence

from rules_dsl.lower.operations import Apply, operands_of, parts_of
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.model.functions import Intrinsic
from rules_dsl.model.types import Answer, CollectionOf, Type, is_pool, strip_optional
from rules_dsl.odds.plan.instructions import Draw, Instruction, Let, all_instructions, evaluated_in

_MATCHING = (P.EQUAL, P.UNEQUAL, P.SAME_SET, P.IN, P.NOT_IN, P.COUNT)


def reads_order(instructions: Sequence[Instruction]) -> bool:
    """Whether it matters in which order a pool's faces fell: as text, in a list, or supplied."""
    every = list(all_instructions(instructions))
    draws = [instr for instr in every if isinstance(instr, Draw)]
    if not any(_holds_pool(expr.type) for draw in draws for expr in draw.asked.values()):
        return False
    supplies = [part for draw in draws for e in draw.supply.values() for part in parts_of(e)]
    parts = (part for instr in every for expr in evaluated_in(instr) for part in parts_of(expr))
    return any(_holds_pool(part.type) for part in supplies) or any(
        _tells_order(part) for part in parts if isinstance(part, Apply)
    )


def _tells_order(operation: Apply) -> bool:
    types = [strip_optional(operand.type) for operand in operation.operands]
    if operation.primitive is P.WRITE:
        return _holds_pool(types[0])
    may_match = operation.primitive in _MATCHING or isinstance(operation.primitive, Intrinsic)
    return may_match and any(not is_pool(t) and _holds_pool(t) for t in types)


def _holds_pool(type: Type) -> bool:
    type = strip_optional(type)
    if isinstance(type, Answer):
        return any(map(_holds_pool, type.fields.values()))
    return isinstance(type, CollectionOf) and (is_pool(type) or _holds_pool(type.item))


def drops_growth(instructions: Sequence[Instruction], kept: Sequence[Instruction]) -> bool:
    """Whether a step is left out whose value may pass a limit of the engine."""
    names = {each.name for each in all_instructions(kept) if isinstance(each, Let)}
    return any(
        operands_of(part, P.LIMITED, P.JOIN_LISTS)
        for each in all_instructions(instructions)
        if isinstance(each, Let) and each.value.operands and each.name not in names
        for part in parts_of(each.value)
    )
