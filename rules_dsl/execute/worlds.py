"""What odds code runs on: every state that the dice can lead to, each with a whole weight."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import accumulate
from math import gcd, lcm
from typing import Any

from rules_dsl.execute.budget import Budget
from rules_dsl.execute.pools import Statistic, count_spread, pool_spread, read
from rules_dsl.execute.totals import Spread, added, kept_total, plain_total
from rules_dsl.runtime import MOST_DICE, Dice, DiceTerm, Number, Refused, checked_dice, pool_term

State = tuple[Any, ...]
_ANYTHING = Spread({None: 1}, 1)


class Calculation:
    """Holds what the steps of one calculation share: its budget, and results worth keeping."""

    def __init__(self, refusals: tuple[type[ValueError], ...], budget: Budget) -> None:
        self.refusals, self.budget = refusals, budget
        self.refusal = ""
        self._known: dict[Any, Spread] = {}
        self._calls: dict[Any, tuple[Spread, str]] = {}
        self._running_sums: dict[int, tuple[list[Any], list[int], Spread]] = {}

    def refuse(self, reason: object) -> None:
        self.refusal = self.refusal or str(reason)

    def start(self) -> "Worlds":
        return Worlds(self, {(): 1}, 1)

    def join(self, arms: Sequence["Worlds"]) -> "Worlds":
        reached = [arm for arm in arms if arm.weights] or arms[:1]
        if len(reached) == 1:
            return reached[0]
        denominator = lcm(*(arm.denominator for arm in reached))
        weights: dict[State, int] = {}
        for arm in reached:
            scale = denominator // arm.denominator
            for state, weight in arm.weights.items():
                weights[state] = weights.get(state, 0) + weight * scale
        self.budget.hold(len(weights))
        return Worlds(self, weights, denominator)

    def certain(self, value: Any, *checked: Any) -> Spread:
        """Further arguments are only evaluated, since they can refuse."""
        return Spread({value: 1}, 1)

    def total(self, dice: Any, die: int | None, is_read: bool = True) -> Spread:
        """The total of dice or, with the sides of the ruleset's die, of a code."""
        if not is_read:
            self._terms(dice, die)
            return _ANYTHING
        if (known := self._known.get(key := ("total", dice, die))) is None:
            terms, modifier = self._terms(dice, die)
            spreads = [self._term(term) for term in terms] or [Spread({0: 1}, 1)]
            weights, denominator = reduce(lambda a, b: added(a, b, self.budget), spreads)
            if modifier:
                weights = {value + modifier: weight for value, weight in weights.items()}
            known = self._known[key] = Spread(weights, denominator)
        return known

    @staticmethod
    def _terms(dice: Any, die: int | None) -> tuple[tuple[DiceTerm, ...], Number]:
        """What to throw and what to add. It refuses what the engine would."""
        if die is None:
            return checked_dice(dice).terms, dice.modifier
        if dice.dice > MOST_DICE:
            raise Refused(f"A roll has at most {MOST_DICE:,} dice.")
        return (
            ((DiceTerm(dice.dice, die),), dice.pips) if dice.dice > 0 else ((), max(dice.pips, 0))
        )

    def compared(self, spread: Spread, operator: str, bound: Any) -> Spread:
        """Whether a total is `<`, `<=`, `>` or `>=` the bound."""
        if id(spread) not in self._running_sums:
            totals = sorted(spread.weights)
            sums = [0, *accumulate(map(spread.weights.__getitem__, totals))]
            # The spread is kept too, so that no other can come to have its id.
            self._running_sums[id(spread)] = totals, sums, spread
        totals, sums, _ = self._running_sums[id(spread)]
        low = sums[(bisect_left if operator in ("<", ">=") else bisect_right)(totals, bound)]
        high, wants_low = sums[-1] - low, operator[0] == "<"
        if low and high:
            return Spread({wants_low: low, not wants_low: high}, spread.denominator)
        return Spread({wants_low == bool(low): 1}, 1)

    def _term(self, term: DiceTerm) -> Spread:
        if (
            not term.keep
            or not term.number
            or (abs(term.keep) >= term.number and not term.explodes)
        ):
            spread = plain_total(term, self.budget)
        elif not term.explodes:
            spread = kept_total(term, self.budget)
        else:
            kept = ("best" if term.keep > 0 else "worst"), abs(term.keep)
            weights, denominator = pool_spread(term, [kept], self.budget)
            spread = Spread({total: weight for (total,), weight in weights.items()}, denominator)
        if term.times == 1:
            return spread
        weights = {value * term.times: weight for value, weight in spread.weights.items()}
        return Spread(weights, spread.denominator) if term.times else Spread({0: 1}, 1)

    def pool(self, dice: Dice, statistics: tuple[Statistic, ...]) -> Spread:
        term = pool_term(dice)
        if (key := ("pool", term, statistics)) not in self._known:
            match statistics:
                case [("sum", _)]:
                    self._known[key] = self._alone(term)
                case [("best" | "worst" as end, keep)] if term.number and (
                    keep is None or keep > 0
                ):
                    self._known[key] = self._alone(
                        term._replace(keep=(keep or 1) * (-1) ** (end == "worst"))
                    )
                case [("count", test)] if not term.explodes:
                    self._known[key] = count_spread(term, test, self.budget)
                case _:
                    self._known[key] = pool_spread(term, statistics, self.budget)
        return self._known[key]

    def _alone(self, term: DiceTerm) -> Spread:
        weights, denominator = self._term(term)
        return Spread({(total,): weight for total, weight in weights.items()}, denominator)

    def read(self, faces: tuple[int, ...], statistics: tuple[Statistic, ...]) -> Spread:
        return self.certain(read(faces, statistics))

    def called(
        self, rule: Callable[..., "Worlds"], rolled: Mapping[str, Any] | None, arguments: State
    ) -> Spread:
        key = rule, arguments, repr(rolled) if rolled else ""
        if (known := self._calls.get(key)) is None:
            earlier, self.refusal = self.refusal, ""
            try:
                worlds = rule(self, rolled, *arguments)
                known = self._calls[key] = worlds.reduced(), self.refusal
            finally:
                self.refusal = earlier
        spread, refusal = known
        self.refuse(refusal)
        return spread


class Worlds:
    """A state's chance is its weight over `denominator`. A refused state simply drops out."""

    __slots__ = ("calculation", "denominator", "weights")

    def __init__(
        self, calculation: Calculation, weights: dict[State, int], denominator: int
    ) -> None:
        self.calculation, self.weights, self.denominator = calculation, weights, denominator

    def reduced(self) -> Spread:
        weights, shared = self.weights, gcd(self.denominator, *self.weights.values())
        if shared > 1:
            weights = {state: weight // shared for state, weight in weights.items()}
        return Spread(weights, self.denominator // shared)

    def then(self, step: Callable[..., State]) -> "Worlds":
        calculation = self.calculation
        calculation.budget.spend(len(self.weights))
        after: dict[State, int] = {}
        for state, weight in self.weights.items():
            try:
                key = step(*state)
            except calculation.refusals as refusal:
                calculation.refuse(refusal)
            else:
                after[key] = after.get(key, 0) + weight
        return Worlds(calculation, after, self.denominator)

    def split(self, arm_of: Callable[..., int], arms: int) -> list["Worlds"]:
        parts = [Worlds(self.calculation, {}, self.denominator) for _ in range(arms)]
        for state, weight, arm in self._each(arm_of):
            parts[arm].weights[state] = weight
        return parts

    def draw(self, spread_of: Callable[..., Spread], step: Callable[..., State]) -> "Worlds":
        """Let each state draw from its spread. `step` takes the state, then what was drawn."""
        calculation, budget = self.calculation, self.calculation.budget
        drawing = self._each(spread_of)
        shared, steps = 1, 0
        for _, _, (spread, outcomes) in drawing:
            shared, steps = lcm(shared, outcomes), steps + len(spread)
        denominator = self.denominator * shared
        budget.afford(steps, denominator)
        after: dict[State, int] = {}
        for state, weight, (spread, outcomes) in drawing:
            budget.spend(len(spread), denominator)
            weight *= shared // outcomes
            for drawn, ways in spread.items():
                try:
                    key = step(*state, drawn)
                except calculation.refusals as refusal:
                    calculation.refuse(refusal)
                else:
                    after[key] = after.get(key, 0) + weight * ways
            budget.hold(len(after))
        return Worlds(calculation, after, denominator)

    def become(self, spread_of: Callable[[], Spread]) -> "Worlds":
        """A `draw` by states that hold nothing, after which they hold just what was drawn."""
        for _, weight, (spread, outcomes) in self._each(spread_of):
            if weight > 1:
                spread = {state: weight * ways for state, ways in spread.items()}
            return Worlds(self.calculation, spread, self.denominator * outcomes)
        return Worlds(self.calculation, {}, self.denominator)

    def _each(self, function: Callable[..., Any]) -> list[tuple[State, int, Any]]:
        self.calculation.budget.spend(len(self.weights))
        found = []
        for state, weight in self.weights.items():
            try:
                found.append((state, weight, function(*state)))
            except self.calculation.refusals as refusal:
                self.calculation.refuse(refusal)
        return found
