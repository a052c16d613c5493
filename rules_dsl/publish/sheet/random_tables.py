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
from rules_dsl.publish.sheet.document import Block, Paragraph, SheetCell, SheetColumn, sentence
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
    rows = table.rows
    notes: tuple[Block, ...] = ()
    dice = _dice_by_default(item)
    if dice and (distribution := _uneven_distribution(dice)):
        if zeros := listed([[term(name, ruleset), " 0"] for name in locals_in(item.dice)]):
            notes = (Paragraph(sentence(["The chances are for ", *zeros, "."])),)
        columns += (SheetColumn("Chance", "right"),)
        cells = (SheetCell(write_chance(100 * p)) for p in row_chances(item, distribution))
        rows = tuple((*row, cell) for row, cell in zip(rows, cells, strict=True))
    table = table._replace(columns=columns, rows=rows)
    return turned(table) if printed.is_sideways else table._replace(may_fold=True), *notes


def states_dice(item: RandomTable, header: str) -> bool:
    """Whether the header says which dice to roll, as `2d6` does and `Roll` does not."""
    return bool(_NOTATION.search(header) and (known(item.dice) or _PLAIN_SUM.fullmatch(header)))


def _dice_header(item: RandomTable, typed: str, ruleset: Ruleset) -> str:
    const = known(item.dice)
    if states_dice(item, typed):
        return typed if const else typed.replace("_", " ")
    dice = const and re.sub(r"^1d", "d", str(const.value))
    return f"{typed} ({dice})" if const else phrase(item.dice, ruleset)


def _dice_by_default(item: RandomTable) -> Dice | None:
    """The constant dice, if only inputs that default to 0 are added to them."""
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
def _uneven_distribution(dice: Dice) -> Distribution | None:
    """None if it is too large, or uniform, since the keys then show the chances already."""
    try:
        distribution = Throws(Budget(most_steps=_MOST_STEPS)).total(dice)
    except TooLarge:
        return None
    return distribution if len(set(distribution.weights.values())) > 1 else None
