"""The items of a pool or a hand in the order that they came, for the rare rule that tells it."""

from collections import Counter
from collections.abc import Sequence
from math import perm
from typing import Any

from rules_dsl.probability.budget import Budget
from rules_dsl.probability.faces import first_throw
from rules_dsl.probability.throws import Throws
from rules_dsl.probability.totals import Distribution, added, joined
from rules_dsl.runtime import MOST_EXPLOSIONS, Dice, DiceTerm, among, exploding_faces


def every_throw(dice: Dice, throws: Throws) -> Distribution:
    falls, budget = Distribution({(): 1}, 1), throws.budget
    for term in dice.terms:
        if term.shows or term.each:
            weights, denominator, _ = throws.die(term)
            die = Distribution({(face,): weight for face, weight in weights.items()}, denominator)
        else:
            die = _falls_of_a_die(term, budget)
        for _ in range(term.number):
            budget.hold(len(falls.weights) * len(die.weights))
            budget.spend(len(falls.weights) * len(next(iter(falls.weights))) // 4)
            falls = added(falls, die, budget)
    return falls


def every_draw(number: int, stock: Sequence[Any], budget: Budget) -> Distribution:
    held = Counter(stock)
    hands: dict[tuple[Any, ...], int] = {(): 1}
    for _ in range(number):
        budget.spend(len(hands) * len(held) * 2)
        budget.hold(len(hands) * len(held) // 2)
        hands = {
            (*hand, card): weight * left
            for hand, weight in hands.items()
            for card, copies in held.items()
            if (left := copies - hand.count(card))
        }
    return Distribution(hands, perm(len(stock), number))


def _falls_of_a_die(term: DiceTerm, budget: Budget) -> Distribution:
    """The faces that one die comes to, with those that its explosions add."""
    budget.hold(term.sides)
    first, faces, exploding = first_throw(term, budget), term.faces, exploding_faces(term)
    going: dict[tuple[int, ...], int] = {(face,): weight for face, weight in first.weights.items()}
    parts, denominator = [], first.denominator
    for left in reversed(range(MOST_EXPLOSIONS + 1)):
        for fall in [fall for fall in going if not (left and among(fall[-1], exploding))]:
            shown = (sum(fall),) if term.compounds else fall
            parts.append(Distribution({shown: going.pop(fall)}, denominator))
        budget.hold(len(parts) + len(going) * term.sides)
        going = {(*fall, face): weight for fall, weight in going.items() for face in faces}
        denominator *= term.sides
    return joined(parts).reduced()
