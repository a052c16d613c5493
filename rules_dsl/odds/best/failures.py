"""The errors for a question of best play that has no answer."""

from rules_dsl.basics.diagnostics import Label
from rules_dsl.basics.source import Span
from rules_dsl.lower.statements import Choose
from rules_dsl.probability.budget import TooLarge


class NoBestPlay(TooLarge):
    """It is reported as a limit is. Neither decimals nor an estimate get round it."""

    is_final = True

    def __init__(self, message: str, hint: str, *places: Label, is_a_limit: bool = False) -> None:
        super().__init__(message)
        self.hint, self.way_out, self.places = hint, "", places
        self.code = "limit" if is_a_limit else "best-play"


def no_best_play(choose: Choose, is_opposed: bool, is_endless: bool, reason: str) -> NoBestPlay:
    trouble = "go on for ever" if is_endless else "be refused"
    message = f"however `{choose.label}` is decided, the call may {trouble}"
    hint = "Give it an option that is sure to end" if is_endless else "Give it a safe option"
    if is_opposed:
        message = f"after the decision `{choose.label}`, the call may {trouble}"
        hint = "With `against`, every way must end unrefused. "
        hint += "Limit the rounds" if is_endless else "Forbid the option before anything is rolled"
    hint += (
        ", as with `repeat 100 times`."
        if is_opposed and is_endless
        else ", or give that outcome a value."
    )
    said = f"{message}: {reason.rstrip('.')}" if reason else message
    return NoBestPlay(said, hint, Label(choose.at, "decided here"))


def no_bound(loop: Span) -> NoBestPlay:
    message = "this aim can be improved without bound, so no play is the best"
    hint = "Limit the rounds, as with `repeat 100 times`, or hold the value in a range."
    return NoBestPlay(message, hint, Label(loop, "staying in this loop can always gain more"))


def too_large(excess: TooLarge) -> NoBestPlay:
    if isinstance(excess, NoBestPlay):
        return excess
    return NoBestPlay(str(excess), excess.hint, *excess.places, is_a_limit=True)
