"""The distribution of each kind of draw: a total, a called rule, a race or braces."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from operator import gt, lt
from typing import Any, NamedTuple

from rules_dsl.codegen.python.forms import chooser_of
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.evaluate import Frame, Value
from rules_dsl.lower.operations import NO_VALUE, Expr, Primitive, Variable
from rules_dsl.lower.statements import Choose, Deal, Play, Roll, RollBraces
from rules_dsl.model.rolls import row_of
from rules_dsl.model.ruleset import TOTAL
from rules_dsl.model.types import CODE, PERCENT, WHOLE, Answer, Named, is_pool, item_or_self
from rules_dsl.odds import pools
from rules_dsl.odds.braces import chance_unrefused, with_real_dice
from rules_dsl.odds.braces.picks import Braces
from rules_dsl.odds.braces.texts import texts_of
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.explore.evaluator import PlanEvaluator, compared
from rules_dsl.odds.explore.transitions import Drawing
from rules_dsl.odds.plan.instructions import OUTER, Dealing, Draw, Race, supply_of
from rules_dsl.odds.plan.stages import Comparison, Stage
from rules_dsl.odds.plan.taint import may_be_tail
from rules_dsl.odds.tails import Tail, exact
from rules_dsl.probability.budget import TooLarge
from rules_dsl.probability.series import order_of
from rules_dsl.probability.throws import terms_of
from rules_dsl.probability.totals import Distribution, distribution_of
from rules_dsl.prose import printed_cell


class Detail(NamedTuple):
    """Whether a question reads the order of a pool's faces, and rolled texts of what length.

    `alike` pairs each member that it cannot tell from another with that one, once that is known.
    """

    order: bool = False
    text: float | None = None
    alike: frozenset[tuple[Any, Any]] | None = None


# Gives the program of a function, for the wanted values with these rolls supplied, and with these
# inputs that may hold a tail.
Programs = Callable[[Engine, str, Sequence[Expr], Sequence[str], Detail, Sequence[str]], Drawing]

_NOTHING_DRAWN = Distribution({(): 1}, 1)


def drawing_of(
    evaluator: PlanEvaluator, stage: Stage, programs: Programs, detail: Detail
) -> Drawing:
    draw = stage.draw
    if draw is None:
        return lambda calculation, frame: _NOTHING_DRAWN
    match source := draw.source:
        case Roll():
            if is_pool(source.type):
                return pools.pool(evaluator, draw, source)
            total = _total(evaluator, draw, source)
            return _compared(evaluator, total, stage.comparison) if stage.comparison else total
        case Deal():
            return pools.cards(evaluator, draw, source)
        case Choose():
            return _decided(evaluator, draw, source)
        case Dealing():
            return pools.dealing(evaluator, draw, source)
        case Play() if source.times:
            supply = {roll: throws for roll, throws in draw.supply.items() if roll}
            names = TOTAL, *map(supply_of, supply)
            one = Draw(
                replace(source, times=None),
                draw.operands[:-1],
                supply,
                {n: Variable(n, WHOLE) for n in names},
            )
            return pools.totals(
                evaluator, draw, source, _called(evaluator, one, source, programs, detail)
            )
        case Play():
            return _called(evaluator, draw, source, programs, detail)
        case RollBraces():
            return _braces(evaluator, draw, source, detail.text)
        case Race():
            return _race(evaluator, stage, draw)


def _own_supply(evaluator: PlanEvaluator, draw: Draw) -> Value:
    return evaluator.compile(draw.supply.get("", NO_VALUE))


def _supplied_total(evaluator: PlanEvaluator, label: str, is_percent: bool, given: Any) -> Any:
    return evaluator.engine.helper("_supplied_percent" if is_percent else "_supplied")(
        {label: given}, label
    )


def _total(evaluator: PlanEvaluator, draw: Draw, roll: Roll) -> Drawing:
    dice, supply = evaluator.compile(draw.operands[0]), _own_supply(evaluator, draw)
    die, is_read = evaluator.engine.plan.die if roll.dice.type is CODE else None, bool(draw.asked)

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        if throws := supply(frame):
            if isinstance(roll.type, Named):
                read, kind = (
                    evaluator.engine.helper("_roll_face"),
                    evaluator.engine.class_of(roll.type.name),
                )
                total = read(kind, dice(frame), roll.label, {roll.label: throws[0]}, None)
            else:
                total = _supplied_total(evaluator, roll.label, roll.type is PERCENT, throws[0])
            return Distribution({total: 1}, 1) if is_read else _NOTHING_DRAWN
        calculation.note_dice(draw, thrown := dice(frame), die)
        if is_read:
            return calculation.throws.total(thrown, die)
        terms_of(thrown, die)
        return _NOTHING_DRAWN

    return distribution


def _decided(evaluator: PlanEvaluator, draw: Draw, choose: Choose) -> Drawing:
    """A decision that is supplied, for as long as the supplies last."""
    engine, label, supply = evaluator.engine, choose.label, _own_supply(evaluator, draw)
    decide, reader = engine.helper(chooser_of(choose)), engine.reader(item_or_self(choose.answer))
    offer = evaluator.compile_all(draw.operands)

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        given = {label: throws[0]} if (throws := supply(frame)) else None
        option = decide(label, *exact(offer(frame)), given, None, *reader)
        return Distribution({(option,): 1}, 1) if draw.asked else _NOTHING_DRAWN

    return distribution


def _compared(evaluator: PlanEvaluator, total: Drawing, comparison: Comparison) -> Drawing:
    bound, relation = evaluator.compile(comparison.bound), comparison.relation
    or_equal = relation in (Primitive.AT_MOST, Primitive.MORE)
    wants_low = relation in (Primitive.LESS, Primitive.AT_MOST)
    if_low, if_high = (wants_low,), (not wants_low,)

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        totals = total(calculation, frame)
        low = calculation.throws.below(totals, bound(frame), or_equal)
        if low and (high := totals.denominator - low):
            return Distribution({if_low: low, if_high: high}, totals.denominator)
        return Distribution({if_low if low else if_high: 1}, 1)

    return distribution


class Callee(NamedTuple):
    """The program of a called rule, which gets these `arguments` under these `names`."""

    program: Any
    names: list[str]
    arguments: list[Expr]
    takes_tails: bool


def callee_of(
    evaluator: PlanEvaluator, draw: Draw, programs: Programs, detail: Detail
) -> Callee | None:
    """If the draw is one call of a rule."""
    if not isinstance(play := draw.source, Play) or play.times:
        return None
    function, wanted = evaluator.engine.plan.functions[play.call.name], list(draw.asked.values())
    inner = {name: expr for name, expr in draw.supply.items() if name}
    outer = {name: None for expr in wanted for name in expr.reads if name.startswith(OUTER)}
    names = [*(given.name for given in function.parameters), *map(supply_of, inner), *outer]
    callers = [Variable(name.removeprefix(OUTER), WHOLE) for name in outer]
    given = [*draw.operands, *inner.values(), *callers]
    tails = [n for n, expr in zip(names, given, strict=True) if may_be_tail(expr, evaluator.tails)]
    program = programs(evaluator.engine, function.name, wanted, list(inner), detail, tails)
    return Callee(program, names, given, bool(tails))


def _called(
    evaluator: PlanEvaluator, draw: Draw, play: Play, programs: Programs, detail: Detail
) -> Drawing:
    """The draw of a called rule, which is memoised by its inputs."""
    found = callee_of(evaluator, draw, programs, detail)
    assert found
    (program, names, given, tails), callee = found, evaluator.engine.plan.functions[play.call.name]
    supplies = {roll: evaluator.compile(expr) for roll, expr in draw.supply.items() if roll}
    arguments_in = evaluator.compile_all(given)
    supply = draw.supply.get("") and _own_supply(evaluator, draw)

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        if supply and (throws := supply(frame)):
            assert isinstance(callee.type, Answer)
            is_percent = callee.type.fields["total"] is PERCENT
            total = _supplied_total(evaluator, play.label, is_percent, throws[0])
            # The call is skipped, so the real dice for its other rolls are all left.
            left = {supply_of(roll): throws(frame) for roll, throws in supplies.items()}
            drawn = (
                total if n == play.name else left.get(e.reads[0]) for n, e in draw.asked.items()
            )
            return Distribution({tuple(drawn): 1}, 1)
        arguments = arguments_in(frame)
        if tails:
            # A race in the called rule could not see what its caller still reads.
            arguments = tuple(replace(a, law=None) if type(a) is Tail else a for a in arguments)
        return calculation.remembered(
            draw,
            (program, arguments),
            lambda: program(calculation, dict(zip(names, arguments, strict=True))),
        )

    return distribution


_LONG_RACE = (
    "Two counts without a bound are costly to compare. Give each a range that play will hardly "
    "leave, as in `track turns: 0..500 = 0`."
)


def _race(evaluator: PlanEvaluator, stage: Stage, draw: Draw) -> Drawing:
    assert stage.block
    first, second = (evaluator.compile(operand) for operand in draw.operands)
    later = stage.block.needs.difference(draw.asked)

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        one, other = first(frame), second(frame)
        are_tails = type(one) is type(other) is Tail
        if not (are_tails and one.law and other.law and one.rate * other.rate > 0):
            is_more, is_less = (compared(test, one, other) for test in (gt, lt))
            return Distribution({(is_more - is_less,): 1}, 1)
        exact(tuple([frame[name] for name in later]))  # knowing the order would change them
        calculation.races.add(stage)
        try:
            chances = order_of(one.law(), other.law(), calculation.budget)
        except TooLarge as excess:
            excess.hint = _LONG_RACE
            raise
        return distribution_of({(order,): chance for order, chance in chances.items()})

    return distribution


def _braces(
    evaluator: PlanEvaluator, draw: Draw, braces: RollBraces, longest: float | None
) -> Drawing:
    """The draw of a cell's text: as printed, unless real dice or a test need it rolled."""
    table, supply = braces.table, _own_supply(evaluator, draw)
    total, cell_of = (evaluator.compile(operand) for operand in draw.operands)
    place = [column.name for column in table.rows.columns].index(braces.name)
    cells = [row.cells[place] for row in table.rows.lookup.all_rows()]

    is_text_read = braces.name in draw.asked and longest is not None

    @cache
    def printed(total: int) -> str:
        return printed_cell(cells[row_of(table, total)], evaluator.engine.ruleset)

    def texts(calculation: Calculation, frame: Frame, cell: Any, is_real: bool) -> dict[Any, Any]:
        rolls = Braces(calculation, table.head.span, table.rows.head.name, is_text_read)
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
