"""Builds the templates for an expression: how its value came about, or what a condition found.

Filled in, a template has the value beside each name, and only the branches that were evaluated.
"""

import re
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, partial

from rules_dsl.model import expressions, types
from rules_dsl.model.expressions import (
    Call,
    Const,
    Copy,
    Expr,
    Field,
    Local,
    Op,
    ValueRef,
    map_children,
    operands_of,
    walk,
)
from rules_dsl.model.functions import ABS
from rules_dsl.model.ruleset import Formula, NamedSet, Rule, Ruleset, Table
from rules_dsl.model.types import FLAG, TEXT, Answer, CollectionOf, Named, strip_optional
from rules_dsl.prose.binding import Binding
from rules_dsl.prose.calls import is_namesake
from rules_dsl.prose.omissions import (
    Decisions,
    Omissions,
    held_at_zero,
    if_nothing,
    is_plain,
    terms_of,
)
from rules_dsl.prose.speaker import Speaker
from rules_dsl.prose.templates import If, Reason, Template, Value
from rules_dsl.prose.terms import Words

# A gap passes through `Speaker` as marked text. No rule file can hold half of a surrogate pair.
_GAP = re.compile("\ud800([0-9]+)\ud801")
_SINCE = If(Value("reasons"), (", since ", Value("reasons")))
# Each term that may be left out nests a template further, so a larger sum is told in full.
_LARGEST_TRIMMED = 60


def in_prose(value: Value) -> Value:
    """The value in the style that suits its type in the midst of a sentence."""
    type = strip_optional(value.type)
    if types.is_set_or_list(type) and types.holds_rolled_text(type):
        return replace(value, type=CollectionOf(TEXT), style="worded")
    if isinstance(type, CollectionOf | types.RangeOf) and type != types.POOL:
        return replace(value, style="worded")
    if type in (TEXT, types.ROLLED_TEXT):
        return replace(value, style="quoted")
    return value if isinstance(type, Named) else replace(value, style="signed")


class TemplateBuilder(Speaker):
    """Speaks an expression with a gap for each value, and for each choice between branches.

    `shown` are the local names that an event reports, from its second operand on. `decisions` has
    the outcome of each `if`, `and`, `or` and `or else` by its `id`. A builder that `is_discreet`
    gives no reasons for a choice inside an expression, and no names of a call's arguments.
    """

    def __init__(
        self, ruleset: Ruleset, shown: Sequence[str], decisions: Decisions, is_discreet: bool
    ) -> None:
        super().__init__(ruleset)
        self.shown, self.decisions = shown, decisions
        self.is_discreet, self.gives_reasons = is_discreet, True
        self._gaps: list[Template] = []
        self._choices: dict[str, Callable[[Binding], Template]] = {}
        self._sums: dict[tuple[int, bool, bool], Local] = {}

    @property
    def omit(self) -> Omissions:
        return Omissions(self._path, self.decisions)

    def noun(self, local: Local) -> Words:
        return [self.term(local.name)]

    def owner(self, base: Expr) -> Words:
        """A set's member goes by its own name, as in `Fast’s distance`."""
        path = self._path(base)
        if path and isinstance(strip_optional(path.type), Named):
            return [self._gap(replace(path, is_owner=True))]
        return super().owner(base) if path else self.at(base, Binding.WORD)

    def at(self, expr: Expr, binding: Binding = Binding.NOUN) -> Words:
        """Each branch of a choice gets the brackets that it needs in this place."""
        if isinstance(expr, Local) and expr.name in self._choices:
            return [self._gap(partial(self._choices[expr.name], binding))]
        return super().at(expr, binding)

    def working(self, expr: Expr, outcome: Value) -> Template:
        """What follows a value in its sentence: the calculation, and the reason for each branch."""
        return self._by_branch(expr, lambda taken: self._derivation(taken, outcome)), _SINCE

    def amount(self, expr: Expr, after: Template) -> Template:
        """The expression as a noun, with its reasons put off until `after` has been said."""
        return self._choice(expr, Binding.NOUN), after, _SINCE

    def answer(self, formula: Formula, value: Template) -> Template:
        """`the parry for Orc is 5`, where the names that are shown are the formula's inputs."""
        call = map_children(formula.call, self._bare_value)
        if formula.type is FLAG:
            return self.flag(call, Value(0))
        return self._phrase(call), " is ", value

    def flag(self, flag: Expr, holds: Value) -> Template:
        """`it lands`, or `it does not land`."""
        return If(holds, self._stated(flag, True), self._stated(flag, False))

    def fact(self, condition: Expr, holds: bool) -> Template:
        """States that the condition holds or fails, by only those parts that decided it."""
        plain = self._with(gives_reasons=False)
        return cache(lambda: plain._by_branch(condition, lambda taken: plain._fact(taken, holds)))

    def _fact(self, condition: Expr, holds: bool) -> Template:
        if inner := operands_of(condition, "not"):
            return self.fact(inner[0], not holds)
        if (sides := operands_of(condition, "and", "or")) and id(condition) in self.decisions:
            first, second = (self.fact(side, holds) for side in sides)
            if bool(operands_of(condition, "and")) == holds:
                return first, " and ", second
            ways = (first, second) if holds else (second, first)
            return If(self.decisions[id(condition)], *ways)
        if (sides := operands_of(condition, "is", "is not")) and isinstance(sides[1], Const):
            const, is_same = sides[1], bool(operands_of(condition, "is")) == holds
            if is_same or const.value is None:
                return self._by_branch(sides[0], lambda left: self._match(left, const, is_same))
        return self._stated(
            condition if self._path(condition) else self._annotated(condition), holds
        )

    def _match(self, left: Expr, const: Const, is_same: bool) -> Template:
        """States that `left` is the constant or, unless `is_same`, that it is not none."""
        if isinstance(left, Field) and is_same and const.value is None and self._path(left):
            return self._parsed("".join(self.owner(left.base))), f" has no {self.term(left.name)}"
        if not is_same and (value := self._value(left)):
            const, is_same = value, True
        return self._stated(Op("is", (self._named(left), const), FLAG), is_same)

    def _derivation(self, expr: Expr, outcome: Value) -> Template:
        if isinstance(expr, Call) and not self._has_working(expr):
            return ""
        if isinstance(expr, Const | Copy | expressions.Template | Local):
            return ""
        if isinstance(expr, Field) and is_plain(expr) and isinstance(expr.base.type, Answer):
            return ""
        if expr.type is FLAG:
            return Reason(If(outcome, self.fact(expr, True), self.fact(expr, False)))
        if isinstance(expr, ValueRef) or self._path(expr):
            return ": ", self._phrase(self._named(expr))
        said = self._said(expr, Binding.CLAUSE)
        if (sides := terms_of(expr)) and isinstance(sides[0], Const):
            return self.omit.if_zero(sides[1], "", (": ", said))  # and not `5: 5`
        if sides and operands_of(expr, "+") and isinstance(sides[1], Const):
            return self.omit.if_zero(sides[0], "", (": ", said))
        if amount := held_at_zero(expr):
            said = if_nothing(
                replace(outcome, type=expr.type), said, self._said(amount, Binding.CLAUSE)
            )
        return ": ", said

    def _has_working(self, call: Call) -> bool:
        """A table or a rule has sentences of its own, but those of bands lack the key's sum."""
        callee = self.ruleset.by_name[call.name]
        if isinstance(callee, NamedSet):
            return not (self.is_discreet or is_plain(call.arguments[0][1]))
        return isinstance(callee, Formula)

    def _by_branch(self, expr: Expr, say: Callable[[Expr], Template]) -> Template:
        """Applies `say` to the branch taken of an `if` or `or else`, or to any other `expr`."""
        parts = operands_of(expr, "if", "or else")
        if not parts or id(expr) not in self.decisions:
            return say(expr)
        yes: Template = cache(lambda: self._by_branch(parts[-2], say))
        no: Template = cache(lambda: self._by_branch(parts[-1], say))
        if self.gives_reasons and operands_of(expr, "if"):
            yes = Reason(self.fact(parts[0], True)), yes
            no = Reason(self.fact(parts[0], False)), no
        elif self.gives_reasons:
            no = Reason(self.fact(Op("is", (parts[0], Const(None, types.NONE)), FLAG), True)), no
        return If(self.decisions[id(expr)], yes, no)

    def _choice(self, expr: Expr, binding: Binding) -> Template:
        builder = self._with(gives_reasons=False) if self.is_discreet else self
        return builder._by_branch(expr, lambda taken: builder._said(taken, binding))

    def _evaluated(self, expr: Expr, binding: Binding) -> Template:
        """An `and` or `or`, without its second side if the first decided it."""
        both = map_children(expr, self._annotated)
        ways = [self._phrase(way, binding) for way in (both, operands_of(both, "and", "or")[0])]
        return If(self.decisions[id(expr)], *(ways if operands_of(expr, "and") else ways[::-1]))

    def _annotated(self, expr: Expr) -> Expr:
        """The expression with a gap after each name, and one in place of each choice."""
        is_cut_short = self.is_discreet and operands_of(expr, "and", "or")
        if id(expr) in self.decisions and (is_cut_short or operands_of(expr, "if", "or else")):
            return self._chosen(expr, self._evaluated if is_cut_short else self._choice)
        if terms_of(expr) and len(list(walk(expr))) <= _LARGEST_TRIMMED:
            key = id(expr), self.gives_reasons, bool(self.decisions)
            if key not in self._sums:
                self._sums[key] = self._chosen(expr, self._trimmed)
            return self._sums[key]
        if operands_of(expr, ABS):  # `the difference between` needs both of its sides
            return map_children(expr, self._in_full)
        if value := self._value(expr):
            return ValueRef(self._name(expr), expr.type, value)
        if operands_of(expr, "and", "or", "where"):
            # The second side may be evaluated never or often, so its choices are spelled out.
            return map_children(expr, self._with(decisions={})._annotated)
        if isinstance(expr, Call):
            # A rule's own heading has the inputs that are passed on to it.
            is_rule = isinstance(self.ruleset.by_name[expr.name], Rule)
            given = (a for a in expr.arguments if not (is_rule and is_namesake(*a)))
            return replace(expr, arguments=tuple(self._argument(expr, *a) for a in given))
        if isinstance(expr, expressions.Template):
            return map_children(expr, lambda e: self._value(e, False) or self._annotated(e))
        return map_children(expr, self._annotated)

    def _chosen(self, expr: Expr, say: Callable[[Expr, Binding], Template]) -> Local:
        """A placeholder for words that depend on the play, and so do their brackets."""
        choose = cache(partial(say, expr))
        self._choices[name := self._gap(partial(choose, Binding.WORD))] = choose
        return Local(name, expr.type)

    def _trimmed(self, total: Expr, binding: Binding) -> Template:
        """A sum without a term that is 0."""
        left, right = terms_of(total)
        said = self._phrase(self._in_full(total), binding)
        if operands_of(total, "+") and not terms_of(left):
            said = self.omit.if_zero(left, cache(partial(self._said, right, binding)), said)
        return self.omit.if_zero(right, cache(partial(self._said, left, binding)), said)

    def _in_full(self, expr: Expr) -> Expr:
        return map_children(expr, self._annotated) if terms_of(expr) else self._annotated(expr)

    def _argument(self, call: Call, name: str, given: Expr) -> tuple[str, Expr]:
        """Gives `pace Fast` and not `pace (Fast) as pace`, where the input is named anyway."""
        is_said = call.arguments[1:] or isinstance(self.ruleset.by_name[call.name], Table)
        is_bare = (is_said and is_namesake(name, given)) or self.is_discreet
        return name, self._bare_value(given) if is_bare else self._annotated(given)

    def _bare_value(self, expr: Expr) -> Expr:
        """A path's value without its name. A list keeps both, since it needs the brackets."""
        is_named = isinstance(strip_optional(expr.type), CollectionOf) and not self.is_discreet
        return (not is_named and self._value(expr)) or self._annotated(expr)

    def _named(self, expr: Expr) -> Expr:
        """A path without its value, for a sentence that states the value elsewhere."""
        if isinstance(expr, ValueRef):
            return Local(expr.name, expr.type)
        if self._path(expr):
            return Local(self._name(expr).replace(" ", "_"), expr.type)
        return self._annotated(expr)

    def _value(self, expr: Expr, is_prose: bool = True) -> Const | None:
        """For a path to a single value, a placeholder constant whose spelling is a gap."""
        path = self._path(expr)
        if not path or isinstance(strip_optional(expr.type), Answer):
            return None
        return Const(0, types.WHOLE, self._gap(in_prose(path) if is_prose else path))

    def _path(self, expr: Expr) -> Value | None:
        """Locates a path, which is a local name with any fields, among the event's operands."""
        if isinstance(expr, Local) and expr.name in self.shown:
            return Value(self.shown.index(expr.name) + 1, expr.type)
        if isinstance(expr, Field) and (base := self._path(expr.base)):
            owner = strip_optional(base.type)
            if owner is types.CODE or isinstance(owner, Named | Answer | types.Record):
                field = types.class_in(owner), expr.name
                return Value(base.source, expr.type, (*base.path, field))
        return None

    def _name(self, path: Expr) -> str:
        if isinstance(path, Local):
            return path.name
        assert isinstance(path, Field)
        if path.base.type is types.CODE and (code := self._value(path.base)):
            return f"{path.name} in {code.text}"
        return f"{''.join(self.owner(path.base))}’s {path.name}"

    def _said(self, expr: Expr, binding: Binding) -> Template:
        return self._phrase(self._annotated(expr), binding)

    def _phrase(self, expr: Expr, binding: Binding = Binding.CLAUSE) -> Template:
        return self._parsed("".join(self.at(expr, binding)))

    def _stated(self, condition: Expr, holds: bool) -> Template:
        return self._parsed("".join(self.test(condition, holds).words))

    def _with(self, **changes: object) -> "TemplateBuilder":
        """A copy that shares the gaps."""
        vars(changed := copy(self)).update(changes)
        return changed

    def _gap(self, template: Template) -> str:
        self._gaps.append(template)
        return f"\ud800{len(self._gaps) - 1}\ud801"

    def _parsed(self, text: str) -> Template:
        pieces = enumerate(_GAP.split(text))
        parts = tuple(self._gaps[int(piece)] if n % 2 else piece for n, piece in pieces if piece)
        return parts[0] if len(parts) == 1 else parts
