"""Values in their written and JSON forms."""

from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any


def _digits(size: int | Fraction) -> str:
    """As a decimal, if that ends. Python prints a very long whole only by way of Decimal."""
    places = size.denominator.bit_length()
    scaled, rest = divmod(size.numerator * 10**places, size.denominator)
    if rest:
        return str(Decimal(size.numerator)) + "/" + str(Decimal(size.denominator))
    digits = str(Decimal(scaled)).zfill(places + 1)
    return (digits[:-places] + "." + digits[-places:]).rstrip("0").rstrip(".")


def _written(value: Any, unit: str = "") -> str:
    """A value as a rule file would spell it. `unit` follows each number."""
    if value is None or isinstance(value, bool):
        return "none" if value is None else "yes" if value else "no"
    if isinstance(value, int | Fraction):
        return ("-" if value < 0 else "") + _digits(-value if value < 0 else value) + unit
    if hasattr(value, "excludes_low") and not isinstance(value, Enum) and not value.text:
        low = _written(value.low, unit)
        return f"{low}+" if value.high is None else f"{low}..{_written(value.high, unit)}"
    if type(value) is tuple:
        return ", ".join(_written(item, unit) for item in value) or "none"
    return str(value)


def _json_form(value: Any) -> Any:
    if isinstance(value, Fraction):
        is_whole = value.denominator == 1 or not -1e300 < value < 1e300
        return round(value) if is_whole else float(value)
    if type(value) is tuple:
        return [_json_form(item) for item in value]
    if hasattr(value, "_columns"):
        return value.as_dict()
    return value if value is None or isinstance(value, int | float | str) else _written(value)


def _as_dict(answer: Any, renamed: dict[str, str] | None = None) -> dict[str, Any]:
    """Outputs in JSON form. The parts of an output that has its own are named with a dot."""
    flat = {}
    for attribute, value in answer._asdict().items():
        name = renamed.get(attribute, attribute) if renamed else attribute
        if hasattr(value, "as_dict") and hasattr(value, "_asdict"):
            flat.update({f"{name}.{part}": item for part, item in value.as_dict().items()})
        else:
            flat[name] = _json_form(value)
    return flat
