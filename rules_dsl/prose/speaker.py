"""The words for each kind of expression."""

from collections.abc import Iterable
from typing import assert_never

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
    TEXT,
    Answer,
    CollectionOf,
    Named,
    RangeOf,
    Record,
    is_set_or_list,
    item_or_self,
    strip_optional,
)
from rules_dsl.model.writing import spoken, title_of, write_const
from rules_dsl.prose.flags import is_state, predicate
from rules_dsl.prose.operations import operation
from rules_dsl.prose.said import Binding, Said, held
from rules_dsl.prose.terms import (
    TableName,
    Term,
    Words,
    fill,
    listed,
    plain_value,
    term,
    value_words,
)

_RELATIONS = {
    **{"is": "is", "is not": "is not", "<": "is below", "<=": "is at most"},
    **{">": "is above", ">=": "is at least"},
}
TESTS = ("is", "is not", "<", "<=", ">", ">=", "in", "not in", "not", "and", "or")
_OPPOSITES = {
    **{"is": "is not", "is not": "is", "in": "not in", "not in": "in"},
    **{"<": ">=", ">=": "<", ">": "<=", "<=": ">"},
}


class Speaker:
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset

    def at(self, expr: Expr, binding: Binding) -> Words:
        return held(self.say(expr), binding)

    def say(self, expr: Expr) -> Said:
        match expr:
            case Const():
                return self._constant(expr)
            case Local():
                return Said(
                    ["the answer" if _is_run(expr) else term(expr.name, self.ruleset)],
                    Binding.WORD,
                )
            case ValueRef():
                named = fill("{} ({})", [term(expr.name, self.ruleset)], [value_words(expr.const)])
                return Said(named, Binding.WORD)
            case Op():
                return operation(self, expr)
            case Field():
                return self._field(expr)
            case Call():
                return Said(
                    self._answer(expr),
                    Binding.NOUN if len(expr.arguments) < 2 else Binding.CLAUSE,
                )
            case Copy():
                return self._copy(expr)
            case Pick():
                return Said(self._pick(expr), Binding.WORD)
            case Template():
                return Said(["“", *self._inserted(expr.parts), "”"], Binding.WORD)
            case Statistic(kind="average", operand=operand) if operand:
                return Said(fill("the average of {}", self.at(operand, Binding.WORD)), Binding.NOUN)
            case Statistic(operand=operand):
                event = (
                    held(self.test(operand), Binding.TEST) if operand else ["this is not allowed"]
                )
                return Said(fill("the chance that {}", event), Binding.NOUN)
        assert_never(expr)

    def proviso(self, expr: Expr) -> Words:
        """What follows `if` or `until`, where `roped` says as much as `roped is yes`."""
        (flag,) = operands_of(expr, "not") or (expr,)
        if isinstance(flag, Local) and is_state(flag.name):
            return [*([] if flag is expr else ["not "]), term(flag.name, self.ruleset)]
        return self.test(expr).words

    def test(self, expr: Expr, holds: bool = True) -> Said:
        """A flag as a statement that it is yes, or that it is no."""
        if isinstance(expr, Local | Field) and (
            said := predicate(term(expr.name, self.ruleset), holds)
        ):
            if isinstance(expr, Local) or _is_output(expr):
                return Said(["it ", said], Binding.TEST)
            return Said([*self.at(expr.base, Binding.WORD), " ", said], Binding.TEST)
        if (
            isinstance(expr, Call)
            and len(expr.arguments) == 1
            and (said := predicate(term(expr.name, self.ruleset), holds))
        ):
            return Said([*self.at(expr.arguments[0][1], Binding.NOUN), " ", said], Binding.TEST)
        if not isinstance(expr, Op) or expr.operator not in TESTS:
            answer = ["yes" if holds else "no"]
            return Said(fill("{} is {}", self.at(expr, Binding.NOUN), answer), Binding.TEST)
        operator: str = expr.operator
        if operator == "not":
            return self.test(expr.operands[0], not holds)
        if operator in ("and", "or"):
            word, binding = (
                ("and", Binding.AND) if (operator == "and") == holds else ("or", Binding.OR)
            )
            # Readers do not know that `and` binds first, so a mix of the two is always bracketed.
            sides = [self.test(operand, holds) for operand in expr.operands]
            left, right = (
                s.words if s.binding is binding else held(s, Binding.TEST) for s in sides
            )
            return Said([*left, f" {word} ", *right], binding)
        operator = operator if holds else _OPPOSITES[operator]
        left, right = (self.at(operand, Binding.NOUN) for operand in expr.operands)
        subject, other = expr.operands
        if isinstance(subject, Statistic) and subject.kind == "chance":
            left = self._chance_of(subject.operand) or left
        if operator in ("in", "not in"):
            return Said(self._membership(left, other, operator == "in"), Binding.TEST)
        if isinstance(other, Const) and other.value is None:
            absent = (
                "there is no {}"
                if isinstance(subject, Local) or _is_output(subject)
                else "{} is not given"
            )
            return Said(fill(absent if operator == "is" else "{} is given", left), Binding.TEST)
        return Said([*left, f" {_RELATIONS[operator]} ", *right], Binding.TEST)

    def _chance_of(self, event: Expr | None) -> Words:
        """Before another `is`, `the chance that won is yes` would stutter."""
        if isinstance(event, Local | Field) and not predicate(term(event.name, self.ruleset)):
            return [] if _is_run(event) else ["the chance of ", *self.at(event, Binding.WORD)]
        return []

    def called(self, call: Call) -> Words:
        callee = self.ruleset.by_name[call.name]
        title = [f"“{title_of(callee.head)}”"]
        if not call.arguments:
            return title
        return [*title, " with " if isinstance(callee, Rule) else " for ", *self._arguments(call)]

    def _copy(self, copy: Copy) -> Said:
        assert isinstance(copy.type, Record)
        name = (
            self.at(copy.base, Binding.WORD) if copy.base else [f"a new {spoken(copy.type.name)}"]
        )
        changes = []
        for column, value in copy.changes:
            header, said = _header_words(copy.type.headers[column]), self.at(value, Binding.SUM)
            is_same = "".join(said).lower() == header.lower()
            changes.append(["this ", Term(header)] if is_same else [Term(header), " ", *said])
        return Said(fill("{} with {}", name, listed(changes)) if changes else name, Binding.CLAUSE)

    def _pick(self, pick: Pick) -> Words:
        table = self.ruleset.get(pick.name, RandomTable)
        details = [self._arguments(pick)] if pick.arguments else []
        first, *others = table.rows.columns
        if pick.column != first.name:
            details.insert(0, [next(c.header for c in others if c.name == pick.column)])
        title: Words = [TableName(title_of(table.head), pick.name)]
        return fill("{} ({})", title, listed(details)) if details else title

    def braces(self, part: Expr) -> Words:
        if isinstance(part, Const):
            return [write_const(part)]
        is_rolled = part.type in (DICE, BRACES)
        return self.say(part).words if is_rolled else ["[", *self.say(part).words, "]"]

    def _constant(self, const: Const) -> Said:
        text = value_words(const)
        if isinstance(strip_optional(const.type), Named) or strip_optional(const.type) is TEXT:
            return Said([text], Binding.WORD)
        if isinstance(strip_optional(const.type), RangeOf | CollectionOf | Answer):
            return Said([text], Binding.NOUN)
        # A constant keeps its spelling, which may be a sum, a product or a fraction.
        if any(sign in text[1:] for sign in "+-−–—"):
            return Said([text], Binding.SUM)
        is_product = any(sign in text for sign in "*×/÷⁄")
        return Said([text.replace("*", " × ")], Binding.PRODUCT if is_product else Binding.WORD)

    def _membership(self, item: Words, among: Expr, holds: bool) -> Words:
        if isinstance(among, Const | Op):
            is_several = is_set_or_list(among.type)
            frame = "{} is {}" if holds else "{} is none of {}" if is_several else "{} is not {}"
            return fill(frame, item, self.options(among))
        place = "within" if isinstance(among.type, RangeOf) else "among"
        frame = f"{{}} is {place} {{}}" if holds else f"{{}} is not {place} {{}}"
        return fill(frame, item, self.at(among, Binding.NOUN))

    def options(self, test: Expr) -> Words:
        """What a value is tested against. A list offers alternatives."""
        if isinstance(test, Op) and test.operator == "list":
            return listed([self.at(item, Binding.SUM) for item in test.operands], "or")
        if isinstance(test, Const) and isinstance(test.type, CollectionOf) and test.value:
            return listed([[plain_value(item, test.type.item)] for item in test.value], "or")
        return self.at(test, Binding.NOUN)

    def _field(self, expr: Field) -> Said:
        name: Words = [Term(self._column_name(expr))]
        if _is_output(expr):
            return Said(name, Binding.WORD)
        if isinstance(expr.base.type, CollectionOf):
            return Said(fill("each {} in {}", name, self.at(expr.base, Binding.WORD)), Binding.WORD)
        base = self.say(expr.base)
        if base.binding is Binding.WORD and not isinstance(expr.base, ValueRef):
            return Said(fill("{}’s {}", base.words, name), Binding.WORD)
        if isinstance(expr.base, Call) and isinstance(strip_optional(expr.base.type), Answer):
            return Said(fill("the {} from {}", name, self.called(expr.base)), base.binding)
        if isinstance(expr.base, Call):
            return Said(fill("the {} of {}", name, base.words), base.binding)
        return Said(fill("the {} of {}", name, held(base, Binding.WORD)), Binding.NOUN)

    def _column_name(self, expr: Field) -> str:
        """A column goes by its header, which keeps marks and capitals that its name has lost."""
        type = strip_optional(expr.base.type)
        type = item_or_self(type)
        owner = (
            self.ruleset.by_name.get(type.name)
            if isinstance(type, Named | Answer | Record)
            else None
        )
        owner = owner.rows if isinstance(owner, RandomTable) else owner
        columns = owner.columns if isinstance(owner, NamedSet | Table | RecordTable) else ()
        header = next((c.header for c in columns if c.name == expr.name), "")
        if not header:
            return term(expr.name, self.ruleset)
        return _header_words(header)

    def _answer(self, call: Call) -> Words:
        callee = self.ruleset.by_name[call.name]
        if isinstance(callee, NamedSet):
            return fill(
                "the {} for {}", [spoken(call.name)], self.at(call.arguments[0][1], Binding.WORD)
            )
        if isinstance(callee, Formula):
            name: Words = [term(call.name, self.ruleset)]
            if len(call.arguments) == 1:
                return fill("the {} for {}", name, self.at(call.arguments[0][1], Binding.WORD))
            return fill("the {} for {}", name, self._arguments(call)) if call.arguments else name
        if not isinstance(callee, Table) or callee.columns[1:]:
            return [
                "the result of " if isinstance(callee, Rule) else "the entry in ",
                *self.called(call),
            ]
        header = "" if callee.printed.is_grid else callee.columns[0].header
        name = [Term(_header_words(header)) if header else term(call.name, self.ruleset)]
        if call.arguments and name[0].lower() == title_of(callee.head).lower():
            return fill("the {} for {}", name, self._arguments(call))
        return fill("the {} from {}", name, self.called(call))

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
                    Binding.SUM
                    if isinstance(value.type, CollectionOf) and value.value[1:]
                    else Binding.NOUN
                )
                arguments.append(fill("{} {}", label, held(said, binding)))
            else:
                arguments.append(fill("{} as {}", held(said, Binding.SUM), label))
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


def _is_run(expr: Expr) -> bool:
    """An example's `run` has a name that no author can write."""
    return isinstance(expr, Local) and " " in expr.name


def _is_output(expr: Expr) -> bool:
    return isinstance(expr, Field) and _is_run(expr.base)
