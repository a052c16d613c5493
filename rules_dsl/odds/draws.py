"""Makes the function that gives the distribution of a stage's draw, for the state that is in a frame."""

from collections import deque
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any, NamedTuple, Never

from rules_dsl.execute.engine import Engine
from rules_dsl.execute.evaluate import Frame, Value, evaluator
from rules_dsl.lower.operations import NO_VALUE, Apply, Expr, Primitive
from rules_dsl.lower.statements import Play, Roll, RollBraces
from rules_dsl.model.rolls import row_of
from rules_dsl.model.types import CODE, PERCENT, POOL, Answer
from rules_dsl.odds.braces import chance_unrefused, with_real_dice
from rules_dsl.odds.braces.picks import Braces
from rules_dsl.odds.braces.texts import texts_of
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.plan.instructions import OUTER, Draw, Race, supply_of
from rules_dsl.odds.plan.stages import Comparison, Stage
from rules_dsl.odds.tails import Unlisted, settled, tails_of
from rules_dsl.probability.budget import TooLarge, or_estimate
from rules_dsl.probability.pools import Statistic, read
from rules_dsl.probability.series import order_of
from rules_dsl.probability.throws import terms_of
from rules_dsl.probability.totals import Distribution, distribution_of
from rules_dsl.prose import printed_cell

# A total's distribution is of plain values. Any other is of tuples, with a value for each drawn name.
Drawing = Callable[[Calculation, Frame], Distribution]


class Detail(NamedTuple):
    """What a question tells apart, beyond a pool's faces and the row of a random table.

    That is the order in which the faces fell, and rolled texts of up to so many characters.
    """

    order: bool = False
    text: float | None = None


# Gives the program of a function, for the wanted values and with these rolls supplied.
Programs = Callable[[Engine, str, Sequence[Expr], Sequence[str], Detail], Drawing]

_NOTHING_DRAWN = Distribution({(): 1}, 1)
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


def drawing_of(engine: Engine, stage: Stage, programs: Programs, detail: Detail) -> Drawing:
    draw = stage.draw
    if draw is None:
        return lambda calculation, frame: _NOTHING_DRAWN
    match source := draw.source:
        case Roll():
            if source.type is POOL:
                return _pool(engine, draw, source, detail.order)
            total = _total(engine, draw, source)
            return _compared(engine, total, stage.comparison) if stage.comparison else total
        case Play():
            return _called(engine, draw, source, programs, detail)
        case RollBraces():
            return _braces(engine, draw, source, detail.text)
        case Race():
            return _race(engine, stage, draw)


def _own_supply(engine: Engine, draw: Draw) -> Value:
    return evaluator(engine, draw.supply.get("", NO_VALUE))


def _supplied_total(engine: Engine, label: str, is_percent: bool, given: Any) -> Any:
    return engine.helper("_supplied_percent" if is_percent else "_supplied")({label: given}, label)


def _total(engine: Engine, draw: Draw, roll: Roll) -> Drawing:
    dice, supply = evaluator(engine, draw.operands[0]), _own_supply(engine, draw)
    die, is_read = engine.plan.die if roll.dice.type is CODE else None, bool(draw.asked)

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        if throws := supply(frame):
            total = _supplied_total(engine, roll.label, roll.type is PERCENT, throws[0])
            return Distribution({total: 1}, 1) if is_read else _NOTHING_DRAWN
        calculation.note_dice(draw, thrown := dice(frame), die)
        if is_read:
            return calculation.throws.total(thrown, die)
        terms_of(thrown, die)
        return _NOTHING_DRAWN

    return distribution


def _compared(engine: Engine, total: Drawing, comparison: Comparison) -> Drawing:
    bound, relation = evaluator(engine, comparison.bound), comparison.relation
    or_equal = relation in (Primitive.AT_MOST, Primitive.MORE)
    wants_low = relation in (Primitive.LESS, Primitive.AT_MOST)

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        totals = total(calculation, frame)
        low = calculation.throws.below(totals, bound(frame), or_equal)
        if 0 < low < totals.denominator:
            return Distribution(
                {wants_low: low, not wants_low: totals.denominator - low}, totals.denominator
            )
        return Distribution({wants_low == bool(low): 1}, 1)

    return distribution


def _pool(engine: Engine, draw: Draw, roll: Roll, in_order: bool) -> Drawing:
    dice, supply = evaluator(engine, draw.operands[0]), _own_supply(engine, draw)
    asked = [
        (_STATISTICS[e.primitive], evaluator(engine, (*e.operands, NO_VALUE)[1]))
        if isinstance(e, Apply)
        else ("faces", lambda frame: in_order)
        for e in draw.asked.values()
    ]

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        statistics: tuple[Statistic, ...] = tuple(
            [(kind, settled(value(frame))) for kind, value in asked]
        )
        if throws := supply(frame):
            faces = engine.helper("_pool")(dice(frame), roll.label, {roll.label: throws[0]}, None)
            return Distribution({read(faces, statistics): 1}, 1)
        calculation.note_dice(draw, thrown := dice(frame), None)
        return calculation.throws.pool(thrown, statistics)

    return distribution


def _called(engine: Engine, draw: Draw, play: Play, programs: Programs, detail: Detail) -> Drawing:
    """A called rule is worked out once for each set of inputs."""
    callee, wanted = engine.plan.functions[play.call.name], list(draw.asked.values())
    inner = {name: expr for name, expr in draw.supply.items() if name}
    outer = {name: None for expr in wanted for name in expr.reads if name.startswith(OUTER)}
    names = [*(given.name for given in callee.parameters), *map(supply_of, inner), *outer]
    values = [evaluator(engine, expr) for expr in (*draw.operands, *inner.values())]
    supplies = dict(zip(inner, values[len(draw.operands) :], strict=True))
    callers = [name.removeprefix(OUTER) for name in outer]
    program, supply = (
        programs(engine, callee.name, wanted, list(inner), detail),
        _own_supply(engine, draw),
    )

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        if throws := supply(frame):
            assert isinstance(callee.type, Answer)
            is_percent = callee.type.fields["total"] is PERCENT
            total = _supplied_total(engine, play.label, is_percent, throws[0])
            # The call is skipped, so the real dice for its other rolls are all left.
            left = {supply_of(roll): throws(frame) for roll, throws in supplies.items()}
            drawn = (
                total if n == play.name else left.get(e.reads[0]) for n, e in draw.asked.items()
            )
            return Distribution({tuple(drawn): 1}, 1)
        arguments = [value(frame) for value in values] + [frame[name] for name in callers]
        if engine.has_loops:
            # A race in the called rule could not see what its caller still reads.
            arguments = [a.without_tail() if type(a) is Unlisted else a for a in arguments]
        return calculation.remembered(
            draw,
            (program, *arguments),
            lambda: program(calculation, dict(zip(names, arguments, strict=True))),
        )

    return distribution


_LONG_RACE = (
    "Two counts without a bound are costly to compare. Give each a range that play will hardly "
    "leave, as in `track turns: 0..500 = 0`."
)


def _race(engine: Engine, stage: Stage, draw: Draw) -> Drawing:
    assert stage.block
    first, second = (evaluator(engine, operand) for operand in draw.operands)
    later = stage.block.needs.difference(draw.asked)

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        one, other = first(frame), second(frame)
        if not (tails := tails_of(one, other)):
            return Distribution({((one > other) - (one < other),): 1}, 1)
        settled(tuple([frame[name] for name in later]))  # knowing the order would change them
        calculation.races.add(stage)
        try:
            chances = order_of(tails[0](), tails[1](), calculation.budget)
        except TooLarge as excess:
            excess.hint = or_estimate(_LONG_RACE)
            raise
        return distribution_of({(order,): chance for order, chance in chances.items()})

    return distribution


def _braces(engine: Engine, draw: Draw, braces: RollBraces, longest: float | None) -> Drawing:
    """The text is the cell as printed, unless real dice settle it or the question tests it."""
    table, supply = braces.table, _own_supply(engine, draw)
    total, cell_of = (evaluator(engine, operand) for operand in draw.operands)
    place = [column.name for column in table.rows.columns].index(braces.name)
    cells = [row.cells[place] for row in table.rows.lookup.all_rows()]

    @cache
    def printed(total: int) -> str:
        return printed_cell(cells[row_of(table, total)], engine.ruleset)

    def texts(calculation: Calculation, frame: Frame, cell: Any, is_real: bool) -> dict[Any, Any]:
        rolls = Braces(calculation, table.head.span, table.rows.head.name)
        unrefused = chance_unrefused(rolls, draw, cell)
        if braces.name not in draw.asked:
            return {None: unrefused}
        if is_real and all(isinstance(part, str) for part in cell):
            return {"".join(cell): unrefused}
        if longest is None:
            return {printed(total(frame)): unrefused}
        found = dict(texts_of(rolls, rolls.root(cell), longest))
        if longer := unrefused - sum(found.values()):
            found[printed(total(frame)).ljust(int(longest) + 1)] = longer
        return found

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        throws, cell = deque(given := supply(frame) or ()), cell_of(frame)
        chances = {None: Fraction(1)}
        if cell is not None:
            cell = with_real_dice(calculation, draw, cell, throws) if given else cell
            chances = texts(calculation, frame, cell, bool(given))
        return distribution_of(
            {
                tuple(text if n == braces.name else tuple(throws) for n in draw.asked): chance
                for text, chance in chances.items()
            }
        )

    return distribution
