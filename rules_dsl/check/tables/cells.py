"""Reads one cell: as the type that is expected there, or as whatever it looks like."""

import re
from dataclasses import replace
from typing import Any

from rules_dsl.basics.diagnostics import Abandon
from rules_dsl.basics.edits import Hint
from rules_dsl.basics.source import Span
from rules_dsl.check.expressions.conversion import convert, unify
from rules_dsl.check.expressions.literals import literal_const
from rules_dsl.check.lints.readings.sets import check_repeats_in_cell
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.unit_hints import hint_for_a_rate
from rules_dsl.check.symbols.units import REROLL
from rules_dsl.check.tables.pasted import is_blank, respelled, unit_is_known
from rules_dsl.model.expressions import Const
from rules_dsl.model.ruleset import Key
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    NONE,
    NUMBER,
    PERCENT,
    TEXT,
    WHOLE,
    CollectionOf,
    Maybe,
    Named,
    Quantity,
    RangeOf,
    Record,
    Type,
    describe,
    in_pool_order,
    is_numeric,
    is_ordered,
    is_pool,
    item_or_self,
    spelling,
    strip_optional,
    unit_of,
)
from rules_dsl.runtime import Code, Dice, Range, member_key
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.markup import words_of
from rules_dsl.syntax.pipes import unbolded

_SAMPLES: dict[Type, str] = {
    WHOLE: "3",
    NUMBER: "2.5",
    PERCENT: "25%",
    FLAG: "yes",
    CODE: "3D",
    DICE: "2d6",
}
_AS_TEXT = "If the column holds text, end its header with `: text`."
_ONE_VALUE = f"Write one value, a dash for none, or `=` before a formula. {_AS_TEXT}"
_KEY_FORMS = "A key is a value, a range (`1–5`, `6+`), a list (`1, 3`), `any` or `otherwise`."


def _shown_and_meant(context: Context, cell: tree.Cell, wanted: Type | None) -> tuple[str, str]:
    """How a cell prints, which keeps a footnote mark, and the text to read its value from."""
    text = cells.plain(cell.text)
    if isinstance(wanted, Named | Record | CollectionOf) or wanted is TEXT:
        return unbolded(cell.text), text
    meant = respelled(context, text, wanted)
    return unbolded(cell.text) if meant == text else words_of(cell.text), meant


def as_text(cell: tree.Cell) -> Const:
    """The value of a cell in a column of text with no stated type."""
    is_empty = cells.is_empty(cells.plain(cell.text))
    return Const(None, NONE) if is_empty else Const(unbolded(cell.text), TEXT)


def infer(context: Context, cell: tree.Cell) -> Const:
    """The value of a cell in a column of values with no stated type."""
    shown, text = _shown_and_meant(context, cell, None)
    if cells.is_empty(text):
        return Const(None, NONE)
    strict = cells.must_be_literal(text)
    value = cells.literal(text)
    if isinstance(value, Dice) and cells.is_dice_only_if_stated(text):
        value = None
    bounds = cells.numeric_range(text) if value is None else None
    spelled = [value] if bounds is None else [cells.literal(end) for end in bounds[:2] if end]
    if any(part is None or not unit_is_known(context, part) for part in spelled):
        if strict:
            raise _unreadable(context, cell.span, text, value, None)
        return Const(shown, TEXT)
    if bounds:
        return range_const(context, bounds, None, shown, cell.span)
    return literal_const(context, value, shown, cell.span)


def read(context: Context, cell: tree.Cell, wanted: Type) -> Const:
    """The value of a cell in a column whose type is known. An empty cell is none."""
    type = strip_optional(wanted)
    shown, text = _shown_and_meant(context, cell, type)
    if type is TEXT:
        is_empty = cells.is_empty(text) and not cell.text.startswith("*")
        return Const(None, NONE) if is_empty else Const(cell.text, TEXT)
    item = item_or_self(type)
    if not _is_member(context, text, item) and is_blank(text):
        return Const((), type) if isinstance(wanted, CollectionOf) else Const(None, NONE)
    if isinstance(type, CollectionOf):
        items = _listed(context, text.removeprefix("[").removesuffix("]"), item, cell.span)
        values = [value for part in items for value in _items(context, part, type, cell.span)]
        if isinstance(item, Named) and type.kind == "set":
            check_repeats_in_cell(context, cell.span, items, values)
            values = list(dict.fromkeys(values))
        return Const(in_pool_order(values, item) if is_pool(type) else tuple(values), type, shown)
    return replace(scalar(context, text, type, cell.span), text=shown)


def _listed(context: Context, text: str, item: Type, at: Span) -> list[str]:
    if isinstance(item, Named | Record):
        return context.members.listed(text, item.name, at)
    parts = cells.list_items(text)
    return parts if item is TEXT else [respelled(context, part, item) for part in parts]


def _items(context: Context, text: str, type: CollectionOf, at: Span) -> list[Any]:
    """One item or, for `3 × Torch` in a list, several."""
    if is_numeric(type.item) and "," in text and cells.literal(text) is None:
        forms = f"Write it as in `{_sample(type.item)}`."
        raise _unreadable(context, at, text, None, type.item, forms)
    several = (
        re.fullmatch(r"([0-9]{1,4}) ?(?:[*xX]|times ) ?(.+)", text) if type.kind != "set" else None
    )
    if several and _is_member(context, several[2], type.item):
        return [scalar(context, several[2], type.item, at).value] * int(several[1])
    return [scalar(context, text, type.item, at).value]


def scalar(context: Context, text: str, wanted: Type, at: Span) -> Const:
    if isinstance(wanted, Named | Record):
        return context.members.const(context.members.find(text, wanted.name, at), at)
    if wanted is TEXT:
        return Const(text, TEXT)
    value = cells.literal(text)
    if value is None or not unit_is_known(context, value):
        raise _unreadable(context, at, text, value, wanted)
    const = literal_const(context, value, text, at)
    if const.type is wanted:
        return const
    if const.value == 0 and const.type is WHOLE and is_numeric(wanted):
        return Const(0, wanted, text)  # zero is zero in any unit
    converted = convert(const, wanted)
    if not isinstance(converted, Const):
        message = f"`{text}` is {describe(const.type)}, but this column holds {describe(wanted)}"
        hint = f"Write it as in `{_sample(wanted)}`."
        if const.type in (WHOLE, NUMBER) and unit_of(wanted):
            hint = Hint(f"Write `{text}{unit_of(wanted)}`.", f"{text}{unit_of(wanted)}", word=text)
            if wanted is PERCENT:
                hint += " For a d100 table, roll `d100` and make the input `1..100`."
        elif (const.type, wanted) == (WHOLE, CODE):
            dice, pips = f"{const.value}D", f"0D{const.value:+}"
            hint = Hint(f"Write `{dice}` for dice, or `{pips}` for pips.", dice, pips, word=text)
        raise context.report("type", at, message, hint)
    return converted


def range_const(
    context: Context, bounds: cells.Bounds, item: Type | None, shown: str, at: Span
) -> Const:
    """A range of the given type or, with None, of the type that its ends share."""
    if item is None:
        ends = [literal_const(context, cells.literal(end), end, at) for end in bounds[:2] if end]
        item = unify(ends[0].type, ends[-1].type) or ends[-1].type
    low: Any
    high: Any
    low, high = (scalar(context, end, item, at).value if end else None for end in bounds[:2])
    if low is not None and high is not None and low > high:
        if not is_numeric(item) or low >= 0:
            hint = "Put the lower end first. If the table was copied, look for a lost digit."
            label = f"{bounds.low} is above {bounds.high}"
            raise context.report("backwards-range", at, f"`{shown}` runs backwards", hint, label)
        low, high = high, low
    values: Range[Any] = Range(low, high, shown, bounds.excludes_low, bounds.excludes_high)
    if item is WHOLE and (bounds.excludes_low or bounds.excludes_high):
        values = Range(None if low is None else low + 1, None if high is None else high - 1, shown)
    return Const(values, RangeOf(item, low is None, high is None), shown)


def read_key(context: Context, cell: tree.Cell, wanted: Type, previous: Key | None) -> Key:
    """What a key cell matches. `previous` is the cell above, which decides what `00` means."""
    type = strip_optional(wanted)
    shown, text = _shown_and_meant(context, cell, type)
    if text.lower() == "any":
        return Key(shown, matches_any=True)
    if not text:
        hint = "A blank key does not repeat the one above. Write it out, or `any` for everything."
        raise context.report("cell", cell.span, "this key cell is empty", hint)
    if text.lower() == "otherwise":
        hint = "Move it there, and leave the row's other keys empty."
        raise context.report("cell", cell.span, "`otherwise` must fill the last row", hint)
    ranges: list[Range[Any]] = []
    matches_none = False
    is_one = _is_member(context, text, type)
    typed = shown if type is TEXT else text
    for part in [text] if is_one else _listed(context, typed, type, cell.span):
        before = ranges or (previous.ranges if previous else ())
        if before and re.fullmatch("00+", part) and before[-1].high == 10 ** len(part) - 1:
            part = "1" + part
        if not _is_member(context, part, type) and cells.plain(part).lower() in ("-", "none"):
            if isinstance(wanted, Maybe):
                matches_none = True
                continue
            if type is not TEXT:
                message = f"`{part}` matches none, but this input always has a value"
                hint = "Write `any` to match everything, or add `?` to the input's type."
                raise context.report("cell", cell.span, message, hint)
        ranges.append(_key_range(context, part, type, cell.span))
    return Key(shown, tuple(ranges), matches_none)


def _key_range(context: Context, text: str, type: Type, at: Span) -> Range[Any]:
    bounds = None
    if isinstance(type, Named):
        if not _is_member(context, text, type):
            bounds = _member_range(context, text, type, at)
    elif is_ordered(type) and not isinstance(cells.literal(text), tree.Amount | Code):
        bounds = cells.numeric_range(text)
    if bounds:
        values: Range[Any] = range_const(context, bounds, type, text, at).value
        return values
    if is_numeric(type) and cells.literal(text) is None:
        raise _unreadable(context, at, text, None, type, _KEY_FORMS)
    value = scalar(context, text, type, at).value
    return Range(value, value)


def _member_range(context: Context, text: str, type: Named, at: Span) -> cells.Bounds | None:
    readings = cells.range_readings(text)
    known = [
        r for r in readings if all(end is None or _is_member(context, end, type) for end in r[:2])
    ]
    if known and not type.ordered:
        message = f"`{text}` is a range, but the members of `{type.name}` have no order"
        raise context.report("type", at, message, "List them with commas, or declare a `ladder`.")
    # With one end known, or a mark that no member has, the other end is what is misspelled.
    likely = [r for r in readings if any(end and _is_member(context, end, type) for end in r[:2])]
    marked = readings if ".." in text or text.endswith("+") else []
    return next(iter(known or likely + marked), None) if type.ordered else None


def _is_member(context: Context, text: str, type: Type) -> bool:
    return isinstance(type, Named | Record) and member_key(text) in context.members.of[type.name]


def _sample(type: Type) -> str:
    return f"10{unit_of(type)}" if isinstance(type, Quantity) else _SAMPLES.get(type, "3")


def _advice(text: str) -> str:
    """The hint for a cell that is written as rulebooks print it, if there is one."""
    if found := re.fullmatch(r"([^\W\d]+|[$€£¥]) ?(\d[\d,.]*)", text):
        unit = found[1] if found[1].isalpha() else "coins"
        return f"Put a unit of this column's measure after the number, as in `{found[2]} {unit}`."
    if found := re.fullmatch(r"(\d+)D ?[*xX] ?(\d+)", text):
        return f"To multiply the total, name the die: `{found[1]}d6 × {found[2]}`."
    first, _, rest = text.partition(" ")
    if rest.isalpha() and isinstance(cells.literal(first), Dice | Code):
        return f"Give `{rest}` a column of its own. {_AS_TEXT}"
    return ""


def _comma_hint(text: str, wanted: Type | None, may_list: bool) -> str:
    decimal, listed = text.replace(",", "."), text.replace(",", ", ")
    if cells.literal(decimal) is not None and wanted is not WHOLE:
        if may_list:
            words = f"Write `{decimal}` for a decimal, or `{listed}` for a list."
            return Hint(words, decimal, listed, word=text)
        words = f"Write `{decimal}` for a decimal. A list needs `: set of whole` in the header."
        return Hint(words, decimal, word=text)
    if may_list:
        return Hint(f"For a list, put a space after each comma: `{listed}`.", listed, word=text)
    kind = spelling(wanted or WHOLE)
    return (
        f"Write one value. For several, put `: set of {kind}` in the header, and write `{listed}`."
    )


def _unreadable(
    context: Context, at: Span, text: str, value: object, wanted: Type | None, forms: str = ""
) -> Abandon:
    bounds = cells.numeric_range(text)
    value = value or (bounds and cells.literal(bounds.high or bounds.low or ""))
    hint = forms or (f"Write it as in `{_sample(wanted)}`." if wanted else _ONE_VALUE)
    if re.fullmatch(r"[+-]?\d[\d.]*[OoIl][\dOoIl]*", text):
        digits = text.translate(str.maketrans("OoIl", "0011"))
        if digits[-1] == "0" or text[-1] != "l":
            hint = Hint(f"Did you mean `{digits}`?", digits, word=text)
            return context.report("cell", at, f"`{text}` has a letter among its digits", hint)
    if re.fullmatch(r"\d*d\d+!*r[or]?[<>=]*\d*", text):
        return context.report("dice", at, f"`{text}` cannot be rolled", REROLL)
    if isinstance(value, tree.Amount) and not unit_is_known(context, value):
        if wanted and not isinstance(wanted, Quantity):
            return context.report("cell", at, f"`{text}` is not {describe(wanted)}", hint)
        return context.units.unknown(value.unit, at, "" if wanted else f" {_AS_TEXT}")
    declarations, known = context.declarations, context.units.measure_of
    if advice := _advice(text) or hint_for_a_rate(declarations, known, at, text, bool(wanted)):
        hint = advice
    elif re.search(r"\d,\d", text):
        message = f"the comma in `{text}` is neither a thousands mark nor a list"
        return context.report("cell", at, message, _comma_hint(text, wanted, bool(forms)))
    if found := re.fullmatch(r"- ?(\d+D) ?([+-]) ?(\d+)", text):
        dice, sign, pips = found.groups()
        whole, first = f"= -({dice}{sign}{pips})", f"= (-{dice}) {sign} {pips}"
        message = f"it is unclear how far the minus in `{text}` reaches"
        hint = Hint(f"Write `{whole}` or `{first}`.", whole, first)
        return context.report("ambiguous", at, message, hint)
    if re.fullmatch(r"\d{1,2}[- ][A-Z][a-z]{2}|\d+[/.-]\d+[/.-]\d+", text):
        hint = "A spreadsheet may have turned a range into a date. Type the range again."
    message = f"`{text}` is not {describe(wanted) if wanted else 'one value'}"
    return context.report("cell", at, message, hint)
