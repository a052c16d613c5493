"""The errors for a question of best play that has no answer."""

from collections.abc import Mapping

from rules_dsl.basics.diagnostics import Label
from rules_dsl.basics.source import Span
from rules_dsl.lower.statements import Choose
from rules_dsl.odds.best.inlining import own_name
from rules_dsl.odds.program import UNASKED
from rules_dsl.probability.budget import Imprecise, TooLarge, Unbounded


class NoBestPlay(TooLarge):
    """It is reported as a limit is. Neither decimals nor an estimate get round it."""

    is_final = True

    def __init__(self, message: str, hint: str, *places: Label, is_a_limit: bool = False) -> None:
        super().__init__(message)
        self.hint, self.way_out, self.places = hint, "", places
        self.code = "limit" if is_a_limit else "best-play"


# By whether the game is opposed, and whether it is endless rather than refused.
_HINTS = {
    (False, False): "Add an option that is never refused, or let the rule give a value for that "
    "outcome, as in `give won = no`.",
    (False, True): "Add an option that is sure to end, or limit the rounds, as with "
    "`repeat 100 times`.",
    (True, False): "With `against`, no roll may lead to a refusal. Put the `require` "
    "above the roll, or let the rule give a value for that outcome.",
    (True, True): "With `against`, every way must end. Limit the rounds, as with "
    "`repeat 100 times`.",
}


def no_best_play(choose: Choose, is_opposed: bool, is_endless: bool, reason: str) -> NoBestPlay:
    name, trouble = f"`{choose.label}`", "go on for ever" if is_endless else "be refused"
    when = f"after the decision {name}" if is_opposed else f"however {name} is decided"
    message = f"{when}, the call may {trouble}" + (f": {reason.rstrip('.')}" if reason else "")
    return NoBestPlay(message, _HINTS[is_opposed, is_endless], Label(choose.at, "decided here"))


def no_bound(loop: Span) -> NoBestPlay:
    message = "this aim can be improved without bound, so no play is the best"
    hint = "Limit the rounds, as with `repeat 100 times`, or hold the value in a range."
    return NoBestPlay(message, hint, Label(loop, "staying in this loop can always gain more"))


def too_large(excess: TooLarge, unasked: Mapping[str, Span]) -> NoBestPlay:
    if isinstance(excess, NoBestPlay):
        return excess
    if isinstance(excess, Imprecise):
        excess.hint = "Limit the rounds, as with `repeat 100 times`, or ask about a smaller game."
    grows = excess.name if isinstance(excess, Unbounded) else None
    causes = [Label(at, UNASKED) for name, at in unasked.items() if own_name(name) == grows]
    return NoBestPlay(str(excess), excess.hint, *excess.places, *causes[:1], is_a_limit=True)
