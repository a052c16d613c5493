"""The odds of one output as an input varies, as the lines of a graph."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.execute.odds.outputs import Odds, output_odds, outputs_of
from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.model.types import FLAG, Type, is_numeric, present
from rules_dsl.model.writing import write, write_rounded
from rules_dsl.page.asking import Inputs, gathered, percent, rule_named
from rules_dsl.page.shapes import Declined, Json, Tell, in_steps, label_of

MOST_POINTS, MOST_LINES = 200, 8
_WHOLES = re.compile(r"([-+]?\d{1,9}) *(?:\.\.|to|–|-) *([-+]?\d{1,9})")


class Axis(NamedTuple):
    """An input with the values that it runs over. Any of them may be a range of wholes."""

    name: str
    values: Sequence[str]


def sweep(
    ruleset: Ruleset,
    name: str,
    inputs: Inputs,
    axes: Sequence[Axis],
    outputs: Sequence[str],
    tell: Tell,
) -> Json:
    """Draws one of `outputs` along the first axis, with a line for each value of a second.

    A number gives its mean, and anything else the chance of each value. A case that may be refused
    has no point, as it has no figure in a chart.
    """
    rule, engine = rule_named(ruleset, name), Engine(needed_for(ruleset, name))
    over, *others = (Axis(axis.name, _spelled_out(axis.values)) for axis in axes)
    series = [{each.name: value} for each in others for value in each.values] or [{}]
    middle = {**inputs, **series[0], over.name: over.values[len(over.values) // 2]}
    output = _most_telling(
        engine, rule, gathered(rule, middle), outputs, needs_one_line=bool(others)
    )
    expr, total = outputs_of(rule)[output], len(series[:MOST_LINES]) * len(over.values)

    lines, refusals, done = [], [], 0
    for fixed in series[:MOST_LINES]:
        cases = []
        for value in over.values:
            done += 1
            progress = in_steps(tell, f"point {done} of {total}")
            given = gathered(rule, {**inputs, **fixed, over.name: value})
            cases.append(output_odds(engine, rule, expr, given, {}, progress))
            if cases[-1].refused:
                refusals.append(f"Refused at {value}: {cases[-1].refusal}")
        for label, points in _lines(cases, expr.type):
            lines.append({"label": next(iter(fixed.values()), label), "points": points})
    if len(refusals) == done:
        raise Declined(refusals[0])

    notes, is_mean = refusals[:1], is_numeric(present(expr.type))
    if (count := max(len(lines), len(series))) > MOST_LINES:
        notes.append(f"Only the first {MOST_LINES} of {count} lines are drawn.")
    figure = "average" if is_mean else "chance"
    by = " and ".join(label_of(axis.name, ruleset) for axis in axes)
    return {
        "title": f"{label_of(output, ruleset)}: the {figure} by {by}",
        "over": label_of(over.name, ruleset),
        "along": over.values,
        "isChance": not is_mean,
        "lines": lines[:MOST_LINES],
        "note": " ".join(notes),
    }


def _spelled_out(values: Sequence[str]) -> list[str]:
    along: list[str] = []
    for value in filter(None, map(str.strip, values)):
        if ends := _WHOLES.fullmatch(value):
            along += map(str, range(int(ends[1]), int(ends[2]) + 1)[: MOST_POINTS + 1])
        else:
            along.append(value)
    if not 0 < len(along) <= MOST_POINTS:
        raise Declined(f"A graph takes 1 to {MOST_POINTS} values, as in `0..10` or `2, 4, 8`.")
    return along


def _most_telling(
    engine: Engine, rule: Rule, inputs: Inputs, outputs: Sequence[str], needs_one_line: bool
) -> str:
    """The first that the dice can change. Verdicts come before numbers."""
    known = outputs_of(rule)
    numbers = [name for name in outputs if is_numeric(present(known[name].type))]
    verdicts = [name for name in outputs if name not in numbers]
    if needs_one_line:
        verdicts = [name for name in verdicts if known[name].type is FLAG]
    if not (names := verdicts + numbers):
        raise Declined("To compare lines, show a number or a result that is yes or no.")
    varied = (n for n in names if len(output_odds(engine, rule, known[n], inputs, {}).chances) > 1)
    return next(varied, names[0]) if names[1:] else names[0]


def _lines(cases: Sequence[Odds], type: Type) -> list[tuple[str, list[Json | None]]]:
    if is_numeric(present(type)):
        return [("average", [_mean(case, type) for case in cases])]
    # The case with the most values has them in their declared order.
    fullest_first = sorted(cases, key=lambda case: -len(case.chances))
    values = dict.fromkeys(value for case in fullest_first for value in case.chances)
    return [
        (write(value, type), [_chance(case, value) for case in cases])
        for value in ([True] if type is FLAG else values)
    ]


def _mean(case: Odds, type: Type) -> Json | None:
    if case.refused or case.mean is None:
        return None
    return {"value": float(case.mean), "text": write_rounded(case.mean, type)}


def _chance(case: Odds, value: Any) -> Json | None:
    chance = case.chances.get(value, Fraction())
    return None if case.refused else {"value": float(100 * chance), "text": percent(chance)}
