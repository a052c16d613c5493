"""A question that is too costly names the line that makes it so."""

import pytest
from support import game

from rules_dsl import RulesError

RULE = """
    rule f()
      roll coin = d2
      roll a = d1000
      roll b = d1000
      roll c = d1000
      STEP
"""
COSTLY = "a * b + a * c + b * c"


@pytest.mark.parametrize(
    "step", [f'require {COSTLY} > 3, "Too low."', f"give share = 1 / ({COSTLY} - 3)"]
)
def test_an_unrelated_step_that_can_refuse_is_blamed(step, monkeypatch):
    monkeypatch.setattr("rules_dsl.basics.limits.ODDS_STATES", 5_000)
    with pytest.raises(RulesError) as raised:
        game(RULE.replace("STEP", step)).odds("f", "coin")
    (found,) = raised.value.diagnostics
    assert (found.code, found.span.source.lines[found.line - 1].strip()) == ("limit", step)
    assert "can refuse the call" in found.label


def test_an_unrelated_step_that_cannot_refuse_costs_nothing():
    assert game(RULE.replace("STEP", f"give x = {COSTLY}")).odds("f", "coin") == {1: 0.5, 2: 0.5}
