"""The odds of loops without a bound. Every expected figure is worked out by hand."""

import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from support import SAMPLES, game, passes, problems, rules, schema

import rules_dsl
from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import RulesError

HALF = Fraction(1, 2)
SKIRMISH = SAMPLES / "skirmish.rules"

# A coin is tossed until it shows 1: k tosses have one chance in 2^k, and their mean is 2.
TOSSES = """
measure length: m, km = 1000 m

bands pace
  | Pace  | Number    |
  | Quick | 2 or less |
  | Slow  | 3+        |

table fee(n: whole)
  | N         | Fee |
  | 1 or less | 10  |
  | 2–3       | 6   |
  | 4+        | 2   |

rule tosses()
  track n = 0
  repeat:
    set n = n + 1
    roll coin = d2
    stop if coin is 1

rule play()
  track n = 0
  track way = 0 m
  track halves: number = 0
  track purse = 10
  track lead = 0
  repeat:
    roll coin = d2
    set n = n + 1
    set way = way + 250 m
    set halves = halves + 1/2
    set purse = purse - 3
    set lead = lead + (if coin is 1 then -1 else 3)
    stop if coin is 1
"""


def after_tosses(*steps):
    return TOSSES + "".join(f"  {step}\n" for step in steps)


def holds(text, claim, call="play()"):
    passes(f'{text}\nexample "Claim"\n  run {call}\n  expect {claim}\n')


def printed(tmp_path, text, *arguments):
    (tmp_path / "game.rules").write_text(f'ruleset "Test"\n{text}', "utf-8")
    return rules("odds", "game.rules", *arguments, cwd=tmp_path)


def limit_error(text, output):
    with pytest.raises(RulesError) as raised:
        game(text).odds("play", output)
    (error,) = raised.value.diagnostics
    assert error.code == "limit"
    return error


def knights(hero, foe):
    return {"hero": {"fighter": "Knight", "hp": hero}, "foe": {"fighter": "Knight", "hp": foe}}


def test_the_first_of_two_knights_to_strike():
    won = rules_dsl.load(SKIRMISH).odds("duel", "won", knights(20, 20))
    assert round(won[True], 12) == Fraction("0.566894233004")
    assert won[True] + won[False] == 1


def test_eight_threads_ask_one_game_at_once():
    questions = [("won", 20), ("rounds", 6), ("hero_hp", 9), ("won", 12)] * 2

    def ask(skirmish, output, hp):
        return skirmish.odds("duel", output, knights(hp, hp))

    alone, shared = rules_dsl.load(SKIRMISH), rules_dsl.load(SKIRMISH)
    with ThreadPoolExecutor(8) as threads:
        found = list(threads.map(lambda question: ask(shared, *question), questions))
    assert found == [ask(alone, *question) for question in questions[:4]] * 2


@pytest.mark.parametrize(
    "claim",
    [
        "average(n) is 2",
        "average(way) is 500 m",
        "average(halves) is 1",
        "average(purse) is 4",
        "average(lead) is 2",
        "average(3 * n + 1) is 7",
        "average(n / 4) is 1/2",
        "average(n + purse) is 6",
        "average(n - lead) is 0",
        "average(way * 50%) is 250 m",
        "chance(n <= 3) is 87.5%",
        "chance(3 >= n) is 87.5%",
        "chance(n is 3) is 12.5%",
        "chance(n is not 1) is 50%",
        "chance(n in 2..3) is 37.5%",
        "chance(n in [1, 3]) is 62.5%",
        "chance(n in 3+) is 25%",
        "chance(n > 40) is percent(100 / (1024 * 1024 * 1024 * 1024))",
        "chance(n < 0) is 0%",
        "chance(way >= 1 km) is 12.5%",
        "chance(halves > 1) is 25%",
        "chance(purse < 0) is 12.5%",
        "chance(2 * n + 1 > 6) is 25%",
        "chance(10 - n > 7) is 75%",
        "chance(n >= 2 and purse > 0) is 37.5%",
        "chance(n is 1 or way > 600 m) is 75%",
        "average(min(n, 2)) is 3/2",
        "average(max(n, 2)) is 5/2",
        "average(clamp(purse, 0, 5)) is 29/8",
    ],
)
def test_what_an_example_may_ask_of_a_tally(claim):
    holds(TOSSES, claim)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["give it = n <= 2"], {False: 1, True: 3}),
        (["if n > 2:", "  give it = 5", "else:", "  give it = n"], {1: 2, 2: 1, 5: 1}),
        (["minutes = n * 6", "give it = minutes > 12"], {False: 3, True: 1}),
        (["roll die = d2", "give it = n > die"], {False: 2.5, True: 1.5}),
        (["give it = pace(min(n, 3)) is Slow"], {False: 3, True: 1}),
        (["give it = fee(min(n, 4))"], {2: 0.5, 6: 1.5, 10: 2}),
        (["roll it = dice(min(n, 2), 2)"], {1: 1, 2: 1.5, 3: 1, 4: 0.5}),
        (['give it = if n > 2 then "long" else "{n}"'], {"1": 2, "2": 1, "long": 1}),
        (["track it: 0..3 = 0", "set it = n"], {1: 2, 2: 1, 3: 1}),
        (['require n < 3, "Too slow."', "give it = n"], {1: 2, 2: 1}),
        (["again = tosses()", "give it = n + again.n <= 3"], {False: 2, True: 2}),
        (["track it = 0", "repeat min(n, 2) times:", "  set it = it + 5"], {5: 2, 10: 2}),
    ],
    ids=lambda case: case[-1] if isinstance(case, list) else "",
)
def test_a_later_step_reads_a_tally(steps, expected):
    in_quarters = {value: Fraction(quarters) / 4 for value, quarters in expected.items()}
    assert game(after_tosses(*steps)).odds("play", "it") == in_quarters


@pytest.mark.parametrize(
    ("steps", "output", "value", "last"),
    [
        ([], "n", lambda k: k, "21+"),
        ([], "halves", lambda k: Fraction(k, 2), "21/2+"),
        ([], "purse", lambda k: 10 - 3 * k, "-53 or less"),
        (["give it = 6 * n"], "it", lambda k: 6 * k, "126+"),
        (["give it = -n"], "it", lambda k: -k, "-21 or less"),
        (["give it = tosses()"], "it.n", lambda k: k, "21+"),
    ],
)
def test_a_tally_is_listed_until_less_than_one_in_a_million_is_left(steps, output, value, last):
    found = {str(v): c for v, c in game(after_tosses(*steps)).odds("play", output).items()}
    assert found == {str(value(k)): HALF**k for k in range(1, 21)} | {last: HALF**20}


def test_the_million_is_of_the_games_that_end():
    text = after_tosses("roll luck = d1000", 'require luck is 1, "Unlucky."')
    *_, (last, chance) = game(text).odds("play", "n").items()
    assert (str(last), chance) == ("21+", HALF**20 / 1000)


def test_the_last_row_and_the_mean_in_json(tmp_path):
    found = json.loads(printed(tmp_path, TOSSES, "play", "--of", "n", "--json").stdout)
    schema("odds").validate(found)
    assert found["outputs"]["n"][-1]["value"] == "21+"
    assert found["outputs"]["n"][-1]["exact"] == "1/1048576"
    assert Fraction(found["means"]["n"]["exact"]) == 2


def test_the_last_row_of_an_amount_has_its_unit(tmp_path):
    shown = printed(tmp_path, TOSSES, "play", "--of", "way").stdout
    assert "mean 500 m" in shown
    assert " m+ " in shown


def test_the_terminal_lists_down_to_one_in_a_million(tmp_path):
    assert " 21+ " in printed(tmp_path, TOSSES, "play", "--of", "n").stdout


def test_a_refusal_may_quote_a_tally():
    text = after_tosses('require n < 3, "{n} is too slow."')
    assert game(text).odds("play", "n") == {1: HALF, 2: HALF**2}


def test_the_command_gives_the_mean_of_a_tally_that_moves_both_ways(tmp_path):
    found = json.loads(printed(tmp_path, TOSSES, "play", "--json").stdout)
    assert found["means"]["lead"]["exact"] == "2"


OUTER = """
rule nested()
  track all = 0
  repeat:
{}
    roll again = d2
    stop if again is 1
"""


@pytest.mark.parametrize(
    "inner",
    [
        "track n = 0\nrepeat:\n  set n = n + 1\n  roll c = d2\n  stop if c is 1\nset all = all + n",
        "repeat:\n  set all = all + 1\n  roll c = d2\n  stop if c is 1",
        "run = tosses()\nset all = all + run.n",
        "roll more = tosses()\nset all = all + more",
    ],
)
def test_a_tally_is_added_to_an_outer_loops_tally(inner):
    """Each toss is the very last with one chance in four."""
    text = TOSSES.replace("rule play()", "  give total = n\n\nrule play()")
    text += OUTER.format("\n".join(f"    {line}" for line in inner.splitlines()))
    holds(text, "average(all) is 4 and chance(all <= 2) is 43.75%", "nested()")
    *listed, (last, rest) = game(text).odds("nested", "all").items()
    assert listed == [(k, Fraction(3, 4) ** (k - 1) / 4) for k in range(1, 50)]
    assert (str(last), rest) == ("50+", Fraction(3, 4) ** 49)


@pytest.mark.parametrize(
    ("step", "name"),
    [
        ("give it = lead", "lead"),
        ("give it = lead > 2", "lead"),
        ("give it = n mod 2", "n"),
        ("give it = pace(n)", "n"),
        ("give it = fee(n)", "n"),
        ("give it = n * n", "n"),
        ("give it = 1 / n", "n"),
        ('give it = "{n} tosses"', "n"),
        ("roll it = dice(n, 6)", "n"),
        ("give it = [n, 1]", "n"),
    ],
)
def test_any_other_question_names_the_value_and_offers_a_way_out(step, name):
    passes(text := after_tosses(step))
    error = limit_error(text, "it")
    assert f"`{name}`" in error.message
    assert f"track {name}: " in error.hint
    assert "--sample" in error.hint


def test_a_tally_that_a_question_leaves_alone_is_no_obstacle():
    text = after_tosses("give odd = n mod 2", "give it = n > 1")
    assert game(text).odds("play", "it") == {False: HALF, True: HALF}


def test_a_gap_that_widens_and_narrows():
    """The gambler's ruin at two to one, from 1 of 4: (1 - 1/2) / (1 - 1/16), in 17/5 rounds."""
    text = """
rule play()
  track gap: 0..4 = 1
  track rounds = 0
  repeat until gap in [0, 4]:
    roll die = d3
    set gap = gap + (if die > 1 then 1 else -1)
    set rounds = rounds + 1
"""
    assert game(text).odds("play", "gap") == {0: Fraction(7, 15), 4: Fraction(8, 15)}
    holds(text, "average(rounds) is 17/5")


# Each round ends well, is refused, is stuck for good, or is played again.
FATES = """
rule play()
  track stuck = no
  track rounds = 0
  repeat:
    set rounds = rounds + 1
    if not stuck:
      roll die = d4
      require die is not 2, "A two."
      stop if die is 1
      set stuck = die is 3

rule twice()
  track rounds = 0
  repeat 2 times:
    once = play()
    set rounds = rounds + once.rounds
"""


@pytest.mark.parametrize(
    ("rule", "refused", "endless", "mean"),
    [("play", "2/3", "1/3", "4/3"), ("twice", "8/9", "4/9", "8/3")],
)
def test_never_ending_is_a_named_part_of_refused(tmp_path, rule, refused, endless, mean):
    found = json.loads(printed(tmp_path, FATES, rule, "--json").stdout)
    schema("odds").validate(found)
    assert (found["refused"]["exact"], found["endless"]["exact"]) == (refused, endless)
    assert found["means"]["rounds"]["exact"] == mean
    assert sum(Fraction(row["exact"]) for row in found["outputs"]["rounds"]) == 1 - Fraction(
        refused
    )


def test_the_terminal_names_what_never_ends(tmp_path):
    shown = printed(tmp_path, FATES, "play").stdout
    assert "Refused 33.33%: A two." in shown
    assert "Never ends 33.33%" in shown


def test_a_loop_that_surely_never_ends_is_refused():
    text = "rule play()\n  track n = 0\n  repeat:\n    set n = n + 1\n    roll die = d6\n"
    endless = game(text + "    stop if die is 7\n")
    with pytest.raises(endless.engine.Refused, match="never ends"):
        endless.odds("play", "n")


@pytest.fixture
def low_limits(monkeypatch):
    monkeypatch.setattr(limits, "ODDS_STATES", 2_000)
    monkeypatch.setattr(limits, "ODDS_STEPS", 50_000)


RUNAWAYS = {
    "a counter": "repeat until n < 0:\n    set n = n + 1",
    "a doubling value": "repeat until n < 0:\n    set n = n * 2",
    "a squared value": "repeat until n < 0:\n    set n = n * n + 1",
    "a value that may double": "repeat:\n    roll c = d2\n    stop if c is 1\n    set n = n * 2",
    "a walk without walls": "repeat until n is 0:\n    roll step = dF\n    set n = n + step",
    "a billion counted": "repeat 1000000000 times:\n    set n = n + 1",
    "a billion rolled": "repeat 1000000000 times:\n    roll die = d6\n    set n = n + die",
    "a billion forgotten": "repeat 1000000000 times:\n    roll die = d6\n    set n = die",
    "a billion values": "for i in 1..1000000000:\n    set n = n + i",
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_loop_gets_a_limit_error_at_its_line(low_limits, name):
    text = f"rule play()\n  track n = 1\n  {RUNAWAYS[name]}\n"
    assert not [found for found in problems(text) if found.severity == "error"]
    error = limit_error(text, "n")
    assert error.span.line == 5
    if "billion" not in name:
        assert "`n`" in error.message
        assert "track n: " in error.hint


def test_a_billion_rounds_are_no_obstacle_if_the_loop_ends_early(low_limits):
    text = "rule play()\n  track n = 0\n  repeat 1000000000 times until n >= 2:\n"
    text += "    roll die = d2\n    set n = n + die\n"
    assert game(text).odds("play", "n") == {2: Fraction(3, 4), 3: Fraction(1, 4)}


def test_a_tally_is_compared_with_each_face_of_a_large_die():
    """More tosses than face f have one chance in 2^f."""
    text = after_tosses("roll die = d400", "twice = 2 * die", "give it = 2 * n > twice")
    assert game(text).odds("play", "it")[True] == (1 - HALF**400) / 400


def test_a_bounded_loop_adds_up_a_tally_from_above_it():
    steps = ["track it = 0", "repeat 2 times:", "  set it = it + n"]
    *listed, (last, rest) = game(after_tosses(*steps)).odds("play", "it").items()
    assert listed == [(2 * k, HALF**k) for k in range(1, 21)]
    assert (str(last), rest) == ("42+", HALF**20)
