"""The odds of a rule's outputs as rows to draw, as JSON, as CSV and as an SVG picture."""

import csv
import io
import re
from collections.abc import Sequence
from fractions import Fraction
from html import escape
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from rules_dsl.basics.steering import visible
from rules_dsl.model.types import RangeOf, Type, is_numeric, is_ordered, present
from rules_dsl.model.writing import write, write_chance, write_range, write_rounded
from rules_dsl.runtime import json_form

_SHORT_TAIL, _FEW_ROWS, _MOST_ROWS = 5, 20, 60
_SLIGHT = Fraction(1, 10_000)
_FONT = 'font-family="sans-serif" font-size="13"'
_NOT_IN_XML = re.compile(r"[\ud800-\udfff\ufffe\uffff]")
_RIGHT, _FAINT = 'text-anchor="end"', 'fill="#555"'

# What a spreadsheet does not keep as text: a formula, a truth value, or digits with only such
# company as they have in a date, a time or an amount. A plain whole number is safe as a number.
_MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    "|sep(tember|t)?|oct(ober)?|nov(ember)?|dec(ember)?"
)
_CONVERTED = re.compile(
    rf"""[=+@-].* | true | false
    | (?!(0|[1-9][0-9]{{0,14}})$) (?!.*\.\.) (?=.*\d)
      ([\d\s.,:/%$€£()-]|{_MONTH}|[ap]m|e\+?(?=-?\d))+
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


class Distribution(NamedTuple):
    """An output's values with their chances, in the order of its type."""

    name: str
    type: Type
    chances: list[tuple[Any, Fraction]]

    @property
    def is_numeric(self) -> bool:
        return is_numeric(present(self.type))

    @property
    def is_ordered(self) -> bool:
        return is_ordered(present(self.type))

    @property
    def is_fixed(self) -> bool:
        """Whether the dice cannot change it."""
        return self.chances[0][1] == 1

    @property
    def summary(self) -> str:
        """The mean, over the outcomes that have a value."""
        given = [(value, chance) for value, chance in self.chances if value is not None]
        if not self.is_numeric or not given:
            return ""
        share = sum(chance for _, chance in given)
        mean = Fraction(sum(value * chance for value, chance in given), share)
        return f"mean {write_rounded(mean, self.type)}" + (
            " where it has a value" if share < 1 else ""
        )


class Row(NamedTuple):
    label: str
    chance: Fraction
    at_least: Fraction | None


def _at_least(distribution: Distribution) -> list[Fraction | None]:
    from_the_top = list(accumulate(chance for _, chance in reversed(distribution.chances)))
    pairs = zip(distribution.chances, reversed(from_the_top), strict=True)
    return [total if distribution.is_ordered and v is not None else None for (v, _), total in pairs]


def rows_of(distribution: Distribution) -> list[Row]:
    """A row for each value. Of many numbers, long thin ends and then neighbours are merged."""
    pairs = zip(distribution.chances, _at_least(distribution), strict=True)
    rows = [Row(write(value, distribution.type), chance, total) for (value, chance), total in pairs]
    if len(rows) <= _FEW_ROWS or not distribution.is_numeric:
        return rows
    first = next(place for place, row in enumerate(rows) if row.at_least is not None)
    whole = rows[first].at_least or 0
    above = [row.at_least or 0 for row in rows]
    low = next(
        n for n in range(first, len(rows)) if whole - above[n] + rows[n].chance >= whole * _SLIGHT
    )
    high = next(n for n in reversed(range(len(rows))) if above[n] >= whole * _SLIGHT)
    low = low if low - first > _SHORT_TAIL else first
    high = high if len(rows) - 1 - high > _SHORT_TAIL else len(rows) - 1
    size = (high - low) // _MOST_ROWS + 1
    cuts = sorted({0, first, *range(low, high + 1, size), high + 1, len(rows)})
    return [_merged(rows[start:stop]) for start, stop in pairwise(cuts)]


def _merged(rows: Sequence[Row]) -> Row:
    label = f"{rows[0].label} to {rows[-1].label}" if rows[1:] else rows[0].label
    return Row(label, sum((row.chance for row in rows), Fraction()), rows[0].at_least)


def _chance(chance: Fraction) -> dict[str, Any]:
    return {"exact": str(chance), "probability": json_form(chance)}


def as_document(distributions: Sequence[Distribution], refused: Fraction) -> dict[str, Any]:
    outputs = {
        d.name: [{"value": json_form(value), **_chance(chance)} for value, chance in d.chances]
        for d in distributions
    }
    return {"outputs": outputs, "refused": _chance(refused)}


def as_csv(distributions: Sequence[Distribution], refused: Fraction) -> str:
    """The exact chance has two columns, since a spreadsheet would read 1/6 as a date."""
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(["output", "value", "probability", "at_least", "numerator", "denominator"])
    for distribution in distributions:
        for (value, chance), total in zip(
            distribution.chances, _at_least(distribution), strict=True
        ):
            figures = [json_form(chance), json_form(total), *chance.as_integer_ratio()]
            cell = _csv_value(value, distribution.type)
            table.writerow([_csv_text(distribution.name), cell, *figures])
    if refused:
        table.writerow(["(refused)", "", json_form(refused), "", *refused.as_integer_ratio()])
    return text.getvalue()


def _csv_value(value: Any, type: Type) -> Any:
    kind = present(type)
    if value is not None and is_numeric(kind):
        return json_form(value)
    text = write(value, type)
    if isinstance(kind, RangeOf) and _is_converted(text):
        text = write_range(value, kind.item)  # `1 to 5`, since `1-5` would be the fifth of January
    return _csv_text(text)


def _csv_text(text: str) -> str:
    return visible(f"'{text}" if _is_converted(text) else text)


def _is_converted(text: str) -> bool:
    return _CONVERTED.fullmatch(text.strip()) is not None


def as_svg(
    title: str, inputs: str, distributions: Sequence[Distribution], refused: Fraction
) -> str:
    varied = [d for d in distributions if len(d.chances) > 1] or distributions
    panels = [(d, rows_of(d)) for d in varied]
    labels = 24 + 8 * min(max(len(row.label) for _, rows in panels for row in rows), 60)
    width = max(labels + 500, 32 + 7 * min(len(inputs), 160), 32 + 11 * min(len(title), 100))
    parts = [
        _text(16, 30, title, 'font-size="18" font-weight="bold"'),
        _text(16, 50, inputs, _FAINT),
    ]
    y = 58
    for distribution, rows in panels:
        y += 26
        parts.append(_text(16, y, distribution.name, 'font-weight="bold"'))
        parts.append(_text(28 + 8 * len(distribution.name), y, distribution.summary, _FAINT))
        parts.append(_text(labels + 390, y, "chance", f"{_RIGHT} {_FAINT}"))
        if distribution.is_ordered:
            parts.append(_text(labels + 470, y, "at least", f"{_RIGHT} {_FAINT}"))
        tallest = max(row.chance for row in rows)
        for row in rows:
            y += 20
            bar = max(round(300 * row.chance / tallest), 1)
            parts.append(_text(labels, y, row.label, _RIGHT))
            parts.append(
                f'<rect x="{labels + 10}" y="{y - 12}" width="{bar}" height="15" fill="#35608f"/>'
            )
            parts.append(_text(labels + 390, y, write_chance(100 * row.chance, 2), _RIGHT))
            if row.at_least is not None:
                parts.append(_text(labels + 470, y, write_chance(100 * row.at_least, 2), _RIGHT))
    if refused:
        y += 26
        parts.append(_text(16, y, f"Refused: {write_chance(100 * refused, 2)}", _FAINT))
    size = f'width="{width}" height="{y + 18}" viewBox="0 0 {width} {y + 18}"'
    return "\n".join(
        [
            "<!-- Generated by rules-dsl. -->",
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} {_FONT}>',
            f"<title>{_xml_text(title)}</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            *filter(None, parts),
            "</svg>\n",
        ]
    )


def _text(x: int, y: int, words: str, style: str) -> str:
    return words and f'<text x="{x}" y="{y}" {style}>{_xml_text(words)}</text>'


def _xml_text(text: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", visible(text)))
