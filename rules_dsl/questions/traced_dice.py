"""Dice that remember their faces, and the words for how each die fell."""

from collections.abc import Iterator, Sequence
from random import Random

from rules_dsl.runtime import MOST_EXPLOSIONS, Dice, DiceTerm, among, exploding_faces


class WatchedDice(Random):
    def __init__(self, seed: int | None) -> None:
        super().__init__(seed)
        self.faces: list[int] = []

    def randint(self, a: int, b: int) -> int:
        self.faces.append(super().randint(a, b))
        return self.faces[-1]


def each_die(dice: Dice, faces: Sequence[int]) -> list[str]:
    """The faces in the order of their throws. A reroll or a compound die is one entry."""
    thrown = iter(faces)
    return [die for term in dice.terms for _ in range(term.number) for die in _one(term, thrown)]


def _one(term: DiceTerm, thrown: Iterator[int]) -> list[str]:
    face = next(thrown)
    words = [str(face)]
    if among(face, term.rerolls):
        face = next(thrown)
        words = [f"{words[0]} rerolled to {face}"]
    while len(words) <= MOST_EXPLOSIONS and among(face, exploding_faces(term)):
        face = next(thrown)
        words.append(str(face))
    return [" + ".join(words)] if term.compounds else words
