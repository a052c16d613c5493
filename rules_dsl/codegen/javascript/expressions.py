"""Prints the expressions of a plan."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from rules_dsl.codegen.identifiers import constant_words
from rules_dsl.codegen.javascript.literals import literal, made, object_of
from rules_dsl.codegen.javascript.names import Names, Scope
from rules_dsl.codegen.javascript.text import access, in_template, string
from rules_dsl.codegen.javascript.writer import array, called
from rules_dsl.codegen.layout import LINE, Doc, chain, either, flat, group, indented, parenthesised
from rules_dsl.lower.comparisons import is_path
from rules_dsl.lower.operations import (
    PICKED,
    Apply,
    Expr,
    Kind,
    Literal,
    Variable,
    kind_of,
    operands_of,
    signature,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.plan import Lookup
from rules_dsl.model import functions as F
from rules_dsl.model.types import Answer, Maybe, Record, strip_optional

_LONGEST_STRING = 72
_HAVE_ONE_FORM = (Kind.FLAG, Kind.TEXT, Kind.MEMBER, Kind.NOTHING)
_HAVE_METHODS = (Kind.CODE, Kind.DICE)


class Binds(IntEnum):
    """JavaScript's levels of precedence, loosest first. `??` mixes with neither `||` nor `&&`."""

    CHOICE = 0
    FALLBACK = 1
    OR = 2
    AND = 3
    COMPARISON = 4
    SUM = 5
    SIGN = 6
    ATOM = 7


class Script(NamedTuple):
    doc: Doc
    binds: Binds = Binds.ATOM


def _is_whole(expr: Expr) -> bool:
    """Whether it is a whole, which JavaScript's own comparisons get right."""
    if isinstance(expr, Literal):
        return isinstance(expr.value, int | Fraction) and expr.value.denominator == 1
    return kind_of(expr.type) is Kind.WHOLE


def _has_one_form(expr: Expr) -> bool:
    """Whether `===` is right for it."""
    return _is_whole(expr) or kind_of(expr.type) in _HAVE_ONE_FORM


class Printer:
    """`constants` collects what is worth making once, outside the function: its code, by name."""

    def __init__(
        self, names: Names, scope: Scope, constants: dict[str, Doc], lookups: Sequence[Lookup] = ()
    ) -> None:
        self.names, self.scope, self.constants = names, scope, constants
        self.lookups = {lookup.name: lookup for lookup in lookups}

    def rows_of(self, lookup: str) -> str:
        return self.names.data(lookup.removesuffix(" row"), "_ROWS")

    def alone(self, expr: Expr) -> Doc:
        """The expression outside any brackets, with its further lines indented."""
        doc, binds = self.script(expr)
        return doc if binds >= Binds.SIGN or binds is Binds.CHOICE else indented(doc)

    def doc(self, expr: Expr, at_least: Binds = Binds.CHOICE) -> Doc:
        doc, binds = self.script(expr)
        return doc if binds >= at_least else parenthesised(doc)

    def apply(self, function: str, *arguments: Expr | Doc) -> Doc:
        docs = (self.doc(part) if isinstance(part, Expr) else part for part in arguments)
        return called(self.names.provided(function), *docs)

    def call(self, call: Apply, *extra: Doc) -> Doc:
        if call.name not in self.names.plan.tabulated:
            return called(self.names.core(call.name), *map(self.doc, call.operands), *extra)
        places = (
            self._rank(given)
            if kind_of(given.type) is Kind.MEMBER
            else called("Number", self.doc(given))
            for given in call.operands
        )
        answers = self.names.data(call.name, "_ANSWERS")
        return chain(answers, *(chain("[", place, "]") for place in places))

    def script(self, expr: Expr) -> Script:
        match expr:
            case Variable():
                return Script(self.scope.locals[expr.name])
            case Literal():
                return self._literal(expr)
            case Apply():
                return self._operation(expr)

    def _literal(self, expr: Literal) -> Script:
        value = expr.value
        if expr.name:
            return Script(self.names.data(expr.name))
        code = literal(self.names, value, expr.type)
        if (wanted := constant_words(value)) is None:
            return Script(code, Binds.SIGN if _is_whole(expr) else Binds.ATOM)
        name = self.names.private(wanted, flat(code))
        self.constants[name] = code
        return Script(name)

    def _operation(self, expr: Apply) -> Script:
        operands, kind = expr.operands, kind_of(expr.type)
        first, last = (operands[0], operands[-1]) if operands else (expr, expr)

        def helper(name: str) -> Script:
            return Script(self.apply(name, *operands))

        def listed() -> Doc:
            return array([self.doc(operand) for operand in operands])

        match expr.primitive:
            case F.MIN | F.MAX if operands[2:]:
                return Script(
                    self.apply("_smallest" if expr.primitive is F.MIN else "_largest", listed())
                )
            case F.Intrinsic(evaluate):
                word, *more = evaluate.__name__.strip("_").split("_")
                return helper(f"_{word}{''.join(map(str.title, more))}")
            case P.ADD:
                return (
                    self._method(first, "plus", last) if kind in _HAVE_METHODS else helper("_add")
                )
            case P.SUBTRACT:
                if kind in _HAVE_METHODS:
                    return self._method(first, "minus", last)
                return helper("_subtract")
            case P.MULTIPLY | P.SCALE:
                if kind_of(first.type) in _HAVE_METHODS:
                    return self._method(first, "times", last)
                return helper("_timesOver" if kind in _HAVE_METHODS else "_multiply")
            case P.NEGATE:
                if kind in _HAVE_METHODS:
                    return Script(chain(self.doc(first, Binds.ATOM), ".times(-1)"))
                return helper("_negate")
            case P.DIVIDE:
                return helper("_divide")
            case P.DIVIDE_DOWN:
                return helper("_divideDown")
            case P.MODULO | P.MODULO_CONSTANT:
                return helper("_modulo")
            case P.PERCENT_OF:
                return helper("_percentOf")
            case P.SIMPLEST | P.CLOSED:
                return self.script(first)
            case P.LESS:
                return self._ordered(first, "<", last)
            case P.AT_MOST:
                return self._ordered(first, "<=", last)
            case P.MORE:
                return self._ordered(first, ">", last)
            case P.AT_LEAST:
                return self._ordered(first, ">=", last)
            case P.BETWEEN:
                if not (is_path(operands[1]) and all(map(_is_whole, operands))):
                    return helper("_between")
                above, below = (self._ordered(a, "<=", b) for a, b in (operands[:2], operands[1:]))
                return Script(group(above.doc, " &&", LINE, below.doc), Binds.AND)
            case P.SHIFT_UP:
                return helper("_shiftUp")
            case P.SHIFT_DOWN:
                return helper("_shiftDown")
            case P.STEPS_BETWEEN:
                return Script(group(self._rank(first), " -", LINE, self._rank(last)), Binds.SUM)
            case P.EQUAL:
                if any(map(_has_one_form, operands)):
                    return self._compared(first, "===", last)
                return helper("_equal")
            case P.UNEQUAL:
                if any(map(_has_one_form, operands)):
                    return self._compared(first, "!==", last)
                return _not(helper("_equal"))
            case P.SAME_SET:
                return helper("_sameItems")
            case P.SAME_FACES:
                return helper("_sameFaces")
            case P.IS_NONE:
                return Script(chain(self.doc(first, Binds.SUM), " === null"), Binds.COMPARISON)
            case P.IS_GIVEN:
                return Script(chain(self.doc(first, Binds.SUM), " !== null"), Binds.COMPARISON)
            case P.IN:
                return self._membership(first, last)
            case P.NOT_IN:
                return _not(self._membership(first, last))
            case P.IN_ANY:
                return helper("_withinAny")
            case P.NOT:
                return _not(self.script(first))
            case P.AND:
                return self._logic(expr, " &&", Binds.AND)
            case P.OR:
                return self._logic(expr, " ||", Binds.OR)
            case P.CHOOSE:
                return self._choice(*operands)
            case P.FALLBACK:
                return self._fallback(first, last)
            case P.RANGE:
                return Script(made(self.names, "_Range", *map(self.doc, operands)))
            case P.CODE:
                return Script(made(self.names, "_Code", *map(self.doc, operands)))
            case P.FLAT_DICE:
                return Script(made(self.names, "_Dice", "[]", self.doc(first)))
            case P.ITEMS | P.BRACES:
                return Script(listed())
            case P.COPIES:
                return helper("_copies")
            case P.JOIN_LISTS:
                return helper("_joined")
            case P.RECORD:
                record = strip_optional(expr.type)
                assert isinstance(record, Record)
                cells = self._object(record.fields, operands)
                return Script(called(f"{self.names.held_set(record.name)}._new", cells))
            case P.CHANGED:
                cells = self._object(filter(None, expr.name.split(",")), operands[1:])
                return Script(called(chain(self.doc(first, Binds.ATOM), "._with"), cells))
            case P.DISTINCT:
                return Script(self.apply("_onceEach", listed()))
            case P.SORTED:
                return helper("_sortedSet")
            case P.ANSWER:
                answer = strip_optional(expr.type)
                assert isinstance(answer, Answer)
                return Script(self._object(answer.fields, operands))
            case P.PART:
                return Script(chain(self.doc(first, Binds.ATOM), access(expr.name)))
            case P.COLUMN:
                each = f".map((each) => each{access(expr.name)})"
                return Script(chain(self.doc(first, Binds.ATOM), each))
            case P.SUM:
                return helper("_sumOfCodes" if kind is Kind.CODE else "_sum")
            case P.LENGTH:
                return Script(chain(self.doc(first, Binds.ATOM), ".length"))
            case P.COUNT:
                return helper("_count")
            case P.LARGEST:
                return helper("_largest")
            case P.SMALLEST:
                return helper("_smallest")
            case P.BEST:
                return helper("_best")
            case P.WORST:
                return helper("_worst")
            case P.STEPS:
                return helper("_stepsFrom")
            case P.HIGHEST_FIRST:
                return helper("_highestFirst")
            case P.DECLARED_ORDER:
                return helper("_inDeclaredOrder")
            case P.WHERE | P.MAPPED:
                return self._method(first, "filter" if expr.primitive is P.WHERE else "map", last)
            case P.EACH:
                return Script(
                    chain(f"({self.scope.locals[expr.name]}) => ", self.doc(first)), Binds.CHOICE
                )
            case P.WHOLES | P.FIRST | P.REST | P.READ | P.STOCK | P.WALK | P.OUTSIDE:
                raise AssertionError("only the head of a loop, or the odds, can do this")
            case P.PICK:
                later = chain(f"({self.scope.locals[PICKED.name]}) => ", self.doc(last))
                title = [string(expr.name)] if self.names.plan.events else []
                return Script(made(self.names, "_Pick", self.doc(first), later, *title))
            case P.TIMES:
                return Script(made(self.names, "_Times", *map(self.doc, operands)))
            case P.WRITE:
                unit = [string(expr.name)] if expr.name else []
                return Script(self.apply("_written", first, *unit))
            case P.JOIN:
                return self._text(operands)
            case P.CALL:
                return Script(self.call(expr))
            case P.LOOK_UP:
                keys, docs = len(self.lookups[expr.name].keys), list(map(self.doc, operands))
                found = called(f"{self.rows_of(expr.name)}.find", *docs[:keys])
                return Script(called(found, *docs[keys:]) if docs[keys:] else found)
            case P.ALLOWED:
                return Script(self.apply("_allowed", string(expr.name), *operands))
            case P.LIMITED:
                return helper("_limited")
            case P.COUNT_ROUND:
                method = chain(self.doc(first), ".countRound")
                return Script(called(method, *map(self.doc, operands[1:])))
            case P.WEIGH:
                return helper("_weigh")
            case P.IS_SUPPLIED:
                return Script(self.apply("_isSupplied", "rolled", string(expr.name)))
            case P.TRACE:
                return Script(self.apply("_trace", expr.name, *operands))

    def _object(self, names: Iterable[str], parts: Sequence[Expr]) -> Doc:
        return object_of(zip(names, map(self.doc, parts), strict=True))

    def _method(self, owner: Expr, name: str, argument: Expr) -> Script:
        return Script(called(chain(self.doc(owner, Binds.ATOM), f".{name}"), self.doc(argument)))

    def _rank(self, step: Expr) -> Doc:
        return chain(self.doc(step, Binds.ATOM), "._rank")

    def _compared(self, left: Expr, symbol: str, right: Expr) -> Script:
        doc = group(self.doc(left, Binds.SUM), f" {symbol}", LINE, self.doc(right, Binds.SUM))
        return Script(doc, Binds.COMPARISON)

    def _ordered(self, left: Expr, symbol: str, right: Expr) -> Script:
        if _is_whole(left) and _is_whole(right):
            return self._compared(left, symbol, right)
        if kind_of(left.type) is Kind.MEMBER:
            doc = group(self._rank(left), f" {symbol}", LINE, self._rank(right))
        elif kind_of(left.type) is Kind.CODE:
            doc = chain(self._method(left, "_order", right).doc, f" {symbol} 0")
        else:
            doc = chain(self.apply("_compare", left, right), f" {symbol} 0")
        return Script(doc, Binds.COMPARISON)

    def _membership(self, item: Expr, among: Expr) -> Script:
        """An `in` test. A method evaluates the collection first, so one side must be pure."""
        is_range, may_swap = kind_of(among.type) is Kind.RANGE, is_path(item) or is_path(among)
        if may_swap and is_range:
            return self._method(among, "has", item)
        if may_swap and _has_one_form(item):
            return self._method(among, "includes", item)
        return Script(self.apply("_within" if is_range else "_among", item, among))

    def _logic(self, expr: Apply, symbol: str, binds: Binds) -> Script:
        # `&&` inside `||` needs no parentheses, but reads better with them.
        parts: list[Doc] = []
        first: Expr = expr
        while sides := operands_of(first, expr.primitive):
            parts += [self.doc(sides[1], Binds.COMPARISON), LINE, symbol]
            first = sides[0]
        return Script(group(self.doc(first, Binds.COMPARISON), *reversed(parts)), binds)

    def _choice(self, test: Expr, then: Expr, otherwise: Expr) -> Script:
        tested = operands_of(test, P.IS_GIVEN)
        if tested and is_path(then) and signature(tested[0]) == signature(then):
            return self._fallback(then, otherwise)
        arms = LINE, "? ", self.doc(then, Binds.FALLBACK), LINE, ": ", self.doc(otherwise)
        return Script(group(self.doc(test, Binds.OR), indented(*arms)), Binds.CHOICE)

    def _fallback(self, value: Expr, default: Expr) -> Script:
        left, right = (self.doc(side, Binds.COMPARISON) for side in (value, default))
        return Script(group(left, " ??", LINE, right), Binds.FALLBACK)

    def _text(self, parts: Sequence[Expr]) -> Script:
        """A template, or the sum of several if it is long."""
        words: list[str] = []
        for is_text, run in groupby(parts, lambda part: isinstance(part, Literal)):
            if is_text:
                text = "".join(part.value for part in run if isinstance(part, Literal))
                *spaced, last = in_template(text).split(" ")
                words += [*(f"{word} " for word in spaced), last]
            else:
                words += [f"${{{flat(self._inserted(part))}}}" for part in run]
        lines = [""]
        for word in words:
            if lines[-1] and len(lines[-1] + word) > _LONGEST_STRING:
                lines.append("")
            lines[-1] += word
        whole = f"`{''.join(lines)}`"
        pieces = [part for line in lines for part in (" +", LINE, f"`{line}`")][2:]
        return (
            Script(group(either(chain(*pieces), whole)), Binds.SUM) if lines[1:] else Script(whole)
        )

    def _inserted(self, expr: Expr) -> Doc:
        if isinstance(expr, Apply) and expr.primitive is P.WRITE and not expr.name:
            (value,) = expr.operands
            if _is_whole(value) and not isinstance(value.type, Maybe):
                return self.doc(value)
        return self.doc(expr)


def _not(script: Script) -> Script:
    doc = script.doc if script.binds >= Binds.SIGN else parenthesised(script.doc)
    return Script(chain("!", doc), Binds.SIGN)
