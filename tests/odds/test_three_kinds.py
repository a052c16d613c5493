"""Random small games through all three kinds of answer. The fractions are tested elsewhere."""

import os
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import count
from random import Random

import pytest
from random_items import accepted_files
from random_loops import LoopWriter, text_of
from random_rules import PartsWriter, RoundsWriter, RuleWriter
from support import checked
from test_random_rules import random_call

from rules_dsl.execute.engine import Engine
from rules_dsl.model.ruleset import Rule, outputs_of
from rules_dsl.odds.decimals import arrays, states, templates
from rules_dsl.odds.decimals.earnings import UnfollowedTally
from rules_dsl.probability.budget import Budget, TooLarge
from rules_dsl.probability.margins import margin_of_chance
from rules_dsl.questions.outputs import odds_of_each
from rules_dsl.questions.reports import Asking, answers
from rules_dsl.questions.subjects import Call
from rules_dsl.runtime import Range

SEEDS = range(int(os.environ.get("RANDOM_RULES", 30)))
TOLERANCE = Fraction(1, 10**9)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch, request):
    """Every other game goes the ways that only large ones would."""
    if getattr(request.node, "callspec", None) and request.node.callspec.params.get("seed", 0) % 2:
        # The tally of seed 15 has a long list.
        for module in (arrays, states) if request.node.callspec.params["seed"] != 15 else ():
            monkeypatch.setattr(module, "CHUNK", 16)
        monkeypatch.setattr(states, "_FAIR_TRIAL", 1)
        monkeypatch.setattr(templates, "_LEAST_ROWS", 1)
        monkeypatch.setattr(templates, "_LEAST_SAVING", 1)


def call_of(text, rule="play"):
    ruleset = checked(text)
    return Call(Engine(ruleset), ruleset.get(rule, Rule), {}, {})


def solved(call, names, in_decimals, steps=None):
    outputs = {name: (outputs_of(call.rule)[name],) for name in names}
    return odds_of_each(call, outputs, None, Budget(most_steps=steps), in_decimals, True)


def on_common_rows(one, other):
    """The chances of both, with all that either has in a last row together in one."""
    rests = [v for odds in (one, other) for v in odds.chances if isinstance(v, Range)]
    merged = Counter(), Counter()
    for odds, rows in zip((one, other), merged, strict=True):
        for value, chance in odds.chances.items():
            is_rest = value in rests or (value is not None and any(value in r for r in rests))
            rows["the rest" if is_rest else value] += chance
    return merged


def require_close(exact, decimal, text=""):
    assert decimal.precision.in_decimals and exact.precision.is_exact
    # Of a tally that moves both ways, decimals may have only the mean.
    is_open = Range in map(type, [*exact.chances, *decimal.chances]) and exact.mean is not None
    true, found = on_common_rows(exact, decimal) if is_open else (exact.chances, decimal.chances)
    assert found.keys() == true.keys(), text
    assert all(abs(found[value] - true[value]) <= TOLERANCE for value in true), text
    for share, decimal_share in (exact.refused, decimal.refused), (exact.endless, decimal.endless):
        assert abs(decimal_share - share) <= TOLERANCE and bool(decimal_share) == bool(share), text
    if exact.mean is not None:
        assert abs(decimal.mean - exact.mean) <= TOLERANCE * max(1, abs(exact.mean)), text


def require_all_close(call, text, together=False):
    names = list(outputs_of(call.rule))
    for group in [names] if together else [[name] for name in names]:
        decimals = solved(call, group, in_decimals=True)
        for name in group:
            require_close(solved(call, [name], False)[name], decimals[name], f"{name} of\n{text}")


@pytest.mark.parametrize("writer", [RuleWriter, RoundsWriter, PartsWriter])
@pytest.mark.parametrize("seed", SEEDS)
def test_decimals_of_rules_that_call_one_another(writer, seed):
    ruleset, rule, inputs, rolled = random_call(writer, seed)
    call = Call(Engine(ruleset), rule, inputs, rolled)
    for name in outputs_of(rule):
        try:
            exact = solved(call, [name], False, steps=100_000)
        except TooLarge:
            continue
        with suppress(*[UnfollowedTally] * bool(rolled)):
            require_close(exact[name], solved(call, [name], True)[name], name)


@pytest.mark.parametrize("seed", SEEDS)
def test_decimals_of_pools_and_cards(seed):
    for text, ruleset in accepted_files(seed):
        call = Call(Engine(ruleset), ruleset.get("play", Rule), {}, {})
        try:
            solved(call, list(outputs_of(call.rule)), False, steps=100_000)
        except TooLarge:
            continue
        return require_all_close(call, text)


def random_loop(seed, **kinds):
    """The first from this seed on whose fractions are quick."""
    for attempt in count(seed * 1000):
        call = call_of(text := text_of(LoopWriter(Random(attempt), **kinds).rule()))
        try:
            found = solved(call, ["a", "b", "n", "late"], False, steps=300_000)
        except TooLarge:
            continue
        if len(found["a"].chances) > 1:
            return call, text, found


@pytest.mark.parametrize("kinds", [{}, {"two_way": True}, {"is_bounded": True, "two_way": True}])
@pytest.mark.parametrize("seed", SEEDS)
def test_decimals_of_loops(seed, kinds):
    call, text, exact = random_loop(seed, **kinds)
    for group in ["a"], ["n"], ["b", "n", "late"]:
        # Decimals cannot always tell that a tally which moves both ways takes few values.
        group = [name for name in group if name != "late" or kinds != {"two_way": True}]
        for name, decimal in solved(call, group, True).items():
            require_close(exact[name], decimal, f"{name} of\n{text}")


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_a_loop_that_ends_once_in_thousands_of_rounds(seed):
    """Two sweeps of it differ by less than a billionth long before they are right."""
    random = Random(seed)
    size, sides = random.randint(3, 12), random.randint(1000, 4000)
    call = call_of(
        text := f"""
        rule play()
          track x: 0..{size} = 0
          track y: 0..{size} = 1
          track gold = 0
          repeat:
            roll luck = d{sides}
            stop if luck is 1
            roll step = d{random.randint(3, 4)}
            set x = x + step - 2
            set y = (y + x) mod {size}
            set gold = gold + 2 * x - {random.randint(0, 1)}
          give far = x > y
        """
    )
    require_all_close(call, text, together=True)


TRIES = """
rule tries()
  track total = 0
  repeat:
    set total = total + 1
    roll luck = d3
    stop if luck is 3
rule play()
  track sum = 0
  track kept = 0
"""
USES = [
    "set sum = sum + found.total",
    "set sum = sum + found.total - 1",
    "set sum = sum + 2 * found.total",
    "set sum = sum + kept",
    "set kept = found.total",
    "set kept = kept + found.total",
    "set kept = found.total - found.total",
    "if coin is 1:\n      set sum = sum + found.total",
]


@pytest.mark.parametrize("seed", SEEDS)
def test_decimals_of_an_inner_loops_tally_are_right_or_refused(seed):
    random = Random(seed)
    steps = ["found = tries()", "roll coin = d2", USES[0], *random.sample(USES, seed % 3)]
    head, last = random.choice([("repeat 3 times:", []), ("repeat:", ["stop if coin is 2"])])
    call = call_of(text := TRIES + "\n    ".join([f"  {head}", *steps, *last]))
    for group in ["sum"], ["kept"], ["sum", "kept"]:
        try:
            decimals, exact = solved(call, group, True), solved(call, group, False, 300_000)
        except TooLarge:
            assert seed % 3
            continue
        for name in group:
            require_close(exact[name], decimals[name], f"{name} of\n{text}")


def test_decimals_refuse_a_tally_that_real_dice_have_made_them_cap():
    call = call_of(TRIES + "  repeat 3 times:\n    roll t = tries()\n    set sum = sum + min(t, 3)")
    call.rolled = {"t": [3]}
    with pytest.raises(TooLarge, match="tally"):
        solved(call, ["sum"], True)


def test_estimates_lie_within_their_margins_as_often_as_they_claim():
    inside = Counter()
    for seed in range(60):
        call, _, exact = random_loop(seed % 12, is_bounded=True)
        outputs = {name: (outputs_of(call.rule)[name],) for name in ("a", "n")}
        for name, found in answers(call, outputs, Asking(sample=400, seed=seed)).odds.items():
            value, chance = max(exact[name].chances.items(), key=lambda item: item[1])
            seen = found.chances.get(value, 0)
            inside["chance", abs(seen - chance) <= margin_of_chance(seen, 400)] += 1
            if len(found.chances) > 1:
                inside["mean", abs(found.mean - exact[name].mean) <= found.margin_of_mean] += 1
    for kind in ("chance", "mean"):
        assert 0.89 < inside[kind, True] / (inside[kind, True] + inside[kind, False]) < 1
