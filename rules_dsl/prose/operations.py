"""The words for each operator and function."""

from fractions import Fraction

from rules_dsl.model import functions as F
from rules_dsl.model.expressions import Const, Expr, Field, Local, Op, ValueRef, operands_of
from rules_dsl.model.types import CODE, PERCENT, CollectionOf, Type, is_numeric, is_pool
from rules_dsl.model.writing import write
from rules_dsl.prose.binding import Binding, Said, Voice
from rules_dsl.prose.items import by_place, narrowed, one_of, several
from rules_dsl.prose.terms import Words, fill, listed
from rules_dsl.runtime import Number

_CLAUSE, _NOUN, _SUM = Binding.CLAUSE, Binding.NOUN, Binding.SUM
_PRODUCT, _WORD = Binding.PRODUCT, Binding.WORD


def operation(speaker: Voice, expr: Op) -> Said:
    operands, first = expr.operands, expr.operands[0]

    def framed(frame: str, whole: Binding, *needs: Binding) -> Said:
        """`needs` has the binding power that each operand needs to go without brackets."""
        return Said(fill(frame, *map(speaker.at, operands, needs)), whole)

    match expr.operator:
        case "is" | "is not" | "<" | "<=" | ">" | ">=" | "in" | "not in" | "not" | "and" | "or":
            return speaker.test(expr)
        case "+":
            if is_pool(expr.type):
                return framed("{} together with {}", _NOUN, _WORD, _WORD)
            if isinstance(expr.type, CollectionOf):
                return framed("{}, then {}", _NOUN, _NOUN, _NOUN)
            return Said(fill("{} + {}", *(addend(speaker, o, _SUM) for o in operands)), _SUM)
        case "-":
            parts = speaker.at(first, _SUM), addend(speaker, operands[1], _PRODUCT)
            return Said(fill("{} − {}", *parts), _SUM)
        case "percent_of" if isinstance(operands[1], Const):
            return framed("{1} of {0}", _NOUN, _WORD, _WORD)
        case "*" | "percent_of":
            return framed("{} × {}", _PRODUCT, _PRODUCT, _WORD)
        case "/" | "per_percent":
            return framed("{} ÷ {}", _PRODUCT, _PRODUCT, _WORD)
        case "negate":
            return framed("−{}", _PRODUCT, _WORD)
        case "mod":
            return framed("the remainder of {} ÷ {}", _NOUN, _PRODUCT, _WORD)
        case "shift_up":
            return framed("{} moved up by {}", _NOUN, _WORD, _WORD)
        case "shift_down":
            return framed("{} moved down by {}", _NOUN, _WORD, _WORD)
        case "steps_between":
            return framed("the number of steps from {1} up to {0}", _NOUN, _WORD, _WORD)
        case "or else":
            return framed("{}, or {} if there is none", _CLAUSE, _NOUN, _NOUN)
        case "range":
            return framed("from {} to {}", _NOUN, _SUM, _SUM)
        case "open_range":
            return framed("{} or more", _NOUN, _SUM)
        case "as_code" | "as_dice" | "as_range" | "as_pool" | "as_list" | "rolled":
            return speaker.say(first)
        case "where":
            return narrowed(speaker, expr)
        case "if":
            return _conditional(speaker, *operands)
        case F.Intrinsic() as function:
            return _function(speaker, function, expr)
        case "lowest":
            return framed("the bottom of {}", _NOUN, _WORD)
        case "highest":
            return framed("the top of {}", _NOUN, _WORD)
        case "list":
            if not operands[1:]:
                return speaker.say(first)
            return Said(listed([speaker.at(item, _SUM) for item in operands]), _NOUN)
        case "sum":
            said = speaker.at(first, _needs(first))
            if isinstance(first, Field) and said[0] == "each ":
                is_named = isinstance(first.base, Local)
                return Said(["the total ", *said[1:]], _WORD if is_named else _NOUN)
            return Said(["the sum of ", *said], _NOUN)
        case "count":
            if not operands[1:] and is_pool(first.type) and _needs(first) is _WORD:
                return framed("the size of {}", _NOUN, _WORD)
            if not operands[1:] and isinstance(first, Local):
                return framed("the number of items in {}", _NOUN, _WORD)
            if not operands[1:]:
                return framed("the number of {}", _NOUN, _needs(first))
            counted = "{} that are {}" if isinstance(first, Field) else "items in {} that are {}"
            if speaker.are_dice(first):
                counted = "dice in {} that show {}"
            parts = speaker.at(first, _WORD), speaker.options(operands[1])
            return Said(fill(f"the number of {counted}", *parts), _NOUN)
        case "best" | "worst":
            end = "highest" if expr.operator == "best" else "lowest"
            if operands[1:]:
                among = "dice in" if speaker.are_dice(first) else "of"
                return framed(f"the sum of the {{1}} {end} {among} {{0}}", _NOUN, _WORD, _WORD)
            return framed(f"the {end} of {{}}", _NOUN, _WORD)
        case "copies":
            return framed("{} × {}", _PRODUCT, _WORD, _WORD)
        case "times":
            return Said(fill("{} × {}", *map(speaker.braces, operands)), _PRODUCT)
        case "different":
            return Said(fill("{} different × {}", *map(speaker.braces, operands)), _PRODUCT)
        case "one_of":
            return one_of(speaker, first)
        case "braces":
            return Said([each for part in operands for each in speaker.braces(part)], _WORD)
        case "percent":
            if isinstance(first, Const):
                return Said([_exact_percent(first.value)], _WORD)
            return framed("{} percent", _NOUN, _WORD)


def addend(speaker: Voice, amount: Expr, binding: Binding) -> Words:
    """An amount that is added or taken. `harm or else 0` is then `harm (if any)`."""
    sides = operands_of(amount, "or else")
    if sides and isinstance(sides[0], Local | Field) and is_zero(sides[1]):
        return [*speaker.at(sides[0], _WORD), " (if any)"]
    return speaker.at(amount, binding)


def is_zero(expr: Expr) -> bool:
    return isinstance(expr, Const) and write(expr.value, expr.type) == zero_of(expr.type)


def zero_of(type: Type) -> str | None:
    """How an amount of this type is written when there is none of it."""
    return "0D" if type is CODE else write(0, type) if is_numeric(type) else None


def _needs(items: Expr) -> Binding:
    """A phrase that ends with its items needs no brackets after `the sum of`."""
    return _NOUN if operands_of(items, "where", F.FIRST, F.LAST) else _WORD


def _function(speaker: Voice, function: F.Intrinsic, expr: Op) -> Said:
    operands, frame = expr.operands, function.words
    first, last = operands[0], operands[-1]
    if function in (F.MIN, F.MAX):
        return _extreme(speaker, expr)
    if function in (F.FIRST, F.LAST, F.ITEM, F.ITEM_IF_ANY):
        return by_place(speaker, expr)
    if function is F.SEVERAL:
        return several(speaker, first, last)
    if function in (F.EXPLODE, F.COMPOUND, F.REROLL):
        parts = [speaker.at(first, _NOUN), *map(speaker.options, operands[1:])]
        return Said(fill(frame if parts[1:] else frame.removesuffix(" on {}"), *parts), _CLAUSE)
    if function is F.ABS and (ends := operands_of(first, "-", "steps_between")):
        gap = "difference" if operands_of(first, "-") else "number of steps"
        sides = (speaker.at(end, _SUM) for end in ends)
        return Said(fill(f"the {gap} between {{}} and {{}}", *sides), _NOUN)
    if function is F.DICE:
        return _dice(speaker, first, last)
    # Words that follow a comma apply to the whole sum before them.
    is_clause = frame.startswith("{},")
    parts = [speaker.at(operand, _SUM if is_clause else _WORD) for operand in operands]
    return Said(fill(frame, *parts), _CLAUSE if is_clause else _NOUN)


def _dice(speaker: Voice, number: Expr, sides: Expr) -> Said:
    many, large = speaker.at(number, _WORD), speaker.at(sides, _WORD)
    if isinstance(sides, Const):
        if isinstance(number, Const):
            return Said([f"{number.value}d{sides.value}"], _WORD)
        return Said([f"as many d{sides.value} as ", *many], _NOUN)
    if not isinstance(number, Const):
        return Said(fill("as many dice as {}, each with as many sides as {}", many, large), _CLAUSE)
    dice = ["a die"] if number.value == 1 else [*many, " dice"]
    return Said(fill("{} with as many sides as {}", dice, large), _NOUN)


def _conditional(speaker: Voice, condition: Expr, then: Expr, otherwise: Expr) -> Said:
    is_chain = bool(operands_of(otherwise, "if"))
    rest = speaker.at(otherwise, _CLAUSE if is_chain else _NOUN)
    parts = speaker.at(then, _NOUN), speaker.proviso(condition), rest
    return Said(fill("{} if {}, otherwise {}", *parts), _CLAUSE)


def _extreme(speaker: Voice, expr: Op) -> Said:
    is_max = expr.operator is F.MAX
    bounds = [operand for operand in expr.operands if isinstance(operand, Const | ValueRef)]
    if len(expr.operands) == 2 and len(bounds) == 1:
        amount = next(operand for operand in expr.operands if operand is not bounds[0])
        frame = "{}, but at least {}" if is_max else "{}, but at most {}"
        parts = speaker.at(amount, _NOUN), speaker.at(bounds[0], _SUM)
        return Said(fill(frame, *parts), _CLAUSE)
    end = ("high" if is_max else "low") + ("er" if len(expr.operands) == 2 else "est")
    options = listed([speaker.at(operand, _SUM) for operand in expr.operands])
    return Said([f"the {end} of ", *options], _CLAUSE)


def _exact_percent(points: Number) -> str:
    """`12.5%`, or `1 in 18` where the decimals would never end."""
    text, share = write(points, PERCENT), Fraction(points, 100)
    return f"{share.numerator:,} in {share.denominator:,}" if "/" in text else text
