"""Values in their written and JSON forms."""

from decimal import Decimal
from enum import Enum
from fractions import Fraction
from re import sub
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


def _grouped(figure: str) -> str:
    """A written number with its thousands marked: `12500 m` as `12,500 m`."""
    return sub(r"(?<![\d.,/])[1-9]\d{3,}(?![\d/])", lambda n: format(Decimal(n[0]), ","), figure)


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


def _as_text(
    answer: Any, units: dict[str, str], renamed: dict[str, str] | None = None
) -> dict[str, str]:
    """Outputs in words, by the same names as `_as_dict` gives them."""
    flat = {}
    for attribute, value in answer._asdict().items():
        name = renamed.get(attribute, attribute) if renamed else attribute
        if hasattr(value, "as_dict") and hasattr(value, "_asdict"):
            method = "as_text"
            while method in value._fields:
                method += "_"
            parts = getattr(value, method)()
            flat.update({f"{name}.{part}": text for part, text in parts.items()})
        else:
            text = _written(value, units.get(name, ""))
            flat[name] = _grouped(text) if isinstance(value, int | Fraction) else text
    return flat
