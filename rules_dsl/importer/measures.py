"""Knows which units can stand in one column, and declares those that the tables use."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from rules_dsl.basics.diagnostics import Problems
from rules_dsl.basics.source import Source
from rules_dsl.syntax import tree
from rules_dsl.syntax.parser import parse

# Only what is the same in every game. How coins, turns or hexes compare is for the designer to say.
_EVERYDAY: dict[str, dict[str, int]] = {
    "time": {"second sec": 1, "minute min": 60, "hour hr": 3600, "day": 86_400, "week": 604_800},
    "imperial length": {"inch": 1, "foot ft": 12, "yard yd": 36, "mile mi": 63_360},
    "metric length": {"mm": 1, "cm": 10, "m meter metre": 1000, "km kilometer kilometre": 10**6},
    "imperial weight": {"oz ounce": 1, "lb pound": 16},
    "metric weight": {"g gram": 1, "kg kilogram": 1000},
}
_SIZES = {
    unit: (family, size)
    for family, sizes in _EVERYDAY.items()
    for spellings, size in sizes.items()
    for unit in spellings.split()
}


def singular(unit: str) -> str:
    unit = unit.rstrip(".")
    if unit == "feet":
        return "foot"
    if unit.endswith(("ches", "xes", "sses")):
        return unit[:-2]
    return unit[:-1] if len(unit) > 2 and unit.endswith("s") and not unit.endswith("ss") else unit


def _size(unit: str) -> tuple[str, int]:
    return _SIZES.get(singular(unit), (singular(unit), 1))


class Measures:
    """`stated` are the designer's `measure` lines. The units of those `declared` need no line."""

    def __init__(self, stated: Iterable[str], declared: Iterable[Sequence[str]] = ()) -> None:
        self.lines = [f"measure {' '.join(m.split()).removeprefix('measure ')}" for m in stated]
        parsed = parse(Source("", "\n".join(self.lines)), Problems()).declarations
        given = [measure for measure in parsed if isinstance(measure, tree.Measure)]
        self.names = {measure.name.text for measure in given}
        measures = [*declared, *([unit.name.text for unit in measure.units] for measure in given)]
        self._given = {unit: f"given {n}" for n, units in enumerate(measures) for unit in units}

    def compare(self, units: Iterable[str]) -> bool:
        return len({self._given.get(unit) or _size(unit)[0] for unit in units}) < 2

    def declarations(self, uses: dict[str, str], name_for: Callable[[str], str]) -> list[str]:
        """`uses` has each unit, with the title of the first column that holds it."""
        families: dict[str, list[str]] = {}
        for unit in uses:
            if unit not in self._given:
                families.setdefault(_size(unit)[0], []).append(unit)
        lines = list(self.lines)
        for family, units in families.items():
            base, *others = sorted(units, key=lambda unit: (_size(unit)[1], len(unit)))
            sizes = [f"{u} = {Fraction(_size(u)[1], _size(base)[1])} {base}" for u in others]
            name = name_for(family.split()[-1] if family in _EVERYDAY else uses[units[0]])
            lines.append(f"measure {name}: {', '.join([base, *sizes])}")
        return lines
