"""What each operator and function gives, whether the checker folds it or an engine computes it.

Every case reads the names in GIVEN, which are constants for the checker and inputs for the engine.
"""

import re
from functools import cache

import pytest
from marked import PARTS, block
from support import checked, game

from rules_dsl.model.types import spelling

GIVEN = {
    "zero": ("whole", "0"),
    "two": ("whole", "2"),
    "seven": ("whole", "7"),
    "half": ("number", "1/2"),
    "tenth": ("number", "0.1"),
    "quarter": ("percent", "25%"),
    "far": ("length", "2 km"),
    "near": ("length", "500 m"),
    "on": ("flag", "yes"),
    "off": ("flag", "no"),
    "word": ("text", '"sail"'),
    "skill": ("code", "5D+1"),
    "aid": ("code", "1D+2"),
    "blade": ("dice", "2d6+1"),
    "calm": ("wind", "Calm"),
    "breezy": ("wind", "Breezy"),
    "gusty": ("wind", "Gusty"),
    "old": ("trait", "Old"),
    "traits": ("set of trait", "[Nimble, Old]"),
    "plain": ("set of trait", "(if yes then [] else [Old])"),
    "three": ("whole?", "(if yes then 3 else none)"),
    "absent": ("whole?", "(if no then 3 else none)"),
}

# The expression, its value as a note would print it, and its type.
CASES = [
    # Whole numbers and exact fractions
    ("seven + two * 3", "13", "whole"),
    ("(seven + two) * 3", "27", "whole"),
    ("seven - two - 1", "4", "whole"),
    ("seven - (two - 1)", "6", "whole"),
    ("-seven + two", "-5", "whole"),
    ("-(seven + two)", "-9", "whole"),
    ("- -seven", "7", "whole"),
    ("+seven", "7", "whole"),
    ("seven / two", "3.5", "number"),
    ("two / seven", "2/7", "number"),
    ("two / two", "1", "number"),
    ("28 / seven / two", "2", "number"),
    ("28 / (seven * two)", "2", "number"),
    ("seven * half", "3.5", "number"),
    ("tenth + 0.2 is 0.3", "yes", "flag"),
    ("seven mod two", "1", "whole"),
    ("-seven mod 3", "2", "whole"),
    ("-(seven mod 3)", "-1", "whole"),
    ("two * seven mod 4", "2", "whole"),
    ("two * (seven mod 4)", "6", "whole"),
    ("seven / two mod 1", "0.5", "number"),
    ("floor(seven / two)", "3", "whole"),
    ("floor(-seven / two)", "-4", "whole"),
    ("two * floor(seven / two)", "6", "whole"),
    ("floor(seven / (two * 2))", "1", "whole"),
    ("floor(seven / half)", "14", "whole"),
    ("ceil(seven / two)", "4", "whole"),
    ("ceil(-seven / two)", "-3", "whole"),
    ("-ceil(seven / two) * two", "-8", "whole"),
    ("round(two + half)", "3", "whole"),
    ("round(-two - half)", "-3", "whole"),
    ("round(half)", "1", "whole"),
    ("round(two + tenth)", "2", "whole"),
    ("round(seven)", "7", "whole"),
    ("abs(two - seven)", "5", "whole"),
    ("abs(-half)", "0.5", "number"),
    ("min(seven, two, 5)", "2", "whole"),
    ("max(half, two)", "2", "number"),
    ("clamp(seven, 1, 5)", "5", "whole"),
    ("clamp(zero, 1, 5)", "1", "whole"),
    ("clamp(two, half, 5)", "2", "number"),
    # Pasted typography
    ("seven − two", "5", "whole"),
    ("seven – two — 1", "4", "whole"),
    ("seven × two ÷ 4", "3.5", "number"),
    ("two ≤ 2 and seven ≥ 7", "yes", "flag"),
    ("two + ½ + ¼ + ¾ + 1½", "5", "number"),
    ("⅓ + 1⅔ + two * ⅛", "2.25", "number"),
    ("two\u00a0+\u00a0seven", "9", "whole"),
    ("word is “sail”", "yes", "flag"),
    # Percents
    ("quarter + 10%", "35%", "percent"),
    ("100% - quarter", "75%", "percent"),
    ("quarter < 50%", "yes", "flag"),
    ("seven * 50%", "3.5", "number"),
    ("quarter / 100% * two", "0.5", "number"),
    ("half * quarter", "0.125", "number"),
    ("quarter * 50%", "12.5%", "percent"),
    ("far * quarter", "500 m", "length"),
    ("quarter / two", "12.5%", "percent"),
    ("50% / quarter", "2", "number"),
    ("two / quarter", "8", "number"),
    ("percent(seven)", "7%", "percent"),
    ("percent(seven + two) / 100% * 200", "18", "number"),
    ("percent(half) + quarter", "25.5%", "percent"),
    # Measures
    ("far + near", "2500 m", "length"),
    ("far / near", "4", "number"),
    ("far / 1 m", "2000", "number"),
    ("far / 8", "250 m", "length"),
    ("two * near is 1 km", "yes", "flag"),
    ("near is 1/2 km", "yes", "flag"),
    ("near is ½ km", "yes", "flag"),
    ("near < 1km", "yes", "flag"),
    ("floor(near / 1 km)", "0", "whole"),
    ("far mod 300 m", "200 m", "length"),
    ("abs(near - far)", "1500 m", "length"),
    ("near in 1..5 km", "no", "flag"),
    ("far in 1..5 km", "yes", "flag"),
    ("near in 1/2..5 km", "yes", "flag"),
    ("near in 0 km+", "yes", "flag"),
    ("two * 2.5 T", "5000 kg", "mass"),
    ("min(two * 1 min, 500 s)", "120 s", "time"),
    ("two * 45°", "90°", "angle"),
    # Conditions
    ("on or off and off", "yes", "flag"),
    ("(on or off) and off", "no", "flag"),
    ("not off and off", "no", "flag"),
    ("not (off and off)", "yes", "flag"),
    ("not two is 3", "yes", "flag"),
    ("(not on) is off", "yes", "flag"),
    ("(two < seven) is on", "yes", "flag"),
    ("(two > seven) is (seven < two)", "yes", "flag"),
    ("two is not seven", "yes", "flag"),
    ("two is 4 * half", "yes", "flag"),
    ("seven * 1000 is 7000", "yes", "flag"),
    ("off and seven / zero > 1", "no", "flag"),
    ("on or seven / zero > 1", "yes", "flag"),
    ("if zero is 0 then 0 else seven / zero", "0", "number"),
    ("if off then 1 else if on then 2 else 3", "2", "whole"),
    ("if on then 1 else 2 + 10", "1", "whole"),
    ("(if on then 1 else 2) + 10", "11", "whole"),
    ("if (if on then off else on) then 1 else 2", "2", "whole"),
    ("if off then if on then 1 else 2 else 3", "3", "whole"),
    # Die codes
    ("6D - 3D + zero", "3D", "code"),
    ("skill + aid", "6D+3", "code"),
    ("skill - aid", "4D-1", "code"),
    ("skill - (1D+2)", "4D-1", "code"),
    ("skill - 1D + 2", "4D+3", "code"),
    ("aid - skill", "-4D+1", "code"),
    ("two * aid", "2D+4", "code"),
    ("aid * two", "2D+4", "code"),
    ("-aid", "-1D-2", "code"),
    ("two + aid", "1D+4", "code"),
    ("aid + 9 < 2D", "yes", "flag"),
    ("aid > 1D+1", "yes", "flag"),
    ("max(aid, skill)", "5D+1", "code"),
    ("clamp(skill, 1D, 3D)", "3D", "code"),
    ("skill.dice * 10 + skill.pips", "51", "whole"),
    ("(skill + aid).pips", "3", "whole"),
    ("aid in 1D..2D", "yes", "flag"),
    ("sum([skill, aid])", "6D+3", "code"),
    # Dice
    ("blade + two", "2d6+3", "dice"),
    ("blade - 1d4", "2d6-1d4+1", "dice"),
    ("dice(two, 6)", "2d6", "dice"),
    ("dice(two, 6) is 2D6", "yes", "flag"),
    ("explode(dice(two, 6))", "2d6!", "dice"),
    ("dice(two, 6) * 10", "2d6×10", "dice"),
    ("if off then blade else 3", "3", "dice"),
    # Ranges
    ("two in 1..5", "yes", "flag"),
    ("seven in 1..7", "yes", "flag"),
    ("seven not in 1..5", "yes", "flag"),
    ("half in 0..1", "yes", "flag"),
    ("seven in 7+", "yes", "flag"),
    ("two in seven+", "no", "flag"),
    ("seven in two + 1..two * 4", "yes", "flag"),
    ("seven in [1..3, 6..8]", "yes", "flag"),
    ("two in [1, 6..8]", "no", "flag"),
    ("two in [seven, two]", "yes", "flag"),
    ("lowest(two..seven)", "2", "whole"),
    ("highest(two..seven)", "7", "whole"),
    ("lowest(two+)", "2", "whole"),
    ("highest(two+)", "none", "whole?"),
    ("two..seven", "2..7", "range of whole"),
    # Members
    ("calm + 1", "Breezy", "wind"),
    ("1 + calm", "Breezy", "wind"),
    ("calm + seven", "Gusty", "wind"),
    ("breezy - seven", "Calm", "wind"),
    ("(gusty + 1) - 1", "Breezy", "wind"),
    ("gusty + (1 - 1)", "Gusty", "wind"),
    ("gusty - calm", "2", "whole"),
    ("calm - gusty + 1", "-1", "whole"),
    ("calm < gusty", "yes", "flag"),
    ("max(breezy, Calm)", "Breezy", "wind"),
    ("clamp(gusty, Calm, Breezy)", "Breezy", "wind"),
    ("breezy in Calm..Breezy", "yes", "flag"),
    ("calm in Breezy+", "no", "flag"),
    ("calm in [Calm, Gusty]", "yes", "flag"),
    ("highest([calm, breezy])", "Breezy", "wind"),
    ("gusty.bonus", "3", "whole"),
    ("(calm + 1).bonus", "1", "whole"),
    ("breezy.speed", "6–10", "range of whole"),
    ("seven in breezy.speed", "yes", "flag"),
    ("lowest(gusty.speed)", "11", "whole"),
    ("highest(gusty.speed)", "none", "whole?"),
    ("highest(Breezy.speed) + two", "12", "whole"),
    ("old is OLD", "yes", "flag"),
    ('old is "old"', "yes", "flag"),
    ("old is not trait.Nimble", "yes", "flag"),
    ("Gear 2.cost + All Out.cost + T-bone.cost + Very-Easy.cost + zero", "18", "whole"),
    ('trait."Push It to the Limit".cost + zero', "7", "whole"),
    ('"Push It to the Limit".cost + zero', "7", "whole"),
    ('if off then old else "push it to the limit"', "Push It to the Limit", "trait"),
    # Sets
    ("Old in traits", "yes", "flag"),
    ("Gear 2 not in traits", "yes", "flag"),
    ("count(traits)", "2", "whole"),
    ("count(plain)", "0", "whole"),
    ("count(distinct([old, Old]))", "1", "whole"),
    ("count(traits, [Old, T-bone])", "1", "whole"),
    ("count(traits.cost, 0+)", "1", "whole"),
    ("sum(traits.cost)", "1", "whole"),
    ("sum(plain.cost)", "0", "whole"),
    ("sum([two, two, half])", "4.5", "number"),
    ("max([two, 1/2]) - min([near / far, two])", "1.75", "number"),
    ("sum([far, near])", "2500 m", "length"),
    ("highest(traits.cost) - lowest(traits.cost)", "3", "whole"),
    ("max(traits.cost) - min(traits.cost)", "3", "whole"),
    ("traits is [Old, Nimble]", "yes", "flag"),
    ("plain is []", "yes", "flag"),
    # Optional values
    ("absent is none", "yes", "flag"),
    ("three is not none", "yes", "flag"),
    ("three is 3", "yes", "flag"),
    ("absent is three", "no", "flag"),
    ("absent or else 9", "9", "whole"),
    ("three or else 9", "3", "whole"),
    ("absent or else three or else 9", "3", "whole"),
    ("absent or else three", "3", "whole?"),
    ("three or else (seven / zero) > 1", "yes", "flag"),
    ("(if on then zero else none) or else 9", "0", "whole"),
    ("(if on then off else none) or else yes", "no", "flag"),
    ("calm.toll or else absent or else half", "0.5", "number"),
    ("(absent or else 1) + two", "3", "whole"),
    ("absent or else -1", "-1", "whole"),
    ("two or else 9", "2", "whole"),
    ("two is none", "no", "flag"),
    ("calm.toll or else 0", "0", "whole"),
    ("three is not none and three > 2", "yes", "flag"),
    ("absent is none or absent > 2", "yes", "flag"),
    ("not (absent is none) and absent > 2", "no", "flag"),
    ("if three is none then 0 else three + 1", "4", "whole"),
    ("if gusty.toll is not none then gusty.toll * 2 else 0", "10", "whole"),
    ("if three is none or absent is none then 0 else three + absent", "0", "whole"),
    # Text
    ('"{two} of {word}: {{ok}}"', "2 of sail: {ok}", "text"),
    ('"{tenth}, {quarter}, {near}, {on}, {absent}"', "0.1, 25%, 500 m, yes, none", "text"),
    ('"{skill} {blade} {gusty} {traits}"', "5D+1 2d6+1 Gusty Nimble, Old", "text"),
    ('"say ""{word}"" # \\n"', 'say "sail" # \\n', "text"),
    ('“a "{word}"”', 'a "sail"', "text"),
    ('"1–5 × {two}"', "1–5 × 2", "text"),
    ('word is "Sail"', "no", "flag"),
    ('text(old) is text("Old")', "yes", "flag"),
]

each_case = pytest.mark.parametrize("number", range(len(CASES)), ids=[case[0] for case in CASES])


def computing_rules():
    """A rule for each case, which takes the names that it reads as inputs."""
    rules = []
    for number, (expression, _, _) in enumerate(CASES):
        names = sorted(set(re.findall(r"\w+", expression)) & set(GIVEN))
        inputs = ", ".join(f"{name}: {GIVEN[name][0]} = {GIVEN[name][1]}" for name in names)
        steps = (f"give answer = {expression}", "give printed = text(answer)")
        rules.append(block(f"rule case_{number}({inputs})", *steps))
    return PARTS + "".join(rules)


@cache
def folded():
    values = [f"value {name} = {written}\n" for name, (_, written) in GIVEN.items()]
    for number, (expression, _, _) in enumerate(CASES):
        values += [f"value answer_{number} = {expression}\n"]
        values += [f"value printed_{number} = text(answer_{number})\n"]
    declarations = checked(PARTS + "".join(values)).declarations
    return {item.head.name: item.const for item in declarations if hasattr(item, "const")}


@cache
def computed():
    return game(computing_rules())


@each_case
def test_the_checker_folds_it(number):
    answer, printed = folded()[f"answer_{number}"], folded()[f"printed_{number}"]
    assert (printed.value, spelling(answer.type)) == CASES[number][1:]


@each_case
def test_the_engine_computes_it(number):
    assert getattr(computed().engine, f"case_{number}")().printed == CASES[number][1]


@each_case
def test_odds_compute_it(number):
    assert computed().odds(f"case_{number}", "printed") == {CASES[number][1]: 1}
