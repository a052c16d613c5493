"""Compiles a rule's statements to a control-flow graph that keeps the number of states small.

`deals` finds what is read of each pool, `translate` gives instructions in SSA form, `schedule`
drops dead ones and orders the rest, and `stages` cuts them into blocks at each draw.
"""

from collections.abc import Collection, Mapping, Sequence

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import Expr
from rules_dsl.lower.plan import Plan
from rules_dsl.lower.statements import Statement
from rules_dsl.model.types import Type
from rules_dsl.odds.plan.needs import drops_growth, reads_order
from rules_dsl.odds.plan.schedule import schedule
from rules_dsl.odds.plan.stages import ControlFlowGraph, stages_of
from rules_dsl.odds.plan.taint import tail_variables
from rules_dsl.odds.plan.translate import gather


def plan_odds(
    plan: Plan,
    at: Span,
    inputs: Mapping[str, Type],
    body: Sequence[Statement],
    wanted: Sequence[Expr],
    supplied: Collection[str] = (),
    tail_inputs: Collection[str] = (),
    in_order: bool = False,
) -> ControlFlowGraph:
    """The graph that computes the joint distribution of `wanted`, once the body has run.

    The throws of each `supplied` roll are one more input, with the name that `supply_of` gives.
    With `in_order`, a pool that is wanted as it is has the order of its throw.
    """
    instructions, results, varying, pools = gather(
        plan, at, inputs, body, wanted, supplied, in_order
    )
    kept, unasked = schedule(instructions, results, varying)
    tails = tail_variables(kept, tail_inputs)
    start, stages = stages_of(at, kept, results, varying, tails)
    return ControlFlowGraph(
        start,
        stages,
        kept,
        unasked,
        tails,
        pools,
        reads_order(kept),
        drops_growth(instructions, kept),
    )
