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
from rules_dsl.model.writing import title_of, write_const
from rules_dsl.prose import calls
from rules_dsl.prose.binding import Binding, Said, bracketed
from rules_dsl.prose.flags import is_state, of_owner, on_its_own, predicate
from rules_dsl.prose.items import IT, ITS, whether_any
from rules_dsl.prose.names import noun, possessor
from rules_dsl.prose.operations import operation
from rules_dsl.prose.terms import (
    TableName,
    Term,
    Words,
    fill,
    header_words,
    listed,
    plain_value,
    term,
    value_words,
)

_RELATIONS = {
    **{"is": "is", "is not": "is not", "<": "is below", "<=": "is at most"},
    **{">": "is above", ">=": "is at least"},
}
_TESTS = ("is", "is not", "<", "<=", ">", ">=", "in", "not in", "not", "and", "or")
_OPPOSITES = {
    **{"is": "is not", "is not": "is", "in": "not in", "not in": "in"},
    **{"<": ">=", ">=": "<", ">": "<=", "<=": ">"},
}


class Speaker:
    def __init__(self, ruleset: model.Ruleset) -> None:
        self.ruleset = ruleset

    def term(self, name: str) -> Term:
        return term(name, self.ruleset)

    def noun(self, local: Local) -> Words:
        return noun(local, self.ruleset)

    def owner(self, base: Expr) -> Words:
        """The words for what has a column or an output."""
        if isinstance(base, Local) and _name_of(base):
            return possessor(base, self.ruleset)
        return self.at(base, Binding.NOUN if isinstance(base, Call) else Binding.WORD)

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
                return Said(["the answer"] if _is_run(expr) else self.noun(expr), Binding.WORD)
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
                return calls.answer(self, expr)
            case Copy():
                return calls.copied(self, expr)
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
        """A condition that follows `if` or `until`, where `roped` needs no verb."""
        (flag,) = operands_of(expr, "not") or (expr,)
        if isinstance(flag, Local) and is_state(flag.name):
            return [*([] if flag is expr else ["not "]), self.term(flag.name)]
        return self.test(expr).words

    def test(self, expr: Expr, holds: bool = True) -> Said:
        """The statement that a condition holds, or that it fails."""
        if not isinstance(expr, Op) or expr.operator not in _TESTS:
            return self._flag(expr, holds)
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
            if operator == "is" and _name_of(subject):
                return Said(["there is no ", *self._bare(subject)], Binding.TEST)
            return Said([*left, " is not given" if operator == "is" else " is given"], Binding.TEST)
        relation = _RELATIONS[operator]
        if operator in ("is", "is not") and types.is_numeric(other.type):
            relation += "" if isinstance(other, Const) else " equal to"
        return Said([*left, f" {relation} ", *right], Binding.TEST)

    def _flag(self, flag: Expr, holds: bool) -> Said:
        """The statement that a flag which is not a comparison holds, or that it fails."""
        if own := _name_of(flag):
            return Said(on_its_own(own, holds, self.ruleset), Binding.TEST)
        if isinstance(flag, Field):
            name = self.term(flag.name)
            said = of_owner(name if predicate(name) else self._column_name(flag), holds)
            return Said([*self.owner(flag.base), " ", *said], Binding.TEST)
        if isinstance(flag, Call) and (given := children(flag)):
            if not given[1:] and (verb := predicate(self.term(flag.name), holds)):
                return Said([*self.at(given[0]), " ", verb], Binding.TEST)
            if isinstance(self.ruleset.by_name[flag.name], model.Formula):
                said = [*on_its_own(flag.name, holds, self.ruleset), " for "]
                binding = Binding.CLAUSE if given[1:] else Binding.TEST
                return Said([*said, *calls.keys(self, flag)], binding)
        return Said([*self.at(flag), " is yes" if holds else " is no"], Binding.TEST)

    def _bare(self, expr: Expr) -> Words:
        """A name without its article, or the words for anything else."""
        name = _name_of(expr)
        return [self.term(name)] if name else self.say(expr).words

    def _chance_of(self, event: Expr | None) -> Words:
        """`the chance of won`, since `the chance that it counts as won is …` has two verbs."""
        if isinstance(event, Local | Field) and not predicate(self.term(event.name)):
            return [] if _is_run(event) else ["the chance of ", *self.at(event, Binding.WORD)]
        return []

    def _pick(self, pick: Pick) -> Words:
        table = self.ruleset.get(pick.name, model.RandomTable)
        details = [calls.arguments(self, pick)] if pick.arguments else []
        first, *others = table.rows.columns
        if pick.column != first.name:
            details.insert(0, [next(c.header for c in others if c.name == pick.column)])
        title: Words = [TableName(title_of(table.head), pick.name)]
        return fill("{} ({})", title, listed(details)) if details else title

    def braces(self, part: Expr) -> Words:
        if isinstance(part, Const):
            return [write_const(part)]
        is_rolled = part.type in (types.DICE, types.BRACES)
        return self.say(part).words if is_rolled else ["[", *self._bare(part), "]"]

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
        name: Words = [column := self._column_name(expr)]
        if isinstance(expr.base, Local) and is_item(expr.base.name):
            return Said([ITS, *name], Binding.WORD)
        if _is_output(expr):
            return Said(name, Binding.WORD)
        if isinstance(expr.base.type, CollectionOf):
            return Said(fill("each {} in {}", name, self.at(expr.base, Binding.WORD)), Binding.WORD)
        if isinstance(expr.base, Call):
            return calls.part_of_answer(self, expr.base, column)
        base = self.say(expr.base)
        is_chain = isinstance(expr.base, Field) and not _is_output(expr.base)
        if base.binding is Binding.WORD and not (is_chain or isinstance(expr.base, ValueRef)):
            return Said(fill("{}’s {}", self.owner(expr.base), name), Binding.WORD)
        return Said(fill("the {} of {}", name, bracketed(base, Binding.WORD)), Binding.NOUN)

    def _column_name(self, expr: Field) -> Term:
        """A column goes by its header, which keeps marks and capitals that its name has lost."""
        owner = self.ruleset.by_name.get(types.class_in(expr.base.type) or "")
        owner = owner.rows if isinstance(owner, model.RandomTable) else owner
        if isinstance(owner, model.NamedSet | model.Table | model.RecordTable):
            for column in owner.columns:
                if column.name == expr.name and column.header:
                    return Term(header_words(column.header))
        return self.term(expr.name)

    def _inserted(self, parts: Iterable[str | Expr]) -> Words:
        text: Words = []
        for part in parts:
            if isinstance(part, str):
                text.append(part)
            elif const := known(part):
                text.append(const.value if const.type is TEXT else value_words(const))
            else:
                text += ["[", *self._bare(part), "]"]
        return text


def _name_of(expr: Expr) -> str:
    """The author's name for a local value, or for an output of an example's `run`."""
    if isinstance(expr, Field):
        return expr.name if _is_output(expr) else ""
    return expr.name if isinstance(expr, Local) and " " not in expr.name else ""


def _is_run(expr: Expr) -> bool:
    """Whether this is the result of an example's `run`, whose name has a space in it."""
    return isinstance(expr, Local) and " " in expr.name and not is_item(expr.name)


def _is_output(expr: Expr) -> bool:
    return isinstance(expr, Field) and _is_run(expr.base)
