"""The generated module, as a programmer meets it."""

from fractions import Fraction
from random import Random

import pytest
from support import SAMPLES, game

import rules_dsl


@pytest.fixture(scope="module")
def race():
    return rules_dsl.load(SAMPLES / "sky_race.rules").engine


def test_a_call_with_real_dice(race):
    result = race.leg(
        race.Throttle.FLAT_OUT, "Breezy", pace=100, skill="4D", rolled={"total": 6, "hit": 9}
    )
    assert result.outcome is race.Mishap.SCRAPE and str(result.outcome) == "Scrape"
    assert result.outcome.moved == Fraction(1, 4)
    assert type(result.distance) is int
    assert result.as_dict() == {
        "level": "Gusty",
        "total": 6,
        "missed_by": 5,
        "outcome": "Scrape",
        "distance": 75,
        "hit": 9,
        "damage": 9,
    }


def test_the_same_generator_rolls_the_same_dice(race):
    dice = Random(7)
    faces = tuple(dice.randint(1, 6) for _ in range(5))
    assert race.dock(5, rng=Random(7)).hands == faces


@pytest.mark.parametrize(
    "pace", [100, 100.0, Fraction(100), "100", "100 m", "0.1km", "1/10 KM", "2 hex"]
)
def test_a_measure_in_any_form(race, pace):
    assert race.leg("idle", "calm", pace, "1D").distance == 50


def test_a_float_is_the_decimal_that_it_prints_as(race):
    assert race.leg("Steady", "Calm", 0.1, "1D").distance == Fraction(1, 10)


@pytest.mark.parametrize(
    "traits", ["Nimble, Old", "old,nimble,old", ["Nimble", "Old"], {"OLD", "nimble"}]
)
def test_a_set_in_any_form(race, traits):
    assert race.leg("Steady", "Gusty", 1, "1D", traits=traits, rolled={"total": 9}).missed_by == 1


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"throttle": "Fast"}, 'throttle must be one of Idle, Steady, Flat-Out, not "Fast".'),
        ({"throttle": None}, "throttle must be one of Idle, Steady, Flat-Out, not none."),
        ({"pace": "3 kg"}, 'pace must be a number in m or km or hex, not "3 kg".'),
        ({"pace": float("nan")}, "pace must be a number in m or km or hex, not nan."),
        ({"skill": 3}, "skill must be a die code such as 3D or 3D+2, not 3."),
        ({"number": True}, "number must be a whole number, not yes."),
        ({"number": 11.5}, "number must be a whole number, not 11.5."),
        ({"reckless": 1}, "reckless must be yes or no, not 1."),
        ({"number": 3}, "Gusty wind needs a number in 11–15."),
        ({"rolled": {"luck": 3}}, 'This rule has no roll named "luck". Its rolls: hit, total.'),
        ({"rolled": {"total": "six"}}, 'total must be a whole number, not "six".'),
    ],
)
def test_a_refusal_names_the_input_and_what_is_allowed(race, inputs, message):
    with pytest.raises(race.Refused) as raised:
        race.leg(**{"throttle": "Steady", "wind": "Gusty", "pace": 1, "skill": "3D"} | inputs)
    assert str(raised.value) == message and isinstance(raised.value, ValueError)


def test_a_member_of_another_set_is_refused(race):
    with pytest.raises(race.Refused):
        race.pressure(race.Wind.CALM, race.Wind.CALM)


def test_a_roll_that_is_not_reached_is_ignored(race):
    assert race.leg("Idle", "Calm", 10, "1D", rolled={"total": 3}).total is None


@pytest.mark.parametrize("faces", [[6, 6], [6, 6, 7], [1, 2, 3, 4], 12, "6,x,2"])
def test_the_faces_of_a_pool_are_checked(race, faces):
    with pytest.raises(race.Refused, match="hands must be"):
        race.dock(3, rolled={"hands": faces})


def test_dice_are_keyword_only(race):
    with pytest.raises(TypeError):
        race.dock(3, {"hands": [1, 2, 3]})


def test_an_input_without_a_default_may_follow_one_with():
    engine = game("rule r(a: whole = 1, b: whole)\n  give c = a + b").engine
    assert engine.r(b=2).c == 3
    with pytest.raises(engine.Refused, match="b is missing"):
        engine.r()


def test_the_rolls_of_a_called_rule_are_named_through_its_step():
    engine = game("""
        rule throw()
          roll wild = d6
          give total = wild + 1
        rule impact()
          roll hit = d6
        rule drive()
          roll total = throw()
          crash = impact()
    """).engine
    rolled = {"total.wild": 4, "crash.hit": 2}
    assert engine.drive(rolled=rolled).as_dict() == {"total": 5, **rolled}
    skipped = engine.drive(rolled={"total": 9, "crash.hit": 2})
    assert (skipped.total, skipped.total_wild, skipped.crash_hit) == (9, None, 2)


def test_rows_may_overlap_where_the_input_never_is():
    engine = game("""
        table t(a: [1..3, 7..12], b: 0+)
          | A    | B   | Value |
          | 1-5  | any | 10    |
          | 5-12 | any | 20    |
    """).engine
    assert [engine.t(a, 0) for a in (1, 3, 7, 12)] == [10, 10, 20, 20]


@pytest.mark.parametrize(
    "answer", ["x * half", "product", "halves", "if x > 0 then halves else none", "max(halves, 0)"]
)
def test_a_whole_result_is_an_int_by_whatever_way_it_comes(answer):
    engine = game(f"""
        rule f(x: whole, half: number = 1/2)
          product = x * half
          halves = x * half + half - half
          give r = {answer}
    """).engine
    assert repr(engine.f(4).r) == "2"
    assert engine.f(3).r == Fraction(3, 2)


SMALL_RULES = """
    ladder size: Small, Medium, Large

    rule cost(size, is_fine: flag = no)
      give coins = bulk(size).stones * (if is_fine then 10 else 1)

    rule bulk(bulk: size)
      give stones = bulk - Small + 1

    rule picky(size)
      require size is not Large, "Too large."
      give coins = 1

    rule bill(size, number: whole)
      give plain = number * cost(size).coins
      give fine = number * cost(is_fine = yes, size = size).coins
      give tip = picky(size).coins
"""


def test_small_rules_give_the_same_answers_to_the_rules_that_call_them():
    engine = game(SMALL_RULES).engine
    assert engine.bill("Small", 3) == (3, 30, 1)
    assert engine.bill("Medium", 3) == (6, 60, 1)
    assert engine.cost("large", "yes").coins == 30
    with pytest.raises(engine.Refused, match="Too large"):
        engine.bill("Large", 3)


def test_a_table_of_many_narrow_rows():
    rows = "".join(f"  | {7 * n}–{7 * n + 6} | {n} |\n" for n in range(300))
    text = f"table t(x: whole)\n  | X | R |\n  | -1 or less | -1 |\n{rows}  | > 2099 | 300 |\n"
    lookup = game(text).engine.t
    assert [lookup(x) for x in range(-7, 2107)] == [x // 7 for x in range(-7, 2107)]
    assert (lookup(-(10**9)), lookup(10**9)) == (-1, 300)


def test_a_set_of_numbers_comes_back_in_rising_order():
    engine = game("rule f(s: set of whole)\n  give same = s").engine
    assert engine.f("10, 2, -1").same == (-1, 2, 10)


def test_a_comma_in_parentheses_ends_no_item_of_a_set_of_dice():
    engine = game(
        "rule f(s: set of dice, t: set of text)\n  give both = [count(s), count(t)]"
    ).engine
    assert engine.f("reroll(2d6, [1, 2]), d4", "a (b, c), d").both == (2, 3)


def test_real_dice_for_a_whole_call_leave_its_rolls_none_in_that_round():
    engine = game("""
rule doubled()
  roll first = d6
  give total = first * 2

rule twice()
  track firsts = 0
  repeat 2 times:
    roll effort = doubled()
    set firsts = firsts + (effort.first or else 100)
""").engine
    assert engine.twice(rolled={"effort": [8], "effort.first": [3]}).firsts == 103


@pytest.mark.parametrize(
    ("start", "change", "rounds", "limit"),
    [
        ("x: 0.1..0.9 = 1/2", "3.5 * x * (1 - x)", 16, "4,000 digits"),
        ('x = ""', '"{x}{sure}"', 40_000, "100,000 characters"),
    ],
)
def test_a_value_that_grows_in_every_round_meets_the_limit(start, change, rounds, limit):
    steps = f"  track {start}\n  repeat {rounds} times:\n    set x = {change}\n"
    engine = game(f"rule grow(sure: flag)\n{steps}").engine
    with pytest.raises(engine.Refused, match=limit):
        engine.grow(True)
