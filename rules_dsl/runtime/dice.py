"""Dice as a value: what is to be rolled, before it is."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from rules_dsl.runtime.values import Number
from rules_dsl.runtime.work import _LITTLE_WORK

_Runs = tuple[tuple[int, int], ...]  # runs of faces, each from its lowest to its highest


def _among(face: int, faces: _Runs) -> bool:
    return any(low <= face <= high for low, high in faces)


def _written_faces(faces: _Runs) -> str:
    runs = ", ".join(str(low) if low == high else f"{low}..{high}" for low, high in faces)
    return f"[{runs}]" if faces[1:] else runs


class DiceTerm(NamedTuple):
    """Dice of one kind. `keep` is 3 for the best three and -1 for the worst one.

    `drop` is 1 to leave out the worst die and -1 to leave out the best.
    """

    number: int
    sides: int
    times: int = 1
    keep: int = 0
    explodes: bool = False
    mark: str = ""  # "F" for Fate dice, which show -1, 0 or 1, "%" for d%, or the die's name
    drop: int = 0
    compounds: bool = False  # an explosion adds to its own die, and is no die of its own
    explodes_on: _Runs = ()  # if not on the highest face alone
    rerolls: _Runs = ()
    shows: tuple[Any, ...] = ()  # what is on each side of a die that has a name
    each: Any = None  # the Dice whose total stands for each die, as in `6 times 3d6`

    @property
    def faces(self) -> range:
        """What one throw of one die can show. Those of a die with a name are numbered."""
        return range(-1, 2) if self.mark == "F" else range(1, self.sides + 1)

    def __str__(self) -> str:
        size = abs(self.times)
        number = "" if self.number == 1 and self.mark == "%" else self.number
        text = f"{number}d{self.mark or self.sides}"
        if self.shows or self.each:
            is_sum = self.each and (self.each.modifier or self.each.terms[1:])
            one = f"({self.each})" if is_sum else self.mark or str(self.each)
            text = one if self.number == 1 and self.shows else f"{self.number} times {one}"
        if self.explodes and not self.explodes_on:
            text += "!!" if self.compounds else "!"
        text += f"kh{self.keep}" if self.keep > 0 else f"kl{-self.keep}" if self.keep else ""
        text += f"dl{self.drop}" if self.drop > 0 else f"dh{-self.drop}" if self.drop else ""
        if self.rerolls:
            text = "reroll(" + text + ", " + _written_faces(self.rerolls) + ")"
        if self.explodes_on:
            call = "compound(" if self.compounds else "explode("
            text = call + text + ", " + _written_faces(self.explodes_on) + ")"
        return ("-" if self.times < 0 else "+") + text + (f"×{size}" if size != 1 else "")


def _exploding_faces(term: DiceTerm) -> _Runs:
    return (term.explodes_on or ((term.sides, term.sides),)) if term.explodes else ()


def _runs_on(term: DiceTerm, runs: Iterable[tuple[int | None, int | None]]) -> _Runs:
    """The runs, clipped to the faces of this die, sorted and merged."""
    first, last, faces = term.faces.start, term.faces.stop - 1, list[tuple[int, int]]()
    ends = [(first if a is None else max(a, first), last if b is None else b) for a, b in runs]
    for low, high in sorted((low, min(high, last)) for low, high in ends if low <= min(high, last)):
        if faces and low <= faces[-1][1] + 1:
            faces[-1] = faces[-1][0], max(faces[-1][1], high)
        else:
            faces.append((low, high))
    return tuple(faces)


@dataclass(frozen=True)
class Dice:
    """Dice to roll and add up, such as 2d6+1."""

    terms: tuple[DiceTerm, ...]
    modifier: Number = 0  # a fraction only beside d%

    @cached_property
    def plain(self) -> tuple[int, int, int] | None:
        """The number, the sides and the modifier of a few ordinary dice, which roll quickly."""
        if len(self.terms) != 1 or not isinstance(self.modifier, int):
            return None
        number, sides, *_ = term = self.terms[0]
        is_plain = term == DiceTerm(number, sides) and 0 <= number <= _LITTLE_WORK and sides > 0
        return (number, sides, self.modifier) if is_plain else None

    def __str__(self) -> str:
        modifier = f"+{self.modifier}" if self.modifier or not self.terms else ""
        return ("".join(map(str, self.terms)) + modifier.replace("+-", "-")).removeprefix("+")

    def __add__(self, other: "Dice") -> "Dice":
        return Dice(self.terms + other.terms, self.modifier + other.modifier)

    def __sub__(self, other: "Dice") -> "Dice":
        return self + -other

    def __mul__(self, times: int) -> "Dice":
        terms = tuple(term._replace(times=term.times * times) for term in self.terms)
        return Dice(terms, self.modifier * times)

    def __rmul__(self, times: int) -> "Dice":
        return self * times

    def __neg__(self) -> "Dice":
        return self * -1


def _changed_dice(dice: Dice, how: str, runs: list[tuple[int | None, int | None]] | None) -> Dice:
    """The dice after `reroll`, `explode` or `compound`. Without runs, the highest face counts."""
    terms = []
    for term in dice.terms:
        highest = ((term.sides, term.sides),)
        faces = highest if runs is None else _runs_on(term, runs)
        if how == "reroll":
            term = term._replace(rerolls=_runs_on(term, term.rerolls + faces))
        elif faces:
            on = () if faces == highest else faces
            term = term._replace(explodes=True, compounds=how == "compound", explodes_on=on)
        terms.append(term)
    return Dice(tuple(terms), dice.modifier)
