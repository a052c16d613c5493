"""Unifies and converts types, and reports those that do not fit."""

from collections.abc import Sequence

from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.basics.edits import Hint, change
from rules_dsl.basics.source import Span
from rules_dsl.check.expressions.text_columns import text_column_advice
from rules_dsl.check.symbols.context import Context
from rules_dsl.model.expressions import Const, Expr, Op, Template
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    NONE,
    NOTHING,
    NUMBER,
    PERCENT,
    PERCENT_DICE,
    ROLLED_TEXT,
    TEXT,
    WHOLE,
    Answer,
    CollectionOf,
    Maybe,
    Named,
    Quantity,
    RangeOf,
    Record,
    Type,
    describe,
    holds_rolled_text,
    in_pool_order,
    is_list,
    is_numeric,
    is_pool,
    is_set_or_list,
    item_of,
    item_or_self,
    maybe,
    spelling,
    strip_optional,
    unit_of,
)
from rules_dsl.runtime import Code, Dice, Range
from rules_dsl.syntax import tree

STEP_DICE = (
    "To read the sides of a die, make the dice a `ladder` with a column of sides, "
    "as in the cookbook's “Step dice”."
)
_AS_PERCENT = (
    "A half is `50%`, or `percent(100 * 1/2)`. "
    "A percent times a number is a number; to double a percent, write `… * 200%`."
)


UNTESTABLE = "Such text can only be given or inserted. Test `total` or another column instead."


def unify(first: Type, second: Type) -> Type | None:
    """The narrowest type that holds the values of both as they are."""
    if first == second or second is NOTHING:
        return first
    if first is NOTHING:
        return second
    if NONE in (first, second):
        return maybe(second if first is NONE else first)
    if isinstance(first, Maybe) or isinstance(second, Maybe):
        inner = unify(strip_optional(first), strip_optional(second))
        return inner and maybe(inner)
    if is_set_or_list(first) and is_set_or_list(second):
        item = unify(first.item, second.item)
        return item and CollectionOf(item, "list" if is_list(first) else second.kind)
    if isinstance(first, CollectionOf) and isinstance(second, CollectionOf):
        pool, other = (first, second) if is_pool(first) else (second, first)
        item = unify(pool.item, other.item)
        return (
            CollectionOf(item, "pool") if item and other.kind == "pool" else _or_empty(pool, other)
        )
    if isinstance(first, RangeOf) and isinstance(second, RangeOf):
        item = unify(first.item, second.item)
        open_low, open_high = first.open_low or second.open_low, first.open_high or second.open_high
        return item and RangeOf(item, open_low, open_high, first.has_gaps or second.has_gaps)
    if {first, second} == {TEXT, ROLLED_TEXT}:
        return ROLLED_TEXT
    return NUMBER if {first, second} == {WHOLE, NUMBER} else None


def _or_empty(pool: Type, other: CollectionOf) -> Type | None:
    return pool if other.item is NOTHING else None


def common_type(first: Type, second: Type) -> Type | None:
    """As `unify`, but a whole may also become dice, a value a range of one, and a list a pool."""
    one, other = strip_optional(first), strip_optional(second)
    for plain, rich in (one, other), (other, one):
        shared: Type | None = None
        if plain is WHOLE and rich is DICE:
            shared = DICE
        elif isinstance(rich, RangeOf) and not isinstance(plain, RangeOf) and plain is not NONE:
            shared = unify(RangeOf(plain), rich)
        elif is_pool(rich) and is_set_or_list(plain):
            shared = rich if plain.item == item_of(rich) else None
        if shared:
            return maybe(shared) if Maybe in (type(first), type(second)) else shared
    return unify(first, second)


def convert(expr: Expr, wanted: Type) -> Expr | None:
    """The expression as a value of the wanted type, or None if it is not one."""
    if unify(expr.type, wanted) == wanted:
        return expr
    if isinstance(expr.type, CollectionOf) and is_pool(expr.type) and is_list(wanted):
        return convert(Op("as_list", (expr,), CollectionOf(expr.type.item, "list")), wanted)
    if not isinstance(expr.type, Maybe) and common_type(expr.type, wanted) == wanted:
        return promote(expr, strip_optional(wanted))
    return None


def promote(expr: Expr, wanted: Type) -> Expr:
    """A number as pips or as dice, a value as a range of one, or a list as a pool."""
    if isinstance(wanted, CollectionOf):
        if isinstance(expr, Const):
            return Const(in_pool_order(expr.value, wanted.item), wanted)
        return Op("as_pool", (expr,), wanted)
    if isinstance(expr, Const):
        value = expr.value
        if isinstance(wanted, RangeOf):
            return Const(Range(value, value, expr.text), wanted, expr.text)
        return Const(Code(0, value) if wanted is CODE else Dice((), value), wanted, expr.text)
    if isinstance(wanted, RangeOf):
        return Op("as_range", (expr,), wanted)
    return Op("as_code" if wanted is CODE else "as_dice", (expr,), wanted)


def template(parts: tuple[str | Expr, ...]) -> Template:
    """Text with inserted values. It is rolled text if any of those holds some."""
    is_rolled = any(not isinstance(part, str) and holds_rolled_text(part.type) for part in parts)
    return Template(parts, ROLLED_TEXT if is_rolled else TEXT)


def require_type(context: Context, expr: Expr, wanted: Type, at: Span, role: str) -> Expr:
    """Convert, or report that `role` (such as "a condition") needs another type."""
    converted = convert(expr, wanted)
    if converted is not None:
        return converted
    if isinstance(expr.type, Maybe) and common_type(expr.type.inner, wanted) == wanted:
        raise may_be_none(context, at)
    message = f"{role} must be {describe(wanted)}, but {quoted(at)} is {describe(expr.type)}"
    hint = advice(expr.type, strip_optional(wanted), at)
    if expr.type is TEXT and is_numeric(strip_optional(wanted)):
        hint = text_column_advice(context, expr) or hint
    if expr.type is NONE and wanted is not FLAG:
        hint = "To allow none, end the type with `?`."
    raise context.report("type", at, message, hint)


def require_present(context: Context, expr: Expr, at: Span) -> Expr:
    if isinstance(expr.type, Maybe):
        raise may_be_none(context, at)
    return expr


def require_one_value(context: Context, type: Type, at: Span, message: str, of: str = "") -> None:
    """Reports a whole row or a rule's whole result, where only one of its parts would do."""
    if isinstance(answer := strip_optional(type), Answer):
        hint = f"Pick one part{of} with a dot: `.{next(iter(answer.fields), '…')}`."
        raise context.report("type", at, message, hint)


def may_be_none(context: Context, at: Span) -> Abandon:
    name = at.text if len(at.text) < 40 and "\n" not in at.text else "…"
    hint = f"Test it first with `{name} is not none`, or give a default: `({name} or else …)`."
    return context.report("type", at, f"{quoted(at)} may be none here", hint)


def quoted(at: Span) -> str:
    return f"`{at.text}`" if len(at.text) <= 40 and "\n" not in at.text else "this"


def advice(found: Type, wanted: Type, at: Span) -> str:
    """The hint for a value of one type where another is needed."""
    text = at.text if len(at.text) <= 40 and "\n" not in at.text else "…"
    is_literal = text.lstrip("+-").replace(".", "").isdecimal()
    if isinstance(found, Maybe) and wanted is FLAG:
        return f"To test whether it has a value, write `{text} is not none`."
    if found is ROLLED_TEXT:
        return UNTESTABLE
    if is_list(found) and is_set_or_list(wanted) and unify(item_of(found), wanted.item):
        return f"State `list of {spelling(wanted.item)}` where it goes, so that repeats count."
    if isinstance(found, Answer | Record):
        return f"Pick one part with a dot: `{text}.{next(iter(found.fields), '…')}`."
    if found in (DICE, PERCENT_DICE, CODE) and wanted in (WHOLE, NUMBER, PERCENT):
        name = "result" if text == "total" else "total"
        return f"Roll it first, in a step of its own: `roll {name} = {text}`."
    if is_pool(found) and isinstance(item_of(found), Named):
        return f"Read a pool with `count({text}, …)`, `{text}[1]` or `… in {text}`."
    if is_pool(found):
        return f"Read a pool with `sum({text})`, `count({text}, 5+)` or `highest({text})`."
    if found is NUMBER and wanted is WHOLE:
        return "Say how to round it, with `floor(…)`, `ceil(…)` or `round(…)`."
    if found is PERCENT and wanted in (WHOLE, NUMBER):
        return (
            f"Write `{text} / 1%` for its points. For a whole number, roll `d100` instead of `d%`."
        )
    if found in (WHOLE, NUMBER) and wanted is PERCENT:
        if found is NUMBER:
            return _AS_PERCENT
        spelled = f"{text}%" if is_literal else f"percent({text})"
        return Hint(f"Write `{spelled}`.", change(at, spelled) if text == at.text else None)
    if found in (WHOLE, NUMBER) and isinstance(wanted, Quantity):
        return f"Give it a unit: `{text}{'' if is_literal else ' * 1'}{unit_of(wanted)}`."
    if isinstance(found, Quantity) and wanted in (WHOLE, NUMBER):
        return f"Divide by a unit to get a plain number: `{text} / 1{unit_of(found)}`."
    if found is WHOLE and wanted is CODE:
        return f"For that many dice, write `{text}{'' if is_literal else ' * 1'}D`."
    if found is PERCENT_DICE and wanted is DICE:
        return "Write `d100` for dice that give a whole number."
    if {found, wanted} == {CODE, DICE}:
        return "A die code is written `2D`, and dice `2d6`. Use one notation for both."
    if TEXT in (found, wanted) and isinstance(other := wanted if found is TEXT else found, Named):
        name = other.name
        return f"A table's column holds members only if its header says so: `Result: {name}`."
    if found is DICE and isinstance(wanted, Named):
        return f'Put {describe(wanted)} here. One that is spelled like dice needs quotes: `"d8"`.'
    if wanted is FLAG:
        return f"Compare it with something, as in `{text} is …` or `{text} > …`."
    if isinstance(wanted, CollectionOf) and not isinstance(found, CollectionOf):
        return f"Put it in brackets: `[{text}]`."
    return f"Put {describe(wanted)} here."


def shared_type(
    context: Context, exprs: Sequence[Expr], nodes: Sequence[tree.Expr], what: str
) -> tuple[list[Expr], Type]:
    """Convert expressions to the one type that `what` (such as "a list") needs."""
    shared = exprs[0].type
    for expr, node in zip(exprs, nodes, strict=True):
        wider = common_type(shared, expr.type)
        if wider is None:
            message = f"{what} mixes {describe(shared)} with {describe(expr.type)}"
            hint = advice(strip_optional(expr.type), strip_optional(shared), node.span)
            raise context.report("type", node.span, message, hint)
        shared = wider
    converted = [
        convert(expr, shared) or require_present(context, expr, node.span)
        for expr, node in zip(exprs, nodes, strict=True)
    ]
    return converted, shared


def require_no_gaps(context: Context, type: Type, at: Span) -> None:
    """Reports a range with gaps, where only its two ends would be read."""
    if isinstance(ranges := item_or_self(type), RangeOf) and ranges.has_gaps:
        message = f"{quoted(at)} may be the `otherwise` of bands, which is several ranges"
        hint = "Write the range out, or give the bands a step for each of those ranges."
        raise context.report("type", at, message, hint)
