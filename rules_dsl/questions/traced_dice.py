"""A random number generator that records each face, and the wording of those faces."""

from collections.abc import Iterator, Sequence
from random import Random

from rules_dsl.basics.diagnostics import listing
from rules_dsl.prose.sentences import PHRASES
from rules_dsl.runtime import MOST_EXPLOSIONS, Code, Dice, DiceTerm, among, exploding_faces

_MOST_FACES = 40


class TracedDice(Random):
    def __init__(self, seed: int | None) -> None:
        super().__init__(seed)
        self.faces: list[int] = []

    def randint(self, a: int, b: int) -> int:
        self.faces.append(super().randint(a, b))
        return self.faces[-1]


def listed_faces(dice: Dice | Code, faces: Sequence[int]) -> str:
    """The faces in the order of their throws. A reroll or a compound die is one entry."""
    entries, thrown = list(map(str, faces)), iter(faces)
    if faces and isinstance(dice, Dice):
        terms = (term for term in dice.terms for _ in range(term.number))
        entries = [entry for term in terms for entry in _entries_of_die(term, thrown)]
    return listing(entries, most=_MOST_FACES)


def _entries_of_die(term: DiceTerm, thrown: Iterator[int]) -> list[str]:
    if term.each:
        own = [
            e for t in term.each.terms for _ in range(t.number) for e in _entries_of_die(t, thrown)
        ]
        return [f"({', '.join(own)})"]
    face = next(thrown)
    words = [str(term.shows[face - 1] if term.shows else face)]
    if among(face, term.rerolls):
        face = next(thrown)
        words = [f"{words[0]}{PHRASES['rerolled']}{face}"]
    while len(words) <= MOST_EXPLOSIONS and among(face, exploding_faces(term)):
        face = next(thrown)
        words.append(str(face))
    return [" + ".join(words)] if term.compounds else words
