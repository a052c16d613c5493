"""A random table on a sheet: its dice in the first header, and each row's chance if that helps."""

import re
from functools import lru_cache

from rules_dsl.model.expressions import Const, Local, known, locals_in, operands_of
from rules_dsl.model.rolls import row_chances
from rules_dsl.model.ruleset import RandomTable, Ruleset
from rules_dsl.model.types import WHOLE
from rules_dsl.model.writing import write_chance
from rules_dsl.probability.budget import Budget, TooLarge
from rules_dsl.probability.throws import Throws
from rules_dsl.probability.totals import Distribution
from rules_dsl.prose import listed, phrase, term
from rules_dsl.publish.sheet.document import (
    Block,
    Paragraph,
    SheetCell,
    SheetColumn,
    SheetTable,
    sentence,
)
from rules_dsl.publish.sheet.tables import turned, upright_table
from rules_dsl.runtime import Dice

_NOTATION = re.compile(r"(?<![^\W\d])d[\d%F]|\dD", re.IGNORECASE)
_PLAIN_SUM = re.compile(r"[\w%!+− -]+")
_MOST_STEPS = 1_000_000


def random_blocks(item: RandomTable, ruleset: Ruleset) -> tuple[Block, ...]:
    printed = item.rows.printed
    table = upright_table(printed, ruleset)
    key, *others = table.columns
    columns = (key._replace(header=_dice_header(item, key.header, ruleset)), *others)
    table = table._replace(columns=columns)
    notes: tuple[Block, ...] = ()
    dice = _dice_by_default(item)
    if dice and (distribution := _uneven_spread(dice)):
        if held := listed([[term(name, ruleset), " 0"] for name in locals_in(item.dice)]):
            notes = (Paragraph(sentence(["The chances are for ", *held, "."])),)
        chances = (
            SheetCell(write_chance(100 * chance)) for chance in row_chances(item, distribution)
        )
        table = SheetTable(
            (*columns, SheetColumn("Chance", "right")),
            tuple((*row, chance) for row, chance in zip(table.rows, chances, strict=True)),
        )
    return turned(table) if printed.is_sideways else table._replace(may_fold=True), *notes


def states_dice(item: RandomTable, header: str) -> bool:
    """A header such as `Roll` does not say what to roll."""
    return bool(_NOTATION.search(header) and (known(item.dice) or _PLAIN_SUM.fullmatch(header)))


def _dice_header(item: RandomTable, typed: str, ruleset: Ruleset) -> str:
    const = known(item.dice)
    if states_dice(item, typed):
        return typed if const else typed.replace("_", " ")
    dice = const and re.sub(r"^1d", "d", str(const.value))
    return f"{typed} ({dice})" if const else phrase(item.dice, ruleset)


def _dice_by_default(item: RandomTable) -> Dice | None:
    """The dice, if all that inputs add to them is 0 unless stated."""
    zero = Const(0, WHOLE)
    zeros = {Local(given.name, WHOLE) for given in item.inputs if given.default == zero}
    dice = item.dice
    while sides := operands_of(dice, "+", "-"):
        dice, added = sides
        if not any(operand in zeros for operand in operands_of(added, "as_dice")):
            return None
    const = known(dice)
    return const.value if const and isinstance(const.value, Dice) else None


@lru_cache(maxsize=32)
def _uneven_spread(dice: Dice) -> Distribution | None:
    """With flat dice, the keys show the chances already."""
    try:
        distribution = Throws(Budget(most_steps=_MOST_STEPS)).total(dice)
    except TooLarge:
        return None
    return distribution if len(set(distribution.weights.values())) > 1 else None
