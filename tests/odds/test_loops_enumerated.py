"""Loops over every kind of value, with and without real dice, against the plain engine."""

import json
from collections import Counter
from fractions import Fraction
from textwrap import indent

import pytest
from enumeration import REFUSED, every_outcome
from support import checked, game, output_odds, passes, problems

from rules_dsl.execute.engine import Engine
from rules_dsl.model.ruleset import Rule, outputs_of
from rules_dsl.runtime import json_form

FRAME = """
measure length: m, km = 1000 m

ladder speed
  | Speed | Worth |
  | Slow  | 1     |
  | Brisk | 2     |
  | Fast  | 4     |

choice gear
  | Gear  | Cost |
  | Torch | 1    |
  | Rope  | 5    |

record fighter
  | Fighter | HP | Weapon |
  | Guard   | 3  | d2     |
  | Brute   | 4  | d3     |

formula twice(n: whole) = 2 * n

rule swing(bonus: whole = 0)
  roll die = d2
  give total = die + bonus

rule flurry(times: whole)
  track total = 0
  repeat times times:
    roll die = d2
    set total = total + die

random omen
  | d3  | Omen                    | Hours |
  | 1   | {d2} crows              | 2     |
  | 2–3 | {d2 times loot} in mist | 0     |

random loot
  | Loot       |
  | a spoon    |
  | {d2} coins |

rule play()
  track n = 0
"""

# The steps of `play`, with `;` for a new line.
LOOPS = {
    "no rounds": "roll k = dF;repeat k times:;  roll a = d2;  set n = n + a",
    "a count worked out once": "set n = 2;repeat n times:;  roll a = d2;  set n = n + a",
    "until comes first": "roll k = d2;repeat until k is 1 or n > 1:;  roll a = d2;  set n = n + a",
    "a count or until": "repeat 3 times until n >= 3:;  roll a = d3;  set n = n + a",
    "ends worked out once": (
        "roll k = d2;set n = k;track x: 0..n = 1;"
        "repeat 3 times:;  roll a = dF;  set x = x + a;  set n = n + 1"
    ),
    "a start past an end": "roll k = d4;track x: 2..3 = k;repeat 2 times:;  set n = n + x",
    "stop leaves the inner loop": (
        "repeat 2 times:;  repeat 2 times:;    roll a = d2;    stop if a is 1;"
        "    set n = n + 1;  set n = n * 3"
    ),
    "a track ends with its round": (
        "repeat 2 times:;  track x = 1;  for i in 1..2:;    roll a = d2;    set x = x * a;"
        "  set n = n + x"
    ),
    "a value kept from before": (
        "roll k = d2;set n = k;old = n;repeat 2 times:;  set n = n + old;give was = old"
    ),
    "two values change places": (
        "track x = 1;repeat 3 times:;  roll a = d2;  old = x;  set x = n + a;  set n = old"
    ),
    "a loop in a branch": (
        "roll k = d2;if k is 1:;  repeat 2 times:;    roll a = d2;    set n = n + a"
    ),
    "a refusal": 'repeat 3 times:;  roll a = d3;  require n + a < 6, "Bust.";  set n = n + a',
    "a division by zero": "track x: number = 0;repeat 2 times:;  roll a = dF;  set x = x + 1 / a",
    "a refusal in an idle loop": 'repeat 2 times:;  roll a = d3;  require a > 1, "One."',
    "an amount": (
        "track way: 0 m..500 m = 0 m;repeat 3 times:;  roll a = d2;  set way = way + a * 100 m"
    ),
    "a step of a ladder": "track s = Brisk;repeat 3 times:;  roll a = dF;  set s = s + a",
    "a member": (
        "track g = Torch;repeat 3 times until g is Rope:;  roll a = d3;"
        "  set g = if a is 1 then Rope else Torch;  set n = n + g.cost"
    ),
    "an optional value": (
        "track s: speed? = none;repeat 3 times:;  roll a = d3;  if a > 1:;"
        "    set s = if s is none then Slow else s + 1"
    ),
    "an optional tally": (
        "track x: whole? = none;repeat 2 times:;  roll a = dF;  if a > 0:;"
        "    set x = (x or else 0) + a"
    ),
    "a record": (
        "track f = Guard;repeat 3 times until f.hp <= 0:;  roll a = f.weapon;"
        "  set f = fighter(f, hp = f.hp - a)"
    ),
    "a list": (
        "track bag: list of gear = [Torch];repeat 2 times:;  roll a = d2;  if a is 1:;"
        "    set bag = [Rope, Rope];  set n = n + sum(bag.cost)"
    ),
    "a list that changes under its for": (
        "track xs: list of whole = [1, 2];for x in xs:;  roll a = d2;  set xs = [a, x, n];"
        "  set n = n + x"
    ),
    "dice": (
        "track hand = 1d2;repeat 2 times:;  roll a = hand;  set n = n + a;"
        "  if a is 1:;    set hand = hand + d2"
    ),
    "a text": 'track log = "";repeat 2 times:;  roll a = d2;  set log = "{log}{a}"',
    "for a pool": "pool p = 3d3;for face in p:;  set n = n * 4 + face;  stop if face is 2",
    "for a pool, added up": (
        "pool p = 3d3;for face in p:;  set n = n + twice(face);give top = highest(p)"
    ),
    "for a set": "for g in gear:;  roll a = d2;  set n = n * 2 + a * g.cost",
    "for a ladder": (
        "track last = Slow;for s in speed:;  roll a = d3;  stop if a < s.worth;  set last = s"
    ),
    "for steps": "roll k = d3;for s in (Slow + (k - 1))..Brisk:;  set n = n * 3 + s.worth",
    "for presets": "for f in fighter:;  roll a = f.weapon;  set n = n * 5 + a + f.hp",
    "for a list": "for g in [2 × Torch, Rope, Torch]:;  roll a = d2;  set n = n * a + g.cost",
    "for rolled items": "roll k = d2;roll j = d2;for x in [k, j, k]:;  set n = n * 3 + x",
    "for a rolled range": "roll k = d3;for i in 1..(k - 1):;  roll a = dice(i, 2);  set n = n + a",
    "a pool in a round": "repeat 2 times:;  pool p = 2d3;  set n = n + count(p, 2+) + highest(p)",
    "a pool that shrinks": (
        "set n = 2;repeat 3 times until n is 0:;  pool p = dice(n, 2);  set n = count(p, 2)"
    ),
    "for a pool in a round": "repeat 2 times:;  pool p = 2d2;  for x in p:;    set n = n * 2 + x",
    "a pool from before": "pool p = 2d3;for i in 1..3:;  set n = n * 3 + count(p, i)",
    "a rule as a roll": "repeat 2 times:;  roll a = swing(n);  set n = n + a",
    "a rule that loops": "for i in 1..2:;  a = flurry(i);  set n = n * 2 + a.total",
    "a rule that loops, as a roll": "repeat 2 times:;  roll a = flurry(2);  set n = n + a",
    "two loops of one roll": (
        "repeat 2 times:;  roll a = d2;  set n = n + a;  stop if a is 1;"
        "repeat 2 times:;  roll a = d3;  set n = n * 3 + a"
    ),
    "a roll in two branches": (
        "repeat 3 times:;  if n < 2:;    roll a = d2;    set n = n + a;"
        "  else if n < 4:;    roll a = d3;    set n = n * a"
    ),
    "a random table": "repeat 2 times:;  seen = omen();  set n = n + seen.hours + seen.total",
    "a random table as a roll": "repeat 2 times:;  roll a = omen();  set n = n * 3 + a",
}
SUPPLIED = [
    ("a count or until", {"a": 1}),
    ("a count or until", {"a": [1, 1]}),
    ("a count or until", {"a": [3, 3, 3, 3]}),
    ("a count or until", {"a": []}),
    ("a refusal", {"a": [3, 2]}),
    ("stop leaves the inner loop", {"a": [1, 2, 2]}),
    ("two loops of one roll", {"a": [1, 3]}),
    ("two loops of one roll", {"a": [2, 2, 3]}),
    ("a roll in two branches", {"a": [2, 1]}),
    ("for a rolled range", {"a": [2, 4]}),
    ("for a pool", {"p": [1, 3, 2]}),
    ("a pool in a round", {"p": [[1, 3]]}),
    ("a pool that shrinks", {"p": [[2, 2], [1, 2]]}),
    ("a pool that shrinks", {"p": [[2, 1], [1, 2]]}),
    ("for a pool in a round", {"p": [[1, 2]]}),
    ("a rule as a roll", {"a": [7]}),
    ("a rule as a roll", {"a.die": [2]}),
    ("a rule as a roll", {"a": [7], "a.die": [2]}),
    ("a rule that loops", {"a.die": [2, 1]}),
    ("a rule that loops, as a roll", {"a.die": [2, 1, 2]}),
    ("a rule that loops, as a roll", {"a": [4], "a.die": [2]}),
    ("a random table", {"seen.total": [1]}),
    ("a random table", {"seen.total": [1, 2], "seen.braces": [2, 1, 2]}),
    ("a random table", {"seen.braces": [2, 2]}),
    ("a random table", {"seen.total": [1, 9]}),
]


def source(name):
    return FRAME + indent(LOOPS[name].replace(";", "\n"), "  ") + "\n"


def comparable(value, is_pool):
    return json.dumps(sorted(value) if is_pool else value, sort_keys=True)


@pytest.mark.parametrize(("name", "rolled"), [(name, {}) for name in LOOPS] + SUPPLIED, ids=str)
def test_odds_are_those_of_every_fall_of_the_dice(name, rolled):
    ruleset = checked(source(name))
    engine, rule = Engine(ruleset), ruleset.get("play", Rule)
    outputs = outputs_of(rule)

    def outcome(rng):
        result = engine.call("play", {}, rolled=rolled, rng=rng).as_dict()
        return tuple(comparable(result[output], output == "p") for output in outputs)

    results = every_outcome(outcome, engine.refused)
    refused = results.pop(REFUSED, 0)
    for place, (output, expr) in enumerate(outputs.items()):
        expected, found = Counter(), Counter()
        for result, chance in results.items():
            expected[result[place]] += chance
        odds = output_odds(engine, rule, expr, {}, rolled)
        for value, chance in odds.chances.items():
            found[comparable(json_form(value), output == "p")] += chance
        assert (output, found, odds.refused, odds.endless) == (output, expected, refused, 0)


def example(name, rolled, claim):
    return (
        f'{source(name)}\nexample "Real dice"\n  run play()\n  rolled {rolled}\n  expect {claim}\n'
    )


@pytest.mark.parametrize(
    ("name", "rolled", "claim"),
    [
        ("a count or until", "a = [1, 1, 2]", "n is 4"),
        ("a count or until", "a = 3", "n is 3"),
        ("a count or until", "a = [1, 1]", "average(n) is 4"),
        ("two loops of one roll", "a = [1, 3, 2]", "n is 20"),
        ("two loops of one roll", "a = [2, 2, 3]", "average(n) is 47"),
        ("a pool in a round", "p = [[1, 3], [2, 2]]", "n is 8"),
        ("a rule that loops", "a.die = [2, 1, 2]", "n is 7"),
        ("for a rolled range", "a = [2, 4]", "average(n) is 8/3"),
        ("a random table", "seen.total = [1, 2], seen.braces = [2, 1, 1]", "n is 5"),
    ],
)
def test_an_example_takes_a_list_that_some_way_uses_up(name, rolled, claim):
    passes(example(name, rolled, claim))


@pytest.mark.parametrize("claim", ["n >= 0", "average(n) >= 0", "chance(n >= 0) is 100%"])
@pytest.mark.parametrize(
    ("name", "rolled"),
    [
        ("a count or until", "a = [3, 1]"),
        ("two loops of one roll", "a = [1, 3, 2, 2]"),
        ("for a rolled range", "a = [2, 4, 2]"),
        ("a pool in a round", "p = [[1, 3], [2, 2], [1, 1]]"),
        ("a rule that loops", "a.die = [2, 1, 2, 1]"),
        ("a random table", "seen.total = [1, 1], seen.braces = [2, 1, 1]"),
    ],
)
def test_an_example_fails_if_no_way_uses_the_whole_list(name, rolled, claim):
    text = example(name, rolled, claim)
    (error,) = [found for found in problems(text) if found.severity == "error"]
    assert "use" in error.message, error.message


def test_a_loop_without_a_bound_throws_dice_past_the_end_of_its_list():
    text = FRAME + "  repeat:\n    set n = n + 1\n    roll a = d2\n    stop if a is 1\n"
    passes(f'{text}example "Two"\n  run play()\n  rolled a = [2, 2]\n  expect average(n) is 4')
    first, second, *_ = game(text).odds("play", "n", rolled={"a": [2, 2]}).items()
    assert (first, second) == ((3, Fraction(1, 2)), (4, Fraction(1, 4)))


CROWS, MIST = "d2 crows", "d2 × Loot in mist"


@pytest.mark.parametrize(
    ("rolled", "expected"),
    [
        ({}, {CROWS: Fraction(1, 3), MIST: Fraction(2, 3)}),
        ({"total": 1}, {CROWS: 1}),
        ({"total": 1, "braces": [2]}, {"2 crows": 1}),
        ({"total": 2, "braces": [2, 1, 2, 1]}, {"a spoon, 1 coins in mist": 1}),
    ],
    ids=str,
)
def test_the_odds_of_a_random_tables_text_are_by_row(rolled, expected):
    assert game(FRAME).odds("omen", "omen", rolled=rolled) == expected


def test_the_text_of_a_random_table_in_a_loop_is_by_row():
    text = FRAME + '  track last = ""\n  repeat:\n    seen = omen()\n    set last = seen.omen\n'
    text += "    roll a = d2\n    stop if a is 1 or seen.hours > 0\n"
    assert game(text).odds("play", "last") == {CROWS: Fraction(1, 2), MIST: Fraction(1, 2)}
