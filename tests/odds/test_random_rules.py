"""The plain engine, the tracing one and the odds agree on random rules."""

import os
from collections import Counter
from functools import partial
from itertools import count
from random import Random

import pytest
from enumeration import REFUSED, every_outcome
from random_rules import PartsWriter, RoundsWriter, RuleWriter
from support import checked, output_odds

from rules_dsl.execute.engine import Engine
from rules_dsl.model.ruleset import Rule, outputs_of
from rules_dsl.model.types import is_pool
from rules_dsl.questions.explain import Explainer
from rules_dsl.runtime import json_form

SEEDS = range(int(os.environ.get("RANDOM_RULES", 40)))
MOST_FALLS = {RuleWriter: 2000, RoundsWriter: 200, PartsWriter: 600}
CASES = [(RuleWriter, seed) for seed in SEEDS]
CASES += [(RoundsWriter, seed) for seed in SEEDS[: len(SEEDS) // 4]]
CASES += [(PartsWriter, seed) for seed in SEEDS]


def order_free(value):
    if isinstance(value, dict):
        return tuple(value.items())
    return tuple(sorted(value)) if isinstance(value, list) else value


def random_call(writer, seed):
    random = Random(seed)
    ruleset = checked(writer(random).file())
    rule = ruleset.get("outer", Rule)
    inputs = {"a": random.randint(0, 2), "b": random.choice([None, 2])}
    totals = [name for name, type in rule.rolls.items() if not is_pool(type)]
    rolled = {name: random.randint(1, 3) for name in totals if random.random() < 0.15}
    for name in sorted(rolled.keys() & rule.repeated):
        rolled[name] = [rolled[name], random.randint(1, 3)]
    return ruleset, rule, inputs, rolled


def enumerated_call(writer, seed):
    """The first random call from this seed on that has some outcomes, and few enough to list."""
    for attempt in count(seed * 1000):
        ruleset, rule, inputs, rolled = random_call(writer, attempt)
        engine = Engine(ruleset, standalone=seed % 2 == 0)
        results = every_outcome(
            partial(outcome, engine, outputs_of(rule), inputs, rolled),
            engine.refused,
            MOST_FALLS[writer],
        )
        if results and (len(results) > 1 or seed % 10 == 0):
            return engine, rule, inputs, rolled, results


def outcome(engine, names, inputs, rolled, rng):
    result = engine.call("outer", inputs, rolled=rolled, rng=rng).as_dict()
    return tuple(order_free(result.get(name)) for name in names)


@pytest.mark.parametrize(("writer", "seed"), CASES)
def test_odds_are_those_of_enumerating_the_plain_engine(writer, seed):
    engine, rule, inputs, rolled, results = enumerated_call(writer, seed)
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


@pytest.mark.parametrize(("writer", "seed"), CASES)
def test_explaining_changes_no_result(writer, seed):
    ruleset, _, inputs, rolled = random_call(writer, seed)
    explainer = Explainer(ruleset, seed)

    def result(engine, rng):
        try:
            return engine.call("outer", inputs, rolled=rolled, rng=rng).as_dict()
        except engine.refused as refusal:
            return str(refusal)

    assert result(explainer.engine, explainer.rng) == result(Engine(ruleset), Random(seed))
    assert explainer.told[0].words.startswith("Outer: a ")
