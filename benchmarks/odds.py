"""Exact odds, beside icepool and dyce. Each peer's module has a function for each question."""

from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

from benchmarks.odds_terms import BODY_DICE, CHART_DICE, CHART_TARGETS, CRASH_TARGET, Chances
from benchmarks.table import Row, as_fast, duration
from benchmarks.timing import Contender, medians, require_same
from rules_dsl.basics.diagnostics import Problems
from rules_dsl.basics.resources import shipped
from rules_dsl.execute.engine import Engine
from rules_dsl.library import Game
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.ruleset import Chart, Ruleset
from rules_dsl.project.reader import Reader
from rules_dsl.questions.charts import chart_figures
from rules_dsl.questions.question import Workbench

_OWN = Path(__file__).with_name("odds.rules")
_D6 = shipped("rulesets") / "d6_vehicles.rules"


class Question(NamedTuple):
    """The output of the rule `name` or, without an output, the file's chart."""

    name: str
    work: str
    output: str = ""
    inputs: Callable[[Any], dict[str, Any]] = lambda engine: {}
    file: Path = _OWN
    has_target: bool = True


def _crash(engine: Any) -> dict[str, Any]:
    return {
        "speed": engine.Speed.ALL_OUT,
        "terrain": engine.Difficulty.DIFFICULT,
        "move": 200,
        "skill": engine.Code(5),
        "maneuverability": engine.Code(1, 2),
        "body": engine.Code(BODY_DICE),
        "number": CRASH_TARGET,
    }


QUESTIONS = (
    Question(
        "attempt", "6D+2 against 21", "success", lambda e: {"dice": e.Code(6, 2), "target": 21}
    ),
    Question("move_and_crash", "a D6 move to its damage result", "result", _crash, _D6),
    Question("hundred_dice", "`100d6`", "total"),
    Question("best_five", "`20d10kh5`", "total"),
    Question("successes", "8+ in 30d10", "hits"),
    Question("chart", "a chart of 240 cells"),
    # To the peers this is plain 12d20. It shows what it costs to write the rolls as steps.
    Question("twelve_rolls", "twelve d20 rolls, summed in turn", "total", has_target=False),
)


class Ours:
    """Puts a question to rules-dsl, which keeps its plan between calls but no result."""

    def __init__(self, question: Question) -> None:
        self.question, self.ruleset = question, _checked(question.file)
        self.load()

    def load(self) -> None:
        """Start again from an engine that has planned no odds yet."""
        question, ruleset = self.question, self.ruleset
        self._ask: Callable[[], Chances | ChartFigures]
        if question.output:
            game = Game(ruleset)
            inputs = question.inputs(game.engine)
            self._ask = partial(game.odds, question.name, question.output, inputs)
        else:
            engine, (chart,) = Engine(ruleset), ruleset.all(Chart)
            self._ask = lambda: chart_figures(Workbench(engine), Problems(), chart)

    def ask(self) -> Chances | ChartFigures:
        return self._ask()

    def answer(self) -> Chances:
        """What `ask` gives, in the peers' terms."""
        found = self.ask()
        if isinstance(found, dict):
            return {v.value if isinstance(v, Enum) else v: chance for v, chance in found.items()}
        return {
            (dice, target): Fraction(percent, 100)
            for dice, row in zip(CHART_DICE, found.cells, strict=True)
            for target, percent in zip(CHART_TARGETS, row, strict=True)
        }


def _checked(file: Path) -> Ruleset:
    analysis = Reader().check(file)
    assert analysis.ruleset, analysis.diagnostics
    return analysis.ruleset


def rows() -> list[Row]:
    from benchmarks import odds_in_dyce, odds_in_icepool

    peers = {"icepool": odds_in_icepool, "dyce": odds_in_dyce}
    found, gains = [], []
    for question in QUESTIONS:
        ours, fresh = Ours(question), Ours(question)
        theirs = {n: Contender(getattr(p, question.name), p.forget) for n, p in peers.items()}
        answers = {name: contender.run() for name, contender in theirs.items()}
        require_same(question.work, {"rules-dsl": ours.answer(), **answers})
        again, first, icepool, dyce = medians(
            Contender(ours.ask), Contender(fresh.ask, fresh.load), *theirs.values(), rounds=11
        )
        own = f"{duration(first)} (asked again {duration(again)})"
        beside = f"icepool {duration(icepool)}, dyce {duration(dyce)}"
        verdict = as_fast(1, icepool / first, dyce / first) if question.has_target else None
        found.append(Row(f"Odds: {question.work}", own, beside, verdict))
        if question.has_target:
            gains.append(icepool / first)
    mean = f"Odds: geometric mean of the first {len(gains)}"
    found.append(Row(mean, "", "icepool", as_fast(5, geometric_mean(gains))))
    return found + [_loading(file) for file in (_OWN, _D6)]


def _loading(file: Path) -> Row:
    checking, generating = medians(
        Contender(partial(_checked, file)), Contender(partial(Game, _checked(file))), rounds=7
    )
    work = f"Before any odds: parsing and checking `{file.name}`, generating its engine"
    return Row(work, f"{duration(checking)}, {duration(generating)}")
