"""The odds of a cell's braces: of a refusal, of each text, and of passing an engine's limit."""

from __future__ import annotations

from collections import deque
from fractions import Fraction
from typing import Any

from rules_dsl.odds.braces.ending import BracesUsage, require_an_end
from rules_dsl.odds.braces.picks import BETWEEN, Braces
from rules_dsl.odds.braces.refusals import unrefused
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.usage import Amounts, require_room
from rules_dsl.runtime import MOST_TABLE_ROLLS


def chance_unrefused(braces: Braces, site: object, cell: Any) -> Fraction:
    """The chance that no roll is refused. Raises TooLarge if irrational or past a limit."""
    if all(isinstance(part, str) for part in cell):
        return Fraction(1)
    usage = BracesUsage(braces, root := braces.root(cell))
    if "unrefused" not in root.known:
        require_an_end(braces, root)
        require_room(usage, ("table_rolls", "characters"))
    braces.calculation.sites.note(site, usage)
    chance, refusal = unrefused(braces, root)
    if refusal:
        braces.calculation.refuse(refusal)
    return chance


def with_real_dice(calculation: Calculation, site: object, cell: Any, throws: deque[Any]) -> Any:
    """The cell after the supplied totals, which it consumes in the engine's order."""
    supplied, done, pending = calculation.engine.helper("_supplied"), [], list(reversed(cell))
    table_rolls = 0
    while pending:
        part = pending.pop()
        count = getattr(part, "number", None)
        if isinstance(part, str):
            done.append(part)
        elif type(part) is tuple:
            pending += reversed(part)
        elif not throws and (type(count) is not int or part.rows):
            done += [part, *reversed(pending)]
            break
        elif count is not None:
            count = count if type(count) is int else supplied({"braces": throws}, "braces")
            if not part.rows or count < 1:
                pending += ([BETWEEN, part.pick] * min(count, MOST_TABLE_ROLLS + 1))[1:]
            elif throws:
                pending += part.after(count, supplied({"braces": throws}, "braces"))
                table_rolls += 1
            else:
                pending.append(part._replace(number=count))
        elif hasattr(part, "cell"):
            pending.append(part.cell(supplied({"braces": throws}, "braces")))
            table_rolls += 1
        else:
            done.append(str(supplied({"braces": throws}, "braces")))
    calculation.sites.note((site, "real"), Amounts(table_rolls=table_rolls))
    return tuple(done)
