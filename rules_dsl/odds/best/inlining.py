"""One body for a rule and the rules that it calls, in which a position is only variables.

The best option depends on the caller, so a call that decides joins its body, as does one with a
loop, whose tallies may be part of the aim. A loop that decides counts its rounds in the open, and
each part of a called rule's result gets a variable, so that the rest of it can be forgotten.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import (
    ALLOWANCE,
    NO_VALUE,
    REFUSES,
    RELIES,
    Apply,
    Expr,
    Literal,
    Variable,
    map_operands,
    operands_of,
    substituted,
    test,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.operators import as_pool
from rules_dsl.lower.plan import Function, Plan
from rules_dsl.lower.statements import (
    Arm,
    Assign,
    Choose,
    Deal,
    Declare,
    Do,
    If,
    Known,
    Leave,
    Loop,
    Play,
    Refuse,
    Return,
    Roll,
    RollBraces,
    Statement,
    Tell,
    all_statements,
)
from rules_dsl.model import functions as F
from rules_dsl.model.ruleset import TOTAL
from rules_dsl.model.types import (
    DICE,
    FLAG,
    NONE,
    POOL,
    WHOLE,
    Answer,
    CollectionOf,
    Maybe,
    Type,
    item_of,
    maybe,
    strip_optional,
)
from rules_dsl.runtime import Dice, all_known

_ONE, _NO_DICE = Literal(1, WHOLE), Literal(Dice(()), DICE)
_WHOLES = CollectionOf(WHOLE, "list")
_OF_A_CALL = " of call "
LIST_AFTER = "list after "  # and the variable of a loop: the items that it has left


class Inlined(NamedTuple):
    """Each roll and decision in `body` has its dotted label, and knows what its callers do.

    `caps` has each variable that follows a tally up to a cap, with that tally and that cap.
    """

    body: tuple[Statement, ...]
    variables: dict[str, Type]
    goal: Expr
    caps: dict[str, tuple[str, Expr]]


def inlined(plan: Plan, function: Function, goal: Expr) -> Inlined:
    top = _Frame(_Shared(plan, dict(function.variables), set(), count(1)), function)
    body = top.block(function.body)
    return Inlined(body, top.shared.variables, top.value(goal), {})


def own_name(variable: str) -> str:
    """What a variable is called in the rule that it comes from."""
    return variable.partition(_OF_A_CALL)[0].strip().rstrip("_")


def if_supplied(at: Span, label: str, real: Statement, otherwise: Sequence[Statement]) -> If:
    is_supplied = Apply(P.IS_SUPPLIED, [], FLAG, label)
    return If(at, (Arm(is_supplied, (real,)), Arm(None, tuple(otherwise))))


class _Shared(NamedTuple):
    """`in_parts` names the results whose parts have variables."""

    plan: Plan
    variables: dict[str, Type]
    in_parts: set[str]
    calls: Iterator[int]


class _Frame:
    """One call. Its labels start with `path`. The rules above it know `callers`, at `lines`."""

    def __init__(
        self,
        shared: _Shared,
        function: Function,
        path: str = "",
        callers: Sequence[Known] = (),
        arguments: Mapping[str, Variable] | None = None,
        lines: tuple[int, ...] = (),
    ) -> None:
        self.shared, self.path, self.callers = shared, path, callers
        self.arguments, self.lines = arguments or {}, lines
        self.suffix = f"{_OF_A_CALL}{next(shared.calls)}" if path else ""
        types = function.variables
        shared.variables.update(types | {self.name(name): type for name, type in types.items()})
        every = list(all_statements(function.body))
        results = {s.name for s in every if isinstance(s, Play) and not s.stands_in}
        assigned = (s for s in every if isinstance(s, Assign))
        results -= {s.name for s in assigned if s.is_change or isinstance(s.value.type, Maybe)}
        self.results = set(map(self.name, results))

    def name(self, own: str) -> str:
        return own + self.suffix

    def value(self, expr: Expr) -> Expr:
        return self._by_part(substituted(expr, self._renamed))

    def _renamed(self, read: Variable) -> Variable:
        if read.name == ALLOWANCE.name:
            return read
        given = self.arguments.get(read.name)
        name, risk = (given.name, given.risk) if given else (self.name(read.name), read.risk)
        return Variable(name, read.type, max(risk, read.risk))

    def _by_part(self, expr: Expr) -> Expr:
        expr = map_operands(expr, self._by_part)
        match expr:
            case Apply(primitive=P.PART, operands=(Variable(name=whole),)):
                if whole in self.shared.in_parts:
                    return Variable(_part_of(whole, expr.name), expr.type, expr.risk)
            case Apply(primitive=P.PART, operands=(Apply(primitive=P.ANSWER) as answer,)):
                assert isinstance(answer.type, Answer)
                if answer.risk is not REFUSES:
                    return answer.operands[list(answer.type.fields).index(expr.name)]
            case _:
                pass
        return expr

    def _maybe(self, expr: Expr | None) -> Expr | None:
        return expr and self.value(expr)

    def _fresh(self, wanted: str, type: Type) -> Variable:
        while wanted in self.shared.variables:
            wanted += " "
        self.shared.variables[wanted] = type
        return Variable(wanted, type)

    def block(self, statements: Sequence[Statement]) -> tuple[Statement, ...]:
        return tuple([new for statement in statements for new in self._statement(statement)])

    def _statement(self, s: Statement) -> Sequence[Statement]:
        name, value = self.name, self.value
        match s:
            case Tell():
                return []
            case Declare():
                own = replace(s, name=name(s.name))
                parts = _all_parts(own.name, s.type) if own.name in self.results else ()
                return [own, *(Declare(n, maybe(t), s.starts_as_none, False) for n, t in parts)]
            case Assign():
                assign = replace(s, name=name(s.name), value=value(s.value))
                return [assign, *self._parts(s.at, assign.name, assign.value)]
            case Roll():
                return [
                    replace(s, name=name(s.name), label=self.path + s.label, dice=value(s.dice))
                ]
            case Deal():
                stock, number, label = value(s.stock), self._maybe(s.number), self.path + s.label
                return [replace(s, name=name(s.name), label=label, stock=stock, number=number)]
            case Choose():
                known = Known("", all_known(self.callers, self._known(s.known).values))
                offer = value(s.options), value(s.usual)
                label = self.path + s.label
                return [Choose(s.at, name(s.name), label, *offer, s.gives, known, None, self.lines)]
            case Play():
                return self._play(s)
            case Refuse():
                return [Refuse(s.at, self._maybe(s.when), value(s.message))]
            case If():
                arms = (Arm(self._maybe(arm.test), self.block(arm.body)) for arm in s.arms)
                return [If(s.at, tuple(arms))]
            case Loop():
                times, items, body = self._maybe(s.times), self._maybe(s.items), self.block(s.body)
                return self._loop(Loop(s.at, body, times, items, s.name and name(s.name), s.work))
            case Leave():
                return [Leave(s.at, self._maybe(s.when))]
            case Do():
                return [Do(value(s.value))]
            case Return():
                return [] if self.path else [s]
            case RollBraces():
                raise AssertionError("a random table is not inlined")

    def _known(self, known: Known) -> Known:
        return known._replace(values={n: self.value(expr) for n, expr in known.values.items()})

    def _parts(self, at: Span, name: str, whole: Expr, is_part: bool = False) -> Iterator[Assign]:
        """Sets a variable for each part of a result that has just been set to `whole`."""
        if not (isinstance(whole.type, Answer) and (is_part or name in self.results)):
            return
        if not (isinstance(whole, Variable) or operands_of(whole, P.ANSWER)):
            whole = Variable(name, whole.type)
        assert isinstance(whole.type, Answer)
        for field, type in whole.type.fields.items():
            part, own = Apply(P.PART, [whole], type, field), _part_of(name, field)
            value = part if whole.reads == (name,) else self._by_part(part)
            self.shared.variables[own] = type
            yield Assign(at, own, value)
            yield from self._parts(at, own, value, is_part=True)
        self.shared.in_parts.add(name)

    def _loop(self, loop: Loop) -> list[Statement]:
        at, items = loop.at, loop.items
        if not (items and any(isinstance(s, Choose) for s in all_statements(loop.body))):
            return [loop]
        item, start, turn = own_name(loop.name), list[Statement](), list[Statement]()
        if ends := operands_of(items, P.WHOLES):
            number, last = Variable(loop.name, WHOLE), self._fresh(f"last {item}", WHOLE)
            before, after = (
                Apply(way, [n, _ONE], WHOLE) for way, n in ((P.SUBTRACT, ends[0]), (P.ADD, number))
            )
            start += [Assign(at, number.name, before), Assign(at, last.name, ends[1])]
            turn = [Leave(at, test(P.AT_LEAST, number, last)), Assign(at, number.name, after, True)]
        else:
            left = self._fresh(LIST_AFTER + loop.name, items.type)
            start.append(Assign(at, left.name, items))
            length = Apply(P.LENGTH, [left], WHOLE)
            first = Apply(F.ITEM, [left, _ONE], item_of(items.type), risk=RELIES)
            after = Apply(F.LAST, [left, Apply(P.SUBTRACT, [length, _ONE], WHOLE)], items.type)
            turn = [Leave(at, test(P.LESS, length, _ONE)), Assign(at, loop.name, first)]
            turn.append(Assign(at, left.name, after, True))
        return [*start, Loop(at, (*turn, *loop.body), work=loop.work)]

    def _play(self, play: Play) -> list[Statement]:
        callee, at = self.shared.plan.functions[play.call.name], play.at
        call = play.call.on([self.value(given) for given in play.call.operands])
        exports = {self.name(name): part for name, part in play.exports.items()}
        name, label, times = self.name(play.name), self.path + play.label, self._maybe(play.times)
        play = replace(play, name=name, label=label, call=call, exports=exports, times=times)
        is_random = any(isinstance(each, RollBraces) for each in callee.body)
        if not callee.decisions and (is_random or not callee.counts):
            return [play, *self._parts(at, name, Variable(name, callee.type))]
        body, answer = self._called(play, callee)
        assert isinstance(callee.type, Answer)
        outputs = dict(zip(callee.type.fields, answer.operands, strict=True))
        body += [Assign(at, own, outputs[part]) for own, part in exports.items()]
        if not play.stands_in:
            return [*body, Assign(at, name, answer), *self._parts(at, name, answer)]
        if not times:
            real = Roll(at, name, label, _NO_DICE, callee.type.fields[TOTAL])
            return [if_supplied(at, label, real, [*body, Assign(at, name, outputs[TOTAL])])]
        dice, totals = self._fresh("dice", DICE), self._fresh(f"{own_name(name)} so far", POOL)
        more = Apply(P.JOIN_LISTS, [totals, Apply(P.ITEMS, [outputs[TOTAL]], _WHOLES)], _WHOLES)
        counted = Do(Apply(P.COUNT_ROUND, [ALLOWANCE], NONE))
        turn = (counted, *body, Assign(at, totals.name, as_pool(more), True))
        numbers, number = Apply(P.WHOLES, [_ONE, times], _WHOLES), self._fresh("call", WHOLE)
        played = self._loop(Loop(at, turn, items=numbers, name=number.name))
        played = [Assign(at, totals.name, Literal((), POOL)), *played, Assign(at, name, totals)]
        several = Assign(at, dice.name, Apply(F.SEVERAL, [times, _NO_DICE], DICE, risk=REFUSES))
        return [several, if_supplied(at, label, Roll(at, name, label, dice, POOL), played)]

    def _called(self, play: Play, callee: Function) -> tuple[list[Statement], Expr]:
        """The callee's steps, and its answer after those."""
        given = dict(
            zip((each.name for each in callee.parameters), play.call.operands, strict=False)
        )
        passed = {name: value for name, value in given.items() if isinstance(value, Variable)}
        callers = [*self.callers, *([self._known(play.known)] if play.known else [])]
        lines = *self.lines, play.at.line
        inner = _Frame(self.shared, callee, f"{play.label}.", callers, passed, lines)
        body: list[Statement] = [
            Assign(play.at, inner.name(n), value) for n, value in given.items() if n not in passed
        ]
        body += inner.block(callee.body)
        if isinstance(last := callee.body[-1], Return):
            return body, inner.value(last.value)
        assert isinstance(callee.type, Answer)  # of a rule that always refuses
        return body, Apply(P.ANSWER, [NO_VALUE] * len(callee.type.fields), callee.type)


def _part_of(whole: str, field: str) -> str:
    name, mark, call = whole.partition(_OF_A_CALL)
    return f"{name}'s {field}{mark}{call}"


def _all_parts(name: str, type: Type) -> Iterator[tuple[str, Type]]:
    if isinstance(answer := strip_optional(type), Answer):
        for field, own in answer.fields.items():
            yield _part_of(name, field), own
            yield from _all_parts(_part_of(name, field), own) if isinstance(own, Answer) else ()
