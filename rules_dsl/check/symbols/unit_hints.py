"""Hints for a unit that no measure has."""

import re
from collections.abc import Mapping, Sequence

from rules_dsl.basics.edits import Edit, Fix, Hint, after
from rules_dsl.basics.source import Span
from rules_dsl.check.symbols.declarations import Declarations, quoted_names
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.tokens import scan

_RATE = re.compile(r"(?<=[\d ])([^\W\d_]+)/([^\W\d_]+)")


def units_beside(declarations: Declarations, at: Span) -> list[str]:
    """The units in the same column of a table, or else on the same line."""
    if column := _column_of(declarations, at):
        values: Sequence[object] = [cells.literal(cells.plain(cell.text)) for cell in column]
    else:
        line = at.whole_line
        values = [token.value for token in scan(at.source, line.start, line.end)[0]]
    units = (value.unit for value in values if isinstance(value, tree.Amount))
    return list(dict.fromkeys(unit for unit in units if unit.isalpha()))


def hint_for_a_unit(
    declarations: Declarations, measure_of: Mapping[str, str], at: Span, unit: str, more: str
) -> str:
    beside = [other for other in units_beside(declarations, at) if other != unit]
    name = _free_name(declarations, unit)
    if known := next((other for other in beside if other in measure_of), None):
        return (
            f"If it measures what `{known}` does, add `{unit} = … {known}` with its size to "
            f"`measure {measure_of[known]}`. If not, declare `measure {name}: {unit}`.{more}"
        )
    if beside:
        sizes = ", ".join(f"{other} = … {unit}" for other in beside)
        return (
            f"If {quoted_names([unit, *beside])} measure one thing, declare "
            f"them with their sizes: `measure {name}: {unit}, {sizes}`. "
            f"If not, give each a `measure`.{more}"
        )
    line = f"measure {name}: {unit}"
    fix = Fix(f"Declare `{line}`", (_at_the_end(at, line),))
    return Hint(f"Declare it, as in `{line}`.{more}", fix)


def hint_for_a_rate(
    declarations: Declarations, measure_of: Mapping[str, str], at: Span, text: str, is_typed: bool
) -> str:
    """For a cell such as `30 km/h`, and otherwise empty. A typed column gets no new measure."""
    if not (rate := _RATE.search(text)) or cells.literal(_RATE.sub("u", text)) is None:
        return ""
    short = f"{rate[1][0]}p{rate[2][0]}"
    unit = short if short in measure_of else f"{rate[1]}_per_{rate[2]}"
    if is_typed and unit not in measure_of:
        return "A unit is one word. Use one of this column's measure, or add one to that."
    words = f"A unit is one word. Write `{text.replace(rate[0], unit)}`"
    edits = [
        Edit(cell.span, cell.span.text.replace(rate[0], unit))
        for cell in _column_of(declarations, at)
        if rate[0] in cell.span.text
    ]
    if unit not in measure_of:
        line = f"measure {_free_name(declarations, unit)}: {unit}"
        words, edits = f"{words}, and declare `{line}`", [*edits, _at_the_end(at, line)]
    fix = Fix(f"Change `{rate[0]}` to `{unit}`", tuple(edits))
    return Hint(f"{words}.", fix if edits else None)


def _column_of(declarations: Declarations, at: Span) -> list[tree.Cell]:
    for node in declarations.nodes.values():
        rows = node.table.rows if isinstance(node, tree.Tabular) else ()
        for row in rows:
            for place, cell in enumerate(row):
                if cell.span == at:
                    return [each[place] for each in rows]
    return []


def _free_name(declarations: Declarations, unit: str) -> str:
    return "amount" if "amount" not in declarations.nodes else f"{unit.lower()}_amount"


def _at_the_end(at: Span, line: str) -> Edit:
    whole = Span(at.source, 0, len(at.source.text))
    return after(whole, f"\n{line}\n" if whole.text.endswith("\n") else f"\n\n{line}\n")
