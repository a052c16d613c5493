"""What a question needs that the odds otherwise leave aside."""

from collections.abc import Sequence

from rules_dsl.lower.operations import Apply, operands_of, parts_of
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.model.types import POOL, Answer, SetOf, Type, present
from rules_dsl.odds.plan.instructions import Draw, Let, Move, all_moves, evaluated_in

_MATCHING = (P.EQUAL, P.UNEQUAL, P.SAME_SET, P.IN, P.NOT_IN, P.COUNT, P.WITHOUT_REPEATS)


def reads_order(moves: Sequence[Move]) -> bool:
    """Whether it matters in which order a pool's faces fell: as text, in a list, or supplied."""
    every = list(all_moves(moves))
    draws = [move for move in every if isinstance(move, Draw)]
    if not any(_holds_pool(expr.type) for draw in draws for expr in draw.asked.values()):
        return False
    supplies = [part for draw in draws for e in draw.supply.values() for part in parts_of(e)]
    parts = (part for move in every for expr in evaluated_in(move) for part in parts_of(expr))
    return any(_holds_pool(part.type) for part in supplies) or any(
        _tells_order(part) for part in parts if isinstance(part, Apply)
    )


def _tells_order(operation: Apply) -> bool:
    types = [present(operand.type) for operand in operation.operands]
    if operation.primitive is P.WRITE:
        return _holds_pool(types[0])
    return operation.primitive in _MATCHING and any(t is not POOL and _holds_pool(t) for t in types)


def _holds_pool(type: Type) -> bool:
    type = present(type)
    if isinstance(type, Answer):
        return any(map(_holds_pool, type.fields.values()))
    return _holds_pool(type.item) if isinstance(type, SetOf) else type is POOL


def drops_growth(moves: Sequence[Move], kept: Sequence[Move]) -> bool:
    """Whether a step is left out whose value may pass a limit of the engine."""
    names = {move.name for move in all_moves(kept) if isinstance(move, Let)}
    return any(
        operands_of(part, P.LIMITED, P.JOIN_LISTS)
        for move in all_moves(moves)
        if isinstance(move, Let) and move.name not in names
        for part in parts_of(move.value)
    )
