"""From a typed expression to its mistakes or its odds, by the quick way for plain notation."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.source import whole_text
from rules_dsl.dice.plain import plain_dice, plain_report
from rules_dsl.model.types import Type
from rules_dsl.probability.budget import Progress
from rules_dsl.publish.odds.bars import chance_words
from rules_dsl.publish.odds.formats import Report


def mistakes_in(typed: str) -> list[Diagnostic]:
    if plain_dice(typed):
        return []
    from rules_dsl.dice.mistakes import mistakes

    return mistakes(whole_text("dice", typed))


def odds_of(typed: str, exact: bool = False, progress: Progress | None = None) -> Report:
    """Its one output has the text for a name. Raises RulesError if there are no odds to give."""
    if (dice := plain_dice(typed)) and (report := plain_report(typed, dice)):
        return report
    from rules_dsl.compiler import check_dice
    from rules_dsl.questions.dice import dice_report

    checked = check_dice(whole_text("dice", typed).source)
    try:
        report = dice_report(checked, exact, progress)
    except RulesError as error:
        hint = "Roll fewer or smaller dice." + by_command(" Or leave out `--exact`.")
        raise RulesError(replace(found, hint=hint) for found in error.diagnostics) from None
    if report.is_always_refused:
        raise RulesError(
            [
                Diagnostic(
                    "refused", whole_text("dice", typed), "this never has a value", report.refusal
                )
            ]
        )
    return report


def rolled(typed: str, rng: Random) -> tuple[Any, Type]:
    """Raises the runtime's Refused."""
    from rules_dsl.compiler import check_dice
    from rules_dsl.questions.dice import roll_once

    checked = check_dice(whole_text("dice", typed).source)
    return roll_once(checked, rng), checked.expr.type


def as_one(reports: Sequence[Report]) -> Report:
    """For JSON and CSV. Raises RulesError if their one chance of a refusal would not do."""
    for report in reports if reports[1:] else ():
        if report.refused:
            how_often = chance_words(report.refused, report.precision)
            message = f"this is refused {how_often} of the time, which a file states only for all"
            hint = "Ask for this expression by itself."
            raise RulesError(
                [
                    Diagnostic(
                        "refused", whole_text("dice", report.distributions[0].name), message, hint
                    )
                ]
            )
    best = min(reports, key=lambda report: not report.precision.is_exact)
    return best._replace(distributions=[report.distributions[0] for report in reports])
