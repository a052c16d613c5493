"""What the steps of one odds calculation share: its budget, its first refusal, and its results."""

from collections.abc import Callable
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Label
from rules_dsl.chances.budget import Budget, Unbounded
from rules_dsl.chances.throws import Throws
from rules_dsl.chances.totals import Spread
from rules_dsl.execute.odds.unlisted import Tally, Unsettled
from rules_dsl.lower.odds.moves import written_name

_MOST_RESTARTS = 12
_ONLY_ITS_MEAN = (
    "so only its mean is exact and, if it moves one way, its comparison with a fixed value"
)
_TOO_FAR = "and is compared with a value that is too far off to count up to"


class Calculation:
    def __init__(self, budget: Budget) -> None:
        self.throws = Throws(budget)
        self.refusal = ""
        # What each called rule has given for each set of inputs, with its refusal.
        self.calls: dict[Any, tuple[Spread, str]] = {}
        # The last graph of each loop, with what it was made for.
        self.graphs: dict[Any, Any] = {}
        # How far each tally is listed. Without an entry, only its mean is found.
        self.caps: dict[Tally, int] = {}
        self.listed_in_full: set[Tally] = set()

    @property
    def budget(self) -> Budget:
        return self.throws.budget

    @budget.setter
    def budget(self, budget: Budget) -> None:
        self.throws.budget = budget

    def refuse(self, reason: object) -> None:
        self.refusal = self.refusal or str(reason)

    def remembered(self, key: Any, work: Callable[[], Spread]) -> Spread:
        if (known := self.calls.get(key)) is None:
            earlier, self.refusal = self.refusal, ""
            try:
                known = self.calls[key] = work().reduced(), self.refusal
            finally:
                self.refusal = earlier
        if known[1]:
            self.refuse(known[1])
        return known[0]

    def settle(self, work: Callable[[], Spread]) -> Spread:
        """Do the work, with its tallies listed as far as it turns out to need."""
        restarts = 0
        while True:
            self.refusal = ""
            try:
                return work()
            except Unsettled as need:
                if need.can_list:
                    self.listed_in_full.add(need.tally)
                elif need.shortfall is None or restarts == _MOST_RESTARTS:
                    raise _unbounded(need.tally, _ONLY_ITS_MEAN) from None
                elif need.shortfall > limits.ODDS_STATES:
                    raise _unbounded(need.tally, _TOO_FAR) from None
                else:
                    cap, restarts = self.caps.get(need.tally, 0), restarts + 1
                    self.caps[need.tally] = cap + max(need.shortfall, cap // 2)
                self.forget_loops()

    def forget_loops(self) -> None:
        """What was worked out with fewer values listed would only ask for more again."""
        self.calls.clear()
        self.graphs = {loop: g for loop, g in self.graphs.items() if not g.rests_on_tallies}

    def list_nothing(self) -> None:
        """For the next question, which may need no more than means."""
        self.caps.clear()
        self.listed_in_full.clear()


def _unbounded(tally: Tally, complaint: str) -> Unbounded:
    name = written_name(tally.variable)
    error = Unbounded(name, f"`{name}` has no bound, {complaint}", has_a_mean=True)
    error.places = [Label(tally.at, "this loop adds to it")]
    return error
