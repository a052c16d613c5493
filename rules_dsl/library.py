"""`rules_dsl.load`, for notebooks and bots."""

import os
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import isfinite
from types import ModuleType
from typing import Any, TypeVar

from rules_dsl.basics.diagnostics import did_you_mean, listing
from rules_dsl.execute.engine import Engine
from rules_dsl.model.ruleset import Rule, Ruleset, outputs_of
from rules_dsl.model.variants import variants_of, with_figures_set
from rules_dsl.probability.margins import margin_of_chance
from rules_dsl.probability.precision import TOLERANCE, to_known_places
from rules_dsl.project.reader import load_ruleset
from rules_dsl.questions.aims import TypedAim
from rules_dsl.questions.outputs import Odds
from rules_dsl.questions.reports import Asking, answers
from rules_dsl.questions.subjects import Call
from rules_dsl.runtime import Number, simplest, written

_Found = TypeVar("_Found")


class Chances(dict[Any, Any]):
    """Decimals are off by at most `tolerance`. Those of `sampled` calls have `margins`.

    An engine's limits may cut short a share of the games, up to `cut_off`.
    """

    def __init__(self, odds: Odds) -> None:
        chances, precision = odds.chances, odds.precision
        self.tolerance = float(TOLERANCE) if precision.in_decimals else None
        self.cut_off = 1 / precision.cut_off_in
        self.sampled = calls = precision.sampled
        self.margins = calls and {v: float(margin_of_chance(c, calls)) for v, c in chances.items()}
        if precision.is_exact:
            super().__init__(chances)
        else:
            super().__init__({v: float(to_known_places(c)) for v, c in chances.items()})


class Game:
    """A loaded ruleset. `engine` is the module that a build would write."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._engine = Engine(ruleset, standalone=True)
        self._rules = {rule.head.name: rule for rule in ruleset.all(Rule)}
        self.engine: ModuleType = self._engine.module

    def __repr__(self) -> str:
        return f"<Game {self._engine.ruleset.head.title!r}>"

    def odds(
        self,
        rule: str,
        output: str,
        inputs: Mapping[str, Any] | None = None,
        rolled: Mapping[str, Any] | None = None,
        *,
        exact: bool = True,
        chosen: Mapping[str, Any] | None = None,
        most: str | None = None,
        least: str | None = None,
        against: str | Sequence[str] = (),
        usual: str | Sequence[str] = (),
    ) -> dict[Any, Any]:
        """The chance of each value of an output, in the order of its type.

        They are exact fractions, or else this raises RulesError. Without `exact`, a larger game
        gets decimals or estimates, as floats, and the `Chances` say which. For joint odds, name
        several outputs: `"won,fallen"`. Decisions that are not `chosen` take their usual options
        or, with an aim for the `most` or the `least`, those of best play.

        Outcomes that the rules refuse are left out, so the chances then sum to less than 1. If all
        are refused, or an input is bad, this raises the engine's `Refused`. A number without
        bound has a Range at its open end, which holds the rest.
        """
        engine = self._engine
        found = self._pick(rule, self._rules, "rule")
        names = [given.name for given in found.inputs]
        spelled = dict(zip(names, names, strict=True))
        if not spelled.keys() >= (inputs or {}).keys():
            spelled = {own: name for name, own in engine.spelled_inputs(rule).items()} | spelled
        given = {self._pick(name, spelled, "input"): v for name, v in (inputs or {}).items()}
        if missing := [i.name for i in found.inputs if i.name not in given and not i.default]:
            raise engine.refused(f"{rule} also needs {listing(missing)}.")
        parts = (
            self._pick(name.strip(), outputs_of(found), "output") for name in output.split(",")
        )
        aim = None
        if most or least:
            sides = ([own] if isinstance(own, str) else own for own in (against, usual))
            typed = TypedAim("most" if most else "least", most or least or "", *sides)
            aim = typed.checked(found, partial(variants_of, engine.ruleset))
        if (most and least) or (not aim and (against or usual)):
            raise TypeError("best play takes one aim: either most or least")
        if not found.supplied_by("rolled").keys() >= (rolled or {}).keys():
            raise engine.helper("_unknown_roll")(rolled, found.supplied_by("rolled"))
        supplied = engine.helper("_with_decisions")(rolled, chosen, None, list(found.decisions))
        call = Call(engine, found, given, supplied, aim)
        odds = answers(call, {output: tuple(parts)}, Asking(exact, takes_a_mean=False)).odds[output]
        if not odds.chances:
            raise engine.refused(odds.refusal)
        return odds.chances if exact else Chances(odds)

    def _pick(self, name: str, known: Mapping[str, _Found], kind: str) -> _Found:
        if name not in known:
            hint = did_you_mean(name, known, f"There are: {listing(list(known)) or 'none'}.")
            raise self._engine.refused(f'There is no {kind} named "{name}". {hint}')
        return known[name]


def load(file: str | os.PathLike[str], changes: Mapping[str, Any] | None) -> Game:
    if not isinstance(changes, Mapping | None):
        raise TypeError('set takes each figure with its value, as in set={"Hard.target": 8}')
    ruleset = load_ruleset(file)
    if changes:
        typed = [(name, _as_typed(value)) for name, value in changes.items()]
        ruleset, _ = with_figures_set(ruleset, typed, "set")
    return Game(ruleset)


def _as_typed(value: Any) -> str | Number:
    if isinstance(value, float) and isfinite(value):
        return simplest(Fraction(str(value)))
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return simplest(value)
    if isinstance(value, range) and value and value.step == 1:
        return f"{value[0]}..{value[-1]}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(written(_as_typed(item)) for item in value)}]"
    return written(value)
