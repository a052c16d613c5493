"""The type and value of a literal, whether it stands in an expression or in a cell."""

from rules_dsl.basics.edits import Hint
from rules_dsl.basics.source import Span
from rules_dsl.check.symbols.context import Context
from rules_dsl.model.expressions import Const
from rules_dsl.model.types import CODE, DICE, FLAG, NONE, NUMBER, PERCENT, PERCENT_DICE, WHOLE
from rules_dsl.runtime import MOST_DICE, Code, Dice, Refused, checked_dice, simplest
from rules_dsl.syntax import tree


def literal_const(context: Context, value: tree.Constant, text: str, at: Span) -> Const:
    match value:
        case tree.Amount(unit=""):
            return Const(value.value, WHOLE if value.whole else NUMBER, text)
        case tree.Amount(unit="%"):
            return Const(value.value, PERCENT, text)
        case tree.Amount():
            quantity, size = context.units.find(value.unit, at)
            return Const(simplest(value.value * size), quantity, text)
        case Code():
            return Const(value, CODE, text)
        case Dice():
            _check_dice(context, value, text, at)
            is_percent = any(term.mark == "%" for term in value.terms)
            return Const(value, PERCENT_DICE if is_percent else DICE, text)
        case bool() | None:
            return Const(value, NONE if value is None else FLAG, text)


def _check_dice(context: Context, dice: Dice, text: str, at: Span) -> None:
    check_dice_count(context, sum(term.number for term in dice.terms), at)
    for term in dice.terms:
        if term.sides == 66:
            message = "`d66` usually means two dice read as digits, not a die with 66 sides"
            hint = "Write `d6 * 10 + d6` for the digits, or `dice(1, 66)` for the big die."
            is_alone = text.lower() in ("d66", "1d66") and context.enclosing
            spellings = ("(d6 * 10 + d6)", "dice(1, 66)") if is_alone else ()
            raise context.report("dice", at, message, Hint(hint, *spellings))
        if term.explodes and term.sides == 1:
            hint = "Use a die with more sides, or remove the `!`."
            raise context.report("dice", at, f"`{text}` would explode for ever", hint)
        if abs(term.keep) > term.number:
            message = f"`{text}` keeps more dice than it rolls"
            raise context.report("dice", at, message, f"Keep {term.number} at most.")
        if term.drop and abs(term.drop) >= term.number:
            message = f"`{text}` drops every die that it rolls"
            raise context.report("dice", at, message, "Roll more dice, or drop fewer.")
        if term.mark == "%" and (dice.modifier or any(t.mark != "%" for t in dice.terms)):
            message = "`d%` gives a percent, and adds to percents only"
            hint = "Add a percent, as in `d% + 10%`, or roll `d100` for a whole number."
            raise context.report("type", at, message, hint)
    try:
        checked_dice(dice)
    except Refused as refusal:
        raise context.report("dice", at, f"`{text}` cannot be rolled", str(refusal)) from None


def check_dice_count(context: Context, count: int, at: Span) -> None:
    if count > MOST_DICE:
        message = f"this rolls more than {MOST_DICE:,} dice"
        raise context.report("limit", at, message, "Roll fewer dice.")
