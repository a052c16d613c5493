"""The odds of random loops, against a solver of the tests' own and against the plain engine."""

import os
import re
from collections import Counter
from fractions import Fraction
from itertools import count
from random import Random

import pytest
from enumeration import every_outcome
from random_loops import ENDLESS, REFUSED, LoopWriter, solved, text_of
from support import checked, output_odds

from rules_dsl.compiler import run_examples
from rules_dsl.execute.engine import Engine
from rules_dsl.model.ruleset import Rule, outputs_of
from rules_dsl.runtime import Range

SEEDS = range(int(os.environ.get("RANDOM_RULES", 30)))
TOP = 4


def asking(steps):
    """The engine, and a function that gives the odds of an output."""
    ruleset = checked(text_of(steps))
    engine, rule = Engine(ruleset), ruleset.get("play", Rule)
    outputs = outputs_of(rule)
    return (
        engine,
        rule,
        lambda name, rolled={}: output_odds(engine, rule, outputs[name], {}, rolled),
    )


def marginal(ends, value_of):
    chances = Counter()
    for end, (chance, _) in ends.items():
        if end not in (REFUSED, ENDLESS):
            chances[value_of(end)] += chance
    return dict(chances)


def solvable(seed, top, **kinds):
    for attempt in count(seed * 1000):
        steps = LoopWriter(Random(attempt), **kinds).rule()
        if ends := solved(steps, top, most_states=1500):
            return steps, ends


@pytest.mark.parametrize("seed", SEEDS)
def test_against_a_solver_that_keeps_every_name(seed):
    steps, ends = solvable(seed, TOP)
    _, _, odds = asking(steps)
    never, refused = (ends.get(end, (0, 0))[0] for end in (ENDLESS, REFUSED))
    for name, value_of in {
        "a": lambda e: e[0],
        "b": lambda e: e[1],
        "late": lambda e: e[2] > 2,
    }.items():
        found = odds(name)
        assert found.chances == marginal(ends, value_of), text_of(steps)
        assert (found.endless, found.refused) == (never, never + refused), text_of(steps)
    tally, listed = odds("n"), Counter()
    for value, chance in tally.chances.items():
        listed[value if isinstance(value, Range) else min(value, TOP)] += chance
    for rest in [value for value in listed if isinstance(value, Range)]:
        assert listed[rest] < (1 - tally.refused) / 1_000_000 or rest.low > 250
        if rest.low < TOP:
            return
        listed[TOP] += listed.pop(rest)
    assert dict(listed) == marginal(ends, lambda end: end[2]), text_of(steps)
    if tally.chances:
        weighted = sum(w for end, (_, w) in ends.items() if end not in (REFUSED, ENDLESS))
        assert tally.mean == weighted / (1 - tally.refused), text_of(steps)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_the_mean_of_a_tally_that_moves_both_ways(seed):
    for attempt in count(seed * 1000):
        steps, ends = solvable(attempt, 0, two_way=True)
        if REFUSED not in ends and ENDLESS not in ends:
            break
    mean = Fraction(sum(weighted for _, weighted in ends.values()))
    ruleset = checked(
        f'{text_of(steps)}chart "Mean"\n  rows x in 1..1\n  run play()\n  show average(n)'
    )
    figures, failures = run_examples(ruleset)
    assert not failures
    assert [chart.cells for chart in figures.charts.values()] == [((mean,),)], text_of(steps)


@pytest.mark.parametrize("seed", SEEDS)
def test_bounded_loops_against_the_engine_on_every_fall_of_the_dice(seed):
    for attempt in count(seed * 1000):
        random = Random(attempt)
        steps = LoopWriter(random, is_bounded=True, two_way=seed % 2).rule()
        engine, rule, odds = asking(steps)
        rolled = {
            name: [random.randint(1, 2) for _ in range(random.randint(1, 3))]
            for name in sorted(rule.repeated)
            if random.random() < 0.4
        }

        def play(rng, engine=engine, rolled=rolled):
            return engine.call("play", {}, rolled=rolled, rng=rng)

        if (results := every_outcome(play, engine.refused, 500)) and len(results) > 1:
            break
    refused = results.pop(REFUSED, 0)
    for name in ("a", "b", "n", "late"):
        expected = Counter()
        for result, chance in results.items():
            expected[getattr(result, name)] += chance
        found = odds(name, rolled)
        assert (found.chances, found.refused) == (dict(expected), refused), text_of(steps)


def test_a_called_rule_without_dice_that_never_ends():
    ruleset = checked("""
        rule settle(start: whole)
          track x = start
          repeat until x is 0:
            set x = (x + 2) mod 4
        rule play()
          roll start = d4
          end = settle(start)
          give x = end.x
    """)
    rule = ruleset.get("play", Rule)
    odds = output_odds(Engine(ruleset), rule, outputs_of(rule)["x"], {}, {})
    assert (odds.chances, odds.endless) == ({0: Fraction(1, 2)}, Fraction(1, 2))


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_the_tallies_of_two_calls_against_each_other(seed):
    """The solver follows a tally up to a top, so only where both are there is their order open."""
    top = 9
    for attempt in count(seed * 1000):
        steps, ends = solvable(attempt, top)
        tally, loops = marginal(ends, lambda end: end[2]), re.findall("repeat|for", text_of(steps))
        if len(loops) == 1 and len(tally) > 2 and tally.get(top, 0) < 0.3:
            break
    race = (
        "rule race()\n  x = play()\n  y = play()\n  give tie = x.n is y.n\n  give less = x.n < y.n"
    )
    ruleset = checked(text_of(steps) + race)
    rule, unknown = ruleset.get("race", Rule), tally.get(top, 0) ** 2
    found = {
        name: output_odds(Engine(ruleset), rule, outputs_of(rule)[name], {}, {}).chances[True]
        for name in ("tie", "less")
    }
    assert 0 <= found["tie"] - sum(c * c for n, c in tally.items() if n < top) <= unknown
    assert found["tie"] + 2 * found["less"] == sum(tally.values()) ** 2, text_of(steps)
