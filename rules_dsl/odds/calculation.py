"""What the steps of one odds calculation share: its budget, its first refusal, and its results."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Label
from rules_dsl.execute.engine import Engine
from rules_dsl.odds.plan.instructions import written_name
from rules_dsl.odds.reasons import with_reason
from rules_dsl.odds.tails import Demand, Tally, Undecided
from rules_dsl.odds.usage import (
    Amounts,
    Sites,
    Usage,
    rarity_of_a_limit,
    require_room,
    require_room_at_pace,
)
from rules_dsl.probability.budget import Budget, Overgrown, Unbounded
from rules_dsl.probability.throws import Throws, work_of_throwing
from rules_dsl.probability.totals import Distribution
from rules_dsl.runtime import MOST_ROUNDS, MOST_WORK, Allowance

_MOST_PASSES = 13  # for each tally
_TRIALS, _LONG_TRIALS = 5, 150_000
_ONLY_ITS_MEAN = "so only its mean is exact and, if it moves one way, how it compares"
_TOO_FAR = "and is compared with a value that is too far off to count up to"


class _Charging(Allowance):
    """Passes the work that the engine's own code counts on to the budget."""

    def __init__(self, calculation: "Calculation") -> None:
        self.calculation = calculation

    def spend(self, work: int) -> None:
        self.calculation.budget.spend(work)


def calculation_under_way(engine: Engine) -> "Calculation | None":
    """The one that is running this code of the engine, if any."""
    allowance = engine.helper("_UNDER_WAY").get()
    return allowance.calculation if isinstance(allowance, _Charging) else None


class Calculation:
    def __init__(self, engine: Engine, budget: Budget, in_decimals: bool = False) -> None:
        # Of decimals: how far the chances of the last distribution may be off in all, in how many
        # games an engine's limits may spoil one, and what has been explored for the last question.
        self.in_decimals, self.error, self.cut_off_in = in_decimals, Fraction(0), limits.ONE_IN
        self.explored: dict[Any, Any] = {}
        # What the options of best play add to the error, where they have been found in decimals.
        self.of_best_play = Fraction(0)
        self.engine, self.budget, self.throws = engine, budget, Throws(budget)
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
        # The `ChainBuilder` that last explored each loop.
        self.builders: dict[Any, Any] = {}
        # What the unbounded loops that are being explored carry, if fractions may give way.
        self.carried_in_a_cycle: frozenset[str] = frozenset()
        # The sources, readings and deals of pools, by the values that they were made of.
        self.pools: dict[Any, Any] = {}
        # The rolls on random tables that braces have led to.
        self.picks: dict[Any, Any] = {}
        # The stages that have compared two tallies without bound.
        self.races: set[object] = set()
        # The cap of each tally. Without an entry, only its mean is found.
        self.caps: dict[Tally, int] = {}
        self.listed_in_full: set[Tally] = set()
        self.finds_variances = False
        # The usage of each remembered call that has been proven to stay within the limits.
        self._with_room: set[Usage] = set()
        # What the states that are left out of this pass would need. With any, the pass is void.
        self.demands: set[Demand] = set()
        # The exceptions that drop one state.
        self.drops = (*engine.refusals, Undecided)

    def for_variant(self, engine: Engine) -> "Calculation":
        """One with the same budget, which remembers only the throws of dice."""
        fresh = Calculation(engine, self.budget, self.in_decimals)
        fresh.throws, fresh.cut_off_in = self.throws, self.cut_off_in
        return fresh

    def refuse(self, reason: object) -> None:
        self.refusal = with_reason(self.refusal, str(reason))

    def drop(self, cause: Exception) -> None:
        """Drops a state that is refused or undecided. A limit of the engine ends the question."""
        if isinstance(cause, Undecided):
            self.demand(cause.demand)
        elif isinstance(cause, self.engine.limits):
            raise Overgrown(str(cause)) from None
        else:
            self.refuse(cause)

    def demand(self, demand: Demand) -> None:
        if not demand.is_finite:
            if demand.further is None:
                raise _unbounded(demand.tally, _ONLY_ITS_MEAN) from None
            if demand.further > limits.ODDS_STATES:
                raise _unbounded(demand.tally, _TOO_FAR) from None
        self.demands.add(demand)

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
        """Runs the work, and again with higher caps while any state is undecided.

        A tally's bound may be rolled, so only a pass can find the caps that are needed.
        """
        passes = Counter[Tally]()
        while True:
            self.refusal, self.sites = "", Sites()
            try:
                with self.charging:
                    found = work()
            except Undecided as undecided:
                self.demand(undecided.demand)
            finally:
                if demands := self.demands:
                    self.demands = set()
                    self.forget_tallies()
            if not demands:
                return found
            finite = {demand.tally for demand in demands if demand.is_finite}
            passes.update({demand.tally for demand in demands} - (finite - self.listed_in_full))
            if hopeless := [tally for tally in passes if passes[tally] == _MOST_PASSES]:
                raise _unbounded(min(hopeless, key=lambda tally: tally.variable), _ONLY_ITS_MEAN)
            self.listed_in_full |= finite
            caps = dict(self.caps)
            for tally, is_finite, further in demands:
                if further and not is_finite:
                    cap = caps.get(tally, 0)
                    self.caps[tally] = max(self.caps.get(tally, 0), cap + max(further, cap // 2))

    def require_room(
        self, calls: Sequence[Usage], play: Callable[[Random], object], distribution: Distribution
    ) -> None:
        """Raises TooLarge if a limit of the engine may spoil one of these calls."""
        for usage in calls:
            if self.in_decimals:
                self.cut_off_in = min(self.cut_off_in, rarity_of_a_limit(usage))
            elif usage not in self._with_room:
                require_room(usage)
                self._with_room.update([usage] if isinstance(usage, Sites) else [])
        if self.may_outgrow or (calls and self.engine.lowering.work.weighs_lists):
            pace = self._tried_out(play, may_not_end=bool(distribution.endless))
            for usage in calls:
                require_room_at_pace(usage, pace, self.cut_off_in)

    def _tried_out(self, play: Callable[[Random], object], may_not_end: bool) -> float:
        """The mean work of a round in a few seeded plays, which compute unread values too."""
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

    def forget_tallies(self) -> None:
        """Drop the results that depend on the caps."""
        self.calls.clear()
        self.builders = {loop: b for loop, b in self.builders.items() if not b.depends_on_caps}

    def find_variances(self) -> None:
        """Has each tail carry its variance from now on, which costs a loop one more pass."""
        if not self.finds_variances:
            self.finds_variances = True
            self.forget_tallies()

    def list_nothing(self) -> None:
        """Resets every cap to 0, since the next question may need only means."""
        self.caps.clear()
        self.listed_in_full.clear()


def _unbounded(tally: Tally, complaint: str) -> Unbounded:
    name = written_name(tally.variable)
    error = Unbounded(name, f"`{name}` has no bound, {complaint}", has_a_mean=True)
    error.places = [Label(tally.at, "this loop adds to it")]
    return error
