"""Hints for a column of text that an expression uses as numbers."""

from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.unit_hints import hint_for_a_rate
from rules_dsl.model.expressions import Expr, Field
from rules_dsl.model.types import class_in
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.printed import CURRENCY_SIGNS, UNIT_IN_FRONT


def text_column_advice(context: Context, text: Expr) -> str | None:
    """How to make the column hold values. None unless the text is read from a column."""
    if not isinstance(text, Field):
        return None
    owner = context.declarations.nodes.get(class_in(text.base.type) or "")
    if not isinstance(owner, tree.Tabular):
        return None
    for place, header in enumerate(owner.table.headers):
        if header.name == text.name:
            column = (cell for row in owner.table.rows for cell in row[place:][:1])
            first = next((c for c in column if not cells.is_empty(cells.plain(c.text))), None)
            sample, known = cells.plain(first.text) if first else "", context.units.measure_of
            rate = ""
            if first and not header.type:
                rate = hint_for_a_rate(
                    context.declarations, known, first.span, sample, is_typed=False
                )
            return rate or _advice(context, header, sample)
    return None


def _advice(context: Context, header: tree.Header, sample: str) -> str:
    if price := UNIT_IN_FRONT.fullmatch(sample):
        mark = price[1].rstrip(".")
        unit = CURRENCY_SIGNS[mark][0] if mark in CURRENCY_SIGNS else mark
        if measure := context.units.measure_of.get(unit):
            return f"To read `{sample}` as an amount, head its column `{header.text}: {measure}`."
        return (
            f"To read `{sample}` as an amount, declare `measure money: {unit}`, "
            f"and head its column `{header.text}: money`."
        )
    return (
        f"The column `{header.text}` holds text, such as `{sample[:40]}`. Leave one value in each "
        "of its cells, such as `3` or `2d6`, and no `: text` in its header."
    )
