"""Rolls what the cell of a random table holds between braces."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple, overload

from rules_dsl.runtime.arithmetic import _MOST_PARTS, _in_any
from rules_dsl.runtime.dice import Dice
from rules_dsl.runtime.rolling import Rolled, _roll
from rules_dsl.runtime.values import Range, _PastLimit
from rules_dsl.runtime.work import _MOST_TABLE_ROLLS, _Allowance

# A cell before it is rolled: text, Dice, a _Pick or a _Times for each of its parts.
_Braces = tuple[Any, ...]


class _Pick(NamedTuple):
    """A roll on a random table. `cell` gives the answer for a total of its dice."""

    dice: Dice
    cell: Callable[[int], str | _Braces]


class _Times(NamedTuple):
    """So many rolls. With `rows`, the totals of each row, one that is `taken` is rolled again."""

    number: int | Dice
    pick: _Pick
    rows: tuple[tuple[Range[int], ...], ...] = ()
    taken: frozenset[int] = frozenset()

    def row_of(self, total: int) -> int:
        return next((n for n, totals in enumerate(self.rows) if _in_any(total, totals)), -1)

    def after(self, number: int, total: int) -> list[Any]:
        """What is left to roll, the first part last, when the first of so many has this total."""
        if (row := self.row_of(total)) in self.taken:
            return [self._replace(number=number)]
        rest = self._replace(number=number - 1, taken=self.taken | {row})
        return [*([rest, ", "] if number > 1 else []), self.pick.cell(total)]


@overload
def _roll_braces(
    cell: _Braces, rolled: Rolled | None, rng: Random | None, allowance: _Allowance
) -> str: ...
@overload
def _roll_braces(
    cell: _Braces | None, rolled: Rolled | None, rng: Random | None, allowance: _Allowance
) -> str | None: ...
def _roll_braces(
    cell: _Braces | None, rolled: Rolled | None, rng: Random | None, allowance: _Allowance
) -> str | None:
    """Rolls in reading order, depth first. It is a loop, as tables may nest very deep."""
    text, pending = "", list[Any]([cell])
    while cell is not None and pending:
        part = pending.pop()
        if isinstance(part, str):
            text += part
        elif isinstance(part, _Pick):
            allowance.count_table_roll()
            pending.append(part.cell(_roll(part.dice, "braces", rolled, rng)))
        elif isinstance(part, _Times):
            number = part.number
            number = number if isinstance(number, int) else _roll(number, "braces", rolled, rng)
            if part.rows and number > 0:
                allowance.count_table_roll()
                pending += part.after(number, _roll(part.pick.dice, "braces", rolled, rng))
            else:
                picks: list[Any] = [", ", part.pick] * min(number, _MOST_TABLE_ROLLS + 1)
                pending += picks[1:]
        elif isinstance(part, tuple):
            pending += reversed(part)
        else:
            text += str(_roll(part, "braces", rolled, rng))
        if len(text) > _MOST_PARTS:
            raise _PastLimit(f"A value has grown to more than {_MOST_PARTS:,} characters or parts.")
    return None if cell is None else text
