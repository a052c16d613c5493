"""The Balance tab: the levers of a pinned question, and the game as its sliders have moved it."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache, partial
from math import ceil, floor
from typing import Any

from rules_dsl.basics.source import whole_text
from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.model.balance import Lever, Levers
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.overrides import Figure, Override
from rules_dsl.model.ruleset import Chart, Ruleset
from rules_dsl.model.types import PERCENT, WHOLE, is_numeric, strip_optional
from rules_dsl.model.variants import variants_of
from rules_dsl.model.writing import write_in_own_unit
from rules_dsl.playground.asking import Inputs, drawn_chart, rule_named, sweep
from rules_dsl.playground.keeping import kept
from rules_dsl.playground.shapes import Declined, Json, Tell, in_steps
from rules_dsl.publish.odds.balance import levers_remarks, stepped_to
from rules_dsl.publish.odds.sweeps import text_at
from rules_dsl.questions.aims import TypedAim
from rules_dsl.questions.charts import chart_figures, raising
from rules_dsl.questions.levers import levers_of, stepped, with_steps
from rules_dsl.questions.question import Workbench
from rules_dsl.questions.reports import Asking
from rules_dsl.questions.searches import require_order
from rules_dsl.questions.sweeps import Sweep
from rules_dsl.questions.variants import bench_for, callees_of
from rules_dsl.runtime import Refused, simplest

# How many stops each figure is moved by, by its name.
Moves = Mapping[str, int]

_MOST_IDLE = 500
_REACH, _SHORTEST_REACH, _LONGEST_REACH = 10, 5, 50  # in steps each way. A whole has its own size


class Balancer:
    """Of one text of a game. It keeps the last question ready, so that a slider is quick."""

    def __init__(self, ruleset: Ruleset, tell: Tell) -> None:
        self.ruleset, self._tell, self._variants = ruleset, tell, variants_of(ruleset)
        self._figure = cache(lambda name: self._variants.figure(whole_text("slider", name)))
        self._sweep = lru_cache(maxsize=1)(self._new_sweep)
        self._variant = lru_cache(maxsize=1)(
            lambda moves: self._variants.whole(self._changes(dict(moves))) if moves else ruleset
        )

    def _new_sweep(
        self, rule: str, inputs: tuple[tuple[str, str], ...], aim: TypedAim | None, show: str
    ) -> Sweep:
        called = rule_named(self.ruleset, rule)
        try:
            asked = Sweep(self.ruleset, called, dict(inputs), [], [show], will_change=True, aim=aim)
        except Refused as refusal:
            raise Declined(str(refusal)) from None
        require_order(asked.chart.shows[0], may_be_a_step=False)
        return asked

    def _changes(self, moves: Moves) -> tuple[Override, ...]:
        def change(name: str) -> Override:
            stops = _stops(self.ruleset, figure := self._figure(name))
            return Override(figure, stops[stops.index(figure.value) + moves[name]], "slider")

        return tuple(map(change, moves))

    def levers(self, rule: str, inputs: Inputs, aim: TypedAim | None, show: str) -> Json:
        asked = self._sweep(rule, tuple(inputs.items()), aim, show)
        found = levers_of(asked, Asking(progress=in_steps(self._tell)))
        moving = [lever.names[0] for lever in found.levers]
        # Once one figure is moved, the rule may come to read any of these.
        every = with_steps(self.ruleset, asked.figures_read())
        idle = [names[0] for names in every if names[0] not in moving][:_MOST_IDLE]
        figures = moving + idle
        charts = [
            {"number": number, "title": chart.head.title, "figures": names}
            for number, chart in enumerate(self.ruleset.all(Chart))
            if (names := self._read_by(chart, figures))
        ]
        return _answer(found.figures) | {
            "levers": [self._slider(each.names[0]) | _bars(found, each) for each in found.levers],
            "idle": list(map(self._slider, idle)),
            "remarks": levers_remarks(found, tells_of_dashes=False),
            "charts": charts,
        }

    def _read_by(self, chart: Chart, figures: list[Figure]) -> list[str]:
        read = set(
            self._variants.kept(partial(self._variants.chart, chart)).figures(lambda _: True)
        )
        return [figure.name for figure in figures if figure in read]

    def _slider(self, figure: Figure) -> Json:
        values = _stops(self.ruleset, figure)
        stops = [write_in_own_unit(figure, value) for value in values]
        return {"name": figure.name, "stops": stops, "now": values.index(figure.value)}

    def what_if(
        self, rule: str, inputs: Inputs, aim: TypedAim | None, show: str, moves: Moves
    ) -> Json:
        asked, asking = self._sweep(rule, tuple(inputs.items()), aim, show), in_steps(self._tell)
        return _answer(asked.of_variants([self._changes(moves)], Asking(progress=asking)))

    def graph(
        self,
        rule: str,
        inputs: Inputs,
        aim: TypedAim | None,
        over: list[str],
        show: str,
        moves: Moves,
    ) -> Json:
        return sweep(self._variant(tuple(moves.items())), rule, inputs, over, show, aim, self._tell)

    def chart(self, number: int, moves: Moves) -> Json:
        variant = self._variant(tuple(moves.items()))
        chart = variant.all(Chart)[number]
        bench = bench_for(chart, Workbench(Engine(needed_for(variant, *callees_of(chart)))))
        with raising(chart.head.span) as problems:
            work = partial(chart_figures, bench, problems, chart)
            return drawn_chart(bench.figures(work, in_steps(self._tell)), variant)

    def keep(self, moves: Moves) -> Json:
        self._variant(tuple(moves.items()))  # which must be sound
        return kept(self.ruleset, self._variants.house_rules(self._changes(moves)))


def _stops(ruleset: Ruleset, figure: Figure) -> list[Any]:
    """A slider's values. Those of a number are round, and reach from 0 to about twice its own."""
    value, type, reach = figure.value, strip_optional(figure.type), _REACH
    if is_numeric(type) and type is not WHOLE:
        size = abs(value) or reach * stepped(ruleset, figure, 1)
        size = Fraction(max(size, reach) if type is PERCENT and isinstance(value, int) else size)
        step = Fraction(10) ** (Decimal(size.numerator) / size.denominator / reach).adjusted()
        places = range(floor((value - size) / step), ceil((value + size) / step) + 1)
        return sorted({value, *(simplest(place * step) for place in places)})
    if type is WHOLE:
        reach = min(max(abs(value), _SHORTEST_REACH), _LONGEST_REACH)
    return list(dict.fromkeys(stepped(ruleset, figure, n) for n in range(-reach, reach + 1)))


def _answer(figures: ChartFigures) -> Json:
    notes = [] if figures.precision.is_exact else [f"{figures.precision.words()}."]
    return {"text": text_at(figures, 0, 0), "note": _why_not(figures, 0) or " ".join(notes)}


def _why_not(figures: ChartFigures, row: int) -> str:
    return "" if figures.cells[row][0] is not None else figures.why_not(row)


def _bars(found: Levers, lever: Lever) -> Json:
    """A bar's `share` is of the largest change, and negative if the answer falls."""
    figures, largest = found.figures, found.levers[0].size or 1

    def bar(row: int) -> Json:
        answer = figures.cells[row][0]
        return {
            "value": stepped_to(figures, row),
            "text": text_at(figures, row, 0),
            "share": 0 if answer is None else float((answer - figures.cells[0][0]) / largest),
            "note": _why_not(figures, row),
        }

    return {
        "down": bar(lever.down) if lever.down else None,
        "up": bar(lever.up) if lever.up else None,
    }
