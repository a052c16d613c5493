"""Best play for the Odds tab: what it gains, its odds, its strategies, and one roll of it."""

from functools import lru_cache, partial
from random import getrandbits

from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.model.expressions import calls_in
from rules_dsl.model.inputs import gathered
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.model.variants import variants_of
from rules_dsl.playground.asking import Inputs, odds_of, rolled, rule_named
from rules_dsl.playground.shapes import Declined, Json, Tell, in_steps, label_of
from rules_dsl.questions.aims import TypedAim
from rules_dsl.questions.best import (
    best_play_report,
    replaying,
    solving,
    strategy_for,
    strategy_named,
)
from rules_dsl.questions.explain import Explainer
from rules_dsl.questions.reports import Asking
from rules_dsl.questions.subjects import Call

_FEW_STATES = 2_000  # whose strategies are quick enough to be worked out unasked
_MOST_ROWS = 2_000


class BestPlayer:
    """Of one text of a game. It keeps the last question solved, since the page asks it in parts."""

    def __init__(self, ruleset: Ruleset, tell: Tell) -> None:
        self.ruleset, self._tell = ruleset, tell
        self._call = lru_cache(maxsize=1)(self._new_call)

    def _new_call(self, name: str, inputs: tuple[tuple[str, str], ...], typed: TypedAim) -> Call:
        rule = rule_named(self.ruleset, name)
        aim = typed.checked(rule, partial(variants_of, self.ruleset))
        engine = Engine(needed_for(self.ruleset, name, *calls_in([aim.goal])))
        try:
            call = Call(engine, rule, gathered(rule, dict(inputs)), {}, aim)
            with solving(call):
                call.solution(in_steps(self._tell))
        except engine.refusals as refusal:
            raise Declined(str(refusal)) from None
        return call

    def _solved(self, rule: str, inputs: Inputs, aim: TypedAim) -> Call:
        return self._call(rule, tuple(inputs.items()), aim)

    def _label(self, name: str) -> str:
        return label_of(name, self.ruleset)

    def report(self, rule: str, inputs: Inputs, aim: TypedAim) -> Json:
        call = self._solved(rule, inputs, aim)
        found = best_play_report(call, Asking(progress=in_steps(self._tell)), {}, {})
        labelled = found._replace(
            goal=self._label(found.goal),
            sides={self._label(name): side for name, side in found.sides.items()},
            never_best={self._label(name): own for name, own in found.never_best.items()},
        )
        return {
            "lines": labelled.lines,
            "isSmall": call.solution().explored.game.size < _FEW_STATES,
        }

    def odds(self, rule: str, inputs: Inputs, aim: TypedAim, outputs: list[str]) -> Json:
        return odds_of(self._solved(rule, inputs, aim), self.ruleset, outputs, self._tell)

    def strategy(self, rule: str, inputs: Inputs, aim: TypedAim, decision: str) -> Json:
        call = self._solved(rule, inputs, aim)
        asking = Asking(progress=in_steps(self._tell))
        figures = strategy_for(call, strategy_named(call, decision), asking)
        return {
            "headers": [self._label(name) for name in (*figures.columns, figures.decision)],
            "rows": figures.texts[:_MOST_ROWS],
            "count": len(figures.rows),
        }

    def roll(self, rule: str, inputs: Inputs, aim: TypedAim) -> Json:
        call, seed = self._solved(rule, inputs, aim), getrandbits(64)
        explainer = Explainer(call.engine.ruleset, seed)
        chooser = replaying(call, seed, explainer)
        return rolled(explainer, self.ruleset, call.rule, inputs, chooser=chooser)
