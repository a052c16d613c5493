"""A swept figure reaches its readers by roundabout ways. The figures are by hand."""

import json
import shlex
from fractions import Fraction

import pytest
from support import rules

FIGHTERS = """
record fighter
  | Fighter | HP |
  | Goblin  | 3  |
  | Ogre    | 9  |
value boss = fighter(Goblin, hp = 3)
table foe(n: 1..2)
  | N | Who    |
  | 1 | = boss |
  | 2 | = Ogre |
rule go(who: fighter = boss)
  roll n = d2
  give x = foe(n).hp
"""
TOLL = """
formula twice(n: whole) = n * 2
table toll(n: 1..2)
  | N | Fee        |
  | 1 | 1          |
  | 2 | = twice(n) |
rule go()
  roll n = d2
  give x = toll(n)
"""
REACH = """
value reach = 3
value span = 0..reach
record hero
  | Hero | HP: span |
  | Ada  | 2        |
rule go(steps: 0..reach, who: hero = Ada)
  roll t = d6
  track me = who
  set me.hp = me.hp + t
  give x = t + steps + me.hp
"""
HOARD = """
value purse = 5
random coins
  | d2 | Coins        |
  | 1  | {purse} gold |
  | 2  | nothing      |
random hoard
  | d2 | Loot    |
  | 1  | {coins} |
  | 2  | dust    |
rule go()
  found = hoard()
  give loot = found.loot
"""
SHARED_HEADER = """
choice price
  | Price | Price: whole |
  | Cheap | 1            |
rule go(price = Cheap)
  give x = price.price
"""


@pytest.mark.parametrize(
    "game, options, wanted",
    [
        (FIGHTERS, "--over Goblin.hp=2..4 --over Ogre.hp=9,11", [6, 7] * 3),
        (TOLL, "--over 'toll(2)=3..4' --show 'average(twice(x))'", [4, 5]),
        (REACH, "steps=5 --over reach=4..6", [None, 13, 13.5]),
        (REACH, "steps=0 --over reach=2..3 --over who.hp=3,2", [None, 5.5, 6.5, 6.5]),
        (HOARD, """--over purse=5..6 --show 'chance(loot is "6 gold")'""", [0, 0.25]),
        (SHARED_HEADER, "--over Cheap.price=4..5", [4, 5]),
    ],
    ids=["copy", "callee", "limit", "column limit", "nested table", "shared header"],
)
def test_each_case_is_of_its_own_game(tmp_path, game, options, wanted):
    (tmp_path / "game.rules").write_text(f'ruleset "G"\n{game}', "utf-8")
    show = [] if "--show" in options else ["--show", "average(x)"]
    result = rules("odds", "game.rules", "go", *shlex.split(options), *show, "--json", cwd=tmp_path)
    assert result.exit_code == 0, result.output
    cases = json.loads(result.stdout)["cases"]
    assert [case.get("exact") and Fraction(case["exact"]) for case in cases] == wanted
