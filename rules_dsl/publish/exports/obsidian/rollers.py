"""Random tables as the Dice Roller plugin reads them.

It takes the dice from the first header, the first two runs of digits in a key for its ends, and the
second column for the result. It knows no sign, no open end, no list of keys and no third column.
"""

from collections.abc import Iterator, Sequence

from rules_dsl.model.ruleset import Ruleset
from rules_dsl.publish.exports import slug
from rules_dsl.publish.exports.notation import roller_formula
from rules_dsl.publish.exports.obsidian.text import NOTHING, at_line_start, block, escape
from rules_dsl.publish.exports.tables import Draw, Part, Variant
from rules_dsl.publish.exports.totals import LaidTable
from rules_dsl.publish.sheet.document import DASH
from rules_dsl.publish.sheet.markdown import pipe_table
from rules_dsl.publish.sheet.notes import paragraphs
from rules_dsl.runtime import Dice

_MOST_WRITTEN_OUT = 10


class Rollers:
    """`note` is the name of the note that holds the tables. Writing one adds to its remarks."""

    def __init__(self, ruleset: Ruleset, note: str, tables: dict[Variant, LaidTable]) -> None:
        self.ruleset, self.note, self.tables = ruleset, note, tables
        parts = (p for t in tables.values() for run in t.runs for cell in run.cells for p in cell)
        self._drawn = {(part.table, part.column) for part in parts if isinstance(part, Draw)}
        self._ids: dict[tuple[Variant, int | None], str] = {}
        taken = set[str]()
        for variant, table in tables.items():
            for column in (None, *self._columns_alone(variant)):
                name = "" if column is None else f"_{table.fixed.source.columns[column].name}"
                wish = slug((table.fixed.key + name).lower())
                while wish in taken:
                    wish += "-again"
                taken.add(wish)
                self._ids[variant, column] = wish

    def roller(self, variant: Variant, column: int | None = None, times: str = "") -> str:
        block_id = self._ids.get((variant, column)) or self._ids[variant, None]
        return f"`dice: {times}[[{self.note}#^{block_id}]]`"

    def sections(self) -> Iterator[str]:
        """The paragraphs of the note, below its title."""
        for variant, table in self.tables.items():
            fixed = table.fixed
            whole = self._table(variant, None)
            columns = {n: self._table(variant, n) for n in self._columns_alone(variant)}
            yield f"## {escape(fixed.title)}"
            yield from map(block, paragraphs(fixed.head.notes, self.ruleset))
            yield self.roller(variant)
            yield whole
            if table.remarks:
                said = (escape(remark.replace("`", "")) for remark in dict.fromkeys(table.remarks))
                yield "> [!note]\n" + "\n".join(f"> {remark}" for remark in said)
            for column, alone in columns.items():
                yield f"### {escape(f'{fixed.title}: {fixed.headers[column]}')}"
                yield "This column stands alone for the tables that roll on it."
                yield alone

    def _columns_alone(self, variant: Variant) -> list[int]:
        """The columns that need a table of their own, because another table draws on them."""
        width = len(self.tables[variant].fixed.headers)
        return [n for n in range(width) if width > 1 and (variant, n) in self._drawn]

    def _table(self, variant: Variant, column: int | None) -> str:
        table = self.tables[variant]
        headers = [escape(header) for header in table.fixed.headers]
        columns = range(len(headers)) if column is None else [column]
        is_drawn = len(columns) == 1 and (variant, columns[0]) in self._drawn
        shift = _shift(table)
        formula = roller_formula(table.dice + Dice((), shift))
        if shift:
            table.remarks.append(
                f"The plugin reads no key below 0, so this rolls `{formula}`, "
                f"and each key is {shift} higher."
            )
        rows = [[f"`dice: {formula}`", " · ".join(headers[n] for n in columns)]]
        for run in table.runs:
            low, high = run.low + shift, run.high + shift
            first, *rest = (
                self._cell(run.cells[n], table) or (NOTHING if is_drawn else DASH) for n in columns
            )
            labelled = (f" · **{h}:** {cell}" for h, cell in zip(headers[1:], rest, strict=False))
            key = str(low) if low == high else f"{low}–{high}"
            rows.append([key, at_line_start(first) + "".join(labelled)])
        return f"{pipe_table(rows)}\n\n^{self._ids[variant, column]}"

    def _cell(self, parts: Sequence[Part], table: LaidTable) -> str:
        cell = ""
        for part in parts:
            text = self._part(part, table)
            cell += NOTHING + text if cell.endswith("`") and text.startswith("`") else text
        return cell.strip()

    def _part(self, part: Part, table: LaidTable) -> str:
        match part:
            case str():
                return escape(part)
            case Dice():
                if formula := roller_formula(part):
                    return f"`dice: {formula}`"
                table.remarks.append(f"The plugin cannot roll `{part}`, so that stays text.")
                return escape(str(part))
            case Draw():
                return self._draw(part, table)

    def _draw(self, draw: Draw, table: LaidTable) -> str:
        once = self.roller(draw.table, draw.column)
        if draw.times is None:
            return once
        if isinstance(draw.times, int) and draw.times <= _MOST_WRITTEN_OUT:
            return ", ".join([once] * draw.times)
        times = str(draw.times) if isinstance(draw.times, int) else roller_formula(draw.times)
        if times is None:
            table.remarks.append(f"The plugin cannot roll `{draw.times}`, so that stays text.")
            return f"{escape(str(draw.times))} × {once}"
        table.remarks.append("The plugin sets two bars between repeated rolls, and not a comma.")
        return self.roller(draw.table, draw.column, times)


def _shift(table: LaidTable) -> int:
    """The offset that makes every total at least 0, and cancels a negative modifier if any."""
    lowest = table.runs[0].low
    if lowest >= 0:
        return 0
    fate = sum(2 * t.number * t.times for t in table.dice.terms if t.mark == "F")
    return max(int(fate - table.dice.modifier), -lowest)
