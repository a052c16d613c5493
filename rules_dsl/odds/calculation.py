"""What the steps of one odds calculation share: its budget, its first refusal, and its results."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Label
from rules_dsl.execute.engine import Engine
from rules_dsl.odds.plan.instructions import written_name
from rules_dsl.odds.reasons import with_reason
from rules_dsl.odds.tails import Tally, Unsettled
from rules_dsl.odds.usage import Amounts, Sites, Usage, require_room, require_room_at_pace
from rules_dsl.probability.budget import Budget, Overgrown, Unbounded
from rules_dsl.probability.throws import Throws, work_of_throwing
from rules_dsl.probability.totals import Distribution
from rules_dsl.runtime import MOST_ROUNDS, MOST_WORK, Allowance

_MOST_RESTARTS = 12
_TRIALS, _LONG_TRIALS = 5, 150_000
_ONLY_ITS_MEAN = "so only its mean is exact and, if it moves one way, how it compares"
_TOO_FAR = "and is compared with a value that is too far off to count up to"


class _Charging(Allowance):
    """Passes the work that the engine's own code counts on to the budget."""

    def __init__(self, calculation: "Calculation") -> None:
        self.calculation = calculation

    def spend(self, work: int) -> None:
        self.calculation.budget.spend(work)


class Calculation:
    def __init__(self, engine: Engine, budget: Budget) -> None:
        self.engine, self.throws = engine, Throws(budget)
        self.refusal = ""
        # While this is open, what the engine's own code counts as work is paid for in steps.
        self.charging = engine.under_way(_Charging(self))
        # What the rule or the round at hand has used of an engine's limits.
        self.sites = Sites()
        # Whether a value may outgrow a limit of the engine where the odds would not see it.
        self.may_outgrow = False
        # Outcomes that have been followed since the size of their values was last looked at.
        self.unweighed = 0
        # What each called rule has given for each set of inputs, with its refusal and its usage.
        self.calls: dict[Any, tuple[Distribution, str, Sites]] = {}
        # The last graph of each loop, with what it was made for.
        self.graphs: dict[Any, Any] = {}
        # The rolls on random tables that braces have led to.
        self.picks: dict[Any, Any] = {}
        # The stages that have compared two tallies without bound.
        self.races: set[object] = set()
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
        self.refusal = with_reason(self.refusal, str(reason))

    def reason_in(self, distribution: Distribution) -> str:
        return self.refusal or ("A loop never ends." if distribution.endless else "")

    def note_dice(self, site: object, dice: Any, die: int | None) -> None:
        if self.engine.has_loops and (work := work_of_throwing(dice, die)):
            self.sites.note(site, Amounts(work=work))

    def note_call(self, site: object, used: Allowance) -> None:
        self.sites.note(site, Amounts(used.rounds, used.table_rolls, used.work))

    def remembered(self, site: object, key: Any, work: Callable[[], Distribution]) -> Distribution:
        if (known := self.calls.get(key)) is None:
            earlier = self.refusal, self.sites
            self.refusal, self.sites = "", Sites()
            try:
                known = self.calls[key] = work().reduced(), self.refusal, self.sites
            finally:
                self.refusal, self.sites = earlier
        if known[1]:
            self.refuse(known[1])
        if known[2].used:
            self.sites.note(site, known[2])
        return known[0]

    def settle(self, work: Callable[[], Distribution]) -> Distribution:
        """Do the work, with its tallies listed as far as it turns out to need."""
        restarts = 0
        while True:
            self.refusal, self.sites = "", Sites()
            try:
                with self.charging:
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

    def require_room(
        self, calls: Sequence[Usage], play: Callable[[Random], object], distribution: Distribution
    ) -> None:
        """Raises TooLarge if a limit of the engine may spoil one of these calls."""
        for usage in calls:
            require_room(usage)
        if self.may_outgrow or (calls and self.engine.lowering.work.weighs_lists):
            pace = self._tried_out(play, may_not_end=bool(distribution.endless))
            for usage in calls:
                require_room_at_pace(usage, pace)

    def _tried_out(self, play: Callable[[Random], object], may_not_end: bool) -> float:
        """The work of a round in a few plays, which also see the values that the odds leave out."""
        work = rounds = 0
        for seed in range(_TRIALS):
            meter = Allowance()
            try:
                with self.engine.under_way(meter):
                    play(Random(seed))
            except self.engine.limits as refusal:
                if not (may_not_end and (meter.rounds > MOST_ROUNDS or meter.work > MOST_WORK)):
                    raise Overgrown(str(refusal)) from None
            except self.engine.refusals:
                pass
            work, rounds = work + meter.work, rounds + meter.rounds
            if work > _LONG_TRIALS:
                break
        return work / rounds if rounds else 0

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
