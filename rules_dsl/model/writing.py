"""How the model's values and names are written for people."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import groupby
from math import ceil
from typing import Any

from rules_dsl.model.expressions import Const
from rules_dsl.model.overrides import Figure
from rules_dsl.model.ruleset import Heading
from rules_dsl.model.types import Answer, Quantity, Type, Unit, strip_optional, unit_of
from rules_dsl.runtime import Number, Range, grouped, round_half_away, written

_LONGEST_LISTED_RUN = 6


def write(value: Any, type: Type) -> str:
    """An exact value as a rule file would spell it. It may be the model's or an engine's."""
    record = strip_optional(type)
    if isinstance(record, Answer) and isinstance(value, dict):
        fields = record.fields.items()
        return ", ".join(f"{spoken(name)} {write(value[name], kind)}" for name, kind in fields)
    return written(value, unit_of(type))


def write_const(const: Const) -> str:
    return const.text or write(const.value, const.type)


def write_in_own_unit(figure: Figure, value: Any) -> str:
    if figure.unit is None or not isinstance(value, int | Fraction):
        return write(value, figure.type)
    name, size = figure.unit
    return written(Fraction(value, size), name)


def write_printed(const: Const) -> str:
    """For a note on a sheet, where an amount that was worked out has its thousands marked."""
    is_computed_amount = isinstance(const.type, Quantity) and not const.text
    return grouped(write_const(const)) if is_computed_amount else write_const(const)


def runs_of(copies: Mapping[Any, int]) -> dict[str, int]:
    """The copies of each face or card by its name. A long run of wholes that are alike is one."""
    found: dict[str, int] = {}
    for _, run in groupby(enumerate(copies.items()), _run_key):
        faces = [(face, str(face).replace("-", "−", type(face) is int)) for _, (face, _) in run]
        if len(faces) > _LONGEST_LISTED_RUN:
            faces = [(faces[0][0], f"{faces[0][1]} to {faces[-1][1]}")]
        found |= {name: copies[face] for face, name in faces}
    return found


def _run_key(item: tuple[int, tuple[Any, int]]) -> object:
    place, (face, copies) = item
    return (face - place, copies) if type(face) is int else face


def write_range(values: Range[Any], type: Type) -> str:
    """A range in words, whatever its ends: `5`, `1 to 5`, `more than 10 m but less than 11 m`."""
    low, high = write(values.low, type), write(values.high, type)
    if values.low is None:
        less = f"less than {high}" if values.excludes_high else f"{high} or less"
        return "anything" if values.high is None else less
    if values.high is None:
        return f"more than {low}" if values.excludes_low else f"{low} or more"
    if values.excludes_low:
        return f"more than {low} {'but less than' if values.excludes_high else 'up to'} {high}"
    if values.excludes_high:
        return f"{low} up to just under {high}"
    return low if values.low == values.high else f"{low} to {high}"


def write_chance(points: Number, places: int = 0) -> str:
    """A chance in percentage points, rounded. Only certainty prints as 0% or 100%."""
    scale, (top, bottom) = 10**places, points.as_integer_ratio()
    steps = (2 * top * scale + bottom) // (2 * bottom)
    if top > 0 and (steps == 0 or (places == 0 and top < bottom)):
        return f"<{1 / scale:.{places}f}%"
    if top < 100 * bottom and (steps == 100 * scale or (places == 0 and top > 99 * bottom)):
        return f">{100 - 1 / scale:.{places}f}%"
    return f"{steps / scale:.{places}f}%"


def write_rounded(value: Number, type: Type, places: int = 2) -> str:
    """A mean or another number that is easier to read than to have exactly."""
    return write(Fraction(round_half_away(value * 10**places), 10**places), type)


def write_in(amount: Number, unit: Unit) -> str:
    """An amount in a unit of this size. What three decimals cannot hold is rounded, and says so."""
    name, size = unit
    exact = Fraction(amount, size)
    rounded = Fraction(round_half_away(exact * 1000), 1000)
    is_exact = rounded == exact or not rounded
    return grouped(written(exact, name) if is_exact else f"≈{written(rounded, name)}")


def write_fixed(value: Number, type: Type, places: int, unit: Unit | None = None) -> str:
    """A number with just so many decimals, in its type's own unit unless another is given."""
    name, size = unit or (unit_of(type), 1)
    steps = round_half_away(Fraction(value, size) * 10**places)
    whole, part = divmod(abs(steps), 10**places)
    digits = f"{whole}.{part:0{places}}" if places else str(whole)
    return f"{'-' if steps < 0 else ''}{digits}{name}"


def write_margin(margin: Number | None, type: Type, unit: Unit | None = None) -> str:
    """How far an estimate may be off, rounded up. None is a margin that cannot be known."""
    if margin is None:
        return "±?"
    hundredth = Fraction(unit[1] if unit else 1, 100)
    return f"±{write_fixed(ceil(margin / hundredth) * hundredth, type, 2, unit)}"


def write_figure(value: Any, type: Type, statistic: str) -> str:
    """A statistic in an example: exact if that is short, else rounded."""
    if statistic == "median" or (value * 100).denominator == 1:
        return write(value, type)
    if statistic == "chance":
        return write_chance(value, 1 if 1 < value < 99 else 0)
    return write_rounded(value, type)


def approximately(figure: str) -> str:
    """Marks a decimal that stands in a sentence. One such as `<1%` claims little enough."""
    return figure if figure.startswith(("<", ">", "≈")) else f"≈{figure}"


def unit_words(type: Type) -> str:
    """What a plain number of this type counts."""
    unit = unit_of(type).strip()
    return "in percentage points" if unit == "%" else f"in {unit}" if unit else ""


def spoken(name: str) -> str:
    """`missed_by` as `missed by`."""
    return name.replace("_", " ").replace(".", " ").strip()


def title_of(head: Heading) -> str:
    """The declaration's title, or else its name as one."""
    words = spoken(head.name)
    return head.title or words[:1].upper() + words[1:]
