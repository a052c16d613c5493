"""Odds the slow way: call the plain engine once for every way that its dice can fall."""

from collections import Counter
from fractions import Fraction
from random import Random

REFUSED = "refused"


class ScriptedDice(Random):
    """Shows the given faces, then the lowest face of every further die."""

    def __new__(cls, faces):
        return super().__new__(cls)

    def __init__(self, faces):
        self.script, self.thrown = faces, []

    def randint(self, a, b):
        face = self.script[len(self.thrown)] if len(self.thrown) < len(self.script) else a
        self.thrown.append((face, a, b))
        return face


def every_outcome(call, refused, most=20_000):
    """The chance of each result of `call(rng)`, or None if there are more than `most` ways."""
    chances, script = Counter(), []
    for _ in range(most):
        dice = ScriptedDice(script)
        try:
            result = call(dice)
        except refused:
            result = REFUSED
        ways = 1
        for _, low, high in dice.thrown:
            ways *= high - low + 1
        chances[result] += Fraction(1, ways)
        while dice.thrown and dice.thrown[-1][0] == dice.thrown[-1][2]:
            dice.thrown.pop()
        if not dice.thrown:
            return chances
        script = [face for face, _, _ in dice.thrown]
        script[-1] += 1
    return None
