"""Odds never pass over a limit at which an engine would refuse the call."""

from fractions import Fraction

import pytest
from support import game, passes, problems

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import RulesError

PARTS = """
choice gear: Rope, Oil

rule wait(sides: whole)
  repeat:
    roll die = dice(1, sides)
    stop if die is 1

rule idle(rounds: whole)
  track n = 0
  repeat rounds times:
    set n = n + 1

random loot
  | Find   |
  | {coin} |

random coin
  | Coin |
  | Gold |
"""


def rule(*steps):
    return PARTS + "\nrule play()\n" + "".join(f"  {s}\n" for s in (*steps, "roll last = d2"))


def never_refused(text):
    return f'{text}\nexample "Never"\n  run play()\n  expect chance(refused) is 0%'


@pytest.mark.parametrize(
    ("steps", "passed"),
    [
        # (1 - 1/n)^100000 of the games are longer: 61%, and 1 in 390,000.
        (["x = wait(200000)"], "100,000 rounds"),
        (["x = wait(7776)"], "100,000 rounds"),
        (["repeat 40 times:", "  x = wait(3000)"], "100,000 rounds"),
        (["repeat:", "  x = wait(200)", "  roll y = d100", "  stop if y is 1"], "100,000 rounds"),
        (["repeat 400 times:", "  x = idle(400)"], "100,000 rounds"),
        (["roll n = d2", "x = idle(30000 * n).n + idle(30000 * n).n"], "100,000 rounds"),
        (["x = idle(60000)", "y = idle(60001)"], "100,000 rounds"),
        (["repeat 6000 times:", "  x = loot()", "  y = loot()"], "10,000 times"),
        (["repeat 1001 times:", "  roll x = 10000d6"], "10,000,000 dice"),
        (["track l = [9990 × Rope]", "repeat 11 times:", "  set l = l + [Oil]"], "10,000 items"),
        (["track n = 2", "repeat 20 times:", "  set n = n * n"], "4,000 digits"),
        (["l = [9999 × Oil]", "repeat 1100 times:", "  stop if Rope in l"], "10,000,000 dice"),
    ],
)
def test_a_limit_error_where_the_engine_would_refuse(steps, passed):
    with pytest.raises(RulesError, match=passed):
        game(rule(*steps)).odds("play", "last")
    (error,) = problems(never_refused(rule(*steps)))
    # Where the engine is past its limit before it throws a die, that is the whole answer.
    assert passed in error.message if error.code == "limit" else "it is 100%" in error.message


def test_work_on_a_list_counts_though_only_long_games_pass_the_limit():
    """Each round takes 9,999, and (1 - 1/200)^1000 is 0.7%."""
    steps = ["l = [9999 × Oil]", "repeat:", "  roll y = d200", "  stop if Rope in l or y is 1"]
    with pytest.raises(RulesError, match="10,000,000 dice"):
        game(rule(*steps)).odds("play", "last")


def test_growth_counts_in_a_game_that_may_also_never_end():
    steps = ["track n = 2", "repeat 20 times:", "  set n = n * n", "roll y = d2", "repeat:"]
    with pytest.raises(RulesError, match="4,000 digits"):
        game(rule(*steps, "  roll z = d2", "  stop if y is 1 or z is 3")).odds("play", "last")


def test_a_short_game_is_not_refused_for_a_long_one_that_it_hardly_reaches():
    """The gambler's ruin at roulette: from near the top, play would take 19,000 rounds."""
    steps = ["track x = 10", "repeat until x in [0, 1000]:", "  roll y = d38"]
    odds = game(rule(*steps, "  set x = x + (if y <= 18 then 1 else -1)")).odds("play", "x")
    against = Fraction(20, 18)
    assert odds[1000] == (against**10 - 1) / (against**1000 - 1)


def test_a_walk_between_far_walls_is_too_long():
    """Of a fair walk from the middle of 0..300, about 0.5% of the games pass 100,000 rounds."""
    walk = [
        "track x = 150",
        "repeat until x in [0, 300]:",
        "  roll y = d2",
        "  set x = x + 2 * y - 3",
    ]
    with pytest.raises(RulesError, match="100,000 rounds"):
        game(rule(*walk)).odds("play", "x")


@pytest.mark.parametrize(
    "steps",
    [
        ["x = wait(5000)"],
        ["repeat 300 times:", "  x = wait(100)"],
        ["repeat:", "  x = wait(40)", "  roll y = d100", "  stop if y is 1"],
        ["x = idle(100000)"],
        ["repeat 10000 times:", "  x = loot()"],
        ["track x = 50", "repeat until x in [0, 100]:", "  roll y = d2", "  set x = x + 2 * y - 3"],
    ],
)
def test_long_games_that_stay_within_the_limits_are_exact(steps):
    assert game(rule(*steps)).odds("play", "last") == {1: Fraction(1, 2), 2: Fraction(1, 2)}


def test_each_run_of_an_example_has_limits_of_its_own():
    example = 'example "Two"\n  run play()\n  run play()\n  expect chance(last is 1) is 50%'
    passes(rule("x = idle(60000)") + example)


def test_a_rule_with_rounds_and_no_dice_takes_a_roll_or_a_case():
    passes(PARTS + 'example "Cases"\n  for m in 1..2\n  run idle(m)\n  expect n is m')
    found = game(rule("roll height = d2", "give harm = idle(height).n")).odds("play", "harm")
    assert found == {1: Fraction(1, 2), 2: Fraction(1, 2)}


@pytest.mark.parametrize(
    "steps",
    [
        [
            "track l = [5000 × Rope]",
            "repeat 12 times:",
            "  roll x = d2",
            "  set l = l + [if x is 1 then Rope else Oil]",
            "give it = count(l, Oil)",
        ],
        [
            "track n: number = 3/2",
            "repeat 12 times:",
            "  set n = n * n",
            "roll x = d100",
            "roll y = d100",
            "give it = n * x / y > n / 2 + x",
        ],
        ["roll x = d1000", "give it = if x > 0 then count([(5000 + x) × Rope], Oil) else 0"],
        ["roll x = d1000", "give it = idle(1000 + x).n"],
    ],
)
def test_large_values_cost_more_steps(monkeypatch, steps):
    """Each of these has far fewer outcomes than there are steps."""
    monkeypatch.setattr(limits, "ODDS_STEPS", 500_000)
    with pytest.raises(RulesError, match="500,000 steps"):
        game(rule(*steps)).odds("play", "it")
