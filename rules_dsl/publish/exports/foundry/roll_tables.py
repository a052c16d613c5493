"""Random tables as Foundry's RollTable documents."""

from functools import cache
from html import escape

from rules_dsl.basics.control_characters import visible
from rules_dsl.publish.exports.foundry.markup import Document, as_text, document, table_uuid
from rules_dsl.publish.exports.notation import foundry_formula
from rules_dsl.publish.exports.tables import Cells, Draw, Part, Variant
from rules_dsl.publish.exports.totals import LaidTable, Run
from rules_dsl.publish.sheet.document import DASH
from rules_dsl.runtime import MOST_EXPLOSIONS, Dice

# Foundry gives up on a draw that nests more tables than this below the first.
_DEEPEST = 5
_BY_HAND = "A table that is named in a result is a link, to roll by hand."
_NO_LIMIT = f"In Foundry, a die does not stop after {MOST_EXPLOSIONS} explosions."


class RollTables:
    """Writing a table adds to its remarks."""

    def __init__(self, module: str, tables: dict[Variant, LaidTable]) -> None:
        self.module, self.tables = module, tables
        self._ends_within = cache(self._ends_within_uncached)

    def documents(self) -> list[Document]:
        return [self._table(table) for table in self.tables.values()]

    def _table(self, table: LaidTable) -> Document:
        formula = self._formula(table.dice, table)
        results = [self._result(run, table) for run in table.runs]
        return document(table.fixed.title, self.module, "table", table.fixed.key) | {
            # Foundry posts this with each draw, so notes and remarks stand in the journal.
            "description": "",
            "formula": formula,
            "replacement": True,
            "displayRoll": True,
            "results": results,
        }

    def _result(self, run: Run, table: LaidTable) -> Document:
        result = document("", self.module, "result", table.fixed.key, run.low)
        result |= {"range": [run.low, run.high], "weight": run.high - run.low + 1}
        inner = self._nested_draw(run.cells)
        if inner and self._ends_within(inner, _DEEPEST - 1):
            fixed = self.tables[inner].fixed
            return result | {
                "type": "document",
                "name": visible(fixed.title),
                "description": "",
                "documentUuid": table_uuid(self.module, fixed.key),
            }
        lines = ["".join(self._part(part, table) for part in cell) or DASH for cell in run.cells]
        if lines[1:]:
            labelled = zip(table.fixed.headers, lines, strict=True)
            lines = [f"<strong>{as_text(header)}:</strong> {line}" for header, line in labelled]
        return result | {"type": "text", "description": f"<p>{'<br>'.join(lines)}</p>"}

    def _nested_draw(self, cells: Cells) -> Variant | None:
        """The table that the row draws on, if that is all it does and the table has one column."""
        only = cells[0][0] if len(cells) == len(cells[0]) == 1 else None
        if isinstance(only, Draw) and only.times is None:
            return None if self.tables[only.table].fixed.headers[1:] else only.table
        return None

    def _ends_within_uncached(self, variant: Variant, depth: int) -> bool:
        inner = filter(None, (self._nested_draw(run.cells) for run in self.tables[variant].runs))
        return all(depth > 0 and self._ends_within(each, depth - 1) for each in inner)

    def _part(self, part: Part, table: LaidTable) -> str:
        match part:
            case str():
                return as_text(part)
            case Dice():
                formula = self._formula(part, table)
                # Without `/r`, Foundry shows a total, and a new one whenever the table is opened.
                return f"[[/r {escape(formula)}]]" if formula else as_text(str(part))
            case Draw():
                table.remarks.append(_BY_HAND)
                inner = self.tables[part.table].fixed
                link = f"@UUID[{table_uuid(self.module, inner.key)}]"
                if inner.headers[1:]:
                    link += f" ({as_text(inner.headers[part.column])})"
                if part.times is None:
                    return link
                times = part.times if isinstance(part.times, Dice) else str(part.times)
                return f"{self._part(times, table)} × {link}"

    def _formula(self, dice: Dice, table: LaidTable) -> str | None:
        formula = foundry_formula(dice)
        if formula is None:
            table.remarks.append(f"Foundry cannot roll `{dice}`, so that stays text.")
        elif any(term.explodes for term in dice.terms):
            table.remarks.append(_NO_LIMIT)
        return formula
