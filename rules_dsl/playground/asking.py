"""One roll of a rule, the exact odds of its outputs, and a figure as its inputs vary."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.model.inputs import gathered
from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.model.types import Answer, strip_optional
from rules_dsl.model.writing import write, write_chance
from rules_dsl.playground.shapes import Declined, Json, Tell, in_steps, label_of, reasons
from rules_dsl.publish.graph import cells_name, drawn, plot_of
from rules_dsl.publish.odds.bars import OutputOdds
from rules_dsl.questions import sweeps
from rules_dsl.questions.explain import Explainer
from rules_dsl.questions.outputs import output_odds, outputs_of

Inputs = Mapping[str, str]


def roll(ruleset: Ruleset, name: str, inputs: Inputs) -> Json:
    rule, explainer = _rule(ruleset, name), Explainer(needed_for(ruleset, name), None)
    try:
        answer = explainer.engine.call(name, gathered(rule, inputs), rolled={}, rng=explainer.rng)
    except explainer.engine.refusals as refusal:
        raise Declined(str(refusal)) from None
    values = explainer.engine.to_model(answer, rule.type)
    return {
        "outputs": [
            {"label": label_of(output, ruleset), "text": write(values[output], type)}
            for output, type in rule.type.fields.items()
            if values[output] is not None and not isinstance(strip_optional(type), Answer)
        ],
        "steps": [{"depth": told.depth, "words": told.words} for told in explainer.told],
    }


class _Slow(Exception):
    """An output's odds have taken long enough to report progress."""


def odds(ruleset: Ruleset, name: str, inputs: Inputs, outputs: Sequence[str], tell: Tell) -> Json:
    """Bars for the outputs that the dice can change, and the values of the others.

    Among several, one that is slow is left for `later`, so that it holds up no other.
    """
    rule, engine = _rule(ruleset, name), Engine(needed_for(ruleset, name))
    known, distributions, refused = outputs_of(rule), [], ""
    later, too_large = [], []
    progress = _give_way if len(outputs) > 1 else in_steps(tell)
    for output in outputs:
        given = gathered(rule, inputs)
        try:
            found = output_odds(engine, rule, known[output], given, {}, progress, or_its_mean=True)
        except _Slow:
            later.append(output)
            continue
        except RulesError as error:
            too_large.append({"name": output, "reason": reasons(error.diagnostics)})
            continue
        if found.refused == 1:
            raise Declined(found.refusal)
        if found.refused:
            refused = f"Refused {_percent(found.refused)} of the time: {found.refusal}"
        type, chances = known[output].type, list(found.chances.items())
        distributions.append(OutputOdds(output, type, chances, found.refused, found.mean))
    return {
        "outputs": [_bars(each, ruleset) for each in distributions if not each.is_fixed],
        "fixed": [
            {"label": label_of(each.name, ruleset), "text": write(each.chances[0][0], each.type)}
            for each in distributions
            if each.is_fixed and each.chances[0][0] is not None
        ],
        "refused": refused,
        "tooLarge": too_large,
        "later": later,
    }


def _give_way(steps: int) -> None:
    raise _Slow


def _bars(distribution: OutputOdds, ruleset: Ruleset) -> Json:
    return {
        "name": distribution.name,
        "label": label_of(distribution.name, ruleset),
        "summary": distribution.summary,
        "rows": [
            {
                "label": row.label,
                "chance": float(row.chance),
                "text": _percent(row.chance),
                "exact": str(row.chance) if row.chance.denominator < 10**12 else "",
                "atLeast": "" if row.at_least is None else _percent(row.at_least),
            }
            for row in distribution.rows
        ],
    }


def sweep(
    ruleset: Ruleset, name: str, inputs: Inputs, over: Sequence[str], show: str, tell: Tell
) -> Json:
    """The graph and the table of `rules odds --over … --show …`."""
    rule, engine = _rule(ruleset, name), Engine(ruleset)
    try:
        figures = sweeps.sweep(engine, rule, inputs, over, show, None, in_steps(tell))
    except engine.refusals as refusal:
        raise Declined(str(refusal)) from None
    rows, columns = figures.chart.rows, figures.chart.columns
    heads = columns.labels if columns else [cells_name(figures, ruleset)]
    has_gaps = any(cell is None for row in figures.cells for cell in row)
    return {
        "svg": drawn(plot_of(figures, ruleset)) if figures.chart.is_graph else "",
        "headers": [label_of(rows.name, ruleset), *heads],
        "rows": [[label, *texts] for label, texts in zip(rows.labels, figures.texts, strict=True)],
        "note": "A dash stands where the rule may refuse, or gives nothing." if has_gaps else "",
    }


def _percent(chance: Fraction) -> str:
    return write_chance(100 * chance, 2)


def _rule(ruleset: Ruleset, name: str) -> Rule:
    rule = ruleset.by_name.get(name)
    if not isinstance(rule, Rule):
        raise Declined(f"There is no rule `{name}` any more. Pick another.")
    return rule
