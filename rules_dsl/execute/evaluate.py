"""Makes a function of a plan's expression, without printing or compiling any code.

Odds and examples ask new questions all the time, and compiling one would cost more than answering
it. The function does what the printed code would: it goes by the same forms, and calls the engine's
own runtime and cores. It reads its variables from a frame.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import attrgetter, itemgetter, neg, not_
from typing import Any

from rules_dsl.codegen.python.forms import Helper, Infix, form_of
from rules_dsl.execute.engine import Engine
from rules_dsl.lower.operations import ALLOWANCE, Apply, Expr, Literal, Variable
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.model.types import Answer, Record, item_of
from rules_dsl.odds.tails import aware

Frame = dict[str, Any]
Value = Callable[[Frame], Any]


def evaluator(engine: Engine, expr: Expr) -> Value:
    match expr:
        case Variable():
            return itemgetter(expr.name)
        case Literal():
            value = engine.from_model(expr.value, expr.type)
            return lambda frame: value
        case Apply():
            return _operation(engine, expr)


def _operation(engine: Engine, expr: Apply) -> Value:
    operands = expr.operands
    match form := form_of(expr):
        case Infix():
            return _applied(engine, form.function, expr)
        case Helper():
            return _applied(engine, engine.helper(form.name), expr)
        case P.PART:
            part = attrgetter(engine.names.attribute(operands[0].type, expr.name))
            return _applied(engine, part, expr)
        case P.CALL:
            return _call(engine, expr)
        case P.AND:
            left, right = (evaluator(engine, operand) for operand in operands)
            return lambda frame: left(frame) and right(frame)
        case P.OR:
            left, right = (evaluator(engine, operand) for operand in operands)
            return lambda frame: left(frame) or right(frame)
        case P.CHOOSE:
            test, then, otherwise = (evaluator(engine, operand) for operand in operands)
            return lambda frame: then(frame) if test(frame) else otherwise(frame)
        case P.FALLBACK:
            value, default = (evaluator(engine, operand) for operand in operands)
            return lambda frame: default(frame) if (found := value(frame)) is None else found
        case P.NEGATE:
            return _applied(engine, neg, expr)
        case P.NOT:
            return _applied(engine, not_, expr)
        case P.BETWEEN:
            return _applied(engine, lambda low, value, high: low <= value <= high, expr)
        case P.IS_NONE:
            return _applied(engine, lambda value: value is None, expr)
        case P.IS_GIVEN:
            return _applied(engine, lambda value: value is not None, expr)
        case P.FLAT_DICE:
            dice = engine.helper("Dice")
            return _applied(engine, lambda modifier: dice((), modifier), expr)
        case P.ITEMS:
            return _applied(engine, lambda *items: items, expr)
        case P.ANSWER:
            assert isinstance(expr.type, Answer)
            return _applied(engine, engine.class_of(expr.type.name), expr)
        case P.COLUMN:
            part = attrgetter(engine.names.attribute(item_of(operands[0].type), expr.name))
            return _applied(engine, lambda items: tuple(map(part, items)), expr)
        case P.WRITE:
            written, unit = engine.helper("_written"), expr.name
            return _applied(engine, lambda value: written(value, unit), expr)
        case P.JOIN:
            return _applied(engine, lambda *texts: "".join(texts), expr)
        case P.ALLOWED:
            allowed, name = engine.helper("_allowed"), expr.name
            return _applied(engine, lambda *given: allowed(name, *given), expr)
        case P.RECORD:
            assert isinstance(expr.type, Record)
            return _applied(engine, partial(engine.class_of(expr.type.name), None), expr)
        case P.CHANGED:
            fields = [engine.names.attribute(expr.type, name) for name in expr.name.split(",")]

            def changed(base: Any, *cells: Any) -> Any:
                return replace(base, **dict(zip(fields, cells, strict=True)))

            return _applied(engine, changed, expr)
        case P.WHOLES:
            return _applied(engine, lambda low, high: range(low, high + 1), expr)
        case P.FIRST:
            return _applied(engine, itemgetter(0), expr)
        case P.REST:
            return _applied(engine, itemgetter(slice(1, None)), expr)
        case P.LOOK_UP | P.IS_SUPPLIED | P.TRACE | P.BRACES | P.PICK | P.COUNT_ROUND:
            raise AssertionError("only the printed core of a function does this")


def _call(engine: Engine, call: Apply) -> Value:
    """The frame may hold, as its ALLOWANCE, a function to tell what a call has used."""
    core = engine.core(call.name)
    if work := engine.lowering.work.of_call(call.name):
        core = _spending(engine, work, core)
    if ALLOWANCE not in call.operands:
        return _applied(engine, core, call)
    given = Apply(P.ITEMS, call.operands[:-1], call.type)
    arguments, allowance = evaluator(engine, given), engine.helper("_Allowance")

    def counted(frame: Frame) -> Any:
        values, used = arguments(frame), allowance()
        try:
            with used:
                return core(*values, used)
        finally:
            if tell := frame.get(ALLOWANCE.name):
                tell(call, used)

    return counted


def _spending(engine: Engine, work: int, core: Callable[..., Any]) -> Callable[..., Any]:
    spend = engine.helper("_spend")

    def paid(*arguments: Any) -> Any:
        spend(work)
        return core(*arguments)

    return paid


def _applied(engine: Engine, function: Callable[..., Any], expr: Apply) -> Value:
    """Most operations are on two variables or a variable and a literal, which need no calls."""
    operands = expr.operands
    if engine.has_loops:
        function = aware(expr, function)
    if len(operands) == 1:
        only = evaluator(engine, operands[0])
        return lambda frame: function(only(frame))
    if len(operands) != 2:
        values = [evaluator(engine, operand) for operand in operands]
        return lambda frame: function(*[value(frame) for value in values])
    first, second = operands
    if isinstance(first, Variable) and isinstance(second, Variable):
        one, other = first.name, second.name
        return lambda frame: function(frame[one], frame[other])
    if isinstance(first, Variable) and isinstance(second, Literal):
        name, known = first.name, engine.from_model(second.value, second.type)
        return lambda frame: function(frame[name], known)
    left, right = evaluator(engine, first), evaluator(engine, second)
    return lambda frame: function(left(frame), right(frame))
