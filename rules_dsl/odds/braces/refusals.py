"""The exact chance that no roll of a cell is refused."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import partial, reduce
from math import prod

from rules_dsl.basics.graphs import reachable
from rules_dsl.lower.operations import REFUSES
from rules_dsl.lower.statements import Return
from rules_dsl.odds.braces.picks import Braces, Node, Outcome, Rolls, solved
from rules_dsl.odds.reasons import with_reason
from rules_dsl.probability.linear import solution


def unrefused(braces: Braces, root: Node) -> tuple[Fraction, str]:
    """The chance, and the message of one refusal. Raises TooLarge if it is no fraction."""
    return solved(root, "unrefused", partial(_unrefused, braces))


def _unrefused(braces: Braces, part: list[Node]) -> dict[Node, tuple[Fraction, str]]:
    places = {node: place for place, node in enumerate(part)}
    beyond = (n.known["unrefused"] for node in part for n in node.below if n not in places)
    refusal = reduce(with_reason, [*(n.refusal for n in part), *(why for _, why in beyond)])
    if not part[0].outcomes and _may_any_row_refuse(braces):
        raise braces.too_large("these braces may be refused at any depth")
    if not refusal:
        return dict.fromkeys(part, (Fraction(1), ""))
    rows, given = [], []
    for node in part:
        row = {places[node]: Fraction(1)}
        given.append(sum((_equate(braces, o, places, row) for o in node.outcomes), Fraction(0)))
        rows.append(row)
    found = solution(rows, given, braces.calculation.budget)
    return {node: (found[place], refusal) for node, place in places.items()}


def _equate(
    braces: Braces, outcome: Outcome, places: Mapping[Node, int], row: dict[int, Fraction]
) -> Fraction:
    """Adds the outcome's terms within its component to the row, and gives its constant term."""
    if outcome.parts is None:
        return Fraction(0)
    inside = [rolls for rolls in outcome.rolls if rolls.node in places]
    if inside[1:] or any(max(rolls.times.weights) > 1 for rolls in inside):
        message = "these braces branch and may be refused, with a chance that is no fraction"
        raise braces.too_large(message)
    chance = outcome.chance * prod(
        _all_unrefused(braces, rolls) for rolls in outcome.rolls if rolls.node not in places
    )
    for (weights, denominator, _), node in inside:
        again = chance * Fraction(weights[1], denominator)
        row[places[node]], chance = row.get(places[node], 0) - again, chance - again
    return chance


def _all_unrefused(braces: Braces, rolls: Rolls) -> Fraction:
    (weights, denominator, _), (each, _) = rolls.times, rolls.node.known["unrefused"]
    length = max(weights) * (each.denominator.bit_length() - 1)
    braces.calculation.budget.spend(len(weights) * (1 + (length // 256) ** 2))
    return Fraction(sum(w * each ** max(n, 0) for n, w in weights.items()), denominator)


def _may_any_row_refuse(braces: Braces) -> bool:
    """Whether a row may refuse in any table that this one can lead to."""
    lowering = braces.calculation.engine.lowering
    functions = map(lowering.function, reachable([braces.rows], lowering.work.callees))
    ends = (table.body[-1] for table in functions if table.kind == "rows")
    return any(isinstance(end, Return) and end.value.risk is REFUSES for end in ends)
