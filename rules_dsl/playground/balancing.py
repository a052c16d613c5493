"""The Balance tab: the levers of a pinned question, and the game as its sliders have moved it."""

from collections.abc import Mapping
from functools import cache, lru_cache, partial
from pathlib import PurePath

from rules_dsl.basics.diagnostics import Abandon, Problems, RulesError
from rules_dsl.basics.edits import Edit, after, edited
from rules_dsl.basics.source import Source, Span, whole_text
from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.model.balance import Lever, Levers
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.overrides import Figure, Override
from rules_dsl.model.ruleset import Chart, Ruleset
from rules_dsl.model.types import WHOLE, strip_optional
from rules_dsl.model.variants import variants_of
from rules_dsl.model.writing import write_in_own_unit
from rules_dsl.playground.asking import Inputs, drawn_chart, rule_named, sweep
from rules_dsl.playground.shapes import Declined, Json, Tell, in_steps
from rules_dsl.probability.budget import TooLarge
from rules_dsl.publish.odds.balance import levers_remarks, stepped_to
from rules_dsl.publish.odds.sweeps import text_at
from rules_dsl.questions.charts import chart_figures
from rules_dsl.questions.levers import levers_of, stepped, with_steps
from rules_dsl.questions.question import Workbench
from rules_dsl.questions.reports import Asking
from rules_dsl.questions.searches import require_order
from rules_dsl.questions.sweeps import Sweep
from rules_dsl.questions.variants import callees_of
from rules_dsl.runtime import Refused
from rules_dsl.syntax.formatter import format_source

# How many steps each figure is moved by, by its name.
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

    def _new_sweep(self, rule: str, inputs: tuple[tuple[str, str], ...], show: str) -> Sweep:
        called = rule_named(self.ruleset, rule)
        try:
            asked = Sweep(self.ruleset, called, dict(inputs), [], [show], will_change=True)
        except Refused as refusal:
            raise Declined(str(refusal)) from None
        require_order(asked.chart.shows[0], may_be_a_step=False)
        return asked

    def _changes(self, moves: Moves) -> tuple[Override, ...]:
        figures = {self._figure(name): steps for name, steps in moves.items()}
        return tuple(Override(f, stepped(self.ruleset, f, n), "slider") for f, n in figures.items())

    def levers(self, rule: str, inputs: Inputs, show: str) -> Json:
        asked = self._sweep(rule, tuple(inputs.items()), show)
        found = levers_of(asked, Asking(progress=in_steps(self._tell)))
        moving = [lever.names[0] for lever in found.levers]
        # Once one figure is moved, the rule may come to read any of these.
        every = with_steps(self.ruleset, asked.variants.figures_read(lambda cell: True))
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
        self._variants.kept(partial(self._variants.chart, chart))
        read = set(self._variants.figures_read(lambda cell: True))
        return [figure.name for figure in figures if figure in read]

    def _slider(self, figure: Figure) -> Json:
        reach = _REACH
        if strip_optional(figure.type) is WHOLE:
            reach = min(max(abs(figure.value), _SHORTEST_REACH), _LONGEST_REACH)
        steps = range(-reach, reach + 1)
        values = list(dict.fromkeys(stepped(self.ruleset, figure, n) for n in steps))
        stops = [write_in_own_unit(figure, value) for value in values]
        return {"name": figure.name, "stops": stops, "now": values.index(figure.value)}

    def what_if(self, rule: str, inputs: Inputs, show: str, moves: Moves) -> Json:
        asked, asking = self._sweep(rule, tuple(inputs.items()), show), in_steps(self._tell)
        return _answer(asked.of_variants([self._changes(moves)], Asking(progress=asking)))

    def graph(self, rule: str, inputs: Inputs, over: list[str], show: str, moves: Moves) -> Json:
        return sweep(self._variant(tuple(moves.items())), rule, inputs, over, show, self._tell)

    def chart(self, number: int, moves: Moves) -> Json:
        variant, problems = self._variant(tuple(moves.items())), Problems()
        chart = variant.all(Chart)[number]
        needed = variant if chart.changes_figures else needed_for(variant, *callees_of(chart))
        bench = Workbench(Engine(needed))
        try:
            work = partial(chart_figures, bench, problems, chart)
            return drawn_chart(bench.figures(work, in_steps(self._tell)), variant)
        except TooLarge as excess:
            raise RulesError([excess.diagnostic(chart.head.span)]) from None
        except Abandon:
            raise RulesError(problems.in_order()) from None

    def keep(self, moves: Moves) -> Json:
        """The files with the changes in them, and the changes as house rules.

        House rules keep a change to their base as one more house rule.
        """
        self._variant(tuple(moves.items()))  # which must be sound
        own, edits = self.ruleset.head.span.source, list[Edit]()
        house_rules, added = self._variants.house_rules(self._changes(moves)), ""
        for rule in house_rules:
            if rule.is_of_base and any(edit.span.source is not own for edit in rule.edits):
                added += f"\n{format_source(Source('', rule.text))}"
            else:
                edits += rule.edits
        if added:
            end = Span(own, len(own.text), len(own.text))
            edits.append(after(end, "\n" * (not own.text.endswith("\n")) + added))
        sources = dict.fromkeys(edit.span.source for edit in edits)
        return {
            "files": {PurePath(each.path).name: _edited(each, edits) for each in sources},
            "houseRules": format_source(Source("", "\n\n".join(r.text for r in house_rules))),
        }


def _edited(source: Source, edits: list[Edit]) -> str:
    """A file that was tidy stays so."""
    own = (edit for edit in edits if edit.span.source is source)
    text = edited(Span(source, 0, len(source.text)), own)
    return format_source(Source("", text)) if format_source(source) == source.text else text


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
