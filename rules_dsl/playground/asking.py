"""One roll of a rule, the odds of its outputs, and a figure as its inputs vary."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.inputs import gathered
from rules_dsl.model.ruleset import Rule, Ruleset, outputs_of
from rules_dsl.model.types import Answer, strip_optional
from rules_dsl.model.writing import write
from rules_dsl.playground.shapes import Declined, Json, Tell, in_steps, label_of, reasons
from rules_dsl.publish.graph import caveat_of, column_names, drawn, plot_of
from rules_dsl.publish.odds.bars import OutputOdds, chance_words
from rules_dsl.questions.aims import TypedAim
from rules_dsl.questions.explain import Explainer
from rules_dsl.questions.outputs import Odds
from rules_dsl.questions.reports import Asking, answers, groups_of, report_of
from rules_dsl.questions.subjects import Call
from rules_dsl.questions.sweeps import Sweep
from rules_dsl.runtime import Refused

Inputs = Mapping[str, str]


def roll(ruleset: Ruleset, name: str, inputs: Inputs) -> Json:
    rule = rule_named(ruleset, name)
    return rolled(Explainer(needed_for(ruleset, name), None), ruleset, rule, inputs)


def rolled(
    explainer: Explainer,
    ruleset: Ruleset,
    rule: Rule,
    inputs: Inputs,
    **deciding: Callable[..., Any],
) -> Json:
    try:
        with explainer.story:
            answer = explainer.engine.call(
                rule.head.name, gathered(rule, inputs), rolled={}, rng=explainer.rng, **deciding
            )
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
    rule, engine = rule_named(ruleset, name), Engine(needed_for(ruleset, name))
    return odds_of(Call(engine, rule, gathered(rule, inputs), {}), ruleset, outputs, tell)


def odds_of(call: Call, ruleset: Ruleset, outputs: Sequence[str], tell: Tell) -> Json:
    """Bars for the outputs that the dice can change, and the values of the others.

    Among several groups of outputs, one that is slow is left for `later`, and holds up no other.
    Best play has no estimates, so there an output that is past a limit is left out.
    """
    known, left_out = outputs_of(call.rule), dict[str, Diagnostic]()
    wanted = {output: (known[output],) for output in outputs}
    groups, found, later = list(groups_of(call, wanted)), dict[str, Odds](), []
    for group in groups:
        progress = _give_way if groups[1:] else in_steps(tell)
        try:
            own = answers(call, group, Asking(needs_all=False, progress=progress))
            found, left_out = found | own.odds, left_out | own.left_out
        except _Slow:
            later.append(list(group))
        except RulesError as error:
            if not call.aim:
                raise
            left_out |= dict.fromkeys(group, error.diagnostics[0])
    distributions, shortfalls = list[OutputOdds](), []
    if found:
        report = report_of(wanted, {output: found[output] for output in outputs if output in found})
        if report.is_always_refused:
            raise Declined(" ".join(reason for _, _, reason in report.shortfalls))
        distributions, shortfalls = list(report.distributions), report.shortfalls
    fixed = [each for each in distributions if each.is_fixed and not each.precision.sampled]
    return {
        "outputs": [_bars(each, ruleset) for each in distributions if each not in fixed],
        "fixed": [
            {"label": label_of(each.name, ruleset), "text": each.text(each.chances[0][0])}
            for each in fixed
            if each.chances[0][0] is not None
        ],
        "refused": " ".join(
            f"{what} {share} of the time: {why}" for what, share, why in shortfalls
        ),
        "later": later,
        "leftOut": [
            {"label": label_of(output, ruleset), "text": reasons([why])}
            for output, why in left_out.items()
        ],
    }


def _give_way(done: str) -> None:
    raise _Slow


def _bars(distribution: OutputOdds, ruleset: Ruleset) -> Json:
    precision = distribution.precision
    return {
        "name": distribution.name,
        "label": label_of(distribution.name, ruleset),
        "summary": distribution.summary,
        "kind": "" if precision.is_exact else f"{precision.words()}.",
        "rows": [
            {
                "label": row.label,
                "chance": float(row.chance),
                "text": chance_words(row.chance, precision),
                "exact": str(row.chance)
                if precision.is_exact and row.chance.denominator < 10**12
                else "",
                "atLeast": "" if row.at_least is None else chance_words(row.at_least, precision),
            }
            for row in distribution.rows
        ],
    }


def sweep(
    ruleset: Ruleset,
    name: str,
    inputs: Inputs,
    over: Sequence[str],
    show: str,
    aim: TypedAim | None,
    tell: Tell,
) -> Json:
    """The graph and the table of `rules odds --over … --show …`."""
    try:
        asked = Sweep(ruleset, rule_named(ruleset, name), inputs, over, [show], aim=aim)
    except Refused as refusal:
        raise Declined(str(refusal)) from None
    return drawn_chart(asked.figures(Asking(progress=in_steps(tell))), ruleset)


def drawn_chart(figures: ChartFigures, ruleset: Ruleset) -> Json:
    chart = figures.chart
    notes = [f"{caveat}."] if (caveat := caveat_of(figures, ruleset)) else []
    notes += figures.breakages()
    if figures.has_other_dashes:
        notes.append("A dash stands where the rule may refuse, or gives nothing.")
    return {
        "svg": drawn(plot_of(figures, ruleset)) if chart.is_graph else "",
        "headers": [label_of(chart.rows.name, ruleset), *column_names(figures, ruleset)],
        "rows": [
            [label, *row] for label, row in zip(chart.rows.labels, figures.texts, strict=True)
        ],
        "note": " ".join(notes),
    }


def aim_of(sent: Json | None) -> TypedAim | None:
    if sent is None:
        return None
    return TypedAim(sent["end"], sent["goal"], tuple(sent["against"]), tuple(sent["usual"]))


def rule_named(ruleset: Ruleset, name: str) -> Rule:
    rule = ruleset.by_name.get(name)
    if not isinstance(rule, Rule):
        raise Declined(f"There is no rule `{name}` any more. Pick another.")
    return rule
