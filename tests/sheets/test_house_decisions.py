"""House rules that add, remove or change a decision: their engine, differences and marks."""

import pytest
from reading import sheets
from support import checked, game, problems

from rules_dsl.diff import changes

CHOOSE = "  choose bet from 1..3 usually stake\n"
WAGER = f'rule wager() "Wager"\n  roll face = d6\n{CHOOSE}  give gain = face * bet\n'
BASE = f"""\
ruleset "Base"
  die d6
hidden value stake = 2
choice act "Acts": Move, Rest
{WAGER}\
rule night() "Night"
  game = wager()
  give gain = game.gain
rule train() "Train"
  choose skill from [1D, 2D] usually 1D
rule march() "March"
  choose deed from act usually Move
rule toss() "Toss"
  roll face = d6
rule tosses() "Tosses"
  one = toss()
  give face = one.face
"""
WORDS = "For bet, choose any number from 1 to {}. The usual choice is {}"
ASKING_TOSS = 'replace rule toss() "Toss"\n  choose face from 1..6 usually 3'


def house(change):
    return f'ruleset "House"\n  extends "base"\n{change}\n'


def wager(step):
    return "replace " + WAGER.replace(CHOOSE, f"  {step}\n")


@pytest.mark.parametrize(
    ("step", "new"),
    [
        ("choose bet from 1..3 usually 3", WORDS.format(3, 3)),
        ("choose bet from 1..4 usually stake", WORDS.format(4, "stake (2)")),
        ("bet = 1", "Bet is 1"),
        ("pick bet from 1..3", "From the range from 1 to 3, pick the first, and call it bet"),
        ("choose  bet from 1 .. 3 usually (stake)", None),
    ],
)
def test_the_difference_of_a_step(step, new):
    found = changes(checked(BASE), checked(house(wager(step)), base=BASE))
    wanted = [("wager", WORDS.format(3, "stake (2)"), new)] if new else []
    assert [(c.name, c.difference.old, c.difference.new) for c in found] == wanted


@pytest.mark.parametrize(
    ("change", "marked"),
    [
        (wager("choose bet from 1..3 usually 3"), ["Wager", "Night"]),
        (wager("bet = 1"), ["Wager", "Night"]),
        ("replace hidden value stake = 1", ["Wager", "Night"]),
        (ASKING_TOSS, ["Toss", "Tosses"]),
        ('replace choice act "Acts": Move, Rest, Hide', ["Acts", "March"]),
        ("  die d8", []),
    ],
)
def test_what_a_change_reaches(change, marked):
    lines = sheets(house(change), base=BASE)["game.md"].splitlines()
    titles = [line.strip("# ◆") for line in lines if line.startswith("#") and line.endswith("◆")]
    assert titles == marked


def test_a_caller_in_the_base_gains_and_loses_the_decision():
    engine = game(house(f"{ASKING_TOSS}\n{wager('bet = 1')}"), base=BASE).engine
    assert (engine.tosses().face, engine.tosses(chosen={"one.face": 6}).face) == (3, 6)
    with pytest.raises(TypeError):
        engine.night(chosen={"game.bet": 1})


def test_a_strategy_for_a_decision_that_is_gone_is_an_error():
    base = BASE + 'strategy "Bets"\n  run wager() for most gain\n  show bet\n'
    found = problems(house(wager("bet = 1")), base=base)
    assert [d.message for d in found if d.severity == "error"] == [
        "`wager` has no decision, so there is no best play"
    ]
