"""The exact chance that no roll of a cell is refused."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from math import lcm, prod

from rules_dsl.chances.linear import System
from rules_dsl.execute.odds.braces.picks import Braces, Node, Outcome, Rolls, solved
from rules_dsl.lower.operations import REFUSES
from rules_dsl.lower.statements import Return


def unrefused(braces: Braces, root: Node) -> tuple[Fraction, str]:
    """The chance, and the message of one refusal. Raises TooLarge if it is no fraction."""
    return solved(root, "unrefused", partial(_unrefused, braces))


def _unrefused(braces: Braces, part: list[Node]) -> dict[Node, tuple[Fraction, str]]:
    places = {node: place for place, node in enumerate(part)}
    beyond = (n.known["unrefused"] for node in part for n in node.below if n not in places)
    refusal = next(filter(None, [*(n.refusal for n in part), *(why for _, why in beyond)]), "")
    if not part[0].outcomes and _may_any_row_refuse(braces):
        raise braces.too_large("these braces may be refused at any depth")
    if not refusal:
        return dict.fromkeys(part, (Fraction(1), ""))
    rows, given = [], []
    for node in part:
        row = {places[node]: Fraction(1)}
        right = sum((_equate(braces, o, places, row) for o in node.outcomes), Fraction(0))
        scale = lcm(right.denominator, *(entry.denominator for entry in row.values()))
        rows.append({place: int(entry * scale) for place, entry in row.items()})
        given.append(int(right * scale))
    budget = braces.calculation.budget
    found, denominator = System(rows, budget).solve(given, budget)
    return {node: (Fraction(found[n], denominator), refusal) for node, n in places.items()}


def _equate(
    braces: Braces, outcome: Outcome, places: Mapping[Node, int], row: dict[int, Fraction]
) -> Fraction:
    """Put what the outcome owes to its own cycle into the row, and give the rest."""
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
    tables = (f for f in braces.calculation.engine.plan.functions.values() if f.kind == "rows")
    ends = (table.body[-1] for table in tables)
    return any(isinstance(end, Return) and end.value.risk is REFUSES for end in ends)
