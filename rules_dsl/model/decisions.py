"""What an aim may be, and which side each decision is on."""

from collections.abc import Collection
from typing import Literal

from rules_dsl.basics.diagnostics import did_you_mean, listing
from rules_dsl.model.expressions import Expr, locals_in
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.steps import Aim
from rules_dsl.model.types import FLAG, Maybe, Named, Type, describe, is_numeric, strip_optional

Side = Literal["for", "against", "usual"]


def paths_to(rule: Rule) -> list[str]:
    """Each decision, and each step whose call has some."""
    parts = [name.split(".") for name in rule.rolls if name in rule.decisions]
    return list({".".join(own[:n]): None for own in parts for n in range(1, len(own) + 1)})


def without_decisions(name: str) -> tuple[str, str]:
    """The message and the hint for an aim where nothing is decided."""
    message = f"`{name}` has no decision, so there is no best play"
    return message, "Remove the aim, or add a `choose` step to the rule."


def no_decision_named(rule: Rule, name: str, known: Collection[str]) -> tuple[str, str]:
    """The message and the hint for a name that should be that of a decision."""
    own = [f"`{each}`" for each in rule.supplied_by("chosen")]
    hint = f"It decides {listing(own, most=12) or 'nothing'}."
    hint = f"`{name}` is a roll. {hint}" if name in rule.rolls else did_you_mean(name, known, hint)
    return f"`{rule.head.name}` has no decision named `{name}`", hint


def stays_as_usual(name: str) -> tuple[str, str]:
    """The message and the hint for a strategy of a decision that does not play."""
    hint = "Show a decision that works for the aim or against it."
    return f"`{name}` stays as usual, so it has no best option", hint


def on_both_sides(name: str) -> tuple[str, str]:
    """The message and the hint for a name after both `against` and `usual`."""
    return f"`{name}` cannot both work against the aim and stay as usual", "Remove one."


def aim_in_words(end: str, type: Type) -> str:
    """What comes before the goal."""
    return f"{'highest' if end == 'most' else 'lowest'} {'chance of' if type is FLAG else 'mean'}"


def side_of(aim: Aim, decision: str) -> Side:
    """The longest name that stands for it settles that."""
    while decision and decision not in (*aim.against, *aim.usual):
        decision = decision.rpartition(".")[0]
    return "for" if not decision else "against" if decision in aim.against else "usual"


def unfit_for_an_aim(goal: Expr, written: str) -> tuple[str, str] | None:
    """Why nobody can play for the most of it, and what to do."""
    type = strip_optional(goal.type)
    message = f"an aim is a number or a flag, but `{written}` is {describe(goal.type)}"
    if type is not FLAG and not is_numeric(type):
        test = f"{written} {'>=' if isinstance(type, Named) and type.ordered else 'is'} …"
        return message, f"Aim at a flag such as `{test}`, or at a number that the rule gives."
    if isinstance(goal.type, Maybe):
        default = "no" if type is FLAG else "0"
        return message, f"Say what none is worth, as in `{written} or else {default}`."
    if not locals_in(goal):
        return f"no decision can change `{written}`", "Aim at one of the rule's outputs."
    return None
