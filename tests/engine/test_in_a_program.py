"""What a host program brings to an engine: threads, and values of other libraries and sets."""

import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from numbers import Integral
from operator import ge, gt, le, lt, sub
from threading import Barrier

import pytest
from support import game

GAME = """
    ladder rank: Novice, Veteran
    ladder wind: Calm, Gusty
    rule swing(bonus: whole)
      roll total = 1d6 + bonus
    rule attack(bonus: 0..9, reach: number = 1)
      hit = swing(bonus)
      pool hand = 2d6
      give harm = (hit.total + highest(hand)) * reach
      give lands = hit.total >= 7
"""


@Integral.register
class Int64:
    """Like numpy's integers, it is an `Integral` and no `int`."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


@pytest.fixture(scope="module")
def loaded():
    return game(GAME)


def test_integers_of_another_library_are_taken_as_plain_ones(loaded):
    rolled = {"hit.total": Int64(5), "hand": [Int64(2), Int64(6)]}
    harm = loaded.engine.attack(Int64(1), Int64(3), rolled=rolled).harm
    assert (type(harm), harm) == (int, 33)
    assert loaded.odds("attack", "harm", {"bonus": Int64(1)}, rolled) == {11: 1}
    with pytest.raises(loaded.engine.Refused, match="not 10"):
        loaded.engine.attack(Int64(10))


@pytest.mark.parametrize("operation", [lt, le, gt, ge, sub])
def test_steps_of_two_ladders_do_not_compare(loaded, operation):
    with pytest.raises(TypeError):
        operation(loaded.engine.Rank.NOVICE, loaded.engine.Wind.GUSTY)


def test_threads_ask_for_odds_at_once_and_leave_the_recursion_limit_alone(monkeypatch):
    games, together, limits_set = [game(GAME) for _ in range(10)], Barrier(8, timeout=30), []

    def ask(bonus):
        together.wait()
        return [each.odds("attack", "lands", {"bonus": bonus}).get(True, 0) for each in games]

    monkeypatch.setattr(sys, "setrecursionlimit", limits_set.append)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as threads:
            found = list(threads.map(ask, range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert found == [[Fraction(min(bonus, 6), 6)] * 10 for bonus in range(8)]
    assert limits_set == []
