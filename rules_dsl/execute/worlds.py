"""What odds code runs on: every state that the dice can lead to, each with a whole weight."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from math import gcd, lcm
from typing import Any

from rules_dsl.execute.budget import Budget
from rules_dsl.execute.pools import Statistic, pool_spread, read
from rules_dsl.execute.totals import Spread, added, kept_total, plain_total
from rules_dsl.runtime import MOST_DICE, Dice, DiceTerm, Refused, checked_dice, pool_term

State = tuple[Any, ...]
_ANYTHING = Spread({None: 1}, 1)


class Calculation:
    """Holds what the steps of one calculation share: its budget, and results worth keeping."""

    def __init__(self, refusals: tuple[type[ValueError], ...], budget: Budget) -> None:
        self.refusals, self.budget = refusals, budget
        self.refusal = ""
        self._known: dict[Any, Spread] = {}
        self._refusal_of: dict[Any, str] = {}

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
        if die is None:
            terms, modifier = checked_dice(dice).terms, dice.modifier
        elif dice.dice > MOST_DICE:
            raise Refused(f"A roll has at most {MOST_DICE:,} dice.")
        elif dice.dice < 1:
            terms, modifier = (), max(dice.pips, 0)
        else:
            terms, modifier = (DiceTerm(dice.dice, die),), dice.pips
        if not is_read:
            return _ANYTHING
        if (key := ("total", terms, modifier)) not in self._known:
            spreads = [self._term(term) for term in terms] or [Spread({0: 1}, 1)]
            weights, denominator = reduce(lambda a, b: added(a, b, self.budget), spreads)
            if modifier:
                weights = {value + modifier: weight for value, weight in weights.items()}
            self._known[key] = Spread(weights, denominator)
        return self._known[key]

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
        if key not in self._known:
            earlier, self.refusal = self.refusal, ""
            try:
                worlds = rule(self, rolled, *arguments)
                self._refusal_of[key] = self.refusal
            finally:
                self.refusal = earlier
            shared = gcd(worlds.denominator, *worlds.weights.values())
            weights = {state: weight // shared for state, weight in worlds.weights.items()}
            self._known[key] = Spread(weights, worlds.denominator // shared)
        self.refuse(self._refusal_of[key])
        return self._known[key]


class Worlds:
    """A state's chance is its weight over `denominator`. A refused state simply drops out."""

    __slots__ = ("calculation", "denominator", "weights")

    def __init__(
        self, calculation: Calculation, weights: dict[State, int], denominator: int
    ) -> None:
        self.calculation, self.weights, self.denominator = calculation, weights, denominator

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
        shared = lcm(*{spread.denominator for _, _, spread in drawing})
        denominator = self.denominator * shared
        budget.afford(sum(len(spread.weights) for _, _, spread in drawing), denominator)
        after: dict[State, int] = {}
        for state, weight, spread in drawing:
            budget.spend(len(spread.weights), denominator)
            weight *= shared // spread.denominator
            for drawn, ways in spread.weights.items():
                try:
                    key = step(*state, drawn)
                except calculation.refusals as refusal:
                    calculation.refuse(refusal)
                else:
                    after[key] = after.get(key, 0) + weight * ways
            budget.hold(len(after))
        return Worlds(calculation, after, denominator)

    def _each(self, function: Callable[..., Any]) -> list[tuple[State, int, Any]]:
        self.calculation.budget.spend(len(self.weights))
        found = []
        for state, weight in self.weights.items():
            try:
                found.append((state, weight, function(*state)))
            except self.calculation.refusals as refusal:
                self.calculation.refuse(refusal)
        return found
