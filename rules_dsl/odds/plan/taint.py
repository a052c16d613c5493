"""Finds the variables that may hold the tail of a tally, by a forward taint analysis."""

from collections.abc import Collection, Iterable, Sequence, Set

from rules_dsl.lower.operations import Expr, Kind, Variable, kind_of
from rules_dsl.lower.statements import Play
from rules_dsl.odds.plan.instructions import Draw, Instruction, Jump, Let, Repeat, all_instructions

_HOLDERS = (Kind.WHOLE, Kind.NUMBER, Kind.ANSWER)


def may_be_tail(expr: Expr, tails: Set[str]) -> bool:
    """Whether its value may be a tail, or a rule's result that holds one."""
    # A copy that merges a fork has the type of the variable's first value, which may be none.
    return not tails.isdisjoint(expr.reads) and (
        isinstance(expr, Variable) or kind_of(expr.type) in _HOLDERS
    )


def tail_variables(instructions: Sequence[Instruction], inputs: Collection[str]) -> set[str]:
    """`inputs` are those that may hold one from the start."""
    tails = set(inputs)
    if tails or any(instr.is_fence for instr in instructions):
        every, known = all_instructions(instructions), -1
        while len(tails) > known:
            known = len(tails)
            for instr in every:
                tails.update(_tainted_by(instr, tails))
    return tails


def _tainted_by(instr: Instruction, tails: Set[str]) -> Iterable[str]:
    match instr:
        case Let() if may_be_tail(instr.value, tails):
            return instr.sets
        case Draw(source=Play()) if instr.is_fence or not tails.isdisjoint(instr.reads):
            return [n for n, expr in instr.asked.items() if kind_of(expr.type) in _HOLDERS]
        case Jump():
            return [name for name, given in instr.arguments.items() if given in tails]
        case Repeat():
            copies = (*instr.carried.items(), *instr.results.items())
            return [*instr.tallies, *(name for name, given in copies if given in tails)]
        case _:
            return ()
