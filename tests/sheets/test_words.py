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

from rules_dsl.execute.engine import Engine
from rules_dsl.model.expressions import Op, Operator, walk
from rules_dsl.model.functions import BUILTINS
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.steps import Branch, all_steps
from rules_dsl.prose import phrase
from rules_dsl.prose.steps import step_phrase
from rules_dsl.publish.sheet.steps import rule_steps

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
formula heavy(n: whole) = n > 9
formula half(n: whole) = n / 2
record foe
  | Foe | HP | Gait: pace | Flees | Prone | Boss |
  | Rat | 2  | Slow       | yes   | no    | no   |
record cart
  | Cart | Load |
  | Dray | 2    |
random hoard
  | Hoard                        |
  | {2d4} coins                  |
  | {1d2 times hoard} and a map  |
  | {2 different hoard}          |
  | dust                         |
  | a {pace where top_speed > 1} |
rule throw(skill: code) "Throw"
  roll total = skill
rule cost(a: whole, b: whole = 1, spare: whole? = 3) "Price it"
  give chosen = a + 10 * b + 100 * (spare or else 0)
rule trial(a: whole, b: whole, top_gear: whole, ok: flag, pace, paces: set of pace,
           skill: code, spare: whole?, share: percent, far: length,
           roped: flag, is_action: flag, has_cover: flag,
           enemy: foe, theirs: foe, mine: foe, my_foe: foe, x: foe)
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
    "if ok then a else 1..2": "a if ok applies, otherwise 1 to 2",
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
    "abs(pace - Slow)": "the number of steps between the pace and Slow",
    "pace + 1": "the pace moved up by 1",
    "pace - a": "the pace moved down by a",
    "Fast - pace": "the number of steps from the pace up to Fast",
    "pace.top_speed": "the pace’s top speed",
    "pace.gear_3_dc": "the pace’s Gear 3+ DC",
    "sum(paces.top_speed)": "the total top speed in the paces",
    "count(paces)": "the number of items in the paces",
    "distinct([a, b])": "(a and b) without repeats",
    "luck(a)": "the luck for a",
    "lowest(luck(a).score)": "the bottom of (the score of the luck for a)",
    "highest(a..b)": "the top of (from a to b)",
    "toll(pace, a).fee": "the fee from “Road toll” for this pace and a as load",
    "toll(Fast, 3).fee": "the fee from “Road toll” for pace Fast and load 3",
    "spare or else 0": "spare, or 0 if there is none",
    "spare is none": "there is no spare",
    "spare is not none": "spare is given",
    "not ok": "ok does not apply",
    "not a < b": "a is at least b",
    "a <= b or a > 9": "a is at most b or a is above 9",
    "ok and (a >= 1 or b is 2)": "ok applies and (a is at least 1 or b is 2)",
    "ok and a is 1 or b is 2": "(ok applies and a is 1) or b is 2",
    "not (ok and a is 1)": "ok does not apply or a is not 1",
    "a in 1..5": "a is 1 to 5",
    "a not in 1..5": "a is not 1 to 5",
    "a in b+": "a is b or more",
    "a in [1, b]": "a is 1 or b",
    "pace in [Slow, Fast]": "the pace is Slow or Fast",
    "Fast not in paces": "Fast is not among the paces",
    "count(hand, 5+)": "the number of dice in the hand that show 5 or more",
    "highest(hand, 3)": "the sum of the 3 highest dice in the hand",
    "lowest(hand)": "the lowest of the hand",
    "explode(dice(a, 6))": "as many d6 as a, exploding",
    "compound(dice(a, 6), 5+)": "as many d6 as a, compounding on 5 or more",
    "reroll(dice(a, 6), [1, 2])": "as many d6 as a, with each 1 or 2 thrown again once",
    "if roped then a else b": "a if roped, otherwise b",
    "if not roped then a else b": "a if not roped, otherwise b",
    "not roped or ok": "it does not count as roped or ok applies",
    "is_action and not has_cover": "it is an action and it does not have cover",
    "ok and not is_big(a + 1)": "ok applies and a + 1 is not big",
    "cart(load = a)": "a new cart with its load set to a",
    "road(a)": "the surface from “On the road” for a",
    "half(a + 1)": "the half for (a + 1)",
    "foe(Rat, hp = a)": "Rat with its HP set to a",
    "count([a × Rat])": "the number of (a × Rat)",
    "hand where it > 1": "those in the hand that are above 1",
    "count(paces where top_speed > a)": (
        "the number of those in the paces whose top speed is above a"
    ),
    "count(hand where it > a) is 0": "there is none in the hand that is above a",
    "count(paces where top_speed is 1) > 0": "there is one in the paces whose top speed is 1",
    "count(hand)": "the size of the hand",
    "first(hand, 2)": "the highest 2 of the hand",
    "last([a × Rat], 2)": "the last 2 of a × Rat",
    "hand[2]": "the second highest of the hand",
    "hand + [a]": "the hand together with a",
    "groups(hand)": "the pattern of matching groups in the hand",
    "longest_run(hand)": "the length of the longest run in the hand",
    "wins(hand, [a, b])": (
        "the number of pairs that the hand wins against (a and b), highest against highest"
    ),
    "(1..3 where it > a)": "those in the range from 1 to 3 that are above a",
    "dice(a, b)": "as many dice as a, each with as many sides as b",
    "dice(1, top_gear)": "a die with as many sides as top gear",
    "dice(2, top_gear)": "2 dice with as many sides as top gear",
    "far * share": "far × share",
    "a - (spare or else 0)": "a − spare (if any)",
    "a - (spare or else 1)": "a − (spare, or 1 if there is none)",
    "a is b": "a is equal to b",
    "theirs.hp": "their foe’s HP",
    "mine.hp": "mine’s HP",  # there is a `my_foe` too
    "my_foe.hp": "my foe’s HP",
    "name(enemy)": "the enemy’s name",
    "x.hp": "foe x’s HP",
    "enemy.gait.top_speed": "the top speed of the enemy’s gait",
    "enemy.flees and enemy.prone": "the enemy flees and the enemy counts as prone",
    "not enemy.flees": "the enemy does not flee",
    "not enemy.boss": "the enemy is not marked boss",
    "count([enemy, x] where flees)": "the number of those in (the enemy and x) each of which flees",
    "heavy(a)": "the heavy for a",
    "not heavy(a)": "heavy does not apply for a",
    "foe(enemy, hp = enemy.hp - a)": "the enemy with its HP reduced by a",
    "foe(enemy, hp = x.hp - a)": "the enemy with its HP set to foe x’s HP − a",
    "cost(a).chosen": "what “Price it” gives",
    "cost(a, b).chosen": "what “Price it” gives with the same b",
    "cost(b, a).chosen": "what “Price it” gives with b as a and a as b",
    "cost(enemy.hp, b).chosen": "what “Price it” gives with the enemy’s HP as a, and the same b",
    "cost(a, 2, none).chosen": "what “Price it” gives with b 2 and no spare",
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
        ("won = a > b", "It counts as won when a is above b"),
        ('is_wet = sky(a) is "rain"', "It is wet when the sky for a is “rain”"),
        ("found = hoard()", "Roll on “Hoard”, and call that found"),
        ("full_house = a > b", "Full house applies when a is above b"),
        ("lands = roped", "It lands when it counts as roped"),
        (
            "omen = luck(max(a - b, 0))",
            "Look up a − b, but at least 0, in “Luck”, and call that the omen",
        ),
        (
            "roll pick = dice(1, top_gear)",
            "Roll a die with as many sides as top gear, and call that pick",
        ),
        ("track n = 0\n  set n = n + a + b", "Add a + b to n"),
        ("track n = 0\n  set n = n + a - b", "N becomes n + a − b"),
        ("track n = 0\n  set n = n - (spare or else 0)", "Take spare (if any) from n"),
        ("track alarm = no\n  set alarm = a > b", "For alarm, note whether a is above b"),
        ("track alarm = no\n  set alarm = yes", "From now on, alarm applies"),
        (
            'choose again from [yes, no] usually no\n  require again, "No."',
            "Allowed only if the choice for again is yes. If not: “No.”",
        ),
        ("track gait = pace\n  set gait = gait - a", "Move the gait down by a"),
        ("track gait = pace\n  set gait = pace + 1", "The gait becomes the pace moved up by 1"),
        ("can_run = no", "It cannot run"),
        ("track left: 0..9 = a", "Start with left at a. Left cannot go below 0 or above 9"),
        (
            "repeat a times until roped:\n    roll n = d6",
            "Repeat until roped, but at most as many times as a",
        ),
        ("for face in hand:\n    roll n = d6", "For each face in the hand, from the highest"),
        ("roll to_hit = skill + 1D", "Roll skill + 1D for to hit"),
        ("pool more = dice(a, 10)", "Roll as many d10 as a, and call the faces more"),
        ("roll total = throw(skill)", "Roll for total by “Throw”"),
        ("first = throw(3D)", "Play out “Throw” with skill 3D, and call that the first"),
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
        ("gait from pace usually Slow", "For the gait, choose any pace", "Slow"),
        (
            "gait from Slow..Fast usually Slow",
            "For the gait, choose any pace from Slow to Fast",
            "Slow",
        ),
        (
            "prey from foe where hp > 1 usually Rat",
            "For the prey, choose any foe whose HP is above 1",
            "Rat",
        ),
        (
            "face from hand usually highest(hand)",
            "Choose one from the hand, and call it face",
            "the highest of the hand",
        ),
        (
            "some kept from hand usually []",
            "Choose any of the hand, or none, and call them kept",
            "nothing",
        ),
        (
            "some kept from hand where it > 2 usually hand where it > 4",
            "Choose any of those in the hand that are above 2, or none, and call them kept",
            "those in the hand that are above 4",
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


def printed(items, depth=0):
    for item in items:
        yield "  " * depth + "".join(part.text for part in item.text)
        yield from printed(item.items, depth + 1)


def test_steps_share_a_line_where_a_rulebook_would_have_one():
    ruleset = checked("""
        rule swing(edge: whole)
          roll total = d6 + edge
          give harm = total - 1
        rule fight(edge: whole, top: 1+)
          track ours: 0+ = 8
          track theirs: 0+ = 8
          track heat: 0..top = 1
          track alarm = no
          blow = swing(edge)
          give total = blow.total
          give harm = blow.harm
          if harm > 3:
            set theirs = theirs - harm
          else if harm > 1:
            set heat = if alarm then 0 else 1
          else:
            set ours = ours - 1
            set alarm = yes
          give prize = if ours is 8 then 3 else if alarm then 1 else 2
    """)
    assert list(printed(rule_steps(ruleset.get("fight", Rule), ruleset).items)) == [
        "Start with ours and theirs at 8; heat at 1; and alarm not in effect. "
        "Ours and theirs cannot go below 0. Heat cannot go below 0 or above top.",
        "Play out “Swing”, and call that the blow.",
        "Carry over total and harm from the blow.",
        "If harm is above 3, take harm from theirs.",
        "Otherwise, if harm is above 1:",
        "  Heat becomes 0 if alarm applies, otherwise 1.",
        "Otherwise:",
        "  Take 1 from ours.",
        "  From now on, alarm applies.",
        "If ours is 8, prize is 3.",
        "Otherwise, if alarm applies, prize is 1.",
        "Otherwise, prize is 2.",
    ]


def test_words_need_none_of_the_sheet_libraries():
    code = "import sys, rules_dsl.prose; print({'jinja2', 'markdown_it'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def random_sum(random, depth):
    """Arithmetic as authors type it, with and without spaces. Python reads it too."""
    if depth == 0:
        return random.choice(["a", "b", "2", "3", "7", "(c or else 0)", "(d or else 0)"])
    left, right = (random_sum(random, random.randrange(depth)) for _ in range(2))
    sign = random.choice("+-*/")
    space = " " if sign == "-" else random.choice(["", " "])
    return f"({left}{space}{sign}{space}{right})"


def worked_out(text):
    # `c` is absent and `d` is given.
    text = re.sub(r"\b([cd])( or else 0|, or 0 if there is none| \(if any\))", r"\1", text)
    exact = re.sub(r"\d+(\.\d+)?", lambda number: f"Fraction('{number[0]}')", text)
    values = {"a": Fraction(11, 13), "b": Fraction(101, 17), "c": Fraction(0), "d": Fraction(5, 19)}
    return eval(exact, {"Fraction": Fraction, **values})


@pytest.mark.parametrize("seed", range(10))
def test_the_words_of_a_sum_come_to_what_the_sum_does(seed):
    random, sums = Random(seed), {}
    while len(sums) < 30:
        with suppress(ZeroDivisionError):
            text = random_sum(random, 4)
            sums[text] = worked_out(text)
    steps = "".join(f"  give x{n} = {text}\n" for n, text in enumerate(sums))
    ruleset = checked("rule f(a: number, b: number, c: number?, d: number?)\n" + steps)
    for step, value in zip(ruleset.get("f", Rule).steps, sums.values(), strict=True):
        said = phrase(step.value, ruleset)
        assert worked_out(said.translate(str.maketrans("×÷−", "*/-"))) == value, said


FORMS = {
    "amount": [
        *("a", "b", "2", "{foe}.hp", "({amount} + {amount})", "({amount} - {amount})"),
        *("(spare or else 0)", "(spare or else {amount})", "max({amount}, 0)"),
        *("(if {flag} then {amount} else {amount})", "{foe}.gait.top_speed", "sum([{foe}, x].hp)"),
        *("cost({amount}).chosen", "cost({amount}, {amount}).chosen", "cost(a, b, spare).chosen"),
        *("cost({amount}, spare = spare).chosen", "cost({amount}, spare = none).chosen"),
    ],
    "foe": [
        *("enemy", "theirs", "mine", "my_foe", "x", "foe({foe}, hp = {amount})"),
        *("foe(enemy, hp = enemy.hp + {amount})", "foe({foe}, hp = enemy.hp - {amount})"),
    ],
    "flag": [
        *("ok", "roped", "is_action", "flees", "prone", "{foe}.flees", "{foe}.prone", "{foe}.boss"),
        *("(not {flag})", "({flag} and {flag})", "({flag} or {flag})", "heavy({amount})"),
        *("is_big({amount})", "({amount} is {amount})", "({amount} > {amount})"),
    ],
}


def random_form(random, kind, depth):
    form = random.choice([form for form in FORMS[kind] if depth or "{" not in form])
    return re.sub(r"{(\w+)}", lambda gap: random_form(random, gap[1], depth - 1), form)


def random_inputs(random):
    def foe():
        flags = {name: random.random() < 0.5 for name in ("flees", "prone", "boss")}
        return {"hp": random.randrange(12), "gait": random.choice(["Slow", "Fast"]), **flags}

    return {
        **{name: random.randrange(12) for name in ("a", "b")},
        **{name: random.random() < 0.5 for name in ("ok", "roped", "is_action", "flees", "prone")},
        **{name: foe() for name in ("enemy", "theirs", "mine", "my_foe", "x")},
        "spare": random.choice([None, 4]),
    }


@pytest.mark.parametrize("kind", FORMS)
def test_expressions_with_the_same_words_come_to_the_same(kind):
    random = Random(kind)
    codes = sorted({random_form(random, kind, random.choice([1, 2, 2, 3])) for _ in range(900)})
    ruleset = checked(
        GAME.partition("rule trial")[0]
        + "rule f(a: whole, b: whole, spare: whole?, ok: flag, roped: flag, is_action: flag,"
        + " flees: flag, prone: flag, enemy: foe, theirs: foe, mine: foe, my_foe: foe, x: foe)\n"
        + "".join(f"  give out_{n} = {code}\n" for n, code in enumerate(codes))
    )
    engine = Engine(ruleset)
    results = [engine.call("f", random_inputs(random)) for _ in range(12)]
    first = {}
    for code, step in zip(codes, ruleset.get("f", Rule).steps, strict=True):
        values = [getattr(result, step.name) for result in results]
        other, expected = first.setdefault(phrase(step.value, ruleset), (code, values))
        assert values == expected, (code, other)
