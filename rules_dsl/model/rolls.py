"""Which totals a named roll can come to, where that is plain, and which rows they pick."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Any

from rules_dsl.model.expressions import known
from rules_dsl.model.ruleset import Key, RandomTable, Rule
from rules_dsl.model.steps import Draw, Invoke, PickItem, Roll, all_steps
from rules_dsl.model.types import is_numeric
from rules_dsl.probability.totals import Distribution
from rules_dsl.runtime import MOST_EXPLOSIONS, Code, Dice, DiceTerm, Number, Range, written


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
    """The range of totals for each step that makes this roll, or None where the dice vary."""
    spans: list[Range[Number] | None] = []
    own, _, inner = name.partition(".")
    for step in all_steps(rule.steps):
        if isinstance(step, Roll) and step.label == name:
            dice = known(step.dice)
            is_total = dice and not step.is_pool and is_numeric(rule.rolls[name])
            spans.append(span_of(dice.value, die) if dice and is_total else None)
        elif isinstance(step, PickItem | Draw) and step.label == name:
            spans.append(None)
        elif isinstance(step, Invoke) and step.label == own:
            callee = declared.get(step.call.name)
            is_roll = isinstance(callee, Rule) and (inner or "total") in callee.rolls
            if isinstance(callee, Rule) and is_roll and (inner or not step.times):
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
            least, most = _ends_of_a_die(term)
            throws = MOST_EXPLOSIONS + 1 if term.explodes else 1
            most, faces = (
                (most * throws, term.number) if term.compounds else (most, term.number * throws)
            )
            fewest, kept = (
                max(min(abs(term.keep) or n, n) - abs(term.drop), 0) for n in (term.number, faces)
            )
            ends = least * fewest * term.times, most * kept * term.times
            low, high = low + min(ends), high + max(ends)
    return Range(low, high, f"{dice} gives {written(low)} to {written(high)}")


def _ends_of_a_die(term: DiceTerm) -> tuple[Any, Any]:
    if term.each:
        span = span_of(term.each, None)
        return span.low, span.high
    return (min(term.shows), max(term.shows)) if term.shows else (term.faces[0], term.faces[-1])


def row_of(table: RandomTable, total: int) -> int:
    """The number of the row that this total picks."""
    return table.rows.lookup.row_for([total])


def row_chances(table: RandomTable, spread: Distribution) -> list[Fraction]:
    """The chance of each row, given the distribution of the total."""
    totals = sorted(spread.weights)
    sums = [0, *accumulate(map(spread.weights.__getitem__, totals))]

    def weight(key: Key) -> int:
        places: set[int] = set()
        for part in (Range(None, None),) if key.matches_any else key.ranges:
            start = 0 if part.low is None else bisect_left(totals, part.low)
            stop = len(totals) if part.high is None else bisect_right(totals, part.high)
            if len(key.ranges) < 2:
                return sums[stop] - sums[start]
            places.update(range(start, stop))
        return sum(sums[place + 1] - sums[place] for place in places)

    rows = table.rows.lookup.all_rows()
    return [Fraction(weight(row.keys[0]), spread.denominator) for row in rows]
