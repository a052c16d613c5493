"""Detects the questions that need a pool's order, or a check of values that were sliced away."""

from collections.abc import Sequence

from rules_dsl.lower.operations import Apply, operands_of, parts_of
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.statements import Play
from rules_dsl.model.types import is_pool
from rules_dsl.odds.plan.instructions import Draw, Instruction, Let, all_instructions, evaluated_in

_GROWING = (P.LIMITED, P.JOIN_LISTS)


def reads_order(instructions: Sequence[Instruction]) -> bool:
    """Whether it matters in which order the pool of a called rule fell, as it does in text."""
    every = all_instructions(instructions)
    if not any(isinstance(instr, Draw) and isinstance(instr.source, Play) for instr in every):
        return False
    parts = parts_of(*[expr for instr in every for expr in evaluated_in(instr)])
    return any(is_pool(told.type) for part in parts for told in operands_of(part, P.WRITE))


def drops_growth(instructions: Sequence[Instruction], kept: Sequence[Instruction]) -> bool:
    """Whether a step is left out whose value may pass a limit of the engine."""
    names = {each.name for each in all_instructions(kept) if isinstance(each, Let)}
    lets = [each for each in all_instructions(instructions) if isinstance(each, Let)]
    dropped = parts_of(*[each.value for each in lets if each.name not in names])
    return any(isinstance(part, Apply) and part.primitive in _GROWING for part in dropped)
