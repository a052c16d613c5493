"""Puts expressions and types in the plain words of a rulebook.

Sums keep their signs, which anyone can read. Everything else becomes a clause, and a clause inside
another is bracketed, so a sentence has only the one meaning.
"""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, assert_never

from rules_dsl.model.expressions import (
    Call,
    Const,
    Copy,
    Expr,
    Field,
    Local,
    Op,
    Pick,
    Statistic,
    Template,
    ValueRef,
    operands_of,
)
from rules_dsl.model.ruleset import (
    Formula,
    NamedSet,
    RandomTable,
    RecordTable,
    Rule,
    Ruleset,
    Table,
)
from rules_dsl.model.types import (
    BRACES,
    DICE,
    PERCENT,
    POOL,
    TEXT,
    Answer,
    Named,
    RangeOf,
    Record,
    SetOf,
    Type,
    present,
)
from rules_dsl.model.writing import spoken, title_of, write, write_const, write_range
from rules_dsl.runtime import Number, Range


class Term(str):
    """A name that the author gave. The sheets set it in italics, since it may be several words."""


class TableName(str):
    """The title of a random table, with the name that a sheet links it by."""

    name: str

    def __new__(cls, title: str, name: str) -> "TableName":
        made = super().__new__(cls, title)
        made.name = name
        return made


Words = list[str]


def phrase(expr: Expr, ruleset: Ruleset) -> str:
    """`max(target - total, 0)` as `target − total, but at least 0`."""
    return "".join(words(expr, ruleset))


def words(expr: Expr, ruleset: Ruleset) -> Words:
    return _Speaker(ruleset).say(expr).words


def condition_words(expr: Expr, ruleset: Ruleset) -> Words:
    """A flag as a clause that can follow `if`."""
    return _Speaker(ruleset).test(expr).words


def call_words(call: Call, ruleset: Ruleset) -> Words:
    """What is called, and with what."""
    return _Speaker(ruleset).called(call)


def printed_cell(cell: Expr, ruleset: Ruleset) -> str:
    """The cell of a random table as a sheet has it."""
    return write_const(cell) if isinstance(cell, Const) else phrase(cell, ruleset)


def noun_words(expr: Expr, ruleset: Ruleset) -> Words:
    """The expression, in brackets if it is a clause."""
    return _Speaker(ruleset).at(expr, _Binding.NOUN)


def term(name: str, ruleset: Ruleset) -> Term:
    """A name as words. `base_dc` is `base DC` if the author's prose and headers always write DC."""
    short = _abbreviations(ruleset)
    return Term(" ".join(w.upper() if w.upper() in short else w for w in spoken(name).split()))


def value_words(const: Const) -> str:
    """A value in the author's spelling, unless that is code."""
    return _value(const.value, const.type, write_const(const))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Sequence[Words], last: str = "and") -> Words:
    """`a, b and c`."""
    joined: Words = []
    for number, item in enumerate(items):
        joined += [f" {last} " if number == len(items) - 1 else ", "] if number else []
        joined += item
    return joined


@lru_cache(maxsize=4)
def _abbreviations(ruleset: Ruleset) -> set[str]:
    texts = []
    for item in (ruleset, *ruleset.declarations):
        texts += [item.head.title, *(note.text for note in item.head.notes)]
        texts += item.printed.headers if isinstance(item, NamedSet | Table | RecordTable) else ()
    written = set(re.findall(r"\w+", " ".join(texts)))
    return {w for w in written if w.isupper() and 2 <= len(w) <= 3 and w.lower() not in written}


def _value(value: object, type: Type, spelled: str = "") -> str:
    type = present(type)
    if isinstance(value, Range) and isinstance(type, RangeOf):
        is_prose = spelled and ".." not in spelled and not spelled.endswith("+")
        return spelled if is_prose else write_range(value, type.item)
    if isinstance(value, tuple) and isinstance(type, SetOf):
        return "".join(listed([[_value(item, type.item)] for item in value])) or "nothing"
    if type is TEXT and value is not None:
        return f"“{value}”"
    text = spelled or write(value, type)
    return "−" + text[1:] if text.startswith("-") and not isinstance(type, Named) else text


def fill(frame: str, *parts: Sequence[str]) -> Words:
    """`str.format` for words, which keeps each Term apart."""
    first, *rest = frame.split("{")
    filled = [first]
    for number, piece in enumerate(rest):
        place, after = piece.split("}")
        filled += [*parts[int(place or number)], after]
    return filled


class _Binding(IntEnum):
    """How firmly a phrase holds together. A looser one inside a firmer one needs brackets."""

    CLAUSE = 0
    OR = 1
    AND = 2
    TEST = 3
    NOUN = 4
    SUM = 5
    PRODUCT = 6
    WORD = 7


class _Said(NamedTuple):
    words: Words
    binding: _Binding


_RELATIONS = {
    **{"is": "is", "is not": "is not", "<": "is below", "<=": "is at most"},
    **{">": "is above", ">=": "is at least"},
}
TESTS = ("is", "is not", "<", "<=", ">", ">=", "in", "not in", "not", "and", "or")
_OPPOSITES = {
    **{"is": "is not", "is not": "is", "in": "not in", "not in": "in"},
    **{"<": ">=", ">=": "<", ">": "<=", "<=": ">"},
}


class _Speaker(NamedTuple):
    ruleset: Ruleset

    def at(self, expr: Expr, binding: _Binding) -> Words:
        return _held(self.say(expr), binding)

    def say(self, expr: Expr) -> _Said:
        match expr:
            case Const():
                return self._constant(expr)
            case Local():
                return _Said(
                    ["the answer" if _is_run(expr) else term(expr.name, self.ruleset)],
                    _Binding.WORD,
                )
            case ValueRef():
                named = fill("{} ({})", [term(expr.name, self.ruleset)], [value_words(expr.const)])
                return _Said(named, _Binding.WORD)
            case Op():
                return self._operation(expr)
            case Field():
                return self._field(expr)
            case Call():
                return _Said(
                    self._answer(expr),
                    _Binding.NOUN if len(expr.arguments) < 2 else _Binding.CLAUSE,
                )
            case Copy():
                return self._copy(expr)
            case Pick():
                return _Said(self._pick(expr), _Binding.WORD)
            case Template():
                return _Said(["“", *self._inserted(expr.parts), "”"], _Binding.WORD)
            case Statistic(kind="average", operand=operand) if operand:
                return _Said(
                    fill("the average of {}", self.at(operand, _Binding.WORD)), _Binding.NOUN
                )
            case Statistic(operand=operand):
                event = (
                    _held(self.test(operand), _Binding.TEST) if operand else ["this is not allowed"]
                )
                return _Said(fill("the chance that {}", event), _Binding.NOUN)
        assert_never(expr)

    def test(self, expr: Expr, holds: bool = True) -> _Said:
        """A flag as a statement that it is yes, or that it is no."""
        if not isinstance(expr, Op) or expr.operator not in TESTS:
            answer = ["yes" if holds else "no"]
            return _Said(fill("{} is {}", self.at(expr, _Binding.NOUN), answer), _Binding.TEST)
        operator: str = expr.operator
        if operator == "not":
            return self.test(expr.operands[0], not holds)
        if operator in ("and", "or"):
            word, binding = (
                ("and", _Binding.AND) if (operator == "and") == holds else ("or", _Binding.OR)
            )
            # Readers do not know that `and` binds first, so a mix of the two is always bracketed.
            sides = [self.test(operand, holds) for operand in expr.operands]
            left, right = (
                s.words if s.binding is binding else _held(s, _Binding.TEST) for s in sides
            )
            return _Said([*left, f" {word} ", *right], binding)
        operator = operator if holds else _OPPOSITES[operator]
        left, right = (self.at(operand, _Binding.NOUN) for operand in expr.operands)
        subject, other = expr.operands
        if operator in ("in", "not in"):
            return _Said(self._membership(left, other, operator == "in"), _Binding.TEST)
        if isinstance(other, Const) and other.value is None:
            absent = (
                "there is no {}"
                if isinstance(subject, Local) or _is_output(subject)
                else "{} is not given"
            )
            return _Said(fill(absent if operator == "is" else "{} is given", left), _Binding.TEST)
        return _Said([*left, f" {_RELATIONS[operator]} ", *right], _Binding.TEST)

    def called(self, call: Call) -> Words:
        callee = self.ruleset.by_name[call.name]
        title = [f"“{title_of(callee.head)}”"]
        if not call.arguments:
            return title
        return [*title, " with " if isinstance(callee, Rule) else " for ", *self._arguments(call)]

    def _copy(self, copy: Copy) -> _Said:
        assert isinstance(copy.type, Record)
        name = self.at(copy.base, _Binding.WORD) if copy.base else [spoken(copy.type.name)]
        changes = []
        for column, value in copy.changes:
            header, said = _header_words(copy.type.headers[column]), self.at(value, _Binding.SUM)
            is_same = "".join(said).lower() == header.lower()
            changes.append(["this ", Term(header)] if is_same else [Term(header), " ", *said])
        return _Said(
            fill("{} with {}", name, listed(changes)) if changes else name, _Binding.CLAUSE
        )

    def _pick(self, pick: Pick) -> Words:
        table = self.ruleset.get(pick.name, RandomTable)
        details = [self._arguments(pick)] if pick.arguments else []
        first, *others = table.rows.columns
        if pick.column != first.name:
            details.insert(0, [next(c.header for c in others if c.name == pick.column)])
        title: Words = [TableName(title_of(table.head), pick.name)]
        return fill("{} ({})", title, listed(details)) if details else title

    def _braces(self, part: Expr) -> Words:
        if isinstance(part, Const):
            return [write_const(part)]
        is_rolled = part.type in (DICE, BRACES)
        return self.say(part).words if is_rolled else ["[", *self.say(part).words, "]"]

    def _constant(self, const: Const) -> _Said:
        text = value_words(const)
        if isinstance(present(const.type), Named) or present(const.type) is TEXT:
            return _Said([text], _Binding.WORD)
        if isinstance(present(const.type), RangeOf | SetOf | Answer):
            return _Said([text], _Binding.NOUN)
        # A constant keeps its spelling, which may be a sum, a product or a fraction.
        if any(sign in text[1:] for sign in "+-−–—"):
            return _Said([text], _Binding.SUM)
        is_product = any(sign in text for sign in "*×/÷⁄")
        return _Said([text.replace("*", " × ")], _Binding.PRODUCT if is_product else _Binding.WORD)

    def _operation(self, expr: Op) -> _Said:
        clause, noun, sum_, product, word = (
            _Binding.CLAUSE,
            _Binding.NOUN,
            _Binding.SUM,
            _Binding.PRODUCT,
            _Binding.WORD,
        )
        operands, first = expr.operands, expr.operands[0]

        def framed(frame: str, whole: _Binding, *needs: _Binding) -> _Said:
            """`needs` says how firmly each operand must hold together to go without brackets."""
            return _Said(fill(frame, *map(self.at, operands, needs)), whole)

        match expr.operator:
            case "is" | "is not" | "<" | "<=" | ">" | ">=" | "in" | "not in" | "not" | "and" | "or":
                return self.test(expr)
            case "+":
                if isinstance(expr.type, SetOf):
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
                return self.say(first)
            case "if":
                return self._conditional(*operands)
            case "abs":
                if ends := operands_of(first, "-", "steps_between"):
                    gap = "difference" if operands_of(first, "-") else "steps"
                    sides = (self.at(end, sum_) for end in ends)
                    return _Said(fill(f"the {gap} between {{}} and {{}}", *sides), noun)
                return framed("{}, without its sign", clause, sum_)
            case "floor":
                return framed("{}, rounded down", clause, sum_)
            case "ceil":
                return framed("{}, rounded up", clause, sum_)
            case "round":
                return framed("{}, rounded to the nearest whole", clause, sum_)
            case "clamp":
                return framed("{}, but at least {} and at most {}", clause, sum_, sum_, sum_)
            case "lowest":
                return framed("the bottom of {}", noun, word)
            case "highest":
                return framed("the top of {}", noun, word)
            case "list":
                return _Said(listed([self.at(item, sum_) for item in operands]), noun)
            case "min" | "max":
                return self._extreme(expr)
            case "sum":
                return framed("the sum of {}", noun, word)
            case "count":
                if not operands[1:]:
                    return framed("the number of {}", noun, word)
                counted = "dice in {} that show {}" if first.type is POOL else "{} that are {}"
                parts = self.at(first, word), self._options(operands[1])
                return _Said(fill(f"the number of {counted}", *parts), noun)
            case "best" | "worst":
                end = "highest" if expr.operator == "best" else "lowest"
                frame = (
                    f"the sum of the {{1}} {end} dice in {{0}}"
                    if operands[1:]
                    else f"the {end} of {{}}"
                )
                return framed(frame, noun, word, word)
            case "dice":
                if not isinstance(sides_of := operands[1], Const):
                    return framed("{} dice of {} sides", noun, word, word)
                if isinstance(first, Const):
                    return _Said([f"{first.value}d{sides_of.value}"], word)
                return framed(f"as many d{sides_of.value} as {{}}", noun, word)
            case "explode" | "compound" | "reroll":
                doing = {"explode": "exploding", "compound": "compounding"}.get(expr.operator)
                frame = f"{{}}, {doing} on {{}}" if doing else "{}, with each {} thrown again once"
                if not operands[1:]:
                    return framed(f"{{}}, {doing}", clause, noun)
                return _Said(fill(frame, self.at(first, noun), self._options(operands[1])), clause)
            case "copies":
                return framed("{} × {}", product, word, word)
            case "times":
                return _Said(fill("{} × {}", *map(self._braces, operands)), product)
            case "braces":
                return _Said([each for part in operands for each in self._braces(part)], word)
            case "percent":
                if isinstance(first, Const):
                    return _Said([_exact_percent(first.value)], word)
                return framed("{} percent", noun, word)

    def _conditional(self, condition: Expr, then: Expr, otherwise: Expr) -> _Said:
        is_chain = bool(operands_of(otherwise, "if"))
        rest = self.at(otherwise, _Binding.CLAUSE if is_chain else _Binding.NOUN)
        parts = self.at(then, _Binding.NOUN), self.test(condition).words, rest
        return _Said(fill("{} if {}, otherwise {}", *parts), _Binding.CLAUSE)

    def _extreme(self, expr: Op) -> _Said:
        is_max = expr.operator == "max"
        bounds = [operand for operand in expr.operands if isinstance(operand, Const | ValueRef)]
        if len(expr.operands) == 2 and len(bounds) == 1:
            amount = next(operand for operand in expr.operands if operand is not bounds[0])
            frame = "{}, but at least {}" if is_max else "{}, but at most {}"
            parts = self.at(amount, _Binding.NOUN), self.at(bounds[0], _Binding.SUM)
            return _Said(fill(frame, *parts), _Binding.CLAUSE)
        end = ("high" if is_max else "low") + ("er" if len(expr.operands) == 2 else "est")
        options = listed([self.at(operand, _Binding.SUM) for operand in expr.operands])
        return _Said([f"the {end} of ", *options], _Binding.CLAUSE)

    def _membership(self, item: Words, among: Expr, holds: bool) -> Words:
        if isinstance(among, Const | Op):
            is_list = isinstance(among.type, SetOf)
            frame = "{} is {}" if holds else "{} is none of {}" if is_list else "{} is not {}"
            return fill(frame, item, self._options(among))
        place = "within" if isinstance(among.type, RangeOf) else "among"
        frame = f"{{}} is {place} {{}}" if holds else f"{{}} is not {place} {{}}"
        return fill(frame, item, self.at(among, _Binding.NOUN))

    def _options(self, test: Expr) -> Words:
        """What a value is tested against. A list offers alternatives."""
        if isinstance(test, Op) and test.operator == "list":
            return listed([self.at(item, _Binding.SUM) for item in test.operands], "or")
        if isinstance(test, Const) and isinstance(test.type, SetOf) and test.value:
            return listed([[_value(item, test.type.item)] for item in test.value], "or")
        return self.at(test, _Binding.NOUN)

    def _field(self, expr: Field) -> _Said:
        name: Words = [Term(self._column_name(expr))]
        if _is_output(expr):
            return _Said(name, _Binding.WORD)
        if isinstance(expr.base.type, SetOf):
            return _Said(
                fill("each {} in {}", name, self.at(expr.base, _Binding.WORD)), _Binding.WORD
            )
        base = self.say(expr.base)
        if base.binding is _Binding.WORD and not isinstance(expr.base, ValueRef):
            return _Said(fill("{}’s {}", base.words, name), _Binding.WORD)
        if isinstance(expr.base, Call) and isinstance(present(expr.base.type), Answer):
            return _Said(fill("the {} from {}", name, self.called(expr.base)), base.binding)
        if isinstance(expr.base, Call):
            return _Said(fill("the {} of {}", name, base.words), base.binding)
        return _Said(fill("the {} of {}", name, _held(base, _Binding.WORD)), _Binding.NOUN)

    def _column_name(self, expr: Field) -> str:
        """A column goes by its header, which keeps marks and capitals that its name has lost."""
        type = present(expr.base.type)
        type = type.item if isinstance(type, SetOf) else type
        owner = (
            self.ruleset.by_name.get(type.name)
            if isinstance(type, Named | Answer | Record)
            else None
        )
        columns = owner.columns if isinstance(owner, NamedSet | Table | RecordTable) else ()
        header = next((c.header for c in columns if c.name == expr.name), "")
        if not header:
            return term(expr.name, self.ruleset)
        return _header_words(header)

    def _answer(self, call: Call) -> Words:
        callee = self.ruleset.by_name[call.name]
        if isinstance(callee, NamedSet):
            return fill(
                "the {} for {}", [spoken(call.name)], self.at(call.arguments[0][1], _Binding.WORD)
            )
        if isinstance(callee, Formula):
            name: Words = [term(call.name, self.ruleset)]
            if len(call.arguments) == 1:
                return fill("the {} for {}", name, self.at(call.arguments[0][1], _Binding.WORD))
            return fill("the {} for {}", name, self._arguments(call)) if call.arguments else name
        return [
            "the result of " if isinstance(callee, Rule) else "the entry in ",
            *self.called(call),
        ]

    def _arguments(self, call: Call | Pick) -> Words:
        arguments = []
        # Beside `speed Slow`, a bare `terrain` would seem to lack its value.
        is_mixed = not all(isinstance(v, Local | Field) and v.name == n for n, v in call.arguments)
        for name, value in call.arguments:
            label: Words = [term(name, self.ruleset)]
            said = self.say(value)
            if said.words == label:
                arguments.append(["this ", *label] if is_mixed else label)
            elif isinstance(value, Const):
                binding = (
                    _Binding.SUM
                    if isinstance(value.type, SetOf) and value.value[1:]
                    else _Binding.NOUN
                )
                arguments.append(fill("{} {}", label, _held(said, binding)))
            else:
                arguments.append(fill("{} as {}", _held(said, _Binding.SUM), label))
        return listed(arguments)

    def _inserted(self, parts: Iterable[str | Expr]) -> Words:
        text: Words = []
        for part in parts:
            if isinstance(part, Const | ValueRef):
                const = part if isinstance(part, Const) else part.const
                text.append(const.value if const.type is TEXT else value_words(const))
            else:
                text += [part] if isinstance(part, str) else ["[", *self.say(part).words, "]"]
        return text


def _header_words(header: str) -> str:
    header = header.replace("_", " ")
    return header.lower() if header[1:] == header[1:].lower() else header


def _exact_percent(points: Number) -> str:
    """`12.5%`, or `1 in 18` where the decimals would never end."""
    text, share = write(points, PERCENT), Fraction(points, 100)
    return f"{share.numerator:,} in {share.denominator:,}" if "/" in text else text


def _held(said: _Said, binding: _Binding) -> Words:
    return said.words if said.binding >= binding else ["(", *said.words, ")"]


def _is_run(expr: Expr) -> bool:
    """An example's `run` has a name that no author can write."""
    return isinstance(expr, Local) and " " in expr.name


def _is_output(expr: Expr) -> bool:
    return isinstance(expr, Field) and _is_run(expr.base)
