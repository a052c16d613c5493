"""The odds of what braces do, and of text that is made of dice. The figures are worked by hand."""

from collections import Counter
from fractions import Fraction

import pytest
from enumeration import every_outcome
from support import game, passes, problems

from rules_dsl.basics.diagnostics import RulesError


def table(head, *cells):
    return f"random {head}\n  | Find |\n" + "".join(f"  | {cell} |\n" for cell in cells) + "\n"


def asked(text, call, *lines):
    return f'{text}example "So"\n  run {call}\n' + "".join(f"  {line}\n" for line in lines)


TIERS = table("loot(tier: 1..2 = 1)", "a coin", "{loot(tier = tier + 1)}")
SHARE = table("share(n: whole = 0)", "nothing", "{6 / n}")


@pytest.mark.parametrize(
    ("text", "call", "refused"),
    [
        (TIERS, "loot(2)", "1/2"),
        (TIERS, "loot(1)", "1/4"),
        (SHARE + table("t", "{share}"), "t()", "1/2"),
        (SHARE + table("t", "{share} and {share}"), "t()", "3/4"),
        (SHARE + table("t", "{1d3 - 1 times share}"), "t()", "5/12"),
        (SHARE + table("t", "{0 times share}"), "t()", "0"),
        (SHARE + table("t", "x", "{t}", "{share} {t}"), "t()", "1/3"),
        (table("t(n: -1..1 = -1)", "x", "{dice(n, 6)}") + table("u", "{t}"), "u()", "1/2"),
        (table("t(depth: whole = 0)", "x", "y", "{t(depth + 1)} at {depth}"), "t()", "0"),
        (SHARE + table("t(depth: 1+ = 1)", "x", "{t(depth + 1)}"), "t()", "0"),
    ],
)
def test_the_chance_that_braces_are_refused(text, call, refused):
    passes(asked(text, call, f"expect chance(refused) is percent(100 * {refused})"))


def test_real_dice_settle_the_first_rolls_only():
    text = SHARE + table("t", "{share} and {share}")
    passes(asked(text, "t()", "rolled braces = [1]", "expect chance(refused) is 50%"))


def test_a_rule_that_rolls_on_such_a_table():
    text = TIERS + "rule r()\n  x = loot(2)\n  roll it = d2\n"
    assert game(text).odds("r", "it") == {1: Fraction(1, 4), 2: Fraction(1, 4)}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (table("t", "x", "{20000 times c}") + table("c", "z"), "10,000 times"),
        (table("t(n: 0..3 = 3)", "a head", "{n times t(n = n)}"), "never finish"),
        (table("t(n: 0..3 = 2)", "a head", "{n times t(n = n)}"), "never finish|10,000 times"),
        (table("t", "{9000 times c}") + table("c", "a fairly long text"), "100,000 characters"),
        (SHARE + table("t", "x", "y", "{share} {t} {t}"), "no fraction"),
    ],
)
def test_a_limit_error_where_no_fraction_is_true(text, complaint):
    with pytest.raises(RulesError, match=complaint):
        game(text).odds("t", "total")


def test_the_same_table_is_exact_for_inputs_that_let_it_finish():
    text = table("t(n: 0..3 = 3)", "a head", "{n times t(n = n)}")
    assert game(text).odds("t", "total", {"n": 1}) == {1: Fraction(1, 2), 2: Fraction(1, 2)}


CAMP = table("t", "{1d4} rats", "{1d2 times c}", "{t}", "{t} beside {t}") + table("c", "ash", "oak")


@pytest.mark.parametrize(
    ("test", "chance"),
    [
        ('find is "3 rats"', "1/12"),
        ('find is "ash"', "1/12"),
        ('find in ["ash, oak", "5 rats"]', "1/24"),
        ('find is "ash beside oak"', "1/432"),
        ('"{find}!" is "oak!"', "1/12"),
    ],
)
def test_an_example_tests_the_text_that_braces_give(test, chance):
    passes(asked(CAMP, "t()", f"expect chance({test}) is percent(100 * {chance})"))


@pytest.mark.parametrize(
    ("text", "wanted", "chance"),
    [
        (table("t", "gold", "rats", "bats", "{2 times t}"), "gold, rats", "1/64"),
        (table("t", "gold", "rats", "{1d2 times t}"), "gold", "2/5"),
        (table("t", "gold", "{u}") + table("u", "rats", "{t}"), "gold", "2/3"),
    ],
)
def test_rows_that_only_roll_again(text, wanted, chance):
    passes(asked(text, "t()", f'expect chance(find is "{wanted}") is percent(100 * {chance})'))


def test_two_rolled_texts_are_distinct_by_what_they_say():
    text = table("t", "{c}") + table("c", "ash", "oak")
    text += "rule r()\n  a = t()\n  b = t()\n  give x = a.find\n  give y = b.find\n"
    passes(asked(text, "r()", "expect chance(count(distinct([x, y])) is 1) is 50%"))


def test_text_that_braces_can_give_is_not_ruled_out():
    (failure,) = problems(asked(CAMP, "t()", 'expect find is not "3 rats"'))
    assert failure.code == "example"


@pytest.mark.parametrize(
    "steps",
    [
        ["pool p = 2d2", 'give it = text(p) is "1, 2"'],
        ["pool p = 3d2", 'give it = "{p} makes {sum(p)}"'],
        ["pool p = reroll(2d3, 1)", "give it = text(p)"],
        ["pool p = 1d2!", "give it = text(p)"],
        ["pool p = 2d2!!", 'give it = text(p) is "1, 3"'],
        ["x = hand()", 'give it = "{x.p}"'],
        ["x = hand()", "give it = text(x)"],
        ["pool p = 2d2", "track q = p", "repeat 2 times:", "  set q = q", "give it = text(q)"],
        ["pool p = 2d2", "pool q = 2d2", "give it = [p] is [q]"],
    ],
)
def test_a_pool_reads_in_the_order_of_its_throws(steps):
    text = "rule hand()\n  pool p = 2d3\nrule r()\n" + "".join(f"  {step}\n" for step in steps)
    played = game(text)
    expected = every_outcome(lambda rng: played.engine.r(rng=rng).it, played.engine.Refused)
    assert played.odds("r", "it") == expected


def test_the_odds_of_a_pool_itself_ignore_the_order():
    text = 'rule r()\n  pool p = 2d2\n  require text(p) is not "1, 2", "No."'
    assert game(text).odds("r", "p") == Counter(
        dict.fromkeys([(1, 1), (2, 1), (2, 2)], Fraction(1, 4))
    )
