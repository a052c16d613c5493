"""Compiles an expression of a plan to a closure, without printing any code.

Odds and examples ask new questions all the time, and compiling source for one would cost more than
answering it. A closure does what the printed code would: it goes by the same forms, and calls the
engine's own runtime and cores. It reads its variables from a frame.
"""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter, itemgetter, neg, not_
from typing import Any

from rules_dsl.codegen.python.forms import Helper, Infix, form_of
from rules_dsl.execute.engine import Engine
from rules_dsl.lower.operations import ALLOWANCE, Apply, Expr, Literal, Variable
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.model.types import Answer, Record, item_of

Frame = dict[str, Any]
Value = Callable[[Frame], Any]


class Evaluator:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def compile(self, expr: Expr) -> Value:
        match expr:
            case Variable():
                return itemgetter(expr.name)
            case Literal():
                value = self.engine.from_model(expr.value, expr.type)
                return lambda frame: value
            case Apply():
                return self._operation(expr)

    def compile_all(self, exprs: Sequence[Expr]) -> Callable[[Frame], tuple[Any, ...]]:
        """The closure that gives the values of the expressions as a tuple."""
        names = [expr.name for expr in exprs if isinstance(expr, Variable)]
        if len(names) == len(exprs) > 1:
            return itemgetter(*names)
        values = list(map(self.compile, exprs))
        return lambda frame: tuple([value(frame) for value in values])

    def _operation(self, expr: Apply) -> Value:
        engine, operands = self.engine, expr.operands
        match form := form_of(expr):
            case Infix():
                return self.applied(form.function, expr)
            case Helper():
                return self.applied(engine.helper(form.name), expr)
            case P.PART:
                part = attrgetter(engine.names.attribute(operands[0].type, expr.name))
                return self.applied(part, expr)
            case P.CALL:
                return self._call(expr)
            case P.OUTSIDE:
                return self.applied(engine.globals[expr.name], expr)
            case P.AND:
                left, right = (self.compile(operand) for operand in operands)
                return lambda frame: left(frame) and right(frame)
            case P.OR:
                left, right = (self.compile(operand) for operand in operands)
                return lambda frame: left(frame) or right(frame)
            case P.CHOOSE:
                test, then, otherwise = (self.compile(operand) for operand in operands)
                return lambda frame: then(frame) if test(frame) else otherwise(frame)
            case P.FALLBACK:
                value, default = (self.compile(operand) for operand in operands)
                return lambda frame: default(frame) if (found := value(frame)) is None else found
            case P.NEGATE:
                return self.applied(neg, expr)
            case P.NOT:
                return self.applied(not_, expr)
            case P.BETWEEN:
                return self.applied(lambda low, value, high: low <= value <= high, expr)
            case P.IS_NONE:
                return self.applied(lambda value: value is None, expr)
            case P.IS_GIVEN:
                return self.applied(lambda value: value is not None, expr)
            case P.FLAT_DICE:
                dice = engine.helper("Dice")
                return self.applied(lambda modifier: dice((), modifier), expr)
            case P.ITEMS:
                return self.applied(lambda *items: items, expr)
            case P.ANSWER:
                assert isinstance(expr.type, Answer)
                return self.applied(engine.class_of(expr.type.name), expr)
            case P.COLUMN:
                part = attrgetter(engine.names.attribute(item_of(operands[0].type), expr.name))
                return self.applied(lambda items: tuple(map(part, items)), expr)
            case P.WRITE:
                written, unit = engine.helper("_written"), expr.name
                return self.applied(lambda value: written(value, unit), expr)
            case P.JOIN:
                return self.applied(lambda *texts: "".join(texts), expr)
            case P.ALLOWED:
                allowed, name = engine.helper("_allowed"), expr.name
                return self.applied(lambda *given: allowed(name, *given), expr)
            case P.RECORD:
                assert isinstance(expr.type, Record)
                return self.applied(partial(engine.class_of(expr.type.name), None), expr)
            case P.CHANGED:
                fields = [engine.names.attribute(expr.type, name) for name in expr.name.split(",")]
                copy = engine.helper("_changed")

                def changed(base: Any, *cells: Any) -> Any:
                    return copy(base, **dict(zip(fields, cells, strict=True)))

                return self.applied(changed, expr)
            case P.WHOLES:
                return self.applied(lambda low, high: range(low, high + 1), expr)
            case P.FIRST:
                return self.applied(itemgetter(0), expr)
            case P.REST:
                return self.applied(itemgetter(slice(1, None)), expr)
            case P.WHERE | P.MAPPED:
                return self._comprehension(expr)
            case P.EACH | P.READ | P.STOCK | P.WALK:
                raise AssertionError("these are no values by themselves")
            case P.LOOK_UP | P.IS_SUPPLIED | P.TRACE | P.BRACES | P.PICK | P.COUNT_ROUND:
                raise AssertionError("only the printed core of a function does this")

    def _comprehension(self, expr: Apply) -> Value:
        each = expr.operands[1]
        assert isinstance(each, Apply)
        items, body, it = self.compile(expr.operands[0]), self.compile(each.operands[0]), each.name
        keeps = expr.primitive is P.WHERE

        def found(frame: Frame) -> tuple[Any, ...]:
            given, outer, results = items(frame), frame.get(it), []
            for item in given:
                frame[it] = item
                if not keeps:
                    results.append(body(frame))
                elif body(frame):
                    results.append(item)
            frame[it] = outer
            return tuple(results)

        return found

    def _call(self, call: Apply) -> Value:
        """A call of a core. The frame's ALLOWANCE, if any, is a callback that gets what it used."""
        engine = self.engine
        core = engine.core(call.name)
        if work := engine.lowering.work.of_call(call.name):
            core = _spending(engine, work, core)
        if ALLOWANCE not in call.operands:
            return self.applied(core, call)
        given = Apply(P.ITEMS, call.operands[:-1], call.type)
        arguments, allowance = self.compile(given), engine.helper("_Allowance")

        def counted(frame: Frame) -> Any:
            values, used = arguments(frame), allowance()
            try:
                with used:
                    return core(*values, used)
            finally:
                if tell := frame.get(ALLOWANCE.name):
                    tell(call, used)

        return counted

    def applied(self, function: Callable[..., Any], expr: Apply) -> Value:
        """The closure that calls the function on the operands. Variables are read inline."""
        operands = expr.operands
        if len(operands) == 1:
            only = self.compile(operands[0])
            return lambda frame: function(only(frame))
        if len(operands) != 2:
            values = self.compile_all(operands)
            return lambda frame: function(*values(frame))
        first, second = operands
        if isinstance(first, Variable) and isinstance(second, Variable):
            one, other = first.name, second.name
            return lambda frame: function(frame[one], frame[other])
        if isinstance(first, Variable) and isinstance(second, Literal):
            name, known = first.name, self.engine.from_model(second.value, second.type)
            return lambda frame: function(frame[name], known)
        left, right = self.compile(first), self.compile(second)
        return lambda frame: function(left(frame), right(frame))


def _spending(engine: Engine, work: int, core: Callable[..., Any]) -> Callable[..., Any]:
    spend = engine.helper("_spend")

    def paid(*arguments: Any) -> Any:
        spend(work)
        return core(*arguments)

    return paid
