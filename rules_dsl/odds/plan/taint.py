"""Finds the variables that may hold the tail of a tally, by a forward taint analysis."""

from collections.abc import Collection, Iterable, Sequence, Set

from rules_dsl.lower.operations import Expr, Kind, kind_of
from rules_dsl.lower.statements import Play
from rules_dsl.odds.plan.instructions import Draw, Instruction, Jump, Let, Repeat, all_instructions

_HOLDERS = (Kind.WHOLE, Kind.NUMBER, Kind.ANSWER)


def may_be_tail(expr: Expr, tails: Set[str]) -> bool:
    """Or hold one, as the result of a rule may."""
    return not tails.isdisjoint(expr.reads) and kind_of(expr.type) in _HOLDERS


def tail_variables(instructions: Sequence[Instruction], inputs: Collection[str]) -> set[str]:
    """`inputs` are those that may hold one from the start."""
    tails = set(inputs)
    if tails or any(instruction.is_fence for instruction in instructions):
        every, known = list(all_instructions(instructions)), -1
        while len(tails) > known:
            known = len(tails)
            for instruction in every:
                tails.update(_tainted_by(instruction, tails))
    return tails


def _tainted_by(instruction: Instruction, tails: Set[str]) -> Iterable[str]:
    match instruction:
        case Let() if may_be_tail(instruction.value, tails):
            return instruction.sets
        case Draw(source=Play()) if instruction.is_fence or not tails.isdisjoint(instruction.reads):
            return [n for n, expr in instruction.asked.items() if kind_of(expr.type) in _HOLDERS]
        case Jump():
            return [name for name, given in instruction.arguments.items() if given in tails]
        case Repeat():
            copies = (*instruction.carried.items(), *instruction.results.items())
            return [*instruction.tallies, *(name for name, given in copies if given in tails)]
        case _:
            return ()
