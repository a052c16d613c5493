"""One roll of a rule, and the exact odds of its outputs."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from rules_dsl.backends.odds_formats import Distribution, rows_of
from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.execute.explain import Explainer
from rules_dsl.execute.odds.outputs import output_odds, outputs_of
from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.model.types import Answer, Record, StatBlock, present
from rules_dsl.model.writing import write, write_chance
from rules_dsl.page.shapes import Declined, Json, Tell, in_steps, label_of

Inputs = Mapping[str, str]


def roll(ruleset: Ruleset, name: str, inputs: Inputs) -> Json:
    rule, explainer = rule_named(ruleset, name), Explainer(needed_for(ruleset, name), None)
    try:
        answer = explainer.engine.call(name, gathered(rule, inputs), rolled={}, rng=explainer.rng)
    except explainer.engine.refusals as refusal:
        raise Declined(str(refusal)) from None
    values = explainer.engine.to_model(answer, rule.type)
    return {
        "outputs": [
            {"label": label_of(output, ruleset), "text": write(values[output], type)}
            for output, type in rule.type.fields.items()
            if values[output] is not None and not isinstance(present(type), Answer)
        ],
        "steps": [{"depth": told.depth, "words": told.words} for told in explainer.told],
    }


def odds(ruleset: Ruleset, name: str, inputs: Inputs, outputs: Sequence[str], tell: Tell) -> Json:
    """Bars for the outputs that the dice can change, and the values of the others."""
    rule, engine = rule_named(ruleset, name), Engine(needed_for(ruleset, name))
    known, distributions, refused = outputs_of(rule), [], ""
    for number, output in enumerate(outputs, 1):
        progress = in_steps(tell, f"result {number} of {len(outputs)}")
        found = output_odds(engine, rule, known[output], gathered(rule, inputs), {}, progress)
        if found.refused == 1:
            raise Declined(found.refusal)
        if found.refused:
            refused = f"Refused {percent(found.refused)} of the time: {found.refusal}"
        distributions.append(Distribution(output, known[output].type, list(found.chances.items())))
    return {
        "outputs": [_bars(each, ruleset) for each in distributions if not each.is_fixed],
        "fixed": [
            {"label": label_of(each.name, ruleset), "text": write(each.chances[0][0], each.type)}
            for each in distributions
            if each.is_fixed and each.chances[0][0] is not None
        ],
        "refused": refused,
    }


def _bars(distribution: Distribution, ruleset: Ruleset) -> Json:
    return {
        "label": label_of(distribution.name, ruleset),
        "summary": distribution.summary,
        "rows": [
            {
                "label": row.label,
                "chance": float(row.chance),
                "text": percent(row.chance),
                "exact": str(row.chance) if row.chance.denominator < 10**12 else "",
                "atLeast": "" if row.at_least is None else percent(row.at_least),
            }
            for row in rows_of(distribution)
        ],
    }


def gathered(rule: Rule, inputs: Inputs) -> dict[str, Any]:
    """`hero=Brute` and `hero.hp=20` become one record, as an engine takes it."""
    found: dict[str, Any] = {}
    for given in rule.inputs:
        start, record = f"{given.name}.", present(given.type)
        cells = {key.removeprefix(start): v for key, v in inputs.items() if key.startswith(start)}
        if cells and isinstance(record, Record):
            default = given.default and given.default.value
            if given.name not in inputs and isinstance(default, StatBlock):
                usual = default.by_column.items()
                cells = {key: write(cell, record.fields[key]) for key, cell in usual} | cells
            found[given.name] = {record.name: inputs.get(given.name), **cells}
        elif given.name in inputs:
            found[given.name] = inputs[given.name]
    return found


def percent(chance: Fraction) -> str:
    return write_chance(100 * chance, 2)


def rule_named(ruleset: Ruleset, name: str) -> Rule:
    rule = ruleset.by_name.get(name)
    if not isinstance(rule, Rule):
        raise Declined(f"There is no rule `{name}` any more. Pick another.")
    return rule
