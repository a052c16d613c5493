"""Plain odds of rules that decide, as usual or as supplied, against the plain engine."""

from collections import Counter
from fractions import Fraction

import pytest
from enumeration import REFUSED, every_outcome
from support import ROOT, checked, game, output_odds

from rules_dsl.execute.engine import Engine
from rules_dsl.model.ruleset import Rule, outputs_of
from rules_dsl.runtime import json_form

TEXT = (ROOT / "tests/javascript/inputs/decisions.rules").read_text("utf-8")
TEXT += """
rule gamble()
  roll purse = d4 - 1
  choose bet from 1..purse usually 2
  roll luck = d2
  give gain = bet * luck

rule sometimes()
  track total = 0
  repeat 3 times:
    roll face = d3
    if face > 1:
      choose take from [0, face] usually face
      set total = total + take
"""
CALLS = [
    ("turn", {}, {}),
    ("turn", {}, {"again": [False]}),
    ("turn", {"limit": 1}, {"again": [True, True]}),
    ("turn", {}, {"again": [True, False], "face": [4]}),
    ("match", {"limit": 3}, {"theirs.face": [1]}),
    ("match", {}, {"mine.again": [False], "theirs.again": [False, True, False]}),
    ("league", {}, {"game.theirs.again": [False, False]}),
    ("fight", {}, {}),
    ("fight", {}, {"target": [2]}),
    ("fight", {}, {"target": [1, 3]}),
    ("hire", {}, {"guard": 1}),
    ("reroll_some", {}, {}),
    ("reroll_some", {}, {"kept": []}),
    ("reroll_some", {}, {"kept": [1, 4]}),
    ("discard", {}, {"gone": [["Star"]]}),
    ("every_type", {"far": True}, {"speed": "Fast", "share": "1/2", "way": "1.5 km"}),
    ("grid", {}, {"step": [0, 1, 0], "some": [1, 2]}),
    ("stands_in", {}, {"result.total": 2}),
    ("gamble", {}, {}),
    ("gamble", {}, {"bet": 1}),
    ("gamble", {}, {"bet": 3}),
    ("sometimes", {}, {}),
    ("sometimes", {}, {"take": [0]}),
    ("sometimes", {}, {"take": [2, 0]}),
]


@pytest.fixture(scope="module")
def engine():
    return Engine(checked(TEXT))


def comparable(value, output):
    """Only an engine reports a pool in the order thrown."""
    return repr(sorted(value) if output in ("hand", "fresh") else value)


@pytest.mark.parametrize(("name", "inputs", "supplied"), CALLS, ids=str)
def test_odds_are_those_of_every_fall_of_the_dice(engine, name, inputs, supplied):
    rule = engine.ruleset.get(name, Rule)
    outputs = outputs_of(rule)

    def outcome(rng):
        result = engine.call(name, inputs, rolled=supplied, rng=rng).as_dict()
        return tuple(comparable(result[output], output) for output in outputs)

    results = every_outcome(outcome, engine.refused)
    refused = results.pop(REFUSED, 0)
    for place, (output, expr) in enumerate(outputs.items()):
        expected, found = Counter(), Counter()
        for result, chance in results.items():
            expected[result[place]] += chance
        odds = output_odds(engine, rule, expr, inputs, supplied)
        for value, chance in odds.chances.items():
            found[comparable(json_form(value), output)] += chance
        assert (output, found, odds.refused) == (output, expected, refused)


def test_a_call_without_its_usual_option_is_refused():
    """A purse of 0 has no option, and one of 1 not the usual bet."""
    assert game(TEXT).odds("gamble", "gain") == {2: Fraction(1, 4), 4: Fraction(1, 4)}
