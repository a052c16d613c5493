"""A party's fight in each engine, beside a plain script of that one fight."""

import json
import subprocess
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

import rules_dsl
from benchmarks import party_by_hand
from benchmarks.table import Row, at_most, duration
from benchmarks.timing import Contender, medians, require_same
from rules_dsl.codegen.javascript.module import javascript_module
from rules_dsl.lower.ruleset import lower
from rules_dsl.project.reader import Reader

_RULES, _FIGHTS = Path(__file__).with_name("party.rules"), 100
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


def rows() -> list[Row]:
    found = []
    for (engine, timed), rats in product([("Python", _in_python), ("Node", _in_node)], (6, 30)):
        work, (ours, theirs) = f"A fight of 4 against {rats} in {engine}", timed(rats)
        beside = f"a plain script {duration(theirs)}"
        found.append(Row(work, duration(ours), beside, at_most(3, ours / theirs)))
    return found
