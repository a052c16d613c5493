"""Dice as a value: what is to be rolled, before it is."""

from dataclasses import dataclass
from typing import NamedTuple

from rules_dsl.runtime.values import Number


class DiceTerm(NamedTuple):
    """Dice of one kind. `keep` is 3 for the best three and -1 for the worst one."""

    number: int
    sides: int
    times: int = 1
    keep: int = 0
    explodes: bool = False
    mark: str = ""  # "F" for Fate dice, which show -1, 0 or 1, and "%" for d%

    def __str__(self) -> str:
        size = abs(self.times)
        number = "" if self.number == 1 and self.mark == "%" else self.number
        text = f"{number}d{self.mark or self.sides}"
        text += "!" if self.explodes else ""
        text += f"kh{self.keep}" if self.keep > 0 else f"kl{-self.keep}" if self.keep else ""
        return ("-" if self.times < 0 else "+") + text + (f"×{size}" if size != 1 else "")


@dataclass(frozen=True, slots=True)
class Dice:
    """Dice to roll and add up, such as 2d6+1."""

    terms: tuple[DiceTerm, ...]
    modifier: Number = 0  # a fraction only beside d%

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
