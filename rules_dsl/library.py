"""`rules_dsl.load`, for notebooks and bots."""

import os
from collections.abc import Mapping
from fractions import Fraction
from types import ModuleType
from typing import Any

from rules_dsl.diagnostics import RulesError
from rules_dsl.execute.engine import Engine
from rules_dsl.files import Reader, find_ruleset
from rules_dsl.model.ruleset import Ruleset


class Game:
    """A loaded ruleset. `engine` is the module that a build would write."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._engine = Engine(ruleset)
        self.engine: ModuleType = self._engine.module

    def __repr__(self) -> str:
        return f"<Game {self._engine.ruleset.head.title!r}>"

    def odds(
        self,
        rule: str,
        output: str,
        inputs: Mapping[str, Any] | None = None,
        rolled: Mapping[str, Any] | None = None,
    ) -> dict[Any, Fraction]:
        """The exact chance of each value of an output, in the order of its type.

        Outcomes that the rules refuse are left out, so the chances then sum to less than 1. If all
        are refused, or an input is bad, this raises the engine's `Refused`.
        """
        from rules_dsl.execute.odds import output_odds

        odds = output_odds(self._engine, rule, output, inputs or {}, rolled or {})
        if not odds.chances:
            raise self._engine.refused(odds.refusal)
        return odds.chances


def load(file: str | os.PathLike[str]) -> Game:
    analysis = Reader().check(find_ruleset(file))
    if analysis.ruleset is None:
        raise RulesError(analysis.diagnostics)
    return Game(analysis.ruleset)
