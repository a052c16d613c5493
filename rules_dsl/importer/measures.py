"""Groups units into measures, and declares those that the tables use."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from rules_dsl.basics.diagnostics import Problems
from rules_dsl.basics.source import Source
from rules_dsl.syntax import tree
from rules_dsl.syntax.grids.keys import singular
from rules_dsl.syntax.parser import parse

# Only what is the same in every game. How coins or turns compare is for the book to say.
_EVERYDAY: dict[str, dict[str, int]] = {
    "time": {"second sec": 1, "minute min": 60, "hour hr": 3600, "day": 86_400, "week": 604_800},
    "imperial length": {"inch": 1, "foot ft": 12, "yard yd": 36, "mile mi": 63_360},
    "metric length": {"mm": 1, "cm": 10, "m meter metre": 1000, "km kilometer kilometre": 10**6},
    "imperial weight": {"oz ounce": 1, "lb pound": 16},
    "metric weight": {"g gram": 1, "kg kilogram": 1000},
}
_SIZES = {
    unit: (family, Fraction(size))
    for family, sizes in _EVERYDAY.items()
    for spellings, size in sizes.items()
    for unit in spellings.split()
}
_PREFIXES = {"k": 1000, "K": 1000, "M": 10**6}
_PREFIXED = re.compile(r"([kKM])([A-Z][a-z]+)")  # `MCr`


class Rate(NamedTuple):
    """One `unit` is `size` of the `other`."""

    unit: str
    size: Fraction
    other: str


def _with_rates(rates: Iterable[Rate]) -> dict[str, tuple[str, Fraction]]:
    """The everyday sizes and those of the book, unless the book contradicts itself."""
    sizes = dict(_SIZES)
    for rate in rates:
        unit, other = singular(rate.unit), singular(rate.other)
        if unit in _SIZES or other in _SIZES:
            continue  # `1 inch = 5 feet` is the scale of a map
        family, size = sizes.setdefault(other, (other, Fraction(1)))
        own_family, own_size = sizes.setdefault(unit, (unit, Fraction(1)))
        factor = rate.size * size / own_size
        if own_family == family and factor != 1:
            return _SIZES
        sizes |= {u: (family, s * factor) for u, (f, s) in sizes.items() if f == own_family}
    return sizes


class Measures:
    """`stated` are the designer's `measure` lines. The units of those `declared` need no line."""

    def __init__(
        self, stated: Iterable[str], declared: Iterable[Sequence[str]], rates: Iterable[Rate]
    ) -> None:
        self.lines = [f"measure {' '.join(m.split()).removeprefix('measure ')}" for m in stated]
        parsed = parse(Source("", "\n".join(self.lines)), Problems()).declarations
        given = [measure for measure in parsed if isinstance(measure, tree.Measure)]
        self.names = {measure.name.text for measure in given}
        measures = [*declared, *([unit.name.text for unit in measure.units] for measure in given)]
        self._given = {unit: f"given {n}" for n, units in enumerate(measures) for unit in units}
        self._sizes = _with_rates(rates)

    def _size(self, unit: str) -> tuple[str, Fraction]:
        """The unit's family, and its size in that family."""
        name = singular(unit)
        if name not in self._sizes and (found := _PREFIXED.fullmatch(name)):
            family, size = self._size(found[2])
            return family, size * _PREFIXES[found[1]]
        return self._sizes.get(name, (name, Fraction(1)))

    def are_comparable(self, units: Iterable[str]) -> bool:
        return len({self._given.get(unit) or self._size(unit)[0] for unit in units}) < 2

    def declarations(self, uses: dict[str, str], name_for: Callable[[str], str]) -> list[str]:
        """The `measure` lines. `uses` maps each unit to the title of the first column with it."""
        families: dict[str, list[str]] = {}
        for unit in uses:
            if unit not in self._given:
                families.setdefault(self._size(unit)[0], []).append(unit)
        lines = list(self.lines)
        for family, units in families.items():
            base, *others = sorted(units, key=lambda unit: (self._size(unit)[1], len(unit)))
            sizes = [f"{u} = {self._size(u)[1] / self._size(base)[1]} {base}" for u in others]
            name = name_for(family.split()[-1] if family in _EVERYDAY else uses[units[0]])
            lines.append(f"measure {name}: {', '.join([base, *sizes])}")
        return lines
