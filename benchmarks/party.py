"""A party's fight in each engine, beside a plain script of that one fight."""

import json
import subprocess
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from time import perf_counter, process_time

import rules_dsl
from benchmarks import party_by_hand
from benchmarks.table import Row, at_most, duration
from benchmarks.timing import Contender, Disagreement, children_time, medians, require_same
from rules_dsl.codegen.javascript.module import javascript_module
from rules_dsl.execute.engine import Engine
from rules_dsl.lower.ruleset import lower
from rules_dsl.model.ruleset import Rule, outputs_of
from rules_dsl.probability.margins import margin_of_chance
from rules_dsl.project.reader import Reader, load_ruleset
from rules_dsl.questions.sampling import estimates
from rules_dsl.questions.subjects import Call

_RULES, _FIGHTS, _SAMPLE = Path(__file__).with_name("party.rules"), 100, 10_000
Battle = Callable[[int, Random], tuple[bool, int]]


def generated() -> Battle:
    engine = rules_dsl.load(_RULES).engine

    def battle(rats: int, rng: Random) -> tuple[bool, int]:
        fight = engine.battle(rats, rng=rng)
        return fight.won, fight.rounds

    return battle


def fights(battle: Battle, rats: int) -> list[tuple[bool, int]]:
    rng = Random(rats)
    return [battle(rats, rng) for _ in range(_FIGHTS)]


def _in_python(rats: int) -> list[float]:
    battles = {"rules-dsl": generated(), "a plain script": party_by_hand.battle}
    runs = {name: partial(fights, battle, rats) for name, battle in battles.items()}
    require_same(f"4 against {rats}", {name: run() for name, run in runs.items()})
    return [seconds / _FIGHTS for seconds in medians(*map(Contender, runs.values()), rounds=7)]


def _in_node(rats: int) -> list[float]:
    ruleset = Reader().check(_RULES).ruleset
    assert ruleset
    request = {"source": javascript_module(lower(ruleset)), "rats": rats, "fights": _FIGHTS}
    command = ["node", str(_RULES.with_name("node") / "party.mjs")]
    times = json.loads(
        subprocess.check_output(command, input=json.dumps(request), encoding="utf-8")
    )
    return [times["generated"], times["byHand"]]


def _sampled(rats: int) -> list[Row]:
    engine = Engine(load_ruleset(str(_RULES)))
    rule = engine.ruleset.by_name["battle"]
    assert isinstance(rule, Rule)
    asked = Call(engine, rule, {"rats": rats}, {}), {"won": (outputs_of(rule)["won"],)}

    def ours() -> Fraction:
        return estimates(*asked, None, _SAMPLE, 1, None, None)["won"].chances[True]

    def theirs() -> Fraction:
        rng = Random(1)
        return Fraction(sum(party_by_hand.battle(rats, rng)[0] for _ in range(_SAMPLE)), _SAMPLE)

    work, found = f"A sample of {_SAMPLE:,} fights of 4 against {rats}", []
    if abs((share := ours()) - theirs()) > 2 * margin_of_chance(share, _SAMPLE):
        raise Disagreement(f"{work}: the estimates are too far apart")
    clocks: dict[str, Callable[[], float]] = {
        "by the clock": perf_counter,
        "in processor time": lambda: process_time() + children_time(),
    }
    for words, clock in clocks.items():
        own, plain = medians(*(Contender(run, clock=clock) for run in (ours, theirs)), rounds=5)
        beside = f"a plain script {duration(plain)}"
        found.append(Row(f"{work}, {words}", duration(own), beside, at_most(3, own / plain)))
    return found


def rows() -> list[Row]:
    found = []
    for (engine, timed), rats in product([("Python", _in_python), ("Node", _in_node)], (6, 30)):
        work, (ours, theirs) = f"A fight of 4 against {rats} in {engine}", timed(rats)
        beside = f"a plain script {duration(theirs)}"
        found.append(Row(work, duration(ours), beside, at_most(3, ours / theirs)))
    return [*found, *_sampled(6)]
