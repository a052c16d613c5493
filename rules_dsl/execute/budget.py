"""Keeps an odds calculation within its limits, and tells of its progress."""

from collections.abc import Callable

from rules_dsl import limits

# Is told how many steps have been taken, of ODDS_STEPS at most.
Progress = Callable[[int], None]

_BITS_PER_STEP = 1024
_REPORT_EVERY = 100_000


class TooLarge(Exception):
    """The calculation would pass a limit. The message names it."""

    hint = (
        "Roll fewer or smaller dice, supply some rolls, or ask for less at once. "
        "Of a pool, ask for a sum, a count or the highest dice rather than every face."
    )


class Budget:
    def __init__(self, progress: Progress | None = None, most_steps: int | None = None) -> None:
        self.most_steps = most_steps or limits.ODDS_STEPS
        self.progress, self.spent, self._reported = progress, 0, 0

    def afford(self, steps: int, scale: int = 1) -> int:
        """The cost of steps on weights as large as `scale`. Refuses it before any is taken."""
        cost = steps * (1 + scale.bit_length() // _BITS_PER_STEP)
        if self.spent + cost > self.most_steps:
            raise TooLarge(f"these odds take more than {self.most_steps:,} steps")
        return cost

    def spend(self, steps: int, scale: int = 1) -> None:
        self.spent += self.afford(steps, scale)
        if self.progress and self.spent - self._reported >= _REPORT_EVERY:
            self._reported = self.spent
            self.progress(self.spent)

    def hold(self, states: int) -> None:
        if states > limits.ODDS_STATES:
            raise TooLarge(f"these odds have more than {limits.ODDS_STATES:,} states at once")
