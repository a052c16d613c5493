"""The words for each kind of expression."""

from collections.abc import Iterable

from rules_dsl.model import ruleset as model
from rules_dsl.model import types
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
    children,
    is_item,
    known,
    operands_of,
)
from rules_dsl.model.types import POOL, TEXT, Answer, CollectionOf, RangeOf, strip_optional
from rules_dsl.model.writing import spoken, title_of, write_const
from rules_dsl.prose.binding import Binding, Said, bracketed
from rules_dsl.prose.flags import is_state, predicate
from rules_dsl.prose.items import IT, ITS, whether_any
from rules_dsl.prose.operations import operation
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
    def __init__(self, ruleset: model.Ruleset) -> None:
        self.ruleset = ruleset

    def term(self, name: str) -> Term:
        return term(name, self.ruleset)

    def at(self, expr: Expr, binding: Binding = Binding.NOUN) -> Words:
        """The words for a place that needs this binding power, in brackets if they have less."""
        return bracketed(self.say(expr), binding)

    def say(self, expr: Expr) -> Said:
        match expr:
            case Const():
                return self._constant(expr)
            case Local() if is_item(expr.name):
                return Said([IT], Binding.WORD)
            case Local():
                return Said(["the answer" if _is_run(expr) else self.term(expr.name)], Binding.WORD)
            case ValueRef():
                if faces := model.faces_of(self._declared(expr)):
                    return Said(["the ", self.term(expr.name), f" {faces.kind}"], Binding.WORD)
                named = fill("{} ({})", [self.term(expr.name)], [value_words(expr.const)])
                return Said(named, Binding.WORD)
            case Op():
                return operation(self, expr)
            case Field():
                return self._field(expr)
            case Call():
                binding = Binding.CLAUSE if expr.arguments[1:] else Binding.NOUN
                return Said(self._answer(expr), binding)
            case Copy():
                return self._copy(expr)
            case Pick():
                return Said(self._pick(expr), Binding.WORD)
            case Template():
                return Said(["“", *self._inserted(expr.parts), "”"], Binding.WORD)
            case Statistic():
                return self._statistic(expr)

    def _declared(self, name: ValueRef) -> model.Declaration | None:
        """The declaration, unless this only stands for a local name with its value beside it."""
        item = self.ruleset.by_name.get(name.name)
        return item if (faces := model.faces_of(item)) and faces.const is name.const else None

    def is_die(self, name: str) -> bool:
        faces = model.faces_of(self.ruleset.by_name.get(name))
        return faces is not None and faces.kind == "die"

    def are_dice(self, items: Expr) -> bool:
        """Whether a pool has the faces of dice, and not cards or totals."""
        name = items.name if isinstance(items, Local | Field | ValueRef) else ""
        return items.type == POOL and name in self.ruleset.pools_of_dice

    def _statistic(self, expr: Statistic) -> Said:
        if expr.operand is None:
            return Said(["the chance that ", "this is not allowed"], Binding.NOUN)
        if expr.kind == "chance":
            said = fill("the chance that {}", bracketed(self.test(expr.operand), Binding.TEST))
        else:
            kind = "standard deviation" if expr.kind == "deviation" else expr.kind
            said = fill(f"the {kind} of {{}}", self.at(expr.operand, Binding.WORD))
        if expr.given:
            return Said(
                fill("{}, given that {}", said, self.test(expr.given).words), Binding.CLAUSE
            )
        return Said(said, Binding.NOUN)

    def proviso(self, expr: Expr) -> Words:
        """A condition that follows `if` or `until`, where `roped` stands for `roped is yes`."""
        (flag,) = operands_of(expr, "not") or (expr,)
        if isinstance(flag, Local) and is_state(flag.name):
            return [*([] if flag is expr else ["not "]), self.term(flag.name)]
        return self.test(expr).words

    def test(self, expr: Expr, holds: bool = True) -> Said:
        """The statement that a condition holds, or that it fails."""
        if isinstance(expr, Local) and is_item(expr.name):
            return Said([IT, " is yes" if holds else " is no"], Binding.TEST)
        if isinstance(expr, Local | Field) and (said := predicate(self.term(expr.name), holds)):
            if isinstance(expr, Local) or _is_output(expr):
                return Said(["it ", said], Binding.TEST)
            return Said([*self.at(expr.base, Binding.WORD), " ", said], Binding.TEST)
        said = predicate(self.term(expr.name), holds) if isinstance(expr, Call) else None
        if said and len(arguments := children(expr)) == 1:
            return Said([*self.at(arguments[0]), " ", said], Binding.TEST)
        if not isinstance(expr, Op) or expr.operator not in TESTS:
            answer = ["yes" if holds else "no"]
            return Said(fill("{} is {}", self.at(expr), answer), Binding.TEST)
        operator: str = expr.operator
        if operator == "not":
            return self.test(expr.operands[0], not holds)
        if operator in ("and", "or"):
            binding = Binding.AND if (operator == "and") == holds else Binding.OR
            # Readers do not know that `and` binds first, so a mix of the two is always bracketed.
            sides = (self.test(operand, holds) for operand in expr.operands)
            parts = [s.words if s.binding is binding else bracketed(s, Binding.TEST) for s in sides]
            return Said(listed(parts, "and" if binding is Binding.AND else "or"), binding)
        operator = operator if holds else _OPPOSITES[operator]
        subject, other = expr.operands
        if existence := whether_any(self, subject, operator, other):
            return existence
        left, right = map(self.at, expr.operands)
        if isinstance(subject, Statistic) and subject.kind == "chance" and not subject.given:
            left = self._chance_of(subject.operand) or left
        if operator in ("in", "not in"):
            return Said(self._membership(left, other, operator == "in"), Binding.TEST)
        if isinstance(other, Const) and other.value is None:
            is_name = (isinstance(subject, Local) and not is_item(subject.name)) or _is_output(
                subject
            )
            absent = "there is no {}" if is_name else "{} is not given"
            return Said(fill(absent if operator == "is" else "{} is given", left), Binding.TEST)
        return Said([*left, f" {_RELATIONS[operator]} ", *right], Binding.TEST)

    def _chance_of(self, event: Expr | None) -> Words:
        """`the chance of won`, since `the chance that won is yes is …` would have `is` twice."""
        if isinstance(event, Local | Field) and not predicate(self.term(event.name)):
            return [] if _is_run(event) else ["the chance of ", *self.at(event, Binding.WORD)]
        return []

    def called(self, call: Call) -> Words:
        """The callee's title, and the arguments."""
        callee = self.ruleset.by_name[call.name]
        title = [f"“{title_of(callee.head)}”"]
        if not call.arguments:
            return title
        joint = " with " if isinstance(callee, model.Rule) else " for "
        return [*title, joint, *self._arguments(call)]

    def _copy(self, copy: Copy) -> Said:
        assert isinstance(copy.type, types.Record)
        base = copy.base
        name = self.at(base, Binding.WORD) if base else [f"a new {spoken(copy.type.name)}"]
        changes = []
        for column, value in copy.changes:
            header, said = _header_words(copy.type.headers[column]), self.at(value, Binding.SUM)
            is_same = "".join(said).lower() == header.lower()
            changes.append(["this ", Term(header)] if is_same else [Term(header), " ", *said])
        return Said(fill("{} with {}", name, listed(changes)) if changes else name, Binding.CLAUSE)

    def _pick(self, pick: Pick) -> Words:
        table = self.ruleset.get(pick.name, model.RandomTable)
        details = [self._arguments(pick)] if pick.arguments else []
        first, *others = table.rows.columns
        if pick.column != first.name:
            details.insert(0, [next(c.header for c in others if c.name == pick.column)])
        title: Words = [TableName(title_of(table.head), pick.name)]
        return fill("{} ({})", title, listed(details)) if details else title

    def braces(self, part: Expr) -> Words:
        if isinstance(part, Const):
            return [write_const(part)]
        is_rolled = part.type in (types.DICE, types.BRACES)
        return self.say(part).words if is_rolled else ["[", *self.say(part).words, "]"]

    def _constant(self, const: Const) -> Said:
        text, type = value_words(const), strip_optional(const.type)
        if isinstance(type, types.Named) or type is TEXT:
            return Said([text], Binding.WORD)
        if isinstance(type, RangeOf | CollectionOf | Answer):
            return Said([text], Binding.NOUN)
        # A constant keeps its spelling, which may be a sum, a product or a fraction.
        if any(sign in text[1:] for sign in "+-−–—"):
            return Said([text], Binding.SUM)
        is_product = any(sign in text for sign in "*×/÷⁄")
        return Said([text.replace("*", " × ")], Binding.PRODUCT if is_product else Binding.WORD)

    def _membership(self, item: Words, among: Expr, holds: bool) -> Words:
        if isinstance(among, Const | Op):
            is_several = types.is_set_or_list(among.type)
            frame = "{} is {}" if holds else "{} is none of {}" if is_several else "{} is not {}"
            return fill(frame, item, self.options(among))
        place = "within" if isinstance(among.type, RangeOf) else "among"
        frame = f"{{}} is {place} {{}}" if holds else f"{{}} is not {place} {{}}"
        return fill(frame, item, self.at(among))

    def options(self, test: Expr) -> Words:
        """The right side of `in`. A list is worded as alternatives: `1, 2 or 3`."""
        if isinstance(test, Op) and test.operator == "list":
            return listed([self.at(item, Binding.SUM) for item in test.operands], "or")
        if isinstance(test, Const) and isinstance(test.type, CollectionOf) and test.value:
            return listed([[plain_value(item, test.type.item)] for item in test.value], "or")
        return self.at(test)

    def _field(self, expr: Field) -> Said:
        name: Words = [Term(self._column_name(expr))]
        if isinstance(expr.base, Local) and is_item(expr.base.name):
            return Said([ITS, *name], Binding.WORD)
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
        return Said(fill("the {} of {}", name, bracketed(base, Binding.WORD)), Binding.NOUN)

    def _column_name(self, expr: Field) -> str:
        """A column goes by its header, which keeps marks and capitals that its name has lost."""
        owner = self.ruleset.by_name.get(types.class_in(expr.base.type) or "")
        owner = owner.rows if isinstance(owner, model.RandomTable) else owner
        if isinstance(owner, model.NamedSet | model.Table | model.RecordTable):
            for column in owner.columns:
                if column.name == expr.name and column.header:
                    return _header_words(column.header)
        return self.term(expr.name)

    def _answer(self, call: Call) -> Words:
        callee = self.ruleset.by_name[call.name]
        if isinstance(callee, model.NamedSet | model.Formula):
            is_bands = isinstance(callee, model.NamedSet)
            name = [spoken(call.name) if is_bands else self.term(call.name)]
            if len(call.arguments) == 1:
                return fill("the {} for {}", name, self.at(call.arguments[0][1], Binding.WORD))
            return fill("the {} for {}", name, self._arguments(call)) if call.arguments else name
        if not isinstance(callee, model.Table) or callee.columns[1:]:
            lead = "the result of " if isinstance(callee, model.Rule) else "the entry in "
            return [lead, *self.called(call)]
        header = "" if callee.printed.is_grid else callee.columns[0].header
        name = [Term(_header_words(header)) if header else self.term(call.name)]
        if call.arguments and name[0].lower() == title_of(callee.head).lower():
            return fill("the {} for {}", name, self._arguments(call))
        return fill("the {} from {}", name, self.called(call))

    def _arguments(self, call: Call | Pick) -> Words:
        arguments = []
        # Beside `speed Slow`, a bare `terrain` would seem to lack its value.
        is_mixed = not all(isinstance(v, Local | Field) and v.name == n for n, v in call.arguments)
        for name, value in call.arguments:
            label: Words = [self.term(name)]
            said = self.say(value)
            if said.words == label:
                arguments.append(["this ", *label] if is_mixed else label)
            elif isinstance(value, Const):
                is_several = isinstance(value.type, CollectionOf) and value.value[1:]
                binding = Binding.SUM if is_several else Binding.NOUN
                arguments.append(fill("{} {}", label, bracketed(said, binding)))
            else:
                arguments.append(fill("{} as {}", bracketed(said, Binding.SUM), label))
        return listed(arguments)

    def _inserted(self, parts: Iterable[str | Expr]) -> Words:
        text: Words = []
        for part in parts:
            if isinstance(part, str):
                text.append(part)
            elif const := known(part):
                text.append(const.value if const.type is TEXT else value_words(const))
            else:
                text += ["[", *self.say(part).words, "]"]
        return text


def _header_words(header: str) -> str:
    header = header.replace("_", " ")
    return header.lower() if header[1:] == header[1:].lower() else header


def _is_run(expr: Expr) -> bool:
    """Whether this is the result of an example's `run`, whose name has a space in it."""
    return isinstance(expr, Local) and " " in expr.name


def _is_output(expr: Expr) -> bool:
    return isinstance(expr, Field) and _is_run(expr.base)
