"""Compiles the expression of a READ to streams and folds, for the values in a frame."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter, gt, lt
from typing import Any, NamedTuple

from rules_dsl.execute.evaluate import Frame
from rules_dsl.lower.operations import (
    ALLOWANCE,
    PLACE_OF,
    REFUSES,
    TAKEN,
    Apply,
    Expr,
    Literal,
    Variable,
    map_operands,
    operands_of,
    signature,
    test,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.model import functions as F
from rules_dsl.model.types import CODE, WHOLE, item_of
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.explore.evaluator import PlanEvaluator
from rules_dsl.odds.plan.instructions import Handful
from rules_dsl.odds.plan.shapes import WRAPPERS, counted_in, is_fold, is_stream, unwrapped
from rules_dsl.odds.tails import exact
from rules_dsl.probability.closed_forms import every_hand, every_pool, nth_highest
from rules_dsl.probability.dealing import folds, streams
from rules_dsl.probability.dealing.readings import Reading
from rules_dsl.probability.dealing.streams import Stream
from rules_dsl.probability.totals import Distribution
from rules_dsl.runtime import pool_terms


class _Lacking(Exception):
    """An operand is none, so nothing will use the value of this READ."""


class Asked(NamedTuple):
    """A reading, with a quicker way to its odds if it is read alone and has one."""

    reading: Reading
    alone: Callable[[], Distribution] | None


class Site:
    """One READ. Equal values of its variables give the same Asked, or None if it has no value."""

    def __init__(self, evaluator: PlanEvaluator, expr: Expr) -> None:
        self.evaluator, self.expr = evaluator, expr
        # The plans of several questions about one rule share what they have dealt.
        same = signature(expr), frozenset(evaluator.stand_ins.items())
        self.first = evaluator.engine.programs.setdefault(same, self)
        self.names = [name for name in expr.reads if name != ALLOWANCE.name]

    def key(self, frame: Frame) -> tuple[Any, ...]:
        return self.first, *[frame[name] for name in self.names]

    def asked(self, calculation: Calculation, frame: Frame) -> Asked | None:
        if (key := self.key(frame)) not in calculation.pools:
            builder = Builder(self.evaluator, calculation, dict(frame))
            try:
                found = Asked(Reading(builder.fold(self.expr)), builder.closed_form(self.expr))
            except _Lacking:
                found = None
            calculation.pools[key] = found
        asked: Asked | None = calculation.pools[key]
        return asked

    def stream(self, calculation: Calculation, frame: Frame) -> Stream:
        if (key := (Stream, *self.key(frame))) not in calculation.pools:
            builder = Builder(self.evaluator, calculation, dict(frame))
            calculation.pools[key] = builder.stream(self.expr)
        stream: Stream = calculation.pools[key]
        return stream


class Builder:
    def __init__(self, evaluator: PlanEvaluator, calculation: Calculation, frame: Frame) -> None:
        self.evaluator, self.calculation, self.frame = evaluator, calculation, frame

    def _value(self, expr: Expr) -> Any:
        if (value := exact(self.evaluator.compile(expr)(self.frame))) is None:
            raise _Lacking
        return value

    def fold(self, expr: Expr) -> folds.Fold:
        alike = self.evaluator.alike
        if not (isinstance(expr, Apply) and is_fold(expr)):
            return folds.Listed(self.stream(expr), alike)
        first, last = expr.operands[0], expr.operands[-1]
        if expr.primitive in (P.IN, P.NOT_IN):
            return folds.Holds(self.stream(last), self._value(first), expr.primitive is P.IN)
        if keyed := operands_of(first, P.MAPPED):
            items = self.stream(keyed[0])
            keys = {face: exact(key) for face, key in self._for_each(items, keyed[1]).items()}
            return folds.PlaceOfExtreme(
                items, keys, lt if expr.primitive is PLACE_OF["lowest"] else gt
            )
        items = self.stream(first)
        match expr.primitive:
            case P.SUM:
                zero = self.evaluator.engine.helper("Code")(0) if expr.type is CODE else 0
                return folds.Total(items, {face: face for face in items.faces}, zero)
            case P.LENGTH:
                return folds.Total(items, dict.fromkeys(items.faces, 1))
            case P.COUNT:
                matches = self.evaluator.engine.helper("_matches")
                wanted = exact(self.evaluator.compile(last)(self.frame))
                return folds.Total(
                    items, {face: 1 for face in items.faces if matches(face, wanted)}
                )
            case F.BEST_IF_ANY | F.WORST_IF_ANY:
                if (number := self._value(last)) < 0:
                    raise _Lacking
                kept = streams.Window(items, 0, number or 1, expr.primitive is F.BEST_IF_ANY)
                return folds.Total(
                    kept, {f: f if number else 0 for f in items.faces}, needs_one=True
                )
            case F.ITEM_IF_ANY:
                if (place := self._value(last)) < 1:
                    raise _Lacking
                if not (
                    isinstance(items, streams.Window) and items.stop - items.start == place == 1
                ):
                    items = streams.Window(items, place - 1, place, True)
                return folds.Only(items, alike)
            case F.GROUPS:
                return folds.Groups(items)
            case F.LONGEST_RUN:
                return folds.LongestRun(items)
            case F.WINS:
                return folds.Wins(items, self.stream(last))
            case _:
                return folds.Same(items, self.stream(last))

    def closed_form(self, expr: Expr) -> Callable[[], Distribution] | None:
        """For a pool as it is, for the sum of all or of its best dice, or for one place."""
        operands = operands_of(expr, P.SUM, F.BEST_IF_ANY, F.WORST_IF_ANY, F.ITEM_IF_ANY) or [expr]
        pool, throws = unwrapped(operands[0]), self.calculation.throws
        if not isinstance(pool, Variable):
            return None
        if isinstance(held := self.frame[pool.name], streams.Drawn) and operands[0] is expr:
            if not isinstance(held.stock, streams.Known):
                return None
            stock = {card: held.stock.items[card] for card in streams.in_pool_order(held.faces)}
            return partial(every_hand, stock, held.number, throws.budget)
        if not isinstance(held, Handful):
            return None
        if operands_of(expr, P.SUM):
            return partial(throws.total, held.dice)
        term, *others = pool_terms(held.dice)
        if others or not term.number or item_of(pool.type) is not WHOLE:
            return None
        number = self._value(operands[1]) if operands[1:] else 1
        if operands_of(expr, F.BEST_IF_ANY, F.WORST_IF_ANY):
            keep = number if operands_of(expr, F.BEST_IF_ANY) else -number
            kept = type(held.dice)((term._replace(keep=keep),))
            return partial(throws.total, kept) if number else None
        if term.explodes != term.compounds or number > term.number:
            return None
        if operands[1:]:
            return lambda: nth_highest(throws.die(term), term.number, number, throws.budget)
        return lambda: every_pool(throws.die(term), term.number, throws.budget)

    def stream(self, expr: Expr) -> Stream:
        if not (isinstance(expr, Apply) and is_stream(expr)) or self.evaluator.pools.isdisjoint(
            expr.reads
        ):
            return self._source(self._value(expr))
        first, last = expr.operands[0], expr.operands[-1]
        if expr.primitive is P.CHOOSE:
            return self.stream(expr.operands[1] if self._value(first) else last)
        if expr.primitive is P.FALLBACK:
            try:
                return self.stream(first)
            except _Lacking:
                return self.stream(last)
        items = self.stream(first)
        match expr.primitive:
            case wrapper if wrapper in WRAPPERS:
                return items
            case P.WHERE:
                return self._where(items, last)
            case P.COLUMN:
                attribute = self.evaluator.engine.names.attribute(item_of(first.type), expr.name)
                key = self.calculation.pools.setdefault(
                    (P.COLUMN, attribute), attrgetter(attribute)
                )
                return streams.Column(items, key)
            case F.DISTINCT:
                return streams.Distinct(items)
            case F.FIRST | F.LAST:
                return streams.Window(items, 0, self._value(last), expr.primitive is F.FIRST)
            case P.JOIN_LISTS:
                return streams.Union(items, self.stream(last))
            case _:
                return streams.Without(items, self.stream(last), within=expr.primitive is TAKEN)

    def _source(self, value: Any) -> Stream:
        if isinstance(value, Handful):
            if value not in self.calculation.pools:
                self.calculation.pools[value] = self.calculation.throws.pool(pool_terms(value.dice))
            value = self.calculation.pools[value]
        return value if isinstance(value, Stream) else streams.Known(self.evaluator.as_alike(value))

    def _for_each(self, items: Stream, each: Expr) -> dict[Any, Any]:
        self.calculation.budget.spend(len(items.faces))
        function = self._function(each, each.operands[0], ())
        return {face: function(face) for face in items.faces}

    def _function(self, each: Expr, body: Expr, counts: Sequence[str]) -> Callable[..., Any]:
        """The function of an item and of its counts. It gives a refusal, and does not raise it."""
        assert isinstance(each, Apply)
        value, frame, names = self.evaluator.compile(body), dict(self.frame), (each.name, *counts)
        refusals = self.evaluator.engine.refusals

        def function(*given: Any) -> Any:
            frame.update(zip(names, given, strict=True))
            try:
                return value(frame)
            except refusals as refusal:
                return refusal

        return function

    def _where(self, items: Stream, each: Expr) -> Stream:
        assert isinstance(each, Apply)
        if self.evaluator.pools.isdisjoint(each.reads):
            return streams.Where(items, self._for_each(items, each))
        others: dict[str, Stream] = {}

        def counted(part: Expr) -> Expr:
            if (other := counted_in(part, each.name, self.evaluator.pools)) is None:
                return map_operands(part, counted)
            count = Variable(f"count {len(others)}", WHOLE)
            others[count.name] = self.stream(other)
            relation = P.MORE if operands_of(part, P.IN) else P.EQUAL
            return count if operands_of(part, P.COUNT) else test(relation, count, Literal(0, WHOLE))

        verdict = self._function(each, counted(each.operands[0]), list(others))
        return streams.WhereCounted(items, list(others.values()), verdict, each.risk is REFUSES)
