"""The state that all passes share while one ruleset is checked."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar, cast

from rules_dsl.basics.diagnostics import Problems
from rules_dsl.basics.source import Span
from rules_dsl.check.symbols.declarations import Declarations
from rules_dsl.check.symbols.members import Members
from rules_dsl.check.symbols.mentions import Mentions, ScopeMap
from rules_dsl.check.symbols.units import Units
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Call
from rules_dsl.syntax import tree

# Runs a call with constant arguments in an engine made of the given declarations.
Evaluate = Callable[[tuple[model.Declaration, ...], Call], Any]
Check = Callable[["Context", tree.Named], model.Declaration]
_Found = TypeVar("_Found")


class Context:
    def __init__(
        self,
        problems: Problems,
        evaluate: Evaluate,
        check: Check,
    ) -> None:
        self.problems, self.report, self.evaluate = problems, problems.report, evaluate
        self.declarations = Declarations(problems, partial(check, self))
        self.members, self.units = Members(self.declarations), Units(self.declarations)
        self.mentions = Mentions(self.declarations)
        self.scope_map = ScopeMap(is_kept=False)
        # The headers that take their type from the set that they are named after.
        self.set_headers: list[tree.Header] = []
        self.die: int | None = None
        # The expressions that are being checked, the outermost first.
        self.enclosing: list[tree.Expr] = []
        # The expressions in statistics that have been tried with their dice as values, in vain.
        self.must_roll: set[Span] = set()
        # For each callee, how deep its calls nest and how many it can make.
        self.call_costs: dict[str, tuple[int, int]] = {}
        # The inputs and the columns of each random table that braces have named.
        self.random_tables: dict[str, tuple[dict[str, model.Input], list[str]]] = {}
        # Is set while a variant checks a table whose cells alone have changed.
        self.memo: dict[Hashable, Any] | None = None

    def once_for(self, parts: Hashable, check: Callable[[], _Found]) -> _Found:
        """Checks some cells, unless an earlier variant has found the very same ones to be sound."""
        if (memo := self.memo) is None:
            return check()
        if parts not in memo:
            errors, found = len(self.problems), check()
            if len(self.problems) > errors:
                return found
            memo[parts] = found
        return cast(_Found, memo[parts])

    def die_for_code(self, at: Span) -> int:
        """The sides of the dice that a die code rolls. Raises Abandon if the ruleset has none."""
        if self.die is None:
            message = "this rolls a die code, but the ruleset names no die"
            hint = "Add the line `die d6` under `ruleset`, with the die of your game."
            raise self.report("dice", at, message, hint)
        return self.die
