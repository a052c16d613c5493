"""Detects the questions that need a pool's order, or a check of values that were sliced away."""

from collections.abc import Sequence

from rules_dsl.lower.operations import Apply, parts_of
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.model.functions import Intrinsic
from rules_dsl.model.types import Answer, CollectionOf, Type, is_pool, strip_optional
from rules_dsl.odds.plan.instructions import Draw, Instruction, Let, all_instructions, evaluated_in

_MATCHING = (P.EQUAL, P.UNEQUAL, P.SAME_SET, P.IN, P.NOT_IN, P.COUNT)
_GROWING = (P.LIMITED, P.JOIN_LISTS)


def reads_order(instructions: Sequence[Instruction]) -> bool:
    """Whether it matters in which order a pool's faces fell: as text, in a list, or supplied."""
    every = all_instructions(instructions)
    draws = [instr for instr in every if isinstance(instr, Draw)]
    if not any(_holds_pool(expr.type) for draw in draws for expr in draw.asked.values()):
        return False
    supplies = parts_of(*[expr for draw in draws for expr in draw.supply.values()])
    parts = parts_of(*[expr for instr in every for expr in evaluated_in(instr)])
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
    lets = [each for each in all_instructions(instructions) if isinstance(each, Let)]
    dropped = parts_of(*[each.value for each in lets if each.name not in names])
    return any(isinstance(part, Apply) and part.primitive in _GROWING for part in dropped)
