"""The step budget of an odds calculation, and the errors for passing a limit."""

from collections.abc import Callable, Sequence
from typing import Never

from rules_dsl.basics import limits
from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import Diagnostic, DiagnosticCode, Label
from rules_dsl.basics.source import Span

# Is told how much has been done, as in "1,200,000 steps".
Progress = Callable[[str], None]

_BITS_PER_STEP = 1024
_REPORT_EVERY, _REPORT_EVERY_IN_BULK = 100_000, 20_000_000
_STEPS_PER_ARRAY = 2000  # that an operation on an array costs, however short that is


class TooLarge(Exception):
    """The calculation would pass a limit. The message names it."""

    places: Sequence[Label] = ()  # the steps at fault, once they are known
    is_in_a_loop = is_of_one_draw = has_a_mean = is_final = False
    code: DiagnosticCode = "limit"
    may_be_of_a_tally = True

    def __init__(self, message: str) -> None:
        super().__init__(message)
        supply = by_command(" supply some rolls,")
        self.way_out = by_command(" `rules odds --sample 10000` gives an estimate.")
        self.hint = (
            f"Roll fewer or smaller dice,{supply} or ask for less at once. "
            "Of a pool, ask for a sum, a count or the highest dice rather than every face."
        )

    def diagnostic(self, asked_at: Span | None = None) -> Diagnostic:
        """The error at the line that asks, if there is one, and otherwise at the step at fault."""
        main, *also = [Label(asked_at), *self.places] if asked_at else self.places
        hint = self.hint + self.way_out
        return Diagnostic(self.code, main.span, str(self), hint, main.text, tuple(also))


class Overgrown(TooLarge):
    """A value, or the work of a call, has passed a limit of the engine."""

    def __init__(self, refusal: str) -> None:
        super().__init__(refusal[:1].lower() + refusal[1:].rstrip("."))
        self.hint, self.way_out = "Hold the value in a range, with `min(…)` or `clamp(…)`.", ""


class Imprecise(TooLarge):
    """The error that can be proven for decimals leaves the answer open."""

    def __init__(self) -> None:
        super().__init__(
            "this is too large for fractions, and decimals are not precise enough for it"
        )
        self.hint = "Compare with a range, as in `in 49%..51%`, or ask about a smaller game."


class Unbounded(TooLarge):
    """A tracked value takes more values than the question can follow."""

    def __init__(self, name: str, complaint: str, has_a_mean: bool = False) -> None:
        super().__init__(complaint)
        self.name, self.has_a_mean = name, has_a_mean
        self.hint = (
            "If the game may stop it at some lowest and highest value, give it those: "
            f"`track {name}: low..high = …`."
        )


class Budget:
    """One that `may_give_way` ends as soon as fractions look hopeless, for decimals to follow."""

    def __init__(
        self,
        progress: Progress | None = None,
        most_steps: int | None = None,
        may_give_way: bool = False,
    ) -> None:
        self.may_give_way = may_give_way
        self.most_steps = most_steps or limits.ODDS_STEPS
        self.renew(progress)

    def renew(self, progress: Progress | None = None) -> None:
        """Starts afresh, for the next of several questions that share their results."""
        self.progress, self.spent, self._reported = progress, 0, 0
        self.spent_in_bulk = self._reported_in_bulk = 0
        self.has_given_way = False

    def give_way(self, is_in_a_loop: bool = False) -> Never:
        self.has_given_way = True
        excess = TooLarge(f"these odds seem to take more than {self.most_steps:,} steps")
        excess.is_in_a_loop = is_in_a_loop
        raise excess

    def foresee(self, steps: float) -> None:
        """Is told what a rule of thumb expects the rest to cost."""
        if self.may_give_way and self.spent + steps > self.most_steps:
            self.give_way()

    def afford(self, steps: int, scale: int = 1) -> int:
        """The cost of steps on weights as large as `scale`. Raises TooLarge if that is too much."""
        cost = steps * (1 + scale.bit_length() // _BITS_PER_STEP)
        if self.spent + cost > self.most_steps:
            raise TooLarge(f"these odds take more than {self.most_steps:,} steps")
        return cost

    def spend(self, steps: int, scale: int = 1) -> None:
        self.spent += self.afford(steps, scale)
        if self.progress and self.spent - self._reported >= _REPORT_EVERY:
            self._reported = self.spent
            self.progress(f"{self.spent + self.spent_in_bulk:,} steps")

    def spend_in_bulk(self, items: int, arrays: int = 1) -> None:
        """Pays for operations on whole arrays, in which a step is one item."""
        self.spent_in_bulk += arrays * (items + _STEPS_PER_ARRAY)
        if self.spent_in_bulk > limits.DECIMAL_STEPS:
            raise TooLarge(f"decimals take more than {limits.DECIMAL_STEPS:,} steps")
        if self.progress and self.spent_in_bulk - self._reported_in_bulk >= _REPORT_EVERY_IN_BULK:
            self._reported_in_bulk = self.spent_in_bulk
            self.progress(f"{self.spent + self.spent_in_bulk:,} steps")

    def hold(self, states: int) -> None:
        if states > limits.ODDS_STATES:
            raise TooLarge(f"these odds have more than {limits.ODDS_STATES:,} states at once")
