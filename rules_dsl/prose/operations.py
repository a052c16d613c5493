"""The words for each operator and function."""

from fractions import Fraction

from rules_dsl.model import functions as F
from rules_dsl.model.expressions import Const, Expr, Op, ValueRef, operands_of
from rules_dsl.model.types import PERCENT, CollectionOf, is_pool
from rules_dsl.model.writing import write
from rules_dsl.prose.said import Binding, Said, Voice
from rules_dsl.prose.terms import fill, listed
from rules_dsl.runtime import Number


def operation(speaker: Voice, expr: Op) -> Said:
    clause, noun, sum_, product, word = (
        Binding.CLAUSE,
        Binding.NOUN,
        Binding.SUM,
        Binding.PRODUCT,
        Binding.WORD,
    )
    operands, first = expr.operands, expr.operands[0]

    def framed(frame: str, whole: Binding, *needs: Binding) -> Said:
        """`needs` says how firmly each operand must hold together to go without brackets."""
        return Said(fill(frame, *map(speaker.at, operands, needs)), whole)

    match expr.operator:
        case "is" | "is not" | "<" | "<=" | ">" | ">=" | "in" | "not in" | "not" | "and" | "or":
            return speaker.test(expr)
        case "+":
            if isinstance(expr.type, CollectionOf):
                return framed("{}, then {}", noun, noun, noun)
            return framed("{} + {}", sum_, sum_, sum_)
        case "-":
            return framed("{} − {}", sum_, sum_, product)
        case "*":
            return framed("{} × {}", product, product, word)
        case "/" | "per_percent":
            return framed("{} ÷ {}", product, product, word)
        case "percent_of":
            return framed("{1} of {0}", noun, word, word)
        case "negate":
            return framed("−{}", product, word)
        case "mod":
            return framed("the remainder of {} ÷ {}", noun, product, word)
        case "shift_up":
            return framed("{} moved up by {}", noun, word, word)
        case "shift_down":
            return framed("{} moved down by {}", noun, word, word)
        case "steps_between":
            return framed("the steps from {1} up to {0}", noun, word, word)
        case "or else":
            return framed("{}, or {} if there is none", clause, noun, noun)
        case "range":
            return framed("from {} to {}", noun, sum_, sum_)
        case "open_range":
            return framed("{} or more", noun, sum_)
        case "as_code" | "as_dice" | "as_range":
            return speaker.say(first)
        case "if":
            return _conditional(speaker, *operands)
        case F.Intrinsic() as function:
            return _function(speaker, function, expr)
        case "lowest":
            return framed("the bottom of {}", noun, word)
        case "highest":
            return framed("the top of {}", noun, word)
        case "list":
            return Said(listed([speaker.at(item, sum_) for item in operands]), noun)
        case "sum":
            return framed("the sum of {}", noun, word)
        case "count":
            if not operands[1:]:
                return framed("the number of {}", noun, word)
            counted = "dice in {} that show {}" if is_pool(first.type) else "{} that are {}"
            parts = speaker.at(first, word), speaker.options(operands[1])
            return Said(fill(f"the number of {counted}", *parts), noun)
        case "best" | "worst":
            end = "highest" if expr.operator == "best" else "lowest"
            frame = (
                f"the sum of the {{1}} {end} dice in {{0}}"
                if operands[1:]
                else f"the {end} of {{}}"
            )
            return framed(frame, noun, word, word)
        case "copies":
            return framed("{} × {}", product, word, word)
        case "times":
            return Said(fill("{} × {}", *map(speaker.braces, operands)), product)
        case "braces":
            return Said([each for part in operands for each in speaker.braces(part)], word)
        case "percent":
            if isinstance(first, Const):
                return Said([_exact_percent(first.value)], word)
            return framed("{} percent", noun, word)


def _function(speaker: Voice, function: F.Intrinsic, expr: Op) -> Said:
    operands, frame = expr.operands, function.words
    first, last = operands[0], operands[-1]
    if function in (F.MIN, F.MAX):
        return _extreme(speaker, expr)
    if function in (F.EXPLODE, F.COMPOUND, F.REROLL):
        parts = [speaker.at(first, Binding.NOUN), *map(speaker.options, operands[1:])]
        return Said(
            fill(frame if parts[1:] else frame.removesuffix(" on {}"), *parts), Binding.CLAUSE
        )
    if function is F.ABS and (ends := operands_of(first, "-", "steps_between")):
        gap = "difference" if operands_of(first, "-") else "steps"
        sides = (speaker.at(end, Binding.SUM) for end in ends)
        return Said(fill(f"the {gap} between {{}} and {{}}", *sides), Binding.NOUN)
    if function is F.DICE and isinstance(last, Const):
        if isinstance(first, Const):
            return Said([f"{first.value}d{last.value}"], Binding.WORD)
        frame, operands = f"as many d{last.value} as {{}}", (first,)
    # Words that follow a comma apply to the whole sum before them.
    is_clause = frame.startswith("{},")
    parts = [
        speaker.at(operand, Binding.SUM if is_clause else Binding.WORD) for operand in operands
    ]
    return Said(fill(frame, *parts), Binding.CLAUSE if is_clause else Binding.NOUN)


def _conditional(speaker: Voice, condition: Expr, then: Expr, otherwise: Expr) -> Said:
    is_chain = bool(operands_of(otherwise, "if"))
    rest = speaker.at(otherwise, Binding.CLAUSE if is_chain else Binding.NOUN)
    parts = speaker.at(then, Binding.NOUN), speaker.proviso(condition), rest
    return Said(fill("{} if {}, otherwise {}", *parts), Binding.CLAUSE)


def _extreme(speaker: Voice, expr: Op) -> Said:
    is_max = expr.operator is F.MAX
    bounds = [operand for operand in expr.operands if isinstance(operand, Const | ValueRef)]
    if len(expr.operands) == 2 and len(bounds) == 1:
        amount = next(operand for operand in expr.operands if operand is not bounds[0])
        frame = "{}, but at least {}" if is_max else "{}, but at most {}"
        parts = speaker.at(amount, Binding.NOUN), speaker.at(bounds[0], Binding.SUM)
        return Said(fill(frame, *parts), Binding.CLAUSE)
    end = ("high" if is_max else "low") + ("er" if len(expr.operands) == 2 else "est")
    options = listed([speaker.at(operand, Binding.SUM) for operand in expr.operands])
    return Said([f"the {end} of ", *options], Binding.CLAUSE)


def _exact_percent(points: Number) -> str:
    """`12.5%`, or `1 in 18` where the decimals would never end."""
    text, share = write(points, PERCENT), Fraction(points, 100)
    return f"{share.numerator:,} in {share.denominator:,}" if "/" in text else text
