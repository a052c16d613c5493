"""The types of `+`, `-`, `*`, `/` and `mod`."""

from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.check.expressions.conversion import advice, common_type, convert, promote, unify
from rules_dsl.check.expressions.hints import hint_for_amounts, hint_for_flags
from rules_dsl.check.expressions.text_columns import text_column_advice
from rules_dsl.check.symbols.context import Context
from rules_dsl.model.expressions import Expr, Op, Operator
from rules_dsl.model.functions import WITHOUT
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    NUMBER,
    PERCENT,
    PERCENT_DICE,
    POOL,
    TEXT,
    WHOLE,
    Answer,
    CollectionOf,
    Named,
    Quantity,
    Record,
    Type,
    describe,
    is_list,
    is_numeric,
    is_pool,
    spelling,
)
from rules_dsl.syntax import tree

_PLAIN = (WHOLE, NUMBER)
_MODIFIERS: dict[Type, Type] = {CODE: WHOLE, DICE: WHOLE, PERCENT_DICE: PERCENT}


def arithmetic(context: Context, node: tree.Operation, left: Expr, right: Expr) -> Expr:
    if node.operator in ("+", "-"):
        result = _sum("+" if node.operator == "+" else "-", left, right)
    elif node.operator == "*":
        result = _product(left, right) or _product(right, left, swapped=True)
    elif node.operator == "/":
        result = _quotient(left, right)
    else:
        shared = unify(left.type, right.type)
        result = Op("mod", (left, right), shared) if shared and is_numeric(shared) else None
    if result is None:
        raise _mismatch(context, node, left, right)
    return result


def _is_ladder(type: Type) -> bool:
    return isinstance(type, Named) and type.ordered


def _sum(operator: Operator, left: Expr, right: Expr) -> Expr | None:
    if _is_ladder(left.type) and right.type is WHOLE:
        return Op("shift_up" if operator == "+" else "shift_down", (left, right), left.type)
    if _is_ladder(right.type):
        if operator == "+":
            return Op("shift_up", (right, left), right.type) if left.type is WHOLE else None
        return Op("steps_between", (left, right), WHOLE) if left.type == right.type else None
    if isinstance(left.type, CollectionOf) and isinstance(right.type, CollectionOf):
        return _of_collections(operator, left, right)
    if _MODIFIERS.get(left.type) == right.type:
        right = promote(right, left.type)
    elif _MODIFIERS.get(right.type) == left.type:
        left = promote(left, right.type)
    shared = unify(left.type, right.type)
    if shared is None:
        return None
    fits = is_numeric(shared) or shared in _MODIFIERS
    return Op(operator, (left, right), shared) if fits else None


def _of_collections(operator: Operator, left: Expr, right: Expr) -> Expr | None:
    shared = common_type(left.type, right.type)
    if shared is None or (operator == "+" and not (is_list(shared) or is_pool(shared))):
        return None
    if operator == "+":
        return Op("+", (left, right), shared)
    return Op(WITHOUT, (convert(left, shared) or left, right), shared)


def _product(amount: Expr, scale: Expr, swapped: bool = False) -> Expr | None:
    operands = (scale, amount) if swapped else (amount, scale)
    if scale.type is PERCENT and is_numeric(amount.type):
        return Op("percent_of", (amount, scale), NUMBER if amount.type is WHOLE else amount.type)
    if amount.type in _PLAIN and scale.type in _PLAIN:
        return Op("*", operands, WHOLE if amount.type is scale.type is WHOLE else NUMBER)
    if isinstance(amount.type, Quantity) and scale.type in _PLAIN:
        return Op("*", operands, amount.type)
    if amount.type in _MODIFIERS and scale.type is WHOLE:
        return Op("*", operands, amount.type)
    return None


def _quotient(left: Expr, right: Expr) -> Expr | None:
    if not is_numeric(left.type):
        return None
    if is_numeric(right.type) and unify(left.type, right.type):
        return Op("/", (left, right), NUMBER)
    if right.type is PERCENT:
        return Op("per_percent", (left, right), NUMBER if left.type is WHOLE else left.type)
    return Op("/", (left, right), left.type) if right.type in _PLAIN else None


def _hint_for_several(operator: str, left: Type, right: Type) -> str:
    if isinstance(left, CollectionOf) and isinstance(right, CollectionOf):
        if operator == "-":
            return "Only items of the same kind can be taken out."
        if (left.kind, right.kind) != ("set", "set"):
            return "Only lists of the same kind of item can be joined."
        return f"Only lists can be joined. State the type of one: `list of {spelling(left.item)}`."
    if operator == "+":
        return "`+` joins a `list of …` with another, as in `pack + [Rope]`. `sum(…)` adds one up."
    return "For a number, write `sum(…)` or `count(…)`. To keep some items, write `… where …`."


def _hint_for_an_item(node: tree.Operation, items: CollectionOf) -> str:
    if items.kind == "set" and node.operator == "+":
        return _hint_for_several("+", items, items.item)
    several, one = (operand.span.text for operand in node.operands)
    deed = "To add an item" if node.operator == "+" else "To take an item out"
    hint = f"{deed}, put it in brackets: `{several} {node.operator} [{one}]`."
    return hint + f" For a total, write `sum({several})`." * is_numeric(items.item)


def _mismatch(context: Context, node: tree.Operation, one: Expr, other: Expr) -> Abandon:
    left, right = one.type, other.type
    first, second = describe(left), describe(right)
    message = {
        "+": f"{second} cannot be added to {first}",
        "-": f"{second} cannot be taken from {first}",
        "*": f"{first} cannot be multiplied by {second}",
    }.get(node.operator, f"{first} cannot be divided by {second}")
    unordered = [kind for kind in (left, right) if isinstance(kind, Named) and not kind.ordered]
    hint: str
    if FLAG in (left, right):
        hint = hint_for_flags(context, node, (left, right))
    elif left is right is TEXT:
        hint = 'To join text, insert the parts: `"{first} {second}"`.'
    elif TEXT in (left, right):
        hint = text_column_advice(context, one if left is TEXT else other) or (
            "If it comes from a table, state its column's type in the header: `Result: whole`."
        )
    elif node.operator in ("+", "-") and isinstance(left, CollectionOf) and left.item == right:
        hint = _hint_for_an_item(node, left)
    elif isinstance(left, Answer | Record) or isinstance(right, Answer | Record):
        side = not isinstance(left, Answer | Record)
        hint = advice((left, right)[side], WHOLE, node.operands[side].span)
    elif any(isinstance(type, CollectionOf) and type != POOL for type in (left, right)):
        hint = _hint_for_several(node.operator, left, right)
    elif node.operator == "*" and unordered and WHOLE in (left, right):
        hint = "Several of a member go in a list, with the number first: `[3 × Torch]`. "
        hint += "For its figures, read a column with a dot."
    elif unordered:
        hint = f"Read one of its columns with a dot, or make `{unordered[0].name}` a `ladder`."
    elif _is_ladder(left) or _is_ladder(right):
        hint = "A step shifts by a whole number. For its figures, read a column with a dot."
    elif node.operator in ("+", "-"):
        wrong = 0 if is_pool(left) or (left in _PLAIN and right not in (*_PLAIN, POOL)) else 1
        found, wanted = (right, left) if wrong else (left, right)
        modifier = _MODIFIERS.get(wanted) if found in _PLAIN else None
        hint = advice(found, modifier or wanted, node.operands[wrong].span)
    elif left in _MODIFIERS or right in _MODIFIERS:
        hint = "Dice can only be multiplied by a whole number. Roll them first, then use the total."
    elif isinstance(right, Quantity):
        hint = hint_for_amounts(node.operands[1], right)
    else:
        hint = "Scale by a plain number. Dividing an amount by its unit makes one: `d / 1 m`."
    return context.report("type", node.span, message, hint)
