"""The expressions of a plan: literals, variables, and primitives or built-in functions on them.

A primitive does one thing, with its rounding stated. Where it serves several kinds of value,
`kind_of` the first operand or of the result tells a target which.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, IntEnum, auto
from typing import Any

from rules_dsl.model.functions import Intrinsic
from rules_dsl.model.types import (
    Answer,
    Basic,
    CollectionOf,
    Maybe,
    Named,
    Quantity,
    RangeOf,
    Record,
    Type,
)
from rules_dsl.runtime import deciding, picking, records


class Primitive(Enum):
    """Operands are worked out from left to right. A remark names them, and `name` if it is used."""

    __hash__ = object.__hash__  # Enum's own is written in Python

    # Of numbers, codes or dice. Codes and dice are multiplied by a whole, on either side.
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    NEGATE = auto()
    # Of numbers.
    SCALE = auto()  # multiplies where fractions are likely
    DIVIDE = auto()  # exactly; refuses zero
    DIVIDE_DOWN = auto()  # by a constant other than zero, rounding toward minus infinity
    MODULO = auto()  # has the sign of the divisor; refuses zero
    MODULO_CONSTANT = auto()  # the same, by a constant other than zero
    PERCENT_OF = auto()  # amount, points
    SIMPLEST = auto()  # a fraction that has come out whole, as a whole; none stays none
    # Of numbers, codes or the steps of one ladder.
    LESS = auto()
    AT_MOST = auto()
    MORE = auto()
    AT_LEAST = auto()
    BETWEEN = auto()  # low, value, high
    SHIFT_UP = auto()  # step, whole; stops at the ends
    SHIFT_DOWN = auto()
    STEPS_BETWEEN = auto()  # upper step, lower step
    # Tests. Either side of an equality may be none.
    EQUAL = auto()
    UNEQUAL = auto()
    SAME_SET = auto()  # whatever the order and the repeats
    SAME_FACES = auto()  # whatever the order
    IS_NONE = auto()
    IS_GIVEN = auto()
    IN = auto()  # value, and a range or items
    NOT_IN = auto()
    IN_ANY = auto()  # value, ranges
    NOT = auto()
    # These work out a later operand only if they need it.
    AND = auto()
    OR = auto()
    CHOOSE = auto()  # test, then, otherwise
    FALLBACK = auto()  # value, default
    # Making values, and taking them apart.
    RANGE = auto()  # low, high or none
    CLOSED = auto()  # an end of a range that is known not to be open
    CODE = auto()  # dice, pips
    FLAT_DICE = auto()  # a modifier with no dice
    ITEMS = auto()
    COPIES = auto()  # number, item; refuses fewer than none, and a list past the limit
    JOIN_LISTS = auto()  # refuses a list past the limit
    RECORD = auto()  # one without a preset, from each of its columns
    CHANGED = auto()  # a record, and new cells for the columns in `name`, which commas part
    DISTINCT = auto()  # members, each once, in the order of their first mention
    SORTED = auto()  # a set in the order of its type, as an input is read
    ANSWER = auto()  # the parts of a row or a result, in the order of its type
    PART = auto()  # `name` of a member, answer, record, code (dice, pips) or a range (low, high)
    COLUMN = auto()  # `name` of each of the items
    # Of items or a pool.
    SUM = auto()
    LENGTH = auto()
    COUNT = auto()  # items, and a value, a range or a list of either to match
    LARGEST = auto()  # refuses no items
    SMALLEST = auto()
    BEST = auto()  # the sum of a pool's highest faces: pool, and how many if not one; refuses none
    WORST = auto()
    HIGHEST_FIRST = auto()  # the order of a pool
    DECLARED_ORDER = auto()  # that of a pool of a choice's members
    WHERE = auto()  # items, and an EACH that tests one
    MAPPED = auto()  # items, and an EACH that gives a value for one
    EACH = auto()  # a function of the variable `name`, which nothing around it reads
    # What a loop goes through. Nothing is between ends that cross.
    WHOLES = auto()  # low, high
    STEPS = auto()  # low, high
    # Only the odds take items one by one.
    FIRST = auto()
    REST = auto()
    # Only the odds leave a pool undealt, and ask for what is read of it: see `odds/plan/deals.py`.
    READ = auto()  # a fold or a stream; those of one `name` are dealt together
    STOCK = auto()  # a stream to draw from, and its size
    WALK = auto()  # a cursor: items, then an EACH for what matters of one, and one for each READ
    # The cell of a random table, for a RollBraces to roll.
    BRACES = auto()  # its parts: text, dice, a PICK or a TIMES
    PICK = auto()  # on `name`: dice, and text or BRACES to work out with their total as PICKED
    TIMES = auto()  # a whole or dice, a PICK and, for rows that must differ, the totals of each
    # Text.
    WRITE = auto()  # as a rule file spells it, with `name` after each number
    JOIN = auto()
    # The rest of the plan.
    CALL = auto()  # the core of the function `name`, with every input in order
    LOOK_UP = auto()  # in the function's lookup `name`: its keys, then what its formulas take
    ALLOWED = auto()  # value, ranges, their words, unit; refuses it as the input `name` if outside
    LIMITED = auto()  # the value, unless it has grown past the limit
    COUNT_ROUND = auto()  # in the ALLOWANCE, with its work if that is much; refuses one too many
    WEIGH = auto()  # counts the work of going through these collections; refuses too much
    IS_SUPPLIED = auto()  # whether the caller has real dice left for the roll `name`
    OUTSIDE = auto()  # calls the function `name` that has been put into a loaded engine: best play
    TRACE = auto()  # tells the operands to the listener as the event `name`, and gives the first


class Kind(Enum):
    """How a value is held, whether or not it may be none."""

    __hash__ = object.__hash__

    WHOLE = auto()
    NUMBER = auto()  # a whole or an exact fraction: a number, a percent or an amount
    FLAG = auto()
    TEXT = auto()
    CODE = auto()
    DICE = auto()
    MEMBER = auto()
    RANGE = auto()
    ITEMS = auto()
    ANSWER = auto()
    RECORD = auto()
    BRACES = auto()
    NOTHING = auto()


def kind_of(type: Type) -> Kind:
    match type:
        case Basic():
            return _basic_kind(type)
        case Maybe():
            return kind_of(type.inner)
        case Named():
            return Kind.MEMBER
        case Quantity():
            return Kind.NUMBER
        case RangeOf():
            return Kind.RANGE
        case CollectionOf():
            return Kind.ITEMS
        case Answer():
            return Kind.ANSWER
        case Record():
            return Kind.RECORD


def _basic_kind(type: Basic) -> Kind:
    match type:
        case Basic.WHOLE:
            return Kind.WHOLE
        case Basic.FLAG:
            return Kind.FLAG
        case Basic.CODE:
            return Kind.CODE
        case Basic.NUMBER | Basic.PERCENT:
            return Kind.NUMBER
        case Basic.TEXT | Basic.ROLLED_TEXT:
            return Kind.TEXT
        case Basic.BRACES:
            return Kind.BRACES
        case Basic.DICE | Basic.PERCENT_DICE:
            return Kind.DICE
        case Basic.NONE | Basic.NOTHING | Basic.BROKEN:
            return Kind.NOTHING


class Risk(IntEnum):
    """What can go wrong if an expression is worked out ahead of its place."""

    SAFE = 0
    RELIES = 1  # on a test above it, that a value is not none
    REFUSES = 2


SAFE, RELIES, REFUSES = Risk


class Literal:
    """One of the model's values. `name` is that of the `value` that holds it, if one does."""

    __slots__ = ("name", "risk", "type", "value")
    operands: tuple[Expr, ...] = ()
    reads: tuple[str, ...] = ()

    def __init__(self, value: Any, type: Type, name: str = "", risk: Risk = SAFE) -> None:
        self.value, self.type, self.name, self.risk = value, type, name, risk


class Variable:
    __slots__ = ("name", "reads", "risk", "type")
    operands: tuple[Expr, ...] = ()

    def __init__(self, name: str, type: Type, risk: Risk = SAFE) -> None:
        self.name, self.type, self.risk = name, type, risk
        self.reads: tuple[str, ...] = (name,)


class Apply:
    """`reads` and `risk` sum up the operands too, so that no pass has to walk for them."""

    __slots__ = ("name", "operands", "own_risk", "primitive", "reads", "risk", "type")
    reads: tuple[str, ...]
    risk: Risk

    def __init__(
        self,
        primitive: Primitive | Intrinsic,
        operands: Sequence[Expr],
        type: Type,
        name: str = "",
        risk: Risk = SAFE,
    ) -> None:
        self.primitive, self.type, self.name, self.own_risk = primitive, type, name, risk
        self.operands: tuple[Expr, ...] = tuple(operands)
        reads: tuple[str, ...] = ()
        for operand in operands:
            if operand.reads:
                reads = tuple(dict.fromkeys(reads + operand.reads)) if reads else operand.reads
            if operand.risk > risk:
                risk = operand.risk
        if primitive is Primitive.EACH:
            reads = tuple([read for read in reads if read != name])
        self.reads, self.risk = reads, risk

    def on(self, operands: Sequence[Expr]) -> Apply:
        """The same operation on other operands."""
        return Apply(self.primitive, operands, self.type, self.name, self.own_risk)


Expr = Literal | Variable | Apply

NO_VALUE = Literal(None, Basic.NONE)
# What one call has used of its limits. A core that `counts` takes it after its inputs.
ALLOWANCE = Variable("allowance ", Basic.NOTHING)
# The same for what is worked out only to be told. A target keeps it in the story.
STORY_ALLOWANCE = Variable("story allowance ", Basic.NOTHING)
# A PICK sets this for itself, so nothing around it reads it.
PICKED = Variable("picked ", Basic.WHOLE)
PICKED.reads = ()
LAZY = frozenset({Primitive.AND, Primitive.OR, Primitive.CHOOSE, Primitive.FALLBACK})


POOL_ORDERS = (Primitive.HIGHEST_FIRST, Primitive.DECLARED_ORDER)

# Functions of the runtime that no rule file calls by name.
WHOLES_LISTED = Intrinsic(picking._wholes, selects=True)
WEIGHED = Intrinsic(picking._weighed, selects=True)
WITH_ITEM = Intrinsic(picking._with_item, selects=True)
TAKEN = Intrinsic(picking._without, selects=True)  # a stock, less what has been drawn from it
AS_TOLD = Intrinsic(records._as_told, selects=True)
USUAL_PLACE = Intrinsic(deciding._usual_place)
USUAL_PART = Intrinsic(deciding._usual_part)
PLACES = Intrinsic(picking._places, selects=True)
PLACES_BY = {
    "lowest": Intrinsic(picking._places_by_lowest, selects=True),
    "highest": Intrinsic(picking._places_by_highest, selects=True),
}
PLACE_OF = {
    "lowest": Intrinsic(picking._place_of_lowest, selects=True),
    "highest": Intrinsic(picking._place_of_highest, selects=True),
}


def operands_of(expr: Expr, *primitives: Primitive | Intrinsic) -> tuple[Expr, ...]:
    """The operands, if the expression applies one of these primitives, and otherwise none."""
    return expr.operands if isinstance(expr, Apply) and expr.primitive in primitives else ()


def parts_of(*exprs: Expr) -> list[Expr]:
    """The expressions and all that is in them, breadth first."""
    for part in (parts := list(exprs)):
        parts += part.operands
    return parts


def map_operands(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    if not isinstance(expr, Apply):
        return expr
    operands = tuple([change(operand) for operand in expr.operands])
    return expr if operands == expr.operands else expr.on(operands)


def substituted(expr: Expr, meaning: Callable[[Variable], Expr]) -> Expr:
    if isinstance(expr, Variable):
        return meaning(expr)
    if isinstance(expr, Apply) and expr.primitive is Primitive.EACH:
        return expr.on(
            [substituted(expr.operands[0], lambda v: v if v.name == expr.name else meaning(v))]
        )
    return map_operands(expr, lambda part: substituted(part, meaning)) if expr.reads else expr


def signature(expr: Expr) -> object:
    """Equal for two expressions that work out the same thing."""
    match expr:
        case Variable():
            return expr.name
        case Literal():
            return (repr(expr.value),)
        case Apply():
            return (expr.primitive, expr.name, *map(signature, expr.operands))


def test(primitive: Primitive, *operands: Expr) -> Apply:
    return Apply(primitive, operands, Basic.FLAG)


_OPPOSITES = {
    Primitive.LESS: Primitive.AT_LEAST,
    Primitive.MORE: Primitive.AT_MOST,
    Primitive.EQUAL: Primitive.UNEQUAL,
    Primitive.IS_NONE: Primitive.IS_GIVEN,
    Primitive.IN: Primitive.NOT_IN,
}
_OPPOSITES |= {no: yes for yes, no in _OPPOSITES.items()}


def negated(condition: Expr) -> Expr:
    if isinstance(condition, Literal):
        return Literal(not condition.value, Basic.FLAG)
    if inner := operands_of(condition, Primitive.NOT):
        return inner[0]
    if sides := operands_of(condition, Primitive.AND):
        return test(Primitive.OR, *map(negated, sides))
    if sides := operands_of(condition, Primitive.OR):
        return test(Primitive.AND, *map(negated, sides))
    if isinstance(condition, Apply) and condition.primitive in _OPPOSITES:
        return test(_OPPOSITES[condition.primitive], *condition.operands)
    return test(Primitive.NOT, condition)
