"""Which totals a named roll can come to, where that is plain from the rule."""

from collections.abc import Mapping
from typing import Any

from rules_dsl.model.expressions import known
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.steps import Invoke, Roll, all_steps
from rules_dsl.runtime import MOST_EXPLOSIONS, Code, Dice, Number, Range, written


def impossible_total(
    declared: Mapping[str, object], die: int | None, rule: Rule, name: str, total: Any
) -> str:
    """Why real dice could not have given this total for the roll, or nothing if they could."""
    spans = _spans(declared, die, rule, name) if isinstance(total, Number) else []
    if not spans or any(span is None or total in span for span in spans):
        return ""
    said = dict.fromkeys(span.text for span in spans if span)
    return f"`{name}` is supplied as {written(total)}, but {', and '.join(said)}"


def _spans(
    declared: Mapping[str, object], die: int | None, rule: Rule, name: str
) -> list[Range[Number] | None]:
    """One for each step that makes this roll. It is None if the dice vary."""
    spans: list[Range[Number] | None] = []
    own, _, inner = name.partition(".")
    for step in all_steps(rule.steps):
        if isinstance(step, Roll) and step.name == name:
            dice = known(step.dice)
            spans.append(span_of(dice.value, die) if dice and not step.is_pool else None)
        elif isinstance(step, Invoke) and step.name == own:
            callee = declared.get(step.call.name)
            is_roll = isinstance(callee, Rule) and (inner or "total") in callee.rolls
            if isinstance(callee, Rule) and is_roll:
                spans += _spans(declared, die, callee, inner or "total")
            else:
                spans.append(None)
    return spans


def span_of(dice: Dice | Code, die: int | None) -> Range[Number]:
    """The lowest and the highest total, with the words for that."""
    low: Number
    high: Number
    if isinstance(dice, Code):
        low, high = dice.dice + dice.pips, dice.dice * (die or 1) + dice.pips
        if dice.dice < 1:
            low = high = max(dice.pips, 0)
    else:
        low = high = dice.modifier
        for term in dice.terms:
            least, most = (-1, 1) if term.mark == "F" else (1, term.sides)
            faces = term.number * (MOST_EXPLOSIONS + 1) if term.explodes else term.number
            kept = abs(term.keep) or faces
            ends = least * min(kept, term.number) * term.times, most * min(kept, faces) * term.times
            low, high = low + min(ends), high + max(ends)
    return Range(low, high, f"{dice} gives {written(low)} to {written(high)}")
