"""Two tallies against each other. Every expected figure is a geometric series, summed by hand."""

from fractions import Fraction

import pytest
from support import game, passes

from rules_dsl.basics.diagnostics import RulesError

# k tries have the chance p(1 - p)^(k - 1), where p is one in `sides`.
PICK = """
rule pick(sides: whole = 2)
  track tries = 0
  repeat:
    set tries = tries + 1
    roll luck = dice(1, sides)
    stop if luck is 1

rule brief()
  track tries = 0
  repeat 2 times:
    set tries = tries + 1
    roll luck = d2
    stop if luck is 1
"""


def race(*steps, calls=("a = pick()", "b = pick()")):
    return PICK + "\nrule race()\n" + "".join(f"  {step}\n" for step in (*calls, *steps))


@pytest.mark.parametrize(
    ("test", "chance"),
    [
        ("a.tries is b.tries", "1/3"),
        ("a.tries is not b.tries", "2/3"),
        ("a.tries < b.tries", "1/3"),
        ("a.tries >= b.tries", "2/3"),
        ("a.tries + 1 is b.tries", "1/6"),
        ("a.tries is 2 * b.tries", "1/7"),
        ("a.tries / 2 > b.tries", "1/7"),
        ("10 - a.tries > 9 - b.tries", "2/3"),
        ("a.tries > 1 and a.tries is b.tries", "1/12"),
        ("a.tries > 2 or b.tries > a.tries", "9/16"),
    ],
)
def test_two_calls_of_one_rule_are_independent(test, chance):
    text = race(f"give it = {test}")
    assert game(text).odds("race", "it")[True] == Fraction(chance)
    passes(f'{text}example "So"\n  run race()\n  expect chance(it) is percent(100 * {chance})')


@pytest.mark.parametrize(
    ("calls", "tie", "first"),
    [
        (["a = pick()", "b = pick(3)"], "1/4", "1/2"),
        (["a = brief()", "b = brief()"], "1/2", "1/4"),
        (["a = brief()", "b = pick()"], "3/8", "3/8"),
    ],
)
def test_who_is_done_first(calls, tie, first):
    winner = 'if a.tries < b.tries then "a" else if b.tries < a.tries then "b" else "tie"'
    found = game(race(f"give it = {winner}", calls=calls)).odds("race", "it")
    tie, first = Fraction(tie), Fraction(first)
    assert found == {"a": first, "b": 1 - tie - first, "tie": tie}


def test_two_loops_of_one_rule():
    loop = "track {0} = 0\n  repeat:\n    set {0} = {0} + 1\n    roll x = d2\n    stop if x is 1"
    text = race("give it = m is n", calls=[loop.format("m"), loop.format("n")])
    assert game(text).odds("race", "it")[True] == Fraction(1, 3)


def test_a_race_in_each_round():
    steps = ["track heats = 0", "repeat:", "  a = pick()", "  b = pick()"]
    steps += ["  set heats = heats + 1", "  stop if a.tries is not b.tries"]
    example = 'example "So"\n  run race()\n  expect average(heats) is 3/2'
    passes(race(*steps, calls=[]) + example)


@pytest.mark.parametrize(
    "steps",
    [
        ["give it = if a.tries > b.tries then a.tries else 0"],
        ["c = pick()", "give it = a.tries > b.tries and a.tries > c.tries"],
        ["same = a.tries", "give it = same + 0 < a.tries"],
        ["c = ahead(a.tries, b.tries)", "give it = if c.first then a.tries else 0"],
        [
            "track it = 0",
            "repeat:",
            "  c = pick()",
            "  d = pick()",
            "  set it = it + c.tries",
            "  stop if c.tries > d.tries",
        ],
    ],
)
def test_what_would_take_two_tallies_for_independent_when_they_are_not_is_refused(steps):
    ahead = "rule ahead(x: whole, y: whole)\n  z = pick()\n  give first = x + 0 * z.tries > y\n"
    with pytest.raises(RulesError, match="has no bound"):
        game(race(*steps) + ahead).odds("race", "it")


def test_a_gain_that_is_positive_only_from_the_first_try_on():
    """Gold is at most 6 with gains of 1, 3 and 5, which have the chances 1/2, 1/4 and 1/8."""
    steps = ["track gold = 0", "repeat:", "  a = pick()", "  set gold = gold + (2 * a.tries - 1)"]
    steps += ["  roll x = d3", "  stop if x is 1", "give rich = gold > 6"]
    gains = {1: Fraction(1, 2), 3: Fraction(1, 4), 5: Fraction(1, 8)}

    def ends_within(room):
        more = (
            c * (1 + 2 * ends_within(room - gain)) / 3 for gain, c in gains.items() if gain <= room
        )
        return sum(more, Fraction(0))

    assert game(race(*steps, calls=[])).odds("race", "rich")[False] == ends_within(6)


@pytest.mark.parametrize(
    ("test", "chance"), [("best is 1", "1/4"), ("(best or else 0) > 3", "1/16")]
)
def test_a_tally_that_one_branch_puts_where_none_was(test, chance):
    steps = ["track best: whole? = none", "roll c = d2", "if c is 1:", "  set best = a.tries"]
    text = race(*steps, f"give it = {test}", calls=["a = pick()"])
    assert game(text).odds("race", "it")[True] == Fraction(chance)


@pytest.mark.parametrize("side", [1, 2])
def test_a_finite_tally_is_listed_beside_one_that_runs_the_other_way(side):
    steps = ["track gold = 0", "repeat 2 times:", "  roll e = d2", "  set gold = gold - e"]
    steps += ["roll c = d2", "a = pick()", f"give it = if c is {side} then gold else a.tries"]
    found = game(race(*steps, calls=[])).odds("race", "it")
    assert (found[-3], found[2]) == (Fraction(1, 4), Fraction(1, 8))


def test_a_tally_is_read_by_the_loop_of_a_called_rule():
    """A d6 beats k tries with (6 - k)/6, so twice with the sum of 2^-k ((6 - k)/6)^2."""
    heal = "rule heal(days: whole)\n  track hp = 0\n  repeat 2 times:\n    roll r = d6\n"
    heal += "    if r > days:\n      set hp = hp + 1\n"
    text = heal + race("h = heal(a.tries)", "give it = h.hp", calls=["a = pick()"])
    twice = sum(Fraction(6 - k, 6) ** 2 / 2**k for k in range(1, 6))
    assert game(text).odds("race", "it")[2] == twice


def test_a_race_whose_loop_may_copy_an_earlier_tally():
    """With no 2 on the way, b is k with 3^-k, and c is below that with 1 - 2^(1 - k)."""
    steps = ["track b = 0", "track keep = 0", "repeat:", "  set b = b + 1", "  roll y = d3"]
    steps += ["  if y is 2:", "    set keep = a.tries", "  stop if y is 1", "c = pick()"]
    steps += ["track it = no", "if keep < 1:", "  set it = b > c.tries"]
    assert game(race(*steps, calls=["a = pick()"])).odds("race", "it")[True] == Fraction(1, 10)


def test_each_of_many_branches_may_ask_for_a_tally_of_its_own():
    steps = ["roll k = d20", "track it = no"]
    for n in range(1, 16):
        steps += [f"if k is {n}:", f"  track t{n} = 0", "  repeat:", f"    set t{n} = t{n} + 1"]
        steps += [f"    roll c{n} = d2", f"    stop if c{n} is 1", f"  set it = t{n} > 2"]
    assert game(race(*steps, calls=[])).odds("race", "it")[True] == Fraction(15, 20 * 4)
