"""The draws of pools and cards: making a source, dealing what is read of it, and walking it.

What is known of a group of sources is a tuple of readings, each with the value that it had. A later
READ deals them all again, and keeps the outcomes that agree.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from rules_dsl.execute.evaluate import Frame
from rules_dsl.lower.operations import NO_VALUE, Apply, Expr, operands_of
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.statements import Deal, Play, Roll
from rules_dsl.model.ruleset import TOTAL
from rules_dsl.model.types import Named, item_of
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.explore.evaluator import PlanEvaluator
from rules_dsl.odds.explore.transitions import Drawing
from rules_dsl.odds.plan.instructions import Dealing, Draw, Handful, supply_of
from rules_dsl.odds.readings import Asked, Site
from rules_dsl.odds.tails import exact, is_same
from rules_dsl.odds.usage import Amounts, Rounds, Sites
from rules_dsl.probability.dealing.deals import dealt
from rules_dsl.probability.dealing.folds import Total
from rules_dsl.probability.dealing.readings import Reading
from rules_dsl.probability.dealing.streams import Drawn, Known, Stream, Thrown, Union, in_pool_order
from rules_dsl.probability.dealing.walks import Course, Round, Walk
from rules_dsl.probability.faces import supply_of_dice
from rules_dsl.probability.sequences import every_draw, every_throw
from rules_dsl.probability.totals import Distribution, distribution_of
from rules_dsl.runtime import ROUND_WORK, pool_terms

_Known = tuple[tuple[Reading, Any], ...]
_Chances = defaultdict[Any, Fraction]


def _surely(draw: Draw, value: Any) -> Distribution:
    return Distribution({(value,) if draw.asked else (): 1}, 1)


def _each_of(draw: Draw, values: Distribution) -> Distribution:
    if not draw.asked:
        return _surely(draw, None)
    return Distribution({(v,): weight for v, weight in values.weights.items()}, values.denominator)


def pool(evaluator: PlanEvaluator, draw: Draw, roll: Roll) -> Drawing:
    engine, face = evaluator.engine, item_of(roll.type)
    dice, supply = map(evaluator.compile, (draw.operands[0], draw.supply.get("", NO_VALUE)))
    kind = [engine.class_of(face.name)] if isinstance(face, Named) else []

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        thrown = dice(frame)
        if throws := supply(frame):
            read = engine.helper("_pool_of" if kind else "_pool")
            return _surely(draw, read(*kind, thrown, roll.label, {roll.label: throws[0]}, None))
        pool_terms(thrown)
        calculation.note_dice(draw, thrown, None)
        if roll.name in evaluator.pools or not draw.asked:
            return _surely(draw, Handful(roll.name, thrown))
        return _each_of(draw, every_throw(thrown, calculation.throws))

    return distribution


def cards(evaluator: PlanEvaluator, draw: Draw, deal: Deal) -> Drawing:
    engine, label, (*counted, items) = evaluator.engine, deal.label, draw.operands
    numbers, supply = (
        evaluator.compile_all(counted),
        evaluator.compile(draw.supply.get("", NO_VALUE)),
    )
    undealt = operands_of(items, P.STOCK)
    site = Site(evaluator, undealt[0] if undealt else items)
    stock, check = evaluator.compile(undealt[1] if undealt else items), engine.helper("_check_draw")

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        given, held = exact(numbers(frame)), stock(frame)
        if throws := supply(frame):
            read, reader = (
                engine.helper("_draw_hand" if given else "_draw"),
                engine.reader(item_of(items.type)),
            )
            return _surely(draw, read(*given, held, label, {label: throws[0]}, None, *reader))
        number, size = given[0] if given else 1, held if undealt else len(held)
        check(number, size, label)
        if given and engine.has_loops:
            calculation.sites.note(draw, Amounts(work=size))
        if not draw.asked:
            return _surely(draw, None)
        if deal.name in evaluator.pools:
            source = site.stream(calculation, frame)
            return _surely(
                draw, calculation.pools.setdefault((deal, number, source), Drawn(number, source))
            )
        if given:
            return _each_of(draw, every_draw(number, held, calculation.budget))
        return _each_of(draw, Distribution(Counter(evaluator.as_alike(held)), size))

    return distribution


def totals(evaluator: PlanEvaluator, draw: Draw, play: Play, call: Drawing) -> Drawing:
    """A pool of calls. Those that get real dice are played in turn, and the rest are alike."""
    times, supply = map(evaluator.compile, (draw.operands[-1], draw.supply.get("", NO_VALUE)))
    inner = [expr.reads[0] for roll, expr in draw.supply.items() if roll]
    rolls = [supply_of(roll) for roll in draw.supply if roll]
    is_undealt = play.name in evaluator.pools or play.name not in draw.asked

    def outcomes(calculation: Calculation, frame: Frame, number: int) -> Iterator[tuple[Any, Any]]:
        """Each pool with the real dice that are left, or None for no end, and its chance."""
        states = _Chances(Fraction, {((), tuple(frame[name] for name in inner)): Fraction(1)})
        for to_come in range(number, -1, -1):
            before, states = states, _Chances(Fraction)
            for (known, throws), chance in before.items():
                if not to_come:
                    yield (known, throws), chance
                    continue
                one = call(calculation, frame | dict(zip(inner, throws, strict=True)))
                calculation.budget.spend(10 * len(exact(tuple(one.weights))))
                if is_undealt and not any(throws):
                    going = Fraction(sum(one.weights.values()), one.denominator)
                    if one.endless:
                        yield None, chance * one.endless * sum(going**n for n in range(to_come))
                    if going:
                        pool = source(calculation, known, one, to_come)
                        yield (pool, throws), chance * going**to_come
                    continue
                yield None, chance * one.endless
                for (total, *rest), weight in one.weights.items():
                    share = Fraction(weight, one.denominator)
                    states[(*known, total), tuple(rest)] += chance * share
            calculation.budget.hold(len(states))

    def source(calculation: Calculation, known: Any, one: Distribution, number: int) -> Stream:
        die = Distribution({t[0]: w for t, w in one.weights.items()}, sum(one.weights.values()))
        key = play, known, number, *die.weights.items()
        if key not in calculation.pools:
            thrown = Thrown(supply_of_dice(die, number))
            calculation.pools[key] = Union(Known(known), thrown) if known else thrown
        found: Stream = calculation.pools[key]
        return found

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        number, helper = exact(times(frame)), evaluator.engine.helper
        found = _Chances(Fraction)
        if throws := supply(frame):
            real = helper("_supplied_totals")(number, {play.label: throws[0]}, play.label)
            found[real, tuple(frame[name] for name in inner)] = Fraction(1)
        else:
            helper("_several")(number, helper("Dice")(()))
            outer, calculation.sites = calculation.sites, Sites()
            try:
                for outcome, chance in outcomes(calculation, frame, number):
                    found[outcome] += chance
            finally:
                outer.note(draw, Rounds(play.at, ROUND_WORK, calculation.sites, number, 1, None))
                calculation.sites = outer
        endless, chances = found.pop(None, 0), _Chances(Fraction)
        for (items, throws), chance in found.items():
            values = {TOTAL: items} | dict(zip(rolls, throws, strict=True))
            chances[tuple(values[expr.reads[0]] for expr in draw.asked.values())] += chance
        return distribution_of(chances)._replace(endless=endless)

    return distribution


def dealing(evaluator: PlanEvaluator, draw: Draw, source: Dealing) -> Drawing:
    exprs = {name: expr for name, expr in draw.asked.items() if name != source.learns}
    first, known = next(iter(exprs.values())), evaluator.compile(draw.operands[0])
    if operands_of(first, P.WALK):
        return _Walker(evaluator, draw, first)
    sites, learns = (
        [Site(evaluator, e.operands[0]) for e in exprs.values()],
        source.learns in draw.asked,
    )

    def distribution(calculation: Calculation, frame: Frame) -> Distribution:
        before: _Known = known(frame) or ()
        asked = [site.asked(calculation, frame) for site in sites]
        own = list(filter(None, asked))
        weights, denominator, _ = _given(calculation, before, own)
        if len(own) == len(asked) and not learns and not any(a.reading.may_fail for a in own):
            return Distribution(weights, denominator)
        found = {}
        for values, weight in weights.items():
            if failure := next((value for value in values if isinstance(value, Exception)), None):
                calculation.drop(failure)
                continue
            after = (*before, *zip([each.reading for each in own], values, strict=True))
            given = iter(values)
            found[(*[after][:learns], *[each and next(given) for each in asked])] = weight
        return Distribution(found, denominator)

    return distribution


def _given(calculation: Calculation, known: _Known, asked: Sequence[Asked]) -> Distribution:
    """The joint distribution of the readings, where those that are known have their values."""
    if not asked:
        return Distribution({(): 1}, 1)
    if not known and len(asked) == 1 and asked[0].alone:
        totals, denominator, _ = asked[0].alone()
        return Distribution({(total,): weight for total, weight in totals.items()}, denominator)
    readings, start = [*(r for r, _ in known), *(each.reading for each in asked)], len(known)
    if (key := (start, *readings)) not in calculation.pools:
        split: dict[Any, dict[Any, int]] = {}
        for values, weight in dealt(readings, calculation.budget).items():
            split.setdefault(values[:start], {})[values[start:]] = weight
        calculation.pools[key] = {
            condition: Distribution(weights, sum(weights.values())).reduced()
            for condition, weights in split.items()
        }
    found: Distribution = calculation.pools[key][tuple([value for _, value in known])]
    return found


class _Walker:
    """The draw that gives a loop its first cursor."""

    def __init__(self, evaluator: PlanEvaluator, draw: Draw, walk: Expr) -> None:
        items, views, *reads = walk.operands
        assert isinstance(views, Apply)
        self.draw, self.it, self.known = draw, views.name, evaluator.compile(draw.operands[0])
        self.whole, self.views = Site(evaluator, walk), evaluator.compile(views.operands[0])
        self.sites = [Site(evaluator, read.operands[0]) for read in reads]
        self.is_undealt = not evaluator.pools.isdisjoint(items.reads)
        self.items = Site(evaluator, items)
        self.evaluator = evaluator

    def __call__(self, calculation: Calculation, frame: Frame) -> Distribution:
        known: _Known = self.known(frame) or ()
        readings, values = [r for r, _ in known], tuple([value for _, value in known])
        made, budget = calculation.pools, calculation.budget
        if (key := (*self.whole.key(frame), *readings)) not in made:
            made[key] = Walk(readings, list(self._rounds(calculation, dict(frame))), budget)
        if (made[key], values) not in made:
            made[made[key], values] = Course(made[key], values, budget)
        return Distribution({(made[made[key], values].cursor(0, 0, ()),): 1}, 1)

    def _rounds(self, calculation: Calculation, frame: Frame) -> Iterator[Round]:
        for item, times in self._turns(calculation, frame):
            calculation.budget.spend(20 * (1 + len(self.sites)))
            frame[self.it] = item
            asked = (site.asked(calculation, frame) for site in self.sites)
            yield Round(item, times, [each.reading if each else _NONE for each in asked])

    def _turns(
        self, calculation: Calculation, frame: Frame
    ) -> Iterator[tuple[Any, Reading | None]]:
        """Each item that may come, and how often. Neighbours that look alike are one."""
        if not self.is_undealt:
            yield from ((item, None) for item in self.evaluator.compile(self.items.expr)(frame))
            return
        stream, runs = self.items.stream(calculation, frame), list[list[Any]]()
        before: tuple[Any, ...] = ()
        for face in in_pool_order(stream.faces):
            frame[self.it] = face
            if not is_same(looks := (self.views(frame),), before):
                runs.append([])
            runs[-1].append(face)
            before = looks
        yield from ((run[0], Reading(Total(stream, dict.fromkeys(run, 1)))) for run in runs)


_NONE = Reading(Total(Known(()), {}, needs_one=True))
