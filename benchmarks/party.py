"""A party's fight in the Python engine, beside a plain script of that one fight."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import rules_dsl
from benchmarks import party_by_hand
from benchmarks.table import Row, at_most, duration
from benchmarks.timing import Contender, medians, require_same

_FIGHTS = 100
Battle = Callable[[int, Random], tuple[bool, int]]


def generated() -> Battle:
    engine = rules_dsl.load(Path(__file__).with_name("party.rules")).engine

    def battle(rats: int, rng: Random) -> tuple[bool, int]:
        fight = engine.battle(rats, rng=rng)
        return fight.won, fight.rounds

    return battle


def fights(battle: Battle, rats: int) -> list[tuple[bool, int]]:
    rng = Random(rats)
    return [battle(rats, rng) for _ in range(_FIGHTS)]


def rows() -> list[Row]:
    found, battles = [], {"rules-dsl": generated(), "a plain script": party_by_hand.battle}
    for rats in (6, 30):
        work, runs = (
            f"A fight of 4 against {rats}",
            [partial(fights, b, rats) for b in battles.values()],
        )
        require_same(work, {name: run() for name, run in zip(battles, runs, strict=True)})
        ours, theirs = (seconds / _FIGHTS for seconds in medians(*map(Contender, runs), rounds=7))
        found.append(
            Row(
                work,
                duration(ours),
                f"a plain script {duration(theirs)}",
                at_most(3, ours / theirs),
            )
        )
    return found
