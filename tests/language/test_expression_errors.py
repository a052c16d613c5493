"""Expressions that the checker turns down: mixed types, two readings, and untested none."""

import pytest
from marked import PARTS, block, rejected, table
from support import checked, problems

RULE = "rule f(n: whole, skill: code, far: length, wind, trait, a: whole?, b: whole?)"


def giving(expression):
    return PARTS + block(RULE, f"give answer = {expression}")


@pytest.mark.parametrize(
    "expression",
    [
        "«far + 1 kg»",
        "«far + 1»",
        "«far > 0»",
        "«far * far»",
        "«far / 1 s»",
        "«n / far»",
        "«n + 10%»",
        "«n < 10%»",
        "«skill * 50%»",
        "«2d6 * 50%»",
        "«skill / 2»",
        "«skill * 1.5»",
        "«skill + 2d6»",
        "«skill > 2»",
        "«2d6 + 0.5»",
        "«2d6» < 3d6",
        "floor(«far»)",
        "round(«25%»)",
        "dice(«n / 2», 6)",
        "explode(«skill»)",
        "«wind + wind»",
        "«wind + 1/2»",
        "«wind * 2»",
        "«1 - wind»",
        "«-wind»",
        "«trait + 1»",
        "«trait» < Old",
        "«Nimble»..Old",
        "«wind is trait»",
        '«"a" + "b"»',
        "«yes + 1»",
        "not «n»",
        "«n» and yes",
        "if «n» then 1 else 2",
        "if yes then 1 else «far»",
        "[1, «far»]",
        "n in «5»",
        "n in «1..5 km»",
        "a or else «far»",
        "max(n, «far»)",
        "sum(«n»)",
        "count(«1..5»)",
        "n.«dice»",
    ],
)
def test_types_that_do_not_go_together(expression):
    rejected(giving(expression), "type")


@pytest.mark.parametrize(
    ("expression", "one", "other"),
    [
        ("a or else 1 + 2", "(a or else 1) + 2", "a or else (1 + 2)"),
        ("2 * a or else 1", "2 * (a or else 1)", "(2 * a) or else 1"),
        ("a or else 1..5", "(a or else 1)..5", "a or else (1..5)"),
        ("skill - 1D+2", "skill - (1D+2)", "(skill - 1D)+2"),
        ("-1D+2", "-(1D+2)", "(-1D)+2"),
        ("2 * 1D+2", "2 * (1D+2)", "(2 * 1D)+2"),
        ("2d6+1 * 10", "(2d6+1) * 10", "2d6+(1 * 10)"),
        ("d8 - 1d4-1", "d8 - (1d4-1)", "(d8 - 1d4)-1"),
        ("wind + 1 - n", "(wind + 1) - n", "wind + (1 - n)"),
        ('"Old"', 'trait."Old"', 'text("Old")'),
    ],
)
def test_two_readings_are_both_shown(expression, one, other):
    rejected(giving(f"«{expression}»"), "ambiguous", f"`{one}`", f"`{other}`")


@pytest.mark.parametrize(
    ("expression", "one", "other"),
    [
        ("«1-5»", "1..5", "1 - 5"),
        ("«1–5»", "1..5", "1 - 5"),
        ("«1 m-5 m»", "1 m..5 m", "1 m - 5 m"),
        ("max(«1,2»)", "1, 2", "1.2"),
        ("max(«1,250», 1)", "1, 250", "1250"),
    ],
)
def test_a_dash_or_a_comma_between_digits(expression, one, other):
    rejected(giving(expression), "syntax", f"`{one}`", f"`{other}`")


def test_the_plus_of_an_open_range_touches_its_bound():
    rejected(giving("(n in 5 «+»)"), "syntax", "`5+`")


@pytest.mark.parametrize("expression", ["5..1", "2 km..500 m", "Gusty..Calm", "3D..2D+5", "-1..-5"])
def test_a_range_rises(expression):
    rejected(giving(f"«{expression}»"), "backwards-range")


@pytest.mark.parametrize(
    "expression",
    [
        "«a» + 1",
        "-«a»",
        "«a» > 1",
        "«a» in 1..5",
        "max(«a», 1)",
        "floor(«a»)",
        "«wind.toll» * 2",
        "«highest(wind.speed)» + 1",
        "a is none and «a» > 1",
        "a is not none or «a» > 1",
        "b is not none and «a» > 1",
        "(a is not none or n > 1) and «a» > 1",
        "if a is none then «a» + 1 else 0",
        "if a is none and b is none then 0 else «a» + 1",
        "«(a or else b)» + 1",
    ],
)
def test_an_optional_value_is_tested_before_use(expression):
    rejected(giving(expression), "type", "may be none", "or else")


@pytest.mark.parametrize(
    "steps",
    [
        ["if a is not none:", "  give r = a + 1"],
        ["if a is none:", "  give r = 0", "else:", "  give r = a + 1"],
        ["if a is none:", "  give r = 0", "else if a > 1:", "  give r = a"],
        ["if not (a is none or b is none):", "  give r = a + b"],
        ['require a is not none, "Needed."', "give r = a + 1"],
        ['require a is none, "Not {a + 1}."', "give r = 1"],
        ["if a is none:", '  require no, "Needed."', "give r = a + 1"],
        ["if wind.toll is not none:", "  give r = wind.toll + 1"],
        ["give r = lowest(wind.speed) + 1"],
        ["if n is not none:", "  give r = n or else 0"],
    ],
)
def test_a_test_narrows_the_steps_that_follow(steps):
    assert checked(PARTS + block(RULE, *steps))


def test_a_test_does_not_narrow_past_its_branch():
    steps = ("if a is not none:", "  give r = a + 1", "give s = «a» + 1")
    rejected(PARTS + block(RULE, *steps), "type", "may be none")


@pytest.mark.parametrize(
    ("expression", "code", "advice"),
    [
        ("«d1!»", "dice", "for ever"),
        ("«d66»", "dice", "`d6 * 10 + d6`"),
        ("«d0»", "dice", "0 sides"),
        ("«4d6kh5»", "dice", "keeps more"),
        ("«4dF!»", "dice", "explode"),
        ("«d%+10»", "type", "`d100`"),
        ("«abs(1, 2)»", "argument", "`abs(x)`"),
        ("«clamp(1, 2)»", "argument", "`clamp(x, 1, 6)`"),
        ("«chance»(n > 1)", "dice", "`chart`"),
    ],
)
def test_what_cannot_be_rolled_or_called(expression, code, advice):
    rejected(giving(expression), code, advice)


@pytest.mark.parametrize("expression", ["1 / 0", "1 mod 0", "dice(-1, 6)", "highest([])"])
def test_a_constant_needs_a_value(expression):
    rejected(f"value v = «{expression}»", "refused")


TWO_SETS = "choice mishap: Crash, Skid\nchoice noise: Crash, Hum\n"


def test_a_member_of_two_sets_needs_its_set_named():
    rejected(TWO_SETS + "value v = «Crash»", "ambiguous", "`mishap.Crash`", "`noise.Crash`")


@pytest.mark.parametrize(
    "step",
    [
        "give r = mishap.Crash",
        "give r = mishap is Crash",
        "give r = Crash is mishap",
        "give r = mishap in [Crash]",
        "give r = if yes then Crash else mishap",
        "give r = t(Crash)",
        'give r = t("crash")',
    ],
)
def test_a_member_is_found_by_the_type_expected(step):
    lookup = table("table t(mishap)", "Mishap | Cost", "any | 1")
    assert checked(TWO_SETS + lookup + block("rule f(mishap)", step))


@pytest.mark.parametrize("expression", ["Calm in «wind»", "count(«wind»)", "«wind».bonus"])
def test_the_name_of_a_set_is_not_a_value(expression):
    rejected(PARTS + f"value v = {expression}", "type", "`ladder`")


def test_a_list_cannot_hold_whole_rows():
    text = """
        table t(x: 1..2)
          | X   | A | B |
          | any | 1 | 2 |
        choice c
          | C | Rows           |
          | P | = [t(1), t(2)] |
    """
    (found,) = problems(text)
    assert (found.code, found.hint) == ("type", "Pick one part of each with a dot: `.a`.")
