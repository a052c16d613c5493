"""Makes the function that gives the spread of a stage's draw, for the state that is in a frame."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any, Never

from rules_dsl.backends.words import printed_cell
from rules_dsl.chances.pools import Statistic, read
from rules_dsl.chances.throws import terms_of
from rules_dsl.chances.totals import Spread
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.evaluate import Frame, Value, evaluator
from rules_dsl.execute.odds.calculation import Calculation
from rules_dsl.execute.odds.unlisted import settled
from rules_dsl.lower.odds.moves import OUTER, Draw, supply_of
from rules_dsl.lower.odds.stages import Comparison, Stage
from rules_dsl.lower.operations import NO_VALUE, Apply, Expr, Primitive
from rules_dsl.lower.statements import Play, Roll, RollBraces
from rules_dsl.model.rolls import row_of
from rules_dsl.model.ruleset import BRACES_ROLL
from rules_dsl.model.types import CODE, NONE, PERCENT, POOL, Answer

# A total's spread is of plain values. Any other is of tuples, with a value for each drawn name.
Drawing = Callable[[Calculation, Frame], Spread]
# Gives the program of a function, for the wanted values and with these rolls supplied.
Programs = Callable[[Engine, str, Sequence[Expr], Sequence[str]], Drawing]

_NOTHING_DRAWN = Spread({(): 1}, 1)
_STATISTICS = {
    Primitive.SUM: "sum",
    Primitive.LENGTH: "count",
    Primitive.COUNT: "count",
    Primitive.BEST: "best",
    Primitive.WORST: "worst",
}


class DiceNeeded(Exception):
    pass


class _NoDice(Random):
    def randint(self, a: int, b: int) -> Never:
        raise DiceNeeded


NO_DICE = _NoDice(0)


def is_total(stage: Stage) -> bool:
    source = stage.draw and stage.draw.source
    return isinstance(source, Roll) and source.type is not POOL and bool(stage.drawn)


def drawing_of(engine: Engine, stage: Stage, programs: Programs) -> Drawing:
    draw = stage.draw
    if draw is None:
        return lambda calculation, frame: _NOTHING_DRAWN
    match source := draw.source:
        case Roll():
            if source.type is POOL:
                return _pool(engine, draw, source)
            total = _total(engine, draw, source)
            return _compared(engine, total, stage.comparison) if stage.comparison else total
        case Play():
            return _called(engine, draw, source, programs)
        case RollBraces():
            return _braces(engine, draw, source)


def _own_supply(engine: Engine, draw: Draw) -> Value:
    return evaluator(engine, draw.supply.get("", NO_VALUE))


def _supplied_total(engine: Engine, label: str, is_percent: bool, given: Any) -> Any:
    return engine.helper("_supplied_percent" if is_percent else "_supplied")({label: given}, label)


def _total(engine: Engine, draw: Draw, roll: Roll) -> Drawing:
    dice, supply = evaluator(engine, draw.operands[0]), _own_supply(engine, draw)
    die, is_read = engine.plan.die if roll.dice.type is CODE else None, bool(draw.asked)

    def spread(calculation: Calculation, frame: Frame) -> Spread:
        if throws := supply(frame):
            total = _supplied_total(engine, roll.label, roll.type is PERCENT, throws[0])
            return Spread({total: 1}, 1) if is_read else _NOTHING_DRAWN
        if is_read:
            return calculation.throws.total(dice(frame), die)
        terms_of(dice(frame), die)
        return _NOTHING_DRAWN

    return spread


def _compared(engine: Engine, total: Drawing, comparison: Comparison) -> Drawing:
    bound, relation = evaluator(engine, comparison.bound), comparison.relation
    or_equal = relation in (Primitive.AT_MOST, Primitive.MORE)
    wants_low = relation in (Primitive.LESS, Primitive.AT_MOST)

    def spread(calculation: Calculation, frame: Frame) -> Spread:
        totals = total(calculation, frame)
        low = calculation.throws.below(totals, bound(frame), or_equal)
        if 0 < low < totals.denominator:
            return Spread(
                {wants_low: low, not wants_low: totals.denominator - low}, totals.denominator
            )
        return Spread({wants_low == bool(low): 1}, 1)

    return spread


def _pool(engine: Engine, draw: Draw, roll: Roll) -> Drawing:
    dice, supply = evaluator(engine, draw.operands[0]), _own_supply(engine, draw)
    asked = [
        (_STATISTICS[e.primitive], evaluator(engine, (*e.operands, NO_VALUE)[1]))
        if isinstance(e, Apply)
        else ("faces", evaluator(engine, NO_VALUE))
        for e in draw.asked.values()
    ]

    def spread(calculation: Calculation, frame: Frame) -> Spread:
        statistics: tuple[Statistic, ...] = tuple(
            [(kind, settled(value(frame))) for kind, value in asked]
        )
        if throws := supply(frame):
            faces = engine.helper("_pool")(dice(frame), roll.label, {roll.label: throws[0]}, None)
            return Spread({read(faces, statistics): 1}, 1)
        return calculation.throws.pool(dice(frame), statistics)

    return spread


def _called(engine: Engine, draw: Draw, play: Play, programs: Programs) -> Drawing:
    """A called rule is worked out once for each set of inputs."""
    callee, wanted = engine.plan.functions[play.call.name], list(draw.asked.values())
    inner = {name: expr for name, expr in draw.supply.items() if name}
    outer = {name: None for expr in wanted for name in expr.reads if name.startswith(OUTER)}
    names = [*(given.name for given in callee.parameters), *map(supply_of, inner), *outer]
    values = [evaluator(engine, expr) for expr in (*draw.operands, *inner.values())]
    supplies = dict(zip(inner, values[len(draw.operands) :], strict=True))
    callers = [name.removeprefix(OUTER) for name in outer]
    program, supply = programs(engine, callee.name, wanted, list(inner)), _own_supply(engine, draw)

    def spread(calculation: Calculation, frame: Frame) -> Spread:
        if throws := supply(frame):
            assert isinstance(callee.type, Answer)
            is_percent = callee.type.fields["total"] is PERCENT
            total = _supplied_total(engine, play.label, is_percent, throws[0])
            # The call is skipped, so the real dice for its other rolls are all left.
            left = {supply_of(roll): throws(frame) for roll, throws in supplies.items()}
            drawn = (
                total if n == play.name else left.get(e.reads[0]) for n, e in draw.asked.items()
            )
            return Spread({tuple(drawn): 1}, 1)
        arguments = [value(frame) for value in values] + [frame[name] for name in callers]
        return calculation.remembered(
            (program, *arguments),
            lambda: program(calculation, dict(zip(names, arguments, strict=True))),
        )

    return spread


def _braces(engine: Engine, draw: Draw, braces: RollBraces) -> Drawing:
    """The cell as it is printed, unless there are real dice for all of its braces."""
    table, supply = braces.table, _own_supply(engine, draw)
    total, *cell = (evaluator(engine, operand) for operand in draw.operands)
    place = [column.name for column in table.rows.columns].index(braces.name)
    cells = [row.cells[place] for row in table.rows.lookup.all_rows()]

    @cache
    def printed(total: int) -> str | None:
        found = cells[row_of(table, total)]
        return None if found.type is NONE else printed_cell(found, engine.ruleset)

    def spread(calculation: Calculation, frame: Frame) -> Spread:
        throws, allowance = deque(supply(frame) or ()), engine.helper("_Allowance")()
        text = printed(total(frame)) if braces.name in draw.asked else None
        with suppress(DiceNeeded):
            if throws:
                rolled = {BRACES_ROLL: throws}
                text = engine.helper("_roll_braces")(cell[0](frame), rolled, NO_DICE, allowance)
        return Spread(
            {tuple(text if n == braces.name else tuple(throws) for n in draw.asked): 1}, 1
        )

    return spread
