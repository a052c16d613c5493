"""Best play in small games whose answers are worked out by hand, and in textbook ones."""

from fractions import Fraction as F

import pytest
from support import SAMPLES, game, passes, problems

from rules_dsl import RulesError
from rules_dsl.basics import limits
from rules_dsl.odds.best import solution

GAMES = """
    rule haggle(tries: 1..5)
      track price = 0
      for try in 1..tries:
        roll offer = d6
        set price = offer
        stop if try is tries
        choose take from [yes, no] usually offer >= 4
        stop if take

    rule reroll(cost: 0..9)
      track kept = 0
      track throws = 0
      repeat:
        set throws = throws + 1
        roll face = d6
        set kept = face
        choose again from [yes, no] usually face < 4
        stop if not again
      give net = kept - throws * cost

    rule casino(start: 1+, goal: 1+)
      track purse = start
      repeat until purse is 0 or purse is goal:
        choose stake from 1..min(purse, goal - purse, 2) usually 1
        roll wheel = d5
        set purse = purse + (if wheel <= 2 then stake else -stake)
      give won = purse is goal

    rule stroll(length: 1+)
      track place = 1
      repeat until place is 0 or place is length:
        choose dawdles from [yes, no] usually no
        roll step = d4
        if not dawdles or step <= 2:
          set place = place + (if step mod 2 is 0 then 1 else -1)
      give won = place is length

    rule attack()
      pool faces = 2d6
      give hit = sum(faces) >= 7

    rule guess_a_copy()
      first = attack()
      copy = first
      choose guess from [yes, no] usually yes
      give right = copy.hit is guess

    rule guess_if_any()
      roll coin = d2
      if coin is 1:
        give blow = attack()
      choose guess from [yes, no] usually yes
"""


@pytest.fixture(scope="module")
def games():
    return game(GAMES)


@pytest.fixture
def in_decimals(monkeypatch):
    monkeypatch.setattr(solution, "_STEPS_FOR_FRACTIONS", 1)


def mean(odds):
    return sum(value * chance for value, chance in odds.items())


def test_the_sample_of_pig():
    passes((SAMPLES / "pig.rules").read_text("utf-8"))


@pytest.mark.parametrize(("tries", "price"), [(1, F(7, 2)), (2, F(17, 4)), (3, F(14, 3))])
def test_an_offer_is_taken_if_it_beats_what_the_rest_are_worth(games, tries, price):
    assert mean(games.odds("haggle", "price", {"tries": tries}, most="price")) == price
    assert mean(games.odds("haggle", "price", {"tries": tries}, least="price")) == 7 - price


def test_what_is_supplied_takes_its_place_in_best_play(games):
    def price(**supplied):
        return mean(games.odds("haggle", "price", {"tries": 3}, most="price", **supplied))

    assert price(rolled={"offer": [4]}) == F(17, 4)
    assert price(rolled={"offer": [4, 4]}) == 4
    assert price(rolled={"offer": [6]}, chosen={"take": [False]}) == F(17, 4)


def test_free_throws_go_on_to_a_six_and_then_end(games):
    assert games.odds("reroll", "kept", {"cost": 0}, most="net") == {6: 1}


def test_a_tally_is_part_of_the_aim():
    """Stop on 4 or more, or on 3 or more: 5 less 2 throws, or 4.5 less 1.5."""
    passes(
        GAMES
        + """
    example "A coin for each throw"
      run reroll(1) for most net
      expect average(net) is 3
      run reroll(0) for most kept is 6 and throws <= 2
      expect chance(kept is 6 and throws <= 2) is percent(100 * 11/36)
    """
    )


def test_bold_play_is_best_against_the_odds(games):
    """From 2 of 4 all is staked at once. Timid play wins (r^2 - 1) / (r^4 - 1), for r = 3/2."""
    inputs = {"start": 2, "goal": 4}
    assert games.odds("casino", "won", inputs, most="won")[True] == F(2, 5)
    assert games.odds("casino", "won", inputs, least="won")[True] == F(4, 13)


def test_decimals_solve_a_walk_that_is_too_slow_to_sweep(in_decimals):
    odds = game(GAMES).odds("stroll", "won", {"length": 100}, most="won", exact=False)
    assert odds.tolerance
    assert odds[True] == pytest.approx(1 / 100, abs=odds.tolerance)


@pytest.mark.parametrize(
    ("rule", "aim"),
    [("guess_a_copy", "right"), ("guess_if_any", "(blow is not none and blow.hit) is guess")],
)
def test_the_order_of_a_throw_in_a_result_means_nothing(games, rule, aim):
    step = "first" if rule == "guess_a_copy" else "blow"
    for faces in [1, 6], [6, 1]:
        rolled = {f"{step}.faces": faces} | ({"coin": 1} if step == "blow" else {})
        assert games.odds(rule, "guess", {}, rolled, most=aim) == {True: 1}


FAIR_BET = """
      track score = 0
      repeat:
        choose go from [yes, no] usually no
        stop if not go
        roll coin = d2
        set score = score + 2 * coin - 3
"""
SLOW_GAIN = """
      track score = 0
      track place: 0..30 = 0
      repeat:
        choose go from [yes, no] usually no
        stop if not go
        roll coin = d2
        set place = place + 2 * coin - 3
        set score = score + (if place > 0 then 1 else -1)
"""
RISKY = """
      choose score from [1, 2] usually 1
      roll luck = d6
      require luck > score, "Bad luck."
"""
TRAPPED = """
      track score: 0..1 = 0
      repeat until score is 1:
        choose go from [yes, no] usually no
        set score = 0
"""
STALLING = """
      track score: 0..1 = 0
      repeat:
        choose go from [yes, no] usually no
        stop if not go
"""


def failure(steps, aim):
    text = f'    rule play(){steps}\n    example "Best"\n      run play() {aim}\n'
    (found,) = (
        d for d in problems(text + "      expect average(score) is 0\n") if d.severity == "error"
    )
    return found.code, found.message, [label.span.line for label in found.also]


@pytest.mark.parametrize(
    ("steps", "aim", "message", "line"),
    [
        (FAIR_BET, "", "can be improved without bound", 5),
        (SLOW_GAIN, "", "can be improved without bound", 6),
        (RISKY, "", "however `score` is decided, the call may be refused: Bad luck", 4),
        (TRAPPED, "", "however `go` is decided, the call may go on for ever", 6),
        (STALLING, "against go", "after the decision `go`, the call may go on for ever", 6),
        (RISKY, "against score", "after the decision `score`, the call may be refused", 4),
    ],
)
def test_a_game_without_a_best_play(steps, aim, message, line):
    code, said, at = failure(steps, f"for most score {aim}")
    assert (code, at) == ("best-play", [line])
    assert message in said


def test_a_tally_that_usually_reads_hides_no_gain_without_bound(monkeypatch):
    monkeypatch.setattr(limits, "ODDS_STEPS", 1_000_000)
    steps = FAIR_BET.replace("usually no", "usually score < 3")
    assert "without bound" in failure(steps, "for most score")[1]


def test_decimals_see_a_gain_without_bound_too(in_decimals):
    assert "without bound" in failure(SLOW_GAIN, "for most score")[1]


def test_a_sure_way_beats_a_better_one_that_may_be_refused():
    text = "    rule play()" + RISKY.replace("luck > score", "luck >= score")
    assert game(text).odds("play", "score", most="score") == {1: 1}


def test_the_library_takes_one_aim_of_a_rule_that_decides(games):
    with pytest.raises(TypeError, match="one aim"):
        games.odds("haggle", "price", {"tries": 2}, most="price", least="price")
    with pytest.raises(RulesError, match="has no decision"):
        games.odds("attack", "hit", most="hit")
