"""Prints the expressions of a plan."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rules_dsl.codegen.identifiers import constant_words
from rules_dsl.codegen.layout import (
    LINE,
    Doc,
    bracketed,
    chain,
    either,
    flat,
    group,
    parenthesised,
    parenthesised_if_broken,
)
from rules_dsl.codegen.python.forms import Binds, Helper, Infix, form_of
from rules_dsl.codegen.python.literals import annotation, called, literal, tuple_of
from rules_dsl.codegen.python.names import LISTENER, Scope
from rules_dsl.codegen.python.text import escaped, string
from rules_dsl.lower.operations import (
    PICKED,
    RELIES,
    Apply,
    Expr,
    Kind,
    Literal,
    Variable,
    kind_of,
    operands_of,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.model import functions as F
from rules_dsl.model.types import WHOLE, Maybe, Member, item_of

_LONGEST_STRING = 72
_PRINT_AS_WRITTEN = (Kind.WHOLE, Kind.CODE, Kind.DICE, Kind.MEMBER)
_MAY_BE_FOLDED = (Kind.WHOLE, Kind.NUMBER, Kind.TEXT, Kind.ITEMS)


class Python(NamedTuple):
    doc: Doc
    binds: Binds = Binds.ATOM


class Printer:
    """`constants` collects what is worth making once, outside the function: its code, by target."""

    def __init__(self, scope: Scope, constants: dict[str, Doc]) -> None:
        self.scope, self.names, self.constants = scope, scope.names, constants

    def alone(self, expr: Expr) -> Doc:
        """The expression outside any brackets, with parentheses of its own if it has to break."""
        doc, binds = self.python(expr)
        return doc if binds is Binds.ATOM else parenthesised_if_broken(doc)

    def returned(self, expr: Expr) -> Doc:
        if isinstance(expr, Literal) and isinstance(expr.value, Member) and not expr.name:
            return self._plain_member(expr.value, expr)
        return self.alone(expr)

    def doc(self, expr: Expr, at_least: Binds = Binds.IF) -> Doc:
        doc, binds = self.python(expr)
        return doc if binds >= at_least else parenthesised(doc)

    def apply(self, function: str, *arguments: Expr | Doc) -> Doc:
        docs = (self.doc(part) if isinstance(part, Expr) else part for part in arguments)
        return called(self.scope.provided(function), *docs)

    def python(self, expr: Expr) -> Python:
        match expr:
            case Variable():
                return Python(self.scope.locals[expr.name])
            case Literal():
                return self._literal(expr)
            case Apply():
                return self._operation(expr)

    def call(self, call: Apply, *extra: Doc) -> Doc:
        arguments = [self.doc(operand) for operand in call.operands]
        if call.name in self.names.plan.tabulated:
            return bracketed(f"{self.names.data(call.name, '_ANSWERS')}[", arguments, "]")
        return called(self.names.core(call.name), *arguments, *extra)

    def is_supplied(self, label: str) -> Doc:
        return chain("rolled and ", self.apply("_is_supplied", "rolled", string(label)))

    def _literal(self, expr: Literal) -> Python:
        value = expr.value
        if expr.name:
            return Python(self.scope.authored(self.names.values[expr.name]))
        if isinstance(value, str):
            return self._text([expr])
        if (wanted := constant_words(value)) is None:
            is_negative = isinstance(value, int | Fraction) and value < 0
            return Python(
                literal(self.scope, value, expr.type), Binds.SIGN if is_negative else Binds.ATOM
            )
        is_range = kind_of(expr.type) in (Kind.RANGE, Kind.ITEMS)
        type_stated = annotation(Scope(self.names), expr.type) if is_range else ""
        code = literal(Scope(self.names), value, expr.type)
        name = self.names.private(wanted, (flat(code), type_stated))
        self.constants[f"{name}: {type_stated}" if type_stated else name] = code
        return Python(name)

    def _plain_member(self, member: Member, expr: Literal) -> Doc:
        """A constant for a member: quicker than an attribute, and mypy does not narrow by it."""
        module = Scope(self.names)
        name = self.names.private(self.names.members[member.set][member.rank], member)
        self.constants[name] = literal(module, member, expr.type)
        return name

    def _operation(self, expr: Apply) -> Python:
        form, operands = form_of(expr), expr.operands
        first = operands[0] if operands else expr
        match form:
            case Infix():
                return self._infix(expr, form)
            case Helper():
                if expr.primitive is P.SUM and operands_of(first, P.COLUMN):
                    return Python(
                        self.apply(form.name, bracketed("[", [self._each(first)], "]", False))
                    )
                if expr.primitive is F.ITEM and expr.own_risk is RELIES:
                    place: Expr = Apply(P.SUBTRACT, [operands[1], Literal(1, WHOLE)], WHOLE)
                    if isinstance(operands[1], Literal):
                        place = Literal(operands[1].value - 1, WHOLE)
                    return Python(chain(self.doc(first, Binds.ATOM), "[", self.doc(place), "]"))
                return Python(self.apply(form.name, *operands))
            case P.NEGATE:
                return Python(chain("-", self.doc(first, Binds.ATOM)), Binds.SIGN)
            case P.NOT:
                return Python(chain("not ", self.doc(first, Binds.NOT)), Binds.NOT)
            case P.AND:
                return self._logic(expr, "and ", Binds.AND)
            case P.OR:
                return self._logic(expr, "or ", Binds.OR)
            case P.CHOOSE:
                test, then = self.doc(first, Binds.OR), self.doc(operands[1], Binds.OR)
                doc = group(then, LINE, "if ", test, LINE, "else ", self.doc(operands[2]))
                return Python(doc, Binds.IF)
            case P.FALLBACK:
                return Python(
                    self.apply("_or_else", first, chain("lambda: ", self.doc(operands[1])))
                )
            case P.BETWEEN:
                low, value, high = (self.doc(operand, Binds.SUM) for operand in operands)
                return Python(group(low, LINE, "<= ", value, LINE, "<= ", high), Binds.COMPARISON)
            case P.IS_NONE:
                return self._against_none(first, " is None", " == None")
            case P.IS_GIVEN:
                return self._against_none(first, " is not None", " != None")
            case P.FLAT_DICE:
                return Python(self.apply("Dice", "()", first))
            case P.ITEMS | P.BRACES:
                return Python(tuple_of([self.doc(operand) for operand in operands]))
            case P.RECORD:
                cells = map(self.doc, operands)
                return Python(called(annotation(self.scope, expr.type), "None", *cells))
            case P.CHANGED:
                fields = (self.names.attribute(expr.type, name) for name in expr.name.split(","))
                pairs = zip(fields, operands[1:], strict=True)
                changes = (chain(f"{field}=", self.doc(cell)) for field, cell in pairs)
                return Python(self.apply("_changed", first, *changes))
            case P.WHOLES:
                past: Expr = Apply(P.ADD, [operands[1], Literal(1, WHOLE)], WHOLE)
                if isinstance(last := operands[1], Literal) and not last.name:
                    past = Literal(last.value + 1, WHOLE)
                return Python(self.apply("range", first, past))
            case P.PICK:
                later = f"lambda {self.scope.locals[PICKED.name]}: "
                return Python(self.apply("_Pick", first, chain(later, self.doc(operands[1]))))
            case P.COUNT_ROUND:
                work = (chain("work=", self.doc(each)) for each in operands[1:])
                return Python(chain(self.doc(first), called(".count_round", *work)))
            case P.WHERE | P.MAPPED:
                return Python(self._comprehension(expr))
            case P.FIRST | P.REST | P.EACH | P.READ | P.STOCK | P.WALK:
                raise AssertionError("only the odds, or a comprehension, can do this")
            case P.ANSWER:
                return Python(called(annotation(self.scope, expr.type), *map(self.doc, operands)))
            case P.PART:
                attribute = self.names.attribute(first.type, expr.name)
                return Python(chain(self.doc(first, Binds.ATOM), f".{attribute}"))
            case P.COLUMN:
                return Python(self.apply("tuple", self._each(expr)))
            case P.WRITE:
                return Python(
                    self.apply("_written", first, *([string(expr.name)] if expr.name else []))
                )
            case P.JOIN:
                return self._text(operands)
            case P.CALL:
                return Python(self.call(expr))
            case P.LOOK_UP:
                return Python(self.names.readings[expr.name]([self.doc(e) for e in operands]))
            case P.ALLOWED:
                return Python(self.apply("_allowed", string(expr.name), *operands))
            case P.IS_SUPPLIED:
                return Python(self.apply("bool", self.is_supplied(expr.name)))
            case P.OUTSIDE:
                return Python(called(expr.name, *map(self.doc, operands)))
            case P.TRACE:
                return Python(called(LISTENER, expr.name, *map(self.doc, operands)))

    def _comprehension(self, expr: Apply) -> Doc:
        items, each = expr.operands
        assert isinstance(each, Apply)
        it, (body,) = self.scope.locals[each.name], each.operands
        loop = LINE, f"for {it} in ", self.doc(items, Binds.OR)
        if expr.primitive is P.MAPPED:
            return bracketed("[", [group(self.doc(body), *loop)], "]")
        kept = group(it, *loop, LINE, "if ", self.doc(body, Binds.OR))
        return self.apply("tuple", bracketed("[", [kept], "]"))

    def _each(self, column: Expr) -> Doc:
        """The inside of a comprehension of a column's items."""
        assert isinstance(column, Apply)
        (items,), each = column.operands, self.scope.spare("each")
        attribute = self.names.attribute(item_of(items.type), column.name)
        return group(f"{each}.{attribute}", LINE, f"for {each} in ", self.doc(items, Binds.OR))

    def _infix(self, expr: Apply, form: Infix) -> Python:
        if form.binds is Binds.COMPARISON:
            left, right = (self._compared(operand, expr) for operand in expr.operands)
            return Python(group(left, LINE, f"{form.symbol} ", right), form.binds)
        # One group holds a whole chain, so that it breaks at all of its operators or at none.
        parts: list[Doc] = []
        first: Expr = expr
        while isinstance(first, Apply) and isinstance(own := form_of(first), Infix):
            if own.binds is not form.binds:
                break
            parts += [self.doc(first.operands[1], Binds(form.binds + 1)), f"{own.symbol} ", LINE]
            first = first.operands[0]
        return Python(group(self.doc(first, form.binds), *reversed(parts)), form.binds)

    def _compared(self, operand: Expr, comparison: Apply) -> Doc:
        if isinstance(operand, Literal) and not operand.name:
            if isinstance(operand.value, Member):
                return self._plain_member(operand.value, operand)
            if comparison.primitive in (P.IN, P.NOT_IN) and type(operand.value) is tuple:
                items = (Literal(value, item_of(operand.type)) for value in operand.value)
                return tuple_of([self._compared(item, comparison) for item in items])
        return self.doc(operand, Binds.SUM)

    def _logic(self, expr: Apply, word: str, binds: Binds) -> Python:
        # `and` inside `or` needs no parentheses, but reads better with them.
        parts: list[Doc] = []
        first: Expr = expr
        while sides := operands_of(first, expr.primitive):
            parts += [self.doc(sides[1], Binds.NOT), word, LINE]
            first = sides[0]
        return Python(group(self.doc(first, Binds.NOT), *reversed(parts)), binds)

    def _against_none(self, value: Expr, same: str, equal: str) -> Python:
        """A test for none. Python warns of `is` beside a constant that it can fold."""
        may_warn = not value.reads and kind_of(value.type) in _MAY_BE_FOLDED
        ending = equal if may_warn and not isinstance(value.type, Maybe) else same
        return Python(chain(self.doc(value, Binds.SUM), ending), Binds.COMPARISON)

    def _text(self, parts: Sequence[Expr]) -> Python:
        inserted = {part: self._inserted(part) for part in parts if not isinstance(part, Literal)}
        # Before Python 3.12, the code in an f-string can hold none of these.
        if any(mark in flat(doc) for doc in inserted.values() for mark in '"\\#{}:!'):
            docs = [
                piece for part in parts for piece in (LINE, "+ ", self.doc(part, Binds.PRODUCT))
            ]
            return Python(group(*docs[2:]), Binds.SUM)
        words: list[tuple[str, bool]] = []
        for part in parts:
            if isinstance(part, Literal):
                *spaced, last = escaped(part.value).split(" ")
                words += [(word, False) for word in (*(f"{word} " for word in spaced), last)]
            else:
                words.append((flat(inserted[part]), True))
        whole = _string_of(words)
        if len(whole) <= _LONGEST_STRING:
            return Python(whole)
        pieces = [part for line in _string_lines(words) for part in (LINE, _string_of(line))]
        return Python(group(either(chain(*pieces[1:]), whole)), Binds.STRINGS)

    def _inserted(self, expr: Expr) -> Doc:
        if not (isinstance(expr, Apply) and expr.primitive is P.WRITE):
            return self.doc(expr)
        (value,), unit = expr.operands, expr.name
        if (
            kind_of(value.type) in _PRINT_AS_WRITTEN
            and not isinstance(value.type, Maybe)
            and not unit
        ):
            return self.doc(value)
        if unit.strip().isalpha() or unit in ("%", "°"):
            return self.apply("_written", value, f"'{unit}'")
        return self.doc(expr)


def _string_of(words: Sequence[tuple[str, bool]]) -> str:
    """A string or an f-string, from words that are each text or code to insert."""
    if not any(is_code for _, is_code in words):
        return '"' + "".join(word for word, _ in words) + '"'
    texts = (
        f"{{{word}}}" if is_code else word.replace("{", "{{").replace("}", "}}")
        for word, is_code in words
    )
    return 'f"' + "".join(texts) + '"'


def _string_lines(words: Sequence[tuple[str, bool]]) -> list[list[tuple[str, bool]]]:
    lines: list[list[tuple[str, bool]]] = [[]]
    length = 0
    for word in words:
        size = len(word[0]) + len("{}") * word[1]
        if length and length + size > _LONGEST_STRING:
            lines.append([])
            length = 0
        lines[-1].append(word)
        length += size
    return lines
