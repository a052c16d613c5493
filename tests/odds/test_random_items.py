"""Random rules of lists, pools and decks, against the plain engine on every fall of the dice."""

import os
from collections import Counter

import pytest
from enumeration import REFUSED, every_outcome
from random_items import accepted_files
from support import output_odds

from rules_dsl.execute.engine import Engine
from rules_dsl.model.ruleset import Rule, outputs_of
from rules_dsl.model.types import is_pool

SEEDS = range(int(os.environ.get("FIRST_SEED", 0)), int(os.environ.get("RANDOM_RULES", 40)))


def played(engine, name, most):
    return every_outcome(lambda rng: engine.call(name, {}, rng=rng), engine.refused, most)


def require_same_odds(engine, rule, results, text):
    refused = results.pop(REFUSED, 0)
    for name, output in outputs_of(rule).items():
        if "." in name:
            continue
        expected = Counter()
        for result, chance in results.items():
            value = getattr(result, name)
            is_thrown = name in rule.rolls and value is not None and is_pool(output.type)
            expected[tuple(sorted(value, reverse=True)) if is_thrown else value] += chance
        found = output_odds(engine, rule, output, {}, {})
        assert (found.chances, found.refused) == (dict(expected), refused), f"{name} of\n{text}"


@pytest.mark.parametrize("seed", SEEDS)
def test_one_call(seed):
    for text, ruleset in accepted_files(seed):
        engine = Engine(ruleset)
        if (results := played(engine, "play", 1500)) and len(results) > 2:
            return require_same_odds(engine, ruleset.get("play", Rule), results, text)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_two_calls_compared(seed):
    for text, ruleset in accepted_files(seed + 10**6):
        engine = Engine(ruleset)
        if len(played(engine, "play", 40) or ()) > 2:
            results = played(engine, "both", 1601)
            return require_same_odds(engine, ruleset.get("both", Rule), results, text)
