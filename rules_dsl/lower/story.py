"""The statements that tell a rule's story, to the `_Story` of a runtime."""

from collections.abc import Sequence
from copy import copy

from rules_dsl.lower.comparisons import is_path
from rules_dsl.lower.expressions import Expressions, untraced
from rules_dsl.lower.growth import Growth
from rules_dsl.lower.operations import (
    ALLOWANCE,
    AS_TOLD,
    NO_VALUE,
    REFUSES,
    STORY_ALLOWANCE,
    Apply,
    Expr,
    Literal,
    Primitive,
    map_operands,
    operands_of,
)
from rules_dsl.lower.statements import Action, Statement, Tell
from rules_dsl.model import functions as F
from rules_dsl.model import steps
from rules_dsl.model.expressions import Expr as ModelExpr
from rules_dsl.model.expressions import Local, Op, Template, calls_in, known, walk
from rules_dsl.model.expressions import operands_of as model_operands
from rules_dsl.model.ruleset import TOTAL, RandomTable, RecordTable, Rule
from rules_dsl.model.types import TEXT, Record, Type, item_or_self, strip_optional
from rules_dsl.model.writing import spoken, title_of
from rules_dsl.runtime import Dice

_Loop = steps.Rounds | steps.Each
_NOBODY = Literal("", TEXT)


class Teller:
    """In a rule that is part of no story, every method leaves the statements as they are."""

    def __init__(self, rule: Rule, expressions: Expressions) -> None:
        self.rule, self.lowering = rule, expressions.lowering
        self.is_told = rule.head.name in self.lowering.told_rules
        # Nothing that is only told may add a check to the rule's own steps.
        self.expressions = copy(expressions)
        self.expressions.growth = Growth(expressions.growth.peak_of)

    def say(self, step: steps.Say) -> list[Statement]:
        return self._tell("say", self._text(step.text)) if self.is_told else []

    def chance(self, step: steps.Chance, statements: list[Statement]) -> list[Statement]:
        """The statements of a roll, a call, a draw or a decision, and those that tell of it."""
        if not self.is_told:
            return statements
        label = spoken(step.label)
        if isinstance(step, steps.Invoke):
            return self._call(step, statements)
        if isinstance(step, steps.Roll):
            if isinstance(self.rule, RandomTable):
                label = title_of(self.rule.head)
            total = Local(step.name, self.rule.rolls[step.label])
            # Real dice may take the place of a rule that gives a total, and the words must agree.
            dice = (" on ", step.dice) if label != TOTAL and _reads_aloud(step.dice) else ()
            thrown, who = self._text(total, *dice), self.who(step)
            return [*statements, *self._tell("roll", Literal(label, TEXT), thrown, who)]
        how = ", at random." if isinstance(step, steps.PickItem) else "."
        label = f"drawn for {label}" if isinstance(step, steps.Draw) else label
        taken = _named(step.name, strip_optional(self.rule.locals[step.name]))
        line = self._text(label[:1].upper() + label[1:], ": ", taken, how)
        return [*statements, *self._tell("say", line)]

    def who(self, step: steps.Roll | steps.Invoke) -> Expr:
        """The name of whoever throws: empty if that is unclear, and none if it is the caller's."""
        if not self.lowering.ruleset.all(RecordTable):
            return NO_VALUE
        thrower = self.lowering.flow.thrower(self.rule, step)
        if isinstance(thrower, Local):
            return self._text(_named(thrower.name, thrower.type))
        return NO_VALUE if thrower == "caller" else _NOBODY

    def loop(self, step: _Loop, loop: Statement) -> list[Statement]:
        if not self._tells_in(step):
            return [loop]
        return [*self._tell("begin"), loop, *self._tell("end")]

    def round(self, step: _Loop) -> list[Statement]:
        if not self._tells_in(step):
            return []
        if isinstance(step, steps.Rounds):
            return self._tell("round")
        item = _named(step.name, step.among.it.type)
        is_turn = isinstance(step.among.it.type, Record)
        parts = (item, "’s turn.") if is_turn else (f"{spoken(step.name)}: ", item, ".")
        return self._tell("turn", self._text(*parts))

    def _tells_in(self, loop: _Loop) -> bool:
        if not self.is_told:
            return False
        inner = list(steps.all_parts(loop.steps))
        return any(parts.rolls or parts.only_tells for _, parts in inner) or (
            not self.lowering.ruleset.tellers.isdisjoint(calls_in(steps.expressions_in(loop.steps)))
        )

    def _call(self, step: steps.Invoke, statements: list[Statement]) -> list[Statement]:
        who, label = self.who(step), Literal(spoken(step.label), TEXT)
        if not step.stands_in:
            callee = self.lowering.ruleset.get(step.call.name, Rule)
            if who is NO_VALUE or _takes_records(callee):
                return statements
            return [*self._tell("begin", who), *statements, *self._tell("end")]
        result = self.lowering.ruleset.get(step.call.name, Rule).type.fields[TOTAL]
        type = strip_optional(self.rule.locals[step.name] if step.times else result)
        total = self._text(Local(step.name, type))
        if step.times:
            ending = [*self._tell("roll", label, total), *self._tell("end")]
            return [*self._tell("begin", who), *statements, *ending]
        return [*self._tell("begin", who, label), *statements, *self._tell("end", total)]

    def _text(self, *parts: str | ModelExpr) -> Expr:
        flat = (p for part in parts for p in (part.parts if isinstance(part, Template) else [part]))
        text = _in_story(untraced(self.expressions.value(Template(tuple(flat), TEXT))))
        return only[0] if len(only := operands_of(text, Primitive.JOIN)) == 1 else text

    def _tell(self, action: Action, *operands: Expr) -> list[Statement]:
        given = operands[:-1] if operands[-1:] == (NO_VALUE,) else operands
        given = tuple(map(_as_told, given)) if self.lowering.traces else given
        return [Tell(action, given, is_aside=not all(map(_is_plain, given)))]


def _reads_aloud(dice: ModelExpr) -> bool:
    """Notation such as `2d6!!kh1` does not, and is left to the steps."""
    consts = (const.value for part in walk(dice) if (const := known(part)))
    terms = (term for value in consts if isinstance(value, Dice) for term in value.terms)
    return not (
        any(t.keep or t.drop or t.explodes or t.rerolls or t.each for t in terms)
        or any(model_operands(part, F.EXPLODE, F.COMPOUND, F.REROLL) for part in walk(dice))
    )


def _takes_records(rule: Rule) -> bool:
    return any(isinstance(strip_optional(given.type), Record) for given in rule.inputs)


def _named(name: str, type: Type) -> ModelExpr:
    value = Local(name, type)
    return Op(F.NAME, (value,), TEXT) if isinstance(type, Record) else value


def _in_story(expr: Expr) -> Expr:
    return STORY_ALLOWANCE if expr is ALLOWANCE else map_operands(expr, _in_story)


def _as_told(text: Expr) -> Expr:
    """A record that is written out goes by its name on a screen's roster, which no test sees."""
    if not isinstance(text, Apply):
        return text
    if only := operands_of(text, F.NAME, Primitive.WRITE):
        is_record = isinstance(item_or_self(strip_optional(only[0].type)), Record)
        return text.on([Apply(AS_TOLD, only, only[0].type)]) if is_record else text
    if operands_of(text, Primitive.CHOOSE):
        return text.on([text.operands[0], *map(_as_told, text.operands[1:])])
    is_of_text = operands_of(text, Primitive.JOIN, Primitive.LIMITED, Primitive.FALLBACK)
    return map_operands(text, _as_told) if is_of_text else text


def _is_plain(expr: Expr) -> bool:
    """Whether it only writes what is at hand, and so can neither refuse nor count as work."""
    parts: Sequence[Expr] = operands_of(expr, Primitive.JOIN, Primitive.WRITE, F.NAME, AS_TOLD)
    if parts:
        return all(map(_is_plain, parts))
    return isinstance(expr, Literal) or (is_path(expr) and expr.risk is not REFUSES)
