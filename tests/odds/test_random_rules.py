"""The three modes of the back end agree on random rules."""

import os
from collections import Counter
from functools import partial
from itertools import count
from random import Random

import pytest
from enumeration import REFUSED, every_outcome
from random_rules import RuleWriter
from support import checked

from rules_dsl.execute.engine import Engine
from rules_dsl.execute.explain import Explainer
from rules_dsl.execute.odds.outputs import output_odds, outputs_of
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.types import POOL
from rules_dsl.runtime import json_form

SEEDS = range(int(os.environ.get("RANDOM_RULES", 40)))


def order_free(value):
    return tuple(sorted(value)) if isinstance(value, list) else value


def random_call(seed):
    random = Random(seed)
    ruleset = checked(RuleWriter(random).file())
    rule = ruleset.get("outer", Rule)
    inputs = {"a": random.randint(0, 2), "b": random.choice([None, 2])}
    totals = [name for name, type in rule.rolls.items() if type is not POOL]
    rolled = {name: random.randint(1, 3) for name in totals if random.random() < 0.15}
    return ruleset, rule, inputs, rolled


def enumerated_call(seed):
    """The first random call from this seed on that has some outcomes, and few enough to list."""
    for attempt in count(seed * 1000):
        ruleset, rule, inputs, rolled = random_call(attempt)
        engine = Engine(ruleset, standalone=seed % 2 == 0)
        results = every_outcome(
            partial(outcome, engine, outputs_of(rule), inputs, rolled), engine.refused, 2000
        )
        if results and (len(results) > 1 or seed % 10 == 0):
            return engine, rule, inputs, rolled, results


def outcome(engine, names, inputs, rolled, rng):
    result = engine.call("outer", inputs, rolled=rolled, rng=rng).as_dict()
    return tuple(order_free(result.get(name)) for name in names)


@pytest.mark.parametrize("seed", SEEDS)
def test_odds_are_those_of_enumerating_the_plain_engine(seed):
    engine, rule, inputs, rolled, results = enumerated_call(seed)
    assert sum(results.values()) == 1
    refused = results.pop(REFUSED, 0)
    for place, (name, output) in enumerate(outputs_of(rule).items()):
        expected = Counter()
        for result, chance in results.items():
            expected[result[place]] += chance
        odds, found = output_odds(engine, rule, output, inputs, rolled), Counter()
        for value, chance in odds.chances.items():
            found[order_free(json_form(value))] += chance
        assert (name, found, odds.refused) == (name, expected, refused)
        assert sum(odds.chances.values()) + odds.refused == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_explaining_changes_no_result(seed):
    ruleset, _, inputs, rolled = random_call(seed)
    explainer = Explainer(ruleset, seed)

    def result(engine, rng):
        try:
            return engine.call("outer", inputs, rolled=rolled, rng=rng).as_dict()
        except engine.refused as refusal:
            return str(refusal)

    assert result(explainer.engine, explainer.rng) == result(Engine(ruleset), Random(seed))
    assert explainer.told[0].words.startswith("Outer: a ")
