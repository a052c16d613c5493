"""Odds through the library and in rule files, with figures worked out by hand."""

from fractions import Fraction

import pytest
from support import SAMPLES, built, game, passes, problems

import rules_dsl
from rules_dsl.model.writing import write_chance

STEADY = {"throttle": "Steady", "wind": "Gusty", "pace": 100, "skill": "3D"}


@pytest.fixture(scope="module")
def race():
    return rules_dsl.load(SAMPLES / "sky_race.rules")


def test_odds_are_keyed_by_the_engine_s_own_members_in_their_order(race):
    # Against 11 on three dice: 7 to 10 in 88 ways of 216, and 3 to 6 in 20.
    mishap = race.engine.Mishap
    assert list(race.odds("leg", "outcome", STEADY).items()) == [
        (mishap.CLEAN, Fraction(1, 2)),
        (mishap.WOBBLE, Fraction(88, 216)),
        (mishap.SCRAPE, Fraction(20, 216)),
    ]


def test_supplied_dice_are_certain_and_the_rest_still_fall(race):
    odds = race.odds("leg", "damage", STEADY, rolled={"total": 3})
    assert odds == {face: Fraction(1, 6) for face in range(1, 7)}


def test_none_comes_first(race):
    assert next(iter(race.odds("leg", "damage", STEADY).items())) == (None, Fraction(196, 216))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("lag", "outcome", STEADY), "Did you mean `leg`"),
        (("leg", "outcomes", STEADY), "Did you mean `outcome`"),
        (("leg", "outcome", STEADY | {"skil": "2D"}), "Did you mean `skill`"),
        (("leg", "outcome", {"wind": "Calm"}), "also needs throttle, pace and skill"),
        (("leg", "outcome", STEADY | {"wind": "Foggy"}), "wind must be one of Calm"),
        (("leg", "outcome", STEADY | {"pace": "3 km"}), "A leg is at most 2 km"),
        (("leg", "outcome", STEADY, {"totl": 3}), 'no roll named "totl"'),
    ],
)
def test_a_wrong_question_is_refused(race, arguments, words):
    with pytest.raises(race.engine.Refused, match=words):
        race.odds(*arguments)


def test_asking_for_odds_leaves_the_engine_module_as_it_was(race):
    before = dict(vars(race.engine))
    race.odds("dock", "perfect", {"crew": 3})
    assert vars(race.engine) == before


def test_a_file_with_mistakes_raises_its_diagnostics(tmp_path):
    (tmp_path / "bad.rules").write_text('ruleset "Bad"\nvalue a = b\n')
    with pytest.raises(rules_dsl.RulesError) as raised:
        rules_dsl.load(tmp_path / "bad.rules")
    assert [(d.code, d.line, d.column) for d in raised.value.diagnostics] == [
        ("unknown-name", 2, 11)
    ]


def test_a_step_that_can_refuse_counts_though_nothing_reads_it():
    text = "rule r()\n  roll a = d4\n  roll b = d2\n  unused = 6 / (a - 1)"
    assert game(text).odds("r", "b") == {1: Fraction(3, 8), 2: Fraction(3, 8)}


def test_a_supplied_total_skips_the_arguments_of_its_call_too():
    text = """
        rule throw(n: number)
          roll total = d6 + floor(n)
        rule r()
          roll a = d2
          roll b = throw(1 / (a - 1))
    """
    assert game(text).odds("r", "a", rolled={"b": 3}) == {1: Fraction(1, 2), 2: Fraction(1, 2)}


def test_a_die_explodes_twenty_times_at_most():
    odds = game("rule r()\n  roll total = d6!").odds("r", "total")
    assert max(odds) == 126 and odds[126] == Fraction(1, 6**21) and 120 not in odds


def test_a_thousand_dice():
    odds = game("rule r()\n  roll total = 1000d6").odds("r", "total")
    assert odds[1001] == Fraction(1000, 6**1000) and sum(odds.values()) == 1


@pytest.mark.parametrize(
    "steps",
    [
        "pool x = 30d10",
        "roll x = d1000000",
        "roll x = 10000d100",
        "roll a = d5000\n  roll b = d5000\n  give x = a * b",
    ],
)
def test_too_much_work_is_refused_with_a_hint(steps):
    with pytest.raises(rules_dsl.RulesError) as raised:
        game(f"rule r()\n  {steps}").odds("r", "x")
    (problem,) = raised.value.diagnostics
    assert problem.code == "limit" and "fewer" in problem.hint


@pytest.mark.parametrize(
    ("points", "places", "text"),
    [
        (0, 0, "0%"),
        (100, 0, "100%"),
        (Fraction(100, 46656), 0, "<1%"),
        (100 - Fraction(100, 46656), 0, ">99%"),
        (Fraction(100, 46656), 2, "<0.01%"),
        (Fraction(100, 6), 2, "16.67%"),
    ],
)
def test_only_certainty_prints_as_0_or_100(points, places, text):
    assert write_chance(points, places) == text


def test_the_sheet_prints_six_sixes_as_less_than_one_percent():
    text = """
        rule throw(skill: code)
          roll total = skill
        chart "Reach"
          rows goal in [8, 9, 38, 39]
          run throw(6D+2)
          show chance(total >= goal)
    """
    assert game(text).odds("throw", "total", {"skill": "6D+2"})[38] == Fraction(1, 46656)
    sheet = built(text)["game.md"].replace("\\", "").replace("&lt;", "<").replace("&gt;", ">")
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in sheet.splitlines()]
    assert [row for row in rows if row][2:] == [
        ["8", "100%"],
        ["9", ">99%"],
        ["38", "<1%"],
        ["39", "0%"],
    ]


def test_later_runs_see_how_the_earlier_dice_fell():
    passes("""
        rule first()
          roll n = d2
        rule second(n: whole)
          roll total = dice(n, 2)
        example "Chain"
          run first()
          run second(n)
          expect chance(total is 2) is 37.5% and average(total) is 2.25
          expect total >= n
    """)


def test_an_example_may_add_up_twelve_outputs():
    names = "abcefghijklm"
    rolls = "".join(f"  roll {name} = d20\n" for name in names)
    passes(
        f'rule r()\n{rolls}example "Sum"\n  run r()\n  expect average({" + ".join(names)}) is 126'
    )


RISKY = """
rule risky(limit: whole = 5)
  roll face = d6
  require face <= limit, "Too high."
  if face > 3:
    roll extra = d4
example "Risky"
"""


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("run risky(6); rolled face = 2; expect face is 3", "expected `face` to be 3, but it is 2"),
        ("run risky(6); expect face > 0 and face < 6", "to be less than 6, but it can be 6"),
        (
            "run risky(6); expect chance(face is 1) > 20%",
            "the chance to be more than 20%, but it is 16.7%",
        ),
        ("run risky(); expect face < 7", "`risky` is refused with a chance of 16.7%: Too high"),
        ("run risky(); expect average(face) is 3", "`risky` is refused with a chance of 16.7%"),
        ("run risky(0)", "`risky` is refused: Too high"),
        ("run risky(); expect refused", "to be refused, but it is allowed with a chance of 83.3%"),
        ("run risky(0); run risky(0); expect refused", "`risky` is refused: Too high"),
        (
            "run risky(); rolled face = 1, extra = 2; expect face is 1",
            "`extra` is supplied, but never",
        ),
        (
            "for n in 1..3; run risky(); rolled face = n; expect face is not 2",
            "when `n` is 2, expected",
        ),
        ("run risky(6); expect extra is not none; expect extra + 1 > 0", "`extra` not to be none"),
    ],
)
def test_a_failed_example_says_what_was_found(lines, message):
    (problem,) = problems(RISKY + "".join(f"  {line}\n" for line in lines.split("; ")))
    assert problem.code == "example" and message in problem.message


def test_only_the_chance_of_a_refusal_survives_one():
    passes(RISKY + "  run risky(3)\n  expect chance(refused) is 50%")


def test_a_statistic_is_not_covered_by_a_test_beside_it():
    (problem,) = problems(RISKY + "  run risky(6)\n  expect extra is none or average(extra) > 1")
    assert problem.code == "type"


@pytest.mark.parametrize(
    ("test", "ways"),
    [
        *[("total < 7", 15), ("total <= 7", 21), ("total > 9", 6), ("total >= 9", 10)],
        *[("4 > total", 3), ("4 >= total", 6), ("10 < total", 3), ("10 <= total", 6)],
        *[("total > 13/2", 21), ("total >= 2", 36), ("total > 12", 0), ("total > total", 0)],
    ],
)
def test_a_total_that_is_only_compared(test, ways):
    odds = game(f"rule r()\n  roll total = 2d6\n  give holds = {test}").odds("r", "holds")
    expected = {False: Fraction(36 - ways, 36), True: Fraction(ways, 36)}
    assert odds == {value: chance for value, chance in expected.items() if chance}


def test_the_averages_of_a_chart_have_equal_decimals():
    sheet = built("""
        rule r(n: whole)
          roll total = dice(n, 4)
        chart "Means"
          rows n in 1..2
          run r(n)
          show average(total)
    """)["game.md"]
    assert " 2.5 |" in sheet and " 5.0 |" in sheet


def test_a_statistic_that_is_not_asked_for_costs_nothing():
    text = "rule r()\n  pool h = 1000d6\n  give sixes = count(h, 6)\n  give top = highest(h, 3)"
    assert game(text).odds("r", "sixes")[0] == Fraction(5, 6) ** 1000
