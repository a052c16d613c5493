"""What the steps of one odds calculation share: its budget, its first refusal, and its results."""

from typing import Any

from rules_dsl.chances.budget import Budget
from rules_dsl.chances.throws import Throws
from rules_dsl.chances.totals import Spread


class Calculation:
    def __init__(self, budget: Budget) -> None:
        self.throws = Throws(budget)
        self.refusal = ""
        # What each called rule has given for each set of inputs, with its refusal.
        self.calls: dict[Any, tuple[Spread, str]] = {}

    @property
    def budget(self) -> Budget:
        return self.throws.budget

    @budget.setter
    def budget(self, budget: Budget) -> None:
        self.throws.budget = budget

    def refuse(self, reason: object) -> None:
        self.refusal = self.refusal or str(reason)
