"""Expressions and steps in plain words."""

import re
import subprocess
import sys
import typing
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from reading import EVERY_FILE, loaded
from support import checked

from rules_dsl.model.expressions import Op, Operator, walk
from rules_dsl.model.functions import BUILTINS
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.steps import Branch, all_steps
from rules_dsl.prose import phrase
from rules_dsl.prose.steps import step_phrase

GAME = """
measure length: m
value head_start = 2
ladder pace
  | Pace | Top speed | Gear 3+ DC |
  | Slow | 1         | 10%        |
  | Fast | 5         | 20%        |
bands luck(0+)
  | Luck | Score |
  | Bad  | 0-3   |
  | Good | 4+    |
table toll(pace, load: 0+) "Road toll"
  | Pace | Load | Fee | Wait |
  | any  | any  | 1   | 2    |
table sky(a: whole)
  | A   | Sky  |
  | any | rain |
table road(a: whole) "On the road"
  | A   | Surface |
  | any | mud     |
formula is_big(n: whole) = n > 3
formula half(n: whole) = n / 2
record foe
  | Foe | HP |
  | Rat | 2  |
random hoard
  | Hoard                        |
  | {2d4} coins                  |
  | {1d2 times hoard} and a map  |
  | {2 different hoard}          |
  | dust                         |
  | a {pace where top_speed > 1} |
rule throw(skill: code) "Throw"
  roll total = skill
rule trial(a: whole, b: whole, top_gear: whole, ok: flag, pace, paces: set of pace,
           skill: code, spare: whole?, share: percent, far: length,
           roped: flag, is_action: flag, has_cover: flag)
  pool hand = 5d6
"""

PHRASES = {
    "top_gear + 1": "top gear + 1",
    "a - (b - 1)": "a − (b − 1)",
    "(a + b) * 2": "(a + b) × 2",
    "a / (b * 2)": "a ÷ (b × 2)",
    "a / (2*3)": "a ÷ (2 × 3)",
    "-(a + b)": "−(a + b)",
    "a mod 3 + 1": "(the remainder of a ÷ 3) + 1",
    "skill - (1D+2)": "skill − (1D+2)",
    "skill + a": "skill + a",
    "2d6 + a": "2d6 + a",
    "if ok then a else 1..2": "a if ok is yes, otherwise 1 to 2",
    "far * 50%": "50% of far",
    "far / share": "far ÷ share",
    "percent(100 / 46656)": "1 in 46,656",
    "percent(25 / 2)": "12.5%",
    "dice(3, 6)": "3d6",
    "percent(a)": "a percent",
    "a + head_start": "a + head start (2)",
    "max(a - b, 0)": "a − b, but at least 0",
    "min(10, a)": "a, but at most 10",
    "max(a, b)": "the higher of a and b",
    "min(a, b, 3)": "the lowest of a, b and 3",
    "clamp(a, -1, 6)": "a, but at least −1 and at most 6",
    "floor(a / 2) + 1": "(a ÷ 2, rounded down) + 1",
    "ceil(a / 2)": "a ÷ 2, rounded up",
    "round(a / 2)": "a ÷ 2, rounded to the nearest whole",
    "abs(a)": "a, without its sign",
    "abs(a - b)": "the difference between a and b",
    "abs(pace - Slow)": "the steps between pace and Slow",
    "pace + 1": "pace moved up by 1",
    "pace - a": "pace moved down by a",
    "Fast - pace": "the steps from pace up to Fast",
    "pace.top_speed": "pace’s top speed",
    "pace.gear_3_dc": "pace’s Gear 3+ DC",
    "sum(paces.top_speed)": "the total top speed in paces",
    "count(paces)": "the number of paces",
    "distinct([a, b])": "(a and b) without repeats",
    "luck(a)": "the luck for a",
    "lowest(luck(a).score)": "the bottom of (the score of the luck for a)",
    "highest(a..b)": "the top of (from a to b)",
    "toll(pace, a).fee": "the fee from “Road toll” for this pace and a as load",
    "toll(Fast, 3).fee": "the fee from “Road toll” for pace Fast and load 3",
    "spare or else 0": "spare, or 0 if there is none",
    "spare is none": "there is no spare",
    "spare is not none": "spare is given",
    "not ok": "ok is no",
    "not a < b": "a is at least b",
    "a <= b or a > 9": "a is at most b or a is above 9",
    "ok and (a >= 1 or b is 2)": "ok is yes and (a is at least 1 or b is 2)",
    "ok and a is 1 or b is 2": "(ok is yes and a is 1) or b is 2",
    "not (ok and a is 1)": "ok is no or a is not 1",
    "a in 1..5": "a is 1 to 5",
    "a not in 1..5": "a is not 1 to 5",
    "a in b+": "a is b or more",
    "a in [1, b]": "a is 1 or b",
    "pace in [Slow, Fast]": "pace is Slow or Fast",
    "Fast not in paces": "Fast is not among paces",
    "count(hand, 5+)": "the number of dice in hand that show 5 or more",
    "highest(hand, 3)": "the sum of the 3 highest dice in hand",
    "lowest(hand)": "the lowest of hand",
    "explode(dice(a, 6))": "as many d6 as a, exploding",
    "compound(dice(a, 6), 5+)": "as many d6 as a, compounding on 5 or more",
    "reroll(dice(a, 6), [1, 2])": "as many d6 as a, with each 1 or 2 thrown again once",
    "if roped then a else b": "a if roped, otherwise b",
    "if not roped then a else b": "a if not roped, otherwise b",
    "not roped or ok": "roped is no or ok is yes",
    "is_action and not has_cover": "it is an action and it does not have cover",
    "ok and not is_big(a + 1)": "ok is yes and a + 1 is not big",
    "foe(hp = a)": "a new foe with HP a",
    "road(a)": "the surface from “On the road” for a",
    "half(a + 1)": "the half for (a + 1)",
    "foe(Rat, hp = a)": "Rat with HP a",
    "count([a × Rat])": "the number of (a × Rat)",
    "hand where it > 1": "those in hand that are above 1",
    "count(paces where top_speed > a)": "the number of those in paces whose top speed is above a",
    "count(hand where it > a) is 0": "there is none in hand that is above a",
    "count(paces where top_speed is 1) > 0": "there is one in paces whose top speed is 1",
    "count(hand)": "the size of hand",
    "first(hand, 2)": "the highest 2 of hand",
    "last([a × Rat], 2)": "the last 2 of a × Rat",
    "hand[2]": "the second highest of hand",
    "hand + [a]": "hand together with a",
    "groups(hand)": "the pattern of matching groups in hand",
    "longest_run(hand)": "the length of the longest run in hand",
    "wins(hand, [a, b])": (
        "the number of pairs that hand wins against (a and b), highest against highest"
    ),
    "(1..3 where it > a)": "those in the range from 1 to 3 that are above a",
    "dice(a, b)": "a dice of b sides",
    '"Gear {top_gear} of {head_start}"': "“Gear [top gear] of 2”",
}


@pytest.fixture(scope="module")
def spoken():
    steps = "".join(f"  give out_{n} = {code}\n" for n, code in enumerate(PHRASES))
    ruleset = checked(GAME + steps)
    values = [step.value for step in ruleset.get("trial", Rule).steps[1:]]
    return ruleset, dict(zip(PHRASES, values, strict=True))


@pytest.mark.parametrize("code", PHRASES)
def test_an_expression_reads_as_a_rulebook_would_put_it(spoken, code):
    ruleset, expressions = spoken
    assert phrase(expressions[code], ruleset) == PHRASES[code]


def test_the_phrases_above_cover_every_operator(spoken):
    ruleset, expressions = spoken
    cells = [row.cells[0] for row in ruleset.by_name["hoard"].rows.lookup.rows]
    said = ["2d4 coins", "1d2 × Hoard and a map", "2 different × Hoard", "dust"]
    said.append("a random pace whose top speed is above 1")
    assert [phrase(cell, ruleset) for cell in cells] == said
    (show,) = checked('chart "C"\n  rows n in 1..2\n  show chance(2d6 > n)').declarations[0].shows
    assert phrase(show.expr, ruleset) == "the chance that 2d6 is above n"
    exprs = (*expressions.values(), *cells, show.expr)
    used = {p.operator for expr in exprs for p in walk(expr) if isinstance(p, Op)}
    assert used >= {
        *typing.get_args(Operator),
        *filter(None, (b.function for b in BUILTINS.values())),
    }


@pytest.mark.parametrize(
    ("code", "sentence"),
    [
        ("give missed_by = a - b", "Missed by is a − b"),
        ("won = a > b", "Won means that a is above b"),
        ('is_wet = sky(a) is "rain"', "It is wet when the sky for a is “rain”"),
        ("found = hoard()", "Roll on “Hoard” for found"),
        ("can_run = no", "It cannot run"),
        ("track left: 0..9 = a", "Left starts at a, and stays between 0 and 9"),
        (
            "repeat a times until roped:\n    roll x = d6",
            "Repeat until roped, for at most a rounds",
        ),
        ("for face in hand:\n    roll x = d6", "For each face in hand, from the highest"),
        ("roll to_hit = skill + 1D", "Roll skill + 1D for to hit"),
        ("pool more = dice(a, 10)", "Roll as many d10 as a, and call the faces more"),
        ("roll total = throw(skill)", "Roll for total by “Throw” with skill"),
        ("first = throw(3D)", "Play out “Throw” with skill 3D, and call that first"),
        ('require a > 0, "Too low."', "Allowed only if a is above 0. If not: “Too low.”"),
        ('require no, "Never."', "Not allowed: “Never.”"),
    ],
)
def test_a_step_is_a_sentence(code, sentence):
    ruleset = checked(f"{GAME}  {code}\n")
    assert step_phrase(ruleset.get("trial", Rule).steps[-1], ruleset) == sentence


@pytest.mark.parametrize(
    ("code", "options", "usual"),
    [
        (
            "again from [yes, no] usually a < 20",
            "For again, choose yes or no",
            "yes if a is below 20",
        ),
        ("again from [yes, no] usually no", "For again, choose yes or no", "no"),
        ("bet from [1, 2, 5] usually 2", "For bet, choose 1, 2 or 5", "2"),
        ("bet from [a, b] usually a", "For bet, choose a or b", "a"),
        ("way from [2 m, far] usually far", "For way, choose 2 m or far", "far"),
        ("bet from 1..a usually 1", "For bet, choose any number from 1 to a", "1"),
        (
            "bet from 1..6 where it > a usually 6",
            "For bet, choose any number from 1 to 6 that is above a",
            "6",
        ),
        ("bet from (1..3) usually 1", "Choose one from the range 1 to 3, and call it bet", "1"),
        ("gait from pace usually Slow", "For gait, choose any pace", "Slow"),
        (
            "gait from Slow..Fast usually Slow",
            "For gait, choose any pace from Slow to Fast",
            "Slow",
        ),
        (
            "prey from foe where hp > 1 usually Rat",
            "For prey, choose any foe whose HP is above 1",
            "Rat",
        ),
        (
            "face from hand usually highest(hand)",
            "Choose one from hand, and call it face",
            "the highest of hand",
        ),
        (
            "some kept from hand usually []",
            "Choose any of hand, or none, and call them kept",
            "nothing",
        ),
        (
            "some kept from hand where it > 2 usually hand where it > 4",
            "Choose any of those in hand that are above 2, or none, and call them kept",
            "those in hand that are above 4",
        ),
    ],
)
def test_a_decision_names_its_options_and_the_usual_one(code, options, usual):
    ruleset = checked(f"{GAME.replace('flag, pace, ', 'flag, ')}  choose {code}\n")
    said = step_phrase(ruleset.get("trial", Rule).steps[-1], ruleset)
    assert said == f"{options}. The usual choice is {usual}"


@pytest.mark.parametrize("path", EVERY_FILE, ids=lambda path: path.stem)
def test_no_step_of_a_real_game_looks_like_code(path):
    ruleset, _ = loaded(path)
    for rule in ruleset.all(Rule):
        for step in all_steps(rule.steps):
            if not isinstance(step, Branch):
                assert not re.search(r"[_=*{}]|\w\(|\w\.\w|None", step_phrase(step, ruleset))


def test_a_name_keeps_the_capitals_of_an_abbreviation_that_the_author_uses():
    ruleset = checked("""
        > Beat the DC. It is NOT easy, so do not miss.
        rule r(base_dc: whole, not_so: whole)
          give dc = base_dc + not_so
    """)
    assert step_phrase(ruleset.get("r", Rule).steps[0], ruleset) == "DC is base DC + not so"


def test_words_need_none_of_the_sheet_libraries():
    code = "import sys, rules_dsl.prose; print({'jinja2', 'markdown_it'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def random_sum(random, depth):
    """Arithmetic as authors type it, with and without spaces. Python reads it too."""
    if depth == 0:
        return random.choice(["a", "b", "2", "3", "7"])
    left, right = (random_sum(random, random.randrange(depth)) for _ in range(2))
    sign = random.choice("+-*/")
    space = " " if sign == "-" else random.choice(["", " "])
    return f"({left}{space}{sign}{space}{right})"


def worked_out(text):
    exact = re.sub(r"\d+(\.\d+)?", lambda number: f"Fraction('{number[0]}')", text)
    return eval(exact, {"Fraction": Fraction, "a": Fraction(11, 13), "b": Fraction(101, 17)})


@pytest.mark.parametrize("seed", range(10))
def test_the_words_of_a_sum_come_to_what_the_sum_does(seed):
    random, sums = Random(seed), {}
    while len(sums) < 30:
        with suppress(ZeroDivisionError):
            text = random_sum(random, 4)
            sums[text] = worked_out(text)
    steps = "".join(f"  give x{n} = {text}\n" for n, text in enumerate(sums))
    ruleset = checked("rule f(a: number, b: number)\n" + steps)
    for step, value in zip(ruleset.get("f", Rule).steps, sums.values(), strict=True):
        said = phrase(step.value, ruleset)
        assert worked_out(said.translate(str.maketrans("×÷−", "*/-"))) == value, said
