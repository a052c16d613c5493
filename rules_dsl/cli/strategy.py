"""`rules odds --strategy`."""

import click

from rules_dsl.cli.game import checking_options
from rules_dsl.cli.terminal import paint, progress, show, show_json, show_refusal
from rules_dsl.model.figures import StrategyFigures
from rules_dsl.publish.odds.best import strategy_csv, strategy_document
from rules_dsl.questions.best import best_play_report, strategy_for, strategy_named
from rules_dsl.questions.reports import Asking
from rules_dsl.questions.subjects import Call


def show_strategy(call: Call, typed: str, asking: Asking, as_json: bool, to_csv: bool) -> None:
    with checking_options():
        decision = strategy_named(call, typed)
    try:
        with progress(call.rule.head.name) as tell:
            asking = asking._replace(progress=tell)
            figures = strategy_for(call, decision, asking)
            report = None if as_json or to_csv else best_play_report(call, asking, {}, {})
    except call.engine.refusals as refusal:
        show_refusal(str(refusal), as_json)
    if as_json:
        show_json(strategy_document(figures))
    elif report:
        show("".join(f"{line}\n" for line in report.lines))
        _show_table(figures)
    else:
        click.echo(strategy_csv(figures), nl=False)


def _show_table(figures: StrategyFigures) -> None:
    """A line for each row, as in `held 2–19: yes`."""
    if not figures.rows:
        show(f"No play comes to the decision {figures.decision}.")
        return
    show(paint(figures.decision, "message"))
    for condition, row in zip(figures.conditions, figures.rows, strict=True):
        show(f"  {condition}: {row.option.text}")
