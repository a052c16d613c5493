"""Tracked values and loops: what they do, the slips made in them, and what stops a runaway."""

import pytest
from marked import CHAPTER, PARTS, block, rejected
from support import game


def rule(steps):
    """`f`, from steps that are parted by ` / `. A dot in front indents one."""
    lines = (step.lstrip(".").rjust(len(step)) for step in steps.split(" / "))
    return PARTS + CHAPTER + block("rule f()", *lines)


def engine(steps):
    return game(rule(steps)).engine


@pytest.mark.parametrize(
    ("steps", "last"),
    [
        ("track x: 0..2 = 3", 2),
        ("track x: 0+ = 3 / set x = x - 5 / set x = x + 1", 1),
        ("track top = 3 / track x: 0..top = 1 / set top = 9 / set x = 9", 3),
        ("track x: 0%..100% = 50% / set x = x + 70%", 100),
        ("track x: Calm..Breezy = Calm / repeat 5 times: / .set x = x + 1", "Breezy"),
        ("track x = 2 / repeat x times: / .set x = x + 1", 4),
        ("track x = 0 / repeat -1 times: / .set x = 9", 0),
        ("track x = 5 / repeat until x > 1: / .set x = 0", 5),
        ("track x = 0 / repeat 3 times until x > 9: / .set x = x + 1", 3),
        ("track x = 0 / repeat 9 times until x > 2: / .set x = x + 1", 3),
        ("track x = 0 / repeat: / .stop if x is 4 / .set x = x + 1", 4),
        ("track x = 0 / repeat 3 times: / .repeat: / ..stop / .set x = x + 1", 3),
        ("track x = 0 / repeat 3 times: / .track y = 1 / .set y = y + 1 / .set x = x + y", 6),
        ('track x = "" / for n in [3, 1, 3]: / .set x = "{x}{n}"', "313"),
        ('track x = "" / for n in 1..0: / .set x = "{x}{n}"', ""),
        ('track x = "" / for w in Breezy+: / .set x = "{x}{w}"', "BreezyGusty"),
        ('track x = "" / for g in [Rope, Torch]: / .set x = "{x}{g}"', "RopeTorch"),
        ('track x = "" / kit = [Rope, Torch] / for g in kit: / .set x = "{x}{g}"', "TorchRope"),
        ("track x = 0 / for each in fighter: / .set x = x + each.hp", 26),
        ("track x: list of whole = [1, 2] / for n in x: / .set x = x + [n]", [1, 2, 1, 2]),
        ("track y: whole? = none / repeat until y is not none: / .set y = 1 / give x = y + 1", 2),
        ("track y: whole? = 1 / track x = 0 / repeat 1 times until y is none: / .set x = y", 1),
        (
            "track y: whole? = 1 / track x = 0 / for n in [1]: / .stop if y is none / .set x = y",
            1,
        ),
        ("track of = 1 / set of = 2 / set = 3 / repeat = 4 / give x = of + set + repeat", 9),
    ],
)
def test_the_last_value(steps, last):
    assert engine(steps).f().as_dict()["x"] == last


def test_real_dice_are_used_in_order_by_every_loop_and_then_thrown():
    once = '.roll face = d1 / .set seen = "{seen}{face}"'
    f = engine(f'track seen = "" / repeat 2 times: / {once} / repeat 2 times: / {once}').f
    assert f(rolled={"face": [5, 3, 4]}).as_dict() == {"seen": "5341"}
    assert [f(rolled={"face": given}).seen for given in (7, "7,8", [])] == ["7111", "7811", "1111"]


def test_a_pool_takes_a_list_of_lists_and_is_gone_through_from_the_highest():
    steps = 'repeat 2 times: / .pool hand = 2d6 / .for face in hand: / ..set x = "{x}{face}"'
    assert engine(f'track x = "" / {steps}').f(rolled={"hand": [[1, 4], [6, 2]]}).x == "4162"


@pytest.mark.parametrize(
    ("steps", "code", "advice"),
    [
        ("repeat until hp is 0: / .«hp» = hp - 1", "duplicate", "`set hp = …`"),
        ("repeat until hp is 0: / .set «hpp» = 0", "unknown-name", "tracks `hp`"),
        ("repeat until «hp is 0»: / .roll face = d6", "cycle", "`set` it in the round"),
        ("«repeat:» / .for n in 1..3: / ..stop", "cycle", "`stop if …`"),
        ("repeat until «face» is 6: / .roll face = d6", "unknown-name", "`stop if …`"),
        ("repeat 2 times: / .roll face = d6 / give x = «face»", "unknown-name", "its round"),
        ("repeat 2 times: / .«give x = 1»", "syntax", "`track x = …`"),
        ("repeat «d6» times: / .set hp = 1", "type", "Roll it first"),
        ("repeat 3«:» / .set hp = 1", "syntax", "`repeat 3 times:`"),
        ("«repeat» / .set hp = 1", "syntax", "Add `:`"),
        ("repeat «forever»: / .stop", "syntax", "`repeat:`"),
        ("repeat «while» hp > 0: / .stop", "syntax", "`repeat until …:`"),
        ("repeat «up» to 3 times: / .stop", "syntax", "`repeat 3 times until …:`"),
        ("repeat until hp is 0 or 3 «times»: / .stop", "syntax", "count comes first"),
        ("repeat: / .stop «when» hp is 0", "syntax", "`stop if …`"),
        ("repeat: / .«break»", "syntax", "`stop`"),
        ("repeat: / .stop / .«set hp = 1»", "unreachable", "every path stops"),
        ("«stop»", "syntax", "in no loop"),
        ("for «each» item in gear: / .stop", "syntax", "`for item in …:`"),
        ("for n in «3»: / .stop", "type", "`1..3`"),
        ("for n in «1+»: / .stop", "type", "both of its ends"),
        ("for «hp» in 1..3: / .stop", "duplicate", "`each_hp`"),
        ("set hp «-»= 1", "syntax", "`set hp = hp - …`"),
        ("set hp = «hp - d6»", "type", "Roll it first"),
        ("set hp = «hp/2»", "type", "`track hp: number = …`"),
        ("give «hp» = hp", "duplicate", "an output already"),
        ("x = 1 / set «x» = 2", "type", "`track x = …`"),
        ("x = 1 / track «x» = x / set x = 2", "duplicate", "`x_now`"),
        ("«track x = none»", "type", "`track x: whole? = none`"),
        (
            'track x: whole? = 1 / require x is not none, "" / repeat 2 times: '
            "/ .set hp = «x» / .set x = none",
            "type",
            "may be none",
        ),
    ],
)
def test_a_slip(steps, code, advice):
    rejected(rule(f"track hp = 3 / {steps}"), code, advice)


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("track x = 1 / repeat until x is 0: / .set x = x + 1", "100,000 rounds"),
        ("track x = 1 / repeat 1000000000 times: / .set x = 1", "100,000 rounds"),
        ("track x = 1 / for a in 1..999: / .for b in 1..999: / ..set x = b", "100,000 rounds"),
        ("track x = 1 / repeat until x is 0: / .set x = x * 2", "4,000 digits"),
        ("track x: 0..1 = 1/2 / repeat 99 times: / .set x = x * (1 - x)", "4,000 digits"),
        ("track x = Guard / repeat 99 times: / .set x = fighter(x, hp = x.hp * x.hp)", "digits"),
        ('track x = "a" / repeat 99 times: / .set x = "{x}{x}"', "100,000 characters"),
        ("track x: list of whole = [1] / repeat 99 times: / .set x = x + x", "10,000 items"),
    ],
)
def test_a_runaway_is_refused(steps, words):
    made = engine(steps)
    with pytest.raises(made.Refused, match=words):
        made.f()


def test_the_rounds_of_called_rules_count_too():
    inner = block("rule inner()", "track x = 0", "repeat 999 times:", "  set x = 1")
    made = game(inner + rule("track x = 0 / repeat 999 times: / .set x = inner().x")).engine
    assert made.inner().x == 1
    with pytest.raises(made.Refused, match="100,000 rounds"):
        made.f()
