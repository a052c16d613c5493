"""Lowers the steps that take items or set them, and the ties of names to places in a list.

A tied name holds a copy of its item, beside a variable with the place. Setting an item renews the
other copies. A place of 0 is a tie that has been cut.
"""

from collections.abc import Iterable
from dataclasses import replace

from rules_dsl.basics.source import Span
from rules_dsl.lower import events
from rules_dsl.lower.bounds import hull
from rules_dsl.lower.comparisons import is_path
from rules_dsl.lower.declarations import Declarations
from rules_dsl.lower.expressions import Expressions
from rules_dsl.lower.operations import (
    NO_VALUE,
    PLACE_OF,
    PLACES,
    PLACES_BY,
    REFUSES,
    RELIES,
    TAKEN,
    WITH_ITEM,
    Apply,
    Expr,
    Literal,
    Risk,
    Variable,
    substituted,
    test,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.operators import as_list, ends_of, held
from rules_dsl.lower.plan import Parameter
from rules_dsl.lower.statements import Arm, Assign, Choose, Deal, If, Known, Refuse, Roll, Statement
from rules_dsl.model import expressions as model
from rules_dsl.model import functions as F
from rules_dsl.model import steps
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.types import (
    DICE,
    NONE,
    TEXT,
    WHOLE,
    CollectionOf,
    Maybe,
    RangeOf,
    Record,
    is_ordered,
    item_of,
    maybe,
    strip_optional,
)
from rules_dsl.model.writing import spoken
from rules_dsl.runtime import Range

_ZERO, _ONE = Literal(0, WHOLE), Literal(1, WHOLE)
_PLACES = CollectionOf(WHOLE, "list")


class Selections:
    def __init__(self, rule: Rule, expressions: Expressions, declarations: Declarations) -> None:
        self.expressions, self.declarations = expressions, declarations
        self.lowering = expressions.lowering
        every = steps.all_steps(rule.steps)
        changes = [s for s in every if isinstance(s, steps.Change) and not s.is_whole]
        ties = [tie for step in changes for tie in (step.through, *step.ties) if tie]
        self._used = {_place_of(tie).name for tie in ties}
        self._doubted = {_place_of(tie).name for tie in ties if not tie.is_sure}
        self._started: set[str] = set()
        declarations.tracked |= self._doubted | {tie.name for tie in ties}

    def _kept(
        self, at: Span, name: str, value: Expr, before: list[Statement], always: bool = False
    ) -> Expr:
        """The value, in a variable of its own unless it is cheap to read again."""
        if is_path(value) and not always:
            return value
        while name in self.expressions.declared:
            name += " "
        self.expressions.declared[name] = value.type
        before.append(Assign(at, name, self.expressions.growth.limited(value, name)))
        return Variable(name, value.type)

    def _mapped(self, items: Expr, it: model.Local, value: model.Expr) -> Expr:
        operands = [items, self.expressions.each(it, value)]
        return Apply(P.MAPPED, operands, CollectionOf(value.type, "list"))

    def _named(self, at: Span, name: str, item: Expr) -> Assign:
        self.expressions.bounds.note(name, None)
        self.expressions.growth.note_part(name, item)
        return Assign(at, name, item)

    def _tied(self, among: steps.Selection) -> Variable | None:
        """The variable for the place of the step's name, if any step needs that."""
        place = among.tie and _place_of(among.tie)
        if place and place.name in self._used:
            self.expressions.declared[place.name] = WHOLE
            return place
        return None

    def pick(self, step: steps.PickItem) -> list[Statement]:
        at, among, body = step.span, step.among, list[Statement]()
        items, tie = self.expressions.lowered(among.items), self._tied(among)
        nothing = Literal(f"There is nothing to pick for {spoken(step.name)}.", TEXT)
        if among.condition and not (tie or among.key):
            items = Apply(
                P.WHERE, [items, self.expressions.each(among.it, among.condition)], items.type
            )
        items = options = self._kept(at, f"options for {step.name}", items, body)
        place: Expr = _ONE
        if key := among.key:
            if among.condition:
                key = model.Op(
                    "if", (among.condition, key, model.Const(None, NONE)), maybe(key.type)
                )
            first = Apply(PLACE_OF[among.end], [self._mapped(items, among.it, key)], WHOLE)
            place = first if tie else self._kept(at, f"place of {step.name}", first, body)
        else:
            if tie and among.condition:
                places = Apply(PLACES, [self._mapped(items, among.it, among.condition)], _PLACES)
                options = self._kept(at, f"places for {step.name}", places, body)
            body.append(Refuse(at, test(P.EQUAL, _length(options), _ZERO), nothing))
            place = self._rolled_place(step, options, body) if step.at_random else place
            if options is not items:
                place = _item(options, place, REFUSES if step.at_random else RELIES)
        if tie:
            value = self.expressions.growth.limited(place)
            body.append(Assign(at, tie.name, value, tie.name in self._started))
            place = tie
        if among.key:
            body.append(Refuse(at, test(P.EQUAL, place, _ZERO), nothing))
        is_sure = options is not items or not step.at_random
        return [
            *body,
            self._named(at, step.name, _item(items, place, RELIES if is_sure else REFUSES)),
        ]

    def _rolled_place(self, step: steps.PickItem, options: Expr, body: list[Statement]) -> Expr:
        name, among = f"roll for {step.name}", step.among
        if self.lowering.traces:
            offered = self.expressions.lowered(among.items)
            if among.condition:
                fits = self.expressions.each(among.it, among.condition)
                offered = Apply(P.WHERE, [offered, fits], offered.type)
            body += self.lowering.told(events.Offering(), offered, _ONE)
        self.expressions.declared[name] = WHOLE
        die = Apply(F.DICE, [_ONE, _length(options)], DICE, risk=RELIES)
        body.append(Roll(step.span, name, step.label, die, WHOLE))
        return Variable(name, WHOLE)

    def choose(self, step: steps.Choose, known: Known) -> list[Statement]:
        at, among, expressions, body = step.span, step.among, self.expressions, list[Statement]()
        items = options = expressions.lowered(among.items)
        if among.condition:
            options = Apply(
                P.WHERE, [items, expressions.each(among.it, among.condition)], items.type
            )
        options = expressions.growth.limited(options, step.name)
        if self.lowering.traces:
            options = self._kept(at, f"options for {step.name}", options, body)
        usual = self.lowering.traced(events.Asking(step), expressions.result(step.usual), options)
        choice = Choose(at, step.name, step.label, options, usual, "option", known)
        expressions.bounds.note(step.name, None)
        if not (tie := self._tied(among)):
            return [*body, replace(choice, gives="some") if step.is_some else choice]
        chosen = Variable(f"choice for {step.name}", WHOLE)
        expressions.declared[chosen.name] = WHOLE
        body.append(replace(choice, name=chosen.name, gives="place"))
        place: Expr = chosen
        if among.condition:
            places = Apply(PLACES, [self._mapped(items, among.it, among.condition)], _PLACES)
            place = expressions.growth.limited(_item(places, chosen, RELIES))
        body.append(Assign(at, tie.name, place, tie.name in self._started))
        return [*body, self._named(at, step.name, _item(items, tie, RELIES))]

    def draw(self, step: steps.Draw) -> list[Statement]:
        at, expressions, body = step.span, self.expressions, list[Statement]()
        number = expressions.value(step.number) if step.number else None
        items = expressions.value(step.items, step.name)
        if self.lowering.traces:
            number = number and self._kept(at, f"number for {step.name}", number, body)
            items = self._kept(at, f"options for {step.name}", items, body)
            body += self.lowering.told(events.Offering(), items, number or _ONE)
        expressions.bounds.note(step.name, None)
        body.append(Deal(at, step.name, step.label, items, number, step.type))
        if step.stock:
            stock, drawn = expressions.lowered(step.stock), Variable(step.name, step.type)
            cards = drawn if number else Apply(P.ITEMS, [drawn], CollectionOf(step.type, "list"))
            body.append(Assign(at, step.stock.name, Apply(TAKEN, [stock, cards], stock.type), True))
        return [*body, *self.cut(at, step.cuts)]

    def each(self, step: steps.Each) -> tuple[list[Statement], Expr, str, list[Statement]]:
        """What goes above a `for`, its items, its own variable, and what a round starts with."""
        at, among, expressions = step.span, step.among, self.expressions
        items, tie, above = (
            expressions.value(among.items, step.name),
            self._tied(among),
            list[Statement](),
        )
        if isinstance(items.type, RangeOf):
            known = items.value if isinstance(items, Literal) else Range(None, None)
            expressions.bounds.note_input(step.name, [known])
            if items.type.item is WHOLE:
                return [], Apply(P.WHOLES, ends_of(items), _PLACES), step.name, []
        items = as_list(items)
        if not (tie or among.key):
            return [], items, step.name, []
        may_change = not tie and not self.declarations.tracked.isdisjoint(items.reads)
        items = self._kept(at, f"all of {step.name}", items, above, may_change)
        places: Expr = Apply(P.WHOLES, [_ONE, _length(items)], _PLACES)
        if among.key:
            places = Apply(
                PLACES_BY[among.end], [self._mapped(items, among.it, among.key)], _PLACES
            )
        place = tie or Variable(f"place of {step.name}", WHOLE)
        expressions.declared[place.name] = WHOLE
        start = self._named(at, step.name, _item(items, place, RELIES))
        return above, expressions.growth.limited(places), place.name, [start]

    def condition(self, step: steps.Each) -> Expr | None:
        """The test of a `for`, of the item whose turn it is."""
        if step.among.condition is None:
            return None
        it, each = step.among.it, self.expressions.each(step.among.it, step.among.condition)

        def meaning(read: Variable) -> Expr:
            return Variable(step.name, read.type, read.risk) if read.name == it.name else read

        return self.expressions.growth.limited(substituted(each.operands[0], meaning))

    def cut(self, at: Span, ties: Iterable[steps.Tie]) -> list[Statement]:
        places = (_place_of(tie).name for tie in ties)
        return [Assign(at, place, _ZERO, True) for place in places if place in self._doubted]

    def loosened(self, branch: steps.Branch) -> list[Statement]:
        """Starts the ties that only some arms make as cut."""
        places = [_place_of(tie).name for tie in branch.loosens]
        places = [place for place in places if place in self._doubted - self._started]
        self._started.update(places)
        self.expressions.declared |= dict.fromkeys(places, WHOLE)
        return [Assign(branch.span, place, _ZERO) for place in places]

    def change(self, step: steps.Change, value: Expr) -> tuple[list[Statement], Expr]:
        """Sets an item or a column. It also gives the value that this has afterwards."""
        at, body, target = step.span, list[Statement](), step.target
        if isinstance(target, model.Field):
            value = self._within(at, value, self._column(target), body)
        elif (item := model.operands_of(target, F.ITEM)) and isinstance(item[0], model.Field):
            each = replace(self._column(item[0]), type=target.type)
            value = self._within(at, value, each, body)
        if self.lowering.traces:
            value = self._kept(at, "new value", value, body, always=True)
        root, changed = self._rebuilt(target, value)
        body.append(Assign(at, root, changed, True))
        items = Variable(step.name, strip_optional(self.expressions.declared[step.name]), RELIES)
        if step.through:
            parts = [items, _place_of(step.through), self.expressions.variable(root)]
            body.append(Assign(at, step.name, Apply(WITH_ITEM, parts, items.type), True))
        for tie in filter(None, (step.through, *step.ties)):
            self.expressions.growth.note_part(tie.name, items)
        for tie in step.ties:
            renewed = Assign(at, tie.name, _item(items, place := _place_of(tie), RELIES), True)
            is_uncut = test(P.MORE, place, _ZERO)
            body.append(renewed if tie.is_sure else If(at, (Arm(is_uncut, (renewed,)),)))
        return body, value

    def _column(self, target: model.Field) -> Parameter:
        assert isinstance(target.base.type, Record)
        return next(c for c in self.lowering.columns(target.base.type) if c.name == target.name)

    def _within(self, at: Span, value: Expr, column: Parameter, body: list[Statement]) -> Expr:
        """The value, which stops at the ends of the column's range."""
        type = strip_optional(column.type)
        if column.allowed and is_ordered(type) and value.type is not NONE:
            span = hull(column.allowed.ranges)
            low, high = (
                None if end is None else Literal(end, type) for end in (span.low, span.high)
            )
            if isinstance(value.type, Maybe):
                value = self._kept(at, f"new {column.name}", value, body)
                given = Apply(P.CLOSED, [value], type, risk=RELIES)
                arms = [test(P.IS_GIVEN, value), held(given, low, high, type), NO_VALUE]
                value = Apply(P.CHOOSE, arms, value.type)
            else:
                value = held(value, low, high, type)
        return self.expressions.argument(value, column)

    def _rebuilt(self, target: model.Expr, value: Expr) -> tuple[str, Expr]:
        """The name that the target starts with, and its value once the target has this one."""
        lowered = self.expressions.lowered
        if isinstance(target, model.Local):
            return target.name, value
        if isinstance(target, model.Field):
            whole = target.base
            return self._rebuilt(
                whole, Apply(P.CHANGED, [lowered(whole), value], whole.type, target.name)
            )
        whole, place = model.operands_of(target, F.ITEM)
        parts = [lowered(whole), self.expressions.value(place), value]
        return self._rebuilt(whole, Apply(WITH_ITEM, parts, whole.type, risk=REFUSES))


def _place_of(tie: steps.Tie) -> Variable:
    return Variable(f"{tie.name} in {tie.items}", WHOLE)


def _length(items: Expr) -> Expr:
    return Apply(P.LENGTH, [items], WHOLE)


def _item(items: Expr, place: Expr, risk: Risk) -> Expr:
    return Apply(F.ITEM, [items, place], item_of(items.type), risk=risk)
