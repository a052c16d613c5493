"""Rules: their inputs, steps, calls and rolls."""

from fractions import Fraction

import pytest
from marked import PARTS, block, example, expecting, rejected, table
from support import game, passes


@pytest.mark.parametrize(
    ("type", "allowed", "refused"),
    [
        ("1..5", ["1", "5"], ["0", "6"]),
        ("0+", ["0", "1000000"], ["-1"]),
        ("0 km+", ["0 m", "3 km"], ["-1 m"]),
        ("1..5 km", ["1000 m", "5 km"], ["999 m", "5001 m"]),
        ("[11..16, 21..26]", ["16", "21"], ["17", "20"]),
        ("[2, 4, 8]", ["4"], ["3"]),
        ("levels", ["1", "20"], ["21"]),
        ("0%..100%", ["0.5%"], ["101%"]),
        ("1D..5D", ["4D+9"], ["5D+1"]),
        ("Calm..Breezy", ["Breezy"], ["Gusty"]),
        ("1..5?", ["none", "5"], ["6"]),
        ("list of 1..5", ["[]", "[1, 5]"], ["[1, 6]"]),
    ],
)
def test_an_argument_outside_its_domain_refuses_the_call(type, allowed, refused):
    passes(
        PARTS
        + "value levels = 1..20\n"
        + block(f"rule f(x: {type})", "give r = x")
        + block("rule outer(x: " + type + ")", "give r = f(x).r")
        + "".join(example(f"run outer({value})", f"expect r is {value}") for value in allowed)
        + "".join(example(f"run f({value})", "expect refused") for value in refused)
    )


def test_a_call_from_a_rule_is_held_to_the_domain_too():
    passes(
        block("rule inner(x: 1..5)", "give r = x")
        + block("rule outer(x: whole)", "give r = inner(x + 1).r")
        + example("run outer(4)", "expect r is 5", "run outer(5)", "expect refused")
    )


@pytest.mark.parametrize("expression", ["1 / x", "1 mod x", "floor(1 / x)", "1 m / (x * 1 m)"])
def test_a_division_by_zero_refuses_the_call(expression):
    rule = block("rule f(x: whole)", f"unused = {expression}", "give r = 1")
    passes(PARTS + rule + example("run f(0)", "expect refused"))


def test_arguments_are_positional_then_named_and_defaults_fill_the_rest():
    passes(
        PARTS
        + block("rule f(a: whole, wind = Calm, b: whole = 10)", "give r = a + wind.bonus + b")
        + expecting("f(1).r is 11", "f(1, Gusty).r is 14", "f(b = 0, a = 2).r is 2")
    )


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("«f()»", "argument"),
        ("f(1, 2, «3»)", "argument"),
        ("f(1, «a» = 2)", "argument"),
        ("f(b = 1, «2»)", "argument"),
        ("f(1, «c» = 2)", "unknown-name"),
        ("f(«1/2»)", "type"),
        ("f(1).«s»", "unknown-name"),
    ],
)
def test_a_faulty_call(call, code):
    rejected(block("rule f(a: whole, b: whole = 0)", "give r = a + b") + f"value v = {call}", code)


def test_a_set_keeps_repeated_numbers_but_counts_a_member_once():
    steps = ("give total = sum(scores)", "give kinds = count(traits)")
    text = PARTS + block("rule f(scores: set of whole, traits: set of trait)", *steps)
    assert game(text).engine.f([3, 3], "Old, old").as_dict() == {"total": 6, "kinds": 1}


def test_a_default_lies_in_its_domain():
    rejected(block("rule f(a: 1..5 = «0»)", "give r = a"), "type", "outside 1..5")


def test_branches_working_values_and_optional_outputs():
    steps = ["if x > 5:", "  size = 3", "  give big = yes", "else if x > 2:", "  size = 2"]
    steps += ["else:", "  size = 1/2", "give r = size * 2"]
    engine = game(block("rule f(x: whole)", *steps)).engine
    assert [engine.f(x).as_dict() for x in (6, 3, 0)] == [
        {"big": True, "r": 6},
        {"big": None, "r": 4},
        {"big": None, "r": 1},
    ]


@pytest.mark.parametrize(
    ("steps", "code", "words"),
    [
        (["a = 1", "«a» = 2"], "duplicate", "set once"),
        (["give «x» = 1"], "duplicate", "set once"),
        (["if x > 1:", "  a = 1", "«a» = 2"], "duplicate", "on some paths"),
        (["if x > 1:", "  a = 1", "give r = «a»"], "unknown-name", "not always set"),
        (["if x > 1:", "  give a = 1", "give r = «a» + 1"], "type", "may be none"),
        (["give r = «a»", "a = 1"], "unknown-name", "earlier step"),
        (["if x > 1:", "  a = 1", "else:", "  «a» = yes"], "type", "one type"),
        (["if x > 1:", "  give a = 1", "else:", "  «a» = 2"], "type", "`give` in both"),
        (['require no, "Never."', "«give r = 1»"], "unreachable", "refused before"),
        (["roll r = «x»"], "type", "needs dice"),
        (["pool p = «3D»"], "type", "needs dice"),
        (["pool p = «3d6+1»"], "dice", "nothing added"),
        (["pool p = «4d6kh3»"], "dice", "6 times 4d6kh3"),
        (["pool p = 3d6", "give r = «p + 1»"], "type", "`sum(p)`"),
        (["roll p = 3d6", "give r = count(«p», 6)"], "type", "`pool`"),
    ],
)
def test_faulty_steps(steps, code, words):
    rejected(block("rule f(x: whole)", *steps), code, words)


def test_require_refuses_with_its_message():
    rule = block("rule f(x: whole)", 'require x < 3, "{x} is over {1 + 1}."', "give r = x")
    engine = game(rule).engine
    with pytest.raises(engine.Refused, match=r"^7 is over 2\.$"):
        engine.f(7)


def test_a_branch_that_always_refuses_leaves_the_outputs_certain():
    steps = ["if x > 0:", "  give r = x", "else:", '  require no, "Too low."']
    passes(block("rule f(x: whole)", *steps) + expecting("f(2).r + 1 is 3"))


def test_rolling_a_code_needs_a_die():
    rejected('ruleset "No die"\n' + block("rule f()", "roll r = «3D»"), "dice", "`die d6`")


@pytest.mark.parametrize(
    ("dice", "low", "high", "mean"),
    [
        ("2d6+1", 3, 13, "8"),
        ("1d8-1d4", -3, 7, "2"),
        ("D6", 1, 6, "7/2"),
        ("0d6", 0, 0, "0"),
        ("4d6kh3", 3, 18, "15869/1296"),
        ("2d20kl1", 1, 20, "287/40"),
        ("4dF", -4, 4, "0"),
        ("2d6 * 10", 20, 120, "70"),
        ("d6 * 10 + d6", 11, 66, "77/2"),
        ("dice(n, 4) - n", 0, 6, "3"),
        ("d%", 1, 100, "101/2"),
        ("2D+1", 3, 13, "8"),
        ("n * 1D - 1", 1, 11, "6"),
        ("0D+2", 2, 2, "2"),
        ("1D - 3D + n", 2, 2, "2"),
        ("0D - n", 0, 0, "0"),
        ("1D - 4", -3, 2, "-1/2"),
    ],
)
def test_what_dice_can_roll(dice, low, high, mean):
    odds = game(block("rule f(n: whole = 2)", f"roll r = {dice}")).odds("f", "r")
    average = sum(value * chance for value, chance in odds.items())
    assert (min(odds), max(odds), average) == (low, high, Fraction(mean))


class AlwaysHighest:
    def randint(self, low, high):
        return high


def test_a_die_explodes_at_most_20_times():
    steps = ("roll one = 1d6!", "roll two = explode(dice(2, 4))", "pool faces = 2d6!")
    loaded = game(block("rule f()", *steps))
    result = loaded.engine.f(rng=AlwaysHighest())
    assert (result.one, result.two, result.faces) == (21 * 6, 2 * 21 * 4, (6,) * 42)
    assert max(loaded.odds("f", "one").items()) == (21 * 6, Fraction(1, 6**21))


@pytest.mark.parametrize(
    ("reading", "value"),
    [
        ("sum(p)", 20),
        ("count(p)", 5),
        ("count(p, 6)", 2),
        ("count(p, 5+)", 3),
        ("count(p, 1..2)", 2),
        ("count(p, [1, 5])", 2),
        ("count(p, n+)", 3),
        ("highest(p)", 6),
        ("lowest(p)", 1),
        ("highest(p, 3)", 17),
        ("lowest(p, 2)", 3),
        ("highest(p, 9)", 20),
        ("5 in p", True),
        ("3 in p", False),
    ],
)
def test_reading_a_pool(reading, value):
    loaded = game(block("rule f(n: whole = 4)", "pool p = 5d6", f"give r = {reading}"))
    rolled = {"p": [6, 1, 5, 2, 6]}
    assert loaded.engine.f(rolled=rolled).r == value
    assert loaded.odds("f", "r", rolled=rolled) == {value: 1}


@pytest.mark.parametrize(
    "steps",
    [
        ["roll r = dice(n - 1, 6)"],
        ["pool p = dice(n, 6)", "give r = highest(p)"],
        ["pool p = dice(n, 6)", "give r = lowest(p)"],
        ["bonus = dice(2, 6) + (n + 1)", "pool p = bonus"],
        ["roll r = explode(dice(1, n + 1))"],
    ],
)
def test_dice_that_cannot_be_rolled_refuse_the_call(steps):
    passes(block("rule f(n: whole)", *steps) + example("run f(0)", "expect refused"))


def test_percent_dice_do_not_fit_a_d100_table():
    lookup = table("table t(face: 1..100)", "d100 | R", "any | 1")
    rejected(lookup + block("rule f()", "roll r = d%", "give a = t(«r»)"), "type", "`d100`")


CRASH = block("rule impact()", "roll hit = d6", "give harm = hit * 2")
THROW = block(
    "rule throw(n: whole)", "roll wild = d6", "roll rest = d4", "give total = wild + rest + n"
)


def test_the_rolls_of_a_called_rule_are_named_through_its_step():
    steps = ("crash = impact()", "again = impact()", "give r = crash.harm + again.harm")
    loaded = game(CRASH + block("rule f()", *steps))
    result = loaded.engine.f(rolled={"crash.hit": 1, "again.hit": 5})
    assert result.as_dict() == {"crash.hit": 1, "again.hit": 5, "r": 12}
    assert loaded.odds("f", "r")[4] == Fraction(1, 36)


@pytest.mark.parametrize("step", ["give r = «impact()».harm", "if «impact()».harm > 1:\n    r = 1"])
def test_a_rule_that_rolls_is_the_whole_of_a_step(step):
    rejected(CRASH + block("rule f()", step), "dice", "line of its own")


def test_a_rule_that_gives_total_stands_in_for_dice():
    engine = game(THROW + block("rule f()", "roll skill = throw(10)", "give r = skill + 1")).engine
    by_parts = engine.f(rolled={"skill.wild": 6, "skill.rest": 2})
    assert by_parts.as_dict() == {"skill": 18, "skill.wild": 6, "skill.rest": 2, "r": 19}
    whole = engine.f(rolled={"skill": 3})
    assert whole.as_dict() == {"skill": 3, "skill.wild": None, "skill.rest": None, "r": 4}


def test_a_total_that_is_itself_a_roll_is_named_once():
    text = block("rule throw()", "roll total = 2d6") + block("rule f()", "roll skill = throw()")
    assert game(text).engine.f(rolled={"skill": 7}).as_dict() == {"skill": 7}


def test_a_rule_without_total_cannot_stand_in():
    rejected(CRASH + block("rule f()", "roll r = «impact()»"), "type", "`total`")
